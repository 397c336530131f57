//! A value that changes over time, written as text in a recipe.

use serde::Deserialize;

/// The pitch that all others are tuned from.
pub const A4_HZ: f64 = 440.0;
pub const SEMITONES_PER_OCTAVE: f64 = 12.0;

/// A first value, then `SECONDS:VALUE` points, as in `"F4 0.1:Bb4 0.3:900"`. The last value holds.
///
/// A note's name stands for its frequency in hertz.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Curve {
    /// Never empty, and the times rise from 0.
    points: Vec<Point>,
}

#[derive(Debug)]
struct Point {
    /// In seconds.
    time: f64,
    value: f64,
}

/// Where a time lies between two points of a curve.
struct Between {
    from: f64,
    to: f64,
    /// 0 at the earlier point, and 1 at the later.
    share: f64,
}

impl Curve {
    /// The value at `time`, by linear interpolation.
    pub fn level(&self, time: f64) -> f64 {
        let Between { from, to, share } = self.locate(time);
        from + (to - from) * share
    }

    /// The value at `time`, by exponential interpolation. A pitch that moves by equal ratios is
    /// heard as an even glide.
    pub fn hz(&self, time: f64) -> f64 {
        let Between { from, to, share } = self.locate(time);
        from * (to / from).powf(share)
    }

    fn locate(&self, time: f64) -> Between {
        let passed = self.points.partition_point(|point| point.time <= time);
        let index = passed.saturating_sub(1);
        let earlier = &self.points[index];
        match self.points.get(index + 1) {
            Some(later) => Between {
                from: earlier.value,
                to: later.value,
                share: (time - earlier.time) / (later.time - earlier.time),
            },
            None => Between {
                from: earlier.value,
                to: earlier.value,
                share: 0.0,
            },
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let mut points = Vec::new();
        for word in text.split_whitespace() {
            points.push(Point::parse(word)?);
        }
        let starts_at_zero = points.first()?.time == 0.0;
        let times_rise = points.is_sorted_by(|a, b| a.time < b.time);
        if !starts_at_zero || !times_rise {
            return None;
        }
        Some(Self { points })
    }
}

impl Point {
    /// Parses `SECONDS:VALUE`, or a `VALUE` alone, which is at time 0.
    fn parse(word: &str) -> Option<Self> {
        let (time, value) = word.split_once(':').unwrap_or(("0", word));
        Some(Self {
            time: time.parse().ok()?,
            value: value.parse().ok().or_else(|| note_hz(value))?,
        })
    }
}

impl TryFrom<String> for Curve {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| {
            format!(
                "\"{text}\" is not a curve. Write a value, then SECONDS:VALUE with rising times."
            )
        })
    }
}

/// The frequency of a name such as `A4`, `Bb3` or `F#5`. In equal temperament it is
/// `440 * 2^(octaves above A4)`.
fn note_hz(name: &str) -> Option<f64> {
    /// A letter's position here is its number of semitones above C. The spaces are the black keys.
    const KEYBOARD: &str = "C D EF G A B";
    const A_ABOVE_C: f64 = 9.0;

    let (letter, rest) = name.split_at_checked(1)?;
    let above_c = KEYBOARD.find(letter)? as f64;
    let (accidental, octave) = match rest.split_at_checked(1)? {
        ("b", octave) => (-1.0, octave),
        ("#", octave) => (1.0, octave),
        _ => (0.0, rest),
    };
    let octave = f64::from(octave.parse::<u8>().ok()?);

    let semitones_above_a = above_c + accidental - A_ABOVE_C;
    let octaves_above_a4 = octave - 4.0 + semitones_above_a / SEMITONES_PER_OCTAVE;
    Some(A4_HZ * octaves_above_a4.exp2())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(text: &str) -> Result<Curve, String> {
        text.to_owned().try_into()
    }

    #[test]
    fn notes_are_equal_tempered_from_a_440() {
        for (name, hz) in [
            ("A4", 440.0),
            ("Bb4", 466.16),
            ("D5", 587.33),
            ("F#2", 92.5),
        ] {
            assert!((note_hz(name).unwrap() - hz).abs() < 0.01, "{name}");
        }
    }

    #[test]
    fn a_level_moves_by_equal_steps_and_a_pitch_by_equal_ratios() {
        let rising = curve("100 2:400").unwrap();

        assert_eq!(rising.level(1.0), 250.0);
        assert_eq!(rising.hz(1.0), 200.0);
        assert_eq!(rising.hz(9.0), 400.0);
    }

    #[test]
    fn malformed_curves_are_refused() {
        for text in ["", "H4", "1 2", "0.5:1", "0 2:1 1:0"] {
            assert!(curve(text).is_err(), "{text}");
        }
    }
}
