//! A game, as its start and its timed inputs.

mod limits;
mod origin;
mod packed;
pub(crate) mod stored;

pub(crate) use limits::is_sound_rng;
pub(crate) use origin::Origin;

use crate::data::FileRead;
use crate::input::{InputKind, TimedInput};
use crate::senses::Senses;
use crate::{Action, RunStart, SongInfo, Start};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// All that a game's rules saw, from launch or from the start of one run. Running the same rules on
/// it gives the same game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::Recording", into = "stored::Recording")]
pub struct Recording {
    /// The actions' names, which the inputs refer to by index.
    pub(crate) actions: Vec<String>,
    pub(crate) start: Start,
    /// `None` if it begins at launch.
    pub(crate) origin: Option<Arc<Origin>>,
    pub(crate) ticks: u64,
    pub(crate) inputs: Vec<TimedInput>,
    /// The data that the rules read. A file that changed meanwhile is there twice.
    pub(crate) data: BTreeSet<FileRead>,
}

impl Recording {
    pub(crate) fn new<A: Action>(start: Start) -> Self {
        let names = A::BINDINGS.iter().map(|binding| binding.name.to_owned());
        Self {
            actions: names.collect(),
            start,
            origin: None,
            ticks: 0,
            inputs: Vec::new(),
            data: BTreeSet::new(),
        }
    }

    /// What the rules knew at first.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The tick at which it ends, counted from launch.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Its inputs, with the actions numbered as `A` has them now. Actions that `A` has lost are
    /// left out.
    pub(crate) fn inputs_for<A: Action>(&self) -> impl Iterator<Item = TimedInput> {
        self.inputs.iter().cloned().filter_map(|mut timed| {
            if let InputKind::Press(action)
            | InputKind::Release(action)
            | InputKind::Hold(action)
            | InputKind::Push(action, _) = &mut timed.input.kind
            {
                *action = self.index_today::<A>(*action)?;
            }
            Some(timed)
        })
    }

    /// The index in `A`'s bindings of the action that had the index `recorded`. Names tie the two.
    pub(crate) fn index_today<A: Action>(&self, recorded: usize) -> Option<usize> {
        let name = self.actions.get(recorded)?;
        A::BINDINGS.iter().position(|binding| binding.name == name)
    }
}

/// What jam-app needs. These are not part of the stable API.
#[doc(hidden)]
impl Recording {
    /// How many ticks had run when it began.
    pub fn first_tick(&self) -> u64 {
        self.origin.as_ref().map_or(0, |origin| origin.ticks)
    }

    /// What the game said of itself as its run began. `None` if the recording begins at launch.
    pub fn game_at_start(&self) -> Option<&serde_json::Value> {
        Some(&self.origin.as_ref()?.game)
    }

    pub fn start_mut(&mut self) -> &mut Start {
        &mut self.start
    }

    /// Each value that it gives one of the game's options, with the option's name.
    pub fn options(&self) -> impl Iterator<Item = (&str, f64)> {
        let changes = self
            .inputs
            .iter()
            .filter_map(|timed| match &timed.input.kind {
                InputKind::Option(change) => Some((change.name.as_str(), change.value)),
                _ => None,
            });
        let at_start = self.start.options.iter();
        at_start
            .map(|(name, &value)| (name.as_str(), value))
            .chain(changes)
    }

    /// The last song that the player brought in it.
    pub fn own_song(&self) -> Option<&SongInfo> {
        let mut latest_first = self.inputs.iter().rev();
        let brought = latest_first.find_map(|timed| match &timed.input.kind {
            InputKind::Song(change) if change.name == crate::OWN_SONG => Some(&change.song),
            _ => None,
        });
        brought.or(self.start.songs.get(crate::OWN_SONG))
    }

    /// Forgets where the player's folder of songs was.
    pub fn forget_folder(&mut self) {
        for timed in &mut self.inputs {
            if let InputKind::Listing(listing) = &mut timed.input.kind {
                listing.own_folder.iter_mut().for_each(String::clear);
            }
        }
        if let Some(origin) = &mut self.origin {
            (Arc::make_mut(origin).own_folder.iter_mut()).for_each(String::clear);
        }
    }
}

/// A handle on the recording that a [`Runner`](crate::Runner) is making. It works even while the
/// rules panic, and then holds the tick that made them.
#[derive(Clone, Debug)]
pub struct Recorder {
    recording: Arc<Mutex<Recording>>,
    senses: Arc<Senses>,
}

impl Recorder {
    pub(crate) fn new(recording: Recording, senses: Arc<Senses>) -> Self {
        let recording = Arc::new(Mutex::new(recording));
        Self { recording, senses }
    }

    /// The recording so far.
    pub fn snapshot(&self) -> Recording {
        self.lock().clone()
    }

    /// The same without the inputs that the game has never looked at. With a `run`, it begins there.
    #[doc(hidden)]
    pub fn lean_snapshot(&self, run: Option<&RunStart>) -> Recording {
        let whole = self.lock();
        let first_tick = run.map_or(0, |run| run.origin.ticks);
        let first = whole.inputs.partition_point(|at| at.tick < first_tick);
        let inputs = whole.inputs[first..].iter();
        let inputs = inputs.filter(|timed| self.senses.can_have_seen(&timed.input));
        Recording {
            actions: whole.actions.clone(),
            start: run.map_or(&whole.start, |run| &run.start).clone(),
            origin: run.map(|run| run.origin.clone()).or(whole.origin.clone()),
            ticks: whole.ticks,
            inputs: inputs.cloned().collect(),
            data: whole.data.clone(),
        }
    }

    /// A panic cannot leave a recording half changed, so a poisoned lock is taken too.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Recording> {
        (self.recording.lock()).unwrap_or_else(PoisonError::into_inner)
    }
}
