//! What is seen, made from the rules' state and events. Nothing here changes the rules.
//!
//! [`LemmingsLook::draw`] shows the order in which all the parts are drawn.

mod bests;
mod cast;
mod country;
mod effects;
mod ground;
mod hud;
mod layout;
mod movers;
mod palette;
mod panels;
mod results;
mod scene;
mod scenery;
mod title;
mod world;

pub use palette::THEME;

use crate::rules::run::Run;
use crate::rules::{Lemmings, Playing};
use crate::tuning::Numbers;
use bests::Bests;
use cast::Cast;
use effects::Effects;
use jam_engine::prelude::*;
use layout::{CAMERA_SIZE, CELL};
use scene::Scene;
use title::Title;

/// The camera looks this many rows ahead of the leader.
const CAMERA_LEAD: f32 = 0.6;
/// It also looks at least this many rows ahead of the dusk.
const CAMERA_DUSK_LEAD: f32 = 1.5;
/// The beats in which it goes half of the way to where it should be.
const CAMERA_HALF_LIFE: f32 = 0.42;

/// All that the view remembers from frame to frame.
#[derive(Default)]
pub struct LemmingsLook {
    camera: Camera,
    /// When the run that is being shown began.
    run_began: Option<Seconds>,
    /// The bests as they stood before that run.
    old_bests: Bests,
    cast: Cast,
    effects: Effects,
    title: Title,
}

impl Look<Lemmings> for LemmingsLook {
    fn observe(&mut self, game: &Lemmings, view: &View) {
        let Some(playing) = &game.playing else {
            return;
        };
        if self.run_began != Some(playing.began) {
            self.begin_run(playing, view);
        }
        for event in &playing.run.events {
            self.effects
                .answer(event, &playing.run, self.old_bests, view);
        }
    }

    fn update(&mut self, game: &Lemmings, view: &View) {
        let Some(playing) = &game.playing else {
            self.title.update(view);
            return;
        };
        let run = &playing.run;
        // Things move by beats and not by seconds, so that they keep up as the song speeds up.
        let dt_beats = view.dt() / view.tempo().beat_length(view.beat()).to_f32();
        self.camera
            .follow(camera_target(run), CAMERA_HALF_LIFE, dt_beats);
        self.camera.settle(view.dt());
        self.cast.update(run, view, dt_beats);

        if Bests::stored(playing, view) > self.old_bests {
            self.effects.celebrate(run, view);
        }
        self.effects.update(run, &mut self.camera, view, dt_beats);
    }

    fn draw(&self, game: &Lemmings, canvas: &mut Canvas, view: &View) {
        let numbers = view.tuning::<Numbers>();
        match &game.playing {
            Some(playing) => {
                self.draw_world(&playing.run, &numbers, canvas, view);
                self.draw_panels(playing, &numbers, canvas, view);
            }
            None => self.title.draw(game, &numbers, canvas, view),
        }
    }
}

impl LemmingsLook {
    fn begin_run(&mut self, playing: &Playing, view: &View) {
        self.run_began = Some(playing.began);
        self.camera = Camera::new(camera_target(&playing.run), CAMERA_SIZE);
        self.old_bests = Bests::stored(playing, view);
        self.cast = Cast::default();
        self.effects = Effects::default();
    }

    /// Draws the board and all on it, from the bottom layer to the top.
    fn draw_world(&self, run: &Run, numbers: &Numbers, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&self.camera);
        let lanes = |row| run.board.lane(row);
        let scene = Scene::new(&lanes, Some(run), numbers, view, canvas.visible());

        world::draw_flat(&scene, canvas);
        ground::draw_best_row(&scene, canvas, self.old_bests.rows as i32);
        self.effects.draw_footprints(canvas, view);
        cast::draw_markings(&scene, run, canvas);
        for row in scene.rows() {
            world::draw_standing(&scene, canvas, row);
            self.cast.draw_row(&scene, run, canvas, row);
        }
        ground::draw_shade(&scene, canvas);
        // The leader is above everything that stands, so that it is never hidden.
        self.cast.draw_leader(&scene, run, canvas, &self.camera);
        self.effects.draw(&scene, run, canvas);
    }

    /// Draws the HUD, which fades out as the results fade in.
    fn draw_panels(&self, playing: &Playing, numbers: &Numbers, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&Camera::SCREEN);
        let results_opacity = results::opacity(&playing.run, view);
        canvas.set_opacity(1.0 - results_opacity);
        hud::draw(playing, numbers, canvas, view);
        canvas.set_opacity(1.0);

        if results_opacity > 0.0 {
            results::draw(playing, self.old_bests, canvas, view);
            self.effects.draw_celebration(canvas);
        }
    }
}

/// The leader is in the middle, unless the dusk has gone ahead. Even then it is never as low on the
/// screen as the notices.
fn camera_target(run: &Run) -> Vec2 {
    let leader_row = run.motion.landing.cell.y as f32;
    let row = (leader_row + CAMERA_LEAD).max(run.owl.dusk_row + CAMERA_DUSK_LEAD);
    vec2(0.0, -CELL * row)
}
