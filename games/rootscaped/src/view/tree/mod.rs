//! The tree that a run has earned. Its height is the score, splits give it boughs, depth gives it
//! blossom, and a win gives it fruit.
//!
//! It is made in four steps, all from the run's seed:
//!
//! 1. The [`forms`] gives the outline of the crown, as a few ellipses called masses.
//! 2. [`boughs`] grows a trunk and branches that fill those masses.
//! 3. [`crown`] covers the masses with clumps, leaves, flowers and fruit.
//! 4. [`base`] widens the foot of the trunk, and adds great roots.
//!
//! All of that is done at once, and gives each part a time at which it appears. The tree can then
//! be drawn as it is at any age.
//!
//! Steps 1 to 3 work in *tree units*, of which one is about a unit of screen space when the grown
//! tree is shown. Twigs and leaves have fixed sizes in them, so they look alike on every tree: a
//! sapling has a few, and a giant has thousands. The origin is the trunk's foot, and y points down.

mod base;
mod boughs;
mod crown;
mod forms;
mod sprig;
#[cfg(test)]
mod tests;

use super::{SCREEN_SIDE, animation_time};
use crate::rules::{BLOOM, GROWING_SECONDS, GrownTree, random_sign};
use crate::view::ground::Quality;
use base::Base;
use boughs::Boughs;
use crown::{Crown, CrownPlan};
use forms::{Form, MAX_MASSES};
use jam_engine::prelude::*;

/// An age at which every part of a tree has appeared.
const FULL_GROWN: f32 = 60.0;
/// Even the smallest tree is this many tree units high, so that it has room for some boughs.
const MIN_HEIGHT_IN_UNITS: f32 = 190.0;
/// The most of the view's height that a tree fills.
const MAX_VIEW_SHARE: f32 = 0.66;
/// The width of a twig in tree units, before the species' stoutness.
const TWIG_WIDTH: f32 = 1.6;
/// The bark of every sapling. Even a birch's is brown, and white would be lost against the dawn.
const SAPLING_BARK: Color = Color::hex(0x5f3c33);
/// Between these heights in metres, the bark turns to its species' colour.
const SAPLING_METRES: f32 = 4.0;
const MATURE_METRES: f32 = 10.0;
/// A run that gets no deeper than this earns the least blossom.
const LEAST_BLOSSOM_DEPTH: f32 = 60.0;
/// A run that gets this deep earns full blossom.
const FULL_BLOSSOM_DEPTH: f32 = 450.0;
/// About how many petals or leaves blow off a tree in full blossom when it opens.
const PETALS_AT_BLOOM: f32 = 150.0;
/// About how many blow off it in each second after that.
const PETALS_PER_SECOND: f32 = 9.0;

/// A tree, ready to be drawn at any age. An age is the seconds since it began to grow.
#[derive(Clone)]
pub struct Tree {
    form: &'static Form,
    /// In u.
    height: f32,
    /// The length of a tree unit in u.
    unit: f32,
    /// The trunk and the boughs.
    wood: Trail,
    /// The width of a twig in u.
    twig_width: f32,
    bark_color: Color,
    base: Base,
    crown: Crown,
    /// How much of the crown blossoms, from 0 to 1.
    blossom: f32,
    /// The petals or leaves in the air.
    petals: Particles,
    has_bloomed: bool,
}

impl Tree {
    /// Makes the tree of a run.
    pub fn new(grown: GrownTree) -> Self {
        let form = forms::form_of(grown.species, grown.seed);
        let mut rng = Dice::seed_from_u64(grown.seed);
        let height = height_of(grown);
        let unit = (view_height(height) / SCREEN_SIDE).min(height / MIN_HEIGHT_IN_UNITS);
        let height_in_units = height / unit;
        let blossom = ease::progress(grown.depth as f32, LEAST_BLOSSOM_DEPTH, FULL_BLOSSOM_DEPTH);

        let masses = place_masses(form, grown.splits, height_in_units, &mut rng);
        let trunk_height = form.trunk_height * height_in_units;
        let boughs = Boughs::grow(&masses, trunk_height, form.wobble, &mut rng);
        let plan = CrownPlan {
            form,
            masses: &masses,
            twigs: boughs.twigs(),
            tree_height: height_in_units,
            blossom,
            bears_fruit: grown.has_won,
        };
        let crown = plan.build(&mut rng);

        // Leonardo's rule: a trunk has about the cross-section of all its twigs together. So its
        // width goes with about the square root of their number.
        let twig_width = TWIG_WIDTH * form.stoutness * unit;
        let trunk_width = twig_width * (boughs.tip_count() as f32).powf(1.0 / 2.1) * 1.55;
        let base = Base::new(trunk_width, height, unit, &mut rng);

        let maturity = ease::progress(grown.metres(), SAPLING_METRES, MATURE_METRES);

        Self {
            form,
            height,
            unit,
            wood: boughs.to_trail(unit),
            twig_width,
            bark_color: SAPLING_BARK.mix(Color::hex(form.bark_color), maturity),
            base,
            crown,
            blossom,
            petals: Particles::default(),
            has_bloomed: false,
        }
    }

    /// The name of its form.
    pub fn name(&self) -> &'static str {
        self.form.name
    }

    /// The height in u of the view that shows it. A great tree fills more of that than a poor one.
    pub fn view_height(&self) -> f32 {
        view_height(self.height)
    }

    /// Moves the petals on by one frame. They start with a burst when the blossom opens.
    pub fn update(&mut self, age: f32, view: &View) {
        if self.has_bloomed {
            self.shed_petals(PETALS_PER_SECOND * view.dt(), 30.0, age, view);
        } else if age >= BLOOM.to_f32() {
            self.has_bloomed = true;
            self.shed_petals(PETALS_AT_BLOOM, 260.0, age, view);
        }
        self.petals.update(view.dt());
    }

    /// Lets petals go from random places in the crown, at up to `speed` tree units a second.
    /// `full_count` is for a tree in full blossom, and one with less sheds fewer.
    fn shed_petals(&mut self, full_count: f32, speed: f32, age: f32, view: &View) {
        let sprigs = &self.crown.in_front;
        if view.reduced_motion() || sprigs.is_empty() {
            return;
        }
        let form = self.form;
        let wind_and_gravity = self.unit * vec2(42.0, 24.0);
        let petal = Burst::sprites(form.falling_sprite, self.unit * form.falling_scale)
            .speed(self.unit * speed)
            .drag(0.9)
            .spin(3.0)
            .life(9.0)
            .gravity(wind_and_gravity);

        // A count below 1 is the chance of one petal.
        let count = full_count * (0.08 + self.blossom);
        let milliseconds = (age * 1e3) as i32;
        for index in 0..count.ceil() as i32 {
            let random = ease::scatter([milliseconds, index, 0]);
            let sprig = &sprigs[(random * sprigs.len() as f32) as usize];
            self.petals
                .emit(sprig.position * self.unit, count.min(1.0), petal);
        }
    }

    /// Draws it full grown, with its foot at `foot` and `scale` times its size. The canvas must have
    /// `camera`, and has that again afterwards.
    pub fn draw_at(
        &self,
        foot: Vec2,
        scale: f32,
        camera: &Camera,
        canvas: &mut Canvas,
        view: &View,
    ) {
        canvas.set_camera(&Camera::new(
            (camera.center - foot) / scale,
            camera.size / scale,
        ));
        self.draw(canvas, FULL_GROWN, Quality::Full, view);
        canvas.set_camera(camera);
    }

    /// Draws it as it is at `age`, from back to front.
    pub fn draw(&self, canvas: &mut Canvas, age: f32, quality: Quality, view: &View) {
        let is_coarse = quality == Quality::Plain;
        let unit = self.unit;
        let bark_color = self.bark_color;
        let bark = Material::bark(Color::hex(self.form.bark_highlight), 9.0 * unit);
        let wind_time = if view.reduced_motion() {
            None
        } else {
            Some(animation_time(view.time()))
        };

        for sprig in &self.crown.behind {
            sprig.draw(canvas, unit, age, wind_time);
        }
        self.base.draw_flare(canvas, bark.clone(), bark_color, age);
        canvas
            .trail(&self.wood)
            .width(Width::botanical(self.twig_width, 30.0 * unit).swelling(4.5))
            .material(bark)
            .color(bark_color)
            .coarse(is_coarse)
            .at_time(age);
        self.base.draw_roots(canvas, age, is_coarse);
        for sprig in &self.crown.in_front {
            sprig.draw(canvas, unit, age, wind_time);
        }
        self.petals.draw(canvas);
    }
}

/// A tree's height in u. Even a run that scores nothing gets a small one.
pub fn height_of(grown: GrownTree) -> f32 {
    4.0 + 1.65 * grown.metres()
}

/// The name of a tree's kind.
pub fn name_of(grown: GrownTree) -> &'static str {
    forms::form_of(grown.species, grown.seed).name
}

/// The height of the view for a tree of `tree_height`, both in u. It grows more slowly than the
/// tree does, so that a taller tree also looks taller.
pub fn view_height(tree_height: f32) -> f32 {
    (17.0 + 1.08 * tree_height).max(tree_height / MAX_VIEW_SHARE)
}

/// The masses of a crown, each as the rectangle around its ellipse, in tree units. More splits give
/// more masses.
fn place_masses(form: &Form, splits: u32, tree_height: f32, rng: &mut Dice) -> Vec<Rect> {
    let mirror = random_sign(rng);
    let earned_count = (1.0 + 1.15 * (splits as f32).sqrt()).min(MAX_MASSES as f32) as usize;
    // A crown of few masses keeps them closer to the trunk.
    let spread = 0.6 + 0.045 * earned_count as f32;

    let mut masses = Vec::new();
    for mass in &form.masses[..earned_count.max(2)] {
        let jitter = vec2(
            rng.random_range(-0.03..0.03),
            rng.random_range(-0.015..0.015),
        );
        let center = vec2(mirror * mass.x * spread, -mass.y) + jitter;
        let size = 2.0 * vec2(mass.half_width, mass.half_height);
        masses.push(Rect::centered(center * tree_height, size * tree_height));
    }
    masses
}
