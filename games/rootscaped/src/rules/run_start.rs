//! What the game carries into a run, so that the run's recording can begin there.
//!
//! Players keep recordings, so **no field here may be renamed**.

use super::run::Run;
use super::{Rootscaped, Scene, tips_at_start};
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
}

impl RunStart {
    pub fn of(game: &Rootscaped) -> Self {
        Self {
            scenes: game.scenes,
            run_count: game.run_count,
            is_zen: game.is_zen,
            tallest: game.tallest,
            seed: game.seed().expect("a run has begun"),
        }
    }

    pub fn into_game(self, context: &Context) -> Result<Rootscaped, String> {
        if !(1..u32::MAX / 2).contains(&self.run_count) {
            return Err("its count of runs is out of range".to_owned());
        }
        let tip_count = tips_at_start(self.is_zen, context.option("tips"));
        let mut run = Run::new(self.seed, self.is_zen, tip_count, &context.tuning());
        run.tempo = context.tempo().clone();
        Ok(Rootscaped {
            scenes: self.scenes,
            run: Some(run),
            run_count: self.run_count,
            is_zen: self.is_zen,
            tallest: self.tallest,
        })
    }
}
