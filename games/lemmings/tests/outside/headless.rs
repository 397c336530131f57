//! The game with no window and no audio device.

use crate::{BPM, DRUMS, GAME};
use jam_desk::{Launch, every_game};

#[test]
fn the_bot_scores_and_ends_alike_at_any_frame_rate() {
    every_game::ends_alike_at_any_frame_rate(GAME);
}

#[test]
fn a_wrong_call_names_its_flag_or_file() {
    // `stderr` is a file that every launch has in its folder. It is no recording and no folder.
    let calls = [
        ("--seed many", "--seed"),
        ("--size 0x9", "WIDTHxHEIGHT"),
        ("--speed 3", "from 0.5 to 2"),
        ("--sed 1", "--seed"),
        ("--song nowhere.ogg", "nowhere.ogg does not exist"),
        ("--replay nowhere.json", "nowhere.json cannot be read"),
        ("--replay stderr", "is not a recording"),
        ("--screenshot stderr/a.png", "--screenshot"),
    ];
    for (flags, expected) in calls {
        let mut game = Launch::new(GAME, &format!("--headless {flags}")).start();
        let message = game.failure();
        assert!(message.contains(expected), "{flags}: {message}");
    }
}

#[test]
fn the_parade_marches_to_an_own_song_whose_replay_needs_no_file() {
    let mut game = Launch::new(GAME, "--headless --autoplay --seconds 20 --record run.json")
        .path("--song", DRUMS)
        .run();

    // The bot presses once a beat, so its presses give the tempo that was detected.
    assert_eq!(game.events("layer")[0]["name"], "song");
    let presses = game.events("press");
    let time_of_press = |index: usize| presses[index]["t"].as_f64().unwrap();
    let beat_seconds = (time_of_press(30) - time_of_press(0)) / 30.0;
    assert!((60.0 / beat_seconds - BPM).abs() < 0.1);

    let without_song = game.read("run.json").replace("drums.ogg", "gone.ogg");
    std::fs::write(game.path("moved.json"), without_song).unwrap();
    let mut replay = Launch::new(GAME, "--headless")
        .path("--replay", game.path("moved.json"))
        .run();

    assert_eq!(replay.finish(), game.finish());
    assert!(replay.read("stderr").contains("song was not found"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_is_named_with_its_remedy() {
    let message = Launch::new(GAME, "").start().failure();

    let expected = "no display to open a window on. Start the game from a desktop";
    assert!(message.contains(expected), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn only_pictures_need_a_graphics_adapter_and_its_package_is_named() {
    let without_drivers = |flags| {
        Launch::new(GAME, flags)
            .env("VK_ICD_FILENAMES", "/none")
            .env("VK_DRIVER_FILES", "/none")
            .env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none")
            .start()
    };

    let message = without_drivers("--headless --screenshot a.png").failure();
    let end = without_drivers("--headless --seconds 1").finish();

    assert!(message.contains("mesa-vulkan-drivers"), "{message}");
    assert_eq!(end["t"], 1.0);
}
