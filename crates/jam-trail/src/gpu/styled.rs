//! A trail together with how it is drawn this time.

use super::flow::Flow;
use super::view::TrailView;
use crate::{Rect, Style, Trail};

/// The time at which a trail is shown if its style names none: long after every point has grown.
const END_OF_TIME: f32 = 1e9;

/// All that is known about one call of `TrailRenderer::add`.
pub(super) struct StyledTrail<'a> {
    pub trail: &'a Trail,
    pub style: &'a Style,
    pub view: TrailView,
    /// One for each span.
    pub flows: &'a [Flow],
    /// How many translucent trails the frame has, up to and including this one. Each has its own
    /// range of the depth buffer.
    pub depth_layer: u32,
    /// Whether thin spans are drawn apart from the rest, with a cheaper shader.
    pub separates_thin_spans: bool,
}

impl StyledTrail<'_> {
    /// The moment that is shown, relative to the trail's epoch, as its points' times are.
    pub fn now(&self) -> f32 {
        match self.style.now {
            Some(now) => (now - self.trail.epoch.unwrap_or(0.0)) as f32,
            None => END_OF_TIME,
        }
    }

    /// How long a point takes to fade out. Nothing fades if the style names no time.
    pub fn lifetime(&self) -> Option<f32> {
        if self.style.now.is_some() {
            self.style.lifetime
        } else {
            None
        }
    }

    /// Points older than this have faded out.
    pub fn oldest_visible_time(&self) -> f32 {
        match self.lifetime() {
            Some(lifetime) => self.now() - lifetime,
            None => f32::MIN,
        }
    }

    /// Where a point of the trail can lie, before it is stretched, and still paint something on
    /// screen, if its paint reaches `margin` from it.
    pub fn visible_area(&self, margin: f32) -> Rect {
        let area = self.view.area().grown(margin);
        Rect::new(area.min / self.style.stretch, area.max / self.style.stretch)
    }

    /// An upper bound on a span's own width, which is greatest at its start.
    pub fn max_width(&self, span: usize) -> f32 {
        let flow = &self.flows[span];
        let to_tip = flow.farthest_tip - self.trail.spans[span].start_distance();
        self.style.width.at_most(flow.load, to_tip) * self.trail.span_params(span).width
    }

    /// The parent of `span`, if `span` is its main child and so continues it with no seam.
    pub fn continued_parent(&self, span: usize) -> Option<usize> {
        let parent = self.trail.spans[span].parent?;
        if self.flows[parent].main_child == Some(span) {
            Some(parent)
        } else {
            None
        }
    }
}
