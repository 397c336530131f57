//! The fonts that a game has: its own, and ours.

use super::font::Font;
use jam_names::{PathIndex, UnknownName};

const FONT_ENDINGS: &[&str] = &["ttf", "otf"];

/// Our fonts, by the names that games use. The first is the default font.
const BUILT_IN: [(&str, &[u8]); 3] = [
    ("bold", include_bytes!("../../fonts/Nunito-Bold.ttf")),
    ("black", include_bytes!("../../fonts/Nunito-Black.ttf")),
    ("symbols", include_bytes!("../../fonts/Symbols.ttf")),
];

/// Each font is known by its index, which never changes.
#[derive(Clone)]
pub(crate) struct Fonts {
    /// The built-in fonts, and then the game's.
    fonts: Vec<Font>,
    /// Where each of the game's fonts is in `fonts`.
    names: PathIndex<usize>,
}

impl Fonts {
    /// What an SVG calls the built-in fonts.
    pub const BUILT_IN_FAMILY: &str = "Nunito";

    pub fn new() -> Self {
        let fonts = BUILT_IN.map(|(_, bytes)| Font::new(bytes).expect("our fonts are fonts"));
        Self {
            fonts: fonts.into(),
            names: PathIndex::new("font", FONT_ENDINGS),
        }
    }

    pub fn len(&self) -> usize {
        self.fonts.len()
    }

    /// Adds a font of the game's, or replaces the one that came from the same file.
    pub fn insert(&mut self, file: &str, font: Font) {
        super::insert_or_replace(&mut self.names, &mut self.fonts, file, font);
    }

    /// A game's font hides a built-in one of the same name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let built_in = || BUILT_IN.iter().position(|(other, _)| *other == name);
        self.names.get(name).copied().or_else(built_in)
    }

    /// Every font, in the order in which a missing glyph is looked for: the game's, then ours.
    pub fn fallbacks(&self) -> impl Iterator<Item = usize> {
        (BUILT_IN.len()..self.fonts.len()).chain(0..BUILT_IN.len())
    }

    /// The error for a font that does not exist. It suggests the nearest name that does.
    pub fn unknown(&self, name: &str) -> UnknownName {
        let mut names = self.names.clone();
        for (index, (built_in, _)) in BUILT_IN.iter().enumerate() {
            names.insert_name(built_in, index);
        }
        names.error(name)
    }
}

impl std::ops::Index<usize> for Fonts {
    type Output = Font;

    fn index(&self, index: usize) -> &Font {
        &self.fonts[index]
    }
}

/// Names characters that no font has. They are given as code points too, since the screen can only
/// show them as boxes.
pub(crate) fn missing_glyphs_warning(letters: &[char]) -> String {
    /// A paragraph of Japanese has hundreds, and one font mends them all.
    const MAX_NAMED: usize = 6;

    let named = letters.iter().take(MAX_NAMED);
    let names: Vec<String> = named
        .map(|&letter| format!("\"{letter}\" (U+{:04X})", u32::from(letter)))
        .collect();
    let mut list = names.join(", ");
    if letters.len() > MAX_NAMED {
        list += &format!(" and {} more", letters.len() - MAX_NAMED);
    }
    let them = if letters.len() == 1 { "it" } else { "them" };
    format!("no font has {list}. Put a font that has {them} among the assets.")
}
