//! What a game draws on.
//!
//! Each kind of thing has a file with its builder: [`shape`], [`sprite`], [`text`] and [`stroke`].
//! A builder converts to pixels, skips what is off screen, and adds the rest to the frame's
//! [`mesh`], which the painter then draws.
//!
//! A [`layer`], the [`effects`] and [`pixel_art`] all draw on an offscreen [`surface`] first, and
//! then use its texture as an image.

mod animation;
mod bloom;
mod brush;
mod effects;
mod fill;
mod flash;
mod glyph_cache;
mod large_sprite;
mod layer;
mod light;
mod mesh;
mod nine_slice;
mod pixel_art;
mod recent;
mod rehearsal;
mod seams;
mod shading;
mod shape;
mod sprite;
mod sprite_cache;
mod sprite_quad;
mod stroke;
mod surface;
mod tessellate;
mod text;
mod text_audit;
mod text_layout;
mod tile_map;
mod vertex_light;
mod viewport;
mod warnings;

pub use effects::Effects;
pub(crate) use fill::{Image, Inputs, Program, Stock};
pub use layer::{Layer, Picture};
pub use light::Light;
pub(crate) use mesh::{MAX_TEXELS, Run, Texel, Vertex};
pub use nine_slice::NineSlice;
pub use pixel_art::Upscale;
pub use shape::Shape;
pub use sprite::Sprite;
pub use stroke::{Moment, Stroke};
pub use text::Text;
pub use text_audit::AuditedText;
pub use tile_map::TileMap;

use crate::atlas::Atlas;
use crate::{Art, ArtError, Camera, Rect};
use flash::FlashLimit;
use glam::{UVec2, Vec2};
use glyph_cache::GlyphCache;
use jam_clock::{Beats, Seconds};
use jam_trail::TrailRenderer;
use light::Lamp;
use mesh::Mesh;
use pixel_art::PixelArt;
use recent::{RecentNames, RecentStamps};
use shading::Shading;
use sprite_cache::SpriteCache;
use std::sync::atomic::{AtomicU64, Ordering};
use surface::Surface;
use tessellate::Path;
use text_layout::TextLayout;
use viewport::Viewport;
use warnings::Warnings;

/// Counts the frames of all canvases, so that none can take another's layer for its own.
static FRAMES_BEGUN: AtomicU64 = AtomicU64::new(0);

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
    /// The first thing that this frame asked for and could not have.
    pub(crate) first_error: Option<ArtError>,
    warnings: Warnings,

    // The art, and where it is in the atlas.
    art: Art,
    sprite_cache: SpriteCache,
    recent_names: RecentNames,
    recent_stamps: RecentStamps,
    glyph_cache: GlyphCache,

    // Scratch space for the text or shape being built, kept so that drawing allocates nothing.
    text_layout: TextLayout,
    path: Path,
    /// What the open builder has been asked to shade with. It takes this as it draws.
    shading: Option<Shading>,

    // What is being drawn on.
    surface: Surface,
    pixel_art: PixelArt,
    lights: Vec<Lamp>,
    light_grid: vertex_light::LightGrid,
    frame_id: u64,
    /// How many pixels this frame's layers have.
    layer_pixels: f32,
    /// The longest side that a texture can have.
    max_side: u32,

    // Settings for what is drawn next.
    viewport: Viewport,
    opacity: f32,
    time: Seconds,
    beat: Beats,
    /// The bar's number, plus the share of it that has passed.
    bar: f64,
    beat_in_bar: Beats,
    reduced_motion: bool,
    flash_limit: FlashLimit,
    /// In screen space. `None` if it is the whole screen.
    safe_area: Option<Rect>,
    /// The text of this frame, while a test audits it.
    audited_text: Option<Vec<AuditedText>>,
}

impl Canvas {
    pub(crate) fn new(art: Art, atlas: Atlas, trails: TrailRenderer, max_side: u32) -> Self {
        Self {
            atlas,
            trails,
            mesh: Mesh::default(),
            first_error: None,
            warnings: Warnings::default(),
            art,
            sprite_cache: SpriteCache::default(),
            recent_names: RecentNames::new(),
            recent_stamps: RecentStamps::new(),
            glyph_cache: GlyphCache::default(),
            text_layout: TextLayout::default(),
            path: Path::default(),
            shading: None,
            surface: Surface::FRAME,
            pixel_art: PixelArt::Unused,
            lights: Vec::new(),
            light_grid: Default::default(),
            frame_id: 0,
            layer_pixels: 0.0,
            max_side,
            viewport: Viewport::new(&Camera::SCREEN, Vec2::ONE),
            opacity: 1.0,
            time: Seconds::default(),
            beat: Beats::default(),
            bar: 1.0,
            beat_in_bar: Beats::default(),
            reduced_motion: false,
            flash_limit: FlashLimit::default(),
            safe_area: None,
            audited_text: None,
        }
    }

    pub(crate) fn set_art(&mut self, art: Art) {
        // Rasterising every sprite again would stall a game in which one file has been saved. The
        // room of those that are forgotten comes back when the atlas is next full.
        self.sprite_cache
            .retain(|index| art.shares_sprite(&self.art, index));
        self.glyph_cache.clear();
        self.art = art;
        self.recent_names = RecentNames::new();
        self.recent_stamps.clear();
        self.warnings = Warnings::default();
        self.text_layout = TextLayout::default();
    }

    /// Starts an empty frame of `pixels`, in screen space.
    pub(crate) fn begin(&mut self, pixels: UVec2) {
        if self.atlas.needs_clearing() {
            self.clear_atlas();
        }
        self.mesh.begin(pixels);
        self.viewport = Viewport::new(&Camera::SCREEN, pixels.as_vec2());
        self.shading = None;
        self.surface = Surface::FRAME;
        self.pixel_art = PixelArt::Unused;
        self.lights.clear();
        self.frame_id = FRAMES_BEGUN.fetch_add(1, Ordering::Relaxed);
        self.layer_pixels = 0.0;
        self.opacity = 1.0;
        self.safe_area = None;
        self.forget_mistake();
    }

    /// Closes all that has been left open. More can still be drawn afterwards, such as a menu.
    #[doc(hidden)]
    pub fn end(&mut self) {
        self.end_pixel_art();
        self.drop_unused_lights();
        self.mesh.settle_quads();
    }

    /// Notes a mistake of the game's, unless this frame has had one already.
    fn report_mistake(&mut self, mistake: &str) {
        self.first_error
            .get_or_insert_with(|| ArtError(mistake.to_owned()));
    }

    /// Empties the atlas. Sprites and glyphs are rasterised again when they are next drawn.
    fn clear_atlas(&mut self) {
        self.atlas.clear();
        self.sprite_cache.clear();
        self.recent_stamps.clear();
        self.glyph_cache.clear();
    }

    /// Draws what follows through `camera`. [`Camera::SCREEN`] goes back to screen space.
    pub fn set_camera(&mut self, camera: &Camera) {
        self.viewport = Viewport::new(camera, self.viewport.pixels);
        if !self.reduced_motion {
            self.viewport.center += camera.shake_offset();
        }
        if self.surface.snaps_to_pixels {
            self.viewport.snap_to_pixels();
        }
    }

    /// Multiplies the alpha of what follows: for fading a whole title or panel.
    pub fn set_opacity(&mut self, opacity: f32) {
        self.opacity = if opacity.is_nan() {
            0.0
        } else {
            opacity.clamp(0.0, 1.0)
        };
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

    /// Sets the moment that trails and flashes fade by, and that shaders see. A game's canvas has it
    /// set already.
    pub fn set_time(&mut self, time: Seconds, beat: Beats) {
        self.time = time;
        self.beat = beat;
    }

    /// Sets the bar that shaders see: its number, how far into it the music is, and its length. A
    /// game's canvas has it set already.
    pub fn set_bar(&mut self, number: i64, beat_in_bar: Beats, length: Beats) {
        self.bar = number as f64 + beat_in_bar.0 / length.0;
        self.beat_in_bar = beat_in_bar;
    }

    /// Makes cameras hold still when shaken, and limits flashes to three a second. A game's canvas
    /// follows the player's option already.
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

    /// The size in pixels of what is being drawn on: the frame, a layer, or the pixel art.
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
