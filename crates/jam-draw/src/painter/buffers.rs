//! GPU memory that is kept from frame to frame, and replaced when a frame does not fit it.

use crate::gpu::Gpu;

/// The size of the first buffer, in bytes.
const MIN_BUFFER_SIZE: usize = 1 << 16;

/// A vertex or index buffer that grows to fit.
pub(super) struct GrowingBuffer {
    usage: wgpu::BufferUsages,
    buffer: Option<wgpu::Buffer>,
}

impl GrowingBuffer {
    pub fn new(usage: wgpu::BufferUsages) -> Self {
        Self {
            usage: usage | wgpu::BufferUsages::COPY_DST,
            buffer: None,
        }
    }

    /// Returns a buffer that starts with `bytes`.
    pub fn write(&mut self, gpu: &Gpu, bytes: &[u8]) -> &wgpu::Buffer {
        if let Some(buffer) = &self.buffer
            && buffer.size() < bytes.len() as u64
        {
            self.buffer = None;
        }
        let buffer = self.buffer.get_or_insert_with(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("canvas"),
                // A power of two, so that it is seldom replaced.
                size: bytes.len().max(MIN_BUFFER_SIZE).next_power_of_two() as u64,
                usage: self.usage,
                mapped_at_creation: false,
            })
        });
        gpu.queue.write_buffer(buffer, 0, bytes);
        buffer
    }
}
