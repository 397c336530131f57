//! Proves that a stretch can be crossed: `land`, run backwards over all columns at once.

use super::lane::{ALL, CYCLE, Cells, Ground, Kind, Lane};

/// The cells from which a step of `by` columns ends in `cells`.
fn leading_to(cells: Cells, by: i32) -> Cells {
    ALL & if by < 0 { cells << -by } else { cells >> by }
}

/// Whether a lone leader reaches the last of `lanes` within `limit` beats and without hopping back, from every free
/// meadow cell of the others and on whichever beat.
pub fn is_crossable(lanes: &[&Lane], limit: usize) -> bool {
    let grounds: Vec<Vec<Ground>> = lanes
        .iter()
        .map(|lane| (0..CYCLE).map(|beat| lane.ground(beat)).collect())
        .collect();
    let free = |row: usize| ALL & !grounds[row][0].blocked;
    let goal = lanes.len() - 1;
    // For each row, the cells from which the goal is in reach when the next move is on each beat.
    let mut good = vec![[0; CYCLE as usize]; lanes.len()];
    good[goal].fill(free(goal));
    for _ in 0..limit {
        // Rows are taken from the first, so each round sees only what the round before knew of the row ahead.
        for row in 0..goal {
            good[row] = std::array::from_fn(|beat| {
                let ends_well = |row: usize| {
                    good[row][(beat + 1) % CYCLE as usize] & !grounds[row][beat].deadly
                };
                let here = grounds[row][beat];
                let along = [-1, 0, 1].map(|step| {
                    let swapping = if step != 0 && step == -here.traffic {
                        here.deadly
                    } else {
                        0
                    };
                    leading_to(ends_well(row), here.drift + step) & !swapping
                });
                free(row) & (ends_well(row + 1) | along[0] | along[1] | along[2])
            });
        }
        if (0..goal)
            .filter(|&row| lanes[row].kind() == Kind::Meadow)
            .all(|row| good[row].iter().all(|&cells| cells == free(row)))
        {
            return true;
        }
    }
    false
}
