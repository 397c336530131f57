//! Drawing text.

use super::glyph_cache::{GlyphKey, GlyphRaster};
use super::mesh::{Fill, Quad, premultiplied};
use super::text_layout::Glyph;
use super::viewport::Viewport;
use super::{AuditedText, Canvas};
use crate::atlas::TEXEL;
use crate::{Anchor, Camera, Color, Place, Rect};
use glam::{Vec2, vec2};
use std::fmt::Display;

const DEFAULT_SIZE: f32 = 32.0;
/// How far anchored text stays from the screen's edges.
const SCREEN_MARGIN: f32 = 28.0;

// These three are shares of the text's size.

/// From one baseline to the next.
const LINE_HEIGHT: f32 = 1.3;
/// How much wider and taller than the text its backdrop is.
const BACKDROP_PADDING: Vec2 = vec2(1.2, 0.9);
/// The radius of the backdrop's corners.
const BACKDROP_RADIUS: f32 = 0.45;

/// Text of fewer pixels than this is small: scaling would blur it, so it is fitted to the pixels.
const SMALL_TEXT: f32 = 40.0;
/// Large text is rasterised at this many sizes for each doubling, and scaled down from the next.
const SIZES_PER_OCTAVE: f32 = 4.0;
/// Text of more pixels than this is scaled up, to save room in the atlas.
const MAX_RASTER_SIZE: f32 = 400.0;

/// A border around each letter.
#[derive(Clone, Copy, Debug)]
struct Outline {
    width: f32,
    color: Color,
}

/// Text about to be drawn. See [`Canvas::text`].
#[derive(Debug)]
pub struct Text<'a> {
    /// Its `text_layout` has the string.
    canvas: &'a mut Canvas,
    /// The canvas's, or screen space for text that is anchored to the screen.
    viewport: Viewport,
    at: Vec2,
    align: Anchor,
    /// An index into the art's fonts.
    font: usize,
    size: f32,
    wrap_width: f32,
    fit_width: f32,
    angle: f32,
    color: Color,
    outline: Option<Outline>,
    backdrop: Option<Color>,
    /// False once it has been drawn or measured.
    draws_on_drop: bool,
}

impl Canvas {
    /// Draws text, white and of size 32 unless told otherwise. `format_args!` spares it a `String`.
    pub fn text(&mut self, place: impl Into<Place>, text: impl Display) -> Text<'_> {
        self.text_layout.set_text(text);
        match place.into() {
            Place::Point(at) => {
                let viewport = self.viewport;
                Text::new(self, viewport, at, Anchor::Center)
            }
            Place::Screen(anchor) => {
                let pixels = self.viewport.pixels;
                let viewport = Viewport::new(&Camera::SCREEN, pixels);
                let safe_area = self.safe_area.unwrap_or(Camera::SCREEN.visible(pixels));
                let inside_margins = safe_area.grown(-SCREEN_MARGIN);
                Text::new(self, viewport, anchor.of(inside_margins), anchor)
            }
        }
    }
}

impl<'a> Text<'a> {
    fn new(canvas: &'a mut Canvas, viewport: Viewport, at: Vec2, align: Anchor) -> Self {
        Self {
            canvas,
            viewport,
            at,
            align,
            font: 0,
            size: DEFAULT_SIZE,
            wrap_width: f32::INFINITY,
            fit_width: f32::INFINITY,
            angle: 0.0,
            color: Color::WHITE,
            outline: None,
            backdrop: None,
            draws_on_drop: true,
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
        let canvas = &mut *self.canvas;
        if let Some(index) = canvas.art.font_index(name) {
            self.font = index;
        } else if canvas.first_error.is_none() {
            canvas.first_error = Some(canvas.art.unknown_font(name));
        }
        self
    }

    /// Says which point of the text lies at its place. The top is that of the capitals, and the
    /// bottom is the last baseline.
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
        self.wrap_width = width;
        self
    }

    /// Shrinks it if it is wider than `width`.
    pub fn fit(mut self, width: f32) -> Self {
        self.fit_width = width;
        self
    }

    /// Turns it about its place.
    pub fn rotate(mut self, angle: f32) -> Self {
        self.angle += angle;
        self
    }

    /// Puts a border of `width` around each letter.
    pub fn outline(mut self, width: f32, color: Color) -> Self {
        self.outline = Some(Outline { width, color });
        self
    }

    /// Puts a rounded plate behind it.
    pub fn backdrop(mut self, color: Color) -> Self {
        self.backdrop = Some(color);
        self
    }

    /// Draws it, and returns the area that its letters take, so that something can be put beside
    /// it.
    pub fn draw(mut self) -> Rect {
        self.draws_on_drop = false;
        self.paint()
    }

    /// Returns the area that it would take, and draws nothing.
    pub fn measure(mut self) -> Rect {
        self.draws_on_drop = false;
        self.lay_out()
    }
}

impl Drop for Text<'_> {
    fn drop(&mut self) {
        if self.draws_on_drop {
            self.paint();
        }
    }
}

impl Text<'_> {
    /// Lays the text out and draws it. Returns the area that it takes before it is rotated.
    fn paint(&mut self) -> Rect {
        let area = self.lay_out();
        if !self.is_visible(area) {
            return area;
        }
        if let Some(color) = self.backdrop {
            self.paint_backdrop(area, color);
        }

        if self.canvas.audited_text.is_some() {
            self.audit(area);
            return area;
        }

        // All outlines go first, so that none covers a neighbouring letter.
        let raster_size = raster_size(self.size_in_pixels());
        if let Some(outline) = self.outline {
            // The stroke is centred on the letter's edge, so only half of it shows.
            let stroke_width = 2.0 * outline.width / self.size * raster_size;
            let stroke_width = stroke_width.clamp(1.0, raster_size).round() as u32;
            self.paint_glyphs(area, raster_size, Some(stroke_width), outline.color);
        }
        self.paint_glyphs(area, raster_size, None, self.color);
        area
    }

    /// Breaks the text into lines, and shrinks it if it must fit. Returns the area that it takes.
    fn lay_out(&mut self) -> Rect {
        // The layout's lengths are shares of the text's size.
        let font = self.canvas.art.font(self.font);
        let layout = &mut self.canvas.text_layout;
        layout.lay_out(font, self.wrap_width / self.size);
        let width = layout.width();
        let further_lines = layout.line_widths.len().saturating_sub(1);
        let height = font.cap_height + LINE_HEIGHT * further_lines as f32;

        self.size = self.size.min(self.fit_width / width).max(0.0);
        self.align.rect(self.at, vec2(width, height) * self.size)
    }

    /// Lists the text that was laid out in `area`, in place of drawing its letters.
    fn audit(&mut self, area: Rect) {
        let opacity = self.canvas.opacity;
        let text = AuditedText {
            text: self.canvas.text_layout.text().to_owned(),
            area: self.viewport.rect_to_pixels(area),
            size: self.size_in_pixels(),
            color: self.color,
            outline: self.outline.map(|outline| outline.color),
            opacity,
        };
        if let Some(texts) = &mut self.canvas.audited_text {
            texts.push(text);
        }
    }

    fn size_in_pixels(&self) -> f32 {
        self.size * self.viewport.scale
    }

    /// Whether any of the text that was laid out in `area` may show.
    fn is_visible(&self, area: Rect) -> bool {
        if self.size_in_pixels() < 1.0 || self.canvas.opacity == 0.0 {
            return false;
        }
        // Descenders, outlines and the backdrop stick out of the area, and rotation moves it.
        let mut margin = self.size_in_pixels();
        if self.angle != 0.0 {
            margin += area.size().length() * self.viewport.scale;
        }
        let on_screen = self.viewport.rect_to_pixels(area);
        self.viewport.shows(on_screen.grown(margin))
    }

    fn paint_backdrop(&mut self, area: Rect, color: Color) {
        let size = area.size() + BACKDROP_PADDING * self.size;
        // A shape is drawn under the canvas's viewport, which may not be the text's.
        let canvas_viewport = self.canvas.viewport;
        self.canvas.viewport = self.viewport;
        self.canvas
            .rect(Rect::centered(area.center(), size))
            .rounded(BACKDROP_RADIUS * self.size)
            .color(color);
        self.canvas.viewport = canvas_viewport;
    }

    /// Adds a quad for each glyph. With a `stroke_width`, it draws their outlines instead.
    fn paint_glyphs(
        &mut self,
        area: Rect,
        raster_size: f32,
        stroke_width: Option<u32>,
        color: Color,
    ) {
        let color = premultiplied(color.alpha(self.canvas.opacity), false);
        let rotation = Vec2::from_angle(self.angle);
        let zoom = self.size_in_pixels() / raster_size;

        for index in 0..self.canvas.text_layout.glyphs.len() {
            let glyph = self.canvas.text_layout.glyphs[index];
            let origin = self.glyph_origin(glyph, area, rotation);
            let key = GlyphKey {
                font: self.font,
                glyph: glyph.id,
                size: raster_size as u32,
                stroke_width,
            };
            let canvas = &mut *self.canvas;
            let font = canvas.art.font(self.font);
            let cached = canvas.glyph_cache.get(&mut canvas.atlas, font, key);
            let Some(GlyphRaster { region, bounds }) = cached else {
                continue;
            };

            // Half of the transparent border is taken in, which anti-aliases the edges.
            let bounds = bounds.grown(0.5);
            let uv = region.uv.grown(0.5 * TEXEL);
            let quad = Quad {
                corner: origin + rotation.rotate(bounds.min * zoom),
                across: rotation * bounds.size().x * zoom,
                down: rotation.perp() * bounds.size().y * zoom,
            };
            let fill = Fill::Textured {
                page: region.page,
                pixelated: false,
            };
            canvas.mesh.add_quad(fill, quad, uv, color);
        }
    }

    /// The pixel on the baseline at which `glyph` starts.
    fn glyph_origin(&self, glyph: Glyph, area: Rect, rotation: Vec2) -> Vec2 {
        // In shares of the size, from the top left corner of the area.
        let line_width = self.canvas.text_layout.line_widths[glyph.line];
        let spare_width = area.size().x / self.size - line_width;
        let indent = spare_width * self.align.fraction().x;
        let cap_height = self.canvas.art.font(self.font).cap_height;
        let baseline = cap_height + LINE_HEIGHT * glyph.line as f32;

        let from_corner = (vec2(indent, baseline) + glyph.offset) * self.size;
        let from_pivot = rotation.rotate(area.min - self.at + from_corner);
        let mut origin = self.viewport.to_pixels(self.at + from_pivot);
        // Small text is sharper with its baseline between two rows of pixels.
        if self.angle == 0.0 && self.size_in_pixels() < SMALL_TEXT {
            origin.y = origin.y.round();
        }
        origin
    }
}

/// The whole size to rasterise glyphs at, for text of `pixels`. Large text has few sizes, so that
/// text that grows smoothly does not fill the atlas.
fn raster_size(pixels: f32) -> f32 {
    if pixels < SMALL_TEXT {
        return pixels.round();
    }
    let step = (pixels.min(MAX_RASTER_SIZE).log2() * SIZES_PER_OCTAVE).ceil();
    (step / SIZES_PER_OCTAVE).exp2().round()
}
