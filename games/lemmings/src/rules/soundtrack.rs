//! What a run sounds like: the song and its speed, the band, and the effects.

use super::flow::Change;
use super::lane::{COLUMNS, Lane, TRAIN_WARNING, Vehicle};
use super::run::Run;
use super::{Cause, Event, SONG};
use crate::actions::Act;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// "3, 2, 1, Go" take the four beats before the song's first.
pub const COUNT_IN: i64 = 4;
/// How many beats ahead the world's sounds are scheduled.
const LEAD: Beats = Beats(2.0);
/// Each bar's chord in the parade, in semitones from B flat.
const CHORDS: [[i8; 4]; 16] = {
    let (b_flat, c7, f7, e_flat) = ([-5, 0, 4, 7], [-4, 0, 2, 6], [-5, -1, 2, 5], [-3, 0, 5, 9]);
    let (g7, e_flat_minor, d7, g_minor, g_flat7) = (
        [-3, 1, 4, 7],
        [-4, 0, 2, 5],
        [-4, -1, 2, 4],
        [-3, 0, 4, 9],
        [-4, 0, 3, 6],
    );
    [
        b_flat,
        g7,
        c7,
        f7,
        b_flat,
        e_flat,
        f7,
        b_flat,
        e_flat,
        e_flat_minor,
        b_flat,
        d7,
        g_minor,
        c7,
        g_flat7,
        f7,
    ]
};

pub struct Soundtrack {
    pub is_own_song: bool,
    first_speed: f64,
    /// Beats from one speed-up to the next.
    lap: Beats,
    /// The next speed-up: its beat, and the speed.
    pub faster: Option<(Beats, f64)>,
}

impl Soundtrack {
    /// Starts the song after a count-in.
    pub fn start(tick: &mut Tick<Act>, is_own_song: bool, speed: f64) -> Self {
        let name = if is_own_song { OWN_SONG } else { SONG };
        let map = tick
            .song(name)
            .map(|song| song.plan.map().clone())
            .unwrap_or_default();
        tick.cancel_scheduled();
        tick.music().fade(Seconds(0.15)).stop();
        tick.music()
            .speed(speed)
            .after(Seconds(0.2) - map.time_of(Beats(-COUNT_IN as f64)) / speed)
            .play(name);
        for beat in -COUNT_IN..0 {
            tick.play(if beat == -1 { "go" } else { "count" })
                .at(Beats(beat as f64));
        }
        if is_own_song {
            let layers = tick
                .song(name)
                .map(|song| song.plan.layers().to_vec())
                .unwrap_or_default();
            layers
                .iter()
                .for_each(|layer| tick.music().on_next(Beats(0.0)).layer(layer, true));
        }
        // Every loop, or for a song of another length about every 16 bars.
        let (sixteen, length) = (
            map.bar() * 16.0,
            map.loop_length().unwrap_or(map.bar() * 16.0),
        );
        let lap = if length > sixteen {
            sixteen
        } else {
            length * (sixteen.0 / length.0).round()
        };
        Self {
            is_own_song,
            first_speed: speed,
            lap,
            faster: None,
        }
    }

    pub fn update(&mut self, run: &Run, tick: &mut Tick<Act>, numbers: &Numbers) {
        if run.end.is_none() {
            self.schedule_world(run, tick);
            if !run.is_practice {
                self.plan_speed(tick, numbers);
            }
        }
        for event in &run.events {
            self.answer(event, run, tick);
        }
    }

    fn plan_speed(&mut self, tick: &mut Tick<Act>, numbers: &Numbers) {
        for lap in tick.every(self.lap) {
            let speed = |laps: u64| {
                (((self.first_speed + numbers.speed.step * laps as f64) * 1e6).round() / 1e6)
                    .min(numbers.speed.top)
            };
            let next = Some(speed(lap.index + 1)).filter(|&next| next > speed(lap.index));
            self.faster =
                next.map(|next| (tick.music().change_speed(next, lap.beat + self.lap), next));
        }
        let announcement = self
            .faster
            .map(|(beat, _)| Rhythm::once(beat - tick.tempo().bar()).early(LEAD));
        for step in announcement
            .map(|rhythm| tick.every(rhythm))
            .into_iter()
            .flatten()
        {
            tick.play("faster").at(step.beat);
        }
    }

    /// Each kind of mover near the leader sounds once on its beat, as loud as the nearest of them.
    fn schedule_world(&self, run: &Run, tick: &mut Tick<Act>) {
        for step in tick.every(Rhythm::every(Beats(1.0)).early(LEAD)) {
            let mut heard = Vec::new();
            for ahead in [2, 1, 3, 0, 4, -1, 5, -2, 6] {
                let lane = run.board.lane(run.parade.leader().y + ahead);
                let moves = lane.rhythm().is_some_and(|rhythm| {
                    rhythm
                        .between(step.beat - Beats(0.5), step.beat)
                        .next()
                        .is_some()
                });
                if let Some((name, pan)) = sound_of(lane, step.beat.0 as i64)
                    .filter(|(name, _)| moves && !heard.contains(name))
                {
                    tick.play(name)
                        .at(step.beat)
                        .pan(pan)
                        .volume(1.0 - 0.15 * (ahead - 2).abs() as f32);
                    heard.push(name);
                }
            }
        }
    }

    fn answer(&self, event: &Event, run: &Run, tick: &mut Tick<Act>) {
        let pan = |cell: IVec2| 0.6 * (cell.x - COLUMNS / 2) as f32 / (COLUMNS / 2) as f32;
        let here = pan(run.parade.leader());
        match *event {
            Event::Pressed {
                act,
                grade,
                is_repeat,
                ..
            } => {
                if !is_repeat {
                    tick.play(if act == Act::Flourish {
                        "flourish"
                    } else {
                        "hop"
                    })
                    .pan(here);
                }
                let volume = if grade == Grade::Perfect { 1.0 } else { 0.7 };
                let beat = tick.beat().0.round().max(0.0) as u64;
                match grade {
                    Grade::Miss => drop(tick.play("miss").pan(here)),
                    _ if self.is_own_song => drop(tick.play("block").volume(volume)),
                    _ => {
                        drop(tick.play("note").volume(volume).semitones(
                            CHORDS[(beat / 4 % 16) as usize][(beat % 4) as usize].into(),
                        ))
                    }
                }
            }
            Event::Flow(Change::Warned) => drop(tick.play("rev").duck(0.55)),
            Event::Flow(Change::FellOutOfStep) => drop(tick.play("out-of-step").duck(0.4)),
            Event::Flow(Change::Recovered) => drop(tick.play("in-step")),
            Event::Bumped => drop(tick.play("bump").pan(here)),
            Event::Braked { cell, is_new: true } => drop(tick.play("brake").pan(pan(cell))),
            Event::Met { .. } => drop(tick.play("join").pan(here)),
            Event::Lost { ref lost, .. } if !lost.is_empty() => {
                drop(tick.play("tumble").pan(pan(lost[0].1)))
            }
            Event::NewRow { is_milestone: true } => {
                drop(tick.play("milestone").on_next(Beats(0.5)))
            }
            Event::Hunted => drop(tick.play("owl")),
            Event::Mishap { cause, .. } => drop(tick.play(sound_of_end(cause)).pan(here)),
            Event::Ended(cause) => {
                tick.cancel_scheduled();
                tick.music().fade(Seconds(0.5)).stop();
                tick.play(sound_of_end(cause)).pan(here);
                let later = tick.tempo().beat_at(tick.time() + Seconds(0.7));
                tick.play("over").at(later);
            }
            _ => {}
        }
        if matches!(event, Event::Met { .. } | Event::Lost { .. }) && !self.is_own_song {
            tick.music().progress(run.parade.followers.len() as u32);
        }
    }
}

fn sound_of_end(cause: Cause) -> &'static str {
    match cause {
        Cause::Traffic | Cause::Train => "crash",
        Cause::Water | Cause::Adrift => "splash",
        Cause::Ravine => "fall",
        Cause::Owl => "swoop",
        Cause::GaveUp => "select",
    }
}

/// What a lane that moves on `beat` sounds like, and from which side.
fn sound_of(lane: &Lane, beat: i64) -> Option<(&'static str, f32)> {
    let side = |direction: i32| -0.3 * direction as f32;
    Some(match lane {
        Lane::Meadow { .. } => return None,
        Lane::Road(Vehicle::Car, stream) => ("car", side(stream.direction)),
        Lane::Road(Vehicle::Lorry, stream) => ("lorry", side(stream.direction)),
        Lane::Road(Vehicle::Scooter, stream) => ("scooter", side(stream.direction)),
        Lane::Logs(stream) => ("log", side(stream.direction)),
        Lane::Pads(_) => ("pad", 0.0),
        Lane::Cliff(_) => ("plank", 0.0),
        &Lane::Railway {
            direction,
            period,
            phase,
        } => match (phase - beat).rem_euclid(period) {
            1 => ("train", side(direction)),
            2..=TRAIN_WARNING => ("bell", side(direction)),
            _ => return None,
        },
    })
}
