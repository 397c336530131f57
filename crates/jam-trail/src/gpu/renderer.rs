//! The three steps of a frame: add, upload, draw.

use super::batch::{Batch, Part};
use super::cache::{Frame, TrailCache};
use super::flow::{self, Flow};
use super::growing_buffer::GrowingBuffer;
use super::pipelines::{self, PipelineKey, Pipelines};
use super::store::Store;
use super::styled::StyledTrail;
use super::view::TrailView;
use super::wgsl::ShaderKey;
use crate::outline::CHUNK_SEGMENTS;
use crate::{Style, Trail};
use std::collections::HashMap;
use std::ops::Range;
use wgpu::util::DeviceExt;

/// The cache of a trail that is not drawn for this many frames is dropped.
const CACHE_FRAMES: u64 = 120;
/// Translucent trails that one depth buffer can tell apart. Any more in a frame are drawn as opaque
/// ones are. `trail.wgsl` divides the depth range into this many layers and one more.
const MAX_DEPTH_LAYERS: u32 = 4095;
/// A segment is drawn as a quad. These are its two triangles, by corner.
const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];
/// The bytes of one instance: the index of a chunk's slot.
const INSTANCE_SIZE: usize = size_of::<u32>();

/// What the latest frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrailStats {
    /// Segments drawn, after culling and simplification.
    pub segments: usize,
    /// Bytes sent to the GPU.
    pub uploaded: usize,
}

/// A trail can be drawn several times in a frame, at different scales, so each use has a cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CacheKey {
    trail_id: u64,
    /// How often the trail was drawn before in the same frame.
    repeat: u32,
}

/// Which sets of pipelines draw a trail. They are the same if its thin spans need no other.
#[derive(Clone, Copy)]
struct PipelineSets {
    thin: usize,
    normal: usize,
}

/// Draws trails. Each frame, call [`add`](Self::add) for each, then [`upload`](Self::upload) once,
/// then [`draw`](Self::draw) the batches in the order they were added, and submit before the next
/// frame.
///
/// A frame holds about 1.5 million segments in view; any more are left out.
pub struct TrailRenderer {
    device: wgpu::Device,
    pipelines: Pipelines,
    store: Store,
    caches: HashMap<CacheKey, TrailCache>,

    /// The frame that trails are being added to.
    frame: Frame,
    /// Counts from 1, so that no new cache seems to have been drawn in this frame.
    frame_number: u64,
    /// How many translucent trails the frame has so far.
    depth_layers: u32,

    instance_buffer: GrowingBuffer,
    /// A copy of what `instance_buffer` holds.
    uploaded_instances: Vec<u32>,
    /// The quads of one chunk.
    index_buffer: wgpu::Buffer,
    stats: TrailStats,

    // Scratch space for `add`, kept so that a steady frame allocates nothing.
    flows: Vec<Flow>,
    span_order: Vec<usize>,
}

impl TrailRenderer {
    /// The format of the depth and stencil attachment that the render pass must have:
    /// `Depth24PlusStencil8`. Clear both to 0.
    pub const DEPTH_FORMAT: wgpu::TextureFormat = pipelines::DEPTH_FORMAT;

    /// A renderer for targets of `format`, without multisampling.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let store = Store::new(device);
        Self {
            device: device.clone(),
            pipelines: Pipelines::new(device, format, store.texture().layout()),
            store,
            caches: HashMap::new(),
            frame: Frame::new(),
            frame_number: 1,
            depth_layers: 0,
            instance_buffer: GrowingBuffer::default(),
            uploaded_instances: Vec::new(),
            index_buffer: create_index_buffer(device),
            stats: TrailStats::default(),
            flows: Vec::new(),
            span_order: Vec::new(),
        }
    }

    /// Adds a trail to the frame.
    pub fn add(&mut self, trail: &Trail, style: &Style, view: TrailView) -> Batch {
        let translucent = is_translucent(trail, style) && self.depth_layers < MAX_DEPTH_LAYERS;
        if translucent {
            self.depth_layers += 1;
        }

        let sets = self.pipeline_sets(style, translucent);
        let separates_thin_spans = sets.thin != sets.normal;

        let start = self.frame.instances.len();
        self.frame.thin_end = start;
        if view.scale > 0.0 && view.scale.is_finite() {
            self.add_chunks(trail, style, view, separates_thin_spans);
        }
        let thin_end = self.frame.thin_end;
        let end = self.frame.instances.len();

        Batch {
            thin: Part {
                pipelines: sets.thin,
                instances: start as u32..thin_end as u32,
            },
            normal: Part {
                pipelines: sets.normal,
                instances: thin_end as u32..end as u32,
            },
            translucent,
        }
    }

    /// Compiles all that `style`'s width and material can need, opaque and translucent. Otherwise
    /// that is done when a trail first needs it, which can stall a frame.
    ///
    /// Many drivers finish a pipeline only when it is first used. So this also adds a speck to the
    /// frame, and returns batches that draw it with each pipeline. Draw them in a frame that is not
    /// shown.
    #[doc(alias("precompile", "warm_up"))]
    pub fn prepare(&mut self, style: &Style, view: TrailView) -> Vec<Batch> {
        let mut speck = Trail::new();
        speck.push(view.center, 0.0);
        speck.push(view.center + 1.0 / view.scale, 0.0);
        // Every shader reads a chunk in the same way, so a plain one serves them all.
        let chunk = self.add(&speck, &Style::new(), view).normal.instances;

        let mut batches = Vec::new();
        for translucent in [false, true] {
            if !translucent && style.material.is_always_translucent() {
                continue;
            }
            let sets = self.pipeline_sets(style, translucent);
            let part = |pipelines| Part {
                pipelines,
                instances: chunk.clone(),
            };
            batches.push(Batch {
                thin: part(sets.thin),
                normal: part(sets.normal),
                translucent,
            });
        }
        batches
    }

    /// How many pipelines have been compiled so far.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.count()
    }

    /// The pipelines for a trail in `style`. They are compiled now if they are new.
    fn pipeline_sets(&mut self, style: &Style, translucent: bool) -> PipelineSets {
        // Each pass of a translucent trail must cover all of it, so it is never drawn in two parts.
        let shader = ShaderKey::new(style);
        let separates_thin_spans = shader.has_thin_variant() && !translucent;
        let mut key = PipelineKey {
            shader,
            translucent,
            thin: separates_thin_spans,
        };
        let thin = self.pipelines.prepare(&key);
        key.thin = false;
        let normal = self.pipelines.prepare(&key);
        PipelineSets { thin, normal }
    }

    /// Adds the trail's visible chunks to the frame, through its cache.
    fn add_chunks(
        &mut self,
        trail: &Trail,
        style: &Style,
        view: TrailView,
        separates_thin_spans: bool,
    ) {
        flow::compute(trail, style.now, &mut self.flows);
        let styled = StyledTrail {
            trail,
            style,
            view,
            flows: &self.flows,
            depth_layer: self.depth_layers,
            separates_thin_spans,
        };
        let key = self.unused_cache_key(trail);
        let cache = self.caches.entry(key).or_default();
        cache.last_drawn = self.frame_number;
        cache.add(
            &styled,
            &mut self.frame,
            &mut self.store,
            &mut self.span_order,
        );
    }

    /// The key of the first of the trail's caches that this frame has not used.
    fn unused_cache_key(&self, trail: &Trail) -> CacheKey {
        let mut key = CacheKey {
            trail_id: trail.id.0,
            repeat: 0,
        };
        while let Some(cache) = self.caches.get(&key)
            && cache.last_drawn == self.frame_number
        {
            key.repeat += 1;
        }
        key
    }

    /// Sends what has changed to the GPU. `encoder` must run before the pass that draws.
    pub fn upload(&mut self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder) {
        let instance_bytes = self.upload_instances(queue);
        let texel_bytes = self.store.upload(&self.device, queue, encoder);
        self.stats = TrailStats {
            segments: self.frame.segments,
            uploaded: instance_bytes + texel_bytes,
        };
        self.start_next_frame();
    }

    /// Sends the part of the list of chunks that differs from the last frame's. Returns how many
    /// bytes that took.
    fn upload_instances(&mut self, queue: &wgpu::Queue) -> usize {
        let changed = changed_range(&self.uploaded_instances, &self.frame.instances);
        let bytes_sent = self.instance_buffer.write(
            &self.device,
            queue,
            bytemuck::cast_slice(&self.frame.instances),
            changed.start * INSTANCE_SIZE..changed.end * INSTANCE_SIZE,
        );
        std::mem::swap(&mut self.uploaded_instances, &mut self.frame.instances);
        bytes_sent
    }

    fn start_next_frame(&mut self) {
        self.store.end_frame();
        self.frame.reset();
        self.frame_number += 1;
        self.depth_layers = 0;
        self.caches
            .retain(|_, cache| cache.last_drawn + CACHE_FRAMES > self.frame_number);
    }

    /// Draws a batch of the frame that was last uploaded. It sets the pass's pipeline, first bind
    /// group, first vertex buffer, index buffer and stencil reference.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, batch: &Batch) {
        let Some(instance_buffer) = self.instance_buffer.get() else {
            return;
        };
        if batch.draw_calls() == 0 {
            return;
        }
        pass.set_bind_group(0, self.store.texture().bind_group(), &[]);
        pass.set_index_buffer(self.index_buffer.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_stencil_reference(pipelines::STENCIL_MARK);

        let indices_per_chunk = (CHUNK_SEGMENTS * QUAD_INDICES.len()) as u32;
        for part in batch.parts() {
            // WebGL2 cannot start a draw call at a later instance, so the buffer is offset instead.
            let offset = u64::from(part.instances.start) * INSTANCE_SIZE as u64;
            pass.set_vertex_buffer(0, instance_buffer.slice(offset..));
            for pipeline in self.pipelines.get(part.pipelines) {
                pass.set_pipeline(pipeline);
                pass.draw_indexed(0..indices_per_chunk, 0, 0..part.instances.len() as u32);
            }
        }
    }

    /// What the frame that was last uploaded cost.
    pub fn stats(&self) -> TrailStats {
        self.stats
    }
}

impl std::fmt::Debug for TrailRenderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("TrailRenderer")
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}

/// Whether what lies beneath may show through any part of the trail.
fn is_translucent(trail: &Trail, style: &Style) -> bool {
    let mut branches = trail.branches.iter();
    style.color.a < 1.0
        || style.lifetime.is_some()
        || style.material.is_translucent()
        || branches.any(|branch| branch.params.color.a < 1.0)
}

/// The shortest range of `new` that holds all that differs from `old`.
fn changed_range(old: &[u32], new: &[u32]) -> Range<usize> {
    let differs = |&index: &usize| old.get(index) != Some(&new[index]);
    let Some(first) = (0..new.len()).find(differs) else {
        return 0..0;
    };
    let last = (0..new.len()).rfind(differs).unwrap_or(first);
    first..last + 1
}

/// The indices for one chunk: a quad of four vertices for each segment.
fn create_index_buffer(device: &wgpu::Device) -> wgpu::Buffer {
    let mut indices = Vec::new();
    for segment in 0..CHUNK_SEGMENTS as u16 {
        indices.extend(QUAD_INDICES.map(|corner| segment * 4 + corner));
    }
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: Some("trail"),
        contents: bytemuck::cast_slice(&indices),
        usage: wgpu::BufferUsages::INDEX,
    })
}
