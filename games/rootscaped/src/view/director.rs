//! Where the camera is. Each scene has its own shot, and the camera travels from the last with no cut.

use super::tree::Tree;
use crate::rules::run::Run;
use crate::rules::tip::Tip;
use crate::rules::{ASCENT, Rootscaped, Scene};
use jam_engine::prelude::*;

/// The least and the most that is shown underground, in a wide window. A tall one swaps the sides about.
const CLOSEST: Vec2 = vec2(44.0, 40.0);
const WIDEST: Vec2 = vec2(112.0, 72.0);
/// The share of the screen that lies above the ground at the surface.
const HORIZON: f32 = 0.73;

#[derive(Default)]
pub struct Director {
    pub camera: Camera,
    /// How much wider than it is the ground is drawn.
    pub stretch: f32,
    pub came_from: Scene,
    scene: Scene,
    /// The camera and the stretch when the scene began.
    start: (Camera, f32),
    /// The shot that follows the tips.
    following: Camera,
}

/// A camera of the screen's own shape that shows `area`, so that two can be mixed.
fn showing(area: Rect, screen: Vec2) -> Camera {
    Camera::showing(Camera::showing(area).visible(screen))
}

/// At least `size` of the surface, with the seed `aside` of the screen's width right of the middle.
fn surface(size: Vec2, aside: f32, screen: Vec2) -> Camera {
    let size = Camera::new(Vec2::ZERO, size).visible(screen).size();
    Camera::new(
        size * vec2(
            -aside,
            0.5 - if screen.x < screen.y { 0.62 } else { HORIZON },
        ),
        size,
    )
}

/// Every living tip with room ahead, or the deepest if they have spread too far.
fn around_tips(run: &Run) -> Option<Rect> {
    let ahead = if run.steering.is_boosted { 19.0 } else { 14.0 };
    let mut query = run.tips.query::<&Tip>();
    let tips = Rect::around(
        query
            .iter()
            .flat_map(|tip| [tip.at, tip.at + tip.heading * 6.0 + vec2(0.0, ahead - 6.0)]),
    );
    let size = (tips.size() + vec2(24.0, 16.0)).clamp(CLOSEST, WIDEST);
    let center = vec2(
        tips.center().x,
        tips.center().y.max(tips.max.y + 6.0 - size.y / 2.0),
    );
    (!run.tips.is_empty()).then(|| Rect::centered(center, size))
}

impl Director {
    pub fn update(&mut self, game: &Rootscaped, run: &Run, tree: Option<&Tree>, view: &View) {
        let (screen, age) = (view.screen().size(), view.since(game.since));
        let title = surface(vec2(24.0, 26.0), 0.0, screen);
        if self.stretch == 0.0 || game.scene != self.scene {
            self.came_from = if self.stretch == 0.0 {
                game.scene
            } else {
                self.scene
            };
            self.scene = game.scene;
            let is_fresh = matches!(game.scene, Scene::Title | Scene::Underground);
            self.start = if is_fresh {
                (title, 1.0)
            } else {
                (self.camera, self.stretch)
            };
            self.following =
                Camera::showing(around_tips(run).unwrap_or(Rect::centered(Vec2::ZERO, CLOSEST)));
        }
        let (shot, stretch, part) = match game.scene {
            Scene::Title => (title, 1.0, 1.0),
            Scene::Underground => {
                if let Some(mut area) = around_tips(run) {
                    // It looks no further past a wall than it must.
                    let spare = (run.earth.half_width + 8.0
                        - self.following.visible(screen).size().x / 2.0)
                        .max(0.0);
                    area = Rect::centered(
                        vec2(area.center().x.clamp(-spare, spare), area.center().y),
                        area.size(),
                    );
                    self.following.frame(area, 0.42, view.dt());
                }
                (
                    Camera::showing(self.following.visible(screen)),
                    1.0,
                    age / 1.5,
                )
            }
            Scene::Over => {
                let depth = run.harvest.depth.max(30.0);
                let stretch = (depth / 110.0).max(1.0).powf(0.5);
                let roots = Rect::new(
                    vec2(-54.0 * stretch, -0.1 * depth),
                    vec2(54.0 * stretch, 1.06 * depth),
                );
                // The score goes beside the roots, or in a tall window below them.
                let room = if screen.x < screen.y {
                    vec2(0.0, 1.55 * depth)
                } else {
                    vec2(-54.0 * stretch - 0.6 * depth, 0.0)
                };
                (
                    showing(roots.including(room), screen),
                    stretch,
                    (age - 0.5) / 2.8,
                )
            }
            Scene::Tree => {
                // It draws back as the tree grows.
                let grown = ease::smooth((age - ASCENT.to_f32() + 1.5) / 9.0);
                let height = tree.map_or(40.0, Tree::stage_height) * (0.55 + 0.45 * grown);
                (
                    surface(
                        vec2(1.06, 1.0) * height,
                        if screen.x > 1.4 * screen.y { 0.15 } else { 0.0 },
                        screen,
                    ),
                    1.0,
                    age / ASCENT.to_f32(),
                )
            }
        };
        let part = if view.reduced_motion() && game.scene != Scene::Underground {
            f32::from(part > 0.1)
        } else {
            ease::smooth(part)
        };
        self.camera = self.start.0.mix(shot, part);
        self.stretch = self.start.1 * (stretch / self.start.1).powf(part);
    }
}
