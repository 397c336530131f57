//! Folding any channel layout down to two.

use crate::Frame;
use std::f32::consts::FRAC_1_SQRT_2 as HALF_POWER;
use symphonia::core::audio::{Channels, Position};

/// How much of each channel goes to the left and to the right.
pub(super) fn weights(channels: &Channels) -> Vec<Frame> {
    let positions = match (channels.count(), channels) {
        (1, _) => return vec![[1.0, 1.0]],
        (2, _) => return vec![[1.0, 0.0], [0.0, 1.0]],
        (_, Channels::Positioned(positions)) => Some(*positions),
        (count, _) => Position::from_wave_channel_count(count as u32),
    };
    let left = Position::REAR_LEFT
        | Position::SIDE_LEFT
        | Position::FRONT_LEFT_CENTER
        | Position::TOP_FRONT_LEFT;
    let right = Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::FRONT_RIGHT_CENTER
        | Position::TOP_FRONT_RIGHT;
    let weight = |position| match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::LFE1 => [0.0, 0.0],
        _ if left.contains(position) => [HALF_POWER, 0.0],
        _ if right.contains(position) => [0.0, HALF_POWER],
        _ => [HALF_POWER; 2],
    };
    match positions {
        Some(positions) => positions.iter().map(weight).collect(),
        None => vec![[1.0 / channels.count() as f32; 2]; channels.count()],
    }
}

/// Appends interleaved `samples` to `frames`.
pub(super) fn fold(samples: &[f32], weights: &[Frame], frames: &mut Vec<Frame>) {
    let finite = |sample: f32| if sample.is_finite() { sample } else { 0.0 };
    match weights.len() {
        2 => frames.extend(
            samples
                .as_chunks()
                .0
                .iter()
                .map(|frame: &Frame| frame.map(finite)),
        ),
        channels => frames.extend(samples.chunks_exact(channels).map(|frame| {
            [0, 1].map(|ear| {
                frame
                    .iter()
                    .zip(weights)
                    .map(|(&sample, weight)| finite(sample) * weight[ear])
                    .sum()
            })
        })),
    }
}
