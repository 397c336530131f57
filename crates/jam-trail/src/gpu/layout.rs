//! How trails, spans and chunks are laid out in the data texture. `trail.wgsl` reads them back, so
//! a change here needs the same change there.
//!
//! Each takes one slot of 16 texels, and a texel is four 32-bit numbers. The shader is given a
//! chunk's slot, and the chunk's header leads it to the slots of its span and its trail. What often
//! changes is in those two, so a chunk is uploaded once and then left alone.

use super::store::Slot;
use super::styled::StyledTrail;
use super::texture::Texel;
use crate::outline::{CHUNK_SEGMENTS, Outline};
use crate::trail::Point;
use std::iter::once;

/// After a fork, a span blends from its parent's width to its own over this many parent's widths.
const BLEND_WIDTHS: f32 = 1.5;
/// The shortest such blend. The shader is given its reciprocal.
const MIN_BLEND_LENGTH: f32 = 1e-9;

/// A texel of floats. The texture holds integers, and the shader casts the bits back.
fn floats(values: [f32; 4]) -> Texel {
    values.map(f32::to_bits)
}

/// What all of a trail's spans share: the view and the style. Read by `jam_load_trail`.
pub(super) fn trail_texels(styled: &StyledTrail) -> [Texel; 6] {
    let view = styled.view;
    let width = &styled.style.width;
    let material = &styled.style.material;
    let halo = material.halo;
    let stretch = styled.style.stretch;

    let fade_rate = styled.lifetime().map_or(0.0, f32::recip);
    let depth_layer = styled.depth_layer as f32;
    let curve = width.curve as u32 as f32;
    let palette = material
        .palette
        .map(|color| u32::from_le_bytes(color.to_bytes()));
    [
        floats([view.center.x, view.center.y, view.scale, styled.now()]),
        floats([view.size.x, view.size.y, fade_rate, depth_layer]),
        floats([width.base, width.taper, width.gain, width.swell_time]),
        floats([halo.radii, halo.length, material.length, curve]),
        palette,
        floats([stretch.x, stretch.y, 0.0, 0.0]),
    ]
}

/// What all of a span's chunks share: its flow, its fork and its branch's parameters. Read by
/// `jam_load_span`.
pub(super) fn span_texels(styled: &StyledTrail, span: usize) -> [Texel; 5] {
    let flow = &styled.flows[span];
    let params = styled.trail.span_params(span);
    let color = params.color * styled.style.color;
    let fork = Fork::at_start_of(styled, span);
    let pulses = flow.pulses.map(|pulse| pulse.distance);
    [
        floats([flow.load, flow.farthest_tip, flow.wetness, params.width]),
        floats([fork.load, fork.farthest_tip, fork.distance, fork.blend_rate]),
        floats([pulses[0], pulses[1], fork.width_factor, fork.wetness]),
        floats(params.custom.to_array()),
        floats([color.r, color.g, color.b, color.a]),
    ]
}

/// The parent's values where a span starts. The shader blends from these to the span's own, so that
/// a fork shows no step.
struct Fork {
    load: f32,
    farthest_tip: f32,
    width_factor: f32,
    wetness: f32,
    /// Where the blend starts, along the trail.
    distance: f32,
    /// One over the length of the blend.
    blend_rate: f32,
}

impl Fork {
    fn at_start_of(styled: &StyledTrail, index: usize) -> Self {
        let span = &styled.trail.spans[index];
        let Some(parent) = span.parent else {
            // There is no fork, so the blend runs from -1 to 0 and is over before the first point.
            return Self {
                load: 0.0,
                farthest_tip: 0.0,
                width_factor: 1.0,
                wetness: styled.flows[index].wetness,
                distance: -1.0,
                blend_rate: 1.0,
            };
        };
        let span_length = span.end_distance() - span.start_distance();
        let blend_length = (BLEND_WIDTHS * styled.max_width(parent))
            .min(span_length)
            .max(MIN_BLEND_LENGTH);
        let flow = &styled.flows[parent];
        Self {
            load: flow.load,
            farthest_tip: flow.farthest_tip,
            width_factor: styled.trail.span_params(parent).width,
            wetness: flow.wetness,
            distance: span.start_distance(),
            blend_rate: blend_length.recip(),
        }
    }
}

/// How a span's chunks are tied to the rest of the trail.
#[derive(Clone, Copy)]
pub(super) struct SpanLinks {
    pub trail_slot: Slot,
    pub span_slot: Slot,
    /// The point before the span's first, if the span continues its parent.
    pub point_before: Option<Point>,
    /// The point after the span's last, if a child continues it.
    pub point_after: Option<Point>,
}

/// How many segments a chunk is drawn as. A lone point is one segment of no length: a dot.
pub(super) fn segment_count(chunk_points: &[Point]) -> usize {
    chunk_points.len().max(2) - 1
}

/// A header, the point before the chunk, its own points, and the point after it. The shader needs
/// the two outer points to join segments. Where there is no such point, the end point repeats.
pub(super) fn chunk_texels(
    outline: &Outline,
    chunk: usize,
    links: SpanLinks,
) -> impl Iterator<Item = Texel> {
    let all_points = outline.points();
    let own_points = outline.chunk(chunk);
    let start = chunk * CHUNK_SEGMENTS;
    let end = start + own_points.len();

    let before = if start > 0 {
        all_points[start - 1]
    } else {
        links.point_before.unwrap_or(all_points[start])
    };
    let after = if end < all_points.len() {
        all_points[end]
    } else {
        links.point_after.unwrap_or(all_points[end - 1])
    };
    let end_of_dot = match own_points {
        [lone_point] => Some(*lone_point),
        _ => None,
    };

    let header = [
        segment_count(own_points) as u32,
        links.span_slot.index,
        links.trail_slot.index,
        0,
    ];
    let points = once(before)
        .chain(own_points.iter().copied())
        .chain(end_of_dot)
        .chain(once(after));
    once(header).chain(points.map(point_texel))
}

/// Read by `jam_load_point`.
fn point_texel(point: Point) -> Texel {
    floats([point.at.x, point.at.y, point.distance, point.time])
}
