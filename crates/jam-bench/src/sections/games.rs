//! What the two games cost: in a real window at 1280×720 beside the first release's, and over a long
//! time.

use super::measure::{median, row};
use super::processes::{Usage, build_game, build_released_game};
use jam_desk::{Desk, Launch, Running, Value, json, sleep};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// How often the rules tick. A recording counts in ticks.
const TICKS_PER_SECOND: u32 = 120;
/// The name of a recording, in the folder of the game that made it.
const RECORDING: &str = "run.json";

/// The two versions take turns this often, so that both meet the same changes in the machine's speed.
const ROUNDS: usize = 3;

/// How long after a run of Rootscaped the bot's tree is shown.
const TREE_SECONDS: f64 = 18.0;

/// Today's program of a game, and the first release's.
type Versions = [PathBuf; 2];

pub fn run() {
    let [lemmings, rootscaped] =
        ["lemmings", "rootscaped"].map(|name| [build_game(name), build_released_game(name)]);
    let desk = Desk::new(48_000).uncapped();
    let live = |what, versions: &Versions, flags| {
        compare_windows(what, |version| window(&desk, &versions[version], flags));
    };

    let beginning = "--autoplay --seed 1 --seconds 12";
    live("Lemmings, the first 12 s", &lemmings, beginning);
    let what = "Lemmings, from the town to the snowy night";
    compare_excerpts(what, &desk, &lemmings, 1, 90.0..102.0);
    let what = "Lemmings, a full band at speed 2.0";
    compare_excerpts(what, &desk, &lemmings, 1, 260.0..272.0);

    live("Rootscaped, the first 12 s", &rootscaped, beginning);
    let crowd = "--play --zen --tips 256 --seed 1 --seconds 12";
    live("Rootscaped, 256 living tips", &rootscaped, crowd);
    let tree = tallest_tree(&rootscaped[0]);
    let end = tree.game_over_time;
    let what = "Rootscaped, deep down";
    compare_excerpts(what, &desk, &rootscaped, tree.seed, end - 40.0..end - 28.0);
    let height = tree.height_m;
    let what = format!("Rootscaped, the pull-back and a tree of {height:.0} m");
    compare_excerpts(
        &what,
        &desk,
        &rootscaped,
        tree.seed,
        end..end + TREE_SECONDS,
    );

    measure_whole_run(&desk, &rootscaped[0], &tree);
    measure_long_runs(&lemmings[0]);
    measure_restarts(&rootscaped[0]);
    measure_extremes(&lemmings[0], &rootscaped[0]);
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

/// Runs both versions in a window, and prints their row. `launch` is given the index of a version.
fn compare_windows(what: &str, launch: impl Fn(usize) -> Launch) {
    let rounds: Vec<[Finished; 2]> = (0..ROUNDS)
        .map(|_| [0, 1].map(|version| run_to_end(launch(version))))
        .collect();
    let [today, released] = [0, 1].map(|version| {
        let runs = || rounds.iter().map(|round| &round[version]);
        let figures = |name| runs().map(move |run| run.last_event[name].as_f64().unwrap());
        format!(
            "{:.1} fps, {} underruns, first frame {:.0} ms, {:.0} MB",
            median(figures("fps")),
            figures("underruns").sum::<f64>(),
            median(figures("first_frame_ms")),
            median(runs().map(|run| run.peak_mb)),
        )
    });
    row(what, today, format!("the first release {released}"));
}

/// Compares a later part of the bot's run, without waiting for it in real time.
///
/// Each version records the run with no window. Its replay then skips to the first of `seconds`.
fn compare_excerpts(what: &str, desk: &Desk, versions: &Versions, seed: u32, seconds: Range<f64>) {
    let flags = format!("--autoplay --seed {seed} --seconds {}", seconds.end);
    let recorded = versions.each_ref().map(|program| record(program, &flags));

    // The first release has no `--from`. Its recordings say from which tick they are shown.
    let released = recorded[1].path(RECORDING);
    let mut recording: Value = recorded[1].read(RECORDING).parse().unwrap();
    recording["shown_from"] = json!((seconds.start * f64::from(TICKS_PER_SECOND)) as u64);
    std::fs::write(released, recording.to_string()).unwrap();

    let flags = [format!("--from {}", seconds.start), String::new()];
    compare_windows(what, |version| {
        let replay = window(desk, &versions[version], &flags[version]);
        replay.path("--replay", recorded[version].path(RECORDING))
    });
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

/// Plays the run of `tree` in real time. A replay of it would also hold clones of the game.
fn measure_whole_run(desk: &Desk, rootscaped: &Path, tree: &Tree) {
    let seconds = tree.game_over_time + TREE_SECONDS;
    let flags = format!("--autoplay --seed {} --seconds {seconds}", tree.seed);
    let peak_mb = run_to_end(window(desk, rootscaped, &flags)).peak_mb;
    let what = "Rootscaped: peak memory of that whole run, played live";
    row(what, format!("{peak_mb:.0} MB"), "");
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
