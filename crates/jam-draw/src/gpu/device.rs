//! Getting a GPU, and noticing when it has gone.

use std::sync::{Arc, OnceLock};

/// Why nothing can be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The system has no usable graphics driver.
    #[error(
        "no graphics adapter was found. Install or update a graphics driver. On Linux, \
         one for Vulkan or OpenGL: the package mesa-vulkan-drivers works even with no GPU."
    )]
    NoAdapter,
    /// The device could not be opened, or has stopped working.
    #[error("the graphics device failed: {0}")]
    Failed(String),
}

/// An open graphics device, held to WebGL2's limits in everything but the size of textures.
#[derive(Clone, Debug)]
pub struct Gpu {
    adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// The first thing that went wrong with the device.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens a device, one that can draw on `surface` if that is given. It tries the most powerful
    /// adapter first, unless `WGPU_POWER_PREF` is `low`, and then each of the others.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let mut first_error = None;
        for adapter in adapters_to_try(instance, surface).await {
            match Self::open_on(adapter).await {
                Ok(gpu) => return Ok(gpu),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.unwrap_or(GpuError::NoAdapter))
    }

    async fn open_on(adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults()
                .using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| GpuError::Failed(error.to_string()))?;
        let failure = watch_for_failure(&device);
        Ok(Self {
            adapter,
            device,
            queue,
            failure,
        })
    }

    /// Opens a device that draws only offscreen, and so needs no window and no desktop.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn headless() -> Result<Self, GpuError> {
        let descriptor_for = |backends| {
            let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
            descriptor.backends &= backends;
            descriptor
        };
        let open = |instance| pollster::block_on(Self::open(&instance, None));

        let primary = descriptor_for(wgpu::Backends::PRIMARY);
        #[cfg(target_os = "linux")]
        if let Some(Ok(gpu)) = super::no_wayland::instance_if_needed(&primary).map(open) {
            return Ok(gpu);
        }
        // An instance loads its drivers at once, so OpenGL's is made only if it is needed.
        open(wgpu::Instance::new(primary)).or_else(|error| {
            let open_gl = descriptor_for(wgpu::Backends::GL);
            open(wgpu::Instance::new(open_gl)).map_err(|_| error)
        })
    }

    /// The adapter that the device belongs to.
    pub fn adapter(&self) -> &wgpu::Adapter {
        &self.adapter
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The longest side that a frame can have, in pixels.
    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Fails if the device was lost or has reported an error. Open another to go on.
    pub fn check(&self) -> Result<(), GpuError> {
        match self.failure.get() {
            Some(failure) => Err(GpuError::Failed(failure.clone())),
            None => Ok(()),
        }
    }

    /// A plain 2D texture, with no mipmaps.
    pub(crate) fn create_texture(
        &self,
        size: glam::UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("canvas"),
            size: wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }
}

/// The adapters that can draw on `surface`, the best first.
async fn adapters_to_try(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Vec<wgpu::Adapter> {
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let options = wgpu::RequestAdapterOptions {
        power_preference,
        compatible_surface: surface,
        ..Default::default()
    };
    let Ok(best) = instance.request_adapter(&options).await else {
        return Vec::new();
    };
    // A browser offers only one.
    if cfg!(target_arch = "wasm32") {
        return vec![best];
    }
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|adapter| {
        let can_draw = surface.is_none_or(|surface| adapter.is_surface_supported(surface));
        can_draw && adapter.get_info() != best.get_info()
    });
    adapters.sort_by_key(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu);
    adapters.insert(0, best);
    adapters
}

/// Returns a cell that gets the device's first error, or the reason why it was lost. With no
/// handler, wgpu would panic on an error.
fn watch_for_failure(device: &wgpu::Device) -> Arc<OnceLock<String>> {
    let first_failure = Arc::new(OnceLock::new());

    let failure = first_failure.clone();
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        failure.get_or_init(|| error.to_string());
    }));

    let failure = first_failure.clone();
    device.set_device_lost_callback(move |reason, message| {
        failure.get_or_init(|| format!("it was lost ({reason:?}) {message}"));
    });
    first_failure
}
