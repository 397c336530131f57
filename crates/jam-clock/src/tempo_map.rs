//! Where a song's beats fall on the timeline.
//!
//! Two piecewise-linear steps lie between a beat and its time. Tempo changes give its *song time*: its place in
//! the recording with the loop unrolled. Speed changes then place song time on the timeline.

use crate::{Beats, Frames, Seconds};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A value that makes no sense in a [`TempoMap`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TempoError {
    /// The tempo is out of range.
    #[error("a tempo of {0} bpm is out of range: use 20 to 1000")]
    Bpm(f64),
    /// The bar's length is out of range.
    #[error("{0} beats in a bar is out of range: use 1 to 64")]
    BeatsPerBar(u32),
    /// The first beat lies too far from the start of the recording.
    #[error("an offset of {0} ms is out of range: use -60000 to 1200000")]
    Offset(f64),
    /// The loop is too short or too long.
    #[error("a loop of {0} beats is out of range: use 1 to 100000")]
    Loop(f64),
    /// A tempo change is out of order.
    #[error("a tempo change at beat {0} must come after beat 0 and after the change before it")]
    ChangeOrder(f64),
    /// A tempo change would never be reached.
    #[error("a tempo change at beat {0} lies past the end of the loop")]
    ChangePastLoop(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct TempoSpan {
    beat: f64,
    /// Since the first beat, at speed 1.
    seconds: f64,
    bpm: f64,
}

/// A stretch of the timeline over which a song keeps one speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpeedSpan {
    /// When it starts.
    pub time: Seconds,
    /// The song time at which it starts.
    pub song_time: Seconds,
    /// Seconds of song played in each second of the timeline.
    pub speed: f64,
}

/// A song's tempo, metre, first beat, loop and speed changes, placed on the timeline.
///
/// Every answer is worked out from the song's start, so no error adds up. Before the first beat the opening tempo
/// and speed are extended backwards, and beats are negative.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TempoMap {
    tempos: Vec<TempoSpan>,
    beats_per_bar: u32,
    offset: Seconds,
    loop_beats: Option<Beats>,
    speeds: Vec<SpeedSpan>,
}

/// 120 bpm in four, from time 0.
impl Default for TempoMap {
    fn default() -> Self {
        Self {
            tempos: vec![TempoSpan {
                beat: 0.0,
                seconds: 0.0,
                bpm: 120.0,
            }],
            beats_per_bar: 4,
            offset: Seconds(0.0),
            loop_beats: None,
            speeds: vec![SpeedSpan {
                time: Seconds(0.0),
                song_time: Seconds(0.0),
                speed: 1.0,
            }],
        }
    }
}

/// The last of `spans` that has started, or else the first.
fn current<T: Copy>(spans: &[T], started: impl Fn(&T) -> bool) -> T {
    spans[spans.partition_point(started).saturating_sub(1)]
}

fn checked_bpm(bpm: f64) -> Result<f64, TempoError> {
    (20.0..=1000.0)
        .contains(&bpm)
        .then_some(bpm)
        .ok_or(TempoError::Bpm(bpm))
}

impl TempoMap {
    /// The speeds at which a song can play.
    pub const SPEEDS: RangeInclusive<f64> = 0.5..=2.0;

    /// A steady tempo in four that starts at time 0 and does not loop.
    pub fn new(bpm: f64) -> Result<Self, TempoError> {
        let mut map = Self::default();
        map.tempos[0].bpm = checked_bpm(bpm)?;
        Ok(map)
    }

    /// Sets the metre.
    pub fn with_beats_per_bar(self, beats_per_bar: u32) -> Result<Self, TempoError> {
        if !(1..=64).contains(&beats_per_bar) {
            return Err(TempoError::BeatsPerBar(beats_per_bar));
        }
        Ok(Self {
            beats_per_bar,
            ..self
        })
    }

    /// Sets where the first beat lies in the recording. What comes before it plays once.
    pub fn with_offset(self, offset: Seconds) -> Result<Self, TempoError> {
        if !(-60.0..=1200.0).contains(&offset.0) {
            return Err(TempoError::Offset(offset.to_millis()));
        }
        Ok(Self { offset, ..self })
    }

    /// Makes the song return to its first beat after `length`.
    pub fn with_loop(self, length: Beats) -> Result<Self, TempoError> {
        if !(1.0..=100_000.0).contains(&length.0) {
            return Err(TempoError::Loop(length.0));
        }
        match self.tempos.iter().find(|span| span.beat >= length.0) {
            Some(span) => Err(TempoError::ChangePastLoop(span.beat)),
            None => Ok(Self {
                loop_beats: Some(length),
                ..self
            }),
        }
    }

    /// Adds a change of tempo that is written in the music, and so repeats in each loop. Add them in order.
    pub fn with_tempo_change(mut self, beat: Beats, bpm: f64) -> Result<Self, TempoError> {
        if !beat.0.is_finite() || self.tempos.iter().any(|span| span.beat >= beat.0) {
            return Err(TempoError::ChangeOrder(beat.0));
        }
        if self.loop_beats.is_some_and(|length| beat >= length) {
            return Err(TempoError::ChangePastLoop(beat.0));
        }
        self.tempos.push(TempoSpan {
            beat: beat.0,
            seconds: self.first_pass(beat.0),
            bpm: checked_bpm(bpm)?,
        });
        Ok(self)
    }

    /// Starts the recording on the frame nearest `time`, at `speed`. Planned speed changes are dropped.
    ///
    /// The speed is kept within [`SPEEDS`](Self::SPEEDS).
    #[must_use]
    pub fn starting_at(self, time: Seconds, speed: f64) -> Self {
        let first = SpeedSpan {
            time: time.to_frames().to_seconds(),
            song_time: Seconds(0.0),
            speed: playable(speed),
        };
        Self {
            speeds: vec![first],
            ..self
        }
    }

    /// Plays at `speed` from `beat` on, replacing the changes planned from there. Earlier beats keep their times.
    ///
    /// The speed is kept within [`SPEEDS`](Self::SPEEDS).
    pub fn set_speed(&mut self, beat: Beats, speed: f64) {
        let song_time = self.song_time_of(beat).max(Seconds(0.0));
        let span = SpeedSpan {
            time: self.time_of_song_time(song_time),
            song_time,
            speed: playable(speed),
        };
        self.speeds.retain(|earlier| earlier.song_time < song_time);
        if self
            .speeds
            .last()
            .is_none_or(|last| last.speed != span.speed)
        {
            self.speeds.push(span);
        }
    }

    /// When the recording's first frame plays.
    pub fn start(&self) -> Seconds {
        self.speeds[0].time
    }

    /// The metre.
    pub fn beats_per_bar(&self) -> u32 {
        self.beats_per_bar
    }

    /// The length of a bar.
    pub fn bar(&self) -> Beats {
        Beats(self.beats_per_bar.into())
    }

    /// Where the first beat lies in the recording.
    pub fn offset(&self) -> Seconds {
        self.offset
    }

    /// The length of the loop, if the song has one.
    pub fn loop_length(&self) -> Option<Beats> {
        self.loop_beats
    }

    /// The written tempo at `beat`, whatever the speed.
    pub fn bpm_at(&self, beat: Beats) -> f64 {
        let (_, within) = split(beat.0, self.loop_beats.map(f64::from));
        current(&self.tempos, |span| span.beat <= within).bpm
    }

    /// The speed at `time`.
    pub fn speed_at(&self, time: Seconds) -> f64 {
        current(&self.speeds, |span| span.time <= time).speed
    }

    /// Every speed that the song has had or is planned to have, in order. Never empty.
    pub fn speed_spans(&self) -> &[SpeedSpan] {
        &self.speeds
    }

    /// When `beat` is heard.
    pub fn time_of(&self, beat: Beats) -> Seconds {
        self.time_of_song_time(self.song_time_of(beat))
    }

    /// The frame nearest to `beat`.
    pub fn frame_of(&self, beat: Beats) -> Frames {
        self.time_of(beat).to_frames()
    }

    /// The beat heard at `time`.
    pub fn beat_at(&self, time: Seconds) -> Beats {
        self.beat_at_song_time(self.song_time_at(time))
    }

    /// How long the beat that starts at `beat` lasts, in real time.
    pub fn beat_length(&self, beat: Beats) -> Seconds {
        self.time_of(beat + Beats(1.0)) - self.time_of(beat)
    }

    /// Where `beat` lies in the recording, with the loop unrolled.
    pub fn song_time_of(&self, beat: Beats) -> Seconds {
        let (loops, within) = split(beat.0, self.loop_beats.map(f64::from));
        self.offset + Seconds(loops * self.loop_seconds().unwrap_or(0.0) + self.first_pass(within))
    }

    /// The beat at a place in the recording, with the loop unrolled.
    pub fn beat_at_song_time(&self, song_time: Seconds) -> Beats {
        let (loops, within) = split((song_time - self.offset).0, self.loop_seconds());
        let span = current(&self.tempos, |span| span.seconds <= within);
        Beats(
            loops * self.loop_beats.map_or(0.0, f64::from)
                + span.beat
                + (within - span.seconds) * span.bpm / 60.0,
        )
    }

    /// The place in the recording, with the loop unrolled, that is heard at `time`.
    pub fn song_time_at(&self, time: Seconds) -> Seconds {
        let span = current(&self.speeds, |span| span.time <= time);
        span.song_time + (time - span.time) * span.speed
    }

    /// When a place in the recording, with the loop unrolled, is heard.
    pub fn time_of_song_time(&self, song_time: Seconds) -> Seconds {
        let span = current(&self.speeds, |span| span.song_time <= song_time);
        span.time + (song_time - span.song_time) / span.speed
    }

    fn first_pass(&self, beat: f64) -> f64 {
        let span = current(&self.tempos, |span| span.beat <= beat);
        span.seconds + (beat - span.beat) * 60.0 / span.bpm
    }

    fn loop_seconds(&self) -> Option<f64> {
        self.loop_beats.map(|length| self.first_pass(length.0))
    }
}

/// Whole loops done, and the rest.
fn split(position: f64, loop_length: Option<f64>) -> (f64, f64) {
    let Some(length) = loop_length else {
        return (0.0, position);
    };
    let loops = (position / length).floor().max(0.0);
    (loops, position - loops * length)
}

fn playable(speed: f64) -> f64 {
    if speed.is_nan() {
        1.0
    } else {
        speed.clamp(*TempoMap::SPEEDS.start(), *TempoMap::SPEEDS.end())
    }
}
