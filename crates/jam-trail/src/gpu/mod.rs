//! Drawing trails with wgpu.

mod cache;
mod flow;
mod growing;
mod pipelines;
mod store;

pub use pipelines::WgslError;

use crate::outline::CHUNK;
use crate::{Rect, Style, Trail};
use cache::{FrameState, TrailCache};
use glam::Vec2;
use growing::GrowingBuffer;
use pipelines::Recipe;
use std::collections::HashMap;
use std::ops::Range;
use wgpu::util::DeviceExt;

/// Points that one frame may outline afresh as the view zooms: about three milliseconds of work.
const REBUILD_BUDGET: usize = 200_000;
/// Frames for which a trail that is not drawn is remembered.
const MEMORY: u64 = 120;
/// Translucent trails that one depth buffer can tell apart. Any more in a frame are drawn as opaque ones are.
const LAYERS: u32 = 4095;

/// Which part of the trails' plane the target shows. Y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrailView {
    /// The place in the middle of the target.
    pub center: Vec2,
    /// Pixels for each unit of length.
    pub scale: f32,
    /// The target's size in pixels.
    pub size: Vec2,
}

impl TrailView {
    /// A view with the given fields.
    pub fn new(center: Vec2, scale: f32, size: Vec2) -> Self {
        Self {
            center,
            scale,
            size,
        }
    }

    /// Where a point of a trail in `style` can lie and still paint within `margin` of the view.
    fn bounds(self, margin: f32, style: &Style) -> Rect {
        let Rect { min, max } = Rect::centered(self.center, self.size / self.scale).grown(margin);
        Rect::new(min / style.stretch, max / style.stretch)
    }
}

/// Trails that are ready to be drawn in this frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The pipelines and the instances of its fine spans, and of the rest.
    parts: [(usize, Range<u32>); 2],
    translucent: bool,
}

impl Batch {
    /// Takes in the batch that was added next, if one draw call can serve both. Returns whether it did.
    pub fn merge(&mut self, next: &Self) -> bool {
        let ([_, own], [_, other]) = (&mut self.parts, &next.parts);
        let fits = !self.translucent && own.0 == other.0 && own.1.end == other.1.start;
        if fits {
            own.1.end = other.1.end;
        }
        fits
    }

    /// How many draw calls it takes.
    pub fn draw_calls(&self) -> usize {
        self.parts.iter().filter(|part| !part.1.is_empty()).count()
            * (1 + usize::from(self.translucent))
    }
}

/// What the latest frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrailStats {
    /// Segments drawn, after culling and coarsening.
    pub segments: usize,
    /// Bytes sent to the GPU.
    pub uploaded: usize,
}

/// Draws trails. Each frame, call [`add`](Self::add) for each, then [`upload`](Self::upload) once, then
/// [`draw`](Self::draw) the batches in the order they were added, and submit before the next frame.
///
/// A frame holds about 1.5 million segments in view; any more are left out.
pub struct TrailRenderer {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    layout: wgpu::PipelineLayout,
    /// By recipe, and whether it is for fine spans.
    recipes: HashMap<(Recipe, bool), usize>,
    pipelines: Vec<Vec<wgpu::RenderPipeline>>,
    /// By trail, and by how often it was drawn before in the same frame.
    caches: HashMap<(u64, u32), TrailCache>,
    state: FrameState,
    frame: u64,
    layers: u32,
    /// The instances that the GPU has.
    uploaded: Vec<u32>,
    instances: GrowingBuffer,
    indices: wgpu::Buffer,
    stats: TrailStats,
}

impl TrailRenderer {
    /// The format of the depth and stencil attachment that the render pass must have. Clear both to 0.
    pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth24PlusStencil8;

    /// A renderer for targets of `format`, without multisampling.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let store = store::Store::new(device);
        let indices: Vec<u16> = (0..CHUNK as u16)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner))
            .collect();
        let (label, contents) = (Some("trail"), bytemuck::cast_slice(&indices));
        let bind_group_layouts = &[Some(&store.layout)];
        Self {
            device: device.clone(),
            format,
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts,
                immediate_size: 0,
            }),
            recipes: HashMap::new(),
            pipelines: Vec::new(),
            caches: HashMap::new(),
            state: FrameState {
                store,
                instances: Vec::new(),
                fine_end: 0,
                segments: 0,

                budget: REBUILD_BUDGET,
                flows: Vec::new(),
                order: Vec::new(),
            },
            frame: 1,
            layers: 0,
            uploaded: Vec::new(),
            instances: GrowingBuffer::default(),
            indices: device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label,
                contents,
                usage: wgpu::BufferUsages::INDEX,
            }),
            stats: TrailStats::default(),
        }
    }

    /// Adds a trail to the frame.
    pub fn add(&mut self, trail: &Trail, style: &Style, view: TrailView) -> Batch {
        let is_faint = style.color.a < 1.0
            || trail
                .branches
                .iter()
                .any(|(_, params)| params.color.a < 1.0);
        let translucent = (is_faint || style.lifetime.is_some() || style.material.is_translucent())
            && self.layers < LAYERS;
        self.layers += u32::from(translucent);
        let recipe = Recipe::new(style, translucent);
        let pipelines = [recipe.has_details(), false].map(|fine| {
            *self
                .recipes
                .entry((recipe.clone(), fine))
                .or_insert_with(|| {
                    self.pipelines.push(recipe.compile(
                        &self.device,
                        &self.layout,
                        self.format,
                        fine,
                    ));
                    self.pipelines.len() - 1
                })
        });

        let first = self.state.instances.len() as u32;
        if view.scale > 0.0 && view.scale.is_finite() {
            let is_free = |key: &(u64, u32)| {
                self.caches
                    .get(key)
                    .is_none_or(|cache| cache.frame != self.frame)
            };
            let key = (0..u32::MAX)
                .map(|repeat| (trail.identity.0, repeat))
                .find(is_free)
                .unwrap_or_default();
            let cache = self.caches.entry(key).or_default();
            (cache.frame, cache.has_details) = (self.frame, recipe.has_details());
            cache.add(&mut self.state, trail, style, view, self.layers);
        }
        let middle = first.max(std::mem::take(&mut self.state.fine_end) as u32);
        Batch {
            parts: [
                (pipelines[0], first..middle),
                (pipelines[1], middle..self.state.instances.len() as u32),
            ],
            translucent,
        }
    }

    /// Sends what has changed to the GPU. `encoder` must run before the pass that draws.
    pub fn upload(&mut self, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder) {
        let (new, old) = (&self.state.instances, &self.uploaded);
        let differs = |index: &usize| old.get(*index) != Some(&new[*index]);
        let changed = (0..new.len())
            .find(differs)
            .zip((0..new.len()).rfind(differs));
        let changed = changed.map_or(0..0, |(first, last)| first * 4..last * 4 + 4);
        let (_, list) =
            self.instances
                .write(&self.device, queue, bytemuck::cast_slice(new), changed);
        let data = self.state.store.upload(&self.device, queue, encoder);
        self.stats = TrailStats {
            segments: std::mem::take(&mut self.state.segments),
            uploaded: list + data,
        };

        std::mem::swap(&mut self.uploaded, &mut self.state.instances);
        self.state.instances.clear();
        self.state.store.sweep();
        (self.frame, self.layers, self.state.budget) = (self.frame + 1, 0, REBUILD_BUDGET);
        self.caches
            .retain(|_, cache| cache.frame + MEMORY > self.frame);
    }

    /// Draws a batch of the frame that was last uploaded. It sets the pass's pipeline, first bind group, first vertex
    /// buffer, index buffer and stencil reference.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, batch: &Batch) {
        let Some(buffer) = self.instances.0.as_ref().filter(|_| batch.draw_calls() > 0) else {
            return;
        };
        pass.set_bind_group(0, self.state.store.bind_group(), &[]);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_stencil_reference(1);
        for (pipelines, instances) in batch.parts.iter().filter(|part| !part.1.is_empty()) {
            pass.set_vertex_buffer(0, buffer.slice(u64::from(instances.start) * 4..));
            for pipeline in &self.pipelines[*pipelines] {
                pass.set_pipeline(pipeline);
                pass.draw_indexed(0..CHUNK as u32 * 6, 0, 0..instances.len() as u32);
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
