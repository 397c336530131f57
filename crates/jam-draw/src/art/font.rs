//! A font's data.

use std::sync::Arc;
use swash::{CacheKey, FontRef};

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
    /// The height of a capital, as a share of the size. Text is aligned by it, so that it looks
    /// centred.
    pub cap_height: f32,
}

impl Font {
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
        Some(Self {
            data: bytes.into(),
            offset: font.offset,
            key: font.key,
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

    /// Whether it has a glyph for `letter`.
    #[cfg(feature = "svg-text")]
    pub fn has(&self, letter: char) -> bool {
        self.face().charmap().map(letter) != 0
    }

    /// Its whole file.
    #[cfg(feature = "svg-text")]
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
