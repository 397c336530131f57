//! What the game carries into a run, so that the run's recording can begin there.
//!
//! Players keep recordings, so **no field here may be renamed**.

use super::run::Run;
use super::session::{Lemmings, Mode, Playing, Screen};
use super::soundtrack::{SongChoice, Soundtrack};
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
            seed: playing.run.seed,
            song: playing.soundtrack.song,
            speed: playing.soundtrack.first_speed,
            song_for_bests: playing.song_for_bests.clone(),
        }
    }

    pub fn into_game(self, context: &Context) -> Result<Lemmings, String> {
        let speeds = [self.speed, self.practice_speed];
        if !speeds.iter().all(|speed| TempoMap::SPEEDS.contains(speed)) {
            return Err("its speed is out of range".to_owned());
        }
        let is_practice = self.mode == Mode::Practice;
        let playing = Playing {
            run: Run::new(self.seed, is_practice, &context.tuning::<Numbers>()),
            soundtrack: Soundtrack::new(self.song, self.speed, context.song(self.song.name())),
            song_for_bests: self.song_for_bests,
            began: context.time(),
        };
        Ok(Lemmings {
            scenes: self.scenes,
            playing: Some(playing),
            mode: self.mode,
            practice_speed: self.practice_speed,
            most_rows: self.most_rows,
            practises_own_song: self.practises_own_song,
            runs_started: self.runs_started,
        })
    }
}
