//! One run underground: the tips move, drink, split and are stopped.

mod duo;
mod twists;

use super::bugs::{self, grub};
use super::disc::{Disc, discs_between, indices_between};
use super::earth::Earth;
use super::harvest::Harvest;
use super::random_sign;
use super::species::Species;
use super::tip::{SEED_POSITION, Steering, Stride, Tip, Tips};
use crate::tuning::Numbers;
use jam_engine::hecs::Entity;
use jam_engine::prelude::*;

/// When a run starts with several tips, they fan out over this many radians.
const FAN_ANGLE: f32 = 2.4;
/// The two tips of two players start this many radians apart, so that both reach the first pool.
const DUO_FAN_ANGLE: f32 = 0.25;
/// A grub hears a tip from beyond its own range, so bugs are looked for this much further away.
const WAKE_MARGIN: f32 = 3.0;
/// A tip that slides round a rock is put this far outside it, so that it is not stuck there.
const SLIDE_GAP: f32 = 0.01;
/// How much a sliding tip heads away from the rock, for each unit that it heads along it.
const SLIDE_OUTWARD: f32 = 0.2;

/// Why a tip stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Rock,
    Bug,
    /// It ran out of water.
    Dry,
    /// It was left too far above the deepest tip.
    Withered,
}

impl Cause {
    /// Its name in the log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rock => "rock",
            Self::Bug => "bug",
            Self::Dry => "dry",
            Self::Withered => "withered",
        }
    }
}

/// Something that happened in a tick, for the sounds, the log and the view.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// A tip drank a pool.
    Drank {
        tip: Tip,
        /// The new tip, if the drink split the root.
        child: Option<Tip>,
        /// The run's splits so far, with this one.
        splits: u32,
        /// The number of tips, with the new one.
        living_tips: u32,
    },
    /// A tip stopped for good.
    Stopped { tip: Tip, cause: Cause },
    /// A grub woke, and will lunge.
    GrubWoke { home: Vec2, lunge_beat: f32 },
    /// A pine's tip glanced off a rock.
    Knocked { tip: Tip },
    /// A fig's tip ate a bug.
    Ate { bug: Vec2 },
    /// The roots reached the stratum with this index.
    Entered { stratum: usize },
}

/// What a run is played with.
#[derive(Clone, Copy)]
pub struct Planting {
    pub seed: u64,
    pub species: Species,
    pub is_zen: bool,
    pub players: usize,
    /// How many tips it starts with.
    pub tips: usize,
}

/// A rock or a bug in a tip's way.
#[derive(Clone, Copy)]
struct Collision {
    /// How much of its step the tip can take, from 0 to 1.
    fraction: f32,
    cause: Cause,
    hitbox: Disc,
    /// The index of the bug, if it is one.
    bug: Option<usize>,
}

/// The state of one run.
#[derive(Clone)]
pub struct Run {
    pub seed: u64,
    pub species: Species,
    /// In Zen there are no bugs, nothing stops a tip, and pools fill again.
    pub is_zen: bool,
    pub earth: Earth,
    /// When each of the earth's pools was last drunk, if ever.
    pub drunk_at: Vec<Option<Seconds>>,
    pub tips: Tips,
    /// One for each player.
    pub steerings: Vec<Steering>,
    pub harvest: Harvest,
    /// What happened in the latest tick.
    pub events: Vec<Event>,
    /// The tempo that the bugs move to. It is a copy of the song's, so that they do not jump when
    /// the song changes after the run.
    pub tempo: TempoMap,
    /// Whether the water table turns tips back, and does not end the run.
    is_endless: bool,
    /// How many tips there have ever been, which is the number of the next one.
    pub tips_born: usize,
    /// Chooses the angles of splits. A seed played again in the same way gives the same roots.
    rng: Dice,
    /// The parts of the bugs that are near a tip in this tick, each with its bug's index.
    bug_hitboxes: Vec<(usize, Disc)>,
    /// The indices of the bugs that a fig has eaten in this tick.
    eaten_bugs: Vec<usize>,
}

impl Run {
    /// A run whose tips are about to start.
    pub fn new(planting: Planting, numbers: &Numbers) -> Self {
        let Planting {
            seed,
            species,
            is_zen,
            players,
            tips: tip_count,
        } = planting;
        let mut earth = Earth::new(seed, numbers);
        if is_zen {
            earth.bugs.clear();
        }

        let fan_angle = if players > 1 {
            2.0 * DUO_FAN_ANGLE
        } else {
            FAN_ANGLE
        };
        let mut tips = Tips::default();
        for number in 0..tip_count {
            // From -0.5 to 0.5 across the fan. A single tip has 0, and heads straight down.
            let place_in_fan = (number as f32 + 0.5) / tip_count as f32 - 0.5;
            let heading = Vec2::from_angle(fan_angle * place_in_fan).rotate(Vec2::Y);
            let tip = Tip {
                number,
                position: SEED_POSITION,
                heading,
                water: 1.0,
                // The fan opens from the right, and the first player sits on the left.
                player: (tip_count - 1 - number) % players,
                is_mirrored: false,
            };
            tips.spawn((tip,));
        }

        Self {
            seed,
            species,
            is_zen,
            drunk_at: vec![None; earth.pools.len()],
            earth,
            tips,
            steerings: vec![Steering::default(); players],
            harvest: Harvest::default(),
            events: Vec::new(),
            tempo: TempoMap::default(),
            is_endless: is_zen && !numbers.world.water_table_ends_zen,
            tips_born: tip_count,
            // The seed's bits are flipped to give other numbers than those that made the earth.
            rng: Dice::seed_from_u64(!seed),
            bug_hitboxes: Vec::new(),
            eaten_bugs: Vec::new(),
        }
    }

    /// Whether the last tip has stopped or the run is won.
    pub fn has_ended(&self) -> bool {
        self.tips.is_empty() || (self.harvest.has_won && !self.is_endless)
    }

    pub fn is_duo(&self) -> bool {
        self.steerings.len() > 1
    }

    /// Whether anyone holds the key that speeds up.
    pub fn is_boosted(&self) -> bool {
        self.steerings.iter().any(|steering| steering.is_boosted)
    }

    /// The bugs' beat at `time`.
    pub fn beat_at(&self, time: Seconds) -> f32 {
        self.tempo.beat_at(time).to_f32()
    }

    /// Whether the pool with this index has water in it.
    pub fn is_pool_full(&self, index: usize, now: Seconds, numbers: &Numbers) -> bool {
        match self.drunk_at[index] {
            None => true,
            Some(time) => self.is_zen && (now - time).to_f32() >= numbers.water.zen_refill,
        }
    }

    /// Runs a tick of `dt` seconds that ends at `now`.
    pub fn update(&mut self, now: Seconds, dt: f32, numbers: &Numbers) {
        let stride_of = |steering: &Steering| steering.stride(self.species, dt, numbers);
        let strides: Vec<Stride> = self.steerings.iter().map(stride_of).collect();
        let longest_stride = strides.iter().map(|it| it.length).fold(0.0, f32::max);
        let drinks_before = self.harvest.water;
        let old_stratum = numbers.stratum_at(self.harvest.depth);
        let tips = self.tips_oldest_first();
        let deepest = tips
            .iter()
            .map(|(_, tip)| tip.position.y)
            .fold(0.0, f32::max);
        let wither_depth = deepest - numbers.thirst.wither;

        let beat = self.beat_at(now);
        self.update_bugs(&tips, beat, longest_stride, dt);

        for (entity, mut tip) in tips {
            let from = tip.position;
            let stride = strides[tip.player];
            self.pull_towards_water(&mut tip, stride, now, numbers);
            let collision = self.move_tip(&mut tip, stride);
            let collision = collision.filter(|&it| !self.survives(&mut tip, it, numbers));
            self.add_to_harvest(from, tip.position);
            if self.is_endless && tip.position.y >= self.earth.water_table {
                tip.position.y = self.earth.water_table;
                tip.heading.y = -tip.heading.y.abs();
            }
            self.drink_pools(&mut tip, from, now, numbers);

            if let Some(cause) = self.cause_to_stop(&tip, collision, wither_depth) {
                self.tips.despawn(entity).expect("the tip was alive");
                self.events.push(Event::Stopped { tip, cause });
            } else if let Ok(stored) = self.tips.query_one_mut::<&mut Tip>(entity) {
                *stored = tip;
            }
        }

        self.remove_eaten_bugs();
        self.share_water(self.harvest.water > drinks_before, dt, numbers);
        self.deal_tips_evenly();

        let stratum = numbers.stratum_at(self.harvest.depth);
        if stratum != old_stratum {
            self.events.push(Event::Entered { stratum });
        }
    }

    /// A copy of each tip, so that tips can be added and removed while these are gone through.
    /// When two tips reach a pool in the same tick, this order gives it to the older one.
    fn tips_oldest_first(&mut self) -> Vec<(Entity, Tip)> {
        let mut tips = Vec::with_capacity(self.tips.len() as usize);
        for (entity, tip) in self.tips.query_mut::<(Entity, &Tip)>() {
            tips.push((entity, *tip));
        }
        tips.sort_unstable_by_key(|(_, tip)| tip.number);
        tips
    }

    /// Wakes the grubs that a tip has come near, and fills `bug_hitboxes` for this tick.
    fn update_bugs(&mut self, tips: &[(Entity, Tip)], beat: f32, stride_length: f32, dt: f32) {
        let seconds_per_beat = self.tempo.beat_length(Beats(beat.into())).to_f32();
        let distance_per_beat = stride_length / dt * seconds_per_beat;
        let area = Rect::around(tips.iter().map(|(_, tip)| tip.position)).grown(stride_length);
        let top = area.min.y - WAKE_MARGIN;
        let bottom = area.max.y + WAKE_MARGIN;

        self.bug_hitboxes.clear();
        for index in self.earth.bug_indices_between(top, bottom) {
            let bug = &mut self.earth.bugs[index];
            for (_, tip) in tips {
                let velocity = tip.heading * distance_per_beat;
                if let Some(lunge) = grub::try_wake(bug, beat, tip.position, velocity) {
                    self.events.push(Event::GrubWoke {
                        home: bug.home,
                        lunge_beat: lunge.start_beat,
                    });
                    break;
                }
            }

            // Every tip is tested against every hitbox, so leave out the bugs that none can touch.
            let range = vec2(bug.horizontal_range(), bugs::VERTICAL_RANGE) + stride_length;
            let is_near_a_tip = tips.iter().any(|(_, tip)| {
                let offset = (tip.position - bug.home).abs();
                offset.x < range.x && offset.y < range.y
            });
            if is_near_a_tip {
                bug.visit_parts(beat, self.earth.half_width, |part| {
                    self.bug_hitboxes.push((index, part.body.hitbox()));
                });
            }
        }
    }

    /// Moves a tip by one stride, or as far as the first thing in its way, which it returns.
    fn move_tip(&self, tip: &mut Tip, stride: Stride) -> Option<Collision> {
        let from = tip.position;
        let to = tip.aim(stride, self.earth.half_width);
        let collision = self.first_collision(from, to);
        let fraction = collision.map_or(1.0, |collision| collision.fraction);
        tip.position = from.lerp(to, fraction);

        if !self.is_zen {
            tip.water -= stride.water_used;
        } else if let Some(collision) = collision {
            slide_round(tip, collision.hitbox);
        }
        collision
    }

    /// The first rock or bug on the way from `from` to `to`.
    fn first_collision(&self, from: Vec2, to: Vec2) -> Option<Collision> {
        let mut first: Option<Collision> = None;
        let mut test = |hitbox: Disc, bug: Option<usize>| {
            if let Some(fraction) = hitbox.first_touch(from, to)
                && first.is_none_or(|first| fraction < first.fraction)
            {
                first = Some(Collision {
                    fraction,
                    cause: bug.map_or(Cause::Rock, |_| Cause::Bug),
                    hitbox,
                    bug,
                });
            }
        };
        for rock in discs_between(&self.earth.rocks, from.y.min(to.y), from.y.max(to.y)) {
            test(rock.hitbox(), None);
        }
        for &(bug, hitbox) in &self.bug_hitboxes {
            test(hitbox, Some(bug));
        }
        first
    }

    /// Counts a piece of root that has just grown.
    fn add_to_harvest(&mut self, from: Vec2, to: Vec2) {
        let water_table = self.earth.water_table;
        self.harvest.length += from.distance(to);
        self.harvest.depth = self.harvest.depth.max(to.y.min(water_table));
        if to.y >= water_table {
            self.harvest.has_won = true;
        }
    }

    /// Lets a tip drink each full pool that it touched on its way here from `from`.
    fn drink_pools(&mut self, tip: &mut Tip, from: Vec2, now: Seconds, numbers: &Numbers) {
        let to = tip.position;
        for index in indices_between(&self.earth.pools, from.y.min(to.y), from.y.max(to.y)) {
            let is_touched = self.earth.pools[index].is_touched(from, to);
            if !is_touched || !self.is_pool_full(index, now, numbers) {
                continue;
            }
            self.drunk_at[index] = Some(now);
            let water = match self.species {
                Species::Fig => numbers.species.fig_pool_share,
                _ => 1.0,
            };
            tip.water = tip.water.max(water);
            self.drink(tip, numbers);
        }
    }

    /// Counts a drink, and splits the tip.
    fn drink(&mut self, tip: &Tip, numbers: &Numbers) {
        self.harvest.water += 1;
        let child = self.split(tip, numbers);
        self.events.push(Event::Drank {
            tip: *tip,
            child,
            splits: self.harvest.splits,
            living_tips: self.tips.len(),
        });
    }

    /// Adds a tip that leaves `parent` at a random angle, unless there are too many tips already.
    fn split(&mut self, parent: &Tip, numbers: &Numbers) -> Option<Tip> {
        if self.tips.len() >= numbers.water.most_tips.into() {
            return None;
        }
        let range = &numbers.water.split_angle;
        let degrees = self.rng.random_range(range.min..=range.max);
        let angle = degrees.to_radians() * random_sign(&mut self.rng);
        let child = Tip {
            number: self.tips_born,
            heading: Vec2::from_angle(angle).rotate(parent.heading),
            is_mirrored: self.species == Species::Maple && !parent.is_mirrored,
            ..*parent
        };
        self.tips.spawn((child,));
        self.tips_born += 1;
        self.harvest.splits += 1;
        Some(child)
    }

    /// Why a tip that has just moved must stop, if it must. It withers above `wither_depth`.
    fn cause_to_stop(
        &self,
        tip: &Tip,
        collision: Option<Collision>,
        wither_depth: f32,
    ) -> Option<Cause> {
        if self.is_zen {
            None
        } else if let Some(collision) = collision {
            Some(collision.cause)
        } else if tip.water <= 0.0 {
            Some(Cause::Dry)
        } else if tip.position.y < wither_depth {
            Some(Cause::Withered)
        } else {
            None
        }
    }

    /// Adds the state to `hash`. Recordings are checked against it, so the order must not change.
    pub fn add_to_hash(&self, hash: &mut StateHash) {
        let harvest = self.harvest;
        hash.add(self.seed).add(self.is_zen);
        hash.add(harvest.water)
            .add(harvest.splits)
            .add(harvest.has_won);
        hash.add(self.tips_born);
        hash.add_floats([harvest.depth, harvest.length]);
        hash.add_floats(self.steerings.iter().map(|steering| steering.turn));
        for tip in self.tips.query::<&Tip>().iter() {
            hash.add(tip.number);
            hash.add_floats([tip.position.x, tip.position.y]);
            hash.add_floats([tip.heading.x, tip.heading.y]);
            hash.add_floats([tip.water]);
        }
    }
}

/// Turns a tip that has run into `rock` along the rock's edge, as happens in Zen.
fn slide_round(tip: &mut Tip, rock: Disc) {
    let outward = (tip.position - rock.center).normalize_or(Vec2::X);
    // Of the two ways round, take the one that needs the smaller turn.
    let mut tangent = outward.perp();
    if tangent.dot(tip.heading) < 0.0 {
        tangent = -tangent;
    }
    tip.position = rock.center + outward * (rock.radius + SLIDE_GAP);
    tip.heading = (tangent + SLIDE_OUTWARD * outward).normalize();
}
