//! Where a song's beats fall in time.
//!
//! Two steps lie between a beat and its time:
//!
//! 1. The route through the song's sections, and their tempos, give its *song time*: when it would
//!    be heard if the song started at 0 and kept speed 1.
//! 2. The speed changes then place song time in game time.

mod editing;
mod jump;
mod limits;
mod position;
mod stored;

pub use jump::Jump;
pub use position::{Bar, Grid, Landmark, Position};

use crate::form::{AbandonedPickup, Form, Pass, Section, current};
use crate::route::Route;
use crate::{Beats, Frames, Metre, Seconds, TempoError};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A stretch of game time over which a song keeps one speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpeedSpan {
    /// When it starts.
    pub time: Seconds,
    /// The song time at which it starts.
    pub song_time: Seconds,
    /// Seconds of song played in each second of game time.
    pub speed: f64,
}

/// One performance of a song: its tempos, metres, sections and speed changes, placed in time.
///
/// It knows the whole future as it is planned now, and [a jump](Self::go_to) changes only that.
/// Beats count on through loops, sections and jumps. No answer comes from adding up frames, so no
/// error builds up. Before the first beat the opening tempo and metre reach back, and beats are
/// negative.
///
/// Cloning is cheap, and no question about a beat or a time allocates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "stored::TempoMap", into = "stored::TempoMap")]
pub struct TempoMap {
    form: Arc<Form>,
    route: Arc<Route>,
    /// In order, and never empty.
    speeds: Arc<Vec<SpeedSpan>>,
    /// When the audio starts. The first speed span says so too, until it is forgotten.
    start: Seconds,
    /// The beat at which the audio starts, if that is not its very beginning.
    first_beat: Option<Beats>,
}

/// 120 bpm in four, from time 0.
impl Default for TempoMap {
    fn default() -> Self {
        Self::new(120.0).expect("120 bpm is in range")
    }
}

/// Building a map.
impl TempoMap {
    /// The speeds at which a song can play.
    pub const SPEEDS: RangeInclusive<f64> = 0.5..=2.0;

    /// A steady tempo in four that starts at time 0 and does not loop.
    pub fn new(bpm: f64) -> Result<Self, TempoError> {
        Self::from_form(Form::of_one(Section::new(bpm)?))
    }

    /// A performance of `form` from time 0.
    #[doc(hidden)]
    pub fn from_form(form: Form) -> Result<Self, TempoError> {
        form.check()?;
        let first_span = SpeedSpan {
            time: Seconds(0.0),
            song_time: Seconds(0.0),
            speed: 1.0,
        };
        Ok(Self {
            route: Arc::new(Route::unasked(&form, 0)),
            form: Arc::new(form),
            speeds: Arc::new(vec![first_span]),
            start: Seconds(0.0),
            first_beat: None,
        })
    }

    /// Sets the metre to so many quarter notes.
    pub fn with_beats_per_bar(self, beats_per_bar: u32) -> Result<Self, TempoError> {
        let metre = Metre::new(beats_per_bar, 4);
        Ok(self.with_metre(metre.map_err(|_| TempoError::BeatsPerBar(beats_per_bar))?))
    }

    /// Sets the opening metre. Do so before adding changes of metre.
    #[must_use]
    pub fn with_metre(mut self, metre: Metre) -> Self {
        self.opening_section_mut().set_metre(metre);
        self
    }

    /// Adds a change of metre on `bar`, counted from 1. Add them in order.
    pub fn with_metre_change(mut self, bar: u32, metre: Metre) -> Result<Self, TempoError> {
        self.opening_section_mut().change_metre(bar, metre)?;
        Ok(self)
    }

    /// Sets where the first beat lies in the recording. What comes before it plays once.
    pub fn with_offset(mut self, offset: Seconds) -> Result<Self, TempoError> {
        self.opening_section_mut().set_offset(offset)?;
        Arc::make_mut(&mut self.form).lead_in = offset;
        self.route = Arc::new(Route::unasked(&self.form, self.route.seed));
        Ok(self)
    }

    /// Makes the song return to its first beat after `length`.
    pub fn with_loop(mut self, length: Beats) -> Result<Self, TempoError> {
        let section = self.opening_section_mut();
        section.set_length(length)?;
        section.then.clear();
        Ok(self)
    }

    /// Adds a change of tempo that is written in the music, and so repeats in each loop. Add them
    /// in order.
    pub fn with_tempo_change(mut self, beat: Beats, bpm: f64) -> Result<Self, TempoError> {
        self.opening_section_mut().change_tempo(beat, bpm, false)?;
        Ok(self)
    }

    /// The same, but the tempo glides there from the change before, by equal steps for each beat.
    pub fn with_tempo_ramp(mut self, beat: Beats, bpm: f64) -> Result<Self, TempoError> {
        self.opening_section_mut().change_tempo(beat, bpm, true)?;
        Ok(self)
    }

    fn opening_section(&self) -> &Section {
        &self.form.sections[self.form.start]
    }

    fn opening_section_mut(&mut self) -> &mut Section {
        let form = Arc::make_mut(&mut self.form);
        &mut form.sections[form.start]
    }
}

/// Placing it in time.
impl TempoMap {
    /// Starts the audio on the frame nearest `time`, at `speed`. Planned speed changes are dropped.
    ///
    /// The speed is kept within [`SPEEDS`](Self::SPEEDS).
    #[must_use]
    pub fn starting_at(self, time: Seconds, speed: f64) -> Self {
        let first_span = SpeedSpan {
            time: time.to_frames().to_seconds(),
            song_time: self.first_song_time(),
            speed: playable(speed),
        };
        Self {
            start: first_span.time,
            speeds: Arc::new(vec![first_span]),
            ..self
        }
    }

    /// Plays at `speed` from `beat` on, replacing the changes planned from there. Earlier beats
    /// keep their times.
    ///
    /// The speed is kept within [`SPEEDS`](Self::SPEEDS). A beat that is NaN or infinitely late
    /// never comes, so it changes nothing.
    pub fn set_speed(&mut self, beat: Beats, speed: f64) {
        if beat.0.is_nan() || beat.0 == f64::INFINITY {
            return;
        }
        let song_time = self.song_time_of(beat).max(self.speeds[0].song_time);
        let span = SpeedSpan {
            time: self.time_of_song_time(song_time),
            song_time,
            speed: playable(speed),
        };
        let speeds = Arc::make_mut(&mut self.speeds);
        speeds.retain(|earlier| earlier.song_time < song_time);
        if speeds.last().is_none_or(|last| last.speed != span.speed) {
            speeds.push(span);
        }
    }

    /// Moves the whole performance, so that it starts on the frame nearest `time`, if that is
    /// finite.
    pub fn move_to(&mut self, time: Seconds) {
        let distance = time.to_frames().to_seconds() - self.start;
        if time.0.is_finite() && distance != Seconds(0.0) {
            self.start += distance;
            for span in Arc::make_mut(&mut self.speeds) {
                span.time += distance;
            }
        }
    }

    /// The song time at which the audio starts.
    fn first_song_time(&self) -> Seconds {
        let at_beat = self.first_beat.map(|beat| self.song_time_of(beat));
        // On a whole frame, so that the audio is shifted by whole frames.
        at_beat.unwrap_or_default().to_frames().to_seconds()
    }
}

/// Reading it.
impl TempoMap {
    /// When the audio's first frame plays.
    pub fn start(&self) -> Seconds {
        self.start
    }

    /// The first beat that is played: 0, unless the song was
    /// [started further on](Self::starting_from).
    pub fn first_beat(&self) -> Beats {
        self.first_beat.unwrap_or_default()
    }

    /// The number of beats in the opening bar, rounded up. [`bar_at`](Self::bar_at) follows changes
    /// of metre.
    pub fn beats_per_bar(&self) -> u32 {
        self.bar().0.ceil() as u32
    }

    /// The length of the opening bar.
    pub fn bar(&self) -> Beats {
        self.opening_section().opening_metre().bar()
    }

    /// How much audio comes before the first beat.
    pub fn offset(&self) -> Seconds {
        self.form.lead_in
    }

    /// The length of the loop, if the song has one. With sections, that of the first if it repeats.
    pub fn loop_length(&self) -> Option<Beats> {
        self.opening_section().loop_length()
    }

    /// The written tempo at `beat`, whatever the speed.
    pub fn bpm_at(&self, beat: Beats) -> f64 {
        let segment = self.route.at_beat(&self.form, beat.0).segment;
        let section = &self.form.sections[segment.section];
        section
            .tempo
            .bpm_at(segment.place_of(section, beat.0).within)
    }

    /// The speed at `time`.
    pub fn speed_at(&self, time: Seconds) -> f64 {
        current(&self.speeds, |span| span.time <= time).speed
    }

    /// The speeds that the song has had or is planned to have, in order. Never empty.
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

    /// Where `beat` lies in the recording, with loops and sections laid end to end.
    pub fn song_time_of(&self, beat: Beats) -> Seconds {
        let leg = self
            .route
            .find(&self.form, |segment| segment.beat <= beat.0);
        let section = &self.form.sections[leg.segment.section];
        let place = leg.segment.place_of(section, beat.0);
        Seconds(leg.segment.song_time_of(section, place))
    }

    /// The beat at a place in the recording, with loops and sections laid end to end.
    pub fn beat_at_song_time(&self, song_time: Seconds) -> Beats {
        let leg = self
            .route
            .find(&self.form, |segment| segment.song_time <= song_time.0);
        let section = &self.form.sections[leg.segment.section];
        Beats(leg.segment.beat_at(section, song_time.0))
    }

    /// The song time that is heard at `time`.
    pub fn song_time_at(&self, time: Seconds) -> Seconds {
        let span = current(&self.speeds, |span| span.time <= time);
        span.song_time + (time - span.time) * span.speed
    }

    /// When a song time is heard.
    pub fn time_of_song_time(&self, song_time: Seconds) -> Seconds {
        let span = current(&self.speeds, |span| span.song_time <= song_time);
        span.time + (song_time - span.song_time) / span.speed
    }
}

/// What jam-mixer and jam-rhythm need. These are not part of the stable API.
#[doc(hidden)]
impl TempoMap {
    pub fn form(&self) -> &Form {
        &self.form
    }

    /// The passes, from the one that `beat` lies in. After the song's end that is still its last.
    pub fn passes(&self, beat: Beats) -> impl Iterator<Item = Pass> {
        self.route.passes(&self.form, beat.0)
    }

    pub fn abandoned_pickups(&self) -> &[AbandonedPickup] {
        &self.route.abandoned_pickups
    }

    /// The song time that the longest cross-fade between sections takes.
    pub fn longest_cross_fade(&self) -> Seconds {
        let fades = self
            .route
            .segments
            .iter()
            .flat_map(|segment| &segment.fade_in);
        Seconds(fades.map(|fade| fade.end - fade.start).fold(0.0, f64::max))
    }

    /// Whether the audio starts at its very beginning, where nothing can be sounding yet.
    pub fn starts_at_beginning(&self) -> bool {
        self.first_beat.is_none()
    }

    /// Whether the two surely have the same bars, grids and markers on the same beats. It takes no
    /// time, but may say no for two that do.
    pub fn shares_route_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.route, &other.route) && Arc::ptr_eq(&self.form, &other.form)
    }

    /// Plays all of it `rate` times as fast, on a clock whose times are divided by that. Its speeds
    /// may then lie outside [`SPEEDS`](Self::SPEEDS).
    pub fn hasten(&mut self, rate: f64) {
        self.start = self.start / rate;
        for span in Arc::make_mut(&mut self.speeds) {
            span.time = span.time / rate;
            span.speed *= rate;
        }
    }

    /// This map, with the start and the speeds of `other`.
    #[must_use]
    pub fn with_speeds_of(self, other: &Self) -> Self {
        Self {
            speeds: other.speeds.clone(),
            start: other.start,
            ..self
        }
    }
}

fn playable(speed: f64) -> f64 {
    if speed.is_nan() {
        return 1.0;
    }
    speed.clamp(*TempoMap::SPEEDS.start(), *TempoMap::SPEEDS.end())
}
