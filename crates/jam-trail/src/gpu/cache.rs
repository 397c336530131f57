//! What the renderer remembers of one trail, and how that is laid out in the store for `trail.wgsl`.

use super::TrailView;
use super::flow::Flow;
use super::pipelines::FINE;
use super::store::{Slot, Store, Texel};
use crate::outline::{CHUNK, Outline};
use crate::trail::{Point, Span};
use crate::{Style, Trail};

/// How far, in pixels, an outline is built to stray from the true line, and the range in which it is kept as the
/// view zooms. For a fine span these and the next are doubled.
const TOLERANCE: f32 = 0.16;
const KEPT: std::ops::Range<f32> = 0.07..0.3;
/// The longest segment, in pixels, and the same for a trail that fades along its length.
const LONGEST: [f32; 2] = [40.0, 14.0];
/// The age of every point when the style names no time.
const TIMELESS: f32 = 1e9;

#[derive(Default)]
struct SpanCache {
    outline: Outline,
    slot: Slot,
    /// Each chunk's slot, and whether it is up to date.
    chunks: Vec<(Slot, bool)>,
    in_view: bool,
    is_fine: bool,
    /// How far its paint can lie from its centre line.
    margin: f32,
}

#[derive(Default)]
pub(super) struct TrailCache {
    spans: Vec<SpanCache>,
    slot: Slot,
    /// The last frame in which it was drawn.
    pub frame: u64,
    /// Whether its thin spans count as fine.
    pub has_details: bool,
}

/// What one frame's trails share.
pub(super) struct FrameState {
    pub store: Store,
    /// The chunks to draw, by slot.
    pub instances: Vec<u32>,
    /// Where the latest trail's fine chunks end among them.
    pub fine_end: usize,
    pub segments: usize,
    /// Points that may still be outlined afresh for a change of scale. The rest wait for a later frame.
    pub budget: usize,
    pub flows: Vec<Flow>,
    pub order: Vec<usize>,
}

fn floats(values: [f32; 4]) -> Texel {
    values.map(f32::to_bits)
}

impl TrailCache {
    /// Adds the trail's visible chunks to the frame, thin spans first. Returns `None` if the store is full.
    pub fn add(
        &mut self,
        frame: &mut FrameState,
        trail: &Trail,
        style: &Style,
        view: TrailView,
        layer: u32,
    ) -> Option<()> {
        let now = style
            .now
            .map_or(TIMELESS, |now| (now - trail.epoch.unwrap_or(0.0)) as f32);
        let lifetime = style.lifetime.filter(|_| style.now.is_some());
        frame.store.claim(&mut self.slot)?;
        let material = &style.material;
        let texels = [
            floats([view.center.x, view.center.y, view.scale, now]),
            floats([
                view.size.x,
                view.size.y,
                lifetime.map_or(0.0, f32::recip),
                layer as f32,
            ]),
            floats(style.width.numbers),
            floats([
                material.halo[0],
                material.halo[1],
                material.length,
                style.width.curve as u32 as f32,
            ]),
            material
                .palette
                .map(|color| u32::from_le_bytes(color.to_bytes())),
            floats([style.stretch.x, style.stretch.y, 0.0, 0.0]),
        ];
        frame.store.write(self.slot, texels);

        super::flow::work_out(trail, style.now, &mut frame.flows);
        self.outline(frame, trail, style, view);
        let flows = &frame.flows;
        let is_heir = |index: usize| {
            trail.spans[index]
                .parent
                .is_some_and(|parent| flows[parent].heir == Some(index))
        };
        frame.order.sort_unstable_by(|&a, &b| {
            let fineness = self.spans[b].is_fine.cmp(&self.spans[a].is_fine);
            fineness
                .then(flows[a].load.total_cmp(&flows[b].load))
                .then((is_heir(a), b).cmp(&(is_heir(b), a)))
        });

        for &index in &frame.order {
            let parent = trail.spans[index]
                .parent
                .filter(|&parent| is_heir(index) && self.spans[parent].in_view);
            let before = parent.and_then(|parent| {
                self.spans[parent]
                    .outline
                    .points
                    .iter()
                    .rev()
                    .nth(1)
                    .copied()
            });
            let heir = flows[index].heir.filter(|&heir| self.spans[heir].in_view);
            let after = heir.and_then(|heir| self.spans[heir].outline.points.get(1).copied());

            let SpanCache {
                outline,
                slot,
                chunks,
                margin,
                is_fine,
                ..
            } = &mut self.spans[index];
            frame.store.claim(slot)?;
            frame
                .store
                .write(*slot, span_texels(trail, index, flows, style));
            let oldest = lifetime.map_or(f32::MIN, |lifetime| now - lifetime);
            outline.visible(view.bounds(*margin, style), oldest, &mut |chunk| {
                let (chunk_slot, is_fresh) = &mut chunks[chunk];
                let Some(is_new) = frame.store.claim(chunk_slot) else {
                    return;
                };
                let segments = outline.chunk(chunk).len().max(2) - 1;
                // A span's two ends hold points of other spans, which change without notice.
                if is_new
                    || !std::mem::replace(is_fresh, true)
                    || chunk == 0
                    || chunk + 1 == outline.chunks()
                {
                    let header = [segments as u32, slot.index, self.slot.index, 0];
                    frame.store.write(
                        *chunk_slot,
                        [header]
                            .into_iter()
                            .chain(chunk_texels(outline, chunk, before, after)),
                    );
                }
                frame.instances.push(chunk_slot.index);
                frame.segments += segments;
                if *is_fine {
                    frame.fine_end = frame.instances.len();
                }
            });
        }
        Some(())
    }

    /// Brings the outlines of the spans in view up to date, and lists those spans in `frame.order`.
    fn outline(&mut self, frame: &mut FrameState, trail: &Trail, style: &Style, view: TrailView) {
        self.spans
            .resize_with(trail.spans.len(), SpanCache::default);
        frame.order.clear();
        for (index, (span, cache)) in trail.spans.iter().zip(&mut self.spans).enumerate() {
            let [parents, own] = [span.parent.unwrap_or(index), index]
                .map(|index| width_at_start(trail, index, &frame.flows, style));
            let widest = parents.max(own);
            cache.margin = (widest / 2.0 + 2.0 / view.scale) * (1.0 + style.material.halo[0])
                + style.material.halo[1];
            cache.is_fine = self.has_details && own * view.scale < FINE;
            let is_drawn = span.points.len() > usize::from(span.parent.is_some());
            cache.in_view = is_drawn && span.bounds.overlaps(view.bounds(cache.margin, style));
            if !cache.in_view {
                continue;
            }
            let scale =
                view.scale * style.stretch.max_element() * if cache.is_fine { 0.5 } else { 1.0 };
            let error = cache.outline.tolerance * scale;
            let must = error == 0.0 || error > 1.0 || cache.outline.expired != span.expired;
            if must || (!KEPT.contains(&error) && frame.budget > 0) {
                frame.budget = frame.budget.saturating_sub(span.points.len());
                cache.outline.restart(
                    span,
                    TOLERANCE / scale,
                    LONGEST[usize::from(style.lifetime.is_some())] / scale,
                );
            }
            if let Some(first) = cache.outline.catch_up(span) {
                cache.chunks.resize(
                    cache.chunks.len().max(cache.outline.chunks()),
                    Default::default(),
                );
                cache.chunks[first..]
                    .iter_mut()
                    .for_each(|(_, is_fresh)| *is_fresh = false);
            }
            frame.order.push(index);
        }
    }
}

fn start_of(span: &Span) -> f32 {
    span.points.first().map_or(0.0, |point| point.distance)
}

fn width_at_start(trail: &Trail, index: usize, flows: &[Flow], style: &Style) -> f32 {
    let span = &trail.spans[index];
    style
        .width
        .at_most(flows[index].load, flows[index].far - start_of(span))
        * trail.branches[span.branch].1.width
}

fn span_texels(trail: &Trail, index: usize, flows: &[Flow], style: &Style) -> [Texel; 5] {
    let (span, flow) = (&trail.spans[index], flows[index]);
    let (params, color) = (
        trail.branches[span.branch].1,
        trail.branches[span.branch].1.color * style.color,
    );
    let (fork, parent_width) = span.parent.map_or(([0.0, 0.0, -1.0, 1.0], 1.0), |parent| {
        let length = span.points.last().map_or(0.0, |last| last.distance) - start_of(span);
        let flare = (1.5 * width_at_start(trail, parent, flows, style))
            .min(length)
            .max(1e-9);
        let width = trail.branches[trail.spans[parent].branch].1.width;
        (
            [
                flows[parent].load,
                flows[parent].far,
                start_of(span),
                flare.recip(),
            ],
            width,
        )
    });
    [
        [flow.load, flow.far, flow.wetness, params.width],
        fork,
        [
            flow.pulses[0].0,
            flow.pulses[1].0,
            parent_width,
            flows[span.parent.unwrap_or(index)].wetness,
        ],
        params.custom.to_array(),
        [color.r, color.g, color.b, color.a],
    ]
    .map(floats)
}

/// The point before a chunk, its own points, and the point after. Where there is no neighbour, the end repeats.
fn chunk_texels(
    outline: &Outline,
    chunk: usize,
    before: Option<Point>,
    after: Option<Point>,
) -> impl Iterator<Item = Texel> {
    let own = outline.chunk(chunk);
    let (first, last) = (own[0], own[own.len() - 1]);
    let before = (chunk * CHUNK)
        .checked_sub(1)
        .map(|index| outline.points[index])
        .or(before)
        .unwrap_or(first);
    let after = outline
        .points
        .get(chunk * CHUNK + own.len())
        .copied()
        .or(after)
        .unwrap_or(last);
    // A lone point is a segment of no length.
    let dot = (own.len() == 1).then_some(last);
    let points = [before]
        .into_iter()
        .chain(own.iter().copied())
        .chain(dot)
        .chain([after]);
    points.map(|point| floats([point.at.x, point.at.y, point.distance, point.time]))
}
