//! A game, its runner and its bot: the part that a session and a [`Sim`](crate::Sim) share.

use crate::load::Catalogue;
use crate::makers::Makers;
use crate::setup::Info;
use crate::{Bot, Game, Outcome};
use jam_mixer::Play;
use jam_sim::{Recording, RunStart, Runner, Start};
use std::hash::Hasher;

pub(crate) struct Stage<G: Game> {
    pub game: G,
    /// Queues the inputs, and gives the game its ticks.
    pub runner: Runner<G::Action>,
    /// Plays in place of a person, if there is one.
    pub bot: Option<Box<dyn Bot<G>>>,
}

/// The error for two runs of the rules that differ after `ticks` ticks. `is_from_run` says that the
/// second began at a run's start.
pub(super) fn difference_at(ticks: u64, is_from_run: bool) -> String {
    let advice = match is_from_run {
        true => "The second began at the run's start, so `run_start` may leave something out.",
        false => "They may read the clock, another RNG, a static or the order of a HashMap.",
    };
    let seconds = super::time_after(ticks).0;
    format!("two runs of the rules first differ in tick {ticks}, at {seconds:.3} s. {advice}")
}

impl<G: Game> Stage<G> {
    /// A stage with no bot.
    pub fn new(game: G, runner: Runner<G::Action>) -> Self {
        let bot = None;
        Self { game, runner, bot }
    }

    /// A new game that is ready to play `recording`. `None` if the game has no way to make one.
    pub fn remade(
        makers: &Makers<G>,
        info: &Info,
        catalogue: &Catalogue,
        recording: &Recording,
    ) -> Outcome<Option<Self>> {
        let mut runner = Self::runner(info, catalogue, recording.start().clone())?;
        runner.replay(recording);
        let game = match recording.game_at_start() {
            Some(description) => Some(makers.rebuilt(description, runner.context())?),
            None => makers.new_game.as_ref().map(|new_game| new_game()),
        };
        Ok(game.map(|game| Self::new(game, runner)))
    }

    /// Makes a runner that begins at `start`. Fails if the tuning or the save in `start` does not
    /// fit the game.
    pub fn runner(info: &Info, catalogue: &Catalogue, start: Start) -> Outcome<Runner<G::Action>> {
        let mut runner = Runner::new(start);
        runner.set_data(catalogue.data(), &[]);
        for file in &info.tunings {
            let tuned = runner.with_tuning(file.clone());
            runner = tuned.map_err(|error| error.to_string())?;
        }
        if let Some(save_type) = info.save {
            let with_save = runner.with_save(save_type);
            runner = with_save.map_err(|cause| format!("the save cannot be used: {cause}"))?;
        }
        Ok(runner)
    }

    /// Lets the bot act, and runs one tick of the rules.
    pub fn tick(&mut self) {
        if let Some(bot) = &mut self.bot {
            bot.act(&self.game, &mut self.runner.hands());
        }
        self.runner.tick(|tick| self.game.update(tick));
    }

    /// Runs the tick that `leader` has just run, and fails if the two differ after it.
    pub fn follow(&mut self, leader: &Self) -> Outcome {
        leader.runner.send_latest_inputs(&mut self.runner);
        self.tick();
        self.runner.drain_cues().for_each(drop);
        if self.fingerprint() == leader.fingerprint() {
            return Ok(());
        }
        let is_from_run = self.runner.recorder().snapshot().first_tick() > 0;
        Err(difference_at(self.runner.ticks(), is_from_run))
    }

    /// The present as the start of a recording, if the game's setup has a `run_start`. Fails if
    /// that does not give the same game again.
    pub fn run_start(
        &self,
        makers: &Makers<G>,
        sounds: Vec<(String, Play)>,
    ) -> Option<Outcome<RunStart>> {
        let checked = |description| {
            let again = makers.rebuilt(&description, self.runner.context())?;
            if self.fingerprint_with(&again) != self.fingerprint() {
                return Err("`run_start` makes a game with another state or score.".to_owned());
            }
            Ok(self.runner.run_start(description, sounds))
        };
        Some(makers.describe.as_ref()?(&self.game).and_then(checked))
    }

    /// The hash of the runner's and the game's state, by which two runs can be compared.
    pub fn state(&self) -> String {
        let mut hash = self.runner.state_hash();
        self.game.hash_state(&mut hash);
        hash.to_string()
    }

    /// The same as a number, and with the score and the cues whatever the game's own hash has.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint_with(&self.game)
    }

    fn fingerprint_with(&self, game: &G) -> u64 {
        let mut hash = self.runner.state_hash();
        game.hash_state(&mut hash);
        hash.add_outcome(game.score()).finish()
    }
}
