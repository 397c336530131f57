//! Turning a frame's runs into render passes.

use super::data_texture::DataTexture;
use super::pipelines::{Pipelines, is_plain};
use super::targets::Targets;
use crate::Canvas;
use crate::canvas::{Image, Inputs, Program, Run, Stock};
use glam::UVec2;

const VERTICES_PER_QUAD: u32 = 6;

/// A frame whose data has been uploaded.
pub(super) struct UploadedFrame<'a> {
    pub canvas: &'a Canvas,
    pub pipelines: &'a Pipelines,
    pub targets: &'a Targets,
    pub vertices: &'a wgpu::Buffer,
    pub indices: &'a wgpu::Buffer,
    pub quads: &'a DataTexture,
    pub records: &'a DataTexture,
}

impl UploadedFrame<'_> {
    /// Draws the offscreen passes, and then the frame itself on `target`.
    pub fn encode(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        let mesh = &self.canvas.mesh;
        for (index, offscreen) in mesh.passes.iter().enumerate() {
            let view = &self.targets.color(index).view;
            let mut pass = self.begin_pass(encoder, view, offscreen.size, offscreen.background);
            self.draw(&mut pass, &mesh.offscreen_runs[offscreen.runs.clone()]);
        }
        let background = self.canvas.clear_color();
        let mut pass = self.begin_pass(encoder, target, self.canvas.pixels(), background);
        self.draw(&mut pass, &mesh.runs);
    }

    fn draw(&self, pass: &mut wgpu::RenderPass, runs: &[Run]) {
        for run in runs {
            match run {
                // Trails bind buffers of their own, so each run of triangles binds ours again.
                Run::Triangles { fill, index_range } => {
                    self.bind(pass, fill.inputs(), self.records);
                    pass.set_vertex_buffer(0, self.vertices.slice(..));
                    pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(index_range.clone(), 0, 0..1);
                }
                Run::Quads { fill, range } => {
                    let inputs = Inputs {
                        program: Program::Stock(Stock::Quads),
                        ..fill.inputs()
                    };
                    self.bind(pass, inputs, self.quads);
                    let vertices = range.start * VERTICES_PER_QUAD..range.end * VERTICES_PER_QUAD;
                    pass.draw(vertices, 0..1);
                }
                Run::Trails(batch) => self.canvas.trails.draw(pass, batch),
                Run::Clip { corner, size } => {
                    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
                }
            }
        }
    }

    /// Sets the pipeline and the bind groups.
    fn bind(&self, pass: &mut wgpu::RenderPass, inputs: Inputs, data: &DataTexture) {
        pass.set_pipeline(self.pipelines.get(inputs.program));
        pass.set_bind_group(0, self.image(inputs.image, inputs.pixelated), &[]);
        if is_plain(inputs.program) {
            return;
        }
        // The layout asks for a texture even where the program reads none. llvmpipe compiles a
        // shader again for each kind of texture, so the stand-in is of the kind that is there already.
        let second = inputs.second.map_or(inputs.image, Image::Target);
        let third = inputs.third.map_or(inputs.image, Image::Target);
        pass.set_bind_group(1, data.bind_group(), &[]);
        pass.set_bind_group(2, self.image(second, false), &[]);
        pass.set_bind_group(3, self.image(third, false), &[]);
    }

    fn image(&self, image: Image, pixelated: bool) -> &wgpu::BindGroup {
        match image {
            Image::Page(page) => self.canvas.atlas.bind_group(page, pixelated),
            Image::Target(index) => self.targets.color(index).bind_group(pixelated),
        }
    }

    /// Starts a render pass that clears `target` to `background`, and the depth and stencil to 0.
    fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        size: UVec2,
        background: [u8; 4],
    ) -> wgpu::RenderPass<'e> {
        let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: self.targets.depth(size),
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
}
