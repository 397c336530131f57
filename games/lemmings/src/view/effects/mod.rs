//! What answers an event for a moment: words, particles, tumbling followers and camera shake.

mod bursts;
mod footprints;
mod popup;
mod tumblers;

use super::cast::leader_pose;
use super::country::Country;
use super::layout::{HALF_BOARD, center_of, row_at};
use super::palette::{CREAM, LEMON, SALMON};
use super::results;
use super::scene::Scene;
use crate::actions::Act;
use crate::rules::event::{Cause, Event};
use crate::rules::flow::Change;
use crate::rules::lane::Kind;
use crate::rules::run::{Player, Run};
use crate::tuning::Numbers;
use footprints::Footprints;
use jam_engine::prelude::*;
use popup::Popup;
use std::f32::consts::{FRAC_PI_2, PI};
use tumblers::Tumblers;

/// How far the camera shakes: for a bump or falling out of step, for lost followers, and for death.
const SMALL_SHAKE: f32 = 4.0;
const MEDIUM_SHAKE: f32 = 8.0;
const LARGE_SHAKE: f32 = 14.0;
/// For how many seconds the cannons fire over the results of a best run.
const CELEBRATION_SECONDS: f32 = 2.5;
const NOTES_PER_FOLLOWER_AND_BEAT: f32 = 0.12;
const SNOWFLAKES_PER_BEAT: f32 = 16.0;

/// The effects of one player in one run.
#[derive(Clone, Default)]
pub struct Effects {
    /// The index of that player.
    seat: usize,
    /// In the world, and timed in beats.
    particles: Particles,
    /// In screen space over the results, and timed in seconds.
    celebration: Particles,
    tumblers: Tumblers,
    footprints: Footprints,
    popup: Option<Popup>,
    /// The shake that the camera gets in the next frame.
    shake: f32,
    /// Whether the leader's latest hop has had its dust.
    has_shown_landing: bool,
    has_shown_end: bool,
}

impl Effects {
    pub fn new(seat: usize) -> Self {
        Self {
            seat,
            ..Self::default()
        }
    }

    /// Starts the effects of one event. `rows_to_beat` is the best from before this run.
    pub fn answer(&mut self, event: &Event, run: &Run, rows_to_beat: i32, view: &View) {
        let player = &run.players[self.seat];
        let leader = center_of(player.motion.landing.cell);
        let popup = |text, color| Some(Popup::new(text, color, player, view));
        match *event {
            Event::Pressed {
                act,
                grade,
                error,
                is_repeat,
            } => {
                self.popup = match grade {
                    _ if is_repeat => popup("One a beat", SALMON),
                    Grade::Perfect => popup("Perfect!", LEMON),
                    Grade::Great => popup("Great", Color::hex(0x7ff0c8)),
                    Grade::Okay => popup("Okay", CREAM),
                    Grade::Miss if error.0 < 0.0 => popup("Early", SALMON),
                    Grade::Miss => popup("Late", SALMON),
                };
                // Even a burst of none draws from the particles' RNG, and so moves all later ones.
                let sparks = if grade == Grade::Perfect { 4.0 } else { 0.0 };
                self.particles.emit(leader, sparks, bursts::SPARKS);
                if !is_repeat {
                    self.start_hop(act, leader);
                }
            }
            Event::PressedInRest => self.popup = popup("Rest!", SALMON),
            Event::Flow(Change::Recovered) => {
                self.popup = popup("In step!", LEMON);
                self.throw_confetti(leader, 3.0);
            }
            Event::Flow(Change::FellOutOfStep) | Event::Bumped => self.shake = SMALL_SHAKE,
            Event::Met { has_room } => {
                let text = if has_room { "Join in!" } else { "Bonus!" };
                self.popup = popup(text, Color::hex(0xff9fc6));
                self.particles.emit(leader, 5.0, bursts::GREETINGS);
            }
            Event::Lost {
                cause,
                ref cells,
                ref landings,
            } => {
                self.tumblers.add(cells, landings, cause, view.time());
                self.shake = MEDIUM_SHAKE;
            }
            Event::NewRow { is_milestone } => {
                let passes_best = rows_to_beat > 0 && player.rows == rows_to_beat + 1;
                if is_milestone || passes_best {
                    self.throw_confetti(vec2(-HALF_BOARD, leader.y), 9.0);
                    self.throw_confetti(vec2(HALF_BOARD, leader.y), 9.0);
                }
                if passes_best && !is_milestone {
                    self.popup = popup("New best!", LEMON);
                }
            }
            Event::Mishap { cause, cell } => {
                let is_owl = cause == Cause::Owl;
                self.popup = popup(if is_owl { "Owl lift!" } else { "Oops!" }, CREAM);
                self.particles.emit(center_of(cell), 8.0, bursts::STARS);
            }
            _ => {}
        }
    }

    /// Moves every effect on by one frame, and starts those that wait for the leader to land.
    pub fn update(&mut self, run: &Run, camera: &mut Camera, view: &View, dt_beats: f32) {
        let player = &run.players[self.seat];
        if !self.has_shown_landing && view.time() >= player.motion.lands {
            self.has_shown_landing = true;
            self.show_landing(run, view);
        }
        if let Some(end) = player.end
            && !self.has_shown_end
            && view.since(end.time) >= 0.0
        {
            self.has_shown_end = true;
            self.show_end(end.cause, leader_pose(&run.world, player, view).at);
        }
        if !player.is_over() && !player.flow.is_out_of_step && !view.reduced_motion() {
            self.emit_band_notes(player, dt_beats);
        }
        if self.seat == 0 {
            self.emit_snow(run, camera, view, dt_beats);
        }

        camera.shake(self.shake);
        self.shake = 0.0;
        self.particles.update(dt_beats);
        self.celebration.update(view.dt());
        self.tumblers.forget_old(view);
    }

    /// Fires confetti from both lower corners as the results appear. Call it in every frame of a
    /// run that has set a best, or been finished.
    pub fn celebrate(&mut self, run: &Run, view: &View) {
        let firing = results::DELAY..results::DELAY + CELEBRATION_SECONDS;
        if !run.is_over() || !firing.contains(&view.scene_age()) {
            return;
        }
        for color in bursts::CONFETTI_COLORS {
            for side in [-1.0, 1.0] {
                let up_and_inwards = -FRAC_PI_2 - 0.2 * side;
                let burst = bursts::CANNON.color(color).towards(up_and_inwards, 0.8);
                let corner = vec2(side * 380.0, 330.0);
                self.celebration.emit(corner, 9.0 * view.dt(), burst);
            }
        }
    }

    pub fn draw_footprints(&self, canvas: &mut Canvas, view: &View) {
        self.footprints.draw(canvas, view);
    }

    /// Draws the effects that lie on top of the world.
    pub fn draw(&self, scene: &Scene, run: &Run, canvas: &mut Canvas) {
        self.tumblers.draw(canvas, scene.view);
        self.particles.draw(canvas);
        if let Some(popup) = &self.popup
            && !run.is_over()
        {
            popup.draw(scene, canvas);
        }
    }

    pub fn draw_celebration(&self, canvas: &mut Canvas) {
        self.celebration.draw(canvas);
    }

    fn start_hop(&mut self, act: Act, leader: Vec2) {
        self.has_shown_landing = false;
        if act == Act::Flourish {
            self.particles.emit(leader, 3.0, bursts::FLOURISH_NOTES);
        }
    }

    fn throw_confetti(&mut self, at: Vec2, count_per_color: f32) {
        for color in bursts::CONFETTI_COLORS {
            let burst = bursts::CONFETTI.color(color);
            self.particles.emit(at, count_per_color, burst);
        }
    }

    /// Dust or droplets at the leader's feet, and in a meadow its prints.
    fn show_landing(&mut self, run: &Run, view: &View) {
        let player = &run.players[self.seat];
        let motion = player.motion;
        let has_moved = motion.beat >= 0;
        if !has_moved {
            return;
        }
        let at = leader_pose(&run.world, player, view).at;
        let kind = run.world.board.kind(motion.landing.cell.y);
        if kind.is_water() {
            self.particles
                .emit(at + vec2(0.0, 30.0), 7.0, bursts::DROPLETS);
        } else {
            self.particles.emit(at + vec2(0.0, 22.0), 3.0, bursts::DUST);
        }
        if kind == Kind::Meadow && motion.landing.cell != motion.from {
            self.footprints.add(center_of(motion.from), at, view.time());
        }
    }

    fn show_end(&mut self, cause: Cause, at: Vec2) {
        let (count, burst) = match cause {
            Cause::GaveUp => return,
            Cause::Finished => return self.throw_confetti(at, 12.0),
            Cause::Water | Cause::Adrift => (22.0, bursts::SPLASH),
            Cause::Traffic | Cause::Train => (8.0, bursts::CRASH),
            Cause::Ravine | Cause::Owl => (0.0, bursts::CRASH),
        };
        self.particles.emit(at, count, burst);
        self.shake = LARGE_SHAKE;
    }

    /// Notes rise from the tail, to the right and the left from one cell to the next.
    fn emit_band_notes(&mut self, player: &Player, dt_beats: f32) {
        for follower in player.parade.tail() {
            let angle = if follower.lag % 2 == 0 {
                -0.3
            } else {
                PI + 0.3
            };
            self.particles.emit(
                center_of(follower.cell),
                NOTES_PER_FOLLOWER_AND_BEAT * dt_beats,
                bursts::BAND_NOTES.towards(angle, 0.6),
            );
        }
    }

    /// In a snowy country, each frame's flakes start at another point on or above the screen.
    fn emit_snow(&mut self, run: &Run, camera: &Camera, view: &View, dt_beats: f32) {
        let country = Country::at(
            row_at(camera.center.y),
            Some(run),
            &view.tuning::<Numbers>(),
        );
        if !country.is_snowy {
            return;
        }
        let millisecond = (view.time().0 * 1e3) as i32;
        let across = ease::scatter([millisecond, 0, 0]);
        let down = ease::scatter([millisecond, 1, 0]) - 0.3;
        let sky = camera.visible(view.screen().size());
        let at = sky.min + sky.size() * vec2(across, down);
        self.particles
            .emit(at, SNOWFLAKES_PER_BEAT * dt_beats, bursts::SNOW);
    }
}
