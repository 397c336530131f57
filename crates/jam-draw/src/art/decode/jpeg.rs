//! Reading a JPEG, the right way up.

use super::{Bitmap, DecodedFrame, ImageFormat, check_size};
use glam::{Vec2Swizzles, uvec2};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<DecodedFrame>, String> {
    let damaged = |error| ImageFormat::Jpeg.damaged(error);
    // Our own limit on the size has the clearer message.
    let options = DecoderOptions::default()
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(std::io::Cursor::new(bytes), options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let size = uvec2(width as u32, height as u32);
    check_size(size)?;

    let samples = decoder.decode().map_err(damaged)?;
    let mut bitmap = Bitmap::from_samples(size, &samples, ColorSpace::RGB.num_components());
    if let Some(orientation) = decoder.exif().and_then(|exif| orientation(exif)) {
        bitmap = turn_upright(&bitmap, orientation);
    }
    Ok(DecodedFrame::still(bitmap))
}

/// How the camera was held, from 1 to 8. Exif data is laid out as a TIFF file is: a header, which
/// points to a count of entries, which follow it.
fn orientation(exif: &[u8]) -> Option<u16> {
    const ORIENTATION_TAG: u16 = 0x0112;
    const ENTRY_BYTES: usize = 12;
    /// Where an entry has its value.
    const VALUE_OFFSET: usize = 8;

    let is_big_endian = exif.starts_with(b"MM");
    let number_at = |offset: usize| {
        let bytes = *exif.get(offset..)?.first_chunk()?;
        Some(match is_big_endian {
            true => u16::from_be_bytes(bytes),
            false => u16::from_le_bytes(bytes),
        })
    };
    // The pointer has four bytes, but Exif data is short enough for the lower two.
    let directory = usize::from(number_at(if is_big_endian { 6 } else { 4 })?);
    for index in 0..usize::from(number_at(directory)?) {
        let entry = directory + size_of::<u16>() + index * ENTRY_BYTES;
        if number_at(entry)? == ORIENTATION_TAG {
            return number_at(entry + VALUE_OFFSET);
        }
    }
    None
}

/// The bitmap as photo viewers show it. A camera stores its rows as its sensor lay.
fn turn_upright(stored: &Bitmap, orientation: u16) -> Bitmap {
    let swaps_axes = matches!(orientation, 5..=8);
    let mirrors_columns = matches!(orientation, 2 | 3 | 7 | 8);
    let mirrors_rows = matches!(orientation, 3 | 4 | 6 | 7);

    let size = if swaps_axes {
        stored.size.yx()
    } else {
        stored.size
    };
    Bitmap::from_fn(size, |at| {
        let mut source = if swaps_axes { at.yx() } else { at };
        if mirrors_columns {
            source.x = stored.size.x - 1 - source.x;
        }
        if mirrors_rows {
            source.y = stored.size.y - 1 - source.y;
        }
        stored.pixel(source)
    })
}
