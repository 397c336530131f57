//! Which way each letter runs, by Unicode's bidirectional algorithm (UAX #9). A paragraph runs the
//! way of its first letter.

use super::Glyph;
use super::letters::Letter;
use std::collections::HashMap;
use swash::text::Codepoint;
use unicode_bidi::{Level, ParagraphBidiInfo};

/// More paragraphs than this are not on screen at once, so all are then forgotten.
const MAX_REMEMBERED: usize = 512;

#[derive(Default)]
pub(super) struct Directions {
    /// The level of each byte of a paragraph. The algorithm allocates, which a steady frame may not.
    remembered: HashMap<String, Vec<Level>>,
}

impl Directions {
    /// Sets the levels of the `letters` of `paragraph`, and mirrors brackets that run right to left.
    pub fn resolve(&mut self, paragraph: &str, letters: &mut [Letter]) {
        let turns_round = |letter: &Letter| letter.character.bidi_class().needs_resolution();
        if !letters.iter().any(turns_round) {
            return;
        }
        if !self.remembered.contains_key(paragraph) {
            if self.remembered.len() >= MAX_REMEMBERED {
                self.remembered.clear();
            }
            let levels = ParagraphBidiInfo::new(paragraph, None).levels;
            self.remembered.insert(paragraph.to_owned(), levels);
        }

        let levels = &self.remembered[paragraph];
        for (letter, (offset, character)) in letters.iter_mut().zip(paragraph.char_indices()) {
            letter.level = levels[offset].number();
            if letter.is_right_to_left() {
                letter.character = character.mirror().unwrap_or(character);
            }
        }
    }
}

/// Puts a line's glyphs, which are in the order of reading, in order from left to right. This is
/// rule L2: for each level from the deepest down to 1, reverse every stretch that is that deep.
pub(super) fn reorder(line: &mut [Glyph]) {
    let deepest = line.iter().map(|glyph| glyph.level).max().unwrap_or(0);
    for level in (1..=deepest).rev() {
        let is_deep = |glyph: &Glyph| glyph.level >= level;
        for stretch in line.split_mut(|glyph| !is_deep(glyph)) {
            stretch.reverse();
        }
    }
}
