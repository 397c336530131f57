//! The score, the band, the drum and the hints.

use super::panels::{Grouped, card, figure};
use super::{CREAM, INK, LEMON, RED, WOOD, country};
use crate::actions::Act;
use crate::rules::Playing;
use crate::rules::lane::Kind;
use crate::rules::soundtrack::COUNT_IN;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Each instrument's picture, and the layer that it plays in.
const INSTRUMENTS: [(&str, &str); 7] = [
    ("drum", "drums"),
    ("tuba", "tuba"),
    ("banjo", "banjo"),
    ("trumpet", "trumpet"),
    ("fiddle", "fiddle"),
    ("piccolo", "piccolo"),
    ("glockenspiel", "piccolo"),
];

pub fn draw(playing: &Playing, numbers: &Numbers, canvas: &mut Canvas, view: &View) {
    let (run, screen) = (&playing.run, canvas.visible().grown(-24.0));
    let pulse = if view.reduced_motion() {
        0.0
    } else {
        view.beat().pulse()
    };
    let score = Anchor::TopLeft.rect(screen.min, vec2(208.0, 116.0));
    card(canvas, score, CREAM);
    let size = 77.0 - 11.0 * run.rows.max(10).ilog10() as f32;
    figure(
        canvas,
        score.center() + vec2(0.0, 12.0),
        run.rows,
        size,
        INK,
        "rows",
    );
    canvas
        .text(
            score.center() + vec2(0.0, 35.0),
            format_args!("{} points", Grouped(run.points)),
        )
        .size(20.0)
        .fit(180.0)
        .color(WOOD);

    // In a tall window the drum leaves no room beside it, so the lower cards go to the top.
    let is_tall = screen.size().x < 900.0;
    let band = if is_tall {
        Anchor::TopLeft.rect(screen.min + vec2(0.0, 136.0), vec2(208.0, 126.0))
    } else {
        Anchor::BottomLeft.rect(Anchor::BottomLeft.of(screen), vec2(208.0, 126.0))
    };
    draw_band(playing, canvas, view, band, pulse);
    let combo = if is_tall {
        Anchor::TopRight.rect(
            Anchor::TopRight.of(screen) + vec2(0.0, 76.0),
            vec2(208.0, 126.0),
        )
    } else {
        Anchor::BottomRight.rect(screen.max, vec2(208.0, 126.0))
    };
    card(canvas, combo, CREAM);
    let color = if run.flow.combo > 0 {
        RED
    } else {
        WOOD.alpha(0.5)
    };
    figure(
        canvas,
        combo.center() + vec2(0.0, 2.0),
        run.flow.combo,
        if run.flow.combo > 99 { 48.0 } else { 60.0 },
        color,
        "combo",
    );
    canvas
        .line(
            combo.center() + vec2(-84.0, 17.0),
            combo.center() + vec2(84.0, 17.0),
        )
        .width(2.0)
        .color(WOOD.alpha(0.2));
    canvas
        .text(
            combo.center() + vec2(-80.0, 40.0),
            if run.is_practice { "practice" } else { "speed" },
        )
        .align(Anchor::Left)
        .size(23.0)
        .color(WOOD);
    let speed = view.tempo().speed_at(view.time());
    canvas
        .text(
            combo.center() + vec2(80.0, 40.0),
            format_args!("{speed:.1}×"),
        )
        .align(Anchor::Right)
        .font("black")
        .size(29.0)
        .color(INK);

    let drum = Anchor::Bottom.of(screen) - vec2(0.0, if is_tall { 70.0 } else { 26.0 });
    draw_drum(playing, canvas, view, drum, pulse);
    if run.end.is_none() {
        draw_notice(playing, numbers, canvas, view, drum - vec2(0.0, 92.0));
        draw_count_in(canvas, view);
    }
}

fn draw_band(playing: &Playing, canvas: &mut Canvas, view: &View, area: Rect, pulse: f32) {
    card(canvas, area, CREAM);
    let followers = playing.run.parade.followers.len();
    canvas
        .text(
            Anchor::Top.of(area) + vec2(0.0, 21.0),
            format_args!("band of {}", followers + 1),
        )
        .size(22.0)
        .color(WOOD);
    for (index, (name, layer)) in INSTRUMENTS.into_iter().enumerate() {
        let plays = if playing.soundtrack.is_own_song {
            followers >= [0, 0, 2, 4, 7, 11, 11][index]
        } else {
            view.context().layers().any(|on| on == layer) || index < 2
        };
        let at = area.center()
            + if index < 4 {
                vec2(47.0 * index as f32 - 71.0, -5.0)
            } else {
                vec2(52.0 * index as f32 - 260.0, 36.0)
            };
        canvas
            .sprite(name, at)
            .scale(0.8 + 0.1 * pulse * f32::from(plays))
            .alpha(if plays { 1.0 } else { 0.25 });
    }
}

/// Markers meet on the drum at each beat, so that the beat can be seen coming.
fn draw_drum(playing: &Playing, canvas: &mut Canvas, view: &View, at: Vec2, pulse: f32) {
    let (beat, is_out) = (view.beat(), playing.run.flow.is_out_of_step);
    let track = Rect::centered(at, vec2(480.0, 46.0));
    canvas
        .rect(track)
        .rounded(23.0)
        .color(Color::hex(if is_out { 0x8a2438 } else { 0x54364e }))
        .outline(3.0, INK);
    for (coming, side) in (1..=3)
        .flat_map(|coming| [(coming, -1.0), (coming, 1.0)])
        .filter(|_| playing.run.end.is_none())
    {
        let away = (coming as f32 - beat.phase()) / 3.0;
        canvas
            .sprite("beat-marker", at + vec2(side * (44.0 + 178.0 * away), 0.0))
            .scale(1.05 - 0.5 * away)
            .alpha(8.0 * (1.0 - away));
    }
    super::scenery::standing(canvas, "beat-drum", at + vec2(0.0, -3.0), 1.1, 0.13 * pulse);
    for ray in
        (-2..=2).map(|ray| Vec2::from_angle(0.5 * ray as f32).rotate(-Vec2::Y) * vec2(1.35, 1.0))
    {
        let from = at + ray * (66.0 - 16.0 * pulse);
        canvas
            .line(from, from + ray * 11.0)
            .color(Color::WHITE.alpha(pulse));
    }
    view.button(Rect::centered(at, vec2(260.0, 150.0)), Act::Flourish);
}

/// One line above the drum: the most pressing thing to say.
fn draw_notice(playing: &Playing, numbers: &Numbers, canvas: &mut Canvas, view: &View, at: Vec2) {
    let (run, beat) = (&playing.run, view.beat());
    let row = run.parade.leader().y;
    let mut say = |text: std::fmt::Arguments, color: Color, backdrop: Color| {
        drop(
            canvas
                .text(at, text)
                .font("black")
                .size(24.0)
                .fit(640.0)
                .color(color)
                .backdrop(backdrop),
        )
    };
    let faster = playing
        .soundtrack
        .faster
        .filter(|&(from, _)| (from - view.tempo().bar()..from).contains(&beat));
    let debut = run
        .board
        .firsts
        .iter()
        .find(|first| (first.0 - 4..=first.0).contains(&row) && run.rows <= first.0);
    let flourish = if view.device() == Device::Touch {
        "Tap the drum"
    } else {
        view.prompt(Act::Flourish).unwrap_or("A flourish")
    };
    let dark = INK.alpha(0.88);
    if run.hunted_since.is_some() {
        say(format_args!("The owl! Hop ahead!"), CREAM, RED);
    } else if run.flow.is_out_of_step {
        let left = u32::from(numbers.timing.hits_to_recover).saturating_sub(run.flow.combo);
        say(
            format_args!("Out of step! Hit {left} more on the beat"),
            CREAM,
            RED,
        );
    } else if let Some((_, speed)) = faster {
        say(format_args!("Faster! {speed:.1}× is coming"), INK, LEMON);
    } else if run.rows < 2 {
        say(
            format_args!(
                "{}: hop when the dots meet on the drum",
                view.prompt(Act::Up).unwrap_or("Hop")
            ),
            CREAM,
            dark,
        );
    } else if let Some(&(_, kind)) = debut {
        match kind {
            Kind::Road => say(
                format_args!("Arrows show where cars go next. {flourish} waits in step"),
                CREAM,
                dark,
            ),
            Kind::Logs => say(
                format_args!("Ride the logs. Your band can swim"),
                CREAM,
                dark,
            ),
            Kind::Railway => say(
                format_args!("Trains stop for no one. {flourish} pulls your tail clear"),
                CREAM,
                dark,
            ),
            Kind::Pads => say(
                format_args!("Lily pads dip, unless they have a flower"),
                CREAM,
                dark,
            ),
            Kind::Cliff | Kind::Meadow => say(
                format_args!("A red plank folds away on the next beat"),
                CREAM,
                dark,
            ),
        }
    } else if run.rows < 12
        && run
            .parade
            .tail()
            .any(|follower| run.board.lane(follower.cell.y).kind() == Kind::Road)
    {
        say(
            format_args!("Keep the beat, and cars brake for your band"),
            CREAM,
            dark,
        );
    } else if numbers.board.country_at(row) != numbers.board.country_at(row - 5) {
        say(
            format_args!("{}", country::ALL[numbers.board.country_at(row)].name),
            INK,
            CREAM,
        );
    }
}

fn draw_count_in(canvas: &mut Canvas, view: &View) {
    let beat = view.beat();
    let Some(&word) = usize::try_from(beat.0.floor() as i64 + COUNT_IN)
        .ok()
        .and_then(|index| ["3", "2", "1", "Go!"].get(index))
    else {
        return;
    };
    let size = if view.reduced_motion() {
        120.0
    } else {
        70.0 + 50.0 * ease::overshoot(beat.phase() * 4.0)
    };
    canvas
        .text(vec2(0.0, 132.0), word)
        .font("black")
        .size(size)
        .rotate(-0.06)
        .color(if word == "Go!" { LEMON } else { CREAM })
        .outline(size * 0.09, INK);
}
