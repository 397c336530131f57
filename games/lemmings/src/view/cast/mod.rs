//! The lemmings: the leader, the band and the strays.

mod band;
mod endings;
mod leader;
mod markings;
mod pose;
mod ribbon;

pub use band::{FULL_BAND, sprite_of_follower};
pub use markings::draw_markings;
pub use pose::{LEADER_SCALE, Pose, leader_pose};
pub use ribbon::Ribbon;

use super::layout::{center_of, standing};
use super::scene::Scene;
use crate::rules::run::Run;
use band::Band;
use jam_engine::prelude::*;

/// What the view remembers about the parade.
#[derive(Clone, Default)]
pub struct Cast {
    ribbon: Ribbon,
    band: Band,
}

impl Cast {
    pub fn update(&mut self, run: &Run, view: &View, dt_beats: f32) {
        if !run.is_over() {
            self.ribbon
                .wave(leader_pose(run, view).baton(), view.beat());
        }
        self.band.update(&run.parade, dt_beats);
    }

    /// Draws the strays and the followers that are in `row`.
    pub fn draw_row(&self, scene: &Scene, run: &Run, canvas: &mut Canvas, row: i32) {
        for cell in run.strays.cells() {
            if cell.y == row {
                draw_stray(scene, canvas, center_of(cell));
            }
        }
        self.band.draw_row(scene, run, canvas, row);
    }

    /// Draws the leader and its ribbon. `camera` is the one that the canvas has.
    pub fn draw_leader(&self, scene: &Scene, run: &Run, canvas: &mut Canvas, camera: &Camera) {
        self.ribbon.draw(canvas, camera, scene.view.beat());
        leader::draw(scene, run, canvas);
    }
}

/// A stray waves in the second half of each beat.
fn draw_stray(scene: &Scene, canvas: &mut Canvas, at: Vec2) {
    let name = if scene.beat.rem_euclid(1.0) < 0.5 {
        "stray"
    } else {
        "stray-wave"
    };
    canvas.sprite("shadow", at).scale(0.85);
    standing(canvas, name, at, 1.0, 0.12 * scene.bounce);
    canvas
        .sprite("bubble-stray", at + vec2(38.0, -16.0))
        .scale(1.0 + 0.2 * scene.bounce);
}
