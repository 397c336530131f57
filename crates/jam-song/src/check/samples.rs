//! Reading a layer's samples as they are heard in the song.

use jam_mixer::{Frame, Layer};

/// What `layer` adds to frame `at` of the song, with its offset and its volume applied. Outside its
/// audio, that is silence.
pub fn song_frame(layer: &Layer, at: i64) -> Frame {
    let index = at + layer.offset().to_frames().0;
    if let Ok(index) = usize::try_from(index)
        && let Some(frame) = layer.sound().frames().get(index)
    {
        return frame.map(|sample| sample * layer.volume());
    }
    [0.0; 2]
}

/// The largest absolute sample in either channel.
pub fn peak(frames: &[Frame]) -> f32 {
    let mut peak = 0.0;
    for sample in frames.as_flattened() {
        peak = sample.abs().max(peak);
    }
    peak
}
