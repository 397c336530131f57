use crate::{DRUMS, GAME};
use jam_desk::{Launch, every_game};

#[test]
fn the_bot_scores_and_ends_alike_at_any_frame_rate() {
    every_game::ends_alike_at_any_frame_rate(GAME);
}

#[test]
fn frames_and_sound_line_up_as_a_film() {
    let game = Launch::new(
        GAME,
        "--headless --autoplay --seconds 2 --fps 5 --size 160x90 --frames film --wav a.wav",
    )
    .run();
    assert_eq!(game.path("film").read_dir().unwrap().count(), 10);
    assert_eq!(
        game.path("a.wav").metadata().unwrap().len() / (8 * 480),
        200
    );
}

#[test]
fn a_wrong_call_names_its_flag_or_file() {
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
        let said = Launch::new(GAME, &format!("--headless {flags}"))
            .start()
            .failure();
        assert!(said.contains(expected), "{flags}: {said}");
    }
}

#[test]
fn the_parade_marches_to_an_own_song_whose_replay_needs_no_file() {
    let mut game = Launch::new(GAME, "--headless --autoplay --seconds 20 --record run.json")
        .path("--song", DRUMS)
        .run();
    assert_eq!(game.events("layer")[0]["name"], "song");
    let times: Vec<f64> = game
        .events("press")
        .iter()
        .map(|press| press["t"].as_f64().unwrap())
        .collect();
    assert!((60.0 * 30.0 / (times[30] - times[0]) - 113.0).abs() < 0.1);

    std::fs::write(
        game.path("moved.json"),
        game.read("run.json").replace("drums.ogg", "gone.ogg"),
    )
    .unwrap();
    let mut replay = Launch::new(GAME, "--headless")
        .path("--replay", game.path("moved.json"))
        .run();
    assert_eq!(replay.finish(), game.finish());
    assert!(replay.read("stderr").contains("song was not found"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_or_adapter_is_named_with_its_remedy() {
    assert!(
        Launch::new(GAME, "")
            .start()
            .failure()
            .contains("no display to open a window on. Start the game from a desktop")
    );
    let blind = |flags| {
        Launch::new(GAME, flags)
            .env("VK_ICD_FILENAMES", "/none")
            .env("VK_DRIVER_FILES", "/none")
    };
    assert!(
        blind("--headless --screenshot a.png")
            .start()
            .failure()
            .contains("mesa-vulkan-drivers")
    );
    assert_eq!(blind("--headless --seconds 1").run().finish()["t"], 1.0);
}
