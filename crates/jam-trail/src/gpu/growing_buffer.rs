//! A vertex buffer that grows to fit.

use std::ops::Range;

/// The size of the first buffer, in bytes.
const MIN_SIZE: usize = 4096;

#[derive(Default)]
pub(super) struct GrowingBuffer {
    buffer: Option<wgpu::Buffer>,
}

impl GrowingBuffer {
    /// The buffer, once it has been written to.
    pub fn get(&self) -> Option<&wgpu::Buffer> {
        self.buffer.as_ref()
    }

    /// Makes the buffer hold `bytes`, of which only `changed` differ from last time. Returns how
    /// many bytes it sent.
    pub fn write(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        bytes: &[u8],
        mut changed: Range<usize>,
    ) -> usize {
        let buffer = match &self.buffer {
            Some(buffer) if buffer.size() >= bytes.len() as u64 => buffer,
            _ => {
                // A new buffer has none of the old bytes.
                changed = 0..bytes.len();
                self.buffer.insert(create_buffer(device, bytes.len()))
            }
        };
        if !changed.is_empty() {
            queue.write_buffer(buffer, changed.start as u64, &bytes[changed.clone()]);
        }
        changed.len()
    }
}

/// A buffer of at least `size` bytes. Sizes are powers of two, so that it is seldom replaced.
fn create_buffer(device: &wgpu::Device, size: usize) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("trail vertices"),
        size: size.max(MIN_SIZE).next_power_of_two() as u64,
        usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
