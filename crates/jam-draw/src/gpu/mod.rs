//! Opening a GPU, and reading frames back from it.

mod capture;
mod device;
mod image;
#[cfg(target_os = "linux")]
mod no_wayland;

pub use capture::Capture;
pub use device::{Gpu, GpuError};
pub use image::Image;
