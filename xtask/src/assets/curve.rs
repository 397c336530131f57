//! A value that changes over time, written as text in a recipe.

use serde::Deserialize;

/// A first value, then `SECONDS:VALUE` points, as in `"F4 0.1:Bb4 0.3:900"`. The last value holds.
///
/// A note's name stands for its frequency in hertz.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Curve {
    /// Seconds and value. Never empty, and the times rise from 0.
    points: Vec<(f64, f64)>,
}

impl Curve {
    /// The value at `time`, on straight lines between the points.
    pub fn level(&self, time: f64) -> f64 {
        let (from, to, share) = self.span(time);
        from + (to - from) * share
    }

    /// The value at `time`, moving by equal ratios between the points, which is heard as an even glide.
    pub fn hz(&self, time: f64) -> f64 {
        let (from, to, share) = self.span(time);
        from * (to / from).powf(share)
    }

    /// The values on either side of `time`, and how far it lies between them.
    fn span(&self, time: f64) -> (f64, f64, f64) {
        let next = self.points.partition_point(|&(at, _)| at <= time).max(1);
        let (start, from) = self.points[next - 1];
        self.points
            .get(next)
            .map_or((from, from, 0.0), |&(end, to)| {
                (from, to, (time - start) / (end - start))
            })
    }
}

impl TryFrom<String> for Curve {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let point = |word: &str| {
            let (time, value) = word.split_once(':').unwrap_or(("0", word));
            Some((
                time.parse().ok()?,
                value.parse().ok().or_else(|| note_hz(value))?,
            ))
        };
        text.split_whitespace()
            .map(point)
            .collect::<Option<Vec<(f64, f64)>>>()
            .filter(|points| points.first().is_some_and(|first| first.0 == 0.0))
            .filter(|points| points.is_sorted_by(|a, b| a.0 < b.0))
            .map(|points| Self { points })
            .ok_or_else(|| format!("\"{text}\" is not a curve. Write a value, then SECONDS:VALUE with rising times."))
    }
}

/// The equal-tempered frequency of a name such as `A4`, `Bb3` or `F#5`.
fn note_hz(name: &str) -> Option<f64> {
    let (letter, rest) = name.split_at_checked(1)?;
    let above_c = "C D EF G A B".find(letter)? as f64;
    let (accidental, octave) = match rest.split_at_checked(1)? {
        ("b", octave) => (-1.0, octave),
        ("#", octave) => (1.0, octave),
        _ => (0.0, rest),
    };
    let octave = f64::from(octave.parse::<u8>().ok()?);
    Some(440.0 * (octave - 4.0 + (above_c + accidental - 9.0) / 12.0).exp2())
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
        assert_eq!(
            [rising.level(1.0), rising.hz(1.0), rising.hz(9.0)],
            [250.0, 200.0, 400.0]
        );
    }

    #[test]
    fn malformed_curves_are_refused() {
        for text in ["", "H4", "1 2", "0.5:1", "0 2:1 1:0"] {
            assert!(curve(text).is_err(), "{text}");
        }
    }
}
