//! Mixing any layout of channels down to stereo.

use crate::Frame;
use crate::sound::{StereoGain, finite_or_zero};
use symphonia::core::audio::{Channels, Position};

/// The gain that halves a channel's power: -3 dB.
const HALF_POWER: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// Appends `samples`, which are interleaved in the layout `channels`, to `frames`.
pub(super) fn append_as_stereo(samples: &[f32], channels: &Channels, frames: &mut Vec<Frame>) {
    if channels.count() == 2 {
        let (pairs, _) = samples.as_chunks::<2>();
        frames.extend(pairs.iter().map(|pair| pair.map(finite_or_zero)));
        return;
    }
    append(samples, &channel_gains(channels), frames);
}

/// The same for channels that are at `positions`, in that order.
#[cfg(feature = "opus")]
pub(super) fn append_surround(samples: &[f32], positions: &[Position], frames: &mut Vec<Frame>) {
    let gains: Vec<StereoGain> = positions.iter().copied().map(gain_at).collect();
    append(samples, &gains, frames);
}

fn append(samples: &[f32], gains: &[StereoGain], frames: &mut Vec<Frame>) {
    let file_frames = samples.chunks_exact(gains.len().max(1));
    frames.extend(file_frames.map(|file_frame| downmix(file_frame, gains)));
}

/// Mixes one frame of the file, which has a sample for each of `gains`.
fn downmix(samples: &[f32], gains: &[StereoGain]) -> Frame {
    std::array::from_fn(|side| {
        let channels = samples.iter().zip(gains);
        channels
            .map(|(&sample, gain)| finite_or_zero(sample) * gain[side])
            .sum()
    })
}

/// How much of each channel goes to the left and to the right.
fn channel_gains(channels: &Channels) -> Vec<StereoGain> {
    let count = channels.count();
    if count == 1 {
        return vec![[1.0, 1.0]];
    }
    let positions = match channels {
        Channels::Positioned(positions) => Some(*positions),
        // The file does not say where its channels are, so assume the usual order of a WAV file.
        _ => Position::from_wave_channel_count(count as u32),
    };
    match positions {
        Some(positions) => positions.iter().map(gain_at).collect(),
        // No layout is known: both sides get the mean of all channels.
        None => vec![[1.0 / count as f32; 2]; count],
    }
}

/// The gains for one channel of surround sound.
fn gain_at(position: Position) -> StereoGain {
    let other_left = Position::REAR_LEFT
        | Position::SIDE_LEFT
        | Position::FRONT_LEFT_CENTER
        | Position::TOP_FRONT_LEFT;
    let other_right = Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::FRONT_RIGHT_CENTER
        | Position::TOP_FRONT_RIGHT;
    match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        // The subwoofer's channel is left out, as is usual.
        Position::LFE1 => [0.0, 0.0],
        _ if other_left.contains(position) => [HALF_POWER, 0.0],
        _ if other_right.contains(position) => [0.0, HALF_POWER],
        _ => [HALF_POWER, HALF_POWER],
    }
}
