//! kira with no audio device: the benchmark asks it for each block.

use super::signal::{BLOCK, left_channel};
use jam_bench_scene::NoDevice;
use jam_engine::mixer::Frame;

/// kira with its default settings.
pub struct OfflineKira {
    pub manager: kira::AudioManager<NoDevice>,
}

impl OfflineKira {
    pub fn new() -> Self {
        Self {
            manager: kira::AudioManager::new(Default::default()).unwrap(),
        }
    }

    /// Renders one block, as an audio callback would.
    pub fn fill(&mut self, block: &mut [Frame]) {
        self.manager.backend_mut().fill(block);
    }

    /// The left channel of the next `length` frames.
    pub fn render(&mut self, length: usize) -> Vec<f32> {
        let mut frames = vec![[0.0; 2]; length];
        for block in frames.chunks_mut(BLOCK) {
            self.fill(block);
        }
        left_channel(&frames)
    }
}
