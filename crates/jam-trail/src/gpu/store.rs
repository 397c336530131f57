//! The data texture, and a copy of it that tells which texels a frame really changes.
//!
//! WebGL2 has no storage buffers, hence a texture. A frame's changes are scattered all over it, and a copy command
//! for each would cost more than everything else together, so they go up in one buffer and are drawn in as points.

use super::growing::GrowingBuffer;

pub(super) type Texel = [u32; 4];

/// Texels in a slot, and in a row. `trail.wgsl` and `scatter.wgsl` have the same numbers.
const SLOT: usize = 16;
const ROW: usize = 1024;
/// The texture starts small and grows to the most that WebGL2 promises.
const ROWS: [usize; 2] = [32, 2048];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

/// A place in the store. It can be lost after any frame that does not claim it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub index: u32,
    generation: u32,
}

/// A slot as the store knows it.
#[derive(Clone, Copy)]
struct Lease {
    /// Counts its holders, from 1.
    generation: u32,
    /// The last frame that claimed it, unless it is free.
    claimed: Option<u32>,
}

pub(super) struct Store {
    copy: Vec<Texel>,
    /// Each a value and its address.
    changes: Vec<[u32; 5]>,
    leases: Vec<Lease>,
    free: Vec<u32>,
    frame: u32,
    target: Option<(wgpu::TextureView, wgpu::BindGroup)>,
    buffer: GrowingBuffer,
    scatter: wgpu::RenderPipeline,
    pub layout: wgpu::BindGroupLayout,
}

impl Store {
    pub fn new(device: &wgpu::Device) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("../shaders/scatter.wgsl"));
        let changes = wgpu::VertexBufferLayout {
            array_stride: 20,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Uint32x4, 1 => Uint32],
        };
        let scatter = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
        });
        let ty = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Uint,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entries = &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX,
            ty,
            count: None,
        }];
        Self {
            copy: Vec::new(),
            changes: Vec::new(),
            leases: Vec::new(),
            free: Vec::new(),
            frame: 0,
            target: None,
            buffer: GrowingBuffer::default(),
            scatter,
            layout: device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("trail data"),
                entries,
            }),
        }
    }

    /// Ends a frame. If few slots are left, those that it did not claim are freed, so that what stays in view is never
    /// sent again.
    pub fn sweep(&mut self) {
        let is_short = self.free.len() < self.leases.len() / 4;
        for (index, lease) in (0..).zip(&mut self.leases).take_while(|_| is_short) {
            if lease
                .claimed
                .take_if(|&mut frame| frame != self.frame)
                .is_some()
            {
                lease.generation = lease.generation.wrapping_add(1).max(1);
                self.free.push(index);
            }
        }
        self.frame = self.frame.wrapping_add(1);
    }

    /// Makes `slot` valid. Returns whether it is new, and so must be written, or `None` if the store is full.
    pub fn claim(&mut self, slot: &mut Slot) -> Option<bool> {
        let is_new = self
            .leases
            .get(slot.index as usize)
            .is_none_or(|lease| lease.generation != slot.generation);
        if is_new {
            if self.free.is_empty() {
                self.grow();
            }
            let index = self.free.pop()?;
            *slot = Slot {
                index,
                generation: self.leases[index as usize].generation,
            };
        }
        self.leases[slot.index as usize].claimed = Some(self.frame);
        Some(is_new)
    }

    fn grow(&mut self) {
        let (old, texels) = (self.leases.len(), (2 * self.copy.len()).max(ROW * ROWS[0]));
        if texels <= ROW * ROWS[1] {
            self.copy.resize(texels, [0; 4]);
            self.leases.resize(
                texels / SLOT,
                Lease {
                    generation: 1,
                    claimed: None,
                },
            );
            self.free
                .extend((old as u32..self.leases.len() as u32).rev());
        }
    }

    pub fn write(&mut self, slot: Slot, texels: impl IntoIterator<Item = Texel>) {
        let first = slot.index as usize * SLOT;
        for ((address, old), new) in (first as u32..)
            .zip(&mut self.copy[first..first + SLOT])
            .zip(texels)
        {
            if *old != new {
                *old = new;
                self.changes.push([new[0], new[1], new[2], new[3], address]);
            }
        }
    }

    /// Brings the texture up to date. Returns how many bytes that took.
    pub fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
    ) -> usize {
        let rows = (self.copy.len() / ROW) as u32;
        if self
            .target
            .as_ref()
            .map_or(0, |(view, _)| view.texture().height())
            < rows
        {
            self.enlarge(device, encoder, rows);
        }
        let Some((view, _)) = self.target.as_ref().filter(|_| !self.changes.is_empty()) else {
            return 0;
        };
        self.changes
            .iter_mut()
            .for_each(|change| change[4] |= rows.ilog2() << 24);
        let bytes: &[u8] = bytemuck::cast_slice(&self.changes);
        let (buffer, sent) = self.buffer.write(device, queue, bytes, 0..bytes.len());
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Load,
            store: wgpu::StoreOp::Store,
        };
        let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            ..Default::default()
        });
        pass.set_pipeline(&self.scatter);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..self.changes.len() as u32, 0..1);
        self.changes.clear();
        sent
    }

    pub fn bind_group(&self) -> Option<&wgpu::BindGroup> {
        self.target.as_ref().map(|(_, group)| group)
    }

    /// What the old texture holds is copied on the GPU.
    fn enlarge(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, rows: u32) {
        use wgpu::TextureUsages as Usage;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("trail data"),
            size: wgpu::Extent3d {
                width: ROW as u32,
                height: rows,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: Usage::TEXTURE_BINDING
                | Usage::RENDER_ATTACHMENT
                | Usage::COPY_SRC
                | Usage::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let view = device
            .create_texture(&descriptor)
            .create_view(&Default::default());
        if let Some(old) = self.target.as_ref().map(|(old, _)| old.texture()) {
            encoder.copy_texture_to_texture(
                old.as_image_copy(),
                view.texture().as_image_copy(),
                old.size(),
            );
        }
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(&view),
        }];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("trail data"),
            layout: &self.layout,
            entries,
        });
        self.target = Some((view, group));
    }
}
