//! The mixer with no audio device, beside kira and oddio.

use super::measure::{largest, median, row, timed};
use super::offline_kira::OfflineKira;
use super::signal::{BLOCK, RATE, left_channel, one_layer_song, render, sine, write_wav};
use jam_bench_scene::NoDevice;
use jam_engine::clock::{Beats, Frames, Seconds, TempoMap};
use jam_engine::mixer::{Effect, Frame, Mixer, Play, Playback, Sound};
use kira::clock::{ClockSpeed, ClockTime};
use std::f64::consts::TAU;
use std::hint::black_box;

const ONE_SECOND: usize = RATE as usize;

pub fn run() {
    measure_scheduling();
    measure_voices();
    measure_resampling();
    measure_pauses();
}

// Scheduling: a click on every beat, for an hour.

/// At this tempo a beat is no whole number of frames.
const CLICK_BPM: f64 = 137.0;
const ONE_HOUR: usize = 3600 * ONE_SECOND;
/// The beat that falls exactly at the end of the hour.
const BEAT_AT_END: u32 = 137 * 60;
const CLICK: [Frame; 64] = [[0.8; 2]; 64];
/// A click starts where the output rises above this.
const CLICK_THRESHOLD: f32 = 0.3;

fn measure_scheduling() {
    let ours = largest([1, 7, 512, 8192].map(our_scheduling_error));
    let kira = kiras_scheduling_error();
    row(
        "A sound scheduled on a beat: worst error in an hour, buffers of 1 to 8,192",
        format!("{ours:.2} frames"),
        format!("kira {kira:.0} frames"),
    );
}

fn our_scheduling_error(block_size: usize) -> f64 {
    let map = TempoMap::new(CLICK_BPM).unwrap();
    let map = map.with_loop(Beats(16.0)).unwrap();
    let (mut mixer, mut renderer) = Mixer::new();
    mixer.add_effect("click", Effect::new(Sound::from_frames(CLICK.to_vec())));
    worst_click_error(block_size, |block, beat_to_schedule| {
        if let Some(beat) = beat_to_schedule {
            let time = map.time_of(Beats(beat.into()));
            mixer.play("click", Play::at(time)).unwrap();
        }
        renderer.render(block);
    })
}

fn kiras_scheduling_error() -> f64 {
    let mut kira = OfflineKira::new();
    let click = NoDevice::sound(RATE, &CLICK);
    let speed = ClockSpeed::TicksPerMinute(CLICK_BPM);
    let mut clock = kira.manager.add_clock(speed).unwrap();
    clock.start();
    worst_click_error(BLOCK, |block, beat_to_schedule| {
        // The click at the very end is left out: if it came early, it would be one too many.
        if let Some(beat) = beat_to_schedule
            && beat < BEAT_AT_END
        {
            let time = ClockTime {
                clock: clock.id(),
                ticks: beat.into(),
                fraction: 0.0,
            };
            kira.manager.play(click.start_time(time)).unwrap();
        }
        kira.fill(block);
    })
}

/// The worst distance in frames between a beat and its click.
///
/// `fill` renders the next block. If it is given a beat, it first schedules a click on that beat.
fn worst_click_error(block_size: usize, mut fill: impl FnMut(&mut [Frame], Option<u32>)) -> f64 {
    let frames_per_beat = 60.0 / CLICK_BPM * f64::from(RATE);
    let mut block = vec![[0.0; 2]; block_size];
    let mut last_scheduled = 0;
    let mut clicks_heard = 0;
    let mut was_loud = false;
    let mut worst = 0.0_f64;
    for block_start in (0..ONE_HOUR).step_by(block_size) {
        // Each click is scheduled one beat ahead, so the first is on beat 1.
        let block_end = block_start + block_size;
        let mut beat_to_schedule = None;
        if f64::from(last_scheduled) * frames_per_beat < block_end as f64 {
            last_scheduled += 1;
            beat_to_schedule = Some(last_scheduled);
        }
        fill(&mut block, beat_to_schedule);

        for (frame, &[left, _]) in (block_start..).zip(&block) {
            let is_loud = left > CLICK_THRESHOLD;
            if is_loud && !was_loud {
                clicks_heard += 1;
                let error = frame as f64 - f64::from(clicks_heard) * frames_per_beat;
                worst = worst.max(error.abs());
            }
            was_loud = is_loud;
        }
    }

    // The click at the very end is heard only if the last block reaches past the hour.
    let expected = if ONE_HOUR.is_multiple_of(block_size) {
        BEAT_AT_END - 1
    } else {
        BEAT_AT_END
    };
    assert_eq!(clicks_heard, expected, "a click was lost or doubled");
    worst
}

// Voices: the cost of mixing many sounds at once.

const VOICES: u32 = 64;
/// Each voice has this much audio of its own, 98 MB in all, so that it comes from memory and not
/// from a cache.
const VOICE_SECONDS: u32 = 4;
/// How many blocks are timed. They end just before the voices do.
const TIMED_BLOCKS: usize = 370;
const ROUNDS: usize = 9;

/// Nanoseconds for each voice and frame.
struct MixingCosts {
    ours: f64,
    kira: f64,
    oddio: f64,
}

fn measure_voices() {
    let sounds: Vec<Vec<Frame>> = (0..VOICES)
        .map(|voice| sine(RATE, f64::from(100 + voice), 0.01, VOICE_SECONDS))
        .collect();
    let rounds: Vec<MixingCosts> = (0..ROUNDS).map(|_| mix_with_each(&sounds)).collect();

    let ours = median(rounds.iter().map(|round| round.ours));
    let kira = median(rounds.iter().map(|round| round.kira));
    let oddio = median(rounds.iter().map(|round| round.oddio));
    let peers = format!(
        "kira {kira:.1} ns ({:.1}×), resampling as it plays; oddio {oddio:.2} ns ({:.1}×)",
        kira / ours,
        oddio / ours
    );
    row(
        "Mixing 64 stereo voices, per voice and frame",
        format!("{ours:.2} ns"),
        peers,
    );
}

/// Plays all of `sounds` at once in each of the three mixers.
fn mix_with_each(sounds: &[Vec<Frame>]) -> MixingCosts {
    let (mut mixer, mut renderer) = Mixer::new();
    let mut kira = OfflineKira::new();
    let (mut oddio_control, mut oddio_mixer) = oddio::Mixer::<Frame>::new();
    for (voice, frames) in sounds.iter().enumerate() {
        let name = voice.to_string();
        mixer.add_effect(
            name.clone(),
            Effect::new(Sound::from_frames(frames.clone())),
        );
        mixer.play(&name, Play::now().volume(0.9)).unwrap();

        kira.manager.play(NoDevice::sound(RATE, frames)).unwrap();

        let oddio_frames = oddio::Frames::from_slice(RATE, frames);
        oddio_control.play(oddio::FramesSignal::from(oddio_frames));
    }
    MixingCosts {
        ours: mixing_cost(&mut |block| renderer.render(block)),
        kira: mixing_cost(&mut |block| kira.fill(block)),
        oddio: mixing_cost(&mut |block| oddio::run(&mut oddio_mixer, RATE, block)),
    }
}

/// The nanoseconds that `fill` takes for each voice and frame.
fn mixing_cost(fill: &mut dyn FnMut(&mut [Frame])) -> f64 {
    let mut block = [[0.0; 2]; BLOCK];
    let mixing = timed(|| {
        for _ in 0..TIMED_BLOCKS {
            fill(black_box(&mut block));
        }
    });
    // The voices must have played to the end, or mixing them was too cheap.
    assert!(block.iter().any(|frame| frame[0] != 0.0));
    mixing.seconds * 1e9 / (TIMED_BLOCKS * BLOCK) as f64 / f64::from(VOICES)
}

// Resampling: how pure a high tone stays.

const TONE_HZ: f64 = 10e3;
const TONE_FILE_RATE: u32 = 44_100;

fn measure_resampling() {
    let tone = sine(TONE_FILE_RATE, TONE_HZ, 0.5, 3);

    // We resample a file when it is loaded.
    let folder = jam_desk::TempDir::new().unwrap();
    let path = folder.path().join("tone.wav");
    write_wav(&path, TONE_FILE_RATE, &tone);
    let ours = signal_to_noise_db(&left_channel(Sound::load(path).unwrap().frames()));

    // kira resamples as it plays.
    let mut kira = OfflineKira::new();
    kira.manager
        .play(NoDevice::sound(TONE_FILE_RATE, &tone))
        .unwrap();
    let kiras = signal_to_noise_db(&kira.render(2 * ONE_SECOND));

    row(
        "10 kHz from 44.1 to 48 kHz, signal to noise",
        format!("{ours:.0} dB"),
        format!("kira {kiras:.0} dB"),
    );
}

/// How far the tone stands above everything else, between 1 s and 2 s.
///
/// The tone is fitted as `a * sin + b * cos`, where `a` and `b` are its Fourier coefficients:
/// `a = Σ sample * sin / (N / 2)`. What is left when the fit is subtracted is the noise.
fn signal_to_noise_db(samples: &[f32]) -> f64 {
    let samples = &samples[ONE_SECOND..2 * ONE_SECOND];
    let half_length = samples.len() as f64 / 2.0;
    let sin_cos_at = |index: usize| (TAU * TONE_HZ * index as f64 / f64::from(RATE)).sin_cos();

    let mut a = 0.0;
    let mut b = 0.0;
    for (index, &sample) in samples.iter().enumerate() {
        let (sin, cos) = sin_cos_at(index);
        a += f64::from(sample) * sin / half_length;
        b += f64::from(sample) * cos / half_length;
    }
    let signal_energy = (a * a + b * b) * half_length;

    let mut noise_energy = 0.0;
    for (index, &sample) in samples.iter().enumerate() {
        let (sin, cos) = sin_cos_at(index);
        noise_energy += (f64::from(sample) - a * sin - b * cos).powi(2);
    }
    10.0 * (signal_energy / noise_energy).log10()
}

// Pauses: whether the music and the clock stay together.
//
// The music is silence with one marker in it. After many pauses, the clock's time at the marker
// tells how far the two have drifted apart.

const PAUSES: usize = 1000;
const PLAYING_FRAMES: usize = 3 * BLOCK;
const PAUSED_FRAMES: usize = 2 * BLOCK;
const MARKER_SECONDS: f64 = 50.0;
const MARKER_FRAME: usize = MARKER_SECONDS as usize * ONE_SECOND;
const MARKER_LENGTH: usize = 4800;
const MARKER_LEVEL: f32 = 0.5;

fn measure_pauses() {
    let mut music = vec![[0.0; 2]; MARKER_FRAME + MARKER_LENGTH];
    music[MARKER_FRAME..].fill([MARKER_LEVEL; 2]);

    let ours_ms = (our_time_at_marker(&music) - MARKER_SECONDS).abs() * 1e3;
    let kira_ms = (kiras_time_at_marker(&music) - MARKER_SECONDS).abs() * 1e3;
    row(
        "Drift between music and clock after 1,000 pauses",
        format!("{ours_ms:.2} ms"),
        format!("kira's defaults {kira_ms:.0} ms"),
    );
}

fn our_time_at_marker(music: &[Frame]) -> f64 {
    /// A game pauses at the moment that is being heard, which is behind the renderer.
    const LATENCY: Seconds = Seconds(0.005);

    let (mut mixer, mut renderer) = Mixer::new();
    let song = one_layer_song(TempoMap::default(), music.to_vec());
    mixer.play_song(&song, Playback::new(TempoMap::default()));
    for _ in 0..PAUSES {
        render(&mut renderer, PLAYING_FRAMES);
        let heard = renderer.position().to_seconds() - LATENCY;
        mixer.pause(mixer.transport().time_at(heard));
        render(&mut renderer, PAUSED_FRAMES);
        mixer.resume();
    }

    let start = renderer.position();
    let rest = render(&mut renderer, MARKER_FRAME + 2 * MARKER_LENGTH);
    let marker = start + find_marker(&rest);
    mixer.transport().time_at(marker.to_seconds()).0
}

fn kiras_time_at_marker(music: &[Frame]) -> f64 {
    let mut kira = OfflineKira::new();
    let speed = ClockSpeed::TicksPerSecond(1.0);
    let mut clock = kira.manager.add_clock(speed).unwrap();
    let mut sound = kira.manager.play(NoDevice::sound(RATE, music)).unwrap();
    clock.start();
    for _ in 0..PAUSES {
        kira.render(PLAYING_FRAMES);
        sound.pause(Default::default());
        clock.pause();
        kira.render(PAUSED_FRAMES);
        sound.resume(Default::default());
        clock.start();
    }

    // The handle shows the time at which the latest block began, so make that block a tiny one.
    kira.render(1);
    let start = clock.time().ticks as f64 + clock.time().fraction;
    let rest = kira.render(MARKER_FRAME);
    start + find_marker(&rest).to_seconds().0
}

/// How far into `samples` the marker starts.
fn find_marker(samples: &[f32]) -> Frames {
    let index = samples
        .iter()
        .position(|&sample| sample > MARKER_LEVEL / 2.0);
    Frames(index.unwrap() as i64)
}
