//! kira with no audio device: the benchmark asks it for each block.

use super::signal::{BLOCK, RATE, left_channel};
use jam_engine::mixer::Frame;
use kira::backend::{Backend, Renderer};
use kira::sound::static_sound::StaticSoundData;

/// A backend that only keeps the renderer, which a real one would give to the audio thread.
pub struct NoDevice {
    renderer: Option<Renderer>,
}

impl Backend for NoDevice {
    type Settings = ();
    type Error = ();

    fn setup(_settings: (), _buffer_size: usize) -> Result<(Self, u32), ()> {
        Ok((Self { renderer: None }, RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.renderer = Some(renderer);
        Ok(())
    }
}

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
        let renderer = self.manager.backend_mut().renderer.as_mut().unwrap();
        renderer.on_start_processing();
        renderer.process(block.as_flattened_mut(), 2);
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

/// A copy of `frames` that kira can play.
pub fn kira_sound(sample_rate: u32, frames: &[Frame]) -> StaticSoundData {
    let frames = frames
        .iter()
        .map(|&[left, right]| kira::Frame::new(left, right))
        .collect();
    StaticSoundData {
        sample_rate,
        frames,
        settings: Default::default(),
        slice: None,
    }
}
