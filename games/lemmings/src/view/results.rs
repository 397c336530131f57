//! The card at the end of a run.

use super::bests::Bests;
use super::layout::standing;
use super::palette::{CREAM, INK, LEMON, RED, SALMON, TEAL, WOOD};
use super::panels::{WithCommas, big_number, button, card};
use super::scene::beat_pulse;
use crate::actions::Act;
use crate::rules::Playing;
use crate::rules::event::Cause;
use crate::rules::flow::{HISTOGRAM_BARS, error_of_bar};
use crate::rules::run::Run;
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// The seconds from the end of a run until the card comes, in which the end itself can be seen.
pub const DELAY: f32 = 1.1;
/// The seconds in which it fades in.
const FADE_IN: f32 = 0.35;
/// How far it slides up meanwhile.
const SLIDE: f32 = 90.0;

/// How far the results have faded in, from 0 to 1.
pub fn opacity(run: &Run, view: &View) -> f32 {
    match run.end {
        Some(end) => ease::progress(view.since(end.time), DELAY, DELAY + FADE_IN),
        None => 0.0,
    }
}

/// Draws the results, in screen space. `old_bests` are those from before this run.
pub fn draw(playing: &Playing, old_bests: Bests, canvas: &mut Canvas, view: &View) {
    let run = &playing.run;
    let opacity = opacity(run, view);
    // Dim the world.
    canvas
        .rect(canvas.visible())
        .color(INK.alpha(0.45 * opacity));

    let slide_left = if view.reduced_motion() {
        0.0
    } else {
        SLIDE * (1.0 - ease::overshoot(opacity))
    };
    let results = Results {
        run,
        view,
        old_bests,
        new_bests: Bests::stored(playing, view),
        slide_left,
    };
    canvas.set_opacity(opacity);
    card(canvas, results.area(-320.0, -322.0, 320.0, 236.0), CREAM);
    results.draw_score(canvas);
    results.draw_best(canvas);
    results.draw_leader(canvas);
    results.draw_statistics(canvas);
    results.draw_histogram(canvas);
    results.draw_footer(canvas);
    results.draw_buttons(canvas);
    canvas.set_opacity(1.0);
}

/// The card in one frame.
struct Results<'a> {
    run: &'a Run,
    view: &'a View<'a>,
    old_bests: Bests,
    new_bests: Bests,
    /// How far below its place the card still is.
    slide_left: f32,
}

impl Results<'_> {
    /// A point that slides with the card.
    fn at(&self, x: f32, y: f32) -> Vec2 {
        vec2(x, y + self.slide_left)
    }

    /// A rectangle that slides with the card.
    fn area(&self, left: f32, top: f32, right: f32, bottom: f32) -> Rect {
        Rect::new(self.at(left, top), self.at(right, bottom))
    }

    /// What ended the run, and how far it got.
    fn draw_score(&self, canvas: &mut Canvas) {
        let cause = self.run.end.map_or(Cause::GaveUp, |end| end.cause);
        canvas
            .text(self.at(0.0, -282.0), headline(cause))
            .font("black")
            .size(31.0)
            .color(RED);
        let rows = self.run.rows;
        let unit = if rows == 1 { "row" } else { "rows" };
        big_number(canvas, self.at(0.0, -150.0), rows, 128.0, INK, unit);
    }

    /// To the right of the score: a trophy for a new best, or else the best that stands.
    fn draw_best(&self, canvas: &mut Canvas) {
        let best_rows = self.new_bests.rows;
        if best_rows > self.old_bests.rows {
            self.draw_trophy(canvas, "New best!");
        } else if self.new_bests.points > self.old_bests.points {
            self.draw_trophy(canvas, "Best points!");
        } else if best_rows > 0.0 {
            canvas
                .text(self.at(236.0, -186.0), format_args!("best\n{best_rows}"))
                .size(25.0)
                .color(WOOD);
        }
    }

    fn draw_trophy(&self, canvas: &mut Canvas, caption: &str) {
        canvas
            .sprite("trophy", self.at(236.0, -208.0))
            .scale(1.5 + 0.12 * beat_pulse(self.view))
            .rotate(0.12);
        canvas
            .text(self.at(232.0, -148.0), caption)
            .font("black")
            .size(27.0)
            .rotate(-0.1)
            .color(LEMON)
            .outline(5.0, INK);
    }

    /// To the left of the score: the leader, who cheers for a new best.
    fn draw_leader(&self, canvas: &mut Canvas) {
        let name = if self.new_bests > self.old_bests {
            "leader-flourish"
        } else {
            "leader-down"
        };
        standing(canvas, name, self.at(-236.0, -166.0), 1.35, 0.0);
    }

    fn draw_statistics(&self, canvas: &mut Canvas) {
        let run = self.run;
        let with_leader = run.longest_parade as u32 + 1;
        self.draw_statistic(canvas, -200.0, run.points, "points");
        self.draw_statistic(canvas, 0.0, with_leader, "longest parade");
        self.draw_statistic(canvas, 200.0, run.flow.longest_combo, "longest combo");
    }

    fn draw_statistic(&self, canvas: &mut Canvas, x: f32, value: u32, label: &str) {
        canvas
            .text(self.at(x, -96.0), WithCommas(value))
            .font("black")
            .size(38.0)
            .fit(180.0)
            .color(INK);
        canvas.text(self.at(x, -62.0), label).size(20.0).color(WOOD);
    }

    /// How early or late the presses were. Each bar has the colour of its grade.
    fn draw_histogram(&self, canvas: &mut Canvas) {
        const EMPTY_BAR_HEIGHT: f32 = 4.0;
        let area = self.area(-272.0, -26.0, 272.0, 96.0);
        canvas
            .rect(area.grown(8.0))
            .rounded(12.0)
            .color(WOOD.alpha(0.09));

        let counts = self.run.flow.histogram;
        let highest_count = counts.into_iter().max().unwrap_or(0).max(1);
        let spacing = area.size().x / HISTOGRAM_BARS as f32;
        let room = area.size().y - EMPTY_BAR_HEIGHT;
        let windows = self.view.tuning::<Numbers>().timing.windows();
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
                .text(anchor.of(area) + vec2(0.0, 29.0), label)
                .align(anchor)
                .size(18.0)
                .color(WOOD);
        }
    }

    /// The seed, which moves up and shrinks if an offer to calibrate needs its place.
    fn draw_footer(&self, canvas: &mut Canvas) {
        if let Some(error_ms) = self.run.flow.steady_error_ms() {
            self.draw_calibration_offer(canvas, error_ms);
            self.draw_seed(canvas, 142.0, 16.0);
        } else {
            self.draw_seed(canvas, 186.0, 22.0);
        }
    }

    fn draw_calibration_offer(&self, canvas: &mut Canvas, error_ms: i32) {
        let ms = error_ms.abs();
        let way = if error_ms > 0 { "late" } else { "early" };
        let text = format_args!("You are steadily {ms} ms {way}.\nIt may be your speakers.");
        canvas
            .text(self.at(-284.0, 184.0), text)
            .align(Anchor::Left)
            .size(20.0)
            .color(RED);
        let area = self.area(70.0, 158.0, 290.0, 210.0);
        button(canvas, self.view, area, Act::Calibrate, "Calibrate", LEMON);
    }

    fn draw_seed(&self, canvas: &mut Canvas, y: f32, size: f32) {
        canvas
            .text(self.at(0.0, y), format_args!("seed {}", self.run.seed))
            .size(size)
            .color(WOOD.alpha(0.8));
    }

    /// The row of buttons under the card.
    fn draw_buttons(&self, canvas: &mut Canvas) {
        let view = self.view;
        let left = self.area(-320.0, 258.0, -80.0, 322.0);
        let middle = self.area(-64.0, 262.0, 156.0, 318.0);
        let right = self.area(172.0, 262.0, 320.0, 318.0);
        button(canvas, view, left, Act::Flourish, "Again", RED);
        button(canvas, view, middle, Act::SameSeed, "Same seed", CREAM);
        button(canvas, view, right, Act::Title, "Title", CREAM);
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
