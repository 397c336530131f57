//! A game, its runner and its bot: the part that a session and a [`Sim`](crate::Sim) share.

use crate::load::Catalogue;
use crate::setup::Info;
use crate::{Bot, Game, Outcome};
use jam_sim::{Runner, Start};

pub(crate) struct Stage<G: Game> {
    pub game: G,
    /// Queues the inputs, and gives the game its ticks.
    pub runner: Runner<G::Action>,
    /// Plays in place of a person, if there is one.
    pub bot: Option<Box<dyn Bot<G>>>,
}

impl<G: Game> Stage<G> {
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

    /// The hash of the runner's and the game's state, by which two runs can be compared.
    pub fn state(&self) -> String {
        let mut hash = self.runner.state_hash();
        self.game.hash_state(&mut hash);
        hash.to_string()
    }
}
