//! Sprites and fonts, by name, ready to be rasterised at any size.

mod bitmap;
mod font;
mod vector;

pub(crate) use bitmap::Bitmap;
pub(crate) use font::Font;

use glam::{UVec2, Vec2};
use jam_2d::Rect;
use std::collections::HashMap;
use std::sync::Arc;
use vector::Vector;

/// Why a picture or a font could not be loaded. Its text names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ArtError(String);

/// One cell of a picture that is a grid of frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub place: UVec2,
    pub grid: UVec2,
}

impl Cell {
    pub const WHOLE: Self = Self {
        place: UVec2::ZERO,
        grid: UVec2::ONE,
    };
}

#[derive(Clone)]
pub(crate) enum Picture {
    Vector(Vector),
    Bitmap(Arc<Bitmap>),
}

impl Picture {
    /// The area that it covers around its pivot, in its own units.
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

/// A game's sprites and fonts. Clones share the data.
///
/// A sprite's unit is the pixel of its file. Nunito is built in, as the fonts `bold`, the default, and `black`.
#[derive(Clone)]
pub struct Art {
    pub(crate) names: HashMap<String, usize>,
    /// Each with the file that it came from.
    pub(crate) pictures: Vec<(String, Picture)>,
    pub(crate) fonts: Vec<(String, Font)>,
}

impl Default for Art {
    fn default() -> Self {
        Self::new()
    }
}

fn stem(file: &str) -> &str {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl Art {
    /// No sprites, and the built-in font.
    pub fn new() -> Self {
        let built_in: [(_, &[u8]); 2] = [
            ("bold", include_bytes!("../../fonts/Nunito-Bold.ttf")),
            ("black", include_bytes!("../../fonts/Nunito-Black.ttf")),
        ];
        let fonts = built_in
            .into_iter()
            .filter_map(|(name, bytes)| Some((name.to_owned(), Font::new(bytes)?)))
            .collect();
        Self {
            names: HashMap::new(),
            pictures: Vec::new(),
            fonts,
        }
    }

    /// Whether [`add`](Self::add) takes a file of this name.
    pub fn takes(file: &str) -> bool {
        [".svg", ".png", ".ttf", ".otf"]
            .iter()
            .any(|ending| file.to_ascii_lowercase().ends_with(ending))
    }

    /// Adds a file, of a kind that its name tells.
    ///
    /// - `NAME.png` and `NAME.svg` are one sprite, whose pivot is its middle.
    /// - `NAME.sheet.svg` has a sprite for each group with an id, whose pivot is the group's own origin.
    /// - `NAME.ttf` and `NAME.otf` are a font.
    pub fn add(&mut self, file: &str, bytes: &[u8]) -> Result<(), ArtError> {
        let fail = |cause: String| ArtError(format!("{file} {cause}"));
        let (name, lower) = (stem(file).to_owned(), file.to_ascii_lowercase());
        let pictures = if lower.ends_with(".sheet.svg") {
            Vector::sheet(bytes)
                .map_err(fail)?
                .into_iter()
                .map(|(name, vector)| (name, Picture::Vector(vector)))
                .collect()
        } else if lower.ends_with(".svg") {
            vec![(name, Picture::Vector(Vector::whole(bytes).map_err(fail)?))]
        } else if lower.ends_with(".png") {
            vec![(
                name,
                Picture::Bitmap(Arc::new(Bitmap::decode(bytes).map_err(fail)?)),
            )]
        } else if Self::takes(file) {
            let font = Font::new(bytes).ok_or_else(|| {
                fail("is not a TrueType or OpenType font. Export it again.".into())
            })?;
            self.fonts.retain(|(other, _)| *other != name);
            self.fonts.push((name, font));
            return Ok(());
        } else {
            return Err(fail("is not a PNG, an SVG or a font.".into()));
        };
        for (name, picture) in pictures {
            if let Some(&other) = self.names.get(&name) {
                return Err(fail(format!(
                    "has a sprite named {name:?}, and so has {}. Rename one.",
                    self.pictures[other].0
                )));
            }
            self.names.insert(name, self.pictures.len());
            self.pictures.push((file.to_owned(), picture));
        }
        Ok(())
    }

    /// The sprites' names, in no order.
    pub(crate) fn sprite_names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().map(String::as_str)
    }
}

impl std::fmt::Debug for Art {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "Art({} sprites, {} fonts)",
            self.pictures.len(),
            self.fonts.len()
        )
    }
}

/// The error for a `kind` of art that has no `name`.
pub(crate) fn unknown<'a>(
    kind: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> ArtError {
    ArtError(jam_names::UnknownName::new(kind, name, known).to_string())
}
