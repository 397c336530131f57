//! Putting a style's WGSL together, checking it, and compiling it.

use super::TrailRenderer;
use crate::material::Shading;
use crate::{Material, Style, Width};
use std::sync::Arc;
use wgpu::naga;
use wgpu::{CompareFunction, StencilOperation};

/// A fault in a width's or a material's WGSL. Its text quotes the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WgslError(String);

impl Width {
    /// Your own WGSL, which defines `fn width(point: TrailPoint) -> f32`. Results are cut off at `widest`.
    ///
    /// It is evaluated at points at most 40 pixels apart. Checking takes milliseconds, so make it once.
    #[doc = concat!("```wgsl\n", include_str!("../shaders/point.wgsl"), "```")]
    pub fn wgsl(widest: f32, source: &str) -> Result<Self, WgslError> {
        let width = Self {
            wgsl: Some(source.into()),
            ..Self::constant(widest)
        };
        check(&Recipe {
            width: width.wgsl.clone(),
            shading: Shading::Flat,
            translucent: false,
        })
        .map(|()| width)
    }
}

impl Material {
    /// Your own WGSL, which defines `fn material(point: TrailPoint) -> vec4f`. It returns an sRGB colour with straight
    /// alpha, usually multiplied by `point.coverage`. See [`Width::wgsl`] for `TrailPoint`.
    ///
    /// It may paint up to `halo` radii beyond the edge. Checking takes milliseconds, so make it once.
    pub fn wgsl(halo: f32, source: &str) -> Result<Self, WgslError> {
        let material = Self::new(Shading::Wgsl(source.into()), 1.0, [halo.max(0.0), 0.0]);
        check(&Recipe {
            width: None,
            shading: material.shading.clone(),
            translucent: false,
        })
        .map(|()| material)
    }
}

/// All that decides which pipelines draw a trail.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    width: Option<Arc<str>>,
    shading: Shading,
    translucent: bool,
}

/// In pixels: a span thinner than this has no room for a material's details. Leaving them out makes it far cheaper.
pub(super) const FINE: f32 = 3.0;

impl Recipe {
    pub fn new(style: &Style, translucent: bool) -> Self {
        Self {
            width: style.width.wgsl.clone(),
            shading: style.material.shading.clone(),
            translucent,
        }
    }

    /// Whether it has a second pipeline, for fine spans.
    pub fn has_details(&self) -> bool {
        !self.translucent && matches!(self.shading, Shading::Hydration | Shading::Bark)
    }

    /// The user's code comes first, so that errors have its own line numbers.
    fn source(&self, srgb: bool, fine: bool) -> String {
        let material = match &self.shading {
            Shading::Flat => include_str!("../shaders/flat.wgsl"),
            Shading::Gradient => include_str!("../shaders/gradient.wgsl"),
            Shading::Glow => include_str!("../shaders/glow.wgsl"),
            Shading::Hydration => include_str!("../shaders/hydration.wgsl"),
            Shading::Bark => include_str!("../shaders/bark.wgsl"),
            Shading::Wgsl(source) => source,
        };
        let call = "fn width_of(point: TrailPoint, curve: u32, numbers: vec4f) -> f32 { return min(width(point), numbers.x); }";
        let constants = format!(
            "const SRGB_TARGET = {srgb};\nconst FINE = {fine};\nconst ADDITIVE = {};",
            self.shading == Shading::Glow
        );
        let [first, second, third] = match &self.width {
            Some(source) => [source, material, call],
            None => [material, include_str!("../shaders/widths.wgsl"), ""],
        };
        [
            first,
            second,
            third,
            &constants,
            include_str!("../shaders/point.wgsl"),
            include_str!("../shaders/trail.wgsl"),
        ]
        .join("\n")
    }

    /// The pipelines to draw with, in turn.
    pub fn compile(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::PipelineLayout,
        format: wgpu::TextureFormat,
        fine: bool,
    ) -> Vec<wgpu::RenderPipeline> {
        let srgb = matches!(
            format,
            wgpu::TextureFormat::Rgba8UnormSrgb | wgpu::TextureFormat::Bgra8UnormSrgb
        );
        let source = wgpu::ShaderSource::Wgsl(self.source(srgb, fine).into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("trail"),
            source,
        });
        let passes: &[_] = if self.translucent {
            &[
                (
                    "rank",
                    CompareFunction::GreaterEqual,
                    CompareFunction::Always,
                    StencilOperation::Replace,
                ),
                (
                    "translucent",
                    CompareFunction::GreaterEqual,
                    CompareFunction::Equal,
                    StencilOperation::Zero,
                ),
            ]
        } else {
            &[(
                "opaque",
                CompareFunction::Always,
                CompareFunction::Always,
                StencilOperation::Keep,
            )]
        };
        let pipeline = |&(entry_point, depth, compare, pass_op): &(&str, _, _, _)| {
            let face = wgpu::StencilFaceState {
                compare,
                pass_op,
                ..wgpu::StencilFaceState::IGNORE
            };
            let mask = if self.translucent { 1 } else { 0 };
            let chunks = wgpu::VertexBufferLayout {
                array_stride: 4,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Uint32],
            };
            let write_mask = if entry_point == "rank" {
                wgpu::ColorWrites::empty()
            } else {
                wgpu::ColorWrites::ALL
            };
            let target = wgpu::ColorTargetState {
                format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask,
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("trail"),
                layout: Some(layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[Some(chunks)],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    targets: &[Some(target)],
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: TrailRenderer::DEPTH_FORMAT,
                    depth_write_enabled: Some(entry_point == "rank"),
                    depth_compare: Some(depth),
                    stencil: wgpu::StencilState {
                        front: face,
                        back: face,
                        read_mask: mask,
                        write_mask: mask,
                    },
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        passes.iter().map(pipeline).collect()
    }
}

fn check(recipe: &Recipe) -> Result<(), WgslError> {
    let source = recipe.source(false, false);
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| WgslError(error.emit_to_string(&source)))?;
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::empty(),
    );
    validator
        .validate(&module)
        .map_err(|error| WgslError(error.emit_to_string(&source)))?;
    match module
        .global_variables
        .iter()
        .filter(|(_, variable)| variable.binding.is_some())
        .count()
    {
        1 => Ok(()),
        _ => Err(WgslError(
            "a trail's WGSL cannot have bindings of its own. Use `point.custom` and the palette."
                .into(),
        )),
    }
}
