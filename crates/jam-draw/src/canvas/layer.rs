//! Drawing offscreen, and using the result as a picture or a mask.

use super::Canvas;
use super::fill::{Fill, Image, Inputs, Stock, Target};
use super::mesh::{Quad, premultiplied};
use super::shading::{Beyond, Mask, MaskMode, Shading, Subject};
use super::viewport::{Viewport, snap};
use crate::{Color, Rect};
use glam::Vec2;
use jam_clock::Seconds;

/// A larger layer is drawn at a lower resolution, unless the frame itself is larger.
const MAX_SIDE: f32 = 4096.0;
/// What all the layers of a frame may hold together. Each pixel takes up to 8 bytes.
const MAX_PIXELS: f32 = 128e6;
/// Even a tiny layer takes a texture and a render pass, so it counts as this many pixels.
const LEAST_PIXELS: f32 = MAX_PIXELS / 1000.0;

/// All of a texture.
pub(super) const WHOLE_UV: Rect = Rect {
    min: Vec2::ZERO,
    max: Vec2::ONE,
};

/// What was drawn offscreen by [`Canvas::layer`]. It lasts until the end of the frame.
#[doc(alias("render_target", "render_texture", "offscreen"))]
#[derive(Clone, Copy, Debug)]
#[must_use = "nothing of a layer shows until it is given to `Canvas::picture`"]
pub struct Layer {
    /// `None` if it has no pixels.
    target: Option<Target>,
    /// The frame that it belongs to.
    frame_id: u64,
    /// What it shows, in the units of the camera that it was made under.
    area: Rect,
}

impl Canvas {
    /// Runs `draw` offscreen, on a transparent layer that covers `area`. Show the result with
    /// [`picture`](Self::picture), or use it as a [mask](Picture::mask).
    ///
    /// `draw` starts under the current camera. The layer is a small screen of its own: another
    /// camera, an [`Anchor`](crate::Anchor) and [`effects`](Self::effects) all fit to it. What `draw`
    /// sets is undone afterwards.
    pub fn layer(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) -> Layer {
        let mut layer = Layer {
            target: None,
            frame_id: self.frame_id,
            area,
        };
        let Some(viewport) = self.layer_viewport(area) else {
            return layer;
        };
        self.layer_pixels += viewport.pixels.element_product().max(LEAST_PIXELS);
        if self.layer_pixels > MAX_PIXELS {
            self.report_mistake(
                "this frame has over 1,000 layers, or over 128 million pixels in them. \
                 The rest are left out. Use fewer or smaller layers.",
            );
            return layer;
        }

        let outer = self.enter(self.surface.layer(), viewport);
        layer.area = self.visible();
        draw(self);
        layer.target = Some(self.leave(outer));
        layer
    }

    /// The view of a layer that covers `area`. `None` if that is less than a pixel, or not finite.
    fn layer_viewport(&self, area: Rect) -> Option<Viewport> {
        // With whole pixels, a layer that is shown in place is as sharp as what is drawn directly.
        let corner = self.viewport.to_pixels(area.min).round();
        let size = (area.size() * self.viewport.scale).round();
        if !corner.is_finite() || !size.is_finite() || size.min_element() < 1.0 {
            return None;
        }
        let max_side = MAX_SIDE.max(self.viewport.pixels.max_element());
        let shrink = (max_side.min(self.max_side as f32) / size.max_element()).min(1.0);
        Some(Viewport {
            center: self.viewport.to_world(corner + size / 2.0),
            scale: self.viewport.scale * shrink,
            pixels: (size * shrink).round().max(Vec2::ONE),
        })
    }

    /// Draws a layer of this frame. Unless it is moved, it lies on the area that it was made of.
    pub fn picture(&mut self, layer: Layer) -> Picture<'_> {
        Picture {
            target: self.target_of(layer),
            at: layer.area.center(),
            size: layer.area.size(),
            angle: 0.0,
            color: Color::WHITE,
            additive: false,
            pixelated: self.surface.snaps_to_pixels,
            canvas: self,
        }
    }

    /// A layer's texture. One that was kept from another frame is reported.
    fn target_of(&mut self, layer: Layer) -> Option<Target> {
        if layer.frame_id != self.frame_id {
            self.report_mistake(
                "a layer lasts for only one frame. Call `canvas.layer` in each frame that uses it.",
            );
            return None;
        }
        layer.target
    }

    /// Adds a quad that shows all of `target`, with no shading.
    pub(super) fn add_plain_picture(
        &mut self,
        target: Target,
        quad: Quad,
        pixelated: bool,
        color: [u8; 4],
    ) {
        let fill = Fill::Custom(Inputs {
            pixelated,
            ..Inputs::reading(Stock::Textured, target)
        });
        self.mesh.add_quad(fill, quad, WHOLE_UV, color);
    }
}

/// A layer about to be drawn. See [`Canvas::picture`].
#[derive(Debug)]
pub struct Picture<'a> {
    canvas: &'a mut Canvas,
    /// `None` if there is nothing to draw.
    target: Option<Target>,
    at: Vec2,
    /// Negative along an axis that is mirrored.
    size: Vec2,
    angle: f32,
    color: Color,
    additive: bool,
    pixelated: bool,
}

impl Picture<'_> {
    /// Puts its middle at `at`.
    pub fn at(mut self, at: Vec2) -> Self {
        self.at = at;
        self
    }

    /// Multiplies its size.
    pub fn scale(self, scale: f32) -> Self {
        self.stretch(Vec2::splat(scale))
    }

    /// Multiplies its width and its height. A negative factor mirrors it.
    pub fn stretch(mut self, factors: Vec2) -> Self {
        self.size *= factors;
        self
    }

    /// Turns it about its middle.
    pub fn rotate(mut self, angle: f32) -> Self {
        self.angle += angle;
        self
    }

    /// Tints it, and fades it by the colour's alpha.
    pub fn color(mut self, color: Color) -> Self {
        self.color = self.color * color;
        self
    }

    /// Fades it as a whole, so that its parts do not show through each other.
    pub fn alpha(self, alpha: f32) -> Self {
        self.color(Color::WHITE.alpha(alpha))
    }

    /// Adds its light to what lies beneath, if `additive`.
    pub fn additive(mut self, additive: bool) -> Self {
        self.additive = additive;
        self
    }

    /// Keeps its pixels square when it is enlarged.
    pub fn pixelated(mut self) -> Self {
        self.pixelated = true;
        self
    }

    /// Shows it only where `mask` is opaque. The mask stays on the area that it was made of, even
    /// if the picture is moved. A picture has one mask, so this replaces any other.
    #[doc(alias = "stencil")]
    pub fn mask(mut self, mask: Layer) -> Self {
        if !self.set_mask(mask, MaskMode::KeepInside) {
            self.target = None;
        }
        self
    }

    /// Hides it where `mask` is opaque: the opposite of [`mask`](Self::mask).
    pub fn cut_out(mut self, mask: Layer) -> Self {
        self.set_mask(mask, MaskMode::KeepOutside);
        self
    }

    /// Returns false if the mask has no pixels.
    fn set_mask(&mut self, mask: Layer, mode: MaskMode) -> bool {
        let Some(target) = self.canvas.target_of(mask) else {
            return false;
        };
        let area = self.canvas.viewport.rect_to_pixels(mask.area);
        self.canvas.shading().mask = Some(Mask { target, area, mode });
        true
    }

    /// See [`Sprite::shader`](crate::Sprite::shader).
    pub fn shader<const N: usize>(self, name: &str, numbers: [f32; N]) -> Self {
        self.canvas.shade_with(name, numbers);
        self
    }

    /// See [`Sprite::flash`](crate::Sprite::flash).
    pub fn flash(self, start: impl Into<Option<Seconds>>, color: Color) -> Self {
        self.canvas.shade_with_flash(start.into(), color);
        self
    }

    /// Draws a line of `width` around all that is in it.
    pub fn outline(self, width: f32, color: Color) -> Self {
        self.canvas.shade_with_outline(width, color);
        self
    }
}

impl Drop for Picture<'_> {
    fn drop(&mut self) {
        let canvas = &mut *self.canvas;
        let mut shading = canvas.shading.take();
        let Some(target) = self.target else {
            return;
        };
        let size = self.size * canvas.viewport.scale;
        let mut quad = Quad::turned(canvas.viewport.to_pixels(self.at), size, self.angle);
        if canvas.surface.snaps_to_pixels && self.angle == 0.0 {
            quad.corner = snap(quad.corner);
        }

        let color = self.color.alpha(canvas.opacity);
        let margin = shading.as_ref().map_or(0.0, Shading::outline_width);
        let bounds = quad.bounds().grown(margin);
        if color.a <= 0.0 || size.x * size.y == 0.0 || !canvas.viewport.shows(bounds) {
            return;
        }

        // Only `shaded.wgsl` can smooth a slanted edge, since a layer has no transparent border.
        if self.angle != 0.0 && shading.is_none() {
            shading = Some(Shading::default());
        }
        let Some(shading) = shading else {
            let color = premultiplied(color, self.additive);
            canvas.add_plain_picture(target, quad, self.pixelated, color);
            return;
        };
        let subject = Subject {
            quad,
            image: Image::Target(target),
            uv: WHOLE_UV,
            beyond: Beyond::nothing(self.pixelated),
            pixelated: self.pixelated,
            additive: self.additive,
        };
        canvas.add_shaded(subject, &shading, color);
    }
}
