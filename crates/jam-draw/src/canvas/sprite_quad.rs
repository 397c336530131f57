//! Turning a sprite into a quad. This runs for every sprite, so it is written for speed.

use super::fill::Image;
use super::large_sprite::{LargeSprite, needs_pieces};
use super::mesh::{Fill, Quad, premultiplied};
use super::recent::{Stamp, StampKey};
use super::shading::{Beyond, Shading, Subject};
use super::sprite_cache::Edge;
use super::viewport::snap;
use super::{Canvas, seams};
use crate::art::Cell;
use crate::atlas::TEXEL;
use crate::{Color, Rect};
use glam::{Vec2, Vec4, vec2, vec4};

/// A smooth sprite takes in half of its transparent border, which anti-aliases its edges.
const SMOOTH_MARGIN: f32 = 0.5 * TEXEL;
/// A pixelated sprite stays just inside its own texels, so that rounding never picks the border.
const PIXELATED_MARGIN: f32 = -0.01 * TEXEL;

/// What a [`Sprite`](super::Sprite) has been told.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub at: Vec2,
    pub scale: Vec2,
    pub angle: f32,
    pub cell: Cell,
    pub color: Color,
    pub additive: bool,
    pub pixelated: bool,
}

/// A sprite under the current camera.
#[derive(Clone, Copy)]
struct Placed<'a> {
    pose: &'a Pose,
    key: StampKey,
    /// The unit vector at its angle.
    rotation: Vec2,
    /// Pixels for each of its units, along the axis that has more.
    zoom: f32,
}

impl Canvas {
    /// Draws sprite number `index` of the art.
    pub(super) fn add_sprite(&mut self, index: usize, pose: &Pose) {
        if self.shading.is_some() {
            return self.add_shaded_sprite(index, pose);
        }
        if pose.angle == 0.0 {
            self.add_plain_sprite(self.place(index, pose, Vec2::X));
        } else {
            self.add_turned_sprite(index, pose);
        }
    }

    /// This is kept apart so that the code for the other sprites has none of the sums of rotation.
    #[inline(never)]
    fn add_turned_sprite(&mut self, index: usize, pose: &Pose) {
        self.add_plain_sprite(self.place(index, pose, rotation(pose.angle)));
    }

    #[inline(always)]
    fn place<'a>(&self, index: usize, pose: &'a Pose, rotation: Vec2) -> Placed<'a> {
        Placed {
            pose,
            key: StampKey {
                index,
                cell: pose.cell,
                is_upright: seams::is_upright(rotation),
                pixelated: pose.pixelated,
            },
            rotation,
            zoom: pose.scale.abs().max_element() * self.viewport.scale,
        }
    }

    #[inline(always)]
    fn add_plain_sprite(&mut self, sprite: Placed) {
        match self.recent_stamps.get(sprite.key, sprite.zoom) {
            Some(&stamp) => self.add_stamp(sprite, stamp),
            None => self.add_new_sprite(sprite.key.index, sprite.pose, sprite.rotation),
        }
    }

    #[inline(always)]
    fn add_stamp(&mut self, sprite: Placed, stamp: Stamp) {
        let quad = self.sprite_quad(sprite, stamp.bounds, stamp.edge);
        // The pivot is known long before the corners are, and it settles the matter for most.
        let pivot = self.viewport.to_pixels(sprite.pose.at);
        let is_on_screen = self.viewport.shows_point(pivot) || self.viewport.shows(quad.bounds());
        if is_on_screen && self.has_substance(sprite.pose) {
            let fill = Fill::Textured {
                page: stamp.page,
                pixelated: sprite.pose.pixelated,
            };
            let color = self.sprite_color(sprite.pose);
            self.mesh.add_quad(fill, quad, stamp.uv, color);
        }
    }

    /// Draws a sprite that has no recent stamp, and makes one. Only what shows is rasterised.
    #[inline(never)]
    fn add_new_sprite(&mut self, index: usize, pose: &Pose, rotation: Vec2) {
        let sprite = self.place(index, pose, rotation);
        let Placed { key, zoom, .. } = sprite;
        let source = self.art.sprite(key.index);
        let mut bounds = source.bounds(key.cell);
        let edge = self.edge_of(key);
        let quad = self.sprite_quad(sprite, bounds, edge);
        if !self.has_substance(pose) || !self.viewport.shows(quad.bounds()) {
            return;
        }
        if needs_pieces(source, bounds.size(), zoom) {
            return self.add_large_sprite(LargeSprite {
                index: key.index,
                cell: key.cell,
                quad,
                zoom,
                pixelated: key.pixelated,
                color: self.sprite_color(pose),
            });
        }

        let Some(region) = self.cell_region(key.index, key.cell, zoom, edge) else {
            return;
        };
        let mut uv = region.uv;
        if key.pixelated {
            uv = uv.grown(PIXELATED_MARGIN);
        } else if edge == Edge::Soft {
            let margin = bounds.size() * SMOOTH_MARGIN / uv.size();
            bounds = Rect::new(bounds.min - margin, bounds.max + margin);
            uv = uv.grown(SMOOTH_MARGIN);
        }
        let stamp = Stamp {
            bounds,
            edge,
            page: region.page,
            uv,
        };
        self.recent_stamps.insert(key, zoom, stamp);
        self.add_stamp(sprite, stamp);
    }

    /// A shader can read any part of its sprite, so that is never cut into pieces. One that is too
    /// large for a page of the atlas is drawn coarser instead.
    #[inline(never)]
    fn add_shaded_sprite(&mut self, index: usize, pose: &Pose) {
        let sprite = self.place(index, pose, rotation(pose.angle));
        let Placed { key, zoom, .. } = sprite;
        let shading: Shading = self.shading.take().unwrap_or_default();
        let bounds = self.art.sprite(key.index).bounds(key.cell);
        let edge = self.edge_of(key);
        let quad = self.sprite_quad(sprite, bounds, edge);
        let area = quad.bounds().grown(shading.outline_width());
        if !self.has_substance(pose) || !self.viewport.shows(area) {
            return;
        }
        let Some(region) = self.cell_region(key.index, key.cell, zoom, edge) else {
            return;
        };
        let subject = Subject {
            quad,
            image: Image::Page(region.page),
            uv: region.uv,
            beyond: Beyond::nothing(key.pixelated || edge == Edge::Hard),
            pixelated: key.pixelated,
            additive: pose.additive,
        };
        self.add_shaded(subject, &shading, pose.color.alpha(self.opacity));
    }

    /// Hard for what may be a tile, which has to meet its neighbours with no seam.
    fn edge_of(&self, key: StampKey) -> Edge {
        if key.is_upright && self.art.sprite(key.index).may_be_tile() {
            Edge::Hard
        } else {
            Edge::Soft
        }
    }

    /// The quad of a sprite that covers `bounds` around its pivot.
    #[inline(always)]
    fn sprite_quad(&self, sprite: Placed, bounds: Rect, edge: Edge) -> Quad {
        let Placed { pose, rotation, .. } = sprite;
        let pivot = self.viewport.to_pixels(pose.at);
        let mut quad = if edge == Edge::Hard {
            seams::upright_quad(self.viewport, pose.at, bounds, pose.scale, rotation)
        } else {
            // Pixels for each of the sprite's units. Negative along an axis that is mirrored.
            let zoom = pose.scale * self.viewport.scale;
            let size = bounds.size() * zoom;
            Quad {
                corner: pivot + rotation.rotate(bounds.min * zoom),
                across: rotation * size.x,
                down: rotation.perp() * size.y,
            }
        };
        if self.surface.snaps_to_pixels {
            quad.corner = if sprite.key.is_upright {
                snap(quad.corner)
            } else {
                quad.corner + (snap(pivot) - pivot)
            };
        }
        quad
    }

    /// Whether a sprite has some area and some alpha. False if its size or its angle is NaN.
    #[inline(always)]
    fn has_substance(&self, pose: &Pose) -> bool {
        let area = pose.scale.x * pose.scale.y * self.viewport.scale;
        area.abs() > 0.0 && pose.angle.is_finite() && pose.color.a * self.opacity > 0.0
    }

    #[inline(always)]
    fn sprite_color(&self, pose: &Pose) -> [u8; 4] {
        // Most sprites are not tinted.
        let Color { r, g, b, a } = pose.color;
        if vec4(r, g, b, a) == Vec4::ONE && self.opacity == 1.0 && !pose.additive {
            return [u8::MAX; 4];
        }
        let color = Color {
            r,
            g,
            b,
            a: a * self.opacity,
        };
        premultiplied(color, pose.additive)
    }
}

/// The unit vector at `angle`. It uses the platform's own `sin_cos`, where `Vec2::from_angle` would
/// use the slower portable one.
#[inline]
fn rotation(angle: f32) -> Vec2 {
    let (sin, cos) = angle.sin_cos();
    vec2(cos, sin)
}
