//! A game, its runner and its bot: the part that a session and a test share.

use crate::setup::Info;
use crate::{Bot, Game, Outcome};
use jam_sim::{Runner, Start};

pub(crate) struct Stage<G: Game> {
    pub game: G,
    pub runner: Runner<G::Action>,
    pub bot: Option<Box<dyn Bot<G>>>,
}

impl<G: Game> Stage<G> {
    pub fn runner(info: &Info, start: Start) -> Outcome<Runner<G::Action>> {
        match &info.tuning {
            Some(file) => Runner::new(start)
                .with_tuning(file.clone())
                .map_err(|error| error.to_string()),
            None => Ok(Runner::new(start)),
        }
    }

    pub fn tick(&mut self) {
        if let Some(bot) = &mut self.bot {
            bot.act(&self.game, &mut self.runner.hands());
        }
        self.runner.tick(|tick| self.game.update(tick));
    }

    pub fn state(&self) -> String {
        let mut hash = self.runner.state_hash();
        self.game.hash_state(&mut hash);
        hash.to_string()
    }
}
