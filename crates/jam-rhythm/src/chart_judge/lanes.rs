//! Fitting a track to the lanes that a player has.

use jam_chart::{Note, NoteKind, Track};
use jam_clock::{Beats, TempoMap};
use std::collections::BTreeSet;

/// A long note that would run into the next on its lane ends this long before that.
const GAP: Beats = Beats(0.25);
/// If that leaves less of it than this, it becomes a tap.
const SHORTEST_HOLD: Beats = Beats(0.25);
/// Notes on one lane that are closer than this become one.
const SAME_NOTE: Beats = Beats(1e-3);

/// The same track, with every note on one of `lanes`, and no two on a lane at once.
///
/// If its notes do not fit already, the keys that it uses are dealt out to the lanes in turn, from the
/// lowest. So a melody's steps go to neighbouring lanes, and four drums get a lane each.
pub(super) fn fit(track: &Track, lanes: usize) -> Track {
    let sections = || (0..track.section_count()).map(|index| track.notes_of_section(index));
    let keys: BTreeSet<u8> = sections().flatten().map(|note| note.lane).collect();
    let fits = keys
        .last()
        .is_none_or(|&highest| usize::from(highest) < lanes);
    let mut lane_of_key = [0; 256];
    for (rank, &key) in keys.iter().enumerate() {
        lane_of_key[usize::from(key)] = if fits { key } else { (rank % lanes) as u8 };
    }
    track.in_sections(sections().map(|notes| deal(notes, &lane_of_key)).collect())
}

fn deal(notes: &[Note], lane_of_key: &[u8; 256]) -> Vec<Note> {
    let mut dealt: Vec<Note> = Vec::with_capacity(notes.len());
    // For each lane, the index of its latest note.
    let mut latest: [Option<usize>; 256] = [None; 256];
    for mut note in notes.iter().copied() {
        note.lane = lane_of_key[usize::from(note.lane)];
        if !note.is_long() {
            note.length = Beats(0.0);
        }
        let latest = &mut latest[usize::from(note.lane)];
        if let Some(before) = latest.map(|index| &mut dealt[index]) {
            let is_same = note.beat - before.beat < SAME_NOTE;
            if is_same && (before.kind == NoteKind::Mine || note.length > before.length) {
                *before = note;
            }
            // A mine under a finger that has to be down could not be avoided.
            if is_same || (note.kind == NoteKind::Mine && note.beat <= before.end()) {
                continue;
            }
            end_before(before, note.beat);
        }
        *latest = Some(dealt.len());
        dealt.push(note);
    }
    dealt
}

/// Does the same for some `notes` of a performance of a fitted `track`. There, one section's notes can
/// meet the next one's: a hold may ring on past a loop's end, and a pickup starts early.
pub(super) fn settle(mut notes: Vec<Note>, track: &Track, map: &TempoMap) -> Vec<Note> {
    let pickups = map.form().sections.iter().map(|section| section.pickup);
    let longest_pickup = pickups.fold(Beats(0.0), Beats::max);
    if longest_pickup > Beats(0.0) {
        notes = without_twins(&notes);
    }
    for note in notes.iter_mut().filter(|note| note.is_long()) {
        let pass_end = map
            .passes(note.beat)
            .next()
            .map_or(note.beat, |pass| pass.beats.end);
        let first = (pass_end - longest_pickup - SAME_NOTE).max(note.beat + SAME_NOTE);
        if first <= note.end() {
            let later = track.starting_in(map, first..note.end() + SAME_NOTE);
            if let Some(next) = later.iter().find(|next| next.lane == note.lane) {
                end_before(note, next.beat);
            }
        }
    }
    notes
}

/// Keeps one of any notes that fall on one lane at once. That is a mine only if all of them are.
fn without_twins(notes: &[Note]) -> Vec<Note> {
    let mut kept: Vec<Note> = Vec::new();
    for &note in notes {
        let mut together = kept
            .iter_mut()
            .rev()
            .take_while(|other| note.beat - other.beat < SAME_NOTE);
        match together.find(|other| other.lane == note.lane) {
            Some(twin) if twin.kind == NoteKind::Mine => *twin = note,
            Some(_) => {}
            None => kept.push(note),
        }
    }
    kept
}

fn end_before(note: &mut Note, next: Beats) {
    if !note.is_long() || note.end() < next - SAME_NOTE {
        return;
    }
    note.length = next - GAP - note.beat;
    if note.length < SHORTEST_HOLD {
        note.length = Beats(0.0);
        note.kind = NoteKind::Tap;
    }
}
