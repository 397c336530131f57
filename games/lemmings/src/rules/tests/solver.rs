//! A search that knows only the rule of movement and the owl's pace. Its way is then played through the real tick.

use super::*;
use crate::rules::board::{Board, START};
use crate::rules::lane::{COLUMNS, Ground, land};
use crate::tuning::Numbers;

const ROWS: i32 = 300;
/// Ways that are this many rows behind the best are given up.
const BEHIND: i32 = 7;

#[derive(Clone, Copy)]
struct Way {
    cell: IVec2,
    /// The row below which the owl hunts.
    edge: f32,
    /// The latest move, and the way that it went on from.
    act: Act,
    before: usize,
}

/// A move for each beat that takes a lone leader to row `ROWS`, never back and never within the owl's reach.
fn solve(seed: u64, numbers: &Numbers) -> Option<Vec<Act>> {
    let (mut board, slack) = (Board::new(seed), f32::from(numbers.owl.slack));
    while board.end() <= ROWS + 1 {
        board.extend(&numbers.board);
    }
    let mut beats = vec![vec![Way {
        cell: START,
        edge: -slack,
        act: Act::Flourish,
        before: 0,
    }]];
    while let Some(furthest) = Some(beats.last()?.last()?.cell.y).filter(|&row| row < ROWS) {
        let (lowest, beat) = (furthest - BEHIND, beats.len() as i64 - 1);
        let grounds: Vec<Ground> = (lowest..=furthest + 1)
            .map(|row| board.ground(row, beat))
            .collect();
        let mut reached = [None::<Way>; (COLUMNS * (BEHIND + 2)) as usize];
        for (before, way) in beats
            .last()?
            .iter()
            .enumerate()
            .filter(|(_, way)| way.cell.y >= lowest)
        {
            for &act in &Act::MOVES[..4] {
                let landing = land(way.cell, act.step()?, |row| {
                    grounds[(row - lowest) as usize]
                });
                let (cell, edge) = (
                    landing.cell,
                    (way.edge + numbers.owl.creep).max(landing.cell.y as f32 - slack),
                );
                if !landing.is_fatal && cell.y as f32 >= edge {
                    let best = &mut reached[((cell.y - lowest) * COLUMNS + cell.x) as usize];
                    *best = best.filter(|best| best.edge <= edge).or(Some(Way {
                        cell,
                        edge,
                        act,
                        before,
                    }));
                }
            }
        }
        beats.push(reached.into_iter().flatten().collect());
    }
    let last = beats.last()?.len() - 1;
    let backwards = beats[1..].iter().rev().scan(last, |index, ways| {
        Some(ways[std::mem::replace(index, ways[*index].before)].act)
    });
    Some(backwards.collect::<Vec<_>>().into_iter().rev().collect())
}

#[test]
fn a_solver_crosses_300_rows_of_1000_seeds() {
    for seed in 0..1000 {
        // The top speed takes the fewest ticks.
        let sim = Sim::new(Lemmings::default(), seed)
            .skipping_title()
            .with_option("speed", 2.0);
        let mut scene = Scene(
            sim.with_tuning(|text| text.replace("most_followers = 12", "most_followers = 0")),
        );
        let moves = solve(seed, &scene.0.step().context().tuning())
            .unwrap_or_else(|| panic!("seed {seed} has no way"));
        (0..)
            .zip(&moves)
            .for_each(|(beat, &act)| _ = scene.press(act, beat, 0.0));
        let run = scene.until(moves.len() as i64 - 1, 50.0).run();
        assert_eq!((run.rows, run.end), (ROWS, None), "seed {seed}");
    }
}
