//! What each span gets from the tips beyond it. It is worked out for each frame, in time that grows with the number
//! of forks and not of points.

use crate::Trail;

/// Stands for no pulse.
const NOWHERE: f32 = -1e30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Flow {
    pub load: f32,
    /// The distance of the farthest tip.
    pub far: f32,
    pub wetness: f32,
    /// The child that carries most, which is drawn as the span's seamless sequel.
    pub heir: Option<usize>,
    /// Where the two nearest pulses are, and how far each is from the span.
    pub pulses: [(f32, f32); 2],
}

pub(super) fn work_out(trail: &Trail, now: Option<f64>, flows: &mut Vec<Flow>) {
    flows.clear();
    flows.resize(
        trail.spans.len(),
        Flow {
            load: 0.0,
            far: 0.0,
            wetness: -1.0,
            heir: None,
            pulses: [(NOWHERE, f32::MAX); 2],
        },
    );
    for &(span, params) in &trail.branches {
        let far = trail.spans[span]
            .points
            .last()
            .map_or(0.0, |tip| tip.distance);
        flows[span] = Flow {
            load: params.weight.max(0.0),
            far,
            wetness: params.wetness,
            ..flows[span]
        };
    }
    for (index, span) in trail.spans.iter().enumerate().rev() {
        let Some(parent) = span.parent else { continue };
        let (own, old) = (flows[index], flows[parent]);
        let leads =
            span.points.len() > 1 && old.heir.is_none_or(|heir| own.load >= flows[heir].load);
        flows[parent] = Flow {
            load: old.load + own.load,
            far: old.far.max(own.far),
            wetness: old.wetness.max(own.wetness),
            heir: if leads { Some(index) } else { old.heir },
            ..old
        };
    }
    let Some(now) = now else { return };
    for pulse in trail.pulses.iter().filter(|pulse| pulse.time <= now) {
        let place = pulse.distance - (now - pulse.time) as f32 * pulse.speed;
        // One that has run as far past the start as it came is long out of sight.
        for index in
            std::iter::successors((place > -pulse.distance).then_some(pulse.span), |&index| {
                trail.spans[index].parent
            })
        {
            let (Some(first), Some(last)) = (
                trail.spans[index].points.first(),
                trail.spans[index].points.last(),
            ) else {
                break;
            };
            let gap = (first.distance - place).max(place - last.distance);
            let [nearest, second] = &mut flows[index].pulses;
            if gap < nearest.1 {
                *second = std::mem::replace(nearest, (place, gap));
            } else if gap < second.1 {
                *second = (place, gap);
            }
        }
    }
}
