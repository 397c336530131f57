//! Pixels in memory, and PNG sprites.

use super::cell::Cell;
use glam::{UVec2, uvec2};

/// The longest side of a PNG.
const MAX_SIDE: u32 = 8192;

#[derive(Clone)]
pub(crate) struct Bitmap {
    pub size: UVec2,
    /// Red, green, blue and alpha, premultiplied, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// Reads a PNG. An error is a sentence that lacks only the file's name at its start.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("is not a readable PNG ({error}). Export it again.");
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
        // Every kind of PNG then comes out as bytes of grey and alpha, or of RGB and alpha.
        decoder.set_transformations(
            png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
        );
        let mut reader = decoder.read_info().map_err(damaged)?;

        let size = UVec2::from(reader.info().size());
        if size.max_element() > MAX_SIDE {
            return Err(format!(
                "is {}×{}, past the limit of {MAX_SIDE} a side. Scale it down.",
                size.x, size.y
            ));
        }

        let (color_type, _bit_depth) = reader.output_color_type();
        let channels = color_type.samples();
        let mut samples = vec![0; size.element_product() as usize * channels];
        reader.next_frame(&mut samples).map_err(damaged)?;
        let pixels = samples.chunks_exact(channels).map(premultiply).collect();
        Ok(Self { size, pixels })
    }

    /// One cell, with each square of `factor` pixels a side averaged into one: a box filter.
    pub fn downsample(&self, cell: Cell, factor: u32) -> Self {
        // The limits matter only if the grid has more cells than the bitmap has pixels.
        let cell_size = (self.size / cell.grid).max(UVec2::ONE);
        let cell_start = (cell.position * cell_size).min(self.size - cell_size);
        let cell_end = cell_start + cell_size;

        let size = uvec2(cell_size.x.div_ceil(factor), cell_size.y.div_ceil(factor));
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            for x in 0..size.x {
                let start = cell_start + uvec2(x, y) * factor;
                // The squares at the right and the bottom may be cut short.
                let end = (start + factor).min(cell_end);
                pixels.push(self.average(start, end));
            }
        }
        Self { size, pixels }
    }

    /// The mean of the pixels from the corner `start` up to, but not including, `end`.
    fn average(&self, start: UVec2, end: UVec2) -> [u8; 4] {
        let mut sums = [0_u64; 4];
        for y in start.y..end.y {
            let row = &self.pixels[(y * self.size.x) as usize..];
            for pixel in &row[start.x as usize..end.x as usize] {
                for (sum, &channel) in sums.iter_mut().zip(pixel) {
                    *sum += u64::from(channel);
                }
            }
        }
        let count = u64::from((end - start).element_product());
        sums.map(|sum| (sum / count) as u8)
    }
}

/// A premultiplied pixel from a decoded one: grey and alpha, or red, green, blue and alpha.
fn premultiply(samples: &[u8]) -> [u8; 4] {
    let [r, g, b, alpha] = match *samples {
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [samples[0], samples[1], samples[2], samples[3]],
    };
    // Adding 127 makes the division round to the nearest byte.
    let times_alpha = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    [times_alpha(r), times_alpha(g), times_alpha(b), alpha]
}
