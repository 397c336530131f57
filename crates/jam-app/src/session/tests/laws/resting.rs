//! What cannot be seen cannot be pressed. A screen that follows play ignores input until it has been
//! shown and the player's hands have rested, and then retrying is one quick press.

use super::arcade::{Arcade, RESULTS_DELAY, Scene};
use super::{pick, point_in, whole};
use crate::testing::{TestScreen, Tester};
use crate::{Game, Setup};
use glam::vec2;
use jam_clock::Seconds;
use jam_draw::Rect;
use jam_sim::{Control, Dice, Pad, Tick};
use rand::{RngExt, SeedableRng};

/// The test games have no song, so a beat takes half a second. Hands rest for a little more.
const REST: f64 = 0.7;

/// Jitters, slides, doubles or holds one press of a key or a pointer, as in the heat of play.
fn press_wildly(tester: &mut Tester<Arcade>, screen: TestScreen, rng: &mut Dice) {
    let mut area = whole(screen);
    // The pause button is always there to be pressed.
    area.min.y += 60.0;
    let at = point_in(rng, area);
    let key = pick(rng, &[Control::Space, Control::KeyX, Control::PadSouth]);
    match rng.random_range(0..6) {
        0 => tester.tap(at),
        1 => tester.drag(&[at, point_in(rng, area), point_in(rng, area)]),
        2 => {
            tester.tap(at);
            tester.tap(at);
        }
        3 => tester.drag(&[at; 8]),
        4 => tester.hold_key(key, 0.3),
        _ => tester.tap_key(key),
    }
}

fn scene_of(tester: &Tester<Arcade>) -> Scene {
    tester.game().scenes.current()
}

fn presses_at_results(tester: &Tester<Arcade>) -> usize {
    let presses = tester.game().presses.iter();
    presses.filter(|press| press.0 == Scene::Results).count()
}

#[test]
fn no_press_gets_through_while_the_hands_play_on_and_then_one_press_retries() {
    let mut tester = Tester::new(Arcade::default(), "", TestScreen::DESKTOP);
    for seed in 0..60 {
        let rng = &mut Dice::seed_from_u64(seed);
        let screen = pick(rng, &TestScreen::ALL);
        tester.relaunch(Arcade::default(), "--play", screen);

        // The run ends after a second, and the player goes on for up to eight more.
        let stops_at = Seconds(rng.random_range(1.1..9.0));
        while tester.session.time() < stops_at {
            press_wildly(&mut tester, screen, rng);
            tester.wait(rng.random_range(0.0..0.25));
        }
        assert_eq!(scene_of(&tester), Scene::Results, "seed {seed}");
        assert_eq!(presses_at_results(&tester), 0, "seed {seed}");

        while tester.labels().len() < 2 {
            tester.wait(0.1);
        }
        tester.wait(REST);
        if rng.random() {
            tester.tap_key(Control::Space);
        } else {
            tester.tap(tester.area_of("Again").center());
        }
        assert_eq!(scene_of(&tester), Scene::Run, "seed {seed}");
    }
}

#[test]
fn rested_hands_cannot_press_results_that_have_not_been_shown() {
    let mut tester = Tester::new(Arcade::default(), "", TestScreen::DESKTOP);
    for seed in 0..40 {
        let rng = &mut Dice::seed_from_u64(seed);
        let screen = pick(rng, &TestScreen::ALL);
        tester.relaunch(Arcade::default(), "--play", screen);
        tester.wait_until(2.0, |game| game.scenes.current() == Scene::Results);

        tester.wait(rng.random_range(0.0..RESULTS_DELAY).into());
        press_wildly(&mut tester, screen, rng);
        tester.wait(2.0);

        assert_eq!(presses_at_results(&tester), 0, "seed {seed}");
    }
}

#[test]
fn a_thumb_that_was_down_before_a_button_appeared_does_not_press_it() {
    let mut tester = Tester::new(Arcade::default(), "--play", TestScreen::UPRIGHT_PHONE);
    let left_area = vec2(100.0, 560.0);

    tester.press(left_area);
    tester.wait(4.0);
    let again = tester.area_of("Again").center();
    tester.move_to(again);
    tester.release(again);
    tester.wait(0.5);
    assert_eq!(presses_at_results(&tester), 0);

    tester.tap(again);
    assert_eq!(presses_at_results(&tester), 1);
}

#[test]
fn a_player_who_presses_on_and_on_is_told_to_let_go() {
    let mut tester = Tester::new(Arcade::default(), "--play", TestScreen::DESKTOP);

    for _ in 0..15 {
        tester.hold_key(Control::Space, 0.3);
    }
    assert!(tester.says("Let go for a moment"));

    tester.wait(REST);
    assert!(!tester.says("Let go"));
}

#[test]
fn a_pause_menu_that_opens_under_drumming_hands_waits_for_them() {
    let screen = TestScreen::UPRIGHT_PHONE;
    let mut tester = Tester::new(Arcade::default(), "--play", screen);
    let anywhere = Rect::new(vec2(40.0, 200.0), vec2(350.0, 460.0));
    let rng = &mut Dice::seed_from_u64(1);

    tester.tap(vec2(100.0, 560.0));
    tester.tap(tester.area_of("Pause").center());
    for _ in 0..20 {
        tester.tap(point_in(rng, anywhere));
    }
    assert_eq!(tester.session.shell.page_title(), Some("Paused"));
    assert!(!tester.session.is_over());

    tester.wait(REST);
    tester.tap_on("Resume");
    assert!(!tester.is_menu_open());
}

/// A game as the first release allowed: it has no scenes, and ends its run after a second.
#[derive(Default)]
struct Unaware {
    presses_after_run: u32,
}

impl Game for Unaware {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Unaware")
    }

    fn update(&mut self, tick: &mut Tick<Pad>) {
        if tick.time() == Seconds(1.0) {
            tick.end_run();
        } else if tick.time() > Seconds(1.0) && tick.pressed(Pad::A) {
            self.presses_after_run += 1;
        }
    }
}

#[test]
fn a_game_with_no_scenes_is_guarded_too_but_for_three_seconds_at_most() {
    let mut tester = Tester::new(Unaware::default(), "", TestScreen::DESKTOP);

    while tester.session.time() < Seconds(3.9) {
        tester.tap_key(Control::Space);
    }
    assert_eq!(tester.game().presses_after_run, 0);

    tester.wait(0.2);
    tester.tap_key(Control::Space);
    assert_eq!(tester.game().presses_after_run, 1);
}
