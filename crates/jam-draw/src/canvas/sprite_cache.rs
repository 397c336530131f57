//! Rasterising sprites at about the size they are drawn at, and remembering where they are in the
//! atlas.
//!
//! A sprite is rasterised only at certain scales, so that one that grows smoothly does not fill the
//! atlas. Each is a *level*: level `n` has `2^(n / 2)` texels for each unit of the sprite.

use crate::art::{Bitmap, Cell, SpriteSource};
use crate::atlas::{self, Atlas, Region};
use glam::UVec2;

/// Levels for each doubling of the scale.
const LEVELS_PER_OCTAVE: i32 = 2;
/// However small a sprite is drawn, its longer side gets at least this many texels.
const MIN_SIDE: f32 = 6.0;
/// An SVG may be drawn this share of a level too coarse, so that a zoom just above 1 does not need
/// the next level.
const LEVEL_SLACK: f32 = 0.1;

/// One cell of a sprite at one level, in the atlas.
#[derive(Clone, Copy)]
struct Raster {
    cell: Cell,
    level: i32,
    region: Region,
}

#[derive(Default)]
pub(super) struct SpriteCache {
    /// The rasters of each sprite, by its index in the art.
    rasters: Vec<Vec<Raster>>,
}

impl SpriteCache {
    /// Forgets every raster, because the atlas was cleared.
    pub fn clear(&mut self) {
        for rasters in &mut self.rasters {
            rasters.clear();
        }
    }

    /// Finds a cell of sprite number `index` in the atlas, and puts it there first if it is new. It
    /// is to be drawn at `zoom` pixels for each of its units.
    pub fn get(
        &mut self,
        atlas: &mut Atlas,
        index: usize,
        source: &SpriteSource,
        cell: Cell,
        zoom: f32,
    ) -> Option<Region> {
        if self.rasters.len() <= index {
            self.rasters.resize(index + 1, Vec::new());
        }
        let rasters = &mut self.rasters[index];
        let level = choose_level(source, cell, zoom);
        for raster in rasters.iter() {
            if raster.level == level && raster.cell == cell {
                return Some(raster.region);
            }
        }

        let region = atlas.insert(&rasterise(source, cell, level)?)?;
        rasters.push(Raster {
            cell,
            level,
            region,
        });
        Some(region)
    }
}

/// The coarsest level that is as fine as the screen, as far as a page of the atlas allows.
fn choose_level(source: &SpriteSource, cell: Cell, zoom: f32) -> i32 {
    let longer_side = source.bounds(cell).size().max_element();
    let zoom = zoom.max(MIN_SIDE / longer_side);
    let max_zoom = atlas::MAX_SIDE as f32 / longer_side;
    match source {
        SpriteSource::Vector(_) => {
            let octaves = zoom.min(max_zoom).log2();
            (LEVELS_PER_OCTAVE as f32 * octaves - LEVEL_SLACK).ceil() as i32
        }
        // A bitmap is only ever halved, as for mipmaps, and never enlarged.
        SpriteSource::Bitmap(_) => {
            let octaves_needed = zoom.log2().ceil();
            let octaves_that_fit = max_zoom.log2().floor();
            LEVELS_PER_OCTAVE * octaves_needed.min(octaves_that_fit).min(0.0) as i32
        }
    }
}

fn rasterise(source: &SpriteSource, cell: Cell, level: i32) -> Option<Bitmap> {
    match source {
        SpriteSource::Vector(vector) => {
            let scale = (level as f32 / LEVELS_PER_OCTAVE as f32).exp2();
            let size = (source.bounds(cell).size() * scale).ceil().as_uvec2();
            vector.rasterise(cell, size.clamp(UVec2::ONE, UVec2::splat(atlas::MAX_SIDE)))
        }
        SpriteSource::Bitmap(bitmap) => {
            let halvings = -level / LEVELS_PER_OCTAVE;
            Some(bitmap.downsample(cell, 1 << halvings))
        }
    }
}
