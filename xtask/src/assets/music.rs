//! Turns a score into layers of exactly equal length.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::clip::{Clip, db_to_gain, to_frames};
use super::programs::Programs;
use super::score::voices_named;

/// Frames by which the notes lag behind the beat: 3 ms.
///
/// abc2midi starts each note one tick late (1.1 ms at 113 bpm). FluidSynth adds a delay of its own,
/// and starts notes only on 64-frame blocks. With this lag removed, drums reach half their peak 1
/// to 5 ms after the beat.
pub const LAG_FRAMES: usize = 144;

/// Frames of crossfade where a loop's end meets its start: 20 ms.
///
/// The two passes fall differently on FluidSynth's blocks, so a plain cut can click. Vorbis still
/// adds a tiny step, which the downbeat covers.
const CROSSFADE_FRAMES: usize = 960;

/// A table in `music.toml`, named after its score.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// The length of every layer.
    frames: usize,
    /// The Vorbis quality, from 0 to 10.
    pub quality: u8,
    /// A loop's score plays twice, and the second pass is kept. It starts with the tails of the
    /// first pass's last notes, as a loop should.
    #[serde(default)]
    looping: bool,
    /// Seconds of fade at the end.
    #[serde(default)]
    fade: f64,
    /// The gain of each layer, by the name of its voices.
    gain_db: BTreeMap<String, f64>,
    /// The layers whose notes are written to a MIDI file, as a track each.
    #[serde(default)]
    notes: Vec<String>,
}

impl Piece {
    /// The names of the layers.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.gain_db.keys().map(String::as_str)
    }

    /// Plays one of [`Piece::layers`] from `score`.
    pub fn render(&self, score: &str, layer: &str, programs: &Programs) -> Result<Clip> {
        let mut played = programs.play(&voices_named(score, layer)?)?;
        played.remove_dc();
        played.amplify(db_to_gain(self.gain_db[layer]));
        self.cut(&played)
    }

    /// The MIDI file of the layers that `notes` lists, if it lists any.
    pub fn midi_file(&self, score: &str, programs: &Programs) -> Result<Option<Vec<u8>>> {
        let mut layers = Vec::new();
        for layer in &self.notes {
            layers.push((
                layer.as_str(),
                programs.to_midi(&voices_named(score, layer)?)?,
            ));
        }
        (!layers.is_empty())
            .then(|| super::notes::merge(&layers))
            .transpose()
    }

    /// Cuts the layer out of all that the synthesiser played.
    fn cut(&self, played: &Clip) -> Result<Clip> {
        let mut clip = if self.looping {
            self.second_pass(played)?
        } else {
            played.cut(LAG_FRAMES, self.frames)
        };
        clip.fade_out(to_frames(self.fade));
        Ok(clip)
    }

    fn second_pass(&self, played: &Clip) -> Result<Clip> {
        ensure!(
            self.frames >= CROSSFADE_FRAMES,
            "a loop needs at least {CROSSFADE_FRAMES} frames. Raise `frames` in music.toml."
        );
        // The limit lies halfway between one pass and two.
        ensure!(
            played.frames.len() > self.frames * 3 / 2,
            "the score is too short for two passes of the loop. \
             Put each voice between `|:` and `:|`."
        );
        Ok(played.cut_loop(self.frames + LAG_FRAMES, self.frames, CROSSFADE_FRAMES))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loop_of_2000_frames() -> Piece {
        toml::from_str("frames = 2000\nquality = 3\nlooping = true\ngain_db = {}").unwrap()
    }

    #[test]
    fn a_loop_is_the_second_pass_less_the_lag() {
        // Each frame holds its own number.
        let played = Clip::mono((0..5000).map(f64::from));

        let clip = loop_of_2000_frames().cut(&played).unwrap();

        assert_eq!(clip.frames.len(), 2000);
        assert_eq!(clip.frames[0], [2144.0; 2]);
        assert_eq!(clip.frames[1999], [2143.0; 2]);
    }

    #[test]
    fn a_loop_written_without_its_repeat_is_refused() {
        let one_pass = Clip::mono([0.1; 2100]);

        assert!(loop_of_2000_frames().cut(&one_pass).is_err());
    }
}
