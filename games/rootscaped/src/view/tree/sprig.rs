//! One sprite of a tree's crown, and how it appears, blossoms and sways.

use jam_engine::prelude::*;

/// Seconds that a sprig takes to reach its size.
const GROW_SECONDS: f32 = 0.9;
/// Seconds that it takes to turn to its blossom colour.
const BLOSSOM_SECONDS: f32 = 0.5;

/// A clump of leaves, a single leaf, a flower or a fruit.
#[derive(Clone)]
pub struct Sprig {
    pub sprite: &'static str,
    /// In tree units.
    pub position: Vec2,
    /// In tree units for each pixel of the sprite.
    pub scale: f32,
    pub angle: f32,
    /// Its tint before the blossom opens.
    pub color: Color,
    /// Its tint afterwards.
    pub blossom_color: Color,
    /// The tree's age when it appears.
    pub born: f32,
    /// The tree's age when the blossom reaches it.
    pub blossoms: f32,
}

impl Sprig {
    /// Draws it as it is when the tree is `age` old. A tree unit is `unit` long. `wind_time` is the
    /// clock that the wind blows by, or `None` for no wind.
    pub fn draw(&self, canvas: &mut Canvas, unit: f32, age: f32, wind_time: Option<f32>) {
        if age <= self.born {
            return;
        }
        let grown = ease::overshoot((age - self.born) / GROW_SECONDS);
        let blossomed = (age - self.blossoms) / BLOSSOM_SECONDS;
        // One that changes colour swells for a moment as it does.
        let swell = if self.color == self.blossom_color {
            0.0
        } else {
            0.25 * ease::arc(blossomed)
        };
        let sway = wind_time.map_or(0.0, |time| self.sway(time));
        canvas
            .sprite(self.sprite, (self.position + sway * vec2(1.5, 0.45)) * unit)
            .scale(unit * self.scale * grown * (1.0 + swell))
            .rotate(self.angle + 0.045 * sway)
            .color(self.color.mix(self.blossom_color, blossomed));
    }

    /// How far the wind pushes it, from -1.4 to 1.4. A gust travels across the crown, and each
    /// sprig also flutters by itself, with its time of birth as a random phase.
    fn sway(&self, time: f32) -> f32 {
        let gust = (time * 1.4 - self.position.x * 0.012).sin();
        let flutter = (time * 3.1 + self.born * 40.0).sin();
        gust + 0.4 * flutter
    }
}
