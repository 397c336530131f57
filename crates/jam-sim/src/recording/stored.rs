//! How a recording is stored as JSON. That is all of format 1, and the head of [format 2](super::packed).
//!
//! Players keep these files, so **no name, order or meaning here may change**. A new field needs a
//! default that makes older files play as they did. The types that the engine works with convert
//! to and from these, and are free to change.

use super::Origin;
use crate::data::FileRead;
use crate::input::{InputKind, TimedInput};
use crate::text_field::Typed;
use crate::{Day, MAX_PLAYERS, SongState, StoredSave, TextEnd};
use jam_clock::Seconds;
use jam_mixer::SongPlan;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The engine's behaviour today. The first release counts as 1.
const ENGINE: u32 = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct Recording {
    /// The actions' names. Presses and releases give an index into them.
    actions: Vec<String>,
    start: Start,
    /// Only format 2 has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    ticks: u64,
    inputs: Vec<Entry>,
    /// The changes of the mixer's lead. They stand apart, since the first release would refuse an
    /// input that it does not know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    leads: Vec<Entry>,
    /// The path and the fingerprint of each file or folder that the rules read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    data: Vec<(String, u64)>,
}

/// Stored as `[tick, seconds, input]`.
#[derive(Serialize, Deserialize)]
struct Entry(u64, f64, Input);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Start {
    seed: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_seed_given: bool,
    skips_title: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    today: Option<Day>,
    options: BTreeMap<String, f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    text_options: BTreeMap<String, String>,
    tuning: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    more_tunings: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    save: Option<StoredSave>,
    songs: BTreeMap<String, crate::SongInfo>,
    first_song: Option<String>,
    /// Which behaviour of the engine it was recorded with. The first release wrote none.
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SongInfo {
    title: String,
    identity: String,
    /// jam-mixer has the stored form of a plan, and jam-clock that of its tempo map.
    plan: SongPlan,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    Press(usize),
    Release(usize),
    Hold(usize),
    Stick([f32; 2]),
    Pointer([f32; 2]),
    /// The option's name and value.
    Option(String, f64),
    Tuning(String),
    /// The song's name, and the song.
    Song(String, Box<crate::SongInfo>),
    /// In seconds.
    Lead(f64),
    /// The player's folder, or none for the game's own songs.
    Library(Option<String>, Vec<LibrarySong>),
    /// The song's name, and the song or why it failed.
    Loaded(String, Box<Result<crate::SongInfo, String>>),
    /// The file's name, and its text.
    TuningOf(String, String),
    /// The action, and its strength.
    Push(usize, f32),
    /// The input of a player other than player 0.
    By(Player, Box<Input>),
    Join,
    Unplug,
    Text(String),
    TextConfirmed,
    TextCancelled,
    Save(Box<StoredSave>),
    Today(Day),
}

/// A player's number.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub(crate) struct Player(u8);

impl TryFrom<u8> for Player {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        if usize::from(number) < MAX_PLAYERS {
            Ok(Self(number))
        } else {
            Err(format!("there is no player {number}"))
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LibrarySong {
    name: String,
    title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    artist: String,
    /// Why it cannot be loaded, if listing it has shown that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
}

impl From<crate::LibrarySong> for LibrarySong {
    fn from(song: crate::LibrarySong) -> Self {
        Self {
            name: song.name,
            title: song.title,
            artist: song.artist,
            fault: match song.state {
                SongState::Failed(cause) => Some(cause),
                _ => None,
            },
        }
    }
}

impl From<LibrarySong> for crate::LibrarySong {
    fn from(stored: LibrarySong) -> Self {
        Self {
            artist: stored.artist,
            state: stored.fault.map_or(SongState::Unloaded, SongState::Failed),
            ..Self::new(stored.name, stored.title)
        }
    }
}

impl From<crate::Recording> for Recording {
    fn from(recording: crate::Recording) -> Self {
        let entry = |timed: TimedInput| Entry(timed.tick, timed.time.0, timed.input.into());
        let entries = recording.inputs.into_iter().map(entry);
        let (leads, inputs) = entries.partition(|entry| matches!(entry.2, Input::Lead(_)));
        let data = recording
            .data
            .into_iter()
            .map(|read| (read.path, read.fingerprint));
        Self {
            actions: recording.actions,
            start: recording.start.into(),
            origin: recording.origin.map(Arc::unwrap_or_clone),
            ticks: recording.ticks,
            inputs,
            leads,
            data: data.collect(),
        }
    }
}

impl From<Recording> for crate::Recording {
    fn from(stored: Recording) -> Self {
        let timed = |Entry(tick, seconds, input)| TimedInput {
            tick,
            time: Seconds(seconds),
            input: input.into(),
        };
        let entries = stored.leads.into_iter().chain(stored.inputs);
        let mut inputs: Vec<TimedInput> = entries.map(timed).collect();
        // The sort is stable, so the inputs of one tick keep their order.
        inputs.sort_by_key(|timed| timed.tick);
        let read = |(path, fingerprint)| FileRead { path, fingerprint };
        Self {
            actions: stored.actions,
            start: stored.start.into(),
            origin: stored.origin.map(Arc::new),
            ticks: stored.ticks,
            inputs,
            data: stored.data.into_iter().map(read).collect(),
        }
    }
}

impl From<crate::Start> for Start {
    fn from(start: crate::Start) -> Self {
        Self {
            seed: start.seed,
            is_seed_given: start.is_seed_given,
            skips_title: start.skips_title,
            today: Some(start.today).filter(|&day| day != Day::default()),
            options: start.options,
            text_options: start.text_options,
            tuning: start.tuning,
            more_tunings: start.more_tunings,
            save: start.save,
            songs: start.songs,
            first_song: start.first_song,
            engine: (!start.is_first_release).then_some(ENGINE),
        }
    }
}

impl From<Start> for crate::Start {
    fn from(stored: Start) -> Self {
        Self {
            seed: stored.seed,
            is_seed_given: stored.is_seed_given,
            skips_title: stored.skips_title,
            today: stored.today.unwrap_or_default(),
            options: stored.options,
            text_options: stored.text_options,
            tuning: stored.tuning,
            more_tunings: stored.more_tunings,
            save: stored.save,
            songs: stored.songs,
            first_song: stored.first_song,
            is_first_release: stored.engine.is_none(),
        }
    }
}

impl From<crate::SongInfo> for SongInfo {
    fn from(song: crate::SongInfo) -> Self {
        Self {
            title: song.title,
            identity: song.identity,
            plan: song.plan,
        }
    }
}

impl From<SongInfo> for crate::SongInfo {
    fn from(stored: SongInfo) -> Self {
        Self::new(stored.title, stored.identity, stored.plan)
    }
}

impl From<crate::Input> for Input {
    fn from(input: crate::Input) -> Self {
        let stored = match input.kind {
            InputKind::Press(action) => Self::Press(action),
            InputKind::Release(action) => Self::Release(action),
            InputKind::Hold(action) => Self::Hold(action),
            InputKind::Stick(to) => Self::Stick(to.into()),
            InputKind::Pointer(to) => Self::Pointer(to.into()),
            InputKind::Option(change) => Self::Option(change.name, change.value),
            InputKind::Tuning(text) => Self::Tuning(text.into()),
            InputKind::Song(change) => Self::Song(change.name, Box::new(change.song)),
            InputKind::Listing(listing) => {
                let songs = listing.songs.into_iter().map(Into::into);
                Self::Library(listing.own_folder, songs.collect())
            }
            InputKind::Arrival(arrival) => Self::Loaded(arrival.name, Box::new(arrival.song)),
            InputKind::Lead(lead) => Self::Lead(lead.0),
            InputKind::OtherTuning(change) => Self::TuningOf(change.file, change.text),
            InputKind::Push(action, strength) => Self::Push(action, strength),
            InputKind::Join => Self::Join,
            InputKind::Unplug => Self::Unplug,
            InputKind::Typed(Typed::Text(text)) => Self::Text(text.into()),
            InputKind::Typed(Typed::End(TextEnd::Confirmed)) => Self::TextConfirmed,
            InputKind::Typed(Typed::End(TextEnd::Cancelled)) => Self::TextCancelled,
            InputKind::Save(save) => Self::Save(save),
            InputKind::Today(day) => Self::Today(day),
        };
        match input.player {
            0 => stored,
            player => Self::By(Player(player), Box::new(stored)),
        }
    }
}

impl From<Input> for crate::Input {
    fn from(stored: Input) -> Self {
        match stored {
            Input::Press(action) => Self::of(InputKind::Press(action)),
            Input::Release(action) => Self::of(InputKind::Release(action)),
            Input::Hold(action) => Self::of(InputKind::Hold(action)),
            // Not through `Input::stick`, whose clamping could round a second time.
            Input::Stick(to) => Self::of(InputKind::Stick(to.into())),
            Input::Pointer(to) => Self::of(InputKind::Pointer(to.into())),
            Input::Option(name, value) => Self::option(&name, value),
            Input::Tuning(text) => Self::tuning(&text),
            Input::Song(name, song) => Self::song(&name, *song),
            Input::Library(folder, songs) => {
                let songs = songs.into_iter().map(Into::into).collect();
                match folder {
                    Some(folder) => Self::own_library(&folder, songs),
                    None => Self::library(songs),
                }
            }
            Input::Loaded(name, song) => Self::loaded_song(&name, *song),
            Input::Lead(seconds) => Self::lead(Seconds(seconds)),
            Input::TuningOf(file, text) => Self::tuning_of(&file, &text),
            Input::Push(action, strength) => Self::push_by_index(action, strength),
            Input::By(Player(player), input) => Self::from(*input).by(player.into()),
            Input::Join => Self::join(0),
            Input::Unplug => Self::unplug(0),
            Input::Text(text) => Self::text(&text),
            Input::TextConfirmed => Self::end_text(TextEnd::Confirmed),
            Input::TextCancelled => Self::end_text(TextEnd::Cancelled),
            Input::Save(save) => Self::save(*save),
            Input::Today(day) => Self::today(day),
        }
    }
}
