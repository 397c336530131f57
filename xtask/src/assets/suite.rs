//! Turns a *suite*, which is a score of several tunes, into the sections of a song.
//!
//! Each tune's title names its section. Its layers become `music/SUITE/TITLE/LAYER.opus`, each
//! with its whole tail.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::clip::{Clip, db_to_gain, to_frames};
use super::music::LAG_FRAMES;
use super::notes;
use super::programs::Programs;
use super::score::{Tune, has_voice, tunes_in, voices_named};

/// A tail ends where it stays below this.
const SILENCE_DB: f64 = -62.0;
/// Seconds of fade at the end of a tail.
const LAST_FADE: f64 = 0.1;
/// Seconds of fade at the start, where taking off the lag may have cut into a note.
const FIRST_FADE: f64 = 0.001;

/// A table in `suites.toml`, named after its score.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    /// By the name of their voices. A tune need not have all of them.
    layers: BTreeMap<String, Layer>,
    /// A further gain for whole tunes, by their titles.
    #[serde(default)]
    tune_db: BTreeMap<String, f64>,
    /// The voices whose notes are written to each tune's `notes.mid`, as a track each.
    #[serde(default)]
    notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
    gain_db: f64,
    /// The bit rate that the Opus encoder aims at.
    kbps: u16,
}

impl Suite {
    /// Renders each tune of `score` into a folder of its own, within `folder`.
    pub fn render(&self, score: &str, folder: &Path, programs: &Programs) -> Result<()> {
        for tune in tunes_in(score)? {
            let folder = folder.join(&tune.title);
            self.render_layers(&tune, &folder, programs)
                .and_then(|()| self.write_notes(&tune, &folder, programs))
                .with_context(|| format!("the tune \"{}\"", tune.title))?;
        }
        Ok(())
    }

    fn render_layers(&self, tune: &Tune, folder: &Path, programs: &Programs) -> Result<()> {
        let tune_db = self.tune_db.get(&tune.title).copied().unwrap_or(0.0);
        let mut played_layers = Vec::new();
        for (name, layer) in &self.layers {
            if has_voice(&tune.score, name) {
                let mut played = programs.play_out(&voices_named(&tune.score, name)?)?;
                played.remove_dc();
                played.amplify(db_to_gain(layer.gain_db + tune_db));
                played_layers.push((name, layer, played));
            }
        }

        // A layer that falls silent early still lasts as long as the tune's bars.
        let end_of = |clip: &Clip| clip.end_of_sound(db_to_gain(SILENCE_DB)) + to_frames(LAST_FADE);
        let ends = played_layers.iter().map(|(.., played)| end_of(played));
        let length = ends.max().unwrap_or(0);
        for (name, layer, played) in played_layers {
            let mut clip = played.cut(LAG_FRAMES, end_of(&played));
            clip.fade_in(to_frames(FIRST_FADE));
            clip.fade_out(to_frames(LAST_FADE));
            let path = folder.join(format!("{name}.opus"));
            programs.encode_opus(&clip.cut(0, length), layer.kbps, &path)?;
        }
        Ok(())
    }

    fn write_notes(&self, tune: &Tune, folder: &Path, programs: &Programs) -> Result<()> {
        let mut tracks = Vec::new();
        for name in &self.notes {
            if has_voice(&tune.score, name) {
                let midi = programs.to_midi(&voices_named(&tune.score, name)?)?;
                tracks.push((name.as_str(), midi));
            }
        }
        if !tracks.is_empty() {
            fs::write(folder.join("notes.mid"), notes::merge(&tracks)?)?;
        }
        Ok(())
    }
}
