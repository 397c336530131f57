//! Flags that take text and paths, and a setup that depends on them.

use super::rig::{Rig, folder_with, test_assets};
use crate::flags::Flags;
use crate::session::Launcher;
use crate::{Assets, Flag, Game, Setup, Sim};
use jam_sim::{Pad, Tick, Tuning};
use serde::Deserialize;

#[derive(Deserialize)]
struct Mode {
    lives: u32,
}

impl Tuning for Mode {}

#[derive(Default)]
struct Flagged {
    mode: String,
    lives: u32,
}

impl Game for Flagged {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Flagged")
            .flag(Flag::text("mode", "", "easy"))
            // The engine has a flag of this name too, but only in a game with a library.
            .flag(Flag::path("songs", ""))
            .with_flags(|setup, flags| {
                let assets = flags.path("songs").map_or_else(test_assets, Assets::folder);
                let file = format!("{}.toml", flags.text("mode"));
                setup.assets(assets).tuning::<Mode>(&file)
            })
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        self.mode = tick.text_option("mode").to_owned();
        self.lives = tick.tuning::<Mode>().lives;
    }
}

const MODES: [(&str, &str); 2] = [("easy.toml", "lives = 9"), ("très dur.toml", "lives = 1")];

fn flags_of(arguments: &[&str]) -> Result<Flags, clap::Error> {
    let info = Launcher::new(Flagged::default()).info;
    Flags::parse(&info, ["game"].iter().chain(arguments).map(Into::into))
}

fn launch(arguments: &[&str]) -> Rig {
    let flags = flags_of(arguments).unwrap();
    Rig::of(Flagged::default(), folder_with(&MODES), flags, None, None)
}

#[test]
fn the_setup_and_the_rules_see_a_text_flag_or_its_default() {
    assert_eq!(launch(&[]).game_as::<Flagged>().lives, 9);

    let rig = launch(&["--mode", "très dur"]);
    assert_eq!(rig.game_as::<Flagged>().mode, "très dur");
    assert_eq!(rig.game_as::<Flagged>().lives, 1);
}

#[test]
fn a_path_flag_chooses_the_assets_and_is_not_taken_for_the_engines() {
    let other = folder_with(&[("easy.toml", "lives = 5")]);
    let path = other.path().join("assets").display().to_string();

    let rig = launch(&["--songs", &path]);

    assert_eq!(rig.game_as::<Flagged>().lives, 5);
    assert_eq!(rig.session.flags.songs, None);
}

#[test]
fn a_replay_sets_up_with_its_recorded_text_but_never_with_its_path() {
    let other = folder_with(&MODES);
    let path = other.path().join("assets").display().to_string();
    let rig = launch(&["--mode", "très dur", "--songs", &path]);

    let replayed = rig.replay_with(Flagged::default());

    assert_eq!(
        replayed.session.shell.info.tunings[0].name(),
        "très dur.toml"
    );
    assert_eq!(replayed.session.flags.of_game.path("songs"), None);
    assert!(flags_of(&["--replay", "a", "--songs", "b"]).is_ok());
    assert!(flags_of(&["--replay", "a", "--mode", "b"]).is_err());
}

#[test]
fn a_sim_sets_up_again_for_a_flag() {
    // This makes the folder that `test_assets` gives.
    let _rig = launch(&[]);

    let mut sim = Sim::new(Flagged::default(), 1).with_text_option("mode", "très dur");

    assert_eq!(sim.step().game().lives, 1);
}
