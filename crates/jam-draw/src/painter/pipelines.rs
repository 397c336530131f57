//! The render pipelines for the canvas's triangles.
//!
//! A game's shaders are compiled as its art is set. A stock program is compiled when it is first
//! needed, which for a game in a window is in [`Painter::prepare`](super::Painter::prepare).

use crate::canvas::{Program, Stock, Vertex};
use crate::shader::{Shader, shaded_source};
use jam_trail::TrailRenderer;
use std::sync::OnceLock;
use std::task::{Context, Poll, Waker};

const CANVAS_SOURCE: &str = concat!(
    include_str!("../shaders/canvas.wgsl"),
    include_str!("../shaders/data.wgsl")
);
const EFFECTS_SOURCE: &str = concat!(
    include_str!("../shaders/effects.wgsl"),
    include_str!("../shaders/data.wgsl")
);

/// Whether a program reads only the first bind group. The others have all four: the image, the data
/// texture, and two more images.
pub(super) fn is_plain(program: Program) -> bool {
    matches!(
        program,
        Program::Stock(Stock::Textured | Stock::Solid | Stock::Grainy)
    )
}

/// A game's shader, compiled.
struct GamePipeline {
    shader: Shader,
    /// If the driver has refused the shader, this is the file's last version that it took, if any.
    pipeline: Option<wgpu::RenderPipeline>,
    /// Why the driver has refused it.
    refusal: Option<String>,
}

/// A pipeline for each [`Program`].
pub(super) struct Pipelines {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    plain_layout: wgpu::PipelineLayout,
    full_layout: wgpu::PipelineLayout,
    canvas_module: wgpu::ShaderModule,
    effects_module: OnceLock<wgpu::ShaderModule>,
    /// By their number in [`Stock`].
    stock: [OnceLock<wgpu::RenderPipeline>; Stock::COUNT],
    /// In the order of the art's shaders.
    game: Vec<GamePipeline>,
    /// How often a game's shader has been compiled.
    game_compilations: usize,
}

/// The entry points of a pipeline.
struct Stages<'a> {
    module: &'a wgpu::ShaderModule,
    vertex: &'static str,
    fragment: &'static str,
}

impl Pipelines {
    /// For targets of `format`.
    pub fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        image_layout: &wgpu::BindGroupLayout,
        data_layout: &wgpu::BindGroupLayout,
    ) -> Self {
        let create_layout = |bind_group_layouts| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("canvas"),
                bind_group_layouts,
                immediate_size: 0,
            })
        };
        let all_groups = [image_layout, data_layout, image_layout, image_layout].map(Some);
        Self {
            device: device.clone(),
            format,
            plain_layout: create_layout(&all_groups[..1]),
            full_layout: create_layout(&all_groups),
            canvas_module: create_module(device, CANVAS_SOURCE),
            effects_module: OnceLock::new(),
            stock: Default::default(),
            game: Vec::new(),
            game_compilations: 0,
        }
    }

    /// Compiles those of `shaders` that are new or have changed.
    pub fn set_shaders(&mut self, shaders: &[Shader]) {
        let mut old = std::mem::take(&mut self.game);
        for shader in shaders {
            let same_file = old.iter().position(|old| old.shader.file == shader.file);
            let compiled = match same_file.map(|index| old.swap_remove(index)) {
                Some(unchanged) if unchanged.shader == *shader => unchanged,
                last => self.compile_game_shader(shader, last.and_then(|last| last.pipeline)),
            };
            self.game.push(compiled);
        }
    }

    /// naga has checked the shader, but a driver can still refuse it. That must not count as a
    /// failure of the device.
    fn compile_game_shader(
        &mut self,
        shader: &Shader,
        last_good: Option<wgpu::RenderPipeline>,
    ) -> GamePipeline {
        self.game_compilations += 1;
        let invalid = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let internal = self.device.push_error_scope(wgpu::ErrorFilter::Internal);
        let pipeline = self.compile_shaded(Some(&shader.code));
        let internal = caught_error(internal);
        let refusal = caught_error(invalid).or(internal).map(|error| {
            let cause = error.to_string();
            let words: Vec<&str> = cause.split_whitespace().collect();
            let file = &shader.file;
            format!("the graphics driver refused {file}: {}", words.join(" "))
        });
        GamePipeline {
            shader: shader.clone(),
            pipeline: match refusal {
                None => Some(pipeline),
                Some(_) => last_good,
            },
            refusal,
        }
    }

    /// The error of the first of the game's shaders that the driver has refused.
    pub fn refusal(&self) -> Option<&str> {
        self.game.iter().find_map(|game| game.refusal.as_deref())
    }

    /// How many pipelines have been compiled so far.
    pub fn count(&self) -> usize {
        let stock = self.stock.iter().filter_map(OnceLock::get);
        stock.count() + self.game_compilations
    }

    /// The pipeline for `program`. What a refused shader was to draw is drawn unshaded.
    pub fn get(&self, program: Program) -> &wgpu::RenderPipeline {
        match program {
            Program::Stock(stock) => self.stock[stock as usize].get_or_init(|| self.compile(stock)),
            Program::Game(index) => match &self.game[index].pipeline {
                Some(pipeline) => pipeline,
                None => self.get(Program::Stock(Stock::Shaded)),
            },
        }
    }

    fn compile(&self, stock: Stock) -> wgpu::RenderPipeline {
        let canvas = |vertex, fragment| Stages {
            module: &self.canvas_module,
            vertex,
            fragment,
        };
        let effect = |fragment| Stages {
            module: (self.effects_module)
                .get_or_init(|| create_module(&self.device, EFFECTS_SOURCE)),
            vertex: "vertex",
            fragment,
        };
        let stages = match stock {
            Stock::Textured => canvas("vertex", "textured"),
            Stock::Solid => canvas("vertex", "solid"),
            Stock::Grainy => canvas("vertex", "grainy"),
            Stock::Quads => canvas("quad_vertex", "textured"),
            Stock::Shaded => return self.compile_shaded(None),
            Stock::Light => effect("light"),
            Stock::FindBright => effect("find_bright"),
            Stock::Shrink => effect("shrink"),
            Stock::Enlarge => effect("enlarge"),
            Stock::Combine => effect("combine"),
            Stock::CombineLights => effect("combine_lights"),
            Stock::CombineBloom => effect("combine_bloom"),
            Stock::CombineBoth => effect("combine_both"),
        };
        self.create_pipeline(stock, stages)
    }

    /// Compiles `shaded.wgsl`, with a game's `code` if there is any.
    fn compile_shaded(&self, code: Option<&str>) -> wgpu::RenderPipeline {
        let stages = Stages {
            module: &create_module(&self.device, &shaded_source(code)),
            vertex: "jam_vertex",
            fragment: "jam_fragment",
        };
        self.create_pipeline(Stock::Shaded, stages)
    }

    fn create_pipeline(&self, kind: Stock, stages: Stages) -> wgpu::RenderPipeline {
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
        })];
        // The effects' passes draw on pixels that are still empty, and can spare the cost.
        let blends = is_plain(Program::Stock(kind))
            || matches!(kind, Stock::Quads | Stock::Shaded | Stock::Light);
        let target = wgpu::ColorTargetState {
            format: self.format,
            blend: blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        };
        // The pass has a depth and stencil buffer for trails. Triangles neither read nor write it.
        let ignore_depth = wgpu::DepthStencilState {
            format: TrailRenderer::DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let layout = if is_plain(Program::Stock(kind)) {
            &self.plain_layout
        } else {
            &self.full_layout
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some("canvas"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: stages.module,
                entry_point: Some(stages.vertex),
                compilation_options: Default::default(),
                buffers: if kind == Stock::Quads { &[] } else { &vertices },
            },
            fragment: Some(wgpu::FragmentState {
                module: stages.module,
                entry_point: Some(stages.fragment),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: Default::default(),
            depth_stencil: Some(ignore_depth),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        };
        self.device.create_render_pipeline(&descriptor)
    }
}

fn create_module(device: &wgpu::Device, source: &str) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("canvas"),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

/// Ends `scope`. On every back end that we use, its future is ready at once.
fn caught_error(scope: wgpu::ErrorScopeGuard) -> Option<wgpu::Error> {
    let popped = std::pin::pin!(scope.pop());
    match popped.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(error) => error,
        Poll::Pending => None,
    }
}
