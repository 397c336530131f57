//! Grading presses against the beat. Press Space, and see how early or late you were.
//!
//! A press carries the time at which the key went down, not the time at which a frame noticed it.
//! So its grade does not depend on the frame rate.

use jam_engine::libm;
use jam_engine::prelude::*;

/// How many of the latest presses are listed.
const PRESSES_SHOWN: usize = 9;
/// How far from the middle line a press is drawn, for each millisecond of its error.
const UNITS_PER_MS: f32 = 2.5;

struct GradedPress {
    grade: Grade,
    /// Negative if it was early, and positive if it was late.
    error_ms: f64,
}

#[derive(Default)]
struct Judging {
    judge: Judge,
    /// Newest first.
    presses: Vec<GradedPress>,
}

impl Game for Judging {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Judging")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
            .bot(play_unsteadily)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        for press in tick.presses(Pad::A) {
            let graded = GradedPress {
                grade: self.judge.grade(press),
                error_ms: press.timing.error.to_millis(),
            };
            self.presses.insert(0, graded);
            self.presses.truncate(PRESSES_SHOWN);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // The line on which a press with no error lies.
        canvas
            .line(vec2(0.0, -280.0), vec2(0.0, 280.0))
            .width(2.0 + 10.0 * view.beat().pulse());

        for (row, press) in self.presses.iter().enumerate() {
            draw_press(press, row as f32 * 60.0 - 240.0, canvas);
        }

        let prompt = view.prompt(Pad::A).unwrap_or("Press");
        canvas.text(Anchor::Bottom, format!("{prompt} on the beat"));
    }
}

/// Draws a dot, left of the line if the press was early, with its grade and its error.
fn draw_press(press: &GradedPress, y: f32, canvas: &mut Canvas) {
    let position = vec2(UNITS_PER_MS * press.error_ms as f32, y);
    let color = if press.grade.is_hit() {
        Color::MINT
    } else {
        Color::ROSE
    };
    canvas.circle(position, 18.0).color(color);

    let label = format!("{} {:+.0} ms", press.grade.name(), press.error_ms);
    canvas
        .text(position + vec2(30.0, 0.0), label)
        .align(Anchor::Left);
}

/// The bot that `--autoplay` uses. Any function with these two arguments can be one.
fn play_unsteadily(_: &Judging, hands: &mut Hands<Pad>) {
    // Both are in beats.
    const MAX_ERROR: f64 = 0.3;
    const PRESS_LENGTH: f64 = 0.15;

    let beat = hands.context().beat().0;
    // Another error for each beat. Unlike `f64::sin`, libm's is the same on every platform.
    let error = MAX_ERROR * libm::sin(beat.round() * 2.0);
    let is_down = (beat + error).fract() < PRESS_LENGTH;
    hands.hold(Pad::A, is_down);
}

fn main() -> ExitCode {
    run(Judging::default())
}

#[test]
fn a_press_a_tenth_of_a_beat_late_is_great() {
    let mut sim = Sim::new(Judging::default(), 1);

    sim.tap(Pad::A, Beats(2.1));
    sim.run_to(Beats(3.0));

    // At 120 bpm, a beat is 500 ms long.
    let press = &sim.game().presses[0];
    assert_eq!(press.error_ms.round(), 50.0);
    assert_eq!(press.grade, Grade::Great);
}
