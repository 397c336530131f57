//! The text and buttons over each scene, in screen space. An `age` is the seconds since the scene
//! began, by which its parts fade in one after another.

use super::is_upright;
use super::palette::{CREAM, INK, WATER};
use super::panels::{Counters, PromptRow};
use super::tree::Tree;
use crate::actions::Act;
use crate::rules::run::Run;
use crate::rules::{BLOOM, Rootscaped};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Seconds that text takes to fade in or out.
const FADE: f32 = 0.5;
/// A screen that is wider than this has room for wide margins.
const WIDE_SCREEN: f32 = 1100.0;
/// A screen that is taller than this has room for a wide margin at the top.
const TALL_SCREEN: f32 = 900.0;

/// The name of a stratum, which shows for a moment when the roots enter it.
#[derive(Clone, Copy)]
pub struct StratumBanner {
    pub stratum: usize,
    pub start: Seconds,
}

/// The opacity at `age` of something that begins to fade in at `start`.
fn fade_in(age: f32, start: f32) -> f32 {
    ease::progress(age, start, start + FADE)
}

/// The opacity at `age` of something that begins to fade in at `start`, and out at `end`.
fn fade_in_and_out(age: f32, start: f32, end: f32) -> f32 {
    fade_in(age, start) - fade_in(age, end)
}

/// Draws the choice of mode and the prompts, below the surface at `horizon`.
pub fn title(game: &Rootscaped, horizon: f32, canvas: &mut Canvas, view: &View) {
    view.button(canvas.visible(), Act::Continue);
    canvas.set_opacity(fade_in(view.since(game.scene_start), 0.6));

    let modes_y = horizon + 88.0;
    draw_mode("Grow", vec2(-74.0, modes_y), !game.is_zen, canvas, view);
    draw_mode("Zen", vec2(74.0, modes_y), game.is_zen, canvas, view);
    let description = if game.is_zen {
        "No thirst and no bugs. End it when you like."
    } else {
        "Find water. Each drink splits a root, and all turn together."
    };
    canvas
        .text(vec2(0.0, horizon + 127.0), description)
        .size(19.0)
        .color(CREAM.alpha(0.75));

    let row = PromptRow {
        at: vec2(0.0, horizon + 164.0),
        align: Anchor::Center,
        text_size: 25.0,
    };
    row.draw(
        canvas,
        view,
        &[(Act::Continue, "to take root"), (Act::Right, "mode")],
    );

    let best = view.best("height");
    if best > 0.0 {
        canvas
            .text(Anchor::TopLeft, format_args!("tallest tree {best:.1} m"))
            .size(20.0)
            .color(CREAM.alpha(0.8));
    }
}

/// Draws the button of one mode. Clicking the one that is not chosen switches to it.
fn draw_mode(name: &str, center: Vec2, is_chosen: bool, canvas: &mut Canvas, view: &View) {
    let area = Rect::centered(center, vec2(132.0, 40.0));
    let fill = if is_chosen { WATER } else { INK.alpha(0.35) };
    let text_color = if is_chosen { INK } else { CREAM.alpha(0.8) };
    canvas.rect(area).rounded(21.0).color(fill);
    canvas
        .text(area.center(), name)
        .size(25.0)
        .color(text_color);
    if !is_chosen {
        view.button(area.grown(12.0), Act::Left);
    }
}

/// Draws the counters, the stratum's name and the controls during a run.
pub fn underground(
    run: &Run,
    age: f32,
    banner: Option<StratumBanner>,
    canvas: &mut Canvas,
    view: &View,
) {
    let screen = canvas.visible();

    // The counters' panel starts off screen, so that only one of its corners shows.
    canvas.set_opacity(fade_in(age, 0.8));
    canvas
        .rect(Rect::new(screen.min - 24.0, screen.min + vec2(350.0, 86.0)))
        .rounded(24.0)
        .color(INK.alpha(0.72));
    Counters::current(run).draw(canvas, screen.min + vec2(36.0, 40.0));

    if let Some(banner) = banner {
        let numbers = view.tuning::<Numbers>();
        canvas.set_opacity(fade_in_and_out(view.since(banner.start), 0.0, 3.0));
        canvas
            .text(
                vec2(0.0, screen.min.y + 130.0),
                &numbers.stratum[banner.stratum].name,
            )
            .size(44.0)
            .color(CREAM)
            .outline(4.0, INK.alpha(0.5));
    }

    if view.device() == Device::Touch {
        // They get fainter once the player has had time to see them.
        canvas.set_opacity(0.75 - 0.4 * fade_in(age, 6.0));
        draw_touch_controls(canvas, view);
    }
    draw_run_prompts(run, age, canvas, view);
}

/// Makes each third of the screen a button, and marks it with an arrow.
fn draw_touch_controls(canvas: &mut Canvas, view: &View) {
    let left = draw_touch_button(Anchor::BottomLeft, Act::Left, canvas, view);
    draw_chevron(canvas, left, -Vec2::X, 0.0);

    let middle = draw_touch_button(Anchor::Bottom, Act::Boost, canvas, view);
    draw_chevron(canvas, middle, Vec2::Y, -10.0);
    draw_chevron(canvas, middle, Vec2::Y, 10.0);

    let right = draw_touch_button(Anchor::BottomRight, Act::Right, canvas, view);
    draw_chevron(canvas, right, Vec2::X, 0.0);
}

/// Makes the third of the screen at `anchor` press `act`, and draws a disc in it. Returns the
/// disc's centre.
fn draw_touch_button(anchor: Anchor, act: Act, canvas: &mut Canvas, view: &View) -> Vec2 {
    let screen = canvas.visible();
    let third = vec2(screen.size().x / 3.0, screen.size().y);
    let area = anchor.rect(anchor.of(screen), third);
    view.button(area, act);

    let center = Anchor::Bottom.of(area) - vec2(0.0, 90.0);
    canvas
        .circle(center, 52.0)
        .color(INK.alpha(0.5))
        .outline(2.5, CREAM);
    center
}

/// Draws a `>` that points in `direction`, and is moved that way from `center` by `shift`.
fn draw_chevron(canvas: &mut Canvas, center: Vec2, direction: Vec2, shift: f32) {
    let corners = [vec2(-9.0, -19.0), vec2(10.0, 0.0), vec2(-9.0, 19.0)];
    let points = corners.map(|corner| center + direction.rotate(corner + vec2(shift, 0.0)));
    canvas.polyline(points).width(6.0).color(CREAM);
}

/// Shows the keys for the first seconds of a run, and after that, in Zen, how to end it.
fn draw_run_prompts(run: &Run, age: f32, canvas: &mut Canvas, view: &View) {
    const KEYS_END: f32 = 8.0;
    const FINISH_START: f32 = KEYS_END + FADE;

    let is_touch = view.device() == Device::Touch;
    let height_above_edge = if is_touch { 190.0 } else { 44.0 };
    let at = Anchor::Bottom.of(canvas.visible()) - vec2(0.0, height_above_edge);

    let opacity = if is_touch {
        0.0
    } else {
        fade_in_and_out(age, 1.0, KEYS_END)
    };
    canvas.set_opacity(opacity);
    let row = PromptRow {
        at,
        align: Anchor::Center,
        text_size: 22.0,
    };
    row.draw(
        canvas,
        view,
        &[
            (Act::Left, ""),
            (Act::Right, "turn"),
            (Act::Boost, "speed up"),
        ],
    );

    if run.is_zen && age > FINISH_START {
        canvas.set_opacity(0.6 * fade_in(age, FINISH_START));
        let row = PromptRow {
            text_size: 20.0,
            ..row
        };
        row.draw(canvas, view, &[(Act::Continue, "to finish")]);
    }
}

/// Draws the score after a run: beside the roots, or in an upright window below them.
pub fn over(run: &Run, age: f32, canvas: &mut Canvas, view: &View) {
    const SCORE_START: f32 = 1.6;
    const COUNT_UP_SECONDS: f32 = 1.8;

    let screen = canvas.visible();
    view.button(screen, Act::Continue);
    let top = if is_upright(screen.size()) {
        screen.max.y - 340.0
    } else {
        -130.0
    };
    let at = vec2(left_margin(screen), top);

    let heading = if run.harvest.has_won {
        "You reached the water table!"
    } else {
        "These roots can feed a tree of"
    };
    let counted = ease::slow_out((age - SCORE_START) / COUNT_UP_SECONDS);
    canvas.set_opacity(fade_in(age, SCORE_START));
    draw_height(
        canvas,
        at,
        heading,
        run.harvest.height() * f64::from(counted),
    );
    Counters::totals(run).draw(canvas, at + vec2(10.0, 156.0));

    canvas.set_opacity(fade_in(age, 2.4));
    let row = PromptRow {
        at: at + vec2(0.0, 250.0),
        align: Anchor::Left,
        text_size: 24.0,
    };
    row.draw(canvas, view, &[(Act::Continue, "to see it grow")]);
}

/// Draws the height as the tree grows, and what the player can do next. `age` is the tree's.
pub fn tree(
    run: &Run,
    tree: &Tree,
    age: f32,
    old_best_height: f64,
    canvas: &mut Canvas,
    view: &View,
) {
    let screen = canvas.visible();
    let is_roomy = screen.size().x > WIDE_SCREEN || screen.size().y > TALL_SCREEN;
    let top_margin = if is_roomy { 100.0 } else { 40.0 };
    let at = vec2(left_margin(screen), screen.min.y + top_margin);

    canvas.set_opacity(fade_in(age, 0.5));
    let heading = format!("Your {} grew to", tree.name());
    let metres = run.harvest.height() * f64::from(Tree::growth(age));
    draw_height(canvas, at, &heading, metres);
    Counters::totals(run).draw(canvas, at + vec2(10.0, 152.0));

    // A new best is announced as the blossom opens.
    if view.best("height") > old_best_height && !run.is_zen {
        canvas.set_opacity(fade_in(age, BLOOM.to_f32()));
        canvas
            .text(at + vec2(12.0, 224.0), "Your tallest yet")
            .align(Anchor::Left)
            .size(21.0)
            .color(INK)
            .backdrop(WATER);
    }

    // The prompts and the seed, along the bottom.
    canvas.set_opacity(fade_in(age, 2.0));
    let first_row = PromptRow {
        at: vec2(at.x, screen.max.y - 118.0),
        align: Anchor::Left,
        text_size: 24.0,
    };
    first_row.draw(canvas, view, &[(Act::Continue, "to grow again")]);
    let second_row = PromptRow {
        at: first_row.at + vec2(0.0, 56.0),
        align: Anchor::Left,
        text_size: 18.0,
    };
    let others = [
        (Act::Poster, "poster"),
        (Act::SameSeed, "same seed"),
        (Act::Title, "title"),
    ];
    second_row.draw(canvas, view, &others);
    canvas
        .text(Anchor::BottomRight, format_args!("seed {}", run.seed))
        .size(16.0)
        .color(CREAM.alpha(0.6));
}

/// The x at which the results start.
fn left_margin(screen: Rect) -> f32 {
    let margin = if screen.size().x > WIDE_SCREEN {
        84.0
    } else {
        40.0
    };
    screen.min.x + margin
}

/// Draws a heading, and under it a tree's height in large figures.
fn draw_height(canvas: &mut Canvas, at: Vec2, heading: &str, metres: f64) {
    canvas
        .text(at, heading)
        .align(Anchor::Left)
        .size(26.0)
        .color(CREAM);
    let number = canvas
        .text(at + vec2(-4.0, 112.0), format_args!("{metres:.1}"))
        .align(Anchor::BottomLeft)
        .size(118.0)
        .color(CREAM)
        .draw();
    canvas
        .text(number.max + vec2(12.0, 0.0), "m")
        .align(Anchor::BottomLeft)
        .size(70.0)
        .color(CREAM);
}
