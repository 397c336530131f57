//! The limits on a map that comes from a stranger's recording.
//!
//! Reading a map makes sure that it leads nowhere outside itself. That still allows a million beats
//! in a tick, or a route that never gets anywhere, and rules that followed such a map would hang.

use super::TempoMap;
use crate::form::{Section, SyncPoint, Transition};
use crate::route::{Exit, Segment};
use crate::{Beats, TempoError};

/// A warp in a chart may be faster, but no section as a whole.
const MAX_MEAN_BPM: f64 = 10_000.0;
const MAX_SECTION_BEATS: f64 = 100_000.0;
/// Twice the longest game.
const MAX_SECONDS: f64 = 2e6;
/// How far a song may start before its first beat, or after it.
const MAX_OFFSET_SECONDS: f64 = 36_000.0;
/// No range that repeats, and no grid, is finer.
const MIN_BEATS: f64 = 1.0 / 1024.0;

impl TempoMap {
    /// Fails if the map is beyond what any real song needs.
    #[doc(hidden)]
    pub fn check_limits(&self) -> Result<(), TempoError> {
        let require = |condition: bool, fault: &str| match condition {
            true => Ok(()),
            false => Err(TempoError::Form(fault.into())),
        };
        let form = &self.form;
        require(
            form.sections.iter().all(has_sane_length),
            "a song is over 10,000 bpm, or a section over 100,000 beats",
        )?;
        require(
            form.lead_in.0.abs() <= MAX_OFFSET_SECONDS
                && form.transitions.iter().all(is_sane_transition),
            "a song's offset or transition is out of range",
        )?;
        require(self.has_sane_times(), "a song's times are out of range")?;
        require(self.has_sane_route(), "a song's route makes no sense")
    }

    fn has_sane_times(&self) -> bool {
        let span_times = self.speeds.iter().flat_map(|at| [at.time, at.song_time]);
        let mut times = span_times.chain([self.start]);
        times.all(|time| time.0.abs() <= MAX_SECONDS)
            && self.speeds.is_sorted_by_key(|span| span.time)
            && self.speeds.is_sorted_by_key(|span| span.song_time)
            && is_sane_beat(self.first_beat().0)
    }

    fn has_sane_route(&self) -> bool {
        let route = &self.route;
        let pieces_last = route.pieces.iter().all(|piece| {
            is_sane_beat(piece.from) && is_sane_beat(piece.to) && piece.to - piece.from >= MIN_BEATS
        });
        pieces_last
            && route.segments.iter().all(is_sane_segment)
            && route.segments.is_sorted_by_key(|segment| segment.beat)
            && route.segments.is_sorted_by_key(|segment| segment.song_time)
    }
}

fn is_sane_beat(beat: f64) -> bool {
    beat.abs() <= MAX_SECONDS * MAX_MEAN_BPM / 60.0
}

fn has_sane_length(section: &Section) -> bool {
    let last_tempo = section.tempo.spans.last().expect("a curve has a span");
    // A section with no end is measured up to a beat after its last change.
    let length = section.length().unwrap_or(Beats(last_tempo.beat + 1.0));
    let mean_bpm = 60.0 * length.0 / section.seconds_at(length).0;
    // The beats go on at the last tempo when a song has ended, and at the first before it starts.
    let tempos = [mean_bpm, last_tempo.bpm, section.bpm_at(Beats(0.0))];
    tempos.iter().all(|&bpm| bpm <= MAX_MEAN_BPM)
        && length.0 <= MAX_SECTION_BEATS
        && section.offset.0.abs() <= MAX_OFFSET_SECONDS
        && (section.markers.iter()).all(|marker| is_sane_beat(marker.beat.0))
}

fn is_sane_transition(transition: &Transition) -> bool {
    let has_sane_grid = match transition.on {
        SyncPoint::Every(step) => (MIN_BEATS..=MAX_SECTION_BEATS).contains(&step.0),
        _ => true,
    };
    has_sane_grid && (0.0..=MAX_SECTION_BEATS).contains(&transition.cross_fade.0)
}

fn is_sane_segment(segment: &Segment) -> bool {
    let exit_follows_start = match segment.exit {
        Exit::Repeat { at, .. } => is_sane_beat(at) && at >= segment.beat,
        Exit::Then | Exit::To(_) => true,
    };
    let beats = [segment.beat, segment.grid_origin, segment.section_began];
    let fade = segment.fade_in.clone().unwrap_or_default();
    let times = [segment.song_time, fade.start, fade.end];
    exit_follows_start
        && beats.into_iter().all(is_sane_beat)
        && times.iter().all(|time| time.abs() <= MAX_SECONDS)
        && segment.from.abs() <= MAX_SECTION_BEATS
        && is_sane_beat(segment.bar as f64)
        && is_sane_beat(segment.picks as f64)
}
