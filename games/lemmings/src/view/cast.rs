//! The leader, the band and the strays.

use super::scenery::standing;
use super::{CELL, RED, Scene, place};
use crate::actions::Act;
use crate::rules::Cause;
use crate::rules::lane::Kind;
use crate::rules::parade::Follower;
use crate::rules::run::{Run, Stray};
use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// Each follower's instrument, by its place in the order. The layers enter at 2, 4, 7 and 11.
const BAND: [&str; 12] = [
    "band-drum",
    "band-banjo",
    "band-tuba",
    "band-trumpet",
    "band-drum",
    "band-banjo",
    "band-fiddle",
    "band-trumpet",
    "band-tuba",
    "band-fiddle",
    "band-piccolo",
    "band-glockenspiel",
];
const LEADER_SCALE: f32 = 1.2;
/// How long a follower's hop takes, and how much later each cell of the tail starts, in beats.
const HOP: f32 = 0.3;
const RIPPLE: f32 = 0.035;

pub fn instrument(index: usize) -> &'static str {
    BAND[index % BAND.len()]
}

/// A ribbon that streams from a baton. Its points lie in air that blows past, so it flies while the leader stands.
pub struct Ribbon {
    trail: Trail,
    last: Option<(Beats, Vec2)>,
}

impl Default for Ribbon {
    fn default() -> Self {
        Self {
            trail: Trail::ribbon(Self::LIFE),
            last: None,
        }
    }
}

impl Ribbon {
    const LIFE: Beats = Beats(1.7);
    /// How much of the baton's travel the air keeps up with, so that a hop does not pull the loops straight.
    const CARRIED: f32 = 0.7;

    fn wind(beat: Beats) -> Vec2 {
        vec2(-104.0, 30.0) * beat.to_f32()
    }

    fn twirl(beat: Beats) -> Vec2 {
        Vec2::from_angle(-TAU * beat.phase()) * vec2(40.0, 29.0)
    }

    pub fn wave(&mut self, baton: Vec2, beat: Beats) {
        let (from, was_at) = self.last.replace((beat, baton)).unwrap_or((beat, baton));
        if beat < from || beat > from + Self::LIFE {
            return *self = Self::default();
        }
        let steps = ((beat - from).0 * 48.0).ceil();
        for part in (1..=steps as u32).map(|step| f64::from(step) / steps) {
            let beat = from + (beat - from) * part;

            self.trail.push(
                was_at.lerp(baton, part as f32) * (1.0 - Self::CARRIED) + Self::twirl(beat)
                    - Self::wind(beat),
                beat,
            );
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, camera: &Camera, beat: Beats) {
        let mut blown = *camera;
        blown.center -=
            Self::wind(beat) + self.last.map_or(Vec2::ZERO, |last| last.1) * Self::CARRIED;
        canvas.set_camera(&blown);
        for (width, color) in [(16.0, Color::WHITE), (12.5, RED)] {
            canvas
                .trail(&self.trail)
                .width(Width::ribbon(width).swelling(Beats(0.4)))
                .color(color)
                .fade_over(Self::LIFE);
        }
        canvas.set_camera(camera);
        // A cord ties it to the baton.
        if let Some((_, baton)) = self.last.filter(|last| beat < last.0 + Beats(0.1)) {
            canvas
                .line(baton, baton + Self::twirl(beat))
                .width(1.6)
                .color(RED);
        }
    }
}

/// Where someone is in a hop.
#[derive(Clone, Copy)]
pub struct Pose {
    /// On the ground, and how far above it.
    pub at: Vec2,
    pub height: f32,
    pub squash: f32,
    /// Whether they still face the way of the hop.
    pub is_turned: bool,
}

impl Pose {
    /// `progress` goes on past 1, in lengths of the hop.
    pub fn hopping(from: Vec2, to: Vec2, progress: f32, height: f32) -> Self {
        let landed = progress - 1.0;
        let squash = if landed < 0.0 {
            -0.2 * ease::arc(0.25 + 0.75 * progress) * f32::from(progress > 0.0)
        } else {
            0.24 * (-2.6 * landed).exp() * (3.2 * landed).cos()
        };
        let at = from.lerp(to, 1.0 - (1.0 - progress.clamp(0.0, 1.0)).powf(1.6));
        Self {
            at,
            height: height * ease::arc(progress),
            squash: squash * (height / 20.0).min(1.0),
            is_turned: (0.0..1.9).contains(&progress),
        }
    }

    pub fn body(self) -> Vec2 {
        self.at - vec2(0.0, self.height)
    }
}

/// Whoever stands on a log or a pad stands a little higher in the cell.
fn footing(run: &Run, cell: IVec2) -> Vec2 {
    place(cell.as_vec2())
        - vec2(
            0.0,
            if run.board.lane(cell.y).kind().is_water() {
                17.0
            } else {
                4.0
            },
        )
}

pub fn leader_pose(run: &Run, view: &View) -> Pose {
    let motion = run.motion;
    // A hop shows on the very first frame after the press.
    let progress =
        view.since(motion.times[0]) / (motion.times[1] - motion.times[0]).to_f32().max(0.01);
    let progress = if motion.beat < 0 {
        9.0
    } else {
        progress.max(0.12)
    };
    let height = motion
        .act
        .map_or(0.0, |act| if act == Act::Flourish { 16.0 } else { 26.0 });
    let mut pose = Pose::hopping(
        footing(run, motion.from),
        footing(run, motion.landing.cell),
        progress,
        height,
    );
    if let Some(step) = motion
        .act
        .and_then(Act::step)
        .filter(|_| motion.landing.is_blocked)
    {
        pose.at += vec2(step.x as f32, -step.y as f32) * 20.0 * ease::arc(progress);
    }
    pose
}

#[derive(Default)]
pub struct Cast {
    ribbon: Ribbon,
    /// Each follower's offset within its cell, and its scale, which make room for those it shares with.
    spots: Vec<(Vec2, f32)>,
}

impl Cast {
    pub fn update(&mut self, run: &Run, view: &View, beats: f32) {
        if run.end.is_none() {
            self.ribbon.wave(
                leader_pose(run, view).body() + vec2(38.0, -34.0),
                view.beat(),
            );
        }
        let followers = &run.parade.followers;
        self.spots.resize(followers.len(), (Vec2::ZERO, 0.86));
        for (index, (follower, spot)) in followers.iter().zip(&mut self.spots).enumerate() {
            let sharing = |others: &[Follower]| {
                others
                    .iter()
                    .filter(|other| other.cell == follower.cell)
                    .count() as f32
            };
            let (rank, count) = (sharing(&followers[..index]), sharing(followers));
            let turn = Vec2::from_angle(TAU * rank / count);
            let (offset, scale) = match count {
                _ if follower.cell == run.parade.leader() => (
                    Vec2::from_angle(TAU * (rank + 0.25) / count.max(2.0) + 1.9) * vec2(42.0, 20.0)
                        + vec2(0.0, 6.0),
                    0.62,
                ),
                ..=1.0 => (Vec2::ZERO, 1.0),
                _ => (
                    turn.rotate(vec2(1.0, 0.3)) * vec2(16.0, 11.0),
                    if count > 2.0 { 0.68 } else { 0.8 },
                ),
            };
            let part = ease::approach(0.07, beats);
            *spot = (spot.0.lerp(offset, part), spot.1 + (scale - spot.1) * part);
        }
    }

    pub fn draw_row(&self, scene: &Scene, run: &Run, canvas: &mut Canvas, row: i32) {
        for stray in run
            .strays
            .query::<&Stray>()
            .iter()
            .filter(|stray| stray.0.y == row)
        {
            let at = place(stray.0.as_vec2());
            canvas.sprite("shadow", at).scale(0.85);
            standing(
                canvas,
                if scene.beat.rem_euclid(1.0) < 0.5 {
                    "stray"
                } else {
                    "stray-wave"
                },
                at,
                1.0,
                0.12 * scene.bounce,
            );
            canvas
                .sprite("bubble-stray", at + vec2(38.0, -16.0))
                .scale(1.0 + 0.2 * scene.bounce);
        }
        for (index, (follower, &(offset, scale))) in run
            .parade
            .followers
            .iter()
            .zip(&self.spots)
            .enumerate()
            .rev()
        {
            if follower.cell.y == row {
                draw_follower(scene, run, canvas, index, follower, offset, scale);
            }
        }
    }

    pub fn draw_leader(&self, scene: &Scene, run: &Run, canvas: &mut Canvas, camera: &Camera) {
        self.ribbon.draw(canvas, camera, scene.view.beat());
        let pose = leader_pose(run, scene.view);
        if let Some((cause, ended)) = run
            .end
            .filter(|&(cause, ended)| cause != Cause::GaveUp && scene.view.since(ended) > 0.0)
        {
            return draw_end(canvas, cause, pose.at, scene.view.since(ended));
        }
        let name = match run.motion.act.filter(|_| pose.is_turned) {
            Some(Act::Up) => "leader-up",
            Some(Act::Left | Act::Right) => "leader-side",
            Some(Act::Flourish) => "leader-flourish",
            _ if run.hunted_since.is_some()
                || run.end.is_some_and(|end| end.0 != Cause::GaveUp) =>
            {
                "leader-scared"
            }
            _ => "leader-down",
        };
        let flip = pose.is_turned && run.motion.act == Some(Act::Left);
        canvas
            .sprite("shadow", pose.at)
            .scale(1.05 - pose.height / 120.0);
        standing(
            canvas,
            name,
            pose.body(),
            LEADER_SCALE,
            pose.squash + 0.04 * scene.bounce,
        )
        .flip(flip);
        if let Some(since) = run.hunted_since {
            let near = ease::progress(
                (scene.beat - since as f64) as f32,
                0.0,
                scene.numbers.owl.warning.into(),
            );
            let circling =
                Vec2::from_angle((scene.beat * 1.6) as f32) * vec2(130.0, 50.0) * (1.0 - near);
            canvas
                .sprite("owl-shadow", pose.at + circling + vec2(0.0, 10.0))
                .scale(1.0 + 0.9 * near)
                .alpha(0.6 + near);
        }
    }
}

fn draw_follower(
    scene: &Scene,
    run: &Run,
    canvas: &mut Canvas,
    index: usize,
    follower: &Follower,
    offset: Vec2,
    scale: f32,
) {
    let progress = (scene.beats_since(run.tail_moved) - RIPPLE * follower.lag as f32) / HOP;
    let step = follower.cell - follower.from;
    let kind = run.board.lane(follower.cell.y).kind();
    let swims = kind.is_water() && follower.cell != run.parade.leader();
    let spot = |cell: IVec2| if swims { place(cell.as_vec2()) } else { footing(run, cell) } + offset;
    let pose = Pose::hopping(
        spot(follower.from),
        spot(follower.cell),
        progress,
        if step == IVec2::ZERO { 7.0 } else { 20.0 },
    );
    let is_afloat = swims
        && crate::rules::lane::has(
            run.board.ground(follower.cell.y, run.settled.beat).deadly,
            follower.cell.x,
        );
    if is_afloat && progress > 0.8 {
        canvas
            .sprite("follower-swim", pose.at + vec2(0.0, 3.0 * scene.bounce))
            .scale(scale)
            .rotate(0.08 * (scene.beat * 3.1 + index as f64).sin() as f32);
        return;
    }
    let name = match instrument(index) {
        _ if run.flow.is_out_of_step || run.end.is_some() => "follower-worried",
        "band-tuba" if pose.is_turned && step.y > 0 && progress < 1.2 => "band-up-tuba",
        "band-trumpet" if pose.is_turned && step.y > 0 && progress < 1.2 => "band-up-trumpet",
        _ if pose.is_turned && step.y > 0 && progress < 1.2 => "follower-up",
        name => name,
    };
    let (raised, is_warned) = (
        vec2(0.0, if swims { -14.0 } else { 0.0 }),
        run.flow
            .is_warned(run.settled.beat + 1, &scene.numbers.timing),
    );
    let wobble = if is_warned || run.flow.is_out_of_step {
        0.2
    } else {
        0.04
    } * (scene.beat * std::f64::consts::PI + index as f64).sin() as f32;
    canvas
        .sprite("shadow", pose.at + raised + vec2(0.0, 21.0 * (1.0 - scale)))
        .scale(0.9 * scale);
    standing(canvas, name, pose.body() + raised, scale, pose.squash)
        .flip(step.x < 0 || (step.x == 0 && offset.x < -4.0))
        .rotate(wobble);
}

/// The ring on the leader's cell, and the crossing that shows the tail's right of way.
pub fn draw_underfoot(scene: &Scene, run: &Run, canvas: &mut Canvas) {
    let strength = match () {
        () if run.flow.is_out_of_step || run.end.is_some() => 0.0,
        () if run
            .flow
            .is_warned(run.settled.beat + 1, &scene.numbers.timing) =>
        {
            0.55 + 0.35 * (scene.view.time().0 * 12.0).sin() as f32
        }
        () => 1.0,
    };
    let mut last = None;
    for cell in run
        .parade
        .tail()
        .map(|follower| follower.cell)
        .filter(|&cell| last.replace(cell) != Some(cell))
    {
        let (at, kind) = (place(cell.as_vec2()), run.board.lane(cell.y).kind());
        if !matches!(kind, Kind::Meadow | Kind::Railway) {
            canvas
                .ellipse(at, vec2(1.15, 0.85) * CELL)
                .soft()
                .color(Color::hex(0xffe28a).alpha(0.55 * strength))
                .additive(true);
        }
        if kind == Kind::Road {
            canvas.sprite("right-of-way", at).alpha(strength);
        }
    }
    if run.end.is_none() {
        canvas
            .sprite(
                "leader-ring",
                footing(run, run.motion.landing.cell) + vec2(0.0, 2.0),
            )
            .scale(1.05 + 0.1 * scene.bounce);
    }
}

/// The leader, `age` seconds after the end.
fn draw_end(canvas: &mut Canvas, cause: Cause, at: Vec2, age: f32) {
    let flung =
        |speed: Vec2, lasts: f32| speed * age.min(lasts) - vec2(0.0, 90.0 * ease::arc(age / lasts));
    match cause {
        Cause::Traffic | Cause::Train => {
            let body = at + flung(vec2(0.0, CELL / 0.55), 0.55);
            canvas
                .sprite(
                    "leader-hat",
                    at - vec2(0.0, 48.0) + flung(vec2(90.0, 150.0), 0.8),
                )
                .scale(LEADER_SCALE)
                .rotate(10.0 * age.min(0.8));
            canvas
                .sprite("leader-dizzy", body)
                .scale(LEADER_SCALE)
                .rotate(TAU * ease::slow_out(age / 0.55));
            for star in (0..3).map(|star| age * 4.0 + star as f32 * TAU / 3.0) {
                canvas
                    .sprite(
                        "star",
                        body + Vec2::from_angle(star) * vec2(30.0, 9.0) - vec2(0.0, 34.0),
                    )
                    .scale(ease::progress(age, 0.3, 0.6));
            }
        }
        Cause::Water | Cause::Adrift => {
            let at = at
                + vec2(
                    at.x.signum() * 30.0 * age * f32::from(cause == Cause::Adrift),
                    17.0 + 2.5 * (age * 5.0).sin(),
                );
            canvas
                .sprite(
                    "leader-swim",
                    at + vec2(0.0, 14.0 * (1.0 - ease::overshoot(age * 2.0))),
                )
                .scale(LEADER_SCALE)
                .rotate(0.1 * (age * 3.0).sin());
            standing(
                canvas,
                "splash",
                at,
                0.8 + 0.9 * ease::slow_out(age * 3.0),
                0.0,
            )
            .alpha(2.0 - age * 4.0);
        }
        Cause::Ravine => {
            let fallen = ease::progress(age, 0.15, 0.8).powi(2);
            canvas
                .sprite("leader-scared", at + vec2(0.0, 26.0 * fallen))
                .scale(LEADER_SCALE * (1.0 - fallen))
                .rotate(5.0 * fallen)
                .color(Color::WHITE.mix(super::SHADE, fallen));
            canvas
                .sprite(
                    "leader-hat",
                    at + vec2(14.0 * (age * 4.0).sin(), 34.0 * age.min(1.6) - 52.0),
                )
                .rotate(0.4 * (age * 4.0).cos())
                .alpha(2.5 * (1.6 - age));
        }
        Cause::Owl | Cause::GaveUp => {
            let flight = (age - 0.3) * 2.6;
            let owl = at + vec2(-300.0 * flight, -58.0 - 330.0 * flight * flight);
            canvas
                .sprite(
                    "leader-scared",
                    if flight > 0.0 {
                        owl + vec2(0.0, 58.0)
                    } else {
                        at
                    },
                )
                .scale(LEADER_SCALE)
                .rotate(-0.3 * flight.max(0.0));
            canvas
                .sprite("owl", owl)
                .scale(1.5)
                .stretch(vec2(1.0, 1.0 + 0.12 * (age * 22.0).sin()));
        }
    }
}
