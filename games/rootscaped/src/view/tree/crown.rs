//! A tree's foliage, in five layers: dark clumps behind the boughs, and in front of them light
//! clumps, single leaves, flowers and fruit.
//!
//! Each layer covers the crown's masses with spots, and puts a sprite on some of them. The spots
//! lie on a sunflower spiral (Vogel's model), which covers a disc evenly with no rows and no bald
//! patches: spot `i` of `n` is at the angle `i × 137.5°` and the radius `√((i + ½) / n)`.
//!
//! Lengths are in tree units, and y points down.

use super::boughs::Twig;
use super::forms::{ANY_TILT, Form, HANGING_TILT};
use super::sprig::Sprig;
use crate::rules::BLOOM;
use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// The spiral's 137.5°, in radians.
const GOLDEN_ANGLE: f32 = 2.4;
/// The share of the rectangle around it that an ellipse covers, which is π / 4.
const ELLIPSE_SHARE: f32 = 0.785;

/// The area for each spot of a layer. The smaller it is, the denser the layer.
const AREA_PER_BACK_CLUMP: f32 = 330.0;
const AREA_PER_FRONT_CLUMP: f32 = 105.0;
const AREA_PER_LEAF: f32 = 330.0;
const AREA_PER_FLOWER: f32 = 190.0;
const AREA_PER_FROND: f32 = 110.0;
const AREA_PER_FRUIT: f32 = 1300.0;

/// The largest tilt of a clump, in radians.
const CLUMP_TILT: f32 = 0.25;
/// Scales a frond, for each unit of the tree's height.
const FROND_SCALE: f32 = 0.0026;
/// A tree that is lower than this has smaller clumps.
const FULL_CLUMP_HEIGHT: f32 = 400.0;

/// The sprites of a crown, each list in the order that it is drawn.
#[derive(Clone)]
pub struct Crown {
    /// Those behind the boughs.
    pub behind: Vec<Sprig>,
    pub in_front: Vec<Sprig>,
}

/// What a crown is built from.
pub struct CrownPlan<'a> {
    pub form: &'static Form,
    /// The rectangle around each ellipse of foliage.
    pub masses: &'a [Rect],
    pub twigs: Vec<Twig>,
    pub tree_height: f32,
    /// How much of the crown blossoms, from 0 to 1.
    pub blossom: f32,
    pub bears_fruit: bool,
}

/// A place for a sprite.
#[derive(Clone)]
struct Spot {
    position: Vec2,
    /// Its place in its mass, from about (-1, -1) at the top left to (1, 1) at the bottom right.
    within_mass: Vec2,
    /// From about 0 in the shade to 1 in the sun.
    light: f32,
    /// The tree's age when a sprite can appear here, soon after the nearest twig.
    born: f32,
}

impl CrownPlan<'_> {
    /// Makes all the layers.
    pub fn build(&self, rng: &mut Dice) -> Crown {
        let behind = self.back_clumps(rng);
        let mut in_front = self.front_clumps(rng);
        in_front.extend(self.fronds(rng));
        in_front.extend(self.leaves(rng));
        in_front.extend(self.flowers(rng));
        in_front.extend(self.fruit(rng));
        Crown { behind, in_front }
    }

    /// Large, dark clumps. They stick out a little, and most at the lower right, like a shadow.
    fn back_clumps(&self, rng: &mut Dice) -> Vec<Sprig> {
        let size = self.clump_size();
        let sprite = self.form.clump_sprites[0];
        let mut clumps = Vec::new();
        for mut spot in self.spots(AREA_PER_BACK_CLUMP * size * size, rng) {
            spot.position += vec2(4.0, 3.0) + 5.0 * size * spot.within_mass;
            let shade = 0.25 * spot.light - 0.03;
            let clump = self.clump(sprite, &spot, 0.6 * size, shade, rng);
            // The front clumps cover the inside of a mass's upper half.
            let is_hidden = spot.within_mass.y < 0.0 && spot.within_mass.length() < 0.75;
            if !is_hidden {
                clumps.push(clump);
            }
        }
        clumps
    }

    /// Smaller clumps in the full range of colours. The lightest are the smallest.
    fn front_clumps(&self, rng: &mut Dice) -> Vec<Sprig> {
        let size = self.clump_size();
        let spots = self.spots(AREA_PER_FRONT_CLUMP * size * size, rng);
        let mut clumps = Vec::new();
        for (index, spot) in spots.iter().enumerate() {
            // They end at a wavy line, so that the boughs show through the underside in places.
            let lower_edge = 0.45 + 0.5 * (spot.position.x * 0.06).sin();
            if spot.within_mass.y < lower_edge {
                let sprite = self.form.clump_sprites[index % 2];
                let scale = (0.47 - 0.12 * spot.light) * size;
                clumps.push(self.clump(sprite, spot, scale, spot.light, rng));
            }
        }
        clumps
    }

    /// Long strands that hang from the lower half of each mass, if the form has them.
    fn fronds(&self, rng: &mut Dice) -> Vec<Sprig> {
        let Some(sprite) = self.form.frond_sprite else {
            return Vec::new();
        };
        let mut fronds = Vec::new();
        for spot in self.spots(AREA_PER_FROND, rng) {
            if spot.within_mass.y > -0.2 {
                let scale = FROND_SCALE * self.tree_height;
                let mut frond = self.clump(sprite, &spot, scale, spot.light + 0.2, rng);
                frond.angle = -0.12 * spot.within_mass.x;
                fronds.push(frond);
            }
        }
        fronds
    }

    /// Single leaves, mostly along the underside, where the front clumps leave gaps.
    fn leaves(&self, rng: &mut Dice) -> Vec<Sprig> {
        let scale = 0.5 * self.clump_size().sqrt();
        let mut leaves = Vec::new();
        for spot in self.spots(AREA_PER_LEAF, rng) {
            let chance = 0.14 + spot.within_mass.y.max(0.0).powi(3);
            if rng.random::<f32>() < chance {
                let mut leaf = self.sprig(self.form.leaf_sprite, &spot, scale, ANY_TILT, rng);
                leaf.born += 1.0;
                leaves.push(leaf);
            }
        }
        leaves
    }

    /// Flowers where the crown blossoms, and most of them in the sun.
    fn flowers(&self, rng: &mut Dice) -> Vec<Sprig> {
        let form = self.form;
        let mut flowers = Vec::new();
        for spot in self.spots(AREA_PER_FLOWER, rng) {
            if self.is_in_blossom(&spot) && rng.random::<f32>() < spot.light {
                let mut flower = self.sprig(form.flower_sprite, &spot, 0.33, form.flower_tilt, rng);
                flower.born = flower.blossoms + rng.random_range(0.0..0.7);
                flowers.push(flower);
            }
        }
        flowers
    }

    /// Fruit, if the tree bears any. It comes after the blossom, and not on the top of a mass.
    fn fruit(&self, rng: &mut Dice) -> Vec<Sprig> {
        let mut all_fruit = Vec::new();
        for spot in self.spots(AREA_PER_FRUIT, rng) {
            if self.bears_fruit && spot.within_mass.y > -0.4 {
                let mut fruit = self.sprig(self.form.fruit_sprite, &spot, 0.75, HANGING_TILT, rng);
                fruit.born = fruit.blossoms + rng.random_range(1.5..3.0);
                all_fruit.push(fruit);
            }
        }
        all_fruit
    }

    /// One spot for each `area_per_spot` of the masses. The darkest come first, so that the lit
    /// sprites are drawn over them.
    fn spots(&self, area_per_spot: f32, rng: &mut Dice) -> Vec<Spot> {
        let mut spots = Vec::new();
        for mass in self.masses {
            let count = (ELLIPSE_SHARE * mass.size().element_product() / area_per_spot).ceil();
            let rotation = rng.random_range(0.0..TAU);
            for index in 0..count as u32 {
                let within_mass = spiral_point(index as f32, count, rotation, rng);
                let position = mass.center() + within_mass * mass.size() / 2.0;
                let light = light_at(position, within_mass, rotation, rng);
                if let Some(twig) = self.nearest_twig(position) {
                    let born = twig.born + rng.random_range(0.3..1.2);
                    spots.push(Spot {
                        position,
                        within_mass,
                        light,
                        born,
                    });
                }
            }
        }
        spots.sort_by(|a, b| a.light.total_cmp(&b.light));
        spots
    }

    fn nearest_twig(&self, position: Vec2) -> Option<&Twig> {
        let distance = |twig: &Twig| twig.position.distance_squared(position);
        self.twigs
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Scales the clumps, and the distance between them.
    fn clump_size(&self) -> f32 {
        (self.tree_height / FULL_CLUMP_HEIGHT).clamp(0.62, 1.0) * self.form.clump_scale
    }

    /// The more blossom the tree has earned, the further it spreads down from the sunny tops.
    fn is_in_blossom(&self, spot: &Spot) -> bool {
        spot.light > 1.1 - 1.25 * self.blossom
    }

    /// A clump, tinted with the species' colour for `light`.
    fn clump(
        &self,
        sprite: &'static str,
        spot: &Spot,
        scale: f32,
        light: f32,
        rng: &mut Dice,
    ) -> Sprig {
        let color = Color::ramp(&self.form.leaf_colors.map(Color::hex), light);
        let blossom_color = if self.is_in_blossom(spot) {
            Color::ramp(&self.form.blossom_colors.map(Color::hex), light)
        } else {
            color
        };
        Sprig {
            color,
            blossom_color,
            ..self.sprig(sprite, spot, scale, CLUMP_TILT, rng)
        }
    }

    /// A sprig with no tint, at about `scale`, and tilted by up to `max_tilt` radians either way.
    fn sprig(
        &self,
        sprite: &'static str,
        spot: &Spot,
        scale: f32,
        max_tilt: f32,
        rng: &mut Dice,
    ) -> Sprig {
        // The blossom runs out from the foot of the trunk as a wave.
        let wave_delay = 0.9 * spot.position.length() / self.tree_height;
        Sprig {
            sprite,
            position: spot.position,
            scale: scale * rng.random_range(0.8..1.2),
            angle: rng.random_range(-max_tilt..max_tilt),
            color: Color::WHITE,
            blossom_color: Color::WHITE,
            born: spot.born,
            blossoms: BLOOM.to_f32() - 0.5 + wave_delay,
        }
    }
}

/// Point number `index` of a sunflower spiral of `count` points, which is turned by `rotation` and
/// about fills the unit circle.
fn spiral_point(index: f32, count: f32, rotation: f32, rng: &mut Dice) -> Vec2 {
    let angle = rotation + GOLDEN_ANGLE * index;
    let radius = ((index + 0.5) / count).sqrt();
    // Five lobes and some noise keep the outline from being a perfect ellipse.
    let lobes = 0.1 * (5.0 * angle + 7.0 * rotation).sin();
    let noise: f32 = rng.random_range(-0.08..0.08);
    Vec2::from_angle(angle) * radius * (1.0 + lobes + noise)
}

/// How well lit a spot is. The sun is above, and a little to the left. `phase` varies the pattern.
fn light_at(position: Vec2, within_mass: Vec2, phase: f32, rng: &mut Dice) -> f32 {
    let sunlight = 0.56 - 0.33 * within_mass.y - 0.13 * within_mass.x;
    // A warped checkerboard of light and shade makes the mass look like many billows.
    let across = position.x * 0.085 + 2.0 * (position.y * 0.05).sin();
    let down = position.y * 0.11 + phase;
    let billow = across.sin() * down.sin();
    let noise: f32 = rng.random_range(-0.05..0.05);
    sunlight + 0.14 * billow + noise
}
