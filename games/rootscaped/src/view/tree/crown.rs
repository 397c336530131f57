//! A tree's foliage: dark clumps behind the boughs, light ones before them, then leaves, flowers and fruit.

use super::species::Species;
use crate::rules::BLOOM;
use jam_engine::prelude::*;
use std::f32::consts::TAU;

/// A clump, a leaf, a flower or a fruit.
pub struct Sprig {
    pub name: &'static str,
    pub at: Vec2,
    scale: f32,
    angle: f32,
    /// Before the blossom opens, and after.
    colors: [Color; 2],
    born: f32,
    /// When the wave of blossom reaches it.
    opens: f32,
}

/// What a crown is made for. Lengths are in the units that the tree was grown in.
pub struct Frame<'a> {
    pub species: &'static Species,
    pub masses: &'a [Rect],
    /// The thin twigs, and when each grows.
    pub twigs: Vec<(Vec2, f32)>,
    pub height: f32,
    /// From 0 to 1.
    pub blossom: f32,
    pub bears_fruit: bool,
}

pub struct Crown {
    pub behind: Vec<Sprig>,
    pub in_front: Vec<Sprig>,
}

/// A place in a mass of foliage.
struct Spot {
    at: Vec2,
    /// From -1 at the mass's top and left to 1 at its bottom and right.
    within: Vec2,
    /// From 0 in the shade to 1 in the sun.
    light: f32,
    born: f32,
}

impl Frame<'_> {
    /// One spot for each `room` of the masses' area, in a sunflower's spiral so that they leave no bald patch.
    fn spots(&self, room: f32, dice: &mut Dice) -> Vec<Spot> {
        let mut spots = Vec::new();
        for mass in self.masses {
            let (count, turn) = (
                (0.785 * mass.size().element_product() / room).ceil(),
                dice.random_range(0.0..TAU),
            );
            for index in 0..count as u32 {
                let angle = turn + 2.4 * index as f32;
                let lobes =
                    1.0 + 0.1 * (5.0 * angle + 7.0 * turn).sin() + dice.random_range(-0.08..0.08);
                let within =
                    Vec2::from_angle(angle) * ((index as f32 + 0.5) / count).sqrt() * lobes;
                let at = mass.center() + within * mass.size() / 2.0;
                let twig = self.twigs.iter().min_by(|a, b| {
                    a.0.distance_squared(at)
                        .total_cmp(&b.0.distance_squared(at))
                });
                // Billows catch the light on their tops.
                let billow =
                    (at.x * 0.085 + 2.0 * (at.y * 0.05).sin()).sin() * (at.y * 0.11 + turn).sin();
                let light = 0.56 - 0.33 * within.y - 0.13 * within.x
                    + 0.14 * billow
                    + dice.random_range(-0.05..0.05);
                spots.extend(twig.map(|twig| Spot {
                    at,
                    within,
                    light,
                    born: twig.1 + dice.random_range(0.3..1.2),
                }));
            }
        }
        spots.sort_by(|a, b| a.light.total_cmp(&b.light));
        spots
    }

    /// Blossom spreads down from the sunny tops.
    fn is_in_blossom(&self, spot: &Spot) -> bool {
        spot.light > 1.1 - 1.25 * self.blossom
    }

    fn sprig(
        &self,
        name: &'static str,
        spot: &Spot,
        scale: f32,
        turn: f32,
        dice: &mut Dice,
    ) -> Sprig {
        Sprig {
            name,
            at: spot.at,
            scale: scale * dice.random_range(0.8..1.2),
            angle: dice.random_range(-turn..turn),
            colors: [Color::WHITE; 2],
            born: spot.born,
            opens: BLOOM.to_f32() - 0.5 + 0.9 * spot.at.length() / self.height,
        }
    }

    pub fn clothe(&self, dice: &mut Dice) -> Crown {
        let species = self.species;
        let [leaves, flowers] =
            [species.leaves, species.in_blossom].map(|ramp| ramp.map(Color::hex));
        // A sapling's clumps are smaller, and flat ones are wider than they are tall.
        let size = (self.height / 400.0).clamp(0.62, 1.0)
            * if species.clumps[0] == "crown-flat" {
                0.74
            } else {
                1.0
            };
        let clump = |spot: &Spot, name, scale: f32, light: f32, dice: &mut Dice| {
            let turned = if self.is_in_blossom(spot) {
                &flowers
            } else {
                &leaves
            };
            let colors = [&leaves, turned].map(|ramp| Color::ramp(ramp, light));
            Sprig {
                colors,
                ..self.sprig(name, spot, scale * size, 0.25, dice)
            }
        };

        let (mut behind, mut in_front) = (Vec::new(), Vec::new());
        for mut spot in self.spots(330.0 * size * size, dice) {
            spot.at += vec2(4.0, 3.0) + 5.0 * size * spot.within;
            behind.push(clump(
                &spot,
                species.clumps[0],
                0.6,
                0.25 * spot.light - 0.03,
                dice,
            ));
        }
        // The underside is left open in places, to show the boughs.
        for (index, spot) in self.spots(105.0 * size * size, dice).iter().enumerate() {
            if spot.within.y < 0.45 + 0.5 * (spot.at.x * 0.06).sin() {
                in_front.push(clump(
                    spot,
                    species.clumps[index % 2],
                    0.47 - 0.12 * spot.light,
                    spot.light,
                    dice,
                ));
            }
        }
        for spot in self.spots(330.0, dice) {
            if dice.random::<f32>() < 0.14 + spot.within.y.max(0.0).powi(3) {
                in_front.push(Sprig {
                    born: spot.born + 1.0,
                    ..self.sprig(species.leaf, &spot, 0.5 * size.sqrt(), 3.1, dice)
                });
            }
        }
        // Catkins and fruit hang downwards.
        let turn = if species.blossom == "blossom-cherry" {
            3.1
        } else {
            0.15
        };
        for spot in self
            .spots(190.0, dice)
            .iter()
            .filter(|spot| self.is_in_blossom(spot))
        {
            if dice.random::<f32>() < spot.light {
                let flower = self.sprig(species.blossom, spot, 0.33, turn, dice);
                in_front.push(Sprig {
                    born: flower.opens + dice.random_range(0.0..0.7),
                    ..flower
                });
            }
        }
        for spot in self
            .spots(1300.0, dice)
            .iter()
            .filter(|spot| self.bears_fruit && spot.within.y > -0.4)
        {
            let fruit = self.sprig(species.fruit, spot, 0.75, 0.15, dice);
            in_front.push(Sprig {
                born: fruit.opens + dice.random_range(1.5..3.0),
                ..fruit
            });
        }
        Crown { behind, in_front }
    }
}

impl Sprig {
    /// Draws it as it is at `age`, at `unit` u to each of its units. The wind blows at `time`, if there is any.
    pub fn draw(&self, canvas: &mut Canvas, unit: f32, age: f32, time: Option<f32>) {
        if age > self.born {
            let gust = time.map_or(0.0, |time| {
                (time * 1.4 - self.at.x * 0.012).sin() + 0.4 * (time * 3.1 + self.born * 40.0).sin()
            });
            let turned = (age - self.opens) / 0.5;
            let swell = if self.colors[0] == self.colors[1] {
                0.0
            } else {
                0.25 * ease::arc(turned)
            };
            let sprite = canvas.sprite(self.name, (self.at + gust * vec2(1.5, 0.45)) * unit);
            let sprite = sprite.scale(
                unit * self.scale * ease::overshoot((age - self.born) / 0.9) * (1.0 + swell),
            );
            sprite
                .rotate(self.angle + 0.045 * gust)
                .color(self.colors[0].mix(self.colors[1], turned));
        }
    }
}
