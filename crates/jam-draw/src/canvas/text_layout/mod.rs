//! Turning a string into glyphs on lines. Each step has a file:
//!
//! 1. [`markup`] takes the tags out, and notes the styles that they give.
//! 2. [`letters`] finds each character's script, and where a line may break.
//! 3. [`direction`] finds which way each runs, and [`fallback`] which font has it.
//! 4. [`shaping`] turns each run of like letters into glyphs.
//! 5. [`lines`] breaks those into lines, and puts each line in the order in which it is seen.
//!
//! All lengths here are in ems, that is, shares of the text's size.

#[cfg(feature = "complex-scripts")]
mod complex;
mod direction;
mod fallback;
mod letters;
mod lines;
mod markup;
mod shaping;

use super::warnings::Warnings;
use crate::Color;
use crate::art::Fonts;
use direction::Directions;
use glam::Vec2;
use letters::Letter;
use markup::Markup;
use shaping::Shaper;
use std::fmt::Display;

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    /// An index into the art's fonts.
    pub font: usize,
    /// Its number in that font.
    pub id: u16,
    /// A tag's colour, which goes before the text's.
    pub color: Option<Color>,
    /// From the start of its line's baseline. Y points down.
    pub offset: Vec2,
    /// The number of its line, from 0.
    pub line: usize,
    pub is_space: bool,
    /// How far it moves the next glyph to the right.
    advance: f32,
    /// Its letter's [level](Letter::level).
    level: u8,
    break_before: Break,
}

impl Glyph {
    /// Glyph number `id` for `letter`, with no place or width yet.
    fn of(letter: Letter, id: u16) -> Self {
        const NO_BREAK_SPACES: [char; 3] = ['\u{a0}', '\u{2007}', '\u{202f}'];
        let character = letter.character;
        Self {
            font: letter.font,
            id,
            color: letter.color,
            offset: Vec2::ZERO,
            line: 0,
            is_space: character.is_whitespace() && !NO_BREAK_SPACES.contains(&character),
            advance: 0.0,
            level: letter.level,
            break_before: Break::Never,
        }
    }
}

/// Whether a line may start at a glyph.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Break {
    /// It belongs to the glyph before, as an accent does.
    Never,
    /// Only if a word is too long for any line.
    IfForced,
    Allowed,
}

impl Break {
    /// For the first glyph of `letter`.
    fn before(letter: Letter) -> Self {
        match letter.may_start_line {
            true => Self::Allowed,
            false => Self::IfForced,
        }
    }
}

/// One text at a time. Its memory is used again for the next.
#[derive(Default)]
pub(super) struct TextLayout {
    pub markup: Markup,
    pub glyphs: Vec<Glyph>,
    /// The width of each line, without the spaces at its end.
    pub line_widths: Vec<f32>,
    /// The paragraph that is being laid out.
    letters: Vec<Letter>,
    directions: Directions,
    shaper: Shaper,
}

impl TextLayout {
    /// Sets the text that [`lay_out`](Self::lay_out) works on. It has no tags yet.
    pub fn set_text(&mut self, text: impl Display) {
        self.markup.set_source(text);
    }

    /// The text that was laid out, without its tags.
    pub fn text(&self) -> &str {
        self.markup.text()
    }

    /// Adds a warning for whatever in it cannot be shown as it should be.
    pub fn report_faults(&self, warnings: &mut Warnings) {
        warnings.add_missing_glyphs(&self.shaper.missing);
        if self.shaper.has_unshaped_run {
            warnings.add(shaping::UNSHAPED_WARNING);
        }
    }

    /// Fills `glyphs` and `line_widths`, in font number `font` as far as that goes. Lines end at
    /// each newline, and where they would get wider than `max_width`.
    pub fn lay_out(&mut self, fonts: &Fonts, font: usize, max_width: f32) {
        self.glyphs.clear();
        self.line_widths.clear();
        self.shaper.missing.clear();
        self.shaper.has_unshaped_run = false;
        self.markup.parse();

        let mut offset = 0;
        for with_newline in self.markup.text().split_inclusive('\n') {
            let paragraph = with_newline.lines().next().unwrap_or_default();
            let style_at = |index| self.markup.style_at(offset + index);
            letters::read(paragraph, font, style_at, &mut self.letters);
            offset += with_newline.len();
            // Most text is ASCII, which is Latin and runs left to right.
            if !paragraph.is_ascii() {
                letters::find_scripts(&mut self.letters);
                letters::find_breaks(&mut self.letters);
                self.directions.resolve(paragraph, &mut self.letters);
            }
            fallback::choose_fonts(fonts, &mut self.letters);

            let start = self.glyphs.len();
            self.shaper.shape(fonts, &self.letters, &mut self.glyphs);
            lines::break_into_lines(&mut self.glyphs[start..], max_width, &mut self.line_widths);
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
