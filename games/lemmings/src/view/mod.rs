//! What is seen, made from the rules' state and events. Nothing here changes the rules.
//!
//! [`LemmingsLook::draw`] shows the order in which all the parts are drawn.

mod bests;
mod cast;
mod country;
mod effects;
mod ground;
mod histogram;
mod hud;
mod instruments;
mod layout;
mod lights;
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

use crate::rules::run::{Run, Style};
use crate::rules::soundtrack::SongChoice;
use crate::rules::{Lemmings, Playing, Screen};
use crate::tuning::Numbers;
use cast::Cast;
use effects::Effects;
use hud::Lessons;
use instruments::Levels;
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
/// The same for the edge of the dusk, which in the rules jumps on each beat.
const DUSK_HALF_LIFE: f32 = 0.3;

/// All that the view remembers from frame to frame.
#[derive(Clone, Default)]
pub struct LemmingsLook {
    camera: Camera,
    /// When the run that is being shown began.
    run_began: Option<Seconds>,
    /// Where the edge of the dusk is shown.
    dusk_row: f32,
    lessons: Lessons,
    levels: Levels,
    /// Each of these two has one for each player.
    casts: Vec<Cast>,
    effects: Vec<Effects>,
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
        for (player, effects) in playing.run.players.iter().zip(&mut self.effects) {
            for event in &player.events {
                let rows_to_beat = bests::rows_to_beat(playing, view);
                effects.answer(event, &playing.run, rows_to_beat, view);
                self.lessons.observe(event);
            }
        }
    }

    fn update(&mut self, game: &Lemmings, view: &View) {
        let Some(playing) = &game.playing else {
            self.levels.update(SongChoice::Parade, view);
            self.title.update(view);
            return;
        };
        if self.run_began != Some(playing.began) {
            self.begin_run(playing);
        }
        let run = &playing.run;
        // Things move by beats and not by seconds, so that they keep up as the song speeds up.
        let dt_beats = view.dt() / view.tempo().beat_length(view.beat()).to_f32();
        self.camera
            .follow(camera_target(run), CAMERA_HALF_LIFE, dt_beats);
        self.camera.settle(view.dt());
        let dusk_row = run.player().owl.dusk_row;
        self.dusk_row += (dusk_row - self.dusk_row) * ease::approach(DUSK_HALF_LIFE, dt_beats);
        self.levels.update(playing.soundtrack.song, view);
        for cast in &mut self.casts {
            cast.update(run, view, dt_beats);
        }

        if bests::record(playing, view).is_some() || run.is_finished() {
            self.effects[0].celebrate(run, view);
        }
        for effects in &mut self.effects {
            effects.update(run, &mut self.camera, view, dt_beats);
        }
    }

    fn draw(&self, game: &Lemmings, canvas: &mut Canvas, view: &View) {
        match &game.playing {
            Some(playing) => {
                self.draw_world(playing, canvas, view);
                self.draw_panels(game, playing, canvas, view);
            }
            None => self.title.draw(game, &self.levels, canvas, view),
        }
    }
}

impl LemmingsLook {
    fn begin_run(&mut self, playing: &Playing) {
        let run = &playing.run;
        self.run_began = Some(playing.began);
        self.camera = Camera::new(camera_target(run), CAMERA_SIZE);
        self.dusk_row = run.player().owl.dusk_row;
        self.casts = (0..run.players.len()).map(Cast::new).collect();
        self.effects = (0..run.players.len()).map(Effects::new).collect();
    }

    /// Draws the board and all on it, from the bottom layer to the top.
    fn draw_world(&self, playing: &Playing, canvas: &mut Canvas, view: &View) {
        let run = &playing.run;
        let numbers = &view.tuning::<Numbers>();
        canvas.set_camera(&self.camera);
        let lanes = |row| run.world.board.lane(row);
        let scene = Scene::new(&lanes, Some(run), numbers, view, canvas.visible());
        let finish_row = run.world.course().map(|course| course.finish_row());

        world::draw_flat(&scene, canvas);
        ground::shade_lanes(&scene, canvas);
        if let Some(row) = finish_row {
            ground::draw_finish_line(canvas, row);
        }
        for (player, effects) in run.players.iter().zip(&self.effects) {
            effects.draw_footprints(canvas, view);
            cast::draw_markings(&scene, &run.world, player, canvas);
        }
        for row in scene.rows() {
            if finish_row == Some(row) {
                ground::draw_bunting(&scene, canvas, row);
            }
            world::draw_standing(&scene, canvas, row);
            cast::draw_strays(&scene, run, canvas, row);
            for cast in &self.casts {
                cast.draw_row(&scene, run, &self.levels, canvas, row);
            }
        }
        for cast in &self.casts {
            cast.add_lights(&scene, run, canvas);
        }
        lights::apply(&scene, canvas);
        ground::draw_shade(&scene, self.dusk_row, canvas);
        ground::draw_best_row(&scene, canvas, bests::rows_to_beat(playing, view));

        // A leader is above everything that stands, and is not darkened, so that it is never lost.
        cast::draw_ghost(&scene, canvas);
        for cast in &self.casts {
            cast.draw_leader(&scene, run, canvas, &self.camera);
        }
        for effects in &self.effects {
            effects.draw(&scene, run, canvas);
        }
    }

    /// Draws the HUD, which fades out before the results fade in.
    fn draw_panels(&self, game: &Lemmings, playing: &Playing, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&Camera::SCREEN);
        let is_at_results = game.scenes.current() == Screen::Results;
        if is_at_results {
            canvas.set_opacity(1.0 - ease::progress(view.scene_age(), 0.0, results::DELAY));
        }
        hud::draw(game, playing, self.lessons, &self.levels, canvas, view);
        canvas.set_opacity(1.0);
        if is_at_results {
            // The confetti flies behind the card, so that it hides no word.
            for effects in &self.effects {
                effects.draw_celebration(canvas);
            }
            results::draw(game, playing, canvas, view);
        }
    }
}

/// The leader is in the middle, or else half way between two. If the dusk has gone ahead of a lone
/// one, the camera goes on too, but never so far that the leader is as low as the notices.
fn camera_target(run: &Run) -> Vec2 {
    let rows = run.players.iter().map(|it| it.motion.landing.cell.y as f32);
    let mut row = rows.sum::<f32>() / run.players.len() as f32 + CAMERA_LEAD;
    if matches!(run.world.style, Style::Parade) {
        row = row.max(run.player().owl.dusk_row + CAMERA_DUSK_LEAD);
    }
    vec2(0.0, -CELL * row)
}
