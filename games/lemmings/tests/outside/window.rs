use crate::GAME;
use jam_desk::{Desk, Key, Launch, every_game, sleep, wait_for};

#[test]
fn real_keys_play_it_to_game_over_and_the_speaker_carries_its_music() {
    let desk = Desk::new(48_000);
    let (ear, mut game) = (
        desk.listen(),
        desk.launch(GAME, "--seed 1 --size 640x360 --record run.json")
            .start(),
    );
    game.wait_for("layer", 1);
    desk.wait_for_motion();
    assert_eq!(
        desk.connections_of(game.id()),
        2,
        "keys and picture each need their own"
    );
    sleep(2.5);
    desk.tap(Key::Space);
    wait_for("the end of the run", || {
        desk.tap(Key::Up);
        sleep(0.5);
        desk.go_on(&mut game);
        !game.events("over").is_empty()
    });
    desk.tap(Key::F12);
    wait_for("the screenshot", || {
        game.path("data/lemmings-screenshot-1.png").exists()
    });
    desk.tap_with_alt(Key::F4);

    let rows = game.finish()["score"].as_u64().unwrap();
    assert!(
        rows >= 2
            && game
                .read("data/bests.toml")
                .contains(&format!("rows = {rows}.0"))
    );
    assert!(game.path("data/last-run.json").exists() && game.path("data/best-rows.json").exists());
    every_game::replays_what_was_heard(GAME, &mut game, &ear.heard());
}

#[test]
fn losing_the_focus_or_stalling_pauses_music_and_rules() {
    let desk = Desk::new(44_100);
    let (ear, mut game) = (
        desk.listen(),
        desk.launch(GAME, "--play --practice --size 640x360")
            .start(),
    );
    game.wait_for("layer", 1);
    let window = desk.window();
    ear.wait_for_sound();
    desk.steal_focus();
    let paused = game.wait_for("pause", 1);
    ear.wait_for_silence();
    desk.xdotool(&format!("windowactivate --sync {window}"));
    desk.tap(Key::Escape);
    assert_eq!(game.wait_for("resume", 1)["t"], paused["t"]);
    sleep(3.0);

    game.signal("STOP");
    sleep(5.0);
    game.signal("CONT");
    assert!(game.wait_for("pause", 2)["t"].as_f64().unwrap() < paused["t"].as_f64().unwrap() + 5.0);
}

#[test]
fn it_carries_on_through_resizing_minimising_and_full_screen() {
    let desk = Desk::new(48_000);
    let mut game = desk.launch(GAME, "--autoplay --size 640x360").start();
    let window = desk.window();
    for (width, height) in [(1, 1), (300, 500), (800, 200)] {
        desk.xdotool(&format!(
            "windowmove {window} 10 10 windowsize {window} {width} {height}"
        ));
        wait_for("the new size", || desk.picture().size == [width, height]);
        sleep(0.3);
    }
    desk.wait_for_motion();
    desk.xdotool(&format!("windowminimize --sync {window}"));
    game.wait_for("press", game.events("press").len() + 2);
    desk.xdotool(&format!("windowactivate --sync {window}"));
    desk.wait_for_motion();
    desk.tap_with_alt(Key::Enter);
    wait_for("full screen", || desk.picture().size == [1600, 900]);
    desk.tap(Key::F11);
    wait_for("a window again", || desk.picture().size == [800, 200]);
    desk.tap(Key::F11);
    desk.tap_with_alt(Key::F4);
    game.finish();
    assert!(
        game.read("data/settings.toml")
            .contains("full_screen = true")
    );
}

#[cfg(debug_assertions)]
#[test]
fn it_carries_on_through_lost_surfaces_and_devices() {
    let desk = Desk::new(48_000);
    let faults = "0.5 outdated-surface, 1 no-size, 1.5 huge-size, 2 lost-surface, 3.5 lost-device";
    let mut game = desk
        .launch(GAME, "--autoplay --size 640x360")
        .env("JAM_FAULTS", faults)
        .start();
    wait_for("both losses", || {
        game.has_ended() || game.read("stderr").matches("Reopening the picture").count() >= 2
    });
    game.wait_for("row", 8);
    desk.wait_for_motion();
    desk.tap_with_alt(Key::F4);
    assert!(game.finish()["fps"].as_f64().unwrap() > 0.0);
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_leaves_its_recording_and_says_where() {
    let desk = Desk::new(48_000);
    let mut game = desk
        .launch(GAME, "--autoplay --size 320x180")
        .env("JAM_FAULTS", "4 panic")
        .start();
    assert!(
        game.failure()
            .contains("Its recording is data/lemmings-crash-1.json")
    );
    let replay = Launch::new(GAME, "--headless")
        .path("--replay", game.path("data/lemmings-crash-1.json"))
        .run();
    assert!(!game.events("press").is_empty() && replay.events("press") == game.events("press"));
}

#[test]
fn it_plays_on_with_no_speaker_and_sound_comes_with_one() {
    let desk = Desk::new(48_000);
    desk.unplug();
    let mut game = desk.launch(GAME, "--autoplay --size 320x180").start();
    game.wait_for("row", 2);
    assert!(
        game.read("stderr").starts_with("No sound") && game.read("stderr").lines().count() == 1,
        "{}",
        game.read("stderr")
    );
    desk.plug_in("rate=44100 format=s16le");
    desk.listen().wait_for_sound();
}
