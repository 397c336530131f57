//! The lemmings: the leader, the band and the strays.

mod band;
mod endings;
mod leader;
mod markings;
mod pose;
mod ribbon;

pub use markings::draw_markings;
pub use pose::{LEADER_SCALE, Pose, leader_pose};
pub use ribbon::Ribbon;

use super::instruments::Levels;
use super::layout::{center_of, standing};
use super::lights;
use super::palette::TEAM_COLORS;
use super::panels::team_badge;
use super::scene::Scene;
use crate::rules::Lemmings;
use crate::rules::run::Run;
use band::{Band, March};
use jam_engine::prelude::*;

/// What the view remembers about one player's parade.
#[derive(Clone, Default)]
pub struct Cast {
    /// The index of that player.
    seat: usize,
    ribbon: Ribbon,
    band: Band,
}

impl Cast {
    pub fn new(seat: usize) -> Self {
        Self {
            seat,
            ..Self::default()
        }
    }

    pub fn update(&mut self, run: &Run, view: &View, dt_beats: f32) {
        let player = &run.players[self.seat];
        if !run.is_over() {
            let baton = leader_pose(&run.world, player, view).baton();
            self.ribbon.wave(baton, view.beat());
        }
        self.band.update(&player.parade, dt_beats);
    }

    /// Draws the followers that are in `row`.
    pub fn draw_row(
        &self,
        scene: &Scene,
        run: &Run,
        levels: &Levels,
        canvas: &mut Canvas,
        row: i32,
    ) {
        let march = March {
            scene,
            world: &run.world,
            player: &run.players[self.seat],
            levels,
            team_color: run.is_duel().then_some(TEAM_COLORS[self.seat]),
        };
        self.band.draw_row(&march, canvas, row);
    }

    /// Adds the lights that go with the parade.
    pub fn add_lights(&self, scene: &Scene, run: &Run, canvas: &mut Canvas) {
        let player = &run.players[self.seat];
        let leader = leader_pose(&run.world, player, scene.view);
        lights::lantern(scene, canvas, leader.at);
    }

    /// Draws the leader and its ribbon. `camera` is the one that the canvas has.
    pub fn draw_leader(&self, scene: &Scene, run: &Run, canvas: &mut Canvas, camera: &Camera) {
        let player = &run.players[self.seat];
        let color = TEAM_COLORS[self.seat];
        self.ribbon.draw(color, canvas, camera, scene.view.beat());
        leader::draw(scene, &run.world, player, canvas);
        if run.is_duel() && !run.is_over() {
            let body = leader_pose(&run.world, player, scene.view).body();
            // Each has its badge on its own side, so that both show if they share a cell.
            let side = if self.seat == 0 { -1.0 } else { 1.0 };
            let size = scene.world_text_size(22.0, canvas);
            team_badge(canvas, self.seat, body + vec2(side * 20.0, -78.0), size);
        }
    }
}

/// Draws the leader of the player's best run on this board, if there is one.
pub fn draw_ghost(scene: &Scene, canvas: &mut Canvas) {
    if let Some(ghost) = scene.view.ghost::<Lemmings>()
        && let Some(playing) = &ghost.game().playing
    {
        let label_size = scene.world_text_size(15.0, canvas);
        leader::draw_ghost(&playing.run, canvas, ghost.view(), label_size);
    }
}

/// Draws the strays that wait in `row`.
pub fn draw_strays(scene: &Scene, run: &Run, canvas: &mut Canvas, row: i32) {
    for cell in run.world.strays.cells() {
        if cell.y == row {
            draw_stray(scene, canvas, center_of(cell));
        }
    }
}

/// A stray waves in the second half of each beat.
fn draw_stray(scene: &Scene, canvas: &mut Canvas, at: Vec2) {
    let name = if scene.beat.rem_euclid(1.0) < 0.5 {
        "stray"
    } else {
        "stray-wave"
    };
    lights::glow(scene, canvas, at);
    canvas.sprite("shadow", at).scale(0.85);
    standing(canvas, name, at, 1.0, 0.12 * scene.bounce);
    canvas
        .sprite("bubble-stray", at + vec2(38.0, -16.0))
        .scale(1.0 + 0.2 * scene.bounce);
}
