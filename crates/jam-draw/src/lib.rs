#![doc = include_str!("../README.md")]

mod anchor;
mod art;
mod atlas;
mod camera;
mod canvas;
pub mod ease;
mod gpu;
mod painter;
mod particles;
mod shader;
mod tiles;

pub use anchor::{Anchor, Place};
pub use art::{Art, ArtError, Playback};
pub use camera::Camera;
#[doc(hidden)]
pub use canvas::{AuditedText, Upscale};
pub use canvas::{Canvas, Effects, Layer, Light, Moment, Picture, Shape, Sprite, Stroke, Text};
pub use canvas::{NineSlice, TileMap};
pub use glam;
pub use gpu::{Capture, Gpu, GpuError, Image};
pub use jam_2d::{Color, Rect};
pub use jam_trail;
pub use painter::{DrawStats, Painter};
pub use particles::{Burst, Particles};
pub use tiles::{Tile, Tileset};
