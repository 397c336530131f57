//! A game's icon, in the formats of the web, Windows and macOS.

use crate::project::Package;
use anyhow::{Context, Result, ensure};
use std::io::Cursor;

/// For a game that names none.
const DEFAULT: &[u8] = include_bytes!("icon.png");
const MAX_SIDE: u32 = 4096;
const WINDOWS_SIDES: [usize; 4] = [256, 48, 32, 16];
/// Each with its code in an ICNS file.
const MAC_SIDES: [(usize, &[u8; 4]); 3] = [(128, b"ic07"), (256, b"ic08"), (512, b"ic09")];

pub struct Icon {
    side: usize,
    /// RGBA, row by row.
    pixels: Vec<[u8; 4]>,
}

impl Icon {
    pub fn of(game: &Package) -> Result<Self> {
        let Some(file) = game.details()?.icon else {
            return Self::decode(DEFAULT);
        };
        let path = game.folder().join(file);
        let bytes = std::fs::read(&path).map_err(anyhow::Error::from);
        let icon = bytes.and_then(|bytes| Self::decode(&bytes));
        icon.with_context(|| format!("the icon {} must be a square PNG", path.display()))
    }

    pub fn decode(file: &[u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        ensure!(width == height, "it is {width} by {height} pixels");
        ensure!(width <= MAX_SIDE, "it is over {MAX_SIDE} pixels wide");

        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes)?;
        let to_rgba = |pixel: &[u8]| match *pixel {
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [pixel[0], pixel[1], pixel[2], pixel[3]],
        };
        let pixels = bytes.chunks(frame.color_type.samples()).map(to_rgba);
        Ok(Self {
            side: width as usize,
            pixels: pixels.collect(),
        })
    }

    /// A PNG file of `side` pixels.
    pub fn to_png(&self, side: usize) -> Result<Vec<u8>> {
        let places = (0..side).flat_map(|y| (0..side).map(move |x| [x, y]));
        let pixels: Vec<_> = places.map(|at| self.scaled_pixel(at, side)).collect();

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side as u32, side as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }

    /// The mean of the pixels that one pixel of another size covers: a box filter. It keeps pixel
    /// art sharp when that is enlarged.
    fn scaled_pixel(&self, at: [usize; 2], side: usize) -> [u8; 4] {
        let [columns, rows] = at.map(|place| {
            let first = place * self.side / side;
            first..((place + 1) * self.side / side).max(first + 1)
        });
        let count = (columns.len() * rows.len()) as u64;
        // Each colour counts by its opacity, so that hidden ones make no fringe.
        let mut colors = [0; 3];
        let mut opacity = 0;
        for row in rows {
            for &[color @ .., alpha] in &self.pixels[row * self.side..][columns.clone()] {
                opacity += u64::from(alpha);
                for (sum, channel) in colors.iter_mut().zip(color) {
                    *sum += u64::from(channel) * u64::from(alpha);
                }
            }
        }
        let [red, green, blue] = colors.map(|sum| (sum / opacity.max(1)) as u8);
        [red, green, blue, (opacity / count) as u8]
    }

    /// An ICO file: a header, a directory, and a PNG for each size.
    pub fn to_ico(&self) -> Result<Vec<u8>> {
        const HEADER_BYTES: usize = 6;
        const ENTRY_BYTES: usize = 16;
        let mut file = vec![0, 0, 1, 0, WINDOWS_SIDES.len() as u8, 0];
        let mut images = Vec::new();
        for side in WINDOWS_SIDES {
            let image = self.to_png(side)?;
            let start = HEADER_BYTES + ENTRY_BYTES * WINDOWS_SIDES.len() + images.len();
            // A side of 256 is written as 0. Then: no palette, one plane, and 32 bits a pixel.
            file.extend([side as u8, side as u8, 0, 0, 1, 0, 32, 0]);
            file.extend((image.len() as u32).to_le_bytes());
            file.extend((start as u32).to_le_bytes());
            images.extend(image);
        }
        Ok([file, images].concat())
    }

    /// An ICNS file: a chunk that holds a chunk with a PNG for each size.
    pub fn to_icns(&self) -> Result<Vec<u8>> {
        let chunk = |code: &[u8; 4], content: Vec<u8>| {
            let length_with_header = content.len() as u32 + 8;
            [code, &length_with_header.to_be_bytes(), &content[..]].concat()
        };
        let mut images = Vec::new();
        for (side, code) in MAC_SIDES {
            images.extend(chunk(code, self.to_png(side)?));
        }
        Ok(chunk(b"icns", images))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png_of([width, height]: [u32; 2], color: png::ColorType, bytes: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(color);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(bytes)
            .unwrap();
        file
    }

    #[test]
    fn a_hidden_colour_leaves_no_fringe_and_enlarging_stays_sharp() {
        let [red, hidden_green] = [[255, 0, 0, 255], [0, 255, 0, 0]];
        let pixels = [red, hidden_green, hidden_green, red];
        let file = png_of([2, 2], png::ColorType::Rgba, pixels.as_flattened());
        let scaled = |side| Icon::decode(&Icon::decode(&file).unwrap().to_png(side).unwrap());

        assert_eq!(scaled(1).unwrap().pixels, [[255, 0, 0, 127]]);
        assert_eq!(scaled(4).unwrap().pixels[..4], [red, red, [0; 4], [0; 4]]);
    }

    #[test]
    fn any_kind_of_png_will_do_if_it_is_square() {
        let grey = Icon::decode(&png_of([1, 1], png::ColorType::Grayscale, &[9]));
        let opaque = Icon::decode(&png_of([1, 1], png::ColorType::Rgb, &[1, 2, 3]));
        let wide = Icon::decode(&png_of([2, 1], png::ColorType::Grayscale, &[9, 9]));

        assert_eq!(grey.unwrap().pixels, [[9, 9, 9, 255]]);
        assert_eq!(opaque.unwrap().pixels, [[1, 2, 3, 255]]);
        assert_eq!(wide.err().unwrap().to_string(), "it is 2 by 1 pixels");
    }
}
