//! Animations, and which of their frames shows when.

use jam_clock::{Beats, Seconds};

/// A moment this close before a frame's start counts as in that frame, as a share of the whole
/// animation. Without it, rounding could show the frame before at 0.3 s, or right on a beat.
const ROUNDING_SLACK: f64 = 1e-9;

/// How far an animation has played. See [`Canvas::animation`](crate::Canvas::animation).
///
/// [`Seconds`] convert to it, and play the frames for as long as their file says, in a loop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Playback {
    position: Position,
    plays_once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Position {
    /// Time since it began.
    Time(Seconds),
    /// How often it has played through, with a fraction.
    Passes(f64),
}

impl Playback {
    /// `time` after its start, at the speed that its file gives.
    pub fn in_seconds(time: Seconds) -> Self {
        Self {
            position: Position::Time(time),
            plays_once: false,
        }
    }

    /// At `beat`, and stretched so that playing it through takes `length`. It then keeps time with
    /// the music at any tempo. Longer frames stay longer.
    pub fn in_beats(beat: Beats, length: Beats) -> Self {
        Self {
            position: Position::Passes(beat.0 / length.0),
            plays_once: false,
        }
    }

    /// Holds the last frame when it has played through, and the first before its start.
    pub fn once(self) -> Self {
        Self {
            plays_once: true,
            ..self
        }
    }
}

impl From<Seconds> for Playback {
    fn from(time: Seconds) -> Self {
        Self::in_seconds(time)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct AnimationFrame {
    /// An index into the art's sprites.
    pub sprite: usize,
    pub duration: Seconds,
}

#[derive(Clone)]
pub(crate) struct Animation {
    /// Never empty.
    pub frames: Vec<AnimationFrame>,
    /// Whether its file has it start again at its end.
    pub loops: bool,
}

impl Animation {
    /// How long playing it through takes.
    pub fn length(&self) -> Seconds {
        Seconds(self.frames.iter().map(|frame| frame.duration.0).sum())
    }

    /// The index of the sprite that shows. A time that is not a number shows the first.
    pub fn sprite_at(&self, playback: Playback) -> usize {
        let length = self.length();
        let passes = match playback.position {
            Position::Time(time) => time.0 / length.0,
            Position::Passes(passes) => passes,
        };
        let mut passes = passes + ROUNDING_SLACK;
        if self.loops && !playback.plays_once {
            passes = passes.rem_euclid(1.0);
        }

        let mut time_left = length * passes;
        let mut shown = self.frames[0];
        for &frame in &self.frames {
            if time_left >= Seconds(0.0) {
                shown = frame;
            }
            time_left -= frame.duration;
        }
        shown.sprite
    }
}
