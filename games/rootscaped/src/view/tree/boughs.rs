//! Growing a tree's wood by space colonisation: each twig reaches for the points of the crown that are nearest to it,
//! and a point is used up when a twig comes close.

use jam_engine::prelude::*;

/// In the units of a tree that is 470 high when it fills the screen.
pub const STEP: f32 = 7.0;
const INFLUENCE: f32 = 175.0;
const KILL: f32 = 9.0;
const INERTIA: f32 = 0.7;
const JITTER: f32 = 0.2;
const MOST_NODES: usize = 5000;

pub struct Node {
    pub at: Vec2,
    heading: Vec2,
    /// Steps from the ground.
    pub steps: u32,
    pub children: Vec<usize>,
    /// Steps to the farthest tip beyond it.
    pub to_tip: u32,
}

/// The nodes, with each after its parent. The first is on the ground, and y points down.
pub fn grow(attractors: Vec<Vec2>, trunk: f32, wobble: f32, dice: &mut Dice) -> Vec<Node> {
    let mut nodes = vec![Node {
        at: Vec2::ZERO,
        heading: -Vec2::Y,
        steps: 0,
        children: Vec::new(),
        to_tip: 0,
    }];
    let phase = dice.random_range(0.0..6.3);
    let sprout = |nodes: &mut Vec<Node>, parent: usize, pull: Vec2| {
        let (from, steps) = (&nodes[parent], nodes[parent].steps + 1);
        let sway =
            from.heading.perp() * wobble * (steps as f32 * 0.42 + phase + from.at.x * 0.02).sin();
        let heading = (pull + INERTIA * from.heading + sway).normalize_or(-Vec2::Y);
        let (at, child) = (from.at + heading * STEP, nodes.len());
        // Points on opposite sides can pull one node the same way for ever.
        if from.children.len() < 2
            && from
                .children
                .iter()
                .all(|&other| nodes[other].at.distance(at) > 0.4 * STEP)
        {
            nodes[parent].children.push(child);
            nodes.push(Node {
                at,
                heading,
                steps,
                children: Vec::new(),
                to_tip: 0,
            });
        }
    };
    let is_in_reach = |at: Vec2| {
        attractors
            .iter()
            .any(|attractor| attractor.distance(at) < 0.9 * INFLUENCE)
    };
    while let Some(top) = nodes
        .last()
        .map(|top| top.at)
        .filter(|&top| (-top.y < trunk || !is_in_reach(top)) && top.y > -600.0)
    {
        let parent = nodes.len() - 1;
        sprout(&mut nodes, parent, vec2(-0.02 * top.x, -1.8));
    }

    // Each point, the node nearest to it, and how far that is. The trunk below its top takes no part.
    let mut points: Vec<(Vec2, usize, f32)> =
        attractors.into_iter().map(|at| (at, 0, f32::MAX)).collect();
    let mut seen = nodes.len() - 1;
    while seen < nodes.len() && nodes.len() < MOST_NODES {
        let mut pulls = vec![Vec2::ZERO; nodes.len()];
        points.retain_mut(|(at, nearest, distance)| {
            for (index, node) in nodes.iter().enumerate().skip(seen) {
                if node.at.distance(*at) < *distance {
                    (*nearest, *distance) = (index, node.at.distance(*at));
                }
            }
            if (KILL..INFLUENCE).contains(distance) {
                pulls[*nearest] += (*at - nodes[*nearest].at) / *distance;
            }
            *distance >= KILL
        });
        seen = nodes.len();
        for (parent, pull) in pulls
            .into_iter()
            .enumerate()
            .filter(|&(_, pull)| pull != Vec2::ZERO)
        {
            sprout(
                &mut nodes,
                parent,
                pull.normalize()
                    + JITTER * vec2(dice.random_range(-1.0..1.0), dice.random_range(-1.0..1.0)),
            );
        }
    }
    for index in (0..nodes.len()).rev() {
        nodes[index].to_tip = nodes[index]
            .children
            .iter()
            .map(|&child| nodes[child].to_tip + 1)
            .max()
            .unwrap_or(0);
    }
    nodes
}
