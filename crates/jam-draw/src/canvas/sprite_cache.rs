//! Rasterising sprites at about the size they are drawn at, and remembering where they are in the
//! atlas.
//!
//! A sprite is rasterised only at certain scales, so that one that grows smoothly does not fill the
//! atlas. Each is a *level*: level `n` has `2^(n / 2)` texels for each unit of the sprite.

use super::Canvas;
use crate::Rect;
use crate::art::{Bitmap, Cell, PixelArea, SpriteSource};
use crate::atlas::{self, Region};
use glam::{UVec2, Vec2};
use std::collections::HashMap;

/// Levels for each doubling of the scale.
const LEVELS_PER_OCTAVE: i32 = 2;
/// However small a sprite is drawn, its longer side gets at least this many texels.
const MIN_SIDE: f32 = 6.0;
/// An SVG may be drawn this share of a level too coarse, so that a zoom just above 1 does not need
/// the next level.
const LEVEL_SLACK: f32 = 0.1;

/// What surrounds a raster in the atlas. Filtering mixes it into the outermost pixels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    /// Transparency, which anti-aliases an edge that slants.
    Soft,
    /// A copy of its outermost texels, so that no background shows between it and a neighbour.
    Hard,
}

/// One cell of a sprite at one level, in the atlas.
#[derive(Clone, Copy)]
struct Raster {
    cell: Cell,
    level: i32,
    edge: Edge,
    region: Region,
}

/// A piece of a bitmap that is too large for one page of the atlas.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Piece {
    /// An index into the art's sprites.
    pub sprite: usize,
    /// The part of the bitmap that is cut into pieces.
    pub whole: PixelArea,
    /// This piece of it.
    pub area: PixelArea,
    /// How many pixels a side are averaged into one texel.
    pub factor: u32,
}

/// A tile, or a slice of a panel, at one level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PartKey {
    /// An index into the art's sprites.
    sprite: usize,
    /// The bits of its corners' coordinates.
    corners: [u32; 4],
    level: i32,
}

#[derive(Default)]
pub(super) struct SpriteCache {
    /// The rasters of each sprite, by its index in the art.
    rasters: Vec<Vec<Raster>>,
    parts: HashMap<PartKey, Region>,
    pieces: HashMap<Piece, Region>,
}

impl SpriteCache {
    /// Forgets the rasters of each sprite, by its index, unless it `is_kept`.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        for (index, rasters) in self.rasters.iter_mut().enumerate() {
            if !is_kept(index) {
                rasters.clear();
            }
        }
        self.parts.retain(|part, _| is_kept(part.sprite));
        self.pieces.retain(|piece, _| is_kept(piece.sprite));
    }

    /// Forgets every raster, because the atlas was cleared.
    pub fn clear(&mut self) {
        for rasters in &mut self.rasters {
            rasters.clear();
        }
        self.parts.clear();
        self.pieces.clear();
    }
}

impl Canvas {
    /// Finds a cell of sprite number `index` in the atlas, and puts it there first if it is new. It
    /// is to be drawn at `zoom` pixels for each of its units.
    pub(super) fn cell_region(
        &mut self,
        index: usize,
        cell: Cell,
        zoom: f32,
        edge: Edge,
    ) -> Option<Region> {
        let source = self.art.sprite(index);
        let size = source.bounds(cell).size();
        let level = choose_level(source, size, zoom);
        let rasters = &mut self.sprite_cache.rasters;
        if rasters.len() <= index {
            rasters.resize(index + 1, Vec::new());
        }
        for raster in &rasters[index] {
            if raster.level == level && raster.cell == cell && raster.edge == edge {
                return Some(raster.region);
            }
        }

        let region = self.add_to_atlas(index, source.cell_part(cell), level, edge)?;
        self.sprite_cache.rasters[index].push(Raster {
            cell,
            level,
            edge,
            region,
        });
        Some(region)
    }

    /// The same for `part` of a sprite, counted from its top left corner. Its edge is hard.
    pub(super) fn part_region(&mut self, index: usize, part: Rect, zoom: f32) -> Option<Region> {
        let key = PartKey {
            sprite: index,
            corners: [part.min.x, part.min.y, part.max.x, part.max.y].map(f32::to_bits),
            level: choose_level(self.art.sprite(index), part.size(), zoom),
        };
        if let Some(&region) = self.sprite_cache.parts.get(&key) {
            return Some(region);
        }
        let region = self.add_to_atlas(index, part, key.level, Edge::Hard)?;
        self.sprite_cache.parts.insert(key, region);
        Some(region)
    }

    /// The same for a piece of a large bitmap. Its border holds the texels of the pieces around it,
    /// so filtering runs on across the cut.
    pub(super) fn piece_region(&mut self, piece: Piece, bitmap: &Bitmap) -> Option<Region> {
        if let Some(&region) = self.sprite_cache.pieces.get(&piece) {
            return Some(region);
        }
        let margin = UVec2::splat(piece.factor);
        let start = piece.area.start.saturating_sub(margin);
        let start = start.max(piece.whole.start);
        let end = (piece.area.end() + margin).min(piece.whole.end());
        let size = end - start;
        let with_neighbours = bitmap.downsample(PixelArea { start, size }, piece.factor);

        let own_texels = PixelArea {
            start: (piece.area.start - start) / piece.factor,
            size: piece.area.size.map(|side| side.div_ceil(piece.factor)),
        };
        let bordered = with_neighbours.with_border(own_texels);
        let region = self.atlas.insert_bordered(&bordered)?;
        self.sprite_cache.pieces.insert(piece, region);
        Some(region)
    }

    /// Rasterises `part` of sprite number `index`, counted from its top left corner.
    #[cold]
    fn add_to_atlas(&mut self, index: usize, part: Rect, level: i32, edge: Edge) -> Option<Region> {
        let bitmap = match self.art.sprite(index) {
            SpriteSource::Vector(vector) => {
                if let Some(warning) = &vector.warning {
                    self.warnings.add(warning);
                }
                let scale = (level as f32 / LEVELS_PER_OCTAVE as f32).exp2();
                let size = (part.size() * scale).ceil().as_uvec2();
                vector.rasterise(part, size.clamp(UVec2::ONE, UVec2::splat(atlas::MAX_SIDE)))?
            }
            SpriteSource::Bitmap(picture) => {
                let halvings = -level / LEVELS_PER_OCTAVE;
                let area = picture.area_of(part);
                picture.bitmap.downsample(area, 1 << halvings)
            }
        };
        match edge {
            Edge::Soft => self.atlas.insert(&bitmap),
            Edge::Hard => self
                .atlas
                .insert_bordered(&bitmap.with_border(bitmap.area())),
        }
    }
}

/// The coarsest level that is as fine as the screen, as far as a page of the atlas allows, for a
/// part of `size` units.
fn choose_level(source: &SpriteSource, size: Vec2, zoom: f32) -> i32 {
    let longer_side = size.max_element();
    let zoom = zoom.max(MIN_SIDE / longer_side);
    let max_zoom = atlas::MAX_SIDE as f32 / longer_side;
    match source {
        SpriteSource::Vector(_) => {
            let octaves = zoom.min(max_zoom).log2();
            (LEVELS_PER_OCTAVE as f32 * octaves - LEVEL_SLACK).ceil() as i32
        }
        // A bitmap is only ever halved, as for mipmaps, and never enlarged.
        SpriteSource::Bitmap(_) => {
            // Most are drawn at about their size or larger, which needs no logarithm.
            if zoom > 0.5 && max_zoom >= 1.0 {
                return 0;
            }
            let octaves_needed = zoom.log2().ceil();
            let octaves_that_fit = max_zoom.log2().floor();
            LEVELS_PER_OCTAVE * octaves_needed.min(octaves_that_fit).min(0.0) as i32
        }
    }
}
