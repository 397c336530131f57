//! The browser build in Chromium.
//!
//! These run with the other platforms' tests, since a second zip would take `cargo xtask test --web`
//! too near its half hour. They leave screenshots in `target/tmp`.

use crate::{GAME, POSTER_SIZE, SETTLE_SECONDS};
use jam_desk::{Browser, Desk, GameLog, Key, Picture, Site, every_game, wait_for};

const SCREENSHOTS: &str = env!("CARGO_TARGET_TMPDIR");

#[test]
#[ignore = "needs the web zip"]
fn keys_play_it_in_a_frame_with_sound_and_save_its_poster() {
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate_desktop([960, 540]);
    browser.play("seed=1");
    desk.listen().wait_for_sound();

    // A run: straight down to the first pool, and then in circles until the roots dry out.
    browser.tap(Key::Space);
    desk.play_until_event(&mut browser, "split", 1);
    browser.screenshot(format!("{SCREENSHOTS}/rootscaped-desktop.png"));
    desk.hold(Key::Left);
    let over = desk.play_until_event(&mut browser, "over", 1);
    desk.release(Key::Left);

    // The poster comes as a download.
    desk.play_for(&mut browser, SETTLE_SECONDS);
    browser.tap(Key::P);
    let poster = browser.download("rootscaped-poster.png");
    wait_for("the poster", || poster.exists());
    assert_eq!(Picture::read_png(poster).size, POSTER_SIZE);
    browser.assert_clean();

    // The best survives a reload.
    browser.play("");
    let bests = browser.stored("rootscaped-d95a03f6/bests.toml");
    let height = &over["height_m"];
    assert!(bests.contains(&format!("height = {height}")), "{bests}");

    every_game::replays_alike_in_a_browser(GAME, &site, &mut browser);
}

/// Slides one finger over the right, the middle and the left third of the screen.
///
/// A pause makes the game forget the finger, so this tries again until there was none.
fn slide_from_right_to_left(desk: &Desk, browser: &mut Browser) {
    // A touch at the edge cannot choose anything if a stall has opened the pause menu.
    const RIGHT: [f64; 2] = [0.9, 0.8];
    const MIDDLE: [f64; 2] = [0.5, 0.8];
    const LEFT: [f64; 2] = [0.1, 0.8];
    desk.play_until(browser, "a slide with no pause", |browser| {
        let pauses_before = browser.count("pause");
        browser.swipe(&[RIGHT, MIDDLE, LEFT]);
        browser.next_frame();
        browser.count("pause") == pauses_before && browser.current_pause().is_none()
    });
}

#[test]
#[ignore = "needs the web zip"]
fn fingers_steer_and_speed_up_on_a_phone_either_way_up() {
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate_phone([300, 600]);
    // A Zen run lasts until the player ends it, however slow the test is.
    browser.play("seed=1&zen");
    browser.wait_for("layer", 1);

    browser.touch([0.5, 0.2]);
    desk.play_until_event(&mut browser, "split", 1);
    browser.screenshot(format!("{SCREENSHOTS}/rootscaped-phone.png"));

    browser.emulate_phone([600, 300]);
    desk.play_until(&mut browser, "a wide frame", |browser| {
        browser.canvas_width() == Some(1200)
    });
    slide_from_right_to_left(&desk, &mut browser);
    browser.screenshot(format!("{SCREENSHOTS}/rootscaped-phone-sideways.png"));

    // Ending the run stores its recording.
    desk.play_until(&mut browser, "the end of the run", |browser| {
        browser.tap(Key::Space);
        browser.count("over") > 0
    });
    let presses = browser.stored_run("rootscaped-d95a03f6").presses;
    // Slides that a pause cut short may come in between.
    let last_presses = ["Turn right", "Speed up", "Turn left", "Continue"];
    assert_eq!(presses.last_chunk().unwrap(), &last_presses);
}

#[test]
#[ignore = "needs the web zip"]
fn the_first_finger_steers_and_a_thumb_that_slides_to_finish_does_not_end_zen() {
    // A touch at these cannot choose anything if a stall has opened the pause menu.
    const RIGHT: [f64; 2] = [0.85, 0.9];
    const MIDDLE: [f64; 2] = [0.5, 0.9];
    const FINISH: [f64; 2] = [0.72, 0.04];
    let desk = Desk::new(48_000);
    let site = Site::of(GAME);
    let mut browser = Browser::new(&desk, &site, "");
    browser.emulate_phone([390, 664]);
    browser.play("seed=1&play&zen");
    // The first pool lies straight down. By then the button has faded in.
    desk.play_until_event(&mut browser, "split", 1);

    browser.swipe(&[RIGHT, [0.86, 0.895], [0.845, 0.9]]);
    browser.swipe(&[MIDDLE, [0.5, 0.7], FINISH]);
    browser.next_frame();
    browser.screenshot(format!("{SCREENSHOTS}/rootscaped-phone-zen.png"));
    assert_eq!(browser.count("over"), 0);

    desk.play_until(&mut browser, "the end of the run", |browser| {
        // Resuming takes a key, which moves the button until the frame after a touch.
        browser.touch(MIDDLE);
        browser.next_frame();
        browser.swipe(&[FINISH, [0.725, 0.042]]);
        browser.next_frame();
        browser.count("over") > 0
    });
    if browser.count("pause") == 0 {
        let presses = browser.stored_run("rootscaped-d95a03f6").presses;
        assert_eq!(presses[..2], ["Turn right", "Speed up"]);
    }
}
