//! The followers, with their instruments.

use super::pose::{Pose, footing};
use crate::rules::cells::has;
use crate::rules::parade::{Follower, Parade};
use crate::rules::run::{Player, World};
use crate::view::instruments::{Instrument, Levels};
use crate::view::layout::{center_of, standing};
use crate::view::scene::Scene;
use jam_engine::prelude::*;
use std::f32::consts::TAU;
use std::f64::consts::PI;

/// How long a follower's hop takes, in beats.
const HOP_BEATS: f32 = 0.3;
/// Each cell of the tail hops this many beats after the one before, so that a wave runs down it.
const WAVE_DELAY: f32 = 0.035;
/// A follower that hops into water swims from this progress of its hop.
const SWIMS_FROM: f32 = 0.8;
/// One that hops ahead shows its back until this progress.
const SHOWS_BACK_UNTIL: f32 = 1.2;
/// The beats in which a follower goes half of the way to its spot.
const SPOT_HALF_LIFE: f32 = 0.07;

/// Where a follower stands in its cell, and how large it is. Those who share a cell make room.
#[derive(Clone, Copy)]
struct Spot {
    offset: Vec2,
    scale: f32,
}

impl Spot {
    const ALONE: Self = Self {
        offset: Vec2::ZERO,
        scale: 1.0,
    };
    const JUST_JOINED: Self = Self {
        offset: Vec2::ZERO,
        scale: 0.86,
    };

    /// The spot that the follower at `index` should have.
    fn of(parade: &Parade, index: usize) -> Self {
        let cell = parade.followers[index].cell;
        let count_in_cell = |followers: &[Follower]| {
            followers.iter().filter(|other| other.cell == cell).count() as f32
        };
        let count = count_in_cell(&parade.followers);
        let rank = count_in_cell(&parade.followers[..index]);

        if cell == parade.leader() {
            // A wide ring round the leader.
            let angle = TAU * (rank + 0.25) / count.max(2.0) + 1.9;
            Self {
                offset: Vec2::from_angle(angle) * vec2(42.0, 20.0) + vec2(0.0, 6.0),
                scale: 0.62,
            }
        } else if count > 1.0 {
            // A small ring, turned a little so that two followers do not stand level.
            let direction = Vec2::from_angle(TAU * rank / count).rotate(vec2(1.0, 0.3));
            Self {
                offset: direction * vec2(16.0, 11.0),
                scale: if count > 2.0 { 0.68 } else { 0.8 },
            }
        } else {
            Self::ALONE
        }
    }
}

/// All that drawing one player's parade needs.
pub struct March<'a, 'scene> {
    pub scene: &'a Scene<'scene>,
    pub world: &'a World,
    pub player: &'a Player,
    pub levels: &'a Levels,
    /// `None` unless it is one of two.
    pub team_color: Option<Color>,
}

/// The spot of each follower.
#[derive(Clone, Default)]
pub struct Band {
    spots: Vec<Spot>,
}

impl Band {
    /// Eases each follower towards the spot that it should have.
    pub fn update(&mut self, parade: &Parade, dt_beats: f32) {
        self.spots.resize(parade.followers.len(), Spot::JUST_JOINED);
        let part = ease::approach(SPOT_HALF_LIFE, dt_beats);
        for (index, spot) in self.spots.iter_mut().enumerate() {
            let target = Spot::of(parade, index);
            spot.offset = spot.offset.lerp(target.offset, part);
            spot.scale += (target.scale - spot.scale) * part;
        }
    }

    /// Draws the followers that are in `row`, with those who joined first on top.
    pub fn draw_row(&self, march: &March, canvas: &mut Canvas, row: i32) {
        let followers = march.player.parade.followers.iter().zip(&self.spots);
        for (index, (follower, &spot)) in followers.enumerate().rev() {
            if follower.cell.y == row {
                draw_follower(march, canvas, index, follower, spot);
            }
        }
    }
}

fn draw_follower(
    march: &March,
    canvas: &mut Canvas,
    index: usize,
    follower: &Follower,
    spot: Spot,
) {
    let &March {
        scene,
        world,
        player,
        ..
    } = march;
    let cell = follower.cell;
    let step = cell - follower.from;
    let delay = WAVE_DELAY * follower.lag as f32;
    let progress = (scene.beats_since(player.tail_moved) - delay) / HOP_BEATS;

    // The tail crosses a river at the level of the water, and is lifted wherever it has a foothold.
    let is_in_river = world.board.kind(cell.y).is_water() && cell != player.parade.leader();
    let (from, to) = if is_in_river {
        (center_of(follower.from), center_of(cell))
    } else {
        (footing(world, follower.from), footing(world, cell))
    };
    let height = if step == IVec2::ZERO { 7.0 } else { 20.0 };
    let pose = Pose::hopping(from + spot.offset, to + spot.offset, progress, height);

    let is_in_open_water = is_in_river
        && has(
            world.board.ground(cell.y, player.settled.beat).deadly,
            cell.x,
        );
    if is_in_open_water && progress > SWIMS_FROM {
        canvas
            .sprite("follower-swim", pose.at + vec2(0.0, 3.0 * scene.bounce))
            .scale(spot.scale)
            .rotate(0.08 * (scene.beat * 3.1 + index as f64).sin() as f32);
        return;
    }

    let shows_back = pose.is_turned && step.y > 0 && progress < SHOWS_BACK_UNTIL;
    let name = if player.flow.is_out_of_step || player.end.is_some_and(|end| end.cause.is_fatal()) {
        "follower-worried"
    } else if shows_back {
        sprite_from_behind(index)
    } else {
        Instrument::of_follower(index).player_sprite
    };
    let lift = vec2(0.0, if is_in_river { -14.0 } else { 0.0 });
    // It faces the way that it hops, or else outwards from those that it shares a cell with.
    let faces_left = step.x < 0 || (step.x == 0 && spot.offset.x < -4.0);
    canvas
        .sprite(
            "shadow",
            pose.at + lift + vec2(0.0, 21.0 * (1.0 - spot.scale)),
        )
        .scale(0.9 * spot.scale);
    if let Some(color) = march.team_color {
        let feet = pose.at + lift + vec2(0.0, 22.0);
        canvas
            .ellipse(feet, vec2(27.0, 11.0) * spot.scale)
            .color(color)
            .outline(2.0, Color::WHITE);
    }
    // It rises on its toes and leans back as its own instrument sounds.
    let effort = march.levels.of_follower(index);
    let lean = if faces_left { 0.16 } else { -0.16 } * effort;
    let scale = spot.scale * (1.0 + 0.08 * effort);
    standing(
        canvas,
        name,
        pose.body() + lift,
        scale,
        pose.squash - 0.16 * effort,
    )
    .flip(faces_left)
    .rotate(sway(scene, player, index) + lean);
}

/// Only the tuba and the trumpet can be seen from behind.
fn sprite_from_behind(index: usize) -> &'static str {
    match Instrument::of_follower(index).player_sprite {
        "band-tuba" => "band-up-tuba",
        "band-trumpet" => "band-up-trumpet",
        _ => "follower-up",
    }
}

/// A follower's angle. It sways gently with the beat, and staggers after a miss.
fn sway(scene: &Scene, player: &Player, index: usize) -> f32 {
    let is_warned = player
        .flow
        .is_warned(player.next_beat(), &scene.numbers.timing);
    let staggers = is_warned || player.flow.is_out_of_step;
    let amplitude = if staggers { 0.2 } else { 0.04 };
    amplitude * (scene.beat * PI + index as f64).sin() as f32
}
