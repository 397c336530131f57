//! Presses, and the moment at which each beat is *settled*, that is, takes effect.
//!
//! | The beat's press | The beat is settled |
//! |---|---|
//! | Early or on time | On the beat. The leader stays in the air until then. |
//! | Late, but a hit | At the press |
//! | Later still, or none | When the window for Okay closes |
//!
//! Nothing touches the parade before then, so a car cannot hit the leader until the last moment at
//! which a hop would still count.

use super::{Motion, PendingMove, Run, Settled};
use crate::actions::Act;
use crate::rules::event::Event;
use crate::rules::movement::{Landing, land};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// How long a hop takes at the least, in beats.
const SHORTEST_HOP: f64 = 0.24;

impl Run {
    /// Grades a press, and starts the leader's move.
    pub(super) fn take_press(&mut self, press: Press<Act>, tempo: &TempoMap, numbers: &Numbers) {
        let act = press.action;
        let beat = press.timing.beat.0 as i64;
        let grade = self.judge.grade(press);
        let is_repeat = beat <= self.last_pressed_beat;
        self.events.push(Event::Pressed {
            act,
            grade,
            error: press.timing.error,
            is_repeat,
        });
        self.update_flow(beat, grade, numbers);
        if is_repeat {
            return;
        }
        self.last_pressed_beat = beat;
        self.flow.record_error(press.timing.error);

        let from = self.parade.leader();
        let step = act.step().unwrap_or_default();
        if beat > self.settled.beat {
            // The hop shows at once, but takes effect only when its beat is settled.
            let landing = self.landing_on(beat, from, step);
            self.start_hop(press, landing);
            self.pending = Some(PendingMove { act, grade });
            self.settle_until(press.time, tempo, numbers);
        } else {
            // A miss so late that its beat is settled still hops, among the hazards as they now
            // stand.
            let ground = |row| self.board.ground(row, self.settled.beat).at_rest();
            let landing = land(from, step, ground);
            self.start_hop(press, landing);
            self.parade
                .advance(landing.cell, Some(act), &numbers.parade);
            self.tail_moved = press.time;
            self.arrive(landing, grade, numbers);
        }
    }

    /// Settles every beat that is due by `now`.
    pub(super) fn settle_until(&mut self, now: Seconds, tempo: &TempoMap, numbers: &Numbers) {
        while !self.is_over() {
            let beat = Beats(self.next_beat() as f64);
            let has_press = self.pending.is_some();
            let due = if has_press {
                tempo.time_of(beat).max(self.motion.starts)
            } else {
                self.judge.windows().closes(tempo, beat)
            };
            // A press on the very edge of Okay is still in time, so wait for it.
            if now < due || (now == due && !has_press) {
                return;
            }
            self.settle_next_beat(due, tempo.beat_length(beat), numbers);
        }
    }

    /// Lets the next beat take effect at `time`: the parade moves, then the lanes, then the owl.
    fn settle_next_beat(&mut self, time: Seconds, beat_length: Seconds, numbers: &Numbers) {
        let beat = self.next_beat();
        self.settled = Settled {
            beat,
            time,
            parade_before: self.parade.clone(),
        };
        let pending = self.pending.take();
        let act = pending.map(|pending| pending.act);
        let grade = pending.map_or(Grade::Miss, |pending| pending.grade);

        // A new player may still be reading the hint, so the first beats wait for a first press.
        let is_in_grace = self.last_pressed_beat < 0 && beat < numbers.timing.grace.into();
        if pending.is_none() && !is_in_grace {
            self.update_flow(beat, Grade::Miss, numbers);
        }

        let from = self.parade.leader();
        let step = act.and_then(Act::step).unwrap_or_default();
        let to = self.landing_on(beat, from, step).cell;
        self.parade.advance(to, act, &numbers.parade);
        self.tail_moved = time;

        for row in self.lane_moves.advance_to(beat) {
            self.brake_for_tail(row, beat);
        }
        // Ask again, since traffic that has braked for the tail does not hit the leader either.
        let landing = self.landing_on(beat, from, step);
        let is_carried_or_hit = act.is_none() && (to != from || landing.is_fatal);
        if is_carried_or_hit {
            self.motion = Motion {
                beat,
                from,
                landing,
                act: None,
                starts: time,
                lands: time + beat_length * SHORTEST_HOP,
            };
        }

        self.arrive(landing, grade, numbers);
        if self.is_over() {
            return;
        }
        self.hit_tail(beat, numbers);
        if !is_in_grace && !self.is_practice {
            self.advance_owl(beat, time, numbers);
        }
    }

    fn landing_on(&self, beat: i64, from: IVec2, step: IVec2) -> Landing {
        land(from, step, |row| self.board.ground(row, beat))
    }

    /// Sends the leader into the air. An early hop stays there until its beat.
    fn start_hop(&mut self, press: Press<Act>, landing: Landing) {
        let soonest_landing = press.time + press.timing.beat_length * SHORTEST_HOP;
        self.motion = Motion {
            beat: press.timing.beat.0 as i64,
            from: self.parade.leader(),
            landing,
            act: Some(press.action),
            starts: press.time,
            lands: press.timing.target.max(soonest_landing),
        };
        if landing.is_blocked {
            self.events.push(Event::Bumped);
        }
    }

    /// Counts a hit or a miss, and reports any change in whether the parade is in step.
    fn update_flow(&mut self, beat: i64, grade: Grade, numbers: &Numbers) {
        let change = if grade.is_hit() {
            self.flow.hit(&numbers.timing)
        } else {
            self.flow.miss(beat, &numbers.timing)
        };
        if let Some(change) = change {
            self.events.push(Event::Flow(change));
        }
    }
}
