//! Laying text out in lines, and keeping its glyphs in the atlas.

use crate::Rect;
use crate::art::{Bitmap, Font};
use crate::gpu::atlas::{Atlas, MAX_SIDE, Placed};
use glam::{Vec2, uvec2, vec2};
use std::collections::HashMap;
use swash::scale::{Render, ScaleContext, Source};
use swash::shape::ShapeContext;
use swash::zeno::{Join, Stroke};

/// Lengths are shares of the text's size.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub id: u16,
    /// From the start of its line's baseline.
    pub offset: Vec2,
    pub line: usize,
    advance: f32,
    is_space: bool,
}

/// A font, a glyph, its size in pixels, and the width of its outline in half pixels, or 0 for the glyph itself.
pub(super) type Key = (usize, u16, u32, u32);

#[derive(Default)]
pub(super) struct Glyphs {
    pub text: String,
    pub laid_out: Vec<Glyph>,
    pub line_widths: Vec<f32>,
    shaper: ShapeContext,
    scaler: ScaleContext,
    /// Where each lies in the atlas, and the pixels that it covers around its origin.
    placed: HashMap<Key, Option<(Placed, Rect)>>,
}

impl Glyphs {
    pub fn clear(&mut self) {
        self.placed.clear();
    }

    /// Lays `text` out, breaking lines that are wider than `limit`. Returns the widest line's width.
    pub fn lay_out(&mut self, font: &Font, limit: f32) -> f32 {
        let Self {
            text,
            laid_out,
            line_widths,
            shaper,
            ..
        } = self;
        laid_out.clear();
        line_widths.clear();
        for paragraph in text.lines() {
            let mut start = laid_out.len();
            let mut shaper = shaper.builder(font.face()).size(1.0).build();
            shaper.add_str(paragraph);
            shaper.shape_with(|cluster| {
                let is_space = cluster.info.is_whitespace();
                let glyphs = cluster.glyphs.iter();
                laid_out.extend(glyphs.map(|glyph| Glyph {
                    id: glyph.id,
                    offset: vec2(glyph.x, -glyph.y),
                    line: 0,
                    advance: glyph.advance,
                    is_space,
                }));
            });
            loop {
                let rest = &mut laid_out[start..];
                let ends = rest.iter().scan(0.0, |pen, glyph| {
                    Some(*pen + glyph.advance).inspect(|end| *pen = *end)
                });
                let fitting = ends.take_while(|&end| end <= limit).count();
                // Break after the last space that fits; a word that is too long for any line is cut.
                let count = match rest.get(..=fitting) {
                    Some(line) => line
                        .iter()
                        .rposition(|glyph| glyph.is_space)
                        .map_or(fitting.max(1), |space| space + 1),
                    None => rest.len(),
                };
                let (mut pen, mut width) = (0.0, 0.0);
                for glyph in &mut rest[..count] {
                    (glyph.offset.x, glyph.line) = (glyph.offset.x + pen, line_widths.len());
                    pen += glyph.advance;
                    width = if glyph.is_space { width } else { pen };
                }
                line_widths.push(width);
                start += count;
                if start == laid_out.len() {
                    break;
                }
            }
        }
        line_widths.iter().copied().fold(0.0, f32::max)
    }

    pub fn place(&mut self, atlas: &mut Atlas, font: &Font, key: Key) -> Option<(Placed, Rect)> {
        *self.placed.entry(key).or_insert_with(|| {
            let (_, id, size, outline) = key;
            let mut render = Render::new(&[Source::Outline]);
            if outline > 0 {
                render.style(*Stroke::new(outline as f32).join(Join::Round));
            }
            let image = render.render(
                &mut self.scaler.builder(font.face()).size(size as f32).build(),
                id,
            )?;
            let size = uvec2(image.placement.width, image.placement.height);
            if size.min_element() == 0 || size.max_element() > MAX_SIDE {
                return None;
            }
            let corner = vec2(image.placement.left as f32, -image.placement.top as f32);
            let placed = atlas.insert(&Bitmap {
                size,
                pixels: image.data.iter().map(|&alpha| [alpha; 4]).collect(),
            })?;
            Some((placed, Rect::new(corner, corner + size.as_vec2())))
        })
    }
}
