//! Timing from outside: does Lemmings judge a real key against what the speaker really plays?
//!
//! The game plays pips, the speaker is recorded, and Space is pressed at odd moments. The residual is the error that
//! the game logs, less the true distance from the press to a heard pip. Its median is the bias, which calibration
//! removes. Its scatter, for four presses in five, is what no player can make up for.

use super::signal::{RATE, add_pips, find_pips, write_wav};
use super::{cargo, game, quantile, row, succeed};
use jam_desk::{Browser, Desk, Heard, Key, Site, TempDir, Value, sleep};
use std::path::Path;
use std::time::Instant;

const PRESSES: u32 = 24;

fn write_pips(path: &Path) {
    let mut frames = vec![[0.0; 2]; 64 * 44_100];
    add_pips(&mut frames, 44_100, 0.5, 0.8);
    write_wav(path, 44_100, &frames);
}

fn press(desk: &Desk, period: f64) -> Vec<Instant> {
    let tap = |press: u32| {
        let at = desk.tap(Key::Space);
        sleep(period * (1.05 + 0.55 * (f64::from(press) * 0.618).fract()));
        at
    };
    (0..PRESSES).map(tap).collect()
}

/// The bias and the scatter, and how many of the pips during the presses were late or missing.
fn verdict(presses: &[Instant], heard: &Heard, logged: &[Value], period: f64) -> String {
    assert_eq!(
        logged.len(),
        presses.len(),
        "the game did not log each press"
    );
    let since = |at: Instant| (at - presses[0]).as_secs_f64() - (presses[0] - at).as_secs_f64();
    let samples = find_pips(&heard.samples);
    let pips: Vec<f64> = samples
        .iter()
        .map(|&sample| since(heard.instant_of(sample)))
        .collect();
    let residual = |(&press, event): (&Instant, &Value)| {
        let truth = pips
            .iter()
            .map(|pip| since(press) - pip)
            .min_by(|a, b| a.abs().total_cmp(&b.abs()))
            .unwrap();
        let residual = event["error_ms"].as_f64().unwrap() / 1e3 - truth;
        ((residual + period / 2.0).rem_euclid(period) - period / 2.0) * 1e3
    };
    let residuals: Vec<f64> = presses.iter().zip(logged).map(residual).collect();
    let bias = quantile(residuals.clone(), 0.5);
    let scatter = quantile(
        residuals.iter().map(|residual| (residual - bias).abs()),
        0.8,
    );
    let during = &samples[pips.partition_point(|&pip| pip < 0.0)..];
    let gaps = during
        .windows(2)
        .filter(|pair| ((pair[1] - pair[0]) as f64 - period * f64::from(RATE)).abs() > 48.0);
    format!(
        "bias {bias:+.1} ms, scatter {scatter:.2} ms, {} gaps",
        gaps.count()
    )
}

pub fn natively() {
    let (program, folder) = (game("lemmings"), TempDir::new().unwrap());
    write_pips(&folder.path().join("pips.wav"));
    let manifest = folder.path().join("pips.toml");
    std::fs::write(
        &manifest,
        "bpm = 120\n[[layer]]\nname = 'pips'\nfile = 'pips.wav'",
    )
    .unwrap();
    for rate in [48_000, 44_100] {
        let desk = Desk::new(rate);
        for (speed, fps) in [(1.0, ""), (1.0, "--fps 15"), (1.5, ""), (1.5, "--fps 15")] {
            let (ear, flags) = (
                desk.listen(),
                format!("--play --practice --speed {speed} {fps}"),
            );
            let game = desk
                .launch(&program, &flags)
                .path("--song", &manifest)
                .start();
            sleep(7.0);
            let presses = press(&desk, 0.5 / speed);
            let verdict = verdict(&presses, &ear.heard(), &game.events("press"), 0.5 / speed);
            row(
                format!(
                    "{rate} Hz, speed {speed:.1}, {}",
                    if fps.is_empty() { "uncapped" } else { "15 fps" }
                ),
                verdict,
                "",
            );
        }
    }
}

pub fn in_a_browser() {
    succeed(&mut cargo(
        "run --quiet --package jam-ship -- dist lemmings --web",
    ));
    let (desk, site) = (
        Desk::new(48_000),
        Site::of(std::env::current_exe().unwrap().with_file_name("lemmings")),
    );
    write_pips(&site.path("pips.wav"));
    let slow = "requestAnimationFrame(function stall() {
        for (const end = performance.now() + 50; performance.now() < end; );
        requestAnimationFrame(stall) })";
    for (what, speed, script) in [
        ("", 1.0, ""),
        ("", 1.5, ""),
        (", frames of 50 ms", 1.0, slow),
    ] {
        let (ear, mut browser) = (desk.listen(), Browser::new(&desk, &site, ""));
        browser.emulate([640, 360], 1.0, false);
        browser.play(&format!("play&practice&song=pips.wav&speed={speed}"));
        browser.evaluate(script);
        sleep(7.0);
        let presses = press(&desk, 0.5 / speed);
        row(
            format!("Chromium, speed {speed:.1}{what}"),
            verdict(
                &presses,
                &ear.heard(),
                &browser.events("press"),
                0.5 / speed,
            ),
            "",
        );
    }
}
