//! The options, the controls and calibration under a real hand.

use super::rig::{Rig, touch};
use crate::input::Event;
use crate::input::FingerPhase::{Down, Moved, Up};
use crate::testing::{TestScreen, Tester};
use crate::{Game, Setup};
use glam::vec2;
use jam_sim::Control::*;
use jam_sim::Pad;

struct Blank;

impl Game for Blank {
    type Action = Pad;

    fn setup() -> Setup<Self> {
        Setup::new("Blank")
    }
}

/// Opens the pause menu, and taps each of `rows`.
fn tester_at(screen: TestScreen, rows: &[&str]) -> Tester<Blank> {
    let mut tester = Tester::new(Blank, "", screen);
    tester.tap_key(Escape);
    for row in rows {
        tester.tap_on(row);
    }
    tester
}

fn has_default_controls(tester: &Tester<Blank>) -> bool {
    tester.session.shell.saves.settings.controls.is_empty()
}

#[test]
fn a_press_on_options_that_moves_a_pixel_leaves_the_volume_alone() {
    for screen in TestScreen::ALL {
        let mut tester = tester_at(screen, &[]);
        let settings = tester.session.shell.saves.settings.clone();
        let options = tester.area_of("Options").center();

        tester.drag(&[options, options + vec2(1.0, 0.0)]);

        assert_eq!(tester.session.shell.page_title(), Some("Options"));
        assert_eq!(tester.session.shell.saves.settings, settings);
    }
}

#[test]
fn while_a_control_waits_a_click_or_a_double_press_binds_nothing() {
    let mut tester = tester_at(TestScreen::DESKTOP, &["Options", "Controls"]);
    let row = tester.area_of("Left").center();

    tester.tap(row);
    tester.tap(row);
    assert!(tester.says("Press the new key for “Left”. Esc cancels."));
    tester.tap_key(Escape);
    assert!(tester.says("Nothing was changed."));

    tester.tap_key(Enter);
    tester.tap_key(Enter);
    assert!(tester.says("Press the new key"));
    tester.tap_on("Back");

    assert_eq!(tester.session.shell.page_title(), Some("Options"));
    assert!(has_default_controls(&tester));
}

#[test]
fn the_page_says_what_a_new_key_has_done_to_another_action() {
    let mut tester = tester_at(TestScreen::DESKTOP, &["Options", "Controls", "Left"]);

    tester.tap_key(ArrowUp);

    assert!(tester.says("“Left” is now Up. “Up” had that, and now has W."));
}

#[test]
fn the_left_mouse_button_is_bound_by_a_row_of_its_own() {
    let mut tester = tester_at(TestScreen::DESKTOP, &["Options", "Controls", "B"]);
    let row = tester.area_of("Use the left mouse button").center();

    // The second click lands where "Reset to defaults" has come back.
    tester.tap(row);
    tester.tap(row);

    assert!(tester.says("“B” is now Click."));
    assert!(!has_default_controls(&tester));
}

#[test]
fn a_held_arrow_repeats_and_both_offsets_can_be_reset() {
    let mut tester = tester_at(TestScreen::DESKTOP, &["Options", "Calibration"]);
    let offsets = |tester: &Tester<Blank>| {
        let settings = &tester.session.shell.saves.settings;
        let sound: i32 = settings.sound_offsets_ms.values().sum();
        [sound, settings.picture_offset_ms]
    };

    // A step at once, one after 0.4 s, and then one in every other frame of 0.04 s.
    tester.tap_key(ArrowDown);
    tester.hold_key(ArrowRight, 1.0);
    let right_arrow = tester.area_of("Picture offset").center();
    tester.press(right_arrow);
    tester.wait(1.0);
    tester.release(right_arrow);
    tester.wait(1.0);
    assert_eq!(offsets(&tester), [9 * 5, 8 * 10]);

    tester.tap_on("Reset both to 0");
    assert_eq!(offsets(&tester), [0, 0]);
}

#[test]
fn a_measured_offset_steps_through_zero() {
    let mut tester = tester_at(TestScreen::DESKTOP, &["Options", "Calibration"]);
    let offsets = &mut tester.session.shell.saves.settings.sound_offsets_ms;
    offsets.insert("Silent speakers".to_owned(), 7);
    tester.tap_key(ArrowDown);

    let mut seen = Vec::new();
    for _ in 0..3 {
        tester.tap_key(ArrowLeft);
        seen.extend(
            tester
                .session
                .shell
                .saves
                .settings
                .sound_offsets_ms
                .values()
                .copied(),
        );
    }

    assert_eq!(seen, [5, 0, -5]);
}

#[test]
fn calibration_opens_on_its_first_row_and_speaks_of_the_device_in_use() {
    for (screen, advice) in [
        (TestScreen::UPRIGHT_PHONE, "Tap this picture"),
        (TestScreen::WIDE_PHONE, "Tap this picture"),
        (TestScreen::DESKTOP, "Press any key"),
    ] {
        let mut tester = tester_at(screen, &["Options"]);
        let row = tester.area_of("Calibration").center();

        tester.tap(row);
        if !screen.is_touched {
            tester.move_to(row + 3.0);
        }
        assert_eq!(tester.session.shell.selected_label(), "Tap along");
        assert!(tester.says("Tap along by ear"));

        tester.wait(0.5);
        tester.tap_on("Tap along");
        assert!(tester.says(advice));
    }
}

/// The loudest sample in the next `seconds`.
fn peak_within(rig: &mut Rig, seconds: f64) -> f32 {
    let first = rig.mixed_length();
    rig.wait(seconds);
    let samples = (first..rig.mixed_length()).map(|index| rig.sample(index).abs());
    samples.fold(0.0, f32::max)
}

#[test]
fn calibration_clicks_with_the_effects_at_zero_and_they_are_silent_again_after_it() {
    let mut rig = Rig::new();
    rig.tap(&[Escape]);
    rig.choose(&["Options"]);
    rig.select("Effects");
    rig.tap(&[ArrowLeft; 10]);

    rig.choose(&["Calibration", "Tap along"]);
    rig.wait(0.5);
    assert!(peak_within(&mut rig, 2.0) > 0.1);

    rig.tap(&[Escape]);
    rig.wait(0.5);
    rig.send(Event::down(ArrowDown));
    assert_eq!(peak_within(&mut rig, 0.3), 0.0);
}

#[test]
fn a_finger_that_lifts_while_the_menu_is_open_holds_nothing_after_it() {
    let mut rig = Rig::new();
    let at = vec2(0.1, 0.5);

    rig.send(touch(Down, at));
    rig.wait(0.3);
    rig.tap(&[Escape]);
    rig.send(touch(Up, at));
    rig.tap(&[Escape]);
    rig.wait(2.5);
    let is_held = |rig: &Rig| rig.session.game.context().is_held(Pad::A);
    assert!(!is_held(&rig));

    // The same finger then makes a swipe from where it lands now.
    rig.send(touch(Down, vec2(0.9, 0.5)));
    rig.send(touch(Moved, vec2(0.8, 0.5)));
    assert_eq!(rig.pressed(), [Pad::A, Pad::Left]);
}
