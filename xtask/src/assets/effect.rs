//! Mixes a sound effect from its parts, and trims it so that it can be scheduled on a beat.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::clip::{Clip, db_to_gain, to_frames};
use super::part::Part;
use super::room::Room;
use super::wave::Wave;

/// The Vorbis quality of an effect. It is higher than the music's, since a low one smears attacks.
pub const QUALITY: u8 = 5;

/// A sound's attack is where it first exceeds this share of its peak.
const ATTACK_THRESHOLD: f64 = 0.05;

/// Frames kept before the attack (a third of a millisecond), over which the effect fades in.
const LEAD_IN_FRAMES: usize = 16;

/// Frames of crossfade where a loop's end meets its start: 10 ms.
const CROSSFADE_FRAMES: usize = 480;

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
    room: Option<Room>,
    part: Vec<Part>,
}

fn default_peak_db() -> f64 {
    -3.0
}

impl Effect {
    /// Makes the sound. `play_score` is called only if a part needs it.
    pub fn render(&self, play_score: impl FnOnce() -> Result<Clip>) -> Result<Clip> {
        let length = to_frames(self.length);
        ensure!(
            length >= CROSSFADE_FRAMES,
            "it is shorter than 10 ms. Raise its `length`."
        );
        let mut score = Clip::default();
        if self.part.iter().any(|part| part.wave == Wave::Score) {
            let played = play_score()?;
            score = played.cut(start_of_sound(&played), played.frames.len());
        }

        // A loop needs some frames from before its start, to fade over to at its end.
        let mix = self.mix(length + CROSSFADE_FRAMES, &score);
        let is_finite = mix.samples().iter().all(|sample| sample.is_finite());
        ensure!(
            mix.peak() > 0.0 && is_finite,
            "it makes no sound. Check that its frequencies, `q`, `ring` and `drive` are above 0."
        );

        let mut clip = self.trim(&mix, length);
        clip.normalise(db_to_gain(self.peak_db));
        Ok(clip)
    }

    fn mix(&self, length: usize, score: &Clip) -> Clip {
        let mut mix = Clip::silence(length);
        for (index, part) in self.part.iter().enumerate() {
            // Each part gets noise of its own.
            let seed = index as u64;
            mix.add(&part.render(length, score, seed), 0);
        }
        if let Some(drive) = self.drive {
            mix.soft_clip(drive);
        }
        if let Some(room) = &self.room {
            room.reverberate(&mut mix);
        }
        mix.remove_dc();
        mix
    }

    /// Cuts `length` frames out of `mix`, with no click at either end.
    fn trim(&self, mix: &Clip, length: usize) -> Clip {
        if self.looping {
            return mix.cut_loop(CROSSFADE_FRAMES, length, CROSSFADE_FRAMES);
        }
        let mut clip = mix.cut(start_of_sound(mix), length);
        clip.fade_in(LEAD_IN_FRAMES);
        clip.fade_out(length / 4);
        clip
    }
}

/// The frame to start from, just before the attack. Silence before it would make the effect late.
fn start_of_sound(clip: &Clip) -> usize {
    let threshold = clip.peak() * ATTACK_THRESHOLD;
    let attack = clip
        .frames
        .iter()
        .position(|frame| frame.iter().any(|sample| sample.abs() > threshold));
    attack.unwrap_or(0).saturating_sub(LEAD_IN_FRAMES)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(recipe: &str, score: Clip) -> Result<Clip> {
        toml::from_str::<Effect>(recipe)?.render(|| Ok(score))
    }

    #[test]
    fn a_late_score_starts_within_a_millisecond_and_ends_on_silence_at_the_peak_asked_for() {
        let recipe = "length = 0.1\npeak_db = -20\npart = [{ wave = 'score' }]";
        let tone = Clip::mono((0..9000).map(|index| 0.01 * (f64::from(index) * 0.2).sin()));
        let mut score = Clip::silence(1000);
        score.frames.extend(tone.frames);

        let clip = render(recipe, score).unwrap();

        assert_eq!(clip.frames.len(), 4800);
        assert_eq!(clip.frames[0], [0.0; 2]);
        assert_eq!(clip.frames[4799], [0.0; 2]);
        assert!(clip.cut(0, to_frames(0.001)).peak() > 0.05);
        assert!((clip.peak() - 0.1).abs() < 1e-9);
    }

    #[test]
    fn a_loop_steps_no_further_at_its_seam_than_within() {
        let recipe = "length = 0.1\nlooping = true\npart = [{ wave = 'sine', hz = '123' }]";

        let clip = render(recipe, Clip::default()).unwrap();

        let left: Vec<f64> = clip.frames.iter().map(|frame| frame[0]).collect();
        let steps = left.windows(2).map(|pair| (pair[1] - pair[0]).abs());
        let largest_step = steps.fold(0.0, f64::max);
        let step_at_seam = (left[0] - left[4799]).abs();
        assert!(step_at_seam <= largest_step);
    }

    #[test]
    fn a_glide_from_zero_hertz_is_an_error() {
        let recipe = "length = 0.1\npart = [{ wave = 'sine', hz = '0 0.1:440' }]";

        assert!(render(recipe, Clip::default()).is_err());
    }
}
