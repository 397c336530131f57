//! Shaping scripts whose letters change places within a syllable, such as Devanagari, with
//! HarfRust. swash gets some syllables wrong: it draws र्म as मम. HarfRust takes long to build, so
//! it is behind the feature `complex-scripts`.

use super::letters::Letter;
use super::{Break, Glyph};
use crate::art::Font;
use glam::vec2;
use harfrust::{Buffer, Direction, ShapeOptions, ShapePlan, ShapePlanKey, ShaperFont};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

/// A font as HarfRust takes it.
struct Face {
    font: harfrust::Font,
    /// One for each script that has been shaped in it.
    plans: Vec<ShapePlan>,
}

#[derive(Default)]
pub(super) struct ComplexShaper {
    /// By the font's index in the art.
    faces: HashMap<usize, Face>,
    buffer: Buffer,
}

impl ComplexShaper {
    /// Appends the glyphs of `run` in the order of reading. `None` if the font cannot be read.
    pub fn shape(&mut self, font: &Font, run: &[Letter], glyphs: &mut Vec<Glyph>) -> Option<()> {
        let face = match self.faces.entry(run[0].font) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let file: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(font.file());
                let font = harfrust::Font::new(file, 0)?;
                let plans = Vec::new();
                entry.insert(Face { font, plans })
            }
        };

        let buffer = &mut self.buffer;
        buffer.clear();
        for (index, letter) in run.iter().enumerate() {
            buffer.push(letter.character.into(), index as u32);
        }
        face.shape(buffer, run[0].is_right_to_left())?;

        let start = glyphs.len();
        let units_per_em = f32::from(face.font.units_per_em());
        let mut last_cluster = None;
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let letter = run[info.cluster as usize];
            // In a font, y points up.
            let offset = vec2(position.x_offset as f32, -position.y_offset as f32);
            let mut glyph = Glyph::of(letter, info.glyph_id as u16);
            glyph.offset = offset / units_per_em;
            glyph.advance = position.x_advance as f32 / units_per_em;
            if last_cluster.replace(info.cluster) != Some(info.cluster) {
                glyph.break_before = Break::before(letter);
            }
            glyphs.push(glyph);
        }

        // HarfRust gives them from left to right.
        if run[0].is_right_to_left() {
            reverse_keeping_breaks(&mut glyphs[start..]);
        }
        Some(())
    }
}

impl Face {
    /// Turns the characters in `buffer` into glyphs.
    fn shape(&mut self, buffer: &mut Buffer, is_right_to_left: bool) -> Option<()> {
        let direction = match is_right_to_left {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        };
        buffer.set_direction(direction);
        buffer.guess_segment_properties();

        let script = buffer.script();
        let key = ShapePlanKey::new(&self.font, script, direction);
        if !self.plans.iter().any(|plan| key.matches(plan)) {
            let plan = ShapePlan::new(&self.font, direction, script, None, &[]);
            self.plans.push(plan);
        }
        let plan = self.plans.iter().find(|plan| key.matches(plan));
        let options = ShapeOptions::new().plan(plan);
        harfrust::shape(&ShaperFont::new(&self.font), buffer, options).ok()
    }
}

/// Reverses `glyphs`, so that each cluster's break is still on its first glyph.
fn reverse_keeping_breaks(glyphs: &mut [Glyph]) {
    for cluster in glyphs.chunk_by_mut(|_, next| next.break_before == Break::Never) {
        let break_before = std::mem::replace(&mut cluster[0].break_before, Break::Never);
        cluster[cluster.len() - 1].break_before = break_before;
    }
    glyphs.reverse();
}
