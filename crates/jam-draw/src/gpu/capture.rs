//! Reading a frame back: the GPU copies it to a buffer, which is then mapped into our memory.

use super::device::{Gpu, GpuError};
use super::image::Image;
use glam::UVec2;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A frame on its way back from the GPU.
#[doc(alias = "readback", alias = "screenshot")]
#[derive(Debug)]
pub struct Capture {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    size: UVec2,
    /// Whether the buffer has blue first, where an image has red.
    is_bgra: bool,
    /// Set when mapping the buffer has succeeded or failed.
    is_finished: Arc<AtomicBool>,
}

impl Capture {
    /// Asks the GPU for what `texture` holds.
    pub(crate) fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let size = UVec2::new(texture.width(), texture.height());
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("capture"),
            size: u64::from(bytes_per_row(size)) * u64::from(size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(bytes_per_row(size)),
                ..Default::default()
            },
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);

        let is_finished = Arc::new(AtomicBool::new(false));
        let flag = is_finished.clone();
        // If mapping fails, `read` finds out.
        buffer.map_async(wgpu::MapMode::Read, .., move |_result| {
            flag.store(true, Ordering::Release);
        });
        Self {
            gpu: gpu.clone(),
            buffer,
            size,
            is_bgra: texture.format() == wgpu::TextureFormat::Bgra8Unorm,
            is_finished,
        }
    }

    /// The image, if it has arrived. In a browser, ask once a frame.
    pub fn poll(&self) -> Option<Result<Image, GpuError>> {
        // This runs the callback if it is due. A failed device shows in `check`.
        let _ = self.gpu.device.poll(wgpu::PollType::Poll);
        if self.is_finished.load(Ordering::Acquire) || self.gpu.check().is_err() {
            Some(self.read())
        } else {
            None
        }
    }

    /// Waits for the image.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<Image, GpuError> {
        self.gpu
            .device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| GpuError::Failed(error.to_string()))?;
        self.read()
    }

    /// Copies the pixels out of the mapped buffer.
    fn read(&self) -> Result<Image, GpuError> {
        self.gpu.check()?;
        let bytes = self
            .buffer
            .get_mapped_range(..)
            .map_err(|error| GpuError::Failed(error.to_string()))?;

        let mut pixels = Vec::with_capacity(self.size.element_product() as usize);
        for row in bytes.chunks(bytes_per_row(self.size) as usize) {
            let (padded_row, _) = row.as_chunks::<4>();
            let row = &padded_row[..self.size.x as usize];
            if self.is_bgra {
                pixels.extend(row.iter().map(|&[b, g, r, _]| [r, g, b, 255]));
            } else {
                pixels.extend(row.iter().map(|&[r, g, b, _]| [r, g, b, 255]));
            }
        }
        Ok(Image::new(self.size, pixels))
    }
}

/// The length of a row in the buffer: four bytes a pixel, padded as wgpu demands.
fn bytes_per_row(size: UVec2) -> u32 {
    (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
