//! The scene in kira, with its default settings.

use crate::{BUSES, Desk, RATE, SWEEP_HZ, SWEEP_SECONDS, VOLUME};
use jam_mixer::Frame;
use kira::backend::{Backend, Renderer};
use kira::effect::compressor::CompressorBuilder;
use kira::effect::delay::DelayBuilder;
use kira::effect::filter::{FilterBuilder, FilterHandle};
use kira::effect::reverb::ReverbBuilder;
use kira::sound::static_sound::StaticSoundData;
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, Tween};
use std::time::Duration;

/// A backend for kira that only keeps the renderer, which a real one would give to the audio thread.
pub struct NoDevice {
    renderer: Option<Renderer>,
}

impl NoDevice {
    /// Renders one block, as an audio callback would.
    pub fn fill(&mut self, block: &mut [Frame]) {
        let renderer = self.renderer.as_mut().unwrap();
        renderer.on_start_processing();
        renderer.process(block.as_flattened_mut(), 2);
    }

    /// A copy of `frames` that kira can play.
    pub fn sound(sample_rate: u32, frames: &[Frame]) -> StaticSoundData {
        let frame = |&[left, right]: &Frame| kira::Frame::new(left, right);
        StaticSoundData {
            sample_rate,
            frames: frames.iter().map(frame).collect(),
            settings: Default::default(),
            slice: None,
        }
    }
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

pub struct Kira {
    manager: AudioManager<NoDevice>,
    filter: FilterHandle,
    /// A track ends when its handle is dropped.
    _tracks: [TrackHandle; BUSES],
}

impl Kira {
    pub fn new(sounds: impl Iterator<Item = Vec<Frame>>) -> Self {
        let mut manager = AudioManager::<NoDevice>::new(Default::default()).unwrap();
        let mut filtered = TrackBuilder::new();
        let filter = filtered.add_effect(FilterBuilder::new().cutoff(f64::from(SWEEP_HZ[0])));
        let echo = DelayBuilder::new().delay_time(Duration::from_millis(375));
        let compressor = CompressorBuilder::new().threshold(-30.0).ratio(4.0);
        let builders = [
            filtered,
            TrackBuilder::new().with_effect(ReverbBuilder::new()),
            TrackBuilder::new().with_effect(echo),
            TrackBuilder::new().with_effect(compressor),
        ];
        let mut tracks = builders.map(|builder| manager.add_sub_track(builder).unwrap());
        for (voice, frames) in sounds.enumerate() {
            let sound = NoDevice::sound(RATE, &frames).loop_region(..);
            let decibels = 20.0 * VOLUME.log10();
            tracks[voice % BUSES].play(sound.volume(decibels)).unwrap();
        }
        Self {
            manager,
            filter,
            _tracks: tracks,
        }
    }
}

impl Desk for Kira {
    fn sweep_to(&mut self, end: usize) {
        let tween = Tween {
            duration: Duration::from_secs_f64(SWEEP_SECONDS),
            ..Tween::default()
        };
        self.filter.set_cutoff(f64::from(SWEEP_HZ[end]), tween);
    }

    fn fill(&mut self, block: &mut [Frame]) {
        self.manager.backend_mut().fill(block);
    }
}
