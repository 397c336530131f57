//! 256 long trails, all growing and all changing width, beside lyon's rebuild of the same.

use super::{quantile, row, timed};
use jam_engine::draw::Gpu;
use jam_engine::prelude::*;
use jam_engine::trail::{Style, TrailRenderer, TrailView, wgpu};
use lyon::tessellation as tess;

const TRAILS: u32 = 256;
const SIZE: Vec2 = vec2(1280.0, 720.0);

fn point(trail: u32, index: u32) -> Vec2 {
    vec2(
        5.0 * trail as f32 + 20.0 * (index as f32 * 0.1 + trail as f32).sin(),
        3.0 * index as f32,
    )
}

/// The milliseconds and the megabytes of a rebuild.
fn lyon(points: u32) -> (f64, f64) {
    let path = |trail| {
        let mut path = lyon::path::Path::builder_with_attributes(1);
        path.begin(point(trail, 0).to_array().into(), &[4.0]);
        for index in 1..points {
            path.line_to(
                point(trail, index).to_array().into(),
                &[4.0 - 3.0 * index as f32 / points as f32],
            );
        }
        path.end(false);
        path.build()
    };
    let paths: Vec<_> = (0..TRAILS).map(path).collect();
    let options = tess::StrokeOptions::default().with_variable_line_width(0);
    let options = options
        .with_line_join(tess::LineJoin::Round)
        .with_line_cap(tess::LineCap::Round);
    let (mut mesh, mut stroker) = (
        tess::VertexBuffers::<[f32; 2], u32>::new(),
        tess::StrokeTessellator::new(),
    );
    let mut rebuild = || {
        mesh.clear();
        let mut builder = tess::BuffersBuilder::new(&mut mesh, |vertex: tess::StrokeVertex| {
            vertex.position().into()
        });
        paths.iter().for_each(|path| {
            stroker
                .tessellate_path(path, &options, &mut builder)
                .unwrap()
        });
    };
    let millis = quantile((0..5).map(|_| timed(&mut rebuild).1 * 1e3), 0.5);
    (
        millis,
        (mesh.vertices.len() * 8 + mesh.indices.len() * 4) as f64 / 1e6,
    )
}

/// Draws a frame by its number, and returns the milliseconds of CPU work and of the whole, and the kilobytes uploaded.
fn ours(gpu: &Gpu, points: u32, view: fn(f32) -> TrailView) -> impl FnMut(u32) -> [f64; 3] {
    let target = |format| {
        let size = wgpu::Extent3d {
            width: SIZE.x as u32,
            height: SIZE.y as u32,
            depth_or_array_layers: 1,
        };
        let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
            label: None,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            dimension: wgpu::TextureDimension::D2,
            size,
            format,
            sample_count: 1,
            mip_level_count: 1,
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    };
    let [color, depth] = [wgpu::TextureFormat::Rgba8Unorm, TrailRenderer::DEPTH_FORMAT].map(target);
    let mut renderer = TrailRenderer::new(gpu.device(), wgpu::TextureFormat::Rgba8Unorm);
    let (mut trail, style) = (Trail::new(), Style::new().width(Width::tapered(4.0, 600.0)));
    let branches: Vec<Branch> = (0..TRAILS).map(|_| trail.add_branch()).collect();
    for (number, &branch) in (0..).zip(&branches) {
        (0..points).for_each(|index| trail.grow(branch, point(number, index), index));
    }
    move |frame| {
        let index = points + frame;
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        let (commands, cpu) = timed(|| {
            for (number, &branch) in (0..).zip(&branches) {
                trail.grow(branch, point(number, index), index);
                trail.params_mut(branch).width = 1.0 + 0.2 * ((index + number) as f32 * 0.1).sin();
            }
            let batch = renderer.add(&trail, &style, view(point(0, index).y));
            renderer.upload(gpu.queue(), &mut encoder);
            let color = wgpu::RenderPassColorAttachment {
                view: &color,
                ops: Default::default(),
                depth_slice: None,
                resolve_target: None,
            };
            let (depth_ops, stencil_ops) = (Some(Default::default()), Some(Default::default()));
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(color)],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &depth,
                    depth_ops,
                    stencil_ops,
                }),
                ..Default::default()
            });
            renderer.draw(&mut pass, &batch);
            drop(pass);
            encoder.finish()
        });
        let (_, drawing) = timed(|| {
            gpu.queue().submit([commands]);
            gpu.device()
                .poll(wgpu::PollType::wait_indefinitely())
                .unwrap()
        });
        assert!(renderer.stats().segments > 1000);
        [
            cpu * 1e3,
            (cpu + drawing) * 1e3,
            renderer.stats().uploaded as f64 / 1e3,
        ]
    }
}

pub fn run() {
    let gpu = Gpu::headless().unwrap();
    let close = |depth: f32| TrailView::new(vec2(640.0, depth - 250.0), 1.0, SIZE);
    let whole = |_| TrailView::new(vec2(640.0, 6200.0), SIZE.y / 12_400.0, SIZE);
    let (millis, megabytes) = lyon(4000);
    let show = |[cpu, frame, upload]: [f64; 3]| {
        format!("CPU {cpu:.2} ms, upload {upload:.0} KB, whole frame {frame:.1} ms")
    };
    // The scenes take turns, so that a busy machine slows them alike.
    let mut scenes = [
        ours(&gpu, 4000, close),
        ours(&gpu, 4000, whole),
        ours(&gpu, 40_000, close),
    ];
    let frames: Vec<_> = (0..310)
        .map(|frame| scenes.each_mut().map(|draw| draw(frame)))
        .skip(10)
        .collect();
    // The median times, and the largest upload.
    let [million, everything, ten] = [0, 1, 2].map(|scene| {
        [(0, 0.5), (1, 0.5), (2, 1.0)]
            .map(|(figure, share)| quantile(frames.iter().map(|frame| frame[scene][figure]), share))
    });
    let peer = |[cpu, ..]: [f64; 3]| {
        format!(
            "lyon: CPU {millis:.0} ms ({:.0}×), upload {megabytes:.0} MB",
            millis / cpu
        )
    };
    row("A million points, close up", show(million), peer(million));
    row(
        "A million points, all in view",
        show(everything),
        peer(everything),
    );
    let growth = format!(
        "{}: {:.2}× and {:.2}×",
        show(ten),
        ten[0] / million[0],
        ten[1] / million[1]
    );
    row("Ten million points, close up", growth, "");
}
