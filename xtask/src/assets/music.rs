//! Turns a score into layers of exactly equal length.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::clip::{Clip, frames, gain};
use super::programs::Programs;
use super::score::voices_named;

/// Frames by which the notes lag the beat. abc2midi starts each one tick late (1.1 ms at 113 bpm), and FluidSynth adds
/// a delay of its own and starts notes only on 64-frame blocks. With this taken off, drums reach half their peak 1 to
/// 5 ms after the beat.
const LAG: usize = 144;

/// Frames of cross-fade at a loop's seam. The two passes fall differently on FluidSynth's blocks, so a plain cut can
/// click. Vorbis still adds a tiny step, which the downbeat covers.
const SEAM: usize = 960;

/// A table in `music.toml`, named after its score.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// The length of every layer.
    frames: usize,
    /// The Vorbis quality, from 0 to 10.
    pub quality: u8,
    /// A loop's score plays twice. The second pass is kept, so that the tails of its last notes wrap round.
    #[serde(default)]
    looping: bool,
    /// Seconds of fade at the end.
    #[serde(default)]
    fade: f64,
    /// The gain of each layer, by the name of its voices.
    gain_db: BTreeMap<String, f64>,
}

impl Piece {
    /// The names of the layers.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.gain_db.keys().map(String::as_str)
    }

    /// Plays one of [`Piece::layers`] from `score`.
    pub fn render(&self, score: &str, layer: &str, programs: &Programs) -> Result<Clip> {
        let mut take = programs.play(&voices_named(score, layer)?)?;
        take.remove_dc();
        take.amplify(gain(self.gain_db[layer]));
        self.cut(&take)
    }

    fn cut(&self, take: &Clip) -> Result<Clip> {
        let mut clip = if self.looping {
            ensure!(
                self.frames >= SEAM,
                "a loop needs at least {SEAM} frames. Raise `frames` in music.toml."
            );
            ensure!(
                take.0.len() > self.frames * 3 / 2,
                "the score is too short for two passes of the loop. Put each voice between `|:` and `:|`."
            );
            take.cut_loop(self.frames + LAG, self.frames, SEAM)
        } else {
            take.cut(LAG, self.frames)
        };
        clip.fade_out(frames(self.fade));
        Ok(clip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looped() -> Piece {
        toml::from_str("frames = 2000\nquality = 3\nlooping = true\ngain_db = {}").unwrap()
    }

    #[test]
    fn a_loop_is_the_second_pass_less_the_lag() {
        let take = Clip((0..5000).map(|index| [f64::from(index); 2]).collect());
        let clip = looped().cut(&take).unwrap();
        assert_eq!(
            (clip.0.len(), clip.0[0], clip.0[1999]),
            (2000, [2144.0; 2], [2143.0; 2])
        );
    }

    #[test]
    fn a_loop_written_without_its_repeat_is_refused() {
        assert!(looped().cut(&Clip(vec![[0.1; 2]; 2100])).is_err());
    }
}
