//! The pixels of a window or of a PNG file.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;

/// Red, green and blue, each from 0 to 255.
pub type Rgb = [u8; 3];

/// What a window shows, or what a game has saved.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    /// Its width and height.
    pub size: [usize; 2],
    /// Row by row, from the top left.
    pub pixels: Vec<Rgb>,
}

impl Picture {
    /// Reads a PNG file that a game has saved.
    #[track_caller]
    pub fn read_png(path: impl AsRef<Path>) -> Self {
        let file = BufReader::new(File::open(path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(info.color_type, png::ColorType::Rgb);
        Self {
            size: [info.width as usize, info.height as usize],
            pixels: bytes.as_chunks().0.to_vec(),
        }
    }

    /// Writes it as a PNG file, for a person to look at.
    pub fn write_png(&self, path: impl AsRef<Path>) {
        let [width, height] = self.size.map(|side| side as u32);
        let mut encoder = png::Encoder::new(File::create(path).unwrap(), width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(self.pixels.as_flattened()).unwrap();
    }

    /// How many pixels of a rectangle pass the test `is_wanted`.
    pub fn count(
        &self,
        columns: Range<usize>,
        rows: Range<usize>,
        is_wanted: impl Fn(Rgb) -> bool,
    ) -> usize {
        let [width, _] = self.size;
        let mut count = 0;
        for y in rows {
            let row = &self.pixels[y * width..(y + 1) * width];
            let part = &row[columns.clone()];
            count += part.iter().filter(|&&pixel| is_wanted(pixel)).count();
        }
        count
    }

    /// How many colours it has, at four bits a channel. A blank or broken picture has few.
    pub fn colors(&self) -> usize {
        let coarse = |pixel: &Rgb| pixel.map(|channel| channel >> 4);
        let colors: BTreeSet<Rgb> = self.pixels.iter().map(coarse).collect();
        colors.len()
    }
}
