//! Drawing tile maps.

use super::mesh::{Fill, Quad, premultiplied};
use super::{Canvas, seams};
use crate::art::Cell;
use crate::atlas::Region;
use crate::tiles::TileGrid;
use crate::{Art, ArtError, Color, Tile, Tileset};
use glam::{UVec2, Vec2, uvec2};

/// Cells of fewer pixels a side than this are drawn in blocks, each as its first cell. So however
/// far the camera zooms out, a map costs no more than a screenful of such cells.
const MIN_CELL_PIXELS: f32 = 2.0;

/// A tile map about to be drawn. See [`Canvas::tile_map`].
pub struct TileMap<'a, F: FnMut(usize, usize) -> Option<Tile>> {
    canvas: &'a mut Canvas,
    tileset: Tileset<'a>,
    /// Its columns and rows.
    size: UVec2,
    tile_at: F,
    top_left: Vec2,
    scale: f32,
    color: Color,
    pixelated: bool,
}

impl Canvas {
    /// Draws a map of `size` columns and rows, with its top left corner at the origin, and one unit
    /// for each pixel of the tileset. `tile_at` gives the tile in a column and a row, or `None` for
    /// an empty cell. It is asked only about cells that are on screen, so the map's size costs
    /// nothing.
    ///
    /// ```
    /// # use jam_draw::{Canvas, Tile, Tileset, glam::uvec2};
    /// # fn draw(canvas: &mut Canvas) {
    /// const GROUND: Tileset = Tileset::new("ground", 16, 16);
    /// let rows = [b"#..#", b"####"];
    /// let tile_at = |x: usize, y: usize| (rows[y][x] == b'#').then_some(Tile::new(0));
    /// canvas.tile_map(GROUND, uvec2(4, 2), tile_at).pixelated();
    /// # }
    /// ```
    pub fn tile_map<'a, F: FnMut(usize, usize) -> Option<Tile>>(
        &'a mut self,
        tileset: Tileset<'a>,
        size: UVec2,
        tile_at: F,
    ) -> TileMap<'a, F> {
        TileMap {
            tileset,
            size,
            tile_at,
            top_left: Vec2::ZERO,
            scale: 1.0,
            color: Color::WHITE,
            pixelated: self.surface.snaps_to_pixels,
            canvas: self,
        }
    }
}

impl<F: FnMut(usize, usize) -> Option<Tile>> TileMap<'_, F> {
    /// Puts its top left corner at `top_left`.
    pub fn at(mut self, top_left: Vec2) -> Self {
        self.top_left = top_left;
        self
    }

    /// Multiplies its size. A negative factor mirrors it about its top left corner.
    pub fn scale(mut self, scale: f32) -> Self {
        self.scale *= scale;
        self
    }

    /// Tints it, and fades it by the colour's alpha.
    pub fn color(mut self, color: Color) -> Self {
        self.color = self.color * color;
        self
    }

    /// Keeps its pixels square, for pixel art.
    pub fn pixelated(mut self) -> Self {
        self.pixelated = true;
        self
    }
}

impl<F: FnMut(usize, usize) -> Option<Tile>> std::fmt::Debug for TileMap<'_, F> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("TileMap")
            .field("tileset", &self.tileset)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}

impl<F: FnMut(usize, usize) -> Option<Tile>> Drop for TileMap<'_, F> {
    fn drop(&mut self) {
        let Some(mut tiles) = TileFinder::new(self.canvas, self.tileset, self.scale) else {
            return;
        };
        let placement = Placement {
            top_left: self.top_left,
            cell_size: self.tileset.grid.tile_size.as_vec2() * self.scale,
            map_size: self.size,
            color: premultiplied(self.color.alpha(self.canvas.opacity), false),
            pixelated: self.pixelated,
        };
        placement.draw(self.canvas, &mut tiles, &mut self.tile_at);
    }
}

/// Where a map's cells go, and how they are filled.
struct Placement {
    top_left: Vec2,
    /// In the camera's units.
    cell_size: Vec2,
    map_size: UVec2,
    /// Premultiplied.
    color: [u8; 4],
    pixelated: bool,
}

impl Placement {
    fn draw(
        &self,
        canvas: &mut Canvas,
        tiles: &mut TileFinder,
        tile_at: &mut dyn FnMut(usize, usize) -> Option<Tile>,
    ) {
        // The corners of the screen, counted in cells.
        let screen = canvas.visible();
        let corner = (screen.min - self.top_left) / self.cell_size;
        let opposite = (screen.max - self.top_left) / self.cell_size;
        if !corner.is_finite() || !opposite.is_finite() {
            return;
        }

        let cell_pixels = self.cell_size.abs().min_element() * canvas.viewport.scale;
        let step = ((MIN_CELL_PIXELS / cell_pixels).ceil() as u32).max(1);
        // Blocks start at multiples of the step, so that they do not flicker as the camera moves.
        let start = corner.min(opposite).as_uvec2() / step * step;
        let end = corner.max(opposite).ceil().as_uvec2().min(self.map_size);

        for y in (start.y..end.y).step_by(step as usize) {
            for x in (start.x..end.x).step_by(step as usize) {
                if let Some(tile) = tile_at(x as usize, y as usize)
                    && let Some(region) = tiles.region(canvas, tile.index)
                {
                    let quad = self.quad(canvas, tile, uvec2(x, y), step);
                    let fill = Fill::Textured {
                        page: region.page,
                        pixelated: self.pixelated,
                    };
                    canvas.mesh.add_quad(fill, quad, region.uv, self.color);
                }
            }
        }
    }

    /// The quad of `tile` over a block of `side` cells each way, which starts at `cell`.
    fn quad(&self, canvas: &Canvas, tile: Tile, cell: UVec2, side: u32) -> Quad {
        // Neighbours work a shared corner out from the same whole numbers, so they meet exactly.
        let to_pixels = |image_corner: UVec2| {
            let in_cells = cell.saturating_add(tile.place(image_corner) * side);
            let point = self.top_left + in_cells.min(self.map_size).as_vec2() * self.cell_size;
            seams::snap(canvas.viewport.to_pixels(point))
        };
        let corner = to_pixels(UVec2::ZERO);
        Quad {
            corner,
            across: to_pixels(UVec2::X) - corner,
            down: to_pixels(UVec2::Y) - corner,
        }
    }
}

/// Finds the tiles of one tileset in the atlas.
struct TileFinder<'a> {
    name: &'a str,
    /// An index into the art's sprites.
    sprite: usize,
    grid: TileGrid,
    /// The tileset's columns and rows.
    counts: UVec2,
    /// Pixels of the screen for each of the tileset's.
    zoom: f32,
    /// The tiles that were found last, each in the slot that its index ends in. A map uses few
    /// tiles many times over, and this spares most cells a search of the cache.
    recent: [Option<(u32, Region)>; 64],
}

impl<'a> TileFinder<'a> {
    /// Reports the mistake if there is no such sprite.
    fn new(canvas: &mut Canvas, tileset: Tileset<'a>, scale: f32) -> Option<Self> {
        let Some(sprite) = canvas.art.sprite_index(tileset.sprite) else {
            let middle = canvas.viewport.center;
            canvas.report_unknown(tileset.sprite, middle, Art::unknown_sprite);
            return None;
        };
        let image_size = canvas.art.sprite(sprite).bounds(Cell::WHOLE).size();
        let finder = Self {
            name: tileset.sprite,
            sprite,
            grid: tileset.grid,
            counts: tileset.grid.count_in(image_size),
            zoom: scale.abs() * canvas.viewport.scale,
            recent: [None; _],
        };
        if finder.counts.min_element() == 0 {
            finder.report_missing(canvas, 0);
            return None;
        }
        Some(finder)
    }

    /// Reports the mistake if the tileset has no tile of this index.
    fn region(&mut self, canvas: &mut Canvas, index: u32) -> Option<Region> {
        let slot = index as usize % self.recent.len();
        if let Some((recent_index, region)) = self.recent[slot]
            && recent_index == index
        {
            return Some(region);
        }
        if index / self.counts.x >= self.counts.y {
            self.report_missing(canvas, index);
            return None;
        }
        let part = self.grid.part(index, self.counts.x);
        let region = canvas.part_region(self.sprite, part, self.zoom)?;
        self.recent[slot] = Some((index, region));
        Some(region)
    }

    #[cold]
    fn report_missing(&self, canvas: &mut Canvas, index: u32) {
        let tile_size = self.grid.tile_size;
        canvas.first_error.get_or_insert_with(|| {
            ArtError(format!(
                "the tileset {:?} has no tile {index}. It has {} columns and {} rows of {}×{} \
                 pixels, and the first tile is 0.",
                self.name, self.counts.x, self.counts.y, tile_size.x, tile_size.y
            ))
        });
    }
}
