//! Trails on bare wgpu, with no other part of the engine: a root system, a glow and a stroke in its own WGSL.
//!
//! `cargo run -p jam-trail --example bare_wgpu -- trails.png`

use jam_trail::glam::{Vec2, vec2};
use jam_trail::{Branch, Color, Material, Style, Trail, TrailRenderer, TrailView, Width, wgpu};

const SIZE: wgpu::Extent3d = wgpu::Extent3d {
    width: 1280,
    height: 720,
    depth_or_array_layers: 1,
};

fn grow(root: &mut Trail, branch: Branch, mut at: Vec2, heading: f32, forks: u32) {
    for step in 0..18 + forks {
        at += Vec2::from_angle(heading + 0.4 * (step as f32 * 0.3 + at.x).sin()) * 0.4;
        root.grow(branch, at, 0.0);
    }
    if forks == 0 {
        root.params_mut(branch).wetness = (at.x * 1.7).sin() * 0.8 + 0.3;
        return root.pulse(branch, 0.0, 1.0 + at.x.abs() * 3.0);
    }
    let side = root.fork(branch);
    grow(root, side, at, heading + 0.55, forks - 1);
    grow(root, branch, at, heading - 0.4, forks - 1);
}

fn scene() -> Result<[(Trail, Style); 3], jam_trail::WgslError> {
    let (mut root, mut spiral, mut wave) = (Trail::new(), Trail::new(), Trail::new());
    grow(&mut root, Branch::MAIN, vec2(-12.0, -19.0), 1.5, 3);
    for t in (0..300).map(|step| step as f32 / 300.0) {
        spiral.push(
            vec2(18.0 + 8.0 * t, -8.0) + Vec2::from_angle(t * 16.0) * 7.0 * t,
            t,
        );
        wave.push(vec2(10.0 + 20.0 * t, 10.0 + 4.0 * (t * 12.0).sin()), t);
    }
    let beads = Width::wgsl(
        2.0,
        "fn width(point: TrailPoint) -> f32 { return 1.4 + 0.6 * sin(point.distance * 0.4); }",
    )?;
    let stripes = "fn material(point: TrailPoint) -> vec4f {
        let stripe = smoothstep(-0.2, 0.2, sin(point.distance * 3.0 + point.across * 1.5));
        return vec4f(mix(point.color.rgb, vec3f(1.0), stripe), point.coverage);
    }";
    let living = Style::new()
        .width(Width::botanical(0.46, 5.0))
        .material(Material::hydration(18.0))
        .at_time(0.5);
    Ok([
        (root, living.color(Color::hex(0xf1dbb0))),
        (
            spiral,
            Style::new()
                .width(Width::ribbon(0.6))
                .material(Material::glow())
                .color(Color::SKY)
                .at_time(1.0)
                .fade_over(1.0),
        ),
        (
            wave,
            Style::new()
                .width(beads)
                .material(Material::wgsl(0.0, stripes)?)
                .color(Color::ROSE),
        ),
    ])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let texture = |format, usage| {
        let (size, dimension, view_formats) = (SIZE, wgpu::TextureDimension::D2, &[][..]);
        let (label, mip_level_count, sample_count, texture_binding_view_dimension) =
            (None, 1, 1, None);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | usage;
        device.create_texture(&wgpu::TextureDescriptor {
            label,
            size,
            mip_level_count,
            sample_count,
            dimension,
            format,
            usage,
            view_formats,
            texture_binding_view_dimension,
        })
    };
    let target = texture(
        wgpu::TextureFormat::Rgba8Unorm,
        wgpu::TextureUsages::COPY_SRC,
    );
    let depth = texture(TrailRenderer::DEPTH_FORMAT, wgpu::TextureUsages::empty());

    // Each frame: add, upload, draw.
    let mut renderer = TrailRenderer::new(&device, target.format());
    let view = TrailView::new(Vec2::ZERO, 20.0, vec2(1280.0, 720.0));
    let batches = scene()?.map(|(trail, style)| renderer.add(&trail, &style, view));
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.upload(&queue, &mut encoder);
    let soil = wgpu::LoadOp::Clear(wgpu::Color {
        r: 0.23,
        g: 0.13,
        b: 0.14,
        a: 1.0,
    });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: soil,
                store: wgpu::StoreOp::Store,
            },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(Default::default()),
            stencil_ops: Some(Default::default()),
        }),
        ..Default::default()
    });
    batches
        .iter()
        .for_each(|batch| renderer.draw(&mut pass, batch));
    drop(pass);

    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 1280 * 720 * 4,
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(1280 * 4),
        ..Default::default()
    };
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout,
        },
        SIZE,
    );
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let path = std::env::args().nth(1).unwrap_or("trails.png".into());
    let mut png = png::Encoder::new(std::fs::File::create(&path)?, SIZE.width, SIZE.height);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?
        .write_image_data(&buffer.get_mapped_range(..)?)?;
    println!("{path}: {:?}", renderer.stats());
    Ok(())
}
