//! Drawing sprites. [`sprite_quad`](super::sprite_quad) turns them into quads.
//!
//! A frame may have 100,000 sprites, so the builder's methods are inlined into the game.

use super::Canvas;
use super::sprite_quad::Pose;
use crate::art::Cell;
use crate::{Art, ArtError, Color, Rect};
use glam::{UVec2, Vec2, uvec2, vec2};
use jam_clock::Seconds;

/// The side of the box that stands in for an unknown sprite, in pixels.
const PLACEHOLDER_SIZE: f32 = 24.0;
const PLACEHOLDER_COLOR: Color = Color::hex(0xff00ff);

/// A sprite about to be drawn. See [`Canvas::sprite`].
#[derive(Debug)]
pub struct Sprite<'a> {
    canvas: &'a mut Canvas,
    /// An index into the art's sprites, or `None` if the name is unknown.
    index: Option<usize>,
    pose: Pose,
}

impl Canvas {
    /// Draws a sprite with its pivot at `at`, one unit for each pixel of its file. An unknown name
    /// draws a pink box and is reported, with the nearest name.
    #[inline]
    pub fn sprite(&mut self, name: &str, at: Vec2) -> Sprite<'_> {
        let index = self.recent_names.sprite_index(&self.art, name);
        if index.is_none() {
            self.report_unknown(name, at, Art::unknown_sprite);
        }
        self.sprite_of(index, at)
    }

    /// The builder for an index into the art's sprites. With `None` it draws nothing.
    #[inline]
    pub(super) fn sprite_of(&mut self, index: Option<usize>, at: Vec2) -> Sprite<'_> {
        let pose = Pose {
            at,
            scale: Vec2::ONE,
            angle: 0.0,
            cell: Cell::WHOLE,
            color: Color::WHITE,
            additive: false,
            pixelated: self.surface.snaps_to_pixels,
        };
        Sprite {
            canvas: self,
            index,
            pose,
        }
    }

    /// Notes the error, and draws a box where the sprite should be.
    #[cold]
    pub(super) fn report_unknown(
        &mut self,
        name: &str,
        at: Vec2,
        error: fn(&Art, &str) -> ArtError,
    ) {
        if self.first_error.is_none() {
            self.first_error = Some(error(&self.art, name));
        }
        let size = Vec2::splat(PLACEHOLDER_SIZE / self.viewport.scale);
        self.rect(Rect::centered(at, size)).color(PLACEHOLDER_COLOR);
    }
}

impl Sprite<'_> {
    /// Multiplies its size.
    #[inline]
    pub fn scale(self, scale: f32) -> Self {
        self.stretch(Vec2::splat(scale))
    }

    /// Multiplies its width and its height. A negative factor mirrors it.
    #[inline]
    pub fn stretch(mut self, factors: Vec2) -> Self {
        self.pose.scale *= factors;
        self
    }

    /// Mirrors it left to right, if `flip`.
    #[inline]
    pub fn flip(self, flip: bool) -> Self {
        self.stretch(vec2(if flip { -1.0 } else { 1.0 }, 1.0))
    }

    /// Turns it about its pivot.
    #[inline]
    pub fn rotate(mut self, angle: f32) -> Self {
        self.pose.angle += angle;
        self
    }

    /// Tints it, and fades it by the colour's alpha.
    #[inline]
    pub fn color(mut self, color: Color) -> Self {
        self.pose.color = self.pose.color * color;
        self
    }

    /// Fades it.
    #[inline]
    pub fn alpha(self, alpha: f32) -> Self {
        self.color(Color::WHITE.alpha(alpha))
    }

    /// Adds its light to what lies beneath, if `additive`.
    #[inline]
    pub fn additive(mut self, additive: bool) -> Self {
        self.pose.additive = additive;
        self
    }

    /// Treats the image as a grid of frames, and shows number `index`, counted row by row and
    /// wrapping round.
    #[inline]
    pub fn frame(mut self, index: u32, columns: u32, rows: u32) -> Self {
        let grid = uvec2(columns, rows).max(UVec2::ONE);
        let column = index % grid.x;
        let row = index / grid.x % grid.y;
        self.pose.cell = Cell {
            position: uvec2(column, row),
            grid,
        };
        self
    }

    /// Keeps its pixels square and its edges hard, for pixel art and tiles.
    #[inline]
    pub fn pixelated(mut self) -> Self {
        self.pose.pixelated = true;
        self
    }

    /// Colours it with the shader called `name`, which gets up to eight `numbers`.
    ///
    /// A shader is a `.wgsl` file among the assets that defines `fn shade(pixel: Pixel) -> vec4f`. It
    /// returns an sRGB colour with straight alpha. Fades are applied to that afterwards.
    #[doc = concat!("```wgsl\n", include_str!("../shaders/pixel.wgsl"), "```")]
    #[doc(alias("material", "wgsl"))]
    pub fn shader<const N: usize>(self, name: &str, numbers: [f32; N]) -> Self {
        self.canvas.shade_with(name, numbers);
        self
    }

    /// Turns it all `color` at the game time `start`, and fades back over a fifth of a second. With
    /// `None`, or at any other time, it does nothing.
    ///
    /// A player who has chosen reduced motion sees at most three flashes a second, in all.
    #[doc(alias("hit", "blink"))]
    pub fn flash(self, start: impl Into<Option<Seconds>>, color: Color) -> Self {
        self.canvas.shade_with_flash(start.into(), color);
        self
    }

    /// Draws a line of `width` around its opaque parts. Up to about 12 pixels wide it has no gaps.
    pub fn outline(self, width: f32, color: Color) -> Self {
        self.canvas.shade_with_outline(width, color);
        self
    }
}

impl Drop for Sprite<'_> {
    #[inline]
    fn drop(&mut self) {
        match self.index {
            Some(index) => self.canvas.add_sprite(index, &self.pose),
            None => self.canvas.shading = None,
        }
    }
}
