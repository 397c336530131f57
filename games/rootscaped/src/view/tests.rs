//! The screens, under fingers, the mouse and keys.

use crate::rules::{Mode, Rootscaped, Scene};
use jam_engine::app::testing::{TestScreen, Tester};
use jam_engine::prelude::*;

const PHONE: TestScreen = TestScreen::UPRIGHT_PHONE;
/// Places on that phone: its three circles, and the sky.
const LEFT: Vec2 = vec2(65.0, 600.0);
const MIDDLE: Vec2 = vec2(195.0, 600.0);
const RIGHT: Vec2 = vec2(325.0, 600.0);
const SKY: Vec2 = vec2(120.0, 150.0);

fn launch(flags: &str, screen: TestScreen) -> Tester<Rootscaped> {
    Tester::new(Rootscaped::default(), flags, screen)
}

/// Checks what the game shows now on each screen.
#[track_caller]
fn assert_fit_everywhere(tester: &mut Tester<Rootscaped>, name: &str) {
    for screen in TestScreen::ALL {
        tester.set_screen(screen);
        tester.assert_fit_for_thumbs(&format!("rootscaped-{name}"));
    }
}

#[test]
fn every_screen_is_fit_for_thumbs() {
    let tester = &mut launch("--seed 1", TestScreen::DESKTOP);
    tester.wait(3.0);
    assert_fit_everywhere(tester, "title");

    tester.tap_on("Take root");
    tester.wait(2.0);
    assert_fit_everywhere(tester, "run");
    tester.wait_until(60.0, |game| game.scene() == Scene::Over);
    tester.wait(4.0);
    assert_fit_everywhere(tester, "over");

    tester.tap_on("See it grow");
    tester.wait(13.0);
    assert!(tester.says("Your tallest yet"));
    assert_fit_everywhere(tester, "tree");
    // This is the tallest card.
    let smallest_phone = TestScreen {
        size: uvec2(568, 320),
        is_touched: true,
        ..TestScreen::DESKTOP
    };
    tester.set_screen(smallest_phone);
    tester.assert_fit_for_thumbs("rootscaped-tree");

    tester.tap_on("Title");
    tester.wait(1.0);
    tester.tap_on("Zen");
    assert_eq!(tester.game().mode, Mode::Zen);
    tester.wait(2.0);
    assert_fit_everywhere(tester, "zen-title");
    tester.tap_on("Take root");
    tester.wait(2.0);
    assert_fit_everywhere(tester, "zen");
}

#[test]
fn the_seeds_the_grove_and_the_duo_are_fit_for_thumbs() {
    let tester = &mut launch("--seed 1", TestScreen::DESKTOP);
    tester.tap_on("Seeds");
    tester.tap_on("Baobab");
    assert!(tester.says("To unlock"));
    assert_fit_everywhere(tester, "seeds");
    tester.tap_on("Title");
    tester.tap_on("Daily");
    tester.wait(2.0);
    assert_fit_everywhere(tester, "daily");

    tester.tap_on("Duo");
    tester.tap_on("Take root");
    tester.wait(1.0);
    assert_fit_everywhere(tester, "lobby");
    tester.set_screen(PHONE);
    tester.tap_on("Or share this screen");
    tester.wait(3.0);
    assert_fit_everywhere(tester, "duo");

    tester.wait_until(90.0, |game| game.scene() == Scene::Over);
    tester.wait(4.0);
    tester.tap_on("Title");
    tester.wait(1.0);
    tester.tap_on("Grove");
    assert!(tester.says("Tree 1 of 1"));
    assert_fit_everywhere(tester, "grove");
}

#[test]
fn steering_on_after_the_last_tip_skips_nothing_and_the_picture_takes_a_tap() {
    let mut tester = launch("--seed 1 --play", PHONE);
    let steer = |tester: &mut Tester<Rootscaped>| {
        for at in [LEFT, RIGHT] {
            tester.drag(&[at; 5]);
            tester.wait(0.2);
        }
    };
    while tester.game().scene() == Scene::Underground {
        steer(&mut tester);
    }
    for _ in 0..5 {
        steer(&mut tester);
    }
    for _ in 0..2 {
        tester.tap_key(Control::Space);
    }
    assert_eq!(tester.game().scene(), Scene::Over);

    // Space twice goes on by one scene.
    tester.wait(1.5);
    tester.tap_key(Control::Space);
    tester.wait(0.6);
    tester.tap_key(Control::Space);
    assert_eq!(tester.game().scene(), Scene::Tree);

    tester.wait(3.5);
    tester.tap(SKY);
    assert_eq!(tester.game().scene(), Scene::Underground);

    // The new run fades in from the dark.
    assert!(tester.brightness() < 0.1);
    tester.wait(0.5);
    assert!(tester.brightness() > 0.2);
}

#[test]
fn on_a_phone_the_first_held_finger_steers() {
    let mut tester = launch("--play", PHONE);

    tester.press(RIGHT);
    tester.wait(0.5);

    assert_eq!(tester.game().run.as_ref().unwrap().steerings[0].turn, 1.0);
}

#[test]
fn a_rolling_finger_chooses_zen_and_only_its_button_ends_it() {
    let mut tester = launch("", PHONE);
    assert!(!tester.says("Space") && tester.says("Options"));

    let zen = tester.area_of("Zen").center();
    tester.drag(&[zen, zen + 2.0, zen - 3.0]);
    tester.tap(zen);
    assert_eq!(tester.game().mode, Mode::Zen);
    assert_eq!(tester.game().scene(), Scene::Title);

    tester.wait(0.5);
    tester.tap_on("Take root");
    tester.wait(10.0);
    let finish = tester.area_of("Finish").center();
    tester.drag(&[MIDDLE, MIDDLE - vec2(0.0, 60.0), finish]);
    assert_eq!(tester.game().scene(), Scene::Underground);

    tester.tap(finish);
    assert_eq!(tester.game().scene(), Scene::Over);
}

#[test]
fn a_second_run_on_a_given_seed_shows_its_best_depth_legibly_and_is_no_new_best() {
    let tester = &mut launch("--seed 1 --play", TestScreen::DESKTOP);
    tester.wait_until(60.0, |game| game.scene() == Scene::Over);
    let first = tester.game().run.as_ref().unwrap().harvest;
    tester.wait(4.0);
    tester.tap_on("See it grow");
    tester.wait(4.0);
    tester.tap_on("Grow again");

    tester.wait_until(60.0, |game| {
        game.run.as_ref().unwrap().harvest.depth > first.depth - 5.0
    });
    assert!(tester.says("best depth"));
    assert_fit_everywhere(tester, "best-depth");

    tester.wait_until(60.0, |game| game.scene() == Scene::Over);
    assert_eq!(tester.game().run.as_ref().unwrap().seed, 1);
    tester.wait(4.0);
    tester.tap_on("See it grow");
    tester.wait(4.0);
    assert!(!tester.says("Your tallest yet"));
}

#[test]
fn a_run_that_starts_with_many_tips_counts_them_all() {
    let mut tester = launch("--seed 1 --play --zen --tips 256", PHONE);
    tester.wait(1.0);
    tester.tap_key(Control::Space);
    tester.wait(4.0);

    assert_eq!(tester.game().scene(), Scene::Over);
    assert!(tester.says("256") && tester.says("roots"));
}
