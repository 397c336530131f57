//! One ingredient of an effect: a wave, with its pitch, filters and envelope.
//!
//! It is a small subtractive synthesiser. Each hit of a part goes through these stages:
//!
//! ```text
//! one oscillator for each partial, or the score → low-pass → band-pass → high-pass → envelope
//! ```

use std::f64::consts::TAU;

use serde::Deserialize;

use super::clip::{CHANNELS, Clip, db_to_gain, to_frames, to_seconds};
use super::curve::{A4_HZ, Curve, SEMITONES_PER_OCTAVE};
use super::filter::{BUTTERWORTH_Q, Filter};
use super::wave::{Oscillator, Wave};

/// Every hit fades in over this time. It is too short to soften the hit, but prevents a click.
const ATTACK_SECONDS: f64 = 0.0004;

/// A `[[NAME.part]]` table in `effects.toml`. Times are in seconds, and curves start again at each
/// hit.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub wave: Wave,
    /// The part's peak, relative to those of the effect's other parts.
    #[serde(default)]
    db: f64,
    /// The pitch, which is A4 if left out.
    hz: Option<Curve>,
    /// Copies of the wave, each as `[ratio to hz, gain, ring]`. A few sines make a struck bar or
    /// a bell.
    #[serde(default = "only_the_fundamental")]
    partials: Vec<Partial>,
    /// When it plays, each as `[time, semitones, gain]`.
    #[serde(default = "one_hit")]
    hits: Vec<Hit>,
    /// The envelope, as a linear gain.
    level: Option<Curve>,
    /// The time it takes to die away by 60 dB.
    ring: Option<f64>,
    /// A wobble of the pitch, as `[hz, semitones either way]`.
    #[serde(default)]
    vibrato: Lfo,
    /// A wobble of the volume, as `[hz, depth from 0 to 1]`.
    #[serde(default)]
    tremolo: Lfo,
    /// The cutoff of a low-pass filter.
    low: Option<Curve>,
    /// The centre frequency of a band-pass filter.
    band: Option<Curve>,
    /// The cutoff of a high-pass filter.
    high: Option<Curve>,
    /// The resonance of the low-pass and band-pass filters.
    q: Option<f64>,
}

/// One copy of a part's wave.
#[derive(Deserialize)]
#[serde(from = "[f64; 3]")]
struct Partial {
    /// Its frequency, as a multiple of the part's pitch.
    ratio: f64,
    gain: f64,
    /// The time it takes to die away by 60 dB.
    ring: f64,
}

impl From<[f64; 3]> for Partial {
    fn from([ratio, gain, ring]: [f64; 3]) -> Self {
        Self { ratio, gain, ring }
    }
}

fn only_the_fundamental() -> Vec<Partial> {
    vec![Partial {
        ratio: 1.0,
        gain: 1.0,
        ring: f64::INFINITY,
    }]
}

/// One playing of a part.
#[derive(Deserialize)]
#[serde(from = "[f64; 3]")]
struct Hit {
    time: f64,
    /// Transposes the oscillators and the filters, but not a score.
    semitones: f64,
    gain: f64,
}

impl From<[f64; 3]> for Hit {
    fn from([time, semitones, gain]: [f64; 3]) -> Self {
        Self {
            time,
            semitones,
            gain,
        }
    }
}

fn one_hit() -> Vec<Hit> {
    vec![Hit {
        time: 0.0,
        semitones: 0.0,
        gain: 1.0,
    }]
}

/// A low-frequency oscillator: a slow sine wave that moves the pitch or the volume.
#[derive(Default, Deserialize)]
#[serde(from = "[f64; 2]")]
struct Lfo {
    hz: f64,
    depth: f64,
}

impl From<[f64; 2]> for Lfo {
    fn from([hz, depth]: [f64; 2]) -> Self {
        Self { hz, depth }
    }
}

impl Lfo {
    /// In radians.
    fn angle(&self, time: f64) -> f64 {
        TAU * self.hz * time
    }
}

impl Part {
    /// Plays `length` frames. `score` is the sound of [`Wave::Score`], and `seed` picks the noise.
    pub fn render(&self, length: usize, score: &Clip, seed: u64) -> Clip {
        let mut clip = Clip::silence(length);
        for (index, hit) in self.hits.iter().enumerate() {
            let start = to_frames(hit.time).min(length);
            let pitch_ratio = (hit.semitones / SEMITONES_PER_OCTAVE).exp2();
            // Each hit gets noise of its own.
            let hit_seed = (seed << 16) | index as u64;

            let mut sound = match self.wave {
                Wave::Score => score.cut(0, length - start),
                _ => self.oscillate(length - start, pitch_ratio, hit_seed),
            };
            self.apply_filters_and_envelope(&mut sound, pitch_ratio);
            sound.amplify(hit.gain);
            clip.add(&sound, start);
        }
        clip.normalise(db_to_gain(self.db));
        clip
    }

    /// The sum of the partials, with every frequency multiplied by `pitch_ratio`.
    fn oscillate(&self, length: usize, pitch_ratio: f64, seed: u64) -> Clip {
        let mut clip = Clip::silence(length);
        for partial in &self.partials {
            let mut oscillator = Oscillator::new(self.wave, seed);
            for (index, frame) in clip.frames.iter_mut().enumerate() {
                let time = to_seconds(index);
                let pitch = self.hz.as_ref().map_or(A4_HZ, |curve| curve.hz(time));
                let hz = pitch * pitch_ratio * partial.ratio * self.vibrato_ratio(time);
                let sample = oscillator.step(hz) * partial.gain * decay(time, partial.ring);
                for sum in frame {
                    *sum += sample;
                }
            }
        }
        clip
    }

    /// What the vibrato multiplies the frequency by at `time`.
    fn vibrato_ratio(&self, time: f64) -> f64 {
        let depth_in_octaves = self.vibrato.depth / SEMITONES_PER_OCTAVE;
        (depth_in_octaves * self.vibrato.angle(time).sin()).exp2()
    }

    fn apply_filters_and_envelope(&self, sound: &mut Clip, pitch_ratio: f64) {
        let q = self.q.unwrap_or(BUTTERWORTH_Q);
        for channel in 0..CHANNELS {
            let mut low_pass = Filter::default();
            let mut band_pass = Filter::default();
            let mut high_pass = Filter::default();
            for (index, frame) in sound.frames.iter_mut().enumerate() {
                let time = to_seconds(index);
                let cutoff = |curve: &Curve| curve.hz(time) * pitch_ratio;
                let mut sample = frame[channel];
                if let Some(curve) = &self.low {
                    sample = low_pass.step(sample, cutoff(curve), q).low;
                }
                if let Some(curve) = &self.band {
                    sample = band_pass.step(sample, cutoff(curve), q).band;
                }
                if let Some(curve) = &self.high {
                    sample = high_pass.step(sample, cutoff(curve), BUTTERWORTH_Q).high;
                }
                frame[channel] = sample * self.envelope(time);
            }
        }
    }

    /// The gain at `time` after the start of a hit.
    fn envelope(&self, time: f64) -> f64 {
        let attack = (time / ATTACK_SECONDS).min(1.0);
        let level = self.level.as_ref().map_or(1.0, |curve| curve.level(time));
        let ring = self.ring.map_or(1.0, |ring| decay(time, ring));
        // `sin²(angle / 2)` goes from 0 up to 1 and back once in each cycle.
        let dip = (self.tremolo.angle(time) / 2.0).sin().powi(2);
        let tremolo = 1.0 - self.tremolo.depth * dip;
        attack * level * ring * tremolo
    }
}

/// Exponential decay: the gain at `time` of a sound that falls by 60 dB in `ring` seconds.
fn decay(time: f64, ring: f64) -> f64 {
    db_to_gain(-60.0 * time / ring)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_second(recipe: &str, seed: u64) -> Clip {
        let part: Part = toml::from_str(recipe).unwrap();
        part.render(to_frames(1.0), &Clip::default(), seed)
    }

    #[test]
    fn a_hit_starts_on_its_frame_and_an_octave_up_doubles_its_cycles() {
        let clip = one_second("wave = 'sine'\nhz = 'A3'\nhits = [[0.5, 12, 1]]", 0);

        assert_eq!(clip.cut(0, to_frames(0.5)).peak(), 0.0);
        // Half a second of 440 Hz falls through zero 220 times.
        let left: Vec<f64> = clip.frames.iter().map(|frame| frame[0]).collect();
        let falls = left
            .windows(2)
            .filter(|pair| pair[0] > 0.0 && pair[1] <= 0.0);
        assert_eq!(falls.count(), 220);
    }

    #[test]
    fn a_low_pass_takes_24_db_from_a_tone_two_octaves_above_it() {
        // The tone starts well below the cutoff, where it sets the peak of 0 dB.
        let clip = one_second("wave = 'sine'\nhz = '100 0.5:100 0.6:2000'\nlow = '500'", 0);

        let high_tone = clip.cut(to_frames(0.8), to_frames(0.2));
        let level_db = 20.0 * high_tone.peak().log10();
        assert!((level_db + 24.0).abs() < 0.5, "{level_db}");
    }

    #[test]
    fn noise_depends_only_on_its_seed() {
        assert!(one_second("wave = 'noise'", 1) == one_second("wave = 'noise'", 1));
        assert!(one_second("wave = 'noise'", 1) != one_second("wave = 'noise'", 2));
    }
}
