//! The game's name, written in roots that grow.
//!
//! Each stroke of a letter is a smooth curve through a few points, and becomes one branch of a
//! [`Trail`]. Each point of the trail has a time, so drawing it at an age shows it being written.
//! Lengths are in hundredths of the height of the letter o.

use super::is_upright;
use super::palette::{INK, ROOT};
use super::roots::HEALTHY_WETNESS;
use jam_engine::prelude::*;

/// The (x, y) points that a curve passes through, with y up from the baseline.
type Stroke = &'static [(i16, i16)];

#[derive(Clone)]
struct Letter {
    /// The distance to the start of the next letter.
    width: f32,
    strokes: &'static [Stroke],
}

#[rustfmt::skip]
const LETTERS: [Letter; 10] = [
    // R
    Letter { width: 128.0, strokes: &[
        &[(8, 176), (12, 110), (9, 40), (6, -20), (-8, -70), (-4, -120)],
        &[(-14, 160), (40, 178), (88, 158), (92, 116), (56, 88), (24, 86),
          (62, 66), (92, 14), (118, -34), (170, -56), (232, -48)],
    ] },
    // o
    Letter { width: 108.0, strokes: &[
        &[(58, 102), (18, 88), (2, 46), (20, 6), (56, -1), (84, 30), (84, 74), (54, 102), (22, 96)],
    ] },
    // o
    Letter { width: 104.0, strokes: &[
        &[(58, 102), (18, 88), (2, 46), (20, 6), (56, -1), (84, 30), (84, 74), (54, 102), (22, 96)],
    ] },
    // t
    Letter { width: 80.0, strokes: &[
        &[(26, 160), (24, 90), (24, 28), (38, 1), (68, 6)],
        &[(-8, 100), (30, 102), (78, 108)],
    ] },
    // s
    Letter { width: 90.0, strokes: &[
        &[(70, 92), (40, 103), (12, 86), (20, 60), (54, 44),
          (68, 18), (44, -1), (8, 6), (-18, -20), (-22, -72)],
    ] },
    // c
    Letter { width: 98.0, strokes: &[
        &[(80, 88), (50, 103), (14, 84), (2, 46), (18, 8), (54, -1), (88, 16)],
    ] },
    // a
    Letter { width: 116.0, strokes: &[
        &[(80, 84), (48, 103), (14, 84), (2, 44), (20, 4), (54, 4), (80, 40)],
        &[(84, 104), (82, 56), (85, 12), (108, -6)],
    ] },
    // p
    Letter { width: 112.0, strokes: &[
        &[(10, 106), (12, 40), (9, -30), (16, -90), (4, -150)],
        &[(12, 68), (42, 101), (78, 90), (92, 50), (76, 10), (42, 0), (8, 22)],
    ] },
    // e
    Letter { width: 104.0, strokes: &[
        &[(6, 50), (44, 50), (82, 60), (70, 94), (36, 102),
          (8, 76), (4, 34), (28, 2), (64, 2), (94, 20)],
    ] },
    // d
    Letter { width: 100.0, strokes: &[
        &[(80, 80), (48, 103), (14, 84), (2, 44), (20, 4), (54, 4), (82, 40)],
        &[(88, 180), (85, 100), (84, 30), (96, -14), (126, -52), (132, -110)],
    ] },
];

/// The height of an o in screen space, when the screen is wide enough.
const MAX_O_HEIGHT: f32 = 92.0;
/// The least room at the two sides together, in screen space.
const SIDE_MARGINS: f32 = 70.0;
/// Its share of a wide screen at most. At 4:3 that keeps the last letter below the menu's button.
const WIDE_SHARE: f32 = 0.78;
/// The height of the baseline above the surface, in screen space.
const BASELINE_HEIGHT: f32 = 300.0;
/// The same in an upright window, as a share of its height. The dawn reaches higher there, and pale
/// roots show only against the night above it.
const UPRIGHT_BASELINE_SHARE: f32 = 0.43;
/// The width of a stroke, and of the dark edge that sets it off from the sky.
const STROKE_WIDTH: f32 = 15.0;
const EDGE_WIDTH: f32 = 3.0;

/// How many steps a curve takes from one of its stroke's points to the next.
const STEPS_PER_SPAN: usize = 8;
/// Seconds that one such step takes to grow.
const STEP_SECONDS: f32 = 0.016;
/// Seconds from the start of one letter to the start of the next.
const LETTER_DELAY: f32 = 0.13;
/// Seconds from the start of one stroke of a letter to the start of the next.
const STROKE_DELAY: f32 = 0.3;
/// The chance that a root hair grows from a point of a curve.
const HAIR_CHANCE: f32 = 0.17;

/// The lettering, ready to be drawn at any age.
#[derive(Clone)]
pub struct Title {
    trail: Trail,
    /// Of the whole word.
    width: f32,
}

impl Default for Title {
    fn default() -> Self {
        let width: f32 = LETTERS.iter().map(|letter| letter.width).sum();
        let mut trail = Trail::new();
        let mut left = -width / 2.0;
        for (letter_index, letter) in LETTERS.iter().enumerate() {
            for (stroke_index, stroke) in letter.strokes.iter().enumerate() {
                let points: Vec<Vec2> = stroke
                    .iter()
                    .map(|&(x, y)| vec2(left + f32::from(x), -f32::from(y)))
                    .collect();
                let start = LETTER_DELAY * letter_index as f32 + STROKE_DELAY * stroke_index as f32;
                // No letter has more than two strokes.
                let stroke_id = (letter_index * 2 + stroke_index) as i32;
                add_stroke(&mut trail, &smooth_curve(&points), start, stroke_id);
            }
            left += letter.width;
        }
        Self { trail, width }
    }
}

impl Title {
    /// An age at which the lettering has finished growing.
    pub const FULL_GROWN: f32 = 99.0;

    /// Draws it `age` seconds after it began to grow. `horizon` is the y of the surface in screen
    /// space, which must be set, and is set again afterwards.
    pub fn draw(&self, canvas: &mut Canvas, horizon: f32, age: f32, opacity: f32) {
        let screen = canvas.visible().size();
        let room = if is_upright(screen) {
            screen.x - SIDE_MARGINS
        } else {
            WIDE_SHARE * screen.x
        };
        let scale = (MAX_O_HEIGHT / 100.0).min(room / self.width);
        let baseline_height = if is_upright(screen) {
            UPRIGHT_BASELINE_SHARE * screen.y
        } else {
            BASELINE_HEIGHT
        };
        let center = vec2(0.0, (baseline_height - horizon) / scale);
        canvas.set_camera(&Camera::new(center, screen / scale));

        let width = |width| Width::botanical(width, 55.0).swelling(0.8);
        canvas
            .trail(&self.trail)
            .width(width(STROKE_WIDTH + 2.0 * EDGE_WIDTH))
            .color(INK.alpha(0.55 * opacity))
            .at_time(age - 0.3);
        canvas
            .trail(&self.trail)
            .width(width(STROKE_WIDTH))
            .material(Material::hydration(150.0))
            .color(ROOT.alpha(opacity))
            .at_time(age - 0.3);
        canvas.set_camera(&Camera::SCREEN);
    }
}

/// Points along a smooth curve through all of `points`.
fn smooth_curve(points: &[Vec2]) -> Vec<Vec2> {
    let last = points.len() - 1;
    let mut curve = Vec::new();
    for step in 0..=last * STEPS_PER_SPAN {
        let span = step / STEPS_PER_SPAN;
        let t = (step % STEPS_PER_SPAN) as f32 / STEPS_PER_SPAN as f32;
        // An end point stands in for the neighbours that it lacks.
        let indices = [span.saturating_sub(1), span, span + 1, span + 2];
        curve.push(catmull_rom(indices.map(|index| points[index.min(last)]), t));
    }
    curve
}

/// The point `t` of the way from `b` to `c` on a Catmull-Rom spline. That is the cubic which leaves
/// `b` parallel to the line from `a` to `c`, and reaches `c` parallel to the line from `b` to `d`.
fn catmull_rom([a, b, c, d]: [Vec2; 4], t: f32) -> Vec2 {
    let linear = c - a;
    let quadratic = 2.0 * a - 5.0 * b + 4.0 * c - d;
    let cubic = 3.0 * (b - c) + d - a;
    b + 0.5 * t * (linear + t * (quadratic + t * cubic))
}

/// Adds a root along `curve` that begins to grow at `start`, and the hairs that hang from it.
/// `stroke_id` gives each stroke different hairs.
fn add_stroke(trail: &mut Trail, curve: &[Vec2], start: f32, stroke_id: i32) {
    let branch = trail.add_branch();
    trail.params_mut(branch).wetness = HEALTHY_WETNESS;
    for (step, &point) in curve.iter().enumerate() {
        let time = start + step as f32 * STEP_SECONDS;
        // Circling the curve makes the root a little knobbly.
        let wobble = 0.9 * Vec2::from_angle(step as f32 * 0.9);
        trail.grow(branch, point + wobble, time);

        let random = |property| ease::scatter([stroke_id, step as i32, property]);
        if step > 0 && random(0) < HAIR_CHANCE {
            let along = (point - curve[step - 1]).normalize_or_zero();
            add_hair(trail, point, along, time, random);
        }
    }
}

/// Adds a hair at `point` of a stroke that runs in the direction `along`, and gets there at `time`.
/// `random` gives the hair's own numbers from 0 to 1.
fn add_hair(trail: &mut Trail, point: Vec2, along: Vec2, time: f32, random: impl Fn(i32) -> f32) {
    const LINK_LENGTH: f32 = 3.2;
    const GRAVITY: f32 = 0.22;

    let hair = trail.add_branch();
    let params = trail.params_mut(hair);
    params.width = 0.17;
    params.wetness = 0.5;

    // It leaves to one side and a little forwards, and then wanders and droops.
    let side = if random(1) < 0.5 { 1.0 } else { -1.0 };
    let mut heading = along.perp() * side + 0.6 * along;
    let mut end = point;
    let link_count = (6.0 + 9.0 * random(2)) as i32;
    for link in 0..link_count {
        trail.grow(hair, end, time + 0.4 + 0.09 * link as f32);
        let wander = 0.7 * (random(link + 3) - 0.5);
        heading = (heading + vec2(wander, GRAVITY)).normalize();
        end += heading * LINK_LENGTH;
    }
}
