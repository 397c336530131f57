//! What the two games cost: in a real window at 1280×720, and over a long time.

use super::measure::row;
use super::processes::{Usage, build_game};
use jam_desk::{Desk, Launch, Running, Value, json, sleep};
use std::ops::Range;
use std::path::Path;

/// How often the rules tick. A recording counts in ticks.
const TICKS_PER_SECOND: u32 = 120;
/// The name of a recording, in the folder of the game that made it.
const RECORDING: &str = "run.json";

pub fn run() {
    let lemmings = build_game("lemmings");
    let rootscaped = build_game("rootscaped");
    let desk = Desk::new(48_000).uncapped();

    let first_20_seconds = "--autoplay --seed 1 --seconds 20";
    let what = "Lemmings, the first 20 s";
    measure_window(what, window(&desk, &lemmings, first_20_seconds));

    let what = "Lemmings, a full band at speed 2.0";
    measure_excerpt(what, &desk, &lemmings, 1, 260.0..280.0);

    let what = "Rootscaped, the first 20 s";
    measure_window(what, window(&desk, &rootscaped, first_20_seconds));

    let what = "Rootscaped, 256 living tips";
    let flags = "--play --zen --tips 256 --seed 1 --seconds 20";
    measure_window(what, window(&desk, &rootscaped, flags));

    let tree = tallest_tree(&rootscaped);
    let height = tree.height_m;
    let what = format!("Rootscaped, the pull-back and a tree of {height:.0} m");
    let ending = tree.game_over_time..tree.game_over_time + 21.0;
    measure_excerpt(&what, &desk, &rootscaped, tree.seed, ending);

    measure_long_runs(&lemmings);
    measure_restarts(&rootscaped);
    measure_extremes(&lemmings, &rootscaped);
}

/// The peak memory where a game has the most to draw.
fn measure_extremes(lemmings: &Path, rootscaped: &Path) {
    let peak = |program, flags: &str| {
        let launch = Launch::new(
            program,
            &format!("--headless --screenshot last.png {flags}"),
        );
        format!("{:.0} MB", run_to_end(launch).peak_mb)
    };
    let strip = peak(lemmings, "--autoplay --seconds 5 --size 8192x1");
    row("Lemmings at 8192×1", strip, "");
    let zen = "--play --zen --tips 256 --seed 1 --fps 10";
    let peaks = [1800, 3600].map(|seconds| peak(rootscaped, &format!("{zen} --seconds {seconds}")));
    row(
        "Rootscaped's Zen with 256 tips, after 30 and 60 minutes",
        peaks.join(", "),
        "",
    );
}

fn window(desk: &Desk, program: &Path, flags: &str) -> Launch {
    desk.launch(program, &format!("--size 1280x720 {flags}"))
}

/// Runs a game in a window, and prints its row.
fn measure_window(what: &str, launch: Launch) {
    let finished = run_to_end(launch);
    let figure = |name: &str| finished.last_event[name].as_f64().unwrap();
    let figures = format!(
        "{:.0} fps, {} underruns, first frame {:.0} ms, {:.0} MB",
        figure("fps"),
        figure("underruns"),
        figure("first_frame_ms"),
        finished.peak_mb,
    );
    row(what, figures, "");
}

/// Measures a later part of the bot's run, without waiting for it in real time.
///
/// The run is recorded with no window. The replay then skips to the first of `seconds`.
fn measure_excerpt(what: &str, desk: &Desk, program: &Path, seed: u32, seconds: Range<f64>) {
    let flags = format!("--autoplay --seed {seed} --seconds {}", seconds.end);
    let recorded = record(program, &flags);

    let replay = window(desk, program, &format!("--from {}", seconds.start));
    let replay = replay.path("--replay", recorded.path(RECORDING));
    measure_window(what, replay);
}

/// How the bot's first run of Rootscaped ended.
struct Tree {
    seed: u32,
    height_m: f64,
    game_over_time: f64,
}

/// The tallest tree that the bot grows, of ten seeds.
fn tallest_tree(rootscaped: &Path) -> Tree {
    (10..20)
        .map(|seed| grow_tree(rootscaped, seed))
        .max_by(|a, b| a.height_m.total_cmp(&b.height_m))
        .unwrap()
}

fn grow_tree(rootscaped: &Path, seed: u32) -> Tree {
    let flags = format!("--headless --autoplay --fps 2 --seconds 450 --seed {seed}");
    let mut game = Launch::new(rootscaped, &flags).run();
    let game_over = game.wait_for("over", 1);
    Tree {
        seed,
        height_m: game_over["height_m"].as_f64().unwrap(),
        game_over_time: game_over["t"].as_f64().unwrap(),
    }
}

/// Looks for a leak over time.
fn measure_long_runs(lemmings: &Path) {
    let peak_mb = |seconds: u32| {
        let flags = format!("--headless --autoplay --seed 1 --seconds {seconds}");
        run_to_end(Launch::new(lemmings, &flags)).peak_mb
    };
    row(
        "Lemmings headless: memory after ten minutes, and an hour",
        format!("{:.0} MB, {:.0} MB", peak_mb(600), peak_mb(3600)),
        "",
    );
}

/// Looks for a leak over restarts. Frames are saved, so that every scene is really drawn.
fn measure_restarts(rootscaped: &Path) {
    let folder = jam_desk::TempDir::new().unwrap();
    let recording = folder.path().join(RECORDING);
    std::fs::write(&recording, many_short_runs().to_string()).unwrap();

    let flags = "--headless --fps 1 --size 160x90 --frames frames";
    let mut game = Launch::new(rootscaped, flags)
        .path("--replay", recording)
        .start();
    let mut cells = Vec::new();
    // It goes ten restarts at a time, since each wait has a time limit.
    for restarts in (10..=100).step_by(10) {
        game.wait_for("over", restarts + 1);
        if [10, 50, 100].contains(&restarts) {
            let megabytes = Usage::of(game.id()).memory_mb;
            cells.push(format!("{megabytes:.0} MB"));
        }
    }
    row(
        "Rootscaped: memory after 10, 50 and 100 restarts",
        cells.join(", "),
        "",
    );
}

/// A recording of many short runs of Rootscaped's Zen mode, in format 1. It has no tuning and no
/// songs, and so gets the game's.
fn many_short_runs() -> Value {
    const RUNS: u32 = 105;
    const SECONDS_PER_RUN: u32 = 12;
    /// When Continue is pressed in each run: to end it, to grow its tree, and to restart.
    const PRESS_SECONDS: [u32; 3] = [5, 6, SECONDS_PER_RUN];

    let mut inputs = Vec::new();
    for run in 0..RUNS {
        for second_in_run in PRESS_SECONDS {
            let second = run * SECONDS_PER_RUN + second_in_run;
            let tick = second * TICKS_PER_SECOND + 1;
            inputs.push(json!([tick, second, { "press": 0 }]));
            inputs.push(json!([tick, second, { "release": 0 }]));
        }
    }
    let start = json!({ "seed": 1, "skips_title": true, "options": { "zen": 1, "tips": 8 } });
    let ticks = RUNS * SECONDS_PER_RUN * TICKS_PER_SECOND + 2;
    json!({
        "format": 1, "game": "rootscaped", "rules_version": 1, "shown_from": 0,
        "recording": { "actions": ["Continue"], "start": start, "ticks": ticks, "inputs": inputs },
    })
}

/// Runs a game with no window. Its folder holds the [`RECORDING`] until the result is dropped.
fn record(program: &Path, flags: &str) -> Running {
    let flags = format!("--headless --fps 2 --record {RECORDING} {flags}");
    Launch::new(program, &flags).run()
}

/// What is known of a game that has ended.
struct Finished {
    /// The last line of its log.
    last_event: Value,
    /// The most memory that it held.
    peak_mb: f64,
}

fn run_to_end(launch: Launch) -> Finished {
    let mut game = launch.start();
    let mut peak_mb = 0.0;
    // The figure is gone once the process has ended, so it is read again and again until then.
    while !game.has_ended() {
        peak_mb = Usage::of(game.id()).peak_mb.max(peak_mb);
        sleep(0.05);
    }
    Finished {
        last_event: game.finish(),
        peak_mb,
    }
}
