//! Steer clear of the rocks, and press Space on the beat.
#![windows_subsystem = "windows"]

use jam_engine::prelude::*;

#[derive(Default)]
struct Pulse {
    at: Vec2,
    trail: Trail,
    rocks: Vec<Vec2>,
    judge: Judge,
    score: u32,
}

impl Game for Pulse {
    type Action = Pad; // Stock keyboard, gamepad and touch bindings, or an enum of your own.

    fn setup() -> Setup<Self> {
        Setup::new("Pulse")
            .assets(assets!("assets"))
            .song("song.toml")
    }

    // A fixed step of game time. No wall clock, disk or device is in reach.
    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.at = (self.at + tick.stick() * 300.0 * tick.dt())
            .clamp(Vec2::splat(-330.0), Vec2::splat(330.0));
        self.trail.push(self.at, tick.beat());
        for _ in tick.every(Beats(4.0)) {
            self.rocks
                .push(vec2(900.0, tick.rng().random_range(-300.0..300.0)));
        }
        self.rocks
            .iter_mut()
            .for_each(|rock| rock.x -= 200.0 * tick.dt());
        self.rocks.retain(|rock| rock.x > -900.0);
        if self.rocks.iter().any(|rock| rock.distance(self.at) < 50.0) {
            self.score = 0;
        }
        for press in tick.presses(Pad::A) {
            if self.judge.grade(press).is_hit() {
                self.score += 1;
                tick.play("hit");
                tick.record_best("score", self.score); // Write-only, so that a replay stays pure.
            }
        }
        tick.music().progress(self.score); // The song's manifest says which layers that brings in.
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        canvas
            .trail(&self.trail)
            .width(Width::ribbon(28.0))
            .fade_over(Beats(1.0))
            .color(Color::SKY);
        for &rock in &self.rocks {
            canvas.sprite("rock", rock);
        }
        canvas
            .ring(self.at, 24.0 + 24.0 * view.beat().pulse())
            .color(Color::GOLD);
        canvas.text(
            Anchor::TopLeft,
            format!("{}  best {}", self.score, view.best("score")),
        );
        canvas.text(
            Anchor::Bottom,
            format!("{} on the beat", view.prompt(Pad::A).unwrap_or("Press")),
        );
    }
}

fn main() -> ExitCode {
    run(Pulse::default())
}

#[test]
fn eight_hits_bring_in_a_layer_on_the_next_bar() {
    let mut sim = Sim::new(Pulse::default(), 7);
    (0..8).for_each(|beat| sim.tap(Pad::A, Beats(beat.into())));
    assert_eq!(sim.run_to(Beats(7.9)).layers(), ["drums"]);
    assert_eq!(sim.run_to(Beats(8.1)).layers(), ["drums", "bass"]);
}
