//! What a game's assets hold: the quick part of loading, and the job that does the slow part.

use super::{Assets, Stamps, Step};
use crate::Outcome;
use crate::setup::Info;
use jam_draw::Art;
use jam_mixer::{
    Effect, EffectSettings, LoadError, Manifest, Song, SongLoader, SongPlan, SoundLoader,
};
use jam_names::UnknownName;
use jam_sim::{AudioCue, Cue, SongInfo};
use std::collections::{BTreeMap, VecDeque};

const SETTINGS: &str = "sounds.toml";
const AUDIO: [&str; 9] = [
    "ogg", "oga", "wav", "flac", "mp3", "m4a", "aif", "aiff", "opus",
];

/// A game's songs, effects and tuning, checked but not decoded.
#[derive(Clone, Default)]
pub(crate) struct Catalogue {
    assets: Option<Assets>,
    pub stamps: Stamps,
    pub tuning: String,
    songs: BTreeMap<String, Manifest>,
    /// Each effect's path and settings, by name.
    effects: BTreeMap<String, (String, EffectSettings)>,
}

#[derive(Default)]
pub(crate) struct Loaded {
    pub effects: Vec<(String, Effect)>,
    pub songs: Vec<(String, Song)>,
}

/// The path in the assets of a file that a manifest names.
fn beside(manifest: &str, file: &str) -> String {
    let mut parts: Vec<&str> = manifest.split('/').collect();
    parts.pop();
    for part in file.split('/').filter(|&part| part != ".") {
        if part != ".." || parts.pop().is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}

fn stem(path: &str) -> &str {
    std::path::Path::new(path)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or(path)
}

pub(crate) fn read_art(info: &Info, stamps: &Stamps) -> Outcome<Art> {
    let (mut art, Some(assets)) = (Art::new(), &info.assets) else {
        return Ok(Art::new());
    };
    for path in stamps.keys().filter(|path| Art::takes(path)) {
        art.add(path, &assets.read(path)?)
            .map_err(|error| error.to_string())?;
    }
    Ok(art)
}

impl Catalogue {
    pub fn read(info: &Info) -> Outcome<Self> {
        let Some(assets) = &info.assets else {
            return match info
                .songs
                .first()
                .map(String::as_str)
                .or(info.tuning.as_ref().map(|file| file.name()))
            {
                Some(file) => Err(format!(
                    "{file} cannot be found, because the game has no assets. Add `.assets(assets!(\"assets\"))`."
                )),
                None => Ok(Self::default()),
            };
        };
        let mut catalogue = Self {
            assets: Some(assets.clone()),
            stamps: assets.stamps()?,
            ..Self::default()
        };
        if let Some(file) = &info.tuning {
            catalogue.tuning = assets.read_text(file.name())?;
            file.check(&catalogue.tuning)
                .map_err(|error| error.to_string())?;
        }
        for path in &info.songs {
            catalogue.songs.insert(
                path.clone(),
                Manifest::parse(path, &assets.read_text(path)?)
                    .map_err(|error| error.to_string())?,
            );
        }
        catalogue.find_effects(assets)?;
        Ok(catalogue)
    }

    fn find_effects(&mut self, assets: &Assets) -> Outcome {
        // Layers are no effects, even those of a song that this game does not play.
        let manifests = self.stamps.keys().filter(|path| path.ends_with(".toml"));
        let manifests = manifests.filter_map(|path| {
            Some((
                path,
                Manifest::parse(path, &assets.read_text(path).ok()?).ok()?,
            ))
        });
        let layers: Vec<String> = manifests
            .flat_map(|(path, song)| {
                song.files()
                    .map(|file| beside(path, file))
                    .collect::<Vec<_>>()
            })
            .collect();
        let is_audio = |path: &&String| {
            path.rsplit_once('.')
                .is_some_and(|(_, ending)| AUDIO.contains(&&*ending.to_ascii_lowercase()))
        };
        for path in self
            .stamps
            .keys()
            .filter(is_audio)
            .filter(|path| !layers.contains(path))
        {
            if let Some((other, _)) = self.effects.insert(
                stem(path).to_owned(),
                (path.clone(), EffectSettings::default()),
            ) {
                return Err(format!(
                    "{other} and {path} would both be the sound {:?}. Rename one.",
                    stem(path)
                ));
            }
        }
        if self.stamps.contains_key(SETTINGS) {
            for (name, settings) in
                EffectSettings::parse_all(SETTINGS, &assets.read_text(SETTINGS)?)
                    .map_err(|error| error.to_string())?
            {
                self.check_effect(&name)
                    .map_err(|message| format!("{SETTINGS}: {message}"))?;
                self.effects
                    .entry(name)
                    .and_modify(|effect| effect.1 = settings);
            }
        }
        Ok(())
    }

    /// Fails if the cue tells of a mistake, or names an effect that does not exist.
    pub fn check(&self, cue: &Cue) -> Outcome {
        match cue {
            Cue::Audio(
                AudioCue::Play(name, _) | AudioCue::Adjust(name, _) | AudioCue::Stop(name, _),
            ) => self.check_effect(name),
            Cue::Mistake(message) => Err(message.clone()),
            _ => Ok(()),
        }
    }

    fn check_effect(&self, name: &str) -> Outcome {
        let unknown =
            || UnknownName::new("sound", name, self.effects.keys().map(String::as_str)).to_string();
        self.effects.get(name).map(drop).ok_or_else(unknown)
    }

    pub fn song_info(path: &str, plan: &SongPlan) -> SongInfo {
        SongInfo::new(stem(path), path, plan.clone())
    }

    /// The songs as the rules know them. Only those whose loop is left to their audio are decoded.
    pub fn plans(&self) -> Outcome<BTreeMap<String, SongInfo>> {
        let plan = |(path, manifest): (&String, &Manifest)| match manifest.plan() {
            Some(plan) => Ok((path.clone(), Self::song_info(path, plan))),
            None => Ok((
                path.clone(),
                Self::song_info(path, self.song_loader(path)?.finish()?.plan()),
            )),
        };
        self.songs
            .iter()
            .map(plan)
            .collect::<Result<_, LoadError>>()
            .map_err(|error| error.to_string())
    }

    fn sound_loader(&self, path: &str) -> Result<SoundLoader, LoadError> {
        let bytes = self
            .assets
            .as_ref()
            .map_or(Ok(Default::default()), |assets| assets.read(path));
        SoundLoader::from_bytes(path, bytes.map_err(LoadError::new)?)
    }

    fn song_loader(&self, path: &str) -> Result<SongLoader, LoadError> {
        SongLoader::new(self.songs[path].clone(), |file| {
            self.sound_loader(&beside(path, file))
        })
        .map(SongLoader::compact)
    }

    /// The job of decoding what has changed since `before`.
    pub fn decode(&self, before: &Self) -> impl FnMut() -> Outcome<Step<Loaded>> + Send + use<> {
        let changed = |path: &str| self.stamps.get(path) != before.stamps.get(path);
        let effects = self.effects.iter().filter(|&(name, effect)| {
            changed(&effect.0) || before.effects.get(name) != Some(effect)
        });
        let mut effects: Vec<_> = effects
            .map(|(name, effect)| (name.clone(), effect.clone()))
            .collect();
        let songs = self.songs.iter().filter(|(path, song)| {
            changed(path) || song.files().any(|file| changed(&beside(path, file)))
        });
        let mut songs: VecDeque<(String, usize)> = songs
            .map(|(path, song)| (path.clone(), song.files().count()))
            .collect();
        let total = songs.iter().map(|song| song.1).sum::<usize>().max(1) as f32;

        let (catalogue, mut loaded, mut current, mut done) =
            (self.clone(), Loaded::default(), None::<SongLoader>, 0.0);
        let mut step = move || -> Result<Step<Loaded>, LoadError> {
            if let Some((name, (path, settings))) = effects.pop() {
                let mut effect = Effect::new(catalogue.sound_loader(&path)?.finish()?);
                effect.settings = settings;
                loaded.effects.push((name, effect));
                return Ok(Step::Busy(0.0));
            }
            let Some((path, layers)) = songs.front() else {
                return Ok(Step::Done(std::mem::take(&mut loaded)));
            };
            let mut loader = current
                .take()
                .map_or_else(|| catalogue.song_loader(path), Ok)?;
            let progress = (done + loader.progress() * *layers as f32) / total;
            if loader.step()? {
                done += *layers as f32;
                loaded.songs.push((path.clone(), loader.finish()?));
                songs.pop_front();
            } else {
                current = Some(loader);
            }
            Ok(Step::Busy(progress))
        };
        move || step().map_err(|error| error.to_string())
    }
}
