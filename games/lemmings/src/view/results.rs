//! The card at the end of a run.

use super::panels::{Grouped, button, card, figure};
use super::{CREAM, INK, LEMON, RED, WOOD};
use crate::actions::Act;
use crate::rules::flow::{BAR_MS, BARS, Flow};
use crate::rules::{Cause, Playing};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Seconds from the end until the card comes, in which the end itself can be seen.
pub const DELAY: f32 = 1.1;

/// `bests` are the best rows and points before the run, and now.
pub fn draw(playing: &Playing, bests: [[f64; 2]; 2], shown: f32, canvas: &mut Canvas, view: &View) {
    let run = &playing.run;
    canvas.rect(canvas.visible()).color(INK.alpha(0.45 * shown));
    let drop = if view.reduced_motion() {
        0.0
    } else {
        90.0 * (1.0 - ease::overshoot(shown))
    };
    let at = |x: f32, y: f32| vec2(x, y + drop);
    canvas.set_opacity(shown);
    card(
        canvas,
        Rect::new(at(-320.0, -322.0), at(320.0, 236.0)),
        CREAM,
    );
    let headline = match run.end.map_or(Cause::GaveUp, |end| end.0) {
        Cause::Traffic => "Bowled over by the traffic",
        Cause::Train => "Caught by the train",
        Cause::Water => "Into the drink",
        Cause::Adrift => "Carried off downstream",
        Cause::Ravine => "Over the edge, as the stories say",
        Cause::Owl => "Carried off by the owl",
        Cause::GaveUp => "The band takes a bow",
    };
    canvas
        .text(at(0.0, -282.0), headline)
        .font("black")
        .size(31.0)
        .color(RED);
    figure(
        canvas,
        at(0.0, -150.0),
        run.rows,
        128.0,
        INK,
        if run.rows == 1 { "row" } else { "rows" },
    );
    if let Some(what) = (0..2).find(|&what| bests[1][what] > bests[0][what]) {
        let swell = if view.reduced_motion() {
            0.0
        } else {
            view.beat().pulse()
        };
        canvas
            .sprite("trophy", at(236.0, -208.0))
            .scale(1.5 + 0.12 * swell)
            .rotate(0.12);
        let text = ["New best!", "Best points!"][what];
        canvas
            .text(at(232.0, -148.0), text)
            .font("black")
            .size(27.0)
            .rotate(-0.1)
            .color(LEMON)
            .outline(5.0, INK);
    } else if bests[1][0] > 0.0 {
        canvas
            .text(at(236.0, -186.0), format_args!("best\n{}", bests[1][0]))
            .size(25.0)
            .color(WOOD);
    }
    super::scenery::standing(
        canvas,
        if bests[1] > bests[0] {
            "leader-flourish"
        } else {
            "leader-down"
        },
        at(-236.0, -166.0),
        1.35,
        0.0,
    );
    let stats = [
        (run.points, "points"),
        (run.longest_parade as u32 + 1, "longest parade"),
        (run.flow.longest_combo, "longest combo"),
    ];
    for ((value, label), x) in stats.into_iter().zip([-200.0, 0.0, 200.0]) {
        canvas
            .text(at(x, -96.0), Grouped(value))
            .font("black")
            .size(38.0)
            .fit(180.0)
            .color(INK);
        canvas.text(at(x, -62.0), label).size(20.0).color(WOOD);
    }
    histogram(
        &run.flow,
        canvas,
        view,
        Rect::new(at(-272.0, -26.0), at(272.0, 96.0)),
    );

    if let Some(error) = run.flow.steady_error_ms() {
        let way = if error > 0 { "late" } else { "early" };
        canvas
            .text(
                at(-284.0, 184.0),
                format_args!(
                    "You are steadily {} ms {way}.\nIt may be your speakers.",
                    error.abs()
                ),
            )
            .align(Anchor::Left)
            .size(20.0)
            .color(RED);
        button(
            canvas,
            view,
            Rect::new(at(70.0, 158.0), at(290.0, 210.0)),
            Act::Calibrate,
            "Calibrate",
            LEMON,
        );
    }
    let y = if run.flow.steady_error_ms().is_some() {
        142.0
    } else {
        186.0
    };
    canvas
        .text(at(0.0, y), format_args!("seed {}", run.seed))
        .size(if y < 150.0 { 16.0 } else { 22.0 })
        .color(WOOD.alpha(0.8));
    button(
        canvas,
        view,
        Rect::new(at(-320.0, 258.0), at(-80.0, 322.0)),
        Act::Flourish,
        "Again",
        RED,
    );
    button(
        canvas,
        view,
        Rect::new(at(-64.0, 262.0), at(156.0, 318.0)),
        Act::SameSeed,
        "Same seed",
        CREAM,
    );
    button(
        canvas,
        view,
        Rect::new(at(172.0, 262.0), at(320.0, 318.0)),
        Act::Title,
        "Title",
        CREAM,
    );
    canvas.set_opacity(1.0);
}

fn histogram(flow: &Flow, canvas: &mut Canvas, view: &View, area: Rect) {
    let (most, width) = (
        flow.histogram.iter().max().map_or(1, |&most| most.max(1)),
        area.size().x / BARS as f32,
    );
    let (windows, map) = (
        view.tuning::<Numbers>().timing.windows(),
        TempoMap::default(),
    );
    canvas
        .rect(area.grown(8.0))
        .rounded(12.0)
        .color(WOOD.alpha(0.09));
    for (bar, &count) in flow.histogram.iter().enumerate() {
        let error = Seconds::from_millis((bar as f64 - (BARS / 2) as f64) * BAR_MS);
        let color = [0xff9088, 0xd9b98a, 0x22c3b4, 0xffb81f]
            [windows.grade(Timing::new(&map, error, Beats(0.0))) as usize];
        let foot = vec2(area.min.x + width * (bar as f32 + 0.5), area.max.y);
        let size = vec2(
            width - 5.0,
            4.0 + (area.size().y - 4.0) * count as f32 / most as f32,
        );
        canvas
            .rect(Anchor::Bottom.rect(foot, size))
            .rounded(4.0)
            .color(Color::hex(color));
    }
    for (anchor, label) in [
        (Anchor::BottomLeft, "early"),
        (Anchor::Bottom, "on the beat"),
        (Anchor::BottomRight, "late"),
    ] {
        canvas
            .text(anchor.of(area) + vec2(0.0, 29.0), label)
            .align(anchor)
            .size(18.0)
            .color(WOOD);
    }
}
