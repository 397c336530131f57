//! Drawing sprites.

use super::large_sprite::{LargeSprite, needs_pieces};
use super::mesh::{Fill, Quad, premultiplied};
use super::sprite_cache::Edge;
use super::{Canvas, seams};
use crate::art::Cell;
use crate::atlas::TEXEL;
use crate::{Art, ArtError, Color, Rect};
use glam::{UVec2, Vec2, uvec2, vec2};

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
            canvas: self,
            index,
            at,
            scale: Vec2::ONE,
            angle: 0.0,
            cell: Cell::WHOLE,
            color: Color::WHITE,
            additive: false,
            pixelated: false,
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
}

impl Drop for Sprite<'_> {
    fn drop(&mut self) {
        let Some(index) = self.index else {
            return;
        };
        let canvas = &mut *self.canvas;
        let source = canvas.art.sprite(index);
        let color = self.color.alpha(canvas.opacity);
        // Pixels for each of the sprite's units. Negative along an axis that is mirrored.
        let zoom = self.scale * canvas.viewport.scale;

        let bounds = source.bounds(self.cell);
        let rotation = rotation(self.angle);
        let mut quad = Quad {
            corner: canvas.viewport.to_pixels(self.at) + rotation.rotate(bounds.min * zoom),
            across: rotation * bounds.size().x * zoom.x,
            down: rotation.perp() * bounds.size().y * zoom.y,
        };
        let has_no_area = zoom.x * zoom.y == 0.0;
        if color.a <= 0.0 || has_no_area || !canvas.viewport.shows(quad.bounds()) {
            return;
        }

        let max_zoom = zoom.abs().max_element();
        let color = premultiplied(color, self.additive);
        if needs_pieces(source, bounds.size(), max_zoom) {
            return canvas.add_large_sprite(LargeSprite {
                index,
                cell: self.cell,
                quad,
                zoom: max_zoom,
                pixelated: self.pixelated,
                color,
            });
        }

        // It may be a tile, which has to meet its neighbours with no seam.
        let mut edge = Edge::Soft;
        if seams::is_upright(rotation) && source.may_be_tile() {
            edge = Edge::Hard;
            quad = seams::upright_quad(canvas.viewport, self.at, bounds, self.scale, rotation);
        }
        let Some(region) = canvas.cell_region(index, self.cell, max_zoom, edge) else {
            return;
        };
        let uv = if self.pixelated {
            region.uv.grown(PIXELATED_MARGIN)
        } else if edge == Edge::Hard {
            region.uv
        } else {
            quad = with_smooth_margin(quad, region.uv.size());
            region.uv.grown(SMOOTH_MARGIN)
        };
        let fill = Fill::Textured {
            page: region.page,
            pixelated: self.pixelated,
        };
        canvas.mesh.add_quad(fill, quad, uv, color);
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

/// Grows a quad that shows `uv_size` of the atlas to show [`SMOOTH_MARGIN`] more on every side.
fn with_smooth_margin(quad: Quad, uv_size: Vec2) -> Quad {
    let margin_across = quad.across * SMOOTH_MARGIN / uv_size.x;
    let margin_down = quad.down * SMOOTH_MARGIN / uv_size.y;
    Quad {
        corner: quad.corner - margin_across - margin_down,
        across: quad.across + 2.0 * margin_across,
        down: quad.down + 2.0 * margin_down,
    }
}
