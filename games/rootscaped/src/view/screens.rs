//! The two cards after a run, in screen space.

use super::is_upright;
use super::palette::HALF_DRY;
use super::panels::Counters;
use super::tree::Tree;
use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::{ASCENT, Mode, Progress, Rootscaped, best_name, growth_at};
use jam_engine::app::Card;
use jam_engine::prelude::*;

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
        let width = (215.0 + 4.7 * view.target_size())
            .max(470.0)
            .min(0.55 * size.x);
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

/// Draws the height that the roots have earned, as it counts up.
pub fn over(game: &Rootscaped, run: &Run, canvas: &mut Canvas, view: &View) {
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
        .score(format_args!("{metres:.1}"), "m tree");
    finish_card(card, game, run, "See it grow", view);
    view.ui(canvas).fade_in(SCORE_DELAY);
    announce_new_seeds(game, canvas, view);
}

/// Draws the height as the tree grows.
pub fn tree(game: &Rootscaped, run: &Run, tree: &Tree, canvas: &mut Canvas, view: &View) {
    let tree_age = view.scene_age() - ASCENT.to_f32();
    let metres = run.harvest.height() * f64::from(growth_at(tree_age));

    let mut ui = view.ui(canvas);
    let mut card = ui
        .card(format_args!("Your {} grew to", tree.name()))
        .after(ASCENT.to_f32())
        .score(format_args!("{metres:.1}"), "m");
    if best_name("height", run).is_some_and(|name| view.is_new_best(&name)) {
        card = card.badge("Your tallest yet");
    } else if game.is_best_of_day {
        card = card.badge("Today’s tallest");
    }
    finish_card(card, game, run, "Grow again", view);
}

/// Names the seeds that the run has unlocked, at the foot of the picture.
fn announce_new_seeds(game: &Rootscaped, canvas: &mut Canvas, view: &View) {
    let names: Vec<&str> = game.new_seeds.iter().map(|it| it.name()).collect();
    let news = match names[..] {
        [] => return,
        [name] => format!("New seed: {name}"),
        _ => format!("{} new seeds to plant", names.len()),
    };
    let at = Anchor::Bottom.of(picture_area(view)) - vec2(0.0, 40.0);
    view.ui(canvas).colored_hint(at, news, HALF_DRY);
}

/// Adds the totals and the buttons that both cards have, and draws the card.
fn finish_card(card: Card, game: &Rootscaped, run: &Run, next: &str, view: &View) {
    let totals = Counters::totals(run);
    let mut card = card
        .stat(totals.depth, "depth")
        .stat(totals.water, "water")
        .stat(totals.roots, totals.roots_label())
        .button(next, Act::Continue);
    card = if game.mode == Mode::Daily {
        let streak = view.save::<Progress>().daily.streak(game.day);
        card.line(format_args!("{} · day {streak} in a row", game.day))
    } else {
        card.line(format_args!("world {}", run.seed))
            .button("Same world", Act::SameSeed)
    };
    card.button("Share", Act::Share)
        .button("Poster", Act::Poster)
        .button("Title", Act::Title)
        .tap_anywhere()
        .within(results_area(view));
}
