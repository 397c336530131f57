//! A run's song: the count-in, a strain for each country, the speed-ups, the layers of the band and
//! the ending.

use super::event::Event;
use super::run::{Player, Run, Style};
use super::sound_effects::{self, SCHEDULE_AHEAD};
use super::tour;
use crate::actions::Act;
use crate::tuning::{Numbers, SpeedNumbers};
use jam_engine::prelude::*;
use jam_engine::sim::SongInfo;
use serde::{Deserialize, Serialize};

/// The manifest of the game's own song.
pub const SONG: &str = "music/parade.toml";
/// Its sections for each country. `NAME-2` is the country's second strain, and `NAME-end` its last
/// chord.
const STRAINS: [&str; 4] = ["tundra", "farm", "town", "snow"];
/// The layers that play at the title, besides those that always do.
const TITLE_LAYERS: [&str; 2] = ["banjo", "trumpet"];
/// "3, 2, 1, Go" take the four beats before the song's first.
pub const COUNT_IN: i64 = 4;
/// How fast the music before a run fades out, and how long after that starts the count-in does.
const FADE_BEFORE_RUN: Seconds = Seconds(0.15);
const COUNT_IN_DELAY: Seconds = Seconds(0.2);
const FADE_AFTER_RUN: Seconds = Seconds(0.5);
/// From the end of a run to the closing tune of a song that has no ending for it.
const CLOSING_TUNE_DELAY: Seconds = Seconds(0.7);
/// The song speeds up after about this many bars.
const BARS_PER_LAP: f64 = 16.0;

/// Which song a run marches to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SongChoice {
    /// The game's song, whose layers enter as followers join.
    Parade,
    /// The player's song, all of whose layers play from the start.
    Own,
    /// That of the tour's stage with this index.
    Stage(usize),
}

impl SongChoice {
    /// The name by which the engine knows it.
    pub fn name(self) -> String {
        match self {
            Self::Parade => SONG.to_owned(),
            Self::Own => OWN_SONG.to_owned(),
            Self::Stage(index) => tour::song_of(index),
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
    /// The beats from one speed-up to the next. `None` if the speed is held.
    lap: Option<Beats>,
    laps_begun: u32,
    /// `None` if the speed is held, and at the top speed.
    pub next_speed_up: Option<SpeedUp>,
    /// How many borders between countries the song has been told of.
    borders_crossed: usize,
}

/// Starts the theme, with a small band.
pub fn play_at_title(tick: &mut Tick<Act>) {
    if tick.tuning::<Numbers>().is_first_edition() {
        tick.music().play(SONG);
    } else {
        tick.music().within(STRAINS[0]).play(SONG);
    }
    for layer in TITLE_LAYERS {
        tick.music().on_next(Beats(0.0)).layer(layer, true);
    }
}

impl Soundtrack {
    /// Stops what was playing, and starts the song of `run` after a count-in.
    pub fn start(tick: &mut Tick<Act>, song: SongChoice, speed: f64, run: &Run) -> Self {
        let name = song.name();
        let soundtrack = Self::new(song, speed, tick.song(&name), run);
        let tempo = tempo_of(tick.song(&name));
        tick.cancel_scheduled();
        tick.music().fade(FADE_BEFORE_RUN).stop();

        // This is the time within the song, so it is negative unless the song has a long intro.
        let count_in_starts = tempo.time_of(Beats(-COUNT_IN as f64));
        tick.music()
            .speed(speed)
            .after(COUNT_IN_DELAY - count_in_starts / speed)
            .play(&name);
        // A song with strains counts itself off.
        if !soundtrack.has_strains(&tick.tuning()) {
            for beat in -COUNT_IN..0 {
                let sound = if beat == -1 { "go" } else { "count" };
                tick.play(sound).at(Beats(beat as f64));
            }
        }
        if song == SongChoice::Own {
            play_all_layers(tick, &name);
        }
        soundtrack
    }

    /// One whose song, of which `info` tells, has just been started.
    pub fn new(song: SongChoice, speed: f64, info: Option<&SongInfo>, run: &Run) -> Self {
        let tempo = tempo_of(info);
        let lap = match &run.world.style {
            Style::Parade | Style::Duel => Some(lap_of(&tempo)),
            Style::Practice => None,
            Style::Stage(course) => {
                let bars = course.stage.speeds_up_every;
                bars.map(|bars| tempo.bar() * f64::from(bars.get()))
            }
        };
        Self {
            song,
            first_speed: speed,
            lap,
            laps_begun: 0,
            next_speed_up: None,
            borders_crossed: 0,
        }
    }

    /// Schedules what is coming, and answers the events of the run's latest tick.
    pub fn update(&mut self, run: &Run, tick: &mut Tick<Act>, numbers: &Numbers) {
        if !run.is_over() {
            sound_effects::schedule_lanes(run, tick);
            self.schedule_speed_up(tick, &numbers.speed);
            self.announce_speed_up(tick);
            if self.has_strains(numbers) {
                self.follow_country(run, tick, numbers);
            }
        }
        if !numbers.is_first_edition() {
            let is_out_of_step = run.players.iter().all(|it| it.flow.is_out_of_step);
            let stumbles = is_out_of_step && !run.is_over();
            tick.music().set("stumble", f32::from(stumbles));
        }

        for (index, player) in run.players.iter().enumerate() {
            for event in &player.events {
                match event {
                    Event::Ended(_) if index == 0 => self.end(event, run, tick, numbers),
                    Event::Ended(_) => {}
                    _ => sound_effects::play_event(event, player, self.song, tick),
                }
                // The manifest says how many followers each layer needs.
                let changes_band = matches!(event, Event::Met { .. } | Event::Lost { .. });
                if changes_band && self.song == SongChoice::Parade {
                    let followers = run.players.iter().map(Player::followers).max();
                    tick.music().progress(followers.unwrap_or(0) as u32);
                }
            }
        }
    }

    fn has_strains(&self, numbers: &Numbers) -> bool {
        self.song == SongChoice::Parade && !numbers.is_first_edition()
    }

    /// Asks for a country's strain as the parade first enters it. On its next time round, the
    /// country starts with its second strain.
    fn follow_country(&mut self, run: &Run, tick: &mut Tick<Act>, numbers: &Numbers) {
        let borders = numbers.board.borders_before(run.rows());
        if borders <= self.borders_crossed {
            return;
        }
        self.borders_crossed = borders;
        let strain = STRAINS[borders % STRAINS.len()];
        let rounds = borders / STRAINS.len();
        let suffix = if rounds.is_multiple_of(2) { "" } else { "-2" };
        tick.music().go_to(&format!("{strain}{suffix}"));
    }

    /// Ends the song as the run has ended, which `event` tells of.
    fn end(&self, event: &Event, run: &Run, tick: &mut Tick<Act>, numbers: &Numbers) {
        tick.cancel_scheduled();
        let ending = self.ending(run, tick, numbers);
        match &ending {
            Some(section) => _ = tick.music().go_to(section),
            None => tick.music().fade(FADE_AFTER_RUN).stop(),
        }
        sound_effects::play_event(event, run.player(), self.song, tick);
        if ending.is_none() {
            let tune_starts = tick.tempo().beat_at(tick.time() + CLOSING_TUNE_DELAY);
            tick.play("over").at(tune_starts);
        }
    }

    /// The section that ends the song, if it has one for how the run has ended.
    fn ending(&self, run: &Run, tick: &Tick<Act>, numbers: &Numbers) -> Option<String> {
        if matches!(self.song, SongChoice::Stage(_)) && run.is_finished() {
            return Some("ending".to_owned());
        }
        if !self.has_strains(numbers) || tick.beat() < Beats(0.0) {
            return None;
        }
        // The chord is in the key that is heard, or in that to which a fill is leading.
        let heard = tick.music_status().section().unwrap_or_default();
        let strain = STRAINS
            .into_iter()
            .find(|&strain| heard.starts_with(strain));
        let strain = strain.unwrap_or(STRAINS[self.borders_crossed % STRAINS.len()]);
        Some(format!("{strain}-end"))
    }

    /// At the start of each lap, schedules the speed-up for its end. Laps go on through sections.
    fn schedule_speed_up(&mut self, tick: &mut Tick<Act>, numbers: &SpeedNumbers) {
        let Some(lap) = self.lap else {
            return;
        };
        let start = lap * f64::from(self.laps_begun);
        if tick.every(Rhythm::once(start)).next().is_none() {
            return;
        }
        self.laps_begun += 1;
        let speed = self.speed_after(self.laps_begun, numbers);
        self.next_speed_up = (speed > self.speed_after(self.laps_begun - 1, numbers)).then(|| {
            let beat = tick.music().change_speed(speed, start + lap);
            SpeedUp { beat, speed }
        });
    }

    fn speed_after(&self, laps: u32, numbers: &SpeedNumbers) -> f64 {
        let speed = self.first_speed + numbers.step * f64::from(laps);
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

fn play_all_layers(tick: &mut Tick<Act>, song: &str) {
    let Some(info) = tick.song(song) else {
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
