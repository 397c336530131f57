//! The screens, under fingers, the mouse and keys.

use crate::rules::{Lemmings, Mode, Screen};
use jam_engine::app::testing::{TestScreen, Tester};
use jam_engine::prelude::*;

const PHONE: TestScreen = TestScreen::UPRIGHT_PHONE;
/// Places on that phone: the drum, and the field above the leader.
const DRUM: Vec2 = vec2(195.0, 595.0);
const FIELD: Vec2 = vec2(195.0, 250.0);
/// The length of a beat at the start of a run.
const BEAT: f64 = 60.0 / 113.0;

fn launch(flags: &str, screen: TestScreen) -> Tester<Lemmings> {
    Tester::new(Lemmings::default(), flags, screen)
}

fn screen_of(tester: &Tester<Lemmings>) -> Screen {
    tester.game().scenes.current()
}

fn leader_of(tester: &Tester<Lemmings>) -> IVec2 {
    tester
        .game()
        .playing
        .as_ref()
        .unwrap()
        .run
        .player()
        .parade
        .leader()
}

/// Checks what the game shows now on each screen.
#[track_caller]
fn assert_fit_everywhere(tester: &mut Tester<Lemmings>, name: &str) {
    for screen in TestScreen::ALL {
        tester.set_screen(screen);
        tester.assert_fit_for_thumbs(&format!("lemmings-{name}"));
    }
}

#[test]
fn every_screen_is_fit_for_thumbs() {
    let tester = &mut launch("--seed 1", TestScreen::DESKTOP);
    assert_fit_everywhere(tester, "title");
    tester.tap_on("Practice");
    assert_fit_everywhere(tester, "practice");
    tester.tap_on("Own song");
    assert_fit_everywhere(tester, "own-song");

    tester.tap_on("Menu");
    tester.tap_on("Options");
    assert_fit_everywhere(tester, "options");
    for page in ["Controls", "Calibration", "Credits"] {
        tester.tap_on(page);
        assert_fit_everywhere(tester, page);
        tester.tap_key(Control::Escape);
    }
    tester.tap_on("Back");
    tester.tap_on("Back");

    tester.tap_on("Parade");
    tester.tap_on("Play");
    tester.wait(2.0);
    assert_fit_everywhere(tester, "run");
    while screen_of(tester) == Screen::Run {
        tester.tap_key(Control::ArrowUp);
        tester.wait(BEAT - 0.08);
    }
    tester.wait(2.0);
    assert!(tester.says("New best!"));
    assert_fit_everywhere(tester, "results");
}

#[test]
fn the_tour_and_the_duel_are_fit_for_thumbs() {
    let tester = &mut launch("--seed 1", TestScreen::DESKTOP);
    tester.tap_on("Daily");
    assert_fit_everywhere(tester, "daily");
    tester.tap_on("Tour");
    tester.tap_on("Play");
    assert_fit_everywhere(tester, "stages");

    tester.relaunch(Lemmings::default(), "--play --stage 1 --autoplay", PHONE);
    tester.wait(4.0);
    assert_fit_everywhere(tester, "stage");
    tester.wait_until(90.0, |game| game.scenes.current() == Screen::Results);
    tester.wait(2.5);
    assert!(tester.says("Every stray"));
    assert_fit_everywhere(tester, "stars");

    tester.relaunch(Lemmings::default(), "--seed 1", PHONE);
    tester.tap_on("Duel");
    tester.tap_on("Play");
    assert_fit_everywhere(tester, "lobby");
    tester.set_screen(PHONE);
    tester.tap_on("Or share this screen");
    tester.wait(3.0);
    assert_fit_everywhere(tester, "duel");
    tester.wait_until(120.0, |game| game.scenes.current() == Screen::Results);
    tester.wait(2.5);
    assert_fit_everywhere(tester, "duel-results");
}

#[test]
fn keeping_the_beat_after_the_end_skips_nothing_and_one_press_then_retries() {
    let mut tester = launch("--seed 1 --play", PHONE);
    let drum_or_key: [fn(&mut Tester<Lemmings>); 2] = [
        |tester| tester.tap(DRUM),
        |tester| tester.tap_key(Control::Space),
    ];
    for flourish in drum_or_key {
        // The owl takes a leader who only ever flourishes.
        let mut beats_at_results = 0;
        while beats_at_results < 8 {
            flourish(&mut tester);
            tester.wait(BEAT - 0.1);
            if screen_of(&tester) == Screen::Results {
                beats_at_results += 1;
            } else {
                assert_eq!(beats_at_results, 0, "the results were skipped");
            }
        }

        // The drum is hidden now.
        tester.wait(1.0);
        tester.tap(DRUM);
        assert_eq!(screen_of(&tester), Screen::Results);

        tester.tap_on("Again");
        assert_eq!(screen_of(&tester), Screen::Run);
    }
}

#[test]
fn a_phone_names_no_key_at_the_title_and_its_swipes_start_no_run() {
    let mut tester = launch("", PHONE);
    assert!(!tester.says("Space") && !tester.says("Esc"));

    let card = tester.area_of("Practice").center();
    tester.tap_on("Practice");
    tester.drag(&[card, card - vec2(0.0, 5.0), card - vec2(0.0, 20.0)]);
    tester.tap(card);
    tester.tap(vec2(195.0, 100.0));
    assert_eq!(tester.game().mode, Mode::Practice);
    assert_eq!(screen_of(&tester), Screen::Title);
    assert_eq!(tester.game().practice_speed, 1.0);

    let slider = tester.area_of("Speed 1.0×");
    tester.drag(&[slider.center(), slider.max + 20.0]);
    assert_eq!(tester.game().practice_speed, 2.0);

    tester.tap_on("Options");
    assert!(tester.says("Volume"));
}

#[test]
fn the_hints_teach_a_finger_to_hop_ahead_and_round_a_rock() {
    let mut tester = launch("--seed 1 --play --practice", PHONE);

    // A tap where the screen says to tap is a hop.
    tester.wait(5.0 * BEAT);
    let places = ["Tap\nhere", "Tap the field"].map(|words| tester.place_of(words));
    for at in places {
        let row = leader_of(&tester).y;
        tester.tap(at);
        tester.wait(2.0 * BEAT);
        assert_eq!(leader_of(&tester).y, row + 1);
    }

    // Straight ahead, there is soon something in the way.
    for _ in 0..200 {
        if tester.says("Swipe left or right to get round") {
            break;
        }
        tester.tap(FIELD);
        tester.wait(BEAT - 0.12);
    }
    let blocked_at = leader_of(&tester);
    assert!(tester.says("Swipe left or right to get round"));
    tester.wait(BEAT);
    tester.drag(&[FIELD, FIELD + vec2(50.0, 5.0)]);
    tester.wait(2.0 * BEAT);
    assert_eq!(leader_of(&tester), blocked_at + IVec2::X);
}
