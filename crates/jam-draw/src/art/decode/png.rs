//! Reading a PNG.

use super::{Bitmap, DecodedFrame, ImageFormat, check_size};
use glam::UVec2;

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<DecodedFrame>, String> {
    let damaged = |error| ImageFormat::Png.damaged(error);
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    // Every kind of PNG then comes out as bytes of grey and alpha, or of RGB and alpha.
    decoder.set_transformations(
        png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
    );
    let mut reader = decoder.read_info().map_err(damaged)?;
    let size = UVec2::from(reader.info().size());
    check_size(size)?;

    let (color_type, _bit_depth) = reader.output_color_type();
    let channels = color_type.samples();
    let mut samples = vec![0; size.element_product() as usize * channels];
    reader.next_frame(&mut samples).map_err(damaged)?;
    let bitmap = Bitmap::from_samples(size, &samples, channels);
    Ok(DecodedFrame::still(bitmap))
}
