//! The clock as a game at 240 fps reads it, beside kira's. Both play through the same sound server,
//! with the same buffer size.

use super::measure::{distance_from_grid, largest, median, quantile, row};
use super::processes::{output_of_role, role_command};
use super::signal::{RATE, add_pips, find_pips, one_layer_song};
use jam_desk::{Desk, sleep};
use jam_engine::mixer::{Mixer, Playback, Speaker};
use std::time::Instant;

/// A clock is not read until it has had this long to settle.
const SETTLING_SECONDS: f64 = 4.0;
/// With the time that waking up takes, this gives about 240 readings a second.
const SECONDS_BETWEEN_READINGS: f64 = 0.0041;
/// Jitter is measured in separate windows of about 4 s, so that an underrun spoils only one.
const WINDOWS: usize = 5;
const READINGS_PER_WINDOW: usize = 1000;

/// Seconds between the pips that play while the audio device is replaced.
const PIP_PERIOD: f64 = 0.1;

pub fn run() {
    let desk = Desk::new(RATE).uncapped();
    let ours = output_of_role(&desk, "our-clock");
    let kira = output_of_role(&desk, "kira-clock");
    row("Jitter of the clock, p99", ours, format!("kira {kira}"));
    replace_audio_device(&desk);
}

/// Unplugs the audio device in the middle of a song, and plugs in one with another sample rate.
fn replace_audio_device(desk: &Desk) {
    let mut player = role_command(desk, "pips").spawn().unwrap();
    let mut previous = listen_to_pips(desk);
    let mut waits = Vec::new();
    let mut errors_ms = Vec::new();
    for (rate, unplugged_seconds) in [(44_100, 1.0), (96_000, 1.2), (48_000, 1.4), (44_100, 1.6)] {
        desk.unplug();
        sleep(unplugged_seconds);
        let plugged_in = Instant::now();
        desk.plug_in(&format!("rate={rate}"));
        let pips = listen_to_pips(desk);
        waits.push((pips.first - plugged_in).as_secs_f64());

        // If the song kept its place, a whole number of periods lies between any two pips.
        let elapsed = (pips.last - previous.last).as_secs_f64();
        errors_ms.push(distance_from_grid(elapsed, PIP_PERIOD).abs() * 1e3);
        previous = pips;
    }
    player.kill().unwrap();
    player.wait().unwrap();
    row(
        "Changing the audio device, worst of four: silence, error in song position",
        format!("{:.1} s, {:.1} ms", largest(waits), largest(errors_ms)),
        "",
    );
}

/// When the first and the last pip of a recording were played.
struct HeardPips {
    first: Instant,
    last: Instant,
}

/// Waits for sound from the desk's audio device, and records 2.5 s of it.
fn listen_to_pips(desk: &Desk) -> HeardPips {
    let recorder = desk.listen();
    recorder.wait_for_sound();
    sleep(2.5);
    let recording = recorder.heard();
    let pips = find_pips(&recording.samples);
    HeardPips {
        first: recording.instant_of(pips[0]),
        last: recording.instant_of(pips[pips.len() - 1]),
    }
}

/// A role: plays ten pips a second, for a minute at most.
pub fn play_pips() {
    let mut frames = vec![[0.0; 2]; 60 * RATE as usize];
    add_pips(&mut frames, RATE, PIP_PERIOD, 0.8);
    let (mut mixer, renderer) = Mixer::new();
    let song = one_layer_song(Default::default(), frames);
    mixer.play_song(&song, Playback::new(Default::default()));
    let _speaker = Speaker::open(renderer);
    sleep(60.0);
}

/// A role: prints the jitter of our clock.
pub fn read_ours() {
    let (_mixer, renderer) = Mixer::new();
    let speaker = Speaker::open(renderer);
    print_jitter(|| speaker.now().0);
    assert_eq!(speaker.status().problem, None);
}

/// A role: prints the jitter of kira's clock.
pub fn read_kiras() {
    let mut settings = kira::AudioManagerSettings::<kira::DefaultBackend>::default();
    settings.backend_settings.config = Some(cpal::StreamConfig {
        channels: 2,
        sample_rate: RATE,
        buffer_size: cpal::BufferSize::Fixed(512),
    });
    let mut kira = kira::AudioManager::new(settings).unwrap();
    let mut clock = kira
        .add_clock(kira::clock::ClockSpeed::TicksPerSecond(1.0))
        .unwrap();
    clock.start();
    print_jitter(|| {
        let time = clock.time();
        time.ticks as f64 + time.fraction
    });
}

/// What a clock read, and when. Both are in seconds.
struct Reading {
    clock: f64,
    wall: f64,
}

/// Reads a clock for about 20 s. Prints the jitter of the median window and of the worst, and how
/// often the clock ran backwards.
fn print_jitter(mut read_clock: impl FnMut() -> f64) {
    sleep(SETTLING_SECONDS);
    let start = Instant::now();
    let mut readings = Vec::with_capacity(WINDOWS * READINGS_PER_WINDOW);
    for _ in 0..WINDOWS * READINGS_PER_WINDOW {
        sleep(SECONDS_BETWEEN_READINGS);
        readings.push(Reading {
            clock: read_clock(),
            wall: start.elapsed().as_secs_f64(),
        });
    }

    let jitters: Vec<f64> = readings
        .chunks(READINGS_PER_WINDOW)
        .map(jitter_ms)
        .collect();
    let usual = median(jitters.clone());
    let worst = largest(jitters);
    let steps_back = readings
        .windows(2)
        .filter(|pair| pair[1].clock < pair[0].clock)
        .count();
    println!("{usual:.2} ms (worst {worst:.2}), {steps_back} steps back");
}

/// How far the readings lie from a straight line: the 99th percentile.
///
/// The line is fitted to the readings, so an audio device's own drift does not count as jitter. Its
/// slope is the median of the slopes between readings that are half a window apart.
fn jitter_ms(window: &[Reading]) -> f64 {
    let slopes = window
        .iter()
        .zip(&window[READINGS_PER_WINDOW / 2..])
        .map(|(earlier, later)| (later.clock - earlier.clock) / (later.wall - earlier.wall));
    let slope = median(slopes);

    let offsets: Vec<f64> = window
        .iter()
        .map(|reading| reading.clock - slope * reading.wall)
        .collect();
    let usual_offset = median(offsets.clone());
    let distances = offsets.iter().map(|offset| (offset - usual_offset).abs());
    quantile(distances, 0.99) * 1e3
}
