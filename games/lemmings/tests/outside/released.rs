//! The recordings, settings and bests that the released game wrote.

use crate::GAME;
use jam_desk::{Launch, Released, Running, Sound};

const RELEASED: Released = Released {
    program: GAME,
    name: "lemmings",
};

/// The highest sample of the game's `sound.wav`.
fn peak_of(game: &Running) -> f32 {
    let sound = Sound::read_wav(game.path("sound.wav"));
    sound.samples.into_iter().fold(0.0, f32::max)
}

#[test]
fn its_recordings_give_the_same_events() {
    assert_eq!(RELEASED.assert_recordings_play_alike(), 4);
}

#[test]
fn its_bests_are_kept_and_its_music_volume_is_heard() {
    // The title has only music.
    let flags = "--seed 1 --seconds 2 --fps 10 --wav sound.wav";
    let with_saves = RELEASED.run_with_saves(flags);
    let fresh = Launch::new(GAME, &format!("--headless {flags}")).run();

    // The music's slider is at 70%, and a gain is the square of that.
    let gain = peak_of(&with_saves) / peak_of(&fresh);
    assert!((gain - 0.49).abs() < 0.01, "{gain}");
}

#[cfg(target_os = "linux")]
mod window {
    #[test]
    fn its_settings_survive_a_change() {
        super::RELEASED.assert_settings_survive_a_change();
    }
}
