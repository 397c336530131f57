//! Reading a `sounds.toml`.

use super::{LoadError, TomlFile};
use crate::{Effect, EffectSettings, Pick, Sound};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

/// The most files in one group.
const MAX_FILES: usize = 256;

/// One table of a `sounds.toml`: all of an [`Effect`] but its audio.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EffectTable {
    /// How it is played.
    pub settings: EffectSettings,
    /// The bus that it is played on, if that is not `sounds`.
    pub bus: Option<String>,
    /// The files that it picks from. Empty if it is the one file of its own name.
    pub files: Vec<String>,
    /// The table's line, for errors that are found later.
    pub line: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, such as [jump]")]
struct Written {
    volume: Option<f32>,
    pitch: Option<f32>,
    variation: Option<f32>,
    voices: Option<u32>,
    looping: Option<bool>,
    near: Option<f32>,
    far: Option<f32>,
    pick: Option<Pick>,
    bus: Option<String>,
    files: Option<Vec<String>>,
}

impl EffectTable {
    /// Reads a TOML file that has a table for each effect's name. `file` names it in errors.
    pub fn parse_all(file: &str, text: &str) -> Result<BTreeMap<String, Self>, LoadError> {
        let file = TomlFile { name: file, text };
        let tables: BTreeMap<Spanned<String>, Written> = file.parse()?;
        let mut all = BTreeMap::new();
        for (name, written) in tables {
            let table = Self::check(written, file.line_of(&name)).map_err(|problem| {
                file.error_at(&name, format!("sound {:?}: {problem}", name.get_ref()))
            })?;
            all.insert(name.into_inner(), table);
        }
        Ok(all)
    }

    /// The effect, given the audio of its file, or of each of its `files`.
    pub fn with_sounds(&self, sounds: impl IntoIterator<Item = Sound>) -> Effect {
        let mut effect = Effect::group(sounds);
        effect.settings = self.settings;
        effect.bus = self.bus.clone();
        effect
    }

    fn check(written: Written, line: usize) -> Result<Self, String> {
        let default = EffectSettings::default();
        let settings = EffectSettings {
            volume: written.volume.unwrap_or(default.volume),
            pitch: written.pitch.unwrap_or(default.pitch),
            variation: written.variation.unwrap_or(default.variation),
            voices: written.voices.unwrap_or(default.voices),
            looping: written.looping.unwrap_or(default.looping),
            near: written.near.unwrap_or(default.near),
            far: written.far.unwrap_or(default.far),
            pick: written.pick.unwrap_or(default.pick),
        };
        settings.check()?;
        match &written.files {
            Some(files) if !(1..=MAX_FILES).contains(&files.len()) => {
                return Err(format!("files must name 1 to {MAX_FILES} files"));
            }
            None if written.pick.is_some() => {
                return Err("pick chooses among files. Add them, or remove it.".to_owned());
            }
            _ => {}
        }
        // A path that was written on Windows must work everywhere.
        let files = written.files.iter().flatten();
        Ok(Self {
            settings,
            bus: written.bus,
            files: files.map(|file| file.replace('\\', "/")).collect(),
            line,
        })
    }
}
