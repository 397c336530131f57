//! Speed with the pitch held, beside the timestretch crate.

use super::signal::{RATE, add_pips, find_pips, music, render, sine, song};
use super::{quantile, row, timed};
use jam_engine::clock::{Seconds, TempoMap};
use jam_engine::mixer::{Frame, Mixer, Playback};
use timestretch::{Parameters, RatioConstraint, SessionConfig, TempoRate};

const PERIOD: f64 = 60.0 / 113.0;

/// The left ear of the audio at a speed, and the seconds that stretching it took.
type Stretcher = fn(&[Frame], f64) -> (Vec<f32>, f64);

fn ours(frames: &[Frame], speed: f64) -> (Vec<f32>, f64) {
    let (map, (mut mixer, mut renderer)) = (TempoMap::new(113.0).unwrap(), Mixer::new());
    mixer.play_song(
        &song(map.clone(), frames.to_vec()),
        Playback::new(map.starting_at(Seconds(0.0), speed)),
    );
    timed(|| render(&mut renderer, (frames.len() as f64 / speed) as usize))
}

fn theirs(frames: &[Frame], speed: f64) -> (Vec<f32>, f64) {
    let mut parameters = Parameters::keylock(TempoRate::new(speed).unwrap());
    parameters.constraint = RatioConstraint::PreserveDuration;
    let config = SessionConfig {
        source_sample_rate: RATE,
        output_sample_rate: RATE,
        parameters,
        ..Default::default()
    };
    timed(|| {
        timestretch::render(frames.as_flattened(), config)
            .unwrap()
            .samples
            .into_iter()
            .step_by(2)
            .collect()
    })
}

/// How far a tone strays from 440 Hz, in cents, by its rising zero crossings.
fn cents(samples: &[f32]) -> f64 {
    let middle = samples[samples.len() / 4..samples.len() * 3 / 4]
        .windows(2)
        .enumerate();
    let rises: Vec<usize> = middle
        .filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0)
        .map(|(at, _)| at)
        .collect();
    let hz =
        (rises.len() - 1) as f64 * f64::from(RATE) / (rises[rises.len() - 1] - rises[0]) as f64;
    (1200.0 * (hz / 440.0).log2()).abs()
}

fn measure(stretch: Stretcher, music: &[Frame]) -> [String; 4] {
    let (mut errors, mut faults, mut pitch, mut load) = (Vec::new(), 0, 0.0_f64, 0.0_f64);
    for speed in (10..=20).map(|tenths| f64::from(tenths) / 10.0) {
        let (samples, seconds) = stretch(music, speed);
        load = load.max(seconds * f64::from(RATE) / samples.len() as f64);
        let (pips, period) = (find_pips(&samples), PERIOD / speed * f64::from(RATE));
        for beat in 1..110 {
            let offsets = pips
                .iter()
                .map(|&pip| pip as f64 - f64::from(beat) * period);
            let near: Vec<f64> = offsets
                .filter(|offset| offset.abs() < period / 2.0)
                .collect();
            faults += usize::from(near.len() != 1);
            errors.extend(
                near.iter()
                    .map(|offset| offset.abs() / 48.0)
                    .reduce(f64::min),
            );
        }
        pitch = pitch.max(cents(&stretch(&sine(RATE, 440.0, 0.5, 8), speed).0));
    }
    [
        format!(
            "{:.2} ms, {:.2} ms",
            quantile(errors.clone(), 0.95),
            quantile(errors, 1.0)
        ),
        faults.to_string(),
        format!("{pitch:.1} cents"),
        format!("{:.1}%", 100.0 * load),
    ]
}

pub fn run() {
    let mut music: Vec<Frame> = music(60)
        .into_iter()
        .map(|frame| frame.map(|ear| 0.6 * ear))
        .collect();
    add_pips(&mut music, RATE, PERIOD, 0.35);
    let names = [
        "Hits against the beat at speeds 1.0 to 2.0: p95, worst",
        "Hits doubled or lost, of 1,199",
        "Worst error of pitch",
        "Share of a core, at the dearest speed",
    ];
    for (name, (ours, theirs)) in names
        .iter()
        .zip(measure(ours, &music).iter().zip(measure(theirs, &music)))
    {
        row(name, ours, format!("timestretch {theirs}"));
    }
}
