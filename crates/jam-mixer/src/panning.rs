//! How loud a voice is in each ear: from its volume, its pan and its place in the world.

use crate::sound::StereoGain;
use crate::voice::{Change, Place};

/// How far a sound that is straight to one side is panned. A real one reaches the other ear too.
const WIDEST_PAN: f32 = 0.9;

/// All that a voice's gains depend on, but the listener.
#[derive(Clone, Copy)]
pub(crate) struct Panning {
    /// The effect's own volume, and the one that it was played with.
    pub effect_volume: f32,
    pub volume: f32,
    pub pan: f32,
    pub place: Option<Place>,
    /// The distances up to which it has its full volume, and from which it is silent.
    pub near: f32,
    pub far: f32,
}

impl Panning {
    pub fn apply(&mut self, change: &Change) {
        self.volume = change.volume.unwrap_or(self.volume);
        self.pan = change.pan.unwrap_or(self.pan);
        self.place = change.place.or(self.place);
    }

    /// Panning leaves the near channel alone. The power of the far one falls in a straight line, so
    /// its gain is `sqrt(1 - |pan|)`.
    pub fn gain(&self, listener: Place) -> StereoGain {
        let mut volume = self.effect_volume * self.volume;
        let mut pan = self.pan;
        if let Some(place) = self.place {
            let right = place.x - listener.x;
            let down = place.y - listener.y;
            let distance = (right * right + down * down).sqrt();
            volume *= self.gain_at_distance(distance);
            // Within `near` the pan narrows, so a sound that passes through the listener does not
            // jump from one ear to the other.
            let side = right / distance.max(self.near).max(f32::MIN_POSITIVE);
            pan = (pan + WIDEST_PAN * side).clamp(-1.0, 1.0);
        }
        let to_the_right = pan.max(0.0);
        let to_the_left = (-pan).max(0.0);
        [
            volume * (1.0 - to_the_right).sqrt(),
            volume * (1.0 - to_the_left).sqrt(),
        ]
    }

    /// A parabola from 1 at `near` to 0 at `far`. Like a real sound it falls fastest close by, but
    /// it does end.
    fn gain_at_distance(&self, distance: f32) -> f32 {
        if distance <= self.near {
            return 1.0;
        }
        if distance >= self.far {
            return 0.0;
        }
        let closeness = (self.far - distance) / (self.far - self.near);
        closeness * closeness
    }
}
