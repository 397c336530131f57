//! The one rule of movement, which the run and the bot share.

use super::cells::{has, is_free};
use super::lane::Ground;
use jam_engine::prelude::*;

/// Where a move ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    pub cell: IVec2,
    /// Whether the leader bumped into something, or into the side of the board.
    pub is_blocked: bool,
    pub is_fatal: bool,
}

impl Landing {
    pub fn safe(cell: IVec2) -> Self {
        Self {
            cell,
            is_blocked: false,
            is_fatal: false,
        }
    }
}

/// Where a leader lands who takes `step` from `from`. `ground` gives each row on the move's beat.
///
/// A hop ahead or back goes straight, from where the leader stood before the beat. Anything else
/// on a log is carried along with it.
pub fn land(from: IVec2, step: IVec2, ground: impl Fn(i32) -> Ground) -> Landing {
    let here = ground(from.y);
    let carried = from + ivec2(here.drift, 0);
    let aim = if step.y == 0 {
        carried + step
    } else {
        from + step
    };
    let is_blocked = step != IVec2::ZERO && !is_free(ground(aim.y).blocked, aim.x);
    let cell = if is_blocked { carried } else { aim };

    // A leader cannot swap cells with an oncoming vehicle: the two would meet on the way.
    let hops_against_traffic = !is_blocked && step.x != 0 && step.x == -here.traffic;
    let meets_vehicle = hops_against_traffic && has(here.deadly, from.x);
    Landing {
        cell,
        is_blocked,
        // A cell off the board is never free, so it is fatal to be carried there.
        is_fatal: meets_vehicle || !is_free(ground(cell.y).deadly, cell.x),
    }
}
