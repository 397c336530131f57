//! The render pipelines for the canvas's triangles.

use crate::atlas::Atlas;
use crate::canvas::{Fill, Vertex};
use jam_trail::TrailRenderer;

/// A pipeline for each kind of [`Fill`].
pub(super) struct Pipelines {
    textured: wgpu::RenderPipeline,
    solid: wgpu::RenderPipeline,
    grainy: wgpu::RenderPipeline,
}

impl Pipelines {
    /// For targets of `format`.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat, atlas: &Atlas) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("canvas.wgsl"));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("canvas"),
            bind_group_layouts: &[Some(&atlas.layout)],
            immediate_size: 0,
        });
        Self {
            textured: create_pipeline(device, format, &layout, &module, "textured"),
            solid: create_pipeline(device, format, &layout, &module, "solid"),
            grainy: create_pipeline(device, format, &layout, &module, "grainy"),
        }
    }

    /// Sets up `pass` to draw triangles with `fill`.
    pub fn bind(&self, pass: &mut wgpu::RenderPass, fill: Fill, atlas: &Atlas) {
        pass.set_pipeline(match fill {
            Fill::Textured { .. } => &self.textured,
            Fill::Solid => &self.solid,
            Fill::Grainy => &self.grainy,
        });
        let page = match fill {
            Fill::Textured { page, pixelated } => atlas.bind_group(page, pixelated),
            // These read no texture, but their layout asks for one.
            Fill::Solid | Fill::Grainy => atlas.bind_group(0, false),
        };
        pass.set_bind_group(0, page, &[]);
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    fragment_shader: &str,
) -> wgpu::RenderPipeline {
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
    };
    let target = wgpu::ColorTargetState {
        format,
        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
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
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("canvas"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(vertices)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment_shader),
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: Default::default(),
        depth_stencil: Some(ignore_depth),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
