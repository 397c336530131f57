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
#[cfg(test)]
mod tests;
mod title;
mod world;

pub use palette::THEME;

use crate::rules::run::Run;
use crate::rules::{Lemmings, Playing, Screen};
use crate::tuning::Numbers;
use cast::Cast;
use effects::Effects;
use hud::Lessons;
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
#[derive(Clone, Default)]
pub struct LemmingsLook {
    camera: Camera,
    /// When the run that is being shown began.
    run_began: Option<Seconds>,
    lessons: Lessons,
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
            self.begin_run(playing);
        }
        for event in &playing.run.events {
            let rows_to_beat = bests::rows_to_beat(playing, view);
            self.effects.answer(event, &playing.run, rows_to_beat, view);
            self.lessons.observe(event);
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

        if bests::record(playing, view).is_some() {
            self.effects.celebrate(run, view);
        }
        self.effects.update(run, &mut self.camera, view, dt_beats);
    }

    fn draw(&self, game: &Lemmings, canvas: &mut Canvas, view: &View) {
        let numbers = view.tuning::<Numbers>();
        match &game.playing {
            Some(playing) => {
                self.draw_world(playing, &numbers, canvas, view);
                self.draw_panels(game, playing, canvas, view);
            }
            None => self.title.draw(game, &numbers, canvas, view),
        }
    }
}

impl LemmingsLook {
    fn begin_run(&mut self, playing: &Playing) {
        self.run_began = Some(playing.began);
        self.camera = Camera::new(camera_target(&playing.run), CAMERA_SIZE);
        self.cast = Cast::default();
        self.effects = Effects::default();
    }

    /// Draws the board and all on it, from the bottom layer to the top.
    fn draw_world(&self, playing: &Playing, numbers: &Numbers, canvas: &mut Canvas, view: &View) {
        let run = &playing.run;
        canvas.set_camera(&self.camera);
        let lanes = |row| run.board.lane(row);
        let scene = Scene::new(&lanes, Some(run), numbers, view, canvas.visible());

        world::draw_flat(&scene, canvas);
        ground::draw_best_row(&scene, canvas, bests::rows_to_beat(playing, view));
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

    /// Draws the HUD, which fades out before the results fade in.
    fn draw_panels(&self, game: &Lemmings, playing: &Playing, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&Camera::SCREEN);
        if game.scenes.current() == Screen::Run {
            hud::draw(playing, self.lessons, canvas, view);
            return;
        }
        canvas.set_opacity(1.0 - ease::progress(view.scene_age(), 0.0, results::DELAY));
        hud::draw(playing, self.lessons, canvas, view);
        canvas.set_opacity(1.0);
        // The confetti flies behind the card, so that it hides no word.
        self.effects.draw_celebration(canvas);
        results::draw(playing, canvas, view);
    }
}

/// The leader is in the middle, unless the dusk has gone ahead. Even then it is never as low on the
/// screen as the notices.
fn camera_target(run: &Run) -> Vec2 {
    let leader_row = run.motion.landing.cell.y as f32;
    let row = (leader_row + CAMERA_LEAD).max(run.owl.dusk_row + CAMERA_DUSK_LEAD);
    vec2(0.0, -CELL * row)
}
