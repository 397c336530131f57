//! Moves the camera. Each scene has a shot of its own, which the camera glides to.

use super::is_upright;
use super::screens::picture_area;
use super::tree::Tree;
use crate::rules::run::Run;
use crate::rules::tip::Tip;
use crate::rules::{ASCENT, Rootscaped, Scene, Species};
use jam_engine::prelude::*;

/// The least of the world that the title shows, in u.
const TITLE_VIEW: Vec2 = vec2(24.0, 26.0);
/// The share of the screen's height that is sky, in a shot of the surface.
const SKY_SHARE: f32 = 0.73;
/// The same in an upright window.
const UPRIGHT_SKY_SHARE: f32 = 0.62;

/// The smallest area that is framed during a run, in u.
const CLOSEST_VIEW: Vec2 = vec2(38.0, 33.0);
/// The largest area that is framed during a run, in u.
const WIDEST_VIEW: Vec2 = vec2(106.0, 54.0);
/// Added to the size of the area that the tips take up.
const TIP_PADDING: Vec2 = vec2(18.0, 11.0);
/// How far ahead of a tip that heads down is kept in view, at its normal speed.
const LOOK_AHEAD: f32 = 13.0;
/// The same at a faster one.
const BOOSTED_LOOK_AHEAD: f32 = 19.0;
/// This much of the look-ahead is along the tip's heading. The rest is straight down.
const ALONG_HEADING: f32 = 6.0;
/// When not every tip fits, the view ends this far below the deepest one's look-ahead.
const BOTTOM_MARGIN: f32 = 4.0;
/// How far past a wall the camera may look, unless the view is wider than the world.
const PAST_WALL: f32 = 8.0;
/// Seconds in which the camera halves its distance to the tips.
const FOLLOW_HALF_LIFE: f32 = 0.42;
/// Seconds that the camera takes to go from the title down to the tips.
const DIVE_SECONDS: f32 = 1.5;

/// Seconds from the end of a run until the camera starts to pull back.
const PULL_BACK_DELAY: f32 = 0.5;
/// Seconds that it then takes.
const PULL_BACK_SECONDS: f32 = 2.8;
/// Seen whole, roots that are deeper than this are drawn wider than they grew.
const STRETCH_FROM_DEPTH: f32 = 110.0;
/// Half of the width that shows all of the roots, before any stretch.
const ROOTS_HALF_WIDTH: f32 = 54.0;

/// A way to show the world.
#[derive(Clone, Copy, Default)]
pub struct Shot {
    pub camera: Camera,
    /// How many times wider than it is the ground is drawn.
    pub stretch: f32,
}

impl Shot {
    fn unstretched(camera: Camera) -> Self {
        Self {
            camera,
            stretch: 1.0,
        }
    }

    /// The shot that is `progress` of the way to `other`. Like the zoom, the stretch changes by
    /// equal factors in equal times.
    fn mix(self, other: Self, progress: f32) -> Self {
        Self {
            camera: self.camera.mix(other.camera, progress),
            stretch: self.stretch * (other.stretch / self.stretch).powf(progress),
        }
    }
}

/// Works out each frame's shot.
#[derive(Clone, Default)]
pub struct Director {
    /// The shot to draw this frame with.
    pub shot: Shot,
    /// `None` before the first frame.
    scene: Option<Scene>,
    /// The shot that this scene's glide starts from.
    start: Shot,
    /// Follows the tips, with some lag.
    follower: Camera,
}

impl Director {
    /// Moves the camera on by one frame.
    pub fn update(&mut self, game: &Rootscaped, run: &Run, tree: Option<&Tree>, view: &View) {
        let screen = view.screen().size();
        let age = view.scene_age();
        if self.scene != Some(game.scene()) {
            self.begin_scene(game.scene(), run, screen);
        }

        let target = match game.scene() {
            Scene::Title | Scene::Seeds | Scene::Grove | Scene::Lobby => title_shot(screen),
            Scene::Underground => self.follow_tips(run, screen, view.dt()),
            Scene::Over => all_roots_shot(run, view),
            Scene::Tree => tree_shot(tree, age, view),
        };
        let progress = match game.scene() {
            Scene::Title | Scene::Seeds | Scene::Grove | Scene::Lobby => 1.0,
            Scene::Underground => age / DIVE_SECONDS,
            Scene::Over => (age - PULL_BACK_DELAY) / PULL_BACK_SECONDS,
            Scene::Tree => age / ASCENT.to_f32(),
        };
        // With reduced motion, the long glides after a run become cuts.
        let cuts = view.reduced_motion() && game.scene() != Scene::Underground;
        let eased = if !cuts {
            ease::smooth(progress)
        } else if progress > 0.1 {
            1.0
        } else {
            0.0
        };
        self.shot = self.start.mix(target, eased);
    }

    fn begin_scene(&mut self, scene: Scene, run: &Run, screen: Vec2) {
        self.scene = Some(scene);
        self.start = match scene {
            Scene::Over | Scene::Tree => self.shot,
            // These may be in a new world, so they start at its seed.
            _ => title_shot(screen),
        };
        let area = area_around_tips(run).unwrap_or(Rect::centered(Vec2::ZERO, CLOSEST_VIEW));
        self.follower = Camera::showing(area);
    }

    /// Eases the follower towards the tips for `dt` seconds, and returns its shot.
    fn follow_tips(&mut self, run: &Run, screen: Vec2, dt: f32) -> Shot {
        if let Some(area) = area_around_tips(run) {
            let half_view = self.follower.visible(screen).size().x / 2.0;
            let max_x = (run.earth.half_width + PAST_WALL - half_view).max(0.0);
            let center = vec2(area.center().x.clamp(-max_x, max_x), area.center().y);
            self.follower
                .frame(Rect::centered(center, area.size()), FOLLOW_HALF_LIFE, dt);
        }
        Shot::unstretched(fit_to_screen(self.follower, screen))
    }
}

/// A camera that shows the same as `camera`, and has the screen's shape. Cameras of one shape mix
/// smoothly.
fn fit_to_screen(camera: Camera, screen: Vec2) -> Camera {
    Camera::showing(camera.visible(screen))
}

/// The area that holds every living tip with room ahead of it, or the deepest ones if they have
/// spread too far. `None` if no tip lives.
fn area_around_tips(run: &Run) -> Option<Rect> {
    if run.tips.is_empty() {
        return None;
    }
    let look_ahead = if run.is_boosted() != (run.species == Species::Poplar) {
        BOOSTED_LOOK_AHEAD
    } else {
        LOOK_AHEAD
    };
    let downward = vec2(0.0, look_ahead - ALONG_HEADING);
    let mut bounds = Rect::EMPTY;
    for tip in run.tips.query::<&Tip>().iter() {
        let ahead = tip.position + tip.heading * ALONG_HEADING + downward;
        bounds = bounds.including(tip.position).including(ahead);
    }

    let size = (bounds.size() + TIP_PADDING).clamp(CLOSEST_VIEW, WIDEST_VIEW);
    let min_center_y = bounds.max.y + BOTTOM_MARGIN - size.y / 2.0;
    let center = vec2(bounds.center().x, bounds.center().y.max(min_center_y));
    Some(Rect::centered(center, size))
}

/// Shows the seed and the sky above it.
fn title_shot(screen: Vec2) -> Shot {
    let size = Camera::new(Vec2::ZERO, TITLE_VIEW).visible(screen).size();
    let sky_share = if is_upright(screen) {
        UPRIGHT_SKY_SHARE
    } else {
        SKY_SHARE
    };
    let center = size * vec2(0.0, 0.5 - sky_share);
    Shot::unstretched(Camera::new(center, size))
}

/// The camera that shows all of `world` in the part of the screen that the results leave free.
fn camera_beside_results(world: Rect, view: &View) -> Camera {
    let picture = picture_area(view);
    let world_per_screen = (world.size() / picture.size()).max_element();
    let center = world.center() - picture.center() * world_per_screen;
    Camera::new(center, view.screen().size() * world_per_screen)
}

/// Shows the whole root system.
fn all_roots_shot(run: &Run, view: &View) -> Shot {
    // Even a very short run is shown with some ground around it.
    let depth = run.harvest.depth.max(30.0);
    let stretch = (depth / STRETCH_FROM_DEPTH).max(1.0).powf(0.5);
    let half_width = ROOTS_HALF_WIDTH * stretch;
    let roots = Rect::new(
        vec2(-half_width, -0.1 * depth),
        vec2(half_width, 1.06 * depth),
    );
    Shot {
        camera: camera_beside_results(roots, view),
        stretch,
    }
}

/// Shows the tree, `age` seconds into its scene.
fn tree_shot(tree: Option<&Tree>, age: f32, view: &View) -> Shot {
    // The camera backs away for 9 seconds, and starts a little before the tree does.
    let backed_away = ease::smooth((age - ASCENT.to_f32() + 1.5) / 9.0);
    let full_height = tree.map_or(40.0, Tree::view_height);
    let height = full_height * (0.55 + 0.45 * backed_away);

    // In an upright window the results lie on the ground, so less of it is shown above them.
    let ground_share = if is_upright(view.screen().size()) {
        0.12
    } else {
        1.0 - SKY_SHARE
    };
    let world = Rect::new(
        vec2(-0.53, -SKY_SHARE) * height,
        vec2(0.53, ground_share) * height,
    );
    Shot::unstretched(camera_beside_results(world, view))
}
