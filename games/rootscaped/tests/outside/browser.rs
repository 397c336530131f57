//! `cargo xtask test --web` runs these, and they leave screenshots in `target/tmp`.

use crate::{GAME, size_of};
use jam_desk::{Browser, Desk, Key, Site, every_game, sleep, wait_for};

const SHOTS: &str = env!("CARGO_TARGET_TMPDIR");

#[test]
#[ignore = "needs the web zip"]
fn keys_play_it_in_a_frame_with_sound_and_save_its_poster() {
    let (desk, site) = (Desk::new(48_000), Site::of(GAME));
    let (ear, mut browser) = (desk.listen(), Browser::new(&desk, &site, ""));
    browser.emulate([960, 540], 1.0, false);
    browser.play("seed=1");
    ear.wait_for_sound();
    browser.tap(Key::Space);
    browser.play_until("split");
    browser.screenshot(format!("{SHOTS}/rootscaped-desktop.png"));
    desk.set_key(Key::Left, true);
    let height = browser.play_until("over")["height_m"].take();
    desk.set_key(Key::Left, false);
    sleep(1.0);
    browser.tap(Key::P);
    wait_for("the poster", || {
        browser.download("rootscaped-poster.png").exists()
    });
    assert_eq!(
        size_of(&browser.download("rootscaped-poster.png")),
        [1400, 2000]
    );
    browser.assert_clean();

    browser.play("");
    assert!(
        browser
            .evaluate("localStorage['rootscaped/bests.toml']")
            .as_str()
            .unwrap()
            .contains(&format!("height = {height}"))
    );
    every_game::replays_alike_in_a_browser(GAME, &site, &mut browser);
}

#[test]
#[ignore = "needs the web zip"]
fn fingers_steer_and_speed_up_on_a_phone_either_way_up() {
    let (desk, site) = (Desk::new(48_000), Site::of(GAME));
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate([300, 600], 2.0, true);
    browser.play("seed=1");
    browser.wait_for("layer", 1);
    browser.swipe([0.5, 0.2], [0.5, 0.2]);
    browser.play_until("split");
    browser.screenshot(format!("{SHOTS}/rootscaped-phone.png"));
    browser.emulate([600, 300], 2.0, true);
    sleep(0.7);
    browser.go_on();
    browser.touch("touchStart", Some([0.9, 0.8]));
    browser.touch("touchMove", Some([0.5, 0.8]));
    browser.touch("touchMove", Some([0.1, 0.8]));
    browser.screenshot(format!("{SHOTS}/rootscaped-phone-sideways.png"));
    browser.play_until("over");
    browser.touch("touchEnd", None);
    let run = browser.evaluate("localStorage['rootscaped/last-run.json']");
    let presses: Vec<&str> = run
        .as_str()
        .unwrap()
        .split(r#"{"press":"#)
        .skip(1)
        .map(|rest| &rest[..1])
        .collect();
    // Continue, Right, Boost and Left, by their places among the actions.
    assert_eq!(presses, ["3", "1", "2", "0"]);
}
