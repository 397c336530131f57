//! The lemmings that wait in the meadows to join the parade. Each is an entity in a `hecs` world.

use super::cells::Cells;
use jam_engine::hecs::{Entity, World};
use jam_engine::prelude::*;

/// The component of a lemming that waits.
#[derive(Clone, Copy, Debug)]
struct Stray {
    cell: IVec2,
}

/// Every stray on the board.
#[derive(Default)]
pub struct Strays {
    world: World,
}

/// A `World` cannot be cloned by itself.
impl Clone for Strays {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        for cell in self.cells() {
            copy.add(cell);
        }
        copy
    }
}

impl Strays {
    pub fn add(&mut self, cell: IVec2) {
        self.world.spawn((Stray { cell },));
    }

    pub fn count(&self) -> u32 {
        self.world.len()
    }

    /// The cell of each stray.
    pub fn cells(&self) -> Vec<IVec2> {
        let mut strays = self.world.query::<&Stray>();
        strays.iter().map(|stray| stray.cell).collect()
    }

    /// The cells of `row` in which a stray waits.
    pub fn in_row(&self, row: i32) -> Cells {
        let mut cells = 0;
        for stray in self.world.query::<&Stray>().iter() {
            if stray.cell.y == row {
                cells |= 1 << stray.cell.x;
            }
        }
        cells
    }

    /// Removes the stray that waits in `cell`. Returns whether there was one.
    pub fn take(&mut self, cell: IVec2) -> bool {
        let mut strays = self.world.query_mut::<(Entity, &Stray)>().into_iter();
        let Some((entity, _)) = strays.find(|(_, stray)| stray.cell == cell) else {
            return false;
        };
        self.world.despawn(entity).is_ok()
    }

    /// Removes the strays before `row`.
    pub fn forget_before(&mut self, row: i32) {
        for cell in self.cells() {
            if cell.y < row {
                self.take(cell);
            }
        }
    }
}
