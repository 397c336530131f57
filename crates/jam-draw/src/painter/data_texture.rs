//! A texture that vertex shaders read as an array. It stands in for the storage buffer that WebGL2
//! lacks. `data.wgsl` reads it.

use crate::canvas::{MAX_TEXELS, Texel};
use crate::gpu::Gpu;
use glam::uvec2;

/// Texels in a row.
const WIDTH: usize = 2048;
const ROW_BYTES: usize = WIDTH * size_of::<Texel>();
/// The rows of one upload. wgpu finds room for half a megabyte in memory that it already has, where
/// for several it would ask the system for fresh pages in every frame.
const ROWS_PER_UPLOAD: usize = 16;

const _: () = assert!(MAX_TEXELS <= WIDTH * WIDTH, "WebGL2 promises 2,048 rows");

pub(super) struct DataTexture {
    layout: wgpu::BindGroupLayout,
    texture: wgpu::Texture,
    bind_group: wgpu::BindGroup,
}

impl DataTexture {
    pub fn create_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("canvas data"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX,
                ty: wgpu::BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Uint,
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
                count: None,
            }],
        })
    }

    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, rows: usize) -> Self {
        // Integers, because a GPU may change the bits of a float that is no ordinary number.
        let texture = gpu.create_texture(
            uvec2(WIDTH as u32, rows as u32),
            wgpu::TextureFormat::Rgba32Uint,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        );
        let view = texture.create_view(&Default::default());
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("canvas data"),
            layout,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            }],
        });
        Self {
            layout: layout.clone(),
            texture,
            bind_group,
        }
    }

    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }

    /// Makes the texture start with `bytes`, which are whole texels. It grows to fit.
    pub fn write(&mut self, gpu: &Gpu, bytes: &[u8]) {
        let rows_needed = bytes.len().div_ceil(ROW_BYTES);
        if rows_needed > self.texture.height() as usize {
            // A power of two, so that it is seldom replaced.
            *self = Self::new(gpu, &self.layout, rows_needed.next_power_of_two());
        }

        let full_rows = bytes.len() / ROW_BYTES;
        let (in_full_rows, in_last_row) = bytes.split_at(full_rows * ROW_BYTES);
        for (index, rows) in in_full_rows.chunks(ROWS_PER_UPLOAD * ROW_BYTES).enumerate() {
            self.write_rows(gpu, index * ROWS_PER_UPLOAD, rows);
        }
        if !in_last_row.is_empty() {
            self.write_rows(gpu, full_rows, in_last_row);
        }
    }

    /// `bytes` are some full rows, or the start of one.
    fn write_rows(&self, gpu: &Gpu, first_row: usize, bytes: &[u8]) {
        let row_bytes = bytes.len().min(ROW_BYTES);
        let mut destination = self.texture.as_image_copy();
        destination.origin.y = first_row as u32;
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(ROW_BYTES as u32),
            ..Default::default()
        };
        let extent = wgpu::Extent3d {
            width: (row_bytes / size_of::<Texel>()) as u32,
            height: (bytes.len() / row_bytes) as u32,
            depth_or_array_layers: 1,
        };
        gpu.queue.write_texture(destination, bytes, layout, extent);
    }
}
