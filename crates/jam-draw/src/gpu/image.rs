//! Reading a frame back.

use super::{Gpu, GpuError};
use glam::UVec2;
use std::sync::{Arc, OnceLock};

/// An opaque sRGB picture in memory.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// Its width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Red, green, blue and alpha for each pixel, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// One pixel.
    ///
    /// # Panics
    /// If it lies outside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(
            x < self.size.x && y < self.size.y,
            "({x}, {y}) lies outside a picture of {}",
            self.size
        );
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let rgb: Vec<u8> = self
            .pixels
            .iter()
            .flat_map(|&[r, g, b, _]| [r, g, b])
            .collect();
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&rgb));
        written.expect("an image has as many pixels as its size says");
        bytes
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Image({})", self.size)
    }
}

/// A frame on its way back from the GPU.
#[derive(Debug)]
pub struct Capture {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    size: UVec2,
    is_bgra: bool,
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

fn stride(size: UVec2) -> u32 {
    (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

impl Capture {
    pub(super) fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let size = UVec2::new(texture.width(), texture.height());
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("capture"),
            size: u64::from(stride(size)) * u64::from(size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride(size)),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        let mapped = Arc::<OnceLock<_>>::default();
        let report = mapped.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            drop(report.set(result))
        });
        Self {
            gpu: gpu.clone(),
            buffer,
            size,
            is_bgra: texture.format() == wgpu::TextureFormat::Bgra8Unorm,
            mapped,
        }
    }

    /// The picture, if it has arrived. In a browser, ask once a frame.
    pub fn poll(&self) -> Option<Result<Image, GpuError>> {
        let _ = self.gpu.device.poll(wgpu::PollType::Poll);
        (self.mapped.get().is_some() || self.gpu.check().is_err()).then(|| self.read())
    }

    /// Waits for the picture.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<Image, GpuError> {
        self.gpu
            .device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| GpuError::Failed(error.to_string()))?;
        self.read()
    }

    fn read(&self) -> Result<Image, GpuError> {
        self.gpu.check()?;
        let bytes = self
            .buffer
            .get_mapped_range(..)
            .map_err(|error| GpuError::Failed(error.to_string()))?;
        let rows = bytes
            .chunks(stride(self.size) as usize)
            .flat_map(|row| &row.as_chunks::<4>().0[..self.size.x as usize]);
        let pixels = rows.map(|&[r, g, b, _]| {
            if self.is_bgra {
                [b, g, r, 255]
            } else {
                [r, g, b, 255]
            }
        });
        Ok(Image {
            size: self.size,
            pixels: pixels.collect(),
        })
    }
}
