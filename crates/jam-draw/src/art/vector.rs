//! SVG sprites.

use super::{Bitmap, Cell};
use glam::{UVec2, Vec2, vec2};
use jam_2d::Rect;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Group, Node, Tree};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Vector {
    tree: Arc<Tree>,
    /// The id of its group, in a sheet.
    group: Option<String>,
    pub bounds: Rect,
}

fn parse(bytes: &[u8]) -> Result<Arc<Tree>, String> {
    let tree = Tree::from_data(bytes, &Default::default(), &Default::default());
    tree.map(Arc::new)
        .map_err(|error| format!("is not a readable SVG ({error})."))
}

fn named_groups<'a>(parent: &'a Group, found: &mut Vec<&'a Group>) {
    for node in parent.children() {
        if let Node::Group(group) = node {
            found.extend((!group.id().is_empty() && group.id() != "guides").then_some(&**group));
            named_groups(group, found);
        }
    }
}

impl Vector {
    pub fn whole(bytes: &[u8]) -> Result<Self, String> {
        let tree = parse(bytes)?;
        Ok(Self {
            bounds: Rect::centered(Vec2::ZERO, vec2(tree.size().width(), tree.size().height())),
            tree,
            group: None,
        })
    }

    pub fn sheet(bytes: &[u8]) -> Result<Vec<(String, Self)>, String> {
        let (tree, mut groups) = (parse(bytes)?, Vec::new());
        named_groups(tree.root(), &mut groups);
        if groups.is_empty() {
            return Err("has no sprite. Give each one a group with an id.".into());
        }
        let sprites = groups.into_iter().filter_map(|group| {
            let (id, area) = (group.id().to_owned(), group.layer_bounding_box()?);
            let bounds = Rect::new(
                vec2(area.left(), area.top()),
                vec2(area.right(), area.bottom()),
            );
            Some((
                id.clone(),
                Self {
                    tree: tree.clone(),
                    group: Some(id),
                    bounds,
                },
            ))
        });
        Ok(sprites.collect())
    }

    /// One cell, stretched over `size` pixels.
    pub fn rasterise(&self, cell: Cell, size: UVec2) -> Option<Bitmap> {
        let mut pixmap = Pixmap::new(size.x, size.y)?;
        let area = self.bounds.size() / cell.grid.as_vec2();
        let (scale, skipped) = (size.as_vec2() / area, area * cell.place.as_vec2());
        let from_corner =
            Transform::from_scale(scale.x, scale.y).pre_translate(-skipped.x, -skipped.y);
        match self.group.as_ref().and_then(|id| self.tree.node_by_id(id)) {
            Some(node @ Node::Group(group)) => {
                // resvg applies the group's own transform and moves its box in the sheet to the corner. Undo both.
                let in_sheet = node.abs_layer_bounding_box()?;
                let local = from_corner
                    .pre_translate(-self.bounds.min.x, -self.bounds.min.y)
                    .pre_concat(group.transform().invert()?);
                resvg::render_node(
                    node,
                    local.pre_translate(in_sheet.x(), in_sheet.y()),
                    &mut pixmap.as_mut(),
                )?;
            }
            _ => resvg::render(&self.tree, from_corner, &mut pixmap.as_mut()),
        }
        Some(Bitmap {
            size,
            pixels: pixmap.data().as_chunks().0.to_vec(),
        })
    }
}
