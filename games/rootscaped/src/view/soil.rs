//! The soil in cross-section: its strata, the two walls and the water table.
//!
//! Each stratum looks like a stack of paper sheets. The wavy line between two sheets is a seam.

use super::ground::{CAVES, Ground, Quality, power_of_two_below, sample_points, view_size};
use super::palette::{CREAM, INK, WATER};
use super::{SCREEN_SIDE, animation_time, pebbles};
use crate::tuning::STRATUM_COUNT;
use jam_engine::prelude::*;

/// A stratum's colour at its top and at its bottom.
struct StratumColors {
    top: u32,
    bottom: u32,
}

#[rustfmt::skip]
const STRATUM_COLORS: [StratumColors; STRATUM_COUNT] = [
    StratumColors { top: 0x6a4032, bottom: 0x452824 },
    StratumColors { top: 0x84402c, bottom: 0x5a2a26 },
    StratumColors { top: 0x5e3848, bottom: 0x3e2a3c },
    StratumColors { top: 0x484c68, bottom: 0x2c3048 },
    StratumColors { top: 0x40306e, bottom: 0x261c4a },
];
/// The colours of the water table's layers, from the top down.
const WATER_LAYERS: [u32; 4] = [0x8dfbee, 0x2fd0e6, 0x1784d6, 0x0f4a8b];
/// The colour of a sheet's cut edge.
const PAPER: Color = Color::hex(0xffd9b0);

/// The thickness of a sheet, seen close up.
const SHEET_THICKNESS: f32 = 5.5;
/// Each is drawn in this many strips, since light is worked out only at their corners.
const SHEET_PARTS: u32 = 2;
/// Sheets get twice as thick each time that the view doubles beyond this size.
const MERGE_SHEETS_FROM: f32 = 90.0;
/// The seams' waves grow with the view beyond this size, so that they can still be seen.
const GROW_WAVES_FROM: f32 = 160.0;
/// No seam strays further from its depth than this many times its `wave_size`.
const MAX_WAVE: f32 = 2.0;

/// The top edge of a sheet.
#[derive(Clone, Copy)]
struct Seam {
    /// The depth that it waves around.
    depth: f32,
    stratum: usize,
    /// Whether it is also the top edge of its stratum.
    starts_stratum: bool,
    /// Scales both the height and the length of its waves.
    wave_size: f32,
}

impl Seam {
    /// Its point at `x`. Three sines with unrelated periods add up to a line that never repeats.
    fn point(self, x: f32) -> Vec2 {
        let phase = self.depth * 1.7;
        let along = x / self.wave_size;
        let wave = (along * 0.085 + phase).sin()
            + 0.55 * (along * 0.19 + 2.3 * phase).sin()
            + 0.18 * (along * 0.47 + phase).sin();
        // The waves die away towards the surface, which is flat.
        let strength = (self.depth / 14.0 / self.wave_size).min(1.0);
        vec2(x, self.depth + wave * self.wave_size * strength)
    }
}

/// How finely the soil is drawn at the current zoom.
struct Detail {
    /// How many sheets are drawn as one: 1, 2, 4 and so on.
    merged_sheets: f32,
    wave_size: f32,
    /// The x of each point along a seam.
    xs: Vec<f32>,
    quality: Quality,
}

impl Detail {
    fn new(ground: &Ground, canvas: &Canvas) -> Self {
        let area = canvas.visible();
        Self {
            merged_sheets: power_of_two_below((view_size(canvas) / MERGE_SHEETS_FROM).max(1.0)),
            wave_size: 1.05 * (view_size(canvas) / GROW_WAVES_FROM).max(1.0),
            xs: sample_points(area.min.x, area.max.x, area.size().x / 56.0),
            quality: ground.quality,
        }
    }

    /// Draws a strip of soil whose upper and lower point at each x are `rib_at` that x.
    fn draw_strip(
        &self,
        rib_at: impl Fn(f32) -> [Vec2; 2],
        colors: [Color; 2],
        canvas: &mut Canvas,
    ) {
        let ribs = self.xs.iter().map(|&x| rib_at(x));
        let strip = canvas.band(ribs).gradient(colors[0], colors[1]);
        if self.quality == Quality::Full {
            strip.grainy();
        }
    }
}

/// Draws the soil that the current camera shows.
pub fn draw(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let detail = Detail::new(ground, canvas);
    let wave_margin = MAX_WAVE * detail.wave_size;
    let water_table = water_table(ground, &detail);

    let mut seams = seams(ground, &detail);
    seams.push(water_table);
    for &[top, bottom] in seams.array_windows() {
        if bottom.depth + wave_margin >= area.min.y && top.depth - wave_margin <= area.max.y {
            let color = sheet_color(top, ground, &detail);
            draw_sheet(top, bottom, color, &detail, canvas);
        }
    }
    pebbles::draw(ground, canvas);
    if ground.closeness > 0.0 {
        draw_wall(-1.0, area.min.x, ground, canvas);
        draw_wall(1.0, area.max.x, ground, canvas);
    }
}

fn water_table(ground: &Ground, detail: &Detail) -> Seam {
    Seam {
        depth: ground.run.earth.water_table,
        stratum: CAVES,
        starts_stratum: true,
        wave_size: 0.3 * detail.wave_size,
    }
}

/// The top edge of every sheet, from the surface down.
fn seams(ground: &Ground, detail: &Detail) -> Vec<Seam> {
    let mut seams = Vec::new();
    for (index, stratum) in ground.numbers.stratum.iter().enumerate() {
        let thickness = ground.run.earth.stratum_bottom(index, ground.numbers) - stratum.top;
        let sheet_count = (thickness / SHEET_THICKNESS / detail.merged_sheets)
            .floor()
            .max(1.0);
        for sheet in 0..sheet_count as i32 {
            seams.push(Seam {
                depth: stratum.top + sheet as f32 * SHEET_THICKNESS * detail.merged_sheets,
                stratum: index,
                starts_stratum: sheet == 0,
                wave_size: detail.wave_size,
            });
        }
    }
    seams
}

/// The colour of the sheet below `seam`.
fn sheet_color(seam: Seam, ground: &Ground, detail: &Detail) -> Color {
    // Its place between its stratum's two colours is half by depth, and half by chance.
    let stratum_top = ground.numbers.stratum[seam.stratum].top;
    let stratum_bottom = ground
        .run
        .earth
        .stratum_bottom(seam.stratum, ground.numbers);
    let by_depth = ease::progress(seam.depth, stratum_top, stratum_bottom);
    let by_chance = ease::scatter([seam.depth as i32, 0, 0]);
    let colors = &STRATUM_COLORS[seam.stratum];
    let color =
        Color::hex(colors.top).mix(Color::hex(colors.bottom), 0.5 * by_depth + 0.5 * by_chance);

    // Veins run through it: of the stratum below where this is positive, and else of the one above.
    let merged = detail.merged_sheets;
    let vein = (seam.depth / (9.0 * merged)).sin() * (seam.depth / (23.0 * merged) + 1.0).sin();
    let neighbour = if vein > 0.0 {
        (seam.stratum + 1).min(CAVES)
    } else {
        seam.stratum.saturating_sub(1)
    };
    let vein_color = Color::hex(STRATUM_COLORS[neighbour].top);
    color.mix(vein_color, 0.6 * vein.abs() / merged.sqrt())
}

/// Draws the sheet between two seams.
fn draw_sheet(top: Seam, bottom: Seam, color: Color, detail: &Detail, canvas: &mut Canvas) {
    let xs = &detail.xs;

    // The shadow that the sheet above casts on it.
    let shadow = vec2(0.0, 0.7 * detail.wave_size);
    let darkness = if top.starts_stratum { 0.55 } else { 0.32 };
    let rib_at = |x| [top.point(x), top.point(x) + shadow];
    detail.draw_strip(rib_at, [color.mix(INK, darkness), color], canvas);

    // The rest of the sheet. It overlaps the shadow a little, so that no gap shows.
    let point_at = |x: f32, share: f32| {
        let upper = top.point(x) + shadow * 0.9;
        upper.lerp(bottom.point(x).max(top.point(x) + shadow), share)
    };
    let parts = match detail.quality {
        Quality::Full => SHEET_PARTS,
        Quality::Plain => 1,
    };
    for part in 0..parts {
        let shares = [part, part + 1].map(|edge| edge as f32 / parts as f32);
        let colors = shares.map(|share| color.mix(PAPER, 0.04 * share));
        detail.draw_strip(|x| shares.map(|share| point_at(x, share)), colors, canvas);
    }

    // The cut edge, which is bolder between two strata.
    let edge_pixels = if top.starts_stratum { 2.2 } else { 1.2 };
    let edge_width = edge_pixels * canvas.pixel_length();
    let edge_alpha = if top.starts_stratum { 0.5 } else { 0.14 };
    canvas
        .polyline(xs.iter().map(|&x| top.point(x)))
        .width(edge_width)
        .color(PAPER.alpha(edge_alpha));
}

/// Darkens the soil from a wall out to `screen_edge`. `side` is -1 for left and 1 for right.
fn draw_wall(side: f32, screen_edge: f32, ground: &Ground, canvas: &mut Canvas) {
    // The wall's face is wavy by this much, and stays outside the room that the tips have.
    const ROUGHNESS: f32 = 0.8;
    let distance = (ground.run.earth.half_width + ROUGHNESS) * ground.stretch;
    let screen_distance = side * screen_edge;
    if screen_distance <= distance - 3.0 {
        return;
    }

    let area = canvas.visible();
    let mut face = Vec::new();
    for y in sample_points(area.min.y.max(0.0), area.max.y, area.size().y / 60.0) {
        let x = distance + 0.5 * (y * 0.31).sin() + 0.3 * (y * 0.83 + side).sin();
        face.push(vec2(side * x, y));
    }
    let ribs = face.iter().map(|&point| {
        let outer_x = side * screen_distance.max(side * point.x);
        [point, vec2(outer_x, point.y)]
    });
    canvas.band(ribs).color(INK.alpha(0.42 * ground.closeness));
    canvas
        .polyline(face)
        .width(2.0 * area.size().y / SCREEN_SIDE)
        .color(PAPER.alpha(0.16 * ground.closeness));
}

/// Fills the view below the soil with layers of water, whose waves drift at different speeds.
pub fn draw_water_table(ground: &Ground, canvas: &mut Canvas) {
    let detail = Detail::new(ground, canvas);
    let surface = water_table(ground, &detail);
    let bottom = canvas.visible().max.y;
    if bottom < surface.depth - MAX_WAVE * detail.wave_size {
        return;
    }
    for (layer, color) in WATER_LAYERS.into_iter().enumerate() {
        let drift = animation_time(ground.time) * (3.0 - 2.0 * layer as f32);
        let below_surface = (layer * layer) as f32 * 0.9 * detail.wave_size;
        let ribs = detail.xs.iter().map(|&x| {
            let crest = surface.point(x + drift).y + below_surface;
            [vec2(x, crest), vec2(x, bottom.max(crest))]
        });
        canvas.band(ribs).color(Color::hex(color));
    }
}

/// Draws a dashed line across the view at the player's best depth, if there is one.
pub fn draw_best_depth(canvas: &mut Canvas, depth: f32, view: &View) {
    const DASH_SPACING: f32 = 14.0;

    let area = canvas.visible();
    if depth <= 0.0 || !area.contains(vec2(area.center().x, depth)) {
        return;
    }
    // Sizes are given in screen space, so that the line looks the same at any zoom.
    let unit = view_size(canvas) / SCREEN_SIDE;
    let dash_count = (area.size().x / unit / DASH_SPACING) as i32;
    for dash in 0..dash_count {
        let x = area.min.x + DASH_SPACING * unit * dash as f32;
        canvas
            .rect(Rect::centered(vec2(x, depth), vec2(6.0, 1.6) * unit))
            .color(CREAM.alpha(0.4));
    }
    let margin = 28.0 + view.screen().max.x - view.safe_area().max.x;
    canvas
        .text(vec2(area.max.x - margin * unit, depth), "best depth")
        .align(Anchor::Right)
        .size(view.text_size(17.0) * unit)
        .color(WATER.mix(CREAM, 0.8))
        .backdrop(INK.alpha(0.85));
}
