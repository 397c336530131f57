//! Tile maps.

use crate::frame::*;
use crate::seams::wandering_cameras;
use jam_draw::glam::{Vec2, uvec2, vec2};
use jam_draw::{Camera, Color, Painter, Tile, Tileset};

/// The first tile is white, and the second is black.
const TILES: Tileset = Tileset::new("tiles", 16, 16);

/// How many cells a full map of `side` by `side` is asked about, and how many triangles it takes.
fn cost(painter: &mut Painter, side: u32, camera: Camera) -> (usize, usize) {
    let mut asked = 0;
    paint(painter, |canvas| {
        canvas.set_camera(&camera);
        canvas.tile_map(TILES, uvec2(side, side), |x, y| {
            asked += 1;
            Some(Tile::new((x + y) as u32 % 2))
        });
    });
    assert_eq!(painter.stats().draw_calls, 1);
    (asked, painter.stats().triangles)
}

#[test]
fn a_map_of_a_million_cells_costs_what_a_screenful_does() {
    let mut painter = painter_of_fixture("tiles.png");
    let screen = Vec2::splat(SIDE as f32);

    let screenful = cost(&mut painter, 8, Camera::new(MIDDLE, screen));
    let million = cost(&mut painter, 1000, Camera::new(Vec2::splat(8000.0), screen));

    assert_eq!(screenful, (8 * 8, 2 * 8 * 8));
    assert_eq!(million, screenful);
}

#[test]
fn a_map_seen_from_far_away_costs_less_than_a_cell_for_each_pixel() {
    let whole_map = Camera::new(Vec2::splat(8000.0), Vec2::splat(16_000.0));

    let (asked, _) = cost(&mut painter_of_fixture("tiles.png"), 1000, whole_map);

    assert!(asked <= 64 * 64, "{asked}");
}

#[test]
fn a_map_shows_no_seam_and_nothing_of_the_next_tile_at_any_zoom() {
    let mut painter = painter_of_fixture("tiles.png");
    for (step, camera) in wandering_cameras().enumerate() {
        let image = paint(&mut painter, |canvas| {
            canvas.set_background(Color::hex(0xff0000));
            canvas.set_camera(&camera);
            let tile_at = |x, y| Some(Tile::new(0).flip_x(x % 2 == 0).flip_diagonal(y % 3 == 0));
            let map = canvas.tile_map(TILES, uvec2(1000, 1000), tile_at);
            // Half-transparent, so that an overlap would show as well as a gap.
            let map = map
                .at(vec2(-0.3, 7.1))
                .scale(0.77)
                .color(Color::WHITE.alpha(0.5));
            if step % 2 == 0 {
                map.pixelated();
            }
        });

        assert_eq!(count(&image, [255, 128, 128, 255]), 128 * 128, "{camera:?}");
    }
}

#[test]
fn tiles_flip_and_turn_as_in_tiled() {
    let corners = png_of(2, 2, |x, y| {
        [[RED, GREEN], [BLUE, WHITE]][y as usize][x as usize]
    });
    let mut painter = painter_with(&[("corners.png", &corners)]);

    for (gid, expected) in [
        (0x0000_0001, [RED, GREEN, BLUE, WHITE]),
        (0x8000_0001, [GREEN, RED, WHITE, BLUE]),
        (0x4000_0001, [BLUE, WHITE, RED, GREEN]),
        // A quarter turn clockwise, a half turn, and a quarter turn anticlockwise.
        (0xa000_0001, [BLUE, RED, WHITE, GREEN]),
        (0xc000_0001, [WHITE, BLUE, GREEN, RED]),
        (0x6000_0001, [GREEN, WHITE, RED, BLUE]),
        (0, [BLACK; 4]),
    ] {
        let image = paint(&mut painter, |canvas| {
            let tileset = Tileset::new("corners", 2, 2);
            canvas.tile_map(tileset, uvec2(1, 1), |_, _| Tile::from_gid(gid, 1));
        });

        let pixels = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| image.pixel(x, y));
        assert_eq!(pixels, expected, "{gid:#x}");
    }
}

#[test]
fn the_margin_and_the_spacing_of_a_tileset_never_show() {
    // Two rows of two tiles of 4 by 4. All is red but the last tile, which starts at 1 + 4 + 2.
    let is_in_last = |at: u32| (7..11).contains(&at);
    let png = png_of(12, 12, |x, y| {
        if is_in_last(x) && is_in_last(y) {
            GREEN
        } else {
            RED
        }
    });
    let tileset = Tileset::new("spaced", 4, 4).margin(1).spacing(2);

    let image = paint(&mut painter_with(&[("spaced.png", &png)]), |canvas| {
        let map = canvas.tile_map(tileset, uvec2(3, 2), |_, _| Some(Tile::new(3)));
        map.at(MIDDLE).scale(5.0);
    });

    assert_eq!(count(&image, GREEN), 60 * 40);
    assert_eq!(count(&image, BLACK), 128 * 128 - 60 * 40);
}

#[test]
fn a_tile_that_the_tileset_lacks_is_reported() {
    let mut painter = painter_of_fixture("tiles.png");
    let mut mistake_of = |tileset, index| {
        paint(&mut painter, |canvas| {
            canvas.tile_map(tileset, uvec2(1, 1), |_, _| Some(Tile::new(index)));
        });
        mistake(&painter)
    };

    assert_eq!(
        mistake_of(TILES, 2),
        "the tileset \"tiles\" has no tile 2. It has 2 columns and 1 rows of 16×16 pixels, \
         and the first tile is 0."
    );
    assert!(mistake_of(Tileset::new("tiles", 0, 16), 0).contains("has no tile 0"));
    assert!(mistake_of(Tileset::new("tile", 16, 16), 0).ends_with(r#"Did you mean "tiles"?"#));
}
