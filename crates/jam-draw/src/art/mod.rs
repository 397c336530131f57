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
use jam_names::UnknownName;
use std::collections::HashMap;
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

#[derive(Clone)]
struct LoadedSprite {
    /// The file that it came from, for error messages.
    file: String,
    source: SpriteSource,
}

#[derive(Clone)]
struct NamedFont {
    name: String,
    font: Font,
}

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
        if file.ends_with(".sheet.svg") {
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
    sprites: Vec<LoadedSprite>,
    /// Where each name's sprite is in `sprites`.
    sprite_indices: HashMap<String, usize>,
    /// The first is the default.
    fonts: Vec<NamedFont>,
}

impl Default for Art {
    fn default() -> Self {
        Self::new()
    }
}

impl Art {
    /// No sprites, and the built-in fonts.
    pub fn new() -> Self {
        const BUILT_IN_FONTS: [(&str, &[u8]); 2] = [
            ("bold", include_bytes!("../../fonts/Nunito-Bold.ttf")),
            ("black", include_bytes!("../../fonts/Nunito-Black.ttf")),
        ];
        let mut art = Self {
            sprites: Vec::new(),
            sprite_indices: HashMap::new(),
            fonts: Vec::new(),
        };
        for (name, bytes) in BUILT_IN_FONTS {
            if let Some(font) = Font::new(bytes) {
                art.insert_font(name, font);
            }
        }
        art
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
    #[doc(alias = "load")]
    pub fn add(&mut self, file: &str, bytes: &[u8]) -> Result<(), ArtError> {
        self.load(file, bytes)
            .map_err(|cause| ArtError(format!("{file} {cause}")))
    }

    /// An error is a sentence that lacks only the file's name at its start.
    fn load(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let kind = FileKind::of(file).ok_or("is not a PNG, an SVG or a font.")?;
        let name = file_stem(file);
        match kind {
            FileKind::SvgSheet => {
                for (group_id, vector) in Vector::sheet(bytes)? {
                    self.insert_sprite(file, &group_id, SpriteSource::Vector(vector))?;
                }
            }
            FileKind::Svg => {
                let vector = Vector::whole(bytes)?;
                self.insert_sprite(file, name, SpriteSource::Vector(vector))?;
            }
            FileKind::Png => {
                let bitmap = Arc::new(Bitmap::decode(bytes)?);
                self.insert_sprite(file, name, SpriteSource::Bitmap(bitmap))?;
            }
            FileKind::Font => {
                let font = Font::new(bytes)
                    .ok_or("is not a TrueType or OpenType font. Export it again.")?;
                self.insert_font(name, font);
            }
        }
        Ok(())
    }

    /// Fails if the name is taken.
    fn insert_sprite(
        &mut self,
        file: &str,
        name: &str,
        source: SpriteSource,
    ) -> Result<(), String> {
        if let Some(other) = self.sprite_index(name) {
            let other_file = &self.sprites[other].file;
            return Err(format!(
                "has a sprite named {name:?}, and so has {other_file}. Rename one."
            ));
        }
        self.sprite_indices
            .insert(name.to_owned(), self.sprites.len());
        self.sprites.push(LoadedSprite {
            file: file.to_owned(),
            source,
        });
        Ok(())
    }

    /// Replaces any font of the same name.
    fn insert_font(&mut self, name: &str, font: Font) {
        self.fonts.retain(|other| other.name != name);
        self.fonts.push(NamedFont {
            name: name.to_owned(),
            font,
        });
    }

    pub(crate) fn sprite_index(&self, name: &str) -> Option<usize> {
        self.sprite_indices.get(name).copied()
    }

    pub(crate) fn sprite(&self, index: usize) -> &SpriteSource {
        &self.sprites[index].source
    }

    pub(crate) fn font_index(&self, name: &str) -> Option<usize> {
        self.fonts.iter().position(|font| font.name == name)
    }

    pub(crate) fn font(&self, index: usize) -> &Font {
        &self.fonts[index].font
    }

    /// The error for a sprite that does not exist. It suggests the nearest name that does.
    pub(crate) fn unknown_sprite(&self, name: &str) -> ArtError {
        let known = self.sprite_indices.keys().map(String::as_str);
        ArtError(UnknownName::new("sprite", name, known).to_string())
    }

    /// The same for a font.
    pub(crate) fn unknown_font(&self, name: &str) -> ArtError {
        let known = self.fonts.iter().map(|font| font.name.as_str());
        ArtError(UnknownName::new("font", name, known).to_string())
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

/// A file's name without its folders and its last extension: `art/frog.png` gives `frog`.
fn file_stem(file: &str) -> &str {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    match name.rsplit_once('.') {
        Some((stem, _extension)) => stem,
        None => name,
    }
}
