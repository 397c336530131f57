//! Telling taps from swipes.
//!
//! When a finger lands, it is not yet known which it will be. The player aims the landing at the
//! beat, though, so a gesture gets the time of the landing and not the time when it is recognised.

use super::FingerPhase;
use glam::Vec2;
use jam_clock::Seconds;
use jam_sim::Control;

/// A finger that moves this far, in screen space, is swiping.
const SWIPE_DISTANCE: f32 = 26.0;
/// A finger that has neither swiped nor lifted after this long is tapping.
const TAP_TIMEOUT: Seconds = Seconds(0.2);

/// A tap or a swipe that has been recognised.
pub(crate) struct Gesture {
    pub finger: u64,
    /// [`Control::Tap`], or one of the swipes.
    pub control: Control,
    /// The stream time at which the finger landed.
    pub landed_at: Seconds,
}

/// A finger that is down, and may still become either a tap or a swipe.
#[derive(Debug)]
struct Undecided {
    finger: u64,
    start_position: Vec2,
    landed_at: Seconds,
}

#[derive(Debug, Default)]
pub(crate) struct Gestures {
    /// In the order of landing.
    undecided: Vec<Undecided>,
}

impl Gestures {
    /// Follows a finger, in screen space and stream time. Returns its gesture once that is known.
    pub fn touch(
        &mut self,
        finger: u64,
        phase: FingerPhase,
        position: Vec2,
        at: Seconds,
    ) -> Option<Gesture> {
        if phase == FingerPhase::Down {
            self.undecided.push(Undecided {
                finger,
                start_position: position,
                landed_at: at,
            });
            return None;
        }
        let index = self
            .undecided
            .iter()
            .position(|touch| touch.finger == finger)?;
        if phase == FingerPhase::Cancelled {
            self.undecided.remove(index);
            return None;
        }
        let moved = position - self.undecided[index].start_position;
        if moved.length() < SWIPE_DISTANCE {
            return match phase {
                FingerPhase::Up => Some(self.decide(index, Control::Tap)),
                _ => None,
            };
        }
        Some(self.decide(index, swipe_along(moved)))
    }

    /// Takes the tap of one finger that has rested for [`TAP_TIMEOUT`], if there is one. Unless the
    /// player `can_swipe`, a finger is a tap as soon as it lands.
    pub fn take_resting_tap(&mut self, now: Seconds, can_swipe: bool) -> Option<Gesture> {
        let index = self
            .undecided
            .iter()
            .position(|touch| !can_swipe || touch.landed_at + TAP_TIMEOUT <= now)?;
        Some(self.decide(index, Control::Tap))
    }

    /// The stream time at which the earliest undecided finger landed.
    pub fn undecided_since(&self) -> Option<Seconds> {
        self.undecided.first().map(|touch| touch.landed_at)
    }

    /// Forgets the undecided fingers, so that they make no gesture.
    pub fn clear(&mut self) {
        self.undecided.clear();
    }

    fn decide(&mut self, index: usize, control: Control) -> Gesture {
        let touch = self.undecided.remove(index);
        Gesture {
            finger: touch.finger,
            control,
            landed_at: touch.landed_at,
        }
    }
}

/// The swipe along the axis on which a finger has `moved` further.
fn swipe_along(moved: Vec2) -> Control {
    let is_horizontal = moved.x.abs() > moved.y.abs();
    if is_horizontal && moved.x > 0.0 {
        Control::SwipeRight
    } else if is_horizontal {
        Control::SwipeLeft
    } else if moved.y > 0.0 {
        Control::SwipeDown
    } else {
        Control::SwipeUp
    }
}
