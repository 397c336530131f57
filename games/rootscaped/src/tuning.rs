//! The shape of `tuning.toml`, which explains each number.

use jam_engine::prelude::*;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Numbers {
    pub motion: MotionNumbers,
    pub thirst: ThirstNumbers,
    pub water: WaterNumbers,
    pub world: WorldNumbers,
    pub stratum: [Stratum; 5],
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MotionNumbers {
    pub speed: [f32; 2],
    pub turn: [f32; 2],
    pub ease: f32,
    pub droop: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThirstNumbers {
    pub capacity: f32,
    pub boost_cost: f32,
    pub wither: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaterNumbers {
    pub split_angle: [f32; 2],
    pub most_tips: u16,
    pub zen_refill: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldNumbers {
    pub width: f32,
    pub water_table: f32,
    pub first_pool: [f32; 2],
    pub pools_from: f32,
    pub hazards_from: f32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stratum {
    pub name: String,
    pub top: f32,
    pub row_height: f32,
    pub pool_radius: f32,
    pub rocks: f32,
    pub rock_radius: f32,
    pub bugs: f32,
    pub kinds: [u8; 4],
}

impl Numbers {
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
            stratum,
        } = self;
        let mut ranges = vec![
            ("motion.ease", motion.ease, 0.001, 5.0),
            ("motion.droop", motion.droop, 0.0, 720.0),
            ("thirst.capacity", thirst.capacity, 0.1, 600.0),
            ("thirst.boost_cost", thirst.boost_cost, 0.0, 100.0),
            ("thirst.wither", thirst.wither, 1.0, 1e5),
            (
                "water.split_angle",
                water.split_angle[0],
                0.0,
                water.split_angle[1],
            ),
            ("water.split_angle", water.split_angle[1], 0.0, 180.0),
            ("water.zen_refill", water.zen_refill, 0.1, 600.0),
            ("world.width", world.width, 25.0, 400.0),
            ("world.water_table", world.water_table, 50.0, 20_000.0),
            (
                "world.first_pool",
                world.first_pool[0],
                3.0,
                world.pools_from,
            ),
            ("world.first_pool", world.first_pool[1], 0.1, 10.0),
            ("world.pools_from", world.pools_from, 3.0, 100.0),
            ("world.hazards_from", world.hazards_from, 0.0, 20_000.0),
        ];
        ranges.extend(
            motion
                .speed
                .map(|speed| ("motion.speed", speed, 0.1, 5000.0)),
        );
        ranges.extend(motion.turn.map(|turn| ("motion.turn", turn, 0.0, 3600.0)));
        for (index, layer) in stratum.iter().enumerate() {
            ranges.extend([
                (
                    "stratum.top",
                    layer.top,
                    stratum[index.saturating_sub(1)].top,
                    20_000.0,
                ),
                ("stratum.row_height", layer.row_height, 8.0, 200.0),
                ("stratum.pool_radius", layer.pool_radius, 0.1, 8.0),
                ("stratum.rocks", layer.rocks, 0.0, 100.0),
                ("stratum.rock_radius", layer.rock_radius, 0.01, 5.0),
                ("stratum.bugs", layer.bugs, 0.0, 50.0),
            ]);
        }
        match ranges
            .into_iter()
            .find(|&(_, value, low, high)| !(low..=high).contains(&value))
        {
            Some((key, value, low, high)) => Err(format!(
                "{key} = {value} is out of range: use {low} to {high}"
            )),
            None => Ok(()),
        }
    }
}
