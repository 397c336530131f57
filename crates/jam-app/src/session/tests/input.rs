//! How keys, sticks and fingers reach the rules.

use super::rig::{Rig, STEP, touch};
use crate::input::{Bindings, Event, FingerPhase};
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use jam_sim::Control::*;
use jam_sim::Pad;

/// The milliseconds from game time `start` to each press that the rules have seen.
fn press_times_ms(rig: &Rig, start: Seconds) -> Vec<f64> {
    let presses = rig.game().presses.iter();
    presses
        .map(|press| (press.time - start).to_millis())
        .collect()
}

/// What a prompt for the action "up" says.
fn prompt_for_up(rig: &Rig) -> &str {
    let up = 0;
    let shell = &rig.session.shell;
    shell.label(shell.controls.prompt(up).unwrap())
}

#[track_caller]
fn assert_times(actual_ms: &[f64], expected_ms: &[f64]) {
    let to_a_tenth = |ms: &f64| (ms * 10.0).round() / 10.0;
    let rounded: Vec<f64> = actual_ms.iter().map(to_a_tenth).collect();
    assert_eq!(rounded, expected_ms);
}

#[test]
fn a_tap_inside_a_slow_frame_keeps_its_own_time() {
    let mut rig = Rig::new();
    let start = rig.session.time();

    let events = [
        (0.1234, Event::down(Space)),
        (0.13, Event::Up(Space)),
        (0.2, Event::down(Space)),
    ];
    rig.step(0.3, events);

    assert_times(&press_times_ms(&rig, start), &[123.4, 200.0]);
}

#[test]
fn a_held_key_does_not_repeat_and_an_action_is_held_until_its_last_control_is_up() {
    let mut rig = Rig::new();

    for _ in 0..3 {
        rig.send(Event::down(KeyD));
    }
    assert_eq!(rig.pressed(), [Pad::Right]);

    rig.send(Event::down(ArrowRight));
    rig.send(Event::Up(KeyD));
    assert_eq!(rig.game().stick, Vec2::X);

    rig.send(Event::Up(ArrowRight));
    assert_eq!(rig.game().stick, Vec2::ZERO);
}

#[test]
fn no_key_sticks_after_the_focus_is_lost() {
    let mut rig = Rig::new();
    rig.send(Event::down(KeyD));

    // The key's release is never reported. Escape resumes the game, after a count-in.
    rig.send(Event::FocusLost);
    rig.tap(&[Escape]);
    rig.wait(2.5);
    assert_eq!(rig.game().stick, Vec2::ZERO);

    rig.send(Event::down(KeyD));
    assert_eq!(rig.game().stick, Vec2::X);
}

#[test]
fn a_stick_presses_once_however_it_trembles() {
    let mut rig = Rig::new();

    for push in [0.1, 0.6, 0.5, 0.6, 1.0] {
        rig.push_stick(0, vec2(0.0, -push));
    }

    assert_eq!(rig.pressed(), [Pad::Up]);
    assert_eq!(rig.game().stick, Vec2::NEG_Y);
}

#[test]
fn prompts_name_the_control_in_use_as_it_is_marked() {
    let mut rig = Rig::new();
    assert_eq!(prompt_for_up(&rig), "Up");

    // A French keyboard has Z where an English one has W.
    rig.send(Event::Down {
        control: KeyW,
        label: Some("z".into()),
    });
    assert_eq!(prompt_for_up(&rig), "Z");

    rig.tap(&[PadSouth]);
    assert_eq!(prompt_for_up(&rig), "D-pad up");
}

#[test]
fn taps_and_swipes_are_dated_by_the_first_touch() {
    let mut rig = Rig::new();
    let start = rig.session.time();
    let land = |x| touch(FingerPhase::Down, vec2(x, 0.5));
    let slide = |x| touch(FingerPhase::Moved, vec2(x, 0.5));
    let lift = |x| touch(FingerPhase::Up, vec2(x, 0.5));

    // A swipe to the right lands at 20 ms, and a tap at 150 ms. Each is recognised a step later.
    rig.step(0.05, [(0.02, land(0.5))]);
    rig.step(0.05, [(0.04, slide(0.6))]);
    rig.step(0.1, [(0.0, lift(0.6)), (0.05, land(0.5))]);
    rig.step(0.1, [(0.03, lift(0.505))]);

    assert_eq!(rig.pressed(), [Pad::Right, Pad::A]);
    assert_times(&press_times_ms(&rig, start), &[20.0, 150.0]);
}

#[test]
fn a_resting_finger_holds_the_rules_up_by_70_ms_at_most_and_is_judged_by_its_landing() {
    let mut rig = Rig::new();
    let start = rig.session.time();

    rig.step(STEP, [(0.0, touch(FingerPhase::Down, vec2(0.5, 0.5)))]);
    for _ in 0..25 {
        rig.step(STEP, []);
        let lag = rig.session.time() - rig.session.game.context().time();
        // The rules are always up to a tick behind.
        assert!(lag <= Seconds(0.07 + 1.0 / 120.0), "{lag:?}");
    }

    assert_times(&press_times_ms(&rig, start), &[0.0]);
}

#[test]
fn in_a_game_with_no_swipes_a_finger_taps_as_it_lands() {
    let mut rig = Rig::new();
    let shell = &mut rig.session.shell;
    for direction in ["Up", "Down", "Left", "Right"] {
        shell
            .saves
            .settings
            .controls
            .insert(direction.into(), Vec::new());
    }
    shell.controls.bindings = Bindings::new(&shell.info, &shell.saves.settings);

    rig.step(STEP, [(0.0, touch(FingerPhase::Down, vec2(0.5, 0.5)))]);

    assert_eq!(rig.pressed(), [Pad::A]);
}
