//! Tags that change the style within a text, such as `Press <key>Space</key>`.
//!
//! Only a name that has been given a style is a tag. Anything else in angle brackets is text.

use crate::Color;
use std::fmt::{Display, Write};
use std::ops::Range;

/// What tags change. `None` leaves a thing as it is.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::canvas) struct Style {
    pub color: Option<Color>,
    /// An index into the art's fonts.
    pub font: Option<usize>,
}

impl Style {
    /// This style, with `outer` for what it leaves open.
    fn within(self, outer: Self) -> Self {
        Self {
            color: self.color.or(outer.color),
            font: self.font.or(outer.font),
        }
    }
}

struct Tag {
    /// Where its name is in the markup's `names`.
    name: Range<usize>,
    style: Style,
}

/// A style that holds until the next span.
struct Span {
    /// A byte offset into the text without its tags.
    start: usize,
    style: Style,
}

#[derive(Default)]
pub(in crate::canvas) struct Markup {
    /// The text as it was given.
    source: String,
    /// The same without its tags.
    text: String,
    tags: Vec<Tag>,
    /// The names of the tags, one after the other.
    names: String,
    spans: Vec<Span>,
    /// While parsing, the indices of the tags that are open. The innermost is last.
    open: Vec<usize>,
}

impl Markup {
    pub(super) fn set_source(&mut self, text: impl Display) {
        self.source.clear();
        self.tags.clear();
        self.names.clear();
        // Only a faulty `Display` can fail. What it wrote until then is drawn.
        let _ = write!(self.source, "{text}");
    }

    /// The style of the tag `name`, which is a tag from now on.
    pub fn style_of(&mut self, name: &str) -> &mut Style {
        let index = self.find(name).unwrap_or(self.tags.len());
        if index == self.tags.len() {
            let start = self.names.len();
            self.names.push_str(name);
            self.tags.push(Tag {
                name: start..self.names.len(),
                style: Style::default(),
            });
        }
        &mut self.tags[index].style
    }

    fn find(&self, name: &str) -> Option<usize> {
        let mut tags = self.tags.iter();
        tags.position(|tag| &self.names[tag.name.clone()] == name)
    }

    /// Takes the tags out, for [`text`](Self::text) and [`style_at`](Self::style_at).
    pub(super) fn parse(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.open.clear();

        let source = std::mem::take(&mut self.source);
        let mut pieces = source.split('<');
        self.text.extend(pieces.next());
        for piece in pieces {
            if let Some((name, after)) = piece.split_once('>')
                && self.open_or_close(name)
            {
                self.start_span();
                self.text.push_str(after);
            } else {
                self.text.push('<');
                self.text.push_str(piece);
            }
        }
        self.source = source;
    }

    /// Acts on what stood between two angle brackets. Returns whether it was a tag. One that closes
    /// nothing is not, so that the slip shows on screen.
    fn open_or_close(&mut self, name: &str) -> bool {
        if let Some(closed_name) = name.strip_prefix('/') {
            let tag = self.find(closed_name);
            let depth = self.open.iter().rposition(|&open| Some(open) == tag);
            depth.map(|depth| self.open.remove(depth)).is_some()
        } else {
            let tag = self.find(name);
            self.open.extend(tag);
            tag.is_some()
        }
    }

    /// Gives the text that follows the style of the open tags.
    fn start_span(&mut self) {
        let mut style = Style::default();
        for &tag in &self.open {
            style = self.tags[tag].style.within(style);
        }
        let start = self.text.len();
        self.spans.push(Span { start, style });
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// The style at a byte of [`text`](Self::text).
    pub(super) fn style_at(&self, offset: usize) -> Style {
        let begun = self.spans.partition_point(|span| span.start <= offset);
        let span = self.spans[..begun].last();
        span.map(|span| span.style).unwrap_or_default()
    }
}
