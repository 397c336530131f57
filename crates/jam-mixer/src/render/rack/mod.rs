//! A mix as the audio thread plays it: the buses' buffers, and the processors with their memory.
//!
//! The mixer builds a rack, since that allocates. The renderer sends the one that it replaces back
//! to be freed.

mod buffer;
mod controls;
mod slot;
mod strip;

pub(super) use buffer::{Buffer, Inputs};
pub(crate) use controls::Controls;
pub(super) use controls::Timing;

use super::envelope::Envelope;
use super::sliders::Sliders;
use super::tap::Tap;
use crate::dsp::Processor;
use crate::mix::{Bus, Key, Parameter, SOUNDS};
use crate::score::Score;
use controls::Control;
use slot::Slot;
use std::ops::Range;
use strip::Strip;

pub(crate) struct Rack {
    pub(super) inputs: Inputs,
    strips: Vec<Strip>,
    parameters: Vec<Control>,
    /// The buses from this index on are processed during a pause too.
    first_running: usize,
    /// The song that it belongs to, if it does to one.
    song: Option<u64>,
}

impl Rack {
    pub fn new(buses: &[Bus], parameters: &[Parameter], song: Option<u64>) -> Self {
        let sounds = buses.iter().position(|bus| bus.name == SOUNDS);
        Self {
            inputs: Inputs {
                buffers: buses.iter().map(|_| Buffer::new()).collect(),
                keys: buses.iter().map(|bus| Key::of_bus(&bus.name)).collect(),
                fallback: sounds.unwrap_or(0),
            },
            strips: buses.iter().map(|bus| Strip::new(bus, buses)).collect(),
            parameters: parameters.iter().map(Control::new).collect(),
            first_running: buses.partition_point(|bus| !bus.runs_in_pause),
            song,
        }
    }

    /// Adds a slot for a user's processor. One that an earlier rack has is left out here, and is
    /// [taken over](Self::take_over).
    pub fn add_own(&mut self, bus: &str, number: usize, processor: Option<Box<dyn Processor>>) {
        let index = self.inputs.index_of(Key::of_bus(bus));
        self.strips[index].slots.push(Slot::own(number, processor));
    }

    /// Goes on with the processors of `old` that are still there, so that a reload cuts no tail.
    pub(super) fn take_over(&mut self, old: &mut Self) {
        for (key, strip) in self.inputs.keys.iter().zip(&mut self.strips) {
            let Some(old_index) = old.inputs.keys.iter().position(|other| other == key) else {
                continue;
            };
            // The second echo of a bus takes over from its second echo before, and so on.
            for index in 0..strip.slots.len() {
                let identity = strip.slots[index].identity;
                let is_alike = |slot: &Slot| slot.identity == identity;
                let rank = strip.slots[..index].iter().filter(|slot| is_alike(slot));
                let old_slots = old.strips[old_index].slots.iter_mut();
                if let Some(old) = old_slots.filter(|slot| is_alike(slot)).nth(rank.count()) {
                    strip.slots[index].take_over(old);
                }
            }
        }
    }

    /// Finds its parameters in a new score.
    pub(super) fn follow(&mut self, score: &Score) {
        for control in &mut self.parameters {
            control.follow(score);
        }
    }

    /// Whether any bus goes on during a pause.
    pub(super) fn runs_in_pause(&self) -> bool {
        self.first_running < self.strips.len()
    }

    pub(super) fn voices_outlast_pause(&self, bus: Key) -> bool {
        self.strips[self.inputs.index_of(bus)].voices_outlast_pause
    }

    /// Silences all tails.
    pub(super) fn reset(&mut self) {
        for strip in &mut self.strips {
            strip.reset();
        }
    }

    /// Tells the processors that held during a pause that game time has stepped back.
    pub(super) fn rewind(&mut self, frames: i64) {
        for strip in &mut self.strips[..self.first_running] {
            for slot in &mut strip.slots {
                slot.rewind(frames);
            }
        }
    }

    /// Processes the buses that hold during a pause. Then it applies `gate` wherever their audio,
    /// or that of a voice, has got to.
    pub(super) fn run_held(&mut self, timing: Timing, sliders: &Sliders, gate: &Envelope) {
        self.run(0..self.first_running, timing, sliders);
        let first_gated = self.first_running.min(self.strips.len() - 1);
        for buffer in &mut self.inputs.buffers[first_gated..] {
            if let Some(audio) = buffer.used_mut(timing.length) {
                gate.apply(audio, timing.stream_start);
            }
        }
    }

    /// Processes the other buses.
    pub(super) fn run_rest(&mut self, timing: Timing, sliders: &Sliders) {
        self.run(self.first_running..self.strips.len(), timing, sliders);
    }

    /// The last bus, once all have been processed.
    pub(super) fn output(&self) -> &Buffer {
        &self.inputs.buffers[self.strips.len() - 1]
    }

    pub(super) fn measure(&self, length: usize, tap: &mut Tap) {
        for (&key, buffer) in self.inputs.keys.iter().zip(&self.inputs.buffers) {
            if buffer.is_used() {
                tap.add_level(key, buffer.frames(length), 1.0);
            }
        }
    }

    /// Makes it ready for the next frames.
    pub(super) fn clear(&mut self) {
        for buffer in &mut self.inputs.buffers {
            buffer.clear();
        }
    }

    fn run(&mut self, buses: Range<usize>, timing: Timing, sliders: &Sliders) {
        let controls = Controls {
            timing,
            parameters: &self.parameters,
            song: self.song,
        };
        for index in buses {
            self.strips[index].run(&mut self.inputs.buffers, index, &controls, sliders);
        }
    }
}
