//! The shell's own sounds: struck wood, made from a few dying partials.

use super::Shell;
use crate::audio::Audio;
use jam_clock::{SAMPLE_RATE, Seconds};
use jam_mixer::{Effect, Play, Sound};
use jam_sim::AudioCue;

/// No file can have these names.
pub(super) const CLICK: &str = "/click";
pub(super) const BLIP: &str = "/blip";

pub(super) fn add_to(audio: &mut dyn Audio) {
    for (name, hz, gain, decay) in [(CLICK, 1150.0, 0.42, 70.0), (BLIP, 660.0, 0.13, 38.0)] {
        let frames = (0..SAMPLE_RATE / 5).map(|frame| {
            let time = frame as f32 / SAMPLE_RATE as f32;
            let partials = [(1.0, 1.0), (2.76, 0.45), (5.4, 0.2)];
            let ring = |(ratio, level): (f32, f32)| {
                level
                    * (std::f32::consts::TAU * hz * ratio * time).sin()
                    * (-decay * ratio * time).exp()
            };
            [gain * partials.into_iter().map(ring).sum::<f32>(); 2]
        });
        audio.add_effect(name, Effect::new(Sound::from_frames(frames.collect())));
    }
}

impl Shell {
    pub(super) fn sound(&mut self, name: &str, play: Play) {
        self.audio
            .send(AudioCue::Play(name.to_owned(), play.on_stream()));
    }

    /// Keeps clicks coming at `origin` and every `period` before and after.
    pub(super) fn run_metronome(&mut self, origin: Seconds, period: Seconds) {
        let from = self.audio.soonest().max(self.clicked_to + period / 2.0);
        let next = origin + period * ((from - origin).0 / period.0).ceil();
        if next < self.audio.soonest() + Seconds(0.3) {
            self.clicked_to = next;
            self.sound(CLICK, Play::at(next));
        }
    }

    /// Clicks three times, from `first`.
    pub fn count_in(&mut self, first: Seconds, beat_length: Seconds) {
        self.count_in = Some((first, beat_length));
        (0..3).for_each(|beat| self.sound(CLICK, Play::at(first + beat_length * beat.into())));
    }

    pub fn is_counting_in(&self) -> bool {
        self.count_in.is_some()
    }
}
