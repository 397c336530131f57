//! One part of a song, such as a verse or a fill.

use super::tempo_curve::checked_bpm;
use super::{BarLines, TempoCurve};
use crate::{Beats, Metre, Seconds, TempoError};

/// What can follow a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Section(usize),
    /// The song ends.
    End,
}

impl Next {
    pub fn section(self) -> Option<usize> {
        match self {
            Self::Section(index) => Some(index),
            Self::End => None,
        }
    }
}

/// A named moment in a section.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub name: String,
    pub beat: Beats,
}

/// Music with a tempo and a metre of its own. Its beats and its bars count from its own start.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    /// `None` for the whole of a song that does not branch.
    pub name: Option<String>,
    /// Where its beat 0 lies in its audio files.
    pub offset: Seconds,
    /// What follows it, one of which is picked at random. If there is nothing, it repeats.
    pub then: Vec<Next>,
    /// How much of its audio comes before beat 0, and overlaps the music before.
    pub pickup: Beats,
    /// In order of their beats.
    pub markers: Vec<Marker>,
    /// `None` if it goes on for ever.
    pub(crate) length: Option<Beats>,
    pub(crate) tempo: TempoCurve,
    pub(crate) bars: BarLines,
}

impl Section {
    /// A steady tempo in 4/4, with no end.
    pub fn new(bpm: f64) -> Result<Self, TempoError> {
        Ok(Self::of_tempo(TempoCurve::steady(checked_bpm(bpm)?)?))
    }

    /// The same with a chart's tempos, however slow or fast. Each has its beat, and the first is on 0.
    pub fn with_any_tempos(tempos: &[(f64, f64)]) -> Result<Self, TempoError> {
        let mut tempo = TempoCurve::steady(tempos[0].1)?;
        for &(beat, bpm) in &tempos[1..] {
            tempo.change(beat, bpm, false)?;
        }
        Ok(Self::of_tempo(tempo))
    }

    pub(crate) fn of_tempo(tempo: TempoCurve) -> Self {
        Self {
            name: None,
            offset: Seconds(0.0),
            then: Vec::new(),
            pickup: Beats(0.0),
            markers: Vec::new(),
            length: None,
            tempo,
            bars: BarLines::new(Metre::default()),
        }
    }

    /// A section with no end that keeps this one's opening tempo and metre.
    pub fn opening(&self) -> Self {
        let tempo = TempoCurve::steady(self.tempo.bpm_at(0.0));
        let mut section = Self::of_tempo(tempo.expect("its tempo was checked"));
        section.set_metre(self.opening_metre());
        section
    }

    /// Sets the opening metre, and drops any change of metre.
    pub fn set_metre(&mut self, metre: Metre) {
        self.bars = BarLines::new(metre);
    }

    /// Changes the metre from `bar` on, counted from 1. Add changes in order.
    pub fn change_metre(&mut self, bar: u32, metre: Metre) -> Result<(), TempoError> {
        self.bars.change(i64::from(bar) - 1, metre)?;
        self.check_changes_are_reached()
    }

    /// Makes the tempo `bpm` from `beat` on: at once, or by a ramp from the change before. Add
    /// changes in order.
    pub fn change_tempo(&mut self, beat: Beats, bpm: f64, is_ramp: bool) -> Result<(), TempoError> {
        self.tempo.change(beat.0, checked_bpm(bpm)?, is_ramp)?;
        self.check_changes_are_reached()
    }

    /// Sets where beat 0 lies in the audio files, within the limits of a manifest.
    pub fn set_offset(&mut self, offset: Seconds) -> Result<(), TempoError> {
        if !(-60.0..=1200.0).contains(&offset.0) {
            return Err(TempoError::Offset(offset.to_millis()));
        }
        self.offset = offset;
        Ok(())
    }

    pub fn set_length(&mut self, length: Beats) -> Result<(), TempoError> {
        // A fill may be shorter than a beat. A whole song may not.
        let shortest = if self.name.is_some() { 0.125 } else { 1.0 };
        if !(shortest..=100_000.0).contains(&length.0) {
            return Err(TempoError::Loop(length.0));
        }
        self.length = Some(length);
        self.check_changes_are_reached()
    }

    /// Drops the changes of tempo and metre that lie past `length`.
    pub fn forget_changes_from(&mut self, length: Beats) {
        self.tempo
            .spans
            .retain(|span| span.beat == 0.0 || span.beat < length.0);
        self.bars
            .spans
            .retain(|span| span.bar == 0 || span.beat < length.0);
    }

    /// Whether each beat falls at the same time in both.
    pub fn has_timing_of(&self, other: &Self) -> bool {
        self.offset == other.offset && self.tempo == other.tempo
    }

    /// Makes the song end at `length`, where its audio does. Changes may be written past there.
    pub fn end_at(&mut self, length: Beats) {
        self.length = Some(length.max(Beats(0.125)));
        self.then = vec![Next::End];
    }

    /// `bars` of its bars from `first_bar` on, counted from 1, as a section in the same files.
    pub fn excerpt(&self, name: &str, first_bar: u32, bars: u32) -> Result<Self, TempoError> {
        let first_bar = i64::from(first_bar) - 1;
        let end_bar = first_bar + i64::from(bars);
        let first = self.bars.start_of(first_bar);
        let end = self.bars.start_of(end_bar);
        let mut excerpt = Self {
            name: Some(name.to_owned()),
            offset: self.offset + self.seconds_at(Beats(first)),
            bars: self.bars.excerpt(first_bar, end_bar)?,
            ..Self::of_tempo(self.tempo.excerpt(first, end)?)
        };
        excerpt.set_length(Beats(end - first))?;
        Ok(excerpt)
    }

    pub fn length(&self) -> Option<Beats> {
        self.length
    }

    pub fn opening_metre(&self) -> Metre {
        self.bars.opening_metre()
    }

    /// Whether all its bars have the same whole number of beats.
    pub fn has_regular_bars(&self) -> bool {
        self.bars.is_regular()
    }

    /// The beat on which `bar`, counted from 1, starts.
    pub fn start_of_bar(&self, bar: u32) -> Beats {
        Beats(self.bars.start_of(i64::from(bar) - 1))
    }

    /// The number of the bar that `beat` lies in, counted from 1.
    pub fn bar_at(&self, beat: Beats) -> i64 {
        self.bars.bar_at(beat.0).index + 1
    }

    /// The bar line nearest to `beat`.
    pub fn nearest_bar_line(&self, beat: Beats) -> Beats {
        let bar = self.bars.bar_at(beat.0);
        let length = bar.metre.bar().0;
        Beats(bar.start + ((beat.0 - bar.start) / length).round() * length)
    }

    pub fn bpm_at(&self, beat: Beats) -> f64 {
        self.tempo.bpm_at(beat.0)
    }

    /// The time from beat 0 to `beat`, at speed 1.
    pub fn seconds_at(&self, beat: Beats) -> Seconds {
        Seconds(self.tempo.seconds_at(beat.0))
    }

    /// The beat that lies `seconds` after beat 0, at speed 1.
    pub fn beat_at(&self, seconds: Seconds) -> Beats {
        Beats(self.tempo.beat_at(seconds.0, 0.0))
    }

    /// How long it lasts at speed 1, if it has an end.
    pub fn duration(&self) -> Option<Seconds> {
        self.length.map(|length| self.seconds_at(length))
    }

    pub fn pickup_duration(&self) -> Seconds {
        -self.seconds_at(-self.pickup)
    }

    /// Its length, if it repeats until it is told otherwise.
    pub fn loop_length(&self) -> Option<Beats> {
        self.length.filter(|_| self.then.is_empty())
    }

    fn check_changes_are_reached(&self) -> Result<(), TempoError> {
        let Some(Beats(length)) = self.length else {
            return Ok(());
        };
        if let Some(beat) = self.tempo.change_past(length) {
            return Err(TempoError::ChangePastLoop(beat));
        }
        match self.bars.spans.iter().find(|span| span.beat >= length) {
            Some(span) => Err(TempoError::MetrePastEnd(span.bar as u32 + 1)),
            None => Ok(()),
        }
    }
}
