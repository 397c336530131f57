//! The numbers that `tuning.toml` sets, and the range that each must lie in.
//!
//! Lengths are in world units (u). The ground's surface is at y = 0, and y is depth.

use jam_engine::prelude::*;
use serde::Deserialize;

/// How many layers the ground has, from the topsoil to the crystal caves.
pub const STRATUM_COUNT: usize = 5;
/// The greatest depth that the file may name.
const MAX_DEPTH: f32 = 20_000.0;

/// The whole file. Each field is one of its tables.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Numbers {
    /// A recording holds its tuning. Those of the first release lack this, and have 0.
    #[serde(default)]
    edition: u8,
    pub motion: MotionNumbers,
    pub thirst: ThirstNumbers,
    pub water: WaterNumbers,
    pub world: WorldNumbers,
    /// The layers of the ground, from the top down.
    pub stratum: [Stratum; STRATUM_COUNT],
    #[serde(default)]
    pub species: SpeciesNumbers,
}

/// How strong the twist of each species is.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeciesNumbers {
    /// How fast each of the six uses its water, where a wild seed has 1.
    pub thirst: [f32; 6],
    /// Degrees a second by which a willow's tip bends towards a pool.
    pub willow_pull: f32,
    /// How far off that pool may be.
    pub willow_reach: f32,
    /// The share of a full tip's water that a pine loses on a rock.
    pub pine_rock_cost: f32,
    /// What each tip after the first adds to a baobab's thirst.
    pub baobab_tip_cost: f32,
    /// The share of a fig's tip that a pool fills.
    pub fig_pool_share: f32,
    /// How many times as fast as a wild seed a poplar grows.
    pub poplar_pace: f32,
}

/// How a tip moves.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MotionNumbers {
    /// In u a second.
    pub speed: NormalAndBoosted,
    /// In degrees a second.
    pub turn: NormalAndBoosted,
    /// Seconds that steering takes to reach its full strength.
    pub ease: f32,
    /// Degrees a second by which a tip bends down when nobody steers.
    pub droop: f32,
}

/// How a tip runs out of water or is left behind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThirstNumbers {
    /// Seconds of water that a full tip holds.
    pub capacity: f32,
    /// How many times faster a boosted tip uses its water.
    pub boost_cost: f32,
    /// A tip that is this far above the deepest one withers.
    pub wither: f32,
}

/// What happens when a tip drinks.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterNumbers {
    /// The angle at which a new tip leaves its parent.
    pub split_angle: AngleRange,
    /// With this many living tips, a drink refills a tip and does not split it.
    pub most_tips: u16,
    /// Seconds that a pool takes to fill again in Zen.
    pub zen_refill: f32,
}

/// The size of the world, and where things begin in it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldNumbers {
    /// The distance between the two walls.
    pub width: f32,
    /// The depth that wins the run.
    pub water_table: f32,
    /// Whether it ends a Zen run too. A recording holds its tuning, and those of the first release,
    /// in which it did, lack this field.
    #[serde(default = "as_first_released")]
    pub water_table_ends_zen: bool,
    pub first_pool: FirstPool,
    /// The depth at which the rows of pools begin.
    pub pools_from: f32,
    /// The depth at which rocks and bugs begin.
    pub hazards_from: f32,
}

fn as_first_released() -> bool {
    true
}

/// One layer of the ground.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stratum {
    pub name: String,
    /// The depth at which it begins.
    pub top: f32,
    /// The distance from one row of pools to the next.
    pub row_height: f32,
    /// The mean radius of a pool.
    pub pool_radius: f32,
    /// How many rocks there are in 71 × 40 u.
    pub rocks: f32,
    /// The mean radius of a rock.
    pub rock_radius: f32,
    /// How many bugs there are in 71 × 40 u.
    pub bugs: f32,
    /// The weights by which a bug's kind is chosen: beetle, ant column, grub and centipede.
    pub kinds: [u8; 4],
}

/// A number that changes when the player speeds up. The file has it as `[normal, boosted]`.
#[derive(Debug, Deserialize)]
#[serde(from = "[f32; 2]")]
pub struct NormalAndBoosted {
    pub normal: f32,
    pub boosted: f32,
}

impl From<[f32; 2]> for NormalAndBoosted {
    fn from([normal, boosted]: [f32; 2]) -> Self {
        Self { normal, boosted }
    }
}

/// A range of angles in degrees. The file has it as `[min, max]`.
#[derive(Debug, Deserialize)]
#[serde(from = "[f32; 2]")]
pub struct AngleRange {
    pub min: f32,
    pub max: f32,
}

impl From<[f32; 2]> for AngleRange {
    fn from([min, max]: [f32; 2]) -> Self {
        Self { min, max }
    }
}

/// The pool straight below the point where the roots start. The file has it as `[depth, radius]`.
#[derive(Debug, Deserialize)]
#[serde(from = "[f32; 2]")]
pub struct FirstPool {
    /// Measured from where the roots start.
    pub depth: f32,
    pub radius: f32,
}

impl From<[f32; 2]> for FirstPool {
    fn from([depth, radius]: [f32; 2]) -> Self {
        Self { depth, radius }
    }
}

impl Numbers {
    /// Whether this is the replay of a recording from the first release. Its title had two modes,
    /// and its songs had no sections.
    pub fn is_first_edition(&self) -> bool {
        self.edition < 2
    }

    /// The index of the stratum that `depth` lies in.
    pub fn stratum_at(&self, depth: f32) -> usize {
        self.stratum
            .iter()
            .rposition(|stratum| stratum.top <= depth)
            .unwrap_or(0)
    }
}

impl Tuning for Numbers {
    fn check(&self) -> Result<(), String> {
        let Self {
            motion,
            thirst,
            water,
            world,
            stratum: strata,
            species,
            edition: _,
        } = self;

        check_range("motion.ease", motion.ease, 0.001, 5.0)?;
        check_range("motion.droop", motion.droop, 0.0, 720.0)?;

        check_range("thirst.capacity", thirst.capacity, 0.1, 600.0)?;
        check_range("thirst.boost_cost", thirst.boost_cost, 0.0, 100.0)?;
        check_range("thirst.wither", thirst.wither, 1.0, 1e5)?;

        let angle = &water.split_angle;
        check_range("water.split_angle", angle.min, 0.0, angle.max)?;
        check_range("water.split_angle", angle.max, 0.0, 180.0)?;
        check_range("water.zen_refill", water.zen_refill, 0.1, 600.0)?;

        let first_pool = &world.first_pool;
        check_range("world.width", world.width, 25.0, 400.0)?;
        check_range("world.water_table", world.water_table, 50.0, MAX_DEPTH)?;
        check_range("world.first_pool", first_pool.depth, 3.0, world.pools_from)?;
        check_range("world.first_pool", first_pool.radius, 0.1, 10.0)?;
        check_range("world.pools_from", world.pools_from, 3.0, 100.0)?;
        check_range("world.hazards_from", world.hazards_from, 0.0, MAX_DEPTH)?;

        for speed in [motion.speed.normal, motion.speed.boosted] {
            check_range("motion.speed", speed, 0.1, 5000.0)?;
        }
        for turn in [motion.turn.normal, motion.turn.boosted] {
            check_range("motion.turn", turn, 0.0, 3600.0)?;
        }

        for thirst in species.thirst {
            check_range("species.thirst", thirst, 0.0, 10.0)?;
        }
        check_range("species.willow_pull", species.willow_pull, 0.0, 720.0)?;
        check_range("species.willow_reach", species.willow_reach, 0.0, 50.0)?;
        check_range("species.pine_rock_cost", species.pine_rock_cost, 0.0, 1.0)?;
        check_range(
            "species.baobab_tip_cost",
            species.baobab_tip_cost,
            0.0,
            10.0,
        )?;
        check_range("species.fig_pool_share", species.fig_pool_share, 0.0, 1.0)?;
        check_range("species.poplar_pace", species.poplar_pace, 0.0, 4.0)?;

        // The strata must be in order of depth.
        let mut previous_top = strata[0].top;
        for stratum in strata {
            check_range("stratum.top", stratum.top, previous_top, MAX_DEPTH)?;
            check_range("stratum.row_height", stratum.row_height, 8.0, 200.0)?;
            check_range("stratum.pool_radius", stratum.pool_radius, 0.1, 8.0)?;
            check_range("stratum.rocks", stratum.rocks, 0.0, 100.0)?;
            check_range("stratum.rock_radius", stratum.rock_radius, 0.01, 5.0)?;
            check_range("stratum.bugs", stratum.bugs, 0.0, 50.0)?;
            previous_top = stratum.top;
        }
        Ok(())
    }
}

/// Fails with a message that names `key`, unless `value` is between `low` and `high`.
fn check_range(key: &str, value: f32, low: f32, high: f32) -> Result<(), String> {
    if (low..=high).contains(&value) {
        Ok(())
    } else {
        Err(format!(
            "{key} = {value} is out of range: use {low} to {high}"
        ))
    }
}
