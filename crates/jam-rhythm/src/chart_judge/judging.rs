//! The rules by which presses, releases and the passing of time become verdicts.

use super::{ChartJudge, Judged, LaneInput, NoteState, Outcome, Placed, SAME_TIME, Verdict};
use crate::Grade;
use jam_chart::NoteKind;
use jam_clock::{Seconds, TempoMap};

/// A press with no note this near, on any lane, is not judged. So one may tap along in a rest.
const REST: Seconds = Seconds(0.5);
/// A roll is dropped after this long with no press.
const ROLL_PATIENCE: Seconds = Seconds(0.35);
/// A press this far from one note to the next on its lane is for the next.
const NEXT_NOTES_SHARE: f64 = 0.75;

/// One update of a judge.
struct Judging<'a> {
    judge: &'a mut ChartJudge,
    /// The notes that it can be about, in order.
    near: Vec<Placed>,
    /// The widest window.
    reach: Seconds,
    /// The time up to which all is decided.
    reached: Seconds,
    verdicts: Vec<Verdict>,
}

pub(super) fn judge(
    judge: &mut ChartJudge,
    map: &TempoMap,
    mut inputs: Vec<LaneInput>,
    now: Seconds,
) -> Vec<Verdict> {
    inputs.sort_by(|a, b| a.time.0.total_cmp(&b.time.0));
    let reach = judge.windows.widest();
    let earliest = inputs.first().map_or(now, |input| input.time.min(now));
    let latest = inputs.last().map_or(now, |input| input.time.max(now));
    let reached = judge.reached.unwrap_or(earliest);
    let margin = if inputs.is_empty() {
        reach
    } else {
        reach.max(REST)
    } + SAME_TIME;

    refresh_long_notes(judge, map, reached);
    let mut judging = Judging {
        near: judge.starting_in(map, reached.min(earliest) - margin..latest + margin),
        judge,
        reach,
        reached,
        verdicts: Vec::new(),
    };
    for input in inputs {
        judging.pass_time(input.time);
        if input.is_press {
            judging.press(input.lane, input.time);
        } else {
            judging.release(input.lane, input.time);
        }
    }
    judging.pass_time(now);
    judging.judge.reached = Some(judging.reached);
    judging.verdicts
}

/// A jump or a change of speed can move the end of a note that is being held. It never gets more
/// beats, since the player may be letting go already. One that is gone ends where time has `reached`.
fn refresh_long_notes(judge: &mut ChartJudge, map: &TempoMap, reached: Seconds) {
    for index in 0..judge.judged.len() {
        let Judged { placed, state, .. } = judge.judged[index];
        if state == NoteState::Holding {
            let together =
                judge.starting_in(map, placed.start - SAME_TIME..placed.start + SAME_TIME);
            let current = together.into_iter().find(|other| other.is_same_as(&placed));
            let Some(Placed { mut note, .. }) = current else {
                judge.judged[index].placed.end = placed.end.min(reached);
                continue;
            };
            note.kind = placed.note.kind;
            note.length = note.length.min(placed.note.length);
            judge.judged[index].placed = Placed::new(note, map);
        }
    }
}

/// Time.
impl Judging<'_> {
    /// Decides all that happens by `time` with no input.
    fn pass_time(&mut self, time: Seconds) {
        let passing = self.reached..time;
        let first_new = self.verdicts.len();
        for index in 0..self.near.len() {
            let placed = self.near[index];
            if placed.note.kind == NoteKind::Mine {
                let is_trodden_on =
                    passing.contains(&placed.start) && self.judge.down.contains(&placed.lane());
                if is_trodden_on && self.is_waiting(&placed) {
                    self.fail(placed, Outcome::Mine, placed.start);
                }
            } else if passing.contains(&(placed.start + self.reach)) && self.is_waiting(&placed) {
                self.fail(placed, Outcome::Missed, placed.start + self.reach);
            }
        }
        for index in 0..self.judge.judged.len() {
            if self.judge.judged[index].state == NoteState::Holding {
                self.pass_time_in_long_note(index, time);
            }
        }
        self.verdicts[first_new..].sort_by(|a, b| a.time.0.total_cmp(&b.time.0));
        self.reached = self.reached.max(time);
    }

    fn pass_time_in_long_note(&mut self, index: usize, time: Seconds) {
        let Judged {
            placed, pressed_at, ..
        } = self.judge.judged[index];
        let is_roll = placed.note.kind == NoteKind::Roll;
        let lapses_at = pressed_at.unwrap_or(placed.start) + ROLL_PATIENCE;
        // When it ends if nothing more is done, and with which grade.
        let (ends_at, grade) = if is_roll && lapses_at < placed.end {
            (lapses_at, Grade::Miss)
        } else if !is_roll && self.judge.grades_releases {
            (placed.end + self.reach, Grade::Miss)
        } else {
            (placed.end, Grade::Perfect)
        };
        if time > ends_at {
            self.end_long_note(index, grade, ends_at, None);
        }
    }
}

/// Inputs.
impl Judging<'_> {
    fn press(&mut self, lane: usize, time: Seconds) {
        self.judge.down.retain(|&other| other != lane);
        self.judge.down.push(lane);
        let roll = self
            .long_note_on(lane)
            .map(|index| &mut self.judge.judged[index]);
        if let Some(roll) = roll.filter(|roll| roll.placed.note.kind == NoteKind::Roll) {
            roll.pressed_at = Some(time);
            return;
        }
        if let Some(placed) = self.note_for(lane, time) {
            return self.hit(placed, time);
        }

        let is_set_off = |mine: &&Placed| {
            let is_close = self.judge.windows.grade_error(time - mine.start) >= Grade::Great;
            mine.note.kind == NoteKind::Mine
                && mine.lane() == lane
                && is_close
                && self.is_waiting(mine)
        };
        if let Some(&mine) = self.near.iter().find(is_set_off) {
            self.fail(mine, Outcome::Mine, time);
        } else if self.is_playing_at(time) && !self.has_just_rolled(lane, time) {
            self.verdicts.push(Verdict {
                outcome: Outcome::Stray,
                grade: Grade::Miss,
                lane,
                note: None,
                time,
                error: None,
                chord: None,
            });
        }
    }

    /// The note that a press is for. In a dense run that is the earliest within reach, so that a player
    /// who is a little late stays in step. Notes that the press has clearly passed are missed.
    fn note_for(&mut self, lane: usize, time: Seconds) -> Option<Placed> {
        let is_candidate = |placed: &&Placed| {
            let is_within_reach = (time - placed.start).abs() <= self.reach;
            placed.lane() == lane
                && placed.note.kind != NoteKind::Mine
                && is_within_reach
                && self.is_waiting(placed)
        };
        let candidates: Vec<Placed> = self.near.iter().filter(is_candidate).copied().collect();
        let mut chosen = *candidates.first()?;
        for &next in &candidates[1..] {
            if time - chosen.start < (next.start - chosen.start) * NEXT_NOTES_SHARE {
                break;
            }
            self.fail(chosen, Outcome::Missed, time);
            chosen = next;
        }
        (!self.is_doubled(&chosen, time)).then_some(chosen)
    }

    /// Whether a press is the echo of the one before, and must not take the `next` note.
    fn is_doubled(&self, next: &Placed, time: Seconds) -> bool {
        let on_lane = |judged: &&Judged| judged.placed.lane() == next.lane();
        let Some(Judged {
            placed,
            pressed_at: Some(pressed_at),
            ..
        }) = self.judge.judged.iter().rfind(on_lane)
        else {
            return false;
        };
        let half_gap = (next.start - placed.start) / 2.0;
        time - *pressed_at < half_gap && time - placed.start < half_gap
    }

    fn release(&mut self, lane: usize, time: Seconds) {
        self.judge.down.retain(|&other| other != lane);
        let Some(index) = self.long_note_on(lane) else {
            return;
        };
        let held = self.judge.judged[index].placed;
        if held.note.kind == NoteKind::Roll {
            return;
        }
        let error = time - held.end;
        let grade = match self.judge.windows.grade_error(error) {
            grade if self.judge.grades_releases => grade,
            _ if error >= -self.reach => Grade::Perfect,
            _ => Grade::Miss,
        };
        self.end_long_note(index, grade, time, Some(error));
    }

    /// The index among the judged of the note that is being held or rolled on `lane`.
    fn long_note_on(&self, lane: usize) -> Option<usize> {
        let is_it =
            |judged: &Judged| judged.state == NoteState::Holding && judged.placed.lane() == lane;
        self.judge.judged.iter().rposition(is_it)
    }

    fn is_waiting(&self, placed: &Placed) -> bool {
        self.judge.find(placed).is_none()
    }

    /// Whether there is anything to play around `time`.
    fn is_playing_at(&self, time: Seconds) -> bool {
        let is_holding = self
            .judge
            .judged
            .iter()
            .any(|judged| judged.state == NoteState::Holding);
        is_holding
            || self
                .near
                .iter()
                .any(|placed| (time - placed.start).abs() < REST)
    }

    /// Nobody can stop a roll on the dot.
    fn has_just_rolled(&self, lane: usize, time: Seconds) -> bool {
        let mut on_lane = self
            .judge
            .judged
            .iter()
            .map(|judged| judged.placed)
            .filter(|placed| placed.lane() == lane);
        on_lane.any(|placed| {
            placed.note.kind == NoteKind::Roll
                && (placed.start..placed.end + ROLL_PATIENCE).contains(&time)
        })
    }
}

/// Verdicts.
impl Judging<'_> {
    fn hit(&mut self, placed: Placed, time: Seconds) {
        let error = time - placed.start;
        let judged = Judged {
            placed,
            state: if placed.note.is_long() {
                NoteState::Holding
            } else {
                NoteState::Done
            },
            grade: self.judge.windows.grade_error(error),
            pressed_at: Some(time),
        };
        self.decide(judged, Outcome::Hit, time, Some(error));
    }

    fn fail(&mut self, placed: Placed, outcome: Outcome, time: Seconds) {
        let judged = Judged {
            placed,
            state: NoteState::Failed,
            grade: Grade::Miss,
            pressed_at: None,
        };
        self.decide(judged, outcome, time, None);
    }

    /// Gives a note its first verdict.
    fn decide(&mut self, judged: Judged, outcome: Outcome, time: Seconds, error: Option<Seconds>) {
        self.judge.judged.push(judged);
        self.verdicts.push(Verdict {
            outcome,
            grade: judged.grade,
            lane: judged.placed.lane(),
            note: Some(judged.placed.note),
            time,
            error,
            chord: self
                .grade_of_chord(&judged.placed)
                .filter(|_| outcome != Outcome::Mine),
        });
    }

    /// The worst grade in the chord of `placed`, if it is in one whose notes are all judged.
    fn grade_of_chord(&self, placed: &Placed) -> Option<Grade> {
        let chord = self
            .near
            .iter()
            .filter(|other| other.is_with(placed) && other.note.kind != NoteKind::Mine);
        let grades = chord.map(|other| Some(self.judge.find(other)?.grade));
        let grades: Vec<Grade> = grades.collect::<Option<_>>()?;
        grades.iter().copied().min().filter(|_| grades.len() > 1)
    }

    fn end_long_note(&mut self, index: usize, grade: Grade, time: Seconds, error: Option<Seconds>) {
        let judged = &mut self.judge.judged[index];
        judged.state = if grade.is_hit() {
            NoteState::Done
        } else {
            NoteState::Failed
        };
        self.verdicts.push(Verdict {
            outcome: if grade.is_hit() {
                Outcome::Held
            } else {
                Outcome::Dropped
            },
            grade,
            lane: judged.placed.lane(),
            note: Some(judged.placed.note),
            time,
            error,
            chord: None,
        });
    }
}
