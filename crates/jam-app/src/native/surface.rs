//! Making a surface on the window, with the best graphics API that the machine has.

use crate::Outcome;
use std::fmt::Debug;
use std::sync::Arc;
use wgpu::Backends;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

/// A surface on the window, and the wgpu instance that it belongs to.
pub(super) struct NewSurface {
    pub instance: wgpu::Instance,
    pub surface: wgpu::Surface<'static>,
    /// Whether OpenGL is still left to try, if no device can be opened for this surface.
    pub has_fallback: bool,
}

/// Which graphics APIs a surface may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Api {
    /// Vulkan, Metal or Direct3D 12, unless only OpenGL reaches the GPU.
    Best,
    OpenGl,
}

/// Call it on the window's thread.
pub(super) fn make(window: &Arc<Window>, api: Api) -> Outcome<Box<NewSurface>> {
    let primary = match api {
        Api::Best => Candidate::new(window, Backends::PRIMARY),
        Api::OpenGl => None,
    };
    let chosen = match primary {
        Some(primary) if primary.is_software && may_have_gpu() => {
            let open_gl = Candidate::new(window, Backends::GL);
            Some(open_gl.filter(|it| !it.is_software).unwrap_or(primary))
        }
        Some(primary) => Some(primary),
        None => Candidate::new(window, Backends::GL),
    };
    let chosen = chosen.ok_or_else(|| jam_draw::GpuError::NoAdapter.to_string())?;
    Ok(Box::new(chosen.surface))
}

/// Loading an OpenGL driver takes time and memory, which a Linux with no GPU's device can spare.
fn may_have_gpu() -> bool {
    let exists = |path: &&str| std::path::Path::new(path).exists();
    !cfg!(target_os = "linux")
        || ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"]
            .iter()
            .any(exists)
}

/// A surface that some adapter can draw on.
struct Candidate {
    surface: NewSurface,
    /// Whether every such adapter is a software rasteriser.
    is_software: bool,
}

impl Candidate {
    fn new(window: &Arc<Window>, backends: Backends) -> Option<Self> {
        // OpenGL stays on winit's connection. Not every driver's EGL can use one of XCB.
        #[cfg(target_os = "linux")]
        if backends != Backends::GL
            && let Some(window) = super::x11::WindowOnOwnConnection::new(window)
        {
            return Self::on(Arc::new(window), backends);
        }
        Self::on(window.clone(), backends)
    }

    fn on<W>(window: Arc<W>, backends: Backends) -> Option<Self>
    where
        W: HasDisplayHandle + HasWindowHandle + Debug + Send + Sync + 'static,
    {
        // `WGPU_BACKEND` can rule some out.
        let display = Box::new(window.clone());
        let mut descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
        descriptor.backends &= backends;
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(window).ok()?;

        let mut adapters = pollster::block_on(instance.enumerate_adapters(backends));
        adapters.retain(|adapter| adapter.is_surface_supported(&surface));
        if adapters.is_empty() {
            return None;
        }
        let is_software =
            |adapter: &wgpu::Adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Some(Self {
            is_software: adapters.iter().all(is_software),
            surface: NewSurface {
                instance,
                surface,
                has_fallback: backends != Backends::GL,
            },
        })
    }
}
