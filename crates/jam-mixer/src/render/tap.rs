//! Measuring the mix for the meters.

use crate::Frame;
use crate::meters::{READING_LENGTH, Reading};
use crate::mix::Key;

/// The most levels in a reading: every bus, and the layers of two songs in a cross-fade.
const MAX_LEVELS: usize = 96;
/// How many readings can wait for the mixer: 2.7 s. Later ones are lost.
const QUEUE_CAPACITY: usize = 256;

/// A [`Reading`] of a fixed size, which the audio thread can make.
#[derive(Clone, Copy)]
pub(crate) struct Measured {
    number: i64,
    /// Each with the sum of its squared samples. The first `level_count` are in use.
    energies: [(Key, f32); MAX_LEVELS],
    level_count: usize,
    samples: [f32; READING_LENGTH],
}

impl Measured {
    const EMPTY: Self = Self {
        number: 0,
        energies: [(Key::NONE, 0.0); MAX_LEVELS],
        level_count: 0,
        samples: [0.0; READING_LENGTH],
    };

    pub fn into_reading(self) -> Reading {
        Reading {
            number: self.number,
            energies: self.energies[..self.level_count].to_vec(),
            samples: self.samples.to_vec(),
        }
    }
}

pub(crate) struct Tap {
    current: Measured,
    queue: rtrb::Producer<Measured>,
}

impl Tap {
    /// A tap, and the queue from which its readings come.
    pub fn new() -> (Self, rtrb::Consumer<Measured>) {
        let (queue, readings) = rtrb::RingBuffer::new(QUEUE_CAPACITY);
        let current = Measured::EMPTY;
        (Self { current, queue }, readings)
    }

    /// How many frames from stream frame `start` belong to one reading.
    pub(super) fn room_at(start: i64) -> usize {
        READING_LENGTH - start.rem_euclid(READING_LENGTH as i64) as usize
    }

    /// Adds the energy of `audio`, times `weight`, to a bus or a layer.
    pub(super) fn add_level(&mut self, key: Key, audio: &[Frame], weight: f32) {
        let squares = audio.as_flattened().iter().map(|sample| sample * sample);
        let energy = weight * squares.sum::<f32>();
        let current = &mut self.current;
        let mut known = current.energies[..current.level_count].iter_mut();
        if let Some((_, sum)) = known.find(|(other, _)| *other == key) {
            *sum += energy;
        } else if current.level_count < MAX_LEVELS {
            current.energies[current.level_count] = (key, energy);
            current.level_count += 1;
        }
    }

    /// Adds the whole mix from stream frame `start`, after its levels. It must fit in the reading.
    pub(super) fn add_output(&mut self, audio: &[Frame], start: i64) {
        let room = Self::room_at(start);
        let samples = &mut self.current.samples[READING_LENGTH - room..];
        for (sample, [left, right]) in samples.iter_mut().zip(audio) {
            *sample = (left + right) / 2.0;
        }
        if audio.len() == room {
            self.current.number = start.div_euclid(READING_LENGTH as i64);
            // If nobody reads them, nobody misses one.
            let _ = self.queue.push(self.current);
            self.current = Measured::EMPTY;
        }
    }
}
