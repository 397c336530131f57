//! Reading PNG, JPEG, WebP and GIF files. All but PNG are behind cargo features.
//!
//! An error here is a sentence that lacks only the file's name at its start.

#[cfg(feature = "gif")]
mod gif;
#[cfg(feature = "jpeg")]
mod jpeg;
mod png;
#[cfg(feature = "webp")]
mod webp;

use super::bitmap::Bitmap;
use super::feature::needs_feature;
use glam::UVec2;
use jam_clock::Seconds;
use std::fmt::Display;

/// The longest side of an image.
const MAX_SIDE: u32 = 8192;

/// One frame of a file. Most files have only one.
pub(super) struct DecodedFrame {
    pub bitmap: Bitmap,
    pub duration: Seconds,
}

impl DecodedFrame {
    /// The frames of a file that does not move.
    fn still(bitmap: Bitmap) -> Vec<Self> {
        let duration = Seconds(0.0);
        vec![Self { bitmap, duration }]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ImageFormat {
    Png,
    Jpeg,
    WebP,
    Gif,
}

type Decoder = fn(&[u8]) -> Result<Vec<DecodedFrame>, String>;

impl ImageFormat {
    /// The format that a file's first bytes announce. Its ending may say something else: browsers
    /// often save a WebP as `.jpg` or `.png`.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'G', b'I', b'F', b'8', ..] => Some(Self::Gif),
            _ if bytes.get(8..12) == Some(b"WEBP") => Some(Self::WebP),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::WebP => "WebP",
            Self::Gif => "GIF",
        }
    }

    /// What reads a file of this format, and gives at least one frame. It is an error if the
    /// format's feature is off.
    pub fn decoder(self) -> Result<Decoder, String> {
        match self {
            Self::Png => Ok(png::decode),
            #[cfg(feature = "jpeg")]
            Self::Jpeg => Ok(jpeg::decode),
            #[cfg(feature = "webp")]
            Self::WebP => Ok(webp::decode),
            #[cfg(feature = "gif")]
            Self::Gif => Ok(gif::decode),
            #[allow(unreachable_patterns, reason = "every feature may be on")]
            _ => {
                let name = self.name();
                let advice = needs_feature(&name.to_lowercase(), "save it as a PNG");
                Err(format!("is a {name}, {advice}"))
            }
        }
    }

    fn damaged(self, cause: impl Display) -> String {
        let name = self.name();
        format!("is not a readable {name} ({cause}). Export it again.")
    }
}

/// Refuses an image by the size in its header, before any memory is taken for it.
fn check_size(size: UVec2) -> Result<(), String> {
    let UVec2 { x, y } = size;
    if size.min_element() == 0 {
        return Err(format!(
            "is {x}×{y}, and so has no pixels. Export it again."
        ));
    }
    if size.max_element() > MAX_SIDE {
        return Err(format!(
            "is {x}×{y}, past the limit of {MAX_SIDE} a side. Scale it down."
        ));
    }
    Ok(())
}

/// Refuses an animation whose frames have more pixels in all than the largest still image.
#[cfg(any(feature = "gif", feature = "webp"))]
fn check_length(size: UVec2, frame_count: usize) -> Result<(), String> {
    let max_frames = (MAX_SIDE * MAX_SIDE / size.element_product()) as usize;
    if frame_count > max_frames {
        return Err(format!(
            "has more than {max_frames} frames, which is the limit at {}×{}. \
             Scale it down, or shorten it.",
            size.x, size.y
        ));
    }
    Ok(())
}

/// How long to show a frame whose file says `millis`. Browsers show one of 10 ms or less for
/// 100 ms, and files are made to look right there.
#[cfg(any(feature = "gif", feature = "webp"))]
fn frame_duration(millis: u32) -> Seconds {
    let millis = if millis <= 10 { 100 } else { millis };
    Seconds::from_millis(millis.into())
}
