//! Timing from outside: does Lemmings judge a real key press against what is really being played?
//!
//! The game plays a pip on each beat, the audio device's output is recorded, and Space is pressed
//! at irregular times. For each press, the *residual* is the error that the game logs, minus the
//! true distance from the press to a recorded pip.
//!
//! - The *bias* is the median residual. Calibration would remove it.
//! - The *scatter* is how near to the bias four residuals in five lie. No player can correct it.

use super::measure::{distance_from_grid, median, quantile, row};
use super::processes::{build_game, cargo, run_or_panic, this_program};
use super::signal::{FRAMES_PER_MS, RATE, add_pips, find_pips, write_wav};
use jam_desk::{Browser, Desk, Heard, Key, Platform, Site, TempDir, Value, Venue, sleep};
use std::path::Path;
use std::time::Instant;

const PRESSES: u32 = 24;
/// How long the game runs before the first press.
const SETTLING_SECONDS: f64 = 7.0;

/// Seconds between pips at speed 1: a beat of [`SONG_MANIFEST`].
const PIP_PERIOD: f64 = 0.5;
const SONG_MANIFEST: &str = "bpm = 120\n[[layer]]\nname = 'pips'\nfile = 'pips.wav'";

/// JavaScript that wastes 50 ms in every frame.
const SLOW_FRAMES_SCRIPT: &str = "requestAnimationFrame(function stall() {
    const end = performance.now() + 50;
    while (performance.now() < end) {}
    requestAnimationFrame(stall);
})";

pub fn natively() {
    let program = build_game("lemmings");
    let folder = TempDir::new().unwrap();
    write_pips(&folder.path().join("pips.wav"));
    let manifest = folder.path().join("pips.toml");
    std::fs::write(&manifest, SONG_MANIFEST).unwrap();

    for rate in [48_000, 44_100] {
        let desk = Desk::new(rate).uncapped();
        for speed in [1.0, 1.5] {
            for (frame_rate, fps_flag) in [("uncapped", ""), ("15 fps", "--fps 15")] {
                let recorder = desk.listen();
                let flags = format!("--play --practice --speed {speed} {fps_flag}");
                let launch = desk.launch(&program, &flags).path("--song", &manifest);
                let game = launch.start();
                sleep(SETTLING_SECONDS);

                let period = PIP_PERIOD / speed;
                let presses = press_space(&desk, period);
                let result = summarise(&presses, &recorder.heard(), &game.events("press"), period);
                row(
                    format!("{rate} Hz, speed {speed:.1}, {frame_rate}"),
                    result,
                    "",
                );
            }
        }
    }
}

pub fn in_a_browser() {
    let build = "run --quiet --package jam-ship -- dist lemmings --web";
    run_or_panic(&mut cargo(build));
    let desk = Desk::new(48_000).uncapped();
    let site = Site::of(this_program().with_file_name("lemmings"));
    write_pips(&site.path("pips.wav"));

    let normal_speed = measure_browser(&desk, &site, 1.0, "");
    row("Chromium, speed 1.0", normal_speed, "");
    let faster = measure_browser(&desk, &site, 1.5, "");
    row("Chromium, speed 1.5", faster, "");
    let slow_frames = measure_browser(&desk, &site, 1.0, SLOW_FRAMES_SCRIPT);
    row("Chromium, speed 1.0, frames of 50 ms", slow_frames, "");
}

/// The shipped game on each platform, or on those that `JAM_PLATFORMS` names, as in `Wine,Firefox`.
pub fn everywhere() {
    run_or_panic(&mut cargo(
        "run --quiet --package jam-ship -- dist lemmings",
    ));
    let folder = TempDir::new().unwrap();
    let song = folder.path().join("pips.wav");
    write_pips(&song);

    let wanted = std::env::var("JAM_PLATFORMS").ok();
    for platform in Platform::ALL {
        let name = format!("{platform:?}");
        if wanted.as_ref().is_some_and(|names| !names.contains(&name)) {
            continue;
        }
        let mut venue = Venue::new(platform, this_program().with_file_name("lemmings"));
        let (desk, mut game) = venue.start("--play --practice", &[("--song", &song)]);
        let recorder = desk.listen();
        desk.play_until_motion(&mut game);
        sleep(SETTLING_SECONDS);

        let presses = press_space(desk, PIP_PERIOD);
        let result = summarise(
            &presses,
            &recorder.heard(),
            &game.events("press"),
            PIP_PERIOD,
        );
        row(name, result, "");
    }
}

/// Plays the game at `speed` in a new browser, with `script` running in the page.
fn measure_browser(desk: &Desk, site: &Site, speed: f64, script: &str) -> String {
    let recorder = desk.listen();
    let mut browser = Browser::new(desk, site, "");
    let is_phone = false;
    browser.emulate([640, 360], 1.0, is_phone);
    browser.play(&format!("play&practice&song=pips.wav&speed={speed}"));
    browser.evaluate(script);
    sleep(SETTLING_SECONDS);

    let period = PIP_PERIOD / speed;
    let presses = press_space(desk, period);
    summarise(
        &presses,
        &recorder.heard(),
        &browser.events("press"),
        period,
    )
}

/// Writes the song: 64 seconds of pips, at 44.1 kHz as most music is.
fn write_pips(path: &Path) {
    const FILE_RATE: u32 = 44_100;
    let mut frames = vec![[0.0; 2]; 64 * FILE_RATE as usize];
    add_pips(&mut frames, FILE_RATE, PIP_PERIOD, 0.8);
    write_wav(path, FILE_RATE, &frames);
}

/// Presses Space at irregular times, and returns when. `period` is the seconds between pips.
fn press_space(desk: &Desk, period: f64) -> Vec<Instant> {
    let mut presses = Vec::new();
    for number in 0..PRESSES {
        presses.push(desk.tap(Key::Space));
        // Multiples of the golden ratio spread evenly from 0 to 1. Each wait is 1.05 to 1.6 beats,
        // so the presses fall all over the beat.
        let spread = (f64::from(number) * 0.618).fract();
        sleep(period * (1.05 + 0.55 * spread));
    }
    presses
}

/// The table's cell: the bias, the scatter, and how many pips were late or missing after the first
/// press. `logged` is the game's event for each press.
fn summarise(presses: &[Instant], recording: &Heard, logged: &[Value], period: f64) -> String {
    assert_eq!(
        logged.len(),
        presses.len(),
        "the game did not log each press"
    );
    // Times are in seconds after the first press.
    let origin = presses[0];
    let pip_frames = find_pips(&recording.samples);
    let pip_times: Vec<f64> = pip_frames
        .iter()
        .map(|&frame| seconds_after(origin, recording.instant_of(frame)))
        .collect();

    let mut residuals_ms = Vec::new();
    for (&press, event) in presses.iter().zip(logged) {
        let true_error = distance_from_nearest(seconds_after(origin, press), &pip_times);
        let logged_error = event["error_ms"].as_f64().unwrap() / 1e3;
        // For a press halfway between two beats, the game may have chosen the other one.
        residuals_ms.push(distance_from_grid(logged_error - true_error, period) * 1e3);
    }

    let pips_before_presses = pip_times.partition_point(|&time| time < 0.0);
    let gaps = count_gaps(&pip_frames[pips_before_presses..], period);
    format!("{}, {gaps} gaps", summarise_residuals(&residuals_ms))
}

/// The bias and the scatter.
pub fn summarise_residuals(residuals_ms: &[f64]) -> String {
    let bias = median(residuals_ms.to_vec());
    let distances = residuals_ms.iter().map(|residual| (residual - bias).abs());
    let scatter = quantile(distances, 0.8);
    format!("bias {bias:+.1} ms, scatter {scatter:.2} ms")
}

/// Negative if `instant` is before `origin`.
pub fn seconds_after(origin: Instant, instant: Instant) -> f64 {
    if instant >= origin {
        (instant - origin).as_secs_f64()
    } else {
        -(origin - instant).as_secs_f64()
    }
}

/// How late `time` is for the nearest pip. Negative if it is early.
fn distance_from_nearest(time: f64, pip_times: &[f64]) -> f64 {
    pip_times
        .iter()
        .map(|pip| time - pip)
        .min_by(|a, b| a.abs().total_cmp(&b.abs()))
        .unwrap()
}

/// How often the time from one pip to the next is more than a millisecond off `period`.
fn count_gaps(pip_frames: &[usize], period: f64) -> usize {
    let period_frames = period * f64::from(RATE);
    pip_frames
        .windows(2)
        .map(|pair| (pair[1] - pair[0]) as f64)
        .filter(|interval| (interval - period_frames).abs() > FRAMES_PER_MS)
        .count()
}
