//! Saving one of 1,000 assets while a game runs: how long is the longest gap between two frames?
//!
//! No peer reloads assets, so the figures stand beside those of seconds in which nothing is saved.

use super::measure::{largest, median, row};
use super::outside_game::{ASSETS_VARIABLE, assets};
use super::processes::role_command;
use super::signal::{RATE, write_wav};
use jam_desk::{Desk, TempDir, sleep};
use jam_engine::prelude::*;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Instant;

/// How many files there are of each of the four kinds, and how many of each the game uses.
const OF_EACH_KIND: usize = 250;
const IN_USE: usize = 100;
const SAVES: usize = 9;
/// How long the frames are watched after each save.
const WATCH_SECONDS: f64 = 1.0;
const SETTLING_SECONDS: f64 = 4.0;
const PICTURE_SIDE: u32 = 128;

/// Writes one file of a kind, by its number, with a content that depends on `version`.
type WriteFile = fn(folder: &Path, number: usize, version: usize);

const KINDS: [(&str, WriteFile); 4] = [
    ("a PNG", write_png),
    ("an SVG", write_svg),
    ("a sound", write_sound),
    ("a level", write_level),
];

pub fn run() {
    let folder = TempDir::new().unwrap();
    for (_, write) in KINDS {
        for number in 0..OF_EACH_KIND {
            write(folder.path(), number, 0);
        }
    }
    let desk = Desk::new(48_000);
    let mut command = role_command(&desk, "reloading");
    command.env(ASSETS_VARIABLE, folder.path());
    // A small window keeps the software rasteriser out of the figure.
    command.args(["--size", "320x180"]).stdout(Stdio::piped());
    let mut game = command.spawn().unwrap();

    let (sender, gaps) = mpsc::channel::<f64>();
    let lines = BufReader::new(game.stdout.take().unwrap()).lines();
    std::thread::spawn(move || {
        for line in lines {
            let _ = sender.send(line.unwrap().parse().unwrap());
        }
    });
    sleep(SETTLING_SECONDS);

    let measure = |write: WriteFile| {
        let mut longest = Vec::new();
        for version in 1..=SAVES {
            // The frames so far do not count.
            gaps.try_iter().count();
            write(folder.path(), 0, version);
            sleep(WATCH_SECONDS);
            longest.push(largest(gaps.try_iter()));
        }
        format!(
            "{:.0} ms, at worst {:.0}",
            median(longest.clone()),
            largest(longest)
        )
    };
    row("Nothing is saved", measure(|_, _, _| {}), "");
    for (kind, write) in KINDS {
        row(format!("Saving {kind}"), measure(write), "");
    }
    game.kill().unwrap();
    game.wait().unwrap();
}

fn write_png(folder: &Path, number: usize, version: usize) {
    let file = File::create(folder.join(format!("png-{number}.png"))).unwrap();
    let mut writer = png::Encoder::new(file, PICTURE_SIDE, PICTURE_SIDE)
        .write_header()
        .unwrap();
    let pixels = 0..(PICTURE_SIDE * PICTURE_SIDE) as usize;
    let greys: Vec<u8> = pixels
        .map(|pixel| (pixel + number + version) as u8)
        .collect();
    writer.write_image_data(&greys).unwrap();
}

fn write_svg(folder: &Path, number: usize, version: usize) {
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{PICTURE_SIDE}' height='{PICTURE_SIDE}'>"
    );
    for ring in 0..20 {
        let color = 0x10101 * (number + version + ring) % 0xff_ffff;
        svg += &format!(
            "<circle cx='64' cy='64' r='{}' fill='#{color:06x}'/>",
            62 - 3 * ring
        );
    }
    fs::write(folder.join(format!("svg-{number}.svg")), svg + "</svg>").unwrap();
}

fn write_sound(folder: &Path, number: usize, version: usize) {
    let frames = vec![[0.01 * version as f32; 2]; RATE as usize / 4];
    write_wav(&folder.join(format!("sound-{number}.wav")), RATE, &frames);
}

fn write_level(folder: &Path, number: usize, version: usize) {
    let tiles = format!("{:?}", vec![version; 64 * 64]);
    fs::write(folder.join(format!("level-{number}.json")), tiles).unwrap();
}

/// Uses some files of each kind in every frame, and prints the milliseconds since the frame before.
struct Reloading;

struct FrameTimer(Instant);

impl Game for Reloading {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Reloading")
            .assets(assets())
            .look(FrameTimer(Instant::now()))
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        for number in 0..IN_USE {
            tick.data()
                .json::<Vec<u32>>(format!("level-{number}.json"))
                .unwrap();
        }
    }
}

impl Look<Reloading> for FrameTimer {
    fn update(&mut self, _: &Reloading, _: &View) {
        let last_frame = std::mem::replace(&mut self.0, Instant::now());
        println!("{}", (self.0 - last_frame).as_secs_f64() * 1000.0);
    }

    fn draw(&self, _: &Reloading, canvas: &mut Canvas, _: &View) {
        for number in 0..IN_USE {
            let at =
                vec2((number % 10) as f32 - 4.5, (number / 10) as f32 - 4.5) * vec2(120.0, 65.0);
            canvas.sprite(&format!("png-{number}"), at);
            canvas.sprite(&format!("svg-{number}"), at);
        }
    }
}

pub fn play() -> ExitCode {
    jam_engine::app::run(Reloading)
}
