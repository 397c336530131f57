//! A Vulkan instance that does not look for a Wayland desktop.
//!
//! wgpu always enables the extension `VK_KHR_wayland_surface`. Mesa's layer
//! `VK_LAYER_MESA_device_select` takes that as its cue to ask the Wayland compositor which GPU it
//! uses. On a machine with no desktop, libwayland then prints "error: XDG_RUNTIME_DIR is invalid or
//! not set in the environment.", though nothing is wrong. Drawing offscreen needs no surface, so
//! there we leave the extension out.

use std::path::Path;
use wgpu::hal;

/// An instance with no Wayland surfaces. `None` if the usual instance is fine, because Wayland has
/// a folder to look in, or if Vulkan is unwanted or missing.
pub(super) fn instance_if_needed(descriptor: &wgpu::InstanceDescriptor) -> Option<wgpu::Instance> {
    if has_runtime_dir() || !descriptor.backends.contains(wgpu::Backends::VULKAN) {
        return None;
    }
    create_instance(descriptor)
}

/// Whether `XDG_RUNTIME_DIR` is valid by libwayland's rule.
fn has_runtime_dir() -> bool {
    std::env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| Path::new(&folder).is_absolute())
}

#[allow(unsafe_code)]
fn create_instance(descriptor: &wgpu::InstanceDescriptor) -> Option<wgpu::Instance> {
    let hal_descriptor = hal::InstanceDescriptor {
        name: "wgpu",
        flags: descriptor.flags,
        memory_budget_thresholds: descriptor.memory_budget_thresholds,
        backend_options: descriptor.backend_options.clone(),
        telemetry: None,
        display: None,
    };
    let leave_out_wayland: Box<hal::vulkan::CreateInstanceCallback> = Box::new(|arguments| {
        arguments
            .extensions
            .retain(|&name| name != c"VK_KHR_wayland_surface");
    });

    // SAFETY: wgpu-hal's documentation forbids the callback to remove extensions, so this rests on
    // its code instead. Check it again when wgpu is upgraded. In version 31, the extension is
    // optional: wgpu-hal itself removes it from this list where the driver lacks it. Its one use is
    // in making a Wayland surface, which first looks in the list and fails cleanly.
    let instance = unsafe {
        hal::vulkan::Instance::init_with_callback(&hal_descriptor, Some(leave_out_wayland))
    };
    let instance = instance.ok()?;
    // SAFETY: the instance is valid, and nothing else owns it.
    Some(unsafe { wgpu::Instance::from_hal::<hal::api::Vulkan>(instance) })
}
