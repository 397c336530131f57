//! The data texture, from which the vertex shader reads all that it knows of trails.
//!
//! WebGL2 has no storage buffers, hence a texture. A frame's changes are scattered all over it, and
//! a copy command for each would cost more than everything else together. So they go up in one
//! vertex buffer, and `scatter.wgsl` draws each into the texture as a point.

use super::growing_buffer::GrowingBuffer;

/// One pixel of the texture.
pub(super) type Texel = [u32; 4];

/// The texture's width. `trail.wgsl` and `scatter.wgsl` have the same number.
pub(super) const ROW_TEXELS: usize = 1024;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;
/// The low bits of an address, which hold the texel's index. `scatter.wgsl` has the same number.
const INDEX_BITS: u32 = 24;

/// A new value for one texel. It is a vertex of `scatter.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct TexelChange {
    value: Texel,
    /// The texel's index, counted row by row. Just before the upload, the high bits get the base 2
    /// logarithm of the texture's height, which spares the shader a uniform buffer.
    address: u32,
}

impl TexelChange {
    pub fn new(index: usize, value: Texel) -> Self {
        Self {
            value,
            address: index as u32,
        }
    }
}

pub(super) struct DataTexture {
    /// `None` until it has a row.
    allocation: Option<Allocation>,
    layout: wgpu::BindGroupLayout,
    change_buffer: GrowingBuffer,
    scatter_pipeline: wgpu::RenderPipeline,
}

/// The texture at its current size.
struct Allocation {
    view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
}

impl DataTexture {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            allocation: None,
            layout: create_layout(device),
            change_buffer: GrowingBuffer::default(),
            scatter_pipeline: create_scatter_pipeline(device),
        }
    }

    /// The layout of [`bind_group`](Self::bind_group).
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// Binds the texture for `trail.wgsl`.
    pub fn bind_group(&self) -> Option<&wgpu::BindGroup> {
        let allocation = self.allocation.as_ref()?;
        Some(&allocation.bind_group)
    }

    fn rows(&self) -> u32 {
        match &self.allocation {
            Some(allocation) => allocation.view.texture().height(),
            None => 0,
        }
    }

    /// Makes the texture at least `rows` tall, which must be 0 or a power of two. What it holds is
    /// copied on the GPU.
    pub fn grow_to(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        rows: u32,
    ) {
        if self.rows() >= rows {
            return;
        }
        let texture = create_texture(device, rows);
        if let Some(allocation) = &self.allocation {
            let old = allocation.view.texture();
            encoder.copy_texture_to_texture(
                old.as_image_copy(),
                texture.as_image_copy(),
                old.size(),
            );
        }
        let view = texture.create_view(&Default::default());
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("trail data"),
            layout: &self.layout,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            }],
        });
        self.allocation = Some(Allocation { view, bind_group });
    }

    /// Draws `changes` into the texture. Returns how many bytes it sent.
    pub fn apply(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        changes: &mut [TexelChange],
    ) -> usize {
        if changes.is_empty() {
            return 0;
        }
        let height_bits = self.rows().ilog2() << INDEX_BITS;
        for change in changes.iter_mut() {
            change.address |= height_bits;
        }
        let bytes: &[u8] = bytemuck::cast_slice(changes);
        let bytes_sent = self
            .change_buffer
            .write(device, queue, bytes, 0..bytes.len());
        self.scatter(encoder, changes.len() as u32);
        bytes_sent
    }

    /// Draws the first `count` changes of the buffer, over what the texture holds.
    fn scatter(&self, encoder: &mut wgpu::CommandEncoder, count: u32) {
        let (Some(allocation), Some(buffer)) = (&self.allocation, self.change_buffer.get()) else {
            return;
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &allocation.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Load,
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.scatter_pipeline);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..count, 0..1);
    }
}

fn create_texture(device: &wgpu::Device, rows: u32) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("trail data"),
        size: wgpu::Extent3d {
            width: ROW_TEXELS as u32,
            height: rows,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING
            | wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::COPY_SRC
            | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn create_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("trail data"),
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

fn create_scatter_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("../shaders/scatter.wgsl"));
    let changes = wgpu::VertexBufferLayout {
        array_stride: size_of::<TexelChange>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Uint32x4, 1 => Uint32],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("trail scatter"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(changes)],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
