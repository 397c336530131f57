//! Trails on bare wgpu, with no other part of the engine: a root system, a glow and a stroke in its
//! own WGSL. `draw_frame` shows all that the renderer needs.
//!
//! `cargo run -p jam-trail --example bare_wgpu -- trails.png`

use jam_trail::glam::{Vec2, vec2};
use jam_trail::{
    Branch, Color, Material, Style, Trail, TrailRenderer, TrailView, WgslError, Width, wgpu,
};
use std::error::Error;

/// The image's size. A row of it is a multiple of 256 bytes, as wgpu needs to read it back.
const SIZE: wgpu::Extent3d = wgpu::Extent3d {
    width: 1280,
    height: 720,
    depth_or_array_layers: 1,
};
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const PIXELS_PER_UNIT: f32 = 20.0;
const SOIL: wgpu::Color = wgpu::Color {
    r: 0.23,
    g: 0.13,
    b: 0.14,
    a: 1.0,
};

/// A width that swells and narrows along the trail.
const BEADS: &str = "
fn width(point: TrailPoint) -> f32 {
    return 1.4 + 0.6 * sin(point.distance * 0.4);
}";

/// A material of slanted white stripes.
const STRIPES: &str = "
fn material(point: TrailPoint) -> vec4f {
    let stripe = smoothstep(-0.2, 0.2, sin(point.distance * 3.0 + point.across * 1.5));
    return vec4f(mix(point.color.rgb, vec3f(1.0), stripe), point.coverage);
}";

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let scene = [root_system(), glowing_spiral(), striped_wave()?];
    let mut renderer = TrailRenderer::new(&device, FORMAT);
    let image = draw_frame(&device, &queue, &mut renderer, &scene);

    let path = std::env::args().nth(1).unwrap_or("trails.png".into());
    save_png(&device, &queue, &image, &path)?;
    println!("{path}: {:?}", renderer.stats());
    Ok(())
}

/// A root that forks three times, into eight tips.
fn root_system() -> (Trail, Style) {
    let mut root = Trail::new();
    grow(&mut root, Branch::MAIN, vec2(-12.0, -19.0), 1.5, 3);
    let style = Style::new()
        .width(Width::botanical(0.46, 5.0))
        .material(Material::hydration(18.0))
        .color(Color::hex(0xf1dbb0))
        .at_time(0.5);
    (root, style)
}

/// Grows `branch` a winding way on from `at`, and then forks it if any `forks` are left.
fn grow(root: &mut Trail, branch: Branch, mut at: Vec2, heading: f32, forks: u32) {
    for step in 0..18 + forks {
        let wobble = 0.4 * (step as f32 * 0.3 + at.x).sin();
        at += Vec2::from_angle(heading + wobble) * 0.4;
        root.grow(branch, at, 0.0);
    }
    if forks == 0 {
        // Give each tip a wetness and a pulse of its own.
        root.params_mut(branch).wetness = (at.x * 1.7).sin() * 0.8 + 0.3;
        root.pulse(branch, 0.0, 1.0 + at.x.abs() * 3.0);
        return;
    }
    let side = root.fork(branch);
    grow(root, side, at, heading + 0.55, forks - 1);
    grow(root, branch, at, heading - 0.4, forks - 1);
}

/// A ribbon of light that fades towards its old end.
fn glowing_spiral() -> (Trail, Style) {
    let spiral = trace(|t| vec2(18.0 + 8.0 * t, -8.0) + Vec2::from_angle(t * 16.0) * 7.0 * t);
    let style = Style::new()
        .width(Width::ribbon(0.6))
        .material(Material::glow())
        .color(Color::SKY)
        .at_time(1.0)
        .fade_over(1.0);
    (spiral, style)
}

/// A stroke whose width and material are both our own WGSL.
fn striped_wave() -> Result<(Trail, Style), WgslError> {
    let wave = trace(|t| vec2(10.0 + 20.0 * t, 10.0 + 4.0 * (t * 12.0).sin()));
    let style = Style::new()
        .width(Width::wgsl(2.0, BEADS)?)
        .material(Material::wgsl(0.0, STRIPES)?)
        .color(Color::ROSE);
    Ok((wave, style))
}

/// A trail that follows `curve` as the time goes from 0 to 1.
fn trace(curve: impl Fn(f32) -> Vec2) -> Trail {
    let mut trail = Trail::new();
    for step in 0..300 {
        let time = step as f32 / 300.0;
        trail.push(curve(time), time);
    }
    trail
}

/// Draws `scene` on a new texture.
fn draw_frame(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    renderer: &mut TrailRenderer,
    scene: &[(Trail, Style)],
) -> wgpu::Texture {
    // 1. Add each trail.
    let size = vec2(SIZE.width as f32, SIZE.height as f32);
    let view = TrailView::new(Vec2::ZERO, PIXELS_PER_UNIT, size);
    let mut batches = Vec::new();
    for (trail, style) in scene {
        batches.push(renderer.add(trail, style, view));
    }

    // 2. Upload once.
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.upload(queue, &mut encoder);

    // 3. Draw the batches, in a pass whose depth and stencil are cleared to 0, the default.
    let image = create_attachment(device, FORMAT, wgpu::TextureUsages::COPY_SRC);
    let depth = create_attachment(
        device,
        TrailRenderer::DEPTH_FORMAT,
        wgpu::TextureUsages::empty(),
    );
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &image.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(SOIL),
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
    for batch in &batches {
        renderer.draw(&mut pass, batch);
    }
    drop(pass);

    queue.submit([encoder.finish()]);
    image
}

/// A texture of the image's size that a render pass can draw on.
fn create_attachment(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    other_usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | other_usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// Reads `image` back from the GPU, and writes it to a file.
fn save_png(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: &wgpu::Texture,
    path: &str,
) -> Result<(), Box<dyn Error>> {
    let bytes_per_row = SIZE.width * 4;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(bytes_per_row * SIZE.height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let destination = wgpu::TexelCopyBufferInfo {
        buffer: &buffer,
        layout: wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes_per_row),
            ..Default::default()
        },
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(image.as_image_copy(), destination, SIZE);
    queue.submit([encoder.finish()]);

    // If mapping fails, `get_mapped_range` reports it.
    buffer.map_async(wgpu::MapMode::Read, .., |_result| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.get_mapped_range(..)?;

    let mut png = png::Encoder::new(std::fs::File::create(path)?, SIZE.width, SIZE.height);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&pixels)?;
    Ok(())
}
