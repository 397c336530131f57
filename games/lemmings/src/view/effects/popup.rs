//! The word that pops up beside the leader, such as "Perfect!".

use crate::rules::run::Player;
use crate::view::layout::center_of;
use crate::view::palette::INK;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// A word, and where and when it appeared.
#[derive(Clone)]
pub struct Popup {
    text: &'static str,
    color: Color,
    at: Vec2,
    time: Seconds,
}

impl Popup {
    /// It goes beside and behind the leader, where it hides nothing ahead.
    pub fn new(text: &'static str, color: Color, player: &Player, view: &View) -> Self {
        let leader = center_of(player.motion.landing.cell);
        let has_room_on_right = leader.x <= 100.0;
        let side = if has_room_on_right { 1.0 } else { -1.0 };
        Self {
            text,
            color,
            at: leader + vec2(side * 135.0, 72.0),
            time: view.time(),
        }
    }

    /// It springs to its full size, and fades after about a beat.
    pub fn draw(&self, scene: &Scene, canvas: &mut Canvas) {
        let age = scene.beats_since(self.time);
        let growth = if scene.view.reduced_motion() {
            1.0
        } else {
            ease::overshoot(age * 5.0)
        };
        let size = 22.0 + 16.0 * growth;
        canvas.set_opacity(1.0 - ease::progress(age, 0.9, 1.2));
        canvas
            .text(self.at, self.text)
            .font("black")
            .size(size)
            .rotate(-0.11)
            .color(self.color)
            .outline(size * 0.17, INK);
        canvas.set_opacity(1.0);
    }
}
