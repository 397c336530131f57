//! What the two games cost: in a real window at 1280×720, and over a long time.

use super::{game, row};
use jam_desk::{Desk, Launch, Running, Value, json, sleep};
use std::path::Path;

/// The megabytes that a process holds now, or held at most.
fn memory(game: &Running, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", game.id())).ok()?;
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix(field))?
        .trim()
        .strip_suffix(" kB")?;
    Some(kilobytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// Runs a game to its end, and returns its last log line and the most memory that it held.
fn peak(launch: Launch) -> (Value, f64) {
    let (mut game, mut peak) = (launch.start(), 0.0);
    while !game.has_ended() {
        peak = memory(&game, "VmHWM:").unwrap_or(peak);
        sleep(0.05);
    }
    (game.finish(), peak)
}

fn in_a_window(what: &str, launch: Launch) {
    let (end, memory) = peak(launch);
    let [fps, first, underruns] =
        ["fps", "first_frame_ms", "underruns"].map(|name| end[name].as_f64().unwrap());
    row(
        what,
        format!("{fps:.0} fps, {underruns} underruns, first frame {first:.0} ms, {memory:.0} MB"),
        "",
    );
}

/// Records a headless game, and changes the recording. Returns the game, in whose folder it is `run.json`.
fn recorded(program: &Path, flags: &str, change: impl FnOnce(&mut Value)) -> Running {
    let game = Launch::new(
        program,
        &format!("--headless --fps 2 --record run.json {flags}"),
    )
    .run();
    let mut recording = serde_json::from_str(&game.read("run.json")).unwrap();
    change(&mut recording);
    std::fs::write(game.path("run.json"), recording.to_string()).unwrap();
    game
}

pub fn run() {
    let (lemmings, rootscaped, desk) = (game("lemmings"), game("rootscaped"), Desk::new(48_000));
    let window = |program, flags: &str| desk.launch(program, &format!("--size 1280x720 {flags}"));
    let excerpt = |what: &str, program, seed: u32, [from, to]: [f64; 2]| {
        let flags = format!("--autoplay --seed {seed} --seconds {to}");
        let game = recorded(program, &flags, |recording| {
            recording["shown_from"] = json!((from * 120.0) as u64)
        });
        in_a_window(
            what,
            window(program, "").path("--replay", game.path("run.json")),
        );
    };
    in_a_window(
        "Lemmings, the first 20 s",
        window(&lemmings, "--autoplay --seed 1 --seconds 20"),
    );
    excerpt(
        "Lemmings, a full band at speed 2.0",
        &lemmings,
        1,
        [260.0, 280.0],
    );
    in_a_window(
        "Rootscaped, the first 20 s",
        window(&rootscaped, "--autoplay --seed 1 --seconds 20"),
    );
    in_a_window(
        "Rootscaped, 256 living tips",
        window(&rootscaped, "--play --zen --tips 256 --seed 1 --seconds 20"),
    );
    let first_end = |seed| {
        let mut game = Launch::new(
            &rootscaped,
            &format!("--headless --autoplay --fps 2 --seconds 450 --seed {seed}"),
        )
        .run();
        let over = game.wait_for("over", 1);
        (
            seed,
            over["height_m"].as_f64().unwrap(),
            over["t"].as_f64().unwrap(),
        )
    };
    let (seed, height, end) = (10..20)
        .map(first_end)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap();
    excerpt(
        &format!("Rootscaped, the pull-back and a tree of {height:.0} m"),
        &rootscaped,
        seed,
        [end, end + 21.0],
    );

    let held = |seconds| {
        peak(Launch::new(
            &lemmings,
            &format!("--headless --autoplay --seed 1 --seconds {seconds}"),
        ))
        .1
    };
    row(
        "Lemmings headless: memory after ten minutes, and an hour",
        format!("{:.0} MB, {:.0} MB", held(600), held(3600)),
        "",
    );
    restarts(&rootscaped);
}

/// In Zen, Continue ends a run, grows its tree, and restarts. Every scene is drawn.
fn restarts(rootscaped: &Path) {
    let recording = recorded(
        rootscaped,
        "--play --zen --tips 8 --seed 1 --seconds 1260",
        |recording| {
            let recording = &mut recording["recording"];
            let action = recording["actions"]
                .as_array()
                .unwrap()
                .iter()
                .position(|name| name == "Continue");
            let seconds = (0..105).flat_map(|run| [5, 6, 12].map(|second| 12 * run + second));
            let tap = |second: u32| {
                ["press", "release"].map(|edge| json!([second * 120 + 1, second, { edge: action }]))
            };
            recording["inputs"] = seconds.flat_map(tap).collect();
        },
    );
    let launch = Launch::new(
        rootscaped,
        "--headless --fps 1 --size 160x90 --frames frames",
    );
    let mut game = launch.path("--replay", recording.path("run.json")).start();
    let mut held = Vec::new();
    for run in (10..=100).step_by(10) {
        game.wait_for("over", run + 1);
        held.extend(memory(&game, "VmRSS:"));
    }
    row(
        "Rootscaped: memory after 10, 50 and 100 restarts",
        format!("{:.0} MB, {:.0} MB, {:.0} MB", held[0], held[4], held[9]),
        "",
    );
}
