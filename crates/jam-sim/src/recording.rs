//! A game, as its start and its timed inputs.

use crate::input::Change;
use crate::{Action, Input, Start};
use jam_clock::Seconds;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The tick that an input entered, its own time, and the input.
pub(crate) type Entry = (u64, Seconds, Input);

/// All that a game's rules saw from launch, restarts included. Running the same rules on it gives the same game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// The actions' names, which the inputs refer to by number.
    actions: Vec<String>,
    start: Start,
    pub(crate) ticks: u64,
    pub(crate) inputs: Vec<Entry>,
}

impl Recording {
    pub(crate) fn new<A: Action>(start: Start) -> Self {
        Self {
            actions: A::BINDINGS
                .iter()
                .map(|binding| binding.name.to_owned())
                .collect(),
            start,
            ticks: 0,
            inputs: Vec::new(),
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

    /// Its inputs, with the actions numbered as `A` has them now. Actions that `A` has lost are left out.
    pub(crate) fn inputs_for<A: Action>(&self) -> impl Iterator<Item = Entry> {
        let renumber = |old: usize| {
            A::BINDINGS.iter().position(|binding| {
                self.actions
                    .get(old)
                    .is_some_and(|name| name == binding.name)
            })
        };
        self.inputs.iter().filter_map(move |(tick, time, input)| {
            let change = match input.0 {
                Change::Press(action) => Change::Press(renumber(action)?),
                Change::Release(action) => Change::Release(renumber(action)?),
                ref other => other.clone(),
            };
            Some((*tick, *time, Input(change)))
        })
    }
}

/// A handle on the recording that a [`Runner`](crate::Runner) is making. It works even while the rules panic, and
/// then holds the tick that made them.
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

    pub(crate) fn lock(&self) -> MutexGuard<'_, Recording> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
