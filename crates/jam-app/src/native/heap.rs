//! Tuning glibc's allocator. See mallopt(3).

use std::ffi::c_int;

const M_TRIM_THRESHOLD: c_int = -1;
const M_MMAP_THRESHOLD: c_int = -3;

// SAFETY: this is its signature in `malloc.h`, and it accepts any values on any thread.
#[allow(unsafe_code)]
unsafe extern "C" {
    safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
}

/// A software rasteriser takes and frees megabytes of small blocks in each frame. This keeps those
/// for the next frame, and gives large blocks straight back to the system.
pub(super) fn suit_software_rasteriser() {
    mallopt(M_TRIM_THRESHOLD, 6 << 20);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
}
