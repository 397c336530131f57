//! The recordings, settings and bests that the released game wrote.

use crate::GAME;
use jam_desk::Released;

const RELEASED: Released = Released {
    program: GAME,
    name: "rootscaped",
};

#[test]
fn its_recordings_give_the_same_events() {
    assert_eq!(RELEASED.assert_recordings_play_alike(), 3);
}

#[test]
fn its_bests_are_kept_and_its_option_reaches_the_rules() {
    let game = RELEASED.run_with_saves("--seconds 1 --fps 10 --record run.json");

    // "Toggle" is the option's second value.
    let recording = game.read("run.json");
    assert!(recording.contains(r#""boost":1.0"#), "{recording}");
}

#[cfg(target_os = "linux")]
mod window {
    #[test]
    fn its_settings_survive_a_change() {
        super::RELEASED.assert_settings_survive_a_change();
    }
}
