//! A frame that uses every pipeline once, and is never shown.
//!
//! Creating a pipeline is not enough. ANGLE, SwiftShader and llvmpipe all compile it for good only
//! in the first draw call that uses it.

use super::Canvas;
use super::fill::{Fill, Image, Inputs, Program, Stock};
use super::mesh::{MIN_PACKED_QUADS, Quad};
use crate::{Color, Rect};
use glam::Vec2;
use jam_trail::{Style, TrailView};

impl Canvas {
    /// Draws with every shader of the art, each of `trail_styles`, and the stock programs. Those
    /// for effects, flashes and layers are left out unless it `has_effects`.
    pub(crate) fn rehearse(&mut self, trail_styles: &[Style], has_effects: bool) {
        let viewport = self.viewport;
        let view = TrailView::new(viewport.center, viewport.scale, viewport.pixels);
        for style in trail_styles {
            for batch in self.trails.prepare(style, view) {
                self.mesh.add_trails(batch);
            }
        }

        let mut programs = vec![Program::Stock(Stock::Textured)];
        programs.extend((0..self.art.shaders.all().len()).map(Program::Game));
        let mut images = vec![Image::Page(0)];
        if has_effects {
            programs.push(Program::Stock(Stock::Shaded));
            images.push(Image::Target(self.take_drawn()));
        }
        // llvmpipe compiles a program again for each kind of texture and of filter.
        for program in programs {
            for &image in &images {
                for pixelated in [false, true] {
                    let inputs = Inputs {
                        program,
                        image,
                        pixelated,
                        second: None,
                        third: None,
                    };
                    self.rehearse_fill(Fill::Custom(inputs), 1);
                }
            }
        }
        for pixelated in [false, true] {
            self.rehearse_fill(Fill::Textured { page: 0, pixelated }, MIN_PACKED_QUADS);
        }
        self.rehearse_fill(Fill::Solid, 1);
        self.rehearse_fill(Fill::Grainy, 1);
        if !has_effects {
            return;
        }
        self.light(Vec2::ZERO, viewport.pixels.x / viewport.scale);
        self.effects().lights(Color::WHITE).bloom(1.0);
        self.effects().lights(Color::WHITE);
        self.effects().bloom(1.0);
        self.effects().vignette(1.0);
    }

    /// The quads lie off screen. A game's shader might never end if it ran with numbers of ours.
    fn rehearse_fill(&mut self, fill: Fill, quads: usize) {
        let off_screen = Quad::upright(Rect::new(Vec2::splat(-2.0), Vec2::NEG_ONE));
        let first_record = Rect::new(Vec2::ZERO, Vec2::ZERO);
        for _ in 0..quads {
            self.mesh.add_quad(fill, off_screen, first_record, [0; 4]);
        }
    }
}
