//! Every board can be crossed. A search that knows only the rule of movement and the pace of the
//! dusk finds a way, which is then played through the real tick.

use super::*;
use crate::rules::board::{Board, START};
use crate::rules::lane::Ground;
use crate::rules::movement::land;
use crate::tuning::OwlNumbers;
use std::ops::Range;

const GOAL_ROW: i32 = 300;
/// Positions that are more than this many rows behind the furthest are given up.
const ROWS_BEHIND: i32 = 7;

/// Where the leader can be after some beat, and how it got there.
#[derive(Clone, Copy)]
struct Position {
    cell: IVec2,
    dusk_row: f32,
    /// The move that led here.
    act: Act,
    /// The index of the position that it was made from, among those of the beat before.
    parent: usize,
}

/// A move for each beat that takes a lone leader to `GOAL_ROW`, never back and never into the dusk.
/// The search is breadth-first.
fn solve(seed: u64, numbers: &Numbers) -> Option<Vec<Act>> {
    let mut board = Board::new(seed);
    while board.end() <= GOAL_ROW + 1 {
        board.extend(&numbers.board);
    }
    let start = Position {
        cell: START,
        dusk_row: -f32::from(numbers.owl.slack),
        act: Act::Flourish,
        parent: 0,
    };

    // The positions before each beat, from the lowest row to the furthest.
    let mut history = vec![vec![start]];
    loop {
        let beat = history.len() - 1;
        let positions = &history[beat];
        // With no position left, there is no way.
        let furthest_row = positions.last()?.cell.y;
        if furthest_row >= GOAL_ROW {
            return Some(trace_back(&history));
        }
        let next = advance(positions, furthest_row, &board, beat as i64, &numbers.owl);
        history.push(next);
    }
}

/// The positions that one move on `beat` leads to. Each cell keeps the one whose dusk is lowest.
fn advance(
    positions: &[Position],
    furthest_row: i32,
    board: &Board,
    beat: i64,
    owl: &OwlNumbers,
) -> Vec<Position> {
    let lowest_row = furthest_row - ROWS_BEHIND;
    let grounds: Vec<Ground> = (lowest_row..=furthest_row + 1)
        .map(|row| board.ground(row, beat))
        .collect();
    let ground = |row: i32| grounds[(row - lowest_row) as usize];

    let mut best_by_cell = [None::<Position>; (COLUMNS * (ROWS_BEHIND + 2)) as usize];
    for (parent, position) in positions.iter().enumerate() {
        if position.cell.y < lowest_row {
            continue;
        }
        for act in Act::ONWARD_MOVES {
            let landing = land(position.cell, act.step().unwrap(), ground);
            let cell = landing.cell;
            let row = cell.y as f32;
            let dusk_row = (position.dusk_row + owl.creep).max(row - f32::from(owl.slack));
            if landing.is_fatal || row < dusk_row {
                continue;
            }
            let best = &mut best_by_cell[((cell.y - lowest_row) * COLUMNS + cell.x) as usize];
            if best.is_none_or(|best| dusk_row < best.dusk_row) {
                *best = Some(Position {
                    cell,
                    dusk_row,
                    act,
                    parent,
                });
            }
        }
    }
    best_by_cell.into_iter().flatten().collect()
}

/// The moves that lead to the furthest position of the last beat.
fn trace_back(history: &[Vec<Position>]) -> Vec<Act> {
    let mut moves = Vec::new();
    let mut index = history.last().unwrap().len() - 1;
    for positions in history[1..].iter().rev() {
        moves.push(positions[index].act);
        index = positions[index].parent;
    }
    moves.reverse();
    moves
}

fn assert_solver_crosses(seeds: Range<u64>) {
    for seed in seeds {
        // The top speed takes the fewest ticks. With no followers, no traffic brakes.
        let mut sim = Sim::new(Lemmings::default(), seed)
            .skipping_title()
            .with_option("speed", 2.0)
            .with_tuning(|text| text.replace("most_followers = 12", "most_followers = 0"));
        sim.step();
        let Some(moves) = solve(seed, &sim.context().tuning()) else {
            panic!("seed {seed} has no way");
        };

        let mut scene = Scene { sim };
        for (beat, &act) in (0..).zip(&moves) {
            scene.press(act, beat, 0.0);
        }
        scene.run_to(moves.len() as i64 - 1, 50.0);

        assert_eq!(scene.player().rows, GOAL_ROW, "seed {seed}");
        assert_eq!(scene.player().end, None, "seed {seed}");
    }
}

#[test]
fn a_solver_crosses_300_rows_of_20_seeds() {
    assert_solver_crosses(0..20);
}

mod sweeps {
    #[test]
    fn a_solver_crosses_300_rows_of_130_more_seeds() {
        super::assert_solver_crosses(20..150);
    }
}
