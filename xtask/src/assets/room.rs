//! A small reverb, which makes sampled and synthesised parts sound as if they were in one room.
//!
//! It is a feedback delay network. The sound goes into eight delay lines. What comes out of each is
//! made quieter and duller, is mixed with the others, and goes back in.

use std::collections::VecDeque;

use serde::Deserialize;

use super::SAMPLE_RATE;
use super::clip::{CHANNELS, Clip, db_to_gain};

/// The lengths of the delay lines, in frames. They are primes, so echoes seldom coincide.
const DELAYS: [usize; 8] = [487, 691, 887, 1153, 1399, 1657, 1949, 2311];

/// The coefficient of each line's one-pole low-pass filter. It makes the highs die away first, as
/// they do in air.
const BRIGHTNESS: f64 = 0.55;

/// A reverb's settings. A recipe writes them as `[wet, ring]`.
#[derive(Deserialize)]
#[serde(from = "[f64; 2]")]
pub struct Room {
    /// The linear gain of the echoes.
    wet: f64,
    /// Seconds in which the echoes fall by 60 dB (RT60).
    ring: f64,
}

impl From<[f64; 2]> for Room {
    fn from([wet, ring]: [f64; 2]) -> Self {
        Self { wet, ring }
    }
}

impl Room {
    /// Adds echoes to `clip`. It does not get longer.
    pub fn reverberate(&self, clip: &mut Clip) {
        let mut lines = DELAYS.map(|length| DelayLine::new(length, self.ring));
        for frame in &mut clip.frames {
            let echoes = lines.each_mut().map(DelayLine::read);
            let input = (frame[0] + frame[1]) / 2.0;

            // The lines are mixed by a Householder reflection: `echo - 2 / N * Σ echoes`. It
            // spreads each line into all the others, and neither adds nor loses energy.
            let reflection = echoes.iter().sum::<f64>() * 2.0 / DELAYS.len() as f64;
            for (line, echo) in lines.iter_mut().zip(echoes) {
                line.write(input + echo - reflection);
            }

            // The lines go to the left and the right in turn, which makes the reverb wide. In each
            // channel every other one is inverted, so that what they have in common cancels.
            for (index, echo) in echoes.into_iter().enumerate() {
                let polarity = if index % 4 < 2 { 1.0 } else { -1.0 };
                frame[index % CHANNELS] += polarity * echo * self.wet / 2.0;
            }
        }
    }
}

struct DelayLine {
    samples: VecDeque<f64>,
    /// The gain of one pass through the line.
    gain: f64,
    /// The low-pass filter's latest output.
    filtered: f64,
}

impl DelayLine {
    /// A silent line of `length` frames, in which a sound falls by 60 dB in `ring` seconds.
    fn new(length: usize, ring: f64) -> Self {
        let db_per_pass = -60.0 * length as f64 / f64::from(SAMPLE_RATE) / ring;
        Self {
            samples: VecDeque::from(vec![0.0; length]),
            gain: db_to_gain(db_per_pass),
            filtered: 0.0,
        }
    }

    /// Takes the oldest sample out, quieter and duller than it went in.
    fn read(&mut self) -> f64 {
        let delayed = self.samples.pop_front().unwrap_or_default() * self.gain;
        self.filtered += BRIGHTNESS * (delayed - self.filtered);
        self.filtered
    }

    fn write(&mut self, sample: f64) {
        self.samples.push_back(sample);
    }
}

#[cfg(test)]
mod tests {
    use super::super::clip::to_frames;
    use super::*;

    #[test]
    fn a_click_keeps_its_attack_and_has_died_away_after_the_ring() {
        let room = Room {
            wet: 1.0,
            ring: 0.5,
        };
        let mut clip = Clip::silence(to_frames(1.0));
        clip.frames[0] = [1.0; 2];

        room.reverberate(&mut clip);

        assert_eq!(clip.frames[0], [1.0; 2]);
        assert!(clip.cut(1, to_frames(0.1)).peak() > 0.1);
        assert!(clip.cut(to_frames(0.5), to_frames(0.5)).peak() < 1e-4);
    }
}
