//! 256 long trails that all grow and change width in every frame, beside lyon, which has to
//! tessellate all of them again.

use super::measure::{largest, median, row, timed};
use jam_engine::draw::Gpu;
use jam_engine::prelude::*;
use jam_engine::trail::{Style, TrailRenderer, TrailView, wgpu};
use lyon::tessellation as tess;

const TRAILS: u32 = 256;
/// Points in each trail, for about a million in all.
const POINTS: u32 = 4000;
/// The size of the frame, in pixels.
const SIZE: Vec2 = vec2(1280.0, 720.0);
const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

const WARM_UP_FRAMES: u32 = 10;
const MEASURED_FRAMES: u32 = 300;

pub fn run() {
    let gpu = Gpu::headless().unwrap();
    let lyon = measure_lyon();

    let mut scenes = [
        Scene::new(&gpu, POINTS, close_up),
        Scene::new(&gpu, POINTS, all_in_view),
        Scene::new(&gpu, 10 * POINTS, close_up),
    ];
    // The scenes take turns, so that a busy machine slows them alike.
    for frame in 0..WARM_UP_FRAMES + MEASURED_FRAMES {
        for scene in &mut scenes {
            let cost = scene.draw_frame();
            if frame >= WARM_UP_FRAMES {
                scene.costs.push(cost);
            }
        }
    }
    let [close, whole, ten_million] = scenes.map(|scene| scene.summary());

    row("A million points, close up", close, lyon.beside(close));
    row("A million points, all in view", whole, lyon.beside(whole));
    let cpu_growth = ten_million.cpu_ms / close.cpu_ms;
    let frame_growth = ten_million.frame_ms / close.frame_ms;
    row(
        "Ten million points, close up",
        format!("{ten_million}: {cpu_growth:.2}× and {frame_growth:.2}×"),
        "",
    );
}

/// Point number `index` of a trail. The trails are wavy lines that run downwards, side by side.
fn point(trail: u32, index: u32) -> Vec2 {
    let sway = 20.0 * (index as f32 * 0.1 + trail as f32).sin();
    vec2(5.0 * trail as f32 + sway, 3.0 * index as f32)
}

/// A camera that follows the tips, which are at `tip_y`.
fn close_up(tip_y: f32) -> TrailView {
    TrailView::new(vec2(SIZE.x / 2.0, tip_y - 250.0), 1.0, SIZE)
}

/// A camera that shows the whole length of trails of [`POINTS`].
fn all_in_view(_tip_y: f32) -> TrailView {
    const HEIGHT: f32 = 12_400.0;
    TrailView::new(vec2(SIZE.x / 2.0, HEIGHT / 2.0), SIZE.y / HEIGHT, SIZE)
}

/// What one frame costs us.
#[derive(Clone, Copy)]
struct FrameCost {
    /// Growing the trails and recording the GPU's commands.
    cpu_ms: f64,
    /// That, and waiting for the GPU to draw.
    frame_ms: f64,
    upload_kb: f64,
}

impl std::fmt::Display for FrameCost {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "CPU {:.2} ms, upload {:.0} KB, whole frame {:.1} ms",
            self.cpu_ms, self.upload_kb, self.frame_ms
        )
    }
}

/// Our trails, with a camera and a texture to draw them into.
struct Scene<'a> {
    gpu: &'a Gpu,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    renderer: TrailRenderer,
    trail: Trail,
    branches: Vec<Branch>,
    style: Style,
    /// How many points each branch has.
    points: u32,
    camera: fn(f32) -> TrailView,
    /// The frames measured so far.
    costs: Vec<FrameCost>,
}

impl<'a> Scene<'a> {
    fn new(gpu: &'a Gpu, points: u32, camera: fn(f32) -> TrailView) -> Self {
        let mut trail = Trail::new();
        let branches: Vec<Branch> = (0..TRAILS).map(|_| trail.add_branch()).collect();
        for (number, &branch) in (0..).zip(&branches) {
            for index in 0..points {
                trail.grow(branch, point(number, index), index);
            }
        }
        Self {
            gpu,
            color: render_target(gpu, COLOR_FORMAT),
            depth: render_target(gpu, TrailRenderer::DEPTH_FORMAT),
            renderer: TrailRenderer::new(gpu.device(), COLOR_FORMAT),
            trail,
            branches,
            style: Style::new().width(Width::tapered(4.0, 600.0)),
            points,
            camera,
            costs: Vec::new(),
        }
    }

    fn draw_frame(&mut self) -> FrameCost {
        let device = self.gpu.device();
        let encoder = device.create_command_encoder(&Default::default());
        let cpu = timed(|| {
            let tip_y = self.grow();
            self.record_commands(encoder, tip_y)
        });
        let drawing = timed(|| {
            self.gpu.queue().submit([cpu.result]);
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap()
        });

        let stats = self.renderer.stats();
        // The camera must really see the trails, or the frame was too cheap.
        assert!(stats.segments > 1000);
        FrameCost {
            cpu_ms: cpu.seconds * 1e3,
            frame_ms: (cpu.seconds + drawing.seconds) * 1e3,
            upload_kb: stats.uploaded as f64 / 1e3,
        }
    }

    /// Gives each branch one more point and a new width. Returns the y of the tips.
    fn grow(&mut self) -> f32 {
        let index = self.points;
        self.points += 1;
        for (number, &branch) in (0..).zip(&self.branches) {
            self.trail.grow(branch, point(number, index), index);
            let pulse = ((index + number) as f32 * 0.1).sin();
            self.trail.params_mut(branch).width = 1.0 + 0.2 * pulse;
        }
        point(0, index).y
    }

    fn record_commands(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        tip_y: f32,
    ) -> wgpu::CommandBuffer {
        let view = (self.camera)(tip_y);
        let batch = self.renderer.add(&self.trail, &self.style, view);
        self.renderer.upload(self.gpu.queue(), &mut encoder);

        let color = wgpu::RenderPassColorAttachment {
            view: &self.color,
            ops: Default::default(),
            depth_slice: None,
            resolve_target: None,
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view: &self.depth,
            depth_ops: Some(Default::default()),
            stencil_ops: Some(Default::default()),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        });
        self.renderer.draw(&mut pass, &batch);
        drop(pass);
        encoder.finish()
    }

    /// The median times, and the largest upload.
    fn summary(&self) -> FrameCost {
        FrameCost {
            cpu_ms: median(self.costs.iter().map(|cost| cost.cpu_ms)),
            frame_ms: median(self.costs.iter().map(|cost| cost.frame_ms)),
            upload_kb: largest(self.costs.iter().map(|cost| cost.upload_kb)),
        }
    }
}

fn render_target(gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        dimension: wgpu::TextureDimension::D2,
        size: wgpu::Extent3d {
            width: SIZE.x as u32,
            height: SIZE.y as u32,
            depth_or_array_layers: 1,
        },
        format,
        sample_count: 1,
        mip_level_count: 1,
        texture_binding_view_dimension: None,
    });
    texture.create_view(&Default::default())
}

/// What it costs lyon to tessellate all the trails once.
struct LyonCost {
    cpu_ms: f64,
    /// The size of the mesh.
    upload_mb: f64,
}

impl LyonCost {
    /// lyon's cell of the table, in the row where we cost `ours`.
    fn beside(&self, ours: FrameCost) -> String {
        let Self { cpu_ms, upload_mb } = self;
        let ratio = cpu_ms / ours.cpu_ms;
        format!("lyon: CPU {cpu_ms:.0} ms ({ratio:.0}×), upload {upload_mb:.0} MB")
    }
}

fn measure_lyon() -> LyonCost {
    const ROUNDS: usize = 5;
    /// Which of a path's attributes is its width.
    const WIDTH_ATTRIBUTE: usize = 0;

    let paths: Vec<_> = (0..TRAILS).map(lyon_path).collect();
    let options = tess::StrokeOptions::default()
        .with_variable_line_width(WIDTH_ATTRIBUTE)
        .with_line_join(tess::LineJoin::Round)
        .with_line_cap(tess::LineCap::Round);
    let mut mesh = tess::VertexBuffers::<[f32; 2], u32>::new();
    let mut stroker = tess::StrokeTessellator::new();

    let mut times_ms = Vec::new();
    for _ in 0..ROUNDS {
        let rebuild = timed(|| {
            mesh.clear();
            let mut builder = tess::BuffersBuilder::new(&mut mesh, |vertex: tess::StrokeVertex| {
                vertex.position().into()
            });
            for path in &paths {
                stroker
                    .tessellate_path(path, &options, &mut builder)
                    .unwrap();
            }
        });
        times_ms.push(rebuild.seconds * 1e3);
    }

    let bytes = size_of_val(mesh.vertices.as_slice()) + size_of_val(mesh.indices.as_slice());
    LyonCost {
        cpu_ms: median(times_ms),
        upload_mb: bytes as f64 / 1e6,
    }
}

/// One trail as a path that narrows from a width of 4 to 1.
fn lyon_path(trail: u32) -> lyon::path::Path {
    let mut path = lyon::path::Path::builder_with_attributes(1);
    path.begin(point(trail, 0).to_array().into(), &[4.0]);
    for index in 1..POINTS {
        let width = 4.0 - 3.0 * index as f32 / POINTS as f32;
        path.line_to(point(trail, index).to_array().into(), &[width]);
    }
    let is_closed = false;
    path.end(is_closed);
    path.build()
}
