//! When Life Gives You Lemmings: lead a parade as far as you can, one hop a beat, while the song
//! speeds up.
//!
//! [`rules`] decides what happens and draws nothing. [`view`] draws it and changes nothing. [`bot`]
//! plays by itself. This file hands the three to the engine.
#![windows_subsystem = "windows"]

mod actions;
mod bot;
mod rules;
mod tuning;
mod view;

use actions::Act;
use jam_engine::prelude::*;
use rules::Lemmings;

const CREDITS: &str = "Code, art, music and levels by the jam-engine developers, after the \
                       Summer Melon Jam 2024 game of the same name.\n\n\
                       The band plays the FluidR3 soundfont, © Frank Wen (MIT licence).";

impl Game for Lemmings {
    type Action = Act;

    fn setup() -> Setup<Self> {
        Setup::new("When Life Gives You Lemmings")
            .name("lemmings")
            .id("7c41e9b2")
            .keep_saves_from_before_id()
            .assets(assets!("../../assets/lemmings"))
            .songs(&[rules::SONG])
            .library(rules::tour::SONG_FOLDER)
            .save::<rules::Progress>()
            .tuning::<tuning::Numbers>("tuning.toml")
            .flag(Flag::switch(
                "practice",
                "Nothing ends the run, and the speed is held",
            ))
            .flag(Flag::number(
                "speed",
                "The song's speed at the start",
                TempoMap::SPEEDS,
                1.0,
            ))
            .flag(Flag::whole(
                "stage",
                "Open this stage of the tour, even if it is locked",
                1..=rules::tour::STAGES.len() as u32,
                0,
            ))
            .own_songs()
            .count_in()
            // The fanfare follows the chord that closes every run.
            .best_sound("best", Seconds(2.2))
            .pause_item("Start again", Act::Restart)
            .pause_item("End the run", Act::GiveUp)
            .without_effects()
            .trail_style(Material::flat())
            .theme(view::THEME)
            .credits(CREDITS)
            .cloneable()
            .run_start(rules::RunStart::of, rules::RunStart::into_game)
            .cloneable_look(view::LemmingsLook::default())
            .bot(bot::Marcher::new(bot::Skill::FLAWLESS, 0))
    }

    fn update(&mut self, tick: &mut Tick<Act>) {
        self.step(tick);
    }

    fn score(&self) -> f64 {
        self.most_rows.into()
    }

    fn hash_state(&self, hash: &mut StateHash) {
        self.add_to_hash(hash);
    }
}

fn main() -> ExitCode {
    run(Lemmings::default())
}

#[cfg(test)]
mod sweeps {
    use super::Lemmings;
    use jam_engine::app::testing::fuzz_recording;

    #[test]
    fn no_damage_to_a_recording_crashes_the_game() {
        let format_1 = include_bytes!("../../../fixtures/format-1/lemmings/keys.json");
        let format_2 = include_bytes!("../../../fixtures/format-2/lemmings/keys.json");
        let cases: u64 = std::env::var("FUZZ_CASES").map_or(200, |it| it.parse().unwrap());
        for file in [&format_1[..], format_2] {
            let played = fuzz_recording(Lemmings::default(), file, 0..cases);
            assert!((cases / 5..cases).contains(&played.into()), "{played}");
        }
    }
}
