//! The game with no window and no audio device.

use crate::{BPM, DRUMS, GAME};
use jam_desk::{Launch, Sound, StoredRun, every_game};

#[test]
fn the_bot_scores_and_ends_alike_at_any_frame_rate() {
    every_game::ends_alike_at_any_frame_rate(GAME);
}

#[test]
fn a_replay_starts_where_it_is_told_and_ends_alike() {
    let flags = "--headless --autoplay --seed 2 --seconds 20 --record run.json";
    let mut game = Launch::new(GAME, flags).run();
    let replay_from = |seconds: u32| {
        let flags = format!("--headless --from {seconds} --wav sound.wav");
        Launch::new(GAME, &flags).path("--replay", game.path("run.json"))
    };
    let mut replay = replay_from(18).run();
    let refusal = replay_from(21).start().failure();

    assert_eq!(replay.finish(), game.finish());
    assert_eq!(
        Sound::read_wav(replay.path("sound.wav")).samples.len(),
        2 * 48_000
    );
    assert!(refusal.contains("lasts only 20.0 s"), "{refusal}");
}

mod sweeps {
    use super::*;

    #[test]
    fn five_minutes_take_under_20_kb() {
        let flags = "--headless --autoplay --seed 1 --seconds 300 --fps 1 --record run.json";
        let game = Launch::new(GAME, flags).run();

        let file = game.read("run.json");
        assert!(StoredRun::read(&file).presses.len() > 700);
        assert!(file.len() < 20_000, "{}", file.len());
    }

    #[test]
    fn five_minutes_are_recorded_in_20_kb() {
        let flags = "--headless --autoplay --seed 1 --seconds 300 --fps 1 --record run.json";
        let game = jam_desk::Launch::new(GAME, flags).run();
        assert!(game.events("press").len() > 600);
        assert!((1..=20_000).contains(&game.read("run.json").len()));
    }

    #[test]
    fn its_rules_are_pure() {
        every_game::has_pure_rules(GAME);
    }
}

#[test]
fn a_wrong_call_names_its_flag_or_file() {
    // `stderr` is a file that every launch has in its folder. It is no recording and no folder.
    let calls = [
        ("--seed many", "--seed"),
        ("--size 0x9", "WIDTHxHEIGHT"),
        ("--speed 3", "from 0.5 to 2"),
        ("--stage 2.5", "a whole number from 1 to 8"),
        ("--stage 0", "a whole number from 1 to 8"),
        ("--sed 1", "--seed"),
        ("--song nowhere.ogg", "nowhere.ogg does not exist"),
        ("--replay nowhere.json", "nowhere.json cannot be read"),
        ("--replay stderr", "is not a recording"),
        ("--replay x#replay=2.eJw", "a part of it is missing"),
        ("--from 3", "--replay"),
        ("--video film", "give the file an ending"),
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

    // It is not among the player's saves, so the file that it names is not opened.
    let mut replay = Launch::new(GAME, "--headless")
        .path("--replay", game.path("run.json"))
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
