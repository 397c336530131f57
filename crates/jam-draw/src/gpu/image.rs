//! A frame that has been read back from the GPU.

use glam::UVec2;

/// An opaque sRGB image in memory.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// There must be as many `pixels` as `size` says.
    pub(super) fn new(size: UVec2, pixels: Vec<[u8; 4]>) -> Self {
        Self { size, pixels }
    }

    /// Its width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Red, green, blue and alpha for each pixel, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// One pixel.
    ///
    /// # Panics
    /// If it lies outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(
            x < self.size.x && y < self.size.y,
            "({x}, {y}) lies outside a picture of {}",
            self.size
        );
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let rgb: Vec<u8> = self
            .pixels
            .iter()
            .flat_map(|&[r, g, b, _]| [r, g, b])
            .collect();
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&rgb))
            .expect("an image has as many pixels as its size says");
        bytes
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Image({})", self.size)
    }
}
