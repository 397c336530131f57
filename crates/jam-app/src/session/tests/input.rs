use super::*;
use crate::input::Finger;
use Control::*;

fn down(control: Control) -> Event {
    Event::Down(control, None)
}

#[test]
fn a_tap_inside_a_slow_frame_keeps_its_own_time() {
    let mut rig = Rig::new();
    let before = rig.session.time();
    rig.step(
        0.3,
        [
            (0.1234, down(Space)),
            (0.13, Event::Up(Space)),
            (0.2, down(Space)),
        ],
    );
    let times: Vec<f64> = rig
        .game()
        .presses
        .iter()
        .map(|press| ((press.time - before).0 * 1e4).round())
        .collect();
    assert_eq!(times, [1234.0, 2000.0]);
}

#[test]
fn a_held_key_does_not_repeat_and_an_action_is_held_until_its_last_control_is_up() {
    let mut rig = Rig::new();
    rig.send(down(KeyD)).send(down(KeyD)).send(down(KeyD));
    assert_eq!(rig.pressed(), [Pad::Right]);
    assert_eq!(
        rig.send(down(ArrowRight))
            .send(Event::Up(KeyD))
            .game()
            .stick,
        Vec2::X
    );
    assert_eq!(rig.send(Event::Up(ArrowRight)).game().stick, Vec2::ZERO);
}

#[test]
fn no_key_sticks_after_the_focus_is_lost() {
    let mut rig = Rig::new();
    rig.send(down(KeyD))
        .send(Event::FocusLost)
        .tap(&[Escape])
        .wait(2.5);
    assert_eq!(rig.game().stick, Vec2::ZERO);
    assert_eq!(rig.send(down(KeyD)).game().stick, Vec2::X);
}

#[test]
fn a_stick_presses_once_however_it_trembles() {
    let mut rig = Rig::new();
    [0.1, 0.6, 0.5, 0.6, 1.0]
        .into_iter()
        .for_each(|push| _ = rig.send(Event::Stick(vec2(0.0, -push))));
    assert_eq!((rig.pressed(), rig.game().stick), (vec![Pad::Up], -Vec2::Y));
}

#[test]
fn prompts_name_the_control_in_use_as_it_is_marked() {
    let mut rig = Rig::new();
    let prompt = |rig: &mut Rig| {
        let shell = &rig.session.shell;
        shell.label(shell.controls.prompt(0).unwrap()).to_owned()
    };
    assert_eq!(prompt(&mut rig), "Up");
    assert_eq!(prompt(rig.send(Event::Down(KeyW, Some("z".into())))), "Z");
    assert_eq!(prompt(rig.tap(&[PadSouth])), "D-pad up");
}

#[test]
fn taps_and_swipes_are_dated_by_the_first_touch() {
    let mut rig = Rig::new();
    let (before, finger) = (rig.session.time(), |phase, x| {
        Event::Touch(7, phase, vec2(x, 0.5))
    });
    rig.step(0.05, [(0.02, finger(Finger::Down, 0.5))])
        .step(0.05, [(0.04, finger(Finger::Moved, 0.6))]);
    rig.step(
        0.1,
        [
            (0.0, finger(Finger::Up, 0.6)),
            (0.05, finger(Finger::Down, 0.5)),
        ],
    )
    .step(0.1, [(0.03, finger(Finger::Up, 0.505))]);
    let presses: Vec<_> = rig
        .game()
        .presses
        .iter()
        .map(|press| (press.action, (press.time - before).to_millis().round()))
        .collect();
    assert_eq!(presses, [(Pad::Right, 20.0), (Pad::A, 150.0)]);
}
