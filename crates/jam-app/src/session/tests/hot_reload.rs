//! Assets that change, or are faulty, while the game runs.

use super::probe::{ClickTrack, SAMPLES_PER_BEAT, tile_svg};
use super::rig::{Click, Rig};
use crate::session::ImageKind;
use glam::uvec2;
use jam_draw::{Gpu, Painter};
use jam_sim::Control;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The colour in the middle of a new frame, where the probe draws its tile.
fn tile_color(rig: &mut Rig, painter: &mut Painter) -> [u8; 4] {
    rig.session.paint(painter, uvec2(128, 72), ImageKind::Frame);
    painter.capture().wait().unwrap().pixel(64, 36)
}

#[test]
fn saved_tuning_is_taken_and_broken_tuning_keeps_the_last_good() {
    let mut rig = Rig::new();

    // With a byte order mark and CRLF, as some Windows editors save it.
    let heavier = "\u{feff}# Heavier.\r\ngravity = 12.5\r\n";
    rig.save_asset("tuning.toml", heavier);
    assert_eq!(rig.game().gravity, 12.5);

    rig.save_asset("tuning.toml", "\ngravty = 1");
    assert!(
        rig.mistake()
            .starts_with("tuning.toml:2: unknown field `gravty`")
    );
    assert_eq!(rig.game().gravity, 12.5);

    rig.save_asset("tuning.toml", "gravity = 3");
    assert_eq!(rig.mistake(), "");
    assert_eq!(rig.game().gravity, 3.0);
}

#[test]
fn a_saved_song_or_sound_is_heard_in_step_and_a_broken_one_is_not() {
    let mut rig = Rig::new();
    let new_beat = ClickTrack {
        seconds: 4,
        samples_per_click: SAMPLES_PER_BEAT,
        level: 0.25,
    };
    let new_water = ClickTrack {
        seconds: 2,
        samples_per_click: 96_000,
        level: 0.75,
    };

    new_beat.write(&rig.path("assets/beat.wav"));
    new_water.write(&rig.path("assets/water.wav"));
    rig.wait_for_reload();
    rig.save_asset("beat.wav", "no audio");
    assert!(rig.mistake().contains("beat.wav is damaged"));

    // Space plays the water.
    rig.wait(0.4);
    let from = rig.now();
    rig.tap(&[Control::Space]);
    rig.wait(1.0);

    let is_water = |click: &Click| click.level == new_water.level;
    let clicks = rig.clicks_since(from);
    let (water, beats): (Vec<Click>, Vec<Click>) = clicks.into_iter().partition(is_water);
    assert_eq!(water.len(), 1);
    assert!(beats.len() >= 2, "{beats:?}");
    let music_gain = 0.7;
    for click in &beats {
        assert_eq!(click.level, new_beat.level * music_gain);
        assert!(rig.is_on_beat(click), "{click:?}");
    }
}

#[test]
fn a_saved_sprite_is_drawn_and_a_broken_one_is_not() {
    let mut rig = Rig::new();
    let mut painter = rig.painter(&Gpu::headless().unwrap());
    assert_eq!(tile_color(&mut rig, &mut painter), RED);

    rig.save_asset("tile.svg", &tile_svg("blue"));
    assert_eq!(tile_color(&mut rig, &mut painter), BLUE);

    rig.save_asset("tile.svg", "<svg");
    assert_eq!(tile_color(&mut rig, &mut painter), BLUE);
    assert!(rig.mistake().contains("tile.svg"));
}

#[test]
fn a_misspelt_sound_suggests_the_right_one() {
    let mut rig = Rig::new();

    // X is bound to B, for which the probe plays "wter".
    rig.tap(&[Control::KeyX]);

    assert_eq!(
        rig.mistake(),
        r#"no sound is named "wter". Did you mean "water"?"#
    );
}

#[test]
fn a_mistake_of_the_rules_outlasts_every_reload_that_does_not_mend_it() {
    let mut rig = Rig::new();
    rig.tap(&[Control::KeyX]);

    rig.save_asset("tuning.toml", "gravty = 1");
    rig.save_asset("tuning.toml", "gravity = 30");
    assert_eq!(rig.game().gravity, 30.0);
    assert!(rig.mistake().contains("wter"));

    std::fs::copy(rig.path("assets/water.wav"), rig.path("assets/wter.wav")).unwrap();
    rig.wait_for_reload();
    assert_eq!(rig.mistake(), "");
}
