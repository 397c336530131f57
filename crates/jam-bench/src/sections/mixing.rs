//! The mixer with no device, beside kira and oddio.

use super::signal::{BLOCK, RATE, render, sine, song, write_wav};
use super::{quantile, row, timed};
use jam_engine::clock::{Beats, Frames, Seconds, TempoMap};
use jam_engine::mixer::{Effect, Frame, Mixer, Play, Playback, Sound};
use kira::clock::{ClockSpeed, ClockTime};
use kira::sound::static_sound::StaticSoundData;
use std::hint::black_box;

const VOICES: u32 = 64;

struct NoDevice(Option<kira::backend::Renderer>);

impl kira::backend::Backend for NoDevice {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(None), RATE))
    }

    fn start(&mut self, renderer: kira::backend::Renderer) -> Result<(), ()> {
        self.0 = Some(renderer);
        Ok(())
    }
}

struct Kira(kira::AudioManager<NoDevice>);

impl Kira {
    fn new() -> Self {
        Self(kira::AudioManager::new(Default::default()).unwrap())
    }

    fn sound(sample_rate: u32, frames: &[Frame]) -> StaticSoundData {
        let frames = frames
            .iter()
            .map(|&[left, right]| kira::Frame::new(left, right))
            .collect();
        StaticSoundData {
            sample_rate,
            frames,
            settings: Default::default(),
            slice: None,
        }
    }

    fn fill(&mut self, block: &mut [Frame]) {
        let renderer = self.0.backend_mut().0.as_mut().unwrap();
        renderer.on_start_processing();
        renderer.process(block.as_flattened_mut(), 2);
    }

    fn render(&mut self, frames: usize) -> Vec<f32> {
        let mut out = vec![[0.0; 2]; frames];
        out.chunks_mut(BLOCK).for_each(|block| self.fill(block));
        out.into_iter().map(|[left, _]| left).collect()
    }
}

pub fn run() {
    onsets();
    voices();
    resampling();
    pauses();
}

/// The worst distance in frames between a beat and its click, over an hour at 137 bpm.
fn worst_onset(block: usize, mut fill: impl FnMut(&mut [Frame], Option<u32>)) -> f64 {
    let (period, mut buffer) = (60.0 / 137.0 * f64::from(RATE), vec![[0.0; 2]; block]);
    let (mut scheduled, mut heard, mut worst, mut last) = (0, 0, 0.0_f64, 0.0);
    for first in (0..3600 * RATE as usize).step_by(block) {
        let is_due = f64::from(scheduled) * period < (first + block) as f64;
        scheduled += u32::from(is_due);
        fill(&mut buffer, is_due.then_some(scheduled));
        for (frame, &[left, _]) in (first..).zip(&buffer) {
            if std::mem::replace(&mut last, left) <= 0.3 && left > 0.3 {
                heard += 1;
                worst = worst.max((frame as f64 - f64::from(heard) * period).abs());
            }
        }
    }
    assert_eq!(
        heard,
        8219 + u32::from(!(3600 * RATE as usize).is_multiple_of(block)),
        "a click was lost or doubled"
    );
    worst
}

fn onsets() {
    let (click, map) = (
        vec![[0.8; 2]; 64],
        TempoMap::new(137.0)
            .unwrap()
            .with_loop(Beats(16.0))
            .unwrap(),
    );
    let ours = [1, 7, 512, 8192].map(|block| {
        let (mut mixer, mut renderer) = Mixer::new();
        mixer.add_effect("click", Effect::new(Sound::from_frames(click.clone())));
        worst_onset(block, |buffer, beat| {
            beat.inspect(|&beat| {
                mixer
                    .play("click", Play::at(map.time_of(Beats(beat.into()))))
                    .unwrap()
            });
            renderer.render(buffer);
        })
    });
    let (mut kira, click) = (Kira::new(), Kira::sound(RATE, &click));
    let mut clock = kira.0.add_clock(ClockSpeed::TicksPerMinute(137.0)).unwrap();
    clock.start();
    let kiras = worst_onset(BLOCK, |buffer, beat| {
        if let Some(beat) = beat.filter(|&beat| beat < 8220) {
            kira.0
                .play(click.start_time(ClockTime {
                    clock: clock.id(),
                    ticks: beat.into(),
                    fraction: 0.0,
                }))
                .unwrap();
        }
        kira.fill(buffer);
    });
    let what = "A sound scheduled on a beat: worst error in an hour, blocks of 1 to 8,192";
    row(
        what,
        format!("{:.2} frames", quantile(ours, 1.0)),
        format!("kira {kiras:.0} frames"),
    );
}

/// Each voice has four seconds of its own, 98 MB in all, so that they come from memory and not from a cache.
fn voices() {
    const BLOCKS: usize = 370;
    let sounds: Vec<Vec<Frame>> = (0..VOICES)
        .map(|voice| sine(RATE, f64::from(100 + voice), 0.01, 4))
        .collect();
    let cost = |fill: &mut dyn FnMut(&mut [Frame])| {
        let mut block = [[0.0; 2]; BLOCK];
        let ((), seconds) = timed(|| (0..BLOCKS).for_each(|_| fill(black_box(&mut block))));
        assert!(block.iter().any(|frame| frame[0] != 0.0));
        seconds * 1e9 / (BLOCKS * BLOCK) as f64 / f64::from(VOICES)
    };
    let round = |_| {
        let ((mut mixer, mut renderer), mut kira, (mut control, mut oddio)) =
            (Mixer::new(), Kira::new(), oddio::Mixer::<Frame>::new());
        for (voice, frames) in sounds.iter().enumerate() {
            mixer.add_effect(
                voice.to_string(),
                Effect::new(Sound::from_frames(frames.clone())),
            );
            mixer
                .play(&voice.to_string(), Play::now().volume(0.9))
                .unwrap();
            kira.0.play(Kira::sound(RATE, frames)).unwrap();
            control.play(oddio::FramesSignal::from(oddio::Frames::from_slice(
                RATE, frames,
            )));
        }
        [
            cost(&mut |block| renderer.render(block)),
            cost(&mut |block| kira.fill(block)),
            cost(&mut |block| oddio::run(&mut oddio, RATE, block)),
        ]
    };
    let rounds: Vec<[f64; 3]> = (0..9).map(round).collect();
    let [ours, kira, oddio] =
        [0, 1, 2].map(|mixer| quantile(rounds.iter().map(|round| round[mixer]), 0.5));
    let peers = format!(
        "kira {kira:.1} ns ({:.1}×), oddio {oddio:.2} ns ({:.1}×)",
        kira / ours,
        oddio / ours
    );
    row(
        "Mixing 64 stereo voices, for each voice and frame",
        format!("{ours:.2} ns"),
        peers,
    );
}

/// In dB, how far 10 kHz stands above all else in the second second.
fn purity(samples: &[f32]) -> f64 {
    let turn = |n: usize| (std::f64::consts::TAU * 10e3 * n as f64 / 48e3).sin_cos();
    let terms = || {
        samples[48_000..96_000]
            .iter()
            .enumerate()
            .map(|(n, &sample)| (f64::from(sample), turn(n)))
    };
    let (a, b) = terms().fold((0.0, 0.0), |(a, b), (x, (sin, cos))| {
        (a + x * sin / 24e3, b + x * cos / 24e3)
    });
    let noise: f64 = terms()
        .map(|(x, (sin, cos))| (x - a * sin - b * cos).powi(2))
        .sum();
    10.0 * ((a * a + b * b) * 24e3 / noise).log10()
}

fn resampling() {
    let (tone, folder, mut kira) = (
        sine(44_100, 10e3, 0.5, 3),
        jam_desk::TempDir::new().unwrap(),
        Kira::new(),
    );
    write_wav(&folder.path().join("tone.wav"), 44_100, &tone);
    let ours: Vec<f32> = Sound::load(folder.path().join("tone.wav"))
        .unwrap()
        .frames()
        .iter()
        .map(|f| f[0])
        .collect();
    kira.0.play(Kira::sound(44_100, &tone)).unwrap();
    let [ours, kira] = [ours, kira.render(96_000)].map(|samples| purity(&samples));
    row(
        "10 kHz from 44.1 to 48 kHz, signal to noise",
        format!("{ours:.0} dB"),
        format!("kira {kira:.0} dB"),
    );
}

/// The music is one click at 50 s. After the pauses, its time by the clock tells how far the two have parted.
fn pauses() {
    const CLICK: usize = 50 * RATE as usize;
    let music: Vec<Frame> = (0..CLICK + 4800)
        .map(|frame| [if frame >= CLICK { 0.5 } else { 0.0 }; 2])
        .collect();
    let click =
        |samples: Vec<f32>| samples.iter().position(|&sample| sample > 0.25).unwrap() as i64;

    let (mut mixer, mut renderer) = Mixer::new();
    mixer.play_song(
        &song(TempoMap::default(), music.clone()),
        Playback::new(TempoMap::default()),
    );
    for _ in 0..1000 {
        render(&mut renderer, 3 * BLOCK);
        mixer.pause(
            mixer
                .transport()
                .time_at(renderer.position().to_seconds() - Seconds(0.005)),
        );
        render(&mut renderer, 2 * BLOCK);
        mixer.resume();
    }
    let heard = renderer.position() + Frames(click(render(&mut renderer, CLICK + 9600)));
    let ours = (mixer.transport().time_at(heard.to_seconds()).0 - 50.0).abs() * 1e3;

    let mut kira = Kira::new();
    let mut clock = kira.0.add_clock(ClockSpeed::TicksPerSecond(1.0)).unwrap();
    let mut sound = kira.0.play(Kira::sound(RATE, &music)).unwrap();
    clock.start();
    for _ in 0..1000 {
        kira.render(3 * BLOCK);
        sound.pause(Default::default());
        clock.pause();
        kira.render(2 * BLOCK);
        sound.resume(Default::default());
        clock.start();
    }
    // The handle shows the time at which the latest block began.
    kira.render(1);
    let now = clock.time().ticks as f64 + clock.time().fraction;
    let kiras = (now + click(kira.render(CLICK)) as f64 / 48e3 - 50.0).abs() * 1e3;
    row(
        "Music against clock after 1,000 pauses",
        format!("{ours:.2} ms"),
        format!("kira's defaults {kiras:.0} ms"),
    );
}
