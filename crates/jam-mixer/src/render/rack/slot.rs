//! A processor in its place on a bus. The slot feeds it step by step, and lets it sleep.
//!
//! A processor wakes on the very frame on which its input begins, and falls asleep only where a
//! step begins. Neither depends on where blocks begin, and so neither does the output.

use super::controls::{Controls, Setting};
use crate::Frame;
use crate::dsp::{Block, Processor, STEP, Slope, new_processor};
use crate::mix::{Kind, ProcessorEntry};
use crate::sound::{SILENCE, peak};
use jam_clock::Frames;

/// Output below this counts as silence: -120 dB.
const INAUDIBLE: f32 = 1e-6;

/// What makes a slot of a reloaded mix the same as an earlier one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Identity {
    Stock(Kind),
    /// The number that the mixer gave to a user's processor.
    Own(usize),
}

pub(super) struct Slot {
    pub identity: Identity,
    /// The index of the bus that it listens to.
    pub sidechain: Option<usize>,
    settings: Vec<Setting>,
    /// The settings during the latest step.
    slopes: Vec<Slope>,
    /// `None` until a user's processor is taken over from the rack before.
    running: Option<Running>,
}

/// All that lasts through a reload.
struct Running {
    processor: Box<dyn Processor>,
    /// The stream frames of silence so far, up to the start of the step. `None` while asleep.
    quiet_for: Option<i64>,
    /// Whether anything has gone in or come out during the step.
    has_sounded: bool,
}

impl Running {
    fn new(processor: Box<dyn Processor>) -> Self {
        let mut running = Self {
            processor,
            quiet_for: None,
            has_sounded: false,
        };
        running.reset();
        running
    }

    fn reset(&mut self) {
        if self.quiet_for.is_some() {
            self.processor.reset();
        }
        let never_sleeps = self.processor.memory().0.is_infinite();
        self.quiet_for = never_sleeps.then_some(0);
    }

    /// Counts the step that has ended, and falls asleep if the silence has lasted long enough.
    fn close_step(&mut self) {
        let Some(quiet_for) = &mut self.quiet_for else {
            return;
        };
        if std::mem::take(&mut self.has_sounded) {
            *quiet_for = 0;
            return;
        }
        *quiet_for += STEP as i64;
        if Frames(*quiet_for).to_seconds() > self.processor.memory() {
            self.reset();
        }
    }
}

impl Slot {
    pub fn stock(entry: &ProcessorEntry) -> Self {
        Self {
            identity: Identity::Stock(entry.kind),
            sidechain: entry.sidechain,
            settings: entry.values.iter().map(Setting::new).collect(),
            slopes: Vec::with_capacity(entry.values.len()),
            running: Some(Running::new(new_processor(entry.kind))),
        }
    }

    pub fn own(number: usize, processor: Option<Box<dyn Processor>>) -> Self {
        Self {
            identity: Identity::Own(number),
            sidechain: None,
            settings: Vec::new(),
            slopes: Vec::new(),
            running: processor.map(Running::new),
        }
    }

    /// Goes on with the processor of `old`, tail and all. That gets ours, to be freed elsewhere.
    pub fn take_over(&mut self, old: &mut Self) {
        std::mem::swap(&mut self.running, &mut old.running);
    }

    pub fn is_awake(&self) -> bool {
        let running = self.running.as_ref();
        running.is_some_and(|running| running.quiet_for.is_some())
    }

    pub fn reset(&mut self) {
        if let Some(running) = &mut self.running {
            running.reset();
        }
    }

    pub fn rewind(&mut self, frames: i64) {
        if let Some(running) = &mut self.running {
            running.processor.rewind(Frames(frames));
            // That part of its silence will come again.
            running.quiet_for = running.quiet_for.map(|quiet_for| quiet_for - frames);
        }
    }

    pub fn process(&mut self, audio: &mut [Frame], sidechain: Option<&[Frame]>, with: &Controls) {
        let Some(running) = &mut self.running else {
            return;
        };
        for mut piece in with.timing.steps() {
            let mut start = with.timing.stream_start + piece.start as i64;
            let mut opens_step = start % STEP as i64 == 0;
            if opens_step {
                running.close_step();
            }

            let is_sounding = |index: &usize| {
                audio[*index] != SILENCE || sidechain.is_some_and(|heard| heard[*index] != SILENCE)
            };
            let first_sound = piece.clone().find(is_sounding);
            if running.quiet_for.is_none() {
                let Some(first) = first_sound else {
                    continue;
                };
                start += (first - piece.start) as i64;
                piece.start = first;
                opens_step = true;
                running.quiet_for = Some(0);
            }

            // A slot that has just been made may begin in the middle of a step.
            if opens_step || self.slopes.len() < self.settings.len() {
                self.slopes.clear();
                for setting in &mut self.settings {
                    self.slopes.push(setting.slope_at(start, with));
                }
            }
            let block = Block {
                start,
                opens_step,
                values: &self.slopes,
                sidechain: sidechain.map(|heard| &heard[piece.clone()]),
                controls: with,
            };
            let audio = &mut audio[piece];
            running.processor.process(audio, &block);
            running.has_sounded |= first_sound.is_some() || peak(audio) > INAUDIBLE;
        }
    }
}
