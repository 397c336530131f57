#![doc = include_str!("../README.md")]
// Much of what a trail and a style hold is there for the renderer alone.
#![cfg_attr(not(feature = "wgpu"), allow(dead_code))]

#[cfg(feature = "wgpu")]
mod gpu;
mod material;
mod outline;
mod points;
mod style;
mod trail;
mod width;

pub use glam;
// For jam-draw's shaders. It is no part of the API.
#[cfg(feature = "wgpu")]
#[doc(hidden)]
pub use gpu::check as wgsl_check;
#[cfg(feature = "wgpu")]
pub use gpu::{Batch, TrailRenderer, TrailStats, TrailView, WgslError};
pub use jam_2d::{Color, Rect};
pub use material::Material;
pub use style::Style;
pub use trail::{Branch, BranchParams, Trail};
#[cfg(feature = "wgpu")]
pub use wgpu;
pub use width::Width;
