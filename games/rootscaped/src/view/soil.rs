//! The earth in cut-away: strata of layered paper, the shaft's walls and the water table.

use super::{CREAM, Ground, INK, WATER, is_distant};
use jam_engine::prelude::*;

/// Each stratum's colours at its top and its bottom.
const STRATA: [[u32; 2]; 5] = [
    [0x5a362c, 0x3a211f],
    [0x7c3a28, 0x52241f],
    [0x4d2b3a, 0x31202f],
    [0x34364f, 0x1d1e33],
    [0x2a1b54, 0x120c28],
];
const FOSSILS: [&[&str]; 5] = [
    &["fossil-bone"],
    &["fossil-bone", "fossil-fern"],
    &["fossil-fern", "fossil-shell"],
    &["fossil-ammonite", "fossil-fish", "fossil-shell"],
    &["fossil-ammonite", "fossil-fish"],
];
const PAPER: Color = Color::hex(0xffd9b0);
/// The thickness of a sub-band, close up.
const BAND: f32 = 5.5;

/// The line between two sheets of paper.
#[derive(Clone, Copy)]
struct Seam {
    depth: f32,
    stratum: usize,
    is_first: bool,
    /// How large its waves are.
    swell: f32,
}

impl Seam {
    fn at(self, x: f32) -> Vec2 {
        let (key, along) = (self.depth * 1.7, x / self.swell);
        let wave = (along * 0.085 + key).sin()
            + 0.55 * (along * 0.19 + 2.3 * key).sin()
            + 0.18 * (along * 0.47 + key).sin();
        vec2(
            x,
            self.depth + wave * self.swell * (self.depth / 14.0 / self.swell).min(1.0),
        )
    }
}

fn bottom_of(ground: &Ground, stratum: usize) -> f32 {
    ground
        .numbers
        .stratum
        .get(stratum + 1)
        .map_or(ground.run.earth.water_table, |next| next.top)
}

pub fn draw(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    // From afar, every second seam is left out, and then every second again.
    let coarse = (area.size().min_element() / 90.0)
        .max(1.0)
        .log2()
        .floor()
        .exp2();
    let (swell, pixel) = (
        1.05 * (area.size().min_element() / 160.0).max(1.0),
        canvas.pixel_length(),
    );
    let seams = ground
        .numbers
        .stratum
        .iter()
        .enumerate()
        .flat_map(|(stratum, layer)| {
            let count = ((bottom_of(ground, stratum) - layer.top) / BAND / coarse)
                .floor()
                .max(1.0) as i32;
            (0..count).map(move |band| Seam {
                depth: layer.top + band as f32 * BAND * coarse,
                stratum,
                is_first: band == 0,
                swell,
            })
        });
    let table = Seam {
        depth: ground.run.earth.water_table,
        stratum: 4,
        is_first: true,
        swell: 0.3 * swell,
    };
    let step = (area.size().x / 70.0).log2().ceil().exp2();
    let xs = || {
        ((area.min.x / step).floor() as i32..=(area.max.x / step).ceil() as i32)
            .map(|index| index as f32 * step)
    };

    let mut seams = seams.chain([table]).peekable();
    while let (Some(seam), Some(&next)) = (seams.next(), seams.peek()) {
        if next.depth + 2.0 * swell < area.min.y || seam.depth - 2.0 * swell > area.max.y {
            continue;
        }
        let [top, bottom] = STRATA[seam.stratum].map(Color::hex);
        let down = ease::progress(
            seam.depth,
            ground.numbers.stratum[seam.stratum].top,
            bottom_of(ground, seam.stratum),
        );
        let color = top.mix(
            bottom,
            0.5 * down + 0.5 * ease::scatter([seam.depth as i32, 0, 0]),
        );
        // Veins of the neighbouring strata run through it.
        let vein = (seam.depth / (9.0 * coarse)).sin() * (seam.depth / (23.0 * coarse) + 1.0).sin();
        let neighbour = if vein > 0.0 {
            (seam.stratum + 1).min(4)
        } else {
            seam.stratum.saturating_sub(1)
        };
        let color = color.mix(
            Color::hex(STRATA[neighbour][0]),
            0.6 * vein.abs() / coarse.sqrt(),
        );
        // Each sheet lies under the one above, in its shadow.
        let (shadow, shaded) = (
            vec2(0.0, 0.7 * swell),
            color.mix(INK, if seam.is_first { 0.5 } else { 0.24 }),
        );
        canvas
            .band(xs().map(|x| [seam.at(x), seam.at(x) + shadow]))
            .gradient(shaded, color)
            .grainy();
        canvas
            .band(xs().map(|x| {
                [
                    seam.at(x) + shadow * 0.9,
                    next.at(x).max(seam.at(x) + shadow),
                ]
            }))
            .gradient(color, color.mix(PAPER, 0.025))
            .grainy();
        canvas
            .polyline(xs().map(|x| seam.at(x)))
            .width(if seam.is_first { 2.2 } else { 1.2 } * pixel)
            .color(PAPER.alpha(if seam.is_first { 0.4 } else { 0.07 }));
    }
    if !is_distant(canvas) {
        scatter(ground, canvas);
    }
    if ground.walls > 0.0 {
        walls(ground, canvas);
    }
    for (layer, color) in [0x8dfbee, 0x2fd0e6, 0x1784d6, 0x0f4a8b]
        .into_iter()
        .enumerate()
        .filter(|_| area.max.y > table.depth - 2.0 * swell)
    {
        let drift = (ground.time.0 % 3600.0) as f32 * (3.0 - 2.0 * layer as f32);
        let crest = |x: f32| {
            vec2(
                x,
                table.at(x + drift).y + (layer * layer) as f32 * 0.9 * swell,
            )
        };
        canvas
            .band(xs().map(|x| [crest(x), vec2(x, area.max.y).max(crest(x))]))
            .color(Color::hex(color));
    }
}

/// Pebbles and fossils, which have no outline and stop nothing.
fn scatter(ground: &Ground, canvas: &mut Canvas) {
    let area = canvas.visible();
    let faintness = 1.0 - ease::progress(area.size().min_element(), 110.0, 220.0);
    let cells = |from: f32, to: f32| (from / 5.0).floor() as i32 - 1..=(to / 5.0) as i32 + 1;
    for (row, column) in cells(area.min.y.max(15.0), area.max.y)
        .flat_map(|row| cells(area.min.x, area.max.x).map(move |column| (row, column)))
    {
        let roll = |salt| ease::scatter([column, row, salt]);
        let at = (ivec2(column, row).as_vec2() + vec2(roll(1), roll(2))) * 5.0;
        let stratum = ground.numbers.stratum_at(at.y);
        let (name, scale, alpha) = match roll(0) {
            ..0.035 => (
                FOSSILS[stratum][(roll(3) * FOSSILS[stratum].len() as f32) as usize],
                0.04,
                0.13,
            ),
            ..0.1 if stratum == 4 => (
                "sparkle",
                0.02,
                0.2 + 0.2 * (ground.time.0 + f64::from(9.0 * roll(3))).sin() as f32,
            ),
            roll if roll < [0.4, 0.3, 0.95, 0.3, 0.2][stratum] => (
                ["pebble-a", "pebble-b"][usize::from(row % 2 == 0)],
                0.018 + 0.04 * roll,
                0.09,
            ),
            _ => continue,
        };
        canvas
            .sprite(name, at)
            .scale(scale)
            .rotate(6.0 * roll(4))
            .alpha(alpha * faintness);
    }
}

fn walls(ground: &Ground, canvas: &mut Canvas) {
    let (area, edge) = (
        canvas.visible(),
        (ground.run.earth.half_width + 0.8) * ground.stretch,
    );
    let step = (area.size().y / 60.0).log2().ceil().exp2();
    for (side, outer) in [(-1.0, area.min.x), (1.0, area.max.x)]
        .into_iter()
        .filter(|(side, outer)| side * outer > edge - 3.0)
    {
        let rows = || {
            ((area.min.y.max(0.0) / step).floor() as i32..=(area.max.y / step).ceil() as i32)
                .map(|row| row as f32 * step)
        };
        let face = |y: f32| {
            vec2(
                side * (edge + 0.5 * (y * 0.31).sin() + 0.3 * (y * 0.83 + side).sin()),
                y,
            )
        };
        let far = |y: f32| vec2(side * (side * outer).max(side * face(y).x), y);
        canvas
            .band(rows().map(|y| [face(y), far(y)]))
            .color(INK.alpha(0.42 * ground.walls));
        canvas
            .polyline(rows().map(face))
            .width(2.0 * area.size().y / 720.0)
            .color(PAPER.alpha(0.16 * ground.walls));
    }
}

pub fn draw_best(canvas: &mut Canvas, depth: f32) {
    let area = canvas.visible();
    if depth > 0.0 && area.contains(vec2(area.center().x, depth)) {
        let unit = area.size().min_element() / 720.0;
        for dash in (0..(area.size().x / unit / 14.0) as i32)
            .map(|dash| area.min.x + 14.0 * unit * dash as f32)
        {
            canvas
                .rect(Rect::centered(vec2(dash, depth), vec2(6.0, 1.6) * unit))
                .color(CREAM.alpha(0.4));
        }
        canvas
            .text(
                vec2(area.max.x - 24.0 * unit, depth - 9.0 * unit),
                "best depth",
            )
            .align(Anchor::BottomRight)
            .size(17.0 * unit)
            .color(WATER.mix(CREAM, 0.8).alpha(0.7));
    }
}
