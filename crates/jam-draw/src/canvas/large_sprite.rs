//! Drawing a bitmap that is too large for one page of the atlas, in pieces. Only the pieces that
//! are on screen are put in the atlas.

use super::mesh::{Fill, Quad};
use super::sprite_cache::Piece;
use super::{Canvas, seams};
use crate::art::{Cell, PixelArea, SpriteSource};
use crate::atlas::MAX_SIDE;
use glam::{UVec2, Vec2, uvec2};

/// The side of a piece, in texels. Sixteen of them and their borders fill a page of the atlas.
const PIECE_SIDE: u32 = 478;

/// A cell of a sprite, and how it is to be drawn.
#[derive(Clone, Copy)]
pub(super) struct LargeSprite {
    /// An index into the art's sprites.
    pub index: usize,
    pub cell: Cell,
    pub quad: Quad,
    /// Pixels of the screen for each of the bitmap's.
    pub zoom: f32,
    pub pixelated: bool,
    /// Premultiplied.
    pub color: [u8; 4],
}

/// Whether a cell of `size` that is drawn at `zoom` needs more texels than a page has. An SVG is
/// drawn coarser instead.
pub(super) fn needs_pieces(source: &SpriteSource, size: Vec2, zoom: f32) -> bool {
    let longer_side = size.max_element();
    longer_side > MAX_SIDE as f32
        && matches!(source, SpriteSource::Bitmap(_))
        && longer_side / reduction(zoom) as f32 > MAX_SIDE as f32
}

/// The largest power of two by which a bitmap can shrink and still be as fine as the screen.
fn reduction(zoom: f32) -> u32 {
    1 << (zoom.recip() as u32).max(1).ilog2()
}

impl Canvas {
    /// Draws a sprite that [needs pieces](needs_pieces).
    #[cold]
    pub(super) fn add_large_sprite(&mut self, sprite: LargeSprite) {
        let source = self.art.sprite(sprite.index);
        let SpriteSource::Bitmap(picture) = source else {
            return;
        };
        let whole = picture.area_of(source.cell_part(sprite.cell));
        let bitmap = picture.bitmap.clone();
        let factor = reduction(sprite.zoom);
        let step = PIECE_SIDE * factor;

        for y in (0..whole.size.y).step_by(step as usize) {
            for x in (0..whole.size.x).step_by(step as usize) {
                let start = uvec2(x, y);
                let end = (start + step).min(whole.size);
                let share = |corner: UVec2| corner.as_vec2() / whole.size.as_vec2();
                let quad = seams::part_of(sprite.quad, share(start), share(end));
                if !self.viewport.shows(quad.bounds()) {
                    continue;
                }

                let area = PixelArea {
                    start: whole.start + start,
                    size: end - start,
                };
                let piece = Piece {
                    sprite: sprite.index,
                    whole,
                    area,
                    factor,
                };
                if let Some(region) = self.piece_region(piece, &bitmap) {
                    let fill = Fill::Textured {
                        page: region.page,
                        pixelated: sprite.pixelated,
                    };
                    self.mesh.add_quad(fill, quad, region.uv, sprite.color);
                }
            }
        }
    }
}
