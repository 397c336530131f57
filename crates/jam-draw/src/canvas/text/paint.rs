//! Putting a text's glyphs in the frame.

use super::Text;
use crate::atlas::TEXEL;
use crate::canvas::AuditedText;
use crate::canvas::glyph_cache::{GlyphKey, GlyphRaster};
use crate::canvas::mesh::{Fill, Quad, premultiplied};
use crate::canvas::text_layout::Glyph;
use crate::{Color, Rect};
use glam::{Vec2, vec2};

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

const COLOR_FONT_WARNING: &str = "a letter comes from a colour font, and only outlines can be drawn. \
    Use a font in one colour, or a sprite.";

impl Text<'_> {
    /// Lays the text out and draws it. Returns the area that it takes before it is rotated.
    pub(super) fn paint(&mut self) -> Rect {
        let area = self.lay_out();
        if !self.is_visible(area) {
            return area;
        }
        let canvas = &mut *self.canvas;
        canvas.text_layout.report_faults(&mut canvas.warnings);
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
    pub(super) fn lay_out(&mut self) -> Rect {
        // The layout's lengths are shares of the text's size.
        let font = self.canvas.art.font(self.font);
        let layout = &mut self.canvas.text_layout;
        layout.lay_out(
            self.canvas.art.fonts(),
            self.font,
            self.wrap_width / self.size,
        );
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
        let color = color.alpha(self.canvas.opacity);
        let plain_color = premultiplied(color, false);
        let rotation = Vec2::from_angle(self.angle);
        let zoom = self.size_in_pixels() / raster_size;

        for index in 0..self.canvas.text_layout.glyphs.len() {
            let glyph = self.canvas.text_layout.glyphs[index];
            let origin = self.glyph_origin(glyph, area, rotation);
            let key = GlyphKey {
                font: glyph.font,
                glyph: glyph.id,
                size: raster_size as u32,
                stroke_width,
            };
            let canvas = &mut *self.canvas;
            let font = canvas.art.font(glyph.font);
            let cached = canvas.glyph_cache.get(&mut canvas.atlas, font, key);
            let Some(GlyphRaster { region, bounds }) = cached else {
                if !glyph.is_space && font.is_in_color() {
                    canvas.warnings.add(COLOR_FONT_WARNING);
                }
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
            let color = match glyph.color {
                Some(own) if stroke_width.is_none() => premultiplied(own.alpha(color.a), false),
                _ => plain_color,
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
