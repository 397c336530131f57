//! What answers an event for a moment: grades, dust, confetti and tumbling followers.

use super::cast::leader_pose;
use super::{CELL, CREAM, HALF_BOARD, INK, LEMON, RED, Scene, place, results};
use crate::actions::Act;
use crate::rules::flow::Change;
use crate::rules::lane::Kind;
use crate::rules::run::Run;
use crate::rules::{Cause, Event};
use crate::tuning::Numbers;
use jam_engine::prelude::*;
use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

const PARTY: [Color; 5] = [
    RED,
    LEMON,
    Color::hex(0x22c3b4),
    Color::hex(0xff74ae),
    Color::hex(0xb183ff),
];
/// Particles are timed in beats.
const DUST: Burst = Burst::sprites("puff", 0.28)
    .speed(70.0)
    .drag(3.0)
    .towards(FRAC_PI_2, PI)
    .life(0.55);
const SPARKS: Burst = Burst::sprites("sparkle", 0.8)
    .speed(190.0)
    .drag(3.0)
    .life(0.8)
    .spin(3.0);
const CONFETTI: Burst = Burst::confetti(12.0)
    .speed(430.0)
    .drag(2.0)
    .gravity(vec2(0.0, 130.0))
    .life(3.0);

struct Tumbler {
    from: Vec2,
    /// Where it lands as a stray, if it does.
    to: Option<Vec2>,
    cause: Cause,
    time: Seconds,
}

struct Word {
    text: &'static str,
    color: Color,
    at: Vec2,
    time: Seconds,
}

#[derive(Default)]
pub struct Effects {
    particles: Particles,
    /// In screen space, over the results.
    celebration: Particles,
    tumblers: Vec<Tumbler>,
    word: Option<Word>,
    prints: VecDeque<(Vec2, f32, Seconds)>,
    jolt: f32,
    has_landed: bool,
    has_ended: bool,
}

impl Effects {
    fn confetti(&mut self, at: Vec2, count: f32) {
        PARTY
            .into_iter()
            .for_each(|color| self.particles.emit(at, count, CONFETTI.color(color)));
    }

    /// Words go beside and behind the leader, where they hide nothing ahead.
    fn say(&mut self, text: &'static str, color: Color, run: &Run, view: &View) {
        let leader = place(run.motion.landing.cell.as_vec2());
        self.word = Some(Word {
            text,
            color,
            at: leader + vec2(if leader.x > 100.0 { -135.0 } else { 135.0 }, 72.0),
            time: view.time(),
        });
    }

    pub fn answer(&mut self, event: &Event, run: &Run, best_rows: f64, view: &View) {
        let leader = place(run.motion.landing.cell.as_vec2());
        match event {
            &Event::Pressed {
                act,
                grade,
                error,
                is_repeat,
            } => {
                let (text, color) = match grade {
                    _ if is_repeat => ("One a beat", Color::hex(0xff9088)),
                    Grade::Perfect => ("Perfect!", LEMON),
                    Grade::Great => ("Great", Color::hex(0x7ff0c8)),
                    Grade::Okay => ("Okay", CREAM),
                    Grade::Miss => (
                        if error.0 < 0.0 { "Early" } else { "Late" },
                        Color::hex(0xff9088),
                    ),
                };
                self.say(text, color, run, view);
                self.particles.emit(
                    leader,
                    if grade == Grade::Perfect { 4.0 } else { 0.0 },
                    SPARKS,
                );
                if act == Act::Flourish && !is_repeat {
                    self.particles.emit(
                        leader,
                        3.0,
                        Burst::sprites("note", 0.8).speed(170.0).drag(2.0).life(1.0),
                    );
                }
                self.has_landed &= is_repeat;
            }
            Event::Flow(Change::Recovered) => {
                self.say("In step!", LEMON, run, view);
                self.confetti(leader, 3.0);
            }
            Event::Flow(Change::FellOutOfStep) | Event::Bumped => self.jolt = 4.0,
            Event::Met { has_room } => {
                self.particles.emit(
                    leader,
                    5.0,
                    Burst::sprites("bubble-stray", 0.7)
                        .speed(170.0)
                        .drag(2.5)
                        .life(1.1),
                );
                self.say(
                    if *has_room { "Join in!" } else { "Bonus!" },
                    Color::hex(0xff9fc6),
                    run,
                    view,
                );
            }
            Event::Lost {
                cause,
                lost,
                landings,
            } => {
                let mut landings = landings.iter().map(|cell| place(cell.as_vec2()));
                let tumbler = |&(_, cell): &(usize, IVec2)| Tumbler {
                    from: place(cell.as_vec2()),
                    to: landings.next(),
                    cause: *cause,
                    time: view.time(),
                };
                self.tumblers.extend(lost.iter().map(tumbler));
                self.jolt = 8.0;
            }
            &Event::NewRow { is_milestone }
                if is_milestone || (best_rows > 0.0 && f64::from(run.rows) == best_rows + 1.0) =>
            {
                [-HALF_BOARD, HALF_BOARD]
                    .into_iter()
                    .for_each(|x| self.confetti(vec2(x, leader.y), 9.0));
                if !is_milestone {
                    self.say("New best!", LEMON, run, view);
                }
            }
            Event::Mishap { cell, .. } => {
                self.particles.emit(
                    place(cell.as_vec2()),
                    8.0,
                    Burst::sprites("star", 1.0)
                        .speed(220.0)
                        .drag(2.0)
                        .spin(5.0)
                        .life(1.0),
                );
                self.say("Oops!", CREAM, run, view);
            }
            _ => {}
        }
    }

    pub fn update(
        &mut self,
        run: &Run,
        camera: &mut Camera,
        is_best: bool,
        view: &View,
        beats: f32,
    ) {
        let (pose, cell) = (leader_pose(run, view), run.motion.landing.cell);
        if view.time() >= run.motion.times[1]
            && !std::mem::replace(&mut self.has_landed, true)
            && run.motion.beat >= 0
        {
            match run.board.lane(cell.y).kind() {
                kind if kind.is_water() => self.particles.emit(
                    pose.at + vec2(0.0, 30.0),
                    7.0,
                    Burst::dots(3.5).speed(130.0).drag(2.0).life(0.6),
                ),
                _ => self.particles.emit(pose.at + vec2(0.0, 22.0), 3.0, DUST),
            }
            if run.board.lane(cell.y).kind() == Kind::Meadow && cell != run.motion.from {
                self.prints.truncate(14);
                self.prints.push_front((
                    pose.at,
                    (pose.at - place(run.motion.from.as_vec2())).to_angle() + FRAC_PI_2,
                    view.time(),
                ));
            }
        }
        if let Some((cause, ended)) = run.end {
            if view.since(ended) >= 0.0
                && !std::mem::replace(&mut self.has_ended, true)
                && cause != Cause::GaveUp
            {
                let is_wet = matches!(cause, Cause::Water | Cause::Adrift);
                let burst = if is_wet {
                    Burst::dots(5.0).gravity(vec2(0.0, 300.0))
                } else {
                    Burst::sprites("puff", 0.6).drag(3.0)
                };
                let count = if is_wet {
                    22.0
                } else {
                    8.0 * f32::from(matches!(cause, Cause::Traffic | Cause::Train))
                };
                self.particles
                    .emit(pose.at, count, burst.speed(230.0).life(1.2));
                (self.jolt, self.word) = (14.0, None);
            }
            let is_party =
                is_best && (results::DELAY..results::DELAY + 2.5).contains(&view.since(ended));
            for (color, side) in PARTY
                .into_iter()
                .flat_map(|color| [(color, -1.0), (color, 1.0)])
                .filter(|_| is_party)
            {
                let cannon = Burst::confetti(15.0)
                    .color(color)
                    .speed(1300.0)
                    .drag(1.6)
                    .gravity(vec2(0.0, 330.0))
                    .life(2.6);
                self.celebration.emit(
                    vec2(side * 380.0, 330.0),
                    9.0 * view.dt(),
                    cannon.towards(-FRAC_PI_2 - 0.2 * side, 0.8),
                );
            }
        } else if !view.reduced_motion() {
            for follower in run.parade.tail().filter(|_| !run.flow.is_out_of_step) {
                let notes = Burst::sprites("note", 0.7)
                    .speed(70.0)
                    .towards(
                        if follower.lag % 2 == 0 {
                            -0.3
                        } else {
                            PI + 0.3
                        },
                        0.6,
                    )
                    .life(1.6);
                self.particles
                    .emit(place(follower.cell.as_vec2()), 0.12 * beats, notes);
            }
        }
        let row = (-camera.center.y / CELL) as i32;
        if super::country::ALL[view.tuning::<Numbers>().board.country_at(row)].is_snowy {
            let sky = camera.visible(view.screen().size());
            let at = sky.min
                + sky.size()
                    * vec2(
                        ease::scatter([(view.time().0 * 1e3) as i32, 0, 0]),
                        ease::scatter([(view.time().0 * 1e3) as i32, 1, 0]) - 0.3,
                    );
            self.particles.emit(
                at,
                16.0 * beats,
                Burst::sprites("snowflake", 0.6)
                    .speed(40.0)
                    .towards(1.9, 0.6)
                    .spin(1.0)
                    .life(5.0),
            );
        }
        camera.shake(std::mem::take(&mut self.jolt));
        self.particles.update(beats);
        self.celebration.update(view.dt());
        self.tumblers
            .retain(|tumbler| view.since(tumbler.time) < 1.2);
    }

    pub fn draw_underfoot(&self, canvas: &mut Canvas, view: &View) {
        for &(at, angle, time) in &self.prints {
            for paw in [vec2(-9.0, 30.0), vec2(9.0, 14.0)] {
                let color = Color::hex(0x1d4a2a)
                    .alpha(0.22 * (1.0 - ease::progress(view.since(time), 2.0, 6.0)));
                canvas
                    .sprite(
                        "paw-print",
                        at + vec2(0.0, 10.0) + Vec2::from_angle(angle).rotate(paw),
                    )
                    .rotate(angle)
                    .scale(0.8)
                    .color(color);
            }
        }
    }

    pub fn draw(&self, scene: &Scene, run: &Run, canvas: &mut Canvas) {
        for (index, tumbler) in self.tumblers.iter().enumerate() {
            let (age, side) = (
                scene.view.since(tumbler.time),
                if index % 2 == 0 { 1.0 } else { -1.0 },
            );
            let away = vec2(side * (150.0 + 40.0 * index as f32), 90.0);
            match (tumbler.to, tumbler.cause) {
                (None, Cause::Water | Cause::Adrift) => drop(
                    canvas
                        .sprite("follower-swim", tumbler.from + vec2(away.x * age, 0.0))
                        .alpha(3.6 - 3.0 * age),
                ),
                (None, Cause::Ravine) => drop(
                    canvas
                        .sprite("tumbling", tumbler.from)
                        .scale((1.0 - 1.4 * age).max(0.0))
                        .rotate(6.0 * age),
                ),
                (to, _) => {
                    let part = age / if to.is_some() { 0.7 } else { 1.2 };
                    let at = tumbler.from.lerp(to.unwrap_or(tumbler.from + away), part)
                        - vec2(0.0, 110.0 * ease::arc(part));
                    canvas
                        .sprite("tumbling", at)
                        .rotate(side * 2.0 * TAU * part)
                        .alpha(6.0 * (1.0 - part));
                }
            }
        }
        self.particles.draw(canvas);
        if let Some(word) = self.word.as_ref().filter(|_| run.end.is_none()) {
            let age = scene.beats_since(word.time);
            let size = if scene.view.reduced_motion() {
                38.0
            } else {
                22.0 + 16.0 * ease::overshoot(age * 5.0)
            };
            canvas.set_opacity(1.0 - ease::progress(age, 0.9, 1.2));
            canvas
                .text(word.at, word.text)
                .font("black")
                .size(size)
                .rotate(-0.11)
                .color(word.color)
                .outline(size * 0.17, INK);
            canvas.set_opacity(1.0);
        }
    }

    pub fn draw_celebration(&self, canvas: &mut Canvas) {
        self.celebration.draw(canvas);
    }
}
