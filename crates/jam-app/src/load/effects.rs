//! Finding a game's sound effects and its buses among its assets.

use super::assets::Assets;
use super::catalogue::{Catalogue, layer_path, read_manifest};
use super::song_file::is_toml;
use super::stamps::listed_path;
use crate::Outcome;
use crate::setup::Info;
use jam_mixer::{EffectTable, Mix, is_audio};
use jam_names::{PathIndex, UnknownName, fold_path};
use std::collections::{BTreeMap, BTreeSet};

/// The optional files that hold the effects' settings, and the buses.
const EFFECT_SETTINGS: &str = "sounds.toml";
const MIX: &str = "mix.toml";

/// Of two sounds that differ only in their ending, a name means the first here. The lossless ones
/// come last, since beside a compressed file they are the source that it was exported from.
const SOUND_ENDINGS: &[&str] = &[
    "ogg", "oga", "opus", "webm", "mp3", "m4a", "flac", "wav", "aiff", "aif", "caf",
];

/// A game's sound effects. The rules may call one by several names, and the mixer by one.
#[derive(Clone)]
pub(crate) struct Effects {
    /// By the mixer's name for each, which is the shortest that tells it from the others.
    pub(super) tables: BTreeMap<String, EffectTable>,
    /// The mixer's name for each of the rules' names.
    names: PathIndex<String>,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            tables: BTreeMap::new(),
            names: PathIndex::new("sound", SOUND_ENDINGS),
        }
    }
}

impl Effects {
    /// The mixer's name for the effect that the rules call `name`.
    pub fn find(&self, name: &str) -> Outcome<&str> {
        let found = self.names.find(name).map_err(|error| error.to_string())?;
        Ok(found)
    }

    /// Whether an effect repeats until it is stopped, by the mixer's name for it.
    pub fn is_looping(&self, name: &str) -> bool {
        let table = self.tables.get(name);
        table.is_some_and(|table| table.settings.looping)
    }

    /// How many voices of an effect can sound at once, by the mixer's name for it.
    pub fn voice_limit(&self, name: &str) -> u32 {
        let table = self.tables.get(name);
        table.map_or(0, |table| table.settings.voices)
    }
}

impl Catalogue {
    /// Reads the buses, if the assets have a file of them.
    pub(super) fn read_mix(&mut self, assets: &Assets, info: &Info) -> Outcome {
        // A game may have given that name to its tuning or to a song.
        let is_tuning = info.tunings.iter().any(|file| file.name() == MIX);
        if !self.stamps.contains_key(MIX) || is_tuning || read_manifest(assets, MIX).is_ok() {
            return Ok(());
        }
        self.mix = Mix::parse(MIX, &assets.read_text(MIX)?).map_err(|error| error.to_string())?;
        Ok(())
    }

    /// Lists the effects. Each has at least one file.
    pub(super) fn find_effects(&mut self, assets: &Assets) -> Outcome {
        let settings = self.read_effect_settings(assets)?;
        let mut taken = self.find_layers(assets);
        taken.extend(self.library.iter().map(|song| song.name.clone()));
        taken.extend(settings.values().flat_map(|table| table.files.clone()));

        // Each audio file that nothing else has taken is an effect, named after the file.
        let mut effects = PathIndex::new("sound", SOUND_ENDINGS);
        for path in self.loose_files().into_keys() {
            if is_audio(&path) && !taken.contains(&path) {
                let mut single = EffectTable::default();
                single.files.push(path.clone());
                effects.insert_file(&path, single);
            }
        }
        for (name, table) in &settings {
            let at_line = |error| format!("{EFFECT_SETTINGS}:{}: {error}", table.line);
            apply_table(&mut effects, name, table.clone()).map_err(at_line)?;
        }

        self.effects.names = effects.map(|name, mut table| {
            // A table that has only moved in its file need not be decoded again.
            table.line = 0;
            self.effects.tables.insert(name.clone(), table);
            name
        });
        Ok(())
    }

    /// The tables of the effects' settings, by name. The files that they list exist, and are given
    /// by their paths in the assets.
    fn read_effect_settings(&self, assets: &Assets) -> Outcome<BTreeMap<String, EffectTable>> {
        if !self.stamps.contains_key(EFFECT_SETTINGS) {
            return Ok(BTreeMap::new());
        }
        let text = assets.read_text(EFFECT_SETTINGS)?;
        let parsed = EffectTable::parse_all(EFFECT_SETTINGS, &text);
        let mut tables = parsed.map_err(|error| error.to_string())?;
        for table in tables.values_mut() {
            self.check_table(table)
                .map_err(|error| format!("{EFFECT_SETTINGS}:{}: {error}", table.line))?;
        }
        Ok(tables)
    }

    /// Checks a table's bus and files, and spells the files' paths as the assets do.
    fn check_table(&self, table: &mut EffectTable) -> Outcome {
        if let Some(bus) = &table.bus {
            let checked = self.mix.check_sound_bus(bus);
            checked.map_err(|error| format!("{error} {MIX} declares the buses."))?;
        }
        for file in &mut table.files {
            let path = layer_path(EFFECT_SETTINGS, file);
            let Some(listed) = listed_path(&self.stamps, &path) else {
                let known = self.stamps.keys().filter(|path| is_audio(path));
                return Err(UnknownName::new("file", &path, known.map(String::as_str)).to_string());
            };
            *file = listed.to_owned();
        }
        Ok(())
    }

    /// The paths of the layers of every song in the assets, even one that this game does not play.
    /// A faulty manifest among those becomes a warning.
    fn find_layers(&mut self, assets: &Assets) -> BTreeSet<String> {
        let mut named = Vec::new();
        for (path, manifest) in self.songs.iter().chain(&self.library_manifests) {
            named.extend(manifest.files().map(|file| layer_path(path, file)));
        }
        for path in self.stamps.keys().filter(|path| is_toml(path)) {
            let text = assets.read_text(path).unwrap_or_default();
            let mentioned = audio_mentioned_in(&text);
            // Other TOML holds something else, such as tuning or a level.
            if path == EFFECT_SETTINGS || mentioned.is_empty() {
                continue;
            }
            match read_manifest(assets, path) {
                Ok(manifest) => named.extend(manifest.files().map(|file| layer_path(path, file))),
                Err(fault) if fold_path(&text).contains("[layer") => {
                    self.warnings.push(fault);
                    named.extend(mentioned.iter().map(|file| layer_path(path, file)));
                }
                Err(_) => {}
            }
        }
        let listed = named
            .iter()
            .filter_map(|path| listed_path(&self.stamps, path));
        listed.map(str::to_owned).collect()
    }
}

/// The quoted names of audio files in some TOML, which need not be well formed.
fn audio_mentioned_in(text: &str) -> Vec<&str> {
    let lines = text.lines();
    let pieces = lines.flat_map(|line| line.split('"').chain(line.split('\'')));
    pieces.filter(|piece| is_audio(piece)).collect()
}

/// Gives the effect `name` its settings, or adds a group of that name if `table` lists files.
fn apply_table(effects: &mut PathIndex<EffectTable>, name: &str, table: EffectTable) -> Outcome {
    if !table.files.is_empty() {
        if let Some(single) = effects.get(name) {
            return Err(format!(
                "{} would be the sound {name:?} too. Add it to these files, or rename one.",
                single.files[0]
            ));
        }
        effects.insert_name(name, table);
        return Ok(());
    }
    let single = effects.find_mut(name).map_err(|error| error.to_string())?;
    if single.line != 0 {
        return Err(format!(
            "{} has its settings on line {} already.",
            single.files[0], single.line
        ));
    }
    let files = std::mem::take(&mut single.files);
    *single = table;
    single.files = files;
    Ok(())
}
