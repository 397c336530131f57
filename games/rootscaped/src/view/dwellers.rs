//! Pools, rocks and bugs.

use super::{Ground, INK, is_distant};
use crate::rules::bugs::{self, Bug, Kind, MARCH, Part};
use crate::rules::earth::{Disc, between};
use jam_engine::prelude::*;
use std::f32::consts::PI;

/// Each stratum's large and small rock, and the half-width and half-height of each in its sprite.
const ROCKS: [[(&str, Vec2); 2]; 5] = [
    [
        ("rock-topsoil-a", vec2(46.0, 39.0)),
        ("rock-topsoil-b", vec2(29.0, 25.0)),
    ],
    [
        ("rock-clay-a", vec2(49.0, 34.0)),
        ("rock-clay-b", vec2(30.0, 22.0)),
    ],
    [
        ("rock-gravel-a", vec2(47.0, 42.0)),
        ("rock-gravel-b", vec2(30.0, 28.0)),
    ],
    [
        ("rock-limestone-a", vec2(49.0, 41.0)),
        ("rock-limestone-b", vec2(30.0, 27.0)),
    ],
    [
        ("rock-cave-a", vec2(45.0, 41.0)),
        ("rock-cave-b", vec2(29.0, 28.0)),
    ],
];
const RED: Color = Color::hex(0xf5343f);

fn in_view<'a>(
    discs: &'a [Disc],
    canvas: &Canvas,
) -> impl Iterator<Item = (usize, Disc)> + use<'a> {
    between(discs, canvas.visible().min.y, canvas.visible().max.y)
        .map(|index| (index, discs[index]))
}

pub fn draw_pools(ground: &Ground, canvas: &mut Canvas) {
    let (run, time) = (ground.run, (ground.time.0 % 3600.0) as f32);
    // How full each is: it drains in a moment, and in Zen wells up again.
    let level = |index: usize| {
        let since = run.drunk[index].map_or(f32::MAX, |drunk| (ground.time - drunk).to_f32());
        let refilled = if run.is_zen || run.drunk[index].is_none() {
            ease::overshoot((since - ground.numbers.water.zen_refill) * 4.0)
        } else {
            0.0
        };
        (1.0 - ease::slow_out(since * 3.0)).max(refilled)
    };
    let far = is_distant(canvas);
    for (index, pool) in in_view(&run.earth.pools, canvas).filter(|_| !far) {
        let breath = 1.0 + 0.08 * (time * 1.7 + index as f32).sin();
        canvas
            .circle(
                ground.place(pool.at),
                2.6 * pool.radius * breath * level(index),
            )
            .soft()
            .color(Color::hex(0x35c4f0).alpha(0.5))
            .additive(true);
    }
    for (index, pool) in in_view(&run.earth.pools, canvas) {
        let (at, level, flip) = (ground.place(pool.at), level(index), index % 2 == 0);
        if level < 1.0 && !far {
            canvas
                .sprite("pool-empty", at)
                .scale(pool.radius / 36.0)
                .flip(flip)
                .alpha(0.8);
        }
        let (name, size) = if index % 3 == 0 {
            ("pool-medium", vec2(50.0, 36.0))
        } else {
            ("pool-small", vec2(38.0, 33.0))
        };
        let slosh = 1.0 + 0.025 * vec2(1.0, -1.0) * (time * 2.3 + index as f32).sin();
        canvas
            .sprite(name, at + vec2(0.0, 0.5 * pool.radius * (1.0 - level)))
            .stretch(pool.radius * level * slosh / size)
            .flip(flip);
        for glint in (0..3).filter(|_| !far) {
            let age = time * 0.5 + ease::scatter([index as i32, glint, 0]);
            let place = at
                + Vec2::from_angle(6.3 * ease::scatter([index as i32, glint, age as i32]))
                    * pool.radius
                    * 1.45;
            canvas
                .sprite("sparkle", place)
                .scale(0.03 * level * ease::arc(age.fract()));
        }
    }
}

pub fn draw_hazards(ground: &Ground, canvas: &mut Canvas) {
    let (run, far) = (ground.run, is_distant(canvas));
    for (index, rock) in in_view(&run.earth.rocks, canvas) {
        let (at, stratum, roll) = (
            ground.place(rock.at),
            ground.numbers.stratum_at(rock.at.y),
            ease::scatter([index as i32, 0, 1]),
        );
        let (name, size) = ROCKS[stratum][usize::from(rock.radius < 1.6)];
        if stratum == 4 && roll < 0.3 && !far {
            canvas
                .circle(at, 3.0 * rock.radius)
                .soft()
                .color(Color::hex(0xc260f2).alpha(0.4))
                .additive(true);
            canvas
                .sprite(
                    ["crystal-a", "crystal-b"][index % 2],
                    at - vec2(0.0, 0.35 * rock.radius),
                )
                .scale(rock.radius / 46.0)
                .rotate(2.0 * roll - 0.3);
        }
        if !far {
            canvas
                .sprite(name, at + vec2(0.15, 0.25))
                .stretch(rock.radius / size)
                .rotate(0.6 * roll - 0.3)
                .color(INK.alpha(0.35));
        }
        canvas
            .sprite(name, at)
            .stretch(rock.radius / size)
            .rotate(0.6 * roll - 0.3)
            .alpha(if far { 0.45 } else { 1.0 });
    }
    let (area, beat) = (canvas.visible(), run.beat_at(ground.time));
    for bug in run.earth.bugs[run.bugs_between(area.min.y - 2.0, area.max.y + 2.0)]
        .iter()
        .filter(|_| !far)
    {
        for end in [-MARCH, MARCH]
            .into_iter()
            .filter(|_| bug.kind == Kind::Ants)
        {
            canvas
                .ellipse(ground.place(bug.home + bug.line() * end), vec2(1.0, 1.15))
                .color(INK.alpha(0.6));
        }
        bug.parts(beat, run.earth.half_width, |part| {
            draw_part(ground, canvas, bug, part, beat)
        });
    }
}

/// A pair of limbs: their sprite, where the left one is joined, in the sprite's pixels, and its angle at rest.
type Limbs = (&'static str, Vec2, f32);

fn draw_part(ground: &Ground, canvas: &mut Canvas, bug: &Bug, part: Part, beat: f32) {
    const BEETLE: [Limbs; 4] = [
        ("beetle-leg", vec2(16.0, -15.0), 0.66),
        ("beetle-leg", vec2(0.0, -15.0), -0.08),
        ("beetle-leg", vec2(-16.0, -15.0), -0.73),
        ("beetle-feeler", vec2(34.0, -7.0), 0.0),
    ];
    const ANT: [Limbs; 4] = [
        ("ant-leg", vec2(6.0, -3.0), 0.56),
        ("ant-leg", vec2(2.0, -3.0), -0.07),
        ("ant-leg", vec2(-2.0, -3.0), -0.7),
        ("ant-feeler", vec2(20.0, -5.0), 0.0),
    ];
    const SEGMENT: [Limbs; 1] = [("centipede-leg", vec2(0.0, -11.0), 0.0)];
    const HEAD: [Limbs; 1] = [("centipede-feeler", vec2(14.0, -9.0), 0.0)];

    let (at, facing) = (
        ground.place(part.body.at),
        part.heading.normalize_or(Vec2::X),
    );
    let (name, scale, limbs, gait): (_, f32, &[Limbs], f32) = match bug.kind {
        Kind::Beetle => ("beetle-body", 0.045, &BEETLE, 4.0 * PI * beat),
        // They come out of one hole and go down the other.
        Kind::Ants => (
            "ant-body",
            0.046 * (MARCH + 0.6 - part.body.at.distance(bug.home)).min(1.0),
            &ANT,
            4.0 * PI * ease::smooth(2.0 * beat.fract() - 1.0),
        ),
        Kind::Centipede if part.index == 0 => ("centipede-head", 0.05, &HEAD, PI * beat),
        Kind::Centipede => (
            if bugs::is_tail(part) {
                "centipede-tail"
            } else {
                "centipede-segment"
            },
            0.05,
            &SEGMENT,
            6.0 * PI * beat - 1.1 * part.index as f32,
        ),
        Kind::Grub => return draw_grub(canvas, bug, at, facing, beat),
    };
    for (pair, &(limb, joint, rest)) in limbs.iter().enumerate() {
        for side in [1.0, -1.0] {
            let swing = 0.3 * (gait + PI * (pair as f32 + f32::from(side < 0.0))).sin();
            let place = at + facing.rotate(joint * vec2(1.0, side)) * scale;
            canvas
                .sprite(limb, place)
                .stretch(vec2(scale, scale * side))
                .rotate(facing.to_angle() + side * (rest + swing));
        }
    }
    canvas
        .sprite(name, at)
        .scale(scale)
        .rotate(facing.to_angle());
}

fn draw_grub(canvas: &mut Canvas, bug: &Bug, at: Vec2, facing: Vec2, beat: f32) {
    let Some(lunge) = bug.awake(beat) else {
        canvas
            .sprite("grub-asleep", at)
            .scale(0.043 * (1.0 + 0.04 * (beat * PI / 2.0 + bug.phase).sin()))
            .flip(bug.side < 0.0);
        return;
    };
    let rage = ease::progress(beat, lunge.woke, lunge.beat);
    if beat < lunge.beat + 0.2 {
        canvas
            .sprite("grub-warning", bug.home)
            .scale(0.05 * ease::overshoot(3.0 * (beat - lunge.woke)))
            .rotate(0.4 * beat);
        canvas
            .line(at, at + lunge.reach)
            .width(2.0)
            .color(RED.alpha(0.12 + 0.2 * rage));
        canvas
            .ring(bug.home + lunge.reach, 2.0 - 0.9 * rage)
            .width(0.14)
            .color(RED);
    }
    // It draws itself in before it strikes.
    let coil = if beat < lunge.beat {
        1.0 - 0.25 * rage
    } else {
        1.0 + 0.35 * ease::arc((beat - lunge.beat) * 1.6)
    };
    canvas
        .sprite("grub-awake", at)
        .stretch(0.04 * vec2(coil, facing.x.signum() / coil.sqrt()))
        .rotate(facing.to_angle());
}
