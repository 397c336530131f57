//! Choosing where in the song each window is read.
//!
//! The tempo map gives a song frame for each game frame. Windows follow it exactly at each pin, but
//! not in between. For half a window on each side of a pin they move through the song at speed 1,
//! and the gap up to the next pin makes up the difference:
//!
//! ```text
//!               pin                             pin
//! song    |------+------|-----------------|------+------|
//!             speed 1        stretched        speed 1
//! output      |------+------|---------|------+------|
//! ```

use super::stft::HALF_WINDOW;
use crate::render::track::Track;
use jam_clock::{Frames, TempoMap};

/// Where one window is read.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The song frame at its centre.
    pub centre: i64,
    /// The song frame of the pin that it holds, if it holds one.
    pub pin: Option<i64>,
}

/// A pin, and when the tempo map says that it is heard.
#[derive(Clone, Copy)]
struct TimedPin {
    song_frame: i64,
    game_frame: i64,
}

impl TimedPin {
    fn new(song_frame: i64, map: &TempoMap) -> Self {
        let time = map.time_of_song_time(Frames(song_frame).to_seconds());
        Self {
            song_frame,
            game_frame: time.to_frames().0,
        }
    }

    /// How many frames of output lie between the pin and `game_frame`.
    fn distance_to(self, game_frame: i64) -> i64 {
        (game_frame - self.game_frame).abs()
    }
}

impl Placement {
    /// Places the window whose centre is heard at `game_frame`.
    pub fn of_window_at(track: &Track, game_frame: i64) -> Self {
        let song_time = track.map.song_time_at(Frames(game_frame).to_seconds());
        // Where the window would be read if there were no pins.
        let unpinned = song_time.to_frames().0;

        let timed = |pin| TimedPin::new(pin, track.map);
        let before = track.pins().at_or_before(unpinned).map(timed);
        let after = track.pins().after(unpinned).map(timed);
        let neighbours = [before, after].into_iter().flatten();
        let Some(nearest) = neighbours.min_by_key(|pin| pin.distance_to(game_frame)) else {
            return Self {
                centre: unpinned,
                pin: None,
            };
        };

        // The pin is heard within this window. Put it as far from the centre in the song as it is
        // in the output.
        if nearest.distance_to(game_frame) <= HALF_WINDOW {
            return Self {
                centre: nearest.song_frame + (game_frame - nearest.game_frame),
                pin: Some(nearest.song_frame),
            };
        }

        // Any other window must stay clear of the pins, or an attack would be heard twice.
        let centre = if let (Some(before), Some(after)) = (before, after) {
            centre_between(before, after, game_frame)
        } else if game_frame < nearest.game_frame {
            // No pin lies behind, or none that is near.
            unpinned.min(nearest.song_frame - HALF_WINDOW)
        } else {
            // The same ahead.
            unpinned.max(nearest.song_frame + HALF_WINDOW)
        };
        Self { centre, pin: None }
    }
}

/// Maps the gap between two pins in the output onto their gap in the song, by a straight line. A
/// gap begins half a window after one pin, and ends half a window before the other.
///
/// `game_frame` must lie inside the gap, which therefore is not empty.
fn centre_between(before: TimedPin, after: TimedPin, game_frame: i64) -> i64 {
    let song_gap_start = before.song_frame + HALF_WINDOW;
    let song_gap_length = after.song_frame - HALF_WINDOW - song_gap_start;
    let game_gap_start = before.game_frame + HALF_WINDOW;
    let game_gap_length = after.game_frame - HALF_WINDOW - game_gap_start;
    song_gap_start + (game_frame - game_gap_start) * song_gap_length / game_gap_length
}
