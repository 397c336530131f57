//! Reading a GIF. Each of its frames is a patch, which is laid over what earlier ones have left.

use super::{Bitmap, DecodedFrame, ImageFormat, check_length, check_size, frame_duration};
use gif::{ColorOutput, DecodeOptions, DisposalMethod, Frame, MemoryLimit};
use glam::uvec2;
use std::num::NonZero;

const TRANSPARENT: [u8; 4] = [0; 4];
/// A GIF counts time in hundredths of a second.
const MILLIS_PER_DELAY: u32 = 10;
/// Enough for a patch of the largest size that we take.
const MAX_PATCH_BYTES: NonZero<u64> = NonZero::new(4 * (super::MAX_SIDE as u64).pow(2)).unwrap();

pub(super) fn decode(bytes: &[u8]) -> Result<Vec<DecodedFrame>, String> {
    let damaged = |error| ImageFormat::Gif.damaged(error);
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    options.set_memory_limit(MemoryLimit::Bytes(MAX_PATCH_BYTES));
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let size = uvec2(decoder.width().into(), decoder.height().into());
    check_size(size)?;

    let mut backdrop = Bitmap::from_fn(size, |_| TRANSPARENT);
    let mut frames = Vec::new();
    while let Some(patch) = decoder.read_next_frame().map_err(damaged)? {
        check_length(size, frames.len() + 1)?;
        let mut bitmap = backdrop.clone();
        // A GIF's pixel is either opaque or wholly transparent.
        blend(&mut bitmap, patch, |below, above| match above {
            [.., 0] => below,
            _ => above,
        });
        match patch.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => backdrop = bitmap.clone(),
            DisposalMethod::Background => blend(&mut backdrop, patch, |_, _| TRANSPARENT),
            DisposalMethod::Previous => {}
        }
        let duration = frame_duration(u32::from(patch.delay) * MILLIS_PER_DELAY);
        frames.push(DecodedFrame { bitmap, duration });
    }
    if frames.is_empty() {
        return Err(ImageFormat::Gif.damaged("it has no frame"));
    }
    Ok(frames)
}

/// Sets each pixel under `patch` to what `mix` makes of it and the patch's pixel.
fn blend(bitmap: &mut Bitmap, patch: &Frame, mix: impl Fn([u8; 4], [u8; 4]) -> [u8; 4]) {
    let (patch_pixels, _) = patch.buffer.as_chunks();
    let patch_rows = patch_pixels.chunks(usize::from(patch.width).max(1));
    let rows = bitmap.pixels.chunks_mut(bitmap.size.x as usize);
    for (row, patch_row) in rows.skip(patch.top.into()).zip(patch_rows) {
        for (below, &above) in row.iter_mut().skip(patch.left.into()).zip(patch_row) {
            *below = mix(*below, above);
        }
    }
}
