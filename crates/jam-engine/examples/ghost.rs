//! A sprint against the ghost of your best run. Each press on the beat is a push, and the nearer to
//! the beat, the stronger.
//!
//! The ghost takes three things: `cloneable` in the setup, `race` in the rules, and `view.ghost()`.

use jam_engine::prelude::*;

/// How long a run lasts: 8 beats at the song's 120 bpm.
const RUN_LENGTH: Seconds = Seconds(4.0);
/// Where a run starts.
const START: Vec2 = vec2(-320.0, 0.0);
/// What a press exactly on the beat adds to the speed, in units a second.
const PUSH: f32 = 260.0;
/// A press this far from the beat adds nothing.
const WINDOW: Seconds = Seconds(0.2);
/// How quickly the speed falls away.
const DRAG: f32 = 3.0;

#[derive(Clone, Default)]
struct Sprint {
    /// When the run began. `None` before the first.
    began: Option<Seconds>,
    distance: f32,
    speed: f32,
    /// The beat of the latest press. Each beat counts once.
    last_beat: Option<Beats>,
}

impl Game for Sprint {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Ghost")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
            .cloneable()
            // A run carries nothing over from the one before, so it needs no description.
            .run_start(|_| (), |(), context| Ok(Self::starting(context.time())))
            .bot(press_now_and_then)
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if self
            .began
            .is_none_or(|began| tick.time() - began >= RUN_LENGTH)
        {
            *self = Self::starting(tick.time());
            tick.begin_run();
            return;
        }
        for press in tick.presses(Pad::A) {
            if self.last_beat.replace(press.timing.beat) != Some(press.timing.beat) {
                let accuracy = 1.0 - press.timing.error.0.abs() / WINDOW.0;
                self.speed += PUSH * accuracy.max(0.0) as f32;
                tick.play("hit");
            }
        }
        self.distance += self.speed * tick.dt();
        self.speed -= DRAG * self.speed * tick.dt();
        tick.race("sprint", self.distance);
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        if let Some(ghost) = view.ghost::<Self>() {
            let place = ghost.game().place() - vec2(0.0, 100.0);
            canvas.ring(place, 36.0).color(Color::WHITE.alpha(0.5));
            canvas.text(Anchor::Top, format!("To beat: {:.0}", ghost.score()));
        }
        let radius = 36.0 + 12.0 * view.beat().pulse();
        canvas.circle(self.place(), radius).color(Color::GOLD);
        let prompt = view.prompt(Pad::A).unwrap_or("Press");
        canvas.text(Anchor::Bottom, format!("{prompt} on the beat"));
    }

    fn score(&self) -> f64 {
        self.distance.into()
    }
}

impl Sprint {
    fn starting(time: Seconds) -> Self {
        Self {
            began: Some(time),
            ..Self::default()
        }
    }

    fn place(&self) -> Vec2 {
        START + vec2(self.distance, 0.0)
    }
}

/// The bot that `--autoplay` uses. It pushes whenever it has slowed down.
fn press_now_and_then(game: &Sprint, hands: &mut Hands<Pad>) {
    hands.hold(Pad::A, game.speed < 70.0);
}

fn main() -> ExitCode {
    run(Sprint::default())
}
