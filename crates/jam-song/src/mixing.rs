//! Playing a song as its game does: at the same gain, and through the game's buses.

use anyhow::Result;
use jam_mixer::{Mix, Mixer, Parameter, Song, Volume};
use std::path::{Path, PathBuf};

/// The name of a game's file of buses.
const MIX: &str = "mix.toml";

/// What the flags say.
pub struct MixingFlags {
    pub gain: f32,
    pub mix: MixChoice,
}

pub enum MixChoice {
    /// The `mix.toml` of the game that the song is in, if there is one.
    OfGame,
    File(PathBuf),
    None,
}

/// What lies between a song and the ear.
pub struct Mixing {
    pub gain: f32,
    mix: Mix,
    /// The file that `mix` is from.
    pub file: Option<PathBuf>,
}

impl Mixing {
    /// For the song at `song_path`.
    pub fn load(song_path: &Path, flags: &MixingFlags) -> Result<Self> {
        let file = match &flags.mix {
            MixChoice::OfGame => find_mix(song_path),
            MixChoice::File(path) => Some(path.clone()),
            MixChoice::None => None,
        };
        let mix = file.as_ref().map(Mix::load).transpose()?;
        if let (MixChoice::OfGame, Some(file)) = (&flags.mix, &file) {
            eprintln!("Using the buses of {}.", file.display());
        }
        Ok(Self {
            gain: flags.gain,
            mix: mix.unwrap_or_default(),
            file,
        })
    }

    /// Makes `mixer` play music as the game does, but `scale` times as loud.
    pub fn set_up(&self, mixer: &mut Mixer, scale: f32) -> Result<()> {
        mixer.set_volume(Volume::Music, self.gain);
        mixer.set_volume(Volume::Master, scale);
        Ok(mixer.set_mix(self.mix.clone())?)
    }

    /// The parameters of `song` and of the buses. One that both declare is listed once.
    pub fn parameters(&self, song: &Song) -> Vec<Knob> {
        let mut knobs: Vec<Knob> = Vec::new();
        for parameter in song.parameters().iter().chain(self.mix.parameters()) {
            match knobs.iter_mut().find(|knob| knob.name == parameter.name()) {
                Some(knob) => knob.add_points_of(parameter),
                None => knobs.push(Knob {
                    name: parameter.name().to_owned(),
                    default: parameter.default_value(),
                    points: parameter.points().to_vec(),
                }),
            }
        }
        knobs
    }
}

/// A parameter, as a composer can turn it.
pub struct Knob {
    pub name: String,
    pub default: f32,
    /// The values at which something that follows it has a corner, in rising order.
    pub points: Vec<f32>,
}

impl Knob {
    fn add_points_of(&mut self, parameter: &Parameter) {
        self.points.extend(parameter.points());
        self.points.sort_by(f32::total_cmp);
        self.points.dedup();
    }

    /// `value` moved by so many tenths of the range in which the parameter does anything.
    pub fn stepped(&self, value: f32, tenths: f32) -> f32 {
        let (Some(&low), Some(&high)) = (self.points.first(), self.points.last()) else {
            return value;
        };
        let step = (high - low) / 10.0;
        let steps = ((value.clamp(low, high) - low) / step).round() + tenths;
        (low + steps * step).clamp(low, high)
    }
}

/// The `mix.toml` beside a song, or else the one at the top of the `assets` folder that it is in.
fn find_mix(song_path: &Path) -> Option<PathBuf> {
    let song_path = song_path.canonicalize().ok()?;
    let is_assets = |folder: &&Path| folder.ends_with("assets");
    let folders = [song_path.parent(), song_path.ancestors().find(is_assets)];
    let mut files = folders.into_iter().flatten().map(|folder| folder.join(MIX));
    // A song may be called that too.
    files.find(|file| file.is_file() && jam_mixer::Manifest::load(file).is_err())
}
