//! All that reaches the rules from outside: what they know at the start, and what happens later.

use crate::library::{Arrival, Listing};
use crate::{Action, LibrarySong, stored};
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
    /// The game's own flags and options, by name.
    pub options: BTreeMap<String, f64>,
    /// The text of the tuning file.
    pub tuning: String,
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
pub struct Input(pub(crate) InputKind);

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
    /// The new text of the tuning file.
    Tuning(Box<str>),
    Song(Box<SongChange>),
    Listing(Box<Listing>),
    Arrival(Box<Arrival>),
    Lead(Seconds),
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
    /// An action begins.
    pub fn press(action: impl Action) -> Self {
        Self(InputKind::Press(action.index()))
    }

    /// An action ends.
    pub fn release(action: impl Action) -> Self {
        Self(InputKind::Release(action.index()))
    }

    /// An action is down from now on, with no press: its key went down while the game was not
    /// running. So it steers, but is not judged against the beat.
    pub fn hold(action: impl Action) -> Self {
        Self(InputKind::Hold(action.index()))
    }

    /// The analogue stick moves, within a radius of 1.
    pub fn stick(to: Vec2) -> Self {
        Self(InputKind::Stick(finite_or_zero(to).clamp_length_max(1.0)))
    }

    /// The mouse or a finger moves, in screen space.
    pub fn pointer(to: Vec2) -> Self {
        Self(InputKind::Pointer(finite_or_zero(to)))
    }

    /// One of the game's own options changes.
    pub fn option(name: &str, value: f64) -> Self {
        let name = name.to_owned();
        Self(InputKind::Option(Box::new(OptionChange { name, value })))
    }

    /// The tuning file changes. The text must have passed its
    /// [`TuningFile`](crate::TuningFile)'s check.
    pub fn tuning(text: &str) -> Self {
        Self(InputKind::Tuning(text.into()))
    }

    /// A song arrives or changes.
    pub fn song(name: &str, song: SongInfo) -> Self {
        let name = name.to_owned();
        Self(InputKind::Song(Box::new(SongChange { name, song })))
    }

    /// The game's own [library](crate::Tick::library) is first known, or changes.
    pub fn library(songs: Vec<LibrarySong>) -> Self {
        let own_folder = None;
        Self(InputKind::Listing(Box::new(Listing { own_folder, songs })))
    }

    /// The player chooses a `folder`, whose songs replace any that they had brought.
    pub fn own_library(folder: &str, songs: Vec<LibrarySong>) -> Self {
        let own_folder = Some(folder.to_owned());
        Self(InputKind::Listing(Box::new(Listing { own_folder, songs })))
    }

    /// A song of the library has loaded, or has failed to for the given reason.
    pub fn loaded_song(name: &str, song: Result<SongInfo, String>) -> Self {
        let name = name.to_owned();
        Self(InputKind::Arrival(Box::new(Arrival { name, song })))
    }

    /// The mixer now runs `lead` ahead of what is heard, up to 10 s.
    ///
    /// That depends on the audio device: tens of milliseconds by wire, and most of a second over
    /// some Bluetooth. A request for the next beat or bar takes the first that is that far away, and
    /// so can be played whole. Since the lead is recorded, a replay takes the same one.
    #[doc(alias = "latency")]
    pub fn lead(lead: Seconds) -> Self {
        Self(InputKind::Lead(lead.max(Seconds(0.0)).min(Seconds(10.0))))
    }

    pub(crate) fn is_press(&self) -> bool {
        matches!(self.0, InputKind::Press(_))
    }

    /// Whether `earlier` need not be kept, if this follows it within one tick. The rules only see
    /// where a stick or a pointer is at the end of a tick.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        matches!(
            (&self.0, &earlier.0),
            (InputKind::Stick(_), InputKind::Stick(_))
                | (InputKind::Pointer(_), InputKind::Pointer(_))
        )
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
