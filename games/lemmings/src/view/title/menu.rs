//! The title's menu: a card for each mode, and below them the button that plays it.

use crate::actions::Act;
use crate::rules::{Lemmings, Mode, PRACTICE_TENTHS, best_name};
use jam_engine::prelude::*;

const CHOSEN_COLOR: Color = Color::hex(0xfff07a);
/// The menu's width, on a screen that has room for it.
const WIDTH: f32 = 790.0;
/// The space between two buttons, and at each side of the screen.
const GAP: f32 = 16.0;
const CARDS_TOP: f32 = 48.0;
const CARD_HEIGHT: f32 = 134.0;
const PLAY_SIZE: Vec2 = vec2(250.0, 66.0);

/// Draws the menu, in screen space.
pub fn draw(game: &Lemmings, canvas: &mut Canvas, view: &View) {
    let width = WIDTH.min(view.safe_area().size().x - 2.0 * GAP);
    let cards = Anchor::Top.rect(vec2(0.0, CARDS_TOP), vec2(width, CARD_HEIGHT));
    let row_size = vec2(width, PLAY_SIZE.y.max(view.target_size()));
    let row = Anchor::Top.rect(Anchor::Bottom.of(cards) + vec2(0.0, GAP + 4.0), row_size);

    // Taps and swipes are hops, which mean nothing here.
    view.ui(canvas).cover(view.screen());
    draw_cards(game, cards, canvas, view);
    draw_play_row(game, row, canvas, view);

    let mut keys = vec![(Act::Left, ""), (Act::Right, "mode")];
    if game.mode == Mode::Practice {
        keys.extend([(Act::Down, ""), (Act::Up, "speed")]);
    }
    let below_row = Anchor::Bottom.of(row) + vec2(0.0, 46.0);
    view.ui(canvas).keys(below_row, &keys);
}

fn draw_cards(game: &Lemmings, area: Rect, canvas: &mut Canvas, view: &View) {
    let size = vec2((area.size().x - 2.0 * GAP) / 3.0, area.size().y);
    for (mode, anchor, name, icon) in [
        (Mode::Parade, Anchor::Left, "Parade", "drum"),
        (Mode::Practice, Anchor::Center, "Practice", "beat-marker"),
        (Mode::OwnSong, Anchor::Right, "Own song", "note"),
    ] {
        let caption = caption(mode, view);
        let mut ui = view.ui(canvas);
        let card = ui
            .button(anchor.rect(anchor.of(area), size), name, mode.card())
            .chosen(mode == game.mode)
            .icon(icon)
            .caption(&caption);
        if mode == game.mode {
            card.color(CHOSEN_COLOR);
        }
    }
}

/// The button that plays is in the middle, or moves right to make room for its mode's setting.
fn draw_play_row(game: &Lemmings, row: Rect, canvas: &mut Canvas, view: &View) {
    let play_size = vec2(PLAY_SIZE.x, row.size().y);
    let middle = Rect::centered(row.center(), play_size);
    let right = Anchor::BottomRight.rect(row.max, play_size);
    let left = Rect::new(row.min, vec2(right.min.x - GAP, row.max.y));

    let mut ui = view.ui(canvas);
    let has_own_song = view.context().song(OWN_SONG).is_some();
    match game.mode {
        Mode::Parade => {
            ui.button(middle, "Play", Act::Flourish).primary();
        }
        Mode::Practice => {
            let label = format!("Speed {:.1}×", game.practice_speed);
            ui.slider(
                left,
                label,
                game.practice_tenths(),
                PRACTICE_TENTHS,
                [Act::Down, Act::Up],
            );
            ui.button(right, "Play", Act::Flourish).primary();
        }
        Mode::OwnSong if has_own_song => {
            ui.button(left, "Another song", Act::Down);
            ui.button(right, "Play", Act::Flourish).primary();
        }
        Mode::OwnSong => {
            let wide = Rect::centered(row.center(), play_size * vec2(1.6, 1.0));
            ui.button(wide, "Choose a song", Act::Flourish).primary();
        }
    }
}

/// The small line under a mode's name.
fn caption(mode: Mode, view: &View) -> String {
    let best_rows = view.best("rows");
    match mode {
        Mode::Parade if best_rows > 0.0 => format!("best {best_rows} rows"),
        Mode::Parade => "one hop a beat".to_owned(),
        Mode::Practice => "nothing ends it".to_owned(),
        Mode::OwnSong => match view.context().song(OWN_SONG) {
            None => "any audio file".to_owned(),
            // A long title loses its end, so the best comes first.
            Some(song) => match view.best(&best_name("rows", &song.identity)) {
                0.0 => song.title.clone(),
                best_rows => format!("best {best_rows}: {}", song.title),
            },
        },
    }
}
