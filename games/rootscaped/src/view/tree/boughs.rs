//! Grows a tree's trunk and boughs by the space colonisation algorithm.
//!
//! The wood is a tree of nodes, each one step from its parent. The crown is filled with random
//! points called attractors, which stand for free space. First the trunk grows up towards them.
//! Then these steps repeat until nothing grows any more:
//!
//! 1. Each attractor finds the node that is nearest to it.
//! 2. If that node is very near, the space is taken, and the attractor is removed. If not, the
//!    attractor pulls on the node.
//! 3. Each node that is pulled grows a child in the mean direction of the pulls.
//!
//! Forks need no rule of their own. A node that is still the nearest to some attractors after it
//! has grown one child just grows another. Lengths are in tree units, and y points down.

use super::GROWING_SECONDS;
use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// The distance from a node to its parent.
const STEP: f32 = 7.0;
/// There is one attractor for this much of the rectangle around a mass.
const AREA_PER_ATTRACTOR: f32 = 44.0;
/// An attractor pulls on no node that is further away than this.
const INFLUENCE_DISTANCE: f32 = 175.0;
/// An attractor is removed when a node comes closer than this.
const KILL_DISTANCE: f32 = 9.0;
/// How much a child keeps its parent's heading, where the attractors' pull counts 1.
const INERTIA: f32 = 0.7;
/// The most that chance adds to that pull along each axis.
const JITTER: f32 = 0.2;
/// Growth ends once there are this many nodes.
const MAX_NODES: usize = 5000;
/// The trunk stops at this height even if no attractor is in reach.
const MAX_TRUNK_HEIGHT: f32 = 600.0;
/// A node is part of a twig if all the tips beyond it are fewer steps away than this.
const TWIG_STEPS: u32 = 4;

/// A point of the wood.
#[derive(Clone)]
struct Node {
    position: Vec2,
    /// The direction from its parent, of length 1.
    heading: Vec2,
    /// Indices of nodes.
    children: Vec<usize>,
    steps_from_ground: u32,
    /// Steps to the farthest tip beyond it. It is counted when all growth has ended.
    steps_to_tip: u32,
}

/// A point of free space in the crown.
struct Attractor {
    position: Vec2,
    /// The index of the nearest node so far.
    nearest: usize,
    /// How far away that node is.
    distance: f32,
}

/// A point of the thin wood near the tips, which leaves can grow on.
#[derive(Clone)]
pub struct Twig {
    pub position: Vec2,
    /// The tree's age when it appears.
    pub born: f32,
}

/// A trunk with its boughs and twigs.
#[derive(Clone)]
pub struct Boughs {
    /// The first is on the ground, and each comes after its parent.
    nodes: Vec<Node>,
    /// How much the wood winds from side to side.
    wobble: f32,
    /// Where in its winding the trunk starts, in radians.
    wobble_phase: f32,
}

impl Boughs {
    /// Grows wood that fills the ellipse in each of `masses`, with no fork below `trunk_height`.
    pub fn grow(masses: &[Rect], trunk_height: f32, wobble: f32, rng: &mut Dice) -> Self {
        let attractors = scatter_attractors(masses, rng);
        let foot = Node {
            position: Vec2::ZERO,
            heading: -Vec2::Y,
            children: Vec::new(),
            steps_from_ground: 0,
            steps_to_tip: 0,
        };
        let mut boughs = Self {
            nodes: vec![foot],
            wobble,
            wobble_phase: rng.random_range(0.0..6.3),
        };
        boughs.grow_trunk(trunk_height, &attractors);
        boughs.colonise(attractors, rng);
        boughs.count_steps_to_tips();
        boughs
    }

    /// Grows upwards until the trunk is `min_height` high and has an attractor well within reach.
    fn grow_trunk(&mut self, min_height: f32, attractors: &[Attractor]) {
        loop {
            let top_index = self.nodes.len() - 1;
            let top = self.nodes[top_index].position;
            let height = -top.y;
            let is_in_reach = attractors
                .iter()
                .any(|attractor| attractor.position.distance(top) < 0.9 * INFLUENCE_DISTANCE);
            if (height >= min_height && is_in_reach) || height >= MAX_TRUNK_HEIGHT {
                return;
            }
            // It is pulled up, and back towards the middle if it has wound away.
            self.try_add_child(top_index, vec2(-0.02 * top.x, -1.8));
        }
    }

    /// Repeats the algorithm's three steps until no node grows.
    fn colonise(&mut self, mut attractors: Vec<Attractor>, rng: &mut Dice) {
        // An attractor remembers its nearest node, so each round looks only at the new nodes.
        // At first that is the trunk's top alone, which keeps the rest of the trunk from forking.
        let mut first_new = self.nodes.len() - 1;
        while first_new < self.nodes.len() && self.nodes.len() < MAX_NODES {
            for attractor in &mut attractors {
                attractor.find_nearest(&self.nodes, first_new);
            }
            attractors.retain(|attractor| attractor.distance >= KILL_DISTANCE);
            let pulls = self.pulls(&attractors);

            first_new = self.nodes.len();
            for (index, pull) in pulls.into_iter().enumerate() {
                if pull != Vec2::ZERO {
                    let jitter = vec2(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
                    self.try_add_child(index, pull.normalize() + JITTER * jitter);
                }
            }
        }
    }

    /// For each node, the sum of the unit vectors towards the attractors that pull on it.
    fn pulls(&self, attractors: &[Attractor]) -> Vec<Vec2> {
        let mut pulls = vec![Vec2::ZERO; self.nodes.len()];
        for attractor in attractors {
            if attractor.distance < INFLUENCE_DISTANCE {
                let offset = attractor.position - self.nodes[attractor.nearest].position;
                pulls[attractor.nearest] += offset / attractor.distance;
            }
        }
        pulls
    }

    /// Grows a node one step on from another, mostly in the direction of `pull`, if there is room.
    fn try_add_child(&mut self, parent_index: usize, pull: Vec2) {
        let parent = &self.nodes[parent_index];
        let steps_from_ground = parent.steps_from_ground + 1;
        // A sideways push that swings like a sine along the bough. The x keeps boughs out of step.
        let swing = steps_from_ground as f32 * 0.42 + self.wobble_phase + parent.position.x * 0.02;
        let sideways = parent.heading.perp() * self.wobble * swing.sin();
        let heading = (pull + INERTIA * parent.heading + sideways).normalize_or(-Vec2::Y);
        let position = parent.position + heading * STEP;

        // Attractors on opposite sides can pull a node the same way for ever, with no child coming
        // nearer to them. So a node has two children at most, and they must be apart.
        let is_apart =
            |&sibling: &usize| self.nodes[sibling].position.distance(position) > 0.4 * STEP;
        if parent.children.len() >= 2 || !parent.children.iter().all(is_apart) {
            return;
        }

        let index = self.nodes.len();
        self.nodes[parent_index].children.push(index);
        self.nodes.push(Node {
            position,
            heading,
            children: Vec::new(),
            steps_from_ground,
            steps_to_tip: 0,
        });
    }

    /// Sets each node's `steps_to_tip`. Going backwards meets every child before its parent.
    fn count_steps_to_tips(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let mut steps = 0;
            for &child in &self.nodes[index].children {
                steps = steps.max(self.nodes[child].steps_to_tip + 1);
            }
            self.nodes[index].steps_to_tip = steps;
        }
    }

    /// The tree's age when `node` appears. The trunk shoots up, and the last twigs take their time.
    fn birth_time(&self, node: &Node) -> f32 {
        let longest_path = self.nodes[0].steps_to_tip.max(1);
        let share_of_path = node.steps_from_ground as f32 / longest_path as f32;
        GROWING_SECONDS * share_of_path.powf(1.25)
    }

    /// How many ends the wood has.
    pub fn tip_count(&self) -> usize {
        self.nodes
            .iter()
            .filter(|node| node.children.is_empty())
            .count()
    }

    /// The points that leaves can grow on.
    pub fn twigs(&self) -> Vec<Twig> {
        self.nodes
            .iter()
            .filter(|node| node.steps_to_tip < TWIG_STEPS)
            .map(|node| Twig {
                position: node.position,
                born: self.birth_time(node),
            })
            .collect()
    }

    /// The wood as a trail in u, where a tree unit is `unit` long. Its times are the tree's ages.
    pub fn to_trail(&self, unit: f32) -> Trail {
        let mut trail = Trail::new();
        // A depth-first walk. Each entry is a node, and the branch that it is to be added to.
        let mut stack = vec![(&self.nodes[0], Branch::MAIN)];
        while let Some((node, branch)) = stack.pop() {
            trail.grow(branch, node.position * unit, self.birth_time(node));
            // The first child carries the branch on, and the second starts a new one.
            for (order, &child) in node.children.iter().enumerate() {
                let child_branch = if order == 0 {
                    branch
                } else {
                    trail.fork(branch)
                };
                stack.push((&self.nodes[child], child_branch));
            }
        }
        trail
    }
}

impl Attractor {
    /// Checks whether one of the nodes from the index `first_new` on is nearer than its nearest.
    fn find_nearest(&mut self, nodes: &[Node], first_new: usize) {
        for (index, node) in nodes.iter().enumerate().skip(first_new) {
            let distance = node.position.distance(self.position);
            if distance < self.distance {
                self.nearest = index;
                self.distance = distance;
            }
        }
    }
}

/// Random points, spread evenly over the ellipse in each of `masses`.
fn scatter_attractors(masses: &[Rect], rng: &mut Dice) -> Vec<Attractor> {
    let mut attractors = Vec::new();
    for mass in masses {
        let count = (mass.size().element_product() / AREA_PER_ATTRACTOR) as u32;
        for _ in 0..count {
            let angle = rng.random_range(0.0..TAU);
            // Without the square root the points would crowd the middle.
            let radius = rng.random::<f32>().sqrt();
            let in_unit_circle = Vec2::from_angle(angle) * radius;
            attractors.push(Attractor {
                position: mass.center() + in_unit_circle * mass.size() / 2.0,
                nearest: 0,
                distance: f32::MAX,
            });
        }
    }
    attractors
}
