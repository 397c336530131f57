//! On a phone a target is at least 44 points, text at least 12 and contrast at least 4.5:1, inside
//! the safe area. Prompts name the device in use from the very first tap.

use super::arcade::{Arcade, Scene};
use super::{PAGES, open_page};
use crate::testing::{TestScreen, Tester};
use glam::{uvec2, vec2};
use jam_sim::{Control, Dice};
use rand::{RngExt, SeedableRng};

/// A phone of any usual size, either way up, with a notch and a home bar of any depth.
fn any_phone(rng: &mut Dice) -> TestScreen {
    let short_side = rng.random_range(320..=430);
    let long_side = rng.random_range(568..=930);
    let notch = rng.random_range(0.0..50.0);
    let home_bar = rng.random_range(0.0..22.0);
    if rng.random() {
        TestScreen {
            size: uvec2(short_side, long_side),
            is_touched: true,
            top_left_inset: vec2(0.0, notch),
            bottom_right_inset: vec2(0.0, home_bar),
        }
    } else {
        TestScreen {
            size: uvec2(long_side, short_side),
            is_touched: true,
            top_left_inset: vec2(notch, 0.0),
            bottom_right_inset: vec2(notch, home_bar),
        }
    }
}

#[test]
fn every_widget_and_every_page_is_fit_for_thumbs_on_any_phone() {
    let mut tester = Tester::new(Arcade::default(), "", TestScreen::DESKTOP);
    let phones = (0..9).map(|seed| any_phone(&mut Dice::seed_from_u64(seed)));
    for screen in phones.chain(TestScreen::ALL) {
        tester.relaunch(Arcade::default(), "", screen);
        tester.assert_fit_for_thumbs("title");

        tester.tap_on("Play");
        tester.wait(2.5);
        assert_eq!(tester.game().scenes.current(), Scene::Results);
        assert!(tester.says("New best!"));
        tester.assert_fit_for_thumbs("results");

        for rows in PAGES {
            tester.relaunch(Arcade::default(), "", screen);
            open_page(&mut tester, screen, rows);
            tester.assert_fit_for_thumbs(rows.last().unwrap_or(&"Pause"));
        }
    }
}

#[test]
fn widgets_name_the_keys_of_the_device_in_use_from_the_first_frame() {
    let mut tester = Tester::new(Arcade::default(), "", TestScreen::UPRIGHT_PHONE);
    assert!(!tester.says("Space"));
    assert!(tester.labels().contains(&"Options".to_owned()));

    tester.tap_key(Control::KeyQ);
    assert!(tester.says("Space") && tester.says("Esc"));

    tester.tap_key(Control::PadSelect);
    assert!(tester.says("D-pad left") && tester.says("Start"));
    assert!(!tester.says("Space"));

    tester.tap(vec2(5.0, 300.0));
    assert!(!tester.says("D-pad") && !tester.says("Start"));
}

#[test]
fn a_finger_can_drag_a_long_page_to_its_last_row_and_changes_nothing_by_that() {
    let small_phone = TestScreen {
        size: uvec2(480, 320),
        ..TestScreen::UPRIGHT_PHONE
    };
    let mut tester = Tester::new(Arcade::default(), "", small_phone);
    let settings = tester.session.shell.saves.settings.clone();
    tester.tap_on("Options");
    assert!(!tester.labels().contains(&"Back".to_owned()));

    // It starts on a slider.
    let start = tester.area_of("Effects").center();
    tester.drag(&[start, start - vec2(3.0, 60.0), start - vec2(8.0, 260.0)]);
    tester.tap_on("Back");

    assert!(!tester.is_menu_open());
    assert_eq!(tester.session.shell.saves.settings, settings);
}
