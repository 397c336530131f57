//! The light underground. The soil gets darker with depth, and pools, tips and crystals light it.
//!
//! The lights are worked out at the soil's vertices, so they cost no pixels.

use super::ground::{Ground, view_size};
use super::palette::{DRY, WATER};
use crate::rules::tip::Tip;
use jam_engine::prelude::*;

/// The light where nothing shines, from just under the turf to the water table.
const AMBIENT: [Color; 5] = [
    Color::hex(0x8c7880),
    Color::hex(0x665a76),
    Color::hex(0x504c72),
    Color::hex(0x42426a),
    Color::hex(0x383860),
];
/// Daylight fades out between these depths of the top of the view. So the sky is never darkened.
const DAYLIGHT_ENDS: [f32; 2] = [0.0, 26.0];
/// The light of a tip that is full.
const TIP_LIGHT: Color = Color::hex(0xf4f0c8);
const TIP_RADIUS: f32 = 13.0;
const MOST_TIP_LIGHTS: usize = 32;

/// How much the ground is left to the lights, from 0 in daylight or seen whole, to 1.
pub fn darkness(ground: &Ground, canvas: &Canvas) -> f32 {
    let [from, to] = DAYLIGHT_ENDS;
    ground.closeness * ease::smooth(ease::progress(canvas.visible().min.y, from, to))
}

/// Adds a light at each tip. It turns amber and shrinks as the tip dries.
pub fn add_tips(ground: &Ground, canvas: &mut Canvas) {
    let tips = &ground.run.tips;
    // A crowd shines no brighter than a few would, and only some of its tips need a light.
    let stride = (tips.len() as usize).div_ceil(MOST_TIP_LIGHTS).max(1);
    let count = tips.len() as usize / stride;
    let strength = 0.95 * darkness(ground, canvas) / (count as f32 / 3.0).max(1.0).powf(0.7);
    let mut all_tips = tips.query::<&Tip>();
    for tip in all_tips.iter().filter(|tip| tip.number % stride == 0) {
        let radius = TIP_RADIUS * (0.65 + 0.35 * tip.water);
        canvas
            .light(tip.position + 2.0 * tip.heading, radius)
            .color(Color::ramp(&[DRY, TIP_LIGHT, TIP_LIGHT], tip.water))
            .strength(strength);
    }
}

/// Adds the light of water, which is `level` of its full strength.
pub fn add_water(canvas: &mut Canvas, center: Vec2, radius: f32, level: f32) {
    // In daylight it adds less, or the soil would glare.
    let dusk = ease::progress(canvas.visible().min.y, DAYLIGHT_ENDS[0], DAYLIGHT_ENDS[1]);
    canvas
        .light(center, radius)
        .color(WATER.mix(Color::hex(0x3fa8ff), 0.6))
        .strength((0.9 + 1.1 * dusk) * level);
}

/// Lights all that has been drawn so far.
pub fn apply(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let darkness = darkness(ground, canvas);
    let water_table = ground.run.earth.water_table;
    let glow = ease::progress(area.max.y, water_table - 30.0, water_table);
    if glow > 0.0 {
        let radius = view_size(canvas) * 1.2;
        add_water(
            canvas,
            vec2(area.center().x, water_table + 0.2 * radius),
            radius,
            glow,
        );
    }
    // A wide, faint light in the middle leaves the corners darker.
    canvas
        .light(area.center(), 0.8 * area.size().length())
        .strength(0.3 * darkness);

    let depth = (area.center().y / water_table).max(0.0).sqrt();
    canvas.light_vertices(Color::WHITE.mix(Color::ramp(&AMBIENT, depth), darkness));
}
