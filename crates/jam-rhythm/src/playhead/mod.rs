//! Following a performance: which beats, markers, sections and notes fall due between two moments.
//!
//! A playhead keeps two *readings* of the tempo map, the latest and the one before. An event is
//! delivered when it is due by the latest reading and was not by the one before. It is cancelled
//! when it is the other way round. That holds whatever a jump has done to the future in between, so
//! no event comes twice or never, and nothing has to be remembered about any one of them.

mod marks;
mod notes;

pub use marks::{Mark, Marks};
pub use notes::Notes;

use crate::{Rhythm, Step, Steps};
use jam_chart::Track;
use jam_clock::{Beats, Seconds, TempoMap};
use std::ops::Range;
use std::sync::Arc;

/// Events of two readings that are closer than this are the same event.
const SAME_BEAT: Beats = Beats(1e-6);

/// A song as a playhead is told of it.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Followed {
    /// Tells it from other songs, and from other performances of the same song.
    pub id: u64,
    pub map: TempoMap,
    pub tracks: Arc<[Track]>,
    /// The beat from which its beats are no longer events, since another song has taken over.
    pub beats_until: Option<Beats>,
    /// The beat from which its markers, sections and notes are not, since it has been stopped.
    pub marks_until: Option<Beats>,
}

/// One song at one moment.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Reading {
    pub song: Followed,
    /// The beat being heard.
    pub heard: Beats,
    /// The furthest beat that the mixer may have reached.
    pub mixed: Beats,
}

impl Reading {
    /// The last beat whose events are due, if they are asked for `lead` ahead.
    fn horizon(&self, lead: Beats) -> Beats {
        if lead > Beats(0.0) {
            (self.heard + lead).max(self.mixed)
        } else {
            self.heard + lead
        }
    }

    /// Whether the two surely have the same events on the same beats.
    fn has_same_events_as(&self, other: &Self) -> bool {
        let [tracks, other_tracks] = [&self.song.tracks, &other.song.tracks];
        self.song.map.shares_route_with(&other.song.map)
            && self.song.beats_until == other.song.beats_until
            && self.song.marks_until == other.song.marks_until
            && (Arc::ptr_eq(tracks, other_tracks) || tracks.is_empty() && other_tracks.is_empty())
    }

    fn is_due(&self, beat: Beats, lead: Beats, kind: Kind) -> bool {
        let until = if kind == Kind::Mark {
            self.song.marks_until
        } else {
            self.song.beats_until
        };
        let is_played = until.is_none_or(|until| beat < until - SAME_BEAT);
        let must_be_scheduled_now = lead > Beats(0.0) && beat <= self.mixed;
        is_played && (beat - lead <= self.heard || must_be_scheduled_now)
    }
}

/// Something that happens on a beat.
trait Event {
    /// Puts it in another song's beats.
    fn convert(&mut self, convert: impl Fn(Beats) -> Beats);
    fn beat(&self) -> Beats;
    /// Whether this, in one reading, is `other` in another.
    fn is_same_as(&self, other: &Self) -> bool {
        (self.beat() - other.beat()).abs() < SAME_BEAT
    }
}

impl Event for Step {
    fn convert(&mut self, convert: impl Fn(Beats) -> Beats) {
        self.beat = convert(self.beat);
    }

    fn beat(&self) -> Beats {
        self.beat
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The beats of a rhythm that repeats.
    Step,
    /// One beat, by its number, which only the first song's count gives a meaning.
    Once,
    Mark,
}

/// Which events are asked for, and how far ahead.
struct Question<'a, T> {
    kind: Kind,
    /// Lists the events that a song has in a range of beats.
    list: &'a dyn Fn(&Followed, Range<Beats>) -> Vec<T>,
    lead: Beats,
    /// How far ahead they were asked for at the reading before.
    lead_before: Beats,
}

/// What has changed between two readings.
struct Changes<T> {
    delivered: Vec<T>,
    cancelled: Vec<T>,
}

/// Delivers a song's beats, markers, sections and notes exactly once, even while it branches.
///
/// Call [`advance`](Self::advance) once a frame with the song's map as it is then. The other
/// methods then tell what fell due in that frame.
///
/// ```
/// use jam_rhythm::Playhead;
/// use jam_rhythm::jam_clock::{Beats, Seconds, TempoMap};
///
/// let map = TempoMap::default().with_metre("7/8".parse()?);
/// let mut playhead = Playhead::default();
/// playhead.advance(&map, Seconds(2.5), Seconds(0.0));
/// let beats: Vec<f64> = playhead.every(Beats(1.0)).map(|step| step.beat.0).collect();
/// assert_eq!(beats, [0.0, 1.0, 2.0, 3.0, 3.5, 4.5]);
/// # Ok::<(), jam_rhythm::jam_clock::TempoError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Playhead {
    /// The first is the song in whose beats all events are given.
    now: Vec<Reading>,
    before: Vec<Reading>,
}

impl Playhead {
    /// Moves on to `time`. Use a new playhead for a new song.
    ///
    /// `latency` is how far the mixer runs ahead of `time`. An [early](Rhythm::early) event is
    /// delivered at least that far ahead, so that a sound can always be scheduled on it.
    pub fn advance(&mut self, map: &TempoMap, time: Seconds, latency: Seconds) {
        let song = Followed {
            id: 0,
            map: map.clone(),
            tracks: Arc::default(),
            beats_until: None,
            marks_until: None,
        };
        self.advance_all([song], time, latency);
    }

    /// The same for songs that follow each other. Events are given in the beats of the first.
    #[doc(hidden)]
    pub fn advance_all(
        &mut self,
        songs: impl IntoIterator<Item = Followed>,
        time: Seconds,
        latency: Seconds,
    ) {
        // Readings never go back, so an infinite one would stay for good.
        if !time.0.is_finite() {
            self.before.clone_from(&self.now);
            return;
        }
        let latency = if latency.0.is_finite() {
            latency
        } else {
            Seconds(0.0)
        };

        std::mem::swap(&mut self.now, &mut self.before);
        self.now.clear();
        for song in songs {
            let mut heard = song.map.beat_at(time);
            let mut mixed = song.map.beat_at(time + latency);
            // Neither ever steps back, which would deliver an event again.
            if let Some(before) = find(&self.before, song.id) {
                heard = heard.max(before.heard);
                mixed = mixed.max(before.mixed);
            }
            self.now.push(Reading { song, heard, mixed });
        }
    }

    /// Takes `song` to have been followed up to `time` already.
    #[doc(hidden)]
    pub fn skip_to(&mut self, song: Followed, time: Seconds) {
        let heard = song.map.beat_at(time);
        self.now.retain(|reading| reading.song.id != song.id);
        self.now.push(Reading {
            song,
            heard,
            mixed: heard,
        });
    }

    /// All that the next [`advance`](Self::advance) needs to know of the past.
    #[doc(hidden)]
    pub fn readings(&self) -> &[Reading] {
        &self.now
    }

    /// A playhead that goes on from the [`readings`](Self::readings) of another.
    #[doc(hidden)]
    pub fn from_readings(readings: Vec<Reading>) -> Self {
        Self {
            before: readings.clone(),
            now: readings,
        }
    }

    /// The beats of `rhythm` that have fallen due, on the song's [grid](jam_clock::Grid).
    pub fn every(&self, rhythm: impl Into<Rhythm>) -> Steps {
        let rhythm: Rhythm = rhythm.into();
        self.steps(rhythm, rhythm.lead())
    }

    /// The same for a rhythm that nobody has asked about before. Its beats that lie ahead are
    /// delivered even if their early warning is overdue.
    pub(crate) fn every_from_now(&self, rhythm: Rhythm) -> Steps {
        self.steps(rhythm, Beats(0.0))
    }

    /// The beat on which the song has ended, if it just has. Its tail may ring on.
    pub fn song_end(&self) -> Option<Beats> {
        let ends = |Followed { map, .. }: &Followed, beats: Range<Beats>| {
            let passes = map.passes(beats.start);
            let mut passes = passes.take_while(|pass| pass.beats.start < beats.end);
            let end = passes
                .find(|pass| pass.ends_song)
                .map(|pass| pass.beats.end);
            let end = end.filter(|end| beats.contains(end));
            Vec::from_iter(end.map(|beat| Step { beat, index: 0 }))
        };
        let changes = self.changes(&Question {
            kind: Kind::Mark,
            list: &ends,
            lead: Beats(0.0),
            lead_before: Beats(0.0),
        });
        changes.delivered.first().map(|end| end.beat)
    }

    fn steps(&self, rhythm: Rhythm, lead_before: Beats) -> Steps {
        let changes = self.changes(&Question {
            kind: if rhythm.is_once() {
                Kind::Once
            } else {
                Kind::Step
            },
            list: &|song, beats| rhythm.hits_in(&song.map, beats),
            lead: rhythm.lead(),
            lead_before,
        });
        Steps::listed(changes.delivered, changes.cancelled)
    }

    /// What has changed for all songs together, in the first one's beats and in order.
    fn changes<T: Event>(&self, question: &Question<T>) -> Changes<T> {
        let mut all = Changes {
            delivered: Vec::new(),
            cancelled: Vec::new(),
        };
        let is_gone = |old: &&Reading| find(&self.now, old.song.id).is_none();
        let readings = self.now.iter().chain(self.before.iter().filter(is_gone));
        let count = if question.kind == Kind::Once {
            1
        } else {
            usize::MAX
        };
        for reading in readings.take(count) {
            let id = reading.song.id;
            let changes = compare(find(&self.before, id), find(&self.now, id), question);
            let convert = |event| self.in_first_songs_beats(event, &reading.song);
            all.delivered
                .extend(changes.delivered.into_iter().map(convert));
            all.cancelled
                .extend(changes.cancelled.into_iter().map(convert));
        }
        all.delivered
            .sort_by(|a, b| a.beat().0.total_cmp(&b.beat().0));
        all
    }

    fn in_first_songs_beats<T: Event>(&self, mut event: T, song: &Followed) -> T {
        if let Some(first) = self.now.first().filter(|first| first.song.id != song.id) {
            event.convert(|beat| first.song.map.beat_at(song.map.time_of(beat)));
        }
        event
    }
}

fn find(readings: &[Reading], id: u64) -> Option<&Reading> {
    readings.iter().find(|reading| reading.song.id == id)
}

/// What has changed between two readings of one song. It may be missing from either.
fn compare<T: Event>(
    before: Option<&Reading>,
    now: Option<&Reading>,
    question: &Question<T>,
) -> Changes<T> {
    // Only the events from `start` on can differ.
    let start = match (before, now) {
        (Some(before), Some(now)) if before.has_same_events_as(now) => {
            before.horizon(question.lead_before)
        }
        (Some(before), _) => before.heard.min(before.horizon(question.lead_before)),
        (None, Some(now)) if !now.song.map.starts_at_beginning() => {
            now.heard.min(now.song.map.first_beat())
        }
        (None, _) => Beats(f64::NEG_INFINITY),
    };
    let due_by = |reading: Option<&Reading>, lead| {
        let Some(reading) = reading else {
            return Vec::new();
        };
        // The range is a little generous, and `is_due` has the last word.
        let beats = start - SAME_BEAT * 4.0..reading.horizon(lead) + SAME_BEAT;
        let mut events = (question.list)(&reading.song, beats);
        events.retain(|event| reading.is_due(event.beat(), lead, question.kind));
        events
    };

    let mut delivered = due_by(now, question.lead);
    let mut cancelled = due_by(before, question.lead_before);
    cancelled.retain(|old| {
        let twin = delivered.iter().position(|new| new.is_same_as(old));
        twin.map(|index| delivered.remove(index)).is_none()
    });
    // What has been heard can no longer be cancelled.
    cancelled.retain(|event| before.is_some_and(|before| event.beat() > before.heard));
    Changes {
        delivered,
        cancelled,
    }
}
