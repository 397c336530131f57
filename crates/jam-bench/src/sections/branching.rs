//! Transitions from outside: is a section really heard when the game says that it will be?
//!
//! Each of the song's two sections begins with a pip. A real key asks for the other section, the
//! audio device's output is recorded, and the game logs how long after the press that section will
//! begin. The *residual* is that wait, minus the true time from the press to the recorded pip.

use super::listening::{seconds_after, summarise_residuals};
use super::measure::{largest, row};
use super::outside_game::{ASSETS_VARIABLE, build_for_the_web};
use super::processes::{ROLE_VARIABLE, this_program};
use super::signal::{RATE, add_pips, find_pips, write_wav};
use jam_desk::{Browser, Desk, Heard, Key, Site, TempDir, Value, sleep};
use std::fs;
use std::path::Path;
use std::time::Instant;

const PRESSES: u32 = 24;
/// How long the game runs before the first press.
const SETTLING_SECONDS: f64 = 7.0;

const MANIFEST: &str = "
bpm = 137
layer = [{ name = 'pip' }]
section = [
    { name = 'a', bars = 64, files = { pip = 'pip.wav' } },
    { name = 'b', bars = 64, files = { pip = 'pip.wav' }, bpm = 113, metre = '7/8' },
]
transition = [{ on = 'beat' }]
";

pub fn run() {
    let folder = TempDir::new().unwrap();
    let project = folder.path().join("branching");
    build_for_the_web(&project, include_str!("branching_game.rs"), write_assets);
    let desk = Desk::new(RATE).uncapped();

    let recorder = desk.listen();
    let launch = desk.launch(this_program(), "--size 640x360");
    let launch = launch.env(ROLE_VARIABLE, "branching");
    let game = launch.env(ASSETS_VARIABLE, project.join("assets")).start();
    let presses = press_space(&desk);
    let native = summarise(&presses, &recorder.heard(), &game.events("promise"));
    row("Native, through the sound server", native, "");
    drop(game);

    let site = Site::of(this_program().with_file_name("branching"));
    let recorder = desk.listen();
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate_desktop([640, 360]);
    browser.play("");
    let presses = press_space(&desk);
    let web = summarise(&presses, &recorder.heard(), &browser.events("promise"));
    row("Chromium", web, "");
}

fn write_assets(assets: &Path) {
    fs::write(assets.join("song.toml"), MANIFEST).unwrap();
    let mut pip = vec![[0.0; 2]; RATE as usize / 10];
    add_pips(&mut pip, RATE, 1.0, 0.8);
    write_wav(&assets.join("pip.wav"), RATE, &pip);
}

/// Presses Space at irregular times, each after the section before has begun. Returns when.
fn press_space(desk: &Desk) -> Vec<Instant> {
    sleep(SETTLING_SECONDS);
    let mut presses = Vec::new();
    for number in 0..PRESSES {
        presses.push(desk.tap(Key::Space));
        // Multiples of the golden ratio spread evenly from 0 to 1.
        sleep(1.1 + 0.5 * (f64::from(number) * 0.618).fract());
    }
    presses
}

/// The table's cell. `promises` is the game's event for each press.
fn summarise(presses: &[Instant], recording: &Heard, promises: &[Value]) -> String {
    let mut pips = find_pips(&recording.samples);
    pips.retain(|&frame| recording.instant_of(frame) > presses[0]);
    assert_eq!(pips.len(), presses.len(), "a section was lost or doubled");
    let promises = &promises[promises.len() - presses.len()..];
    let number = |index: usize, key: &str| promises[index][key].as_f64().unwrap();

    let mut residuals_ms = Vec::new();
    for (index, &press) in presses.iter().enumerate() {
        let true_wait = seconds_after(press, recording.instant_of(pips[index]));
        residuals_ms.push((number(index, "wait") - true_wait) * 1e3);
    }
    let length_errors = (1..pips.len()).map(|index| {
        let promised = (number(index, "time") - number(index - 1, "time")) * f64::from(RATE);
        ((pips[index] - pips[index - 1]) as f64 - promised).abs()
    });
    format!(
        "{}; a section's length is off by {:.1} frames at worst",
        summarise_residuals(&residuals_ms),
        largest(length_errors)
    )
}
