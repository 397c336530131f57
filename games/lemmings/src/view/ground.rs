//! The lanes' surfaces, and what is painted or cast on them.

use super::country::pick;
use super::{CELL, HALF_BOARD, SHADE, Scene, place};
use crate::rules::lane::{Kind, Lane};
use jam_engine::prelude::*;

/// The full width of the view between two heights, which are measured from the middle of `row`.
pub fn strip(scene: &Scene, row: i32, top: f32, bottom: f32) -> Rect {
    let y = -CELL * row as f32;
    Rect::new(
        vec2(scene.area.min.x, y + top),
        vec2(scene.area.max.x, y + bottom),
    )
}

fn patch(column: i32, row: i32, offset: Vec2, size: Vec2) -> Rect {
    Rect::centered(place(ivec2(column, row).as_vec2()) + offset, size)
}

pub fn draw(scene: &Scene, canvas: &mut Canvas) {
    for row in scene.rows() {
        let (country, whole) = (scene.country(row), strip(scene, row, -32.0, 32.0));
        match (scene.lanes)(row).kind() {
            Kind::Meadow => scene.columns().for_each(|column| {
                canvas
                    .rect(patch(column, row, Vec2::ZERO, Vec2::splat(CELL)))
                    .color(country.grass[(column + row).rem_euclid(2) as usize]);
            }),
            Kind::Road => road(scene, canvas, row),
            Kind::Logs | Kind::Pads => river(scene, canvas, row),
            Kind::Railway => railway(scene, canvas, row),
            Kind::Cliff => drop(
                canvas
                    .rect(whole)
                    .gradient(Color::hex(0x4a3340), Color::hex(0x1d1830)),
            ),
        }
    }
    for row in scene
        .rows()
        .filter(|&row| (scene.lanes)(row).kind() == Kind::Cliff)
    {
        for column in scene.columns() {
            let (at, light) = (
                place(ivec2(column, row).as_vec2()),
                scene.country(row).light,
            );
            // A little too wide, so that the tiles' soft edges overlap.
            canvas
                .sprite(
                    pick(&["ravine-a", "ravine-b", "ravine-c"], [column, row, 0]),
                    at,
                )
                .stretch(vec2(1.03, 1.0))
                .color(light);
        }
    }
    for row in scene.rows() {
        border(scene, canvas, row);
    }
}

fn road(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let light = scene.country(row).light;
    canvas
        .rect(strip(scene, row, -32.0, 32.0))
        .color(Color::hex(0x5b5878) * light);
    if (scene.lanes)(row + 1).kind() == Kind::Road {
        for column in scene.columns() {
            canvas
                .rect(patch(column, row, vec2(0.0, -30.0), vec2(36.0, 4.0)))
                .rounded(2.0)
                .color(Color::hex(0xd4cfd6) * light);
        }
    }
}

fn river(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let [deep, shallow] = scene.country(row).water;
    let depth = |row| f32::from((scene.lanes)(row).kind().is_water());
    canvas.rect(strip(scene, row, -32.0, 32.0)).gradient(
        deep.mix(shallow, 0.5 * depth(row + 1)),
        shallow.mix(deep, 0.5 * depth(row - 1)),
    );
    let direction = if let Lane::Logs(stream) = (scene.lanes)(row) {
        stream.direction as f32
    } else {
        0.3
    };
    for column in scene.columns() {
        let age =
            (scene.beat / 4.0 + f64::from(ease::scatter([column, row, 1]))).rem_euclid(1.0) as f32;
        let at = place(ivec2(column, row).as_vec2())
            + vec2(
                direction * 30.0 * (age - 0.5),
                50.0 * ease::scatter([column, row, 2]) - 24.0,
            );
        let ripple = (0..=8).map(|step| {
            at + vec2(
                3.0 * step as f32 - 12.0,
                3.0 * ease::arc(step as f32 / 4.0 % 1.0),
            )
        });
        canvas
            .polyline(ripple)
            .width(2.0)
            .color(Color::WHITE.alpha(0.55 * ease::arc(age)));
    }
}

fn railway(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let light = scene.country(row).light;
    canvas
        .rect(strip(scene, row, -32.0, 32.0))
        .color(Color::hex(0xd9c29c) * light);
    for (column, x) in scene
        .columns()
        .flat_map(|column| [(column, -16.0), (column, 16.0)])
    {
        canvas
            .rect(patch(column, row, vec2(x, 4.0), vec2(13.0, 47.0)))
            .color(Color::hex(0x7d5238) * light);
        canvas
            .rect(patch(column, row, vec2(x, 1.0), vec2(13.0, 43.0)))
            .color(Color::hex(0xb98a5a) * light);
    }
    for y in [-9.0, 17.0] {
        canvas
            .rect(strip(scene, row, y - 3.0, y + 5.0))
            .color(Color::hex(0x4b4a70) * light);
        canvas
            .rect(strip(scene, row, y - 3.0, y + 0.5))
            .color(Color::hex(0xeef0ff) * light);
    }
}

/// The edge between `row` and the one beyond it.
fn border(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let (near, far, country) = (
        (scene.lanes)(row).kind(),
        (scene.lanes)(row + 1).kind(),
        scene.country(row + 1),
    );
    let light = country.light;
    let scallops =
        |canvas: &mut Canvas, top: f32, bottom: f32, length: f32, drift: f32, color: Color| {
            let (y, step) = (-CELL * row as f32, length / 4.0);
            let xs = ((scene.area.min.x - drift) / step).floor() as i32
                ..=((scene.area.max.x - drift) / step).ceil() as i32;
            let dip = |index: i32| {
                [0.0, 2.6, 3.4, 2.6][index.rem_euclid(4) as usize] * (bottom - top).signum()
            };
            canvas
                .band(xs.map(|index| {
                    [bottom + dip(index), top]
                        .map(|height| vec2(index as f32 * step + drift, y + height))
                }))
                .color(color);
        };
    let sway = 5.0 * (scene.beat * std::f64::consts::FRAC_PI_2).sin() as f32;
    match (near, far) {
        (Kind::Road, Kind::Meadow) | (Kind::Meadow, Kind::Road) => {
            canvas
                .rect(strip(scene, row, -37.0, -30.0))
                .color(Color::hex(0xeee6da) * light);
            canvas.rect(strip(scene, row, -30.0, -27.0)).color(
                Color::hex(if near == Kind::Road {
                    0x9b93a8
                } else {
                    0xc9c0b8
                }) * light,
            );
            for column in scene.columns() {
                canvas
                    .rect(patch(column, row, vec2(32.0, -33.5), vec2(2.0, 7.0)))
                    .color(Color::hex(0xb9b0b0) * light);
            }
        }
        (Kind::Logs | Kind::Pads, Kind::Meadow) => {
            scallops(
                canvas,
                -26.0,
                -20.0,
                24.0,
                sway,
                Color::hex(0xe2faff) * light,
            );
            canvas
                .rect(strip(scene, row, -34.0, -23.0))
                .gradient(Color::hex(0xa8683c) * light, Color::hex(0x6b3d2a) * light);
            scallops(canvas, -37.0, -32.0, 14.0, 0.0, country.grass[2]);
        }
        (Kind::Meadow, Kind::Logs | Kind::Pads) => {
            scallops(
                canvas,
                -32.0,
                -35.0,
                24.0,
                -sway,
                Color::hex(0xe2faff) * light,
            );
            canvas
                .rect(strip(scene, row, -33.0, -27.0))
                .color(Color::hex(0xf3e0ae) * light);
        }
        (Kind::Railway | Kind::Cliff, Kind::Meadow) => {
            scallops(canvas, -36.0, -31.0, 14.0, 0.0, country.grass[2])
        }
        (_, Kind::Cliff) => scene.columns().for_each(|column| {
            canvas
                .sprite(
                    "ravine-lip",
                    place(ivec2(column, row).as_vec2()) - vec2(0.0, 32.0),
                )
                .stretch(vec2(1.03, 1.0))
                .color(light);
        }),
        _ => {}
    }
}

/// The best distance, painted across the ground.
pub fn draw_best(scene: &Scene, canvas: &mut Canvas, row: i32) {
    let y = -CELL * row as f32 - 22.0;
    if row > 0 && scene.area.grown(CELL).contains(vec2(0.0, y)) {
        for x in (0..25).map(|dash| 28.0 * dash as f32 + 8.0 - HALF_BOARD) {
            canvas
                .line(vec2(x, y), vec2(x + 15.0, y))
                .color(Color::WHITE.alpha(0.9));
        }
        canvas
            .text(vec2(-2.0 * CELL, y), format_args!("BEST {row}"))
            .font("black")
            .size(18.0)
            .color(Color::hex(0x3d8e48))
            .backdrop(Color::WHITE);
    }
}

/// Dims what lies beside the board, and the rows where the owl hunts.
pub fn draw_shade(scene: &Scene, canvas: &mut Canvas) {
    let Rect { min, max } = scene.area;
    let middle = (-scene.area.center().y / CELL) as i32;
    let darkness = (middle - 4..middle + 4)
        .filter(|&row| scene.country(row).is_dark)
        .count() as f32
        / 8.0;
    let shade = SHADE
        .mix(Color::hex(0x1c1446), darkness)
        .alpha(0.36 + 0.16 * darkness);
    for (side, outer) in [(-1.0, min.x), (1.0, max.x)] {
        let (edge, solid) = (side * HALF_BOARD, side * (HALF_BOARD + 10.0));
        let [left, right] = if side < 0.0 {
            [shade, shade.alpha(0.0)]
        } else {
            [shade.alpha(0.0), shade]
        };
        canvas
            .rect(Rect::new(vec2(edge, min.y), vec2(solid, max.y)))
            .gradient_across(left, right);
        if outer.abs() > solid.abs() {
            canvas
                .rect(Rect::new(vec2(solid, min.y), vec2(outer, max.y)))
                .color(shade);
        }
    }
    let Some(run) = scene.run.filter(|run| !run.is_practice) else {
        return;
    };
    let eased = run.edge
        - scene.numbers.owl.creep * (1.0 - ease::slow_out(scene.beats_since(run.settled.time)));
    let (y, night) = (-CELL * (eased - 0.5), Color::hex(0x120f33).alpha(0.5));
    canvas
        .rect(Rect::new(vec2(min.x, y - 30.0), vec2(max.x, y + 40.0)))
        .gradient(night.alpha(0.0), night);
    canvas
        .rect(Rect::new(
            vec2(min.x, y + 40.0),
            vec2(max.x, max.y.max(y + 40.0)),
        ))
        .color(night);
}
