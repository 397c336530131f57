//! Turning letters into glyphs, with the font's kerning, ligatures and joined forms. swash does it.

use super::letters::{Letter, tokens};
use super::{Break, Glyph};
use crate::art::{Font, Fonts};
use glam::vec2;
use swash::shape::cluster::GlyphCluster;
use swash::shape::{Direction, ShapeContext};
use swash::text::cluster::{CharCluster, Parser};
use swash::text::{Block, Category, Codepoint, Script};

pub(super) const UNSHAPED_WARNING: &str = "some text is in a script such as Devanagari, Tamil or \
    Khmer, which needs the feature \"complex-scripts\". Add `features = [\"complex-scripts\"]` to \
    the line for jam-engine in Cargo.toml.";

#[derive(Default)]
pub(super) struct Shaper {
    context: ShapeContext,
    #[cfg(feature = "complex-scripts")]
    complex: super::complex::ComplexShaper,
    /// The characters for which a font has had only its box.
    pub missing: Vec<char>,
    /// Whether letters of a complex script have been left as they were typed.
    pub has_unshaped_run: bool,
}

impl Shaper {
    /// Appends the glyphs of a paragraph's `letters`, in the order of reading. They are not on a
    /// line yet: each offset is from the glyph's own place, and is zero except for marks such as
    /// accents.
    pub fn shape(&mut self, fonts: &Fonts, letters: &[Letter], glyphs: &mut Vec<Glyph>) {
        for run in letters.chunk_by(is_same_run) {
            let font = &fonts[run[0].font];
            let start = glyphs.len();
            self.shape_run(font, run, glyphs);
            let is_box = |glyph: &Glyph| glyph.id == Font::MISSING_GLYPH;
            if glyphs[start..].iter().any(is_box) {
                self.note_missing(font, run);
            }
        }
    }

    fn shape_run(&mut self, font: &Font, run: &[Letter], glyphs: &mut Vec<Glyph>) {
        let mut script = run[0].script;
        if script.is_complex() {
            #[cfg(feature = "complex-scripts")]
            if self.complex.shape(font, run, glyphs).is_some() {
                return;
            }
            // swash's rules for these scripts can swap one letter for another, or panic.
            script = Script::Latin;
            self.has_unshaped_run |= !cfg!(feature = "complex-scripts");
        }
        let direction = match run[0].is_right_to_left() {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        };
        let builder = self.context.builder(font.face()).size(1.0);
        let mut shaper = builder.script(script).direction(direction).build();

        let charmap = font.charmap();
        let mut parser = Parser::new(script, tokens(run));
        let mut cluster = CharCluster::new();
        while parser.next(&mut cluster) {
            cluster.map(|character| charmap.map(character));
            shaper.add_cluster(&cluster);
        }

        shaper.shape_with(|cluster| {
            add_cluster(cluster, run[cluster.source.start as usize], glyphs);
        });
    }

    /// Notes the characters of `run` that `font` lacks, but for those that never show.
    fn note_missing(&mut self, font: &Font, run: &[Letter]) {
        for letter in run {
            let character = letter.character;
            let is_invisible = character.category() == Category::Format
                || character.block() == Block::VariationSelectors;
            if !font.has(character) && !is_invisible {
                self.missing.push(character);
            }
        }
    }
}

/// Whether two neighbours are shaped together. A new colour parts them, so that no ligature spans
/// two colours, except in a script whose letters have to stay joined.
fn is_same_run(letter: &Letter, next: &Letter) -> bool {
    letter.font == next.font
        && letter.script == next.script
        && letter.level == next.level
        && (letter.color == next.color || letter.script.is_joined() || letter.script.is_complex())
}

/// Appends the glyphs of one letter and its marks, or of a ligature that starts with `letter`.
fn add_cluster(cluster: &GlyphCluster, letter: Letter, glyphs: &mut Vec<Glyph>) {
    let start = glyphs.len();
    for shaped in cluster.glyphs {
        let mut glyph = Glyph::of(letter, shaped.id);
        // In a font, y points up.
        glyph.offset = vec2(shaped.x, -shaped.y);
        // Some fonts give a mark a width, which it has only when it stands alone.
        if !shaped.info.is_mark() {
            glyph.advance = shaped.advance;
        }
        glyphs.push(glyph);
    }

    let added = &mut glyphs[start..];
    if letter.is_right_to_left() {
        // swash places a mark as if it came after its base, from left to right. The line will be
        // reversed, so each base and its marks are reversed once more.
        for base_and_marks in added.chunk_by_mut(|_, next| next.advance == 0.0) {
            base_and_marks.reverse();
        }
    }
    if let Some(first) = added.first_mut() {
        first.break_before = Break::before(letter);
    }
}
