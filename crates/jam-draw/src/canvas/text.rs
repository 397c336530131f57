//! Drawing text.

use super::mesh::premultiplied;
use super::{Canvas, Fill, Lens};
use crate::art::unknown;
use crate::gpu::atlas::TEXEL;
use crate::{Anchor, Camera, Color, Place, Rect};
use glam::{Vec2, vec2};
use std::fmt::{Display, Write};

/// From one baseline to the next, as a share of the size.
const LEADING: f32 = 1.3;
/// How far anchored text stays from the screen's edges.
const MARGIN: f32 = 28.0;

/// Text about to be drawn. See [`Canvas::text`].
#[derive(Debug)]
pub struct Text<'a> {
    canvas: &'a mut Canvas,
    lens: Lens,
    at: Vec2,
    align: Anchor,
    font: usize,
    size: f32,
    wrap: f32,
    fit: f32,
    angle: f32,
    color: Color,
    outline: Option<(f32, Color)>,
    backdrop: Option<Color>,
    is_done: bool,
}

impl Canvas {
    /// Draws text, white and of size 32 unless told otherwise. `format_args!` spares it a `String`.
    pub fn text(&mut self, place: impl Into<Place>, text: impl Display) -> Text<'_> {
        self.glyphs.text.clear();
        let _ = write!(self.glyphs.text, "{text}");
        let (lens, at, align) = match place.into() {
            Place::Point(at) => (self.lens, at, Anchor::Center),
            Place::Screen(anchor) => {
                let pixels = self.lens.pixels;
                (
                    Lens::new(&Camera::SCREEN, pixels),
                    anchor.of(Camera::SCREEN.visible(pixels).grown(-MARGIN)),
                    anchor,
                )
            }
        };
        let (wrap, fit, color) = (f32::INFINITY, f32::INFINITY, Color::WHITE);
        Text {
            canvas: self,
            lens,
            at,
            align,
            font: 0,
            size: 32.0,
            wrap,
            fit,
            angle: 0.0,
            color,
            outline: None,
            backdrop: None,
            is_done: false,
        }
    }
}

impl Text<'_> {
    /// Sets the size of the font's em.
    pub fn size(mut self, size: f32) -> Self {
        self.size = size;
        self
    }

    /// Sets the colour.
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// Uses a font by its file's name without the ending, or the built-in `bold` or `black`.
    pub fn font(mut self, name: &str) -> Self {
        let Canvas { art, mistake, .. } = &mut *self.canvas;
        match art.fonts.iter().position(|(other, _)| other == name) {
            Some(index) => self.font = index,
            None => drop(mistake.get_or_insert_with(|| {
                unknown(
                    "font",
                    name,
                    art.fonts.iter().map(|(name, _)| name.as_str()),
                )
            })),
        }
        self
    }

    /// Says which point of the text lies at its place. The top is that of the capitals, and the bottom is the last
    /// baseline.
    pub fn align(mut self, anchor: Anchor) -> Self {
        self.align = anchor;
        self
    }

    /// Moves it from its place.
    pub fn offset(mut self, offset: Vec2) -> Self {
        self.at += offset;
        self
    }

    /// Breaks lines so that none is wider than `width`.
    pub fn wrap(mut self, width: f32) -> Self {
        self.wrap = width;
        self
    }

    /// Shrinks it if it is wider than `width`.
    pub fn fit(mut self, width: f32) -> Self {
        self.fit = width;
        self
    }

    /// Turns it about its place.
    pub fn rotate(mut self, angle: f32) -> Self {
        self.angle += angle;
        self
    }

    /// Puts a border of `width` around each letter.
    pub fn outline(mut self, width: f32, color: Color) -> Self {
        self.outline = Some((width, color));
        self
    }

    /// Puts a rounded plate behind it.
    pub fn backdrop(mut self, color: Color) -> Self {
        self.backdrop = Some(color);
        self
    }

    /// Draws it, and returns the area that its letters take, so that something can be put beside it.
    pub fn draw(mut self) -> Rect {
        self.paint()
    }

    /// Returns the area that it would take, and draws nothing.
    pub fn measure(mut self) -> Rect {
        self.lay_out()
    }

    fn lay_out(&mut self) -> Rect {
        self.is_done = true;
        let (font, glyphs) = (&self.canvas.art.fonts[self.font].1, &mut self.canvas.glyphs);
        let width = glyphs.lay_out(font, self.wrap / self.size);
        self.size = self.size.min(self.fit / width).max(0.0);
        let height = font.cap_height + LEADING * glyphs.line_widths.len().saturating_sub(1) as f32;
        self.align.rect(self.at, vec2(width, height) * self.size)
    }

    fn paint(&mut self) -> Rect {
        let (area, lens) = (self.lay_out(), self.lens);
        let (canvas, pixels) = (&mut *self.canvas, self.size * lens.scale);
        let reach = pixels
            + if self.angle == 0.0 {
                0.0
            } else {
                area.size().length() * lens.scale
            };
        let is_shown =
            lens.shows(Rect::new(lens.pixel(area.min), lens.pixel(area.max)).grown(reach));
        if !is_shown || pixels < 1.0 || canvas.opacity == 0.0 {
            return area;
        }
        if let Some(color) = self.backdrop {
            let outer = std::mem::replace(&mut canvas.lens, lens);
            canvas
                .rect(Rect::centered(
                    area.center(),
                    area.size() + vec2(1.2, 0.9) * self.size,
                ))
                .rounded(0.45 * self.size)
                .color(color);
            canvas.lens = outer;
        }

        // Small text is rasterised at its nearest whole size, and large text at sizes a quarter octave apart.
        let raster = if pixels < 40.0 {
            pixels.round()
        } else {
            ((pixels.min(400.0).log2() * 4.0).ceil() / 4.0)
                .exp2()
                .round()
        };
        let (font, turn, zoom) = (
            &canvas.art.fonts[self.font].1,
            Vec2::from_angle(self.angle),
            pixels / raster,
        );
        let border = self.outline.map(|(width, color)| {
            (
                (2.0 * width / self.size * raster)
                    .clamp(1.0, raster)
                    .round() as u32,
                color,
            )
        });
        for (outline, color) in border.into_iter().chain([(0, self.color)]) {
            let color = premultiplied(color.alpha(canvas.opacity), false);
            for index in 0..canvas.glyphs.laid_out.len() {
                let glyph = canvas.glyphs.laid_out[index];
                let indent = (area.size().x / self.size - canvas.glyphs.line_widths[glyph.line])
                    * self.align.share().x;
                let in_text = (vec2(indent, font.cap_height + LEADING * glyph.line as f32)
                    + glyph.offset)
                    * self.size;
                let mut origin = lens.pixel(self.at + turn.rotate(area.min - self.at + in_text));
                if self.angle == 0.0 && pixels < 40.0 {
                    origin.y = origin.y.round();
                }
                if let Some((placed, bounds)) = canvas.glyphs.place(
                    &mut canvas.atlas,
                    font,
                    (self.font, glyph.id, raster as u32, outline),
                ) {
                    let (fill, bounds) = (
                        Fill::Textured {
                            page: placed.page,
                            pixelated: false,
                        },
                        bounds.grown(0.5),
                    );
                    let edges = [
                        turn * bounds.size().x * zoom,
                        turn.perp() * bounds.size().y * zoom,
                    ];
                    canvas.mesh.quad(
                        fill,
                        origin + turn.rotate(bounds.min * zoom),
                        edges,
                        placed.uv.grown(0.5 * TEXEL),
                        color,
                    );
                }
            }
        }
        area
    }
}

impl Drop for Text<'_> {
    fn drop(&mut self) {
        if !self.is_done {
            self.paint();
        }
    }
}
