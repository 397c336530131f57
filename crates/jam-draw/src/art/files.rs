//! Turning each kind of file into sprites, animations and fonts.
//!
//! An error here is a sentence that lacks only the file's name at its start.

use super::animation::{Animation, AnimationFrame};
use super::decode::ImageFormat;
use super::svg::Document;
use super::{Art, Font, Picture, SpriteSource, insert_or_replace};

const SHEET_ENDING: &str = ".sheet.svg";

/// The kinds of file that [`Art::add`] takes.
#[derive(Clone, Copy)]
pub(super) enum FileKind {
    SvgSheet,
    Svg,
    Image(ImageFormat),
    #[cfg(feature = "aseprite")]
    Json,
    Font,
}

impl FileKind {
    /// Tells by the end of the name, in upper or lower case.
    pub fn of(file: &str) -> Option<Self> {
        let file = file.to_ascii_lowercase();
        let (_stem, ending) = file.rsplit_once('.')?;
        Some(match ending {
            "svg" if file.ends_with(SHEET_ENDING) => Self::SvgSheet,
            "svg" => Self::Svg,
            "png" => Self::Image(ImageFormat::Png),
            "jpg" | "jpeg" => Self::Image(ImageFormat::Jpeg),
            "webp" => Self::Image(ImageFormat::WebP),
            "gif" => Self::Image(ImageFormat::Gif),
            #[cfg(feature = "aseprite")]
            "json" => Self::Json,
            "ttf" | "otf" => Self::Font,
            _ => return None,
        })
    }
}

impl Art {
    pub(super) fn load(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        match FileKind::of(file).ok_or("is not an image, an SVG or a font.")? {
            FileKind::SvgSheet => self.load_svg_sheet(file, bytes),
            FileKind::Svg => self.load_svg(file, bytes),
            FileKind::Image(named_format) => {
                let format = ImageFormat::of(bytes).unwrap_or(named_format);
                self.load_image(file, bytes, format)
            }
            #[cfg(feature = "aseprite")]
            FileKind::Json => {
                self.load_json(file, bytes);
                Ok(())
            }
            FileKind::Font => self.load_font(file, bytes),
        }
    }

    fn load_svg(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let document = Document::parse(file, bytes, &self.fonts)?;
        let vector = document.whole();
        self.note_font_use(file, document.uses_fonts().then_some(bytes));
        self.insert_sprite(file, SpriteSource::Vector(vector));
        Ok(())
    }

    fn load_svg_sheet(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let document = Document::parse(file, bytes, &self.fonts)?;
        let sprites = document.sheet()?;
        self.note_font_use(file, document.uses_fonts().then_some(bytes));

        let folder = &file[..file.len() - SHEET_ENDING.len()];
        for sprite in sprites {
            let name = format!("{folder}/{}", sprite.id);
            let label = sprite.label.map(|label| format!("{folder}/{label}"));
            match sprite.vector {
                Ok(vector) => {
                    let index = self.push_sprite(SpriteSource::Vector(vector));
                    self.sprite_names.insert_name(&name, index);
                    if let Some(label) = label {
                        self.sprite_labels.insert_name(&label, index);
                    }
                }
                Err(cause) => {
                    for name in label.iter().chain([&name]) {
                        self.left_out.insert_name(name, format!("{file} {cause}"));
                    }
                }
            }
        }
        Ok(())
    }

    /// Keeps the `bytes` of an SVG that has text. `None` if it has none.
    fn note_font_use(&mut self, file: &str, bytes: Option<&[u8]>) {
        match bytes {
            Some(bytes) => self.svgs_with_text.insert(file.to_owned(), bytes.into()),
            None => self.svgs_with_text.remove(file),
        };
    }

    fn load_image(&mut self, file: &str, bytes: &[u8], format: ImageFormat) -> Result<(), String> {
        let decode = match format.decoder() {
            Ok(decode) => decode,
            // It may be a cover for the game's page, which the game never asks for.
            Err(cause) => {
                self.left_out.insert_file(file, format!("{file} {cause}"));
                return Ok(());
            }
        };

        let mut frames = Vec::new();
        for decoded in decode(bytes)? {
            let source = SpriteSource::Bitmap(Picture::whole(decoded.bitmap));
            // As a sprite, the file is its first frame.
            let sprite = if frames.is_empty() {
                self.insert_sprite(file, source)
            } else {
                self.push_sprite(source)
            };
            let duration = decoded.duration;
            frames.push(AnimationFrame { sprite, duration });
        }
        #[cfg(feature = "aseprite")]
        self.cut_sheets_of(frames[0].sprite);
        if frames[0].duration.0 > 0.0 {
            let loops = true;
            self.animations
                .insert_file(file, Animation { frames, loops });
        }
        Ok(())
    }

    fn load_font(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let font =
            Font::new(bytes).ok_or("is not a TrueType or OpenType font. Export it again.")?;
        self.fonts.insert(file, font);
        // They may have been waiting for this font.
        for (svg_file, svg_bytes) in self.svgs_with_text.clone() {
            self.load(&svg_file, &svg_bytes)?;
        }
        Ok(())
    }

    /// Adds the sprite that is the whole of `file`. Returns its index.
    fn insert_sprite(&mut self, file: &str, source: SpriteSource) -> usize {
        insert_or_replace(&mut self.sprite_names, &mut self.sprites, file, source)
    }

    /// Adds a sprite without a name. Returns its index.
    pub(super) fn push_sprite(&mut self, source: SpriteSource) -> usize {
        self.sprites.push(source);
        self.sprites.len() - 1
    }
}
