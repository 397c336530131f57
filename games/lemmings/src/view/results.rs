//! The card at the end of a run.

use super::bests;
use super::layout::standing;
use super::palette::{SALMON, TEAL, WOOD};
use super::panels::WithCommas;
use super::scene::beat_pulse;
use crate::actions::Act;
use crate::rules::Playing;
use crate::rules::event::Cause;
use crate::rules::flow::{HISTOGRAM_BARS, error_of_bar};
use crate::rules::run::Run;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// The seconds from the end of a run until the card comes, in which the end itself can be seen.
pub const DELAY: f32 = 0.9;
/// With its labels.
const HISTOGRAM_HEIGHT: f32 = 160.0;

/// Draws the results, in screen space.
pub fn draw(playing: &Playing, canvas: &mut Canvas, view: &View) {
    let run = &playing.run;
    let cause = run.end.map_or(Cause::GaveUp, |end| end.cause);
    let record = bests::record(playing, view);
    let rows_to_beat = bests::rows_to_beat(playing, view);

    let mut ui = view.ui(canvas);
    let mut card = ui
        .card(headline(cause))
        .after(DELAY)
        .score(run.rows, if run.rows == 1 { "row" } else { "rows" });
    if let Some(record) = record {
        card = card.badge(record);
    } else if rows_to_beat > 0 {
        card = card.line(format_args!("best {rows_to_beat}"));
    }
    card = card
        .stat(WithCommas(run.points), "points")
        .stat(run.longest_parade + 1, "longest parade")
        .stat(run.flow.longest_combo, "longest combo")
        .picture(HISTOGRAM_HEIGHT)
        .line(format_args!("seed {}", run.seed))
        .button("Again", Act::Flourish)
        .button("Same seed", Act::SameSeed)
        .button("Title", Act::Title);
    if let Some(error_ms) = run.flow.steady_error_ms() {
        let way = if error_ms > 0 { "late" } else { "early" };
        let ms = error_ms.abs();
        card = card
            .badge(format_args!(
                "Steadily {ms} ms {way}? It may be your speakers."
            ))
            .button("Calibrate", Act::Calibrate);
    }
    let parts = card.draw();

    canvas.set_opacity(parts.opacity);
    draw_beside_score(parts.score, record.is_some(), canvas, view);
    draw_histogram(run, parts.picture, canvas, view);
    canvas.set_opacity(1.0);
}

/// The leader stands to the left of the score, and cheers at a trophy to the right of it.
fn draw_beside_score(score: Rect, has_record: bool, canvas: &mut Canvas, view: &View) {
    let aside = vec2(245.0, 0.0);
    let leader = if has_record {
        "leader-flourish"
    } else {
        "leader-down"
    };
    standing(
        canvas,
        leader,
        score.center() - aside + vec2(0.0, 24.0),
        1.35,
        0.0,
    );
    if has_record {
        canvas
            .sprite("trophy", score.center() + aside)
            .scale(1.5 + 0.12 * beat_pulse(view))
            .rotate(0.12);
    }
}

/// How early or late the presses were. Each bar has the colour of its grade.
fn draw_histogram(run: &Run, space: Rect, canvas: &mut Canvas, view: &View) {
    const EMPTY_BAR_HEIGHT: f32 = 4.0;
    let label_size = view.text_size(18.0);
    let area = Rect::new(space.min + 12.0, space.max - vec2(12.0, 1.7 * label_size));
    canvas
        .rect(area.grown(8.0))
        .rounded(12.0)
        .color(WOOD.alpha(0.09));

    let counts = run.flow.histogram;
    let highest_count = counts.into_iter().max().unwrap_or(0).max(1);
    let spacing = area.size().x / HISTOGRAM_BARS as f32;
    let room = area.size().y - EMPTY_BAR_HEIGHT;
    let windows = view.tuning::<Numbers>().timing.windows();
    // At this tempo beat 0 is at time 0, and no window has narrowed.
    let tempo = TempoMap::default();
    for (bar, count) in counts.into_iter().enumerate() {
        let grade = windows.grade(Timing::new(&tempo, error_of_bar(bar), Beats(0.0)));
        let foot = vec2(area.min.x + spacing * (bar as f32 + 0.5), area.max.y);
        let height = EMPTY_BAR_HEIGHT + room * count as f32 / highest_count as f32;
        canvas
            .rect(Anchor::Bottom.rect(foot, vec2(spacing - 5.0, height)))
            .rounded(4.0)
            .color(color_of(grade));
    }

    for (anchor, label) in [
        (Anchor::BottomLeft, "early"),
        (Anchor::Bottom, "on the beat"),
        (Anchor::BottomRight, "late"),
    ] {
        canvas
            .text(vec2(anchor.of(area).x, space.max.y - 2.0), label)
            .align(anchor)
            .size(label_size)
            .color(WOOD);
    }
}

fn headline(cause: Cause) -> &'static str {
    match cause {
        Cause::Traffic => "Bowled over by the traffic",
        Cause::Train => "Caught by the train",
        Cause::Water => "Into the drink",
        Cause::Adrift => "Carried off downstream",
        Cause::Ravine => "Over the edge, as the stories say",
        Cause::Owl => "Carried off by the owl",
        Cause::GaveUp => "The band takes a bow",
    }
}

fn color_of(grade: Grade) -> Color {
    match grade {
        Grade::Miss => SALMON,
        Grade::Okay => Color::hex(0xd9b98a),
        Grade::Great => TEAL,
        Grade::Perfect => Color::hex(0xffb81f),
    }
}
