//! Effects on the whole frame. `effects.wgsl` draws them.

use super::Canvas;
use super::fill::{Fill, Image, Inputs, Stock, Target};
use super::layer::WHOLE_UV;
use super::mesh::{Quad, Texel};
use super::shading::{Beyond, ShaderCall, Shading, Subject};
use crate::{Color, Rect};
use glam::{UVec2, Vec2};
use jam_clock::Seconds;

/// The shorter side of the light map and of the bloom, in pixels. Both are smooth, so they need no
/// more, and then cost the same on any screen.
const SMALL_MAP_SIDE: f32 = 180.0;
const DEFAULT_BLOOM_THRESHOLD: f32 = 0.7;
/// The shader divides by what lies above the threshold.
const MAX_BLOOM_THRESHOLD: f32 = 0.99;
/// A blur spreads light thinly. This makes a strength of 1 a full glow.
const BLOOM_GAIN: f32 = 1.5;
/// About this many scanlines fill the screen's shorter side, as on an old television.
const SCANLINES: f32 = 240.0;
/// How many texels `vertex` in `effects.wgsl` reads.
const RECORD_TEXELS: usize = 5;

/// The settings of the engine's own effects.
#[derive(Clone, Copy, Debug, PartialEq)]
struct StockEffects {
    ambient: Option<Color>,
    bloom: f32,
    saturation: f32,
    contrast: f32,
    /// What black becomes.
    shadows: Color,
    /// What white becomes.
    highlights: Color,
    vignette: f32,
    flash: Option<Color>,
    scanlines: f32,
}

impl StockEffects {
    const NONE: Self = Self {
        ambient: None,
        bloom: 0.0,
        saturation: 1.0,
        contrast: 1.0,
        shadows: Color::BLACK,
        highlights: Color::WHITE,
        vignette: 0.0,
        flash: None,
        scanlines: 0.0,
    };
}

/// Effects about to be applied. See [`Canvas::effects`].
///
/// They apply in the order in which they are listed here, whatever the order of the calls. A number
/// that is not finite leaves its effect off.
#[derive(Debug)]
pub struct Effects<'a> {
    canvas: &'a mut Canvas,
    stock: StockEffects,
    bloom_threshold: f32,
    shader: Option<ShaderCall>,
}

impl Canvas {
    /// Changes all that has been drawn so far: `canvas.effects().bloom(0.8).vignette(0.5);`. What is
    /// drawn afterwards, such as the score, lies on top and is not changed.
    ///
    /// Each call fills every pixel once more, so chain the effects in one call where you can. In a
    /// [layer](Self::layer) or a [clip](Self::clipped), it changes only that.
    #[doc(alias("post_processing", "postprocess", "filter"))]
    pub fn effects(&mut self) -> Effects<'_> {
        Effects {
            canvas: self,
            stock: StockEffects::NONE,
            bloom_threshold: DEFAULT_BLOOM_THRESHOLD,
            shader: None,
        }
    }
}

/// `value` if it is finite, and otherwise `fallback`.
fn finite_or(value: f32, fallback: f32) -> f32 {
    if value.is_finite() { value } else { fallback }
}

/// The same for a colour.
fn finite_color_or(color: Color, fallback: Color) -> Color {
    let is_finite = (color.r + color.g + color.b).is_finite();
    if is_finite { color } else { fallback }
}

impl Effects<'_> {
    /// Lights the scene with `ambient` all over, and with each [light](Canvas::light) that has been
    /// added. White leaves the colours as they are, and black leaves only what the lights reach.
    #[doc(alias("ambient", "lighting"))]
    pub fn lights(mut self, ambient: Color) -> Self {
        self.stock.ambient = Some(finite_color_or(ambient, Color::WHITE));
        self
    }

    /// Makes bright things glow. A strength of 0.3 is gentle, and 1 is strong.
    #[doc(alias = "glow")]
    pub fn bloom(mut self, strength: f32) -> Self {
        self.stock.bloom = finite_or(strength, 0.0).max(0.0);
        self
    }

    /// Sets how bright a colour's brightest channel must be to bloom, from 0 to 1; 0.7 by default.
    pub fn bloom_threshold(mut self, threshold: f32) -> Self {
        let threshold = finite_or(threshold, DEFAULT_BLOOM_THRESHOLD);
        self.bloom_threshold = threshold.clamp(0.0, MAX_BLOOM_THRESHOLD);
        self
    }

    /// Darkens towards the corners. With a strength of 1 they are black.
    pub fn vignette(mut self, strength: f32) -> Self {
        self.stock.vignette = finite_or(strength, 0.0).clamp(0.0, 1.0);
        self
    }

    /// 0 is grey, 1 changes nothing, and more is more vivid.
    #[doc(alias("greyscale", "grayscale"))]
    pub fn saturation(mut self, saturation: f32) -> Self {
        self.stock.saturation = finite_or(saturation, 1.0);
        self
    }

    /// 0 is mid-grey all over, 1 changes nothing, and more is harder.
    pub fn contrast(mut self, contrast: f32) -> Self {
        self.stock.contrast = finite_or(contrast, 1.0);
        self
    }

    /// A colour grade: black becomes `shadows`, white becomes `highlights`, and the rest lies between.
    #[doc(alias("color_grade", "tint"))]
    pub fn grade(mut self, shadows: Color, highlights: Color) -> Self {
        self.stock.shadows = finite_color_or(shadows, Color::BLACK);
        self.stock.highlights = finite_color_or(highlights, Color::WHITE);
        self
    }

    /// Flashes the whole frame. See [`Sprite::flash`](crate::Sprite::flash).
    pub fn flash(mut self, start: impl Into<Option<Seconds>>, color: Color) -> Self {
        self.stock.flash = self.canvas.flash_color(start.into(), color);
        self
    }

    /// Darkens every few rows, as an old television does. With a strength of 1 they are black.
    ///
    /// After [`Canvas::end_pixel_art`] there is one line for each row of the art.
    #[doc(alias = "crt")]
    pub fn scanlines(mut self, strength: f32) -> Self {
        self.stock.scanlines = finite_or(strength, 0.0).clamp(0.0, 1.0);
        self
    }

    /// Runs one of the game's [shaders](crate::Sprite::shader) on every pixel. A second shader gets
    /// what the first has made, and starts the order afresh, as a new call of [`Canvas::effects`] does.
    pub fn shader<const N: usize>(mut self, name: &str, numbers: [f32; N]) -> Self {
        if self.shader.is_some() {
            self.apply();
        }
        self.shader = self.canvas.call_shader(name, numbers);
        self
    }

    /// Applies all that has been asked for so far, and forgets it.
    fn apply(&mut self) {
        let stock = std::mem::replace(&mut self.stock, StockEffects::NONE);
        if stock != StockEffects::NONE {
            let scene = self.canvas.take_scene();
            self.canvas.combine(scene, stock, self.bloom_threshold);
        }
        if let Some(shader) = self.shader.take() {
            let scene = self.canvas.take_scene();
            self.canvas.shade_scene(scene, shader);
        }
    }
}

impl Drop for Effects<'_> {
    fn drop(&mut self) {
        self.apply();
    }
}

impl Canvas {
    /// Moves what has been drawn to a texture, for an effect to draw again. What lies outside the
    /// clip is put back as it was.
    fn take_scene(&mut self) -> Target {
        let clip = self.surface.clip;
        let scene = self.take_drawn();
        if let Some(clip) = clip {
            let whole = self.whole_surface();
            for area in around(clip, whole) {
                self.set_clip(Some(area));
                self.add_plain_picture(scene, Quad::upright(whole), true, [u8::MAX; 4]);
            }
            self.set_clip(Some(clip));
        }
        scene
    }

    /// Draws `scene` with all the stock effects.
    fn combine(&mut self, scene: Target, stock: StockEffects, bloom_threshold: f32) {
        let light_map = stock.ambient.map(|ambient| self.draw_light_map(ambient));
        let bloom = (stock.bloom > 0.0).then(|| self.draw_bloom(scene, light_map, bloom_threshold));

        let with = |color: Color, fourth: f32| [color.r, color.g, color.b, fourth];
        let flash = stock.flash.unwrap_or(Color::TRANSPARENT);
        let numbers = [
            with(stock.shadows, stock.saturation),
            with(stock.highlights, stock.contrast),
            with(flash, flash.a.min(1.0)),
            [
                stock.bloom * BLOOM_GAIN,
                stock.vignette,
                stock.scanlines,
                0.0,
            ],
            self.scanline_grid(),
        ];
        let program = match (light_map, bloom) {
            (None, None) => Stock::Combine,
            (Some(_), None) => Stock::CombineLights,
            (None, Some(_)) => Stock::CombineBloom,
            (Some(_), Some(_)) => Stock::CombineBoth,
        };
        let inputs = Inputs {
            second: light_map,
            third: bloom,
            ..Inputs::reading(program, scene)
        };
        self.add_effect_quad(inputs, self.whole_surface(), &numbers);
    }

    /// The row at which a scanline starts, the rows in each, and the share of them that is bright.
    /// All are whole pixels, because anything else would make moiré.
    fn scanline_grid(&self) -> Texel {
        let mut first_row = 0.0;
        let mut rows = self.viewport.pixels.min_element() / SCANLINES;
        if let Some(upscale) = self.shown_pixel_art() {
            first_row = upscale.area().min.y;
            rows = upscale.scale();
        }
        let rows = rows.round().max(2.0);
        let dark_rows = (rows / 3.0).round();
        [first_row, rows, 1.0 - dark_rows / rows, 0.0]
    }

    /// Draws `scene` through a game's shader.
    fn shade_scene(&mut self, scene: Target, shader: ShaderCall) {
        let subject = Subject {
            quad: Quad::upright(self.whole_surface()),
            image: Image::Target(scene),
            uv: WHOLE_UV,
            beyond: Beyond::Repeat,
            pixelated: self.surface.snaps_to_pixels,
            additive: false,
        };
        let shading = Shading {
            shader: Some(shader),
            ..Shading::default()
        };
        self.add_shaded(subject, &shading, Color::WHITE);
    }

    /// The size of this surface's light map, and of its bloom's first level.
    pub(super) fn small_map_size(&self) -> UVec2 {
        let pixels = self.viewport.pixels;
        let shrink = (SMALL_MAP_SIDE / pixels.min_element()).min(1.0);
        (pixels * shrink).round().as_uvec2()
    }

    /// Fills `area` of the open pass with one of the programs of `effects.wgsl`.
    pub(super) fn add_effect_quad(&mut self, inputs: Inputs, area: Rect, numbers: &[Texel]) {
        let mut record = [[0.0; 4]; RECORD_TEXELS];
        record[..numbers.len()].copy_from_slice(numbers);
        if let Some(record) = self.add_record(&record) {
            let uv = Rect::new(record, record);
            let quad = Quad::upright(area);
            self.mesh.add_quad(Fill::Custom(inputs), quad, uv, [0; 4]);
        }
    }
}

/// The parts of `whole` that lie above, below, left and right of `hole`.
fn around(hole: Rect, whole: Rect) -> [Rect; 4] {
    [
        Rect::new(whole.min, Vec2::new(whole.max.x, hole.min.y)),
        Rect::new(Vec2::new(whole.min.x, hole.max.y), whole.max),
        Rect::new(hole.min, Vec2::new(whole.min.x, hole.max.y)),
        Rect::new(hole.max, Vec2::new(whole.max.x, hole.min.y)),
    ]
}
