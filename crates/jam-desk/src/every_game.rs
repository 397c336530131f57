//! What must hold for any game that has a bot.

use crate::Launch;

/// The bot scores, and neither it nor the replay of its game depends on the frame rate.
pub fn ends_alike_at_any_frame_rate(program: &str) {
    let play = |fps| {
        Launch::new(
            program,
            &format!("--headless --autoplay --seed 5 --seconds 60 --record run.json --fps {fps}"),
        )
        .run()
    };
    let [mut slow, mut fast] = [7, 144].map(play);
    let mut replay = Launch::new(program, "--headless --fps 31")
        .path("--replay", slow.path("run.json"))
        .run();
    assert!(slow.finish()["score"].as_f64().unwrap() > 5.0);
    assert_eq!(
        [fast.finish(), replay.finish()],
        [slow.finish(), slow.finish()]
    );
    assert_eq!(fast.read("log.jsonl"), slow.read("log.jsonl"));
    assert_eq!(slow.read("data/bests.toml"), "", "a bot sets no best");
}

/// After a person's game in a window: its recording ends in the same state, and has the sound that was `heard`.
#[cfg(target_os = "linux")]
pub fn replays_what_was_heard(program: &str, game: &mut crate::Running, heard: &crate::Heard) {
    let mut replay = Launch::new(program, "--headless --fps 7 --wav sound.wav")
        .path("--replay", game.path("run.json"))
        .run();
    assert_eq!(replay.finish()["state"], game.finish()["state"]);
    let likeness = heard.likeness(&replay.path("sound.wav"));
    assert!(
        likeness > 0.8,
        "the speaker's likeness to the game's music is only {likeness}"
    );
}

/// Five minutes of the bot's game, recorded here, end in the same state in a browser.
#[cfg(target_os = "linux")]
pub fn replays_alike_in_a_browser(program: &str, site: &crate::Site, browser: &mut crate::Browser) {
    let mut native = Launch::new(
        program,
        "--headless --autoplay --seed 8 --seconds 300 --fps 2 --record run.json",
    )
    .run();
    // All but the last two seconds are run unseen.
    let mut recording: crate::Value = serde_json::from_str(&native.read("run.json")).unwrap();
    recording["shown_from"] = (298 * 120).into();
    std::fs::write(site.path("run.json"), recording.to_string()).unwrap();
    browser.open("replay=run.json");
    browser.click([0.5, 0.1]);
    let [web, native] = [browser.wait_for("end", 1), native.finish()]
        .map(|end| [end["score"].clone(), end["state"].clone()]);
    assert_eq!(web, native);
}
