//! The recordings, settings and bests that the released game wrote.

use crate::GAME;
use jam_desk::Released;

const RELEASED: Released = Released {
    program: GAME,
    name: "rootscaped",
};

#[test]
fn its_recordings_give_the_same_events() {
    assert_eq!(RELEASED.assert_recordings_play_alike(), 4);
}

#[test]
fn its_bests_are_kept_and_its_option_reaches_the_rules() {
    let game = RELEASED.run_with_saves("--seconds 1 --fps 10 --record run.json");

    // "Toggle" is the option's second value.
    let recording = jam_desk::StoredRun::read(&game.read("run.json"));
    assert_eq!(recording.head["start"]["options"]["boost"], 1.0);
}

#[cfg(target_os = "linux")]
mod window {
    #[test]
    fn its_settings_survive_a_change() {
        super::RELEASED.assert_settings_survive_a_change();
    }
}
