//! A font's data.

use std::sync::Arc;
use swash::proxy::CharmapProxy;
use swash::{CacheKey, Charmap, FontRef};

/// The cap height of a font that does not state its own, as a share of the size.
const DEFAULT_CAP_HEIGHT: f32 = 0.7;

/// A font that owns its file, which swash's `FontRef` only borrows.
#[derive(Clone)]
pub(crate) struct Font {
    data: Arc<[u8]>,
    /// Where its tables start in `data`.
    offset: u32,
    /// What swash's caches know it by.
    key: CacheKey,
    /// Where its table of characters is.
    charmap: CharmapProxy,
    /// A bit for each ASCII character that it has. Most text needs no more than these.
    ascii: u128,
    /// The height of a capital, as a share of the size. Text is aligned by it, so that it looks
    /// centred.
    pub cap_height: f32,
}

impl Font {
    /// The glyph that a font shows for a character that it lacks. It is most often a box.
    pub const MISSING_GLYPH: u16 = 0;

    /// The first font in a TrueType or OpenType file, or `None` if `bytes` are no such file.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let font = FontRef::from_index(bytes, 0)?;
        let metrics = font.metrics(&[]);
        if metrics.units_per_em == 0 {
            return None;
        }
        let stated_cap_height = metrics.scale(1.0).cap_height;
        let cap_height = if stated_cap_height > 0.0 {
            stated_cap_height
        } else {
            DEFAULT_CAP_HEIGHT
        };
        let charmap = font.charmap();
        let mut ascii = 0;
        for code in 0..u128::BITS {
            ascii |= u128::from(charmap.map(code) != Self::MISSING_GLYPH) << code;
        }
        Some(Self {
            data: bytes.into(),
            offset: font.offset,
            key: font.key,
            charmap: charmap.proxy(),
            ascii,
            cap_height,
        })
    }

    /// The font as swash takes it.
    pub fn face(&self) -> FontRef<'_> {
        FontRef {
            data: &self.data,
            offset: self.offset,
            key: self.key,
        }
    }

    /// Its table from characters to glyphs.
    pub fn charmap(&self) -> Charmap<'_> {
        self.charmap.materialize(&self.face())
    }

    pub fn glyph_id(&self, letter: char) -> u16 {
        self.charmap().map(letter)
    }

    /// Whether it has a glyph for `letter`.
    pub fn has(&self, letter: char) -> bool {
        match self.ascii.checked_shr(letter.into()) {
            Some(bits) => bits & 1 == 1,
            None => self.glyph_id(letter) != Self::MISSING_GLYPH,
        }
    }

    /// Whether it has glyphs in colour, as a font of emoji has. We draw only outlines.
    pub fn is_in_color(&self) -> bool {
        let tables = [b"COLR", b"CBDT", b"sbix", b"SVG "].map(swash::tag_from_bytes);
        tables.iter().any(|&tag| self.face().table(tag).is_some())
    }

    /// Its whole file.
    #[cfg(any(feature = "svg-text", feature = "complex-scripts"))]
    pub fn file(&self) -> Arc<[u8]> {
        self.data.clone()
    }

    /// Whether `family` is its family's name, in any language and in upper or lower case.
    #[cfg(feature = "svg-text")]
    pub fn is_of_family(&self, family: &str) -> bool {
        use swash::StringId::{Family, TypographicFamily};
        let names = self.face().localized_strings();
        let mut families = names.filter(|name| matches!(name.id(), Family | TypographicFamily));
        families.any(|name| name.to_string().eq_ignore_ascii_case(family))
    }
}
