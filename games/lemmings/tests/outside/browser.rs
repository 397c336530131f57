//! `cargo xtask test --web` runs these, and they leave screenshots in `target/tmp`.

use crate::{DRUMS, GAME};
use jam_desk::{Browser, Desk, Key, Launch, Site, every_game, json, sleep, wait_for};

const SHOTS: &str = env!("CARGO_TARGET_TMPDIR");

/// Repeats `hop` until the parade is two rows on.
fn march(browser: &mut Browser, mut hop: impl FnMut(&mut Browser)) {
    wait_for("two rows", || {
        browser.go_on();
        hop(browser);
        sleep(0.4);
        browser.assert_clean();
        browser.events("row").len() >= 2
    });
}

#[test]
#[ignore = "needs the web zip"]
fn keys_play_it_in_a_frame_with_sound_and_the_best_survives_a_reload() {
    let (desk, site) = (Desk::new(48_000), Site::of(GAME));
    let (ear, mut browser) = (desk.listen(), Browser::new(&desk, &site, ""));
    browser.emulate([960, 540], 1.0, false);
    browser.play("seed=1&v=1700000000");
    browser.wait_for("layer", 1);
    ear.wait_for_sound();
    sleep(5.0);
    let title = Launch::new(GAME, "--headless --seconds 30 --wav sound.wav").run();
    assert!(ear.heard().likeness(&title.path("sound.wav")) > 0.8);

    browser.tap(Key::Space);
    march(&mut browser, |browser| browser.tap(Key::Up));
    browser.tap(Key::Down);
    browser.screenshot(format!("{SHOTS}/lemmings-desktop.png"));
    assert_eq!(browser.evaluate("scrollY"), 0);
    let rows = browser.events("row").len();

    // The reload leaves in mid-run.
    browser.play("");
    let stored = browser
        .evaluate("[localStorage['lemmings/bests.toml'], localStorage['lemmings/best-rows.json']]");
    assert!(
        stored[0]
            .as_str()
            .unwrap()
            .contains(&format!("rows = {rows}.0"))
    );
    assert!(stored[1].as_str().unwrap().contains(r#""seed":1,"#));
    browser.screenshot(format!("{SHOTS}/lemmings-desktop-title.png"));
    browser.assert_clean();

    every_game::replays_alike_in_a_browser(GAME, &site, &mut browser);
}

#[test]
#[ignore = "needs the web zip"]
fn fingers_play_it_and_its_menus_on_a_phone_that_denies_storage() {
    let (desk, site) = (Desk::new(48_000), Site::of(GAME));
    let mut browser = Browser::new(&desk, &site, "");
    browser.inject(
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })",
    );
    browser.emulate([300, 600], 2.0, true);
    browser.play("seed=1&play");
    assert_eq!(
        browser.evaluate("frames[0].document.querySelector('canvas').width"),
        600
    );
    march(&mut browser, |browser| {
        browser.swipe([0.5, 0.5], [0.5, 0.5])
    });
    let presses = browser.events("press").len();
    browser.swipe([0.5, 0.5], [0.2, 0.5]);
    browser.wait_for("press", presses + 1);
    browser.screenshot(format!("{SHOTS}/lemmings-phone.png"));

    browser.go_on();
    let stalls = browser.events("pause").len();
    browser.swipe([0.94, 0.03], [0.94, 0.03]);
    browser.wait_for("pause", stalls + 1);
    browser.emulate([600, 300], 2.0, true);
    sleep(1.5);
    browser.screenshot(format!("{SHOTS}/lemmings-phone-sideways.png"));
    browser.swipe([0.5, 0.42], [0.5, 0.42]);
    browser.wait_for("resume", stalls + 1);
    assert!(
        browser
            .console("info")
            .iter()
            .any(|notice| notice.contains("denies this page storage"))
    );
}

#[test]
#[ignore = "needs the web zip"]
fn a_gamepad_plays_it_and_a_hidden_tab_or_a_lost_context_ends_no_run() {
    let (desk, site) = (Desk::new(48_000), Site::of(GAME));
    let mut browser = Browser::new(&desk, &site, "");
    browser.inject("window.pads = []; navigator.getGamepads = () => pads");
    browser.emulate([640, 360], 1.0, false);
    browser.play("seed=1&play&practice");
    let press = |browser: &mut Browser, button: i32| {
        for button in [button, -1] {
            let buttons = format!(
                "Array.from({{ length: 16 }}, (_, index) => ({{ pressed: index == {button} }}))"
            );
            browser.evaluate(&format!("frames[0].pads[0] = {{ index: 0, axes: [0, 0], timestamp: frames[0].performance.now(), buttons: {buttons} }}"));
            sleep(0.1);
        }
    };
    march(&mut browser, |browser| press(browser, 12));
    browser.go_on();
    let stalls = browser.events("pause").len();
    browser.evaluate("frames[0].pads.pop()");
    browser.wait_for("pause", stalls + 1);
    press(&mut browser, 0);
    browser.wait_for("resume", stalls + 1);

    let other = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
    browser.wait_for("pause", stalls + 2);
    browser.call("Target.closeTarget", other);
    browser.evaluate("frames[0].document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()");
    sleep(1.0);
    press(&mut browser, 0);
    browser.wait_for("resume", stalls + 2);
    desk.wait_for_motion();
    browser.assert_clean();
}

#[test]
#[ignore = "needs the web zip"]
fn an_own_song_is_chosen_and_played() {
    let (desk, site) = (Desk::new(48_000), Site::of(GAME));
    let mut browser = Browser::new(&desk, &site, "");
    browser.call(
        "Page.setInterceptFileChooserDialog",
        json!({ "enabled": true }),
    );
    browser.emulate([640, 360], 1.0, false);
    browser.play("");
    browser.wait_for("layer", 1);
    browser.tap(Key::Left);
    for (count, file) in [(1, "Cargo.toml"), (2, DRUMS)] {
        browser.tap(Key::Space);
        wait_for("the file chooser", || {
            browser.reports("Page.fileChooserOpened").len() == count
        });
        let input = browser.reports("Page.fileChooserOpened")[count - 1]["backendNodeId"].take();
        browser.call(
            "DOM.setFileInputFiles",
            json!({ "backendNodeId": input, "files": [std::path::absolute(file).unwrap().canonicalize().unwrap()] }),
        );
        wait_for("the refusal", || !browser.console("info").is_empty());
    }
    browser.wait_for("pause", 1);
    // The metronome starts once the beat has been found.
    let ear = desk.listen();
    sleep(1.0);
    ear.wait_for_sound();
    browser.screenshot(format!("{SHOTS}/lemmings-own-song.png"));
    browser.tap(Key::Space);
    wait_for("the song", || {
        browser
            .events("layer")
            .iter()
            .any(|layer| layer["name"] == "song")
    });
    browser.assert_clean();
}

#[test]
#[ignore = "needs the web zip"]
fn a_browser_or_an_address_that_cannot_run_it_gets_a_sentence() {
    let (desk, site) = (Desk::new(48_000), Site::of(GAME));
    let mut browser = Browser::new(&desk, &site, "");
    assert!(
        browser
            .open("seed=<b>many")
            .contains("invalid value '<b>many' for 'seed <N>'")
    );
    assert!(
        browser
            .open("replay=none.json")
            .contains("none.json cannot be fetched")
    );
    drop(browser);
    assert!(
        Browser::new(&desk, &site, "--disable-3d-apis")
            .open("")
            .contains("needs WebGL2")
    );
}
