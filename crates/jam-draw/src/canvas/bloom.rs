//! Bloom: what is bright in the scene, blurred.
//!
//! The blur is a pyramid, as in Bjørge's "dual filter". The image is halved a few times and then
//! doubled again, and each step takes four bilinear taps. All of it runs on small textures.

use super::Canvas;
use super::fill::{Inputs, Stock, Target};
use super::mesh::Texel;
use crate::Rect;
use glam::{UVec2, Vec2};

/// How often the image is halved. The last level has 23 rows, so a glow reaches about a tenth of
/// the screen's height.
const HALVINGS: usize = 3;
/// The most taps along each side of a pixel of the first level. That reads all of a 4K frame.
const MAX_TAPS: f32 = 6.0;
/// How much of each level comes from the blurrier ones below it.
const SPREAD: f32 = 0.6;

impl Canvas {
    /// Draws the glow of all that is brighter than `threshold` in `scene`, on a texture of its own.
    pub(super) fn draw_bloom(
        &mut self,
        scene: Target,
        light_map: Option<Target>,
        threshold: f32,
    ) -> Target {
        let mut level = self.find_bright(scene, light_map, threshold);

        let mut levels = [level; HALVINGS];
        for smaller in &mut levels {
            let size = self.mesh.passes[level].size;
            let half_size = size.map(|side| side.div_ceil(2));
            let reach = size.as_vec2().recip();
            let numbers = [[reach.x, reach.y, 0.0, 0.0]];
            level = self.filter(Inputs::reading(Stock::Shrink, level), half_size, &numbers);
            *smaller = level;
        }

        // The first level is left out on the way up. It has most of the pixels, and adds little.
        for &sharper in levels.iter().rev().skip(1) {
            let reach = 0.75 / self.mesh.passes[level].size.as_vec2();
            let inputs = Inputs {
                second: Some(sharper),
                ..Inputs::reading(Stock::Enlarge, level)
            };
            let size = self.mesh.passes[sharper].size;
            level = self.filter(inputs, size, &[[reach.x, reach.y, SPREAD, 0.0]]);
        }
        level
    }

    fn find_bright(&mut self, scene: Target, light_map: Option<Target>, threshold: f32) -> Target {
        let size = self.small_map_size();
        let texel = size.as_vec2().recip();
        // A bilinear tap takes in two pixels each way.
        let pixels_per_texel = self.viewport.pixels.y * texel.y;
        let taps = (pixels_per_texel / 2.0).ceil().min(MAX_TAPS);
        let numbers = [
            [texel.x, texel.y, taps, threshold],
            [light_map.is_some().into(), 0.0, 0.0, 0.0],
        ];
        let inputs = Inputs {
            second: light_map,
            ..Inputs::reading(Stock::FindBright, scene)
        };
        self.filter(inputs, size, &numbers)
    }

    /// Fills a new texture of `size` with one program.
    fn filter(&mut self, inputs: Inputs, size: UVec2, numbers: &[Texel]) -> Target {
        let outer = self.mesh.open_pass(size);
        self.add_effect_quad(inputs, Rect::new(Vec2::ZERO, size.as_vec2()), numbers);
        let target = self.mesh.cut_pass([0; 4]);
        self.mesh.resume(outer);
        target
    }
}
