//! 2D lights. They are added up in a small *light map*, which then multiplies the scene.

use super::Canvas;
use super::fill::{Inputs, Stock, Target};
use crate::{Color, Rect, ease};
use glam::{Vec2, Vec3, vec2, vec3};
use std::f32::consts::PI;

/// The brightness that white stands for in a light map, so that lights can brighten the scene to
/// twice its own colours. It is not quite 2, so that 1 is a whole byte.
pub(super) const LIGHT_RANGE: f32 = 255.0 / 127.0;
/// A cone is at its brightest within this share of its angle, and fades from there to its edge.
const CONE_CORE: f32 = 0.6;

/// A light that waits for [`Effects::lights`](crate::Effects::lights). It is in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lamp {
    pub center: Vec2,
    pub radius: f32,
    color: Color,
    strength: f32,
    /// The angle at which its cone points.
    heading: f32,
    /// From the cone's middle to its edge. With π or more it shines all round.
    half_angle: f32,
}

/// A light about to be added. See [`Canvas::light`].
#[derive(Debug)]
pub struct Light<'a> {
    canvas: &'a mut Canvas,
    lamp: Lamp,
}

impl Canvas {
    /// Adds a white light that fades to nothing at `radius`. It shows when
    /// [`Effects::lights`](crate::Effects::lights) or [`light_vertices`](Self::light_vertices) is
    /// next called, on all that is drawn before that.
    pub fn light(&mut self, center: Vec2, radius: f32) -> Light<'_> {
        let lamp = Lamp {
            center: self.viewport.to_pixels(center),
            radius: self.viewport.length_to_pixels(radius),
            color: Color::WHITE,
            strength: 1.0,
            heading: 0.0,
            half_angle: PI,
        };
        Light { canvas: self, lamp }
    }

    /// Draws this surface's lights over `ambient`, on a texture of their own.
    pub(super) fn draw_light_map(&mut self, ambient: Color) -> Target {
        let surface_size = self.viewport.pixels;
        let map_size = self.small_map_size();
        let outer = self.mesh.open_pass(map_size);
        for index in self.surface.first_light..self.lights.len() {
            let lamp = self.lights[index];
            let center = lamp.center / surface_size;
            let radii = lamp.radius / surface_size;
            let brightness = lamp.strength * lamp.color.a;
            let Color { r, g, b, .. } = lamp.color;
            let numbers = [
                [center.x, center.y, radii.x, radii.y],
                [r, g, b, 0.0].map(|channel| channel * brightness),
                lamp.cone(),
            ];
            let area = Rect::new(
                (center - radii).max(Vec2::ZERO) * map_size.as_vec2(),
                (center + radii).min(Vec2::ONE) * map_size.as_vec2(),
            );
            self.add_effect_quad(Inputs::new(Stock::Light), area, &numbers);
        }
        self.lights.truncate(self.surface.first_light);

        let ambient = Color::BLACK.mix(ambient, LIGHT_RANGE.recip());
        let map = self.mesh.cut_pass(ambient.to_bytes());
        self.mesh.resume(outer);
        map
    }

    /// Forgets this surface's lights, and reports it if there were any.
    pub(super) fn drop_unused_lights(&mut self) {
        if self.lights.len() > self.surface.first_light {
            self.lights.truncate(self.surface.first_light);
            self.report_mistake(
                "a light shows only once `canvas.effects().lights(ambient)` is called. \
                 Call that after the lights and all that they shine on.",
            );
        }
    }
}

impl Lamp {
    /// The light that it adds at `pixel`, as `light` in `effects.wgsl` has it.
    pub fn light_at(self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.center) / self.radius;
        let bell = (1.0 - offset.length_squared()).max(0.0);
        let mut brightness = bell * bell * bell * self.strength * self.color.a;
        if brightness != 0.0 && self.half_angle < PI {
            let [x, y, dark, bright] = self.cone();
            let cosine = offset.normalize_or_zero().dot(vec2(x, y));
            brightness *= ease::smooth(ease::progress(cosine, dark, bright));
        }
        vec3(self.color.r, self.color.g, self.color.b) * brightness
    }

    /// The cone's direction, the cosine at which it is dark, and that at which it is brightest.
    fn cone(self) -> [f32; 4] {
        /// Keeps the two cosines apart, since the shader divides by their difference.
        const LEAST_GAP: f32 = 1e-4;
        if self.half_angle >= PI {
            // Every cosine is above both.
            return [0.0, 0.0, -3.0, -2.0];
        }
        let direction = Vec2::from_angle(self.heading);
        let dark = self.half_angle.cos();
        let bright = (self.half_angle * CONE_CORE).cos().max(dark + LEAST_GAP);
        [direction.x, direction.y, dark, bright]
    }
}

impl Light<'_> {
    /// Sets its colour. The alpha dims it.
    pub fn color(mut self, color: Color) -> Self {
        self.lamp.color = color;
        self
    }

    /// Multiplies its brightness. All lights together can make a colour up to twice as bright.
    #[doc(alias = "intensity")]
    pub fn strength(mut self, strength: f32) -> Self {
        self.lamp.strength *= strength;
        self
    }

    /// Makes it a torch that points at the angle `heading`, with a beam that is `angle` wide.
    #[doc(alias = "spotlight")]
    pub fn cone(mut self, heading: f32, angle: f32) -> Self {
        self.lamp.heading = heading;
        self.lamp.half_angle = angle.max(0.0) / 2.0;
        self
    }
}

impl Drop for Light<'_> {
    fn drop(&mut self) {
        let mut lamp = self.lamp;
        lamp.strength *= self.canvas.opacity;
        // One NaN would spoil what every other light adds to the same pixels.
        let Color { r, g, b, a } = lamp.color;
        let is_finite = (r + g + b + a + lamp.strength + lamp.heading).is_finite();
        let bounds = Rect::centered(lamp.center, Vec2::splat(2.0 * lamp.radius));
        if is_finite && lamp.radius > 0.0 && self.canvas.viewport.shows(bounds) {
            self.canvas.lights.push(lamp);
        }
    }
}
