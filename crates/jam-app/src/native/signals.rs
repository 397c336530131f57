//! Ending properly on SIGTERM, Ctrl+C or a closed terminal, so that the run so far is kept.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

#[cfg(unix)]
const SIGNALS: &[c_int] = &[SIGTERM, SIGINT, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: &[c_int] = &[SIGTERM, SIGINT];

/// The signal that has come, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on the first signal only asks the game to end. A second ends it at once.
pub(super) fn catch() {
    let has_had_one = Arc::<AtomicBool>::default();
    for &signal in SIGNALS {
        // If one cannot be caught, it ends the game as it would have anyway.
        let _ = flag::register_conditional_default(signal, has_had_one.clone());
        let _ = flag::register(signal, has_had_one.clone());
        let _ = flag::register_usize(signal, CAUGHT.clone(), signal as usize);
    }
}

pub(super) fn has_come() -> bool {
    CAUGHT.load(Ordering::Relaxed) != 0
}

/// Ends the process as the signal would have, if one has come. A shell looks for that.
pub(super) fn obey() {
    if has_come() {
        let _ = low_level::emulate_default_handler(CAUGHT.load(Ordering::Relaxed) as c_int);
    }
}
