//! Tuning glibc's allocator. See mallopt(3).

use std::ffi::c_int;

const M_TRIM_THRESHOLD: c_int = -1;
const M_MMAP_THRESHOLD: c_int = -3;
const M_ARENA_MAX: c_int = -8;

// SAFETY: this is its signature in `malloc.h`, and it accepts any values on any thread.
#[allow(unsafe_code)]
unsafe extern "C" {
    safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
}

/// Has all threads allocate from one heap, so that what loading has freed can be used for drawing.
/// Call it before any thread starts. The audio renderer never allocates, so it cannot be held up.
pub(super) fn share_between_threads() {
    mallopt(M_ARENA_MAX, 1);
}

/// A software rasteriser takes and frees megabytes of small blocks in each frame. This keeps those
/// for the next frame, and gives large blocks straight back to the system.
pub(super) fn suit_software_rasteriser() {
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
}
