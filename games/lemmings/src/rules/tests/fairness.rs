//! Deaths are fair: each promise of that, at the normal speed and at the fastest.

use super::*;

/// A speed of the song, and how long after a beat the window for Okay closes at it.
struct Pace {
    speed: f64,
    okay_ms: f64,
}

const PACES: [Pace; 2] = [
    Pace {
        speed: 1.0,
        okay_ms: 135.0,
    },
    // Here the window has narrowed to a third of a beat.
    Pace {
        speed: 2.0,
        okay_ms: 88.49,
    },
];

/// Lanes that kill in column 5 on beat 1, and the cause that each gives.
fn threats() -> [(Lane, Cause); 4] {
    [
        (car(5, 1), Cause::Traffic),
        (train(1), Cause::Train),
        (Lane::Pads(footholds(0b1101)), Cause::Water),
        (Lane::Cliff(footholds(0b1101)), Cause::Ravine),
    ]
}

#[test]
fn a_threat_waits_until_okay_closes_and_then_strikes() {
    for Pace { speed, okay_ms } in PACES {
        for (lane, cause) in threats() {
            let mut scene = Scene::new(speed).with(1, lane);
            scene.play("^");

            // One tick is 8.3 ms.
            scene.run_to(1, okay_ms - 9.0);
            assert_eq!(scene.fate(), Ok([5, 1]));

            scene.run_to(1, okay_ms + 1.0);
            assert_eq!(scene.fate(), Err(cause));
        }
    }
}

#[test]
fn a_late_hit_escapes_and_a_later_miss_does_not() {
    for Pace { speed, okay_ms } in PACES {
        for (lane, cause) in threats() {
            let fate_of_hop = |late_ms| {
                let mut scene = Scene::new(speed).with(1, lane.clone());
                scene.play("^");
                scene.press(Act::Up, 1, late_ms);
                scene.run_to(2, 0.0);
                scene.fate()
            };

            assert_eq!(fate_of_hop(okay_ms - 0.5), Ok([5, 2]));
            assert_eq!(fate_of_hop(okay_ms + 0.5), Err(cause));
        }
    }
}

#[test]
fn a_press_settles_its_beat_at_once() {
    for Pace { speed, .. } in PACES {
        let mut scene = Scene::new(speed).with(1, car(5, 1));
        scene.play("^");

        scene.press(Act::Flourish, 1, 10.0);
        scene.run_to(1, 11.0);

        assert_eq!(scene.fate(), Err(Cause::Traffic));
    }
}

#[test]
fn an_early_hop_stays_in_the_air_and_lands_among_its_own_beats_hazards() {
    for Pace { speed, okay_ms } in PACES {
        // First the cell is taken at the press and free on the beat, then the other way round.
        for (car_beat, fate) in [(0, Ok([5, 1])), (1, Err(Cause::Traffic))] {
            let mut scene = Scene::new(speed).with(1, car(5, car_beat));
            scene.play("*");

            scene.press(Act::Up, 1, 1.0 - okay_ms);
            scene.run_to(1, -9.0);
            assert_eq!(scene.fate(), Ok([5, 0]));
            assert!(scene.time(1, 0.0) <= scene.player().motion.lands);

            scene.run_to(1, 0.1);
            assert_eq!(scene.fate(), fate);
        }
    }
}

#[test]
fn a_vehicle_hits_every_cell_that_it_sweeps() {
    for Pace { speed, .. } in PACES {
        // The leader hops into column 5 as the vehicle's front reaches column `front`.
        let survives = |vehicle, stride, length, front| {
            let stream = stream(stride, &single(length), front, 0);
            let mut scene = Scene::new(speed).with(1, Lane::Road { vehicle, stream });
            scene.play("^").fate().is_ok()
        };

        let scooter = [4, 5, 6, 7].map(|front| survives(Vehicle::Scooter, 2, 1, front));
        let lorry = [4, 5, 6, 7, 8].map(|front| survives(Vehicle::Lorry, 1, 3, front));

        assert_eq!(scooter, [true, false, false, true]);
        assert_eq!(lorry, [true, false, false, false, true]);
    }
}

#[test]
fn swapping_places_with_a_vehicle_is_fatal_and_running_ahead_of_it_is_not() {
    for Pace { speed, .. } in PACES {
        let road = || Scene::new(speed).with(1, car(5, 1));

        assert_eq!(road().play("^<").fate(), Err(Cause::Traffic));
        assert_eq!(road().play("^>").fate(), Ok([6, 1]));
    }
}

#[test]
fn a_missed_hop_still_hops_and_a_second_press_moves_nothing() {
    for Pace { speed, okay_ms } in PACES {
        let mut scene = Scene::new(speed);

        scene.press(Act::Up, 0, okay_ms + 20.0);
        scene.press(Act::Up, 1, -okay_ms - 20.0);
        scene.press(Act::Up, 2, -10.0);
        scene.press(Act::Up, 2, 10.0);
        scene.run_to(2, okay_ms);

        assert_eq!(scene.fate(), Ok([5, 3]));
        let presses = scene.sim.events("press");
        let grades: Vec<String> = presses.filter_map(|press| press.get("grade")).collect();
        assert_eq!(grades, ["miss", "miss", "perfect", "miss"]);
    }
}

#[test]
fn a_log_carries_the_leader_and_a_hop_off_it_goes_straight_early_or_late() {
    for Pace { speed, okay_ms } in PACES {
        // After beat 0 the log lies in columns 4 to 6.
        let river = || Scene::new(speed).with(1, Lane::Logs(stream(1, &single(3), 6, 0)));

        assert_eq!(river().play("^*.<").fate(), Ok([7, 1]));
        assert_eq!(river().play("^>>").fate(), Err(Cause::Water));
        assert_eq!(river().play("^******").fate(), Err(Cause::Adrift));

        for late_ms in [1.0 - okay_ms, okay_ms - 1.0] {
            let mut scene = river();
            scene.play("^");
            scene.press(Act::Up, 1, late_ms);
            scene.run_to(2, 0.0);
            assert_eq!(scene.fate(), Ok([5, 2]));
        }
    }
}

#[test]
fn a_blocked_hop_is_graded_and_stays_put() {
    let mut scene = Scene::new(1.0).with(1, Lane::Meadow { blocked: 1 << 5 });

    // The first hop meets a tree, and the last the side of the board.
    scene.play("^>>>>>>");

    assert_eq!(scene.fate(), Ok([10, 0]));
    assert_eq!(scene.player().flow.combo, 7);
}
