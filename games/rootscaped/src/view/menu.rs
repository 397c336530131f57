//! The title's menu and the lobby, in screen space.

use super::is_upright;
use super::palette::{CREAM, HALF_DRY};
use super::panels::player_badge;
use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::{Mode, Progress, Rootscaped, Species, best_name};
use jam_engine::prelude::*;

/// The space between two buttons, and at the edges of the screen.
pub const GAP: f32 = 14.0;
/// The width of the title's row of buttons, on a screen that has room for it.
const MENU_WIDTH: f32 = 1000.0;
/// The share of that row which the modes take, unless they have a row to themselves.
const MODES_SHARE: f32 = 0.66;
const CORNER_BUTTON_WIDTH: f32 = 210.0;

/// The height of a button.
pub fn button_height(view: &View) -> f32 {
    view.target_size().max(58.0)
}

/// Draws the choice of mode and the button that starts a run, on the ground below `horizon`.
pub fn title(game: &Rootscaped, run: &Run, horizon: f32, canvas: &mut Canvas, view: &View) {
    let safe_area = view.safe_area();
    let size = vec2(
        MENU_WIDTH.min(safe_area.size().x - 2.0 * GAP),
        button_height(view),
    );
    let foot = (horizon + 400.0).min(safe_area.max.y - 2.0 * GAP + 8.0);
    let mut start = Anchor::Bottom.rect(vec2(0.0, foot), size);
    let mut modes = start;
    if is_upright(view.screen().size()) {
        modes = Anchor::Bottom.rect(Anchor::Top.of(start) - vec2(0.0, GAP + 6.0), size);
    } else {
        modes.max.x = modes.min.x + MODES_SHARE * size.x;
        start.min.x = modes.max.x + 2.0 * GAP;
    }

    // A tap on the sky starts a run, and one that only misses a button does not.
    let mut ui = view.ui(canvas);
    ui.tap_anywhere(Act::Continue);
    ui.cover(Rect::new(
        vec2(view.screen().min.x, horizon),
        view.screen().max,
    ));

    let spacing = (modes.size().x + GAP / 2.0) / Mode::ALL.len() as f32;
    for (index, mode) in (0..).zip(Mode::ALL) {
        let corner = modes.min + vec2(spacing * f32::from(index), 0.0);
        let area = Anchor::TopLeft.rect(corner, vec2(spacing - GAP / 2.0, size.y));
        let is_chosen = mode == game.mode;
        let button = ui
            .button(area, name_of(mode), Act::Pick(index))
            .chosen(is_chosen);
        if is_chosen {
            button.color(HALF_DRY);
        }
    }
    ui.button(start, "Take root", Act::Continue).primary();
    let above = vec2(0.0, modes.min.y - 26.0);
    ui.hint(above, description(game, run, view));
    ui.keys(
        vec2(modes.min.x + 100.0, above.y - 62.0),
        &[(Act::Left, ""), (Act::Right, "mode")],
    );
    draw_side_buttons(run, horizon, canvas, view);
}

/// The ways to the seeds and the grove, and the best for what has been chosen. They stand on the
/// grass at each side, clear of the game's name.
fn draw_side_buttons(run: &Run, horizon: f32, canvas: &mut Canvas, view: &View) {
    let size = vec2(CORNER_BUTTON_WIDTH, button_height(view));
    let sides = view.safe_area().grown(-GAP);
    let foot = horizon - 36.0;
    let seeds = Anchor::BottomLeft.rect(vec2(sides.min.x, foot), size);
    let grove = Anchor::BottomRight.rect(vec2(sides.max.x, foot), size);
    let mut ui = view.ui(canvas);
    for (area, label, act) in [(seeds, "Seeds", Act::Seeds), (grove, "Grove", Act::Grove)] {
        ui.cover(area.grown(2.0 * GAP));
        ui.button(area, label, act);
    }

    let best = best_name("height", run).map_or(0.0, |name| view.best(&name));
    if best > 0.0 {
        let above = Anchor::Top.of(grove) - vec2(0.0, 12.0);
        ui.hint(above, format_args!("tallest {best:.1} m"));
    }
}

fn name_of(mode: Mode) -> &'static str {
    match mode {
        Mode::Grow => "Grow",
        Mode::Zen => "Zen",
        Mode::Daily => "Daily",
        Mode::Duo => "Duo",
    }
}

/// A line about the chosen mode, with the chosen seed if that is not the wild one.
fn description(game: &Rootscaped, run: &Run, view: &View) -> String {
    let words = match game.mode {
        Mode::Grow => run.species.twist(),
        Mode::Zen => "No thirst and no bugs. End it when you like.",
        Mode::Duo => "Two players. Each steers half of the tips.",
        Mode::Daily => return describe_daily(view),
    };
    match run.species {
        Species::Wild => words.to_owned(),
        species => format!("{}: {words}", species.name()),
    }
}

fn describe_daily(view: &View) -> String {
    let daily = view.save::<Progress>().daily;
    let today = view.context().today();
    match (daily.best(today), daily.streak(today)) {
        (Some(best), streak) => format!("Today’s best is {best:.1} m, on day {streak} in a row."),
        (None, 0) => format!("The world that everyone has on {today}."),
        (None, streak) => format!(
            "Grow today’s world, for day {} in a row.",
            streak.saturating_add(1)
        ),
    }
}

/// Draws the card on which two players join.
pub fn lobby(canvas: &mut Canvas, view: &View) {
    let are_both_here = (0..2).all(|seat| view.context().has_joined(seat));
    let mut ui = view.ui(canvas);
    let mut card = ui
        .card("Duo")
        .line("One tree, and each of you steers half of its tips.")
        .picture(200.0);
    if are_both_here {
        card = card.button("Take root", Act::Continue);
    } else if view.device() == Device::Touch {
        card = card.button("Or share this screen", Act::ShareScreen);
    }
    let parts = card.draw();
    let size = vec2(CORNER_BUTTON_WIDTH, button_height(view));
    let corner = Anchor::TopLeft.rect(view.safe_area().min + GAP, size);
    view.ui(canvas).button(corner, "Title", Act::Title);

    canvas.set_opacity(parts.opacity);
    let half = parts.picture.size() * vec2(0.5, 1.0);
    for (seat, anchor) in [Anchor::Left, Anchor::Right].into_iter().enumerate() {
        let area = anchor.rect(anchor.of(parts.picture), half);
        let top = Anchor::Top.of(area);
        player_badge(canvas, seat, top + vec2(0.0, 42.0), 44.0);
        canvas
            .text(top + vec2(0.0, 90.0), seat_status(seat, view))
            .align(Anchor::Top)
            .size(view.text_size(22.0))
            .wrap(half.x - 24.0)
            .color(CREAM);
    }
}

/// A player's controls, or how to join.
fn seat_status(seat: usize, view: &View) -> String {
    let has_joined = |seat| view.context().has_joined(seat);
    match [Act::Left, Act::Right].map(|act| view.prompt_for(seat, act)) {
        [Some(left), Some(right)] => format!("Ready! Turn with {left} and {right}"),
        _ if has_joined(seat) => "Ready!".to_owned(),
        _ if view.device() == Device::Touch => "Join on a gamepad".to_owned(),
        _ => match view.join_prompt(Act::Continue) {
            Some(keys) if (0..seat).all(has_joined) => format!("Join with {keys}"),
            _ => "Waiting…".to_owned(),
        },
    }
}
