//! The title's menu: a card for each mode, and the button that plays it.

use crate::actions::Act;
use crate::rules::{Lemmings, Mode, best_name};
use crate::view::palette::{CREAM, INK, RED, WOOD};
use crate::view::panels::{button, card};
use crate::view::scene::beat_pulse;
use jam_engine::prelude::*;

const CARD_SIZE: Vec2 = vec2(204.0, 128.0);
/// From the middle of one card to the middle of the next.
const CARD_SPACING: f32 = 224.0;

/// Draws the menu, in screen space.
pub fn draw(game: &Lemmings, canvas: &mut Canvas, view: &View) {
    for (index, mode) in Mode::ALL.into_iter().enumerate() {
        let x = CARD_SPACING * (index as f32 - 1.0);
        draw_card(game, mode, canvas, view, vec2(x, 118.0));
    }

    let lacks_song = game.mode == Mode::OwnSong && view.context().song(OWN_SONG).is_none();
    let label = if lacks_song { "Choose" } else { "Play" };
    let size = vec2(280.0, 66.0) + 6.0 * beat_pulse(view);
    let area = Rect::centered(vec2(0.0, 238.0), size);
    button(canvas, view, area, Act::Flourish, label, RED);

    if view.device() != Device::Touch {
        draw_key_help(canvas, view);
    }
}

/// The name of the key or button for `act`, or nothing.
fn key_for<'a>(act: Act, view: &'a View) -> &'a str {
    view.prompt(act).unwrap_or("")
}

fn draw_key_help(canvas: &mut Canvas, view: &View) {
    let left = key_for(Act::Left, view);
    let right = key_for(Act::Right, view);
    let pause = match view.device() {
        Device::Gamepad => "Start",
        _ => "Esc",
    };
    canvas
        .text(
            Anchor::Bottom,
            format_args!("{left} / {right}: mode     {pause}: options"),
        )
        .size(19.0)
        .color(CREAM)
        .backdrop(INK.alpha(0.85));
}

fn draw_card(game: &Lemmings, mode: Mode, canvas: &mut Canvas, view: &View, at: Vec2) {
    let mut area = Rect::centered(at, CARD_SIZE);
    let mut color = CREAM;
    // The chosen card is higher, larger and yellow.
    if mode == game.mode {
        area = Rect::centered(at - vec2(0.0, 6.0), CARD_SIZE + 10.0);
        color = Color::hex(0xfff07a);
    }
    view.button(area, mode.card());
    card(canvas, area, color);

    let (name, icon) = match mode {
        Mode::Parade => ("Parade", "drum"),
        Mode::Practice => ("Practice", "beat-marker"),
        Mode::OwnSong => ("Own song", "note"),
    };
    canvas
        .sprite(icon, area.center() - vec2(0.0, 36.0))
        .scale(0.9);
    canvas
        .text(area.center() + vec2(0.0, 6.0), name)
        .font("black")
        .size(31.0)
        .color(INK);
    canvas
        .text(area.center() + vec2(0.0, 40.0), caption(game, mode, view))
        .size(18.0)
        .fit(184.0)
        .color(WOOD);
}

/// The small line under a mode's name.
fn caption(game: &Lemmings, mode: Mode, view: &View) -> String {
    let is_chosen = mode == game.mode;
    let up = key_for(Act::Up, view);
    let down = key_for(Act::Down, view);
    let best_rows = view.best("rows");
    // A chosen song has two things to say, which take turns of four beats.
    let is_second_turn = view.beat().0.rem_euclid(8.0) >= 4.0;
    match mode {
        Mode::Parade if best_rows > 0.0 => format!("best {best_rows} rows"),
        Mode::Parade => "one hop a beat".to_owned(),
        Mode::Practice if is_chosen => format!("{:.1}×   {up} / {down}", game.practice_speed),
        Mode::Practice => "nothing ends it".to_owned(),
        Mode::OwnSong => match view.context().song(OWN_SONG) {
            None => "any audio file".to_owned(),
            Some(_) if is_chosen && is_second_turn => format!("{down}: another song"),
            Some(song) => {
                let best_rows = view.best(&best_name("rows", &song.identity));
                format!("{}: best {best_rows}", song.title)
            }
        },
    }
}
