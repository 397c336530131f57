//! A font's data.

use std::sync::Arc;
use swash::{CacheKey, FontRef};

#[derive(Clone)]
pub(crate) struct Font {
    data: Arc<[u8]>,
    offset: u32,
    key: CacheKey,
    /// The height of a capital, as a share of the size. Text is aligned by it, so that it looks centred.
    pub cap_height: f32,
}

impl Font {
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let font = FontRef::from_index(bytes, 0)?;
        let metrics = Some(font.metrics(&[]))
            .filter(|metrics| metrics.units_per_em > 0)?
            .scale(1.0);
        let cap_height = if metrics.cap_height > 0.0 {
            metrics.cap_height
        } else {
            0.7
        };
        Some(Self {
            data: bytes.into(),
            offset: font.offset,
            key: font.key,
            cap_height,
        })
    }

    pub fn face(&self) -> FontRef<'_> {
        FontRef {
            data: &self.data,
            offset: self.offset,
            key: self.key,
        }
    }
}
