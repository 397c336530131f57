//! What is seen, made from the rules' state and events. A cell is 64 units, and rows go up the screen.

mod cast;
mod country;
mod effects;
mod ground;
mod hud;
mod movers;
mod panels;
mod results;
mod scenery;
mod title;

use crate::rules::lane::{COLUMNS, Lane};
use crate::rules::run::Run;
use crate::rules::{Lemmings, Playing, best_name};
use crate::tuning::Numbers;
use country::Country;
use jam_engine::prelude::*;
use std::ops::RangeInclusive;

const CELL: f32 = 64.0;
/// From the middle of the board to its side.
const HALF_BOARD: f32 = CELL * COLUMNS as f32 / 2.0;
/// What the camera must show: the board's width, and six rows each way.
const SHOWN: Vec2 = vec2(11.3 * CELL, 12.6 * CELL);

const INK: Color = Color::hex(0x38202a);
const CREAM: Color = Color::hex(0xfff8e4);
const RED: Color = Color::hex(0xee2f3e);
const LEMON: Color = Color::hex(0xffe63d);
const WOOD: Color = Color::hex(0x8f5a36);
const SHADE: Color = Color::hex(0x16304a);
pub const THEME: Theme = Theme::new(CREAM, INK, RED, INK);

/// The middle of a cell, which may be a fraction.
fn place(cell: Vec2) -> Vec2 {
    vec2(cell.x - (COLUMNS / 2) as f32, -cell.y) * CELL
}

/// What the parts of the world's picture share. The title has one too, with no run.
struct Scene<'a> {
    lanes: &'a dyn Fn(i32) -> &'a Lane,
    run: Option<&'a Run>,
    numbers: &'a Numbers,
    view: &'a View<'a>,
    /// What is in view.
    area: Rect,
    beat: f64,
    /// How strongly things bounce just now: 0 for a player who has asked for less motion.
    bounce: f32,
}

impl<'a> Scene<'a> {
    fn new(
        lanes: &'a dyn Fn(i32) -> &'a Lane,
        run: Option<&'a Run>,
        numbers: &'a Numbers,
        view: &'a View,
        area: Rect,
    ) -> Self {
        let is_still = view.reduced_motion() || run.is_some_and(|run| run.end.is_some());
        Self {
            lanes,
            run,
            numbers,
            view,
            area,
            beat: view.beat().0,
            bounce: if is_still { 0.0 } else { view.beat().pulse() },
        }
    }

    /// The rows that can show, far ones first.
    fn rows(&self) -> impl Iterator<Item = i32> + use<> {
        ((-self.area.max.y / CELL).floor() as i32 - 1..=(-self.area.min.y / CELL).ceil() as i32)
            .rev()
    }

    fn columns(&self) -> RangeInclusive<i32> {
        (self.area.min.x / CELL).floor() as i32 + COLUMNS / 2
            ..=(self.area.max.x / CELL).ceil() as i32 + COLUMNS / 2
    }

    fn country(&self, row: i32) -> &'static Country {
        &country::ALL[self.numbers.board.country_at(row)]
    }

    /// Beats from `time` to the moment shown.
    fn beats_since(&self, time: Seconds) -> f32 {
        (self.beat - self.view.tempo().beat_at(time).0) as f32
    }

    /// Draws the ground, then what lies on it, then what stands, with `inhabit` called for each row among that.
    fn draw(
        &self,
        canvas: &mut Canvas,
        underfoot: impl FnOnce(&mut Canvas),
        mut inhabit: impl FnMut(&mut Canvas, i32),
    ) {
        ground::draw(self, canvas);
        for row in self.rows() {
            scenery::draw_flat(self, canvas, row);
            movers::draw_flat(self, canvas, row);
        }
        underfoot(canvas);
        for row in self.rows() {
            scenery::draw_standing(self, canvas, row);
            movers::draw_standing(self, canvas, row);
            inhabit(canvas, row);
        }
    }
}

#[derive(Default)]
pub struct Picture {
    camera: Camera,
    /// The run being shown, by when it began.
    began: Option<Seconds>,
    /// The best rows and points before it.
    old_bests: [f64; 2],
    cast: cast::Cast,
    effects: effects::Effects,
    title: title::Title,
}

impl Picture {
    fn bests(playing: &Playing, view: &View) -> [f64; 2] {
        ["rows", "points"].map(|what| {
            playing
                .bests
                .as_ref()
                .map_or(0.0, |song| view.best(&best_name(what, song)))
        })
    }

    /// The leader is in the middle, unless the creep has gone ahead. It is never as low as the notices.
    fn camera_target(run: &Run) -> Vec2 {
        vec2(
            0.0,
            -CELL * (run.motion.landing.cell.y as f32 + 0.6).max(run.edge + 1.5),
        )
    }
}

impl Look<Lemmings> for Picture {
    fn observe(&mut self, game: &Lemmings, view: &View) {
        let Some(playing) = &game.playing else { return };
        if self.began.replace(playing.began) != Some(playing.began) {
            self.camera = Camera::new(Self::camera_target(&playing.run), SHOWN);
            (self.old_bests, self.cast, self.effects) = (
                Self::bests(playing, view),
                Default::default(),
                Default::default(),
            );
        }
        for event in &playing.run.events {
            self.effects
                .answer(event, &playing.run, self.old_bests[0], view);
        }
    }

    fn update(&mut self, game: &Lemmings, view: &View) {
        let Some(playing) = &game.playing else {
            return self.title.update(view);
        };
        let beats = view.dt() / view.tempo().beat_length(view.beat()).to_f32();
        self.camera
            .follow(Self::camera_target(&playing.run), 0.42, beats);
        self.camera.settle(view.dt());
        self.cast.update(&playing.run, view, beats);
        let is_best = Self::bests(playing, view) > self.old_bests;
        self.effects
            .update(&playing.run, &mut self.camera, is_best, view, beats);
    }

    fn draw(&self, game: &Lemmings, canvas: &mut Canvas, view: &View) {
        let numbers = view.tuning::<Numbers>();
        let Some(playing) = &game.playing else {
            return self.title.draw(game, &numbers, canvas, view);
        };
        let (run, lanes) = (&playing.run, |row| playing.run.board.lane(row));
        canvas.set_camera(&self.camera);
        let scene = Scene::new(&lanes, Some(run), &numbers, view, canvas.visible());
        let underfoot = |canvas: &mut Canvas| {
            ground::draw_best(&scene, canvas, self.old_bests[0] as i32);
            self.effects.draw_underfoot(canvas, view);
            cast::draw_underfoot(&scene, run, canvas);
        };
        scene.draw(canvas, underfoot, |canvas, row| {
            self.cast.draw_row(&scene, run, canvas, row)
        });
        ground::draw_shade(&scene, canvas);
        self.cast.draw_leader(&scene, run, canvas, &self.camera);
        self.effects.draw(&scene, run, canvas);

        canvas.set_camera(&Camera::SCREEN);
        let shown = run.end.map_or(0.0, |(_, ended)| {
            ease::progress(view.since(ended), results::DELAY, results::DELAY + 0.35)
        });
        canvas.set_opacity(1.0 - shown);
        hud::draw(playing, &numbers, canvas, view);
        canvas.set_opacity(1.0);
        if shown > 0.0 {
            results::draw(
                playing,
                [self.old_bests, Self::bests(playing, view)],
                shown,
                canvas,
                view,
            );
            self.effects.draw_celebration(canvas);
        }
    }
}
