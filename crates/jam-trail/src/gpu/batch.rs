//! The draw calls for one trail, or for several in a row.

use std::ops::Range;

/// Trails that are ready to be drawn in this frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// The spans that are too thin for the material's details. They are drawn first.
    pub(super) thin: Part,
    /// All other spans.
    pub(super) normal: Part,
    /// Whether each part takes two passes.
    pub(super) translucent: bool,
}

/// Chunks that are drawn with the same pipelines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part {
    /// Which of the renderer's sets of pipelines draws them.
    pub pipelines: usize,
    /// Where they are in the frame's list of chunks.
    pub instances: Range<u32>,
}

impl Batch {
    /// Takes in the batch that was added next, if one draw call can serve both. Returns whether it
    /// did.
    pub fn merge(&mut self, next: &Self) -> bool {
        let has_same_pipelines = self.normal.pipelines == next.normal.pipelines;
        // If `next` has thin spans, their chunks lie in between, and this is false.
        let is_adjacent = self.normal.instances.end == next.normal.instances.start;
        // A translucent trail needs both of its passes before the next trail is drawn.
        if self.translucent || !has_same_pipelines || !is_adjacent {
            return false;
        }
        self.normal.instances.end = next.normal.instances.end;
        true
    }

    /// How many draw calls it takes.
    pub fn draw_calls(&self) -> usize {
        let passes = if self.translucent { 2 } else { 1 };
        self.parts().count() * passes
    }

    /// The parts that have something to draw, in the order of drawing.
    pub(super) fn parts(&self) -> impl Iterator<Item = &Part> {
        [&self.thin, &self.normal]
            .into_iter()
            .filter(|part| !part.instances.is_empty())
    }
}
