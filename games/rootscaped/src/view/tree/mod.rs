//! The tree that a run has earned. Its height is the score, splits give it boughs, and depth gives it blossom.
//!
//! All of it is made at once, with a time for each part, and is then shown as it is at any age.

mod boughs;
mod crown;
mod species;

use super::roots::WOOD;
use crate::rules::BLOOM;
use crate::rules::run::Harvest;
use boughs::Node;
use crown::{Crown, Frame};
use jam_engine::prelude::*;
use species::Species;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// Seconds that the wood takes to grow.
const GROWING: f32 = 7.0;

pub struct Tree {
    species: &'static Species,
    /// In u.
    height: f32,
    /// The length in u of one of the units that it was grown in.
    unit: f32,
    wood: Trail,
    /// The trunk's width at the ground, its flare above that, and the great roots below.
    girth: f32,
    flare: Trail,
    buttress: Trail,
    crown: Crown,
    blossom: f32,
    drift: Particles,
    has_bloomed: bool,
}

fn stage_height(height: f32) -> f32 {
    (34.0 + 0.7 * height).max(height / 0.66)
}

impl Tree {
    pub fn new(seed: u64, harvest: Harvest) -> Self {
        let (species, mut dice) = (
            &species::ALL[(seed % 4) as usize],
            Dice::seed_from_u64(seed),
        );
        let height = 4.0 + 1.65 * harvest.height() as f32;
        // It is grown at the size that it will have on screen, so a sapling has a few twigs and a giant thousands.
        let unit = (stage_height(height) / 720.0).min(height / 190.0);
        let (size, mirror) = (height / unit, if dice.random() { 1.0 } else { -1.0 });
        let count = (1.0 + 1.15 * (harvest.splits as f32).sqrt()).min(9.0) as usize;
        let masses: Vec<Rect> = species.masses[..count.max(2)]
            .iter()
            .map(|&[x, y, width, depth]| {
                let nudge = vec2(
                    dice.random_range(-0.03..0.03),
                    dice.random_range(-0.015..0.015),
                );
                // A crown of few masses sits lower and closer.
                let center = (vec2(mirror * x * (0.6 + 0.045 * count as f32), -y) + nudge) * size;
                Rect::centered(center, 2.0 * vec2(width, depth) * size)
            })
            .collect();
        let mut attractors = Vec::new();
        for mass in &masses {
            let points = (0..(mass.size().element_product() / 44.0) as u32).map(|_| {
                Vec2::from_angle(dice.random_range(0.0..TAU)) * dice.random::<f32>().sqrt()
            });
            attractors.extend(points.map(|point| mass.center() + point * mass.size() / 2.0));
        }
        let nodes = boughs::grow(attractors, species.trunk * size, species.wobble, &mut dice);

        let tips = nodes.iter().filter(|node| node.children.is_empty()).count() as f32;
        let twigs = nodes
            .iter()
            .filter(|node| node.to_tip < 4)
            .map(|node| (node.at, Self::birth(&nodes, node)))
            .collect();
        let blossom = ease::progress(harvest.depth, 60.0, 450.0);
        let frame = Frame {
            species,
            masses: &masses,
            twigs,
            height: size,
            blossom,
            bears_fruit: harvest.has_won,
        };
        let mut tree = Self {
            species,
            height,
            unit,
            wood: Trail::new(),
            girth: 1.6 * species.girth * unit * tips.powf(1.0 / 2.1) * 1.55,
            flare: Trail::new(),
            buttress: Trail::new(),
            crown: frame.clothe(&mut dice),
            blossom,
            drift: Particles::default(),
            has_bloomed: false,
        };
        tree.trace(&nodes);
        tree.anchor(&mut dice);

        tree
    }

    pub fn name(&self) -> &'static str {
        self.species.name
    }

    /// The height of the view that shows it: a great tree fills that, and a poor one does not.
    pub fn stage_height(&self) -> f32 {
        stage_height(self.height)
    }

    /// The share of its height that it has at `age`.
    pub fn growth(age: f32) -> f32 {
        1.0 - (1.0 - ease::progress(age, 0.0, GROWING + 1.5)).powi(2)
    }

    fn birth(nodes: &[Node], node: &Node) -> f32 {
        GROWING * (node.steps as f32 / nodes[0].to_tip.max(1) as f32).powf(1.25)
    }

    fn trace(&mut self, nodes: &[Node]) {
        let mut pending = vec![(0, Branch::MAIN)];
        while let Some((index, branch)) = pending.pop() {
            let node = &nodes[index];
            self.wood
                .grow(branch, node.at * self.unit, Self::birth(nodes, node));
            for (order, &child) in node.children.iter().enumerate() {
                pending.push((
                    child,
                    if order == 0 {
                        branch
                    } else {
                        self.wood.fork(branch)
                    },
                ));
            }
        }
    }

    fn anchor(&mut self, dice: &mut Dice) {
        let girth = self.girth;
        for side in [-1.0, 1.0] {
            let branch = self.flare.add_branch();
            for t in (0..=8).map(|step| step as f32 / 8.0) {
                self.flare.grow(
                    branch,
                    girth
                        * vec2(
                            side * (0.02 + 1.3 * t.powf(2.2)),
                            -2.3 * (1.0 - t).powf(1.5),
                        ),
                    1.5 + 3.0 * t,
                );
            }
        }
        self.buttress
            .push(vec2(0.0, 0.4 * girth + 6.0 * self.unit), 0.0);
        let count = (2.0 + self.height / 11.0).min(6.0) as u32;
        for root in 0..count {
            let branch = if root + 1 == count {
                Branch::MAIN
            } else {
                self.buttress.fork(Branch::MAIN)
            };
            let heading = 0.24 + (PI - 0.48) * root as f32 / (count - 1) as f32;
            self.spread(
                branch,
                heading,
                0.0,
                0.85 * self.height * (0.5 + 0.5 * heading.cos().abs()),
                dice,
            );
        }
    }

    /// Grows a great root that has `length` to go, and its side roots.
    fn spread(
        &mut self,
        branch: Branch,
        mut heading: f32,
        gone: f32,
        length: f32,
        dice: &mut Dice,
    ) {
        let (steps, step) = ((length / self.unit / 9.0) as u32, 9.0 * self.unit);
        self.buttress.params_mut(branch).wetness = 0.55;
        for index in 1..=steps {
            heading += dice.random_range(-0.25..0.25) + 0.012 * (FRAC_PI_2 - heading).signum();
            heading = heading.clamp(0.08, PI - 0.08);
            let (at, gone) = (
                self.buttress.tip(branch).unwrap_or_default() + Vec2::from_angle(heading) * step,
                gone + index as f32 * step,
            );
            self.buttress
                .grow(branch, at, GROWING * gone / (0.9 * self.height));
            if index % 5 == 4 && steps - index > 4 {
                let (side, turn) = (
                    self.buttress.fork(branch),
                    dice.random_range(0.5..0.9)
                        * if index % 15 == 14 { -1.0 } else { 1.0 }
                        * heading.cos().signum(),
                );
                self.spread(
                    side,
                    heading + turn,
                    gone,
                    (steps - index) as f32 * step * dice.random_range(0.35..0.65),
                    dice,
                );
            }
        }
    }

    pub fn update(&mut self, age: f32, view: &View) {
        let bursts = age >= BLOOM.to_f32() && !std::mem::replace(&mut self.has_bloomed, true);
        let count = if bursts {
            150.0
        } else {
            9.0 * view.dt() * f32::from(self.has_bloomed)
        } * (0.08 + self.blossom)
            * f32::from(!view.reduced_motion());
        let size = self.unit
            * if self.species.drift == "petal" {
                0.6
            } else {
                0.34
            };
        let burst = Burst::sprites(self.species.drift, size)
            .speed(self.unit * if bursts { 260.0 } else { 30.0 })
            .drag(0.9)
            .spin(3.0)
            .life(9.0);
        for index in 0..count.ceil() as i32 {
            let sprigs = &self.crown.in_front;
            let from = sprigs.get(
                (ease::scatter([(age * 1e3) as i32, index, 0]) * sprigs.len() as f32) as usize,
            );
            from.into_iter().for_each(|from| {
                self.drift.emit(
                    from.at * self.unit,
                    count.min(1.0),
                    burst.gravity(self.unit * vec2(42.0, 24.0)),
                )
            });
        }
        self.drift.update(view.dt());
    }

    pub fn draw(&self, canvas: &mut Canvas, age: f32, view: &View) {
        let [bark, light] = self.species.bark.map(Color::hex);
        let (bark_of, unit) = (|| Material::bark(light, 9.0 * self.unit), self.unit);
        let tips = self.buttress.length() / (80.0 * unit);
        let width =
            Width::botanical(0.62 * self.girth / tips.max(2.0).sqrt(), 60.0 * unit).swelling(4.0);
        let wind = (!view.reduced_motion()).then_some((view.time().0 % 3600.0) as f32);
        self.crown
            .behind
            .iter()
            .for_each(|sprig| sprig.draw(canvas, unit, age, wind));
        canvas
            .trail(&self.flare)
            .width(Width::tapered(0.86 * self.girth, 1.1 * self.girth).swelling(3.0))
            .material(bark_of())
            .color(bark)
            .at_time(age);
        canvas
            .trail(&self.wood)
            .width(Width::botanical(1.6 * self.species.girth * unit, 30.0 * unit).swelling(4.5))
            .material(bark_of())
            .color(bark)
            .at_time(age);
        canvas
            .trail(&self.buttress)
            .width(width)
            .material(Material::hydration(18.0))
            .color(WOOD)
            .at_time(age);
        self.crown
            .in_front
            .iter()
            .for_each(|sprig| sprig.draw(canvas, unit, age, wind));
        self.drift.draw(canvas);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_species_reaches_its_height_and_a_great_run_dwarfs_a_poor_one() {
        let poor = Harvest {
            water: 1,
            splits: 1,
            depth: 68.0,
            length: 110.0,
            has_won: false,
        };
        let great = Harvest {
            water: 110,
            splits: 110,
            depth: 1500.0,
            length: 7000.0,
            has_won: true,
        };
        for seed in 0..16 {
            let [poor, great] = [poor, great].map(|harvest| Tree::new(seed, harvest));
            for tree in [&poor, &great] {
                assert!(
                    (0.9..1.05).contains(&(tree.wood.bounds().size().y / tree.height)),
                    "seed {seed}"
                );
                assert!(tree.crown.in_front.len() > 10);
            }
            let count = |tree: &Tree, name| {
                tree.crown
                    .in_front
                    .iter()
                    .filter(|sprig| sprig.name == name)
                    .count()
            };
            assert!(great.height / great.stage_height() > 3.0 * poor.height / poor.stage_height());
            assert!(
                count(&great, great.species.blossom)
                    > 10 * count(&poor, poor.species.blossom).max(1)
            );
            assert!(
                count(&great, great.species.fruit) > 0 && count(&poor, poor.species.fruit) == 0
            );
        }
    }
}
