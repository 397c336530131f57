//! The rehearsal bar, and going on under new rules.

use super::*;
use Control::{ArrowDown, ArrowLeft, ArrowRight, BracketLeft, Comma, Enter, Escape, F4, Period};

fn going_back_and_forth_gives_the_same_states<G: Game + Default>() {
    let mut rig = launch(G::default());
    rig.play_bars(4);
    rig.tap(&[F4]);
    let end = (rig.ticks(), rig.state());

    rig.tap(&[ArrowLeft, ArrowLeft]);
    assert_eq!(rig.ticks(), end.0 / BAR * BAR - BAR);
    let bar_line = rig.state();
    rig.tap(&[Period, Period, Comma]);
    assert_eq!(rig.ticks() % BAR, 1);
    rig.tap(&[Comma]);
    assert_eq!(rig.state(), bar_line);

    rig.tap(&[Control::Space]);
    rig.wait(5.0);
    assert_eq!((rig.ticks(), rig.state()), end);
}

#[test]
fn a_game_that_is_cloned_goes_back_by_bars_and_ticks() {
    going_back_and_forth_gives_the_same_states::<Tally<CLONE>>();
}

#[test]
fn a_step_back_stops_before_a_tick_that_holds_a_press() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(1);
    rig.tap(&[A]);
    rig.tap(&[F4]);
    let score = rig.game_as::<Tally<CLONE>>().score;

    for expected in (rig.ticks() - 60..rig.ticks()).rev() {
        rig.tap(&[Comma]);
        rig.wait(0.05);
        assert_eq!(rig.ticks(), expected);
    }
    assert!(rig.game_as::<Tally<CLONE>>().score < score);
}

#[test]
fn a_game_that_is_made_anew_goes_back_too() {
    going_back_and_forth_gives_the_same_states::<Tally<MAKE>>();
}

#[test]
fn one_that_can_be_neither_goes_back_in_a_new_launch() {
    let mut rig = launch(Tally::<NOTHING>::default());
    rig.play_bars(4);
    rig.tap(&[F4]);
    let end = (rig.ticks(), rig.state());
    rig.tap(&[ArrowLeft]);

    let mut rig = rig.obey_relaunch(Tally::<NOTHING>::default());
    assert_eq!(rig.ticks(), end.0 / BAR * BAR);
    rig.tap(&[Control::Space]);
    rig.wait(3.0);
    assert_eq!((rig.ticks(), rig.state()), end);
}

#[test]
fn taking_over_counts_in_forgets_what_followed_and_sets_no_best() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(3);
    rig.tap(&[F4, ArrowLeft, ArrowLeft, Enter]);
    assert!(rig.session.shell.is_counting_in());
    let score = rig.game_as::<Tally<CLONE>>().score;
    assert_eq!(score, 1);

    rig.wait(8.0);
    assert_eq!(rig.game_as::<Tally<CLONE>>().score, 1);
    rig.tap(&[A, A, A, A, B]);
    assert_eq!(rig.game_as::<Tally<CLONE>>().score, 5);
    assert_eq!(rig.session.shell.saves.best("score"), 3.0);

    // The next run is an honest one.
    rig.play_bars(4);
    assert_eq!(rig.session.shell.saves.best("score"), 4.0);
}

#[test]
fn a_look_at_the_bar_spoils_nothing() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(1);
    rig.tap(&[F4, Escape, A]);
    assert_eq!(rig.session.shell.saves.best("score"), 2.0);
}

#[test]
fn a_loop_takes_the_player_back_to_its_start_each_time() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(3);
    rig.tap(&[F4, ArrowLeft, ArrowLeft, BracketLeft, Enter]);
    let start = rig.ticks();

    let mut returns = 0;
    for _ in 0..1200 {
        let before = rig.ticks();
        rig.wait(0.01);
        assert!((start..=start + BAR).contains(&rig.ticks()));
        returns += u32::from(rig.ticks() < before);
    }
    // A count-in and a bar take about four seconds.
    assert!((2..=3).contains(&returns), "{returns}");
    assert!(rig.session.is_played());
}

#[test]
fn a_rehearsal_goes_on_past_what_has_been_played() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(1);
    rig.tap(&[F4]);
    let next_bar = rig.ticks() / BAR + 1;
    rig.tap(&[ArrowRight; 40]);
    assert_eq!(rig.ticks(), (next_bar + 39) * BAR);
}

#[test]
fn the_music_joins_a_seek_on_its_sample_and_slows_down_with_the_game() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(6);
    rig.tap(&[F4, ArrowLeft, ArrowLeft, ArrowLeft, ArrowLeft]);
    let from = rig.now();
    rig.tap(&[Control::Space]);
    rig.wait(1.6);
    assert_eq!(
        rig.seconds_between_clicks_since(from + Seconds(0.2)),
        [0.5, 0.5]
    );
    assert!(
        rig.clicks_since(from)
            .iter()
            .all(|click| rig.is_on_beat(click))
    );

    rig.tap(&[ArrowDown, ArrowDown]);
    let (from, ticks) = (rig.now(), rig.ticks());
    rig.wait(4.0);
    assert!(rig.ticks().abs_diff(ticks + 240) <= 1);
    assert_eq!(rig.seconds_between_clicks_since(from)[..3], [1.0; 3]);
}

#[test]
fn a_new_build_plays_the_same_presses_and_hands_back_a_bar_earlier() {
    let mut rig = launch(Tally::<NOTHING>::default());
    rig.play_bars(3);
    rig.wait(0.5);
    let ticks = rig.ticks();
    let handover = rig.session.handover_for_reload();

    let mut rig = rig.hand_over(Tally::<NOTHING, 10>::default(), handover);
    assert_eq!(rig.ticks(), ticks - BAR);
    assert_eq!(rig.game_as::<Tally<NOTHING, 10>>().score, 20);
    assert!(rig.session.shell.is_counting_in());
    rig.wait(3.0);
    rig.tap(&[A]);
    assert_eq!(rig.game_as::<Tally<NOTHING, 10>>().score, 30);
    assert_eq!(rig.session.shell.saves.best("score"), 3.0);
}

#[test]
fn if_the_new_rules_end_the_run_sooner_it_hands_back_a_bar_before_that() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(5);
    let handover = rig.session.handover_for_reload();

    let rig = rig.hand_over(Tally::<CLONE, 34>::default(), handover);
    let game = rig.game_as::<Tally<CLONE, 34>>();
    assert!(game.scenes.current() && game.score == 68, "{game:?}");
    assert_eq!(rig.session.shell.notices(), ["The run ends in bar 5."]);
}
