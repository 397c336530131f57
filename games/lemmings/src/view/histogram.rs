//! How early or late a run's presses were.

use super::palette::{INK, SALMON, TEAL, WOOD};
use crate::rules::flow::{Flow, HISTOGRAM_BARS, error_of_bar};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// Draws a bar for each span of errors, in the colour of its grade. A line marks the beat.
pub fn draw(flow: &Flow, space: Rect, canvas: &mut Canvas, view: &View) {
    const EMPTY_BAR_HEIGHT: f32 = 4.0;
    let label_size = view.text_size(18.0);
    let area = Rect::new(space.min + 12.0, space.max - vec2(12.0, 1.7 * label_size));
    canvas
        .rect(area.grown(8.0))
        .rounded(12.0)
        .color(WOOD.alpha(0.09));

    let counts = flow.histogram;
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

    canvas
        .line(Anchor::Top.of(area), Anchor::Bottom.of(area))
        .width(2.0)
        .color(INK.alpha(0.5));

    let early: u32 = counts[..HISTOGRAM_BARS / 2].iter().sum();
    let late: u32 = counts[HISTOGRAM_BARS / 2 + 1..].iter().sum();
    let on_beat = counts[HISTOGRAM_BARS / 2];
    for (anchor, label) in [
        (Anchor::BottomLeft, format!("{early} early")),
        (Anchor::Bottom, format!("{on_beat} on the beat")),
        (Anchor::BottomRight, format!("{late} late")),
    ] {
        canvas
            .text(vec2(anchor.of(area).x, space.max.y - 2.0), label)
            .align(anchor)
            .size(label_size)
            .color(WOOD);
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
