//! Drawing trails with wgpu.
//!
//! When a trail is added to a frame:
//!
//! 1. [`pipelines`] compiles the shader for its style, which [`wgsl`] puts together, if it is new.
//! 2. [`flow`] works out what each span gets from the tips beyond it.
//! 3. [`cache`] brings the outlines of the spans in view up to date, and lists their visible chunks.
//! 4. [`layout`] turns the trail, those spans and those chunks into texels, which go to the
//!    [`store`].
//!
//! The upload sends the texels that changed to the data [`texture`], and the list of chunks to a
//! vertex buffer. `shaders/trail.wgsl` then draws one instance for each chunk in the list.

mod batch;
mod cache;
pub mod check;
mod flow;
mod growing_buffer;
mod layout;
mod pipelines;
mod renderer;
mod store;
mod styled;
mod texture;
mod view;
mod wgsl;

pub use batch::Batch;
pub use renderer::{TrailRenderer, TrailStats};
pub use view::TrailView;
pub use wgsl::WgslError;
