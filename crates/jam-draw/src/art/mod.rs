//! Sprites, animations and fonts, by name, ready to be rasterised at any size.

mod animation;
#[cfg(feature = "aseprite")]
mod aseprite;
mod bitmap;
mod cell;
mod decode;
mod feature;
mod files;
mod font;
mod fonts;
mod picture;
mod source;
mod svg;

pub use animation::Playback;
pub(crate) use bitmap::{Bitmap, PixelArea};
pub(crate) use cell::Cell;
pub(crate) use font::Font;
pub(crate) use fonts::{Fonts, missing_glyphs_warning};
pub(crate) use picture::Picture;
pub(crate) use source::SpriteSource;

use crate::shader::Shaders;
use animation::Animation;
use files::FileKind;
use jam_names::PathIndex;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Of two pictures that differ only in their ending, a name means the first here. An SVG comes
/// last, since beside a bitmap it is the source that the bitmap was exported from.
const PICTURE_ENDINGS: &[&str] = &["png", "webp", "gif", "jpg", "jpeg", "svg"];

/// Why a sprite or a font could not be loaded. Its text names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArtError(pub(crate) String);

/// A game's sprites, animations and fonts. Clones share the data.
///
/// A sprite's unit is the pixel of its file. Nunito is built in, as the fonts `bold`, the default,
/// and `black`. So is `symbols`, which has `♥ ★ → ♪` and the like for every other font.
#[derive(Clone)]
pub struct Art {
    /// The frames of animations are among them.
    sprites: Vec<SpriteSource>,
    /// Where each name's sprite is in `sprites`.
    sprite_names: PathIndex<usize>,
    /// The same for the names that Inkscape shows for a sheet's groups. An id goes before them.
    sprite_labels: PathIndex<usize>,
    animations: PathIndex<Animation>,
    /// For each sprite or animation that cannot be shown, the error for a game that asks for it.
    left_out: PathIndex<String>,
    #[cfg(feature = "aseprite")]
    sheets: aseprite::Sheets,
    /// For each Aseprite sheet that gives no animations, its file and what is wrong with it.
    sheet_faults: BTreeMap<String, String>,
    fonts: Fonts,
    pub(crate) shaders: Shaders,
    /// By file. They are read again when a font is added.
    svgs_with_text: BTreeMap<String, Arc<[u8]>>,
}

impl Default for Art {
    fn default() -> Self {
        Self::new()
    }
}

impl Art {
    /// No sprites, and the built-in fonts.
    pub fn new() -> Self {
        Self {
            sprites: Vec::new(),
            sprite_names: PathIndex::new("sprite", PICTURE_ENDINGS),
            sprite_labels: PathIndex::new("sprite", &[]),
            animations: PathIndex::new("animation", PICTURE_ENDINGS),
            left_out: PathIndex::new("sprite", PICTURE_ENDINGS),
            #[cfg(feature = "aseprite")]
            sheets: aseprite::Sheets::new(),
            sheet_faults: BTreeMap::new(),
            fonts: Fonts::new(),
            shaders: Shaders::new(),
            svgs_with_text: BTreeMap::new(),
        }
    }

    /// Whether [`add`](Self::add) takes a file of this name.
    #[doc(alias = "supports")]
    pub fn takes(file: &str) -> bool {
        FileKind::of(file).is_some() || Shaders::takes(file)
    }

    /// Adds a file, of a kind that its name tells. Files can be added in any order.
    ///
    /// - `NAME.png`, `.svg`, `.jpg`, `.webp` and `.gif` are one sprite, whose pivot is its middle.
    ///   A GIF, or a WebP that moves, is also an animation.
    /// - `NAME.sheet.svg` has a sprite for each group with an id, whose pivot is the group's own
    ///   origin.
    /// - `NAME.json`, as Aseprite exports it with a sheet, has an animation for each tag. Any other
    ///   JSON is passed over. This needs the feature `aseprite`, which jam-engine has on.
    /// - `NAME.ttf` and `NAME.otf` are a font.
    /// - `NAME.wgsl` is a [shader](crate::Sprite::shader).
    ///
    /// Its name is its path, or any end of that which no other file has: `"art/player/idle.png"`,
    /// `"player/idle"` or `"idle"`. A sheet counts as the folder of its sprites.
    ///
    /// Some files need a cargo feature: `jpeg`, `webp`, `gif`, `svg-images` or `svg-text`. If that
    /// is off, the file is taken all the same, and drawing it reports the feature as a
    /// [mistake](crate::Painter::mistake).
    #[doc(alias = "load")]
    pub fn add(&mut self, file: &str, bytes: &[u8]) -> Result<(), ArtError> {
        if Shaders::takes(file) {
            return self.shaders.add(file, bytes).map_err(ArtError);
        }
        self.load(file, bytes).map_err(|cause| {
            // A game may go on without the file, and is then told why if it asks for it.
            let fault = format!("{file} {cause}");
            self.left_out.insert_file(file, fault.clone());
            ArtError(fault)
        })
    }

    pub(crate) fn sprite_index(&self, name: &str) -> Option<usize> {
        let by_label = || self.sprite_labels.get(name);
        self.sprite_names.get(name).or_else(by_label).copied()
    }

    pub(crate) fn sprite(&self, index: usize) -> &SpriteSource {
        &self.sprites[index]
    }

    /// Whether sprite number `index` is the same here as in `other`.
    pub(crate) fn shares_sprite(&self, other: &Self, index: usize) -> bool {
        let both = self.sprites.get(index).zip(other.sprites.get(index));
        both.is_some_and(|(ours, theirs)| ours.is_same_as(theirs))
    }

    pub(crate) fn animation(&self, name: &str) -> Option<&Animation> {
        self.animations.get(name)
    }

    pub(crate) fn font_index(&self, name: &str) -> Option<usize> {
        self.fonts.index_of(name)
    }

    pub(crate) fn fonts(&self) -> &Fonts {
        &self.fonts
    }

    pub(crate) fn font(&self, index: usize) -> &Font {
        &self.fonts[index]
    }

    /// The error for a sprite that does not exist. It says why, or suggests the nearest name.
    pub(crate) fn unknown_sprite(&self, name: &str) -> ArtError {
        let why = self.left_out.get(name).cloned();
        ArtError(why.unwrap_or_else(|| self.sprite_names.error(name).to_string()))
    }

    /// The same for an animation.
    pub(crate) fn unknown_animation(&self, name: &str) -> ArtError {
        if let Some(why) = self.left_out.get(name) {
            return ArtError(why.clone());
        }
        let mut error = self.animations.error(name).to_string();
        // It may be a tag of a sheet that could not be read: most likely one that its name tells.
        let (sheet, _tag) = name.rsplit_once('/').unwrap_or((name, ""));
        let faults = self.sheet_faults.iter();
        if let Some((file, cause)) = faults.min_by_key(|(file, _)| !file.contains(sheet)) {
            error += &format!(" {file} {cause}");
        }
        ArtError(error)
    }

    /// The same for a font.
    pub(crate) fn unknown_font(&self, name: &str) -> ArtError {
        ArtError(self.fonts.unknown(name).to_string())
    }
}

impl std::fmt::Debug for Art {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "Art({} sprites, {} fonts)",
            self.sprites.len(),
            self.fonts.len()
        )
    }
}

/// Puts `item` in `items` under the name of `file`, in the place of what that file gave before if
/// it has been added already. Returns its index.
fn insert_or_replace<T>(
    names: &mut PathIndex<usize>,
    items: &mut Vec<T>,
    file: &str,
    item: T,
) -> usize {
    if let Some(old_index) = names.insert_file(file, items.len()) {
        names.insert_file(file, old_index);
        items[old_index] = item;
        return old_index;
    }
    items.push(item);
    items.len() - 1
}
