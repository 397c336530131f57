//! Mixes an effect from its parts, and finishes it so that it can be scheduled on a beat.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::clip::{Clip, frames, gain};
use super::part::Part;
use super::room::reverberate;
use super::wave::Wave;

/// The Vorbis quality of an effect. It is higher than the music's, since a low one smears attacks.
pub const QUALITY: u8 = 5;

/// A sound's attack is where it first reaches this share of its peak.
const ONSET: f64 = 0.05;

/// Frames kept before the attack (a third of a millisecond), over which the effect fades in.
const LEAD_IN: usize = 16;

/// Frames of cross-fade at a loop's seam.
const SEAM: usize = 480;

/// A table in `effects.toml`, named after its sound.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    /// In seconds. The last quarter fades out, unless it loops.
    length: f64,
    /// Whether its end leads into its start.
    #[serde(default)]
    looping: bool,
    /// The finished peak, against full scale. The default leaves room for Vorbis to overshoot.
    #[serde(default = "default_peak_db")]
    peak_db: f64,
    /// Soft clipping, which makes a spiky sound louder for its peak: 1 is mild and 3 is gritty.
    drive: Option<f64>,
    /// Reverb, as `[linear gain, seconds to fall by 60 dB]`.
    room: Option<[f64; 2]>,
    part: Vec<Part>,
}

fn default_peak_db() -> f64 {
    -3.0
}

impl Effect {
    /// Makes the sound. `play_score` is called only if a part needs it.
    pub fn render(&self, play_score: impl FnOnce() -> Result<Clip>) -> Result<Clip> {
        let length = frames(self.length);
        ensure!(
            length >= SEAM,
            "it is shorter than 10 ms. Raise its `length`."
        );
        let mut score = Clip::default();
        if self.part.iter().any(|part| part.wave == Wave::Score) {
            let take = play_score()?;
            score = take.cut(attack(&take), take.0.len());
        }

        let mix = self.mix(length + SEAM, &score);
        ensure!(
            mix.peak() > 0.0 && mix.0.as_flattened().iter().all(|sample| sample.is_finite()),
            "it makes no sound. Check that its frequencies, `q`, `ring` and `drive` are above 0."
        );
        let mut clip = if self.looping {
            mix.cut_loop(SEAM, length, SEAM)
        } else {
            let mut clip = mix.cut(attack(&mix), length);
            clip.fade_in(LEAD_IN);
            clip.fade_out(length / 4);
            clip
        };
        clip.normalise(gain(self.peak_db));
        Ok(clip)
    }

    fn mix(&self, length: usize, score: &Clip) -> Clip {
        let mut mix = Clip::silence(length);
        for (seed, part) in (0..).zip(&self.part) {
            mix.add(&part.render(length, score, seed), 0);
        }
        if let Some(drive) = self.drive {
            mix.normalise(drive);
            mix.0
                .as_flattened_mut()
                .iter_mut()
                .for_each(|sample| *sample = sample.tanh());
        }
        if let Some([wet, ring]) = self.room {
            reverberate(&mut mix, wet, ring);
        }
        mix.remove_dc();
        mix
    }
}

/// The frame to start from, just before the attack.
fn attack(clip: &Clip) -> usize {
    let threshold = clip.peak() * ONSET;
    let onset = clip
        .0
        .iter()
        .position(|frame| frame.iter().any(|sample| sample.abs() > threshold));
    onset.unwrap_or(0).saturating_sub(LEAD_IN)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(recipe: &str, score: Clip) -> Result<Clip> {
        toml::from_str::<Effect>(recipe)?.render(|| Ok(score))
    }

    #[test]
    fn a_late_score_starts_within_a_millisecond_and_ends_on_silence_at_the_peak_asked_for() {
        let mut score = Clip::silence(1000);
        score
            .0
            .extend((0..9000).map(|index| [0.01 * (f64::from(index) * 0.2).sin(); 2]));
        let clip = render(
            "length = 0.1\npeak_db = -20\npart = [{ wave = 'score' }]",
            score,
        )
        .unwrap();
        assert_eq!(
            (clip.0.len(), clip.0[0], clip.0[4799]),
            (4800, [0.0; 2], [0.0; 2])
        );
        assert!(clip.cut(0, frames(0.001)).peak() > 0.05);
        assert!((clip.peak() - 0.1).abs() < 1e-9);
    }

    #[test]
    fn a_loop_steps_no_further_at_its_seam_than_within() {
        let recipe = "length = 0.1\nlooping = true\npart = [{ wave = 'sine', hz = '123' }]";
        let Clip(frames) = render(recipe, Clip::default()).unwrap();
        let within = frames
            .windows(2)
            .map(|pair| (pair[1][0] - pair[0][0]).abs())
            .fold(0.0, f64::max);
        assert!((frames[0][0] - frames[4799][0]).abs() <= within);
    }

    #[test]
    fn a_glide_from_zero_hertz_is_an_error() {
        assert!(
            render(
                "length = 0.1\npart = [{ wave = 'sine', hz = '0 0.1:440' }]",
                Clip::default()
            )
            .is_err()
        );
    }
}
