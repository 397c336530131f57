//! What the game carries into a run, so that the run's recording can begin there.
//!
//! Players keep recordings, so **no field here may be renamed**.

use super::run::Run;
use super::{Mode, Rootscaped, Scene, Species};
use jam_engine::prelude::*;
use jam_engine::sim::Context;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct RunStart {
    scenes: Scenes<Scene>,
    run_count: u32,
    is_zen: bool,
    tallest: f64,
    seed: u64,
    /// Without it, `is_zen` tells the mode.
    #[serde(default)]
    mode: Option<Mode>,
    #[serde(default)]
    species: Species,
    #[serde(default)]
    day: Day,
    #[serde(default)]
    shares_screen: bool,
}

impl RunStart {
    pub fn of(game: &Rootscaped) -> Self {
        Self {
            scenes: game.scenes,
            run_count: game.run_count,
            is_zen: game.mode == Mode::Zen,
            tallest: game.tallest,
            seed: game.seed().expect("a run has begun"),
            mode: Some(game.mode),
            species: game.species,
            day: game.day,
            shares_screen: game.shares_screen,
        }
    }

    pub fn into_game(self, context: &Context) -> Result<Rootscaped, String> {
        if !(1..u32::MAX / 2).contains(&self.run_count) {
            return Err("its count of runs is out of range".to_owned());
        }
        if self.scenes.current() != Scene::Underground {
            return Err("it does not begin with a run".to_owned());
        }
        let mode_by_zen = if self.is_zen { Mode::Zen } else { Mode::Grow };
        let mut game = Rootscaped {
            scenes: self.scenes,
            run_count: self.run_count,
            mode: self.mode.unwrap_or(mode_by_zen),
            species: self.species,
            day: self.day,
            tallest: self.tallest,
            shares_screen: self.shares_screen,
            ..Rootscaped::default()
        };
        let planting = game.planting(self.seed, context.option("tips"));
        let run = game.run.insert(Run::new(planting, &context.tuning()));
        run.tempo = context.tempo().clone();
        Ok(game)
    }
}
