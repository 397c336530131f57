//! Recordings of one run, and watching them.

use super::*;
use crate::input::Event;
use crate::load::SongFile;
use Control::{ArrowLeft, ArrowRight, Escape, KeyL, KeyS};

/// Plays two runs. Returns the state and the tick in which the second has ended.
fn play_two_runs(rig: &mut Rig) -> (u64, String) {
    rig.play_bars(3);
    rig.tap(&[B]);
    rig.play_bars(2);
    rig.step(0.01, [(0.0, Event::down(B))]);
    let replay = rig.stored("last-run.json");
    rig.send(Event::Up(B));
    let mut whole = rig.replay();
    whole.shown_from = replay.recording.ticks();
    (replay.recording.ticks(), state_at_start_of(whole))
}

/// The state in which `--replay` first shows `replay`.
fn state_at_start_of(replay: Replay) -> String {
    let flags = Flags {
        replay: Some("file".into()),
        seconds: Some(0.0),
        ..Flags::default()
    };
    let game = Tally::<CLONE>::default;
    launch(game())
        .relaunch_as(game(), flags, Some(replay))
        .state()
}

#[test]
fn a_runs_recording_begins_at_that_run_and_ends_as_the_whole_launch_does() {
    let mut rig = launch(Tally::<CLONE>::default());
    let (end, state) = play_two_runs(&mut rig);

    let mut replay = rig.stored("last-run.json");
    assert_eq!(replay.recording.first_tick(), replay.shown_from + 1);
    assert!(replay.shown_from > 12 * 120);
    replay.shown_from = end;
    assert_eq!(state_at_start_of(replay), state);
}

fn the_live_game_waits_behind_a_replay<const CAN: u8>() {
    let mut rig = launch(Tally::<CAN>::default());
    rig.play_bars(3);
    rig.tap(&[B]);
    rig.play_bars(1);
    rig.watch("Best score");
    let game = rig.game_as::<Tally<CAN>>();
    assert_eq!((game.runs, game.score), (1, 0));

    rig.tap(&[ArrowRight, ArrowRight]);
    assert_eq!(rig.game_as::<Tally<CAN>>().score, 3);
    rig.tap(&[ArrowLeft]);
    assert_eq!(rig.game_as::<Tally<CAN>>().score, 1);
    let from = rig.now();
    rig.tap(&[Control::Space]);
    rig.wait(1.6);
    assert_eq!(rig.seconds_between_clicks_since(from)[..2], [0.5; 2]);

    rig.tap(&[Escape]);
    assert!(rig.is_menu_open());
    rig.tap(&[Escape, A, A, A]);
    let game = rig.game_as::<Tally<CAN>>();
    assert_eq!((game.runs, game.score), (2, 4));
    assert_eq!(rig.session.shell.saves.best("score"), 4.0);
}

#[test]
fn the_pause_menu_plays_the_best_run_and_the_live_one_goes_on_after_it() {
    the_live_game_waits_behind_a_replay::<CLONE>();
    the_live_game_waits_behind_a_replay::<MAKE>();
}

#[test]
fn a_game_that_cannot_be_made_twice_watches_in_a_new_launch_and_comes_back_in_another() {
    let game = Tally::<NOTHING>::default;
    let mut rig = launch(game());
    rig.play_bars(2);
    rig.watch("This run so far");
    let live = (rig.ticks(), rig.state());

    let mut rig = rig.obey_relaunch(game());
    assert!(rig.session.is_watching() && rig.ticks() < live.0);
    rig.tap(&[Escape]);

    let rig = rig.obey_relaunch(game());
    assert!(rig.is_menu_open() && rig.session.is_players_own());
    assert_eq!((rig.ticks(), rig.state()), live);
}

#[test]
fn a_saved_file_and_a_link_play_in_another_copy_of_the_game() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.session.shell.info.web_address = Some("https://example.org/tally/".into());
    play_two_runs(&mut rig);
    rig.watch("Last run");
    rig.tap(&[KeyS, KeyL]);
    let requests = rig.session.take_host_requests();
    let [
        HostRequest::SaveReplay { text, .. },
        HostRequest::Share { text: link, .. },
    ] = &requests[..]
    else {
        panic!("{requests:?}");
    };
    assert!(link.starts_with("https://example.org/tally/#replay=2."));

    let friend = || launch(Tally::<CLONE>::default());
    let mut by_file = friend();
    let path = by_file.path("Replay (1).JSON");
    std::fs::write(&path, format!("\u{feff}{text}\r\n")).unwrap();
    by_file.send(Event::File(SongFile::on_disk(path)));
    let (head, tail) = link.split_at(76);
    let mailed = Handover::of_link(format!("{head}\r\n {tail}, and beat that!"));
    let by_link = friend().hand_over(Tally::<CLONE>::default(), Some(mailed));

    for mut friend in [by_file, by_link] {
        friend.wait(6.0);
        assert_eq!(friend.game_as::<Tally<CLONE>>().score, 2);
        friend.tap(&[Escape]);
        assert_eq!(friend.game_as::<Tally<CLONE>>().runs, 0);
        assert_eq!(friend.session.shell.saves.best("score"), 0.0);
    }
}

#[test]
fn a_game_that_never_reads_the_pointer_does_not_record_it() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(1);
    let size = |rig: &Rig| rig.replay().recording.pack().len();
    let before = size(&rig);
    for step in 0..500 {
        rig.step(
            0.01,
            [(0.0, Event::Mouse(glam::Vec2::splat(step as f32 / 500.0)))],
        );
    }
    // The count of ticks has gained a digit.
    assert_eq!(size(&rig), before + 1);

    rig.session.game.context().pointer();
    assert!((1900..2100).contains(&(size(&rig) - before)));
}
