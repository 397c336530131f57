//! Breaking a paragraph's glyphs into lines.

use super::{Break, Glyph, direction};

/// Puts a paragraph's glyphs on lines, as many on each as fit, and appends the lines' widths. An
/// empty paragraph takes one line.
pub(super) fn break_into_lines(paragraph: &mut [Glyph], max_width: f32, widths: &mut Vec<f32>) {
    let mut start = 0;
    loop {
        let end = start + first_line_length(&paragraph[start..], max_width);
        let width = place_on_line(&mut paragraph[start..end], widths.len());
        widths.push(width);
        if end == paragraph.len() {
            return;
        }
        start = end;
    }
}

/// How many of `glyphs` go on the first line. At least one letter does, if there is any.
fn first_line_length(glyphs: &[Glyph], max_width: f32) -> usize {
    let mut width = 0.0;
    let mut last_break = None;
    // Where to cut a word that is too long for any line.
    let mut last_letter = None;
    for (index, glyph) in glyphs.iter().enumerate() {
        if index > 0 && glyph.break_before != Break::Never {
            last_letter = Some(index);
        }
        if glyph.is_space {
            // A space may hang over the end of the line, since it shows nothing.
            last_break = Some(index + 1);
        } else if index > 0 && glyph.break_before == Break::Allowed {
            last_break = Some(index);
        }

        width += glyph.advance;
        let fits = width <= max_width;
        if !fits && let Some(length) = last_break.or(last_letter) {
            return length;
        }
    }
    glyphs.len()
}

/// Sets `glyphs` side by side on line number `line`. Returns its width without trailing spaces.
fn place_on_line(glyphs: &mut [Glyph], line: usize) -> f32 {
    for glyph in glyphs.iter_mut() {
        glyph.line = line;
    }
    let last_shown = glyphs.iter().rposition(|glyph| !glyph.is_space);
    let shown = &mut glyphs[..last_shown.map_or(0, |index| index + 1)];
    direction::reorder(shown);

    let mut pen_x = 0.0;
    for glyph in shown {
        glyph.offset.x += pen_x;
        pen_x += glyph.advance;
    }
    pen_x
}
