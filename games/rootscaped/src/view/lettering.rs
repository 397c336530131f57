//! The title, written in growing roots, and the sprout under it.

use crate::rules::tip::SEED;
use jam_engine::prelude::*;

/// A curve through points, in hundredths of the height of an o, with y up from the baseline.
type Stroke = &'static [(i16, i16)];

/// Each letter's width and strokes.
#[rustfmt::skip]
const LETTERS: [(f32, &[Stroke]); 10] = [
    (128.0, &[&[(8, 176), (12, 110), (9, 40), (6, -20), (-8, -70), (-4, -120)], &[(-14, 160), (40, 178), (88, 158), (92, 116), (56, 88), (24, 86), (62, 66), (92, 14), (118, -34), (170, -56), (232, -48)]]),
    (108.0, &[&[(58, 102), (18, 88), (2, 46), (20, 6), (56, -1), (84, 30), (84, 74), (54, 102), (22, 96)]]),
    (104.0, &[&[(58, 102), (18, 88), (2, 46), (20, 6), (56, -1), (84, 30), (84, 74), (54, 102), (22, 96)]]),
    (80.0, &[&[(26, 160), (24, 90), (24, 28), (38, 1), (68, 6)], &[(-8, 100), (30, 102), (78, 108)]]),
    (90.0, &[&[(70, 92), (40, 103), (12, 86), (20, 60), (54, 44), (68, 18), (44, -1), (8, 6), (-18, -20), (-22, -72)]]),
    (98.0, &[&[(80, 88), (50, 103), (14, 84), (2, 46), (18, 8), (54, -1), (88, 16)]]),
    (116.0, &[&[(80, 84), (48, 103), (14, 84), (2, 44), (20, 4), (54, 4), (80, 40)], &[(84, 104), (82, 56), (85, 12), (108, -6)]]),
    (112.0, &[&[(10, 106), (12, 40), (9, -30), (16, -90), (4, -150)], &[(12, 68), (42, 101), (78, 90), (92, 50), (76, 10), (42, 0), (8, 22)]]),
    (104.0, &[&[(6, 50), (44, 50), (82, 60), (70, 94), (36, 102), (8, 76), (4, 34), (28, 2), (64, 2), (94, 20)]]),
    (100.0, &[&[(80, 80), (48, 103), (14, 84), (2, 44), (20, 4), (54, 4), (82, 40)], &[(88, 180), (85, 100), (84, 30), (96, -14), (126, -52), (132, -110)]]),
];
/// The height of an o in screen space, at most.
const SIZE: f32 = 92.0;

/// It is timed in seconds, and its unit is a hundredth of an o.
pub struct Title {
    trail: Trail,
    /// Drawn faint, so that the shader of the title's fade compiles now and does not stall the dive.
    blank: Trail,
    width: f32,
}

impl Default for Title {
    fn default() -> Self {
        let (mut trail, width) = (
            Trail::new(),
            LETTERS.iter().map(|letter| letter.0).sum::<f32>(),
        );
        let mut left = -width / 2.0;
        for (letter, (advance, strokes)) in LETTERS.into_iter().enumerate() {
            for (index, stroke) in strokes.iter().enumerate() {
                let point = |at: usize| {
                    vec2(
                        left + f32::from(stroke[at.min(stroke.len() - 1)].0),
                        -f32::from(stroke[at.min(stroke.len() - 1)].1),
                    )
                };
                let start = 0.13 * letter as f32 + 0.3 * index as f32;
                grow(
                    &mut trail,
                    (0..stroke.len() * 8 - 7).map(|step| spline(point, step)),
                    start,
                    (letter * 2 + index) as i32,
                );
            }
            left += advance;
        }
        Self {
            trail,
            blank: Trail::new(),
            width,
        }
    }
}

/// A smooth curve through points, in eight steps from each to the next.
fn spline(point: impl Fn(usize) -> Vec2, step: usize) -> Vec2 {
    let (index, t) = (step / 8, (step % 8) as f32 / 8.0);
    let [a, b, c, d] = [index.saturating_sub(1), index, index + 1, index + 2].map(point);
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// Adds a stroke, and hairs that hang from it.
fn grow(trail: &mut Trail, points: impl Iterator<Item = Vec2>, start: f32, key: i32) {
    let stroke = trail.add_branch();
    trail.params_mut(stroke).wetness = 0.55;
    let mut last = None;
    for (step, at) in (0..).zip(points) {
        let (time, roll) = (start + step as f32 * 0.016, |salt| {
            ease::scatter([key, step, salt])
        });
        trail.grow(stroke, at + 0.9 * Vec2::from_angle(step as f32 * 0.9), time);
        let Some(along) = last
            .replace(at)
            .map(|last| (at - last).normalize_or_zero())
            .filter(|_| roll(0) < 0.17)
        else {
            continue;
        };
        let (hair, mut heading, mut end) = (
            trail.add_branch(),
            along.perp() * if roll(1) < 0.5 { 1.0 } else { -1.0 } + 0.6 * along,
            at,
        );
        (trail.params_mut(hair).width, trail.params_mut(hair).wetness) = (0.17, 0.5);
        for link in 0..(6.0 + 9.0 * roll(2)) as i32 {
            trail.grow(hair, end, time + 0.4 + 0.09 * link as f32);
            heading = (heading + vec2(0.7 * (ease::scatter([key, step, link + 3]) - 0.5), 0.22))
                .normalize();
            end += heading * 3.2;
        }
    }
}

impl Title {
    /// Draws in screen space, in the sky above `horizon`, `age` seconds after it began to grow.
    pub fn draw(&self, canvas: &mut Canvas, horizon: f32, age: f32, opacity: f32) {
        let screen = canvas.visible().size();
        let scale = (SIZE / 100.0).min((screen.x - 70.0) / self.width);
        canvas.set_camera(&Camera::new(
            vec2(0.0, (300.0 - horizon) / scale),
            screen / scale,
        ));
        let (width, material) = (
            Width::botanical(15.0, 55.0).swelling(0.8),
            Material::hydration(150.0),
        );
        canvas
            .trail(&self.blank)
            .material(material.clone())
            .color(Color::WHITE.alpha(0.5));
        canvas
            .trail(&self.trail)
            .width(width)
            .material(material)
            .color(super::roots::WOOD.alpha(opacity))
            .at_time(age - 0.3);
        canvas.set_camera(&Camera::SCREEN);
    }
}

/// `age` is seconds since it broke the soil, and `outgrown` since a tree began to take its place.
pub fn draw_sprout(canvas: &mut Canvas, age: f32, outgrown: f32, view: &View) {
    let sway = if view.reduced_motion() {
        0.0
    } else {
        0.07 * (view.time().0 * 1.3).sin() as f32
    };
    let size = 0.075 * (1.0 - ease::smooth(outgrown));
    let (height, open) = (
        ease::slow_out((age - 0.2) / 1.6),
        ease::overshoot((age - 1.0) / 1.2),
    );
    canvas
        .sprite("seed", SEED + vec2(0.0, 0.3))
        .scale(0.45 * size)
        .rotate(0.3);
    canvas
        .sprite("sprout-stem", vec2(0.0, 0.6))
        .stretch(size * vec2(1.0, 1.25 * height))
        .rotate(sway);
    let top = vec2(0.0, 0.6) + Vec2::from_angle(sway).rotate(vec2(1.0, -53.0 * height)) * size;
    for (side, scale) in [(1.0, 1.0), (-1.0, 0.8)] {
        canvas
            .sprite("sprout-leaf", top)
            .stretch(size * scale * (0.3 * height + 0.7 * open) * vec2(side, 1.0))
            .rotate(2.0 * sway - side * (1.3 - open));
    }
}
