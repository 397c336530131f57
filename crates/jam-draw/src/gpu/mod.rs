//! From a filled canvas to pixels.

pub(crate) mod atlas;
mod device;
mod image;

pub use device::{Gpu, GpuError};
pub use image::{Capture, Image};

use crate::canvas::{Fill, Run, Vertex};
use crate::{Art, ArtError, Canvas};
use glam::UVec2;
use jam_trail::TrailRenderer;

/// What the latest frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// Draw calls.
    pub draw_calls: usize,
    /// Triangles of sprites, shapes and text.
    pub triangles: usize,
    /// Segments of trails.
    pub trail_segments: usize,
}

/// Owns a [`Canvas`], and puts what is drawn on it onto a texture.
pub struct Painter {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    canvas: Canvas,
    /// Textured, solid and grainy.
    pipelines: [wgpu::RenderPipeline; 3],
    /// Vertices and indices.
    buffers: [Option<wgpu::Buffer>; 2],
    depth: Option<(UVec2, wgpu::TextureView)>,
    stats: DrawStats,
}

impl Painter {
    /// A painter for textures of `format`. That should not be an sRGB format: colours are sRGB already, and blend as
    /// they do in SVG.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, art: Art) -> Self {
        let (device, canvas) = (
            &gpu.device,
            Canvas::new(
                art,
                atlas::Atlas::new(gpu),
                TrailRenderer::new(&gpu.device, format),
            ),
        );
        let module = &device.create_shader_module(wgpu::include_wgsl!("canvas.wgsl"));
        let (label, bind_group_layouts) = (Some("canvas"), &[Some(&canvas.atlas.layout)]);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts,
            immediate_size: 0,
        });
        let pipelines = ["textured", "solid", "grainy"].map(|entry_point| {
            let vertices = wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
            };
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(vertices)],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: TrailRenderer::DEPTH_FORMAT,
                    depth_write_enabled: Some(false),
                    depth_compare: Some(wgpu::CompareFunction::Always),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        });
        Self {
            gpu: gpu.clone(),
            format,
            canvas,
            pipelines,
            buffers: [None, None],
            depth: None,
            stats: DrawStats::default(),
        }
    }

    /// A painter that is only used to [`capture`](Self::capture).
    pub fn offscreen(gpu: &Gpu, art: Art) -> Self {
        Self::new(gpu, wgpu::TextureFormat::Rgba8Unorm, art)
    }

    /// Replaces the sprites and fonts. Call it between frames.
    pub fn set_art(&mut self, art: Art) {
        self.canvas.set_art(art);
    }

    /// Starts a frame of `size` pixels, kept between 1 and [`Gpu::max_side`]. End it with `finish` or `capture`.
    pub fn begin(&mut self, size: UVec2) -> &mut Canvas {
        self.canvas
            .begin(size.clamp(UVec2::ONE, UVec2::splat(self.gpu.max_side())));
        &mut self.canvas
    }

    /// Draws the frame on `target`, which must have the frame's size.
    pub fn finish(&mut self, target: &wgpu::TextureView) {
        let (gpu, canvas) = (&self.gpu, &mut self.canvas);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        canvas.trails.upload(&gpu.queue, &mut encoder);
        let [vertices, indices] = &mut self.buffers;
        let vertices = write(
            gpu,
            vertices,
            wgpu::BufferUsages::VERTEX,
            bytemuck::cast_slice(&canvas.mesh.vertices),
        );
        let indices = write(
            gpu,
            indices,
            wgpu::BufferUsages::INDEX,
            bytemuck::cast_slice(&canvas.mesh.indices),
        );
        let size = canvas.pixels();
        self.depth.take_if(|(old, _)| *old != size);
        let (_, depth) = self.depth.get_or_insert_with(|| {
            (
                size,
                gpu.texture(
                    size,
                    TrailRenderer::DEPTH_FORMAT,
                    wgpu::TextureUsages::RENDER_ATTACHMENT,
                )
                .create_view(&Default::default()),
            )
        });

        let [r, g, b] = [
            canvas.background.r,
            canvas.background.g,
            canvas.background.b,
        ]
        .map(f64::from);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
            store: wgpu::StoreOp::Store,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0),
                    store: wgpu::StoreOp::Discard,
                }),
            }),
            ..Default::default()
        });
        self.stats = DrawStats {
            draw_calls: 0,
            triangles: canvas.mesh.indices.len() / 3,
            trail_segments: canvas.trails.stats().segments,
        };
        for run in &canvas.mesh.runs {
            match run {
                Run::Triangles(fill, range) => {
                    let (pipeline, page, pixelated) = match *fill {
                        Fill::Textured { page, pixelated } => (0, page, pixelated),
                        Fill::Solid => (1, 0, false),
                        Fill::Grainy => (2, 0, false),
                    };
                    pass.set_pipeline(&self.pipelines[pipeline]);
                    pass.set_bind_group(0, canvas.atlas.bind_group(page, pixelated), &[]);
                    pass.set_vertex_buffer(0, vertices.slice(..));
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(range.clone(), 0, 0..1);
                    self.stats.draw_calls += 1;
                }
                Run::Trails(batch) => {
                    canvas.trails.draw(&mut pass, batch);
                    self.stats.draw_calls += batch.draw_calls();
                }
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Draws the frame offscreen, and starts to read it back.
    pub fn capture(&mut self) -> Capture {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = self.gpu.texture(self.canvas.pixels(), self.format, usage);
        self.finish(&texture.create_view(&Default::default()));
        Capture::start(&self.gpu, &texture)
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> DrawStats {
        self.stats
    }

    /// The first unknown sprite or font that the latest frame asked for.
    pub fn mistake(&self) -> Option<&ArtError> {
        self.canvas.mistake.as_ref()
    }
}

impl std::fmt::Debug for Painter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Painter")
            .field("stats", &self.stats)
            .finish_non_exhaustive()
    }
}

fn write<'a>(
    gpu: &Gpu,
    slot: &'a mut Option<wgpu::Buffer>,
    usage: wgpu::BufferUsages,
    bytes: &[u8],
) -> &'a wgpu::Buffer {
    slot.take_if(|buffer| buffer.size() < bytes.len() as u64);
    let buffer = slot.get_or_insert_with(|| {
        let (size, usage) = (
            bytes.len().max(1 << 16).next_power_of_two() as u64,
            usage | wgpu::BufferUsages::COPY_DST,
        );
        gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("canvas"),
            size,
            usage,
            mapped_at_creation: false,
        })
    });
    gpu.queue.write_buffer(buffer, 0, bytes);
    buffer
}
