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

use super::Turn;
use super::player::{Motion, PendingMove, Settled};
use crate::actions::Act;
use crate::rules::event::Event;
use crate::rules::movement::{Landing, land};
use jam_engine::prelude::*;

/// How long a hop takes at the least, in beats.
const SHORTEST_HOP: f64 = 0.24;

impl Turn<'_> {
    /// Takes a press for the move `act`.
    pub(super) fn take_press(&mut self, act: Act, mut press: Press<Act>) {
        // What was due before the press happens first, and may end the run.
        self.settle_until(press.time);
        let pulse = &self.world.pulse;
        let (beat, timing) = pulse.measure(press, self.tempo);
        let is_in_rest = pulse.is_in_rest(timing);
        let is_in_count_in = beat < 0 || (is_in_rest && self.player.last_pressed_beat < 0);
        if self.player.is_over() || is_in_count_in {
            return;
        }
        if is_in_rest {
            self.player.events.push(Event::PressedInRest);
            self.update_flow(self.player.settled.beat, Grade::Miss);
        } else {
            press.action = act;
            press.timing = timing;
            self.make_move(press, beat);
        }
    }

    /// Grades a press for `beat`, and starts the leader's move.
    fn make_move(&mut self, press: Press<Act>, beat: i64) {
        let act = press.action;
        let grade = self.player.judge.grade(press);
        let is_repeat = beat <= self.player.last_pressed_beat;
        self.player.events.push(Event::Pressed {
            act,
            grade,
            error: press.timing.error,
            is_repeat,
        });
        self.update_flow(beat, grade);
        if is_repeat {
            return;
        }
        self.player.last_pressed_beat = beat;
        self.player.flow.record_error(press.timing.error);

        let from = self.player.parade.leader();
        let step = act.step().unwrap_or_default();
        if beat > self.player.settled.beat {
            // The hop shows at once, but takes effect only when its beat is settled.
            let landing = self.landing_on(beat, from, step);
            self.start_hop(press, beat, landing);
            self.player.pending = Some(PendingMove { act, grade });
            self.settle_until(press.time);
        } else {
            // A miss so late that its beat is settled still hops, among the hazards as they now
            // stand.
            let ground = |row| {
                self.world
                    .board
                    .ground(row, self.player.settled.beat)
                    .at_rest()
            };
            let landing = land(from, step, ground);
            self.start_hop(press, beat, landing);
            self.player
                .parade
                .advance(landing.cell, Some(act), &self.numbers.parade);
            self.player.tail_moved = press.time;
            self.arrive(landing, grade);
        }
    }

    /// Settles every beat that is due by `now`.
    pub(super) fn settle_until(&mut self, now: Seconds) {
        let tempo = self.tempo;
        while !self.player.is_over() {
            let beat = self.world.pulse.song_beat(self.player.next_beat());
            let has_press = self.player.pending.is_some();
            let due = if has_press {
                tempo.time_of(beat).max(self.player.motion.starts)
            } else {
                self.player.judge.windows().closes(tempo, beat)
            };
            // A press on the very edge of Okay is still in time, so wait for it.
            if now < due || (now == due && !has_press) {
                return;
            }
            self.settle_next_beat(due, tempo.beat_length(beat));
        }
    }

    /// Lets the next beat take effect at `time`: the parade moves, then the lanes, then the owl.
    fn settle_next_beat(&mut self, time: Seconds, beat_length: Seconds) {
        let beat = self.player.next_beat();
        self.player.settled = Settled {
            beat,
            time,
            parade_before: self.player.parade.clone(),
        };
        let pending = self.player.pending.take();
        let act = pending.map(|pending| pending.act);
        let grade = pending.map_or(Grade::Miss, |pending| pending.grade);

        // A new player may still be reading the hint, so the first beats wait for a first press.
        // A stage has no owl to hurry them, and waits for as long as it takes.
        let is_early = beat < self.numbers.timing.grace.into() || self.world.course().is_some();
        let is_in_grace = self.player.last_pressed_beat < 0 && is_early;
        if pending.is_none() && !is_in_grace {
            self.update_flow(beat, Grade::Miss);
        }

        let from = self.player.parade.leader();
        let step = act.and_then(Act::step).unwrap_or_default();
        let to = self.landing_on(beat, from, step).cell;
        self.player.parade.advance(to, act, &self.numbers.parade);
        self.player.tail_moved = time;

        for row in self.world.lane_moves.advance_to(beat) {
            self.brake_for_tail(row, beat);
        }
        // Ask again, since traffic that has braked for the tail does not hit the leader either.
        let landing = self.landing_on(beat, from, step);
        let is_carried_or_hit = act.is_none() && (to != from || landing.is_fatal);
        if is_carried_or_hit {
            self.player.motion = Motion {
                beat,
                from,
                landing,
                act: None,
                starts: time,
                lands: time + beat_length * SHORTEST_HOP,
            };
        }

        self.arrive(landing, grade);
        if self.player.is_over() {
            return;
        }
        self.hit_tail(beat);
        if !is_in_grace {
            self.advance_owl(beat, time);
        }
    }

    fn landing_on(&self, beat: i64, from: IVec2, step: IVec2) -> Landing {
        land(from, step, |row| self.world.board.ground(row, beat))
    }

    /// Sends the leader into the air. An early hop stays there until its beat.
    fn start_hop(&mut self, press: Press<Act>, beat: i64, landing: Landing) {
        let soonest_landing = press.time + press.timing.beat_length * SHORTEST_HOP;
        self.player.motion = Motion {
            beat,
            from: self.player.parade.leader(),
            landing,
            act: Some(press.action),
            starts: press.time,
            lands: press.timing.target.max(soonest_landing),
        };
        if landing.is_blocked {
            self.player.events.push(Event::Bumped);
        }
    }

    /// Counts a hit or a miss, and reports any change in whether the parade is in step.
    fn update_flow(&mut self, beat: i64, grade: Grade) {
        let change = if grade.is_hit() {
            self.player.flow.hit(&self.numbers.timing)
        } else {
            self.player.flow.miss(beat, &self.numbers.timing)
        };
        if let Some(change) = change {
            self.player.events.push(Event::Flow(change));
        }
    }
}
