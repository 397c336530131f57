//! The "3, 2, 1" before a paused run goes on.

use super::Shell;
use glam::vec2;
use jam_clock::{Beats, Seconds};
use jam_draw::Canvas;

/// How many beats are counted.
const BEATS: u32 = 3;

/// A count-in that is under way.
#[derive(Clone, Copy)]
pub(super) struct CountIn {
    /// In stream time.
    first_click: Seconds,
    beat_length: Seconds,
}

impl CountIn {
    /// The stream time of a beat, counted from 0.
    fn time_of(self, beat: u32) -> Seconds {
        self.first_click + self.beat_length * f64::from(beat)
    }

    fn beat_at(self, time: Seconds) -> Beats {
        Beats((time - self.first_click).0 / self.beat_length.0)
    }
}

impl Shell {
    /// Counts three beats in, with a click and a number for each. `first_click` is a stream time.
    pub fn count_in(&mut self, first_click: Seconds, beat_length: Seconds) {
        let count_in = CountIn {
            first_click,
            beat_length,
        };
        for beat in 0..BEATS {
            self.click_at(count_in.time_of(beat));
        }
        self.count_in = Some(count_in);
    }

    pub fn is_counting_in(&self) -> bool {
        self.count_in.is_some()
    }

    /// Ends the count-in once its last beat is over.
    pub(super) fn update_count_in(&mut self) {
        if let Some(count_in) = self.count_in
            && self.now > count_in.time_of(BEATS)
        {
            self.count_in = None;
        }
    }

    /// Draws the number of beats that are left, which swells on each click.
    pub(super) fn draw_count_in(&self, canvas: &mut Canvas) {
        let Some(count_in) = self.count_in else {
            return;
        };
        let beat = count_in.beat_at(self.now + self.picture_offset());
        let beats_left = (f64::from(BEATS) - beat.0.floor()).clamp(1.0, f64::from(BEATS));
        let is_before_first_click = beat.0 < 0.0;
        let pulse = if is_before_first_click || self.saves.settings.reduced_motion {
            0.0
        } else {
            beat.pulse()
        };
        let theme = self.info.theme;
        canvas
            .text(vec2(0.0, -230.0), beats_left)
            .font(theme.font)
            .size(130.0 + 40.0 * pulse)
            .outline(10.0, theme.ink);
    }
}
