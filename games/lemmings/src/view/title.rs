//! The title: the whole band marches past, over the choice of mode.

use super::cast::{Pose, Ribbon, instrument};
use super::panels::{button, card};
use super::scenery::standing;
use super::{CELL, CREAM, INK, LEMON, RED, SHOWN, Scene, WOOD};
use crate::actions::Act;
use crate::rules::lane::{Lane, Stream, Vehicle};
use crate::rules::{Lemmings, Mode, best_name};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

const CAMERA: Camera = Camera::new(Vec2::ZERO, SHOWN);
const BAND: usize = 12;

pub struct Title {
    ribbon: Ribbon,
    /// A meadow, a river and a road.
    lanes: [Lane; 3],
}

impl Default for Title {
    fn default() -> Self {
        let stream = |direction, period, items: &[(i32, i32)]| Stream {
            direction,
            stride: 1,
            period,
            phase: 0,
            items: items.to_vec(),
            ring: 12,
            brakes: Vec::new(),
        };
        let lanes = [
            Lane::Meadow { blocked: 0 },
            Lane::Logs(stream(1, 2, &[(0, 3), (6, 2)])),
            Lane::Road(Vehicle::Car, stream(-1, 1, &[(0, 1), (5, 1)])),
        ];
        Self {
            ribbon: Ribbon::default(),
            lanes,
        }
    }
}

/// Where the leader, who is 0, or a follower is. They hop a cell a beat, and come round again.
fn pose(marcher: usize, view: &View) -> Pose {
    let beat = view.beat().0 + 0.3 - 0.02 * marcher as f64;
    let lap =
        (CAMERA.visible(view.screen().size()).size().x / CELL).ceil() as f64 + BAND as f64 / 3.0;
    let column = (beat.floor() - marcher as f64 + lap / 2.0 + 2.0).rem_euclid(lap.max(16.0))
        - lap.max(16.0) / 2.0;
    let to = vec2(CELL * column as f32, -6.0);
    Pose::hopping(
        to - vec2(CELL, 0.0),
        to,
        beat.rem_euclid(1.0) as f32 / 0.3,
        22.0,
    )
}

impl Title {
    pub fn update(&mut self, view: &View) {
        let leader = pose(0, view);
        if leader.at.x < CAMERA.visible(view.screen().size()).min.x - CELL {
            self.ribbon = Ribbon::default();
        }
        self.ribbon
            .wave(leader.body() + vec2(38.0, -34.0), view.beat());
    }

    pub fn draw(&self, game: &Lemmings, numbers: &Numbers, canvas: &mut Canvas, view: &View) {
        canvas.set_camera(&CAMERA);
        let lanes = |row: i32| {
            &self.lanes[usize::from(row == 6 || row == 9) + 2 * usize::from(row == -6 || row == -9)]
        };
        let scene = Scene::new(&lanes, None, numbers, view, canvas.visible());
        scene.draw(
            canvas,
            |_| {},
            |canvas, row| {
                for marcher in (0..=BAND).rev().filter(|_| row == -1) {
                    let pose = pose(marcher, view);
                    canvas.sprite("shadow", pose.at);
                    match marcher.checked_sub(1) {
                        Some(index) => drop(standing(
                            canvas,
                            instrument(index),
                            pose.body(),
                            1.0,
                            pose.squash,
                        )),
                        None => {
                            self.ribbon.draw(canvas, &CAMERA, view.beat());
                            standing(
                                canvas,
                                if pose.is_turned {
                                    "leader-side"
                                } else {
                                    "leader-down"
                                },
                                pose.body(),
                                1.2,
                                pose.squash,
                            );
                        }
                    }
                }
            },
        );

        canvas.set_camera(&Camera::SCREEN);
        draw_name(canvas, view, scene.bounce);
        for (index, mode) in Mode::ALL.into_iter().enumerate() {
            draw_card(
                game,
                mode,
                canvas,
                view,
                vec2(224.0 * (index as f32 - 1.0), 118.0),
            );
        }
        let label = if game.mode == Mode::OwnSong && view.context().song(OWN_SONG).is_none() {
            "Choose"
        } else {
            "Play"
        };
        button(
            canvas,
            view,
            Rect::centered(vec2(0.0, 238.0), vec2(280.0, 66.0) + 6.0 * scene.bounce),
            Act::Flourish,
            label,
            RED,
        );
        let [left, right] = [Act::Left, Act::Right].map(|act| view.prompt(act).unwrap_or(""));
        let menu = if view.device() == Device::Gamepad {
            "Start"
        } else {
            "Esc"
        };
        if view.device() != Device::Touch {
            canvas
                .text(
                    Anchor::Bottom,
                    format_args!("{left} / {right}: mode     {menu}: options"),
                )
                .size(19.0)
                .color(CREAM)
                .backdrop(INK.alpha(0.85));
        }
    }
}

/// Each letter hops in its turn.
fn draw_name(canvas: &mut Canvas, view: &View, bounce: f32) {
    canvas
        .text(vec2(0.0, -252.0), "When Life Gives You")
        .font("black")
        .size(50.0)
        .color(CREAM)
        .outline(8.0, INK);
    let mut x = -canvas
        .text(Vec2::ZERO, "Lemmings")
        .font("black")
        .size(128.0)
        .measure()
        .size()
        .x
        / 2.0;
    let letters = "Lemmings".chars().enumerate().map(|(index, letter)| {
        let width = canvas
            .text(Vec2::ZERO, letter)
            .font("black")
            .size(128.0)
            .measure()
            .size()
            .x;
        let turn = (view.beat().0 - index as f64 / 4.0).rem_euclid(4.0) as f32;
        x += width;
        (
            letter,
            vec2(
                x - width / 2.0,
                -162.0
                    - if view.reduced_motion() {
                        0.0
                    } else {
                        14.0 * ease::arc(turn * 1.5)
                    },
            ),
        )
    });
    let mut placed = [(' ', Vec2::ZERO); 8];
    placed
        .iter_mut()
        .zip(letters)
        .for_each(|(slot, letter)| *slot = letter);
    for (offset, color, outline) in [(8.0, INK, 12.0), (0.0, INK, 12.0), (0.0, LEMON, 0.5)] {
        placed.iter().for_each(|&(letter, at)| {
            drop(
                canvas
                    .text(at + vec2(0.0, offset), letter)
                    .font("black")
                    .size(128.0)
                    .color(color)
                    .outline(outline, color),
            )
        });
    }
    for side in [-1.0, 1.0] {
        canvas
            .sprite("lemon-big", vec2(side * 296.0, -256.0))
            .scale(1.0 + 0.1 * bounce)
            .rotate(0.3 * side);
    }
}

fn draw_card(game: &Lemmings, mode: Mode, canvas: &mut Canvas, view: &View, at: Vec2) {
    let is_chosen = game.mode == mode;
    let area = Rect::centered(
        at - vec2(0.0, 6.0 * f32::from(is_chosen)),
        vec2(204.0, 128.0) + 10.0 * f32::from(is_chosen),
    );
    view.button(area, Act::Card(mode as u8));
    card(
        canvas,
        area,
        if is_chosen {
            Color::hex(0xfff07a)
        } else {
            CREAM
        },
    );
    let (name, icon) = [
        ("Parade", "drum"),
        ("Practice", "beat-marker"),
        ("Own song", "note"),
    ][mode as usize];
    canvas
        .sprite(icon, area.center() - vec2(0.0, 36.0))
        .scale(0.9);
    canvas
        .text(area.center() + vec2(0.0, 6.0), name)
        .font("black")
        .size(31.0)
        .color(INK);
    let mut note = |text: std::fmt::Arguments| {
        drop(
            canvas
                .text(area.center() + vec2(0.0, 40.0), text)
                .size(18.0)
                .fit(184.0)
                .color(WOOD),
        )
    };
    let [up, down] = [Act::Up, Act::Down].map(|act| view.prompt(act).unwrap_or(""));
    match (mode, view.context().song(OWN_SONG)) {
        (Mode::Parade, _) if view.best("rows") > 0.0 => {
            note(format_args!("best {} rows", view.best("rows")))
        }
        (Mode::Parade, _) => note(format_args!("one hop a beat")),
        (Mode::Practice, _) if is_chosen => {
            note(format_args!("{:.1}×   {up} / {down}", game.speed))
        }
        (Mode::Practice, _) => note(format_args!("nothing ends it")),
        (Mode::OwnSong, Some(_)) if is_chosen && view.beat().0.rem_euclid(8.0) >= 4.0 => {
            note(format_args!("{down}: another song"))
        }
        (Mode::OwnSong, Some(song)) => note(format_args!(
            "{}: best {}",
            song.title,
            view.best(&best_name("rows", &song.identity))
        )),
        (Mode::OwnSong, None) => note(format_args!("any audio file")),
    }
}
