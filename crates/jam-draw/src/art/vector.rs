//! SVG sprites.
//!
//! An error here is a sentence that lacks only the file's name at its start.

use super::bitmap::Bitmap;
use super::cell::Cell;
use glam::{UVec2, Vec2, vec2};
use jam_2d::Rect;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Group, Node, Tree};
use std::sync::Arc;

/// A sheet's group with this id is for the artist's construction lines, and is no sprite.
const GUIDES_ID: &str = "guides";

/// A whole SVG file, or one group of a sheet.
#[derive(Clone)]
pub(crate) struct Vector {
    /// The file, which all sprites of a sheet share.
    tree: Arc<Tree>,
    /// The id of its group, if it is from a sheet.
    group_id: Option<String>,
    /// The area that it covers around its pivot.
    pub bounds: Rect,
}

impl Vector {
    /// Reads an SVG that is one sprite, with its pivot in the middle.
    pub fn whole(bytes: &[u8]) -> Result<Self, String> {
        let tree = parse(bytes)?;
        let size = vec2(tree.size().width(), tree.size().height());
        Ok(Self {
            tree,
            group_id: None,
            bounds: Rect::centered(Vec2::ZERO, size),
        })
    }

    /// Reads a sheet. Returns the name and the sprite for each group that has an id and is not
    /// empty. The pivot is the group's own origin.
    pub fn sheet(bytes: &[u8]) -> Result<Vec<(String, Self)>, String> {
        let tree = parse(bytes)?;
        let mut groups = Vec::new();
        find_named_groups(tree.root(), &mut groups);
        if groups.is_empty() {
            return Err("has no sprite. Give each one a group with an id.".into());
        }

        let mut sprites = Vec::new();
        for group in groups {
            let Some(area) = group.layer_bounding_box() else {
                continue;
            };
            let top_left = vec2(area.left(), area.top());
            let bottom_right = vec2(area.right(), area.bottom());
            let sprite = Self {
                tree: tree.clone(),
                group_id: Some(group.id().to_owned()),
                bounds: Rect::new(top_left, bottom_right),
            };
            sprites.push((group.id().to_owned(), sprite));
        }
        Ok(sprites)
    }

    /// One cell, stretched over `size` pixels.
    pub fn rasterise(&self, cell: Cell, size: UVec2) -> Option<Bitmap> {
        let mut pixmap = Pixmap::new(size.x, size.y)?;

        // From the sprite's units, counted from its top left corner, to the pixmap's pixels.
        let cell_size = self.bounds.size() / cell.grid.as_vec2();
        let cell_start = cell_size * cell.position.as_vec2();
        let scale = size.as_vec2() / cell_size;
        let to_pixels =
            Transform::from_scale(scale.x, scale.y).pre_translate(-cell_start.x, -cell_start.y);

        if let Some(id) = &self.group_id
            && let Some(node) = self.tree.node_by_id(id)
            && let Node::Group(group) = node
        {
            // resvg applies the group's own transform, and moves the group's box in the sheet to
            // the corner. Undo both, so that it is drawn in its own coordinates.
            let box_in_sheet = node.abs_layer_bounding_box()?;
            let transform = to_pixels
                .pre_translate(-self.bounds.min.x, -self.bounds.min.y)
                .pre_concat(group.transform().invert()?)
                .pre_translate(box_in_sheet.x(), box_in_sheet.y());
            resvg::render_node(node, transform, &mut pixmap.as_mut())?;
        } else {
            resvg::render(&self.tree, to_pixels, &mut pixmap.as_mut());
        }

        let (pixels, _) = pixmap.data().as_chunks();
        Some(Bitmap {
            size,
            pixels: pixels.to_vec(),
        })
    }
}

fn parse(bytes: &[u8]) -> Result<Arc<Tree>, String> {
    match Tree::from_data(bytes, &Default::default(), &Default::default()) {
        Ok(tree) => Ok(Arc::new(tree)),
        Err(error) => Err(format!("is not a readable SVG ({error}).")),
    }
}

/// Appends each group under `parent`, at any depth, that is a sprite.
fn find_named_groups<'a>(parent: &'a Group, found: &mut Vec<&'a Group>) {
    for node in parent.children() {
        if let Node::Group(group) = node {
            if !group.id().is_empty() && group.id() != GUIDES_ID {
                found.push(group);
            }
            find_named_groups(group, found);
        }
    }
}
