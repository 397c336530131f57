//! SVG sprites.
//!
//! An error or a warning here is a sentence that lacks only the file's name at its start.

mod document;
mod images;
#[cfg(feature = "svg-text")]
mod text;

pub(super) use document::Document;

use super::bitmap::Bitmap;
use glam::UVec2;
use jam_2d::Rect;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Group, Node, Tree};
use std::sync::Arc;

/// A whole SVG file, or one group of a sheet.
#[derive(Clone)]
pub(crate) struct Vector {
    /// The file, which all sprites of a sheet share.
    tree: Arc<Tree>,
    /// The id of its group, if it is from a sheet.
    group_id: Option<String>,
    /// The area that it covers around its pivot.
    pub bounds: Rect,
    /// What it lacks, compared with how an editor shows it. It is reported when it is drawn.
    pub warning: Option<String>,
}

impl Vector {
    /// Whether the two are one part of one parsed file.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree) && self.group_id == other.group_id
    }

    /// Whether it is a whole file. Its edges are then the page's, and it may be a tile.
    pub fn is_whole_file(&self) -> bool {
        self.group_id.is_none()
    }

    /// `part` of it, counted from its top left corner, stretched over `size` pixels.
    pub fn rasterise(&self, part: Rect, size: UVec2) -> Option<Bitmap> {
        let mut pixmap = Pixmap::new(size.x, size.y)?;

        // From the sprite's units, counted from its top left corner, to the pixmap's pixels.
        let scale = size.as_vec2() / part.size();
        let to_pixels =
            Transform::from_scale(scale.x, scale.y).pre_translate(-part.min.x, -part.min.y);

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

/// The first warning that `check` has for anything that `group` draws, in patterns and masks too.
fn find_warning(group: &Group, check: &dyn Fn(&Node) -> Option<String>) -> Option<String> {
    for node in group.children() {
        let mut warning = check(node);
        node.subroots(|root| warning = warning.take().or_else(|| find_warning(root, check)));
        if let Node::Group(group) = node {
            warning = warning.or_else(|| find_warning(group, check));
        }
        if warning.is_some() {
            return warning;
        }
    }
    None
}
