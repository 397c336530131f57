//! The characters of a paragraph, with what shaping needs to know about each.

use super::markup::Style;
use crate::Color;
use swash::text::cluster::{Boundary, Token};
use swash::text::{Codepoint, Script};

#[derive(Clone, Copy)]
pub(super) struct Letter {
    pub character: char,
    /// An index into the art's fonts.
    pub font: usize,
    /// A tag's colour.
    pub color: Option<Color>,
    /// Its own script. A space, a digit or an accent has that of the letters around it.
    pub script: Script,
    /// How deep it lies in changes of direction. An odd level runs right to left.
    pub level: u8,
    /// Whether a line may start with it even though no space comes before it.
    pub may_start_line: bool,
}

impl Letter {
    pub fn is_right_to_left(&self) -> bool {
        self.level % 2 == 1
    }
}

/// The letters as swash takes them. An offset is an index into `letters`.
pub(super) fn tokens(letters: &[Letter]) -> impl Iterator<Item = Token> + Clone {
    letters.iter().enumerate().map(|(index, letter)| Token {
        ch: letter.character,
        offset: index as u32,
        len: 1,
        info: letter.character.into(),
        data: 0,
    })
}

/// Fills `letters` with those of `paragraph`, as if it were all Latin. `style_at` takes a byte
/// offset.
pub(super) fn read(
    paragraph: &str,
    font: usize,
    style_at: impl Fn(usize) -> Style,
    letters: &mut Vec<Letter>,
) {
    letters.clear();
    for (offset, character) in paragraph.char_indices() {
        let style = style_at(offset);
        letters.push(Letter {
            character,
            font: style.font.unwrap_or(font),
            color: style.color,
            script: Script::Latin,
            level: 0,
            may_start_line: false,
        });
    }
}

/// The script of a character that belongs to only one.
pub(super) fn own_script(character: char) -> Option<Script> {
    match character.script() {
        Script::Common | Script::Inherited | Script::Unknown => None,
        script => Some(script),
    }
}

/// Gives each letter its script, or else the last one before it, or else the first one after it.
pub(super) fn find_scripts(letters: &mut [Letter]) {
    let first = letters
        .iter()
        .find_map(|letter| own_script(letter.character));
    let mut script = first.unwrap_or(Script::Latin);
    for letter in letters {
        script = own_script(letter.character).unwrap_or(script);
        letter.script = script;
    }
}

/// Marks where Unicode's line breaking algorithm (UAX #14) allows a break in text without spaces.
/// It keeps a full stop or a closing bracket from starting a line.
pub(super) fn find_breaks(letters: &mut [Letter]) {
    // The analysis reads ahead in the letters while they are being marked.
    let letters = std::cell::Cell::from_mut(letters).as_slice_of_cells();
    let characters = letters.iter().map(|letter| letter.get().character);
    let mut previous = ' ';
    for (cell, (_, boundary)) in letters.iter().zip(swash::text::analyze(characters)) {
        let mut letter = cell.get();
        let is_unspaced =
            !is_written_with_spaces(previous) || !is_written_with_spaces(letter.character);
        letter.may_start_line = is_unspaced && boundary == Boundary::Line;
        previous = letter.character;
        cell.set(letter);
    }
}

/// Whether a character is from text that has spaces between its words. Such text breaks only there,
/// and not after a hyphen or a slash, which keeps `Wi-Fi` and `3/10` whole.
fn is_written_with_spaces(character: char) -> bool {
    const THAI_START: char = '\u{e00}';
    /// More Latin and Greek, then punctuation and symbols.
    const LATIN_EXTENDED_START: char = '\u{1e00}';
    const CJK_START: char = '\u{2e80}';
    const ZERO_WIDTH_SPACE: char = '\u{200b}';

    character != ZERO_WIDTH_SPACE
        && matches!(character, ..THAI_START | LATIN_EXTENDED_START..CJK_START)
}
