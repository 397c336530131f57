//! The JSON that Aseprite's "Export Sprite Sheet" writes, as far as we use it.

use glam::{UVec2, uvec2};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

#[derive(Clone, Deserialize)]
pub(super) struct Export {
    #[serde(deserialize_with = "frames_in_order")]
    pub frames: Vec<Frame>,
    pub meta: Meta,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Frame {
    /// By default the drawing's name and the frame's number: `hero 3.aseprite`.
    #[serde(default)]
    pub filename: String,
    /// Where it is in the image, with any inner padding.
    pub frame: Area,
    /// Aseprite never sets this, but other programs that write its format do.
    #[serde(default)]
    pub rotated: bool,
    /// Where it was in the drawing, before it was trimmed.
    pub sprite_source_size: Area,
    /// The drawing's size.
    pub source_size: Size,
    /// In milliseconds.
    pub duration: u32,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Meta {
    /// The image's file name.
    pub image: Option<String>,
    /// The image's size.
    pub size: Option<Size>,
    #[serde(default)]
    pub frame_tags: Vec<Tag>,
    #[serde(default)]
    pub layers: Vec<Layer>,
}

#[derive(Clone, Deserialize)]
pub(super) struct Tag {
    pub name: String,
    /// The first frame, from 0.
    pub from: usize,
    /// The last frame.
    pub to: usize,
    pub direction: Direction,
    /// How often it plays: a number in quotes. With none it loops.
    pub repeat: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Direction {
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Clone, Deserialize)]
pub(super) struct Layer {
    pub name: String,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Area {
    x: u16,
    y: u16,
    w: u16,
    h: u16,
}

impl Area {
    pub fn start(self) -> UVec2 {
        uvec2(self.x.into(), self.y.into())
    }

    pub fn size(self) -> UVec2 {
        uvec2(self.w.into(), self.h.into())
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Size {
    w: u16,
    h: u16,
}

impl Size {
    pub fn get(self) -> UVec2 {
        uvec2(self.w.into(), self.h.into())
    }
}

/// Reads the frames from an "Array" or from a "Hash". A hash's order is that of the file, since by
/// their names frame 10 would come before frame 2.
fn frames_in_order<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Frame>, D::Error> {
    input.deserialize_any(FramesVisitor)
}

struct FramesVisitor;

impl<'de> Visitor<'de> for FramesVisitor {
    type Value = Vec<Frame>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or a hash of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Vec<Frame>, A::Error> {
        let mut frames = Vec::new();
        while let Some(frame) = array.next_element()? {
            frames.push(frame);
        }
        Ok(frames)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut hash: A) -> Result<Vec<Frame>, A::Error> {
        let mut frames = Vec::new();
        while let Some((filename, frame)) = hash.next_entry()? {
            frames.push(Frame { filename, ..frame });
        }
        Ok(frames)
    }
}
