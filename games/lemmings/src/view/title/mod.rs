//! The title: a full band marches past, between the game's name and the choice of mode.
//! The list of stages and the lobby have the same backdrop.

mod lobby;
mod logo;
mod menu;
mod stages;

use super::cast::{LEADER_SCALE, Pose, Ribbon};
use super::instruments::{FULL_BAND, Instrument, Levels};
use super::layout::{CAMERA_SIZE, CELL, standing};
use super::palette::RED;
use super::scene::Scene;
use super::world;
use crate::rules::lane::{Lane, Vehicle};
use crate::rules::stream::{Slot, Stream};
use crate::rules::{Lemmings, Screen};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

const CAMERA: Camera = Camera::new(Vec2::ZERO, CAMERA_SIZE);
/// The band marches along row 0, and is drawn with the row in front of that.
const BAND_DRAWN_WITH_ROW: i32 = -1;
/// How long a hop takes, in beats.
const HOP_BEATS: f64 = 0.3;
/// Each marcher hops this many beats after the one before.
const WAVE_DELAY: f64 = 0.02;
/// The band goes round a loop of cells. It is this much longer than the screen is wide.
const CELLS_OFF_SCREEN: f64 = 4.0;
/// On a narrow screen the loop is still long enough to hold the whole band.
const SHORTEST_LOOP: f64 = 16.0;

/// The title's backdrop, and what it remembers from frame to frame.
#[derive(Clone)]
pub struct Title {
    ribbon: Ribbon,
    river: Lane,
    road: Lane,
}

impl Default for Title {
    fn default() -> Self {
        let slot = |behind, length| Slot { behind, length };
        let logs = Stream {
            direction: 1,
            stride: 1,
            period: 2,
            phase: 0,
            pattern: vec![slot(0, 3), slot(6, 2)],
            pattern_length: 12,
            brakes: Vec::new(),
            notes: None,
        };
        let cars = Stream {
            direction: -1,
            period: 1,
            pattern: vec![slot(0, 1), slot(5, 1)],
            ..logs.clone()
        };
        Self {
            ribbon: Ribbon::default(),
            river: Lane::Logs(logs),
            road: Lane::Road {
                vehicle: Vehicle::Car,
                stream: cars,
            },
        }
    }
}

impl Title {
    pub fn update(&mut self, view: &View) {
        let leader = marcher_pose(0, view);
        // When the leader comes round to the left again, the ribbon must not stretch after it.
        if leader.at.x < visible_area(view).min.x - CELL {
            self.ribbon = Ribbon::default();
        }
        self.ribbon.wave(leader.baton(), view.beat());
    }

    pub fn draw(&self, game: &Lemmings, levels: &Levels, canvas: &mut Canvas, view: &View) {
        let numbers = &view.tuning::<Numbers>();
        canvas.set_camera(&CAMERA);
        let lanes = |row| self.lane(row);
        let scene = Scene::new(&lanes, None, numbers, view, canvas.visible());
        world::draw_flat(&scene, canvas);
        for row in scene.rows() {
            world::draw_standing(&scene, canvas, row);
            if row == BAND_DRAWN_WITH_ROW && game.scenes.current() == Screen::Title {
                self.draw_band(levels, canvas, view);
            }
        }

        canvas.set_camera(&Camera::SCREEN);
        match game.scenes.current() {
            Screen::Stages => stages::draw(game, canvas, view),
            Screen::Lobby => lobby::draw(canvas, view),
            _ => {
                logo::draw(canvas, view);
                menu::draw(game, canvas, view);
            }
        }
    }

    /// Rivers run along the top of the screen, and roads along the bottom.
    fn lane(&self, row: i32) -> &Lane {
        static MEADOW: Lane = Lane::OPEN_MEADOW;
        match row {
            6 | 9 => &self.river,
            -6 | -9 => &self.road,
            _ => &MEADOW,
        }
    }

    /// Draws the band from its last follower to its leader.
    fn draw_band(&self, levels: &Levels, canvas: &mut Canvas, view: &View) {
        for index in (0..FULL_BAND).rev() {
            let pose = marcher_pose(index + 1, view);
            canvas.sprite("shadow", pose.at);
            standing(
                canvas,
                Instrument::of_follower(index).player_sprite,
                pose.body(),
                1.0,
                pose.squash - 0.14 * levels.of_follower(index),
            );
        }

        let pose = marcher_pose(0, view);
        let name = if pose.is_turned {
            "leader-side"
        } else {
            "leader-down"
        };
        canvas.sprite("shadow", pose.at);
        self.ribbon.draw(RED, canvas, &CAMERA, view.beat());
        standing(canvas, name, pose.body(), LEADER_SCALE, pose.squash);
    }
}

fn visible_area(view: &View) -> Rect {
    CAMERA.visible(view.screen().size())
}

/// The pose of the marcher who is `place` cells behind the leader. All hop one cell to the right on
/// each beat, and come round again from the left.
fn marcher_pose(place: usize, view: &View) -> Pose {
    let place = place as f64;
    // A hop starts early, so that it lands on the beat.
    let beat = view.beat().0 + HOP_BEATS - WAVE_DELAY * place;
    let screen_cells = f64::from((visible_area(view).size().x / CELL).ceil());
    let wanted_loop = screen_cells + CELLS_OFF_SCREEN;
    let loop_cells = wanted_loop.max(SHORTEST_LOOP);

    // The leader starts two cells past the middle of the screen.
    let first_cell = wanted_loop / 2.0 + 2.0;
    let cell_in_loop = (beat.floor() - place + first_cell).rem_euclid(loop_cells);
    let cells_from_middle = cell_in_loop - loop_cells / 2.0;

    let to = vec2(CELL * cells_from_middle as f32, -6.0);
    let progress = beat.rem_euclid(1.0) as f32 / HOP_BEATS as f32;
    Pose::hopping(to - vec2(CELL, 0.0), to, progress, 22.0)
}
