//! Opening a GPU on a machine with no desktop.

use jam_draw::Gpu;
use std::process::Command;

#[test]
fn a_gpu_opens_with_no_window() {
    Gpu::headless().unwrap().check().unwrap();
}

/// A C library would write the complaint straight to the process's stderr, so this runs the test
/// above in a process of its own.
#[test]
fn opening_a_gpu_with_no_desktop_does_not_complain_of_xdg_runtime_dir() {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "headless::a_gpu_opens_with_no_window"])
        .env_remove("XDG_RUNTIME_DIR")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("DISPLAY")
        .output()
        .unwrap();

    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stdout.contains("1 passed"), "{stdout}");
    assert!(!stderr.contains("XDG_RUNTIME_DIR"), "{stderr}");
}
