//! Time stretching, which changes the speed but not the pitch, beside the timestretch crate.

use super::measure::{Timed, largest, quantile, row, timed};
use super::signal::{
    FRAMES_PER_MS, MUSIC_BPM, RATE, add_pips, find_pips, music, one_layer_song, render, sine,
};
use jam_engine::clock::{Seconds, TempoMap};
use jam_engine::mixer::{Frame, Mixer, Playback};
use std::ops::Range;
use timestretch::{Parameters, RatioConstraint, SessionConfig, TempoRate};

const BEAT_SECONDS: f64 = 60.0 / MUSIC_BPM;
/// The beats whose pips are looked for: all of the minute but its very start and end.
const CHECKED_BEATS: Range<u32> = 1..110;
/// The tone whose pitch must not change.
const TONE_HZ: f64 = 440.0;
const CENTS_PER_OCTAVE: f64 = 1200.0;

/// Plays audio at a speed, and returns the left channel.
type Stretcher = fn(&[Frame], f64) -> Timed<Vec<f32>>;

/// One stretcher's cells of the table.
struct Figures {
    hit_errors: String,
    faulty_hits: String,
    pitch_error: String,
    core_share: String,
}

pub fn run() {
    // A minute of music with a pip on each beat. The music is turned down to make room for them.
    let mut music = music(60);
    for sample in music.as_flattened_mut() {
        *sample *= 0.6;
    }
    add_pips(&mut music, RATE, BEAT_SECONDS, 0.35);

    let ours = measure(stretch_with_ours, &music);
    let peer = measure(stretch_with_timestretch, &music);
    let compare = |what, ours, peer| row(what, ours, format!("timestretch {peer}"));
    let what = "Timing error of the beeps at speeds 1.0 to 2.0: p95, worst";
    compare(what, ours.hit_errors, peer.hit_errors);
    let what = "Beeps doubled or lost, of 1,199";
    compare(what, ours.faulty_hits, peer.faulty_hits);
    let what = "Worst pitch error";
    compare(what, ours.pitch_error, peer.pitch_error);
    let what = "CPU load on one core, at the most expensive speed";
    compare(what, ours.core_share, peer.core_share);
}

fn stretch_with_ours(frames: &[Frame], speed: f64) -> Timed<Vec<f32>> {
    let map = TempoMap::new(MUSIC_BPM).unwrap();
    let (mut mixer, mut renderer) = Mixer::new();
    let song = one_layer_song(map.clone(), frames.to_vec());
    mixer.play_song(&song, Playback::new(map.starting_at(Seconds(0.0), speed)));
    let length = (frames.len() as f64 / speed) as usize;
    timed(|| render(&mut renderer, length))
}

fn stretch_with_timestretch(frames: &[Frame], speed: f64) -> Timed<Vec<f32>> {
    let mut parameters = Parameters::keylock(TempoRate::new(speed).unwrap());
    parameters.constraint = RatioConstraint::PreserveDuration;
    let config = SessionConfig {
        source_sample_rate: RATE,
        output_sample_rate: RATE,
        parameters,
        ..Default::default()
    };
    timed(|| {
        let interleaved = timestretch::render(frames.as_flattened(), config).unwrap();
        interleaved.samples.into_iter().step_by(2).collect()
    })
}

/// Tries the speeds from 1.0 to 2.0, in steps of 0.1.
fn measure(stretch: Stretcher, music: &[Frame]) -> Figures {
    let tone = sine(RATE, TONE_HZ, 0.5, 8);
    let mut hits = Hits::default();
    let mut pitch_errors = Vec::new();
    let mut core_shares = Vec::new();
    for tenths in 10..=20 {
        let speed = f64::from(tenths) / 10.0;
        let stretched = stretch(music, speed);
        let samples = stretched.result;
        core_shares.push(stretched.seconds * f64::from(RATE) / samples.len() as f64);
        hits.check(&samples, speed);
        pitch_errors.push(pitch_error_cents(&stretch(&tone, speed).result));
    }

    let usual_error = quantile(hits.errors_ms.clone(), 0.95);
    let worst_error = largest(hits.errors_ms);
    Figures {
        hit_errors: format!("{usual_error:.2} ms, {worst_error:.2} ms"),
        faulty_hits: hits.faults.to_string(),
        pitch_error: format!("{:.1} cents", largest(pitch_errors)),
        core_share: format!("{:.1}%", 100.0 * largest(core_shares)),
    }
}

/// How well the pips came through stretching.
#[derive(Default)]
struct Hits {
    /// For each beat that has a pip, the distance to the nearest one.
    errors_ms: Vec<f64>,
    /// How many beats had no pip, or more than one.
    faults: usize,
}

impl Hits {
    /// Adds the beats of the music that was stretched to `speed`.
    fn check(&mut self, samples: &[f32], speed: f64) {
        let pips = find_pips(samples);
        let frames_per_beat = BEAT_SECONDS / speed * f64::from(RATE);
        for beat in CHECKED_BEATS {
            // A pip belongs to the beat that is less than half a beat away.
            let distances: Vec<f64> = pips
                .iter()
                .map(|&pip| (pip as f64 - f64::from(beat) * frames_per_beat).abs())
                .filter(|&distance| distance < frames_per_beat / 2.0)
                .collect();
            if distances.len() != 1 {
                self.faults += 1;
            }
            if let Some(nearest) = distances.into_iter().reduce(f64::min) {
                self.errors_ms.push(nearest / FRAMES_PER_MS);
            }
        }
    }
}

/// How far a tone is from [`TONE_HZ`]. Its frequency is counted from the rising zero crossings in
/// its middle half.
fn pitch_error_cents(samples: &[f32]) -> f64 {
    let middle = &samples[samples.len() / 4..samples.len() * 3 / 4];
    let mut crossings = Vec::new();
    for (index, pair) in middle.windows(2).enumerate() {
        if pair[0] < 0.0 && pair[1] >= 0.0 {
            crossings.push(index);
        }
    }
    let cycles = crossings.len() - 1;
    let frames = crossings[cycles] - crossings[0];
    let hz = cycles as f64 * f64::from(RATE) / frames as f64;
    (CENTS_PER_OCTAVE * (hz / TONE_HZ).log2()).abs()
}
