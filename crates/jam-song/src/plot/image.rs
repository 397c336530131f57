//! An image in memory, with the two things that a plot needs: boxes and text.

use anyhow::Result;
use std::io::BufWriter;
use std::ops::Range;
use std::path::Path;
use swash::FontRef;
use swash::scale::{Render, ScaleContext, Source};

/// The engine's own font.
const FONT: &[u8] = include_bytes!("../../../jam-draw/fonts/Nunito-Bold.ttf");

/// Red, green and blue.
pub type Rgb = [u8; 3];

pub struct Image {
    width: i32,
    height: i32,
    pixels: Vec<Rgb>,
    scale_context: ScaleContext,
}

impl Image {
    pub fn new(width: i32, height: i32, background: Rgb) -> Self {
        Self {
            width,
            height,
            pixels: vec![background; (width * height) as usize],
            scale_context: ScaleContext::new(),
        }
    }

    pub fn fill(&mut self, columns: Range<i32>, rows: Range<i32>, color: Rgb) {
        for y in rows {
            for x in columns.clone() {
                self.blend(x, y, color, u8::MAX);
            }
        }
    }

    /// Writes `text` from column `left`, standing on the row `baseline`.
    pub fn text(&mut self, text: &str, left: i32, baseline: i32, size: f32, color: Rgb) {
        let font = FontRef::from_index(FONT, 0).expect("the font is built in");
        let metrics = font.glyph_metrics(&[]).scale(size);
        let mut pen = left as f32;
        for character in text.chars() {
            let glyph = font.charmap().map(character);
            let mut scaler = self.scale_context.builder(font).size(size).build();
            if let Some(mask) = Render::new(&[Source::Outline]).render(&mut scaler, glyph) {
                let place = mask.placement;
                for (index, &coverage) in (0..).zip(&mask.data) {
                    let x = pen.round() as i32 + place.left + index % place.width as i32;
                    let y = baseline - place.top + index / place.width as i32;
                    self.blend(x, y, color, coverage);
                }
            }
            pen += metrics.advance_width(glyph);
        }
    }

    pub fn save_png(&self, path: &Path) -> Result<()> {
        let file = BufWriter::new(std::fs::File::create(path)?);
        let mut encoder = png::Encoder::new(file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    /// Moves a pixel towards `color`, all the way if `coverage` is 255. Outside there is none.
    fn blend(&mut self, x: i32, y: i32, color: Rgb, coverage: u8) {
        if !(0..self.width).contains(&x) || !(0..self.height).contains(&y) {
            return;
        }
        let pixel = &mut self.pixels[(y * self.width + x) as usize];
        for (old, new) in pixel.iter_mut().zip(color) {
            let change = (i32::from(new) - i32::from(*old)) * i32::from(coverage) / 255;
            *old = (i32::from(*old) + change) as u8;
        }
    }
}
