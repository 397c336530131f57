//! One run underground.

use super::bugs::RANGE;
use super::earth::{Disc, Earth, between};
use super::tip::{SEED, Steering, Tip};
use crate::tuning::Numbers;
use jam_engine::hecs::{Entity, World};
use jam_engine::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Rock,
    Bug,
    Dry,
    Withered,
}

impl Cause {
    /// As the log has it.
    pub fn name(self) -> &'static str {
        ["rock", "bug", "dry", "withered"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// The tip that drank, its child if it split, and the number of splits and of living tips just after.
    Drank {
        tip: Tip,
        child: Option<Tip>,
        splits: u32,
        tips: u32,
    },
    Stopped {
        tip: Tip,
        cause: Cause,
    },
    /// A grub will lunge from this place on this beat.
    Woke {
        at: Vec2,
        beat: f32,
    },
    Entered {
        stratum: usize,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Harvest {
    pub water: u32,
    pub splits: u32,
    pub depth: f32,
    pub length: f32,
    pub has_won: bool,
}

impl Harvest {
    /// The score: the tree's height in metres, to a tenth.
    pub fn height(self) -> f64 {
        let metres = 0.75 * jam_engine::libm::pow(self.water.into(), 0.7)
            + 0.016 * f64::from(self.depth)
            + 0.04 * f64::from(self.length).sqrt();
        ((metres + if self.has_won { 5.0 } else { 0.0 }) * 10.0).round() / 10.0
    }
}

pub struct Run {
    pub seed: u64,
    pub is_zen: bool,
    pub earth: Earth,
    /// When each pool was last drunk.
    pub drunk: Vec<Option<Seconds>>,
    pub tips: World,
    pub steering: Steering,
    pub harvest: Harvest,
    /// What happened in the latest tick.
    pub events: Vec<Event>,
    /// The bugs' beat. It is the song's while the run lasts, and goes on at that pace after.
    pub tempo: TempoMap,
    born: usize,
    /// For splits. A seed played again in the same way gives the same roots.
    dice: Dice,
    jaws: Vec<Disc>,
}

impl Run {
    pub fn new(seed: u64, is_zen: bool, tips: usize, numbers: &Numbers) -> Self {
        let mut earth = Earth::new(seed, numbers);
        earth.bugs.retain(|_| !is_zen);
        let fan = |number: usize| {
            Vec2::from_angle(2.4 * ((number as f32 + 0.5) / tips as f32 - 0.5)).rotate(Vec2::Y)
        };
        Self {
            seed,
            is_zen,
            drunk: vec![None; earth.pools.len()],
            earth,
            tips: (0..tips)
                .map(|number| {
                    (Tip {
                        number,
                        at: SEED,
                        heading: fan(number),
                        water: 1.0,
                    },)
                })
                .collect(),
            steering: Steering::default(),
            harvest: Harvest::default(),
            events: Vec::new(),
            tempo: TempoMap::default(),
            born: tips,
            dice: Dice::seed_from_u64(!seed),
            jaws: Vec::new(),
        }
    }

    pub fn beat_at(&self, time: Seconds) -> f32 {
        self.tempo.beat_at(time).to_f32()
    }

    /// The bugs that could be between two depths.
    pub fn bugs_between(&self, top: f32, bottom: f32) -> std::ops::Range<usize> {
        let bugs = &self.earth.bugs;
        bugs.partition_point(|bug| bug.home.y < top - RANGE)
            ..bugs.partition_point(|bug| bug.home.y <= bottom + RANGE)
    }

    pub fn is_full(&self, pool: usize, now: Seconds, numbers: &Numbers) -> bool {
        self.drunk[pool]
            .is_none_or(|drunk| self.is_zen && (now - drunk).to_f32() >= numbers.water.zen_refill)
    }

    pub fn update(&mut self, now: Seconds, dt: f32, numbers: &Numbers) {
        let stride = self.steering.stride(dt, numbers);
        let mut tips: Vec<(Entity, Tip)> = self
            .tips
            .query_mut::<(Entity, &Tip)>()
            .into_iter()
            .map(|(entity, tip)| (entity, *tip))
            .collect();
        // The elder tip gets a pool that two reach together.
        tips.sort_unstable_by_key(|(_, tip)| tip.number);
        let (deepest, stratum) = (
            tips.iter().map(|(_, tip)| tip.at.y).fold(0.0, f32::max),
            numbers.stratum_at(self.harvest.depth),
        );
        let beat = self.beat_at(now);
        self.move_bugs(
            beat,
            &tips,
            stride.length,
            stride.length / dt * self.tempo.beat_length(Beats(beat.into())).to_f32(),
        );

        for (entity, mut tip) in tips {
            let (from, to) = (tip.at, tip.aim(stride, self.earth.half_width));
            let blow = self.first_blow(from, to);
            tip.at = from.lerp(to, blow.map_or(1.0, |(part, ..)| part));
            if let Some((_, _, rock)) = blow.filter(|_| self.is_zen) {
                // In Zen a root feels its way round a rock.
                let outward = (tip.at - rock.at).normalize_or(Vec2::X);
                let along = outward.perp()
                    * if outward.perp().dot(tip.heading) < 0.0 {
                        -1.0
                    } else {
                        1.0
                    };
                (tip.at, tip.heading) = (
                    rock.at + outward * (rock.radius + 0.01),
                    (along + 0.2 * outward).normalize(),
                );
            }
            tip.water -= if self.is_zen { 0.0 } else { stride.thirst };
            self.harvest.length += from.distance(tip.at);
            self.harvest.depth = self.harvest.depth.max(tip.at.y.min(self.earth.water_table));
            self.harvest.has_won |= tip.at.y >= self.earth.water_table;
            self.drink(&mut tip, from, now, numbers);

            let withers = (tip.at.y < deepest - numbers.thirst.wither).then_some(Cause::Withered);
            match blow
                .map(|(_, cause, _)| cause)
                .or((tip.water <= 0.0).then_some(Cause::Dry))
                .or(withers)
                .filter(|_| !self.is_zen)
            {
                Some(cause) => {
                    let _ = self.tips.despawn(entity);
                    self.events.push(Event::Stopped { tip, cause });
                }
                None => self
                    .tips
                    .query_one_mut::<&mut Tip>(entity)
                    .into_iter()
                    .for_each(|stored| *stored = tip),
            }
        }
        if numbers.stratum_at(self.harvest.depth) != stratum {
            self.events.push(Event::Entered {
                stratum: numbers.stratum_at(self.harvest.depth),
            });
        }
    }

    /// Wakes the grubs that hear a tip, and lists the parts of the bugs that one could meet. A tip moves `step`
    /// in this tick, and `pace` in a beat.
    fn move_bugs(&mut self, beat: f32, tips: &[(Entity, Tip)], step: f32, pace: f32) {
        let around = Rect::around(tips.iter().map(|(_, tip)| tip.at)).grown(step);
        self.jaws.clear();
        for index in self.bugs_between(around.min.y - 3.0, around.max.y + 3.0) {
            let bug = &mut self.earth.bugs[index];
            let woken = tips
                .iter()
                .find_map(|(_, tip)| bug.listen(beat, tip.at, tip.heading * pace));
            self.events.extend(woken.map(|lunge| Event::Woke {
                at: bug.home,
                beat: lunge.beat,
            }));
            if tips.iter().any(|(_, tip)| {
                (tip.at - bug.home)
                    .abs()
                    .cmplt(vec2(bug.breadth(), RANGE) + step)
                    .all()
            }) {
                bug.parts(beat, self.earth.half_width, |part| {
                    self.jaws.push(part.body.core())
                });
            }
        }
    }

    /// The first rock or bug on the way, and how far along it is met.
    fn first_blow(&self, from: Vec2, to: Vec2) -> Option<(f32, Cause, Disc)> {
        let rocks =
            &self.earth.rocks[between(&self.earth.rocks, from.y.min(to.y), from.y.max(to.y))];
        let obstacles = rocks
            .iter()
            .map(|rock| (Cause::Rock, rock.core()))
            .chain(self.jaws.iter().map(|&jaw| (Cause::Bug, jaw)));
        obstacles
            .filter_map(|(cause, disc)| Some((disc.touched(from, to)?, cause, disc)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn drink(&mut self, tip: &mut Tip, from: Vec2, now: Seconds, numbers: &Numbers) {
        for pool in between(
            &self.earth.pools,
            from.y.min(tip.at.y),
            from.y.max(tip.at.y),
        ) {
            if self.earth.pools[pool].touched(from, tip.at).is_none()
                || !self.is_full(pool, now, numbers)
            {
                continue;
            }
            (self.drunk[pool], tip.water) = (Some(now), 1.0);
            self.harvest.water += 1;
            let child = (self.tips.len() < numbers.water.most_tips.into()).then(|| {
                let [least, most] = numbers.water.split_angle;
                let angle = self.dice.random_range(least..=most).to_radians()
                    * if self.dice.random() { 1.0 } else { -1.0 };
                let child = Tip {
                    number: self.born,
                    heading: Vec2::from_angle(angle).rotate(tip.heading),
                    ..*tip
                };
                self.tips.spawn((child,));
                self.born += 1;
                self.harvest.splits += 1;
                child
            });
            self.events.push(Event::Drank {
                tip: *tip,
                child,
                splits: self.harvest.splits,
                tips: self.tips.len(),
            });
        }
    }

    pub fn add_to(&self, hash: &mut StateHash) {
        let Harvest {
            water,
            splits,
            depth,
            length,
            has_won,
        } = self.harvest;
        hash.add((self.seed, self.is_zen, water, splits, has_won, self.born))
            .add_floats([depth, length, self.steering.turn]);
        for tip in self.tips.query::<&Tip>().iter() {
            hash.add(tip.number).add_floats([
                tip.at.x,
                tip.at.y,
                tip.heading.x,
                tip.heading.y,
                tip.water,
            ]);
        }
    }
}
