//! Drawing a panel of any size from a small sprite.
//!
//! Two cuts each way divide the sprite into nine. The corners keep their size, and the sides and
//! the middle fill the rest.

use super::mesh::{Fill, Quad, premultiplied};
use super::{Canvas, seams};
use crate::art::Cell;
use crate::{Art, ArtError, Color, Rect};
use glam::{Vec2, vec2};
use std::ops::Range;

/// A middle of fewer pixels than this is stretched even if it should be repeated. That bounds the
/// number of quads.
const MIN_REPEAT_PIXELS: f32 = 2.0;

/// A panel about to be drawn. See [`Canvas::nine_slice`].
#[derive(Debug)]
pub struct NineSlice<'a> {
    canvas: &'a mut Canvas,
    name: &'a str,
    area: Rect,
    /// The widths of the left and the top border, in the sprite's pixels. `None` is a third.
    first_borders: Option<Vec2>,
    /// The same for the right and the bottom.
    last_borders: Option<Vec2>,
    scale: f32,
    color: Color,
    pixelated: bool,
    tiled: bool,
}

impl Canvas {
    /// Fills `area` with a panel that is made of a sprite. The outer third of the sprite on each
    /// side is its border, which keeps its width, unless [told otherwise](NineSlice::border).
    #[doc(alias = "nine_patch", alias = "panel")]
    pub fn nine_slice<'a>(&'a mut self, name: &'a str, area: Rect) -> NineSlice<'a> {
        NineSlice {
            name,
            area,
            first_borders: None,
            last_borders: None,
            scale: 1.0,
            color: Color::WHITE,
            pixelated: self.surface.snaps_to_pixels,
            tiled: false,
            canvas: self,
        }
    }
}

impl NineSlice<'_> {
    /// Says how many of the sprite's pixels on each side are its border.
    pub fn border(self, width: f32) -> Self {
        self.borders(width, width, width, width)
    }

    /// The same, for a border that differs from side to side.
    pub fn borders(mut self, left: f32, top: f32, right: f32, bottom: f32) -> Self {
        self.first_borders = Some(vec2(left, top));
        self.last_borders = Some(vec2(right, bottom));
        self
    }

    /// Multiplies the size of the sprite's pixels, and so of the border. The area stays as it is.
    pub fn scale(mut self, scale: f32) -> Self {
        self.scale *= scale;
        self
    }

    /// Tints it, and fades it by the colour's alpha.
    pub fn color(mut self, color: Color) -> Self {
        self.color = self.color * color;
        self
    }

    /// Keeps its pixels square, for pixel art.
    pub fn pixelated(mut self) -> Self {
        self.pixelated = true;
        self
    }

    /// Repeats the sides and the middle instead of stretching them, for a pattern.
    pub fn tiled(mut self) -> Self {
        self.tiled = true;
        self
    }
}

impl Drop for NineSlice<'_> {
    fn drop(&mut self) {
        let Some(sprite) = self.canvas.art.sprite_index(self.name) else {
            let middle = self.area.center();
            self.canvas
                .report_unknown(self.name, middle, Art::unknown_sprite);
            return;
        };
        let size = self.canvas.art.sprite(sprite).bounds(Cell::WHOLE).size();
        let third = (size / 3.0).floor();
        let first = self.first_borders.unwrap_or(third);
        let last = self.last_borders.unwrap_or(third);
        let leaves_middle = (first + last).cmplt(size).all();
        if !leaves_middle || first.min(last).min_element() < 0.0 {
            return self.report_borders(size);
        }

        let viewport = self.canvas.viewport;
        let target = viewport.rect_to_pixels(self.area);
        // In a panel that is smaller than its corners, they shrink to fit.
        let zoom_that_fits = (target.size() / (first + last)).min_element();
        let zoom = (self.scale * viewport.scale).min(zoom_that_fits);
        let is_visible = self.scale > 0.0 && zoom > 0.0 && viewport.shows(target);
        if !is_visible {
            return;
        }

        let cuts = Cuts {
            in_sprite: [Vec2::ZERO, first, size - last, size],
            on_screen: [
                target.min,
                target.min + first * zoom,
                target.max - last * zoom,
                target.max,
            ],
            repeats_at: self.tiled.then_some(zoom),
            screen_size: viewport.pixels,
        };
        for row in 0..3 {
            for column in 0..3 {
                self.draw_slice(sprite, &cuts, column, row, zoom);
            }
        }
    }
}

impl NineSlice<'_> {
    fn draw_slice(&mut self, sprite: usize, cuts: &Cuts, column: usize, row: usize, zoom: f32) {
        let canvas = &mut *self.canvas;
        let start = vec2(cuts.in_sprite[column].x, cuts.in_sprite[row].y);
        let end = vec2(cuts.in_sprite[column + 1].x, cuts.in_sprite[row + 1].y);
        if (end - start).min_element() <= 0.0 {
            return;
        }
        let Some(region) = canvas.part_region(sprite, Rect::new(start, end), zoom) else {
            return;
        };
        let fill = Fill::Textured {
            page: region.page,
            pixelated: self.pixelated,
        };
        let color = premultiplied(self.color.alpha(canvas.opacity), false);

        for down in cuts.spans(Y_AXIS, row) {
            for across in cuts.spans(X_AXIS, column) {
                let corner = seams::snap(vec2(across.pixels.start, down.pixels.start));
                let size = seams::snap(vec2(across.pixels.end, down.pixels.end)) - corner;
                let quad = Quad {
                    corner,
                    across: size.with_y(0.0),
                    down: size.with_x(0.0),
                };
                let uv_size = region.uv.size() * vec2(across.share, down.share);
                let uv = Rect::new(region.uv.min, region.uv.min + uv_size);
                canvas.mesh.add_quad(fill, quad, uv, color);
            }
        }
    }

    #[cold]
    fn report_borders(&mut self, size: Vec2) {
        self.canvas.first_error.get_or_insert_with(|| {
            ArtError(format!(
                "the borders of the panel {:?} must be 0 or more, and leave a middle in its {}×{} \
                 pixels.",
                self.name, size.x, size.y
            ))
        });
    }
}

const X_AXIS: usize = 0;
const Y_AXIS: usize = 1;

/// The four lines each way that bound the slices.
struct Cuts {
    in_sprite: [Vec2; 4],
    /// In pixels.
    on_screen: [Vec2; 4],
    /// The pixels for each of the sprite's, if slices are repeated.
    repeats_at: Option<f32>,
    screen_size: Vec2,
}

/// One copy of a slice, along one axis.
struct Span {
    pixels: Range<f32>,
    /// How much of the slice it shows. The last copy is cut short.
    share: f32,
}

impl Cuts {
    /// The copies of slice number `slice` along `axis` that are on screen.
    fn spans(&self, axis: usize, slice: usize) -> impl Iterator<Item = Span> {
        const MIDDLE: usize = 1;
        let start = self.on_screen[slice][axis];
        let end = self.on_screen[slice + 1][axis];
        let in_sprite = self.in_sprite[slice + 1][axis] - self.in_sprite[slice][axis];
        let repeat_length = self.repeats_at.map(|zoom| in_sprite * zoom);
        let repeat_length =
            repeat_length.filter(|&length| slice == MIDDLE && length >= MIN_REPEAT_PIXELS);

        let copies = match repeat_length {
            Some(length) => {
                let visible_length = end.min(self.screen_size[axis]) - start;
                (-start / length) as u32..(visible_length / length).ceil() as u32
            }
            None => 0..1,
        };
        copies.map(move |copy| match repeat_length {
            Some(length) => {
                let from = start + length * copy as f32;
                let to = end.min(start + length * (copy + 1) as f32);
                Span {
                    pixels: from..to,
                    share: (to - from) / length,
                }
            }
            None => Span {
                pixels: start..end,
                share: 1.0,
            },
        })
    }
}
