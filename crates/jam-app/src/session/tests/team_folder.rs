//! A folder of assets as a team really keeps it.

use super::probe::{ClickTrack, SAMPLES_PER_BEAT};
use super::rig::{Rig, folder_with, test_assets};
use crate::flags::Flags;
use crate::session::ImageKind;
use crate::{Assets, Game, Setup, View};
use glam::{Vec2, uvec2};
use jam_draw::{Canvas, Gpu};
use jam_sim::{Pad, Tick};
use std::cell::RefCell;
use std::fs;

const TEAM_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/assets");

thread_local! {
    /// The sound that the game is to play next, and the sprite that it draws.
    static SOUND: RefCell<Option<String>> = RefCell::default();
    static SPRITE: RefCell<String> = RefCell::default();
}

/// With `IS_TEAMS` it has the team's folder, and otherwise the test's own with its song.
struct Asker<const IS_TEAMS: bool>;

impl<const IS_TEAMS: bool> Game for Asker<IS_TEAMS> {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        let setup = Setup::new("Asker");
        if IS_TEAMS {
            setup.assets(Assets::folder(TEAM_FOLDER))
        } else {
            setup.assets(test_assets()).song("music/song.toml")
        }
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if let Some(name) = SOUND.take() {
            tick.play(&name);
        }
    }

    fn draw(&self, canvas: &mut Canvas, _: &View) {
        let name = SPRITE.with_borrow(String::clone);
        canvas.sprite(&name, Vec2::ZERO);
    }
}

/// The mistake that playing a sound leads to, or "".
fn mistake_of_sound(rig: &mut Rig, name: &str) -> String {
    SOUND.set(Some(name.to_owned()));
    rig.wait(0.05);
    rig.session.shell.mistake.take().unwrap_or_default()
}

/// The same for drawing each of some sprites.
fn mistakes_of_sprites(rig: &mut Rig, names: &[&str]) -> Vec<String> {
    let mut painter = rig.painter(&Gpu::headless().unwrap());
    let mut mistakes = Vec::new();
    for &name in names {
        SPRITE.set(name.to_owned());
        rig.session
            .paint(&mut painter, uvec2(64, 36), ImageKind::Frame);
        mistakes.extend(rig.session.shell.mistake.take());
    }
    mistakes
}

#[test]
fn the_game_starts_with_one_warning_and_finds_each_sprite() {
    let mut rig = Rig::with_files(Asker::<true>, &[]);
    let [warning] = rig.session.shell.reported()[..] else {
        panic!("{:?}", rig.session.shell.reported());
    };
    assert!(
        warning.starts_with("warning: unused-and-broken.ogg "),
        "{warning}"
    );

    let names = [
        "player/idle",
        "enemy/idle",
        "hero",
        "hero.svg",
        "small-trees",
        "big-rocks",
        "café",
        "idle",
    ];
    assert_eq!(
        mistakes_of_sprites(&mut rig, &names),
        [r#"more than one sprite is named "idle". Ask for "enemy/idle" or "player/idle"."#]
    );
}

#[test]
fn a_sound_is_its_export_unless_its_ending_is_given_and_a_broken_one_fails_when_played() {
    let mut rig = Rig::with_files(Asker::<true>, &[]);

    for name in ["hit", "hit.ogg", "hit.wav"] {
        assert_eq!(mistake_of_sound(&mut rig, name), "");
    }
    let effects = &rig.session.catalogue.effects;
    assert_eq!(effects.find("hit.ogg"), effects.find("hit"));
    assert_ne!(effects.find("hit.wav"), effects.find("hit"));
    assert!(mistake_of_sound(&mut rig, "unused-and-broken").starts_with("unused-and-broken.ogg "));
}

/// A game with these files besides its song, whose manifest spells its stem as Windows allows.
fn game_with(files: &[(&str, &str)], sounds: &[(&str, f32)]) -> Rig {
    let manifest = "bpm = 120\n[[layer]]\nname = 'drums'\nfile = 'Stems\\Drums.WAV'";
    let folder = folder_with(&[files, &[("music/song.toml", manifest)]].concat());
    for &(name, level) in sounds.iter().chain(&[("music/stems/drums.wav", 0.0)]) {
        let path = folder.path().join("assets").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let click = ClickTrack {
            seconds: 2,
            samples_per_click: 4 * SAMPLES_PER_BEAT,
            level,
        };
        click.write(&path);
    }
    Rig::of(Asker::<false>, folder, Flags::default(), None, None)
}

#[test]
fn sounds_of_one_name_are_told_apart_by_their_folders_in_the_rules_and_in_their_settings() {
    let settings = [("sounds.toml", "['enemy/hit']\nvolume = 0.5")];
    let mut rig = game_with(
        &settings,
        &[("sfx/player/hit.wav", 0.5), ("sfx/enemy/hit.wav", 0.25)],
    );
    let from = rig.now();

    for name in ["player/hit", "sfx/enemy/hit.wav"] {
        assert_eq!(mistake_of_sound(&mut rig, name), "");
    }
    rig.wait(0.1);

    let levels: Vec<f32> = rig
        .clicks_since(from)
        .iter()
        .map(|click| click.level)
        .collect();
    assert_eq!(levels, [0.5, 0.125]);
    assert!(mistake_of_sound(&mut rig, "hit").ends_with(r#"Ask for "enemy/hit" or "player/hit"."#));
}

#[test]
fn a_stem_is_found_in_any_case_and_is_no_sound_effect() {
    let mut rig = game_with(&[], &[]);

    assert_eq!(rig.session.shell.reported(), [""; 0]);
    assert!(mistake_of_sound(&mut rig, "drums").starts_with("no sound is named"));
}

#[test]
fn a_typo_in_a_manifest_is_reported_as_that() {
    let manifest = "bmp = 90\n[[layer]]\nname = 'drums'\nfile = \"drums.wav\"";
    let manifests = [("boss/song.toml", manifest), ("cave/song.toml", manifest)];

    let mut rig = game_with(
        &manifests,
        &[("boss/drums.wav", 0.5), ("cave/drums.wav", 0.5)],
    );

    let warnings = rig.session.shell.reported();
    assert_eq!(warnings.len(), 2);
    assert!(
        warnings[0].starts_with("warning: boss/song.toml:1: "),
        "{warnings:?}"
    );
    assert!(warnings[0].contains("bmp"));
    assert!(mistake_of_sound(&mut rig, "boss/drums").starts_with("no sound is named"));
}

#[test]
fn a_broken_picture_is_a_warning_until_it_is_drawn() {
    let mut rig = game_with(&[("art/half-saved.png", "nonsense")], &[]);
    assert_eq!(rig.mistake(), "");
    assert!(rig.session.shell.reported()[0].starts_with("warning: art/half-saved.png is not a"));

    let mistakes = mistakes_of_sprites(&mut rig, &["half-saved"]);

    assert!(
        mistakes[0].starts_with("art/half-saved.png is not a"),
        "{mistakes:?}"
    );
}
