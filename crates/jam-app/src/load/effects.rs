//! Finding a game's sound effects and its buses among its assets.

use super::assets::Assets;
use super::catalogue::{Catalogue, file_stem, layer_path, read_manifest};
use crate::Outcome;
use crate::setup::Info;
use jam_mixer::{EffectTable, Mix, is_audio};
use jam_names::UnknownName;
use std::collections::BTreeMap;

/// The optional files that hold the effects' settings, and the buses.
const EFFECT_SETTINGS: &str = "sounds.toml";
const MIX: &str = "mix.toml";

impl Catalogue {
    /// Reads the buses, if the assets have a file of them.
    pub(super) fn read_mix(&mut self, assets: &Assets, info: &Info) -> Outcome {
        // A game may have given that name to its tuning or to a song.
        let is_tuning = info.tuning.as_ref().is_some_and(|file| file.name() == MIX);
        if !self.stamps.contains_key(MIX) || is_tuning || read_manifest(assets, MIX).is_ok() {
            return Ok(());
        }
        self.mix = Mix::parse(MIX, &assets.read_text(MIX)?).map_err(|error| error.to_string())?;
        Ok(())
    }

    /// Lists the effects. Each has at least one file.
    pub(super) fn find_effects(&mut self, assets: &Assets) -> Outcome {
        let mut tables = BTreeMap::new();
        if self.stamps.contains_key(EFFECT_SETTINGS) {
            let text = assets.read_text(EFFECT_SETTINGS)?;
            let parsed = EffectTable::parse_all(EFFECT_SETTINGS, &text);
            tables = parsed.map_err(|error| error.to_string())?;
        }
        let mut taken = self.find_layers(assets);
        taken.extend(self.library.iter().map(|song| song.name.clone()));
        for table in tables.values_mut() {
            for file in &mut table.files {
                *file = layer_path(EFFECT_SETTINGS, file);
                taken.push(file.clone());
            }
        }

        self.add_single_files(&taken)?;
        for (name, table) in tables {
            let line = table.line;
            self.apply_table(name, table)
                .map_err(|error| format!("{EFFECT_SETTINGS}:{line}: {error}"))?;
        }
        Ok(())
    }

    /// Takes each audio file that is not `taken` as an effect, named after the file.
    fn add_single_files(&mut self, taken: &[String]) -> Outcome {
        for path in self.loose_files().keys() {
            if !is_audio(path) || taken.contains(path) {
                continue;
            }
            let name = file_stem(path);
            if let Some(other) = self.effects.get(name) {
                return Err(format!(
                    "{} and {path} would both be the sound {name:?}. Rename one.",
                    other.files[0]
                ));
            }
            let mut effect = EffectTable::default();
            effect.files.push(path.clone());
            self.effects.insert(name.to_owned(), effect);
        }
        Ok(())
    }

    /// Gives an effect its settings, or adds a group.
    fn apply_table(&mut self, name: String, mut table: EffectTable) -> Outcome {
        if let Some(bus) = &table.bus {
            let checked = self.mix.check_sound_bus(bus);
            checked.map_err(|error| format!("{error} {MIX} declares the buses."))?;
        }
        if let Some(file) = table
            .files
            .iter()
            .find(|file| !self.stamps.contains_key(*file))
        {
            let known = self.stamps.keys().filter(|path| is_audio(path));
            return Err(UnknownName::new("file", file, known.map(String::as_str)).to_string());
        }
        match self.effects.get(&name) {
            Some(single) if table.files.is_empty() => table.files = single.files.clone(),
            None if table.files.is_empty() => return Err(self.unknown_effect(&name)),
            Some(single) => {
                return Err(format!(
                    "{} would be the sound {name:?} too. Add it to these files, or rename one.",
                    single.files[0]
                ));
            }
            None => {}
        }
        // A table that has only moved in its file need not be decoded again.
        table.line = 0;
        self.effects.insert(name, table);
        Ok(())
    }

    /// The paths of the layers of every song in the assets, even one that this game does not play.
    fn find_layers(&self, assets: &Assets) -> Vec<String> {
        let mut layers = Vec::new();
        for (path, manifest) in self.songs.iter().chain(&self.library_manifests) {
            layers.extend(manifest.files().map(|file| layer_path(path, file)));
        }
        for path in self.stamps.keys().filter(|path| path.ends_with(".toml")) {
            // A TOML file that is no manifest holds something else, such as tuning.
            if let Ok(manifest) = read_manifest(assets, path) {
                layers.extend(manifest.files().map(|file| layer_path(path, file)));
            }
        }
        layers
    }
}
