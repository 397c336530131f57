//! Traffic, logs, trains, lily pads and planks.
//!
//! Each step ends on its beat. Whatever would touch the parade waits until that beat is settled, so the picture
//! never shows a fate that a late hit could still change.

use super::country::pick;
use super::ground::strip;
use super::scenery::standing;
use super::{CELL, RED, Scene, place};
use crate::rules::lane::{
    COLUMNS, Cells, Footholds, Item, Lane, Stream, TRAIN_WARNING, Vehicle, bears, has,
};
use crate::rules::parade::Parade;
use jam_engine::prelude::*;

/// How long a step takes, and how long one takes that had to wait, in beats.
const STEP: f64 = 0.34;
const HURRIED: f64 = 0.2;
const TRAIN_CARS: i32 = 13;

impl Scene<'_> {
    /// The beat whose step is under way, or was the last.
    fn step_beat(&self) -> i64 {
        (self.beat + STEP).floor() as i64
    }

    /// The parade as it stood before `beat`, if that is being settled or was the last to be.
    fn parade_before(&self, beat: i64) -> Option<&Parade> {
        let run = self.run?;
        match beat - run.settled.beat {
            0 => Some(&run.settled.before),
            1 if run.end.is_none() => Some(&run.parade),
            _ => None,
        }
    }

    fn parade_cells(&self, row: i32, beat: i64) -> Cells {
        let leader = |parade: &Parade| {
            if parade.leader().y == row {
                1 << parade.leader().x.clamp(0, COLUMNS)
            } else {
                0
            }
        };
        self.parade_before(beat)
            .map_or(0, |parade| parade.tail_cells(row) | leader(parade))
    }

    /// How far the step of `beat` has got. One that `waits` starts when the beat is settled, or already at the
    /// press if it waits only `for_leader`.
    fn progress(&self, beat: i64, waits: bool, for_leader: bool) -> f32 {
        let due = beat as f64 - STEP;
        let Some(run) = self.run.filter(|_| waits) else {
            return ease::smooth(((self.beat - due) / STEP) as f32);
        };
        let released = match () {
            () if for_leader && run.motion.beat == beat => {
                run.motion.times[0].min(if run.settled.beat == beat {
                    run.settled.time
                } else {
                    run.motion.times[0]
                })
            }
            () if run.settled.beat >= beat => run.settled.time,
            () => return 0.0,
        };
        let start = self.view.tempo().beat_at(released).0.max(due);
        ease::smooth(((self.beat - start) / (beat as f64 - start).max(HURRIED)) as f32)
    }

    fn margin(&self) -> i32 {
        -self.columns().start() + 3
    }

    /// Where the middle of an item is when its step has got to `progress`.
    fn item_place(&self, stream: &Stream, item: Item, row: i32, progress: f32) -> Vec2 {
        let along = item.from as f32 + (item.to - item.from) as f32 * progress
            - (item.length - 1) as f32 / 2.0;
        place(vec2(
            stream.mirror(0) as f32 + stream.direction as f32 * along,
            row as f32,
        ))
    }

    /// Shows where an item will go on the coming beat.
    fn foretell(&self, canvas: &mut Canvas, name: &str, stream: &Stream, item: Item, at: Vec2) {
        let coming = self.step_beat() + 1;
        let strength = ease::progress((self.beat - coming as f64) as f32, -0.95, -0.7);
        for ahead in (1..=stream.stride).filter(|_| stream.steps_on(coming)) {
            let x = stream.direction as f32
                * CELL
                * ((item.length - 1) as f32 / 2.0 + ahead as f32 - 0.1 * (1.0 - strength));
            canvas
                .sprite(name, at + vec2(x, 6.0))
                .flip(stream.direction < 0)
                .alpha(strength);
        }
    }
}

pub fn draw_flat(scene: &Scene, canvas: &mut Canvas, row: i32) {
    match (scene.lanes)(row) {
        Lane::Logs(stream) => logs(scene, canvas, stream, row),
        Lane::Pads(holds) => footholds(scene, canvas, holds, row, false),
        Lane::Cliff(holds) => footholds(scene, canvas, holds, row, true),
        &Lane::Railway {
            direction,
            period,
            phase,
        } => train_warning(
            scene,
            canvas,
            row,
            direction,
            train_time(scene, period, phase).1,
        ),
        Lane::Meadow { .. } | Lane::Road(..) => {}
    }
}

pub fn draw_standing(scene: &Scene, canvas: &mut Canvas, row: i32) {
    match (scene.lanes)(row) {
        Lane::Road(vehicle, stream) => traffic(scene, canvas, *vehicle, stream, row),
        &Lane::Railway {
            direction,
            period,
            phase,
        } => train(
            scene,
            canvas,
            row,
            direction,
            train_time(scene, period, phase),
        ),
        _ => {}
    }
}

fn logs(scene: &Scene, canvas: &mut Canvas, stream: &Stream, row: i32) {
    let (beat, light) = (scene.step_beat(), scene.country(row).light);
    let progress = scene.progress(
        beat,
        scene
            .parade_before(beat)
            .is_some_and(|parade| parade.leader().y == row),
        true,
    );
    for item in stream.items(beat, scene.margin()) {
        let at =
            scene.item_place(stream, item, row, progress) + vec2(0.0, 5.0 + 1.5 * scene.bounce);
        canvas
            .sprite(if item.length == 2 { "log-2" } else { "log-3" }, at)
            .color(light);
        scene.foretell(
            canvas,
            "next-drift",
            stream,
            item,
            at - vec2(10.0 * stream.direction as f32, 4.0),
        );
    }
}

fn footholds(scene: &Scene, canvas: &mut Canvas, holds: &Footholds, row: i32, are_planks: bool) {
    let (beat, light) = (scene.step_beat(), scene.country(row).light);
    let under_tail = scene
        .run
        .filter(|run| are_planks && !run.flow.is_out_of_step)
        .map_or(0, |run| run.parade.tail_cells(row));
    for (column, &hold) in (0..).zip(holds).filter(|&(_, &hold)| hold != 0) {
        let is_held = has(under_tail, column);
        let waits = has(scene.parade_cells(row, beat), column) && !bears(hold, beat);
        let [before, after] = [beat - 1, beat].map(|beat| f32::from(is_held || bears(hold, beat)));
        let up = before + (after - before) * scene.progress(beat, waits, !are_planks);
        // A beat ahead, one that will give way trembles and darkens, and one that will return stirs.
        let warning = ease::progress((scene.beat - beat as f64) as f32, 0.0, 0.3)
            * f32::from(!is_held && bears(hold, beat) != bears(hold, beat + 1));
        let tremble = if scene.view.reduced_motion() {
            0.0
        } else {
            warning * (scene.beat * 28.0).sin() as f32
        };
        let at = place(ivec2(column, row).as_vec2());
        if are_planks {
            let color = light.mix(Color::hex(0xff7a66), 0.75 * warning * up);
            canvas
                .sprite("plank-folded", at)
                .rotate(0.05 * tremble)
                .color(light)
                .alpha(2.0 - 2.0 * up);
            let length = 0.42 + 0.58 * up;
            canvas
                .sprite("plank", at + vec2(1.5 * tremble, 33.0 * (length - 1.0)))
                .stretch(vec2(1.0, length))
                .color(color)
                .alpha(2.0 * up);
        } else {
            let (at, color) = (
                at + vec2(0.0, 5.0),
                light.mix(Color::hex(0x5fa8c8), 0.7 * warning),
            );
            canvas
                .sprite("lily-pad-dipped", at)
                .scale(1.0 + 0.15 * warning * (1.0 - up))
                .color(light)
                .alpha((1.0 - up).max(0.8 * warning));
            canvas
                .sprite("lily-pad", at)
                .scale(0.7 + 0.3 * up - 0.12 * warning)
                .rotate(0.1 * tremble)
                .color(color)
                .alpha(up);
            if hold == 0b1111 {
                canvas
                    .sprite("lily-flower", at + vec2(-15.0, -14.0))
                    .scale(1.0 + 0.12 * scene.bounce)
                    .color(light);
            }
        }
    }
}

fn traffic(scene: &Scene, canvas: &mut Canvas, vehicle: Vehicle, stream: &Stream, row: i32) {
    let (beat, country, facing) = (
        scene.step_beat(),
        scene.country(row),
        stream.direction as f32,
    );
    let waiting = stream
        .first_to_reach(beat, scene.parade_cells(row, beat))
        .map_or(i64::MAX, |item| item.number);
    let is_alone = scene
        .parade_before(beat)
        .is_some_and(|parade| parade.followers.is_empty());
    let braking = stream
        .brakes
        .iter()
        .rfind(|brake| beat - brake.1 <= stream.period);
    let revs = scene.run.is_some_and(|run| {
        run.end.is_none()
            && (run.flow.is_out_of_step || run.flow.is_warned(beat, &scene.numbers.timing))
    });
    for item in stream.items(beat, scene.margin()) {
        let progress = scene.progress(beat, item.number >= waiting, is_alone);
        let is_braking = braking.is_some_and(|brake| brake.0 == item.number)
            && (item.from == item.to || progress == 0.0);
        let mut at = scene.item_place(stream, item, row, progress);
        let rushing = if item.from == item.to {
            0.0
        } else {
            ease::arc(progress)
        };
        if item.number == waiting && progress == 0.0 {
            at.x += facing * 5.0 * scene.progress(beat, false, false);
        }
        if !is_braking && braking.is_none_or(|brake| item.number < brake.0) {
            scene.foretell(canvas, "next-move", stream, item, at);
        }
        if revs && !scene.view.reduced_motion() {
            at.y += 1.3 * (scene.beat * 40.0 + item.number as f64).sin() as f32;
        }
        let (nose, tail) = (
            at + vec2(facing * (32.0 * item.length as f32 - 4.0), 8.0),
            at - vec2(facing * 32.0 * item.length as f32, -18.0),
        );
        if country.is_dark {
            canvas
                .ellipse(nose + vec2(facing * 24.0, 4.0), vec2(46.0, 22.0))
                .soft()
                .color(Color::hex(0xffd98a).alpha(0.6))
                .additive(true);
        }
        let name = match vehicle {
            Vehicle::Car => pick(
                &["car", "car-rose", "car-plum"],
                [item.number as i32, row, 0],
            ),
            Vehicle::Lorry => "lorry",
            Vehicle::Scooter => "scooter",
        };
        let lean = if is_braking {
            0.15 - 0.05 * scene.bounce
        } else {
            -0.09 * rushing
        } / item.length as f32;
        canvas
            .sprite("shadow", at)
            .stretch(vec2(item.length as f32 * 1.05, 1.0));
        standing(canvas, name, at, 1.0, 0.07 * scene.bounce)
            .flip(facing < 0.0)
            .rotate(facing * lean);
        if is_braking {
            canvas
                .circle(tail - vec2(0.0, 16.0), 22.0)
                .soft()
                .color(RED);
            canvas
                .sprite("bubble-brake", nose - vec2(facing * 22.0, 52.0))
                .scale(1.0 + 0.15 * scene.bounce);
        }
        if is_braking || revs || rushing > 0.0 {
            canvas.sprite("puff", tail).scale(if is_braking || revs {
                0.45 + 0.15 * scene.bounce
            } else {
                0.4 * rushing
            });
        }
    }
}

/// The beat of the train that is nearest in time, and how many beats past it the moment shown is.
fn train_time(scene: &Scene, period: i64, phase: i64) -> (i64, f32) {
    let beat = phase + period * ((scene.beat - phase as f64 - 4.0) / period as f64).ceil() as i64;
    (beat, (scene.beat - beat as f64) as f32)
}

fn train_warning(scene: &Scene, canvas: &mut Canvas, row: i32, direction: i32, past: f32) {
    let urgency =
        ease::progress(past, -TRAIN_WARNING as f32, 0.0) * (1.0 - ease::progress(past, 1.2, 1.7));
    if urgency > 0.0 {
        canvas
            .rect(strip(scene, row, -28.0, 32.0))
            .color(RED.alpha(0.1 + 0.35 * urgency));
        // One pair of arrows for each beat that is left, in the last bar.
        for arrow in (0..(-past).ceil() as i32).filter(|_| past >= -4.0) {
            let x = -direction as f32 * CELL * (4.5 - 1.2 * arrow as f32);
            canvas
                .sprite("next-move", vec2(x, 4.0 - CELL * row as f32))
                .scale(1.1 + 0.2 * scene.bounce)
                .flip(direction < 0);
        }
    }
}

fn train(scene: &Scene, canvas: &mut Canvas, row: i32, direction: i32, (beat, past): (i64, f32)) {
    let (facing, y) = (direction as f32, -CELL * row as f32);
    // How far its nose is past the board's upstream edge, in cells: it crosses in the step before its beat.
    let mut nose = match past {
        ..-0.4 => (past + 0.4) * 12.0,
        ..0.0 => (past + 0.4) / 0.4 * COLUMNS as f32,
        _ => COLUMNS as f32 + 15.5 * past,
    };
    let cells = scene.parade_cells(row, beat);
    if let Some(first) = (0..COLUMNS).find(|&along| {
        has(
            cells,
            if direction > 0 {
                along
            } else {
                COLUMNS - 1 - along
            },
        )
    }) {
        let edge = first as f32;
        nose = nose.min(edge + (nose - edge) * scene.progress(beat, true, false));
    }
    for car in 0..TRAIN_CARS {
        let at = vec2(
            facing * CELL * (nose - 1.0 - 2.0 * car as f32 - COLUMNS as f32 / 2.0),
            y - 2.0,
        );
        let name = if car == 0 {
            "train-engine"
        } else {
            ["train-wagon", "train-carriage"][car as usize % 2]
        };
        canvas.sprite(name, at).flip(direction < 0);
        for puff in (0..4).filter(|_| car == 0).map(|puff| puff as f32) {
            canvas
                .sprite(
                    "puff",
                    at + vec2(facing * (26.0 - 44.0 * puff), -48.0 - 7.0 * puff),
                )
                .scale(0.55 + 0.16 * puff)
                .alpha(1.0 - 0.2 * puff);
        }
    }
    let is_lit = (-TRAIN_WARNING as f32..1.6).contains(&past);
    for side in [-1.0, 1.0] {
        let at = vec2(side * (super::HALF_BOARD - 14.0), y + 22.0);
        standing(
            canvas,
            if is_lit { "signal-on" } else { "signal-off" },
            at,
            1.0,
            0.0,
        )
        .flip(scene.beat.rem_euclid(2.0) < 1.0);
    }
}
