//! Drawing sprites.

use super::fill::Image;
use super::large_sprite::{LargeSprite, needs_pieces};
use super::mesh::{Fill, Quad, premultiplied};
use super::shading::{Beyond, Shading, Subject};
use super::sprite_cache::Edge;
use super::viewport::snap;
use super::{Canvas, seams};
use crate::art::Cell;
use crate::atlas::TEXEL;
use crate::{Art, ArtError, Color, Rect};
use glam::{UVec2, Vec2, uvec2, vec2};
use jam_clock::Seconds;

/// The side of the box that stands in for an unknown sprite, in pixels.
const PLACEHOLDER_SIZE: f32 = 24.0;
const PLACEHOLDER_COLOR: Color = Color::hex(0xff00ff);

/// A smooth sprite takes in half of its transparent border, which anti-aliases its edges.
const SMOOTH_MARGIN: f32 = 0.5 * TEXEL;
/// A pixelated sprite stays just inside its own texels, so that rounding never picks the border.
const PIXELATED_MARGIN: f32 = -0.01 * TEXEL;

/// A sprite about to be drawn. See [`Canvas::sprite`].
#[derive(Debug)]
pub struct Sprite<'a> {
    canvas: &'a mut Canvas,
    /// An index into the art's sprites, or `None` if the name is unknown.
    index: Option<usize>,
    at: Vec2,
    scale: Vec2,
    angle: f32,
    cell: Cell,
    color: Color,
    additive: bool,
    pixelated: bool,
}

impl Canvas {
    /// Draws a sprite with its pivot at `at`, one unit for each pixel of its file. An unknown name
    /// draws a pink box and is reported, with the nearest name.
    pub fn sprite(&mut self, name: &str, at: Vec2) -> Sprite<'_> {
        let index = self.art.sprite_index(name);
        if index.is_none() {
            self.report_unknown(name, at, Art::unknown_sprite);
        }
        self.sprite_of(index, at)
    }

    /// The builder for an index into the art's sprites. With `None` it draws nothing.
    pub(super) fn sprite_of(&mut self, index: Option<usize>, at: Vec2) -> Sprite<'_> {
        Sprite {
            index,
            at,
            scale: Vec2::ONE,
            angle: 0.0,
            cell: Cell::WHOLE,
            color: Color::WHITE,
            additive: false,
            pixelated: self.surface.snaps_to_pixels,
            canvas: self,
        }
    }

    /// Notes the error, and draws a box where the sprite should be.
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
    pub fn scale(self, scale: f32) -> Self {
        self.stretch(Vec2::splat(scale))
    }

    /// Multiplies its width and its height. A negative factor mirrors it.
    pub fn stretch(mut self, factors: Vec2) -> Self {
        self.scale *= factors;
        self
    }

    /// Mirrors it left to right, if `flip`.
    pub fn flip(self, flip: bool) -> Self {
        self.stretch(vec2(if flip { -1.0 } else { 1.0 }, 1.0))
    }

    /// Turns it about its pivot.
    pub fn rotate(mut self, angle: f32) -> Self {
        self.angle += angle;
        self
    }

    /// Tints it, and fades it by the colour's alpha.
    pub fn color(mut self, color: Color) -> Self {
        self.color = self.color * color;
        self
    }

    /// Fades it.
    pub fn alpha(self, alpha: f32) -> Self {
        self.color(Color::WHITE.alpha(alpha))
    }

    /// Adds its light to what lies beneath, if `additive`.
    pub fn additive(mut self, additive: bool) -> Self {
        self.additive = additive;
        self
    }

    /// Treats the image as a grid of frames, and shows number `index`, counted row by row and
    /// wrapping round.
    pub fn frame(mut self, index: u32, columns: u32, rows: u32) -> Self {
        let grid = uvec2(columns, rows).max(UVec2::ONE);
        let column = index % grid.x;
        let row = index / grid.x % grid.y;
        self.cell = Cell {
            position: uvec2(column, row),
            grid,
        };
        self
    }

    /// Keeps its pixels square and its edges hard, for pixel art and tiles.
    pub fn pixelated(mut self) -> Self {
        self.pixelated = true;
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
    fn drop(&mut self) {
        if let Some(shading) = self.canvas.shading {
            self.canvas.shading = None;
            self.draw_shaded(&shading);
        } else {
            self.draw_plain();
        }
    }
}

/// Where a sprite lies on the surface.
struct Placement {
    /// An index into the art's sprites.
    index: usize,
    quad: Quad,
    /// Pixels for each of its units, along the axis that has more.
    zoom: f32,
    /// Hard if it may be a tile, which has to meet its neighbours with no seam.
    edge: Edge,
    color: Color,
}

impl Sprite<'_> {
    /// `None` if nothing of it shows, even `margin` pixels beyond its edge.
    fn place(&self, margin: f32) -> Option<Placement> {
        let index = self.index?;
        let canvas = &*self.canvas;
        let source = canvas.art.sprite(index);
        let color = self.color.alpha(canvas.opacity);
        // Pixels for each of the sprite's units. Negative along an axis that is mirrored.
        let zoom = self.scale * canvas.viewport.scale;

        let bounds = source.bounds(self.cell);
        let rotation = rotation(self.angle);
        let pivot = canvas.viewport.to_pixels(self.at);
        let is_upright = seams::is_upright(rotation);
        let mut edge = Edge::Soft;
        let mut quad = Quad {
            corner: pivot + rotation.rotate(bounds.min * zoom),
            across: rotation * bounds.size().x * zoom.x,
            down: rotation.perp() * bounds.size().y * zoom.y,
        };
        if is_upright && source.may_be_tile() {
            edge = Edge::Hard;
            quad = seams::upright_quad(canvas.viewport, self.at, bounds, self.scale, rotation);
        }
        if canvas.surface.snaps_to_pixels {
            quad.corner = if is_upright {
                snap(quad.corner)
            } else {
                quad.corner + (snap(pivot) - pivot)
            };
        }

        let has_area = zoom.x * zoom.y != 0.0;
        let shows = color.a > 0.0 && has_area && canvas.viewport.shows(quad.bounds().grown(margin));
        shows.then_some(Placement {
            index,
            quad,
            zoom: zoom.abs().max_element(),
            edge,
            color,
        })
    }

    fn draw_plain(&mut self) {
        let Some(Placement {
            index,
            mut quad,
            zoom,
            edge,
            color,
        }) = self.place(0.0)
        else {
            return;
        };
        let canvas = &mut *self.canvas;
        let color = premultiplied(color, self.additive);
        let source = canvas.art.sprite(index);
        if needs_pieces(source, source.bounds(self.cell).size(), zoom) {
            return canvas.add_large_sprite(LargeSprite {
                index,
                cell: self.cell,
                quad,
                zoom,
                pixelated: self.pixelated,
                color,
            });
        }

        let Some(region) = canvas.cell_region(index, self.cell, zoom, edge) else {
            return;
        };
        let uv = if self.pixelated {
            region.uv.grown(PIXELATED_MARGIN)
        } else if edge == Edge::Hard {
            region.uv
        } else {
            quad = quad.grown(SMOOTH_MARGIN / region.uv.size());
            region.uv.grown(SMOOTH_MARGIN)
        };
        let fill = Fill::Textured {
            page: region.page,
            pixelated: self.pixelated,
        };
        canvas.mesh.add_quad(fill, quad, uv, color);
    }

    /// A shader can read any part of its sprite, so that is never cut into pieces. One that is too
    /// large for a page of the atlas is drawn coarser instead.
    fn draw_shaded(&mut self, shading: &Shading) {
        let Some(placed) = self.place(shading.outline_width()) else {
            return;
        };
        let canvas = &mut *self.canvas;
        let Some(region) = canvas.cell_region(placed.index, self.cell, placed.zoom, placed.edge)
        else {
            return;
        };
        let subject = Subject {
            quad: placed.quad,
            image: Image::Page(region.page),
            uv: region.uv,
            beyond: Beyond::nothing(self.pixelated || placed.edge == Edge::Hard),
            pixelated: self.pixelated,
            additive: self.additive,
        };
        canvas.add_shaded(subject, shading, placed.color);
    }
}

/// The unit vector at `angle`. This runs for every sprite, so it spares an upright one the sine,
/// and uses the platform's own `sin_cos` where `Vec2::from_angle` would use the portable one.
fn rotation(angle: f32) -> Vec2 {
    if angle == 0.0 {
        return Vec2::X;
    }
    let (sin, cos) = angle.sin_cos();
    vec2(cos, sin)
}
