//! Drawing shapes.

use super::Canvas;
use super::brush::{Brush, Grain};
use super::mesh::Fill;
use super::tessellate;
use crate::atlas::WHITE_UV;
use crate::{Color, Rect};
use glam::{Vec2, vec2};
use jam_clock::Seconds;
use std::f32::consts::TAU;

const DEFAULT_LINE_WIDTH: f32 = 4.0;
/// A shape of more pixels than this is worth a draw call of its own, which need not read the atlas.
const LARGE_AREA: f32 = 12_000.0;
/// An ellipse with a smaller radius, in pixels, is drawn with this one and fainter, so that it does
/// not flicker as it moves.
const MIN_RADIUS: f32 = 0.6;

/// What a shape is, in pixels. The last three have their points in the canvas's path.
#[derive(Clone, Copy, Debug)]
enum Geometry {
    Ellipse {
        center: Vec2,
        radii: Vec2,
    },
    Arc {
        center: Vec2,
        radius: f32,
        from: f32,
        sweep: f32,
    },
    Rect(Rect),
    /// Drawn as a filled capsule, which gives it round ends.
    Line {
        from: Vec2,
        to: Vec2,
    },
    Polygon,
    Polyline,
    Band,
}

/// A line along the edge of a filled shape.
#[derive(Clone, Copy, Debug)]
struct Outline {
    /// In pixels.
    width: f32,
    color: Color,
}

/// A shape about to be drawn, in white unless told otherwise. See [`Canvas::circle`] and its
/// neighbours.
#[derive(Debug)]
pub struct Shape<'a> {
    canvas: &'a mut Canvas,
    geometry: Geometry,
    /// The colour at the top, or at the left if `is_gradient_across`.
    start_color: Color,
    /// The colour at the opposite side.
    end_color: Color,
    is_gradient_across: bool,
    outline: Option<Outline>,
    /// In pixels.
    line_width: f32,
    /// In pixels.
    corner_radius: f32,
    angle: f32,
    additive: bool,
    soft: bool,
    grainy: bool,
}

impl Canvas {
    /// A disc.
    pub fn circle(&mut self, center: Vec2, radius: f32) -> Shape<'_> {
        self.ellipse(center, Vec2::splat(radius))
    }

    /// A filled ellipse.
    pub fn ellipse(&mut self, center: Vec2, radii: Vec2) -> Shape<'_> {
        self.shape(Geometry::Ellipse {
            center: self.viewport.to_pixels(center),
            radii: radii.max(Vec2::ZERO) * self.viewport.scale,
        })
    }

    /// The line around a circle.
    pub fn ring(&mut self, center: Vec2, radius: f32) -> Shape<'_> {
        self.arc(center, radius, 0.0, TAU)
    }

    /// Part of a ring, from angle `from` through `sweep`.
    pub fn arc(&mut self, center: Vec2, radius: f32, from: f32, sweep: f32) -> Shape<'_> {
        self.shape(Geometry::Arc {
            center: self.viewport.to_pixels(center),
            radius: self.viewport.length_to_pixels(radius),
            from,
            sweep: sweep.clamp(-TAU, TAU),
        })
    }

    /// A filled rectangle. Unless it is rounded or turned, it snaps to pixels, so that neighbours
    /// show no seam.
    pub fn rect(&mut self, rect: Rect) -> Shape<'_> {
        self.shape(Geometry::Rect(self.viewport.rect_to_pixels(rect)))
    }

    /// A straight line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2) -> Shape<'_> {
        self.shape(Geometry::Line {
            from: self.viewport.to_pixels(from),
            to: self.viewport.to_pixels(to),
        })
    }

    /// A line through `points`. For a long, sharply bent or growing one, use a
    /// [trail](Self::trail).
    pub fn polyline(&mut self, points: impl IntoIterator<Item = Vec2>) -> Shape<'_> {
        self.shape_with_points(Geometry::Polyline, points)
    }

    /// A filled polygon. It may be concave, but must not cross itself.
    pub fn polygon(&mut self, points: impl IntoIterator<Item = Vec2>) -> Shape<'_> {
        self.shape_with_points(Geometry::Polygon, points)
    }

    /// The area between two curves, given as pairs of an upper and a lower point: for hills, waves
    /// and strata. A gradient runs from the upper curve to the lower, and only the upper is
    /// anti-aliased.
    pub fn band(&mut self, ribs: impl IntoIterator<Item = [Vec2; 2]>) -> Shape<'_> {
        self.shape_with_points(Geometry::Band, ribs.into_iter().flatten())
    }

    /// Starts a shape whose points are kept in the path.
    fn shape_with_points(
        &mut self,
        geometry: Geometry,
        points: impl IntoIterator<Item = Vec2>,
    ) -> Shape<'_> {
        let viewport = self.viewport;
        let shape = self.shape(geometry);
        let pixels = points.into_iter().map(|point| viewport.to_pixels(point));
        shape.canvas.path.points.extend(pixels);
        shape
    }

    /// Starts a shape, with an empty path.
    fn shape(&mut self, geometry: Geometry) -> Shape<'_> {
        self.path.points.clear();
        let line_width = self.viewport.length_to_pixels(DEFAULT_LINE_WIDTH);
        Shape {
            canvas: self,
            geometry,
            start_color: Color::WHITE,
            end_color: Color::WHITE,
            is_gradient_across: false,
            outline: None,
            line_width,
            corner_radius: 0.0,
            angle: 0.0,
            additive: false,
            soft: false,
            grainy: false,
        }
    }
}

impl Shape<'_> {
    /// Sets its colour.
    pub fn color(self, color: Color) -> Self {
        self.gradient(color, color)
    }

    /// Shades it from top to bottom.
    pub fn gradient(mut self, top: Color, bottom: Color) -> Self {
        self.start_color = top;
        self.end_color = bottom;
        self
    }

    /// Shades it from left to right.
    pub fn gradient_across(mut self, left: Color, right: Color) -> Self {
        self.is_gradient_across = true;
        self.gradient(left, right)
    }

    /// Sets the width of a line, polyline, ring or arc; 4 by default.
    pub fn width(mut self, width: f32) -> Self {
        self.line_width = self.canvas.viewport.length_to_pixels(width);
        self
    }

    /// Draws a line along the edge of a filled shape.
    pub fn outline(mut self, width: f32, color: Color) -> Self {
        let width = self.canvas.viewport.length_to_pixels(width);
        self.outline = Some(Outline { width, color });
        self
    }

    /// Rounds a rectangle's corners.
    pub fn rounded(mut self, radius: f32) -> Self {
        self.corner_radius = self.canvas.viewport.length_to_pixels(radius);
        self
    }

    /// Turns it about its middle.
    pub fn rotate(mut self, angle: f32) -> Self {
        self.angle += angle;
        self
    }

    /// Adds its light to what lies beneath, if `additive`.
    pub fn additive(mut self, additive: bool) -> Self {
        self.additive = additive;
        self
    }

    /// Fades a filled shape from its middle to nothing at its edge: for glows and shadows.
    pub fn soft(mut self) -> Self {
        self.soft = true;
        self
    }

    /// Gives it the grain of paper, which moves with the camera.
    pub fn grainy(mut self) -> Self {
        self.grainy = true;
        self
    }

    /// Colours it with one of the game's [shaders](crate::Sprite::shader), in place of any grain.
    /// Its outline stays plain.
    pub fn shader<const N: usize>(self, name: &str, numbers: [f32; N]) -> Self {
        self.canvas.shade_with(name, numbers);
        self
    }

    /// Flashes all but its outline, and hides any grain meanwhile.
    /// See [`Sprite::flash`](crate::Sprite::flash).
    pub fn flash(self, start: impl Into<Option<Seconds>>, color: Color) -> Self {
        self.canvas.shade_with_flash(start.into(), color);
        self
    }
}

impl Drop for Shape<'_> {
    fn drop(&mut self) {
        let bounds = self.bounds();
        if !self.is_visible(bounds) {
            self.canvas.shading = None;
            return;
        }
        let plain_brush = self.brush(bounds);
        let brush = self.canvas.shaded_brush(plain_brush, bounds, self.angle);
        self.trace_path();
        if self.angle != 0.0 {
            self.canvas.path.rotate(bounds.center(), self.angle);
        }

        // A band's points are pairs, and no path around it, so it can have no outline.
        if let Geometry::Band = self.geometry {
            tessellate::fill_band(&mut self.canvas.mesh, &brush, &self.canvas.path.points);
            return;
        }
        self.canvas.path.tidy();
        if !brush.is_invisible() {
            self.paint_body(&brush, bounds);
        }
        if let Some(outline) = self.outline
            && !self.is_stroked()
        {
            let canvas = &mut *self.canvas;
            let brush = plain_brush.with_color(outline.color.alpha(canvas.opacity));
            canvas.path.stroke(&mut canvas.mesh, &brush, outline.width);
        }
    }
}

impl Shape<'_> {
    /// Whether it is drawn as a line along its path, and not by filling the path.
    fn is_stroked(&self) -> bool {
        matches!(self.geometry, Geometry::Arc { .. } | Geometry::Polyline)
    }

    /// The pixels that it covers before it is rotated, without its outline.
    fn bounds(&self) -> Rect {
        match self.geometry {
            Geometry::Ellipse { center, radii } => Rect::centered(center, 2.0 * radii),
            Geometry::Arc { center, radius, .. } => {
                Rect::centered(center, Vec2::splat(2.0 * radius + self.line_width))
            }
            Geometry::Rect(rect) => rect,
            Geometry::Line { from, to } => Rect::new(from, to).grown(self.line_width / 2.0),
            // A sharp corner's mitre sticks out by up to the whole width.
            Geometry::Polyline => self.canvas.path.bounds().grown(self.line_width),
            Geometry::Polygon | Geometry::Band => self.canvas.path.bounds(),
        }
    }

    /// Whether any of it may show.
    fn is_visible(&self, bounds: Rect) -> bool {
        // One pixel is for anti-aliasing.
        let mut margin = 1.0;
        if let Some(outline) = self.outline {
            margin += outline.width;
        }
        if self.angle != 0.0 {
            margin += bounds.size().max_element() / 2.0;
        }
        self.canvas.opacity != 0.0 && self.canvas.viewport.shows(bounds.grown(margin))
    }

    fn brush(&self, bounds: Rect) -> Brush {
        let size = bounds.size();
        let gradient_span = if self.is_gradient_across {
            vec2(size.x, 0.0)
        } else {
            vec2(0.0, size.y)
        };
        let opacity = self.canvas.opacity;
        let coverage = self.sub_pixel_coverage();
        Brush {
            fill: self.choose_fill(size),
            start_color: self.start_color.alpha(opacity).alpha(coverage),
            end_color: self.end_color.alpha(opacity).alpha(coverage),
            gradient_start: bounds.min,
            gradient_span,
            additive: self.additive,
            grain: Grain::new(self.canvas.viewport),
            uv: WHITE_UV,
        }
    }

    /// The shader for a shape of `size` pixels.
    fn choose_fill(&self, size: Vec2) -> Fill {
        if self.grainy {
            return Fill::Grainy;
        }
        if size.element_product() > LARGE_AREA && !self.is_stroked() {
            return Fill::Solid;
        }
        // Every page of the atlas has a white spot, so a small shape can join the last draw call.
        match self.canvas.mesh.last_fill() {
            Some(Fill::Grainy | Fill::Custom(_)) | None => Fill::Textured {
                page: 0,
                pixelated: false,
            },
            Some(fill) => fill,
        }
    }

    /// A shape that is thinner than a pixel is drawn larger than it is. This is the share of that
    /// larger area which it really covers, and so the share of its alpha that it keeps.
    fn sub_pixel_coverage(&self) -> f32 {
        match self.geometry {
            Geometry::Ellipse { radii, .. } => {
                (radii / MIN_RADIUS).min(Vec2::ONE).element_product()
            }
            Geometry::Line { .. } => self.line_width.min(1.0),
            _ => 1.0,
        }
    }

    /// Puts the shape's points in the canvas's path, unless they are there already.
    fn trace_path(&mut self) {
        let path = &mut self.canvas.path;
        path.is_closed = true;
        match self.geometry {
            Geometry::Ellipse { center, radii } => {
                path.add_arc(center, radii.max(Vec2::splat(MIN_RADIUS)), 0.0, TAU);
            }
            Geometry::Arc {
                center,
                radius,
                from,
                sweep,
            } => {
                path.add_arc(center, Vec2::splat(radius), from, sweep);
                path.is_closed = sweep.abs() == TAU;
            }
            Geometry::Rect(rect) => path.add_rounded_rect(rect, self.corner_radius),
            Geometry::Line { from, to } => {
                path.add_capsule(from, to, self.line_width.max(1.0) / 2.0);
            }
            Geometry::Polyline => path.is_closed = false,
            Geometry::Polygon | Geometry::Band => {}
        }
    }

    /// Adds the triangles of all but its outline.
    fn paint_body(&mut self, brush: &Brush, bounds: Rect) {
        let is_stroked = self.is_stroked();
        let has_upright_corners = self.corner_radius == 0.0 && self.angle == 0.0;
        let path = &mut self.canvas.path;
        let mesh = &mut self.canvas.mesh;
        if is_stroked {
            path.stroke(mesh, brush, self.line_width);
        } else if self.soft {
            path.fill_soft(mesh, brush, bounds.center());
        } else {
            match self.geometry {
                Geometry::Rect(rect) if has_upright_corners => {
                    tessellate::fill_sharp_rect(mesh, brush, rect);
                }
                Geometry::Polygon => path.fill_concave(mesh, brush),
                _ => path.fill_convex(mesh, brush),
            }
        }
    }
}
