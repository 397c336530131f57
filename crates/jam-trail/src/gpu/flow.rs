//! What flows into each span from the tips beyond it: their weight, wetness and pulses.
//!
//! It is worked out for each frame, in time that grows with the number of forks and not of points.

use crate::Trail;
use crate::trail::Pulse;

/// What one span gets from all the tips that it leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flow {
    /// The sum of their weights.
    pub load: f32,
    /// The distance along the trail of the farthest one.
    pub farthest_tip: f32,
    /// The wetness of the wettest one.
    pub wetness: f32,
    /// The child with the greatest load. It is drawn as the span's continuation, with no seam.
    pub main_child: Option<usize>,
    /// The two pulses nearest to the span, nearest first. The shader has room for no more.
    pub pulses: [NearbyPulse; 2],
}

/// A pulse as one span sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct NearbyPulse {
    /// Its distance along the trail.
    pub distance: f32,
    /// How far it is outside the span. Negative if it is inside.
    gap: f32,
}

impl NearbyPulse {
    /// Stands for no pulse: one that is too far away to light anything.
    const NONE: Self = Self {
        distance: -1e30,
        gap: f32::MAX,
    };
}

impl Flow {
    /// The flow from no tips. Each field is the neutral value of its sum or maximum.
    const EMPTY: Self = Self {
        load: 0.0,
        farthest_tip: 0.0,
        wetness: -1.0,
        main_child: None,
        pulses: [NearbyPulse::NONE; 2],
    };

    /// Keeps `pulse` if it is one of the two nearest so far.
    fn offer_pulse(&mut self, pulse: NearbyPulse) {
        let [nearest, second] = self.pulses;
        if pulse.gap < nearest.gap {
            self.pulses = [pulse, nearest];
        } else if pulse.gap < second.gap {
            self.pulses = [nearest, pulse];
        }
    }
}

/// Fills `flows` with a flow for each span of `trail`. Pulses are shown only if there is a `now`.
pub(super) fn compute(trail: &Trail, now: Option<f64>, flows: &mut Vec<Flow>) {
    flows.clear();
    flows.resize(trail.spans.len(), Flow::EMPTY);
    start_at_tips(trail, flows);
    add_children_to_parents(trail, flows);
    if let Some(now) = now {
        for pulse in &trail.pulses {
            if pulse.start_time <= now {
                place_pulse(trail, pulse, now, flows);
            }
        }
    }
}

/// Gives each span that ends in a tip the values of that tip.
fn start_at_tips(trail: &Trail, flows: &mut [Flow]) {
    for branch in &trail.branches {
        let flow = &mut flows[branch.open_span];
        flow.load = branch.params.weight.max(0.0);
        flow.farthest_tip = trail.spans[branch.open_span].end_distance();
        flow.wetness = branch.params.wetness;
    }
}

/// Carries the tips' values back to the start of the trail.
fn add_children_to_parents(trail: &Trail, flows: &mut [Flow]) {
    // A child comes after its parent, so going backwards completes each span before it is used.
    for (index, span) in trail.spans.iter().enumerate().rev() {
        let Some(parent_index) = span.parent else {
            continue;
        };
        let child = flows[index];
        let is_heaviest = match flows[parent_index].main_child {
            Some(sibling) => child.load >= flows[sibling].load,
            None => true,
        };

        let parent = &mut flows[parent_index];
        parent.load += child.load;
        parent.farthest_tip = parent.farthest_tip.max(child.farthest_tip);
        parent.wetness = parent.wetness.max(child.wetness);
        if is_heaviest && span.has_own_points() {
            parent.main_child = Some(index);
        }
    }
}

/// Offers `pulse` to each span on its way from its tip to the start of the trail.
fn place_pulse(trail: &Trail, pulse: &Pulse, now: f64, flows: &mut [Flow]) {
    let travelled = (now - pulse.start_time) as f32 * pulse.speed;
    let distance = pulse.start_distance - travelled;
    // Its tail shows for a while after it has passed the start. Once it has run as far past the
    // start as it came, it is long out of sight.
    let may_be_visible = distance > -pulse.start_distance;
    if !may_be_visible {
        return;
    }

    let mut next = Some(pulse.span);
    while let Some(index) = next {
        let span = &trail.spans[index];
        if span.points.is_empty() {
            break;
        }
        let before_start = span.start_distance() - distance;
        let after_end = distance - span.end_distance();
        flows[index].offer_pulse(NearbyPulse {
            distance,
            gap: before_start.max(after_end),
        });
        next = span.parent;
    }
}
