//! Drawing sprites.

use super::mesh::premultiplied;
use super::{Canvas, Fill};
use crate::art::{Cell, Picture, unknown};
use crate::gpu::atlas::{MAX_SIDE, Placed, TEXEL};
use crate::{Color, Rect};
use glam::{UVec2, Vec2, Vec2Swizzles, uvec2, vec2};

/// One cell of a picture, at one of the scales that are half an octave apart.
#[derive(Clone, Copy)]
pub(super) struct Raster {
    cell: Cell,
    step: i32,
    placed: Placed,
}

/// A sprite about to be drawn. See [`Canvas::sprite`].
#[derive(Debug)]
pub struct Sprite<'a> {
    canvas: &'a mut Canvas,
    picture: Option<usize>,
    at: Vec2,
    scale: Vec2,
    angle: f32,
    cell: Cell,
    color: Color,
    additive: bool,
    pixelated: bool,
}

impl Canvas {
    /// Draws a sprite with its pivot at `at`, one unit for each pixel of its file. An unknown name draws a pink box
    /// and is reported, with the nearest name.
    pub fn sprite(&mut self, name: &str, at: Vec2) -> Sprite<'_> {
        let picture = self.art.names.get(name).copied();
        if picture.is_none() {
            self.mistake
                .get_or_insert_with(|| unknown("sprite", name, self.art.sprite_names()));
            self.rect(Rect::centered(at, Vec2::splat(24.0 / self.lens.scale)))
                .color(Color::hex(0xff00ff));
        }
        let (scale, cell, color) = (Vec2::ONE, Cell::WHOLE, Color::WHITE);
        Sprite {
            canvas: self,
            picture,
            at,
            scale,
            angle: 0.0,
            cell,
            color,
            additive: false,
            pixelated: false,
        }
    }

    /// The atlas's copy of a cell that is drawn at `zoom` pixels for each of its units.
    fn raster(&mut self, index: usize, cell: Cell, zoom: f32) -> Option<Placed> {
        let picture = &self.art.pictures[index].1;
        let size = picture.bounds(cell).size();
        let zoom = zoom.max(6.0 / size.max_element());
        let step = match picture {
            Picture::Vector(_) => {
                (2.0 * zoom.min(MAX_SIDE as f32 / size.max_element()).log2() - 0.1).ceil() as i32
            }
            // Halved for as long as it stays at least as fine as the screen, and until it fits a page.
            Picture::Bitmap(_) => {
                2 * zoom
                    .log2()
                    .ceil()
                    .min((MAX_SIDE as f32 / size.max_element()).log2().floor())
                    .min(0.0) as i32
            }
        };
        if let Some(raster) = self.rasters[index]
            .iter()
            .find(|raster| raster.step == step && raster.cell == cell)
        {
            return Some(raster.placed);
        }
        let bitmap = match picture {
            Picture::Vector(vector) => {
                let pixels = (size * (step as f32 / 2.0).exp2()).ceil().as_uvec2();
                vector.rasterise(cell, pixels.clamp(UVec2::ONE, UVec2::splat(MAX_SIDE)))?
            }
            Picture::Bitmap(bitmap) => bitmap.reduced(cell, 1 << (-step / 2)),
        };
        let placed = self.atlas.insert(&bitmap)?;
        self.rasters[index].push(Raster { cell, step, placed });
        Some(placed)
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

    /// Takes the picture for a grid of frames, and shows number `index`, counted row by row and wrapping round.
    pub fn frame(mut self, index: u32, columns: u32, rows: u32) -> Self {
        let grid = uvec2(columns, rows).max(UVec2::ONE);
        self.cell = Cell {
            place: uvec2(index, index / grid.x) % grid,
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
        let (canvas, Some(index)) = (&mut *self.canvas, self.picture) else {
            return;
        };
        let (color, bounds) = (
            self.color.alpha(canvas.opacity),
            canvas.art.pictures[index].1.bounds(self.cell),
        );
        let (pivot, zoom) = (canvas.lens.pixel(self.at), self.scale * canvas.lens.scale);
        let turn = if self.angle == 0.0 {
            Vec2::X
        } else {
            Vec2::from(<[f32; 2]>::from(self.angle.sin_cos())).yx()
        };
        let mut corner = pivot + turn.rotate(bounds.min * zoom);
        let mut edges = [
            turn * bounds.size().x * zoom.x,
            turn.perp() * bounds.size().y * zoom.y,
        ];
        let area = Rect::centered(
            corner + (edges[0] + edges[1]) / 2.0,
            edges[0].abs() + edges[1].abs(),
        );
        if color.a <= 0.0 || zoom.x * zoom.y == 0.0 || !canvas.lens.shows(area) {
            return;
        }
        let Some(Placed { page, uv }) = canvas.raster(index, self.cell, zoom.abs().max_element())
        else {
            return;
        };
        // A smooth sprite takes in half of its transparent border, which anti-aliases its edges.
        let margin = if self.pixelated { -0.01 } else { 0.5 } * TEXEL;
        if !self.pixelated {
            let [across, down] = [
                edges[0] * margin / uv.size().x,
                edges[1] * margin / uv.size().y,
            ];
            (corner, edges) = (
                corner - across - down,
                [edges[0] + 2.0 * across, edges[1] + 2.0 * down],
            );
        }
        let fill = Fill::Textured {
            page,
            pixelated: self.pixelated,
        };
        canvas.mesh.quad(
            fill,
            corner,
            edges,
            uv.grown(margin),
            premultiplied(color, self.additive),
        );
    }
}
