//! A section's tempo: from its beats to seconds and back, in closed form.
//!
//! In a ramp the tempo changes by the same amount with every beat, so it is a straight line over a
//! DAW's bars: `bpm(b) = bpm₀ + slope · b`. A beat lasts `60 / bpm`, and summing that gives
//!
//! ```text
//! seconds(b) = 60 / slope · ln(1 + slope · b / bpm₀)
//! b(seconds) = bpm₀ / slope · (exp(slope · seconds / 60) − 1)
//! ```
//!
//! `libm` works these out, so that every platform gets the same bits.

use super::current;
use crate::TempoError;

/// Anything slower is a stop, and anything faster a warp.
const FELT_TEMPOS: std::ops::RangeInclusive<f64> = 5.0..=10_000.0;

/// A stretch of steady or evenly changing tempo. It lasts until the next begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TempoSpan {
    pub beat: f64,
    /// Since beat 0.
    pub seconds: f64,
    /// The tempo at its start.
    pub bpm: f64,
    /// How much the tempo rises with each beat.
    pub slope: f64,
}

impl TempoSpan {
    /// Before its start a span keeps its opening tempo, which is what a count-in has.
    fn is_steady_at(&self, distance: f64) -> bool {
        self.slope == 0.0 || distance <= 0.0
    }

    /// How long its first `beats` take.
    fn seconds_for(&self, beats: f64) -> f64 {
        if self.is_steady_at(beats) {
            beats * 60.0 / self.bpm
        } else {
            60.0 / self.slope * libm::log1p(self.slope * beats / self.bpm)
        }
    }

    /// How many beats pass in its first `seconds`.
    fn beats_in(&self, seconds: f64) -> f64 {
        if self.is_steady_at(seconds) {
            seconds * self.bpm / 60.0
        } else {
            self.bpm / self.slope * libm::expm1(self.slope * seconds / 60.0)
        }
    }
}

/// Spans in order. The first starts on beat 0, and the last is steady.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TempoCurve {
    pub spans: Vec<TempoSpan>,
}

/// The tempos that can be written by hand.
pub(super) fn checked_bpm(bpm: f64) -> Result<f64, TempoError> {
    if (20.0..=1000.0).contains(&bpm) {
        Ok(bpm)
    } else {
        Err(TempoError::Bpm(bpm))
    }
}

/// A chart can have any tempo at all. That is how it stops, or leaps over some beats.
fn any_bpm(bpm: f64) -> Result<f64, TempoError> {
    if (1e-12..=1e12).contains(&bpm) {
        Ok(bpm)
    } else {
        Err(TempoError::Bpm(bpm))
    }
}

impl TempoCurve {
    pub fn steady(bpm: f64) -> Result<Self, TempoError> {
        let span = TempoSpan {
            beat: 0.0,
            seconds: 0.0,
            bpm: any_bpm(bpm)?,
            slope: 0.0,
        };
        Ok(Self { spans: vec![span] })
    }

    /// Makes the tempo `bpm` from `beat` on: at once, or by a ramp from the change before.
    pub fn change(&mut self, beat: f64, bpm: f64, is_ramp: bool) -> Result<(), TempoError> {
        let last = self.spans.last_mut().expect("a curve has a span");
        if !beat.is_finite() || beat <= last.beat {
            return Err(TempoError::ChangeOrder(beat));
        }
        let bpm = any_bpm(bpm)?;
        if is_ramp {
            last.slope = (bpm - last.bpm) / (beat - last.beat);
        }
        let seconds = last.seconds + last.seconds_for(beat - last.beat);
        self.spans.push(TempoSpan {
            beat,
            seconds,
            bpm,
            slope: 0.0,
        });
        Ok(())
    }

    /// The first change that music of `length` beats never reaches. A ramp may end on its end.
    pub fn change_past(&self, length: f64) -> Option<f64> {
        let is_past = |pair: &&[TempoSpan]| {
            let ends_a_ramp = pair[0].slope != 0.0;
            pair[1].beat > length || (pair[1].beat == length && !ends_a_ramp)
        };
        self.spans.windows(2).find(is_past).map(|pair| pair[1].beat)
    }

    /// The curve from beat `first` to beat `end`, moved to start on beat 0.
    pub fn excerpt(&self, first: f64, end: f64) -> Result<Self, TempoError> {
        let mut excerpt = Self::steady(self.exact_bpm_at(first))?;
        let mut before = self.span_at(first);
        for &span in &self.spans {
            if first < span.beat && span.beat < end {
                excerpt.change(span.beat - first, span.bpm, before.slope != 0.0)?;
                before = span;
            }
        }
        if before.slope != 0.0 {
            let last_bpm = before.bpm + before.slope * (end - before.beat);
            excerpt.change(end - first, last_bpm, true)?;
        }
        Ok(excerpt)
    }

    /// The tempo that is felt at `beat`. In a stop or a warp, that is the one which follows.
    pub fn bpm_at(&self, beat: f64) -> f64 {
        let bpm = self.exact_bpm_at(beat);
        if FELT_TEMPOS.contains(&bpm) {
            return bpm;
        }
        let later = &self.spans[self.spans.partition_point(|span| span.beat <= beat)..];
        let mut tempos = later.iter().map(|span| span.bpm);
        tempos.find(|bpm| FELT_TEMPOS.contains(bpm)).unwrap_or(bpm)
    }

    fn exact_bpm_at(&self, beat: f64) -> f64 {
        let span = self.span_at(beat);
        if span.is_steady_at(beat - span.beat) {
            span.bpm
        } else {
            span.bpm + span.slope * (beat - span.beat)
        }
    }

    /// The time from beat 0 to `beat`.
    pub fn seconds_at(&self, beat: f64) -> f64 {
        let span = if beat < 0.0 {
            self.count_in()
        } else {
            self.span_at(beat)
        };
        span.seconds + span.seconds_for(beat - span.beat)
    }

    /// The beat at `seconds`, if beat 0 is numbered `first_number`. That is added here, and first,
    /// because the order of the sum decides the last bit, and recordings depend on it.
    pub fn beat_at(&self, seconds: f64, first_number: f64) -> f64 {
        let span = match seconds < 0.0 {
            true => self.count_in(),
            false => current(&self.spans, |span| span.seconds <= seconds),
        };
        first_number + span.beat + span.beats_in(seconds - span.seconds)
    }

    /// What reaches back before beat 0: the opening tempo, even if the music opens with a stop.
    fn count_in(&self) -> TempoSpan {
        TempoSpan {
            bpm: self.bpm_at(0.0),
            ..self.spans[0]
        }
    }

    fn span_at(&self, beat: f64) -> TempoSpan {
        current(&self.spans, |span| span.beat <= beat)
    }
}
