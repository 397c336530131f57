//! Judging a player against a track's notes.
//!
//! The judge keeps no place in the track. In each update it asks for the notes around that moment,
//! and remembers only what it has said of them. So it follows any loop, jump or reload, at a cost that
//! does not grow with the chart.

mod bot;
mod judging;
mod lanes;
mod tally;
mod verdict;

pub use tally::Tally;
pub use verdict::{NoteState, Outcome, Verdict};

use crate::{Grade, Windows};
use jam_chart::{Note, Track};
use jam_clock::{Beats, Seconds, TempoMap};
use std::ops::Range;

/// How long after its end a note's state is kept, for drawing.
const MEMORY: Seconds = Seconds(4.0);
/// Times that are closer than this are the same.
const SAME_TIME: Seconds = Seconds(1e-6);

/// A press or a release.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LaneInput {
    pub lane: usize,
    pub time: Seconds,
    pub is_press: bool,
}

/// A note on one of the player's lanes, with its times.
#[derive(Clone, Copy, Debug)]
struct Placed {
    note: Note,
    start: Seconds,
    end: Seconds,
}

impl Placed {
    fn new(note: Note, map: &TempoMap) -> Self {
        Self {
            note,
            start: map.time_of(note.beat),
            end: map.time_of(note.end()),
        }
    }

    fn lane(&self) -> usize {
        self.note.lane.into()
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.note.lane == other.note.lane && self.is_with(other)
    }

    /// Whether the two start together.
    fn is_with(&self, other: &Self) -> bool {
        (self.start - other.start).abs() < SAME_TIME
    }
}

/// A note that has had a verdict.
#[derive(Clone, Copy, Debug)]
struct Judged {
    placed: Placed,
    state: NoteState,
    /// The grade of its start.
    grade: Grade,
    /// When it was last pressed, if it was.
    pressed_at: Option<Seconds>,
}

/// Judges presses and releases against a track: chords, holds, rolls, mines, misses and stray presses.
///
/// Give it each [`press`](Self::press) and [`release`](Self::release), and call
/// [`update`](Self::update) once a frame. Use a new one for each run.
///
/// ```
/// use jam_rhythm::jam_chart::{Note, Track};
/// use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
/// use jam_rhythm::{ChartJudge, Grade, Outcome};
///
/// let map = TempoMap::new(60.0)?;
/// let chord = Track::new("chord", [Note::tap(Beats(1.0), 0), Note::tap(Beats(1.0), 3)]);
/// let mut judge = ChartJudge::default();
/// judge.update(&chord, 4, &map, Seconds(0.0));
///
/// judge.press(3, Seconds(1.06));
/// let verdicts = judge.update(&chord, 4, &map, Seconds(2.0));
/// assert_eq!((verdicts[0].lane, verdicts[0].grade), (3, Grade::Great));
/// assert_eq!((verdicts[1].lane, verdicts[1].outcome), (0, Outcome::Missed));
/// # Ok::<(), jam_rhythm::jam_clock::TempoError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ChartJudge {
    windows: Windows,
    grades_releases: bool,
    fitted: Option<Fitted>,
    /// Those that wait for the next update.
    inputs: Vec<LaneInput>,
    /// The lanes that are down.
    down: Vec<usize>,
    /// The recent notes that have had a verdict, oldest first.
    judged: Vec<Judged>,
    /// The time up to which all is decided. `None` before the first update.
    reached: Option<Seconds>,
    tally: Tally,
}

/// A track, and the same on the player's lanes.
#[derive(Clone, Debug)]
struct Fitted {
    source: Track,
    lanes: usize,
    track: Track,
}

impl ChartJudge {
    /// A judge with windows of your own. They are in real time, and the same at any tempo.
    pub fn new(windows: Windows) -> Self {
        Self {
            windows,
            ..Self::default()
        }
    }

    /// Grades the release of a hold as a press is graded, so that one must not be held too long.
    /// Without this, a hold only has to be kept down until its end is within the widest window.
    #[must_use]
    pub fn grading_releases(mut self) -> Self {
        self.grades_releases = true;
        self
    }

    /// The player presses `lane`, counted from 0. The next update judges that.
    pub fn press(&mut self, lane: usize, time: Seconds) {
        self.inputs.push(LaneInput {
            lane,
            time,
            is_press: true,
        });
    }

    /// The player lets `lane` go.
    pub fn release(&mut self, lane: usize, time: Seconds) {
        self.inputs.push(LaneInput {
            lane,
            time,
            is_press: false,
        });
    }

    /// Judges all that has happened up to `now`, in a performance of `track` on `map`. Returns the
    /// verdicts in order. Notes that were over before the first update are not judged.
    ///
    /// The player has `lanes` lanes. If the track has more, or has MIDI keys, they are dealt out to
    /// those in turn, from the lowest. Notes that then coincide become one.
    pub fn update(
        &mut self,
        track: &Track,
        lanes: usize,
        map: &TempoMap,
        now: Seconds,
    ) -> Vec<Verdict> {
        self.fit(track, lanes.max(1));
        // After an infinite time, every note would count as over.
        if !now.0.is_finite() {
            return Vec::new();
        }
        let mut inputs = std::mem::take(&mut self.inputs);
        inputs.retain(|input| input.time.0.is_finite());
        let verdicts = judging::judge(self, map, inputs, now);
        for verdict in &verdicts {
            self.tally.add(verdict, self.windows.widest());
        }
        self.judged
            .retain(|judged| judged.placed.end > now - MEMORY);
        verdicts
    }

    /// The sums so far: grades, combo, accuracy and a histogram of errors.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The notes to draw for `beats` of the performance, on the player's lanes. The states of those
    /// that ended over four seconds ago are forgotten.
    pub fn notes_in(&self, map: &TempoMap, beats: Range<Beats>) -> Vec<(Note, NoteState)> {
        let Some(fitted) = &self.fitted else {
            return Vec::new();
        };
        let with_state = |note| {
            let judged = self.find(&Placed::new(note, map));
            (
                note,
                judged.map_or(NoteState::Waiting, |judged| judged.state),
            )
        };
        let notes = fitted.track.sounding_in(map, beats);
        lanes::settle(notes, &fitted.track, map)
            .into_iter()
            .map(with_state)
            .collect()
    }

    /// Fits `track` to the lanes, unless that has been done.
    fn fit(&mut self, track: &Track, lanes: usize) {
        let is_fitted =
            |fitted: &Fitted| fitted.lanes == lanes && fitted.source.shares_notes_with(track);
        if !self.fitted.as_ref().is_some_and(is_fitted) {
            self.fitted = Some(Fitted {
                source: track.clone(),
                lanes,
                track: lanes::fit(track, lanes),
            });
        }
    }

    /// The notes that start within `times`, in order.
    fn starting_in(&self, map: &TempoMap, times: Range<Seconds>) -> Vec<Placed> {
        let Some(fitted) = &self.fitted else {
            return Vec::new();
        };
        // The beats are a little generous, and each note's own time has the last word.
        let beats = map.beat_at(times.start - SAME_TIME)..map.beat_at(times.end + SAME_TIME);
        let notes = fitted.track.starting_in(map, beats);
        let notes = lanes::settle(notes, &fitted.track, map).into_iter();
        let placed = notes.map(|note| Placed::new(note, map));
        placed
            .filter(|placed| times.contains(&placed.start))
            .collect()
    }

    fn find(&self, placed: &Placed) -> Option<&Judged> {
        self.judged
            .iter()
            .rfind(|judged| judged.placed.is_same_as(placed))
    }
}
