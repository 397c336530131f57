//! Things that happen on the beat, and a sound that is scheduled for its exact frame.
use jam_engine::prelude::*;

#[derive(Default)]
struct Rhythms {
    struck: [Vec<Beats>; 4],
}

fn rhythms() -> [(&'static str, Rhythm); 4] {
    [
        ("every beat", Rhythm::every(Beats(1.0))),
        ("off-beats", Rhythm::every(Beats(1.0)).shifted(Beats(0.5))),
        ("triplets", Rhythm::every(Beats(1.0 / 3.0))),
        ("x..x..x.", Rhythm::pattern("x..x..x.", Beats(0.5))),
    ]
}

impl Game for Rhythms {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Rhythms")
            .assets(assets!("examples/assets"))
            .song("music/pulse.toml")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        for (struck, (_, rhythm)) in self.struck.iter_mut().zip(rhythms()) {
            struck.extend(tick.every(rhythm).map(|step| step.beat));
            struck.retain(|&beat| tick.beat() < beat + Beats(6.0));
        }
        // The mixer runs ahead of the ear, so a sound is asked for early.
        for step in tick.every(rhythms()[3].1.early(Beats(1.0))) {
            tick.play("hit").at(step.beat);
        }
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        for (row, color) in [Color::GOLD, Color::ROSE, Color::MINT, Color::SKY]
            .into_iter()
            .enumerate()
        {
            let start = vec2(-260.0, row as f32 * 140.0 - 210.0);
            canvas
                .text(start - Vec2::X * 70.0, rhythms()[row].0)
                .size(44.0)
                .align(Anchor::Right);
            for age in self.struck[row]
                .iter()
                .map(|&beat| (view.beat() - beat).to_f32().max(0.0))
            {
                canvas
                    .circle(
                        start + Vec2::X * 160.0 * age,
                        18.0 + 24.0 / (1.0 + 12.0 * age),
                    )
                    .color(color);
            }
        }
    }
}

fn main() -> ExitCode {
    run(Rhythms::default())
}
