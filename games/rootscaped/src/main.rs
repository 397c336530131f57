//! Rootscaped: steer every root at once in search of water, and see the tree that they grow.
//!
//! This file joins the parts to the engine. [`rules`] decides what happens and draws nothing,
//! [`view`] draws it and changes nothing, and [`bot`] plays for `--autoplay` and for the tests.
#![windows_subsystem = "windows"]

mod actions;
mod bot;
mod rules;
mod tuning;
mod view;

use actions::Act;
use jam_engine::prelude::*;
use rules::Rootscaped;

const CREDITS: &str = "Code, art and music by the jam-engine developers, \
    after the Global Game Jam 2023 game of the same name.\n\n\
    The music is played on the FluidR3 soundfont, © Frank Wen (MIT licence).";

impl Game for Rootscaped {
    type Action = Act;

    fn setup() -> Setup<Self> {
        Setup::new("Rootscaped")
            .id("d95a03f6")
            .keep_saves_from_before_id()
            .assets(assets!("../../assets/rootscaped"))
            .songs(&[rules::SURFACE_SONG, rules::ROOTS_SONG, rules::TREE_SONG])
            .save::<rules::Progress>()
            .tuning::<tuning::Numbers>("tuning.toml")
            .flag(Flag::switch("zen", "No thirst, withering or bugs"))
            .flag(Flag::number(
                "tips",
                "How many tips a Zen run starts with",
                1.0..=256.0,
                1.0,
            ))
            .flag(Flag::whole(
                "species",
                "Plant this of the six seeds, even if it is locked",
                1..=rules::Species::ALL.len() as u32 - 1,
                0,
            ))
            .option("boost", "Speed up", &["Hold", "Toggle"])
            .pause_item("End the run", Act::Finish)
            .poster(view::POSTER_SIZE)
            .without_effects()
            .trail_style(Material::flat())
            .trail_style(Material::hydration(1.0))
            .trail_style(Material::bark(Color::WHITE, 1.0))
            .theme(view::THEME)
            .credits(CREDITS)
            .cloneable()
            .run_start(rules::RunStart::of, rules::RunStart::into_game)
            .cloneable_look(view::Visuals::default())
            .bot(bot::Gardener::new(bot::Skill::GOOD, 0))
    }

    fn update(&mut self, tick: &mut Tick<Act>) {
        self.step(tick);
    }

    fn score(&self) -> f64 {
        self.tallest
    }

    fn hash_state(&self, hash: &mut StateHash) {
        self.add_to_hash(hash);
    }
}

fn main() -> ExitCode {
    run(Rootscaped::default())
}

#[cfg(test)]
mod sweeps {
    use super::Rootscaped;
    use jam_engine::app::testing::fuzz_recording;

    #[test]
    fn no_damage_to_a_recording_crashes_the_game() {
        let format_1 = include_bytes!("../../../fixtures/format-1/rootscaped/keys.json");
        let format_2 = include_bytes!("../../../fixtures/format-2/rootscaped/keys.json");
        let cases: u64 = std::env::var("FUZZ_CASES").map_or(200, |it| it.parse().unwrap());
        for file in [&format_1[..], format_2] {
            let played = fuzz_recording(Rootscaped::default(), file, 0..cases);
            assert!((cases / 5..cases).contains(&played.into()), "{played}");
        }
    }
}
