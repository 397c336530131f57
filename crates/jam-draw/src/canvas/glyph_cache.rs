//! Rasterising glyphs, and remembering where they are in the atlas.

use crate::Rect;
use crate::art::{Bitmap, Font};
use crate::atlas::{self, Atlas, Region};
use glam::{uvec2, vec2};
use std::collections::HashMap;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::{Join, Stroke};

/// All that decides a glyph's pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    /// An index into the art's fonts.
    pub font: usize,
    /// The glyph's number in that font.
    pub glyph: u16,
    /// The size of the em, in pixels.
    pub size: u32,
    /// For an outline, the width in pixels of a line along the glyph's edge. `None` fills it.
    pub stroke_width: Option<u32>,
}

/// A glyph that is in the atlas.
#[derive(Clone, Copy)]
pub(super) struct GlyphRaster {
    pub region: Region,
    /// The pixels that it covers, around its origin on the baseline. Y points down.
    pub bounds: Rect,
}

#[derive(Default)]
pub(super) struct GlyphCache {
    /// A glyph that has nothing to draw is remembered too, as `None`.
    rasters: HashMap<GlyphKey, Option<GlyphRaster>>,
    scale_context: ScaleContext,
}

impl GlyphCache {
    /// Forgets every glyph, because the atlas was cleared.
    pub fn clear(&mut self) {
        self.rasters.clear();
    }

    /// Finds a glyph of `font` in the atlas, and puts it there first if it is new. Returns `None`
    /// for one that is blank, such as a space, or too large.
    pub fn get(&mut self, atlas: &mut Atlas, font: &Font, key: GlyphKey) -> Option<GlyphRaster> {
        let entry = self.rasters.entry(key);
        *entry.or_insert_with(|| rasterise(&mut self.scale_context, atlas, font, key))
    }
}

/// Draws a glyph into the atlas.
fn rasterise(
    context: &mut ScaleContext,
    atlas: &mut Atlas,
    font: &Font,
    key: GlyphKey,
) -> Option<GlyphRaster> {
    let mut scaler = context.builder(font.face()).size(key.size as f32).build();
    let mut render = Render::new(&[Source::Outline]);
    if let Some(width) = key.stroke_width {
        render.style(*Stroke::new(width as f32).join(Join::Round));
    }
    let mask = render.render(&mut scaler, key.glyph)?;

    let size = uvec2(mask.placement.width, mask.placement.height);
    if size.min_element() == 0 || size.max_element() > atlas::MAX_SIDE {
        return None;
    }
    // White with premultiplied alpha, so that the vertices' colour can tint it.
    let pixels = mask.data.iter().map(|&alpha| [alpha; 4]).collect();
    let region = atlas.insert(&Bitmap { size, pixels })?;

    // In a font, y points up.
    let top_left = vec2(mask.placement.left as f32, -mask.placement.top as f32);
    Some(GlyphRaster {
        region,
        bounds: Rect::new(top_left, top_left + size.as_vec2()),
    })
}
