//! The options, the controls and calibration.

use super::rig::{Rig, STEP, touch};
use crate::input::{Event, FingerPhase};
use crate::native::Disk;
use crate::saves::Saves;
use crate::session::HostRequest;
use glam::vec2;
use jam_clock::{Frames, Seconds};
use jam_sim::Control::*;
use jam_sim::Pad;

#[test]
fn options_take_effect_and_are_there_at_the_next_launch() {
    let mut rig = Rig::new();
    let full_screen = [HostRequest::FullScreen(true)];

    rig.tap(&[Escape]);
    rig.choose(&["Options"]);
    rig.select("Music");
    rig.tap(&[ArrowLeft; 5]);
    rig.choose(&["Full screen", "Reduced motion", "Hats"]);
    rig.choose(&["Credits", "Back", "Back", "Resume"]);
    rig.wait(2.5);
    assert_eq!(rig.game().hats, 1.0);
    assert_eq!(rig.session.take_host_requests(), full_screen);

    let mut rig = rig.relaunch();
    assert_eq!(rig.game().hats, 1.0);
    assert_eq!(rig.session.take_host_requests(), full_screen);
    assert!(rig.session.shell.saves.settings.reduced_motion);

    rig.wait(1.0);
    let click = &rig.clicks_since(Seconds(0.3))[0];
    // The click's own 0.5, the music's gain of 0.7, and the square of a slider at half.
    assert_eq!(click.level, 0.5 * 0.7 * 0.25);
}

#[test]
fn a_gamepad_works_the_menu() {
    let mut rig = Rig::new();

    // Up from the first row is the last, which is "Quit".
    rig.tap(&[PadStart, PadUp, PadSouth]);

    assert!(rig.session.is_over());
}

#[test]
fn the_mouse_and_a_finger_work_the_menu() {
    let mut rig = Rig::new();
    rig.tap(&[Escape]);

    // A click on "Options".
    rig.send(Event::Mouse(vec2(0.5, 0.5)));
    rig.tap(&[MouseLeft]);
    assert_eq!(rig.session.shell.selected_label(), "Volume");

    // A drag past the left end of the volume's slider.
    rig.send(touch(FingerPhase::Down, vec2(0.7, 0.19)));
    rig.send(touch(FingerPhase::Moved, vec2(0.4, 0.19)));
    assert_eq!(rig.session.shell.saves.settings.master_volume, 0);
}

#[test]
fn rebinding_moves_a_key_between_actions_and_is_kept_until_it_is_reset() {
    let mut rig = Rig::new();

    // Space moves from A to Left. Escape leaves Right as it is.
    rig.tap(&[Escape]);
    rig.choose(&["Options", "Controls", "Left"]);
    rig.tap(&[Space]);
    rig.choose(&["Right"]);
    rig.tap(&[Escape]);

    // The left arrow now does nothing. The gamepad and A's other key are unchanged.
    let mut rig = rig.relaunch();
    rig.tap(&[Space, ArrowLeft, PadLeft, KeyZ, ArrowRight]);
    assert_eq!(rig.pressed(), [Pad::Left, Pad::Left, Pad::A, Pad::Right]);

    rig.tap(&[Escape]);
    rig.choose(&["Options", "Controls", "Reset to defaults"]);
    let mut rig = rig.relaunch();
    rig.tap(&[Space]);
    assert_eq!(rig.pressed(), [Pad::A]);
}

/// Whether a click of the metronome starts at the sample `index`.
fn is_onset(rig: &Rig, index: usize) -> bool {
    // One zero before it could be the click's own wave crossing zero.
    rig.sample(index) != 0.0 && rig.sample(index - 1) == 0.0 && rig.sample(index - 4) == 0.0
}

/// Taps to the metronome until calibration ends, as a player who hears it `delay` seconds late.
fn tap_along(rig: &mut Rig, delay: f64) {
    const PLAYERS_ERRORS: [f64; 3] = [0.0, 0.02, -0.02];
    let mut tap_times: Vec<f64> = Vec::new();
    let mut searched_to = rig.mixed_length();

    while rig.session.shell.selected_label() == "Cancel" {
        // Plan a tap for a click that has just been mixed.
        let onset = (searched_to..rig.mixed_length()).find(|&index| is_onset(rig, index));
        searched_to = rig.mixed_length();
        if let Some(index) = onset {
            let click_at = Frames(index as i64).to_seconds().0;
            let error = PLAYERS_ERRORS[tap_times.len() % PLAYERS_ERRORS.len()];
            tap_times.push(click_at + delay + error);
        }

        // Make the taps that fall in the next step.
        let now = rig.now().0;
        let mut events = Vec::new();
        for &at in &tap_times {
            if (now..now + STEP).contains(&at) {
                events.push((at - now, Event::down(Space)));
                events.push((at - now, Event::Up(Space)));
            }
        }
        rig.step(STEP, events);
    }
}

#[test]
fn tapping_along_finds_a_delay_of_650_ms_which_is_kept_for_that_device() {
    let mut rig = Rig::new();
    rig.tap(&[Escape]);
    rig.choose(&["Options", "Calibration", "Tap along"]);
    rig.wait(0.5);

    tap_along(&mut rig, 0.65);
    // The page waits for the tapping to stop.
    rig.wait(1.5);
    rig.select("Picture offset");
    rig.tap(&[ArrowRight; 3]);

    let mut rig = rig.relaunch();
    let sound_offset = rig.device.borrow().sound_offset;
    assert!((sound_offset.0 - 0.65).abs() < 0.005, "{sound_offset:?}");
    assert_eq!(rig.session.shell.picture_offset(), Seconds(0.03));

    rig.device.borrow_mut().name = Some("Headphones".into());
    rig.wait(0.1);
    assert_eq!(rig.device.borrow().sound_offset, Seconds(0.0));
}

#[test]
fn what_another_copy_of_the_game_sets_takes_effect_in_this_one() {
    let mut rig = Rig::new();
    let mut other = Saves::open(Some(Box::new(Disk(rig.path("data")))), None);
    other.settings.controls.insert("Left".into(), vec![KeyQ]);
    other.settings.options.insert("hats".into(), "Some".into());
    other.close();

    rig.sync_saves();
    rig.tap(&[KeyQ]);

    assert_eq!(rig.pressed(), [Pad::Left]);
    assert_eq!(rig.game().hats, 1.0);
}

#[test]
fn a_key_that_cannot_be_bound_is_refused_in_words_and_tab_can_be() {
    let mut rig = Rig::new();
    rig.send(Event::UnknownKey);
    assert!(rig.session.shell.notices().is_empty());

    rig.tap(&[Escape]);
    rig.choose(&["Options", "Controls", "Left"]);
    rig.send(Event::UnknownKey);
    assert!(rig.session.shell.notices()[0].starts_with("That key cannot be used"));

    rig.tap(&[Tab]);
    assert_eq!(rig.session.shell.saves.settings.controls["Left"][0], Tab);
}
