//! Listing a frame's text, so that this workspace's tests can check its size and its contrast.

use super::Canvas;
use crate::{Color, Rect};

/// A text that a frame would have shown. Lengths are in pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct AuditedText {
    pub text: String,
    pub area: Rect,
    /// The size of the font's em.
    pub size: f32,
    pub color: Color,
    pub outline: Option<Color>,
    /// The canvas's opacity as it was drawn.
    pub opacity: f32,
}

#[doc(hidden)]
impl Canvas {
    /// From now on lists each text and leaves its letters out, so that what lies behind them shows.
    pub fn begin_text_audit(&mut self) {
        self.audited_text = Some(Vec::new());
    }

    /// Returns the list, and draws letters again.
    pub fn end_text_audit(&mut self) -> Vec<AuditedText> {
        self.audited_text.take().unwrap_or_default()
    }
}
