//! Numbers in a file. Save `examples/assets/tuning.toml` while a debug build runs, and the flower changes.
use jam_engine::prelude::*;

#[derive(jam_engine::serde::Deserialize)]
#[serde(crate = "jam_engine::serde", deny_unknown_fields)]
struct Numbers {
    seeds: u16,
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
        let numbers = view.tuning::<Numbers>();
        for seed in (0..numbers.seeds).map(f32::from) {
            let out = (seed / f32::from(numbers.seeds)).sqrt();
            let at = Vec2::from_angle(seed * numbers.turn_degrees.to_radians()) * 330.0 * out;
            let pulse = (view.beat() - Beats(f64::from(out) / 2.0)).pulse();
            canvas
                .circle(at, 7.0 + 5.0 * pulse)
                .color(Color::GOLD.mix(Color::ROSE, out));
        }
    }
}

fn main() -> ExitCode {
    run(Flower)
}
