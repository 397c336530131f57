//! What a sprite, shape or layer can have besides its colour: a game's shader, a flash, an outline
//! and a mask. `shaded.wgsl` draws all of these.

use super::Canvas;
use super::brush::Brush;
use super::fill::{Fill, Image, Inputs, Program, Stock, Target};
use super::mesh::{Quad, Texel, premultiplied};
use crate::atlas::{TEXEL, WHITE_UV};
use crate::{Color, Rect};
use glam::{Mat2, Vec2, vec2};
use jam_clock::Seconds;

/// The length of `Pixel::numbers` in `pixel.wgsl`.
const MAX_NUMBERS: usize = 8;
/// An outline is sampled on rings about this many pixels apart, so that it finds thin parts too.
const OUTLINE_RING_SPACING: f32 = 3.0;
const MAX_OUTLINE_RINGS: f32 = 4.0;

/// A game's shader, and the numbers that it is given.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShaderCall {
    /// Its index in the art.
    index: usize,
    numbers: [f32; MAX_NUMBERS],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Outline {
    /// In pixels.
    pub width: f32,
    pub color: Color,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mask {
    pub target: Target,
    /// In pixels.
    pub area: Rect,
    pub mode: MaskMode,
}

/// The numbers are those of `shaded.wgsl`, where 0 is no mask.
#[derive(Clone, Copy, Debug)]
pub(super) enum MaskMode {
    KeepInside = 1,
    KeepOutside = 2,
}

/// What lies beyond an image's edge. The numbers are those of `shaded.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Beyond {
    /// It fades to nothing over one texel.
    SmoothEdge = 0,
    /// Nothing.
    HardEdge = 1,
    /// Its last texel, over and over.
    Repeat = 2,
}

impl Beyond {
    pub fn nothing(has_hard_edge: bool) -> Self {
        if has_hard_edge {
            Self::HardEdge
        } else {
            Self::SmoothEdge
        }
    }
}

/// What a builder has been asked for. The canvas holds it, so that a plain sprite stays small.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shading {
    pub shader: Option<ShaderCall>,
    /// Its alpha is how much of it shows.
    pub flash: Option<Color>,
    pub outline: Option<Outline>,
    pub mask: Option<Mask>,
}

impl Shading {
    /// In pixels, and 0 if it has none.
    pub fn outline_width(&self) -> f32 {
        self.outline.map_or(0.0, |outline| outline.width)
    }
}

/// What is shaded.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    /// Where the image lies on the surface.
    pub quad: Quad,
    pub image: Image,
    /// Where it lies in its texture.
    pub uv: Rect,
    pub beyond: Beyond,
    /// Whether the image is read without filtering.
    pub pixelated: bool,
    pub additive: bool,
}

/// What `jam_vertex` in `shaded.wgsl` reads. Each group of fields is one texel.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct ShadingRecord {
    /// A matrix from pixels to the subject's `uv`.
    to_uv: [f32; 4],

    corner: [f32; 2],
    size: [f32; 2],

    mask_corner: [f32; 2],
    mask_size: [f32; 2],

    target_size: [f32; 2],
    /// The point of the world at the target's top left.
    world_corner: [f32; 2],

    image_min: [f32; 2],
    image_max: [f32; 2],

    /// Two texels.
    numbers: [f32; MAX_NUMBERS],

    flash: [f32; 4],

    /// Premultiplied.
    outline_color: [f32; 4],

    /// In the subject's `uv`.
    outline_reach: [f32; 2],
    outline_rings: f32,
    beyond: f32,

    time: f32,
    beat: f32,
    bar: f32,
    beat_in_bar: f32,

    mask_mode: f32,
    additive: f32,
    reduced_motion: f32,
    pixelated: f32,

    pixel_length: f32,
    padding: [f32; 3],
}

/// How the triangles of something shaded are added.
#[derive(Clone, Copy)]
struct ShadedFill {
    fill: Fill,
    /// What each vertex has in place of a `uv`.
    record: Vec2,
}

/// Asking for shading.
impl Canvas {
    /// The shading of the builder that is open, to change.
    pub(super) fn shading(&mut self) -> &mut Shading {
        self.shading.get_or_insert_default()
    }

    /// Looks a shader up. An unknown name is reported.
    pub(super) fn call_shader<const N: usize>(
        &mut self,
        name: &str,
        given: [f32; N],
    ) -> Option<ShaderCall> {
        const { assert!(N <= MAX_NUMBERS, "a shader takes at most 8 numbers") };
        let mut numbers = [0.0; MAX_NUMBERS];
        numbers[..N].copy_from_slice(&given);
        match self.art.shaders.find(name) {
            Ok(index) => Some(ShaderCall { index, numbers }),
            Err(mistake) => {
                self.report_mistake(&mistake);
                None
            }
        }
    }

    pub(super) fn shade_with<const N: usize>(&mut self, name: &str, numbers: [f32; N]) {
        if let Some(call) = self.call_shader(name, numbers) {
            self.shading().shader = Some(call);
        }
    }

    /// Once the flash is over, this asks for nothing, so the thing is drawn as a plain one.
    pub(super) fn shade_with_flash(&mut self, start: Option<Seconds>, color: Color) {
        if let Some(color) = self.flash_color(start, color) {
            self.shading().flash = Some(color);
        }
    }

    /// `width` is under the current camera.
    pub(super) fn shade_with_outline(&mut self, width: f32, color: Color) {
        let width = self.viewport.length_to_pixels(width);
        if width > 0.0 && color.a > 0.0 {
            self.shading().outline = Some(Outline { width, color });
        }
    }
}

/// Drawing with shading.
impl Canvas {
    /// Adds the quad of a shaded sprite or layer.
    pub(super) fn add_shaded(&mut self, subject: Subject, shading: &Shading, color: Color) {
        let mut margin = shading.outline_width();
        let size = side_lengths(subject.quad);
        if subject.beyond == Beyond::SmoothEdge {
            margin += self.half_texel_in_pixels(subject, size);
        }
        let quad = subject.quad.grown(margin / size);
        if let Some(ShadedFill { fill, record }) = self.record_shading(subject, shading) {
            // The shader itself makes it additive, since it needs the alpha first.
            let color = premultiplied(color, false);
            let uv = Rect::new(record, record);
            self.mesh.add_quad(fill, quad, uv, color);
        }
    }

    /// `plain`, with the shading that has been asked for, if any. The shape covers `bounds` before
    /// it is turned by `angle`.
    #[inline]
    pub(super) fn shaded_brush(&mut self, plain: Brush, bounds: Rect, angle: f32) -> Brush {
        if self.shading.is_none() {
            return plain;
        }
        let shading = self.shading.take().unwrap_or_default();
        let subject = Subject {
            quad: Quad::turned(bounds.center(), bounds.size(), angle),
            image: Image::Page(0),
            uv: Rect::centered(WHITE_UV, Vec2::splat(TEXEL)),
            beyond: Beyond::Repeat,
            pixelated: false,
            additive: plain.additive,
        };
        match self.record_shading(subject, &shading) {
            Some(ShadedFill { fill, record }) => Brush {
                fill,
                uv: record,
                additive: false,
                ..plain
            },
            None => plain,
        }
    }

    /// How far a smooth edge reaches beyond a subject of `size` pixels.
    fn half_texel_in_pixels(&self, subject: Subject, size: Vec2) -> f32 {
        let texels = match subject.image {
            Image::Page(_) => subject.uv.size() / TEXEL,
            Image::Target(target) => self.mesh.passes[target].size.as_vec2(),
        };
        (size / texels).max_element() / 2.0
    }

    /// Stores all that `shaded.wgsl` needs to know of one subject.
    fn record_shading(&mut self, subject: Subject, shading: &Shading) -> Option<ShadedFill> {
        let record = self.shading_record(subject, shading);
        let record = self.add_record(bytemuck::cast_slice(&[record]))?;
        let program = match shading.shader {
            Some(call) => Program::Game(call.index),
            None => Program::Stock(Stock::Shaded),
        };
        let fill = Fill::Custom(Inputs {
            program,
            image: subject.image,
            pixelated: subject.pixelated,
            second: shading.mask.map(|mask| mask.target),
            third: None,
        });
        Some(ShadedFill { fill, record })
    }

    /// See [`Mesh::add_record`](super::mesh::Mesh::add_record). A full frame is reported.
    pub(super) fn add_record(&mut self, record: &[Texel]) -> Option<Vec2> {
        let added = self.mesh.add_record(record);
        if added.is_none() {
            self.report_mistake(
                "this frame has over 300,000 lights and things with a shader, a flash or an \
                 outline. The rest are left out.",
            );
        }
        added
    }

    fn shading_record(&self, subject: Subject, shading: &Shading) -> ShadingRecord {
        let quad = subject.quad;
        let size = side_lengths(quad);
        let mask_area = shading.mask.map_or(self.whole_surface(), |mask| mask.area);
        let flash = shading.flash.unwrap_or(Color::TRANSPARENT);
        let Outline { width, color } = shading.outline.unwrap_or(Outline {
            width: 0.0,
            color: Color::TRANSPARENT,
        });
        let from_uv = Mat2::from_cols(quad.across, quad.down);
        // A line along an axis has no area, and then has the `uv` (0, 0) all over.
        let to_uv = from_uv.try_inverse().unwrap_or(Mat2::ZERO);
        ShadingRecord {
            to_uv: to_uv.to_cols_array(),
            corner: quad.corner.into(),
            size: (size * self.pixel_length()).into(),
            mask_corner: mask_area.min.into(),
            mask_size: mask_area.size().into(),
            target_size: self.viewport.pixels.into(),
            world_corner: self.visible().min.into(),
            image_min: subject.uv.min.into(),
            image_max: subject.uv.max.into(),
            numbers: shading.shader.map(|call| call.numbers).unwrap_or_default(),
            flash: [flash.r, flash.g, flash.b, flash.a.min(1.0)],
            outline_color: [color.r, color.g, color.b, 1.0].map(|channel| channel * color.a),
            outline_reach: (width / size).into(),
            outline_rings: (width / OUTLINE_RING_SPACING).ceil().min(MAX_OUTLINE_RINGS),
            beyond: f32::from(subject.beyond as u8),
            time: self.time.to_f32(),
            beat: self.beat.to_f32(),
            bar: self.bar as f32,
            beat_in_bar: self.beat_in_bar.to_f32(),
            mask_mode: shading.mask.map_or(0.0, |mask| f32::from(mask.mode as u8)),
            additive: subject.additive.into(),
            reduced_motion: self.reduced_motion.into(),
            pixelated: subject.pixelated.into(),
            pixel_length: self.pixel_length(),
            padding: [0.0; 3],
        }
    }
}

/// A quad's width and height, in pixels.
fn side_lengths(quad: Quad) -> Vec2 {
    vec2(quad.across.length(), quad.down.length())
}
