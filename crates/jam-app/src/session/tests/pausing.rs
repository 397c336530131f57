//! What pauses a game, and how it goes on.

use super::probe::SAMPLES_PER_BEAT;
use super::rig::Rig;
use crate::input::{Event, PadChange};
use jam_clock::Seconds;
use jam_sim::Control::*;

#[test]
fn a_thousand_pauses_move_the_beat_by_nothing() {
    let mut rig = Rig::new();

    for round in 0..1000 {
        // Each pause falls at another place between two samples.
        let delay = 0.00001 * f64::from(round);
        rig.step(0.02, [(delay, Event::FocusLost)]);
        assert!(rig.is_menu_open());
        rig.session.resume();
        rig.step(0.07, []);
    }
    let from = rig.now();
    rig.wait(2.0);

    assert!(rig.session.time() > Seconds(20.0));
    let clicks = rig.clicks_since(from);
    assert!(clicks.len() >= 4);
    for click in &clicks {
        assert!(rig.is_on_beat(click), "{click:?}");
    }
}

/// The samples at which a sound starts after 10 ms of silence, since stream time `from`.
fn onsets_since(rig: &Rig, from: Seconds) -> Vec<usize> {
    const SILENT_SAMPLES: usize = 480;
    let is_silent = |index| rig.sample(index) == 0.0;
    let mut onsets = Vec::new();
    for index in from.to_frames().0 as usize..rig.mixed_length() {
        if !is_silent(index) && (index - SILENT_SAMPLES..index).all(is_silent) {
            onsets.push(index);
        }
    }
    onsets
}

#[test]
fn escape_freezes_music_and_rules_at_the_press_and_resuming_counts_in_on_the_beat() {
    let mut rig = Rig::new();
    rig.wait(1.0);
    let pressed_time = rig.session.time() + Seconds(0.03);

    let escape = [(0.03, Event::down(Escape)), (0.04, Event::Up(Escape))];
    rig.step(0.1, escape);
    let silent_from = rig.now() + Seconds(0.1);
    rig.wait(3.0);
    assert!((rig.session.time() - pressed_time).abs() < Seconds(1e-4));
    assert_eq!(rig.clicks_since(silent_from), []);

    let resumed_at = rig.now();
    rig.tap(&[Escape]);
    rig.wait(0.5);
    rig.tap(&[Space]);
    rig.wait(2.0);
    assert_eq!(
        rig.pressed(),
        [],
        "a press in the count-in is not the game's"
    );

    // The three clicks of the count-in and the song's beats after them are all one beat apart.
    let onsets = onsets_since(&rig, resumed_at);
    assert!(onsets.len() >= 5, "{onsets:?}");
    for pair in onsets.windows(2) {
        let gap = pair[1] - pair[0];
        assert!(gap.abs_diff(SAMPLES_PER_BEAT as usize) <= 2, "{onsets:?}");
    }
}

#[test]
fn a_stall_pauses_a_persons_game_where_it_was() {
    let mut rig = Rig::new();

    rig.step(0.45, []);
    assert!(!rig.is_menu_open());

    let before_stall = rig.session.time();
    rig.step(0.55, []);
    assert!(rig.is_menu_open());
    assert_eq!(rig.session.time(), before_stall);
}

#[test]
fn neither_a_stall_nor_a_lost_focus_pauses_a_bots_game() {
    let mut rig = Rig::new();
    rig.session.flags.autoplay = true;

    rig.step(3.0, [(1.0, Event::FocusLost)]);

    assert!(!rig.is_menu_open());
}

#[test]
fn only_losing_the_gamepad_in_use_pauses() {
    let mut rig = Rig::new();

    // The keyboard was used last.
    rig.tap_on_gamepad(0, &[PadSouth]);
    rig.tap(&[Space]);
    rig.send(Event::Gamepad(0, PadChange::Unplugged));
    assert!(!rig.is_menu_open());

    // Gamepad 2 only drifts.
    rig.tap_on_gamepad(1, &[PadSouth]);
    rig.push_stick(2, glam::vec2(0.1, 0.0));
    rig.send(Event::Gamepad(2, PadChange::Unplugged));
    assert!(!rig.is_menu_open());

    rig.send(Event::Gamepad(1, PadChange::Unplugged));
    assert!(rig.is_menu_open());
}

#[test]
fn a_paused_game_wants_no_frame_until_something_changes() {
    let mut rig = Rig::new();
    rig.tap(&[Escape]);
    rig.session.note_frame(Default::default());

    rig.wait(2.0);
    assert!(rig.session.is_still());

    rig.tap(&[ArrowDown]);
    assert!(!rig.session.is_still());
}

#[test]
fn a_lost_audio_device_pauses_nothing_and_its_notice_goes_when_sound_is_back() {
    let mut rig = Rig::new();

    let name = rig.device.borrow_mut().name.take();
    rig.wait(0.1);
    assert!(!rig.is_menu_open());
    assert_eq!(rig.session.shell.notices().len(), 1);

    rig.device.borrow_mut().name = name;
    rig.wait(0.1);
    assert_eq!(rig.session.shell.notices().len(), 0);
}

#[test]
fn a_key_that_is_held_from_early_in_the_count_in_steers_but_is_no_press() {
    let mut rig = Rig::new();
    rig.tap(&[Escape]);
    rig.tap(&[Escape]);

    rig.send(Event::down(KeyD));
    rig.tap(&[KeyW]);
    rig.wait(2.5);
    assert_eq!(rig.game().stick, glam::Vec2::X);
    assert_eq!(rig.pressed(), []);

    rig.send(Event::Up(KeyD));
    assert_eq!(rig.game().stick, glam::Vec2::ZERO);
}
