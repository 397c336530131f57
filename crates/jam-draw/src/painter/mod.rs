//! From a filled canvas to pixels.

mod buffers;
mod pipelines;

use crate::atlas::Atlas;
use crate::canvas::Run;
use crate::{Art, ArtError, Canvas, Capture, Color, Gpu};
use buffers::{DepthBuffer, GrowingBuffer};
use glam::UVec2;
use jam_trail::TrailRenderer;
use pipelines::Pipelines;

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
#[doc(alias = "Renderer")]
pub struct Painter {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    canvas: Canvas,
    pipelines: Pipelines,
    vertex_buffer: GrowingBuffer,
    index_buffer: GrowingBuffer,
    depth_buffer: DepthBuffer,
    stats: DrawStats,
}

impl Painter {
    /// A painter for textures of `format`. That should not be an sRGB format: colours are sRGB
    /// already, and blend as they do in SVG.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, art: Art) -> Self {
        let atlas = Atlas::new(gpu);
        let trails = TrailRenderer::new(&gpu.device, format);
        let pipelines = Pipelines::new(&gpu.device, format, &atlas);
        Self {
            gpu: gpu.clone(),
            format,
            canvas: Canvas::new(art, atlas, trails),
            pipelines,
            vertex_buffer: GrowingBuffer::new(wgpu::BufferUsages::VERTEX),
            index_buffer: GrowingBuffer::new(wgpu::BufferUsages::INDEX),
            depth_buffer: DepthBuffer::default(),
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

    /// Starts a frame of `size` pixels, kept between 1 and [`Gpu::max_side`]. End it with `finish`
    /// or `capture`.
    pub fn begin(&mut self, size: UVec2) -> &mut Canvas {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.gpu.max_side()));
        self.canvas.begin(size);
        &mut self.canvas
    }

    /// The canvas of the frame that has been begun.
    #[doc(hidden)]
    pub fn canvas(&mut self) -> &mut Canvas {
        &mut self.canvas
    }

    /// Draws the frame on `target`, which must have the frame's size.
    pub fn finish(&mut self, target: &wgpu::TextureView) {
        let gpu = &self.gpu;
        let canvas = &mut self.canvas;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        // Upload.
        canvas.trails.upload(&gpu.queue, &mut encoder);
        let vertex_bytes = bytemuck::cast_slice(&canvas.mesh.vertices);
        let index_bytes = bytemuck::cast_slice(&canvas.mesh.indices);
        let vertices = self.vertex_buffer.write(gpu, vertex_bytes);
        let indices = self.index_buffer.write(gpu, index_bytes);

        // Draw. Trails bind buffers of their own, so each run of triangles binds ours again.
        let depth = self.depth_buffer.resize(gpu, canvas.pixels());
        let mut pass = begin_pass(&mut encoder, target, depth, canvas.background);
        for run in &canvas.mesh.runs {
            match run {
                Run::Triangles { fill, index_range } => {
                    self.pipelines.bind(&mut pass, *fill, &canvas.atlas);
                    pass.set_vertex_buffer(0, vertices.slice(..));
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(index_range.clone(), 0, 0..1);
                }
                Run::Trails(batch) => canvas.trails.draw(&mut pass, batch),
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);

        self.stats = DrawStats {
            draw_calls: canvas.mesh.runs.iter().map(Run::draw_calls).sum(),
            triangles: canvas.mesh.indices.len() / 3,
            trail_segments: canvas.trails.stats().segments,
        };
    }

    /// Draws the frame offscreen, and starts to read it back.
    #[doc(alias = "screenshot")]
    pub fn capture(&mut self) -> Capture {
        let size = self.canvas.pixels();
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = self.gpu.create_texture(size, self.format, usage);
        self.finish(&texture.create_view(&Default::default()));
        Capture::start(&self.gpu, &texture)
    }

    /// What the latest frame cost.
    pub fn stats(&self) -> DrawStats {
        self.stats
    }

    /// The first unknown sprite or font that the latest frame asked for. If there was none, it is
    /// the next fault in the art that has been drawn. Each of those is given for one frame only.
    #[doc(alias = "error")]
    pub fn mistake(&self) -> Option<&ArtError> {
        self.canvas.mistake()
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

/// Starts a render pass that clears `target` to `background`, and the depth and stencil to 0.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    depth: &wgpu::TextureView,
    background: Color,
) -> wgpu::RenderPass<'a> {
    let clear_color = wgpu::Color {
        r: background.r.into(),
        g: background.g.into(),
        b: background.b.into(),
        a: 1.0,
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(clear_color),
                store: wgpu::StoreOp::Store,
            },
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
    })
}
