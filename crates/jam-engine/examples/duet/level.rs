//! Reading a level from a map of the Tiled editor.
//!
//! | In Tiled | Is |
//! |---|---|
//! | The map's property `title` | The level's name |
//! | A tile's property `solid` | When it can be stood on. Each `x` or `.` is a beat. |
//! | A point of the class `start` or `note` | Where a singer starts, or a note to gather |

use jam_engine::draw::Tile;
use jam_engine::glam::UVec2;
use jam_engine::prelude::*;
use std::error::Error;
use std::io::Cursor;
use std::path::Path;
use tiled::{Loader, Properties, PropertyValue};

pub const TILE_SIZE: u32 = 16;

/// One square of one layer.
#[derive(Clone, Copy)]
pub struct Cell {
    /// Its number in the tileset.
    pub id: u32,
    pub tile: Tile,
    /// The beats on which it can be stood on, if there are any.
    pub solid: Option<Rhythm>,
}

impl Cell {
    pub fn is_solid(&self, beat: Beats) -> bool {
        self.solid.is_some_and(|rhythm| rhythm.is_on(beat))
    }
}

/// Rows of cells, from the top.
pub type Layer = Vec<Vec<Option<Cell>>>;

pub struct Level {
    pub title: String,
    /// Its columns and rows.
    pub size: UVec2,
    /// From the back to the front.
    pub layers: Vec<Layer>,
    /// There is at least one.
    pub starts: Vec<Vec2>,
    pub notes: Vec<Vec2>,
}

impl FromFile for Level {
    fn from_file(data: &Data, path: &str) -> Result<Self, Box<dyn Error>> {
        // The map names its tileset's file, and tiled asks for both through this.
        let open = |path: &Path| data.bytes(path).map(Cursor::new);
        let map = Loader::with_reader(open).load_tmx_map(path)?;

        let mut level = Self {
            title: text_in(&map.properties, "title").unwrap_or(path).to_owned(),
            size: uvec2(map.width, map.height),
            layers: Vec::new(),
            starts: Vec::new(),
            notes: Vec::new(),
        };
        for layer in map.layers() {
            if let Some(tiles) = layer.as_tile_layer() {
                level.layers.push(read_layer(&tiles, level.size)?);
            }
            if let Some(objects) = layer.as_object_layer() {
                for object in objects.objects() {
                    level.add_object(&object.user_type, vec2(object.x, object.y))?;
                }
            }
        }
        if level.starts.is_empty() || level.notes.is_empty() {
            return Err("a level needs a start and a note".into());
        }
        Ok(level)
    }
}

impl Level {
    /// Its width and height in pixels.
    pub fn extent(&self) -> Vec2 {
        (self.size * TILE_SIZE).as_vec2()
    }

    /// Whether the square that holds `point` can be stood on at `beat`.
    pub fn is_solid(&self, point: Vec2, beat: Beats) -> bool {
        if point.min_element() < 0.0 {
            return false;
        }
        let square = point.as_uvec2() / TILE_SIZE;
        let cell_in = |layer: &Layer| *layer.get(square.y as usize)?.get(square.x as usize)?;
        self.layers
            .iter()
            .filter_map(cell_in)
            .any(|cell| cell.is_solid(beat))
    }

    fn add_object(&mut self, class: &str, place: Vec2) -> Result<(), String> {
        match class {
            "start" => self.starts.push(place),
            "note" => self.notes.push(place),
            _ => {
                return Err(format!(
                    "the object at {place} is neither a start nor a note"
                ));
            }
        }
        Ok(())
    }
}

fn read_layer(tiles: &tiled::TileLayer, size: UVec2) -> Result<Layer, String> {
    let mut rows = Vec::new();
    for y in 0..size.y as i32 {
        let row = (0..size.x as i32).map(|x| tiles.get_tile(x, y).map(read_cell).transpose());
        rows.push(row.collect::<Result<_, _>>()?);
    }
    Ok(rows)
}

fn read_cell(placed: tiled::LayerTile) -> Result<Cell, String> {
    let in_tileset = placed.get_tile().ok_or("a tile is not in its tileset")?;
    let pattern = text_in(&in_tileset.properties, "solid");
    let solid = pattern.map(|pattern| Rhythm::try_pattern(pattern, Beats(1.0)));
    Ok(Cell {
        id: placed.id(),
        tile: Tile::new(placed.id())
            .flip_x(placed.flip_h)
            .flip_y(placed.flip_v)
            .flip_diagonal(placed.flip_d),
        solid: solid.transpose()?,
    })
}

fn text_in<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    match properties.get(name)? {
        PropertyValue::StringValue(text) => Some(text),
        _ => None,
    }
}
