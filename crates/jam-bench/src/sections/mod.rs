//! The benchmarks. Each section prints one Markdown table.

// The sections.
mod against_release;
mod branching;
mod builds;
mod charts;
mod clock;
mod effects;
mod games;
mod library;
mod listening;
mod loading;
mod mixing;
mod rehearsing;
mod reloading;
mod scene;
mod sprite_cpu;
mod sprites;
mod start;
mod streaming;
mod stretch;
mod tiles;
mod trails;
mod transitions;

// Programs that a section also builds by themselves, and what those expect of their parent module.
mod branching_game;
mod plain_drawing;
mod plain_mixing;
mod streaming_game;
use jam_engine::{draw as jam_draw, mixer as jam_mixer};
use outside_game::assets;

// What they share.
mod long_song;
mod measure;
mod offline_kira;
mod outside_game;
mod processes;
mod signal;

use processes::ROLE_VARIABLE;
use sprite_cpu::Scene;
use std::process::ExitCode;

struct Section {
    /// Its name on the command line.
    name: &'static str,
    /// Measures, and prints the table's rows.
    run: fn(),
}

impl Section {
    const fn new(name: &'static str, run: fn()) -> Self {
        Self { name, run }
    }
}

const SECTIONS: [Section; 26] = [
    Section::new("mixing", mixing::run),
    Section::new("release", against_release::mixing),
    Section::new("scene", scene::run),
    Section::new("transitions", transitions::run),
    Section::new("stretch", stretch::run),
    Section::new("loading", loading::run),
    Section::new("streaming", streaming::run),
    Section::new("library", library::run),
    Section::new("reloading", reloading::run),
    Section::new("rehearsing", rehearsing::run),
    Section::new("charts", charts::run),
    Section::new("clock", clock::run),
    Section::new("listening", listening::natively),
    Section::new("browser", listening::in_a_browser),
    Section::new("branching", branching::run),
    Section::new("trails", trails::run),
    Section::new("sprites", sprites::run),
    Section::new("sprite-cpu", sprite_cpu::run),
    Section::new("release-drawing", against_release::drawing),
    Section::new("tiles", tiles::run),
    Section::new("effects", effects::run),
    Section::new("start", start::run),
    Section::new("games", games::run),
    Section::new("everywhere", listening::everywhere),
    Section::new("builds", builds::debug),
    Section::new("optimised-builds", builds::optimised),
];

/// These take so long that they run only when they are named.
const SLOW_SECTIONS: [&str; 3] = ["everywhere", "builds", "optimised-builds"];

/// Plays the role that [`ROLE_VARIABLE`] names, or else runs the sections on the command line.
pub fn main() -> ExitCode {
    match std::env::var(ROLE_VARIABLE).as_deref() {
        Ok("our-clock") => clock::read_ours(),
        Ok("kira-clock") => clock::read_kiras(),
        Ok("pips") => clock::play_pips(),
        Ok("plain-drawing") => plain_drawing::main(),
        Ok("plain-mixing") => plain_mixing::main(),
        Ok("branching") => return branching_game::main(),
        Ok("reloading") => return reloading::play(),
        Ok("streaming") => return streaming_game::main(),
        Ok("our-streaming") => streaming::play_ours(),
        Ok("kira-streaming") => streaming::play_kiras(),
        Ok("our-sprites") => return sprites::draw_ours(sprites::COUNT),
        Ok("our-nothing") => return sprites::draw_ours(0),
        Ok("macroquad-sprites") => sprites::draw_macroquads(sprites::COUNT),
        Ok("macroquad-nothing") => sprites::draw_macroquads(0),
        Ok("macroquad-plain") => sprite_cpu::measure_macroquads(Scene::Plain),
        Ok("macroquad-varied") => sprite_cpu::measure_macroquads(Scene::Varied),
        _ => {
            let wanted: Vec<String> = std::env::args().skip(1).collect();
            return run_sections(&wanted);
        }
    }
    ExitCode::SUCCESS
}

fn run_sections(wanted: &[String]) -> ExitCode {
    let names = SECTIONS.map(|section| section.name);
    if let Some(name) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!(
            "error: no section is named {name:?}. \
             Name any of {}, or none for all but {}.",
            names.join(", "),
            SLOW_SECTIONS.join(", ")
        );
        return ExitCode::FAILURE;
    }
    for Section { name, run } in SECTIONS {
        let is_wanted = if wanted.is_empty() {
            !SLOW_SECTIONS.contains(&name)
        } else {
            wanted.iter().any(|wanted| wanted == name)
        };
        if is_wanted {
            measure::print_heading(name);
            run();
        }
    }
    ExitCode::SUCCESS
}
