//! The three volumes that a player can set, in stream time.

use super::envelope::Envelope;
use crate::Volume;

pub(super) struct Sliders([Envelope; 3]);

impl Sliders {
    pub fn new() -> Self {
        Self([Envelope::level(1.0); 3])
    }

    pub fn of(&self, volume: Volume) -> &Envelope {
        &self.0[volume as usize]
    }

    pub fn of_mut(&mut self, volume: Volume) -> &mut Envelope {
        &mut self.0[volume as usize]
    }
}
