//! What is different for a willow, a pine, a fig and a baobab. The twists of the maple and the poplar
//! are in how a [`Tip`] moves.

use super::{Collision, Event, Run, slide_round};
use crate::rules::disc::indices_between;
use crate::rules::species::Species;
use crate::rules::tip::{Stride, Tip};
use crate::tuning::Numbers;
use jam_engine::prelude::*;

/// A pine that meets a rock more squarely than this has knocked on it. One that is sliding round
/// it has not. This is the cosine between its heading and the way to the rock's centre.
const KNOCK_COSINE: f32 = 0.2;

impl Run {
    /// Bends a willow's tip towards a pool.
    pub(super) fn pull_towards_water(
        &self,
        tip: &mut Tip,
        stride: Stride,
        now: Seconds,
        numbers: &Numbers,
    ) {
        if stride.pull == 0.0 {
            return;
        }
        let pools = &self.earth.pools;
        let reach = numbers.species.willow_reach;
        let near = indices_between(pools, tip.position.y - reach, tip.position.y + reach);
        let full = near.filter(|&index| self.is_pool_full(index, now, numbers));
        tip.bend_towards(full.map(|index| pools[index]), reach, stride.pull);
    }

    /// Lets a pine glance off a rock, and a fig eat a bug. Returns whether one of those happened.
    pub(super) fn survives(
        &mut self,
        tip: &mut Tip,
        collision: Collision,
        numbers: &Numbers,
    ) -> bool {
        match (self.species, collision.bug) {
            (Species::Pine, None) if !self.is_zen => {
                let inward = (collision.hitbox.center - tip.position).normalize_or_zero();
                if tip.heading.dot(inward) > KNOCK_COSINE {
                    tip.water -= numbers.species.pine_rock_cost;
                    self.events.push(Event::Knocked { tip: *tip });
                }
                slide_round(tip, collision.hitbox);
                true
            }
            (Species::Fig, Some(bug)) => {
                // Two tips may reach it in one tick.
                if !self.eaten_bugs.contains(&bug) {
                    self.eaten_bugs.push(bug);
                    let bug = collision.hitbox.center;
                    self.events.push(Event::Ate { bug });
                    tip.water = 1.0;
                }
                true
            }
            _ => false,
        }
    }

    /// A whole column of ants, or a whole centipede, goes with the part that was eaten.
    pub(super) fn remove_eaten_bugs(&mut self) {
        self.eaten_bugs.sort_unstable();
        // From the last, so that the other indices stay as they are.
        while let Some(index) = self.eaten_bugs.pop() {
            self.earth.bugs.remove(index);
        }
    }

    /// Gives all of a baobab's tips the same water, after a tick of `dt` seconds. A drink by any of
    /// them fills them all.
    pub(super) fn share_water(&mut self, has_drunk: bool, dt: f32, numbers: &Numbers) {
        if self.species != Species::Baobab || self.is_zen {
            return;
        }
        let further_tips = self.tips.len().saturating_sub(1) as f32;
        let drained = numbers.species.baobab_tip_cost * further_tips * dt / numbers.thirst.capacity;
        let tips = self.tips.query_mut::<&Tip>().into_iter();
        let least = tips.map(|tip| tip.water).fold(1.0, f32::min);
        let water = if has_drunk { 1.0 } else { least - drained };
        for tip in self.tips.query_mut::<&mut Tip>() {
            tip.water = water;
        }
    }
}
