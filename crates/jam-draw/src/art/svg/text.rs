//! Text inside an SVG. usvg lays it out, in the game's fonts and ours. It never uses the system's,
//! so it looks the same for every player.

use crate::art::{Font, Fonts, missing_glyphs_warning};
use resvg::usvg::{self, FontData, FontFamily, FontKey, FontResolver, FontStyle, Text};

impl FontResolver for Fonts {
    fn select_font(&self, wanted: &usvg::Font) -> Option<FontKey> {
        let index = of_named_family(self, wanted)
            .or_else(|| nearest_of_family(self, Fonts::BUILT_IN_FAMILY, wanted))?;
        Some(FontKey(index as u64))
    }

    fn select_fallback(&self, letter: char, _: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        let having_it = self.fallbacks().filter(|&index| self[index].has(letter));
        let mut keys = having_it.map(|index| FontKey(index as u64));
        keys.find(|key| !used.contains(key))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(self[key.0 as usize].file(), 0))
    }
}

/// A font of the first family that the text names and the game has.
fn of_named_family(fonts: &Fonts, wanted: &usvg::Font) -> Option<usize> {
    wanted.families().iter().find_map(|family| match family {
        FontFamily::Named(name) => nearest_of_family(fonts, name, wanted),
        _ => None,
    })
}

/// The font of `family` that is nearest in slant, and then in weight.
fn nearest_of_family(fonts: &Fonts, family: &str, wanted: &usvg::Font) -> Option<usize> {
    let wants_slant = wanted.style() != FontStyle::Normal;
    let members = fonts
        .fallbacks()
        .filter(|&at| fonts[at].is_of_family(family));
    members.min_by_key(|&index| {
        let attributes = fonts[index].face().attributes();
        let is_slanted = attributes.style() != swash::Style::Normal;
        let weight_error = attributes.weight().0.abs_diff(wanted.weight());
        (is_slanted != wants_slant, weight_error)
    })
}

/// A warning if `text` is not in the font that it asks for, or has letters that no font has.
pub(super) fn warning(text: &Text, fonts: &Fonts) -> Option<String> {
    for span in text.chunks().iter().flat_map(|chunk| chunk.spans()) {
        // A list that ends in a kind of font, such as `sans-serif`, is content with any.
        if let Some(FontFamily::Named(name)) = span.font().families().last()
            && of_named_family(fonts, span.font()).is_none()
        {
            return Some(format!(
                "has text in the font {name:?}, which is not among the assets. \
                 Add that font's file, or convert the text to paths."
            ));
        }
    }

    let spans = text.layouted().iter();
    let glyphs = spans.flat_map(|span| &span.positioned_glyphs);
    let missing = glyphs.filter(|glyph| glyph.id.0 == u32::from(Font::MISSING_GLYPH));
    let letters: Vec<char> = missing.flat_map(|glyph| glyph.text.chars()).collect();
    (!letters.is_empty()).then(|| format!("has text, and {}", missing_glyphs_warning(&letters)))
}
