//! Where a section's bars lie, through its changes of metre. Bars count from 0 here.

use super::current;
use crate::{Metre, SAME_BEAT, TempoError};

/// A stretch of bars in one metre. It lasts until the next begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MetreSpan {
    pub bar: i64,
    pub beat: f64,
    pub metre: Metre,
}

/// One bar of a section.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SectionBar {
    pub index: i64,
    /// The beat on which it starts.
    pub start: f64,
    pub metre: Metre,
}

/// Spans in order. The first starts on beat 0, and also reaches back from there, for a count-in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BarLines {
    pub spans: Vec<MetreSpan>,
}

impl BarLines {
    pub fn new(metre: Metre) -> Self {
        let span = MetreSpan {
            bar: 0,
            beat: 0.0,
            metre,
        };
        Self { spans: vec![span] }
    }

    /// Changes to `metre` from `bar` on. Add changes in order.
    pub fn change(&mut self, bar: i64, metre: Metre) -> Result<(), TempoError> {
        if self.spans.last().is_some_and(|span| span.bar >= bar) {
            return Err(TempoError::MetreOrder((bar + 1) as u32));
        }
        let beat = self.start_of(bar);
        self.spans.push(MetreSpan { bar, beat, metre });
        Ok(())
    }

    pub fn opening_metre(&self) -> Metre {
        self.spans[0].metre
    }

    /// Whether all bars have the same whole number of beats. Then bar lines and grids are plain
    /// multiples, and go on through a loop of any length.
    pub fn is_regular(&self) -> bool {
        self.spans.len() == 1 && self.opening_metre().has_whole_beats()
    }

    /// The beat on which `bar` starts.
    pub fn start_of(&self, bar: i64) -> f64 {
        let span = current(&self.spans, |span| span.bar <= bar);
        span.beat + (bar - span.bar) as f64 * span.metre.bar().0
    }

    /// The bar that `beat` lies in.
    pub fn bar_at(&self, beat: f64) -> SectionBar {
        let span = current(&self.spans, |span| span.beat <= beat + SAME_BEAT);
        let length = span.metre.bar().0;
        let bars = ((beat + SAME_BEAT - span.beat) / length).floor();
        SectionBar {
            index: span.bar.saturating_add(bars as i64),
            start: span.beat + bars * length,
            metre: span.metre,
        }
    }

    /// How many bars start in the first `length` beats.
    pub fn count_in(&self, length: f64) -> i64 {
        self.bar_at(length - 2.0 * SAME_BEAT).index + 1
    }

    /// The latest bar line, up to the start of `bar`, that follows a bar of a broken number of
    /// beats. Grids start afresh there.
    pub fn last_restart(&self, bar: SectionBar) -> Option<f64> {
        if bar.index <= 0 {
            let counts_in_unevenly = bar.index < 0 && !bar.metre.has_whole_beats();
            return counts_in_unevenly.then_some(bar.start);
        }
        let mut end = bar.start;
        for span in self.spans.iter().rev().filter(|span| span.bar < bar.index) {
            if !span.metre.has_whole_beats() {
                return Some(end);
            }
            end = span.beat;
        }
        None
    }

    /// The lines from bar `first` up to bar `end`, moved to start with bar 0.
    pub fn excerpt(&self, first: i64, end: i64) -> Result<Self, TempoError> {
        let mut excerpt = Self::new(current(&self.spans, |span| span.bar <= first).metre);
        for span in &self.spans {
            if first < span.bar && span.bar < end {
                excerpt.change(span.bar - first, span.metre)?;
            }
        }
        Ok(excerpt)
    }
}
