//! Building a new game from nothing, beside an empty one on macroquad and kira. Downloads are not counted.

use super::{cargo, quantile, row, succeed, timed};
use std::fs;
use std::path::Path;

const PEER: &str = "[package]\nname = 'peer'\nedition = '2024'\n[dependencies]\nmacroquad = '0.4'\nkira = '0.12'\n";

/// The seconds of CPU that this program's finished children have used.
fn children_cpu() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    stat.rsplit(") ")
        .next()
        .unwrap()
        .split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

fn measure(project: &Path) -> [String; 3] {
    let run = |arguments| {
        succeed(
            cargo(arguments)
                .current_dir(project)
                .env("CARGO_TARGET_DIR", project.join("target")),
        )
    };
    let cold = |arguments| {
        let before = children_cpu();
        let ((), seconds) = timed(|| run(arguments));
        format!("{:.0} s of CPU, {seconds:.0} s", children_cpu() - before)
    };
    run("fetch --quiet");
    let (debug, main) = (cold("build --quiet"), project.join("src/main.rs"));
    let source = fs::read_to_string(&main).unwrap();
    assert!(source.contains("200.0"));
    let rebuild = |number: u32| {
        fs::write(&main, source.replace("200.0", &format!("{number}.0"))).unwrap();
        timed(|| run("build --quiet")).1
    };
    let again = format!("{:.1} s", quantile((201..206).map(rebuild), 0.5));
    [debug, again, cold("build --quiet --release")]
}

pub fn run() {
    let folder = jam_desk::TempDir::new().unwrap();
    let [ours, peer] = ["ours", "peer"].map(|name| folder.path().join(name));
    succeed(cargo("xtask new timed-game --path").arg(&ours));
    fs::create_dir_all(peer.join("src")).unwrap();
    fs::write(peer.join("Cargo.toml"), PEER).unwrap();
    let main = "#[macroquad::main(\"\")] async fn main() {
        let _kira = kira::AudioManager::<kira::DefaultBackend>::new(Default::default());
        loop { macroquad::shapes::draw_circle(200.0, 9., 9., macroquad::color::RED); macroquad::window::next_frame().await }
    }";
    fs::write(peer.join("src/main.rs"), main).unwrap();
    let names = [
        "A cold debug build",
        "A one-line change",
        "A cold release build",
    ];
    for (name, (ours, peer)) in names.iter().zip(measure(&ours).iter().zip(measure(&peer))) {
        row(name, ours, format!("macroquad with kira {peer}"));
    }
}
