//! Makes a stage's lanes from its file and its score, and proves that they are fair.

use super::stage::{LanePlan, PlanKind, Side, Stage};
use crate::rules::board::START;
use crate::rules::cells::{COLUMNS, Cells, has};
use crate::rules::lane::{Footholds, Kind, Lane, Railway, Vehicle};
use crate::rules::pattern::Pattern;
use crate::rules::proof::is_fair;
use crate::rules::pulse::Pulse;
use crate::rules::stream::{Notes, Slot, Stream};
use jam_engine::chart::Note;
use jam_engine::mixer::SongPlan;
use jam_engine::prelude::*;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The track that has a note for each hop.
const HOPS: &str = "hops";
/// The most cells in the pattern of a line of vehicles or logs.
const LONGEST_STREAM: usize = 24;
/// A hint shows from this many rows before its own, until as many after.
const HINT_REACH: i32 = 1;

/// A stage that is ready to be played.
#[derive(Debug)]
pub struct Course {
    /// Its place in the tour, from 0.
    pub index: usize,
    pub stage: Arc<Stage>,
    pub pulse: Pulse,
    /// From row 0 to the finish.
    pub lanes: Vec<Lane>,
    pub strays: Vec<IVec2>,
}

impl Course {
    /// Fails with the cause if the stage does not fit its song, or if it is not fair.
    pub fn new(index: usize, stage: Arc<Stage>, song: &SongPlan) -> Result<Self, String> {
        let name = super::STAGES[index];
        let score = Score::new(song).map_err(|cause| format!("{name}: {cause}"))?;
        let mut lanes = Vec::new();
        let mut strays = Vec::new();
        for (row, plan) in (0..).zip(stage.lanes.iter().rev()) {
            let lane = score.lane(plan);
            lanes.push(lane.map_err(|cause| format!("{name}, row {row}: {cause}"))?);
            let columns = plan.cells.match_indices('s');
            strays.extend(columns.map(|(column, _)| ivec2(column as i32, row)));
        }
        check_fairness(&lanes).map_err(|cause| format!("{name}: {cause}"))?;
        Ok(Self {
            index,
            stage,
            pulse: score.pulse,
            lanes,
            strays,
        })
    }

    pub fn finish_row(&self) -> i32 {
        self.lanes.len() as i32 - 1
    }

    /// The hint for a leader in `row`, if there is one.
    pub fn hint_at(&self, row: i32) -> Option<&str> {
        let plans = (0..).zip(self.stage.lanes.iter().rev());
        let near = plans.filter(|(own_row, _)| (own_row - row).abs() <= HINT_REACH);
        near.filter_map(|(_, plan)| plan.say.as_deref()).last()
    }
}

/// Checks each stretch from one meadow to the next, by the proof that a random board gets.
fn check_fairness(lanes: &[Lane]) -> Result<(), String> {
    let is_meadow = |row: &usize| lanes[*row].kind() == Kind::Meadow;
    let meadows: Vec<usize> = (0..lanes.len()).filter(is_meadow).collect();
    let has_room_to_start =
        matches!(lanes.first(), Some(&Lane::Meadow { blocked }) if !has(blocked, START.x));
    if !has_room_to_start || meadows.len() < 2 || meadows.last() != Some(&(lanes.len() - 1)) {
        return Err("it must start in the middle of a meadow, and finish in another".to_owned());
    }
    let mut unfair = Vec::new();
    for &[from, to] in meadows.array_windows() {
        let stretch: Vec<&Lane> = lanes[from..=to].iter().collect();
        if !is_fair(&stretch) {
            unfair.push(format!("from row {from} to {to}"));
        }
    }
    if unfair.is_empty() {
        return Ok(());
    }
    Err(format!(
        "there is not always a way {}",
        unfair.join(", or ")
    ))
}

/// The first section of a stage's song, which repeats until the finish.
struct Score<'a> {
    song: &'a SongPlan,
    pulse: Pulse,
}

impl<'a> Score<'a> {
    fn new(song: &'a SongPlan) -> Result<Self, String> {
        let hops = notes_of(song, HOPS)?.iter().map(|note| note.beat.0);
        let length = song.map().form().sections[0].length().unwrap_or_default();
        let pulse = Pulse::of_hops(hops.collect(), length)
            .filter(|pulse| pulse.beats_per_loop() <= Pattern::LONGEST)
            .ok_or("its song needs up to 128 hops, at least a beat apart")?;
        Ok(Self { song, pulse })
    }

    fn lane(&self, plan: &LanePlan) -> Result<Lane, String> {
        let road = |vehicle, stride, length| {
            let stream = self.stream(plan, stride, length..=length)?;
            Ok(Lane::Road { vehicle, stream })
        };
        match plan.kind {
            PlanKind::Meadow => meadow(plan),
            PlanKind::Cars => road(Vehicle::Car, 1, 1),
            PlanKind::Lorries => road(Vehicle::Lorry, 1, 3),
            PlanKind::Scooters => road(Vehicle::Scooter, 2, 1),
            PlanKind::Logs => self.stream(plan, 1, 2..=3).map(Lane::Logs),
            PlanKind::Railway => self.railway(plan).map(Lane::Railway),
            PlanKind::Pads => self.footholds(plan).map(Lane::Pads),
            PlanKind::Planks => self.footholds(plan).map(Lane::Cliff),
            PlanKind::Raft => self.raft(plan).map(Lane::Pads),
        }
    }

    /// The beats of a track's notes. A note between two beats counts for the later one.
    fn beats_of(&self, track: &str) -> Result<Notes, String> {
        let length = self.pulse.beats_per_loop();
        let mut has_note = vec![false; length];
        let mut is_off_beat = true;
        for note in notes_of(self.song, track)? {
            let beat = self.pulse.beat_at(note.beat);
            has_note[(beat.ceil() as i64).rem_euclid(length as i64) as usize] = true;
            is_off_beat &= beat.fract() != 0.0;
        }
        Ok(Notes {
            beats: Pattern::from_fn(length, |beat| has_note[beat]),
            is_off_beat,
        })
    }

    /// Each run of `o` is an item, of one of the `lengths`.
    fn stream(
        &self,
        plan: &LanePlan,
        stride: i32,
        lengths: RangeInclusive<i32>,
    ) -> Result<Stream, String> {
        check_characters(&plan.cells, "o.")?;
        let mut pattern = Vec::new();
        let mut behind = 0;
        for item in plan.cells.split('.') {
            let length = item.len() as i32;
            if length > 0 {
                pattern.push(Slot { behind, length });
            }
            behind += length + 1;
        }
        let fits = |slot: &Slot| lengths.contains(&slot.length);
        if pattern.is_empty() || !pattern.iter().all(fits) || plan.cells.len() > LONGEST_STREAM {
            return Err(format!(
                "it needs up to {LONGEST_STREAM} cells, with runs of {} to {} \"o\"",
                lengths.start(),
                lengths.end()
            ));
        }
        let notes = self.beats_of(&plan.notes)?;
        Ok(Stream {
            direction: plan.going as i32,
            stride,
            period: longest_gap(notes.beats),
            phase: 0,
            pattern,
            pattern_length: plan.cells.len() as i32,
            brakes: Vec::new(),
            notes: Some(notes),
        })
    }

    /// A train comes on each note.
    fn railway(&self, plan: &LanePlan) -> Result<Railway, String> {
        let beats = self.beats_of(&plan.notes)?.beats;
        let first = (0..beats.length()).find(|&beat| beats.has(beat));
        let phase = first.filter(|_| beats.count() == 1);
        Ok(Railway {
            direction: plan.going as i32,
            period: beats.length(),
            phase: phase.ok_or("a railway needs notes that are evenly spaced")?,
        })
    }

    /// `o` is always there, `x` gives way on each note, and `+` is there only on the notes.
    fn footholds(&self, plan: &LanePlan) -> Result<Footholds, String> {
        let cells = row_of(plan, "ox+.")?;
        let notes = self.beats_of(&plan.notes)?.beats;
        let rests = Pattern::from_fn(notes.length() as usize, |beat| !notes.has(beat as i64));
        Ok(Box::new(cells.map(|cell| match cell {
            b'o' => Pattern::ALWAYS,
            b'x' => rests,
            b'+' => notes,
            _ => Pattern::NEVER,
        })))
    }

    /// The row is a keyboard, with a column for each pitch of the tune. Higher notes lie the way
    /// that the lane is `going`. The latest note has a lily pad, and so have its two neighbours.
    fn raft(&self, plan: &LanePlan) -> Result<Footholds, String> {
        let notes = notes_of(self.song, &plan.notes)?;
        let mut pitches: Vec<u8> = notes.iter().map(|note| note.lane).collect();
        pitches.sort_unstable();
        pitches.dedup();
        let lowest_column = (COLUMNS - pitches.len() as i32) / 2;

        let column_on = |beat: usize| {
            let now = self.pulse.song_beat(beat as i64);
            let latest = notes.iter().rfind(|note| note.beat <= now);
            let pitch = latest.unwrap_or(&notes[0]).lane;
            let column = lowest_column + pitches.partition_point(|&other| other < pitch) as i32;
            match plan.going {
                Side::Right => column,
                Side::Left => COLUMNS - 1 - column,
            }
        };
        let columns: Vec<i32> = (0..self.pulse.beats_per_loop()).map(column_on).collect();
        Ok(Box::new(std::array::from_fn(|column| {
            Pattern::from_fn(columns.len(), |beat| {
                (columns[beat] - column as i32).abs() <= 1
            })
        })))
    }
}

/// `#` is blocked, and a stray waits on `s`.
fn meadow(plan: &LanePlan) -> Result<Lane, String> {
    let mut blocked: Cells = 0;
    for (column, cell) in row_of(plan, "#s.")?.into_iter().enumerate() {
        blocked |= Cells::from(cell == b'#') << column;
    }
    Ok(Lane::Meadow { blocked })
}

/// The notes of a track in the song's first section. There is at least one.
fn notes_of<'a>(song: &'a SongPlan, track: &str) -> Result<&'a [Note], String> {
    let notes = song.track(track).map(|track| track.notes_of_section(0));
    notes
        .filter(|notes| !notes.is_empty())
        .ok_or_else(|| format!("its song has no notes called {track:?}"))
}

/// The most beats from one beat of a pattern to its next.
fn longest_gap(pattern: Pattern) -> i64 {
    let two_repeats = 0..2 * pattern.length();
    let beats: Vec<i64> = two_repeats.filter(|&beat| pattern.has(beat)).collect();
    let gaps = beats.array_windows().map(|[from, to]| to - from);
    gaps.max().unwrap_or(1)
}

/// A lane's cells, of which there must be one for each column.
fn row_of(plan: &LanePlan, allowed: &str) -> Result<[u8; COLUMNS as usize], String> {
    check_characters(&plan.cells, allowed)?;
    let cells = plan.cells.as_bytes().try_into();
    cells.map_err(|_| format!("it needs {COLUMNS} cells, not {}", plan.cells.len()))
}

fn check_characters(cells: &str, allowed: &str) -> Result<(), String> {
    match cells.chars().find(|&cell| !allowed.contains(cell)) {
        Some(cell) => Err(format!("a cell is {cell:?}, and not one of {allowed:?}")),
        None => Ok(()),
    }
}
