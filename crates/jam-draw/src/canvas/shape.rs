//! Drawing shapes.

use super::tessellate::Brush;
use super::{Canvas, Fill};
use crate::{Color, Rect};
use glam::{Vec2, vec2};
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// A shape of more pixels than this is worth a draw call of its own, which need not read the atlas.
const LARGE: f32 = 12_000.0;

/// In pixels. The last three have their points in the canvas's path.
#[derive(Clone, Copy, Debug)]
enum Outline {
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
    Line(Vec2, Vec2),
    Polygon,
    Polyline,
    Band,
}

/// A shape about to be drawn, in white unless told otherwise. See [`Canvas::circle`] and its neighbours.
#[derive(Debug)]
pub struct Shape<'a> {
    canvas: &'a mut Canvas,
    outline: Outline,
    colors: [Color; 2],
    sideways: bool,
    border: Option<(f32, Color)>,
    /// These two are in pixels.
    width: f32,
    corner: f32,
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
        self.shape(
            Outline::Ellipse {
                center: self.lens.pixel(center),
                radii: radii.max(Vec2::ZERO) * self.lens.scale,
            },
            [],
        )
    }

    /// The line around a circle.
    pub fn ring(&mut self, center: Vec2, radius: f32) -> Shape<'_> {
        self.arc(center, radius, 0.0, TAU)
    }

    /// Part of a ring, from angle `from` through `sweep`.
    pub fn arc(&mut self, center: Vec2, radius: f32, from: f32, sweep: f32) -> Shape<'_> {
        let (center, radius) = (self.lens.pixel(center), radius.max(0.0) * self.lens.scale);
        self.shape(
            Outline::Arc {
                center,
                radius,
                from,
                sweep: sweep.clamp(-TAU, TAU),
            },
            [],
        )
    }

    /// A filled rectangle. Unless it is rounded or turned, it snaps to pixels, so that neighbours show no seam.
    pub fn rect(&mut self, rect: Rect) -> Shape<'_> {
        self.shape(
            Outline::Rect(Rect::new(
                self.lens.pixel(rect.min),
                self.lens.pixel(rect.max),
            )),
            [],
        )
    }

    /// A straight line with round ends.
    pub fn line(&mut self, from: Vec2, to: Vec2) -> Shape<'_> {
        self.shape(
            Outline::Line(self.lens.pixel(from), self.lens.pixel(to)),
            [],
        )
    }

    /// A line through `points`. For a long, sharply bent or growing one, use a [trail](Self::trail).
    pub fn polyline(&mut self, points: impl IntoIterator<Item = Vec2>) -> Shape<'_> {
        self.shape(Outline::Polyline, points)
    }

    /// A filled polygon. It may be concave, but must not cross itself.
    pub fn polygon(&mut self, points: impl IntoIterator<Item = Vec2>) -> Shape<'_> {
        self.shape(Outline::Polygon, points)
    }

    /// The area between two curves, given as pairs of an upper and a lower point: for hills, waves and strata. A
    /// gradient runs from the upper curve to the lower, and only the upper is anti-aliased.
    pub fn band(&mut self, ribs: impl IntoIterator<Item = [Vec2; 2]>) -> Shape<'_> {
        self.shape(Outline::Band, ribs.into_iter().flatten())
    }

    fn shape(&mut self, outline: Outline, points: impl IntoIterator<Item = Vec2>) -> Shape<'_> {
        self.path.points.clear();
        self.path
            .points
            .extend(points.into_iter().map(|point| self.lens.pixel(point)));
        let (colors, width) = ([Color::WHITE; 2], 4.0 * self.lens.scale);
        Shape {
            canvas: self,
            outline,
            colors,
            sideways: false,
            border: None,
            width,
            corner: 0.0,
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
        self.colors = [top, bottom];
        self
    }

    /// Shades it from left to right.
    pub fn gradient_across(mut self, left: Color, right: Color) -> Self {
        self.sideways = true;
        self.gradient(left, right)
    }

    /// Sets the width of a line, polyline, ring or arc; 4 by default.
    pub fn width(mut self, width: f32) -> Self {
        self.width = width.max(0.0) * self.canvas.lens.scale;
        self
    }

    /// Draws a line along the edge of a filled shape.
    pub fn outline(mut self, width: f32, color: Color) -> Self {
        self.border = Some((width.max(0.0) * self.canvas.lens.scale, color));
        self
    }

    /// Rounds a rectangle's corners.
    pub fn rounded(mut self, radius: f32) -> Self {
        self.corner = radius.max(0.0) * self.canvas.lens.scale;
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

    fn is_line(&self) -> bool {
        matches!(self.outline, Outline::Arc { .. } | Outline::Polyline)
    }

    fn bounds(&self) -> Rect {
        match self.outline {
            Outline::Ellipse { center, radii } => Rect::centered(center, 2.0 * radii),
            Outline::Arc { center, radius, .. } => {
                Rect::centered(center, Vec2::splat(2.0 * radius + self.width))
            }
            Outline::Rect(rect) => rect,
            Outline::Line(from, to) => Rect::new(from, to).grown(self.width / 2.0),
            _ if self
                .canvas
                .path
                .points
                .iter()
                .any(|point| !point.is_finite()) =>
            {
                Rect::EMPTY
            }
            _ => Rect::around(self.canvas.path.points.iter().copied()).grown(if self.is_line() {
                self.width
            } else {
                0.0
            }),
        }
    }

    fn brush(&self, bounds: Rect) -> Brush {
        let (lens, size) = (self.canvas.lens, bounds.size());
        let fill = match self.canvas.mesh.fill() {
            _ if self.grainy => Fill::Grainy,
            _ if size.element_product() > LARGE && !self.is_line() => Fill::Solid,
            Some(fill @ (Fill::Solid | Fill::Textured { .. })) => fill,
            _ => Fill::Textured {
                page: 0,
                pixelated: false,
            },
        };
        // Specks keep their place in the world, and halve or double as the camera zooms so as to stay about a pixel.
        let specks = (
            lens.pixel(Vec2::ZERO),
            (lens.scale.log2() - 0.3).floor().exp2() / lens.scale,
        );
        let along = if self.sideways {
            vec2(size.x, 0.0)
        } else {
            vec2(0.0, size.y)
        };
        let colors = self.colors.map(|color| color.alpha(self.canvas.opacity));
        Brush {
            fill,
            colors,
            from: bounds.min,
            along,
            additive: self.additive,
            specks,
        }
    }

    /// Puts the outline's points in the canvas's path. Returns whether it is closed.
    fn trace(&mut self) -> bool {
        let path = &mut self.canvas.path;
        match self.outline {
            Outline::Ellipse { center, radii } => {
                path.arc(center, radii.max(Vec2::splat(0.6)), 0.0, TAU)
            }
            Outline::Arc {
                center,
                radius,
                from,
                sweep,
            } => {
                path.arc(center, Vec2::splat(radius), from, sweep);
                return sweep.abs() == TAU;
            }
            Outline::Rect(rect) => {
                let radius = self.corner.min(rect.size().min_element() / 2.0);
                let Rect { min, max } = rect.grown(-radius);
                for (quarter, center) in [max, vec2(min.x, max.y), min, vec2(max.x, min.y)]
                    .into_iter()
                    .enumerate()
                {
                    path.arc(
                        center,
                        Vec2::splat(radius),
                        quarter as f32 * FRAC_PI_2,
                        FRAC_PI_2,
                    );
                }
            }
            Outline::Line(from, to) => {
                let (side, radii) = (
                    (to - from).perp().to_angle(),
                    Vec2::splat(self.width.max(1.0) / 2.0),
                );
                path.arc(from, radii, side, PI);
                path.arc(to, radii, side + PI, PI);
            }
            Outline::Polygon | Outline::Band => {}
            Outline::Polyline => return false,
        }
        true
    }

    /// How much of its colour a shape keeps that is drawn larger than it is, because it is thinner than a pixel.
    fn faintness(&self) -> f32 {
        match self.outline {
            Outline::Ellipse { radii, .. } => (radii / 0.6).min(Vec2::ONE).element_product(),
            Outline::Line(..) => self.width.min(1.0),
            _ => 1.0,
        }
    }
}

impl Drop for Shape<'_> {
    fn drop(&mut self) {
        let bounds = self.bounds();
        let reach = self.border.map_or(1.0, |(width, _)| width + 1.0)
            + if self.angle == 0.0 {
                0.0
            } else {
                bounds.size().max_element() / 2.0
            };
        if self.canvas.opacity == 0.0 || !self.canvas.lens.shows(bounds.grown(reach)) {
            return;
        }
        let mut brush = self.brush(bounds);
        brush.colors = brush.colors.map(|color| color.alpha(self.faintness()));
        let closed = self.trace();
        let is_line = self.is_line();
        let Canvas {
            mesh,
            path,
            opacity,
            ..
        } = &mut *self.canvas;
        if self.angle != 0.0 {
            let (turn, center) = (Vec2::from_angle(self.angle), bounds.center());
            path.points
                .iter_mut()
                .for_each(|point| *point = center + turn.rotate(*point - center));
        }
        let first = mesh.next();
        if let Outline::Band = self.outline {
            for &[top, bottom] in path.points.as_chunks().0 {
                brush.put_color(mesh, top - Vec2::Y / 2.0, brush.colors[0].alpha(0.0));
                brush.put_color(mesh, top + Vec2::Y / 2.0, brush.colors[0]);
                brush.put_color(mesh, bottom + Vec2::Y / 2.0, brush.colors[1]);
            }
            return mesh.ladder(brush.fill, first, path.points.len() as u32 / 2, 3, false);
        }
        path.tidy(closed);
        match self.outline {
            _ if brush.colors.iter().all(|color| color.a <= 0.0) => {}
            _ if is_line => path.stroke(mesh, &brush, self.width, closed),
            _ if self.soft => path.glow(mesh, &brush, bounds.center()),
            Outline::Rect(Rect { min, max }) if self.corner == 0.0 && self.angle == 0.0 => {
                [min, vec2(min.x, max.y), vec2(max.x, min.y), max]
                    .into_iter()
                    .for_each(|corner| brush.put(mesh, corner, 1.0));
                mesh.ladder(brush.fill, first, 2, 2, false);
            }
            outline => path.fill(mesh, &brush, !matches!(outline, Outline::Polygon)),
        }
        if let Some((width, color)) = self.border.filter(|_| !is_line) {
            path.stroke(
                mesh,
                &Brush {
                    colors: [color.alpha(*opacity); 2],
                    ..brush
                },
                width,
                true,
            );
        }
    }
}
