//! Time signatures.

use crate::{Beats, TempoError};
use std::fmt;
use std::str::FromStr;

/// A time signature, such as 7/8. A beat is always a quarter note, so a bar of 7/8 is 3.5 beats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "meter", alias = "TimeSignature")]
pub struct Metre {
    numerator: u32,
    denominator: u32,
}

impl Metre {
    /// `numerator` notes to the bar, from 1 to 64, each a `denominator`th of a whole note: 1, 2, 4,
    /// 8, 16 or 32.
    pub fn new(numerator: u32, denominator: u32) -> Result<Self, TempoError> {
        if !(1..=64).contains(&numerator) || !denominator.is_power_of_two() || denominator > 32 {
            return Err(TempoError::Metre(format!("{numerator}/{denominator}")));
        }
        Ok(Self {
            numerator,
            denominator,
        })
    }

    /// The upper number.
    pub fn numerator(self) -> u32 {
        self.numerator
    }

    /// The lower number.
    pub fn denominator(self) -> u32 {
        self.denominator
    }

    /// The length of a bar.
    pub fn bar(self) -> Beats {
        Beats(f64::from(4 * self.numerator) / f64::from(self.denominator))
    }

    /// Whether a bar is a whole number of beats, as in 3/4 and 6/8 but not in 7/8.
    pub(crate) fn has_whole_beats(self) -> bool {
        (4 * self.numerator).is_multiple_of(self.denominator)
    }
}

/// 4/4.
impl Default for Metre {
    fn default() -> Self {
        Self {
            numerator: 4,
            denominator: 4,
        }
    }
}

/// Reads `"7/8"`, with or without spaces.
impl FromStr for Metre {
    type Err = TempoError;

    fn from_str(text: &str) -> Result<Self, TempoError> {
        let error = || TempoError::Metre(text.to_owned());
        let number = |digits: &str| digits.trim().parse().map_err(|_| error());
        let (numerator, denominator) = text.split_once('/').ok_or_else(error)?;
        Self::new(number(numerator)?, number(denominator)?)
    }
}

impl fmt::Display for Metre {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.numerator, self.denominator)
    }
}
