//! The game in a real window, with real keys and a real sound server.

use crate::GAME;
use jam_desk::{
    Desk, GameLog, Key, Running, StoredRun, Value, every_game, sleep, wait_for, wait_for_some,
};

/// About one beat, which is as often as the leader can hop.
const HOP_SECONDS: f64 = 0.5;

/// Hops ahead, heedless of the beat, until the log has one more event of this name.
fn hop_until(desk: &Desk, game: &mut Running, event: &str) {
    let count_before = game.count(event);
    desk.play_until(game, event, |game| {
        desk.tap(Key::Up);
        sleep(HOP_SECONDS);
        game.count(event) > count_before
    });
}

fn time_of(event: &Value) -> f64 {
    event["t"].as_f64().unwrap()
}

#[test]
fn real_keys_play_it_to_game_over_and_the_device_plays_its_music() {
    let desk = Desk::new(48_000);
    let recorder = desk.listen();
    let flags = "--seed 1 --size 640x360 --record run.json";
    let mut game = desk.launch(GAME, flags).start();

    // The title.
    game.wait_for("layer", 1);
    desk.play_until_motion(&mut game);
    let connections = desk.connections_of(game.id());
    assert_eq!(connections, 2, "input and drawing each need their own");
    recorder.wait_for_unbroken_sound(every_game::SECONDS_TO_RECORD);

    // A run, a screenshot of its results, and Alt+F4.
    desk.tap(Key::Space);
    hop_until(&desk, &mut game, "over");
    desk.tap(Key::F12);
    let screenshot = game.path("data/lemmings-screenshot-1.png");
    wait_for("the screenshot", || screenshot.exists());
    desk.tap_with_alt(Key::F4);

    let rows = game.finish()["score"].as_u64().unwrap();
    assert!(rows >= 2);
    let bests = game.read("data/bests.toml");
    assert!(bests.contains(&format!("rows = {rows}.0")), "{bests}");
    assert!(game.path("data/last-run.json").exists());
    assert!(game.path("data/best-rows.json").exists());
    every_game::replays_what_was_heard(GAME, &mut game, &recorder.heard());
}

#[test]
fn losing_the_focus_or_stalling_pauses_music_and_rules() {
    let desk = Desk::new(44_100);
    let recorder = desk.listen();
    let flags = "--play --practice --size 640x360";
    let mut game = desk.launch(GAME, flags).start();
    let window = desk.window();
    desk.play_until_event(&mut game, "layer", 1);
    desk.play_until(&mut game, "sound", |_| recorder.hears_sound());

    // Without the focus there is no sound, and no game time passes.
    desk.steal_focus();
    let pause = wait_for_some("a pause", || game.current_pause());
    recorder.wait_for_silence();
    desk.focus(window);
    let resumes_before = game.count("resume");
    let resumed_at = desk.tap(Key::Escape);
    let resume = game.wait_for("resume", resumes_before + 1);
    assert_eq!(resume["t"], pause["t"]);

    // A press counts only once the count-in is over and the rules run again.
    hop_until(&desk, &mut game, "press");
    game.signal("STOP");
    // The stall is longer than all the play since the resume, so the game time shows whether the
    // stall was counted.
    let seconds_since_resume = resumed_at.elapsed().as_secs_f64();
    sleep(seconds_since_resume + 0.5);
    game.signal("CONT");

    let pause = wait_for_some("a pause", || game.current_pause());
    assert!(time_of(&pause) - time_of(&resume) < seconds_since_resume);
}

#[test]
fn sigterm_and_a_lost_display_keep_the_run_so_far() {
    for is_display_lost in [false, true] {
        let desk = Desk::new(48_000);
        let mut game = desk
            .launch(GAME, "--play --practice --size 320x180")
            .start();
        desk.play_until_event(&mut game, "layer", 1);
        hop_until(&desk, &mut game, "press");
        match is_display_lost {
            true => desk.lose_display(),
            false => game.signal("TERM"),
        }

        let message = game.failure();
        let run = StoredRun::read(&game.read("data/last-run.json"));
        assert!(run.presses.len() >= game.count("press"));
        assert!(!message.contains("panic"), "{message}");
        assert_eq!(message.contains("the display has gone"), is_display_lost);
    }
}

#[cfg(debug_assertions)]
#[test]
fn real_keys_rehearse_a_bar_that_the_bot_has_played() {
    let desk = Desk::new(48_000);
    let mut game = desk
        .launch(GAME, "--autoplay --seed 1 --size 640x360")
        .start();
    game.wait_for("press", 1);
    desk.tap(Key::F4);
    for count in 1..=8 {
        desk.tap(Key::Right);
        game.wait_for("seek", count);
    }
    let bar = 4.0 * 60.0 / crate::BPM;
    let [last_but_one, last] = [7, 8].map(|count| time_of(&game.wait_for("seek", count)));
    assert!((last - last_but_one - bar).abs() < 0.01);
    desk.tap(Key::Left);
    assert_eq!(time_of(&game.wait_for("seek", 9)), last_but_one);

    // Nobody hops now, so the run ends.
    desk.tap(Key::Enter);
    let over = desk.play_until_event(&mut game, "over", 1);
    assert!(over["rows"].as_u64().unwrap() > 10);
    desk.tap_with_alt(Key::F4);
    game.finish();
    assert_eq!(game.read("data/bests.toml"), "");
}

#[test]
fn it_carries_on_through_resizing_minimising_and_full_screen() {
    const FULL_SCREEN: [usize; 2] = [1600, 900];
    let desk = Desk::new(48_000);
    let mut game = desk.launch(GAME, "--autoplay --size 640x360").start();
    let window = desk.window();
    let wait_for_size = |size| wait_for("a new size", || desk.picture().size == size);

    // The bot presses on every beat, so its next press shows that the game has carried on.
    for [width, height] in [[1, 1], [300, 500], [800, 200]] {
        desk.xdotool(&format!("windowmove {window} 10 10"));
        desk.xdotool(&format!("windowsize {window} {width} {height}"));
        wait_for_size([width, height]);
        game.wait_for_next("press");
    }
    desk.play_until_motion(&mut game);

    desk.minimise(window);
    game.wait_for_next("press");
    game.wait_for_next("press");
    desk.focus(window);
    desk.play_until_motion(&mut game);

    desk.tap_with_alt(Key::Enter);
    wait_for_size(FULL_SCREEN);
    desk.tap(Key::F11);
    wait_for_size([800, 200]);
    desk.tap(Key::F11);
    wait_for_size(FULL_SCREEN);
    desk.tap_with_alt(Key::F4);

    game.finish();
    let settings = game.read("data/settings.toml");
    assert!(settings.contains("full_screen = true"), "{settings}");
}

/// Only a debug build reads `JAM_FAULTS`, which lists faults by the game time at which they strike.
#[cfg(debug_assertions)]
mod faults {
    use crate::GAME;
    use jam_desk::{Desk, GameLog, Key, Launch, wait_for};

    /// Checks that the game plays and draws on after `faults`, of which `losses` make it reopen its
    /// surface.
    fn assert_carries_on(faults: &str, losses: usize) {
        let desk = Desk::new(48_000);
        let launch = desk.launch(GAME, "--autoplay --size 640x360");
        let mut game = launch.env("JAM_FAULTS", faults).start();

        wait_for("every loss", || {
            game.assert_running();
            game.read("stderr").matches("Reopening the picture").count() >= losses
        });
        game.wait_for_next("row");
        desk.play_until_motion(&mut game);
        desk.tap_with_alt(Key::F4);

        assert!(game.finish()["fps"].as_f64().unwrap() > 0.0);
    }

    #[test]
    fn it_carries_on_through_bad_sizes_and_lost_surfaces() {
        let faults =
            "0.4 outdated-surface, 0.8 no-size, 1.2 huge-size, 1.6 lost-surface, 2 lost-surface";
        assert_carries_on(faults, 2);
    }

    /// This is a test of its own, because a slow frame could lose the surface and the device at
    /// once, which would be one loss.
    #[test]
    fn it_carries_on_through_a_lost_device() {
        assert_carries_on("1 lost-device", 1);
    }

    #[test]
    fn a_device_that_is_refused_at_the_start_leads_to_opengl() {
        let desk = Desk::new(48_000);
        let launch = desk.launch(GAME, "--autoplay --size 320x180");
        let mut game = launch.env("JAM_FAULTS", "0 refused-device").start();

        desk.play_until_motion(&mut game);

        assert!(game.read("stderr").contains("Trying OpenGL"));
    }

    #[test]
    fn an_event_loop_that_ends_as_at_cmd_q_keeps_the_run() {
        let desk = Desk::new(48_000);
        let launch = desk.launch(GAME, "--play --practice --size 320x180");
        let mut game = launch.env("JAM_FAULTS", "0.5 quit").start();

        wait_for("the end", || {
            // A busy machine may have paused it.
            if game.current_pause().is_some() {
                desk.tap(Key::Escape);
                jam_desk::sleep(0.5);
            }
            game.has_ended()
        });

        game.finish();
        assert!(game.path("data/last-run.json").exists());
    }

    #[test]
    fn a_panic_leaves_its_recording_and_says_where() {
        const RECORDING: &str = "data/lemmings-crash-1.json";
        let desk = Desk::new(48_000);
        // The bot's first two presses are at 2.3 and 2.9 s.
        let launch = desk.launch(GAME, "--autoplay --size 320x180");
        let mut game = launch.env("JAM_FAULTS", "3 panic").start();

        let message = game.failure();
        let replay = Launch::new(GAME, "--headless")
            .path("--replay", game.path(RECORDING))
            .run();

        assert!(message.contains(&format!("Its recording is {RECORDING}")));
        assert!(!game.events("press").is_empty());
        assert_eq!(replay.events("press"), game.events("press"));
    }
}

#[test]
fn it_plays_on_with_no_audio_device_and_sound_comes_with_one() {
    // One test draws at the game's own frame rate, as a player's game does.
    let desk = Desk::new(48_000).uncapped();
    desk.unplug();
    let mut game = desk.launch(GAME, "--autoplay --size 320x180").start();

    game.wait_for("row", 2);
    let messages = game.read("stderr");
    assert!(messages.starts_with("No sound"), "{messages}");
    assert_eq!(messages.lines().count(), 1, "{messages}");

    desk.plug_in("rate=44100 format=s16le");
    desk.listen().wait_for_sound();
}

#[test]
fn a_failure_to_start_is_shown_in_a_dialog_when_no_terminal_would_show_it() {
    let desk = Desk::new(48_000);
    // A stand-in for the desktop's dialog program, which writes down its arguments.
    let folder = jam_desk::TempDir::new().unwrap();
    let install = r#"printf '#!/bin/sh\nprintf "[%%s]" "$@" > shown\n' > zenity; chmod +x zenity"#;
    let mut shell = desk.command("sh");
    shell.args(["-c", install]).current_dir(&folder);
    assert!(shell.status().unwrap().success());

    let failures = [
        ("--seed <many>", "--text=error: invalid value '<many>'"),
        ("--replay lost.json", "lost.json cannot be read"),
        ("", "no graphics adapter was found"),
    ];
    for (flags, cause) in failures {
        let launch = desk.launch(GAME, flags).env("PATH", folder.path());
        let mut game = launch.env("WGPU_BACKEND", "metal").start();

        game.failure();
        wait_for(cause, || game.read("shown").contains(cause));
        assert!(game.read("shown").starts_with("[--error][--no-markup]"));
    }
}
