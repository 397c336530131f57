//! The game with no window and no audio device.

use crate::GAME;
use jam_desk::{Launch, Sound, every_game};

#[test]
fn the_bot_scores_and_ends_alike_at_any_frame_rate() {
    every_game::ends_alike_at_any_frame_rate(GAME);
}

/// The window tests compare sounds in this way. Here it is shown to tell real songs apart.
#[test]
fn the_title_and_a_run_have_different_music() {
    let sound_of = |flags: &str| {
        let flags = format!("--headless --seconds 5 --fps 7 --wav sound.wav {flags}");
        Sound::read_wav(Launch::new(GAME, &flags).run().path("sound.wav"))
    };
    let title = sound_of("--seed 1");
    let other_title = sound_of("--seed 2");
    let run = sound_of("--seed 1 --play");

    assert!(title.seconds_found_in(&other_title) >= 4.5);
    assert_eq!(title.seconds_found_in(&run), 0.0);
    assert_eq!(run.seconds_found_in(&title), 0.0);
}

mod sweeps {
    #[test]
    fn its_rules_are_pure() {
        jam_desk::every_game::has_pure_rules(crate::GAME);
    }
}
