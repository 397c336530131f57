//! Drawing animations.

use super::{Canvas, Sprite};
use crate::{Art, Playback};
use glam::Vec2;
use jam_clock::Seconds;

impl Canvas {
    /// Draws the frame of an animation that shows at `playback`, as a [sprite](Self::sprite). An
    /// animation is a tag of an Aseprite sheet, a GIF, or a WebP that moves.
    ///
    /// ```
    /// # use jam_clock::{Beats, Seconds};
    /// # use jam_draw::{Canvas, Playback, glam::Vec2};
    /// # fn draw(canvas: &mut Canvas, at: Vec2, time: Seconds, beat: Beats, hit_at: Seconds) {
    /// canvas.animation("coin", at, time).pixelated();
    /// canvas.animation("dance", at, Playback::in_beats(beat, Beats(2.0)));
    /// canvas.animation("burst", at, Playback::in_seconds(time - hit_at).once());
    /// # }
    /// ```
    pub fn animation(&mut self, name: &str, at: Vec2, playback: impl Into<Playback>) -> Sprite<'_> {
        let animation = self.art.animation(name);
        let index = animation.map(|animation| animation.sprite_at(playback.into()));
        if index.is_none() {
            self.report_unknown(name, at, Art::unknown_animation);
        }
        self.sprite_of(index, at)
    }

    /// How long an animation takes to play through, by its file. `None` if there is no such
    /// animation.
    pub fn animation_length(&self, name: &str) -> Option<Seconds> {
        Some(self.art.animation(name)?.length())
    }
}
