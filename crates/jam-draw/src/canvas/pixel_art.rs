//! Drawing at a fixed low resolution, and enlarging that by a whole number.

use super::Canvas;
use super::mesh::Quad;
use super::surface::OuterSurface;
use super::viewport::Viewport;
use crate::{Camera, Color, Rect};
use glam::{UVec2, Vec2};

/// Where an image of a low resolution lies in a window.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Upscale {
    resolution: Vec2,
    window: Vec2,
}

impl Upscale {
    /// Both sizes are in pixels.
    pub fn new(resolution: UVec2, window: UVec2) -> Self {
        Self {
            resolution: resolution.max(UVec2::ONE).as_vec2(),
            window: window.max(UVec2::ONE).as_vec2(),
        }
    }

    /// The largest whole number at which the image fits. If even 1 does not, it is shrunk to fit.
    pub(super) fn scale(self) -> f32 {
        let fit = (self.window / self.resolution).min_element();
        if fit < 1.0 { fit } else { fit.floor() }
    }

    /// The pixels of the window that the image covers.
    pub(super) fn area(self) -> Rect {
        let size = self.resolution * self.scale();
        let corner = ((self.window - size) / 2.0).floor().max(Vec2::ZERO);
        Rect::new(corner, corner + size)
    }

    /// Where a point of the window's screen space lies in the image's own screen space.
    pub fn to_image(self, point: Vec2) -> Vec2 {
        let in_window = Viewport::new(&Camera::SCREEN, self.window).to_pixels(point);
        let in_image = (in_window - self.area().min) / self.scale();
        Viewport::new(&Camera::SCREEN, self.resolution).to_world(in_image)
    }
}

/// How far a frame has come with its pixel art.
#[derive(Clone, Copy)]
pub(super) enum PixelArt {
    Unused,
    Open {
        upscale: Upscale,
        window: OuterSurface,
    },
    Shown(Upscale),
}

impl Canvas {
    /// Draws what follows on an image of `resolution` pixels, which is then enlarged by a whole
    /// number and centred between black bars. Call it first in a frame. A game calls
    /// `Setup::pixel_art` instead, which also makes the pointer fit.
    ///
    /// The image is a small screen of its own, which cameras and anchors fit to. Cameras and sprites
    /// keep to its whole pixels, so nothing shimmers, and every sprite is
    /// [pixelated](crate::Sprite::pixelated).
    #[doc(alias("low_resolution", "integer_scaling", "letterbox"))]
    pub fn begin_pixel_art(&mut self, resolution: UVec2) {
        if !matches!(self.pixel_art, PixelArt::Unused) || self.surface.depth > 0 {
            self.report_mistake("pixel art can begin only once in a frame, and not in a layer.");
            return;
        }
        if resolution.min_element() == 0 || resolution.max_element() > self.max_side {
            self.report_mistake(&format!(
                "pixel art cannot be {} by {} pixels. Give each side from 1 to {}.",
                resolution.x, resolution.y, self.max_side
            ));
            return;
        }

        let upscale = Upscale::new(resolution, self.pixels());
        let safe_area = self.safe_area;
        let surface = self.surface.pixel_art();
        self.set_background(Color::BLACK);
        let viewport = Viewport::new(&Camera::SCREEN, resolution.as_vec2());
        let window = self.enter(surface, viewport);
        self.pixel_art = PixelArt::Open { upscale, window };

        let screen = self.visible();
        let inside = |corner| upscale.to_image(corner).clamp(screen.min, screen.max);
        self.safe_area = safe_area.map(|area| Rect::new(inside(area.min), inside(area.max)));
    }

    /// Shows the pixel art. What follows is drawn over it at the window's own resolution, in the
    /// window's screen space: for sharp text, scanlines or a smooth glow. The background is then
    /// the colour of the bars.
    ///
    /// Widgets and the end of the frame call this by themselves. It does nothing in a layer, or if
    /// no pixel art is being drawn.
    pub fn end_pixel_art(&mut self) {
        let PixelArt::Open { upscale, window } = self.pixel_art else {
            return;
        };
        if self.surface.depth > 1 {
            return;
        }
        // A widget fades with the opacity that the game has set for it.
        let opacity = self.opacity;
        let image = self.leave(window);
        self.pixel_art = PixelArt::Shown(upscale);
        self.opacity = opacity;
        self.set_camera(&Camera::SCREEN);

        let is_enlarged = upscale.scale() >= 1.0;
        let quad = Quad::upright(upscale.area());
        self.add_plain_picture(image, quad, is_enlarged, [u8::MAX; 4]);
    }

    /// Where the pixel art lies, if it has been shown on the surface that is being drawn on.
    pub(super) fn shown_pixel_art(&self) -> Option<Upscale> {
        match self.pixel_art {
            PixelArt::Shown(upscale) if self.surface.depth == 0 => Some(upscale),
            _ => None,
        }
    }
}
