//! What the game carries into a run, so that the run's recording can begin there.
//!
//! Players keep recordings, so **no field here may be renamed**.

use super::mode::Mode;
use super::playing::{DailyRun, Playing};
use super::run::Run;
use super::session::{Lemmings, Screen};
use super::soundtrack::{SongChoice, Soundtrack};
use super::tour::{self, STAGES};
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use jam_engine::sim::Context;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct RunStart {
    scenes: Scenes<Screen>,
    mode: Mode,
    practice_speed: f64,
    most_rows: i32,
    practises_own_song: bool,
    runs_started: u32,
    seed: u64,
    song: SongChoice,
    speed: f64,
    song_for_bests: Option<String>,
    #[serde(default)]
    stage: usize,
    #[serde(default)]
    daily: Option<DailyRun>,
    #[serde(default)]
    shares_screen: bool,
}

impl RunStart {
    pub fn of(game: &Lemmings) -> Self {
        let playing = game.playing.as_ref().expect("a run has begun");
        Self {
            scenes: game.scenes,
            mode: game.mode,
            practice_speed: game.practice_speed,
            most_rows: game.most_rows,
            practises_own_song: game.practises_own_song,
            runs_started: game.runs_started,
            seed: playing.run.world.seed,
            song: playing.soundtrack.song,
            speed: playing.soundtrack.first_speed,
            song_for_bests: playing.song_for_bests.clone(),
            stage: game.stage,
            daily: playing.daily,
            shares_screen: game.shares_screen,
        }
    }

    pub fn into_game(self, context: &Context) -> Result<Lemmings, String> {
        let speeds = [self.speed, self.practice_speed];
        if !speeds.iter().all(|speed| TempoMap::SPEEDS.contains(speed)) {
            return Err("its speed is out of range".to_owned());
        }
        let is_other_stage = matches!(self.song, SongChoice::Stage(stage) if stage != self.stage);
        if self.stage >= STAGES.len() || is_other_stage {
            return Err("there is no such stage".to_owned());
        }
        let mut game = Lemmings {
            scenes: self.scenes,
            mode: self.mode,
            practice_speed: self.practice_speed,
            most_rows: self.most_rows,
            practises_own_song: self.practises_own_song,
            stage: self.stage,
            shares_screen: self.shares_screen,
            runs_started: self.runs_started,
            ..Lemmings::default()
        };
        let style = game.style(context.song(&tour::song_of(self.stage)), context.data())?;
        let run = Run::new(self.seed, style, &context.tuning::<Numbers>());
        let song = context.song(&self.song.name());
        game.playing = Some(Playing {
            soundtrack: Soundtrack::new(self.song, self.speed, song, &run),
            run,
            song_for_bests: self.song_for_bests,
            daily: self.daily,
            began: context.time(),
        });
        Ok(game)
    }
}
