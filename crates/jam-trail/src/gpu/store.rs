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

/// A place in the store. It is lost when the store is swept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub index: u32,
    generation: u32,
}

pub(super) struct Store {
    copy: Vec<Texel>,
    /// Each a value and its address.
    changes: Vec<[u32; 5]>,
    used: usize,
    generation: u32,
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
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() },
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
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None }];
        Self {
            copy: vec![[0; 4]; ROW * ROWS[0]],
            changes: Vec::new(),
            used: 0,
            generation: 1,
            target: None,
            buffer: GrowingBuffer::default(),
            scatter,
            layout: device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("trail data"), entries }),
        }
    }

    /// Frees every slot if the store is filling up and the last frame, which used `needed`, left most of them idle.
    pub fn sweep(&mut self, needed: usize) {
        let slots = self.copy.len() / SLOT;
        let is_stuck = self.used == ROW * ROWS[1] / SLOT && self.used > needed;
        if is_stuck || (self.used > slots * 3 / 4 && self.used > needed * 3) {
            (self.used, self.generation) = (0, self.generation + 1);
        }
    }

    /// Makes `slot` valid. Returns whether it is new, and so must be written, or `None` if the store is full.
    pub fn claim(&mut self, slot: &mut Slot) -> Option<bool> {
        if slot.generation == self.generation {
            return Some(false);
        }
        if self.used * SLOT == self.copy.len() {
            (self.copy.len() < ROW * ROWS[1]).then_some(())?;
            self.copy.resize(self.copy.len() * 2, [0; 4]);
            self.target = None;
        }
        *slot = Slot { index: self.used as u32, generation: self.generation };
        self.used += 1;
        Some(true)
    }

    pub fn write(&mut self, slot: Slot, texels: impl IntoIterator<Item = Texel>) {
        let first = slot.index as usize * SLOT;
        for ((address, old), new) in (first as u32..).zip(&mut self.copy[first..first + SLOT]).zip(texels) {
            if *old != new {
                *old = new;
                self.changes.push([new[0], new[1], new[2], new[3], address]);
            }
        }
    }

    /// Brings the texture up to date. Returns how many bytes that took.
    pub fn upload(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder) -> usize {
        let rows = (self.copy.len() / ROW) as u32;
        let bytes = match &self.target {
            None => self.create(device, queue, rows),
            Some(_) if self.changes.is_empty() => 0,
            Some((view, _)) => {
                self.changes.iter_mut().for_each(|change| change[4] |= rows.ilog2() << 24);
                let bytes: &[u8] = bytemuck::cast_slice(&self.changes);
                let buffer = self.buffer.write(device, queue, bytes, 0..bytes.len()).0;
                let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
                let color_attachments =
                    &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
                let mut pass =
                    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
                pass.set_pipeline(&self.scatter);
                pass.set_vertex_buffer(0, buffer.slice(..));
                pass.draw(0..self.changes.len() as u32, 0..1);
                bytes.len()
            }
        };
        self.changes.clear();
        bytes
    }

    pub fn bind_group(&self) -> Option<&wgpu::BindGroup> {
        self.target.as_ref().map(|(_, group)| group)
    }

    fn create(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, rows: u32) -> usize {
        use wgpu::util::DeviceExt;
        let descriptor = wgpu::TextureDescriptor {
            label: Some("trail data"),
            size: wgpu::Extent3d { width: ROW as u32, height: rows, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let bytes: &[u8] = bytemuck::cast_slice(&self.copy);
        let view = device
            .create_texture_with_data(queue, &descriptor, Default::default(), bytes)
            .create_view(&Default::default());
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("trail data"),
            layout: &self.layout,
            entries,
        });
        self.target = Some((view, group));
        bytes.len()
    }
}
