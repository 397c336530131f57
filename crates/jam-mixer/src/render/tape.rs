//! Changing a song's speed as a tape does, so that the pitch changes with it (varispeed).
//!
//! Each frame of output is read from a position between two of the song's frames:
//!
//! ```text
//! position = span's song time + (game frame - span's game time) × speed
//! ```

use super::MAX_BLOCK;
use super::interpolate::{Interpolator, Outside, TAPS};
use super::track::Track;
use crate::Frame;
use crate::sound::SILENCE;
use jam_clock::{SAMPLE_RATE, SpeedSpan};

/// The frames that are read beyond those that a block passes over: the interpolator's taps, and
/// one frame for the rounding at each end.
const MARGIN: usize = TAPS + 2;
/// The highest of `TempoMap::SPEEDS`.
const MAX_SPEED: usize = 2;

pub(super) struct Tape {
    /// The part of the song that one block is made from, with its layers summed.
    source: Vec<Frame>,
}

impl Tape {
    pub fn new() -> Self {
        Self {
            source: vec![SILENCE; MAX_SPEED * MAX_BLOCK + 2 * TAPS],
        }
    }

    /// Fills `out`, which begins at game frame `start`, with the track at the speed of `span`.
    pub fn render(
        &mut self,
        track: &Track,
        span: &SpeedSpan,
        out: &mut [Frame],
        start: i64,
        interpolator: &Interpolator,
    ) {
        // Where the span begins, in frames with their fractions.
        let game_origin = span.time.0 * f64::from(SAMPLE_RATE);
        let song_origin = span.song_time.0 * f64::from(SAMPLE_RATE);
        let song_position_at =
            |game_frame: i64| song_origin + (game_frame as f64 - game_origin) * span.speed;
        let game_frame_at =
            |song_frame: i64| (game_origin + (song_frame as f64 - song_origin) / span.speed) as i64;

        // Sum the layers first, so that only one signal has to be interpolated.
        let source_start = song_position_at(start).floor() as i64 - TAPS as i64 / 2;
        let source_length = (out.len() as f64 * span.speed) as usize + MARGIN;
        let source = &mut self.source[..source_length];
        track.read(source, source_start, game_frame_at);

        for (game_frame, frame) in (start..).zip(out) {
            // The fraction is taken before `source_start` is, so that it is rounded in the same way
            // wherever the block begins.
            let position = song_position_at(game_frame);
            let fraction = position - position.floor();
            let index = position.floor() as i64 - source_start;
            *frame = interpolator.read_at(source, index, fraction, Outside::Silence);
        }
    }
}
