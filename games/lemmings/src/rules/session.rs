//! The game around the runs: the title's menu, starting and restarting, the log and the bests.

use super::event::Event;
use super::run::Run;
use super::soundtrack::{SONG, SongChoice, Soundtrack};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// The results ignore presses for this long after a run ends. The engine holds a player's back for
/// longer, but the first release's recordings have such presses in them.
pub const INPUT_PAUSE_AFTER_RUN: Seconds = Seconds(0.6);
/// The layers that play at the title, besides those that always do.
const TITLE_LAYERS: [&str; 2] = ["banjo", "trumpet"];
/// Seeds are below this, so that a player can note one down.
const SEED_LIMIT: u64 = 1_000_000;
/// The slowest and the fastest practice, in tenths of the song's own speed.
pub const PRACTICE_TENTHS: RangeInclusive<i32> = 5..=20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    #[default]
    Title,
    Run,
    Results,
}

/// What can be chosen at the title.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Parade,
    /// Nothing ends the run, and the speed is held.
    Practice,
    /// The parade marches to an audio file of the player's.
    OwnSong,
}

impl Mode {
    /// In the order of the title's cards, from the left.
    pub const ALL: [Self; 3] = [Self::Parade, Self::Practice, Self::OwnSong];

    /// The action that a click on this mode's card sends.
    pub fn card(self) -> Act {
        Act::Card(self as u8)
    }

    fn next(self) -> Self {
        match self {
            Self::Parade => Self::Practice,
            Self::Practice => Self::OwnSong,
            Self::OwnSong => Self::Parade,
        }
    }

    fn previous(self) -> Self {
        match self {
            Self::Parade => Self::OwnSong,
            Self::Practice => Self::Parade,
            Self::OwnSong => Self::Practice,
        }
    }
}

/// A run that is being played, or whose results are showing.
#[derive(Clone)]
pub struct Playing {
    pub run: Run,
    pub soundtrack: Soundtrack,
    /// The identity of the song under which this run's bests are kept. `None` if it sets no bests.
    pub song_for_bests: Option<String>,
    /// When it began. This also tells one run from the next.
    pub began: Seconds,
}

/// The whole state of the game.
#[derive(Clone, Default)]
pub struct Lemmings {
    pub scenes: Scenes<Screen>,
    /// `None` at the title.
    pub playing: Option<Playing>,
    pub mode: Mode,
    /// The song's speed in a practice.
    pub practice_speed: f64,
    /// The furthest row of any run since launch.
    pub most_rows: i32,
    /// Whether a practice is to the player's own song, as it is if that was played last.
    pub practises_own_song: bool,
    pub(super) runs_started: u32,
}

/// The name under which the best of `what` ("rows" or "points") is stored for a song.
pub fn best_name(what: &str, song: &str) -> String {
    if song == SONG {
        what.to_owned()
    } else {
        format!("{what} {song}")
    }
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
            self.show_title(tick);
        }
        if tick.new_own_song().is_some() {
            self.take_own_song(tick);
            return;
        }
        let Some(playing) = &mut self.playing else {
            self.work_title_menu(tick);
            return;
        };

        playing.update(tick);
        self.most_rows = self.most_rows.max(playing.run.rows);
        if playing.run.is_over() && self.scenes.current() == Screen::Run {
            self.scenes.show(Screen::Results, tick);
        }

        let seed = playing.run.seed;
        if tick.pressed(Act::Restart) {
            self.start_run(tick);
        } else if let Some(end) = playing.run.end
            && tick.time() > end.time + INPUT_PAUSE_AFTER_RUN
        {
            self.work_results_menu(tick, seed);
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

    /// Takes the mode and the speed from the command line.
    fn read_flags(&mut self, tick: &Tick<Act>) {
        let has_own_song = tick.song(OWN_SONG).is_some();
        self.practice_speed = tick.option("speed");
        self.practises_own_song = has_own_song;
        self.mode = if tick.option("practice") > 0.0 {
            Mode::Practice
        } else if has_own_song {
            Mode::OwnSong
        } else {
            Mode::Parade
        };
    }

    /// Starts a run to a song that the player has just brought or corrected. A player who has
    /// chosen Practice stays there.
    fn take_own_song(&mut self, tick: &mut Tick<Act>) {
        if self.mode == Mode::Practice && tick.tuning::<Numbers>().practice.follows_song {
            self.practises_own_song = true;
        } else {
            self.mode = Mode::OwnSong;
        }
        self.start_run(tick);
    }

    fn show_title(&mut self, tick: &mut Tick<Act>) {
        self.playing = None;
        self.scenes.show(Screen::Title, tick);
        tick.music().play(SONG);
        for layer in TITLE_LAYERS {
            tick.music().on_next(Beats(0.0)).layer(layer, true);
        }
    }

    fn work_title_menu(&mut self, tick: &mut Tick<Act>) {
        for press in tick.all_presses() {
            // In the first release's recordings, a second click on a card plays it.
            let confirms = press.action == Act::Flourish || press.action == self.mode.card();
            let lacks_song = self.mode == Mode::OwnSong && tick.song(OWN_SONG).is_none();
            if confirms && !lacks_song {
                self.start_run(tick);
                return;
            }

            match press.action {
                _ if confirms => tick.request(Request::ChooseSong),
                Act::Card(index) => self.mode = Mode::ALL[usize::from(index)],
                Act::Left => self.mode = self.mode.previous(),
                Act::Right => self.mode = self.mode.next(),
                Act::Up if self.mode == Mode::Practice => self.change_practice_speed(1),
                Act::Down if self.mode == Mode::Practice => self.change_practice_speed(-1),
                Act::Down if self.mode == Mode::OwnSong => tick.request(Request::ChooseSong),
                Act::Calibrate => tick.request(Request::Calibrate),
                _ => continue,
            }
            tick.play("select");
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

    /// `seed` is that of the run that has just ended.
    fn work_results_menu(&mut self, tick: &mut Tick<Act>, seed: u64) {
        if tick.pressed(Act::Flourish) {
            self.start_run(tick);
        } else if tick.pressed(Act::SameSeed) {
            self.start_run_with(tick, Some(seed));
        } else if tick.pressed(Act::Title) {
            self.show_title(tick);
        } else if tick.pressed(Act::Calibrate) {
            tick.request(Request::Calibrate);
        }
    }

    /// Starts a run on a new board, unless the player has given a seed.
    fn start_run(&mut self, tick: &mut Tick<Act>) {
        self.start_run_with(tick, None);
    }

    /// Starts a run in the chosen mode, on the board of `seed` if one is given.
    fn start_run_with(&mut self, tick: &mut Tick<Act>, seed: Option<u64>) {
        let new_seed = if self.runs_started == 0 || tick.given_seed().is_some() {
            tick.seed()
        } else {
            tick.rng().random_range(0..SEED_LIMIT)
        };
        self.runs_started = self.runs_started.saturating_add(1);

        let is_practice = self.mode == Mode::Practice;
        let song = self.chosen_song();
        if tick.tuning::<Numbers>().practice.follows_song {
            self.practises_own_song = song == SongChoice::Own;
        }
        let speed = if is_practice {
            self.practice_speed
        } else {
            tick.option("speed")
        };
        // A practice or a slow start is easier, so it sets no best.
        let song_for_bests = if !is_practice && speed >= 1.0 {
            tick.song(song.name()).map(|song| song.identity.clone())
        } else {
            None
        };

        self.scenes.play(Screen::Run, tick);
        self.playing = Some(Playing {
            run: Run::new(seed.unwrap_or(new_seed), is_practice, &tick.tuning()),
            soundtrack: Soundtrack::start(tick, song, speed),
            song_for_bests,
            began: tick.time(),
        });
    }

    fn chosen_song(&self) -> SongChoice {
        match self.mode {
            Mode::OwnSong => SongChoice::Own,
            Mode::Practice if self.practises_own_song => SongChoice::Own,
            Mode::Practice | Mode::Parade => SongChoice::Parade,
        }
    }
}

impl Playing {
    fn update(&mut self, tick: &mut Tick<Act>) {
        let numbers = tick.tuning::<Numbers>();
        self.run.update(tick, &numbers);
        self.soundtrack.update(&self.run, tick, &numbers);
        for event in &self.run.events {
            self.report(event, tick);
        }
    }

    /// Turns an event into log lines and bests.
    fn report(&self, event: &Event, tick: &mut Tick<Act>) {
        let run = &self.run;
        match *event {
            Event::Pressed { grade, error, .. } => {
                // Three decimal places are enough.
                let error_ms = (error.to_millis() * 1000.0).round() / 1000.0;
                tick.log("press")
                    .field("error_ms", error_ms)
                    .field("grade", grade.name());
            }
            Event::Met { has_room: true } | Event::Lost { .. } => {
                let followers = run.parade.followers.len();
                tick.log("parade").field("followers", followers);
            }
            Event::NewRow { .. } => {
                tick.log("row").field("row", run.rows);
                self.record_best(tick, "rows", run.rows.into());
                self.record_best(tick, "points", run.points.into());
            }
            Event::Ended(cause) => {
                tick.log("over")
                    .field("cause", cause.name())
                    .field("rows", run.rows)
                    .field("points", run.points);
                // A spare stray can add points after the last new row.
                self.record_best(tick, "points", run.points.into());
            }
            _ => {}
        }
    }

    fn record_best(&self, tick: &mut Tick<Act>, what: &str, value: f64) {
        if let Some(song) = &self.song_for_bests {
            tick.record_best(&best_name(what, song), value);
        }
    }
}
