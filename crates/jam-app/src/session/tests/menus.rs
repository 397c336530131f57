use super::*;
use crate::input::Finger;
use crate::load::SongFile;
use crate::session::Wish;
use Control::*;

#[test]
fn options_take_effect_and_are_there_at_the_next_launch() {
    let mut rig = Rig::new();
    rig.tap(&[Escape])
        .choose(&["Options"])
        .select("Music")
        .tap(&[ArrowLeft; 5]);
    rig.choose(&[
        "Full screen",
        "Reduced motion",
        "Hats",
        "Credits",
        "Back",
        "Back",
        "Resume",
    ])
    .wait(2.5);
    assert_eq!(
        (rig.game().hats, rig.session.take_wishes()),
        (1.0, vec![Wish::FullScreen(true)])
    );

    let mut rig = rig.relaunch();
    assert_eq!(
        (rig.game().hats, rig.session.take_wishes()),
        (1.0, vec![Wish::FullScreen(true)])
    );
    assert!(rig.session.shell.saves.settings.reduced_motion);
    // The click's 0.5, the music's 0.7, and half the slider squared.
    assert_eq!(rig.wait(1.0).clicks(Seconds(0.3))[0].1, 0.5 * 0.7 * 0.25);
}

#[test]
fn a_gamepad_the_mouse_and_a_finger_each_work_the_menu() {
    let mut rig = Rig::new();
    assert!(rig.tap(&[PadStart, PadUp, PadSouth]).session.is_over());

    let mut rig = Rig::new();
    rig.tap(&[Escape])
        .send(Event::Mouse(vec2(0.5, 0.55)))
        .tap(&[MouseLeft]);
    assert_eq!(rig.session.shell.selected_label(), "Volume");
    rig.send(Event::Touch(1, Finger::Down, vec2(0.7, 0.19)))
        .send(Event::Touch(1, Finger::Moved, vec2(0.519, 0.19)));
    assert_eq!(rig.session.shell.saves.settings.master_volume, 0);
}

#[test]
fn rebinding_moves_a_key_between_actions_and_is_kept_until_it_is_reset() {
    let mut rig = Rig::new();
    rig.tap(&[Escape])
        .choose(&["Options", "Controls", "Left"])
        .tap(&[Space])
        .choose(&["Right"])
        .tap(&[Escape]);
    let mut rig = rig.relaunch();
    assert_eq!(
        rig.tap(&[Space, ArrowLeft, PadLeft, KeyZ, ArrowRight])
            .pressed(),
        [Pad::Left, Pad::Left, Pad::A, Pad::Right]
    );
    rig.tap(&[Escape])
        .choose(&["Options", "Controls", "Reset to defaults"]);
    assert_eq!(rig.relaunch().tap(&[Space]).pressed(), [Pad::A]);
}

#[test]
fn tapping_along_finds_a_delay_of_650_ms_which_is_kept_for_that_device() {
    let mut rig = Rig::new();
    rig.tap(&[Escape])
        .choose(&["Options", "Calibration", "Tap along"])
        .wait(0.5);
    // The player hears each click 650 ms after it was mixed for, and taps within 20 ms of that.
    let (mut heard, mut due) = (rig.sound.len(), Vec::new());
    while rig.session.shell.selected_label() == "Cancel" {
        let onset = (heard..rig.sound.len()).find(|&frame| {
            rig.sound[frame][0] != 0.0
                && rig.sound[frame - 4][0] == 0.0
                && rig.sound[frame - 1][0] == 0.0
        });
        due.extend(
            onset.map(|frame| frame as f64 / 48e3 + 0.65 + [0.0, 0.02, -0.02][due.len() % 3]),
        );
        let now = rig.now().0;
        heard = rig.sound.len();
        let taps = due.iter().filter(|&&at| (now..now + 0.01).contains(&at));
        let events: Vec<_> = taps
            .flat_map(|at| {
                [
                    (at - now, Event::Down(Space, None)),
                    (at - now, Event::Up(Space)),
                ]
            })
            .collect();
        rig.step(0.01, events);
    }
    rig.select("Picture offset").tap(&[ArrowRight; 3]);

    let mut rig = rig.relaunch();
    assert!((rig.device.borrow().sound_offset.0 - 0.65).abs() < 0.005);
    assert_eq!(rig.session.shell.picture_offset(), Seconds(0.03));
    rig.device.borrow_mut().name = Some("Headphones".into());
    assert_eq!(rig.wait(0.1).device.borrow().sound_offset, Seconds(0.0));
}

fn drop_file(rig: &mut Rig, name: &str) {
    let path = rig.folder.path().join(name);
    rig.send(Event::File(SongFile { path, bytes: None }))
        .work_until(|rig| rig.session.shell.selected_label() != "Cancel");
}

#[test]
fn a_dropped_song_can_be_halved_or_tapped_and_then_played() {
    for (corrects, bpm) in [(0, 150.0), (1, 75.0), (2, 100.0)] {
        let mut rig = Rig::new();
        write_clicks(&rig.folder.path().join("mine.wav"), 20, 19_200, 0.5);
        drop_file(&mut rig, "mine.wav");
        match corrects {
            1 => _ = rig.select("Halve or double").tap(&[ArrowLeft]),
            2 => (0..5).for_each(|_| _ = rig.select("Tap the beat").tap(&[Space]).wait(0.54)),
            _ => {}
        }
        rig.choose(&["Play to this song"])
            .work_until(|rig| !rig.session.shell.is_open());
        assert!((rig.wait(0.2).game().own_bpm.unwrap() - bpm).abs() < 0.02);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_on_screen_and_the_game_goes_on() {
    let mut rig = Rig::new();
    write_clicks(&rig.folder.path().join("silent.wav"), 6, 100, 0.0);
    for name in [
        "silent.wav",
        "assets/tile.svg",
        "missing.ogg",
        "assets/tuning.toml",
    ] {
        drop_file(&mut rig, name);
        assert!(
            rig.session.shell.toasts().last().unwrap().contains(name)
                && !rig.session.shell.is_open()
        );
    }
    assert_eq!(rig.wait(2.5).tap(&[Space]).pressed(), [Pad::A]);
}
