//! Showing frames in a window or a canvas.

use crate::Outcome;
use crate::session::{ImageKind, Session};
use glam::UVec2;
use jam_draw::{Capture, Gpu, Image, Painter};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

/// Surface formats that store a colour as it is given. Our colours are sRGB already.
const PLAIN_FORMATS: [TextureFormat; 2] = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];

/// Why there is no texture to draw a frame on.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NoFrame {
    /// The surface cannot take a frame just now. Try again later.
    NotNow,
    /// The surface or the GPU is gone. Drop the screen, and open another on a new surface.
    Lost { cause: String },
}

/// A screenshot or a poster that the GPU is still copying.
struct PendingImage {
    kind: ImageKind,
    capture: Capture,
}

/// A screenshot or a poster that has come back from the GPU.
pub(crate) struct CapturedImage {
    pub kind: ImageKind,
    pub image: Outcome<Image>,
}

/// A surface, and all that must be made again when it or its GPU device is lost.
pub(crate) struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// False if the surface must be given `config` before the next frame.
    is_configured: bool,
    pub gpu: Gpu,
    pub painter: Painter,
    pending_images: Vec<PendingImage>,
}

/// Shrinks `size`, keeping its shape, until no side is longer than `limit`. No side becomes 0.
pub(crate) fn shrink_to_fit(size: UVec2, limit: u32) -> UVec2 {
    // The scale is `limit / longest`, which is 1 for a size that fits already.
    let longest = u64::from(size.max_element().max(limit));
    let scaled = size.map(|side| (u64::from(side) * u64::from(limit) / longest) as u32);
    scaled.max(UVec2::ONE)
}

/// Chooses the surface's format and timing. The first frame sets its size.
fn surface_config(surface: &wgpu::Surface, gpu: &Gpu) -> Outcome<wgpu::SurfaceConfiguration> {
    let mut config = surface
        .get_default_config(gpu.adapter(), 1, 1)
        .ok_or("the graphics adapter cannot draw in this window.")?;

    let offered = surface.get_capabilities(gpu.adapter()).formats;
    if let Some(&plain) = offered.iter().find(|format| PLAIN_FORMATS.contains(format)) {
        config.format = plain;
    }
    // An sRGB format would encode the colours a second time, so it is written through a plain view.
    let view_format = config.format.remove_srgb_suffix();
    if view_format != config.format {
        config.view_formats.push(view_format);
    }

    config.present_mode = wgpu::PresentMode::AutoVsync;
    // Each further frame in the queue would show a key press one frame later.
    config.desired_maximum_frame_latency = 1;
    Ok(config)
}

impl Screen {
    /// Opens a GPU device that can draw on `surface`, and compiles all that `session` draws with.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: wgpu::Surface<'static>,
        session: &Session,
    ) -> Outcome<Self> {
        let gpu = Gpu::open(instance, Some(&surface))
            .await
            .map_err(|error| error.to_string())?;
        let config = surface_config(&surface, &gpu)?;
        let mut painter = Painter::new(&gpu, config.format.remove_srgb_suffix(), session.art());
        session.prepare(&mut painter);
        let screen = Self {
            surface,
            config,
            is_configured: false,
            gpu,
            painter,
            pending_images: Vec::new(),
        };
        session.set_software_rendered(screen.is_software());
        Ok(screen)
    }

    /// Whether it is drawn by the CPU.
    pub fn is_software(&self) -> bool {
        self.gpu.adapter().get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// The size of the latest frame, in pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.config.width, self.config.height)
    }

    /// Gets the texture of the next frame, for [`show`](Self::show). That may wait for vsync.
    ///
    /// `inject_fault` may replace what the surface gives. Only tests make it do so.
    pub fn acquire(
        &mut self,
        window_size: UVec2,
        inject_fault: impl FnOnce(CurrentSurfaceTexture) -> CurrentSurfaceTexture,
    ) -> Result<wgpu::SurfaceTexture, NoFrame> {
        let lost = |cause| NoFrame::Lost { cause };
        self.check_gpu().map_err(lost)?;
        if window_size.min_element() == 0 {
            return Err(NoFrame::NotNow);
        }
        let size = shrink_to_fit(window_size, self.gpu.max_side());
        self.configure_for(size).map_err(lost)?;

        match inject_fault(self.surface.get_current_texture()) {
            CurrentSurfaceTexture::Success(texture) => Ok(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_configured = false;
                Ok(texture)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {
                Err(NoFrame::NotNow)
            }
            CurrentSurfaceTexture::Outdated => {
                self.is_configured = false;
                Err(NoFrame::NotNow)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                Err(lost("the window's surface was lost".to_owned()))
            }
        }
    }

    /// Draws and shows one frame, and starts to capture the images that the session has asked for.
    pub fn show(&mut self, session: &mut Session, texture: wgpu::SurfaceTexture) {
        self.present(session, texture);
        self.start_captures(session);
    }

    /// Takes the screenshots and posters that have come back from the GPU.
    pub fn take_images(&mut self) -> Vec<CapturedImage> {
        let mut images = Vec::new();
        for pending in std::mem::take(&mut self.pending_images) {
            match pending.capture.poll() {
                Some(image) => images.push(CapturedImage {
                    kind: pending.kind,
                    image: image.map_err(|error| error.to_string()),
                }),
                None => self.pending_images.push(pending),
            }
        }
        images
    }

    fn check_gpu(&self) -> Outcome {
        self.gpu.check().map_err(|error| error.to_string())
    }

    /// Makes the surface ready for frames of `size`, if it is not.
    fn configure_for(&mut self, size: UVec2) -> Outcome {
        if self.is_configured && size == self.size() {
            return Ok(());
        }
        self.config.width = size.x;
        self.config.height = size.y;
        self.surface.configure(self.gpu.device(), &self.config);
        self.is_configured = true;
        self.check_gpu()
    }

    fn present(&mut self, session: &mut Session, texture: wgpu::SurfaceTexture) {
        let size = self.size();
        let view = texture.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.config.format.remove_srgb_suffix()),
            ..Default::default()
        });
        session.paint(&mut self.painter, size, ImageKind::Frame);
        self.painter.finish(&view);
        self.gpu.queue().present(texture);
        session.note_frame(self.painter.stats());
    }

    /// Draws each requested image off screen. [`Self::take_images`] returns them some frames later.
    fn start_captures(&mut self, session: &mut Session) {
        let size = self.size();
        for kind in session.take_image_requests() {
            session.paint(&mut self.painter, size, kind);
            let capture = self.painter.capture();
            self.pending_images.push(PendingImage { kind, capture });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::shrink_to_fit;
    use glam::uvec2;

    #[test]
    fn a_window_beyond_the_largest_texture_keeps_its_shape() {
        assert_eq!(shrink_to_fit(uvec2(1280, 720), 2048), uvec2(1280, 720));
        assert_eq!(shrink_to_fit(uvec2(32_000, 8000), 2048), uvec2(2048, 512));
        assert_eq!(shrink_to_fit(uvec2(3, 60_000), 2048), uvec2(1, 2048));
    }
}
