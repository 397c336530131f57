//! One bus of a rack, like a channel strip on a mixing desk.

use super::buffer::Buffer;
use super::controls::{Controls, Setting};
use super::slot::Slot;
use crate::dsp::sample_shares;
use crate::mix::Bus;
use crate::render::envelope::Envelope;
use crate::render::sliders::Sliders;
use crate::render::sum::Sum;
use crate::sound::{CHANNELS, SILENCE, peak};
use crate::{Frame, Volume};

/// No real audio is this loud: 120 dB above full scale.
const ABSURD: f32 = 1e6;

pub(super) struct Strip {
    pub slots: Vec<Slot>,
    volume: Setting,
    sends: Vec<Send>,
    pub voices_outlast_pause: bool,
}

/// An output or a send.
struct Send {
    to: usize,
    gain: Setting,
    /// The player's slider, if the audio leaves its buses here.
    slider: Option<Volume>,
}

impl Strip {
    /// The strip of `bus`, which is one of `buses`.
    pub fn new(bus: &Bus, buses: &[Bus]) -> Self {
        let mut sends = Vec::new();
        for route in &bus.routes {
            sends.push(Send {
                to: route.to,
                gain: Setting::new(&route.gain),
                slider: bus.slider.filter(|_| bus.slider != buses[route.to].slider),
            });
        }
        Self {
            slots: bus.processors.iter().map(Slot::stock).collect(),
            volume: Setting::new(&bus.volume),
            sends,
            voices_outlast_pause: bus.voices_outlast_pause,
        }
    }

    /// Processes `buffers[index]`, and adds it to the later buffers that it goes to.
    pub fn run(&mut self, buffers: &mut [Buffer], index: usize, with: &Controls, by: &Sliders) {
        let (earlier, rest) = buffers.split_at_mut(index);
        let (own, later) = rest.split_at_mut(1);
        let hears_something = |slot: &Slot| {
            slot.is_awake() || slot.sidechain.is_some_and(|bus| earlier[bus].is_used())
        };
        if !own[0].is_used() && !self.slots.iter().any(hears_something) {
            return;
        }

        let length = with.timing.length;
        let audio = own[0].frames_mut(length);
        for slot in &mut self.slots {
            let sidechain = slot.sidechain.map(|bus| earlier[bus].frames(length));
            slot.process(audio, sidechain, with);
        }
        if !self.slots.is_empty() {
            self.recover_from_bad_numbers(audio);
        }
        self.apply_volume(audio, with);
        for send in &mut self.sends {
            let out = later[send.to - index - 1].frames_mut(length);
            send.add(audio, out, with, send.slider.map(|slider| by.of(slider)));
        }
    }

    pub fn reset(&mut self) {
        for slot in &mut self.slots {
            slot.reset();
        }
    }

    /// A NaN would stay in a filter's memory for ever, and spread to every bus after this one.
    fn recover_from_bad_numbers(&mut self, audio: &mut [Frame]) {
        let is_sane = |frames: &[Frame]| peak(frames) < ABSURD;
        if is_sane(audio) {
            return;
        }
        for frame in audio {
            if !is_sane(&[*frame]) {
                *frame = SILENCE;
            }
        }
        self.reset();
    }

    fn apply_volume(&mut self, audio: &mut [Frame], with: &Controls) {
        if self.volume.constant() == Some(1.0) {
            return;
        }
        for piece in with.timing.steps() {
            let start = with.timing.stream_start + piece.start as i64;
            let volume = self.volume.slope_at(start, with);
            let shares = sample_shares(start, piece.len());
            for (sample, &share) in audio[piece].as_flattened_mut().iter_mut().zip(shares) {
                *sample *= volume.at(share);
            }
        }
    }
}

impl Send {
    fn add(&mut self, audio: &[Frame], out: &mut [Frame], with: &Controls, by: Option<&Envelope>) {
        let first = with.timing.stream_start;
        let steady_slider = match by {
            Some(slider) => slider.steady(first, first + audio.len() as i64),
            None => Some(1.0),
        };
        if let (Some(gain), Some(slider)) = (self.gain.constant(), steady_slider) {
            let mut sum = Sum::new(out);
            sum.add(0, audio, [gain * slider; CHANNELS]);
            sum.flush();
            return;
        }

        let slider_at = |frame| steady_slider.or(by.map(|slider| slider.at(frame)));
        for piece in with.timing.steps() {
            let start = first + piece.start as i64;
            let gain = self.gain.slope_at(start, with);
            let shares = sample_shares(start, piece.len()).iter().step_by(CHANNELS);
            for (index, &share) in piece.zip(shares) {
                let gain = gain.at(share) * slider_at(first + index as i64).unwrap_or(1.0);
                for channel in 0..CHANNELS {
                    out[index][channel] += audio[index][channel] * gain;
                }
            }
        }
    }
}
