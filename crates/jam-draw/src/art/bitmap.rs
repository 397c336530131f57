//! Pixels with premultiplied alpha.

use super::Cell;
use glam::{UVec2, uvec2};

/// The longest side of a PNG.
const MAX_SIDE: u32 = 8192;

#[derive(Clone)]
pub(crate) struct Bitmap {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error| format!("is not a readable PNG ({error}). Export it again.");
        let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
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
        let channels = reader.output_color_type().0.samples();
        let mut samples = vec![0; size.element_product() as usize * channels];
        reader.next_frame(&mut samples).map_err(damaged)?;
        let pixels = samples.chunks_exact(channels).map(|pixel| {
            let alpha = u32::from(pixel[channels - 1]);
            let part = |index: usize| {
                ((u32::from(pixel[index.min(channels - 2)]) * alpha + 127) / 255) as u8
            };
            [part(0), part(1), part(2), alpha as u8]
        });
        Ok(Self {
            size,
            pixels: pixels.collect(),
        })
    }

    /// One cell, with each square of `shrink` pixels averaged into one.
    pub fn reduced(&self, cell: Cell, shrink: u32) -> Self {
        let full = (self.size / cell.grid).max(UVec2::ONE);
        let (origin, size) = (
            (cell.place * full).min(self.size - full),
            (full + shrink - 1) / shrink,
        );
        let pixels = (0..size.element_product()).map(|index| {
            let from = uvec2(index % size.x, index / size.x) * shrink;
            let (from, to) = (origin + from, origin + (from + shrink).min(full));
            let square = (from.y..to.y).flat_map(|y| {
                &self.pixels[(y * self.size.x + from.x) as usize..(y * self.size.x + to.x) as usize]
            });
            let sum = square.fold([0_u64; 4], |sum, pixel| {
                std::array::from_fn(|part| sum[part] + u64::from(pixel[part]))
            });
            sum.map(|sum| (sum / u64::from((to - from).element_product())) as u8)
        });
        Self {
            size,
            pixels: pixels.collect(),
        }
    }
}
