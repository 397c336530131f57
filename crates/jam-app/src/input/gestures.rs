//! Telling taps from swipes. Either is dated by the moment that the finger landed.

use super::Finger;
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::Control;

/// A finger that moves this far, in screen space, is swiping.
const SWIPE: f32 = 26.0;
/// A finger that has rested this long is tapping.
const PATIENCE: Seconds = Seconds(0.2);

#[derive(Debug, Default)]
pub(crate) struct Gestures {
    /// Fingers whose meaning is not yet known: where and when each landed.
    open: Vec<(u64, Vec2, Seconds)>,
}

impl Gestures {
    /// Returns the gesture and its time, as soon as it is known.
    pub fn touch(
        &mut self,
        id: u64,
        finger: Finger,
        at: Vec2,
        time: Seconds,
    ) -> Option<(Control, Seconds)> {
        if finger == Finger::Down {
            self.open.push((id, at, time));
            return None;
        }
        let index = self.open.iter().position(|open| open.0 == id)?;
        let moved = at - self.open[index].1;
        let control = match (moved.x.abs() > moved.y.abs(), moved.x > 0.0, moved.y > 0.0) {
            _ if moved.length() < SWIPE => (finger == Finger::Up).then_some(Control::Tap)?,
            (true, true, _) => Control::SwipeRight,
            (true, false, _) => Control::SwipeLeft,
            (false, _, true) => Control::SwipeDown,
            (false, _, false) => Control::SwipeUp,
        };
        Some((control, self.open.remove(index).2))
    }

    /// A finger that has rested long enough to be a tap, and when it landed.
    pub fn rested(&mut self, now: Seconds) -> Option<(u64, Seconds)> {
        let (id, _, time) = self
            .open
            .extract_if(.., |open| open.2 + PATIENCE <= now)
            .next()?;
        Some((id, time))
    }

    /// When the earliest undecided finger landed. The rules wait there, so that it cannot come too late.
    pub fn undecided_since(&self) -> Option<Seconds> {
        self.open.first().map(|open| open.2)
    }

    pub fn clear(&mut self) {
        self.open.clear();
    }
}
