//! The boards that seeds give, and the proof that they can be crossed.

use super::*;
use crate::rules::board::Board;
use crate::rules::cells::is_free;
use crate::rules::lane::{Ground, Kind};
use crate::rules::movement::land;
use crate::rules::proof::is_crossable;

/// Every lane of a random board repeats after this many beats.
const CYCLE: i64 = 48;

/// Answers the same question as [`is_crossable`], by trying every move from every start.
fn is_crossable_by_search(lanes: &[&Lane], most_moves: usize) -> bool {
    let beats = CYCLE + most_moves as i64;
    let grounds: Vec<Vec<Ground>> = (0..beats)
        .map(|beat| lanes.iter().map(|lane| lane.ground(beat)).collect())
        .collect();

    let goal = lanes.len() - 1;
    for (row, lane) in (0..).zip(&lanes[..goal]) {
        let &&Lane::Meadow { blocked } = lane else {
            continue;
        };
        for column in (0..COLUMNS).filter(|&column| is_free(blocked, column)) {
            for first_beat in 0..CYCLE as usize {
                let grounds = &grounds[first_beat..first_beat + most_moves];
                if !reaches_last_row(ivec2(column, row), grounds) {
                    return false;
                }
            }
        }
    }
    true
}

/// A breadth-first search from `start`. `grounds` has the ground of every row for each move.
fn reaches_last_row(start: IVec2, grounds: &[Vec<Ground>]) -> bool {
    let mut cells = vec![start];
    for rows in grounds {
        let mut reached = Vec::new();
        for &cell in &cells {
            for act in Act::ONWARD_MOVES {
                let landing = land(cell, act.step().unwrap(), |row| rows[row as usize]);
                if !landing.is_fatal {
                    reached.push(landing.cell);
                }
            }
        }
        let last_row = rows.len() as i32 - 1;
        if reached.iter().any(|cell| cell.y == last_row) {
            return true;
        }
        reached.sort_by_key(IVec2::to_array);
        reached.dedup();
        cells = reached;
    }
    false
}

fn repeats_after_one_cycle(lane: &Lane) -> bool {
    (0..CYCLE).all(|beat| lane.ground(beat).deadly == lane.ground(beat + CYCLE).deadly)
}

fn lies_between_meadows(board: &Board, row: i32) -> bool {
    board.kind(row - 1) == Kind::Meadow && board.kind(row + 1) == Kind::Meadow
}

#[test]
fn the_proof_agrees_with_a_plain_search_by_the_rule_of_movement() {
    let numbers = numbers();
    let mut verdicts = Vec::new();
    for seed in 0..4 {
        let mut board = Board::new(seed);
        while board.end() < 160 {
            let first_row = board.end() - 1;
            board.extend(&numbers.board);
            let lanes: Vec<&Lane> = (first_row..board.end())
                .map(|row| board.lane(row))
                .collect();
            // Fewer moves than the board allows itself, so that some stretches fail.
            let most_moves = lanes.len() + 4;

            let proved = is_crossable(&lanes, most_moves);
            let searched = is_crossable_by_search(&lanes, most_moves);

            assert_eq!(proved, searched, "seed {seed}, row {first_row}");
            // The proof looks at one cycle only, so it relies on this.
            assert!(lanes.iter().all(|lane| repeats_after_one_cycle(lane)));
            verdicts.push(searched);
        }
    }
    assert!(verdicts.contains(&true));
    assert!(verdicts.contains(&false));
}

#[test]
fn boards_open_with_a_stray_and_then_a_road() {
    let numbers = numbers();
    for seed in 0..100 {
        let mut board = Board::new(seed);

        let strays = board.extend(&numbers.board);

        assert!(strays[0].y <= 3);
        assert_eq!(board.debuts[0].kind, Kind::Road);
        assert!(board.debuts[0].row <= 6);
    }
}

#[test]
fn each_kind_of_lane_first_comes_alone_and_railways_always_do() {
    let numbers = numbers();
    for seed in 0..100 {
        let mut board = Board::new(seed);

        while board.end() < 200 {
            board.extend(&numbers.board);
        }

        let kinds: Vec<Kind> = board.debuts.iter().map(|debut| debut.kind).collect();
        assert_eq!(kinds, Kind::HAZARDS);
        for debut in &board.debuts {
            assert!(lies_between_meadows(&board, debut.row));
            assert!((0..debut.row).all(|row| board.kind(row) != debut.kind));
        }
        for row in 0..199 {
            if board.kind(row) == Kind::Railway {
                assert!(lies_between_meadows(&board, row));
            }
        }
    }
}
