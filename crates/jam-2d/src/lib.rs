#![doc = include_str!("../README.md")]

mod color;
mod rect;

pub use color::Color;
pub use glam;
pub use rect::Rect;
