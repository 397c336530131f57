//! Text inside an SVG. usvg lays it out, in the game's fonts and ours. It never uses the system's,
//! so it looks the same for every player.

use crate::art::{Font, Fonts, missing_glyphs_warning};
use resvg::usvg::{self, FontFamily, FontStyle, Text, fontdb};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Has usvg choose among `fonts`.
pub(super) fn give_fonts<'a>(options: &mut usvg::Options<'a>, fonts: &'a Fonts) {
    // usvg's name for each font, by the font's index.
    let mut ids = BTreeMap::new();
    for index in fonts.fallbacks() {
        let source = fontdb::Source::Binary(Arc::new(fonts[index].file()));
        let faces = options.fontdb_mut().load_font_source(source);
        ids.extend(faces.first().map(|&id| (index, id)));
    }

    let all_ids = ids.clone();
    options.font_resolver.select_font = Box::new(move |wanted, _| {
        let index = of_named_family(fonts, wanted)
            .or_else(|| nearest_of_family(fonts, Fonts::BUILT_IN_FAMILY, wanted))?;
        all_ids.get(&index).copied()
    });
    options.font_resolver.select_fallback = Box::new(move |letter, used, _| {
        let having_it = fonts.fallbacks().filter(|&index| fonts[index].has(letter));
        let mut candidates = having_it.filter_map(|index| ids.get(&index).copied());
        candidates.find(|id| !used.contains(id))
    });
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
