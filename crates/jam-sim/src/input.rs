//! All that reaches the rules from outside: what they know at the start, and what happens later.

use crate::library::{Arrival, Listing};
use crate::recording::stored;
use crate::text_field::Typed;
use crate::{Action, Day, LibrarySong, MAX_PLAYERS, StoredSave, TextEnd};
use glam::Vec2;
use jam_clock::Seconds;
use jam_mixer::SongPlan;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The name under which the rules find a song that the player brought.
pub const OWN_SONG: &str = "own song";

/// A song, as the rules know it: everything but its audio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::SongInfo", into = "stored::SongInfo")]
#[non_exhaustive]
pub struct SongInfo {
    /// What to call it on screen.
    pub title: String,
    /// Tells it from other songs, whatever its file is named: for keeping bests apart.
    pub identity: String,
    /// Its tempo, layers and arrangement.
    pub plan: SongPlan,
}

impl SongInfo {
    /// A song with the given fields.
    pub fn new(title: impl Into<String>, identity: impl Into<String>, plan: SongPlan) -> Self {
        Self {
            title: title.into(),
            identity: identity.into(),
            plan,
        }
    }
}

/// What the rules know before their first tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::Start", into = "stored::Start")]
#[non_exhaustive]
pub struct Start {
    /// Seeds the RNG.
    pub seed: u64,
    /// Whether the player chose the seed, as opposed to getting a random one.
    pub is_seed_given: bool,
    /// Whether a run should start at once.
    pub skips_title: bool,
    /// The date.
    pub today: Day,
    /// The game's own flags and options, by name.
    pub options: BTreeMap<String, f64>,
    /// Those of its flags that take text or a path, by name.
    pub text_options: BTreeMap<String, String>,
    /// The text of the first tuning file.
    pub tuning: String,
    /// The texts of any others, by the file's name.
    pub more_tunings: BTreeMap<String, String>,
    /// The player's save. `None` stands for a new player's.
    pub save: Option<StoredSave>,
    /// The songs, by name.
    pub songs: BTreeMap<String, SongInfo>,
    /// The song that plays from time 0, if one does.
    pub first_song: Option<String>,
    /// Whether it comes from a recording that the first release made. The few things that the music
    /// did differently then are done so again, so that the recording plays out the same.
    pub(crate) is_first_release: bool,
}

impl Start {
    /// A start with only a seed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            ..Self::default()
        }
    }
}

/// Something that happens to the rules from outside, such as a press.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::Input", into = "stored::Input")]
pub struct Input {
    pub(crate) kind: InputKind,
    /// The number of the player whose it is. It is below [`MAX_PLAYERS`].
    pub(crate) player: u8,
}

/// The private inside of an [`Input`]. Rare kinds are boxed, since a recording holds many presses.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum InputKind {
    /// An action begins. It is given by its index in the game's bindings.
    Press(usize),
    Release(usize),
    /// An action is down, but has no press.
    Hold(usize),
    Stick(Vec2),
    Pointer(Vec2),
    Option(Box<OptionChange>),
    /// The new text of the first tuning file.
    Tuning(Box<str>),
    OtherTuning(Box<TuningChange>),
    Song(Box<SongChange>),
    Listing(Box<Listing>),
    Arrival(Box<Arrival>),
    Lead(Seconds),
    /// An action, and how far it is now pushed.
    Push(usize, f32),
    /// The player takes their seat, or has a gamepad again.
    Join,
    Unplug,
    Typed(Typed),
    Save(Box<StoredSave>),
    Today(Day),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TuningChange {
    pub file: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OptionChange {
    pub name: String,
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SongChange {
    pub name: String,
    pub song: SongInfo,
}

impl Input {
    pub(crate) fn of(kind: InputKind) -> Self {
        Self { kind, player: 0 }
    }

    /// An action begins.
    pub fn press(action: impl Action) -> Self {
        Self::of(InputKind::Press(action.index()))
    }

    /// An action ends.
    pub fn release(action: impl Action) -> Self {
        Self::of(InputKind::Release(action.index()))
    }

    /// An action is down from now on, with no press: its key went down while the game was not
    /// running. So it steers, but is not judged against the beat.
    pub fn hold(action: impl Action) -> Self {
        Self::of(InputKind::Hold(action.index()))
    }

    /// The analogue stick moves, within a radius of 1.
    pub fn stick(to: Vec2) -> Self {
        Self::of(InputKind::Stick(finite_or_zero(to).clamp_length_max(1.0)))
    }

    /// A stick or a trigger pushes an action by `strength`, from 0 to 1. That does not press it.
    pub fn push(action: impl Action, strength: f32) -> Self {
        Self::push_by_index(action.index(), strength)
    }

    pub(crate) fn push_by_index(action: usize, strength: f32) -> Self {
        let strength = if strength.is_nan() { 0.0 } else { strength };
        Self::of(InputKind::Push(action, strength.clamp(0.0, 1.0)))
    }

    /// The same input by the player with this number. Otherwise it is player 0's.
    ///
    /// # Panics
    /// If the number is 4 or more.
    #[must_use]
    pub fn by(self, player: usize) -> Self {
        assert!(player < MAX_PLAYERS, "players are numbered from 0 to 3");
        Self {
            player: player as u8,
            ..self
        }
    }

    /// A player joins, or has a gamepad again.
    pub fn join(player: usize) -> Self {
        Self::of(InputKind::Join).by(player)
    }

    /// A player's gamepad is unplugged.
    pub fn unplug(player: usize) -> Self {
        Self::of(InputKind::Unplug).by(player)
    }

    /// The field that is being [edited](crate::Tick::edit) now holds `text`.
    pub fn text(text: &str) -> Self {
        Self::of(InputKind::Typed(Typed::Text(text.into())))
    }

    /// The player stops typing in that field.
    pub fn end_text(end: TextEnd) -> Self {
        Self::of(InputKind::Typed(Typed::End(end)))
    }

    /// Another copy of the game has changed the save.
    pub fn save(save: StoredSave) -> Self {
        Self::of(InputKind::Save(Box::new(save)))
    }

    /// The date changes.
    pub fn today(day: Day) -> Self {
        Self::of(InputKind::Today(day))
    }

    /// The mouse or a finger moves, in screen space.
    pub fn pointer(to: Vec2) -> Self {
        Self::of(InputKind::Pointer(finite_or_zero(to)))
    }

    /// One of the game's own options changes.
    pub fn option(name: &str, value: f64) -> Self {
        let name = name.to_owned();
        Self::of(InputKind::Option(Box::new(OptionChange { name, value })))
    }

    /// The tuning file changes. The text must have passed its
    /// [`TuningFile`](crate::TuningFile)'s check.
    pub fn tuning(text: &str) -> Self {
        Self::of(InputKind::Tuning(text.into()))
    }

    /// The same for any of the game's tuning files, by its name.
    pub fn tuning_of(file: &str, text: &str) -> Self {
        let file = file.to_owned();
        let text = text.to_owned();
        Self::of(InputKind::OtherTuning(Box::new(TuningChange {
            file,
            text,
        })))
    }

    /// A song arrives or changes.
    pub fn song(name: &str, song: SongInfo) -> Self {
        let name = name.to_owned();
        Self::of(InputKind::Song(Box::new(SongChange { name, song })))
    }

    /// The game's own [library](crate::Tick::library) is first known, or changes.
    pub fn library(songs: Vec<LibrarySong>) -> Self {
        let own_folder = None;
        Self::of(InputKind::Listing(Box::new(Listing { own_folder, songs })))
    }

    /// The player chooses a `folder`, whose songs replace any that they had brought.
    pub fn own_library(folder: &str, songs: Vec<LibrarySong>) -> Self {
        let own_folder = Some(folder.to_owned());
        Self::of(InputKind::Listing(Box::new(Listing { own_folder, songs })))
    }

    /// A song of the library has loaded, or has failed to for the given reason.
    pub fn loaded_song(name: &str, song: Result<SongInfo, String>) -> Self {
        let name = name.to_owned();
        Self::of(InputKind::Arrival(Box::new(Arrival { name, song })))
    }

    /// The mixer now runs `lead` ahead of what is heard, up to 10 s.
    ///
    /// That depends on the audio device: tens of milliseconds by wire, and most of a second over
    /// some Bluetooth. A request for the next beat or bar takes the first that is that far away, and
    /// so can be played whole. Since the lead is recorded, a replay takes the same one.
    #[doc(alias = "latency")]
    pub fn lead(lead: Seconds) -> Self {
        Self::of(InputKind::Lead(lead.max(Seconds(0.0)).min(Seconds(10.0))))
    }

    pub(crate) fn is_press(&self) -> bool {
        matches!(self.kind, InputKind::Press(_))
    }

    /// Whether `earlier` need not be kept, if this follows it within one tick. The rules only see
    /// where a stick or a pointer is at the end of a tick.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        let is_same_thing = match (&self.kind, &earlier.kind) {
            (InputKind::Stick(_), InputKind::Stick(_)) => true,
            (InputKind::Pointer(_), InputKind::Pointer(_)) => true,
            (InputKind::Push(action, _), InputKind::Push(other, _)) => action == other,
            _ => false,
        };
        is_same_thing && self.player == earlier.player
    }
}

/// An input as it waits for the rules, and as a recording keeps it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TimedInput {
    /// The tick that it enters, counted from 0.
    pub tick: u64,
    /// When it really happened, which is before that tick if it came late.
    pub time: Seconds,
    pub input: Input,
}

/// A recording is JSON, which has no infinity and no NaN.
fn finite_or_zero(vector: Vec2) -> Vec2 {
    if vector.is_finite() {
        vector
    } else {
        Vec2::ZERO
    }
}
