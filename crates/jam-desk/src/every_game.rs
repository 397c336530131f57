//! Checks that must hold for every game that has a bot. `program` is the path of the game.

use crate::launch::{Launch, Running};
use crate::sound::Sound;

/// How much unbroken music a test must record for [`assert_same_music`].
pub const SECONDS_TO_RECORD: f64 = 3.0;
/// How much of that must be the right music. The rest allows for a fade-in, and for a glitch that
/// leaves no gap.
const SECONDS_TO_FIND: f64 = 2.0;

/// The bot scores, and neither its game nor the replay of it depends on the frame rate.
pub fn ends_alike_at_any_frame_rate(program: &str) {
    let flags = "--headless --autoplay --seed 5 --seconds 60 --record run.json";
    let mut slow = Launch::new(program, &format!("{flags} --fps 7")).run();
    let mut fast = Launch::new(program, &format!("{flags} --fps 144")).run();
    let mut replay = Launch::new(program, "--headless --fps 31")
        .path("--replay", slow.path("run.json"))
        .run();

    let end = slow.finish();
    assert!(end["score"].as_f64().unwrap() > 5.0);
    assert_eq!(fast.finish(), end);
    assert_eq!(replay.finish(), end);
    assert_eq!(fast.read("log.jsonl"), slow.read("log.jsonl"));
    assert_eq!(slow.read("data/bests.toml"), "", "a bot sets no best");
}

/// Checks that the audio device played the music in `expected`, allowing for underruns.
///
/// `heard` must hold [`SECONDS_TO_RECORD`] of unbroken music with no key pressed. A key's sound
/// effect comes later in a live game than in a replay, so the two waveforms differ there.
#[track_caller]
pub fn assert_same_music(heard: &Sound, expected: &Sound) {
    let found = heard.seconds_found_in(expected);
    let unbroken = heard.unbroken_seconds();
    let report = format!("{found} s of the {unbroken} s of unbroken sound are the game's music");
    assert!(found >= SECONDS_TO_FIND, "only {report}");
    println!("{report}");
}

/// The recording of a player's `game` ends in the same state, and has the music that was `heard`.
///
/// The game must have been started with `--record run.json`.
#[track_caller]
pub fn replays_what_was_heard(program: &str, game: &mut Running, heard: &Sound) {
    let mut replay = Launch::new(program, "--headless --fps 7 --wav sound.wav")
        .path("--replay", game.path("run.json"))
        .run();

    assert_eq!(replay.finish()["state"], game.finish()["state"]);
    assert_same_music(heard, &Sound::read_wav(replay.path("sound.wav")));
}

/// Five minutes of the bot's game, recorded natively, end in the same state in a browser.
#[cfg(target_os = "linux")]
pub fn replays_alike_in_a_browser(program: &str, site: &crate::Site, browser: &mut crate::Browser) {
    const TICKS_PER_SECOND: u32 = 120;
    let flags = "--headless --autoplay --seed 8 --seconds 300 --fps 2 --record run.json";
    let mut native = Launch::new(program, flags).run();
    let mut recording: crate::Value = serde_json::from_str(&native.read("run.json")).unwrap();
    // The browser runs the ticks before this one as fast as it can, and shows only the last second.
    recording["shown_from"] = (299 * TICKS_PER_SECOND).into();
    std::fs::write(site.path("run.json"), recording.to_string()).unwrap();

    browser.open("replay=run.json");
    browser.click([0.5, 0.1]);

    let web_end = browser.wait_for("end", 1);
    let native_end = native.finish();
    assert_eq!(web_end["score"], native_end["score"]);
    assert_eq!(web_end["state"], native_end["state"]);
}
