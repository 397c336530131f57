//! A vertex buffer that grows to fit.

use std::ops::Range;

#[derive(Default)]
pub(super) struct GrowingBuffer(pub Option<wgpu::Buffer>);

impl GrowingBuffer {
    /// Makes the buffer hold `bytes`, of which only `changed` differ from last time. Returns it, and the bytes sent.
    pub fn write(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        bytes: &[u8],
        mut changed: Range<usize>,
    ) -> (&wgpu::Buffer, usize) {
        self.0.take_if(|buffer| buffer.size() < bytes.len() as u64);
        let buffer = self.0.get_or_insert_with(|| {
            changed = 0..bytes.len();
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("trail vertices"),
                size: bytes.len().max(4096).next_power_of_two() as u64,
                usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        if !changed.is_empty() {
            queue.write_buffer(buffer, changed.start as u64, &bytes[changed.clone()]);
        }
        (buffer, changed.len())
    }
}
