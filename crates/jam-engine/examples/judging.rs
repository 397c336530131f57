//! Grading presses, each dated when the key went down and not when a frame noticed it.
use jam_engine::prelude::*;

#[derive(Default)]
struct Judging {
    judge: Judge,
    presses: Vec<(Grade, f64)>,
}

impl Game for Judging {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Judging")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
            .bot(wobble)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        for press in tick.presses(Pad::A) {
            self.presses
                .insert(0, (self.judge.grade(press), press.timing.error.to_millis()));
            self.presses.truncate(9);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas
            .line(vec2(0.0, -280.0), vec2(0.0, 280.0))
            .width(2.0 + 10.0 * view.beat().pulse());
        for (row, &(grade, error)) in self.presses.iter().enumerate() {
            let at = vec2(2.5 * error as f32, row as f32 * 60.0 - 240.0);
            canvas.circle(at, 18.0).color(if grade.is_hit() {
                Color::MINT
            } else {
                Color::ROSE
            });
            canvas
                .text(
                    at + Vec2::X * 30.0,
                    format_args!("{} {error:+.0} ms", grade.name()),
                )
                .align(Anchor::Left);
        }
        canvas.text(
            Anchor::Bottom,
            format_args!("{} on the beat", view.prompt(Pad::A).unwrap_or("Press")),
        );
    }
}

/// What `--autoplay` plays with: any function of the game and a pair of hands.
fn wobble(_: &Judging, hands: &mut Hands<Pad>) {
    let beat = hands.context().beat().0;
    hands.hold(
        Pad::A,
        (beat + 0.3 * libm::sin(beat.round() * 2.0)).fract() < 0.15,
    );
}

fn main() -> ExitCode {
    run(Judging::default())
}

#[test]
fn a_press_a_tenth_of_a_beat_late_is_great() {
    let mut sim = Sim::new(Judging::default(), 1);
    sim.tap(Pad::A, Beats(2.1));
    let (grade, error) = sim.run_to(Beats(3.0)).game().presses[0];
    assert_eq!((grade, error.round()), (Grade::Great, 50.0));
}
