//! The audio of the buses during one block.

use crate::Frame;
use crate::mix::Key;
use crate::render::MAX_BLOCK;
use crate::sound::SILENCE;

/// A block of audio that knows whether it is silent, so that a silent bus costs nothing.
pub(in crate::render) struct Buffer {
    /// All silence, but for the first `used`.
    frames: Vec<Frame>,
    used: usize,
}

impl Buffer {
    pub fn new() -> Self {
        Self {
            frames: vec![SILENCE; MAX_BLOCK],
            used: 0,
        }
    }

    /// Whether anything may have been written to it.
    pub fn is_used(&self) -> bool {
        self.used > 0
    }

    pub fn frames(&self, length: usize) -> &[Frame] {
        &self.frames[..length]
    }

    pub fn frames_mut(&mut self, length: usize) -> &mut [Frame] {
        self.used = self.used.max(length);
        &mut self.frames[..length]
    }

    /// Its frames, unless it is silent.
    pub fn used_mut(&mut self, length: usize) -> Option<&mut [Frame]> {
        self.is_used().then(|| self.frames_mut(length))
    }

    pub fn clear(&mut self) {
        self.frames[..self.used].fill(SILENCE);
        self.used = 0;
    }
}

/// The buffers that voices can be played into.
pub(in crate::render) struct Inputs {
    pub buffers: Vec<Buffer>,
    /// The name of each buffer's bus.
    pub keys: Vec<Key>,
    /// The buffer of a voice whose bus is not here, as when a reload has removed it.
    pub fallback: usize,
}

impl Inputs {
    /// One buffer, which takes every voice.
    pub fn single() -> Self {
        Self {
            buffers: vec![Buffer::new()],
            keys: vec![Key::NONE],
            fallback: 0,
        }
    }

    pub fn index_of(&self, bus: Key) -> usize {
        let found = self.keys.iter().position(|&key| key == bus);
        found.unwrap_or(self.fallback)
    }
}
