//! Each clause of fair deaths, at the slowest and the fastest speed.

use super::*;
use crate::rules::board::Board;
use crate::rules::lane::{ALL, COLUMNS, CYCLE, Kind, has, land};
use crate::rules::proof::is_crossable;
use crate::tuning::Numbers;

/// Each speed, and where Okay closes at it, in ms: 135, or a third of a beat.
const SPEEDS: [(f64, f64); 2] = [(1.0, 135.0), (2.0, 88.49)];

/// Things that come for (5, 1) on beat 1.
fn threats() -> [(Lane, Cause); 4] {
    [
        (car(5, 1), Cause::Traffic),
        (
            Lane::Railway {
                direction: 1,
                period: 16,
                phase: 1,
            },
            Cause::Train,
        ),
        (Lane::Pads([0b1101; 11]), Cause::Water),
        (Lane::Cliff([0b1101; 11]), Cause::Ravine),
    ]
}

#[test]
fn a_threat_waits_until_okay_closes_and_then_strikes() {
    for ((speed, okay), (lane, cause)) in SPEEDS
        .into_iter()
        .flat_map(|speed| threats().map(|threat| (speed, threat)))
    {
        let mut scene = Scene::new(speed).with(1, lane);
        assert_eq!(scene.play("^").until(1, okay - 9.0).fate(), Ok([5, 1]));
        assert_eq!(scene.until(1, okay + 1.0).fate(), Err(cause));
    }
}

#[test]
fn a_late_hit_escapes_and_a_later_miss_does_not() {
    for ((speed, okay), (lane, cause)) in SPEEDS
        .into_iter()
        .flat_map(|speed| threats().map(|threat| (speed, threat)))
    {
        for (late, fate) in [(okay - 0.5, Ok([5, 2])), (okay + 0.5, Err(cause))] {
            assert_eq!(
                Scene::new(speed)
                    .with(1, lane.clone())
                    .play("^")
                    .press(Act::Up, 1, late)
                    .until(2, 0.0)
                    .fate(),
                fate
            );
        }
    }
}

#[test]
fn a_press_settles_its_beat_at_once() {
    for (speed, _) in SPEEDS {
        assert_eq!(
            Scene::new(speed)
                .with(1, car(5, 1))
                .play("^")
                .press(Act::Flourish, 1, 10.0)
                .until(1, 11.0)
                .fate(),
            Err(Cause::Traffic)
        );
    }
}

#[test]
fn an_early_hop_stays_in_the_air_and_lands_among_its_own_beats_hazards() {
    for (speed, okay) in SPEEDS {
        // The cell is taken at the press and free on the beat; then the other way round.
        for (beat, fate) in [(0, Ok([5, 1])), (1, Err(Cause::Traffic))] {
            let mut scene = Scene::new(speed).with(1, car(5, beat));
            assert_eq!(
                scene
                    .play("*")
                    .press(Act::Up, 1, 1.0 - okay)
                    .until(1, -9.0)
                    .fate(),
                Ok([5, 0])
            );
            assert!(scene.time(1, 0.0) <= scene.run().motion.times[1]);
            assert_eq!(scene.until(1, 0.1).fate(), fate);
        }
    }
}

#[test]
fn a_vehicle_hits_every_cell_that_it_sweeps() {
    for (speed, _) in SPEEDS {
        let lands = |lane| Scene::new(speed).with(1, lane).play("^").fate().is_ok();
        let scooter = [4, 5, 6, 7].map(|column| {
            lands(Lane::Road(
                Vehicle::Scooter,
                stream(2, &[(0, 1)], column, 0),
            ))
        });
        assert_eq!(scooter, [true, false, false, true]);
        let lorry = [4, 5, 6, 7, 8]
            .map(|column| lands(Lane::Road(Vehicle::Lorry, stream(1, &[(0, 3)], column, 0))));
        assert_eq!(lorry, [true, false, false, false, true]);
    }
}

#[test]
fn swapping_places_with_a_vehicle_is_fatal_and_running_ahead_of_it_is_not() {
    for (speed, _) in SPEEDS {
        assert_eq!(
            Scene::new(speed).with(1, car(5, 1)).play("^<").fate(),
            Err(Cause::Traffic)
        );
        assert_eq!(
            Scene::new(speed).with(1, car(5, 1)).play("^>").fate(),
            Ok([6, 1])
        );
    }
}

#[test]
fn a_missed_hop_still_hops_and_a_second_press_moves_nothing() {
    for (speed, okay) in SPEEDS {
        let mut scene = Scene::new(speed);
        scene
            .press(Act::Up, 0, okay + 20.0)
            .press(Act::Up, 1, -okay - 20.0)
            .press(Act::Up, 2, -10.0)
            .press(Act::Up, 2, 10.0);
        assert_eq!(scene.until(2, okay).fate(), Ok([5, 3]));
        let grades: Vec<String> = scene
            .0
            .events("press")
            .filter_map(|press| press.get("grade"))
            .collect();
        assert_eq!(grades, ["miss", "miss", "perfect", "miss"]);
    }
}

#[test]
fn a_log_carries_the_leader_and_a_hop_off_it_goes_straight_early_or_late() {
    for (speed, okay) in SPEEDS {
        let river = || Scene::new(speed).with(1, Lane::Logs(stream(1, &[(0, 3)], 6, 0)));
        assert_eq!(river().play("^*.<").fate(), Ok([7, 1]));
        for off in [1.0 - okay, okay - 1.0] {
            assert_eq!(
                river()
                    .play("^")
                    .press(Act::Up, 1, off)
                    .until(2, 0.0)
                    .fate(),
                Ok([5, 2])
            );
        }
        assert_eq!(river().play("^>>").fate(), Err(Cause::Water));
        assert_eq!(river().play("^******").fate(), Err(Cause::Adrift));
    }
}

#[test]
fn a_blocked_hop_is_graded_and_stays_put() {
    let mut scene = Scene::new(1.0).with(1, Lane::Meadow { blocked: 1 << 5 });
    assert_eq!(scene.play("^>>>>>>").fate(), Ok([10, 0]));
    assert_eq!(scene.run().flow.combo, 7);
}

#[test]
fn the_proof_agrees_with_a_plain_search_by_the_rule_of_movement() {
    let numbers = Sim::new(Lemmings::default(), 0)
        .context()
        .tuning::<Numbers>();
    let mut verdicts = Vec::new();
    for seed in 0..4 {
        let mut board = Board::new(seed);
        while board.end() < 160 {
            let first = board.end() - 1;
            board.extend(&numbers.board);
            let lanes: Vec<&Lane> = (first..board.end()).map(|row| board.lane(row)).collect();
            let (goal, limit) = (board.end() - 1, lanes.len() + 4);
            let grounds: Vec<Vec<_>> = lanes
                .iter()
                .map(|lane| {
                    (0..CYCLE + limit as i64)
                        .map(|beat| lane.ground(beat))
                        .collect()
                })
                .collect();
            let gets_across = |start: IVec2, beat: usize| {
                let mut cells = vec![start];
                (beat..beat + limit).any(|beat| {
                    let moves = cells.iter().flat_map(|&cell| {
                        Act::MOVES[..4]
                            .iter()
                            .map(move |act| (cell, act.step().unwrap()))
                    });
                    let landings = moves.map(|(cell, step)| {
                        land(cell, step, |row| grounds[(row - first) as usize][beat])
                    });
                    cells = landings
                        .filter(|landing| !landing.is_fatal)
                        .map(|landing| landing.cell)
                        .collect();
                    cells.sort_by_key(IVec2::to_array);
                    cells.dedup();
                    cells.iter().any(|cell| cell.y == goal)
                })
            };
            let meadows = (first..goal).filter(|&row| board.lane(row).kind() == Kind::Meadow);
            let starts = meadows.flat_map(|row| (0..COLUMNS).map(move |column| ivec2(column, row)));
            let mut starts =
                starts.filter(|cell| has(ALL & !board.ground(cell.y, 0).blocked, cell.x));
            let searched =
                starts.all(|start| (0..CYCLE as usize).all(|beat| gets_across(start, beat)));
            assert_eq!(
                is_crossable(&lanes, limit),
                searched,
                "seed {seed}, row {first}"
            );
            assert!(lanes.iter().all(|lane| {
                (0..CYCLE).all(|beat| lane.ground(beat).deadly == lane.ground(beat + CYCLE).deadly)
            }));
            verdicts.push(searched);
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn boards_open_gently_and_bring_each_kind_of_lane_in_alone() {
    for seed in 0..100 {
        let numbers = Sim::new(Lemmings::default(), 0)
            .context()
            .tuning::<Numbers>();
        let mut board = Board::new(seed);
        let strays = board.extend(&numbers.board);
        assert!(strays[0].y <= 3 && board.firsts[0].1 == Kind::Road && board.firsts[0].0 <= 6);
        while board.end() < 200 {
            board.extend(&numbers.board);
        }
        let is_alone = |row: i32| {
            [row - 1, row + 1]
                .iter()
                .all(|&row| board.lane(row).kind() == Kind::Meadow)
        };
        assert_eq!(
            board.firsts.iter().map(|first| first.1).collect::<Vec<_>>(),
            Kind::HAZARDS
        );
        assert!(board.firsts.iter().all(|&(first, kind)| is_alone(first)
            && (0..first).all(|row| board.lane(row).kind() != kind)));
        assert!(
            (0..199)
                .filter(|&row| board.lane(row).kind() == Kind::Railway)
                .all(is_alone)
        );
    }
}
