//! Building a tempo map from what a file says.

use super::{LAST_BEAT, counted};
use crate::error::Fault;
use jam_clock::form::{Form, Marker, Section};
use jam_clock::{Beats, Metre, Seconds, TempoMap};

const MAX_TEMPOS: usize = 100_000;
const MAX_METRES: usize = 10_000;
const MAX_MARKERS: usize = 10_000;
/// A bar is a whole number of these: a 32nd note.
const BAR_STEP: f64 = 0.125;

/// A file's timing. Each list is by beat, and may be in any order. Of two tempos or metres on one beat,
/// the later in the list holds.
#[derive(Default)]
pub(super) struct Timing {
    /// Where beat 0 lies in the audio.
    pub offset: Seconds,
    /// In bpm. Before the first, it is 120.
    pub tempos: Vec<(f64, f64)>,
    /// Each starts a new bar.
    pub metres: Vec<(f64, Metre)>,
    pub markers: Vec<(f64, String)>,
    /// Where in the audio a song list should start to play.
    pub preview: Option<Seconds>,
}

impl Timing {
    pub fn build(self, warnings: &mut Vec<String>) -> Result<TempoMap, Fault> {
        for (count, limit, what) in [
            (self.tempos.len(), MAX_TEMPOS, "changes of tempo"),
            (self.metres.len(), MAX_METRES, "changes of metre"),
            (self.markers.len(), MAX_MARKERS, "markers"),
        ] {
            if count > limit {
                return Err(Fault::new(format!(
                    "it has more than the limit of {limit} {what}."
                )));
            }
        }
        let tempos = changes(120.0, self.tempos);
        let mut section = Section::with_any_tempos(&tempos)?;
        section.set_offset(self.offset)?;

        let moved = set_metres(&mut section, self.metres)?;
        let what = "changes of metre off the 32nd notes, whose bar lines are moved onto them";
        warnings.extend(counted("has ", moved, what));

        let mut markers = self.markers;
        if let Some(time) = self.preview {
            let beat = section.beat_at(time - self.offset).0.max(0.0);
            markers.push((beat, "preview".to_owned()));
        }
        markers.retain(|(beat, _)| (0.0..LAST_BEAT.0).contains(beat));
        markers.sort_by(|a, b| a.0.total_cmp(&b.0));
        markers.dedup();
        let marker = |(beat, name)| Marker {
            name,
            beat: Beats(beat),
        };
        section.markers = markers.into_iter().map(marker).collect();
        Ok(TempoMap::from_form(Form::of_one(section))?)
    }
}

/// `values` in order, with one on beat 0 and at most one on any beat.
fn in_order<T>(opening: T, mut values: Vec<(f64, T)>) -> Vec<(f64, T)> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut ordered = vec![(0.0, opening)];
    for (beat, value) in values.into_iter().filter(|(beat, _)| *beat < LAST_BEAT.0) {
        let beat = beat.max(0.0);
        ordered.pop_if(|(last, _)| *last == beat);
        ordered.push((beat, value));
    }
    ordered
}

/// The same, without those that change nothing.
fn changes(opening: f64, values: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
    let mut changes = in_order(opening, values);
    changes.dedup_by_key(|(_, value)| *value);
    changes
}

/// A metre that starts in the middle of a bar cuts that bar short. Returns how many had to be moved.
fn set_metres(section: &mut Section, metres: Vec<(f64, Metre)>) -> Result<usize, Fault> {
    let on_step = |beat: f64| (beat / BAR_STEP).round() * BAR_STEP;
    let moved = metres
        .iter()
        .filter(|(beat, _)| (on_step(*beat) - beat).abs() > 1e-6);
    let moved = moved.count();
    let metres = metres
        .into_iter()
        .map(|(beat, metre)| (on_step(beat), metre));
    let metres = in_order(Metre::default(), metres.collect());

    let mut bar = 1;
    let mut current = None;
    let mut set = |bar: u32, metre: Metre| match current.replace(metre) {
        None => {
            section.set_metre(metre);
            Ok(())
        }
        Some(before) if before == metre => Ok(()),
        Some(_) => section.change_metre(bar, metre),
    };
    for (index, &(start, metre)) in metres.iter().enumerate() {
        let Some(&(end, _)) = metres.get(index + 1) else {
            set(bar, metre)?;
            break;
        };
        let whole_bars = ((end - start) / metre.bar().0).floor();
        if whole_bars > 0.0 {
            set(bar, metre)?;
            bar += whole_bars as u32;
        }
        let rest = end - start - whole_bars * metre.bar().0;
        // A bar can have 64 notes at most, so a long one with a broken beat is split.
        let whole_beats = if rest > 8.0 { rest.floor() } else { 0.0 };
        for beats in [whole_beats, rest - whole_beats] {
            if beats > 0.0 {
                set(bar, metre_of(beats)?)?;
                bar += 1;
            }
        }
    }
    Ok(moved)
}

/// The simplest metre of a bar of so many beats.
fn metre_of(beats: f64) -> Result<Metre, Fault> {
    let mut denominator = 4;
    while (beats * f64::from(denominator / 4)).fract() != 0.0 {
        denominator *= 2;
    }
    Ok(Metre::new(
        (beats * f64::from(denominator / 4)) as u32,
        denominator,
    )?)
}
