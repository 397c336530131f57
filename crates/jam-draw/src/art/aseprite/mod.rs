//! Animations from a sheet that Aseprite has exported: an image, and JSON that says where its
//! frames are. Either may be added first.
//!
//! A fault in a sheet is kept until the game asks for an animation that does not exist. The JSON
//! may be one that the game reads itself, or not at all.
//!
//! An error here is a sentence that lacks only the file's name at its start.

mod json;
mod tags;

use super::animation::{Animation, AnimationFrame};
use super::{Art, Picture, PixelArea, SpriteSource};
use glam::UVec2;
use jam_2d::Rect;
use jam_clock::Seconds;
use json::{Export, Frame};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Every sheet that could be parsed, by the name of its JSON file.
pub(super) type Sheets = BTreeMap<String, Arc<Sheet>>;

pub(super) struct Sheet {
    /// The JSON file's path without its ending. It is the folder of the tags.
    name: String,
    /// What its image may be called, the likeliest first.
    image_names: Vec<String>,
    export: Export,
}

impl Sheet {
    fn parse(file: &str, text: &str) -> Result<Self, String> {
        let export: Export = serde_json::from_str(text)
            .map_err(|error| format!("is not a readable Aseprite sheet ({error})."))?;
        if export.frames.is_empty() {
            return Err("has no frames. Export it again.".to_owned());
        }
        tags::check_numbering(&export)?;

        let name = file[..file.len() - ".json".len()].to_owned();
        // Both files may have been renamed since the export.
        let mut image_names = vec![format!("{name}.png")];
        if let Some(stated) = &export.meta.image {
            // Older versions state the whole path on the artist's machine.
            let (_, image) = split_folder(stated);
            let (folder, _) = split_folder(file);
            image_names.insert(0, format!("{folder}{image}"));
            image_names.push(image.to_owned());
        }
        Ok(Self {
            name,
            image_names,
            export,
        })
    }

    /// The index of its image among the art's sprites.
    fn find_image(&self, art: &Art) -> Option<usize> {
        let mut names = self.image_names.iter();
        names.find_map(|name| art.sprite_index(name))
    }
}

impl Art {
    /// Adds a JSON file if it is a sheet, and passes over any other.
    pub(super) fn load_json(&mut self, file: &str, bytes: &[u8]) {
        self.sheets.remove(file);
        self.sheet_faults.remove(file);
        let text = String::from_utf8_lossy(bytes);
        if !text.contains("\"spriteSourceSize\"") {
            return;
        }
        // Notepad may have put a byte order mark in front.
        match Sheet::parse(file, text.trim_start_matches('\u{feff}')) {
            Ok(sheet) => {
                let sheet = Arc::new(sheet);
                self.sheets.insert(file.to_owned(), sheet.clone());
                self.cut_sheet(file, &sheet);
            }
            Err(cause) => {
                self.sheet_faults.insert(file.to_owned(), cause);
            }
        }
    }

    /// Cuts up each sheet whose image is sprite number `index`, which has just been added.
    pub(super) fn cut_sheets_of(&mut self, index: usize) {
        let sheets = std::mem::take(&mut self.sheets);
        for (file, sheet) in &sheets {
            if sheet.find_image(self) == Some(index) {
                self.cut_sheet(file, sheet);
            }
        }
        self.sheets = sheets;
    }

    fn cut_sheet(&mut self, file: &str, sheet: &Sheet) {
        match self.add_animations(sheet) {
            Ok(()) => self.sheet_faults.remove(file),
            Err(cause) => self.sheet_faults.insert(file.to_owned(), cause),
        };
    }

    /// Adds an animation for each tag, and one of all the frames. If it fails, it adds none.
    fn add_animations(&mut self, sheet: &Sheet) -> Result<(), String> {
        let image = sheet.find_image(self).map(|index| self.sprite(index));
        let Some(SpriteSource::Bitmap(image)) = image else {
            let name = &sheet.image_names[0];
            return Err(format!("needs its image, {name}. Put it among the assets."));
        };
        let export = &sheet.export;
        if let Some(stated) = export.meta.size {
            check_image_size(stated.get(), image.bitmap.size)?;
        }

        let mut sources = Vec::new();
        let mut frames = Vec::new();
        for frame in &export.frames {
            frames.push(AnimationFrame {
                sprite: self.sprites.len() + sources.len(),
                duration: Seconds::from_millis(frame.duration.into()),
            });
            sources.push(SpriteSource::Bitmap(cut_frame(image, frame)?));
        }

        let mut animations = Vec::new();
        for tag in &export.meta.frame_tags {
            let order = tags::frame_order(tag, frames.len())?;
            let animation = Animation {
                frames: order.into_iter().map(|number| frames[number]).collect(),
                loops: tags::repeats(tag)?.is_none(),
            };
            animations.push((format!("{}/{}", sheet.name, tag.name), animation));
        }
        let loops = true;
        animations.push((sheet.name.clone(), Animation { frames, loops }));

        self.sprites.extend(sources);
        for (name, animation) in animations {
            self.animations.insert_name(&name, animation);
        }
        Ok(())
    }
}

fn check_image_size(stated: UVec2, real: UVec2) -> Result<(), String> {
    if stated == real {
        return Ok(());
    }
    Err(format!(
        "is for an image of {}×{}, but its image is {}×{}. Export both again.",
        stated.x, stated.y, real.x, real.y
    ))
}

/// One frame of `image`. Its pivot is the middle of the drawing, so a trimmed frame stays in place.
fn cut_frame(image: &Picture, frame: &Frame) -> Result<Picture, String> {
    let name = &frame.filename;
    let area = PixelArea {
        start: frame.frame.start(),
        size: frame.frame.size(),
    };
    if area.size.min_element() == 0 || area.end().cmpgt(image.bitmap.size).any() {
        return Err(format!(
            "has the frame {name:?}, which is not within its image. Export both again."
        ));
    }
    if frame.rotated {
        return Err(format!(
            "has the frame {name:?} turned on its side. Export it without rotation."
        ));
    }

    // Going by the middle allows for inner padding, which is the same on every side.
    let trimmed = frame.sprite_source_size;
    let middle = trimmed.start().as_vec2() + trimmed.size().as_vec2() / 2.0;
    let pivot = frame.source_size.get().as_vec2() / 2.0;
    Ok(Picture {
        bitmap: image.bitmap.clone(),
        area,
        bounds: Rect::centered(middle - pivot, area.size.as_vec2()),
    })
}

/// A path's folders, with their last slash, and its file name.
fn split_folder(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1))
}
