//! What must be true of the pixels, drawn through real wgpu under WebGL2's limits.

#[cfg(feature = "aseprite")]
mod aseprite;
mod bad_numbers;
mod batching;
mod camera;
mod effects;
mod files;
mod flashes;
mod frame;
#[cfg(target_os = "linux")]
mod headless;
mod languages;
mod layers;
mod nine_slice;
mod pixel_art;
mod preparing;
mod seams;
mod shaders;
mod shapes;
mod sprites;
mod svg;
mod text;
mod tile_maps;
mod trail_shapes;
mod trail_styles;
mod trail_uploads;

/// Lets a test find out whether drawing allocates.
#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;
