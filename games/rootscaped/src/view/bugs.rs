//! The bugs. The rules say where each part is, and this adds legs that move to the beat.

use super::ground::{Ground, is_distant};
use super::palette::{DANGER, INK};
use crate::rules::bugs::grub::{self, Lunge};
use crate::rules::bugs::{Bug, Kind, Part, ants, centipede};
use jam_engine::prelude::*;
use std::f32::consts::PI;

/// Legs and warnings stick out this far beyond the range that the rules give a bug.
const ART_MARGIN: f32 = 2.0;
/// How far a limb swings to each side, in radians.
const LIMB_SWING: f32 = 0.3;
const CENTIPEDE_SCALE: f32 = 0.05;

/// Two legs or feelers. The numbers are for the left one, and the right one mirrors it.
struct LimbPair {
    sprite: &'static str,
    /// Where it joins the body, in the pixels of a body that heads right.
    joint: Vec2,
    /// In radians.
    rest_angle: f32,
}

#[rustfmt::skip]
const BEETLE_LIMBS: &[LimbPair] = &[
    LimbPair { sprite: "beetle-leg", joint: vec2(16.0, -15.0), rest_angle: 0.66 },
    LimbPair { sprite: "beetle-leg", joint: vec2(0.0, -15.0), rest_angle: -0.08 },
    LimbPair { sprite: "beetle-leg", joint: vec2(-16.0, -15.0), rest_angle: -0.73 },
    LimbPair { sprite: "beetle-feeler", joint: vec2(34.0, -7.0), rest_angle: 0.0 },
];
#[rustfmt::skip]
const ANT_LIMBS: &[LimbPair] = &[
    LimbPair { sprite: "ant-leg", joint: vec2(6.0, -3.0), rest_angle: 0.56 },
    LimbPair { sprite: "ant-leg", joint: vec2(2.0, -3.0), rest_angle: -0.07 },
    LimbPair { sprite: "ant-leg", joint: vec2(-2.0, -3.0), rest_angle: -0.7 },
    LimbPair { sprite: "ant-feeler", joint: vec2(20.0, -5.0), rest_angle: 0.0 },
];
const CENTIPEDE_LEGS: &[LimbPair] = &[LimbPair {
    sprite: "centipede-leg",
    joint: vec2(0.0, -11.0),
    rest_angle: 0.0,
}];
const CENTIPEDE_FEELERS: &[LimbPair] = &[LimbPair {
    sprite: "centipede-feeler",
    joint: vec2(14.0, -9.0),
    rest_angle: 0.0,
}];

/// How to draw a part that has limbs: a beetle, an ant or a segment of a centipede.
struct Walker {
    body: &'static str,
    scale: f32,
    limbs: &'static [LimbPair],
    /// The phase of its walk in radians. A limb swings there and back in 2π.
    gait: f32,
}

/// Draws those that the current camera shows, unless it is too far out to see them.
pub fn draw(ground: &Ground, canvas: &mut Canvas) {
    if is_distant(canvas) {
        return;
    }
    let area = canvas.visible();
    let earth = &ground.run.earth;
    let beat = ground.run.beat_at(ground.time);
    for bug in earth.bugs_between(area.min.y - ART_MARGIN, area.max.y + ART_MARGIN) {
        if bug.kind == Kind::Ants {
            draw_ant_holes(bug, ground, canvas);
        }
        bug.visit_parts(beat, earth.half_width, |part| {
            draw_part(bug, part, beat, ground, canvas);
        });
    }
}

fn draw_ant_holes(column: &Bug, ground: &Ground, canvas: &mut Canvas) {
    for distance in [-ants::HALF_LENGTH, ants::HALF_LENGTH] {
        let hole = ground.stretched(column.home + ants::direction(column) * distance);
        canvas.ellipse(hole, vec2(1.0, 1.15)).color(INK.alpha(0.6));
    }
}

fn draw_part(bug: &Bug, part: Part, beat: f32, ground: &Ground, canvas: &mut Canvas) {
    let center = ground.stretched(part.body.center);
    let heading = part.heading.normalize_or(Vec2::X);
    match bug.kind {
        Kind::Beetle => Walker::beetle(beat).draw(canvas, center, heading),
        Kind::Ants => Walker::ant(bug, part, beat).draw(canvas, center, heading),
        Kind::Centipede => Walker::centipede(part.segment, beat).draw(canvas, center, heading),
        Kind::Grub => match grub::active_lunge(bug, beat) {
            Some(lunge) => {
                draw_grub_warning(canvas, bug.home, center, lunge, beat);
                draw_awake_grub(canvas, center, heading, lunge, beat);
            }
            None => draw_sleeping_grub(canvas, bug, center, beat),
        },
    }
}

impl Walker {
    fn beetle(beat: f32) -> Self {
        Self {
            body: "beetle-body",
            scale: 0.045,
            limbs: BEETLE_LIMBS,
            gait: 4.0 * PI * beat,
        }
    }

    fn ant(column: &Bug, ant: Part, beat: f32) -> Self {
        // It grows as it comes out of one hole, and shrinks as it goes down the other.
        let from_home = ant.body.center.distance(column.home);
        let size = (ants::HALF_LENGTH + 0.6 - from_home).min(1.0);
        Self {
            body: "ant-body",
            scale: 0.046 * size,
            limbs: ANT_LIMBS,
            // Its legs move only while it steps.
            gait: 4.0 * PI * ants::step_progress(beat.fract()),
        }
    }

    fn centipede(segment: usize, beat: f32) -> Self {
        if segment == centipede::HEAD {
            return Self {
                body: "centipede-head",
                scale: CENTIPEDE_SCALE,
                limbs: CENTIPEDE_FEELERS,
                gait: PI * beat,
            };
        }
        let is_tail = segment == centipede::TAIL;
        Self {
            body: if is_tail {
                "centipede-tail"
            } else {
                "centipede-segment"
            },
            scale: CENTIPEDE_SCALE,
            limbs: CENTIPEDE_LEGS,
            // Each segment lags the one before, so a wave runs along the legs.
            gait: 6.0 * PI * beat - 1.1 * segment as f32,
        }
    }

    /// Draws the limbs, and the body over them. `heading` has length 1.
    fn draw(&self, canvas: &mut Canvas, center: Vec2, heading: Vec2) {
        let angle = heading.to_angle();
        for (index, pair) in self.limbs.iter().enumerate() {
            // `side` is 1 for the left limb, and -1 for the right.
            for side in [1.0, -1.0] {
                // A limb is half a cycle from its partner, and from its neighbour on the same side.
                let half_cycles = if side > 0.0 { index } else { index + 1 };
                let swing = LIMB_SWING * (self.gait + PI * half_cycles as f32).sin();
                let joint = center + heading.rotate(pair.joint * vec2(1.0, side)) * self.scale;
                canvas
                    .sprite(pair.sprite, joint)
                    .stretch(vec2(self.scale, self.scale * side))
                    .rotate(angle + side * (pair.rest_angle + swing));
            }
        }
        canvas
            .sprite(self.body, center)
            .scale(self.scale)
            .rotate(angle);
    }
}

/// It breathes once in four beats.
fn draw_sleeping_grub(canvas: &mut Canvas, grub: &Bug, center: Vec2, beat: f32) {
    let breath = 1.0 + 0.04 * (beat * PI / 2.0 + grub.phase).sin();
    canvas
        .sprite("grub-asleep", center)
        .scale(0.043 * breath)
        .flip(grub.facing < 0.0);
}

/// How near a grub is to lunging: 0 as it wakes, and 1 as it lunges.
fn wind_up(lunge: Lunge, beat: f32) -> f32 {
    ease::progress(beat, lunge.wake_beat, lunge.start_beat)
}

/// Until just after the lunge starts, marks the grub's home, its path and its target.
fn draw_grub_warning(canvas: &mut Canvas, home: Vec2, center: Vec2, lunge: Lunge, beat: f32) {
    if beat >= lunge.start_beat + 0.2 {
        return;
    }
    let wind_up = wind_up(lunge, beat);
    canvas
        .sprite("grub-warning", home)
        .scale(0.05 * ease::overshoot(3.0 * (beat - lunge.wake_beat)))
        .rotate(0.4 * beat);
    canvas
        .line(center, center + lunge.reach)
        .width(2.0)
        .color(DANGER.alpha(0.12 + 0.2 * wind_up));
    canvas
        .ring(home + lunge.reach, 2.0 - 0.9 * wind_up)
        .width(0.14)
        .color(DANGER);
}

/// Squash and stretch: it gets short and fat before the lunge, and long and thin during it.
fn draw_awake_grub(canvas: &mut Canvas, center: Vec2, heading: Vec2, lunge: Lunge, beat: f32) {
    let length = if beat < lunge.start_beat {
        1.0 - 0.25 * wind_up(lunge, beat)
    } else {
        1.0 + 0.35 * ease::arc((beat - lunge.start_beat) * 1.6)
    };
    // The sign keeps its back on top when it heads left.
    let thickness = heading.x.signum() / length.sqrt();
    canvas
        .sprite("grub-awake", center)
        .stretch(0.04 * vec2(length, thickness))
        .rotate(heading.to_angle());
}
