//! The title's menu and the two cards after a run, in screen space.

use super::is_upright;
use super::palette::HALF_DRY;
use super::panels::Counters;
use super::tree::Tree;
use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::{ASCENT, Rootscaped};
use jam_engine::app::Card;
use jam_engine::prelude::*;

/// The space between two buttons, and at the edges of the screen.
const GAP: f32 = 14.0;
/// The width of the title's row of buttons, on a screen that has room for it.
const MENU_WIDTH: f32 = 800.0;
/// The seconds from the end of a run until its card comes, and in which its height counts up.
const SCORE_DELAY: f32 = 1.4;
const COUNT_UP_SECONDS: f32 = 1.8;
/// The height that the results are given in an upright window.
const UPRIGHT_RESULTS_HEIGHT: f32 = 560.0;

/// Where the results go: to the left of the picture, or in an upright window below it.
fn results_area(view: &View) -> Rect {
    let safe_area = view.safe_area();
    let size = safe_area.size();
    if is_upright(view.screen().size()) {
        let height = UPRIGHT_RESULTS_HEIGHT.min(0.55 * size.y);
        Anchor::BottomRight.rect(safe_area.max, vec2(size.x, height))
    } else {
        // A phone needs a wider card for its larger buttons.
        let width = (270.0 + 3.4 * view.target_size()).min(0.55 * size.x);
        let margin = (0.1 * (size.x - 960.0)).max(0.0);
        Anchor::TopLeft.rect(safe_area.min + vec2(margin, 0.0), vec2(width, size.y))
    }
}

/// The part of the screen that the results leave free.
pub fn picture_area(view: &View) -> Rect {
    let screen = view.screen();
    let results = results_area(view);
    if is_upright(screen.size()) {
        Rect::new(screen.min, vec2(screen.max.x, results.min.y))
    } else {
        Rect::new(vec2(results.max.x, screen.min.y), screen.max)
    }
}

/// Draws the choice of mode and the button that starts a run, on the ground below `horizon`.
pub fn title(game: &Rootscaped, horizon: f32, canvas: &mut Canvas, view: &View) {
    let safe_area = view.safe_area();
    let width = MENU_WIDTH.min(safe_area.size().x - 2.0 * GAP);
    let height = view.target_size().max(58.0);
    let foot = (horizon + 300.0).min(safe_area.max.y - 2.0 * GAP + 8.0);
    let row = Anchor::Bottom.rect(vec2(0.0, foot), vec2(width, height));

    // A tap on the sky starts a run, and one that only misses a button does not.
    let mut ui = view.ui(canvas);
    ui.tap_anywhere(Act::Continue);
    ui.cover(Rect::new(
        vec2(view.screen().min.x, horizon),
        view.screen().max,
    ));

    let mode_size = vec2(0.28 * width, height);
    let grow = Anchor::TopLeft.rect(row.min, mode_size);
    let zen = Anchor::TopLeft.rect(row.min + vec2(mode_size.x + GAP / 2.0, 0.0), mode_size);
    // Either key switches the mode, so the mode that is not chosen names the key on its side.
    for (area, name, act, is_chosen) in [
        (grow, "Grow", Act::Left, !game.is_zen),
        (zen, "Zen", Act::Right, game.is_zen),
    ] {
        let button = ui.button(area, name, act);
        if is_chosen {
            button.chosen(true).color(HALF_DRY);
        }
    }
    let start = Rect::new(Anchor::TopRight.of(zen) + vec2(2.0 * GAP, 0.0), row.max);
    ui.button(start, "Take root", Act::Continue).primary();

    let description = if game.is_zen {
        "No thirst and no bugs. End it when you like."
    } else {
        "Find water. Each drink splits a root, and all turn together."
    };
    ui.hint(Anchor::Top.of(row) - vec2(0.0, 26.0), description);
    let best = view.best("height");
    if best > 0.0 {
        ui.hint(safe_area.min, format_args!("tallest tree {best:.1} m"));
    }
}

/// Draws the height that the roots have earned, as it counts up.
pub fn over(run: &Run, canvas: &mut Canvas, view: &View) {
    let heading = if run.harvest.has_won {
        "You reached the water table!"
    } else {
        "The roots have stopped"
    };
    let counted = ease::slow_out((view.scene_age() - SCORE_DELAY) / COUNT_UP_SECONDS);
    let metres = run.harvest.height() * f64::from(counted);

    let mut ui = view.ui(canvas);
    let card = ui
        .card(heading)
        .after(SCORE_DELAY)
        .line("They can feed a tree")
        .score(format_args!("{metres:.1}"), "m tall");
    finish_card(card, run, "See it grow", view);
}

/// Draws the height as the tree grows.
pub fn tree(run: &Run, tree: &Tree, canvas: &mut Canvas, view: &View) {
    let tree_age = view.scene_age() - ASCENT.to_f32();
    let metres = run.harvest.height() * f64::from(Tree::growth(tree_age));

    let mut ui = view.ui(canvas);
    let mut card = ui
        .card(format_args!("Your {} grew to", tree.name()))
        .after(ASCENT.to_f32())
        .score(format_args!("{metres:.1}"), "m");
    if view.is_new_best("height") {
        card = card.badge("Your tallest yet");
    }
    finish_card(card, run, "Grow again", view);
}

/// Adds the totals and the buttons that both cards have, and draws the card.
fn finish_card(card: Card, run: &Run, next: &str, view: &View) {
    let totals = Counters::totals(run);
    card.stat(totals.depth, "depth")
        .stat(totals.water, "water")
        .stat(totals.roots, totals.roots_label())
        .line(format_args!("seed {}", run.seed))
        .button(next, Act::Continue)
        .button("Same seed", Act::SameSeed)
        .button("Poster", Act::Poster)
        .button("Title", Act::Title)
        .tap_anywhere()
        .within(results_area(view));
}
