//! The poster of the grove: its trees on terraces, with the tallest at the back.

use super::ground::Quality;
use super::grove::caption;
use super::palette::{CREAM, INK};
use super::tree::{self, Tree};
use super::{poster, sky};
use crate::rules::GrownTree;
use jam_engine::prelude::*;

/// It shows the tallest trees, up to this many.
const MOST_TREES: usize = 20;
/// The share of the page's height at which the farthest terrace lies, and the nearest.
const BACK: f32 = 0.24;
const FRONT: f32 = 0.84;
const MARGIN: f32 = 30.0;
/// The colours of those two terraces.
const FAR_GRASS: Color = Color::hex(0x7fa070);
const NEAR_GRASS: Color = Color::hex(0x2c5a44);

/// Draws the whole page.
pub fn draw(grove: &[GrownTree], canvas: &mut Canvas, view: &View) {
    let page = canvas.visible();
    let mut tallest = grove.to_vec();
    tallest.sort_by_key(|tree| std::cmp::Reverse(tree.decimetres));
    tallest.truncate(MOST_TREES);
    // The terraces hold 2, 3, 4 and more trees, from the back.
    let mut terraces = Vec::new();
    let mut rest = &tallest[..];
    while !rest.is_empty() {
        let (terrace, nearer) = rest.split_at(rest.len().min(terraces.len() + 2));
        terraces.push(terrace);
        rest = nearer;
    }

    let step = (FRONT - BACK) / terraces.len().max(3) as f32;
    let y_of = |index: usize| {
        let share = FRONT - step * (terraces.len() - 1 - index) as f32;
        page.min.y + share * page.size().y
    };
    let horizon = if terraces.is_empty() { 0.0 } else { y_of(0) };
    // The sky is drawn for a world whose unit is ten of the screen's.
    sky::draw(
        canvas,
        &Camera::new(vec2(0.0, -horizon / 10.0), page.size() / 10.0),
        Quality::Full,
        view.time(),
    );
    for (index, trees) in terraces.iter().enumerate() {
        let grass = FAR_GRASS.mix(NEAR_GRASS, (index + 1) as f32 / terraces.len() as f32);
        draw_terrace(trees, y_of(index), grass, canvas, view);
    }

    // The labels come last, so that no nearer tree hides one.
    for (index, trees) in terraces.iter().enumerate() {
        for (place, &grown) in trees.iter().enumerate() {
            let foot = vec2(x_of(place, trees.len(), page), y_of(index));
            canvas
                .text(foot + vec2(0.0, 12.0), caption(grown))
                .size(10.0)
                .color(CREAM)
                .backdrop(INK.alpha(0.7));
        }
    }

    // A fold from 0, since an empty sum of floats is -0.
    let metres = grove.iter().fold(0.0, |sum, tree| sum + tree.metres());
    let count = grove.len();
    let noun = if count == 1 { "tree" } else { "trees" };
    let details = format!("{count} {noun} · {metres:.0} m in all · Rootscaped");
    poster::draw_caption("My grove", &details, canvas);
}

/// The width that each of `count` trees on a terrace has to itself.
fn plot_width(count: usize, page: Rect) -> f32 {
    (page.size().x - 2.0 * MARGIN) / count as f32
}

fn x_of(place: usize, count: usize, page: Rect) -> f32 {
    page.min.x + MARGIN + plot_width(count, page) * (place as f32 + 0.5)
}

/// Draws a row of trees that stand at `y`, and the grass in front of them.
fn draw_terrace(trees: &[GrownTree], y: f32, grass: Color, canvas: &mut Canvas, view: &View) {
    let page = canvas.visible();
    let plot = plot_width(trees.len(), page);
    let foot_of = |place| vec2(x_of(place, trees.len(), page), y);
    // The first is the tallest, and the others are to scale with it.
    let scale = 0.85 * plot.min(420.0) / tree::height_of(trees[0]);
    for (index, &grown) in trees.iter().enumerate() {
        Tree::new(grown).draw_at(foot_of(index), scale, &Camera::SCREEN, canvas, view);
    }

    let ribs = (0..=40).map(|step| {
        let x = page.min.x + page.size().x * step as f32 / 40.0;
        let crest = y - 3.0 + 3.0 * (0.02 * x + y).sin();
        [vec2(x, crest), vec2(x, page.max.y)]
    });
    let sunlit = grass.mix(CREAM, 0.18);
    canvas
        .band(ribs)
        .gradient(sunlit, grass.mix(INK, 0.75))
        .grainy();
}
