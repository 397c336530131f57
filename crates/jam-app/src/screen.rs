//! A surface, and all that must be made anew when it or its device is lost.

use crate::Outcome;
use crate::session::{Picture, Session};
use glam::UVec2;
use jam_draw::{Capture, Gpu, Image, Painter};
use wgpu::CurrentSurfaceTexture as Acquired;

/// What became of a frame.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Drawn {
    Shown,
    /// There is nowhere to show one just now.
    Skipped,
    /// Drop the screen and open another on a new surface. Holds the cause.
    Lost(String),
}

pub(crate) struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    pub gpu: Gpu,
    pub painter: Painter,
    captures: Vec<(Picture, Capture)>,
}

/// `size`, shrunk in proportion if a side exceeds `limit`.
pub(crate) fn fitted(size: UVec2, limit: u32) -> UVec2 {
    let longest = u64::from(size.max_element().max(limit));
    size.map(|side| (u64::from(side) * u64::from(limit) / longest) as u32)
        .max(UVec2::ONE)
}

impl Screen {
    pub async fn open(
        instance: &wgpu::Instance,
        surface: wgpu::Surface<'static>,
        art: jam_draw::Art,
    ) -> Outcome<Self> {
        let gpu = Gpu::open(instance, Some(&surface))
            .await
            .map_err(|error| error.to_string())?;
        let mut config = surface
            .get_default_config(gpu.adapter(), 1, 1)
            .ok_or("the graphics adapter cannot draw in this window.")?;
        // Colours are sRGB already, so a format that would encode them again is written through a plain view.
        let offered = surface.get_capabilities(gpu.adapter()).formats;
        let plain = [
            wgpu::TextureFormat::Bgra8Unorm,
            wgpu::TextureFormat::Rgba8Unorm,
        ];
        config.format = offered
            .into_iter()
            .find(|format| plain.contains(format))
            .unwrap_or(config.format);
        let format = config.format.remove_srgb_suffix();
        config
            .view_formats
            .extend((format != config.format).then_some(format));
        (config.present_mode, config.desired_maximum_frame_latency) =
            (wgpu::PresentMode::AutoVsync, 1);
        Ok(Self {
            surface,
            config,
            is_configured: false,
            painter: Painter::new(&gpu, format, art),
            gpu,
            captures: Vec::new(),
        })
    }

    /// The size of the latest frame.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.config.width, self.config.height)
    }

    /// Draws the session in a window of `size`. `tamper` may replace what the surface gives, to inject a fault.
    pub fn draw(
        &mut self,
        session: &mut Session,
        size: UVec2,
        tamper: impl FnOnce(Acquired) -> Acquired,
    ) -> Drawn {
        if let Err(error) = self.gpu.check() {
            return Drawn::Lost(error.to_string());
        }
        if size.min_element() == 0 {
            return Drawn::Skipped;
        }
        let size = fitted(size, self.gpu.max_side());
        if !std::mem::replace(&mut self.is_configured, true) || size != self.size() {
            (self.config.width, self.config.height) = size.into();
            self.surface.configure(self.gpu.device(), &self.config);
            if let Err(error) = self.gpu.check() {
                return Drawn::Lost(error.to_string());
            }
        }
        let texture = match tamper(self.surface.get_current_texture()) {
            Acquired::Success(texture) => texture,
            Acquired::Suboptimal(texture) => {
                self.is_configured = false;
                texture
            }
            Acquired::Timeout | Acquired::Occluded => return Drawn::Skipped,
            Acquired::Outdated => {
                self.is_configured = false;
                return Drawn::Skipped;
            }
            Acquired::Lost | Acquired::Validation => {
                return Drawn::Lost("the window's surface was lost".into());
            }
        };
        let format = Some(self.config.format.remove_srgb_suffix());
        let view = texture.texture.create_view(&wgpu::TextureViewDescriptor {
            format,
            ..Default::default()
        });
        session.paint(&mut self.painter, size, Picture::Frame);
        self.painter.finish(&view);
        self.gpu.queue().present(texture);
        session.note_frame(self.painter.stats());

        for picture in session.take_pictures() {
            session.paint(&mut self.painter, size, picture);
            self.captures.push((picture, self.painter.capture()));
        }
        Drawn::Shown
    }

    /// The screenshots and posters that have come back from the GPU.
    pub fn take_images(&mut self) -> Vec<(Picture, Outcome<Image>)> {
        let mut images = Vec::new();
        self.captures.retain(|(picture, capture)| {
            capture
                .poll()
                .map(|image| images.push((*picture, image.map_err(|error| error.to_string()))))
                .is_none()
        });
        images
    }
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    #[test]
    fn a_window_beyond_the_largest_texture_keeps_its_shape() {
        let fitted = [uvec2(1280, 720), uvec2(32_000, 8000), uvec2(3, 60_000)]
            .map(|size| super::fitted(size, 2048));
        assert_eq!(fitted, [uvec2(1280, 720), uvec2(2048, 512), uvec2(1, 2048)]);
    }
}
