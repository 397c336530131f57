//! The seeds to choose from. The tree of the one that is looked at stands above them.

use super::ground::Quality;
use super::menu::{GAP, button_height};
use super::palette::{CREAM, HALF_DRY, INK};
use super::tree::Tree;
use super::{sky, turf};
use crate::actions::Act;
use crate::rules::{Feat, GrownTree, Progress, Rootscaped, Species};
use jam_engine::prelude::*;

/// The width of the rows of buttons, on a screen that has room for it.
const WIDTH: f32 = 1150.0;
/// On a screen with less room than that, a row has this many seeds.
const NARROW_COLUMNS: usize = 4;
const SOIL: Color = Color::hex(0x452824);

/// A fine tree of a species, to show what it grows into.
pub fn specimen(species: Species) -> GrownTree {
    GrownTree {
        seed: 2,
        species,
        decimetres: 200,
        splits: 60,
        depth: 420,
        ..GrownTree::default()
    }
}

/// Draws the whole screen. `tree` is the specimen of the seed under the cursor.
pub fn draw(game: &Rootscaped, tree: &Tree, canvas: &mut Canvas, view: &View) {
    let screen = view.safe_area();
    let width = WIDTH.min(screen.size().x - 2.0 * GAP);
    let height = button_height(view);
    let columns = if width < WIDTH {
        NARROW_COLUMNS
    } else {
        Species::ALL.len()
    };
    let rows = Species::ALL.len().div_ceil(columns) as f32;
    let last_row = Anchor::Bottom.rect(
        Anchor::Bottom.of(screen) - vec2(0.0, 20.0),
        vec2(width, height),
    );
    let seeds_top = last_row.min.y - rows * (height + GAP + 4.0);
    let horizon = seeds_top - 4.2 * view.text_size(22.0);
    draw_specimen(tree, horizon, canvas, view);

    let progress = view.save::<Progress>();
    let flag = view.context().option("species");
    let can_plant = |species| Rootscaped::can_plant(species, &progress, flag);
    let size = vec2((width + GAP) / columns as f32 - GAP, height);
    for (index, species) in Species::ALL.into_iter().enumerate() {
        let place = vec2((index % columns) as f32, (index / columns) as f32);
        let corner = vec2(-width / 2.0, seeds_top) + place * (size + vec2(GAP, GAP + 4.0));
        let area = Anchor::TopLeft.rect(corner, size);
        let mut ui = view.ui(canvas);
        let button = ui.button(area, species.name(), Act::Pick(index as u8));
        if index == game.cursor {
            button.chosen(true).color(HALF_DRY);
        } else {
            drop(button);
        }
        if !can_plant(species) {
            draw_padlock(canvas, Anchor::TopRight.of(area) + vec2(-12.0, 2.0));
        }
    }

    let species = Species::ALL[game.cursor];
    canvas
        .text(vec2(0.0, (horizon + seeds_top) / 2.0), species.twist())
        .size(view.text_size(24.0))
        .wrap(width)
        .color(CREAM);
    let mut ui = view.ui(canvas);
    let size = vec2((0.36 * width).min(330.0), height);
    ui.button(
        Anchor::TopLeft.rect(last_row.min, size),
        "Title",
        Act::Title,
    );
    let right = Anchor::BottomRight.rect(last_row.max, size);
    if can_plant(species) {
        ui.button(right, "Plant it", Act::Continue).primary();
    } else {
        ui.colored_hint(right.center(), how_to_unlock(species.feat()), HALF_DRY);
    }
    ui.keys(last_row.center(), &[(Act::Left, ""), (Act::Right, "seed")]);
}

/// Draws the sky, the tree and the ground, whose surface is at `horizon` on the screen.
fn draw_specimen(tree: &Tree, horizon: f32, canvas: &mut Canvas, view: &View) {
    let screen = view.screen();
    let sky_size = vec2(screen.size().x, horizon - screen.min.y);
    // The widest crown is half as wide again as its tree is high.
    let world_per_screen = (tree.view_height() * vec2(1.1, 0.74) / sky_size).max_element();
    let camera = Camera::new(vec2(0.0, -horizon), screen.size());
    let camera = Camera::new(
        camera.center * world_per_screen,
        camera.size * world_per_screen,
    );

    sky::draw(canvas, &camera, Quality::Full, view.time());
    canvas
        .rect(Rect::new(vec2(screen.min.x, horizon), screen.max))
        .gradient(SOIL, SOIL.mix(INK, 0.6))
        .grainy();
    let sky = Rect::new(screen.min, vec2(screen.max.x, horizon + 4.0));
    canvas.clipped(sky, |canvas| {
        tree.draw_at(Vec2::ZERO, 1.0, &camera, canvas, view)
    });
    canvas.set_camera(&camera);
    turf::draw(canvas, view.time());
    canvas.set_camera(&Camera::SCREEN);
}

fn draw_padlock(canvas: &mut Canvas, at: Vec2) {
    canvas.circle(at, 19.0).color(INK);
    canvas
        .ring(at - vec2(0.0, 4.0), 5.5)
        .width(3.0)
        .color(HALF_DRY);
    let body = Rect::centered(at + vec2(0.0, 4.0), vec2(19.0, 14.0));
    canvas.rect(body).rounded(3.0).color(HALF_DRY);
}

fn how_to_unlock(feat: Feat) -> String {
    match feat {
        Feat::None => String::new(),
        Feat::Depth(depth) => format!("To unlock: reach depth {depth}"),
        Feat::Splits(splits) => format!("To unlock: split {splits} times"),
        Feat::Metres(metres) => format!("To unlock: grow {metres} m tall"),
    }
}
