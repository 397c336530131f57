use super::*;

#[test]
fn a_thousand_pauses_move_the_beat_by_nothing() {
    let mut rig = Rig::new();
    for round in 0..1000 {
        rig.step(0.02, [(0.00001 * f64::from(round), Event::FocusLost)]);
        assert!(rig.session.shell.is_open());
        rig.session.resume(false);
        rig.step(0.07, []);
    }
    let from = rig.now();
    let clicks = rig.wait(2.0).clicks(from);
    assert!(clicks.len() >= 4 && rig.session.time() > Seconds(20.0));
    for (time, _) in clicks {
        assert_eq!(
            rig.session.transport.time_at(time).to_frames().0 % 24_000,
            0
        );
    }
}

#[test]
fn escape_freezes_music_and_rules_at_the_press_and_resuming_counts_in_on_the_beat() {
    let mut rig = Rig::new();
    let before = rig.wait(1.0).session.time();
    rig.step(
        0.1,
        [
            (0.03, Event::Down(Control::Escape, None)),
            (0.04, Event::Up(Control::Escape)),
        ],
    );
    let from = rig.now() + Seconds(0.1);
    assert!((rig.wait(3.0).session.time() - before - Seconds(0.03)).abs() < Seconds(1e-4));
    assert_eq!(rig.clicks(from), []);

    let from = rig.now();
    rig.tap(&[Control::Escape])
        .wait(0.5)
        .tap(&[Control::Space])
        .wait(2.0);
    assert_eq!(
        rig.pressed(),
        [],
        "a press in the count-in is not the game's"
    );
    let is_onset = |&frame: &usize| {
        rig.sound[frame][0] != 0.0
            && rig.sound[frame - 480..frame]
                .iter()
                .all(|frame| frame[0] == 0.0)
    };
    let onsets: Vec<usize> = (from.to_frames().0 as usize..rig.sound.len())
        .filter(is_onset)
        .collect();
    assert!(
        onsets.len() >= 5
            && onsets
                .windows(2)
                .all(|pair| (pair[1] - pair[0]).abs_diff(24_000) <= 2),
        "{onsets:?}"
    );
}

#[test]
fn a_stall_pauses_a_persons_game_where_it_was_and_never_a_bots() {
    let mut rig = Rig::new();
    let before = rig.step(0.45, []).session.time();
    assert!(!rig.session.shell.is_open());
    assert!(rig.step(0.55, []).session.shell.is_open() && rig.session.time() == before);

    let mut rig = Rig::new();
    rig.session.flags.autoplay = true;
    assert!(
        !rig.step(3.0, [(1.0, Event::FocusLost)])
            .session
            .shell
            .is_open()
    );
}

#[test]
fn only_losing_the_gamepad_in_use_pauses() {
    let mut rig = Rig::new();
    assert!(
        !rig.tap(&[Control::PadSouth, Control::Space])
            .send(Event::GamepadLost)
            .session
            .shell
            .is_open()
    );
    assert!(
        rig.tap(&[Control::PadSouth])
            .send(Event::GamepadLost)
            .session
            .shell
            .is_open()
    );
}

#[test]
fn a_paused_game_wants_no_frame_until_something_changes() {
    let mut rig = Rig::new();
    rig.tap(&[Control::Escape])
        .session
        .note_frame(Default::default());
    assert!(rig.wait(2.0).session.is_still());
    assert!(!rig.tap(&[Control::ArrowDown]).session.is_still());
}

#[test]
fn a_lost_speaker_pauses_nothing_and_its_notice_goes_when_sound_is_back() {
    let mut rig = Rig::new();
    let name = rig.device.borrow_mut().name.take();
    assert!(!rig.wait(0.1).session.shell.is_open() && rig.session.shell.toasts().count() == 1);
    rig.device.borrow_mut().name = name;
    assert_eq!(rig.wait(0.1).session.shell.toasts().count(), 0);
}
