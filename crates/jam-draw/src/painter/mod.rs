//! From a filled canvas to pixels.

mod buffers;
mod data_texture;
mod encoding;
mod pipelines;
mod targets;

use crate::atlas::Atlas;
use crate::canvas::Run;
use crate::{Art, ArtError, Canvas, Capture, Gpu};
use buffers::GrowingBuffer;
use data_texture::DataTexture;
use encoding::UploadedFrame;
use glam::UVec2;
use jam_trail::{Style, TrailRenderer};
use pipelines::Pipelines;
use targets::Targets;

/// The size of the frame that [`Painter::prepare`] draws. llvmpipe compiles other code for a texture
/// whose sides are powers of two, which a window's seldom are.
const REHEARSAL_SIZE: UVec2 = UVec2::new(44, 22);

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
    /// Textures that were drawn offscreen, for layers and effects.
    pub offscreen_passes: usize,
    /// Pipelines that were compiled since the frame before. Each can stall a frame.
    pub pipelines_compiled: usize,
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
    quads: DataTexture,
    records: DataTexture,
    targets: Targets,
    /// Why the driver has refused one of the game's shaders.
    shader_refusal: Option<ArtError>,
    stats: DrawStats,
    /// How many pipelines had been compiled by the end of the latest frame.
    pipeline_count: usize,
}

impl Painter {
    /// A painter for textures of `format`. That should not be an sRGB format: colours are sRGB
    /// already, and blend as they do in SVG.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, art: Art) -> Self {
        let atlas = Atlas::new(gpu);
        let trails = TrailRenderer::new(&gpu.device, format);
        let data_layout = DataTexture::create_layout(&gpu.device);
        let mut painter = Self {
            gpu: gpu.clone(),
            format,
            pipelines: Pipelines::new(&gpu.device, format, &atlas.layout, &data_layout),
            vertex_buffer: GrowingBuffer::new(wgpu::BufferUsages::VERTEX),
            index_buffer: GrowingBuffer::new(wgpu::BufferUsages::INDEX),
            quads: DataTexture::new(gpu, &data_layout, 1),
            records: DataTexture::new(gpu, &data_layout, 1),
            targets: Targets::new(gpu, format, &atlas.layout),
            canvas: Canvas::new(art.clone(), atlas, trails, gpu.max_side()),
            shader_refusal: None,
            stats: DrawStats::default(),
            pipeline_count: 0,
        };
        painter.compile_shaders(&art);
        painter
    }

    /// A painter that is only used to [`capture`](Self::capture).
    pub fn offscreen(gpu: &Gpu, art: Art) -> Self {
        Self::new(gpu, wgpu::TextureFormat::Rgba8Unorm, art)
    }

    /// Replaces the sprites, fonts and shaders. Call it between frames.
    pub fn set_art(&mut self, art: Art) {
        self.compile_shaders(&art);
        self.canvas.set_art(art);
    }

    fn compile_shaders(&mut self, art: &Art) {
        self.pipelines.set_shaders(art.shaders.all());
        self.shader_refusal = self.pipelines.refusal().map(|why| ArtError(why.to_owned()));
    }

    /// Compiles every pipeline now, so that no frame stalls on its first use: the engine's own, the
    /// art's shaders, and those for trails in each of `trail_styles`. Call it between frames. A
    /// game's painter has had it called while the game loaded.
    #[doc(alias("precompile", "warm_up"))]
    pub fn prepare(&mut self, trail_styles: &[Style]) {
        self.rehearse(trail_styles, true);
    }

    /// The same for frames that have no effects, flashes or layers.
    #[doc(hidden)]
    pub fn prepare_without_effects(&mut self, trail_styles: &[Style]) {
        self.rehearse(trail_styles, false);
    }

    fn rehearse(&mut self, trail_styles: &[Style], has_effects: bool) {
        self.begin(REHEARSAL_SIZE)
            .rehearse(trail_styles, has_effects);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        let texture = self.gpu.create_texture(REHEARSAL_SIZE, self.format, usage);
        self.finish(&texture.create_view(&Default::default()));
        // A driver may compile on a thread of its own. A device that fails shows in `Gpu::check`.
        #[cfg(not(target_arch = "wasm32"))]
        let _ = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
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
        canvas.end();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());

        canvas.trails.upload(&gpu.queue, &mut encoder);
        let mesh = &canvas.mesh;
        self.quads.write(gpu, bytemuck::cast_slice(&mesh.quads));
        self.records.write(gpu, bytemuck::cast_slice(&mesh.records));
        let pass_sizes = mesh.passes.iter().map(|pass| pass.size);
        self.targets.begin_frame(canvas.pixels(), pass_sizes);
        let vertex_bytes = bytemuck::cast_slice(&mesh.vertices);
        let index_bytes = bytemuck::cast_slice(&mesh.indices);
        let frame = UploadedFrame {
            canvas,
            pipelines: &self.pipelines,
            targets: &self.targets,
            vertices: self.vertex_buffer.write(gpu, vertex_bytes),
            indices: self.index_buffer.write(gpu, index_bytes),
            quads: &self.quads,
            records: &self.records,
        };

        frame.encode(&mut encoder, target);
        gpu.queue.submit([encoder.finish()]);
        self.targets.end_frame();
        self.update_stats();
    }

    fn update_stats(&mut self) {
        let mesh = &self.canvas.mesh;
        let trails = &self.canvas.trails;
        let runs = mesh.runs.iter().chain(&mesh.offscreen_runs);
        let pipeline_count = self.pipelines.count() + trails.pipeline_count();
        self.stats = DrawStats {
            draw_calls: runs.map(Run::draw_calls).sum(),
            triangles: mesh.indices.len() / 3 + 2 * mesh.quads.len(),
            trail_segments: trails.stats().segments,
            offscreen_passes: mesh.passes.len(),
            pipelines_compiled: pipeline_count - self.pipeline_count,
        };
        self.pipeline_count = pipeline_count;
    }

    /// Draws the frame offscreen, and starts to read it back.
    #[doc(alias = "screenshot")]
    pub fn capture(&mut self) -> Capture {
        self.canvas.end();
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

    /// The first thing that the latest frame asked for and could not have, such as an unknown sprite.
    /// If there was none, it is the next fault in the art that has been drawn. Each of those is given
    /// for one frame only.
    #[doc(alias = "error")]
    pub fn mistake(&self) -> Option<&ArtError> {
        self.canvas.mistake().or(self.shader_refusal.as_ref())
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
