//! The page around the game: hidden tabs, the browser's own keys, full screen, and failures.

use super::{GAME, repeat_until, wait_for_pause};
use jam_desk::{Browser, Desk, GameLog, Key, Site, json, wait_for};

const SETTINGS: &str = "lemmings-7c41e9b2/settings.toml";

/// Stores a file, as another tab of the game would.
fn store(browser: &mut Browser, name: &str, text: &str) {
    browser.evaluate(&format!("localStorage['{name}'] = {}", json!(text)));
}

/// What the page says over the game, or `None` while the game is in view.
fn message(browser: &mut Browser) -> Option<String> {
    let text = browser.evaluate(
        "frames[0].document.querySelector('#jam-gate:not([hidden]) #jam-message')?.textContent",
    );
    text.as_str().map(str::to_owned)
}

fn is_full_screen(browser: &mut Browser) -> bool {
    browser.evaluate("Boolean(frames[0].document.fullscreenElement)") == true
}

#[test]
#[ignore = "needs the web zip"]
fn a_hidden_tab_pauses_falls_silent_and_keeps_what_another_tab_stores() {
    const OTHER_TABS_SETTINGS: &str = "format = 1
        picture_offset_ms = 30
        [controls]
        'Hop ahead' = ['Tab']
        Flourish = ['ControlLeft']";
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    // Without this, the lost focus alone would pause the game.
    browser.inject("addEventListener('blur', (event) => event.stopImmediatePropagation())");
    browser.emulate_desktop([640, 360]);
    browser.play("seed=1&play=1&practice=1");
    let recorder = desk.listen();
    desk.play_until(&mut browser, "music", |_| recorder.hears_sound());

    // A tab in front hides the game. It stores its run, since it may now be discarded.
    let other_tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
    wait_for("a hidden tab", || {
        browser.evaluate("frames[0].document.hidden") == true
    });
    wait_for_pause(&mut browser);
    recorder.wait_for_silence();
    let last_run = browser.stored_run("lemmings-7c41e9b2");
    assert_eq!(last_run.head["start"]["seed"], 1);
    store(&mut browser, SETTINGS, OTHER_TABS_SETTINGS);

    // It comes back paused, and goes on from the same moment.
    browser.call("Target.closeTarget", other_tab);
    wait_for("the tab", || browser.evaluate("document.hidden") == false);
    let pause = browser.current_pause().expect("it is still paused");
    desk.resume_if_paused(&mut browser);
    let resumes = browser.events("resume");
    assert!(resumes.iter().any(|resume| resume["t"] == pause["t"]));

    // The other tab's keys work here, though the browser has uses for Ctrl and Tab. A held Ctrl
    // does not block the left arrow. Its own press is the first of the two.
    let presses = browser.count("press");
    repeat_until(&desk, &mut browser, "press", presses + 1, |browser| {
        browser.tap(Key::Ctrl);
    });
    desk.hold(Key::Ctrl);
    let presses = browser.count("press");
    repeat_until(&desk, &mut browser, "press", presses + 2, |browser| {
        browser.tap(Key::Left);
    });
    desk.release(Key::Ctrl);
    repeat_until(&desk, &mut browser, "row", 1, |browser| {
        browser.tap(Key::Tab);
    });

    // A change in this tab is stored beside the other's.
    browser.tap(Key::F11);
    wait_for("the stored change", || {
        browser.stored(SETTINGS).contains("full_screen = true")
    });
    let settings = browser.stored(SETTINGS);
    assert!(settings.contains("picture_offset_ms = 30"), "{settings}");
    assert!(settings.contains("ControlLeft"), "{settings}");
    browser.assert_clean();
}

#[test]
#[ignore = "needs the web zip"]
fn full_screen_comes_with_one_tap_and_a_picture_that_stays_lost_is_explained() {
    // Under the key of the release, which had no id.
    const WANT_FULL_SCREEN: &str =
        "localStorage['lemmings/settings.toml'] ??= 'format = 1\\nfull_screen = true'";
    // As a browser does whose GPU has been reset too often.
    const REFUSE_WEBGL: &str = "{
        const getContext = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (...parameters) {
            return top.refusesWebgl ? null : getContext.apply(this, parameters);
        };
    }";
    // The new size makes the next frame ask the lost context for things.
    const LOSE_WEBGL: &str = "
        frames[0].document.querySelector('canvas')
            .getContext('webgl2').getExtension('WEBGL_lose_context').loseContext();
        window.refusesWebgl = true;
        frames[0].innerWidth -= 10;
        frames[0].dispatchEvent(new Event('resize'));";
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.inject(WANT_FULL_SCREEN);
    browser.inject(REFUSE_WEBGL);
    browser.emulate_phone([300, 600]);

    // The game asks at launch, when no browser allows it. The wish waits for a finger to lift.
    browser.play("seed=1&play&practice");
    wait_for("full screen", || is_full_screen(&mut browser));

    browser.evaluate(LOSE_WEBGL);
    wait_for("a message", || message(&mut browser).is_some());
    browser.touch([0.5, 0.1]);
    assert!(message(&mut browser).unwrap().contains("game is paused"));
    wait_for_pause(&mut browser);

    browser.evaluate("refusesWebgl = false");
    wait_for("the picture", || message(&mut browser).is_none());
    // In full screen the browser keeps Escape, which is what resumes the game here.
    browser.evaluate("frames[0].document.exitFullscreen()");
    wait_for("a window", || !is_full_screen(&mut browser));
    desk.play_until_motion(&mut browser);
    browser.assert_clean();
}

/// Presses the page's button with this label, and waits until the game is ready to start.
fn recover_by(browser: &mut Browser, label: &str) {
    browser.evaluate(&format!(
        "[...frames[0].document.querySelectorAll('button:not([hidden])')]
            .find((button) => button.textContent === '{label}').click()"
    ));
    wait_for("the game", || {
        message(browser).is_some_and(|message| message.ends_with("to start"))
    });
}

#[test]
#[ignore = "needs the web zip"]
fn what_keeps_it_from_starting_gets_a_sentence_and_a_way_out() {
    const NOT_DOWNLOADED: &str =
        "The game could not be downloaded. Check your connection, and try again.";
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");

    // The `<b>` is shown as text, and is not taken for HTML.
    assert!(browser.open("replay=none.json").contains("cannot be found"));
    assert_eq!(
        browser.open("seed=<b>many"),
        "This game cannot use \"seed=<b>many\" in its address. \
         Please use a whole number from 0 up."
    );
    recover_by(&mut browser, "Play the normal game");

    // Each file of the game is cut short in turn, and then missing.
    for name in ["game.js", "unpack.js", "game_bg.wasm.lzma"] {
        let path = site.path(name);
        let content = std::fs::read(&path).unwrap();
        std::fs::write(&path, &content[..content.len() / 2]).unwrap();
        assert_eq!(browser.open(""), NOT_DOWNLOADED);
        std::fs::remove_file(&path).unwrap();
        assert_eq!(browser.open(""), NOT_DOWNLOADED);
        std::fs::write(&path, content).unwrap();
    }
    recover_by(&mut browser, "Try again");
    drop(browser);

    let no_webgl = Browser::new(&desk, &site, "--disable-3d-apis").open("");
    assert!(no_webgl.contains("needs WebGL2"));
}
