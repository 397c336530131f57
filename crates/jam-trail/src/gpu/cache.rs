//! What the renderer remembers of one trail from frame to frame: an outline of each span, and the
//! slots that its data has in the store. This is where a trail is culled and its level of detail is
//! chosen.

use super::layout::{self, SpanLinks};
use super::store::{Claim, Slot, Store};
use super::styled::StyledTrail;
use crate::outline::Outline;
use std::ops::Range;

/// A span narrower than this many pixels is *thin*: it has no room for a material's details.
/// Leaving them out makes it far cheaper.
const THIN_WIDTH: f32 = 3.0;
/// Room around a span for anti-aliasing, in pixels.
const EDGE_MARGIN: f32 = 2.0;

// The limits of an outline, in pixels. For a thin span, all of them are doubled.

/// How far a new outline may stray from the true line.
const TOLERANCE: f32 = 0.16;
/// As the view zooms, an outline's error on screen changes. Within this range it is kept. Below it,
/// it has too many points, and above it too few.
const GOOD_ERROR: Range<f32> = 0.07..0.3;
/// With more error than this, an outline is rebuilt even if the frame's budget is spent.
const MAX_ERROR: f32 = 1.0;
/// The longest segment.
const MAX_SEGMENT: f32 = 40.0;
/// The longest segment of a trail that fades, and so changes faster along its length.
const MAX_FADING_SEGMENT: f32 = 14.0;

/// Points that one frame may outline afresh as the view zooms: about three milliseconds of work.
const REBUILD_BUDGET: usize = 200_000;

/// What a frame's trails add up to.
pub(super) struct Frame {
    /// The slot of each chunk to draw, in the order of drawing.
    pub instances: Vec<u32>,
    /// Where the latest thin span's chunks end among the instances.
    pub thin_end: usize,
    /// How many segments the chunks have.
    pub segments: usize,
    /// Points that may still be outlined afresh for a change of scale. The rest wait for a later
    /// frame.
    rebuild_budget: usize,
}

impl Frame {
    pub fn new() -> Self {
        Self {
            instances: Vec::new(),
            thin_end: 0,
            segments: 0,
            rebuild_budget: REBUILD_BUDGET,
        }
    }

    /// Starts the next frame, and keeps the memory.
    pub fn reset(&mut self) {
        self.instances.clear();
        self.thin_end = 0;
        self.segments = 0;
        self.rebuild_budget = REBUILD_BUDGET;
    }
}

#[derive(Default)]
pub(super) struct TrailCache {
    /// One for each of the trail's spans.
    spans: Vec<SpanCache>,
    slot: Slot,
    /// The number of the last frame in which it was drawn.
    pub last_drawn: u64,
}

impl TrailCache {
    /// Adds the trail's visible chunks to `frame`, thin spans first, and writes their data to
    /// `store`. What does not fit in the store is left out. `order` is scratch space.
    pub fn add(
        &mut self,
        styled: &StyledTrail,
        frame: &mut Frame,
        store: &mut Store,
        order: &mut Vec<usize>,
    ) {
        if store.claim(&mut self.slot) == Claim::StoreFull {
            return;
        }
        store.write(self.slot, layout::trail_texels(styled));

        order.clear();
        self.spans
            .resize_with(styled.trail.spans.len(), SpanCache::default);
        for (index, span) in self.spans.iter_mut().enumerate() {
            span.cull(styled, index);
            if span.is_in_view {
                span.update_outline(styled, index, frame);
                order.push(index);
            }
        }
        self.sort_back_to_front(styled, order);

        for &index in order.iter() {
            if store.claim(&mut self.spans[index].slot) == Claim::StoreFull {
                return;
            }
            let links = self.links(styled, index);
            store.write(links.span_slot, layout::span_texels(styled, index));
            self.spans[index].add_visible_chunks(styled, links, frame, store);
        }
    }

    /// Puts the indices of spans in the order of drawing.
    fn sort_back_to_front(&self, styled: &StyledTrail, order: &mut [usize]) {
        let is_thin = |span: usize| self.spans[span].is_thin;
        let load = |span: usize| styled.flows[span].load;
        let is_main_child = |span: usize| styled.continued_parent(span).is_some();
        order.sort_unstable_by(|&a, &b| {
            // Thin spans have a draw call of their own, so they must stand together.
            let thin_first = is_thin(b).cmp(&is_thin(a));
            // A side branch goes under the heavier span that it forks from, which hides its start.
            let light_first = load(a).total_cmp(&load(b));
            let main_child_last = is_main_child(a).cmp(&is_main_child(b));
            let newest_first = b.cmp(&a);
            thin_first
                .then(light_first)
                .then(main_child_last)
                .then(newest_first)
        });
    }

    /// Finds what a span's chunks refer to. A neighbour that is out of view is left out, since its
    /// outline may be out of date.
    fn links(&self, styled: &StyledTrail, index: usize) -> SpanLinks {
        let mut links = SpanLinks {
            trail_slot: self.slot,
            span_slot: self.spans[index].slot,
            point_before: None,
            point_after: None,
        };
        // A parent and its child share the point at the fork, so each takes the one beyond it.
        if let Some(parent) = styled.continued_parent(index)
            && self.spans[parent].is_in_view
            && let [.., before_fork, _fork] = self.spans[parent].outline.points()
        {
            links.point_before = Some(*before_fork);
        }
        if let Some(child) = styled.flows[index].main_child
            && self.spans[child].is_in_view
            && let [_fork, after_fork, ..] = self.spans[child].outline.points()
        {
            links.point_after = Some(*after_fork);
        }
        links
    }
}

#[derive(Default)]
struct SpanCache {
    outline: Outline,
    slot: Slot,
    /// At least one for each chunk of the outline.
    chunks: Vec<ChunkCache>,
    is_in_view: bool,
    is_thin: bool,
    /// How far its paint can lie from its centre line.
    margin: f32,
}

#[derive(Clone, Copy, Default)]
struct ChunkCache {
    slot: Slot,
    /// Whether its points are as they were when it was last written to the store.
    is_up_to_date: bool,
}

impl SpanCache {
    /// Works out how wide span number `index` can be, and whether any of it can be on screen.
    fn cull(&mut self, styled: &StyledTrail, index: usize) {
        let span = &styled.trail.spans[index];
        let scale = styled.view.scale;
        let halo = styled.style.material.halo;

        let own_width = styled.max_width(index);
        // At a fork, a span starts out as wide as its parent.
        let widest = match span.parent {
            Some(parent) => styled.max_width(parent).max(own_width),
            None => own_width,
        };
        let radius = widest / 2.0 + EDGE_MARGIN / scale;
        self.margin = radius * (1.0 + halo.radii) + halo.length;
        let pixels_wide = own_width * scale * styled.style.detail;
        self.is_thin = styled.separates_thin_spans && pixels_wide < THIN_WIDTH;
        self.is_in_view =
            span.has_own_points() && span.bounds.overlaps(styled.visible_area(self.margin));
    }

    /// Gives the outline the span's new points, and rebuilds it if it no longer suits the scale.
    fn update_outline(&mut self, styled: &StyledTrail, index: usize, frame: &mut Frame) {
        let span = &styled.trail.spans[index];
        let detail = styled.style.detail * if self.is_thin { 0.5 } else { 1.0 };
        let pixels_per_unit = styled.view.scale * styled.style.stretch.max_element() * detail;

        let error = self.outline.tolerance() * pixels_per_unit;
        let was_never_built = error == 0.0;
        let must_rebuild =
            was_never_built || error > MAX_ERROR || self.outline.has_expired_points(span);
        let should_rebuild = !GOOD_ERROR.contains(&error) && frame.rebuild_budget > 0;
        if must_rebuild || should_rebuild {
            frame.rebuild_budget = frame.rebuild_budget.saturating_sub(span.points.len());
            let max_segment = if styled.style.lifetime.is_some() {
                MAX_FADING_SEGMENT
            } else {
                MAX_SEGMENT
            };
            self.outline.restart(
                span,
                TOLERANCE / pixels_per_unit,
                max_segment / pixels_per_unit,
            );
        }

        let Some(first_changed) = self.outline.catch_up(span) else {
            return;
        };
        let chunk_count = self.outline.chunk_count();
        if self.chunks.len() < chunk_count {
            self.chunks.resize(chunk_count, ChunkCache::default());
        }
        for chunk in &mut self.chunks[first_changed..] {
            chunk.is_up_to_date = false;
        }
    }

    /// Adds the chunks that are on screen to `frame`, and writes those that `store` lacks.
    fn add_visible_chunks(
        &mut self,
        styled: &StyledTrail,
        links: SpanLinks,
        frame: &mut Frame,
        store: &mut Store,
    ) {
        let outline = &self.outline;
        let area = styled.visible_area(self.margin);
        outline.visit_visible(area, styled.oldest_visible_time(), &mut |index| {
            let chunk = &mut self.chunks[index];
            let claim = store.claim(&mut chunk.slot);
            if claim == Claim::StoreFull {
                return;
            }
            // The chunks at a span's ends hold points of other spans, which change without notice.
            let is_at_end = index == 0 || index + 1 == outline.chunk_count();
            if claim == Claim::New || !chunk.is_up_to_date || is_at_end {
                store.write(chunk.slot, layout::chunk_texels(outline, index, links));
                chunk.is_up_to_date = true;
            }

            frame.instances.push(chunk.slot.index);
            frame.segments += layout::segment_count(outline.chunk(index));
            if self.is_thin {
                frame.thin_end = frame.instances.len();
            }
        });
    }
}
