//! Reading a WebP, which may be animated.

use super::{Bitmap, DecodedFrame, ImageFormat, check_length, check_size, frame_duration};
use glam::UVec2;
use image_webp::WebPDecoder;

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<DecodedFrame>, String> {
    let damaged = |error| ImageFormat::WebP.damaged(error);
    let mut decoder = WebPDecoder::new(std::io::Cursor::new(bytes)).map_err(damaged)?;
    let size = UVec2::from(decoder.dimensions());
    check_size(size)?;

    let channels = if decoder.has_alpha() { 4 } else { 3 };
    let mut samples = vec![0; size.element_product() as usize * channels];
    if decoder.num_frames() == 0 {
        decoder.read_image(&mut samples).map_err(damaged)?;
        let bitmap = Bitmap::from_samples(size, &samples, channels);
        return Ok(DecodedFrame::still(bitmap));
    }

    check_length(size, decoder.num_frames() as usize)?;
    let mut frames = Vec::new();
    for _ in 0..decoder.num_frames() {
        let millis = decoder.read_frame(&mut samples).map_err(damaged)?;
        frames.push(DecodedFrame {
            bitmap: Bitmap::from_samples(size, &samples, channels),
            duration: frame_duration(millis),
        });
    }
    Ok(frames)
}
