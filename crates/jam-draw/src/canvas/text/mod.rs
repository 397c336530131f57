//! Drawing text.

mod paint;

use super::Canvas;
use super::viewport::Viewport;
use crate::{Anchor, Camera, Color, Place, Rect};
use glam::Vec2;
use std::fmt::Display;

const DEFAULT_SIZE: f32 = 32.0;
/// How far anchored text stays from the screen's edges.
const SCREEN_MARGIN: f32 = 28.0;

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

    /// The index of a font. Reports the mistake if there is none of this name.
    fn find_font(&mut self, name: &str) -> Option<usize> {
        let index = self.art.font_index(name);
        if index.is_none() && self.first_error.is_none() {
            self.first_error = Some(self.art.unknown_font(name));
        }
        index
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

    /// Uses a font by its file's name without the ending, or the built-in `bold` or `black`. A
    /// letter that it lacks comes from the game's other fonts, or else from the built-in ones.
    pub fn font(mut self, name: &str) -> Self {
        self.font = self.canvas.find_font(name).unwrap_or(self.font);
        self
    }

    /// Colours the parts of the text that stand between `<tag>` and `</tag>`, and fades them by the
    /// text's own alpha. Tags can be nested. A name that has no colour or font is ordinary text.
    ///
    /// ```
    /// # use jam_draw::{Anchor, Canvas, Color};
    /// # fn draw(canvas: &mut Canvas) {
    /// canvas
    ///     .text(Anchor::Bottom, "Press <key>Space</key> to jump")
    ///     .tag_color("key", Color::GOLD)
    ///     .tag_font("key", "black");
    /// # }
    /// ```
    #[doc(alias = "span", alias = "rich_text", alias = "markup")]
    pub fn tag_color(self, tag: &str, color: Color) -> Self {
        self.canvas.text_layout.markup.style_of(tag).color = Some(color);
        self
    }

    /// The same for a [font](Self::font).
    pub fn tag_font(self, tag: &str, font: &str) -> Self {
        let font = self.canvas.find_font(font);
        self.canvas.text_layout.markup.style_of(tag).font = font;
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
