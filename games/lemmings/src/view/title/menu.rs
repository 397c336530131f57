//! The title's menu: a card for each mode, and below them the button that plays it.

use crate::actions::Act;
use crate::rules::tour::STAGES;
use crate::rules::{Lemmings, Mode, PRACTICE_TENTHS, Progress, Stars, best_name};
use jam_engine::prelude::*;

pub(super) const CHOSEN_COLOR: Color = Color::hex(0xfff07a);
/// The width of the row with the button that plays, on a screen that has room for it.
const WIDTH: f32 = 790.0;
/// The space between two buttons, and at each side of the screen.
pub(super) const GAP: f32 = 16.0;
const CARDS_TOP: f32 = 48.0;
const CARD_HEIGHT: f32 = 134.0;
/// A card with no icon, on a screen that is neither wide nor tall.
const LOW_CARD_HEIGHT: f32 = 78.0;
/// The cards lie in one row if each can be this wide.
const NARROWEST_CARD: f32 = 185.0;
const WIDEST_CARD: f32 = 250.0;
const PLAY_SIZE: Vec2 = vec2(250.0, 66.0);

/// Draws the menu, in screen space.
pub fn draw(game: &Lemmings, canvas: &mut Canvas, view: &View) {
    let width = WIDTH.min(view.safe_area().size().x - 2.0 * GAP);
    let row_size = vec2(width, PLAY_SIZE.y.max(view.target_size()));

    // Taps and swipes are hops, which mean nothing here.
    view.ui(canvas).cover(view.screen());
    let cards_bottom = draw_cards(game, canvas, view);
    let row = Anchor::Top.rect(vec2(0.0, cards_bottom + GAP + 4.0), row_size);
    draw_play_row(game, row, canvas, view);

    let mut keys = vec![(Act::Left, ""), (Act::Right, "mode")];
    if game.mode == Mode::Practice {
        keys.extend([(Act::Down, ""), (Act::Up, "speed")]);
    }
    let below_row = Anchor::Bottom.of(row) + vec2(0.0, 46.0);
    view.ui(canvas).keys(below_row, &keys);
}

/// Draws them in one row or two, and returns the y of their foot.
fn draw_cards(game: &Lemmings, canvas: &mut Canvas, view: &View) -> f32 {
    let screen = view.safe_area();
    let card_width = |columns: usize| (screen.size().x - GAP) / columns as f32 - GAP;
    let is_wide = card_width(Mode::ALL.len()) >= NARROWEST_CARD;
    let columns = Mode::ALL.len() / if is_wide { 1 } else { 2 };
    let has_icons = is_wide || screen.size().y > screen.size().x;
    let height = if has_icons {
        CARD_HEIGHT
    } else {
        LOW_CARD_HEIGHT
    };
    let size = vec2(card_width(columns).min(WIDEST_CARD), height);

    let mut foot = CARDS_TOP;
    for (index, mode) in Mode::ALL.into_iter().enumerate() {
        let from_middle = (index % columns) as f32 - (columns - 1) as f32 / 2.0;
        let top = vec2(from_middle, (index / columns) as f32) * (size + GAP) + vec2(0.0, CARDS_TOP);
        let area = Anchor::Top.rect(top, size);
        foot = area.max.y;

        let (name, icon) = name_and_icon(mode);
        let caption = caption(mode, view);
        let mut ui = view.ui(canvas);
        let mut card = ui
            .button(area, name, mode.card())
            .chosen(mode == game.mode)
            .caption(&caption);
        if has_icons {
            card = card.icon(icon);
        }
        if mode == game.mode {
            card.color(CHOSEN_COLOR);
        }
    }
    foot
}

fn name_and_icon(mode: Mode) -> (&'static str, &'static str) {
    match mode {
        Mode::Tour => ("Tour", "trumpet"),
        Mode::Daily => ("Daily", "flowers"),
        Mode::Parade => ("Parade", "drum"),
        Mode::Practice => ("Practice", "beat-marker"),
        Mode::OwnSong => ("Own song", "note"),
        Mode::Duel => ("Duel", "bubble-stray"),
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
        Mode::Parade | Mode::Daily | Mode::Tour | Mode::Duel => {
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
    let progress = view.save::<Progress>();
    let today = view.context().today();
    match mode {
        Mode::Tour => match progress.total_stars() {
            0 => "start here".to_owned(),
            stars => format!("{stars} of {} stars", STAGES.len() * Stars::GOALS.len()),
        },
        Mode::Daily => match (progress.daily.best(today), progress.daily.streak(today)) {
            (Some(best), streak) => format!("best {best}, day {streak}"),
            (None, 0) => "today’s board".to_owned(),
            (None, streak) => format!("make it day {}", streak.saturating_add(1)),
        },
        Mode::Duel => "two players".to_owned(),
        Mode::Parade if best_rows > 0.0 => format!("best {best_rows} rows"),
        Mode::Parade => "one hop a beat".to_owned(),
        Mode::Practice => "never ends".to_owned(),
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
