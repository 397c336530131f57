//! The player's best run in the same world, as dotted paths with a faint ring at the end of each.

use super::SCREEN_SIDE;
use super::ground::view_size;
use super::palette::{CREAM, INK};
use crate::rules::tip::Tip;
use crate::rules::{Rootscaped, Scene};
use jam_engine::prelude::*;
use std::collections::VecDeque;

const COLOR: Color = Color::hex(0xc4ccff);
/// The seconds from one dot to the next, and for which a dot lasts.
const DOT_PERIOD: f32 = 0.13;
const DOT_LIFE: f32 = 3.5;

/// Where one of the ghost's tips has been.
#[derive(Clone, Copy)]
struct Dot {
    position: Vec2,
    time: Seconds,
}

/// What is remembered of the ghost.
#[derive(Clone, Default)]
pub struct GhostPaths {
    /// Oldest first.
    dots: VecDeque<Dot>,
}

/// The living tips of the ghost, if there is one and it still grows.
fn ghost_tips(view: &View) -> Vec<Vec2> {
    let game = view.ghost::<Rootscaped>().filter(|it| !it.has_ended());
    let game = game
        .map(|it| it.game())
        .filter(|it| it.scene() == Scene::Underground);
    let Some(run) = game.and_then(|game| game.run.as_ref()) else {
        return Vec::new();
    };
    let mut tips = run.tips.query::<&Tip>();
    tips.iter().map(|tip| tip.position).collect()
}

impl GhostPaths {
    /// Leaves a dot at each of its tips now and then.
    pub fn update(&mut self, view: &View) {
        let is_old = |dot: &mut Dot| view.since(dot.time) > DOT_LIFE;
        while self.dots.pop_front_if(is_old).is_some() {}
        let is_due = |latest: &Dot| view.since(latest.time) >= DOT_PERIOD;
        if self.dots.back().is_none_or(is_due) {
            let time = view.time();
            let tips = ghost_tips(view).into_iter();
            self.dots
                .extend(tips.map(|position| Dot { position, time }));
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View) {
        for dot in &self.dots {
            let alpha = 0.55 * (1.0 - view.since(dot.time) / DOT_LIFE);
            canvas.circle(dot.position, 0.16).color(COLOR.alpha(alpha));
        }
        let tips = ghost_tips(view);
        for &tip in &tips {
            canvas.ring(tip, 0.6).width(0.12).color(COLOR.alpha(0.7));
        }
        if let Some(&deepest) = tips.iter().max_by(|a, b| a.y.total_cmp(&b.y)) {
            let size = view.text_size(15.0) * view_size(canvas) / SCREEN_SIDE;
            canvas
                .text(deepest + vec2(1.4, 0.0), "your best")
                .align(Anchor::Left)
                .size(size)
                .color(CREAM.mix(COLOR, 0.5))
                .outline(0.18 * size, INK);
        }
    }
}
