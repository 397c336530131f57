//! What a game draws on.
//!
//! Each kind of thing has a file with its builder: [`shape`], [`sprite`], [`text`] and [`stroke`].
//! A builder converts to pixels, skips what is off screen, and adds the rest to the frame's
//! [`mesh`], which the painter then draws.

mod animation;
mod brush;
mod glyph_cache;
mod large_sprite;
mod mesh;
mod nine_slice;
mod seams;
mod shape;
mod sprite;
mod sprite_cache;
mod stroke;
mod tessellate;
mod text;
mod text_audit;
mod text_layout;
mod tile_map;
mod viewport;
mod warnings;

pub(crate) use mesh::{Fill, Run, Vertex};
pub use nine_slice::NineSlice;
pub use shape::Shape;
pub use sprite::Sprite;
pub use stroke::{Moment, Stroke};
pub use text::Text;
pub use text_audit::AuditedText;
pub use tile_map::TileMap;

use crate::atlas::Atlas;
use crate::{Art, ArtError, Camera, Color, Rect};
use glam::{UVec2, Vec2};
use glyph_cache::GlyphCache;
use jam_clock::{Beats, Seconds};
use jam_trail::TrailRenderer;
use mesh::Mesh;
use sprite_cache::SpriteCache;
use tessellate::Path;
use text_layout::TextLayout;
use viewport::Viewport;
use warnings::Warnings;

const DEFAULT_BACKGROUND: Color = Color::NIGHT;

/// A frame being drawn. What is drawn later lies on top.
///
/// Each call returns a builder that draws when it is dropped, at the end of the statement:
/// `canvas.circle(at, 20.0).color(Color::GOLD);`. Positions are under the current
/// [camera](Self::set_camera), angles are radians clockwise, and what is off screen costs next to
/// nothing. A steady frame allocates nothing.
pub struct Canvas {
    // What the painter needs to finish the frame.
    pub(crate) atlas: Atlas,
    pub(crate) trails: TrailRenderer,
    pub(crate) mesh: Mesh,
    pub(crate) background: Color,
    /// The first unknown sprite or font that this frame asked for.
    pub(crate) first_error: Option<ArtError>,
    warnings: Warnings,

    // The art, and where it is in the atlas.
    art: Art,
    sprite_cache: SpriteCache,
    glyph_cache: GlyphCache,

    // Scratch space for the text or shape being built, kept so that drawing allocates nothing.
    text_layout: TextLayout,
    path: Path,

    // Settings for what is drawn next.
    viewport: Viewport,
    opacity: f32,
    time: Seconds,
    beat: Beats,
    reduced_motion: bool,
    /// In screen space. `None` if it is the whole screen.
    safe_area: Option<Rect>,
    /// The text of this frame, while a test audits it.
    audited_text: Option<Vec<AuditedText>>,
}

impl Canvas {
    pub(crate) fn new(art: Art, atlas: Atlas, trails: TrailRenderer) -> Self {
        Self {
            atlas,
            trails,
            mesh: Mesh::default(),
            background: DEFAULT_BACKGROUND,
            first_error: None,
            warnings: Warnings::default(),
            art,
            sprite_cache: SpriteCache::default(),
            glyph_cache: GlyphCache::default(),
            text_layout: TextLayout::default(),
            path: Path::default(),
            viewport: Viewport::new(&Camera::SCREEN, Vec2::ONE),
            opacity: 1.0,
            time: Seconds::default(),
            beat: Beats::default(),
            reduced_motion: false,
            safe_area: None,
            audited_text: None,
        }
    }

    pub(crate) fn set_art(&mut self, art: Art) {
        self.art = art;
        self.warnings = Warnings::default();
        self.text_layout = TextLayout::default();
        self.clear_atlas();
    }

    /// Starts an empty frame of `pixels`, in screen space.
    pub(crate) fn begin(&mut self, pixels: UVec2) {
        if self.atlas.needs_clearing() {
            self.clear_atlas();
        }
        self.mesh.begin(pixels.as_vec2());
        self.viewport = Viewport::new(&Camera::SCREEN, pixels.as_vec2());
        self.background = DEFAULT_BACKGROUND;
        self.opacity = 1.0;
        self.safe_area = None;
        self.forget_mistake();
    }

    /// Empties the atlas. Sprites and glyphs are rasterised again when they are next drawn.
    fn clear_atlas(&mut self) {
        self.atlas.clear();
        self.sprite_cache.clear();
        self.glyph_cache.clear();
    }

    /// Sets the colour behind everything.
    pub fn set_background(&mut self, color: Color) {
        self.background = color;
    }

    /// Draws what follows through `camera`. [`Camera::SCREEN`] goes back to screen space.
    pub fn set_camera(&mut self, camera: &Camera) {
        self.viewport = Viewport::new(camera, self.viewport.pixels);
        if !self.reduced_motion {
            self.viewport.center += camera.shake_offset();
        }
    }

    /// Multiplies the alpha of what follows: for fading a whole title or panel.
    pub fn set_opacity(&mut self, opacity: f32) {
        self.opacity = opacity.clamp(0.0, 1.0);
    }

    /// What [`set_opacity`](Self::set_opacity) has set.
    pub fn opacity(&self) -> f32 {
        self.opacity
    }

    /// Keeps this frame's anchored text inside `area` of screen space, clear of a phone's notch. A
    /// game's canvas has it set already.
    pub fn set_safe_area(&mut self, area: Rect) {
        self.safe_area = Some(area);
    }

    /// Sets the moment that trails fade by. A game's canvas has it set already.
    pub fn set_time(&mut self, time: Seconds, beat: Beats) {
        self.time = time;
        self.beat = beat;
    }

    /// Makes cameras hold still when shaken. A game's canvas follows the player's option already.
    pub fn set_reduced_motion(&mut self, reduced: bool) {
        self.reduced_motion = reduced;
    }

    /// What is on screen, under the current camera.
    pub fn visible(&self) -> Rect {
        Rect::centered(
            self.viewport.center,
            self.viewport.pixels / self.viewport.scale,
        )
    }

    /// The frame's size in pixels.
    pub fn pixels(&self) -> UVec2 {
        self.viewport.pixels.as_uvec2()
    }

    /// The length of one pixel, under the current camera.
    pub fn pixel_length(&self) -> f32 {
        self.viewport.scale.recip()
    }

    /// Where a point under the current camera lies in screen space.
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        let pixels_from_center = (point - self.viewport.center) * self.viewport.scale;
        pixels_from_center / Camera::SCREEN.scale(self.viewport.pixels)
    }
}

impl std::fmt::Debug for Canvas {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Canvas")
            .field("viewport", &self.viewport)
            .finish_non_exhaustive()
    }
}
