//! Waiting for something to happen.

use std::time::{Duration, Instant};

/// How long a wait may take before its test fails. It is there only to end a test that hangs, so
/// it is over ten times the longest wait on an idle machine.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(300);
/// The pause between two checks of a condition.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Waits until `is_done` returns true. If it never does, the panic names `what`.
///
/// ```
/// let worker = std::thread::spawn(|| 2 + 2);
/// jam_desk::wait_for("the worker", || worker.is_finished());
/// ```
#[track_caller]
pub fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + TIMEOUT;
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Waits until `find` returns something, and returns that.
#[track_caller]
pub fn wait_for_some<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let mut found = None;
    wait_for(what, || {
        found = find();
        found.is_some()
    });
    found.unwrap()
}

/// Sleeps for `seconds`. Use it to set a pace. To wait for something, use [`wait_for`].
pub fn sleep(seconds: f64) {
    std::thread::sleep(Duration::from_secs_f64(seconds));
}
