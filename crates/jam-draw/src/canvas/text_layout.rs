//! Turning a string into glyphs, and breaking them into lines.
//!
//! All lengths here are in ems, that is, shares of the text's size.

use crate::art::Font;
use glam::{Vec2, vec2};
use std::fmt::{Display, Write};
use swash::shape::ShapeContext;

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    /// Its number in the font.
    pub id: u16,
    /// From the start of its line's baseline. Y points down.
    pub offset: Vec2,
    /// The number of its line, from 0.
    pub line: usize,
    /// How far it moves the next glyph to the right.
    advance: f32,
    is_space: bool,
}

/// One text at a time. Its memory is used again for the next.
#[derive(Default)]
pub(super) struct TextLayout {
    text: String,
    pub glyphs: Vec<Glyph>,
    /// The width of each line, without the spaces at its end.
    pub line_widths: Vec<f32>,
    shape_context: ShapeContext,
}

impl TextLayout {
    /// Sets the text that [`lay_out`](Self::lay_out) works on.
    pub fn set_text(&mut self, text: impl Display) {
        self.text.clear();
        // Only a faulty `Display` can fail. What it wrote until then is drawn.
        let _ = write!(self.text, "{text}");
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Fills `glyphs` and `line_widths`. Lines end at each newline, and where they would get wider
    /// than `max_width`.
    pub fn lay_out(&mut self, font: &Font, max_width: f32) {
        self.glyphs.clear();
        self.line_widths.clear();
        for paragraph in self.text.lines() {
            let start = self.glyphs.len();
            shape(&mut self.shape_context, font, paragraph, &mut self.glyphs);
            break_into_lines(&mut self.glyphs[start..], max_width, &mut self.line_widths);
        }
    }

    /// The width of the widest line.
    pub fn width(&self) -> f32 {
        let mut widest = 0.0;
        for &width in &self.line_widths {
            widest = f32::max(widest, width);
        }
        widest
    }
}

/// Appends the glyphs of `paragraph`, with the font's kerning and ligatures. They are not on a line
/// yet: each offset is from the glyph's own place, and is zero except for marks such as accents.
fn shape(context: &mut ShapeContext, font: &Font, paragraph: &str, glyphs: &mut Vec<Glyph>) {
    let mut shaper = context.builder(font.face()).size(1.0).build();
    shaper.add_str(paragraph);
    shaper.shape_with(|cluster| {
        for glyph in cluster.glyphs {
            glyphs.push(Glyph {
                id: glyph.id,
                // In a font, y points up.
                offset: vec2(glyph.x, -glyph.y),
                line: 0,
                advance: glyph.advance,
                is_space: cluster.info.is_whitespace(),
            });
        }
    });
}

/// Puts a paragraph's glyphs on lines, as many on each as fit, and appends the lines' widths. An
/// empty paragraph takes one line.
fn break_into_lines(paragraph: &mut [Glyph], max_width: f32, line_widths: &mut Vec<f32>) {
    let mut start = 0;
    loop {
        let end = start + first_line_length(&paragraph[start..], max_width);
        let width = place_on_line(&mut paragraph[start..end], line_widths.len());
        line_widths.push(width);
        if end == paragraph.len() {
            return;
        }
        start = end;
    }
}

/// How many of `glyphs` go on the first line. At least one does, if there is any.
fn first_line_length(glyphs: &[Glyph], max_width: f32) -> usize {
    let mut width = 0.0;
    let mut last_space = None;
    for (index, glyph) in glyphs.iter().enumerate() {
        // A space may hang over the end of the line, since it shows nothing.
        if glyph.is_space {
            last_space = Some(index);
        }
        width += glyph.advance;
        let fits = width <= max_width;
        if !fits {
            return match last_space {
                Some(space) => space + 1,
                // The word is too long for any line, so it is cut.
                None => index.max(1),
            };
        }
    }
    glyphs.len()
}

/// Sets `glyphs` side by side on line number `line`. Returns its width without trailing spaces.
fn place_on_line(glyphs: &mut [Glyph], line: usize) -> f32 {
    let mut pen_x = 0.0;
    let mut width = 0.0;
    for glyph in glyphs {
        glyph.line = line;
        glyph.offset.x += pen_x;
        pen_x += glyph.advance;
        if !glyph.is_space {
            width = pen_x;
        }
    }
    width
}
