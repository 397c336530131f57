//! The tail, right of way, flow and the score.

use super::*;
use crate::rules::run::Stray;

#[test]
fn the_tail_retraces_the_leader_for_six_cells_and_then_doubles_up() {
    assert_eq!(
        Scene::new(1.0).followed_by(3).play("^^>^").tail(),
        [[6, 2], [5, 2], [5, 1]]
    );
    let rows: Vec<i32> = Scene::new(1.0)
        .followed_by(12)
        .play("^^^^^^^^")
        .tail()
        .iter()
        .map(|cell| cell[1])
        .collect();
    assert_eq!(rows, [7, 7, 6, 6, 5, 5, 4, 4, 3, 3, 2, 2]);
}

#[test]
fn a_flourish_gathers_three_cells_a_beat() {
    let rows = |moves| {
        Scene::new(1.0)
            .followed_by(5)
            .play(moves)
            .tail()
            .iter()
            .map(|cell| cell[1])
            .collect::<Vec<_>>()
    };
    assert_eq!(rows("^^^^^^*"), [6, 6, 6, 5, 4]);
    assert_eq!(rows("^^^^^^**"), [6; 5]);
}

#[test]
fn traffic_brakes_for_a_tail_in_step_and_its_gaps_never_shrink() {
    let mut scene = Scene::new(1.0)
        .with(
            1,
            Lane::Road(Vehicle::Car, stream(1, &[(0, 1), (4, 1), (7, 1)], 7, 0)),
        )
        .followed_by(4);
    assert_eq!(scene.play("^^^^").tail().len(), 4);
    // The first car has driven on. The second has waited beside the tail since beat 1, and the third with it.
    assert_eq!(
        scene.run().board.ground(1, 3).deadly,
        1 << 10 | 1 << 4 | 1 << 1
    );
}

#[test]
fn nothing_brakes_for_a_gathered_tail() {
    assert_eq!(
        Scene::new(1.0)
            .with(1, car(5, 2))
            .followed_by(2)
            .play("^**")
            .fate(),
        Err(Cause::Traffic)
    );
}

#[test]
fn one_miss_warns_and_a_second_lets_the_traffic_roll_over_all_behind() {
    let mut scene = Scene::new(1.0).with(2, car(5, 4)).followed_by(4);
    assert_eq!(scene.play("^^^^.").tail().len(), 4);
    assert!(!scene.run().flow.is_out_of_step && scene.0.sounds().contains(&"rev".into()));
    assert_eq!(scene.until(5, 140.0).tail(), [[5, 3]]);
    assert_eq!(scene.run().strays.len(), 2);
}

#[test]
fn two_misses_within_four_beats_put_the_parade_out_of_step_until_four_hits() {
    let is_out = |moves| Scene::new(1.0).play(moves).run().flow.is_out_of_step;
    assert_eq!(
        ["*.***.", "*.****.", "*..***", "*..****"].map(is_out),
        [true, false, true, false]
    );
    // A beat counts one miss, though it passes unplayed and is then pressed twice.
    assert!(
        !Scene::new(1.0)
            .play("*")
            .press(Act::Up, 1, 180.0)
            .press(Act::Up, 1, 220.0)
            .until(2, 0.0)
            .run()
            .flow
            .is_out_of_step
    );
}

#[test]
fn rivers_and_planks_hold_only_for_a_tail_in_step_and_trains_for_no_one() {
    for lane in [Lane::Pads([0b0001; 11]), Lane::Cliff([0b0001; 11])] {
        let survivors = |moves| {
            Scene::new(1.0)
                .with(1, lane.clone())
                .followed_by(1)
                .play(moves)
                .tail()
                .len()
        };
        assert_eq!(["^^.", "^^.."].map(survivors), [1, 0]);
    }
    let survivors = |moves| {
        Scene::new(1.0)
            .with(
                1,
                Lane::Railway {
                    direction: 1,
                    period: 16,
                    phase: 3,
                },
            )
            .followed_by(4)
            .play(moves)
            .tail()
            .len()
    };
    assert_eq!(["^^^^", "^^**"].map(survivors), [2, 4]);
}

#[test]
fn strays_join_and_bring_their_layers_in_on_the_next_bar() {
    let mut scene = Scene::new(1.0);
    scene
        .run()
        .strays
        .extend((1..=14).map(|row| (Stray(ivec2(5, row)),)));
    (0..14).for_each(|beat| _ = scene.press(Act::Up, beat, 0.0));
    assert_eq!(scene.until(4, -20.0).0.layers(), ["drums", "tuba"]);
    assert_eq!(
        scene.until(4, 20.0).0.layers(),
        ["drums", "tuba", "banjo", "trumpet"]
    );
    assert_eq!(
        scene.until(13, 20.0).0.layers(),
        ["drums", "tuba", "banjo", "trumpet", "fiddle", "piccolo"]
    );
    assert_eq!(scene.tail().len(), 12);
}

#[test]
fn points_are_the_grade_times_the_band_times_the_combo_for_new_rows_only() {
    let mut scene = Scene::new(1.0).followed_by(2);
    assert_eq!(
        scene
            .press(Act::Up, 0, 0.0)
            .press(Act::Up, 1, 60.0)
            .press(Act::Up, 2, -100.0)
            .until(2, 50.0)
            .run()
            .points,
        150 + 75 + 22
    );
    assert_eq!(Scene::new(1.0).play("^v^****^").run().points, 100 + 200);
}
