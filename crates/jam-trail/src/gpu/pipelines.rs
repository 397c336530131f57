//! The render pipelines for each style, compiled when they are first needed.
//!
//! An opaque trail is drawn in one pass. A translucent one must paint each pixel only once, or it
//! would be darker where it overlaps itself, so it takes two: see the end of `trail.wgsl`.

use super::wgsl::{ShaderKey, ShaderOptions};
use std::collections::HashMap;
use wgpu::{CompareFunction, StencilOperation};

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth24PlusStencil8;
/// The bit of the stencil buffer that marks a pixel as waiting to be painted.
pub(super) const STENCIL_MARK: u32 = 1;

/// How one pass over a trail's chunks uses the colour, depth and stencil buffers.
struct Pass {
    /// The fragment shader in `trail.wgsl`.
    entry_point: &'static str,
    color_writes: wgpu::ColorWrites,
    writes_depth: bool,
    depth_test: CompareFunction,
    stencil_test: CompareFunction,
    /// What happens to the stencil where a fragment passes both tests.
    stencil_write: StencilOperation,
    /// The bits of the stencil that it uses.
    stencil_mask: u32,
}

/// Paints every fragment.
const OPAQUE: Pass = Pass {
    entry_point: "opaque",
    color_writes: wgpu::ColorWrites::ALL,
    writes_depth: false,
    depth_test: CompareFunction::Always,
    stencil_test: CompareFunction::Always,
    stencil_write: StencilOperation::Keep,
    stencil_mask: 0,
};

/// Paints nothing. It leaves each pixel's highest alpha in the depth buffer, and marks the pixel.
const FIND_HIGHEST_ALPHA: Pass = Pass {
    entry_point: "rank",
    color_writes: wgpu::ColorWrites::empty(),
    writes_depth: true,
    depth_test: CompareFunction::GreaterEqual,
    stencil_test: CompareFunction::Always,
    stencil_write: StencilOperation::Replace,
    stencil_mask: STENCIL_MARK,
};

/// Paints the first fragment of a marked pixel that reaches that alpha, and removes the mark.
const PAINT_ONCE: Pass = Pass {
    entry_point: "translucent",
    color_writes: wgpu::ColorWrites::ALL,
    writes_depth: false,
    depth_test: CompareFunction::GreaterEqual,
    stencil_test: CompareFunction::Equal,
    stencil_write: StencilOperation::Zero,
    stencil_mask: STENCIL_MARK,
};

/// All that decides which pipelines draw a span.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub shader: ShaderKey,
    pub translucent: bool,
    /// Whether they are for thin spans.
    pub thin: bool,
}

/// Every set of pipelines that has been needed so far. A set has a pipeline for each pass.
pub(super) struct Pipelines {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    layout: wgpu::PipelineLayout,
    sets: Vec<Vec<wgpu::RenderPipeline>>,
    /// Where each key's set is in `sets`.
    indices: HashMap<PipelineKey, usize>,
}

impl Pipelines {
    /// For targets of `format`. `data_layout` is that of the data texture's bind group.
    pub fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        data_layout: &wgpu::BindGroupLayout,
    ) -> Self {
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("trail"),
            bind_group_layouts: &[Some(data_layout)],
            immediate_size: 0,
        });
        Self {
            device: device.clone(),
            format,
            layout,
            sets: Vec::new(),
            indices: HashMap::new(),
        }
    }

    /// The index of the set for `key`, which is compiled now if it is new.
    pub fn prepare(&mut self, key: &PipelineKey) -> usize {
        if let Some(&index) = self.indices.get(key) {
            return index;
        }
        let index = self.sets.len();
        self.sets.push(self.compile(key));
        self.indices.insert(key.clone(), index);
        index
    }

    /// The pipelines of a set, to draw with in turn.
    pub fn get(&self, index: usize) -> &[wgpu::RenderPipeline] {
        &self.sets[index]
    }

    /// How many there are, in all sets.
    pub fn count(&self) -> usize {
        self.sets.iter().map(Vec::len).sum()
    }

    fn compile(&self, key: &PipelineKey) -> Vec<wgpu::RenderPipeline> {
        let source = key.shader.source(ShaderOptions {
            srgb_target: matches!(
                self.format,
                wgpu::TextureFormat::Rgba8UnormSrgb | wgpu::TextureFormat::Bgra8UnormSrgb
            ),
            thin: key.thin,
        });
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some("trail"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        let module = self.device.create_shader_module(descriptor);
        if key.translucent {
            vec![
                self.create_pipeline(&module, &FIND_HIGHEST_ALPHA),
                self.create_pipeline(&module, &PAINT_ONCE),
            ]
        } else {
            vec![self.create_pipeline(&module, &OPAQUE)]
        }
    }

    fn create_pipeline(&self, module: &wgpu::ShaderModule, pass: &Pass) -> wgpu::RenderPipeline {
        // An instance is a chunk, given by the index of its slot.
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<u32>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Uint32],
        };
        let target = wgpu::ColorTargetState {
            format: self.format,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: pass.color_writes,
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some("trail"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(instances)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(pass.entry_point),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: Default::default(),
            depth_stencil: Some(pass.depth_stencil_state()),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        self.device.create_render_pipeline(&descriptor)
    }
}

impl Pass {
    fn depth_stencil_state(&self) -> wgpu::DepthStencilState {
        let face = wgpu::StencilFaceState {
            compare: self.stencil_test,
            pass_op: self.stencil_write,
            ..wgpu::StencilFaceState::IGNORE
        };
        wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(self.writes_depth),
            depth_compare: Some(self.depth_test),
            stencil: wgpu::StencilState {
                front: face,
                back: face,
                read_mask: self.stencil_mask,
                write_mask: self.stencil_mask,
            },
            bias: Default::default(),
        }
    }
}
