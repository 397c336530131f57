//! Keeps the roots of a long Zen run within bounds.
//!
//! Zen never ends by itself, and 256 tips go round and round above the water table. If all that
//! they grew were kept, it would fill the memory, and show as one slab. So each layer of the soil
//! has room for only so many points. In a full layer, a tip leaves only a tail that fades.

use jam_engine::prelude::*;

/// The height of a layer, in u.
const LAYER_HEIGHT: f32 = 10.0;
/// What a layer has room for. 256 tips that go straight down leave about 3,000 points in each.
const POINTS_PER_LAYER: u32 = 12_000;
/// How long a tail lasts.
pub const TAIL_LIFE: Seconds = Seconds(5.0);

#[derive(Clone, Default)]
pub struct CrowdedSoil {
    /// How many points each layer holds, from the surface down.
    points: Vec<u32>,
    /// `None` until a layer is full, which only happens in Zen.
    tails: Option<Trail>,
    /// Each tip's branch of `tails`, by the tip's number.
    branches: Vec<Branch>,
}

impl CrowdedSoil {
    /// Counts a point that tip number `tip` has grown. Returns whether there is room to keep it.
    pub fn admit(&mut self, tip: usize, point: Vec2, now: Seconds) -> bool {
        let layer = (point.y / LAYER_HEIGHT) as usize;
        if self.points.len() <= layer {
            self.points.resize(layer + 1, 0);
        }
        let has_room = self.points[layer] < POINTS_PER_LAYER;
        if has_room {
            self.points[layer] += 1;
        } else {
            self.tails.get_or_insert_with(|| Trail::ribbon(TAIL_LIFE));
        }

        // Every tip has a tail from then on. Where its root is kept, that lies over the tail.
        if let Some(tails) = &mut self.tails {
            while self.branches.len() <= tip {
                self.branches.push(tails.add_branch());
            }
            tails.grow(self.branches[tip], point, now);
        }
        has_room
    }

    /// What the tips have grown of late, if any of that has not been kept.
    pub fn tails(&self) -> Option<&Trail> {
        self.tails.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_layer_keeps_no_more_but_the_next_one_does_and_the_tail_follows_its_tip() {
        let mut soil = CrowdedSoil::default();
        let mut kept = 0;
        for step in 0..20_000 {
            let point = vec2(step as f32, 15.0);
            kept += u32::from(soil.admit(step % 256, point, Seconds(0.0)));
            assert_eq!(soil.tails().is_some(), step >= 12_000);
        }

        let below = vec2(0.0, 20.0);
        assert_eq!(kept, 12_000);
        assert!(soil.admit(7, below, Seconds(0.0)));
        assert_eq!(soil.tails().unwrap().tip(soil.branches[7]), Some(below));
    }
}
