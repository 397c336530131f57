//! A run's song: the count-in, the speed-ups and the layers of the band.

use super::event::Event;
use super::run::Run;
use super::sound_effects::{self, HitSound, SCHEDULE_AHEAD};
use crate::actions::Act;
use crate::tuning::{Numbers, SpeedNumbers};
use jam_engine::prelude::*;
use jam_engine::sim::SongInfo;
use serde::{Deserialize, Serialize};

/// The manifest of the game's own song.
pub const SONG: &str = "music/parade.toml";
/// "3, 2, 1, Go" take the four beats before the song's first.
pub const COUNT_IN: i64 = 4;
/// How fast the music before a run fades out, and how long after that starts the count-in does.
const FADE_BEFORE_RUN: Seconds = Seconds(0.15);
const COUNT_IN_DELAY: Seconds = Seconds(0.2);
const FADE_AFTER_RUN: Seconds = Seconds(0.5);
/// The song speeds up after about this many bars, which are one loop of the game's own song.
const BARS_PER_LAP: f64 = 16.0;

/// Which song a run marches to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SongChoice {
    /// The game's song, whose layers enter as followers join.
    Parade,
    /// The player's song, all of whose layers play from the start.
    Own,
}

impl SongChoice {
    /// The name by which the engine knows it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parade => SONG,
            Self::Own => OWN_SONG,
        }
    }
}

/// A change of speed that has been scheduled.
#[derive(Clone, Copy, Debug)]
pub struct SpeedUp {
    pub beat: Beats,
    pub speed: f64,
}

/// All that a run sounds like.
#[derive(Clone)]
pub struct Soundtrack {
    pub song: SongChoice,
    pub(super) first_speed: f64,
    /// The beats from one speed-up to the next.
    lap: Beats,
    /// `None` in a practice, and at the top speed.
    pub next_speed_up: Option<SpeedUp>,
}

impl Soundtrack {
    /// Stops what was playing, and starts the song after a count-in.
    pub fn start(tick: &mut Tick<Act>, song: SongChoice, speed: f64) -> Self {
        let tempo = tempo_of(tick.song(song.name()));
        tick.cancel_scheduled();
        tick.music().fade(FADE_BEFORE_RUN).stop();

        // This is the time within the song, so it is negative unless the song has a long intro.
        let count_in_starts = tempo.time_of(Beats(-COUNT_IN as f64));
        tick.music()
            .speed(speed)
            .after(COUNT_IN_DELAY - count_in_starts / speed)
            .play(song.name());
        for beat in -COUNT_IN..0 {
            let sound = if beat == -1 { "go" } else { "count" };
            tick.play(sound).at(Beats(beat as f64));
        }
        if song == SongChoice::Own {
            play_all_layers(tick, song);
        }
        Self::new(song, speed, tick.song(song.name()))
    }

    /// One whose song, of which `info` tells, has just been started.
    pub fn new(song: SongChoice, speed: f64, info: Option<&SongInfo>) -> Self {
        Self {
            song,
            first_speed: speed,
            lap: lap_of(&tempo_of(info)),
            next_speed_up: None,
        }
    }

    /// Schedules what is coming, and answers the events of the run's latest tick.
    pub fn update(&mut self, run: &Run, tick: &mut Tick<Act>, numbers: &Numbers) {
        if !run.is_over() {
            sound_effects::schedule_lanes(run, tick);
            if !run.is_practice {
                self.schedule_speed_up(tick, &numbers.speed);
                self.announce_speed_up(tick);
            }
        }

        let hit_sound = match self.song {
            SongChoice::Parade => HitSound::ChordNote,
            SongChoice::Own => HitSound::WoodBlock,
        };
        for event in &run.events {
            if let Event::Ended(_) = event {
                tick.cancel_scheduled();
                tick.music().fade(FADE_AFTER_RUN).stop();
            }
            sound_effects::play_event(event, run, hit_sound, tick);

            // The manifest says how many followers each layer needs.
            let changes_band = matches!(event, Event::Met { .. } | Event::Lost { .. });
            if changes_band && self.song == SongChoice::Parade {
                tick.music().progress(run.parade.followers.len() as u32);
            }
        }
    }

    /// At the start of each lap, schedules the speed-up for its end.
    fn schedule_speed_up(&mut self, tick: &mut Tick<Act>, numbers: &SpeedNumbers) {
        for lap in tick.every(self.lap) {
            let speed = self.speed_after(lap.index + 1, numbers);
            if speed > self.speed_after(lap.index, numbers) {
                let beat = tick.music().change_speed(speed, lap.beat + self.lap);
                self.next_speed_up = Some(SpeedUp { beat, speed });
            } else {
                self.next_speed_up = None;
            }
        }
    }

    fn speed_after(&self, laps: u64, numbers: &SpeedNumbers) -> f64 {
        let speed = self.first_speed + numbers.step * laps as f64;
        // Six decimal places, so that 1.0 + 7 × 0.1 is 1.7 and not 1.7000000000000002.
        let rounded = (speed * 1e6).round() / 1e6;
        rounded.min(numbers.top)
    }

    /// Schedules a warning for one bar before the next speed-up.
    fn announce_speed_up(&self, tick: &mut Tick<Act>) {
        let Some(speed_up) = self.next_speed_up else {
            return;
        };
        let warning = Rhythm::once(speed_up.beat - tick.tempo().bar());
        for step in tick.every(warning.early(SCHEDULE_AHEAD)) {
            tick.play("faster").at(step.beat);
        }
    }
}

fn tempo_of(song: Option<&SongInfo>) -> TempoMap {
    song.map(|song| song.plan.map().clone()).unwrap_or_default()
}

fn play_all_layers(tick: &mut Tick<Act>, song: SongChoice) {
    let Some(info) = tick.song(song.name()) else {
        return;
    };
    // A copy, since `tick.music()` needs the tick to itself.
    let layers = info.plan.layers().to_vec();
    for layer in &layers {
        tick.music().on_next(Beats(0.0)).layer(layer, true);
    }
}

/// The beats between a song's speed-ups: 16 bars, or the whole loops that come nearest to that if
/// the song is shorter.
fn lap_of(tempo: &TempoMap) -> Beats {
    let usual_lap = tempo.bar() * BARS_PER_LAP;
    let loop_length = tempo.loop_length().unwrap_or(usual_lap);
    if loop_length > usual_lap {
        usual_lap
    } else {
        loop_length * (usual_lap.0 / loop_length.0).round()
    }
}
