//! Sprites and fonts, by name, ready to be rasterised at any size.

mod bitmap;
mod cell;
mod font;
mod vector;

pub(crate) use bitmap::Bitmap;
pub(crate) use cell::Cell;
pub(crate) use font::Font;

use glam::Vec2;
use jam_2d::Rect;
use jam_names::PathIndex;
use std::sync::Arc;
use vector::Vector;

/// Why a sprite or a font could not be loaded. Its text names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArtError(String);

/// What a sprite is rasterised from.
#[derive(Clone)]
pub(crate) enum SpriteSource {
    Vector(Vector),
    Bitmap(Arc<Bitmap>),
}

impl SpriteSource {
    /// The area that `cell` covers around its pivot, in the sprite's own units. The pivot of one
    /// frame of a grid is its middle.
    pub fn bounds(&self, cell: Cell) -> Rect {
        let whole = match self {
            Self::Vector(vector) => vector.bounds,
            Self::Bitmap(bitmap) => Rect::centered(Vec2::ZERO, bitmap.size.as_vec2()),
        };
        if cell == Cell::WHOLE {
            whole
        } else {
            Rect::centered(Vec2::ZERO, whole.size() / cell.grid.as_vec2())
        }
    }
}

/// Of two pictures that differ only in their ending, a name means the first here. An SVG comes
/// last, since beside a bitmap it is the source that the bitmap was exported from.
const PICTURE_ENDINGS: &[&str] = &["png", "webp", "gif", "jpg", "jpeg", "svg"];
const SHEET_ENDING: &str = ".sheet.svg";
const FONT_ENDINGS: &[&str] = &["ttf", "otf"];

/// Nunito, by the names that games use. The first is the default font.
const BUILT_IN_FONTS: [(&str, &[u8]); 2] = [
    ("bold", include_bytes!("../../fonts/Nunito-Bold.ttf")),
    ("black", include_bytes!("../../fonts/Nunito-Black.ttf")),
];

/// The kinds of file that [`Art::add`] takes.
#[derive(Clone, Copy)]
enum FileKind {
    SvgSheet,
    Svg,
    Png,
    Font,
}

impl FileKind {
    /// Tells by the end of the name, in upper or lower case.
    fn of(file: &str) -> Option<Self> {
        let file = file.to_ascii_lowercase();
        if file.ends_with(SHEET_ENDING) {
            Some(Self::SvgSheet)
        } else if file.ends_with(".svg") {
            Some(Self::Svg)
        } else if file.ends_with(".png") {
            Some(Self::Png)
        } else if file.ends_with(".ttf") || file.ends_with(".otf") {
            Some(Self::Font)
        } else {
            None
        }
    }
}

/// A game's sprites and fonts. Clones share the data.
///
/// A sprite's unit is the pixel of its file. Nunito is built in, as the fonts `bold`, the default,
/// and `black`.
#[derive(Clone)]
pub struct Art {
    sprites: Vec<SpriteSource>,
    /// Where each name's sprite is in `sprites`.
    sprite_names: PathIndex<usize>,
    /// The built-in fonts, and then the game's.
    fonts: Vec<Font>,
    /// Where each of the game's fonts is in `fonts`.
    font_names: PathIndex<usize>,
}

impl Default for Art {
    fn default() -> Self {
        Self::new()
    }
}

impl Art {
    /// No sprites, and the built-in fonts.
    pub fn new() -> Self {
        let fonts = BUILT_IN_FONTS.map(|(_, bytes)| Font::new(bytes).expect("Nunito is a font"));
        Self {
            sprites: Vec::new(),
            sprite_names: PathIndex::new("sprite", PICTURE_ENDINGS),
            fonts: fonts.into(),
            font_names: PathIndex::new("font", FONT_ENDINGS),
        }
    }

    /// Whether [`add`](Self::add) takes a file of this name.
    #[doc(alias = "supports")]
    pub fn takes(file: &str) -> bool {
        FileKind::of(file).is_some()
    }

    /// Adds a file, of a kind that its name tells.
    ///
    /// - `NAME.png` and `NAME.svg` are one sprite, whose pivot is its middle.
    /// - `NAME.sheet.svg` has a sprite for each group with an id, whose pivot is the group's own
    ///   origin.
    /// - `NAME.ttf` and `NAME.otf` are a font.
    ///
    /// Its name is its path, or any end of that which no other file has: `"art/player/idle.png"`,
    /// `"player/idle"` or `"idle"`. A sheet counts as the folder of its sprites.
    #[doc(alias = "load")]
    pub fn add(&mut self, file: &str, bytes: &[u8]) -> Result<(), ArtError> {
        self.load(file, bytes)
            .map_err(|cause| ArtError(format!("{file} {cause}")))
    }

    /// An error is a sentence that lacks only the file's name at its start.
    fn load(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let kind = FileKind::of(file).ok_or("is not a PNG, an SVG or a font.")?;
        match kind {
            FileKind::SvgSheet => {
                let folder = &file[..file.len() - SHEET_ENDING.len()];
                for (group_id, vector) in Vector::sheet(bytes)? {
                    let name = format!("{folder}/{group_id}");
                    self.sprite_names.insert_name(&name, self.sprites.len());
                    self.sprites.push(SpriteSource::Vector(vector));
                }
            }
            FileKind::Svg => {
                let vector = Vector::whole(bytes)?;
                self.insert_sprite(file, SpriteSource::Vector(vector));
            }
            FileKind::Png => {
                let bitmap = Arc::new(Bitmap::decode(bytes)?);
                self.insert_sprite(file, SpriteSource::Bitmap(bitmap));
            }
            FileKind::Font => {
                let font = Font::new(bytes)
                    .ok_or("is not a TrueType or OpenType font. Export it again.")?;
                self.font_names.insert_file(file, self.fonts.len());
                self.fonts.push(font);
            }
        }
        Ok(())
    }

    fn insert_sprite(&mut self, file: &str, source: SpriteSource) {
        self.sprite_names.insert_file(file, self.sprites.len());
        self.sprites.push(source);
    }

    pub(crate) fn sprite_index(&self, name: &str) -> Option<usize> {
        self.sprite_names.get(name).copied()
    }

    pub(crate) fn sprite(&self, index: usize) -> &SpriteSource {
        &self.sprites[index]
    }

    /// A game's font hides a built-in one of the same name.
    pub(crate) fn font_index(&self, name: &str) -> Option<usize> {
        let built_in = || BUILT_IN_FONTS.iter().position(|(other, _)| *other == name);
        self.font_names.get(name).copied().or_else(built_in)
    }

    pub(crate) fn font(&self, index: usize) -> &Font {
        &self.fonts[index]
    }

    /// The error for a sprite that does not exist. It suggests the nearest name that does.
    pub(crate) fn unknown_sprite(&self, name: &str) -> ArtError {
        ArtError(self.sprite_names.error(name).to_string())
    }

    /// The same for a font.
    pub(crate) fn unknown_font(&self, name: &str) -> ArtError {
        let mut names = self.font_names.clone();
        for (index, (built_in, _)) in BUILT_IN_FONTS.iter().enumerate() {
            names.insert_name(built_in, index);
        }
        ArtError(names.error(name).to_string())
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
