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

/// The rules agree with themselves in a second process, and from each run's start.
pub fn has_pure_rules(program: &str) {
    let flags = "--headless --autoplay --seed 5 --seconds 200 --fps 1 --verify";
    let mut game = Launch::new(program, flags).run();
    assert!(game.finish()["score"].as_f64().unwrap() > 0.0);
    assert!(game.read("stderr").starts_with("Verified"));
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

/// Records five minutes of the bot's game on Linux, as `path`. Returns the log's `end` event.
#[cfg(target_os = "linux")]
fn record_five_minutes(program: &str, path: &std::path::Path) -> crate::Value {
    let flags = "--headless --autoplay --seed 8 --seconds 300 --fps 2 --record run.json";
    let mut native = Launch::new(program, flags).run();
    std::fs::copy(native.path("run.json"), path).unwrap();
    native.finish()
}

/// Five minutes of the bot's game, recorded natively, end in the same state in a browser.
#[cfg(target_os = "linux")]
pub fn replays_alike_in_a_browser(program: &str, site: &crate::Site, browser: &mut crate::Browser) {
    let native_end = record_five_minutes(program, &site.path("run.json"));

    browser.open("replay=run.json&from=299");
    browser.click([0.5, 0.1]);

    let web_end = browser.wait_for("end", 1);
    assert_eq!(web_end["score"], native_end["score"]);
    assert_eq!(web_end["state"], native_end["state"]);
}

/// The shipped game works on `platform`: its picture, its sound, keys, saves, and replays both ways.
///
/// `play_a_run` starts at the title, and uses keys until the game has logged `over` with a best.
#[cfg(target_os = "linux")]
pub fn works_on(
    platform: crate::Platform,
    program: &str,
    play_a_run: impl FnOnce(&crate::Desk, &mut crate::Visit),
) {
    use crate::wait_for;
    let folder = crate::TempDir::new().unwrap();
    let recording = folder.path().join("run.json");
    let mut venue = crate::Venue::new(platform, program);

    let (desk, mut game) = venue.start("--seed 1", &[]);
    let recorder = desk.listen();
    desk.play_until_event(&mut game, "layer", 1);
    desk.play_until_motion(&mut game);
    desk.play_until(&mut game, "the title's music", |_| {
        recorder.heard().unbroken_seconds() >= SECONDS_TO_RECORD
    });
    let heard = recorder.heard();
    play_a_run(desk, &mut game);
    let name = format!("{}-{platform:?}.png", file_name_of(program)).to_lowercase();
    let target = std::path::Path::new(program).ancestors().nth(2).unwrap();
    desk.picture().write_png(target.join("tmp").join(name));

    // The run that it has stored plays out the same on Linux, and the title's music was the same.
    wait_for("the saves", || {
        game.stored("bests.toml").contains("[bests]") && !game.stored("last-run.json").is_empty()
    });
    std::fs::write(&recording, game.stored("last-run.json")).unwrap();
    let on_linux = Launch::new(program, "--headless --fps 7")
        .path("--replay", &recording)
        .run();
    assert_eq!(on_linux.events("over")[0], game.events("over")[0]);
    let title = Launch::new(program, "--headless --seed 1 --fps 7 --wav sound.wav").run();
    assert_same_music(&heard, &Sound::read_wav(title.path("sound.wav")));
    drop(game);

    let linux_end = record_five_minutes(program, &recording);
    let (_, mut replay) = venue.start("--from 299", &[("--replay", &recording)]);
    let end = replay.finish();
    assert_eq!(end["score"], linux_end["score"]);
    assert_eq!(end["state"], linux_end["state"]);
}

#[cfg(target_os = "linux")]
fn file_name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Declares a test of [`works_on`] for each platform that the plain tests leave out.
#[macro_export]
macro_rules! test_everywhere {
    ($program:expr, $play_a_run:expr) => {
        $crate::test_everywhere!($program, $play_a_run,
            x11 X11, wayland Wayland, open_gl OpenGl, pipewire PipeWire, alsa Alsa, wine Wine,
            firefox Firefox, webkit WebKit);
    };
    ($program:expr, $play_a_run:expr, $($name:ident $platform:ident),+) => {$(
        #[test]
        #[ignore = "needs the shipped builds, and many packages"]
        fn $name() {
            $crate::every_game::works_on($crate::Platform::$platform, $program, $play_a_run);
        }
    )+};
}
