//! What presses do between runs: at the title, the list of stages, the lobby and the results.

use super::mode::Mode;
use super::progress::Progress;
use super::session::{Lemmings, Screen};
use super::tour::{self, STAGES};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use jam_engine::sim::Context;
use std::ops::RangeInclusive;

/// The slowest and the fastest practice, in tenths of the song's own speed.
pub const PRACTICE_TENTHS: RangeInclusive<i32> = 5..=20;
/// The list of stages has this many in a row.
pub const STAGES_PER_ROW: usize = 4;

impl Lemmings {
    /// Plays one tick of a screen that has no run.
    pub(super) fn work_menu(&mut self, tick: &mut Tick<Act>) {
        match self.scenes.current() {
            Screen::Stages => self.work_stages(tick),
            Screen::Lobby => self.work_lobby(tick),
            _ => self.work_title(tick),
        }
    }

    fn work_title(&mut self, tick: &mut Tick<Act>) {
        let numbers = tick.tuning::<Numbers>();
        for press in tick.all_presses() {
            // In the first release's recordings, a second click on a card plays it.
            let confirms = press.action == Act::Flourish || press.action == self.mode.card();
            let lacks_song = self.mode == Mode::OwnSong && tick.song(OWN_SONG).is_none();
            if confirms && !lacks_song {
                return self.enter_mode(tick);
            }

            let clicked = Mode::ALL.into_iter().find(|it| it.card() == press.action);
            match press.action {
                _ if confirms => tick.request(Request::ChooseSong),
                Act::Card(_) => self.mode = clicked.unwrap_or(self.mode),
                Act::Left => self.mode = self.mode.neighbour(-1, &numbers),
                Act::Right => self.mode = self.mode.neighbour(1, &numbers),
                Act::Up if self.mode == Mode::Practice => self.change_practice_speed(1),
                Act::Down if self.mode == Mode::Practice => self.change_practice_speed(-1),
                Act::Down if self.mode == Mode::OwnSong => tick.request(Request::ChooseSong),
                Act::Calibrate => tick.request(Request::Calibrate),
                _ => continue,
            }
            tick.play("select");
        }
    }

    fn enter_mode(&mut self, tick: &mut Tick<Act>) {
        match self.mode {
            Mode::Tour => self.show_menu(Screen::Stages, tick),
            Mode::Duel => self.show_menu(Screen::Lobby, tick),
            _ => self.start_run(tick),
        }
    }

    /// The speed of a practice in whole tenths, in which rounding errors do not add up.
    pub fn practice_tenths(&self) -> i32 {
        (self.practice_speed * 10.0).round() as i32
    }

    fn change_practice_speed(&mut self, by_tenths: i32) {
        let tenths = self.practice_tenths() + by_tenths;
        let tenths = tenths.clamp(*PRACTICE_TENTHS.start(), *PRACTICE_TENTHS.end());
        self.practice_speed = f64::from(tenths) / 10.0;
    }

    /// Whether a stage can be played: it has been unlocked, or a friend's link has opened it.
    pub fn is_stage_open(stage: usize, context: &Context) -> bool {
        is_open(stage, &context.save(), context.option("stage"))
    }

    fn work_stages(&mut self, tick: &mut Tick<Act>) {
        let song = tour::song_of(self.stage);
        if self.awaits_song && tick.song_arrived(&song) {
            return self.take_stage_song(&song, tick);
        }
        for press in tick.all_presses() {
            let count = STAGES.len();
            let stage = match press.action {
                Act::Title => return self.show_menu(Screen::Title, tick),
                Act::Flourish if is_open(self.stage, &tick.save(), tick.option("stage")) => {
                    return self.start_run(tick);
                }
                Act::Flourish => {
                    tick.play("bump");
                    continue;
                }
                Act::Stage(index) => index.into(),
                Act::Left => self.stage + count - 1,
                Act::Right => self.stage + 1,
                Act::Up | Act::Down => self.stage + STAGES_PER_ROW,
                _ => continue,
            };
            self.stage = stage % count;
            self.awaits_song = false;
            self.stage_fault = None;
            tick.play("select");
        }
    }

    /// Starts the chosen stage, unless its `song` has failed to load.
    fn take_stage_song(&mut self, song: &str, tick: &mut Tick<Act>) {
        self.awaits_song = false;
        let library = tick.library();
        let listed = library.iter().find(|listed| listed.name == song);
        match listed.map(|listed| &listed.state) {
            Some(SongState::Failed(cause)) => self.stage_fault = Some(cause.clone()),
            _ => self.start_run(tick),
        }
    }

    fn work_lobby(&mut self, tick: &mut Tick<Act>) {
        let are_both_here = tick.players().count() == 2;
        self.shares_screen = tick.pressed(Act::ShareScreen);
        if tick.pressed(Act::Title) {
            self.show_menu(Screen::Title, tick);
        } else if self.shares_screen {
            tick.seat_players(1);
            self.start_run(tick);
        } else if are_both_here && tick.pressed(Act::Flourish) {
            self.start_run(tick);
        } else if tick.players().any(|player| player.is_new()) {
            tick.play("join");
        }
    }

    /// Whether the results' first button goes on to the next stage.
    pub fn has_next_stage(&self) -> bool {
        let has_finished = self.playing.as_ref().is_some_and(|it| it.run.is_finished());
        self.mode == Mode::Tour && has_finished && self.stage + 1 < STAGES.len()
    }

    pub(super) fn work_results(&mut self, tick: &mut Tick<Act>) {
        let Some(playing) = &self.playing else {
            return;
        };
        if tick.pressed(Act::Flourish) {
            self.stage += usize::from(self.has_next_stage());
            self.start_run(tick);
        } else if tick.pressed(Act::SameSeed) {
            self.start_run_with(tick, Some(playing.run.world.seed));
        } else if tick.pressed(Act::Title) && self.mode == Mode::Tour {
            self.show_menu(Screen::Stages, tick);
        } else if tick.pressed(Act::Title) {
            self.show_menu(Screen::Title, tick);
        } else if tick.pressed(Act::Share) {
            playing.share(tick);
        } else if tick.pressed(Act::Calibrate) {
            tick.request(Request::Calibrate);
        }
    }
}

/// `flag` is the value of `--stage`, which counts from 1.
fn is_open(stage: usize, progress: &Progress, flag: f64) -> bool {
    progress.is_open(stage) || flag as usize == stage + 1
}
