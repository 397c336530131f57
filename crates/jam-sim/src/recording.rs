//! A game, as its start and its timed inputs.

use crate::data::FileRead;
use crate::input::{InputKind, TimedInput};
use crate::{Action, Start, stored};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// All that a game's rules saw from launch, restarts included. Running the same rules on it gives
/// the same game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::Recording", into = "stored::Recording")]
pub struct Recording {
    /// The actions' names, which the inputs refer to by index.
    pub(crate) actions: Vec<String>,
    pub(crate) start: Start,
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
            ticks: 0,
            inputs: Vec::new(),
            data: BTreeSet::new(),
        }
    }

    /// What the rules knew at first.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// How many ticks it lasts.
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
    fn index_today<A: Action>(&self, recorded: usize) -> Option<usize> {
        let name = self.actions.get(recorded)?;
        A::BINDINGS.iter().position(|binding| binding.name == name)
    }
}

/// A handle on the recording that a [`Runner`](crate::Runner) is making. It works even while the
/// rules panic, and then holds the tick that made them.
#[derive(Clone, Debug)]
pub struct Recorder(Arc<Mutex<Recording>>);

impl Recorder {
    pub(crate) fn new(recording: Recording) -> Self {
        Self(Arc::new(Mutex::new(recording)))
    }

    /// The recording so far.
    pub fn snapshot(&self) -> Recording {
        self.lock().clone()
    }

    /// A panic cannot leave a recording half changed, so a poisoned lock is taken too.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Recording> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
