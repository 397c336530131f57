//! The browser build in Chromium.
//!
//! `cargo xtask test --web` runs these tests. They leave screenshots in `target/tmp`.

mod own_song;
mod page;
mod quirks;
mod replays;

use crate::GAME;
use jam_desk::{Browser, Desk, GameLog, Key, Launch, Site, Sound, StoredRun};
use jam_desk::{every_game, sleep, wait_for, wait_for_some};

const SCREENSHOTS: &str = env!("CARGO_TARGET_TMPDIR");
/// About one beat, which is as often as the leader can hop.
const HOP_SECONDS: f64 = 0.5;
/// A menu that opens in play waits for the hands to rest. This is long enough.
const REST_SECONDS: f64 = 1.0;

/// Repeats `act` until the log has `count` events of one name.
///
/// The game ignores a move while it is paused or counts in, so one try is not enough.
fn repeat_until(
    desk: &Desk,
    browser: &mut Browser,
    event: &str,
    count: usize,
    act: impl Fn(&mut Browser),
) {
    desk.play_until(browser, event, |browser| {
        act(browser);
        sleep(HOP_SECONDS);
        browser.count(event) >= count
    });
}

/// Starts a practice on a small desktop, with `script` in the page.
fn practise_with<'a>(desk: &'a Desk, site: &'a Site, script: &str) -> Browser<'a> {
    let mut browser = Browser::new(desk, site, "");
    browser.inject(script);
    browser.emulate_desktop([640, 360]);
    browser.play("seed=1&play&practice");
    browser
}

fn wait_for_pause(browser: &mut Browser) {
    wait_for_some("a pause", || browser.current_pause());
}

/// Waits until the game has told the player something that contains `text`.
fn wait_for_notice(browser: &mut Browser, text: &str) {
    wait_for(text, || {
        let notices = browser.console("info");
        notices.iter().any(|notice| notice.contains(text))
    });
}

/// Checks that `act` resumes the paused game.
fn assert_resumes(browser: &mut Browser, act: impl FnOnce(&mut Browser)) {
    let resumes_before = browser.count("resume");
    act(browser);
    browser.wait_for("resume", resumes_before + 1);
}

/// The score at the end of a recording, when it is replayed natively.
fn score_of_recording(site: &Site, recording: &str) -> u64 {
    let path = site.path("stored-run.json");
    std::fs::write(&path, recording).unwrap();
    let mut replay = Launch::new(GAME, "--headless").path("--replay", path).run();
    replay.finish()["score"].as_u64().unwrap()
}

#[test]
#[ignore = "needs the web zip"]
fn keys_play_it_in_a_frame_with_sound_and_the_best_survives_a_reload() {
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate_desktop([960, 540]);
    let recorder = desk.listen();

    // The title has the same music as natively. Hosts add parameters such as `v` to the address.
    browser.play("seed=1&v=1700000000");
    recorder.wait_for_unbroken_sound(every_game::SECONDS_TO_RECORD);
    let heard = recorder.heard();
    let flags = format!("--headless --seconds {} --wav sound.wav", heard.seconds());
    let native = Launch::new(GAME, &flags).run();
    every_game::assert_same_music(&heard, &Sound::read_wav(native.path("sound.wav")));

    // Keys play it, and do not scroll the page around it.
    browser.tap(Key::Space);
    repeat_until(&desk, &mut browser, "row", 2, |browser| {
        browser.tap(Key::Up)
    });
    browser.tap(Key::Down);
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-desktop.png"));
    assert_eq!(browser.evaluate("scrollY"), 0);
    let rows_seen = browser.count("row") as u64;

    // A reload in the middle of the run keeps its best and its recording.
    browser.play("");
    let recording = browser.stored("lemmings-7c41e9b2/best-rows.json");
    assert_eq!(StoredRun::read(&recording).head["start"]["seed"], 1);
    // The last hop may have landed after the rows were counted.
    let rows = score_of_recording(&site, &recording);
    assert!(rows >= rows_seen);
    let bests = browser.stored("lemmings-7c41e9b2/bests.toml");
    assert!(bests.contains(&format!("rows = {rows}.0")), "{bests}");
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-desktop-title.png"));
    browser.assert_clean();

    every_game::replays_alike_in_a_browser(GAME, &site, &mut browser);
}

#[test]
#[ignore = "needs the web zip"]
fn fingers_play_it_and_its_menus_on_a_phone_that_denies_storage() {
    const DENY_STORAGE: &str = "Object.defineProperty(window, 'localStorage', {
        get() { throw new DOMException('', 'SecurityError') },
    })";
    // A touch here cannot choose anything if a stall has opened the pause menu.
    const ABOVE_THE_MENU: [f64; 2] = [0.5, 0.3];
    const PAUSE_BUTTON: [f64; 2] = [0.94, 0.03];
    // These three are for a phone that lies on its side.
    const WIDE_PAUSE_BUTTON: [f64; 2] = [0.97, 0.06];
    const RESUME_ROW: [f64; 2] = [0.5, 0.265];
    const END_THE_RUN_ROW: [f64; 2] = [0.5, 0.545];
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.inject(DENY_STORAGE);
    browser.emulate_phone([300, 600]);

    // A practice lasts until the player ends it, however slow the test is.
    browser.play("seed=1&play&practice");
    assert_eq!(browser.canvas_width(), Some(600));

    // A touch hops ahead, and a swipe is a press too.
    repeat_until(&desk, &mut browser, "row", 2, |browser| {
        browser.touch(ABOVE_THE_MENU);
    });
    let presses = browser.count("press");
    repeat_until(&desk, &mut browser, "press", presses + 1, |browser| {
        browser.swipe(&[ABOVE_THE_MENU, [0.2, 0.3]]);
    });
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-phone.png"));

    // The pause menu follows the phone as it is turned.
    desk.resume_if_paused(&mut browser);
    sleep(REST_SECONDS);
    browser.touch(PAUSE_BUTTON);
    wait_for_pause(&mut browser);
    browser.emulate_phone([600, 300]);
    wait_for("a wide frame", || browser.canvas_width() == Some(1200));
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-phone-sideways.png"));
    assert_resumes(&mut browser, |browser| {
        browser.touch(RESUME_ROW);
    });

    // At the end of the run the game tries to store its recording.
    browser.touch(WIDE_PAUSE_BUTTON);
    wait_for_pause(&mut browser);
    browser.touch(END_THE_RUN_ROW);
    wait_for_notice(&mut browser, "denies this page storage");
    browser.assert_clean();
}

/// A path that rolls by about two pixels of a phone's screen.
fn rolling([x, y]: [f64; 2]) -> [[f64; 2]; 3] {
    [[x, y], [x + 0.005, y + 0.002], [x - 0.003, y + 0.003]]
}

#[test]
#[ignore = "needs the web zip"]
fn a_sloppy_thumb_or_mouse_starts_no_run_and_changes_no_setting() {
    const PRACTICE_CARD: [f64; 2] = [0.18, 0.72];
    const PLAY_BUTTON: [f64; 2] = [0.8, 0.825];
    const CORNER: [f64; 2] = [0.92, 0.04];
    // Both are in the pause menu. "Options" is pressed where the volume's slider would be at 0.
    const END_THE_RUN_ROW: [f64; 2] = [0.5, 0.527];
    const OPTIONS_ROW: [f64; 2] = [0.52, 0.592];
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate_phone([390, 664]);
    browser.play("seed=1");
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-phone-title.png"));

    // Practice is chosen twice and swiped on, and only "Play" starts it.
    browser.swipe(&rolling(PRACTICE_CARD));
    browser.swipe(&rolling(PRACTICE_CARD));
    browser.swipe(&[PRACTICE_CARD, [0.18, 0.5], [0.18, 0.4]]);
    browser.next_frame();
    browser.swipe(&rolling(PLAY_BUTTON));
    sleep(REST_SECONDS);
    browser.swipe(&rolling(CORNER));
    wait_for_pause(&mut browser);

    // Each visit to the options lowers the volume by one step of the Left key, and by nothing else.
    for open_options in [Browser::swipe, Browser::drag] {
        sleep(REST_SECONDS);
        open_options(&mut browser, &rolling(OPTIONS_ROW));
        browser.tap(Key::Left);
        desk.tap(Key::Escape);
    }
    wait_for("a volume of 80", || {
        let settings = browser.evaluate("localStorage['lemmings-7c41e9b2/settings.toml'] ?? ''");
        settings.as_str().unwrap().contains("master_volume = 80")
    });

    sleep(REST_SECONDS);
    browser.swipe(&rolling(END_THE_RUN_ROW));
    browser.wait_for("over", 1);
    let run = browser.stored_run("lemmings-7c41e9b2");
    assert_eq!(run.head["origin"]["game"]["mode"], "Practice");
    assert_eq!(run.presses.last().unwrap(), "Give up");
    browser.assert_clean();
}

/// A gamepad made of JavaScript, since Chromium cannot emulate one.
mod gamepad {
    use jam_desk::{Browser, json};

    /// Buttons, by their index in the standard layout. The game has no action on Select.
    pub const SOUTH: usize = 0;
    pub const SELECT: usize = 8;
    pub const UP: usize = 12;

    /// Replaces the Gamepad API. `setPads` returns a promise that the game's next poll resolves,
    /// so no press can be too short for the game to see.
    pub const SCRIPT: &str = "{
        let pads = [];
        let onPoll = () => {};
        navigator.getGamepads = () => { onPoll(); return pads; };
        window.setPads = (newPads) => new Promise((resolve) => {
            pads = newPads;
            onPoll = resolve;
        });
    }";

    /// Presses and releases a button. This also plugs the gamepad in.
    pub fn tap(browser: &mut Browser, button: usize) {
        for is_pressed in [true, false] {
            let mut buttons = vec![json!({ "pressed": false }); 16];
            buttons[button]["pressed"] = is_pressed.into();
            let buttons = json!(buttons);
            let now = "frames[0].performance.now()";
            let pad = format!(
                "{{ index: 0, mapping: 'standard', axes: [0, 0], timestamp: {now}, buttons: {buttons} }}"
            );
            browser.evaluate(&format!("frames[0].setPads([{pad}])"));
        }
    }

    pub fn unplug(browser: &mut Browser) {
        browser.evaluate("frames[0].setPads([])");
    }
}

/// Takes the WebGL context away, and waits until the game has made a new canvas.
fn lose_webgl_context(browser: &mut Browser) {
    browser.evaluate(
        "window.oldCanvas = frames[0].document.querySelector('canvas');
        oldCanvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()",
    );
    wait_for("a new canvas", || {
        browser.evaluate("oldCanvas.isConnected") == false && browser.canvas_width().is_some()
    });
}

#[test]
#[ignore = "needs the web zip"]
fn a_gamepad_plays_it_and_neither_its_loss_nor_a_lost_context_ends_a_run() {
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = practise_with(&desk, &site, gamepad::SCRIPT);

    repeat_until(&desk, &mut browser, "row", 2, |browser| {
        gamepad::tap(browser, gamepad::UP);
    });

    // Unplugging the gamepad pauses the game, if it was the last device to be used.
    desk.resume_if_paused(&mut browser);
    gamepad::tap(&mut browser, gamepad::SELECT);
    gamepad::unplug(&mut browser);
    wait_for_pause(&mut browser);

    lose_webgl_context(&mut browser);
    assert_resumes(&mut browser, |browser| {
        gamepad::tap(browser, gamepad::SOUTH)
    });
    desk.play_until_motion(&mut browser);
    browser.assert_clean();
}
