//! Racing the best earlier run.

use super::*;
use crate::View;

/// The ghost's score now, the one that it ends with, and whether it has ended.
fn ghost_of<const CAN: u8>(rig: &Rig) -> Option<(u32, f64, bool)> {
    let view = View {
        context: rig.session.game.context(),
        shell: &rig.session.shell,
        time: rig.session.time,
        dt: 0.0,
    };
    let ghost = view.ghost::<Tally<CAN>>()?;
    // Each has run for as long since its run began.
    let age = |game: &Tally<CAN>, view: &View| view.since(game.scenes.began());
    if !ghost.has_ended() {
        assert!((age(ghost.game(), ghost.view()) - age(rig.game_as(), &view)).abs() < 1e-4);
    }
    Some((ghost.game().score, ghost.score(), ghost.has_ended()))
}

fn the_best_run_on_a_course_is_raced<const CAN: u8>() {
    let mut rig = launch(Tally::<CAN>::default());
    rig.play_bars(2);
    assert_eq!(ghost_of::<CAN>(&rig), None);
    rig.tap(&[B]);
    rig.play_bars(1);
    rig.tap(&[B]);

    let mut rig = rig.relaunch_as(Tally::<CAN>::default(), Flags::default(), None);
    rig.play_bars(0);
    rig.sync_saves();
    rig.wait(0.5);
    assert_eq!(ghost_of::<CAN>(&rig), Some((0, 2.0, false)));
    rig.wait(2.0);
    assert_eq!(ghost_of::<CAN>(&rig), Some((1, 2.0, false)));
    rig.wait(2.0);
    assert_eq!(ghost_of::<CAN>(&rig), Some((2, 2.0, true)));
}

#[test]
fn the_best_run_is_the_ghost_in_a_later_launch_and_a_worse_one_does_not_replace_it() {
    the_best_run_on_a_course_is_raced::<CLONE>();
    the_best_run_on_a_course_is_raced::<MAKE>();
}

#[test]
fn a_new_player_races_the_ghost_among_the_assets() {
    let mut rig = launch(Tally::<CLONE>::default());
    rig.play_bars(3);
    rig.tap(&[B]);
    rig.sync_saves();
    std::fs::create_dir(rig.path("assets/ghosts")).unwrap();
    std::fs::rename(
        rig.path("data/last-run.json"),
        rig.path("assets/ghosts/course.json"),
    )
    .unwrap();
    std::fs::remove_file(rig.path("data/ghosts.json")).unwrap();

    let mut rig = rig.relaunch_as(Tally::<CLONE>::default(), Flags::default(), None);
    rig.play_bars(0);
    rig.sync_saves();
    assert_eq!(ghost_of::<CLONE>(&rig), Some((0, 3.0, false)));
}
