//! Pixels in memory.

use glam::{UVec2, uvec2};

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PixelArea {
    /// Its top left pixel.
    pub start: UVec2,
    pub size: UVec2,
}

impl PixelArea {
    /// The corner just past its bottom right pixel.
    pub fn end(self) -> UVec2 {
        self.start + self.size
    }
}

#[derive(Clone)]
pub(crate) struct Bitmap {
    pub size: UVec2,
    /// Red, green, blue and alpha, premultiplied, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// A bitmap whose pixels are `pixel_at` each column and row.
    pub fn from_fn(size: UVec2, pixel_at: impl Fn(UVec2) -> [u8; 4]) -> Self {
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in 0..size.y {
            for x in 0..size.x {
                pixels.push(pixel_at(uvec2(x, y)));
            }
        }
        Self { size, pixels }
    }

    /// A bitmap from a decoder's bytes, of which each pixel has `channels`.
    pub fn from_samples(size: UVec2, samples: &[u8], channels: usize) -> Self {
        let pixels = samples.chunks_exact(channels).map(premultiply).collect();
        Self { size, pixels }
    }

    /// All of it.
    pub fn area(&self) -> PixelArea {
        PixelArea {
            start: UVec2::ZERO,
            size: self.size,
        }
    }

    pub fn pixel(&self, at: UVec2) -> [u8; 4] {
        self.pixels[(at.y * self.size.x + at.x) as usize]
    }

    /// `area`, with each square of `factor` pixels a side averaged into one: a box filter.
    pub fn downsample(&self, area: PixelArea, factor: u32) -> Self {
        if factor == 1 {
            return Self::from_fn(area.size, |at| self.pixel(area.start + at));
        }
        let size = area.size.map(|side| side.div_ceil(factor));
        Self::from_fn(size, |at| {
            let start = area.start + at * factor;
            // The squares at the right and the bottom may be cut short.
            self.average(start, (start + factor).min(area.end()))
        })
    }

    /// `area` and one more pixel on every side. Where the bitmap ends, its outermost pixels are
    /// repeated, as a GPU's "clamp to edge" does.
    pub fn with_border(&self, area: PixelArea) -> Self {
        Self::from_fn(area.size + 2, |at| {
            let source = (area.start + at).saturating_sub(UVec2::ONE);
            self.pixel(source.min(self.size - 1))
        })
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

/// A premultiplied pixel from a decoded one: grey and alpha, RGB, or RGB and alpha.
fn premultiply(samples: &[u8]) -> [u8; 4] {
    let [r, g, b, alpha] = match *samples {
        [grey, alpha] => [grey, grey, grey, alpha],
        [r, g, b] => [r, g, b, u8::MAX],
        _ => [samples[0], samples[1], samples[2], samples[3]],
    };
    // Adding 127 makes the division round to the nearest byte.
    let times_alpha = |channel: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    [times_alpha(r), times_alpha(g), times_alpha(b), alpha]
}
