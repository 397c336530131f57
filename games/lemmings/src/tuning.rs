//! The shape of `tuning.toml`, which explains each number.

use jam_engine::prelude::*;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Numbers {
    pub timing: TimingNumbers,
    pub speed: SpeedNumbers,
    pub parade: ParadeNumbers,
    pub owl: OwlNumbers,
    pub points: PointNumbers,
    pub board: BoardNumbers,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimingNumbers {
    perfect_ms: f64,
    great_ms: f64,
    okay_ms: f64,
    pub miss_memory: u8,
    pub hits_to_recover: u8,
    pub grace: u8,
}

impl TimingNumbers {
    pub fn windows(&self) -> Windows {
        let [perfect, great, okay] =
            [self.perfect_ms, self.great_ms, self.okay_ms].map(Seconds::from_millis);
        Windows::new(perfect, great, okay)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeedNumbers {
    pub step: f64,
    pub top: f64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParadeNumbers {
    pub most_followers: u8,
    pub longest_tail: u8,
    pub gather: u8,
    pub rescued: u8,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwlNumbers {
    pub creep: f32,
    pub creep_out_of_step: f32,
    pub slack: u8,
    pub warning: u8,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PointNumbers {
    pub perfect: u16,
    pub great: u16,
    pub okay: u16,
    pub spare_stray: u16,
}

/// A number for each kind of lane.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByKind {
    road: u16,
    logs: u16,
    railway: u16,
    pads: u16,
    cliff: u16,
}

impl ByKind {
    /// In the order of `Kind::HAZARDS`.
    pub fn each(self) -> [i32; 5] {
        [self.road, self.logs, self.railway, self.pads, self.cliff].map(i32::from)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoardNumbers {
    pub stray_gap: [u8; 2],
    pub blocked: f32,
    pub hardest_at: u16,
    pub first: ByKind,
    rows_per_country: u16,
    pub country: [ByKind; 4],
}

impl BoardNumbers {
    /// Which of the four countries a row lies in. After the last they come round again.
    pub fn country_at(&self, row: i32) -> usize {
        (row.max(0) / i32::from(self.rows_per_country)) as usize % self.country.len()
    }
}

impl Tuning for Numbers {
    fn check(&self) -> Result<(), String> {
        let Self {
            timing,
            speed,
            parade,
            owl,
            board,
            ..
        } = self;
        let rules = [
            (
                0.0 < timing.perfect_ms
                    && timing.perfect_ms <= timing.great_ms
                    && timing.great_ms <= timing.okay_ms,
                "timing: perfect_ms, great_ms and okay_ms must rise from above 0",
            ),
            (
                (0.0..=1.0).contains(&speed.step) && TempoMap::SPEEDS.contains(&speed.top),
                "speed: step must be from 0 to 1, and top from 0.5 to 2",
            ),
            (
                (1..=8).contains(&parade.longest_tail),
                "parade: longest_tail must be from 1 to 8",
            ),
            (
                [owl.creep, owl.creep_out_of_step]
                    .iter()
                    .all(|creep| (0.0..=4.0).contains(creep)),
                "owl: creep and creep_out_of_step must be from 0 to 4",
            ),
            (
                1 <= board.stray_gap[0] && board.stray_gap[0] <= board.stray_gap[1],
                "board: stray_gap must be two rising numbers from 1",
            ),
            (
                (0.0..=0.5).contains(&board.blocked),
                "board: blocked must be from 0 to 0.5",
            ),
            (
                board.hardest_at > 0 && board.rows_per_country > 0,
                "board: hardest_at and rows_per_country must be above 0",
            ),
        ];
        rules
            .into_iter()
            .find(|rule| !rule.0)
            .map_or(Ok(()), |rule| Err(rule.1.to_owned()))
    }
}
