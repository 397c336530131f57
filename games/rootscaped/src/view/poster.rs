//! The poster: the tree above, and all of its roots below.
//!
//! The roots can be many times deeper than the tree is tall, so each has a camera of its own. Both
//! cameras put the surface at the same place on the page.

use super::ground::{Ground, Quality};
use super::palette::{CREAM, INK};
use super::roots::Roots;
use super::tree::Tree;
use super::{draw_underground, panels, sky, turf};
use crate::rules::run::Run;
use crate::tuning::Numbers;
use jam_engine::glam::UVec2;
use jam_engine::prelude::*;

/// In pixels.
pub const POSTER_SIZE: UVec2 = uvec2(1400, 2000);
/// The share of the page's height that is above the surface.
const SKY_SHARE: f32 = 0.44;
/// The narrowest view of the roots, in u. It shows both walls.
const MIN_WIDTH: f32 = 116.0;
/// The poster shows things this many seconds on, when all of them have finished growing.
const SETTLED: f32 = 60.0;

/// Draws the whole page.
pub fn draw(run: &Run, roots: &Roots, tree: &Tree, canvas: &mut Canvas, view: &View) {
    let page = canvas.visible().size();
    let sky_height = SKY_SHARE * page.y;
    // Below the deepest root there is room for the caption.
    let shown_depth = 1.3 * (run.harvest.depth + 6.0);
    let roots_width = (shown_depth * page.x / (page.y - sky_height)).max(MIN_WIDTH);
    let roots_camera = camera(roots_width, page, sky_height);
    let tree_camera = camera(tree.view_height() * 1.25, page, sky_height);
    let ground = Ground {
        run,
        numbers: &view.tuning::<Numbers>(),
        stretch: (roots_width / MIN_WIDTH).powf(0.5),
        closeness: 0.0,
        quality: Quality::Full,
        root_slimness: 0.0,
        time: view.time() + Seconds(SETTLED.into()),
    };

    sky::draw(canvas, &tree_camera, ground.quality, ground.time);
    canvas.set_camera(&roots_camera);
    draw_underground(&ground, roots, canvas);

    // There is grass both behind the tree and in front of it.
    canvas.set_camera(&tree_camera);
    turf::draw(canvas, ground.time);
    tree.draw(canvas, SETTLED, ground.quality, view);
    turf::draw(canvas, ground.time);

    canvas.set_camera(&Camera::SCREEN);
    let height = format!("{:.1} m", run.harvest.height());
    let details = format!("{} · Rootscaped · world {}", tree.name(), run.seed);
    draw_caption(&height, &details, canvas);
    panels::Counters::totals(run).draw(canvas, page / 2.0 - vec2(320.0, 70.0));
}

/// A camera that fits `width` u across the page, with the surface `sky_height` below its top.
fn camera(width: f32, page: Vec2, sky_height: f32) -> Camera {
    let depth_at_middle = (page.y / 2.0 - sky_height) * width / page.x;
    Camera::new(vec2(0.0, depth_at_middle), page * width / page.x)
}

/// Draws a heading and its details along the foot of the page, and a border.
pub fn draw_caption(heading: &str, details: &str, canvas: &mut Canvas) {
    let page = canvas.visible();
    // The foot is darkened so that the text can be read.
    let foot = Rect::new(vec2(page.min.x, page.max.y - 150.0), page.max);
    canvas.rect(foot).gradient(INK.alpha(0.0), INK.alpha(0.85));

    let at = vec2(page.min.x + 36.0, page.max.y - 58.0);
    canvas
        .text(at, heading)
        .align(Anchor::BottomLeft)
        .size(46.0)
        .color(CREAM);
    canvas
        .text(at + vec2(0.0, 26.0), details)
        .align(Anchor::BottomLeft)
        .size(15.0)
        .color(CREAM.alpha(0.8));

    // The border.
    canvas
        .rect(page.grown(-12.0))
        .color(Color::TRANSPARENT)
        .outline(1.5, CREAM.alpha(0.7));
}
