//! Reading an SVG file, and finding its sprites.

use super::{Vector, find_warning, images};
use crate::art::feature::needs_feature;
use crate::art::fonts::Fonts;
use glam::{Vec2, vec2};
use jam_2d::Rect;
use resvg::usvg::{self, Group, Node, Tree, roxmltree};
use std::collections::HashMap;
use std::sync::Arc;

/// A sheet's group with this id is for the artist's construction lines, and is no sprite.
const GUIDES_ID: &str = "guides";
/// The attribute that Inkscape sets when a layer or a group is renamed in its list of objects.
const INKSCAPE_LABEL: (&str, &str) = ("http://www.inkscape.org/namespaces/inkscape", "label");

type Element<'a> = roxmltree::Node<'a, 'a>;

/// One group of a sheet.
pub(in crate::art) struct SheetSprite {
    pub id: String,
    /// What Inkscape calls it, if that is not its id.
    pub label: Option<String>,
    /// An error if all that it holds has been left out.
    pub vector: Result<Vector, String>,
}

pub(in crate::art) struct Document<'a> {
    /// For messages.
    file: &'a str,
    /// The file as it is written.
    xml: roxmltree::Document<'a>,
    /// What usvg can draw of it.
    tree: Arc<Tree>,
    #[cfg_attr(not(feature = "svg-text"), expect(dead_code))]
    fonts: &'a Fonts,
}

impl<'a> Document<'a> {
    pub fn parse(file: &'a str, bytes: &'a [u8], fonts: &'a Fonts) -> Result<Self, String> {
        Self::try_parse(file, bytes, fonts)
            .map_err(|error| format!("is not a readable SVG ({error})."))
    }

    fn try_parse(file: &'a str, bytes: &'a [u8], fonts: &'a Fonts) -> Result<Self, usvg::Error> {
        let text = str::from_utf8(bytes).map_err(|_| usvg::Error::NotAnUtf8Str)?;
        let xml_options = roxmltree::ParsingOptions {
            allow_dtd: true,
            ..Default::default()
        };
        let xml = roxmltree::Document::parse_with_options(text, xml_options)?;

        let mut options = usvg::Options {
            font_family: Fonts::BUILT_IN_FAMILY.to_owned(),
            ..Default::default()
        };
        options.image_href_resolver.resolve_string = images::no_links();
        #[cfg(feature = "svg-text")]
        super::text::give_fonts(&mut options, fonts);
        let tree = Arc::new(Tree::from_xmltree(&xml, &options)?);
        Ok(Self {
            file,
            xml,
            tree,
            fonts,
        })
    }

    /// Whether it would look different with other fonts.
    pub fn uses_fonts(&self) -> bool {
        let is_text = |element: Element| element.tag_name().name() == "text";
        cfg!(feature = "svg-text") && self.xml.descendants().any(is_text)
    }

    /// The whole file as one sprite, with its pivot in the middle.
    pub fn whole(&self) -> Vector {
        let size = vec2(self.tree.size().width(), self.tree.size().height());
        let warning = left_out_of(self.xml.root_element());
        Vector {
            tree: self.tree.clone(),
            group_id: None,
            bounds: Rect::centered(Vec2::ZERO, size),
            warning: self.full_warning(warning, self.tree.root()),
        }
    }

    /// A sprite for each group that has an id and is not empty. Its pivot is the group's origin.
    pub fn sheet(&self) -> Result<Vec<SheetSprite>, String> {
        let mut groups = HashMap::new();
        find_named_groups(self.tree.root(), &mut groups);

        let mut sprites = Vec::new();
        for element in self.xml.descendants() {
            let Some(id) = element.attribute("id").filter(|&id| id != GUIDES_ID) else {
                continue;
            };
            let warning = left_out_of(element);
            let group = groups.get(id);
            let vector = match (group.and_then(|group| self.part(group, &warning)), warning) {
                (Some(vector), _) => Ok(vector),
                (None, Some(warning)) => Err(warning),
                (None, None) => continue,
            };
            let label = element.attribute(INKSCAPE_LABEL);
            sprites.push(SheetSprite {
                id: id.to_owned(),
                label: label.filter(|&label| label != id).map(str::to_owned),
                vector,
            });
        }
        if sprites.is_empty() && groups.is_empty() {
            return Err("has no sprite. Give each one a group with an id.".into());
        }
        Ok(sprites)
    }

    /// The sprite of one group, unless that draws nothing.
    fn part(&self, group: &Group, warning: &Option<String>) -> Option<Vector> {
        let area = group.layer_bounding_box()?;
        let top_left = vec2(area.left(), area.top());
        let bottom_right = vec2(area.right(), area.bottom());
        Some(Vector {
            tree: self.tree.clone(),
            group_id: Some(group.id().to_owned()),
            bounds: Rect::new(top_left, bottom_right),
            warning: self.full_warning(warning.clone(), group),
        })
    }

    /// `left_out`, or else what is wrong with the rest of `group`, after the file's name.
    fn full_warning(&self, left_out: Option<String>, group: &Group) -> Option<String> {
        let check = |node: &Node| match node {
            Node::Image(image) => images::warning(image),
            #[cfg(feature = "svg-text")]
            Node::Text(text) => super::text::warning(text, self.fonts),
            _ => None,
        };
        let warning = left_out.or_else(|| find_warning(group, &check))?;
        Some(format!("{} {warning}", self.file))
    }
}

/// Adds each group under `parent`, at any depth, that is a sprite.
fn find_named_groups<'a>(parent: &'a Group, found: &mut HashMap<&'a str, &'a Group>) {
    for node in parent.children() {
        if let Node::Group(group) = node {
            if !group.id().is_empty() && group.id() != GUIDES_ID {
                found.entry(group.id()).or_insert(group);
            }
            find_named_groups(group, found);
        }
    }
}

/// A warning for the first thing in `parent` that should show, and that usvg drops without a word.
fn left_out_of(parent: Element) -> Option<String> {
    for element in parent.descendants() {
        let has_words = || element.descendants().any(is_words);
        let warning = match element.tag_name().name() {
            "text" if !cfg!(feature = "svg-text") && has_words() => {
                let advice = needs_feature("svg-text", "convert the text to paths");
                Some(format!("has text, {advice}"))
            }
            "flowRoot" if has_words() => {
                Some("has flowed text, which only Inkscape draws. Convert it to paths.".to_owned())
            }
            "image" => images::link_warning(element),
            _ => None,
        };
        if warning.is_some() && !element.ancestors().any(is_hidden) {
            return warning;
        }
    }
    None
}

fn is_words(node: Element) -> bool {
    node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty())
}

/// Whether it is switched off, as the layer with a picture to trace often is.
fn is_hidden(element: Element) -> bool {
    let style = element.attribute("style").unwrap_or_default();
    element.attribute("display") == Some("none") || style.replace(' ', "").contains("display:none")
}
