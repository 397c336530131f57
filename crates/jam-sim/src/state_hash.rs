//! A hash of the rules' state that is the same on every platform.

use std::hash::{Hash, Hasher};

/// The two constants of 64-bit FNV-1a. For each byte, `hash = (hash ^ byte) * PRIME`.
const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const PRIME: u64 = 0x100_0000_01b3;

/// Sums up a game's state, to show that two runs ended alike. It is FNV-1a, with every integer widened to 64 bits.
#[derive(Clone, Debug)]
pub struct StateHash {
    pub(crate) sum: u64,
    /// The sum of the rules' cues, for [`add_outcome`](Self::add_outcome).
    pub(crate) cues: Option<u64>,
}

impl Default for StateHash {
    fn default() -> Self {
        Self {
            sum: OFFSET_BASIS,
            cues: None,
        }
    }
}

impl StateHash {
    /// Adds anything hashable. Avoid slices of `usize`, whose bytes differ in a browser.
    pub fn add(&mut self, value: impl Hash) -> &mut Self {
        value.hash(self);
        self
    }

    /// Adds floating-point numbers, bit for bit.
    pub fn add_floats<T: Into<f64>>(&mut self, values: impl IntoIterator<Item = T>) -> &mut Self {
        for value in values {
            self.add(value.into().to_bits());
        }
        self
    }

    /// Adds all that a value's `Debug` prints, so that `#[derive(Debug)]` covers a whole game:
    /// `hash.add_debug(self)`. Floats count to their last bit. Fields' names count too.
    #[doc(alias = "derive")]
    pub fn add_debug(&mut self, value: impl std::fmt::Debug) -> &mut Self {
        self.add(format!("{value:?}"))
    }

    /// Adds a `score`, and all that the rules have played, logged and offered as a best. That is
    /// what a game's hash has by default.
    pub fn add_outcome(&mut self, score: f64) -> &mut Self {
        match self.cues {
            Some(cues) => self.add(cues).add_floats([score]),
            // A recording of the first release ends in the state that it did then.
            None => self,
        }
    }
}

impl Hasher for StateHash {
    fn finish(&self) -> u64 {
        self.sum
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.sum = (self.sum ^ u64::from(byte)).wrapping_mul(PRIME);
        }
    }

    fn write_usize(&mut self, value: usize) {
        self.write(&(value as u64).to_le_bytes());
    }

    fn write_isize(&mut self, value: isize) {
        self.write(&(value as i64).to_le_bytes());
    }
}

/// Sixteen hexadecimal digits.
impl std::fmt::Display for StateHash {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:016x}", self.sum)
    }
}
