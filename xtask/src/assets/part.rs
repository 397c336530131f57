//! One ingredient of an effect: a wave, with its pitch, filters and envelope.

use std::f64::consts::TAU;

use serde::Deserialize;

use super::RATE;
use super::clip::{Clip, frames, gain};
use super::curve::Curve;
use super::filter::{FLAT, Filter};
use super::wave::{Oscillator, Wave};

/// Seconds over which every hit fades in: too short to blunt it, long enough that it does not click.
const ATTACK: f64 = 0.0004;

/// A `[[NAME.part]]` table in `effects.toml`. Times are in seconds, and curves start again at each hit.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub wave: Wave,
    /// The part's peak, beside those of the effect's other parts.
    #[serde(default)]
    db: f64,
    /// The pitch, which is A4 if left out.
    hz: Option<Curve>,
    /// Copies of the wave, each as `[ratio to hz, gain, ring]`. A few sines make a struck bar or bell.
    #[serde(default = "fundamental")]
    partials: Vec<[f64; 3]>,
    /// When it plays, each as `[time, semitones, gain]`. The semitones move the filters too, but not a score.
    #[serde(default = "once")]
    hits: Vec<[f64; 3]>,
    /// The envelope, as a linear gain.
    level: Option<Curve>,
    /// The time it takes to die away by 60 dB.
    ring: Option<f64>,
    /// `[hz, semitones either way]`.
    #[serde(default)]
    vibrato: [f64; 2],
    /// `[hz, depth from 0 to 1]`.
    #[serde(default)]
    tremolo: [f64; 2],
    /// The frequency of a low-pass filter.
    low: Option<Curve>,
    /// The frequency of a band-pass filter.
    band: Option<Curve>,
    /// The frequency of a high-pass filter.
    high: Option<Curve>,
    /// The resonance of the low-pass and band-pass filters.
    q: Option<f64>,
}

fn fundamental() -> Vec<[f64; 3]> {
    vec![[1.0, 1.0, f64::INFINITY]]
}

fn once() -> Vec<[f64; 3]> {
    vec![[0.0, 0.0, 1.0]]
}

impl Part {
    /// Plays `length` frames. `score` is the sound of [`Wave::Score`], and `seed` picks the noise.
    pub fn render(&self, length: usize, score: &Clip, seed: u64) -> Clip {
        let mut clip = Clip::silence(length);
        for (index, &[time, semitones, level]) in self.hits.iter().enumerate() {
            let start = frames(time).min(length);
            let ratio = (semitones / 12.0).exp2();
            let mut hit = match self.wave {
                Wave::Score => score.cut(0, length - start),
                _ => self.oscillate(length - start, ratio, seed << 16 | index as u64),
            };
            self.shape(&mut hit, ratio);
            hit.amplify(level);
            clip.add(&hit, start);
        }
        clip.normalise(gain(self.db));
        clip
    }

    fn oscillate(&self, length: usize, ratio: f64, seed: u64) -> Clip {
        let [vibrato_hz, semitones] = self.vibrato;
        let mut clip = Clip::silence(length);
        for &[multiple, level, ring] in &self.partials {
            let mut oscillator = Oscillator::new(self.wave, seed);
            for (time, frame) in timed(&mut clip) {
                let bend = (semitones / 12.0 * (TAU * vibrato_hz * time).sin()).exp2();
                let hz = self.hz.as_ref().map_or(440.0, |curve| curve.hz(time))
                    * ratio
                    * multiple
                    * bend;
                let sample = oscillator.step(hz) * level * decay(time, ring);
                *frame = frame.map(|sum| sum + sample);
            }
        }
        clip
    }

    fn shape(&self, hit: &mut Clip, ratio: f64) {
        let q = self.q.unwrap_or(FLAT);
        for ear in 0..2 {
            let [mut low, mut band, mut high] = <[Filter; 3]>::default();
            for (time, frame) in timed(hit) {
                let mut sample = frame[ear];
                if let Some(curve) = &self.low {
                    sample = low.step(sample, curve.hz(time) * ratio, q).low;
                }
                if let Some(curve) = &self.band {
                    sample = band.step(sample, curve.hz(time) * ratio, q).band;
                }
                if let Some(curve) = &self.high {
                    sample = high.step(sample, curve.hz(time) * ratio, FLAT).high;
                }
                frame[ear] = sample * self.envelope(time);
            }
        }
    }

    fn envelope(&self, time: f64) -> f64 {
        let [tremolo_hz, depth] = self.tremolo;
        (time / ATTACK).min(1.0)
            * self.level.as_ref().map_or(1.0, |curve| curve.level(time))
            * self.ring.map_or(1.0, |ring| decay(time, ring))
            * (1.0 - depth * (TAU * tremolo_hz * time / 2.0).sin().powi(2))
    }
}

/// The gain at `time` of a sound that falls by 60 dB in `ring`.
fn decay(time: f64, ring: f64) -> f64 {
    gain(-60.0 * time / ring)
}

/// Each frame, with its time in seconds.
fn timed(clip: &mut Clip) -> impl Iterator<Item = (f64, &mut [f64; 2])> {
    clip.0
        .iter_mut()
        .enumerate()
        .map(|(index, frame)| (index as f64 / f64::from(RATE), frame))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_second(recipe: &str, seed: u64) -> Clip {
        toml::from_str::<Part>(recipe)
            .unwrap()
            .render(frames(1.0), &Clip::default(), seed)
    }

    #[test]
    fn a_hit_starts_on_its_frame_and_an_octave_up_doubles_its_cycles() {
        let clip = one_second("wave = 'sine'\nhz = 'A3'\nhits = [[0.5, 12, 1]]", 0);
        assert_eq!(clip.cut(0, frames(0.5)).peak(), 0.0);
        let cycles = clip
            .0
            .windows(2)
            .filter(|pair| pair[0][0] > 0.0 && pair[1][0] <= 0.0)
            .count();
        assert_eq!(cycles, 220);
    }

    #[test]
    fn a_low_pass_takes_24_db_from_a_tone_two_octaves_above_it() {
        let clip = one_second("wave = 'sine'\nhz = '100 0.5:100 0.6:2000'\nlow = '500'", 0);
        let fall_db = 20.0 * clip.cut(frames(0.8), frames(0.2)).peak().log10();
        assert!((fall_db + 24.0).abs() < 0.5, "{fall_db}");
    }

    #[test]
    fn noise_depends_only_on_its_seed() {
        assert!(one_second("wave = 'noise'", 1) == one_second("wave = 'noise'", 1));
        assert!(one_second("wave = 'noise'", 1) != one_second("wave = 'noise'", 2));
    }
}
