//! The game around the runs: which screen shows, and how a run is started.

use super::mode::Mode;
use super::playing::{DailyRun, Playing};
use super::progress::Progress;
use super::run::{Run, Style};
use super::soundtrack::{self, SongChoice, Soundtrack};
use super::tour::{self, Course};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use jam_engine::sim::SongInfo;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The results ignore presses for this long after a run ends. The engine holds a player's back for
/// longer, but the first release's recordings have such presses in them.
pub const INPUT_PAUSE_AFTER_RUN: Seconds = Seconds(0.6);
/// Random seeds are below this, so that a player can note one down.
const SEED_LIMIT: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    #[default]
    Title,
    Run,
    Results,
    /// The tour's stages, to choose from.
    Stages,
    /// Where the two players of a duel join.
    Lobby,
}

/// The whole state of the game.
#[derive(Clone, Default)]
pub struct Lemmings {
    pub scenes: Scenes<Screen>,
    /// `None` except in a run and at its results.
    pub playing: Option<Playing>,
    pub mode: Mode,
    /// The song's speed in a practice.
    pub practice_speed: f64,
    /// The furthest row of any run since launch.
    pub most_rows: i32,
    /// Whether a practice is to the player's own song, as it is if that was played last.
    pub practises_own_song: bool,
    /// The index of the tour's stage that is chosen.
    pub stage: usize,
    /// Whether that stage starts as soon as its song has loaded.
    pub awaits_song: bool,
    /// Why it could not be started.
    pub stage_fault: Option<String>,
    /// Whether both players of a duel use the touch screen.
    pub shares_screen: bool,
    pub(super) runs_started: u32,
}

impl Lemmings {
    /// Plays one tick.
    pub fn step(&mut self, tick: &mut Tick<Act>) {
        if tick.is_first() {
            self.read_flags(tick);
            if tick.skips_title() {
                self.start_run(tick);
                return;
            }
            self.show_menu(self.first_screen(), tick);
        }
        if tick.new_own_song().is_some() {
            self.take_own_song(tick);
            return;
        }
        let Some(playing) = &mut self.playing else {
            self.work_menu(tick);
            return;
        };

        playing.update(tick);
        self.most_rows = self.most_rows.max(playing.run.rows());
        if playing.run.is_over() && self.scenes.current() == Screen::Run {
            self.scenes.show(Screen::Results, tick);
        }

        if tick.pressed(Act::Restart) {
            self.start_run(tick);
        } else if let Some(end) = playing.run.end()
            && tick.time() > end.time + INPUT_PAUSE_AFTER_RUN
        {
            self.work_results(tick);
        }
    }

    pub fn add_to_hash(&self, hash: &mut StateHash) {
        hash.add(self.mode)
            .add(self.runs_started)
            .add(self.most_rows)
            .add_floats([self.practice_speed]);
        if let Some(playing) = &self.playing {
            playing.run.add_to_hash(hash);
        }
    }

    /// Takes the mode and the speed from the command line, or from a friend's link.
    fn read_flags(&mut self, tick: &Tick<Act>) {
        let has_own_song = tick.song(OWN_SONG).is_some();
        let given_stage = (tick.option("stage") as usize).checked_sub(1);
        self.practice_speed = tick.option("speed");
        self.practises_own_song = has_own_song;
        self.stage = given_stage.unwrap_or_else(|| tick.save::<Progress>().next_stage());
        self.mode = if given_stage.is_some() {
            Mode::Tour
        } else if tick.option("practice") > 0.0 {
            Mode::Practice
        } else if has_own_song {
            Mode::OwnSong
        } else if tick.given_seed() == Some(tick.today().seed()) {
            Mode::Daily
        } else {
            Mode::Parade
        };
    }

    fn first_screen(&self) -> Screen {
        match self.mode {
            Mode::Tour => Screen::Stages,
            _ => Screen::Title,
        }
    }

    /// Starts a run to a song that the player has just brought or corrected. A player who has
    /// chosen Practice stays there.
    fn take_own_song(&mut self, tick: &mut Tick<Act>) {
        if self.mode == Mode::Practice && tick.tuning::<Numbers>().practice.follows_song {
            self.practises_own_song = true;
        } else {
            self.mode = Mode::OwnSong;
        }
        tick.seat_players(1);
        self.start_run(tick);
    }

    /// Shows a screen that has no run. The title's music plays on from one to the next.
    pub(super) fn show_menu(&mut self, screen: Screen, tick: &mut Tick<Act>) {
        let needs_music = self.playing.take().is_some() || tick.is_first();
        self.awaits_song = false;
        self.stage_fault = None;
        self.scenes.show(screen, tick);
        tick.seat_players(if screen == Screen::Lobby { 2 } else { 1 });
        if needs_music {
            soundtrack::play_at_title(tick);
        }
    }

    /// Starts a run on a new board, unless the player has given a seed.
    pub(super) fn start_run(&mut self, tick: &mut Tick<Act>) {
        self.start_run_with(tick, None);
    }

    /// Starts a run in the chosen mode, on the board of `seed` if one is given.
    pub(super) fn start_run_with(&mut self, tick: &mut Tick<Act>, seed: Option<u64>) {
        let Some(style) = self.prepare_style(tick) else {
            return;
        };
        let daily = (self.mode == Mode::Daily).then(|| daily_run(tick));
        let new_seed = if self.runs_started == 0 || tick.given_seed().is_some() {
            tick.seed()
        } else {
            tick.rng().random_range(0..SEED_LIMIT)
        };
        let seed = daily.map(|daily| daily.day.seed()).or(seed);
        self.runs_started = self.runs_started.saturating_add(1);

        let song = self.chosen_song();
        if tick.tuning::<Numbers>().practice.follows_song {
            self.practises_own_song = song == SongChoice::Own;
        }
        let speed = match style {
            Style::Practice => self.practice_speed,
            _ => tick.option("speed"),
        };
        // Only the main game sets bests. A slow start is easier, so it sets none.
        let song_for_bests = if matches!(style, Style::Parade) && speed >= 1.0 {
            tick.song(&song.name()).map(|song| song.identity.clone())
        } else {
            None
        };

        self.scenes.play(Screen::Run, tick);
        let run = Run::new(seed.unwrap_or(new_seed), style, &tick.tuning());
        let playing = Playing {
            soundtrack: Soundtrack::start(tick, song, speed, &run),
            run,
            song_for_bests,
            daily,
            began: tick.time(),
        };
        playing.race(tick);
        self.playing = Some(playing);
    }

    /// The style of the chosen mode. `None` if a stage's song has to be loaded first, or if the
    /// stage has a fault. The list of stages then says so.
    fn prepare_style(&mut self, tick: &mut Tick<Act>) -> Option<Style> {
        let song_name = tour::song_of(self.stage);
        let song = tick.song(&song_name);
        let is_loading = self.mode == Mode::Tour && song.is_none();
        let fault = match self.style(song, tick.data()) {
            Ok(style) => return Some(style),
            Err(fault) => fault,
        };
        if self.scenes.current() != Screen::Stages {
            self.show_menu(Screen::Stages, tick);
        }
        self.awaits_song = is_loading;
        if is_loading {
            tick.load_song(&song_name);
        } else {
            self.stage_fault = Some(fault);
        }
        None
    }

    /// The style of the chosen mode. Only the tour needs the chosen stage's `song` and `data`.
    pub(super) fn style(&self, song: Option<&SongInfo>, data: Data) -> Result<Style, String> {
        Ok(match self.mode {
            Mode::Parade | Mode::OwnSong | Mode::Daily => Style::Parade,
            Mode::Practice => Style::Practice,
            Mode::Duel => Style::Duel,
            Mode::Tour => {
                let song = song.ok_or("the stage's song is missing")?;
                let stage = tour::stage(self.stage, data)?;
                Style::Stage(Arc::new(Course::new(self.stage, stage, &song.plan)?))
            }
        })
    }

    fn chosen_song(&self) -> SongChoice {
        match self.mode {
            Mode::OwnSong => SongChoice::Own,
            Mode::Practice if self.practises_own_song => SongChoice::Own,
            Mode::Tour => SongChoice::Stage(self.stage),
            _ => SongChoice::Parade,
        }
    }
}

fn daily_run(tick: &Tick<Act>) -> DailyRun {
    let day = tick.today();
    let best = tick.save::<Progress>().daily.best(day);
    DailyRun {
        day,
        rows_to_beat: best.unwrap_or(0.0) as i32,
    }
}
