//! Which kinds of input a game has ever looked at.
//!
//! A mouse or a stick changes in every tick. If the game never reads it, a recording leaves it out.

use crate::input::{Input, InputKind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A view notes what it reads too, and has only a shared reference.
#[derive(Debug, Default)]
pub(crate) struct Senses {
    reads_pointer: AtomicBool,
    reads_analog: AtomicBool,
}

impl Senses {
    pub fn note_pointer(&self) {
        self.reads_pointer.store(true, Relaxed);
    }

    pub fn note_analog(&self) {
        self.reads_analog.store(true, Relaxed);
    }

    /// Whether `input` can have made any difference so far.
    pub fn can_have_seen(&self, input: &Input) -> bool {
        match input.kind {
            InputKind::Pointer(_) => self.reads_pointer.load(Relaxed),
            InputKind::Stick(_) | InputKind::Push(..) => self.reads_analog.load(Relaxed),
            _ => true,
        }
    }
}
