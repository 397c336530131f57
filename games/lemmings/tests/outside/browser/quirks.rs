//! The first moments on a slow line, and what other browsers are documented to do, acted out in
//! Chromium.

use super::{
    GAME, SCREENSHOTS, gamepad, practise_with, repeat_until, wait_for_notice, wait_for_pause,
};
use jam_desk::{Browser, Desk, GameLog, Site, wait_for};

/// The most that a player may have to fetch before the title shows.
const MAX_BYTES_BEFORE_TITLE: u64 = 2_500_000;

#[test]
#[ignore = "needs the web zip"]
fn the_title_shows_before_any_music_has_come_and_the_music_follows() {
    const HOLD_MUSIC_BACK: &str = "{
        const fetchNow = fetch;
        const released = new Promise((resolve) => (window.releaseMusic = resolve));
        window.fetch = async (url, options) => {
            if (String(url).match(/(ogg|opus)$/)) await released;
            return fetchNow(url, options);
        };
    }";
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    // The licences are never fetched.
    let bytes = site.compress(|path| {
        ![".ogg", ".opus", "/licenses/"]
            .iter()
            .any(|part| path.contains(part))
    });
    assert!(bytes <= MAX_BYTES_BEFORE_TITLE, "{bytes} bytes");
    let mut browser = Browser::new(&desk, &site, "");
    browser.inject(HOLD_MUSIC_BACK);
    browser.emulate_desktop([960, 540]);

    assert_eq!(
        browser.open_until_any_message("seed=1"),
        "Loading the music…"
    );
    desk.play_until_motion(&mut browser);
    browser.screenshot(format!("{SCREENSHOTS}/lemmings-loading.png"));

    // A click during loading is enough.
    browser.click([0.5, 0.1]);
    browser.evaluate("frames[0].releaseMusic()");
    desk.listen().wait_for_sound();
    browser.assert_clean();
}

/// Safari 15.1 to 17.4 divide the context time by the sample rate once too often. An iPhone has an
/// audio session. Its context is `interrupted` by a call, and resumes only when it is asked to.
const AN_OLD_IPHONE: &str = "{
    navigator.audioSession = { type: 'auto' };
    const Real = AudioContext;
    window.AudioContext = class extends Real {
        constructor(options) {
            super(options);
            window.context = this;
        }
        getOutputTimestamp() {
            const { contextTime, performanceTime } = super.getOutputTimestamp();
            return { contextTime: contextTime / this.sampleRate, performanceTime };
        }
        get state() {
            return super.state === 'suspended' ? 'interrupted' : super.state;
        }
    };
}";

#[test]
#[ignore = "needs the web zip"]
fn an_old_iphones_timestamps_and_a_call_do_not_spoil_a_run() {
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = practise_with(&desk, &site, AN_OLD_IPHONE);
    let recorder = desk.listen();
    assert_eq!(
        browser.evaluate("frames[0].navigator.audioSession.type"),
        "playback"
    );

    // With those timestamps believed, game time would stand still.
    repeat_until(&desk, &mut browser, "row", 2, |browser| {
        browser.tap(jam_desk::Key::Up);
    });

    desk.resume_if_paused(&mut browser);
    browser.evaluate("frames[0].context.suspend()");
    wait_for_pause(&mut browser);
    recorder.wait_for_silence();
    browser.evaluate("frames[0].dispatchEvent(new Event('touchend'))");
    wait_for("the context", || {
        browser.evaluate("frames[0].context.state") == "running"
    });
    desk.play_until(&mut browser, "sound", |_| recorder.hears_sound());
    browser.assert_clean();
}

/// WebKitGTK can crash when a context is closed.
#[test]
#[ignore = "needs the web zip"]
fn a_game_that_ends_suspends_its_audio_context_and_does_not_close_it() {
    const SHOW_THE_CONTEXT: &str = "window.AudioContext = class extends AudioContext {
        constructor(options) {
            super(options);
            window.context = this;
        }
    }";
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.inject(SHOW_THE_CONTEXT);
    browser.emulate_desktop([480, 270]);
    browser.open("seed=1&autoplay&seconds=1");
    wait_for("the game to start, and end", || {
        browser.click([0.5, 0.1]);
        !browser.events("end").is_empty()
    });

    let mut state = || browser.evaluate("frames[0].context.state");
    wait_for("the sound to stop", || state() != "running");
    assert_eq!(state(), "suspended");
}

#[test]
#[ignore = "needs the web zip"]
fn a_gamepad_with_no_mapping_and_a_clock_of_its_own_still_plays() {
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = practise_with(&desk, &site, gamepad::SCRIPT);
    let plug_in = |browser: &mut Browser, axes: &str| {
        let buttons = "Array(11).fill({ pressed: false })";
        let pad =
            format!("{{ index: 0, mapping: '', timestamp: 1, axes: {axes}, buttons: {buttons} }}");
        browser.evaluate(&format!("frames[0].setPads([{pad}])"));
    };

    // An Xbox pad as Linux has it, whose D-pad is its last two axes.
    repeat_until(&desk, &mut browser, "row", 2, |browser| {
        plug_in(browser, "[0, 0, -1, 0, 0, -1, 0, -1]");
        plug_in(browser, "[0, 0, -1, 0, 0, -1, 0, 0]");
    });

    gamepad::unplug(&mut browser);
    plug_in(&mut browser, "[0, 0, -1]");
    wait_for_notice(&mut browser, "does not know your gamepad");
    browser.assert_running();
}

#[test]
#[ignore = "needs the web zip"]
fn in_storage_that_other_games_have_filled_a_setting_is_still_kept() {
    const LAST_RUN: &str = "localStorage['lemmings-7c41e9b2/last-run.json']";
    const FILL: &str = "
        for (let size = 1 << 22; size >= 1; size >>= 1) {
            try { localStorage.other = (localStorage.other ?? '') + 'x'.repeat(size) } catch {}
        }";
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate_desktop([640, 360]);
    browser.play("seed=1");
    browser.evaluate(&format!("{LAST_RUN} = 'x'.repeat(9999); {FILL}"));

    browser.tap(jam_desk::Key::F11);

    wait_for_notice(&mut browser, "last-run.json in this browser was removed");
    let settings = browser.stored("lemmings-7c41e9b2/settings.toml");
    assert!(settings.contains("full_screen = true"));
}
