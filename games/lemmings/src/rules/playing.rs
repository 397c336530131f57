//! A run with its music, and what it leaves behind: the log, bests, stars and a ghost.

use super::event::Event;
use super::progress::{Progress, Stars};
use super::run::{Player, Run, Style};
use super::soundtrack::{SONG, Soundtrack};
use super::tour::STAGES;
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use serde::{Deserialize, Serialize};

/// A ghost that has finished its stage scores this, less the beats that it took.
const FINISH_SCORE: f64 = 1e6;

/// A run that is being played, or whose results are showing.
#[derive(Clone)]
pub struct Playing {
    pub run: Run,
    pub soundtrack: Soundtrack,
    /// The identity of the song under which this run's bests are kept. `None` if it sets no bests.
    pub song_for_bests: Option<String>,
    /// `None` unless this is the board of the day.
    pub daily: Option<DailyRun>,
    /// When it began. This also tells one run from the next.
    pub began: Seconds,
}

/// What a run on the day's board is measured against. Recordings hold it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct DailyRun {
    /// The day on which it began.
    pub day: Day,
    /// That day's best from before it, or 0.
    pub rows_to_beat: i32,
}

/// The name under which the best of `what` ("rows" or "points") is stored for a song.
pub fn best_name(what: &str, song: &str) -> String {
    if song == SONG {
        what.to_owned()
    } else {
        format!("{what} {song}")
    }
}

impl Playing {
    pub(super) fn update(&mut self, tick: &mut Tick<Act>) {
        let numbers = tick.tuning::<Numbers>();
        self.run.update(tick, &numbers);
        self.soundtrack.update(&self.run, tick, &numbers);
        for player in &self.run.players {
            for event in &player.events {
                self.report(event, player, tick);
            }
        }
    }

    /// Races the run against the best so far on the same board, at the same speed.
    pub(super) fn race(&self, tick: &mut Tick<Act>) {
        let run = &self.run;
        let speed = self.soundtrack.first_speed;
        let course = match (&run.world.style, &self.song_for_bests) {
            (Style::Stage(course), _) => format!("{} {speed}", STAGES[course.index]),
            (Style::Parade, Some(song)) => format!("{song} {} {speed}", run.world.seed),
            _ => return,
        };
        if run.is_finished() {
            tick.race(&course, FINISH_SCORE - run.player().settled.beat as f64);
        } else {
            tick.race(&course, run.rows());
        }
    }

    /// Copies the result, with a link to the same board.
    pub(super) fn share(&self, tick: &mut Tick<Act>) {
        let run = &self.run;
        let rows = run.rows();
        let result = if let Some(course) = run.world.course() {
            let stars = Stars::of(run).count();
            format!("{stars} of 3 stars in {}", course.stage.title)
        } else if let [first, second] = &run.players[..] {
            format!("a duel, {} to {}", first.followers(), second.followers())
        } else if let Some(daily) = self.daily {
            let streak = tick.save::<Progress>().daily.streak(daily.day);
            format!("{rows} rows on {}, day {streak} of my streak", daily.day)
        } else {
            format!("{rows} rows and {} points", run.player().points)
        };
        let sharing = tick.share(format!("When Life Gives You Lemmings: {result}."));
        match run.world.course() {
            Some(course) => sharing.flag("stage", course.index as u64 + 1),
            None => sharing.flag("seed", run.world.seed),
        }
        .switch("practice", matches!(run.world.style, Style::Practice));
    }

    /// Turns one of a player's events into log lines, bests and stars.
    fn report(&self, event: &Event, player: &Player, tick: &mut Tick<Act>) {
        match *event {
            Event::Pressed { grade, error, .. } => {
                // Three decimal places are enough.
                let error_ms = (error.to_millis() * 1000.0).round() / 1000.0;
                tick.log("press")
                    .field("error_ms", error_ms)
                    .field("grade", grade.name());
            }
            Event::Met { has_room: true } | Event::Lost { .. } => {
                tick.log("parade").field("followers", player.followers());
            }
            Event::NewRow { .. } => {
                tick.log("row").field("row", player.rows);
                self.record_best(tick, "rows", player.rows.into());
                self.record_best(tick, "points", player.points.into());
                self.record_daily(tick);
                self.race(tick);
            }
            Event::Ended(cause) => {
                tick.log("over")
                    .field("cause", cause.name())
                    .field("rows", player.rows)
                    .field("points", player.points);
                // A spare stray can add points after the last new row.
                self.record_best(tick, "points", player.points.into());
                self.record_stars(tick);
            }
            _ => {}
        }
    }

    fn record_best(&self, tick: &mut Tick<Act>, what: &str, value: f64) {
        if let Some(song) = &self.song_for_bests {
            tick.record_best(&best_name(what, song), value);
        }
    }

    fn record_daily(&self, tick: &mut Tick<Act>) {
        if let Some(daily) = self.daily.filter(|_| self.song_for_bests.is_some()) {
            let rows = self.run.rows();
            tick.change_save(|save: &mut Progress| save.daily.record(daily.day, rows));
        }
    }

    fn record_stars(&self, tick: &mut Tick<Act>) {
        if let Some(course) = self.run.world.course().filter(|_| self.run.is_finished()) {
            let stars = Stars::of(&self.run);
            tick.change_save(|save: &mut Progress| save.add_stars(course.index, stars));
        }
    }
}
