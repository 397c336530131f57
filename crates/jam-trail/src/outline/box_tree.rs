//! A bounding volume hierarchy over the chunks of an outline, which finds those in view without
//! looking at the rest.
//!
//! Chunks that follow each other along a line also lie near each other, so the tree needs no
//! sorting and no pointers: node `i` of a level covers nodes `8i` to `8i + 7` of the level below.

use crate::Rect;
use crate::trail::Point;

/// The most children that a node has.
const FAN_OUT: usize = 8;

/// What is known of all the points under a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    bounds: Rect,
    /// The latest of their times, so that what has faded out can be skipped too.
    newest: f32,
}

impl Node {
    const EMPTY: Self = Self {
        bounds: Rect::EMPTY,
        newest: f32::MIN,
    };

    /// The leaf for a chunk's points.
    pub fn around(points: &[Point]) -> Self {
        let mut leaf = Self::EMPTY;
        for point in points {
            leaf.bounds = leaf.bounds.including(point.at);
            leaf.newest = leaf.newest.max(point.time);
        }
        leaf
    }

    /// Node number `index` of the level above `below`.
    fn above(below: &[Self], index: usize) -> Self {
        let mut parent = Self::EMPTY;
        for child in below.iter().skip(index * FAN_OUT).take(FAN_OUT) {
            parent.bounds = parent.bounds.including(child.bounds.min);
            parent.bounds = parent.bounds.including(child.bounds.max);
            parent.newest = parent.newest.max(child.newest);
        }
        parent
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct BoxTree {
    /// The first level has the leaves, and the last has only the root.
    levels: Vec<Vec<Node>>,
}

impl BoxTree {
    /// Removes every node, and keeps the memory.
    pub fn clear(&mut self) {
        for level in &mut self.levels {
            level.clear();
        }
    }

    /// The number of levels.
    pub fn height(&self) -> usize {
        self.levels.len()
    }

    pub fn leaf_count(&self) -> usize {
        self.levels.first().map_or(0, Vec::len)
    }

    /// Gives the tree `leaf_count` leaves, at least one. Those from `first_changed` on are made
    /// anew by `make_leaf`, and so are the nodes above them.
    pub fn refit(
        &mut self,
        first_changed: usize,
        leaf_count: usize,
        make_leaf: impl Fn(usize) -> Node,
    ) {
        // The nodes to make on the current level are `first..count`.
        let mut first = first_changed;
        let mut count = leaf_count;
        for level in 0.. {
            if level == self.height() {
                self.levels.push(Vec::new());
            }
            first = first.min(self.levels[level].len());
            self.levels[level].truncate(first);
            for index in first..count {
                let node = if level == 0 {
                    make_leaf(index)
                } else {
                    Node::above(&self.levels[level - 1], index)
                };
                self.levels[level].push(node);
            }

            // A tree never gets lower, so the root may stand on a chain of single nodes.
            let is_root = count == 1 && level + 1 == self.height();
            if is_root {
                return;
            }
            first /= FAN_OUT;
            count = count.div_ceil(FAN_OUT);
        }
    }

    /// Calls `visit` with the index of each leaf, in order, that touches `view` and has a point no
    /// older than `oldest`.
    pub fn visit_leaves(&self, view: Rect, oldest: f32, visit: &mut impl FnMut(usize)) {
        if self.leaf_count() > 0 {
            self.visit_under(self.height() - 1, 0, view, oldest, visit);
        }
    }

    /// The same for the leaves under node `index` of `level`.
    fn visit_under(
        &self,
        level: usize,
        index: usize,
        view: Rect,
        oldest: f32,
        visit: &mut impl FnMut(usize),
    ) {
        let Some(node) = self.levels[level].get(index) else {
            return;
        };
        if node.newest < oldest || !node.bounds.overlaps(view) {
            return;
        }
        if level == 0 {
            visit(index);
            return;
        }
        for child in 0..FAN_OUT {
            self.visit_under(level - 1, index * FAN_OUT + child, view, oldest, visit);
        }
    }
}
