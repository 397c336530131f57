//! Rehearsing: going back a bar in a long run, a rebuild by `watch`, and the size of a recording.

use super::measure::{median, row};
use super::processes::{Usage, cargo, run_or_panic, target_folder};
use jam_desk::{Desk, Key, Launch, TempDir, Value, json, sleep, wait_for};
use std::fs;
use std::path::Path;
use std::time::Instant;

const TICKS_PER_SECOND: u32 = 120;
/// How far into its run the watched game is.
const WATCHED_SECONDS: u32 = 300;

pub fn run() {
    // Only a debug build has the rehearsal bar.
    run_or_panic(&mut cargo("build --quiet --bin lemmings --bin rootscaped"));
    let [lemmings, rootscaped] =
        ["lemmings", "rootscaped"].map(|name| target_folder().join("debug").join(name));
    let desk = Desk::new(48_000);
    for (what, program, flags) in [
        ("Lemmings", &lemmings, "--practice"),
        ("Rootscaped", &rootscaped, "--zen"),
        ("Rootscaped with 256 tips", &rootscaped, "--zen --tips 256"),
    ] {
        let what = format!("{what}: back a bar in a run of ten minutes: median, worst of 20");
        row(&what, time_going_back(&desk, program, flags), "");
    }

    let recorded = record(&lemmings, "--seconds 300");
    let bytes = recorded.read("run.json").len();
    let size = format!("{:.1} KB", bytes as f64 / 1000.0);
    row("Five minutes of Lemmings' bot, recorded", size, "");
}

/// Also goes back a bar, so that the game logs a seek when it has caught up with its `--from`.
fn open_rehearsal_bar(desk: &Desk) {
    const LOADING_SECONDS: f64 = 5.0;
    desk.focus(desk.window());
    sleep(LOADING_SECONDS);
    desk.tap(Key::F4);
    desk.tap(Key::Left);
}

/// Has the bot play, into the file `run.json`.
fn record(program: &Path, flags: &str) -> jam_desk::Running {
    let flags = format!("--headless --autoplay --seed 1 --fps 2 --record run.json {flags}");
    Launch::new(program, &flags).run()
}

/// The time that the game logs for each seek, from the key until the rules are there.
fn time_going_back(desk: &Desk, program: &Path, flags: &str) -> String {
    let recorded = record(program, &format!("{flags} --seconds 620"));
    let replay = desk.launch(program, "--size 640x360 --from 600");
    let mut game = replay.path("--replay", recorded.path("run.json")).start();
    open_rehearsal_bar(desk);
    game.wait_for("seek", 1);

    let mut times = Vec::new();
    for _ in 0..20 {
        let count = game.events("seek").len();
        desk.tap(Key::Left);
        times.push(game.wait_for("seek", count + 1)["ms"].as_f64().unwrap());
    }
    let worst = times.iter().copied().fold(0.0, f64::max);
    let megabytes = Usage::of(game.id()).peak_mb;
    format!("{:.0} ms, {worst:.0} ms; {megabytes:.0} MB", median(times))
}

/// The median time from saving a change until the game has played its run again and is counting in.
/// `project` is a new one, which has been built. `edit` changes its code to a number.
pub fn time_watching(project: &Path, game: &str, edit: impl Fn(u32)) -> String {
    let folder = TempDir::new().unwrap();
    let [log, recording] = ["log.jsonl", "run.json"].map(|name| folder.path().join(name));
    fs::write(&recording, busy_run(game).to_string()).unwrap();
    let seeks = || fs::read_to_string(&log).map_or(0, |log| log.matches("\"seek\"").count());

    // This is the program that a project's `cargo xtask` runs.
    run_or_panic(&mut cargo("build --quiet --package jam-ship"));
    let desk = Desk::new(48_000);
    let mut watch = desk.command(target_folder().join("debug/jam-ship").to_str().unwrap());
    super::builds::move_to(&mut watch, project);
    // A desk has a home folder of its own, but cargo needs the real one.
    watch.env("HOME", std::env::home_dir().unwrap());
    watch.stderr(std::io::stderr());
    watch.args(["watch", game, "--from", &WATCHED_SECONDS.to_string()]);
    watch.arg("--replay").arg(&recording).arg("--log").arg(&log);
    watch.arg("--data-dir").arg(folder.path());
    let mut watch = watch.stdout(std::io::stderr()).spawn().unwrap();
    open_rehearsal_bar(&desk);
    wait_for("the game", || seeks() > 0);
    // It takes over from the recording.
    desk.tap(Key::Enter);

    let mut seconds = Vec::new();
    for number in 210..215 {
        sleep(4.0);
        let seeks_before = seeks();
        let saved = Instant::now();
        edit(number);
        wait_for("the new build", || seeks() > seeks_before);
        seconds.push(saved.elapsed().as_secs_f64());
    }
    desk.focus(desk.window());
    desk.tap_with_alt(Key::F4);
    assert!(watch.wait().unwrap().success());
    format!("{:.1} s", median(seconds))
}

/// A recording of the template, with a press on each beat and a turn on every other. It is in
/// format 1, and gets the game's songs.
fn busy_run(game: &str) -> Value {
    const FIRE: u32 = 4;
    const TICKS_PER_BEAT: u32 = TICKS_PER_SECOND / 2;
    let last_tick = (WATCHED_SECONDS + 20) * TICKS_PER_SECOND;
    let mut inputs = Vec::new();
    for beat in 1..last_tick / TICKS_PER_BEAT {
        let tick = beat * TICKS_PER_BEAT;
        let time = f64::from(tick) / f64::from(TICKS_PER_SECOND);
        let turn = if beat % 2 == 0 { "press" } else { "release" };
        let direction = beat / 2 % 4;
        for input in [("press", FIRE), ("release", FIRE), (turn, direction)] {
            inputs.push(json!([tick, time, { input.0: input.1 }]));
        }
    }
    let actions = ["Up", "Down", "Left", "Right", "A", "B"];
    json!({
        "format": 1, "game": game, "rules_version": 1, "shown_from": 0,
        "recording": {
            "actions": actions, "start": { "seed": 1 }, "ticks": last_tick, "inputs": inputs,
        },
    })
}
