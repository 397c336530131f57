//! Putting a style's shader together from its parts, and checking the user's own parts.

use super::check;
use crate::material::{Halo, Shading};
use crate::{Material, Style, Width};
use std::sync::Arc;

/// Takes the place of `widths.wgsl` when the user has written `fn width`. `numbers.x` is the
/// greatest width, which culling relies on.
const CALL_USER_WIDTH: &str = "fn width_of(point: TrailPoint, curve: u32, numbers: vec4f) -> f32 \
    { return min(width(point), numbers.x); }";

/// An error in a width's or a material's WGSL. Its text quotes the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WgslError(String);

impl Width {
    /// Your own WGSL, which defines `fn width(point: TrailPoint) -> f32`. Results are cut off at
    /// `widest`.
    ///
    /// It is evaluated at points at most 40 pixels apart. Checking takes milliseconds, so make it
    /// once.
    #[doc = concat!("```wgsl\n", include_str!("../shaders/point.wgsl"), "```")]
    pub fn wgsl(widest: f32, source: &str) -> Result<Self, WgslError> {
        let width = Self {
            wgsl: Some(source.into()),
            ..Self::constant(widest)
        };
        ShaderKey::new(&Style::new().width(width.clone())).check()?;
        Ok(width)
    }
}

impl Material {
    /// Your own WGSL, which defines `fn material(point: TrailPoint) -> vec4f`. It returns an sRGB
    /// colour with straight alpha, usually multiplied by `point.coverage`. See [`Width::wgsl`] for
    /// `TrailPoint`.
    ///
    /// It may paint up to `halo` radii beyond the edge. Checking takes milliseconds, so make it
    /// once.
    pub fn wgsl(halo: f32, source: &str) -> Result<Self, WgslError> {
        let shading = Shading::Wgsl(source.into());
        let material = Self::new(shading, 1.0, Halo::radii(halo.max(0.0)));
        ShaderKey::new(&Style::new().material(material.clone())).check()?;
        Ok(material)
    }
}

/// The parts of a style that are code. The rest are numbers, and need no shader of their own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ShaderKey {
    /// The user's `fn width`, if there is one.
    user_width: Option<Arc<str>>,
    shading: Shading,
}

/// The constants that a shader is compiled with.
#[derive(Clone, Copy, Default)]
pub(super) struct ShaderOptions {
    /// `SRGB_TARGET`: the target encodes what is written to it, so colours must be made linear.
    pub srgb_target: bool,
    /// `FINE`: the shader is for thin spans, so the material leaves out its details.
    pub thin: bool,
}

impl ShaderKey {
    pub fn new(style: &Style) -> Self {
        Self {
            user_width: style.width.wgsl.clone(),
            shading: style.material.shading.clone(),
        }
    }

    /// Whether the material has a cheaper form for thin spans.
    pub fn has_thin_variant(&self) -> bool {
        matches!(self.shading, Shading::Hydration | Shading::Bark)
    }

    /// The whole shader.
    pub fn source(&self, options: ShaderOptions) -> String {
        let material = match &self.shading {
            Shading::Flat => include_str!("../shaders/flat.wgsl"),
            Shading::Gradient => include_str!("../shaders/gradient.wgsl"),
            Shading::Glow => include_str!("../shaders/glow.wgsl"),
            Shading::Hydration => include_str!("../shaders/hydration.wgsl"),
            Shading::Bark => include_str!("../shaders/bark.wgsl"),
            Shading::Wgsl(source) => source,
        };
        let constants = format!(
            "const SRGB_TARGET = {};\nconst FINE = {};\nconst ADDITIVE = {};",
            options.srgb_target,
            options.thin,
            self.shading == Shading::Glow
        );

        // The user's code comes first, so that errors have its own line numbers.
        let mut parts = match &self.user_width {
            Some(width) => vec![width, material, CALL_USER_WIDTH],
            None => vec![material, include_str!("../shaders/widths.wgsl")],
        };
        parts.push(&constants);
        parts.push(include_str!("../shaders/point.wgsl"));
        parts.push(include_str!("../shaders/trail.wgsl"));
        parts.join("\n")
    }

    /// Parses and validates the shader, which needs no GPU.
    fn check(&self) -> Result<(), WgslError> {
        let source = self.source(ShaderOptions::default());
        let module = check::validate(&source).map_err(|fault| WgslError(fault.report))?;

        // The data texture is the only binding that the renderer provides.
        if check::bindings(&module).len() != 1 {
            let message = "a trail's WGSL cannot have bindings of its own. \
                           Use `point.custom` and the palette.";
            return Err(WgslError(message.into()));
        }
        Ok(())
    }
}
