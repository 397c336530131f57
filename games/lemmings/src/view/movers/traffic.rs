//! Cars, lorries and scooters.

use super::step::{self, Wait};
use super::streams::{draw_arrows, item_center, visible_items};
use crate::rules::lane::Vehicle;
use crate::rules::stream::{Item, Stream};
use crate::view::country::pick;
use crate::view::layout::{HALF_CELL, standing};
use crate::view::lights;
use crate::view::palette::RED;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// How far a vehicle that waits for the parade edges forward, to show that it wants to go.
const IMPATIENCE: f32 = 5.0;

/// How one vehicle looks at the moment shown.
struct Appearance {
    sprite: &'static str,
    center: Vec2,
    /// 1 to the right, -1 to the left.
    facing: f32,
    /// In cells.
    length: f32,
    /// From 0 at rest to 1 in the middle of a step.
    rush: f32,
    is_braking: bool,
    is_revving: bool,
    /// Whether its beam is seen in the air. With no GPU, it only lights the road.
    has_headlights_on: bool,
}

/// Draws the vehicles of one row.
pub fn draw(scene: &Scene, canvas: &mut Canvas, vehicle: Vehicle, stream: &Stream, row: i32) {
    let beat = step::current_beat(scene);
    let facing = stream.direction as f32;
    let is_revving = are_engines_revving(scene, beat);
    // The vehicle that would drive into the parade waits, and so do all behind it.
    let first_waiting = stream.first_to_reach(beat, step::parade_cells(scene, row, beat));
    let wait = match step::parade_before(scene, beat) {
        Some(parade) if parade.followers.is_empty() => Wait::Leader,
        _ => Wait::Settling,
    };
    let recent_brake = stream
        .brakes
        .iter()
        .rfind(|brake| beat - brake.beat <= stream.period);

    for item in visible_items(scene, stream, beat) {
        let waits = first_waiting.is_some_and(|first| item.number >= first.number);
        let progress = step::progress(scene, beat, if waits { wait } else { Wait::Nothing });
        let has_step = item.from != item.to;
        let has_braked = recent_brake.is_some_and(|brake| brake.item == item.number);

        let mut center = item_center(stream, item, row, progress);
        let is_first_waiting = first_waiting.is_some_and(|first| item.number == first.number);
        if is_first_waiting && progress == 0.0 {
            center.x += facing * IMPATIENCE * step::progress(scene, beat, Wait::Nothing);
        }
        // A vehicle in a queue may well not take its next step, so it gets no arrow.
        let is_queueing = recent_brake.is_some_and(|brake| item.number >= brake.item);
        if !is_queueing {
            draw_arrows(scene, canvas, "next-move", stream, item, center);
        }
        if is_revving && !scene.view.reduced_motion() {
            center.y += 1.3 * (scene.beat * 40.0 + item.number as f64).sin() as f32;
        }

        let appearance = Appearance {
            sprite: sprite_of(vehicle, item, row),
            center,
            facing,
            length: item.length as f32,
            rush: if has_step { ease::arc(progress) } else { 0.0 },
            is_braking: has_braked && (!has_step || progress == 0.0),
            is_revving,
            has_headlights_on: scene.country(row).night.is_some()
                && !scene.view.is_software_rendered(),
        };
        let nose = center + vec2(facing * HALF_CELL * item.length as f32, 0.0);
        lights::headlamp(scene, canvas, nose, facing, 1.0);
        appearance.draw(canvas, scene.bounce);
    }
}

/// Engines rev while the parade is out of step, or one miss away from that.
fn are_engines_revving(scene: &Scene, beat: i64) -> bool {
    let Some(player) = scene.player else {
        return false;
    };
    let is_warned = player.flow.is_warned(beat, &scene.numbers.timing);
    !player.is_over() && (player.flow.is_out_of_step || is_warned)
}

fn sprite_of(vehicle: Vehicle, item: Item, row: i32) -> &'static str {
    match vehicle {
        Vehicle::Car => pick(
            &["car", "car-rose", "car-plum"],
            [item.number as i32, row, 0],
        ),
        Vehicle::Lorry => "lorry",
        Vehicle::Scooter => "scooter",
    }
}

impl Appearance {
    fn draw(&self, canvas: &mut Canvas, bounce: f32) {
        let facing = self.facing;
        let half_length = HALF_CELL * self.length;
        let nose = self.center + vec2(facing * (half_length - 4.0), 8.0);
        let exhaust = self.center + vec2(-facing * half_length, 18.0);

        if self.has_headlights_on {
            canvas
                .ellipse(nose + vec2(facing * 24.0, 4.0), vec2(46.0, 22.0))
                .soft()
                .color(Color::hex(0xffd98a).alpha(0.6))
                .additive(true);
        }

        // The body tips forward as it brakes, and back as it drives. A long one tips less.
        let tip = if self.is_braking {
            0.15 - 0.05 * bounce
        } else {
            -0.09 * self.rush
        };
        canvas
            .sprite("shadow", self.center)
            .stretch(vec2(self.length * 1.05, 1.0));
        standing(canvas, self.sprite, self.center, 1.0, 0.07 * bounce)
            .flip(facing < 0.0)
            .rotate(facing * (tip / self.length));

        // The brake light, and the driver's speech bubble.
        if self.is_braking {
            canvas
                .circle(exhaust - vec2(0.0, 16.0), 22.0)
                .soft()
                .color(RED);
            canvas
                .sprite("bubble-brake", nose - vec2(facing * 22.0, 52.0))
                .scale(1.0 + 0.15 * bounce);
        }

        // Smoke from the exhaust.
        if self.is_braking || self.is_revving {
            canvas.sprite("puff", exhaust).scale(0.45 + 0.15 * bounce);
        } else if self.rush > 0.0 {
            canvas.sprite("puff", exhaust).scale(0.4 * self.rush);
        }
    }
}
