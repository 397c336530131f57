//! What a game draws on.

mod glyphs;
mod mesh;
mod shape;
mod sprite;
mod stroke;
mod tessellate;
mod text;

pub(crate) use mesh::{Fill, Run, Vertex};
pub use shape::Shape;
pub use sprite::Sprite;
pub use stroke::{Moment, Stroke};
pub use text::Text;

use crate::gpu::atlas::Atlas;
use crate::{Art, ArtError, Camera, Color, Rect};
use glam::{UVec2, Vec2};
use jam_clock::{Beats, Seconds};
use jam_trail::TrailRenderer;

/// How a camera's units land on pixels.
#[derive(Clone, Copy, Debug)]
struct Lens {
    center: Vec2,
    scale: f32,
    pixels: Vec2,
}

impl Lens {
    fn new(camera: &Camera, pixels: Vec2) -> Self {
        Self {
            center: camera.center,
            scale: camera.scale(pixels),
            pixels,
        }
    }

    fn pixel(self, point: Vec2) -> Vec2 {
        (point - self.center) * self.scale + self.pixels / 2.0
    }

    /// Whether any of `area`, in pixels, is on screen. False if it is not finite.
    fn shows(self, area: Rect) -> bool {
        area.size().is_finite()
            && area.overlaps(Rect {
                min: Vec2::ZERO,
                max: self.pixels,
            })
    }
}

/// A frame being drawn. What is drawn later lies on top.
///
/// Each call returns a builder that draws when it is dropped, at the end of the statement:
/// `canvas.circle(at, 20.0).color(Color::GOLD);`. Positions are under the current [camera](Self::set_camera), angles
/// are radians clockwise, and what is off screen costs next to nothing. A steady frame allocates nothing.
pub struct Canvas {
    pub(crate) atlas: Atlas,
    pub(crate) trails: TrailRenderer,
    pub(crate) mesh: mesh::Mesh,
    pub(crate) background: Color,
    pub(crate) mistake: Option<ArtError>,
    art: Art,
    /// For each picture, the sizes at which it is in the atlas.
    rasters: Vec<Vec<sprite::Raster>>,
    glyphs: glyphs::Glyphs,
    path: tessellate::Path,
    lens: Lens,
    opacity: f32,
    now: (Seconds, Beats),
    reduced_motion: bool,
}

impl Canvas {
    pub(crate) fn new(art: Art, atlas: Atlas, trails: TrailRenderer) -> Self {
        Self {
            atlas,
            trails,
            mesh: Default::default(),
            background: Color::NIGHT,
            mistake: None,
            rasters: vec![Vec::new(); art.pictures.len()],
            art,
            glyphs: Default::default(),
            path: Default::default(),
            lens: Lens::new(&Camera::SCREEN, Vec2::ONE),
            opacity: 1.0,
            now: Default::default(),
            reduced_motion: false,
        }
    }

    pub(crate) fn set_art(&mut self, art: Art) {
        self.rasters.resize(art.pictures.len(), Vec::new());
        self.art = art;
        self.clear_atlas();
    }

    pub(crate) fn begin(&mut self, pixels: UVec2) {
        if self.atlas.is_cluttered() {
            self.clear_atlas();
        }
        self.mesh.begin(pixels.as_vec2());
        self.lens = Lens::new(&Camera::SCREEN, pixels.as_vec2());
        (self.background, self.opacity, self.mistake) = (Color::NIGHT, 1.0, None);
    }

    fn clear_atlas(&mut self) {
        self.atlas.clear();
        self.rasters.iter_mut().for_each(Vec::clear);
        self.glyphs.clear();
    }

    /// Sets the colour behind everything.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }

    /// Draws what follows through `camera`. [`Camera::SCREEN`] goes back to screen space.
    pub fn set_camera(&mut self, camera: &Camera) {
        self.lens = Lens::new(camera, self.lens.pixels);
        if !self.reduced_motion {
            self.lens.center += camera.jolt();
        }
    }

    /// Multiplies the alpha of what follows: for fading a whole title or panel.
    pub fn set_opacity(&mut self, opacity: f32) {
        self.opacity = opacity.clamp(0.0, 1.0);
    }

    /// Sets the moment that trails fade by. A game's canvas has it set already.
    pub fn set_time(&mut self, time: Seconds, beat: Beats) {
        self.now = (time, beat);
    }

    /// Makes cameras hold still when shaken. A game's canvas follows the player's option already.
    pub fn set_reduced_motion(&mut self, reduced: bool) {
        self.reduced_motion = reduced;
    }

    /// What is on screen, under the current camera.
    pub fn visible(&self) -> Rect {
        Rect::centered(self.lens.center, self.lens.pixels / self.lens.scale)
    }

    /// The frame's size in pixels.
    pub fn pixels(&self) -> UVec2 {
        self.lens.pixels.as_uvec2()
    }

    /// The length of one pixel, under the current camera.
    pub fn pixel_length(&self) -> f32 {
        self.lens.scale.recip()
    }

    /// Where a point under the current camera lies in screen space.
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        (point - self.lens.center) * self.lens.scale / Camera::SCREEN.scale(self.lens.pixels)
    }
}

impl std::fmt::Debug for Canvas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Canvas")
            .field("lens", &self.lens)
            .finish_non_exhaustive()
    }
}
