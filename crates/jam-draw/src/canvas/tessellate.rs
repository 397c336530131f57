//! Turning paths, in pixels, into triangles.
//!
//! There is no multisampling. An edge is anti-aliased by a *fringe*: a strip one pixel wide that
//! fades from opaque, half a pixel inside the edge, to transparent, half a pixel outside it.

use super::brush::Brush;
use super::mesh::{Mesh, Strip};
use crate::Rect;
use glam::{Vec2, vec2};
use std::f32::consts::{FRAC_PI_2, PI};

/// A chord across an angle `a` of a circle of radius `r` strays `r * a² / 8` from it. To stay
/// within a tenth of a pixel takes `sqrt(r / 0.8)` steps for each radian: this times `sqrt(r)`.
const ARC_STEPS: f32 = 1.1;
const MAX_ARC_STEPS: f32 = 256.0;
/// Points whose distance in pixels has a smaller square than this count as one.
const SAME_POINT: f32 = 1e-3;
/// Limits the mitre at a sharp corner to twice its usual length. See [`Path::mitre`].
const MITRE_LIMIT: f32 = 0.25;

/// A soft shape is blurred anyway, so it uses no more than this many points of its path.
const MAX_SOFT_POINTS: usize = 20;
/// How a soft shape fades, roughly as a bell curve: pairs of a share of the way from its centre to
/// its edge, and the alpha there.
const SOFT_FALLOFF: [(f32, f32); 4] = [(0.0, 1.0), (0.25, 0.6), (0.55, 0.18), (1.0, 0.0)];

/// The line around a shape, or along it. Add its points, [`tidy`](Self::tidy) it, and then fill or
/// stroke it.
#[derive(Default)]
pub(super) struct Path {
    pub points: Vec<Vec2>,
    /// Whether an edge joins the last point to the first.
    pub is_closed: bool,
    // Scratch space for `fill_concave`.
    earcut: earcut::Earcut<f32>,
    triangles: Vec<u32>,
}

impl Path {
    /// Adds an arc of an ellipse, from angle `from` through `sweep`.
    pub fn add_arc(&mut self, center: Vec2, radii: Vec2, from: f32, sweep: f32) {
        let steps = sweep.abs() * radii.max_element().sqrt() * ARC_STEPS;
        let steps = steps.ceil().clamp(1.0, MAX_ARC_STEPS);
        // Rotating a vector step by step spares a sine and a cosine for each point.
        let rotation = Vec2::from_angle(sweep / steps);
        let mut direction = Vec2::from_angle(from);
        for _ in 0..=steps as u32 {
            self.points.push(center + direction * radii);
            direction = rotation.rotate(direction);
        }
    }

    /// Adds a rectangle, as a quarter circle at each corner.
    pub fn add_rounded_rect(&mut self, rect: Rect, corner_radius: f32) {
        let radius = corner_radius.min(rect.size().min_element() / 2.0);
        let Rect { min, max } = rect.grown(-radius);
        // Clockwise from the bottom right, where the angle 0 begins.
        let centers = [max, vec2(min.x, max.y), min, vec2(max.x, min.y)];
        for (quarter, center) in centers.into_iter().enumerate() {
            let from = quarter as f32 * FRAC_PI_2;
            self.add_arc(center, Vec2::splat(radius), from, FRAC_PI_2);
        }
    }

    /// Adds the edge of a thick line, as a half circle at each end.
    pub fn add_capsule(&mut self, from: Vec2, to: Vec2, radius: f32) {
        let sideways = (to - from).perp().to_angle();
        self.add_arc(from, Vec2::splat(radius), sideways, PI);
        self.add_arc(to, Vec2::splat(radius), sideways + PI, PI);
    }

    /// The rectangle around its points. It is empty if any of them is not finite.
    pub fn bounds(&self) -> Rect {
        if self.points.iter().all(|point| point.is_finite()) {
            Rect::around(self.points.iter().copied())
        } else {
            Rect::EMPTY
        }
    }

    pub fn rotate(&mut self, center: Vec2, angle: f32) {
        let rotation = Vec2::from_angle(angle);
        for point in &mut self.points {
            *point = center + rotation.rotate(*point - center);
        }
    }

    /// Removes points that repeat, since an edge of no length has no normal. Makes a closed path
    /// run clockwise, so that its normals point outwards.
    pub fn tidy(&mut self) {
        let is_same = |a: Vec2, b: Vec2| a.distance_squared(b) < SAME_POINT;
        self.points.dedup_by(|a, b| is_same(*a, *b));
        if !self.is_closed {
            return;
        }
        if let [first, .., last] = self.points[..]
            && is_same(last, first)
        {
            self.points.pop();
        }
        if self.is_anticlockwise() {
            self.points.reverse();
        }
    }

    /// Tells by the sign of the area, from the shoelace formula.
    fn is_anticlockwise(&self) -> bool {
        let mut twice_the_area = 0.0;
        for edge in self.points.windows(2) {
            let first = self.points[0];
            twice_the_area += (edge[0] - first).perp_dot(edge[1] - first);
        }
        twice_the_area < 0.0
    }

    /// The outward unit normal of the edge that starts at point number `edge`.
    fn normal(&self, edge: usize) -> Vec2 {
        let start = self.points[edge];
        let end = self.points[(edge + 1) % self.points.len()];
        -(end - start).perp().normalize_or_zero()
    }

    /// The step that takes point number `index` one pixel outwards from both of its edges.
    ///
    /// If the path bends by the angle `a` there, the mean of the two normals has the right
    /// direction and the length `cos(a / 2)`. The step must be `1 / cos(a / 2)` long, so it is the
    /// mean divided by its squared length.
    fn mitre(&self, index: usize) -> Vec2 {
        let last = self.points.len() - 1;
        // Each end of an open path has only one edge, which counts twice.
        let edge_before = match index {
            0 if self.is_closed => last,
            0 => 0,
            _ => index - 1,
        };
        let edge_after = if index == last && !self.is_closed {
            last - 1
        } else {
            index
        };
        let mean = (self.normal(edge_before) + self.normal(edge_after)) / 2.0;
        mean / mean.length_squared().max(MITRE_LIMIT)
    }

    /// Fills a closed path that has no dents.
    pub fn fill_convex(&self, mesh: &mut Mesh, brush: &Brush) {
        let count = self.points.len() as u32;
        if count < 3 {
            return;
        }
        let fringe = self.add_fringe_vertices(mesh, brush);
        // A triangle strip that zigzags from side to side: 0, last, 1, last - 1 and so on. It makes
        // fatter triangles than a fan, and those rasterise faster.
        let zigzag = |step: u32| {
            if step.is_multiple_of(2) {
                step / 2
            } else {
                count - 1 - step / 2
            }
        };
        for step in 0..count - 2 {
            let corners = [zigzag(step), zigzag(step + 1), zigzag(step + 2)];
            mesh.add_triangles(brush.fill, corners.map(|at| inner_vertex(&fringe, at)));
        }
        mesh.add_strip(brush.fill, fringe);
    }

    /// Fills any closed path that does not cross itself, by ear clipping.
    pub fn fill_concave(&mut self, mesh: &mut Mesh, brush: &Brush) {
        if self.points.len() < 3 {
            return;
        }
        let fringe = self.add_fringe_vertices(mesh, brush);
        let points = self.points.iter().map(Vec2::to_array);
        let holes = &[];
        self.earcut.earcut(points, holes, &mut self.triangles);
        let corners = self.triangles.iter();
        mesh.add_triangles(brush.fill, corners.map(|&at| inner_vertex(&fringe, at)));
        mesh.add_strip(brush.fill, fringe);
    }

    /// Adds an opaque inner vertex and a transparent outer one for each point of a closed path.
    fn add_fringe_vertices(&self, mesh: &mut Mesh, brush: &Brush) -> Strip {
        let first_vertex = mesh.next_vertex();
        for (index, &point) in self.points.iter().enumerate() {
            let outwards = self.mitre(index);
            brush.add_vertex(mesh, point - outwards / 2.0, 1.0);
            brush.add_vertex(mesh, point + outwards / 2.0, 0.0);
        }
        Strip {
            first_vertex,
            ribs: self.points.len() as u32,
            vertices_per_rib: 2,
            is_closed: true,
        }
    }

    /// Fills a closed path with a glow that dies away from `center` to its edge.
    pub fn fill_soft(&self, mesh: &mut Mesh, brush: &Brush, center: Vec2) {
        let stride = self.points.len().div_ceil(MAX_SOFT_POINTS).max(1);
        let spokes = Strip {
            first_vertex: mesh.next_vertex(),
            ribs: self.points.len().div_ceil(stride) as u32,
            vertices_per_rib: SOFT_FALLOFF.len() as u32,
            is_closed: true,
        };
        for &point in self.points.iter().step_by(stride) {
            for (part, alpha) in SOFT_FALLOFF {
                brush.add_vertex(mesh, center.lerp(point, part), alpha);
            }
        }
        mesh.add_strip(brush.fill, spokes);
    }

    /// Draws a line of `width` pixels along the path, with a fringe on each side.
    pub fn stroke(&self, mesh: &mut Mesh, brush: &Brush, width: f32) {
        if self.points.len() < 2 {
            return;
        }
        // A line thinner than a pixel is drawn a pixel wide and fainter.
        let half_width = width.max(1.0) / 2.0;
        let alpha = width.min(1.0);
        let inner = half_width - 0.5;
        let outer = half_width + 0.5;

        let line = Strip {
            first_vertex: mesh.next_vertex(),
            ribs: self.points.len() as u32,
            vertices_per_rib: 4,
            is_closed: self.is_closed,
        };
        for (index, &point) in self.points.iter().enumerate() {
            let outwards = self.mitre(index);
            brush.add_vertex(mesh, point - outwards * outer, 0.0);
            brush.add_vertex(mesh, point - outwards * inner, alpha);
            brush.add_vertex(mesh, point + outwards * inner, alpha);
            brush.add_vertex(mesh, point + outwards * outer, 0.0);
        }
        mesh.add_strip(brush.fill, line);
    }
}

/// The opaque vertex that `fringe` has for point number `point` of its path.
fn inner_vertex(fringe: &Strip, point: u32) -> u32 {
    fringe.first_vertex + point * fringe.vertices_per_rib
}

/// Fills an upright rectangle with no fringe, so that two that touch show no seam.
pub(super) fn fill_sharp_rect(mesh: &mut Mesh, brush: &Brush, rect: Rect) {
    let strip = Strip {
        first_vertex: mesh.next_vertex(),
        ribs: 2,
        vertices_per_rib: 2,
        is_closed: false,
    };
    for x in [rect.min.x, rect.max.x] {
        brush.add_vertex(mesh, vec2(x, rect.min.y), 1.0);
        brush.add_vertex(mesh, vec2(x, rect.max.y), 1.0);
    }
    mesh.add_strip(brush.fill, strip);
}

/// Fills between two curves, with a fringe on the upper one. `points` are pairs of an upper and a
/// lower point.
pub(super) fn fill_band(mesh: &mut Mesh, brush: &Brush, points: &[Vec2]) {
    const HALF_PIXEL: Vec2 = vec2(0.0, 0.5);
    let (pairs, _) = points.as_chunks();
    let strip = Strip {
        first_vertex: mesh.next_vertex(),
        ribs: pairs.len() as u32,
        vertices_per_rib: 3,
        is_closed: false,
    };
    for &[upper, lower] in pairs {
        brush.add_colored_vertex(mesh, upper - HALF_PIXEL, brush.start_color.alpha(0.0));
        brush.add_colored_vertex(mesh, upper + HALF_PIXEL, brush.start_color);
        // It reaches under the fringe of a band that starts on its lower curve.
        brush.add_colored_vertex(mesh, lower + HALF_PIXEL, brush.end_color);
    }
    mesh.add_strip(brush.fill, strip);
}
