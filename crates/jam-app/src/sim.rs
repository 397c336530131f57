//! Driving a game from a test.

use crate::load::Catalogue;
use crate::session::Stage;
use crate::setup::Info;
use crate::{Bot, Game};
use jam_clock::{Beats, Seconds, TempoMap};
use jam_sim::{AudioCue, Context, Cue, Input, LogEvent, Start};
use std::collections::BTreeMap;

/// A moment in a game: [`Seconds`] from launch, or [`Beats`] of the song that is playing.
pub trait When {
    /// The moment in game time.
    fn time(self, tempo: &TempoMap) -> Seconds;
}

impl When for Seconds {
    fn time(self, _: &TempoMap) -> Seconds {
        self
    }
}

impl When for Beats {
    fn time(self, tempo: &TempoMap) -> Seconds {
        tempo.time_of(self)
    }
}

/// Runs a game's rules with no window, sound or saves, just as a real game would. For tests and for tuning by bots.
///
/// # Panics
/// Its methods panic, with the message that a player would get, if an asset is faulty or the rules name a sound, a
/// song or a layer that does not exist.
pub struct Sim<G: Game> {
    stage: Stage<G>,
    info: Info,
    start: Start,
    catalogue: Catalogue,
    own_bot: Option<Box<dyn Bot<G>>>,
    log: Vec<LogEvent>,
    sounds: Vec<String>,
    bests: BTreeMap<String, f64>,
}

#[track_caller]
fn sure<T>(outcome: crate::Outcome<T>) -> T {
    outcome.unwrap_or_else(|message| panic!("{message}"))
}

impl<G: Game> Sim<G> {
    /// The game at launch, with `seed`.
    pub fn new(game: G, seed: u64) -> Self {
        let setup = G::setup();
        let (info, mut start) = (setup.info, Start::new(seed));
        let catalogue = sure(Catalogue::read(&info));
        (start.options, start.tuning) = (info.default_options(), catalogue.tuning.clone());
        (start.songs, start.first_song) = (sure(catalogue.plans()), info.first_song.clone());
        let stage = Stage {
            game,
            runner: sure(Stage::<G>::runner(&info, start.clone())),
            bot: None,
        };
        Self {
            stage,
            info,
            start,
            catalogue,
            own_bot: setup.bot,
            log: Vec::new(),
            sounds: Vec::new(),
            bests: BTreeMap::new(),
        }
    }

    /// As with `--play`.
    #[must_use]
    pub fn skipping_title(self) -> Self {
        self.restart(|start| start.skips_title = true)
    }

    /// Sets one of the game's own flags or options.
    #[must_use]
    pub fn with_option(self, name: &str, value: f64) -> Self {
        self.context().option(name);
        self.restart(|start| _ = start.options.insert(name.to_owned(), value))
    }

    /// Changes the text of the tuning file.
    #[must_use]
    pub fn with_tuning(self, change: impl FnOnce(&str) -> String) -> Self {
        self.restart(|start| start.tuning = change(&start.tuning))
    }

    /// Lets `bot` play.
    #[must_use]
    pub fn with_bot(mut self, bot: impl Bot<G>) -> Self {
        self.stage.bot = Some(Box::new(bot));
        self
    }

    /// As with `--autoplay`.
    #[must_use]
    pub fn autoplaying(mut self) -> Self {
        self.stage.bot = Some(self.own_bot.take().expect("the game's setup has no bot"));
        self.skipping_title()
    }

    /// Presses and releases `action`.
    pub fn tap(&mut self, action: G::Action, when: impl When + Copy) {
        self.send(Input::press(action), when);
        self.send(Input::release(action), when);
    }

    /// Queues any input, such as a press that is held.
    pub fn send(&mut self, input: Input, when: impl When) {
        self.stage
            .runner
            .send(when.time(self.context().tempo()), input);
    }

    /// Runs one tick.
    pub fn step(&mut self) -> &mut Self {
        self.stage.tick();
        for cue in self.stage.runner.drain_cues() {
            sure(self.catalogue.check(&cue));
            match cue {
                Cue::Audio(AudioCue::Play(name, _)) => self.sounds.push(name),
                Cue::Log(event) => self.log.push(event),
                Cue::Best(name, value) => {
                    _ = self
                        .bests
                        .entry(name)
                        .and_modify(|best| *best = best.max(value))
                        .or_insert(value)
                }
                _ => {}
            }
        }
        self
    }

    /// Runs until `when` has been reached.
    pub fn run_to(&mut self, when: impl When + Copy) -> &mut Self {
        while self.time() < when.time(self.context().tempo()) {
            self.step();
        }
        self
    }

    /// Runs until `done` holds, for `limit` at most. Returns whether it does.
    pub fn run_until(&mut self, limit: Seconds, mut done: impl FnMut(&G) -> bool) -> bool {
        let end = self.time() + limit;
        while !done(self.game()) && self.time() < end {
            self.step();
        }
        done(self.game())
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.stage.game
    }

    /// The game, to set a scene in.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.stage.game
    }

    /// The game time reached.
    pub fn time(&self) -> Seconds {
        self.context().time()
    }

    /// The tempo, the options and the tuning.
    pub fn context(&self) -> &Context {
        self.stage.runner.context()
    }

    /// The layers that sound.
    pub fn layers(&self) -> Vec<&str> {
        self.context().layers().collect()
    }

    /// The log's events of one name so far.
    pub fn events<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a LogEvent> {
        self.log.iter().filter(move |event| event.name() == name)
    }

    /// The names of the effects played so far, in order.
    pub fn sounds(&self) -> &[String] {
        &self.sounds
    }

    /// The highest value recorded under `name`, or 0.
    pub fn best(&self, name: &str) -> f64 {
        self.bests.get(name).copied().unwrap_or(0.0)
    }

    /// The hash of the state, as the log's last line has it.
    pub fn state(&self) -> String {
        self.stage.state()
    }

    fn restart(mut self, change: impl FnOnce(&mut Start)) -> Self {
        assert_eq!(self.stage.runner.ticks(), 0, "set a Sim up before it runs");
        change(&mut self.start);
        self.stage.runner = sure(Stage::<G>::runner(&self.info, self.start.clone()));
        self
    }
}

impl<G: Game> std::fmt::Debug for Sim<G> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Sim")
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}
