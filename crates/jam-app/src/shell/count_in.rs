//! The "3, 2, 1" before a paused run goes on.

use super::Shell;
use glam::vec2;
use jam_clock::{Beats, Seconds};
use jam_draw::Canvas;

/// A count-in that is under way.
pub(super) struct CountIn {
    /// The stream time of each click, and then of the game's own next beat.
    beats: Vec<Seconds>,
}

impl CountIn {
    fn clicks(&self) -> &[Seconds] {
        &self.beats[..self.beats.len() - 1]
    }

    /// How many beats have passed since the first click. It is negative before that.
    fn beat_at(&self, time: Seconds) -> Beats {
        let heard = self.clicks().partition_point(|&click| click <= time);
        let index = heard.saturating_sub(1);
        let length = self.beats[index + 1] - self.beats[index];
        Beats(index as f64 + (time - self.beats[index]).0 / length.0)
    }
}

impl Shell {
    /// Counts in, with a click and a number for each of `beats` but the last, which is the game's
    /// own. They are stream times.
    pub fn count_in(&mut self, beats: Vec<Seconds>) {
        let count_in = CountIn { beats };
        for &click in count_in.clicks() {
            self.click_at(click);
        }
        self.count_in = Some(count_in);
    }

    pub fn is_counting_in(&self) -> bool {
        self.count_in.is_some()
    }

    /// Ends the count-in once its last beat is over.
    pub(super) fn update_count_in(&mut self) {
        let now = self.now;
        self.count_in
            .take_if(|count_in| count_in.beats.iter().all(|&beat| now > beat));
    }

    /// Draws the number of beats that are left, which swells on each click.
    pub(super) fn draw_count_in(&self, canvas: &mut Canvas) {
        let Some(count_in) = &self.count_in else {
            return;
        };
        let clicks = count_in.clicks().len() as f64;
        let beat = count_in.beat_at(self.now + self.picture_offset());
        let beats_left = (clicks - beat.0.floor()).clamp(1.0, clicks);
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
