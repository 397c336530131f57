//! Numbers in a file, which you can change while the game runs.
//!
//! Run a debug build, and save a change to `examples/assets/tuning.toml`. The flower follows.

use jam_engine::prelude::*;

const FLOWER_RADIUS: f32 = 330.0;

/// The content of `tuning.toml`. `deny_unknown_fields` makes a misspelt key an error.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Numbers {
    /// How many seeds the flower has.
    seeds: u16,
    /// The angle from each seed to the next.
    turn_degrees: f32,
}

impl Tuning for Numbers {}

struct Flower;

impl Game for Flower {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Tuning")
            .assets(assets!("examples/assets"))
            .tuning::<Numbers>("tuning.toml")
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        // Ask for the numbers each time, to get the latest. The rules have `tick.tuning()`.
        let numbers = view.tuning::<Numbers>();

        // Vogel's model of a sunflower: seed n lies n turns round, at a distance of √n.
        for seed in 0..numbers.seeds {
            let angle = f32::from(seed) * numbers.turn_degrees.to_radians();
            // From 0 in the middle to 1 at the rim.
            let distance = (f32::from(seed) / f32::from(numbers.seeds)).sqrt();
            let position = Vec2::from_angle(angle) * FLOWER_RADIUS * distance;

            // Each beat ripples outwards, and reaches the rim half a beat late.
            let delay = Beats(f64::from(distance) / 2.0);
            let pulse = (view.beat() - delay).pulse();
            canvas
                .circle(position, 7.0 + 5.0 * pulse)
                .color(Color::GOLD.mix(Color::ROSE, distance));
        }
    }
}

fn main() -> ExitCode {
    run(Flower)
}
