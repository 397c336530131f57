//! A scene with buses and processors, beside kira and Firewheel, natively and in wasm.

use super::measure::{largest, median, row, timed};
use super::processes::{cargo, run_or_panic, target_folder};
use jam_bench_scene::{MIXERS, Scene};
use std::process::Command;

/// The mixers take turns, so that all meet the same changes in the machine's speed.
const ROUNDS: usize = 9;
/// The frames of one run: about ten seconds.
const FRAMES: usize = 491_520;
/// The blocks that an audio device usually asks for, and those of a browser's worklet.
const NATIVE_BLOCKS: [usize; 2] = [512, 128];
const WASM_BLOCK: usize = 128;
const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The scene, played once in one mixer.
struct Run {
    /// The time of each block.
    seconds: Vec<f64>,
    /// Of the last block.
    level: f32,
    checksum: u32,
}

pub fn run() {
    for block_length in NATIVE_BLOCKS {
        let mixers = (0..MIXERS.len()).cycle().take(ROUNDS * MIXERS.len());
        let native: Vec<Run> = mixers.map(|mixer| play(mixer, block_length)).collect();
        report("Natively", &native);
    }
    let wasm = play_in_wasm();
    report("In wasm", &wasm);

    let is_same = play(0, WASM_BLOCK).checksum == wasm[0].checksum;
    let answer = if is_same { "yes" } else { "no" };
    row("The same samples natively and in wasm", answer, "");
}

fn play(mixer: usize, block_length: usize) -> Run {
    let mut scene = Scene::new(mixer, block_length);
    let mut seconds = Vec::new();
    for _ in 0..FRAMES / block_length {
        scene.steer();
        seconds.push(timed(|| scene.render()).seconds);
    }
    Run {
        seconds,
        level: scene.level(),
        checksum: scene.checksum(),
    }
}

/// Plays all the rounds in Node.js, whose engine for wasm is Chromium's.
fn play_in_wasm() -> Vec<Run> {
    // If this fails, so does the build, which says what is missing.
    let _ = Command::new("rustup")
        .args(["target", "add", WASM_TARGET])
        .output();
    let build = format!("build --quiet --release -p jam-bench-scene --target {WASM_TARGET}");
    run_or_panic(&mut cargo(&build));
    let target = target_folder();
    let script = target.join("scene.js");
    std::fs::write(&script, include_str!("scene.js")).unwrap();

    let numbers = [MIXERS.len(), ROUNDS, WASM_BLOCK, FRAMES / WASM_BLOCK];
    let output = Command::new("node")
        .arg(script)
        .arg(
            target
                .join(WASM_TARGET)
                .join("release/jam_bench_scene.wasm"),
        )
        .args(numbers.map(|number| number.to_string()))
        .stderr(std::io::stderr())
        .output()
        .unwrap();
    let runs: Vec<(Vec<f64>, f32, u32)> = serde_json::from_slice(&output.stdout).unwrap();
    let run = |(seconds, level, checksum)| Run {
        seconds,
        level,
        checksum,
    };
    runs.into_iter().map(run).collect()
}

fn report(place: &str, runs: &[Run]) {
    assert!(runs.iter().all(|run| run.level > 0.01), "a mixer is silent");
    // A block's time is the median of its rounds, which leaves out the system's interruptions.
    let blocks_of = |mixer: usize| -> Vec<f64> {
        let rounds = || runs.iter().skip(mixer).step_by(MIXERS.len());
        let time = |block: usize| median(rounds().map(|run| run.seconds[block]));
        (0..runs[mixer].seconds.len()).map(time).collect()
    };
    let blocks = [0, 1, 2].map(blocks_of);

    let place = format!("{place}, in blocks of {}", FRAMES / blocks[0].len());
    let mean = |blocks: &Vec<f64>| blocks.iter().sum::<f64>() * 1e9 / FRAMES as f64;
    compare(
        format!("{place}: each frame"),
        blocks.each_ref().map(mean),
        "ns",
    );
    let worst = blocks.map(|blocks| largest(blocks) * 1e6);
    compare(format!("{place}: the worst block"), worst, "µs");
}

fn compare(what: String, figures: [f64; 3], unit: &str) {
    let peer = |mixer: usize| {
        let figure = figures[mixer];
        let ratio = figure / figures[0];
        format!("{} {figure:.0} {unit} ({ratio:.1}×)", MIXERS[mixer])
    };
    let ours = format!("{:.0} {unit}", figures[0]);
    row(what, ours, format!("{}; {}", peer(1), peer(2)));
}
