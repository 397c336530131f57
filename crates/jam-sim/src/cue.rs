//! All that the rules give out.

use crate::{AudioCue, LogEvent, SharedResult, StateHash, StoredSave};

/// Something that the rules want done outside.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cue {
    /// A call on the mixer.
    Audio(AudioCue),
    /// A value that may be a new best, by name.
    Best(String, f64),
    /// A line for the log.
    Log(LogEvent),
    /// A screen or a service of the engine.
    Request(Request),
    /// A run has begun.
    RunBegan,
    /// A run has ended.
    RunEnded,
    /// One of the game's [`Scenes`](crate::Scenes) has begun.
    SceneBegan,
    /// Load one of the library's songs, and answer with [`Input::loaded_song`](crate::Input::loaded_song).
    LoadSong(String),
    /// Free it, or stop loading it.
    UnloadSong(String),
    /// The rules used a name that does not exist. The text says which.
    Mistake(String),
    /// The game's save has changed to this.
    Save(StoredSave),
    /// So many players may now join. Those beyond that have left. So has everyone, if there is or
    /// was only one seat.
    SeatPlayers(usize),
    /// The seat of the player with this number is free again.
    DismissPlayer(usize),
    /// The run is on this course, and has this score. See [`Tick::race`](crate::Tick::race).
    Race(String, f64),
    /// Copy a result. See [`Tick::share`](crate::Tick::share).
    Share(SharedResult),
}

impl Cue {
    /// Adds what it says to `hash`. Logs are compared by that, so it takes only what stays the same
    /// from one version of the engine to the next.
    pub(crate) fn add_to_hash(&self, hash: &mut StateHash) {
        match self {
            Self::Audio(AudioCue::Play(name, play)) => hash.add(name).add_floats([play.time().0]),
            Self::Audio(AudioCue::Stop(name, _) | AudioCue::SetParameter(name, _)) => {
                hash.add(name)
            }
            Self::Best(name, value) => hash.add(name).add_floats([*value]),
            Self::Log(event) => hash.add(event.to_string()),
            Self::RunBegan => hash.add("run began"),
            Self::RunEnded => hash.add("run ended"),
            Self::SceneBegan => hash.add("scene began"),
            _ => hash,
        };
    }
}

/// Something that a game can ask of the engine. Only a person's game gets it: not a bot's, nor a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Pause, and show the options.
    Options,
    /// Pause, and offer to calibrate.
    Calibrate,
    /// Let the player choose a song of their own.
    ChooseSong,
    /// Let the player choose a folder, whose songs then join the [library](crate::Tick::library).
    ChooseFolder,
    /// Save the game's poster as a PNG.
    SavePoster,
}

/// A log event about to be written. See [`Tick::log`](crate::Tick::log).
#[derive(Debug)]
pub struct Logging<'a> {
    pub(crate) cues: &'a mut Vec<Cue>,
    /// `None` only once it has been written.
    pub(crate) event: Option<LogEvent>,
}

impl Logging<'_> {
    /// Adds a field.
    pub fn field(mut self, key: &'static str, value: impl serde::Serialize) -> Self {
        self.event = self.event.take().map(|event| event.field(key, value));
        self
    }
}

impl Drop for Logging<'_> {
    fn drop(&mut self) {
        if let Some(event) = self.event.take() {
            self.cues.push(Cue::Log(event));
        }
    }
}
