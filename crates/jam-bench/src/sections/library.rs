//! A game with a library of 50 long songs, from outside: real keys go in, and the audio device's
//! output is recorded. So each time includes the key's way in, and the sound's way out.

use super::listening::seconds_after;
use super::long_song::{self, first_loud};
use super::measure::{largest, median, row, timed};
use super::outside_game::{self, ASSETS_VARIABLE};
use super::processes::{ROLE_VARIABLE, Usage, this_program};
use super::signal::RATE;
use jam_desk::{Browser, Desk, Key, Site, TempDir, json, sleep};
use std::fs;
use std::path::Path;

const SONGS: usize = 50;
const SEEKS: usize = 10;
/// How long processor time is measured, with and without the song.
const STEADY_SECONDS: f64 = 10.0;
const STALL_SECONDS: f64 = 2.0;

pub fn run() {
    let folder = TempDir::new().unwrap();
    let project = folder.path().join("streaming");
    outside_game::build_for_the_web(&project, include_str!("streaming_game.rs"), write_assets);
    let desk = Desk::new(RATE).uncapped();

    let launch = desk.launch(this_program(), "--size 640x360 --fps 10");
    let launch = launch.env(ROLE_VARIABLE, "streaming");
    let mut game = launch.env(ASSETS_VARIABLE, project.join("assets")).start();
    let opening = timed(|| game.wait_for("listed", 1));
    assert_eq!(opening.result["songs"], SONGS);
    row(
        "Native: from launch to the list",
        format!("{:.2} s", opening.seconds),
        "",
    );
    measure("Native", &desk, &[game.id()]);
    drop(game);

    let site = Site::of_any_size(this_program().with_file_name("streaming"));
    let mut browser = Browser::new(&desk, &site, "");
    // DevTools would keep a copy of every download in the page's process. A player has none.
    browser.call("Network.disable", json!({}));
    browser.emulate_desktop([640, 360]);
    browser.open("");
    let opening = timed(|| browser.open(""));
    row(
        "Chromium: from the address to the list",
        format!("{:.2} s", opening.seconds),
        "",
    );
    browser.play("fps=10");
    let processes = browser.page_processes();
    measure("Chromium", &desk, &processes);
    measure_stall(&desk, &mut browser);
}

/// All the songs have the same stems. A list never opens those, so it cannot tell.
fn write_assets(assets: &Path) {
    let songs = assets.join("songs");
    fs::create_dir(&songs).unwrap();
    long_song::write(&songs, 300);
    let manifest = fs::read_to_string(songs.join("song.toml")).unwrap();
    for number in 1..SONGS {
        let titled = format!("title = 'Tune {number}'\n{manifest}");
        fs::write(songs.join(format!("tune-{number}.toml")), titled).unwrap();
    }
}

/// Plays the song and seeks in it. The game runs in `processes`.
fn measure(place: &str, desk: &Desk, processes: &[u32]) {
    let usage = || processes.iter().map(|&id| Usage::of(id));
    let memory_mb = || usage().map(|usage| usage.memory_mb).sum::<f64>();
    let share_of_core = || {
        let cpu_seconds = || usage().map(|usage| usage.cpu_seconds).sum::<f64>();
        let before = cpu_seconds();
        sleep(STEADY_SECONDS);
        (cpu_seconds() - before) / STEADY_SECONDS
    };
    sleep(3.0);
    let idle_share = share_of_core();
    let idle_mb = memory_mb();

    let first_sound = ms_until_loud(desk, Key::Space);
    sleep(3.0);
    let share = share_of_core() - idle_share;
    let playing_mb = memory_mb() - idle_mb;
    let mut waits = Vec::new();
    for _ in 0..SEEKS {
        desk.tap(Key::Down);
        sleep(1.0);
        waits.push(ms_until_loud(desk, Key::Up));
    }

    let row = |what: &str, cell: String| row(format!("{place}: {what}"), cell, "");
    row(
        "memory for the song, and after seeks",
        format!("{playing_mb:.0} MB, {:.0} MB", memory_mb() - idle_mb),
    );
    row(
        "from a key to the first sound",
        format!("{first_sound:.0} ms"),
    );
    row(
        "from a key to a seek's sound: median, worst",
        format!("{:.0} ms, {:.0} ms", median(waits.clone()), largest(waits)),
    );
    row(
        "share of one core for the song",
        format!("{:.1}%", 100.0 * share),
    );
}

fn ms_until_loud(desk: &Desk, key: Key) -> f64 {
    let recorder = desk.listen();
    sleep(0.7);
    let pressed_at = desk.tap(key);
    sleep(1.5);
    let heard = recorder.heard();
    let loud = first_loud(&heard.samples).expect("the song is heard");
    1e3 * seconds_after(pressed_at, heard.instant_of(loud))
}

fn measure_stall(desk: &Desk, browser: &mut Browser) {
    let recorder = desk.listen();
    sleep(2.0);
    browser.evaluate(&format!(
        "for (const end = Date.now() + 1000 * {STALL_SECONDS}; Date.now() < end; );"
    ));
    sleep(3.0);
    let heard = recorder.heard();
    let playing = &heard.samples[first_loud(&heard.samples).unwrap()..];
    let milliseconds = playing.chunks_exact(RATE as usize / 1000);
    let silent = milliseconds.filter(|ms| ms.iter().all(|sample| sample.abs() < 1e-4));
    let cell = format!("{} ms", silent.count());
    row(
        "Chromium: silence around a stall of the page for 2 s",
        cell,
        "",
    );
}
