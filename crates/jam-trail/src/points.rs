//! A span's points, stored so that copies of a trail share nearly all of them.
//!
//! A game that is being rehearsed is cloned every second, while its trails go on growing.

use crate::trail::Point;
use std::sync::Arc;

/// How many points a full block has.
const BLOCK: usize = 128;

/// A list that grows at its end. A block never changes once it is full.
#[derive(Clone, Debug, Default)]
pub(crate) struct Points {
    full_blocks: Arc<Vec<Arc<[Point]>>>,
    /// Empty only if there is no point at all.
    last_block: Arc<Vec<Point>>,
}

impl Points {
    pub fn len(&self) -> usize {
        self.full_blocks.len() * BLOCK + self.last_block.len()
    }

    pub fn is_empty(&self) -> bool {
        self.last_block.is_empty()
    }

    pub fn first(&self) -> Option<&Point> {
        self.iter_from(0).next()
    }

    pub fn last(&self) -> Option<&Point> {
        self.last_block.last()
    }

    /// The points from the index `start` on.
    pub fn iter_from(&self, start: usize) -> impl Iterator<Item = &Point> {
        let skipped_blocks = (start / BLOCK).min(self.full_blocks.len());
        let blocks = self.full_blocks[skipped_blocks..].iter();
        let points = blocks.flat_map(|block| block.iter());
        let points = points.chain(self.last_block.iter());
        points.skip(start - skipped_blocks * BLOCK)
    }

    pub fn push(&mut self, point: Point) {
        let last_block = Arc::make_mut(&mut self.last_block);
        if last_block.len() == BLOCK {
            Arc::make_mut(&mut self.full_blocks).push(last_block.drain(..).collect());
        }
        last_block.push(point);
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(source: I) -> Self {
        let mut points = Self::default();
        for point in source {
            points.push(point);
        }
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(index: usize) -> Point {
        Point {
            at: glam::Vec2::ZERO,
            distance: index as f32,
            time: 0.0,
        }
    }

    #[test]
    fn a_copy_keeps_its_points_and_shares_the_full_blocks() {
        for count in [1, BLOCK, BLOCK + 1, 3 * BLOCK] {
            let mut points: Points = (0..count).map(point).collect();
            let copy = points.clone();
            points.push(point(count));

            assert_eq!([copy.len(), points.len()], [count, count + 1]);
            for start in 0..count + 2 {
                let indices = copy.iter_from(start).map(|point| point.distance as usize);
                assert!(indices.eq(start..count));
            }
            let mut pairs = copy.full_blocks.iter().zip(points.full_blocks.iter());
            assert!(pairs.all(|(a, b)| Arc::ptr_eq(a, b)));
        }
    }
}
