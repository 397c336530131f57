//! Finding a font for each letter that its own font lacks: first among the game's, then ours.

use super::letters::{Letter, own_script, tokens};
use crate::art::Fonts;
use swash::text::Script;
use swash::text::cluster::{CharCluster, Parser, Status};

/// Changes the font of each letter that needs another. One that no font has keeps its own.
pub(super) fn choose_fonts(fonts: &Fonts, letters: &mut [Letter]) {
    let is_covered = |letter: &Letter| fonts[letter.font].has(letter.character);
    if letters.iter().all(is_covered) {
        return;
    }

    let is_same_word = |letter: &Letter, next: &Letter| {
        letter.font == next.font && own_script(letter.character) == own_script(next.character)
    };
    for word in letters.chunk_by_mut(is_same_word) {
        choose_for_word(fonts, word);
    }

    let mut start = 0;
    while start < letters.len() {
        start += choose_for_cluster(fonts, &mut letters[start..]);
    }
}

/// Keeps a word in one font if it is joined, or Greek. Many Latin fonts have a few Greek letters,
/// such as π and Ω, and those would stand out in a word whose others come from a fallback.
fn choose_for_word(fonts: &Fonts, word: &mut [Letter]) {
    let script = own_script(word[0].character);
    if !script.is_some_and(|script| script == Script::Greek || script.is_joined()) {
        return;
    }
    let has_all = |&font: &usize| word.iter().all(|letter| fonts[font].has(letter.character));
    if let Some(font) = candidates(fonts, word[0].font).find(has_all) {
        for letter in word {
            letter.font = font;
        }
    }
}

/// Gives the first letter and its accents the font that has most of them. Returns how many letters
/// that is.
fn choose_for_cluster(fonts: &Fonts, letters: &mut [Letter]) -> usize {
    let mut cluster = CharCluster::new();
    Parser::new(Script::Latin, tokens(letters)).next(&mut cluster);
    let length = (cluster.range().end as usize).max(1);

    let base = letters[0];
    let mut best = base.font;
    for font in candidates(fonts, base.font).filter(|&font| fonts[font].has(base.character)) {
        // This also tries the letter and its accent as one character.
        match cluster.map(|character| fonts[font].glyph_id(character)) {
            Status::Complete => {
                best = font;
                break;
            }
            Status::Keep => best = font,
            Status::Discard => {}
        }
    }
    for letter in &mut letters[..length] {
        letter.font = best;
    }
    length
}

/// The fonts to try, in order.
fn candidates(fonts: &Fonts, wanted: usize) -> impl Iterator<Item = usize> {
    std::iter::once(wanted).chain(fonts.fallbacks())
}
