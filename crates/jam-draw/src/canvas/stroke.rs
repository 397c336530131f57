//! Drawing trails.

use super::Canvas;
use crate::Color;
use jam_clock::{Beats, Seconds};
use jam_trail::{Material, Style, Trail, TrailView, Width};

/// A unit that a trail's points can be timed in: [`Seconds`] of game time, or [`Beats`].
pub trait Moment: Into<f64> + sealed::Sealed {}

mod sealed {
    use super::{Beats, Seconds};

    pub trait Sealed {
        /// The present in this unit, given the present in both.
        fn now(time: Seconds, beat: Beats) -> f64;
    }
}

impl Moment for Seconds {}
impl sealed::Sealed for Seconds {
    fn now(time: Seconds, _: Beats) -> f64 {
        time.0
    }
}

impl Moment for Beats {}
impl sealed::Sealed for Beats {
    fn now(_: Seconds, beat: Beats) -> f64 {
        beat.0
    }
}

/// A trail about to be drawn. See [`Canvas::trail`].
#[derive(Debug)]
pub struct Stroke<'a> {
    canvas: &'a mut Canvas,
    trail: &'a Trail,
    style: Style,
    /// Kept out of the style until the end, when the canvas's opacity is applied to it.
    color: Color,
}

impl Canvas {
    /// Draws a trail, flat white and 8 wide unless told otherwise.
    pub fn trail<'a>(&'a mut self, trail: &'a Trail) -> Stroke<'a> {
        Stroke {
            canvas: self,
            trail,
            style: Style::new(),
            color: Color::WHITE,
        }
    }
}

impl Stroke<'_> {
    /// Sets the width: a number, or a [`Width`].
    pub fn width(self, width: impl Into<Width>) -> Self {
        self.restyle(|style| style.width(width))
    }

    /// Sets the material.
    pub fn material(self, material: Material) -> Self {
        self.restyle(|style| style.material(material))
    }

    /// Sets the colour.
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Scales the trail's points about the origin. Its widths stay as they are.
    pub fn stretch(self, factors: glam::Vec2) -> Self {
        self.restyle(|style| style.stretch(factors))
    }

    /// Whether to draw it faster and less exactly. See [`Style::coarse`].
    pub fn coarse(self, is_coarse: bool) -> Self {
        self.restyle(|style| style.coarse(is_coarse))
    }

    /// Fades each point out over `lifetime`, which must be in the unit of the trail's times. It
    /// is shown as it is now.
    pub fn fade_over<T: Moment>(self, lifetime: T) -> Self {
        let now = T::now(self.canvas.time, self.canvas.beat);
        self.restyle(|style| style.at_time(now).fade_over(lifetime))
    }

    /// Shows the trail as it is at `now`, in the unit of its times. Later points are hidden.
    /// Swelling and pulses need this.
    pub fn at_time(self, now: impl Into<f64>) -> Self {
        self.restyle(|style| style.at_time(now))
    }

    /// Applies one of [`Style`]'s builder methods, which take the style by value.
    fn restyle(mut self, change: impl FnOnce(Style) -> Style) -> Self {
        self.style = change(std::mem::take(&mut self.style));
        self
    }
}

impl Drop for Stroke<'_> {
    fn drop(&mut self) {
        let canvas = &mut *self.canvas;
        let color = self.color.alpha(canvas.opacity);
        if color.a > 0.0 {
            let style = std::mem::take(&mut self.style).color(color);
            let viewport = canvas.viewport;
            let view = TrailView::new(viewport.center, viewport.scale, viewport.pixels);
            let batch = canvas.trails.add(self.trail, &style, view);
            canvas.mesh.add_trails(batch);
        }
    }
}
