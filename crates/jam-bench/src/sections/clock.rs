//! The clock as a game at 240 fps reads it, beside kira's, through the same sound server with the same buffer.

use super::signal::{RATE, add_pips, find_pips, song};
use super::{ROLE, output_of, quantile, row};
use jam_desk::{Desk, sleep};
use jam_engine::mixer::{Mixer, Playback, Speaker};
use std::time::Instant;

pub fn run() {
    let desk = Desk::new(48_000);
    let [ours, kira] = ["our-clock", "kira-clock"].map(|role| output_of(&desk, role));
    row("Jitter of the clock, p99", ours, format!("kira {kira}"));
    replugging(&desk);
}

/// The speaker is unplugged in mid-song, and one of another rate is plugged in.
fn replugging(desk: &Desk) {
    let mut player = desk
        .command(std::env::current_exe().unwrap().to_str().unwrap())
        .env(ROLE, "pips")
        .spawn()
        .unwrap();
    // When the first pip is heard, and the last of 2.5 s.
    let pips = || {
        let ear = desk.listen();
        ear.wait_for_sound();
        sleep(2.5);
        let heard = ear.heard();
        let pips = find_pips(&heard.samples);
        [pips[0], pips[pips.len() - 1]].map(|pip| heard.instant_of(pip))
    };
    let ([_, mut before], mut waits, mut slips) = (pips(), Vec::new(), Vec::new());
    for (rate, gap) in [(44_100, 1.0), (96_000, 1.2), (48_000, 1.4), (44_100, 1.6)] {
        desk.unplug();
        sleep(gap);
        let plugged = Instant::now();
        desk.plug_in(&format!("rate={rate}"));
        let [first, last] = pips();
        waits.push((first - plugged).as_secs_f64());
        slips.push(
            (((last - std::mem::replace(&mut before, last)).as_secs_f64() + 0.05) % 0.1 - 0.05)
                .abs()
                * 1e3,
        );
    }
    player.kill().unwrap();
    player.wait().unwrap();
    let worst = format!(
        "{:.1} s, {:.1} ms",
        quantile(waits, 1.0),
        quantile(slips, 1.0)
    );
    row(
        "A new speaker in mid-song, worst of four: wait for sound, error of place",
        worst,
        "",
    );
}

/// Plays ten pips a second, for a minute at most.
pub fn play_pips() {
    let (mut frames, (mut mixer, renderer)) = (vec![[0.0; 2]; 60 * RATE as usize], Mixer::new());
    add_pips(&mut frames, RATE, 0.1, 0.8);
    mixer.play_song(
        &song(Default::default(), frames),
        Playback::new(Default::default()),
    );
    let _speaker = Speaker::open(renderer);
    sleep(60.0);
}

/// Prints how far the readings stray from a straight line, in the median and the worst of five stretches of 4 s. A
/// device's own drift is no jitter, and an underrun spoils only its stretch.
fn read(mut clock: impl FnMut() -> f64) {
    sleep(4.0);
    let start = Instant::now();
    let reading = |_| {
        sleep(0.0041);
        (clock(), start.elapsed().as_secs_f64())
    };
    let readings: Vec<(f64, f64)> = (0..5000).map(reading).collect();
    let jitter = |stretch: &[(f64, f64)]| {
        let rate = quantile(
            stretch
                .iter()
                .zip(&stretch[500..])
                .map(|(a, b)| (b.0 - a.0) / (b.1 - a.1)),
            0.5,
        );
        let offsets = || stretch.iter().map(|(time, wall)| time - rate * wall);
        let usual = quantile(offsets(), 0.5);
        quantile(offsets().map(|offset| (offset - usual).abs()), 0.99) * 1e3
    };
    let [median, worst] =
        [0.5, 1.0].map(|share| quantile(readings.chunks(1000).map(jitter), share));
    let backwards = readings
        .windows(2)
        .filter(|pair| pair[1].0 < pair[0].0)
        .count();
    println!("{median:.2} ms (worst {worst:.2}), {backwards} steps back");
}

pub fn read_ours() {
    let (_mixer, renderer) = Mixer::new();
    let speaker = Speaker::open(renderer);
    read(|| speaker.now().0);
    assert_eq!(speaker.status().problem, None);
}

pub fn read_kiras() {
    let mut settings = kira::AudioManagerSettings::<kira::DefaultBackend>::default();
    let buffer_size = cpal::BufferSize::Fixed(512);
    settings.backend_settings.config = Some(cpal::StreamConfig {
        channels: 2,
        sample_rate: 48_000,
        buffer_size,
    });
    let mut kira = kira::AudioManager::new(settings).unwrap();
    let mut clock = kira
        .add_clock(kira::clock::ClockSpeed::TicksPerSecond(1.0))
        .unwrap();
    clock.start();
    read(|| {
        let time = clock.time();
        time.ticks as f64 + time.fraction
    });
}
