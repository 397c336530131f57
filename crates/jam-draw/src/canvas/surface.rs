//! What the canvas is drawing on: the frame, a layer, or the small image of pixel art.

use super::Canvas;
use super::fill::Target;
use super::mesh::{OpenPass, premultiplied};
use super::viewport::Viewport;
use crate::{Color, Rect};
use glam::Vec2;

const DEFAULT_BACKGROUND: Color = Color::NIGHT;

#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    background: Color,
    /// Whether the background's alpha counts as 1.
    is_opaque: bool,
    /// The pass that has the background, once effects have moved that to a texture.
    background_pass: Option<Target>,
    /// In whole pixels.
    pub clip: Option<Rect>,
    /// The lights before this one belong to the surfaces around it.
    pub first_light: usize,
    /// Whether cameras and sprites keep to whole pixels.
    pub snaps_to_pixels: bool,
    /// How many surfaces there are around it.
    pub depth: u32,
}

impl Surface {
    pub const FRAME: Self = Self {
        background: DEFAULT_BACKGROUND,
        is_opaque: true,
        background_pass: None,
        clip: None,
        first_light: 0,
        snaps_to_pixels: false,
        depth: 0,
    };

    /// A transparent surface within this one.
    pub fn layer(self) -> Self {
        Self {
            background: Color::TRANSPARENT,
            is_opaque: false,
            snaps_to_pixels: self.snaps_to_pixels,
            ..Self::FRAME
        }
    }

    /// Takes the place of this one, at a low resolution.
    pub fn pixel_art(self) -> Self {
        Self {
            background: self.background,
            snaps_to_pixels: true,
            ..Self::FRAME
        }
    }

    fn to_bytes(self, mut color: Color) -> [u8; 4] {
        if self.is_opaque {
            color.a = 1.0;
        }
        premultiplied(color, false)
    }
}

/// A surface that has been left for another, with the canvas's settings for it.
#[derive(Clone, Copy)]
pub(super) struct OuterSurface {
    surface: Surface,
    pass: OpenPass,
    viewport: Viewport,
    opacity: f32,
    safe_area: Option<Rect>,
}

impl Canvas {
    /// Sets the colour behind everything. In a [layer](Self::layer), it sets the layer's.
    pub fn set_background(&mut self, color: Color) {
        self.surface.background = color;
        if let Some(pass) = self.surface.background_pass {
            self.mesh.passes[pass].background = self.surface.to_bytes(color);
        }
    }

    /// Multiplies that colour by `tint`.
    pub(super) fn tint_background(&mut self, tint: Color) {
        self.set_background(self.surface.background * tint);
    }

    /// Draws only inside `area`, for as long as `draw` runs. Clips can be nested.
    ///
    /// `area` is under the current camera, and snaps to pixels. For any other shape, use a
    /// [mask](crate::Picture::mask).
    #[doc(alias("scissor", "clip"))]
    pub fn clipped(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        let before = self.surface;
        let limits = before.clip.unwrap_or(self.whole_surface());
        let area = self.viewport.rect_to_pixels(area);
        let clip = if area.min.is_finite() && area.max.is_finite() {
            Rect::new(
                area.min.round().clamp(limits.min, limits.max),
                area.max.round().clamp(limits.min, limits.max),
            )
        } else {
            Rect::new(Vec2::ZERO, Vec2::ZERO)
        };
        self.set_clip(Some(clip));
        draw(self);
        // If `draw` has ended the pixel art, the old clip was in other pixels.
        let is_same_surface = self.surface.depth == before.depth;
        self.set_clip(before.clip.filter(|_| is_same_surface));
    }

    pub(super) fn set_clip(&mut self, clip: Option<Rect>) {
        self.surface.clip = clip;
        self.mesh.add_clip(clip.unwrap_or(self.whole_surface()));
    }

    /// All the pixels of the surface.
    pub(super) fn whole_surface(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.viewport.pixels)
    }

    /// What the surface is cleared to before the runs that it has now, premultiplied.
    pub(crate) fn clear_color(&self) -> [u8; 4] {
        match self.surface.background_pass {
            None => self.surface.to_bytes(self.surface.background),
            Some(_) => self.surface.to_bytes(Color::TRANSPARENT),
        }
    }

    /// Moves all that is on the surface to a texture. That leaves it empty, and with no clip.
    pub(super) fn take_drawn(&mut self) -> Target {
        let target = self.mesh.cut_pass(self.clear_color());
        self.surface.background_pass.get_or_insert(target);
        self.surface.clip = None;
        target
    }

    /// Starts to draw on `surface`, through `viewport`.
    pub(super) fn enter(&mut self, surface: Surface, viewport: Viewport) -> OuterSurface {
        let outer = OuterSurface {
            surface: self.surface,
            pass: self.mesh.open_pass(viewport.pixels.as_uvec2()),
            viewport: self.viewport,
            opacity: self.opacity,
            safe_area: self.safe_area,
        };
        self.surface = Surface {
            first_light: self.lights.len(),
            depth: outer.surface.depth + 1,
            ..surface
        };
        self.viewport = viewport;
        self.opacity = 1.0;
        self.safe_area = None;
        outer
    }

    /// Goes back to `outer`. Returns the texture that has what was drawn meanwhile.
    pub(super) fn leave(&mut self, outer: OuterSurface) -> Target {
        self.drop_unused_lights();
        let target = self.take_drawn();
        self.mesh.resume(outer.pass);
        self.surface = outer.surface;
        self.viewport = outer.viewport;
        self.opacity = outer.opacity;
        self.safe_area = outer.safe_area;
        target
    }
}
