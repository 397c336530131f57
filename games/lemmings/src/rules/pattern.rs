//! A set of beats that repeats for ever.

use jam_engine::prelude::*;
use std::hash::{Hash, Hasher};

/// The beats on which something happens: a lily pad is up, or a line of cars steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// Bit `n` stands for beat `n`.
    bits: u128,
    /// The beats after which it repeats.
    length: u8,
}

impl Pattern {
    pub const NEVER: Self = Self::of_four(0b0000);
    pub const ALWAYS: Self = Self::of_four(0b1111);
    /// The most beats that one can have.
    pub const LONGEST: usize = u128::BITS as usize;

    /// A pattern of four beats. The lowest bit is beat 0.
    pub const fn of_four(bits: u8) -> Self {
        Self {
            bits: bits as u128,
            length: 4,
        }
    }

    /// The beats below `length` for which `has` holds, as a pattern that is as short as can be.
    pub fn from_fn(length: usize, has: impl Fn(usize) -> bool) -> Self {
        let repeats_after = |period: &usize| {
            length.is_multiple_of(*period) && (0..length).all(|at| has(at) == has(at % period))
        };
        let period = (1..=length).find(repeats_after).unwrap_or(1);
        let bits = (0..period).filter(|&beat| has(beat)).map(|beat| 1 << beat);
        match bits.sum() {
            0 => Self::NEVER,
            1 if period == 1 => Self::ALWAYS,
            bits => Self {
                bits,
                length: period as u8,
            },
        }
    }

    pub fn length(self) -> i64 {
        self.length.into()
    }

    /// How many beats of each repeat it has.
    pub fn count(self) -> i64 {
        self.bits.count_ones().into()
    }

    pub fn has(self, beat: i64) -> bool {
        (self.bits >> beat.rem_euclid(self.length())) & 1 == 1
    }

    /// How many it has from beat 0 up to and including `beat`. Before beat 0 this counts down.
    pub fn count_until(self, beat: i64) -> i64 {
        let repeats = beat.div_euclid(self.length());
        let up_to_beat = u128::MAX >> (Self::LONGEST as i64 - 1 - beat.rem_euclid(self.length()));
        repeats * self.count() + i64::from((self.bits & up_to_beat).count_ones())
    }

    /// The same pattern, `beats` later.
    pub fn delayed(self, beats: u8) -> Self {
        let moved = (0..self.length()).filter(|beat| self.has(beat - i64::from(beats)));
        Self {
            bits: moved.map(|beat| 1 << beat).sum(),
            ..self
        }
    }
}

/// The least number of beats in which each of `cycles` comes round.
pub fn common_cycle(cycles: impl IntoIterator<Item = i64>) -> i64 {
    let mut common = 1;
    for cycle in cycles {
        let step = common;
        while common % cycle != 0 {
            common += step;
        }
    }
    common
}

/// A rhythm that repeats after `length` beats, and has those for which `has` holds.
pub fn rhythm_of(length: i64, has: impl Fn(i64) -> bool) -> Rhythm {
    let mark = |beat| if has(beat) { 'x' } else { '.' };
    let marks: String = (0..length).map(mark).collect();
    Rhythm::pattern(&marks, Beats(1.0))
}

/// A pattern of four beats hashes as one byte, as it did in the first release.
impl Hash for Pattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let bytes = self.bits.to_le_bytes();
        for byte in &bytes[..usize::from(self.length).div_ceil(8)] {
            byte.hash(state);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_waltzs_first_beats_are_found_and_counted_on_both_sides_of_zero() {
        let ones = Pattern::from_fn(72, |beat| beat % 3 == 0);

        assert_eq!((ones.length(), ones.count()), (3, 1));
        let counts = [-4, -3, -1, 0, 2, 3].map(|beat| ones.count_until(beat));
        assert_eq!(counts, [-1, 0, 0, 1, 1, 2]);
        assert!(ones.delayed(1).has(4) && !ones.delayed(1).has(3));
    }
}
