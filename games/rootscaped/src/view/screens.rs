//! The words and numbers over each scene, in screen space.

use super::panels::{counters, prompts};
use super::tree::Tree;
use super::{CREAM, INK, WATER};
use crate::actions::Act;
use crate::rules::Rootscaped;
use crate::rules::run::Run;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Fades in over half a second from `from`.
fn from(age: f32, from: f32) -> f32 {
    ease::progress(age, from, from + 0.5)
}

pub fn title(game: &Rootscaped, canvas: &mut Canvas, view: &View, horizon: f32) {
    view.button(canvas.visible(), Act::Continue);
    canvas.set_opacity(from(view.since(game.since), 0.6));
    for (is_zen, name, x) in [(false, "Grow", -74.0), (true, "Zen", 74.0)] {
        let (area, is_chosen) = (
            Rect::centered(vec2(x, horizon + 88.0), vec2(132.0, 40.0)),
            is_zen == game.is_zen,
        );
        canvas
            .rect(area)
            .rounded(21.0)
            .color(if is_chosen { WATER } else { INK.alpha(0.35) });
        canvas
            .text(area.center(), name)
            .size(25.0)
            .color(if is_chosen { INK } else { CREAM.alpha(0.8) });
        if !is_chosen {
            view.button(area.grown(12.0), Act::Left);
        }
    }
    let about = if game.is_zen {
        "No thirst and no bugs. End it when you like."
    } else {
        "Find water. Each drink splits a root, and all turn together."
    };
    canvas
        .text(vec2(0.0, horizon + 127.0), about)
        .size(19.0)
        .color(CREAM.alpha(0.75));
    prompts(
        canvas,
        view,
        vec2(0.0, horizon + 164.0),
        Anchor::Center,
        25.0,
        &[(Act::Continue, "to take root"), (Act::Right, "mode")],
    );
    if view.best("height") > 0.0 {
        canvas
            .text(
                Anchor::TopLeft,
                format_args!("tallest tree {:.1} m", view.best("height")),
            )
            .size(20.0)
            .color(CREAM.alpha(0.8));
    }
}

pub fn underground(
    run: &Run,
    age: f32,
    entered: Option<(usize, Seconds)>,
    canvas: &mut Canvas,
    view: &View,
) {
    let screen = canvas.visible();
    canvas.set_opacity(from(age, 0.8));
    canvas
        .rect(Rect::new(screen.min - 24.0, screen.min + vec2(350.0, 86.0)))
        .rounded(24.0)
        .color(INK.alpha(0.72));
    counters(
        canvas,
        screen.min + vec2(36.0, 40.0),
        [run.harvest.depth as u32, run.harvest.water, run.tips.len()],
    );
    if let Some((stratum, time)) = entered {
        canvas.set_opacity(from(view.since(time), 0.0) - from(view.since(time), 3.0));
        canvas
            .text(
                vec2(0.0, screen.min.y + 130.0),
                &view.tuning::<Numbers>().stratum[stratum].name,
            )
            .size(44.0)
            .color(CREAM)
            .outline(4.0, INK.alpha(0.5));
    }
    let is_touched = view.device() == Device::Touch;
    let third = vec2(screen.size().x / 3.0, screen.size().y);
    for (anchor, act, turn) in [
        (Anchor::BottomLeft, Act::Left, -Vec2::X),
        (Anchor::Bottom, Act::Boost, Vec2::Y),
        (Anchor::BottomRight, Act::Right, Vec2::X),
    ] {
        let zone = anchor.rect(anchor.of(screen), third);
        if is_touched {
            view.button(zone, act);
            let at = Anchor::Bottom.of(zone) - vec2(0.0, 90.0);
            canvas.set_opacity(0.75 - 0.4 * from(age, 6.0));
            canvas
                .circle(at, 52.0)
                .color(INK.alpha(0.5))
                .outline(2.5, CREAM);
            for offset in [-10.0, 10.0]
                .into_iter()
                .take(1 + usize::from(act == Act::Boost))
            {
                let shift = if act == Act::Boost { offset } else { 0.0 };
                canvas
                    .polyline(
                        [vec2(-9.0, -19.0), vec2(10.0, 0.0), vec2(-9.0, 19.0)]
                            .map(|corner| at + turn.rotate(corner + vec2(shift, 0.0))),
                    )
                    .width(6.0)
                    .color(CREAM);
            }
        }
    }
    let at = Anchor::Bottom.of(screen) - vec2(0.0, if is_touched { 190.0 } else { 44.0 });
    canvas.set_opacity((from(age, 1.0) - from(age, 8.0)) * f32::from(!is_touched));
    prompts(
        canvas,
        view,
        at,
        Anchor::Center,
        22.0,
        &[
            (Act::Left, ""),
            (Act::Right, "turn"),
            (Act::Boost, "speed up"),
        ],
    );
    if run.is_zen && age > 8.5 {
        canvas.set_opacity(0.6 * from(age, 8.5));
        prompts(
            canvas,
            view,
            at,
            Anchor::Center,
            20.0,
            &[(Act::Continue, "to finish")],
        );
    }
}

/// Where the words go: beside the picture, or in a narrow window under or over it.
fn margin(screen: Rect) -> f32 {
    screen.min.x + if screen.size().x > 1100.0 { 84.0 } else { 40.0 }
}

fn height(canvas: &mut Canvas, at: Vec2, words: std::fmt::Arguments, metres: f64) {
    canvas
        .text(at, words)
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

fn totals(run: &Run) -> [u32; 3] {
    [
        run.harvest.depth as u32,
        run.harvest.water,
        run.harvest.splits + 1,
    ]
}

pub fn over(run: &Run, age: f32, canvas: &mut Canvas, view: &View) {
    let screen = canvas.visible();
    view.button(screen, Act::Continue);
    let at = vec2(
        margin(screen),
        if screen.size().x < screen.size().y {
            screen.max.y - 340.0
        } else {
            -130.0
        },
    );
    canvas.set_opacity(from(age, 1.6));
    let words = if run.harvest.has_won {
        "You reached the water table!"
    } else {
        "These roots can feed a tree of"
    };
    height(
        canvas,
        at,
        format_args!("{words}"),
        run.harvest.height() * f64::from(ease::slow_out((age - 1.6) / 1.8)),
    );
    counters(canvas, at + vec2(10.0, 156.0), totals(run));
    canvas.set_opacity(from(age, 2.4));
    prompts(
        canvas,
        view,
        at + vec2(0.0, 250.0),
        Anchor::Left,
        24.0,
        &[(Act::Continue, "to see it grow")],
    );
}

pub fn tree(run: &Run, tree: &Tree, age: f32, old_best: f64, canvas: &mut Canvas, view: &View) {
    let screen = canvas.visible();
    let at = vec2(
        margin(screen),
        screen.min.y
            + if screen.size().x > 1100.0 || screen.size().y > 900.0 {
                100.0
            } else {
                40.0
            },
    );
    canvas.set_opacity(from(age, 0.5));
    height(
        canvas,
        at,
        format_args!("Your {} grew to", tree.name()),
        run.harvest.height() * f64::from(Tree::growth(age)),
    );
    counters(canvas, at + vec2(10.0, 152.0), totals(run));
    canvas.set_opacity(from(age, 10.0));
    if view.best("height") > old_best && !run.is_zen {
        canvas
            .text(at + vec2(12.0, 224.0), "Your tallest yet")
            .align(Anchor::Left)
            .size(21.0)
            .color(INK)
            .backdrop(WATER);
    }
    let at = vec2(at.x, screen.max.y - 118.0);
    canvas.set_opacity(from(age, 2.0));
    prompts(
        canvas,
        view,
        at,
        Anchor::Left,
        24.0,
        &[(Act::Continue, "to grow again")],
    );
    prompts(
        canvas,
        view,
        at + vec2(0.0, 56.0),
        Anchor::Left,
        18.0,
        &[
            (Act::Poster, "poster"),
            (Act::SameSeed, "same seed"),
            (Act::Title, "title"),
        ],
    );
    canvas
        .text(Anchor::BottomRight, format_args!("seed {}", run.seed))
        .size(16.0)
        .color(CREAM.alpha(0.6));
}

pub fn poster(run: &Run, tree: &Tree, canvas: &mut Canvas) {
    let page = canvas.visible();
    let foot = Rect::new(vec2(page.min.x, page.max.y - 150.0), page.max);
    canvas.rect(foot).gradient(INK.alpha(0.0), INK.alpha(0.85));
    let at = vec2(page.min.x + 36.0, page.max.y - 58.0);
    canvas
        .text(at, format_args!("{:.1} m", run.harvest.height()))
        .align(Anchor::BottomLeft)
        .size(46.0)
        .color(CREAM);
    canvas
        .text(
            at + vec2(0.0, 26.0),
            format_args!("{} · Rootscaped · seed {}", tree.name(), run.seed),
        )
        .align(Anchor::BottomLeft)
        .size(15.0)
        .color(CREAM.alpha(0.8));
    counters(canvas, vec2(page.max.x - 320.0, at.y - 12.0), totals(run));
    canvas
        .rect(page.grown(-12.0))
        .color(Color::TRANSPARENT)
        .outline(1.5, CREAM.alpha(0.7));
}
