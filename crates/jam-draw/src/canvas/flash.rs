//! How bright a flash is, and the limit on flashes for a player who has asked for less motion.

use super::Canvas;
use crate::Color;
use jam_clock::Seconds;

/// A flash fades out over this long.
const LENGTH: f64 = 0.2;
/// With reduced motion, flashes start at least this far apart. No second then holds more than
/// three, which is the limit of WCAG 2.3.1.
const LEAST_INTERVAL: f64 = 0.34;
/// A flash that had to wait until less than this is left of it is not worth a turn.
const LEAST_STRENGTH: f32 = 0.5;

/// One limit serves all that flashes, since it is the screen as a whole that must not strobe.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FlashLimit {
    /// The latest flash that was let through.
    last: Option<AllowedFlash>,
}

#[derive(Clone, Copy, Debug)]
struct AllowedFlash {
    start: Seconds,
    first_shown: Seconds,
}

impl FlashLimit {
    /// The most that a flash which began at `start` may show `now`. One that comes too soon after
    /// the last can only join in as that fades.
    fn allow(&mut self, start: Seconds, now: Seconds) -> f32 {
        // The time shown can step back, which must not let a flash through early.
        if let Some(last) = self.last
            && (now - last.first_shown).0.abs() < LEAST_INTERVAL
        {
            return strength((now - last.start).0);
        }
        if strength((now - start).0) < LEAST_STRENGTH {
            return 0.0;
        }
        self.last = Some(AllowedFlash {
            start,
            first_shown: now,
        });
        1.0
    }
}

/// From 1 at the age of 0 down to 0 at [`LENGTH`]. It is 0 outside that, and for NaN.
fn strength(age: f64) -> f32 {
    if (0.0..LENGTH).contains(&age) {
        (1.0 - age / LENGTH) as f32
    } else {
        0.0
    }
}

impl Canvas {
    /// `color`, faded as a flash that began at `start` is by now. `None` if nothing of it shows.
    pub(super) fn flash_color(&mut self, start: Option<Seconds>, color: Color) -> Option<Color> {
        let start = start?;
        let mut shown = strength((self.time - start).0);
        if self.reduced_motion && shown * color.a > 0.0 {
            shown = shown.min(self.flash_limit.allow(start, self.time));
        }
        Some(color.alpha(shown)).filter(|color| color.a > 0.0)
    }
}
