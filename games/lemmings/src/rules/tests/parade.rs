//! The tail, its right of way, being in step, and the score.

use super::*;

#[test]
fn the_tail_retraces_the_leader_for_six_cells_and_then_doubles_up() {
    let mut short = Scene::new(1.0).followed_by(3);
    let mut long = Scene::new(1.0).followed_by(12);

    short.play("^^>^");
    long.play("^^^^^^^^");

    assert_eq!(short.followers(), [[6, 2], [5, 2], [5, 1]]);
    assert_eq!(long.follower_rows(), [7, 7, 6, 6, 5, 5, 4, 4, 3, 3, 2, 2]);
}

#[test]
fn a_flourish_gathers_three_cells_a_beat() {
    let rows_after = |moves| Scene::new(1.0).followed_by(5).play(moves).follower_rows();

    assert_eq!(rows_after("^^^^^^*"), [6, 6, 6, 5, 4]);
    assert_eq!(rows_after("^^^^^^**"), [6; 5]);
}

#[test]
fn traffic_brakes_for_a_tail_in_step_and_its_gaps_never_shrink() {
    // After beat 0 the cars are in columns 7, 3 and 0.
    let cars = [0, 4, 7].map(|behind| Slot { behind, length: 1 });
    let road = Lane::Road {
        vehicle: Vehicle::Car,
        stream: stream(1, &cars, 7, 0),
    };
    let mut scene = Scene::new(1.0).with(1, road).followed_by(4);

    scene.play("^^^^");

    assert_eq!(scene.followers().len(), 4);
    // The first car has driven on. The second has waited beside the tail since beat 1, and the
    // third has waited with it.
    let car_cells = scene.run().world.board.ground(1, 3).deadly;
    assert_eq!(car_cells, 1 << 10 | 1 << 4 | 1 << 1);
}

#[test]
fn nothing_brakes_for_a_gathered_tail() {
    let mut scene = Scene::new(1.0).with(1, car(5, 2)).followed_by(2);

    scene.play("^**");

    assert_eq!(scene.fate(), Err(Cause::Traffic));
}

#[test]
fn one_miss_warns_and_a_second_lets_the_traffic_roll_over_all_behind() {
    let mut scene = Scene::new(1.0).with(2, car(5, 4)).followed_by(4);

    scene.play("^^^^.");
    assert_eq!(scene.followers().len(), 4);
    assert!(!scene.player().flow.is_out_of_step);
    assert!(scene.has_played("rev"));

    // Beat 5 passes with no press too.
    scene.run_to(5, 140.0);
    assert_eq!(scene.followers(), [[5, 3]]);
    assert_eq!(scene.run().world.strays.count(), 2);
}

#[test]
fn two_misses_within_four_beats_put_the_parade_out_of_step_until_four_hits() {
    let is_out_of_step_after = |moves| Scene::new(1.0).play(moves).player().flow.is_out_of_step;

    assert!(is_out_of_step_after("*.***."));
    assert!(!is_out_of_step_after("*.****."));
    assert!(is_out_of_step_after("*..***"));
    assert!(!is_out_of_step_after("*..****"));
}

#[test]
fn a_beat_counts_one_miss_though_it_passes_unplayed_and_is_then_pressed_twice() {
    let mut scene = Scene::new(1.0);
    scene.play("*");

    scene.press(Act::Up, 1, 180.0);
    scene.press(Act::Up, 1, 220.0);
    scene.run_to(2, 0.0);

    assert!(!scene.player().flow.is_out_of_step);
}

#[test]
fn rivers_and_planks_hold_only_for_a_tail_in_step() {
    // These bear weight only on beat 0, when the leader crosses.
    for lane in [
        Lane::Pads(footholds(0b0001)),
        Lane::Cliff(footholds(0b0001)),
    ] {
        let survivors = |moves| {
            let mut scene = Scene::new(1.0).with(1, lane.clone()).followed_by(1);
            scene.play(moves).followers().len()
        };

        assert_eq!(survivors("^^."), 1);
        assert_eq!(survivors("^^.."), 0);
    }
}

#[test]
fn a_train_hits_a_tail_in_step_unless_a_flourish_pulls_it_clear() {
    let survivors = |moves| {
        let mut scene = Scene::new(1.0).with(1, train(3)).followed_by(4);
        scene.play(moves).followers().len()
    };

    assert_eq!(survivors("^^^^"), 2);
    assert_eq!(survivors("^^**"), 4);
}

#[test]
fn strays_join_and_bring_their_layers_in_on_the_next_bar() {
    let mut scene = Scene::new(1.0);
    for row in 1..=14 {
        scene.run().world.strays.add(ivec2(5, row));
    }
    for beat in 0..14 {
        scene.press(Act::Up, beat, 0.0);
    }

    scene.run_to(4, -20.0);
    assert_eq!(scene.sim.layers(), ["drums", "tuba"]);

    scene.run_to(4, 20.0);
    assert_eq!(scene.sim.layers(), ["drums", "tuba", "banjo", "trumpet"]);

    scene.run_to(13, 20.0);
    let whole_band = ["drums", "tuba", "banjo", "trumpet", "fiddle", "piccolo"];
    assert_eq!(scene.sim.layers(), whole_band);
    assert_eq!(scene.followers().len(), 12);
}

#[test]
fn points_are_the_grade_times_the_band() {
    let mut scene = Scene::new(1.0).followed_by(2);

    // Perfect, Great and Okay, which give 100, 50 and 15. Two followers add a half.
    scene.press(Act::Up, 0, 0.0);
    scene.press(Act::Up, 1, 60.0);
    scene.press(Act::Up, 2, -100.0);
    scene.run_to(2, 50.0);

    assert_eq!(scene.player().points, 150 + 75 + 22);
}

#[test]
fn only_new_rows_give_points_and_a_combo_of_eight_doubles_them() {
    let mut scene = Scene::new(1.0);

    scene.play("^v^****^");

    assert_eq!(scene.player().points, 100 + 200);
}
