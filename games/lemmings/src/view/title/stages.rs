//! The list of the tour's stages.

use super::menu::{CHOSEN_COLOR, GAP};
use crate::actions::Act;
use crate::rules::tour::{self, STAGES};
use crate::rules::{Lemmings, Progress, STAGES_PER_ROW};
use crate::view::palette::{CREAM, INK, LEMON, WOOD};
use crate::view::panels;
use jam_engine::prelude::*;

/// The width of the whole list, on a screen that has room for it.
const WIDTH: f32 = 860.0;
const TILE_HEIGHT: f32 = 132.0;
const TILES_TOP: f32 = -232.0;
/// The plate that tells of the chosen stage.
const PLATE_HEIGHT: f32 = 130.0;
const BUTTON_HEIGHT: f32 = 66.0;

/// Draws it, in screen space.
pub fn draw(game: &Lemmings, canvas: &mut Canvas, view: &View) {
    let width = WIDTH.min(view.safe_area().size().x - 2.0 * GAP);
    // Taps and swipes are hops, which mean nothing here.
    view.ui(canvas).cover(view.screen());
    canvas
        .text(vec2(0.0, TILES_TOP - 58.0), "The Tour")
        .font("black")
        .size(72.0)
        .color(LEMON)
        .outline(9.0, INK);

    let size = vec2((width + GAP) / STAGES_PER_ROW as f32 - GAP, TILE_HEIGHT);
    let corner = vec2(-width / 2.0, TILES_TOP);
    for index in 0..STAGES.len() {
        let place = vec2(
            (index % STAGES_PER_ROW) as f32,
            (index / STAGES_PER_ROW) as f32,
        );
        let area = Anchor::TopLeft.rect(corner + place * (size + GAP), size);
        draw_tile(index, index == game.stage, area, canvas, view);
    }

    let rows = STAGES.len().div_ceil(STAGES_PER_ROW) as f32;
    let top = vec2(0.0, TILES_TOP + rows * (TILE_HEIGHT + GAP));
    let plate = Anchor::Top.rect(top, vec2(width, PLATE_HEIGHT));
    draw_plate(game, plate, canvas, view);

    let top = Anchor::Bottom.of(plate) + vec2(0.0, GAP + 6.0);
    let row = Anchor::Top.rect(top, vec2(width, BUTTON_HEIGHT.max(view.target_size())));
    let size = row.size() * vec2(0.36, 1.0);
    let mut ui = view.ui(canvas);
    ui.button(Anchor::TopLeft.rect(row.min, size), "Title", Act::Title);
    if Lemmings::is_stage_open(game.stage, view.context()) {
        let area = Anchor::BottomRight.rect(row.max, size);
        ui.button(area, "Play", Act::Flourish).primary();
    }
    let keys = [(Act::Left, ""), (Act::Right, "stage")];
    ui.keys(row.center(), &keys);
}

/// A stage's number, over its stars or a padlock.
fn draw_tile(index: usize, is_chosen: bool, area: Rect, canvas: &mut Canvas, view: &View) {
    let label = (index + 1).to_string();
    let act = Act::Stage(index as u8);
    let is_pressed = view.ui(canvas).button(area, &label, act).undrawn();
    let is_open = Lemmings::is_stage_open(index, view.context());
    let color = if is_chosen {
        CHOSEN_COLOR
    } else if is_open {
        CREAM
    } else {
        Color::hex(0xe2d8c6)
    };
    if is_chosen {
        canvas.rect(area.grown(7.0)).rounded(26.0).color(INK);
    }
    panels::card(
        canvas,
        area.grown(if is_pressed { -3.0 } else { 0.0 }),
        color,
    );
    canvas
        .text(area.center() - vec2(0.0, 24.0), label)
        .font("black")
        .size(54.0)
        .color(INK);

    let below = area.center() + vec2(0.0, 34.0);
    if is_open {
        panels::stars(canvas, below, 19.0, view.save::<Progress>().stars(index));
    } else {
        draw_padlock(canvas, below);
    }
}

fn draw_padlock(canvas: &mut Canvas, at: Vec2) {
    canvas.ring(at - vec2(0.0, 8.0), 9.0).width(5.0).color(WOOD);
    let body = Rect::centered(at + vec2(0.0, 6.0), vec2(32.0, 24.0));
    canvas.rect(body).rounded(5.0).color(WOOD);
    canvas.circle(body.center(), 4.0).color(CREAM);
}

/// The chosen stage's title, and its idea or why it cannot be played.
fn draw_plate(game: &Lemmings, area: Rect, canvas: &mut Canvas, view: &View) {
    panels::card(canvas, area, CREAM);
    // The engine shows what is wrong with a file that cannot be read.
    let Ok(stage) = tour::stage(game.stage, view.data()) else {
        return;
    };
    let line = if let Some(fault) = &game.stage_fault {
        fault.clone()
    } else if game.awaits_song {
        let percent = 100.0 * view.song_progress(&tour::song_of(game.stage));
        format!("The band is tuning up… {percent:.0}%")
    } else if Lemmings::is_stage_open(game.stage, view.context()) {
        stage.idea.clone()
    } else {
        format!("Win a star in stage {} to open it", game.stage)
    };
    canvas
        .text(area.center() - vec2(0.0, 28.0), &stage.title)
        .font("black")
        .size(42.0)
        .color(INK);
    canvas
        .text(area.center() + vec2(0.0, 28.0), line)
        .size(view.text_size(26.0))
        .wrap(area.size().x - 2.0 * GAP)
        .color(WOOD);
}
