//! What happens. Nothing here draws.

pub mod board;
pub mod flow;
pub mod lane;
pub mod parade;
mod proof;
pub mod run;
pub mod soundtrack;
#[cfg(test)]
mod tests;

use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use lane::{COLUMNS, Kind};
use run::Run;
use soundtrack::Soundtrack;

pub const SONG: &str = "music/parade.toml";
/// After a run ends, presses are still meant for its beats for this long.
pub const MOURNING: Seconds = Seconds(0.6);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Traffic,
    Train,
    Water,
    /// Carried off the board on a log.
    Adrift,
    Ravine,
    Owl,
    GaveUp,
}

impl Cause {
    fn of(kind: Kind, cell: IVec2) -> Self {
        match kind {
            Kind::Logs if !(0..COLUMNS).contains(&cell.x) => Self::Adrift,
            Kind::Logs | Kind::Pads => Self::Water,
            Kind::Railway => Self::Train,
            Kind::Cliff => Self::Ravine,
            Kind::Road | Kind::Meadow => Self::Traffic,
        }
    }

    /// As the log has it.
    pub fn name(self) -> &'static str {
        [
            "traffic", "train", "water", "adrift", "ravine", "owl", "quit",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A repeat is a second press for one beat, which moves nothing.
    Pressed {
        act: Act,
        grade: Grade,
        error: Seconds,
        is_repeat: bool,
    },
    Flow(flow::Change),
    Bumped,
    /// It is not new if the same vehicle braked at its last step too.
    Braked {
        cell: IVec2,
        is_new: bool,
    },
    Met {
        has_room: bool,
    },
    /// Each lost follower's place in the order and its cell, and where some of them land as strays.
    Lost {
        cause: Cause,
        lost: Vec<(usize, IVec2)>,
        landings: Vec<IVec2>,
    },
    NewRow {
        is_milestone: bool,
    },
    Hunted,
    /// What would have ended the run, in a practice.
    Mishap {
        cause: Cause,
        cell: IVec2,
    },
    Ended(Cause),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    #[default]
    Parade,
    Practice,
    OwnSong,
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Parade, Self::Practice, Self::OwnSong];
}

pub struct Playing {
    pub run: Run,
    pub soundtrack: Soundtrack,
    /// What the bests of this run's song are named after, if it can set any.
    pub bests: Option<String>,
    pub began: Seconds,
}

#[derive(Default)]
pub struct Lemmings {
    /// `None` at the title.
    pub playing: Option<Playing>,
    pub mode: Mode,
    pub speed: f64,
    /// When the title was last entered.
    pub title_since: Seconds,
    /// In any run since launch.
    pub most_rows: i32,
    /// Whether a practice is to the player's own song, as it is when one was given at launch.
    practises_own_song: bool,
    runs: u32,
}

pub fn best_name(what: &str, song: &str) -> String {
    if song == SONG {
        what.to_owned()
    } else {
        format!("{what} {song}")
    }
}

impl Lemmings {
    pub fn step(&mut self, tick: &mut Tick<Act>) {
        let numbers = tick.tuning::<Numbers>();
        if tick.is_first() {
            (self.speed, self.practises_own_song) =
                (tick.option("speed"), tick.song(OWN_SONG).is_some());
            self.mode = Mode::ALL[if tick.option("practice") > 0.0 {
                1
            } else {
                2 * usize::from(self.practises_own_song)
            }];
            if tick.skips_title() {
                return self.start(tick, None);
            }
            self.show_title(tick);
        }
        if tick.new_own_song().is_some() {
            self.mode = Mode::OwnSong;
            return self.start(tick, None);
        }
        let Some(Playing {
            run, soundtrack, ..
        }) = &mut self.playing
        else {
            return self.choose(tick);
        };
        run.events.clear();
        run.update(tick, &numbers);
        if run.end.is_none() && tick.pressed(Act::GiveUp) {
            run.finish(Cause::GaveUp, tick.time());
        }
        soundtrack.update(run, tick, &numbers);
        let (seed, is_over) = (
            run.seed,
            run.end
                .is_some_and(|(_, time)| tick.time() > time + MOURNING),
        );
        self.report(tick);
        if tick.pressed(Act::Restart) || is_over && tick.pressed(Act::Flourish) {
            self.start(tick, None);
        } else if is_over && tick.pressed(Act::SameSeed) {
            self.start(tick, Some(seed));
        } else if is_over && tick.pressed(Act::Title) {
            self.show_title(tick);
        } else if is_over && tick.pressed(Act::Calibrate) {
            tick.request(Request::Calibrate);
        }
    }

    fn show_title(&mut self, tick: &mut Tick<Act>) {
        (self.playing, self.title_since) = (None, tick.time());
        tick.end_run();
        tick.music().play(SONG);
        ["banjo", "trumpet"]
            .into_iter()
            .for_each(|layer| tick.music().on_next(Beats(0.0)).layer(layer, true));
    }

    fn choose(&mut self, tick: &mut Tick<Act>) {
        for press in tick.all_presses() {
            let (index, has_song) = (self.mode as usize, tick.song(OWN_SONG).is_some());
            let confirms = press.action == Act::Flourish || press.action == Act::Card(index as u8);
            match (press.action, self.mode) {
                (_, Mode::OwnSong) if confirms && !has_song => tick.request(Request::ChooseSong),
                _ if confirms => return self.start(tick, None),
                (Act::Card(card), _) => self.mode = Mode::ALL[usize::from(card)],
                (Act::Left, _) => self.mode = Mode::ALL[(index + 2) % 3],
                (Act::Right, _) => self.mode = Mode::ALL[(index + 1) % 3],
                (Act::Up, Mode::Practice) => {
                    self.speed = ((self.speed * 10.0).round() + 1.0).min(20.0) / 10.0
                }
                (Act::Down, Mode::Practice) => {
                    self.speed = ((self.speed * 10.0).round() - 1.0).max(5.0) / 10.0
                }
                (Act::Down, Mode::OwnSong) => tick.request(Request::ChooseSong),
                (Act::Calibrate, _) => tick.request(Request::Calibrate),
                _ => continue,
            }
            tick.play("select");
        }
    }

    fn start(&mut self, tick: &mut Tick<Act>, seed: Option<u64>) {
        if self
            .playing
            .as_ref()
            .is_some_and(|playing| playing.run.end.is_none())
        {
            tick.end_run();
        }
        let fresh = if self.runs == 0 {
            tick.seed()
        } else {
            tick.rng().random_range(0..1_000_000)
        };
        self.runs += 1;
        let is_practice = self.mode == Mode::Practice;
        let is_own_song = self.mode == Mode::OwnSong || is_practice && self.practises_own_song;
        let speed = if is_practice {
            self.speed
        } else {
            tick.option("speed")
        };
        let song = tick
            .song(if is_own_song { OWN_SONG } else { SONG })
            .map(|song| song.identity.clone());
        tick.begin_run();
        self.playing = Some(Playing {
            run: Run::new(seed.unwrap_or(fresh), is_practice, &tick.tuning()),
            soundtrack: Soundtrack::start(tick, is_own_song, speed),
            bests: song.filter(|_| !is_practice && speed >= 1.0),
            began: tick.time(),
        });
    }

    /// Turns the tick's events into log lines and bests.
    fn report(&mut self, tick: &mut Tick<Act>) {
        let Some(Playing { run, bests, .. }) = &self.playing else {
            return;
        };
        self.most_rows = self.most_rows.max(run.rows);
        for event in &run.events {
            match *event {
                Event::Pressed { grade, error, .. } => {
                    tick.log("press")
                        .field("error_ms", (error.to_millis() * 1000.0).round() / 1000.0)
                        .field("grade", grade.name());
                }
                Event::Met { has_room: true } | Event::Lost { .. } => drop(
                    tick.log("parade")
                        .field("followers", run.parade.followers.len()),
                ),
                Event::NewRow { .. } => {
                    tick.log("row").field("row", run.rows);
                    if let Some(song) = bests {
                        tick.record_best(&best_name("rows", song), run.rows);
                        tick.record_best(&best_name("points", song), run.points);
                    }
                }
                Event::Ended(cause) => {
                    tick.log("over")
                        .field("cause", cause.name())
                        .field("rows", run.rows)
                        .field("points", run.points);
                    bests
                        .iter()
                        .for_each(|song| tick.record_best(&best_name("points", song), run.points));
                    tick.end_run();
                }
                _ => {}
            }
        }
    }

    pub fn add_to(&self, hash: &mut StateHash) {
        hash.add((self.mode, self.runs, self.most_rows))
            .add_floats([self.speed]);
        self.playing
            .iter()
            .for_each(|playing| playing.run.add_to(hash));
    }
}
