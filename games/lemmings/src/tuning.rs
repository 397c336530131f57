//! The numbers of `assets/lemmings/tuning.toml`, with a type for each of its tables.

use jam_engine::prelude::*;
use serde::Deserialize;

/// The most cells that the tuning may let the tail stretch over.
pub const MAX_TAIL: usize = 8;

/// The whole file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Numbers {
    /// A recording holds its tuning. Those of the first release lack this, and have 0.
    #[serde(default)]
    edition: u8,
    pub timing: TimingNumbers,
    pub speed: SpeedNumbers,
    pub parade: ParadeNumbers,
    pub owl: OwlNumbers,
    pub points: PointNumbers,
    pub board: BoardNumbers,
    /// A recording holds its tuning, and those of the first release lack this table.
    #[serde(default)]
    pub practice: PracticeNumbers,
    #[serde(default)]
    pub duel: DuelNumbers,
}

impl Numbers {
    /// Whether this is the replay of a recording from the first release. Its title had three modes,
    /// and its song had no sections.
    pub fn is_first_edition(&self) -> bool {
        self.edition < 2
    }
}

/// What is different for two players.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DuelNumbers {
    /// How long it lasts, unless a band is full before.
    pub beats: u16,
    /// The rows from one stray to the next, at the least.
    pub stray_gap: u8,
    /// The owl hunts a leader who is more than this many rows behind the other.
    pub slack: u8,
}

/// What a practice is like. The default is as in the first release.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PracticeNumbers {
    /// Whether it is to the song that was played last, and not always to the one of the launch.
    pub follows_song: bool,
}

/// How presses are graded, and what misses cost.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimingNumbers {
    perfect_ms: f64,
    great_ms: f64,
    okay_ms: f64,
    /// A second miss within this many beats puts the parade out of step.
    pub miss_memory: u8,
    /// The hits in a row that bring it back in step.
    pub hits_to_recover: u8,
    /// Beats at the start in which nothing counts against a player who has not yet moved.
    pub grace: u8,
}

impl TimingNumbers {
    /// How far either side of the beat each grade reaches.
    pub fn windows(&self) -> Windows {
        Windows::new(
            Seconds::from_millis(self.perfect_ms),
            Seconds::from_millis(self.great_ms),
            Seconds::from_millis(self.okay_ms),
        )
    }
}

/// How the song speeds up.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeedNumbers {
    /// What each speed-up adds.
    pub step: f64,
    /// The highest speed.
    pub top: f64,
}

/// The size and shape of the parade.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ParadeNumbers {
    pub most_followers: u8,
    /// The tail stretches over this many cells. Further followers share cells.
    pub longest_tail: u8,
    /// The cells that a flourish pulls the tail in by.
    pub gather: u8,
    /// Of the followers that are lost at once, at most this many land as strays.
    pub rescued: u8,
}

/// The dusk that creeps up behind the parade, and the owl that hunts in it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OwlNumbers {
    /// Rows that the dusk moves on each beat, while the parade is in step.
    pub creep: f32,
    /// The same, while it is out of step.
    pub creep_out_of_step: f32,
    /// The most rows that the leader can be ahead of the dusk.
    pub slack: u8,
    /// Beats from the owl's shadow to its swoop.
    pub warning: u8,
}

/// The points for a new row by grade, and for a stray that a full parade has no room for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PointNumbers {
    pub perfect: u16,
    pub great: u16,
    pub okay: u16,
    pub spare_stray: u16,
}

/// A number for each kind of lane that is not a meadow.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ByKind {
    pub road: u16,
    pub logs: u16,
    pub railway: u16,
    pub pads: u16,
    pub cliff: u16,
}

/// How the board is made.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoardNumbers {
    /// The fewest and the most rows from one stray to the next.
    pub stray_gap: [u8; 2],
    /// The share of a meadow's cells that are blocked.
    pub blocked: f32,
    /// The row at which the lanes are as hard as they get.
    pub hardest_at: u16,
    /// The row from which each kind of lane appears.
    pub first: ByKind,
    rows_per_country: u16,
    /// For each country, how often each kind of lane is chosen.
    pub country: [ByKind; 4],
}

impl BoardNumbers {
    /// Which of the four countries a row lies in. After the last they come round again.
    pub fn country_at(&self, row: i32) -> usize {
        self.borders_before(row) % self.country.len()
    }

    /// How many borders between countries lie on the way to a row.
    pub fn borders_before(&self, row: i32) -> usize {
        (row.max(0) / i32::from(self.rows_per_country)) as usize
    }
}

impl Tuning for Numbers {
    fn check(&self) -> Result<(), String> {
        let timing = &self.timing;
        require(
            0.0 < timing.perfect_ms
                && timing.perfect_ms <= timing.great_ms
                && timing.great_ms <= timing.okay_ms,
            "timing: perfect_ms, great_ms and okay_ms must rise from above 0",
        )?;
        require(
            (0.0..=1.0).contains(&self.speed.step) && TempoMap::SPEEDS.contains(&self.speed.top),
            "speed: step must be from 0 to 1, and top from 0.5 to 2",
        )?;
        require(
            (1..=MAX_TAIL).contains(&self.parade.longest_tail.into()),
            "parade: longest_tail must be from 1 to 8",
        )?;

        let creeps = 0.0..=4.0;
        require(
            creeps.contains(&self.owl.creep) && creeps.contains(&self.owl.creep_out_of_step),
            "owl: creep and creep_out_of_step must be from 0 to 4",
        )?;

        let board = &self.board;
        let [shortest_gap, longest_gap] = board.stray_gap;
        require(
            1 <= shortest_gap && shortest_gap <= longest_gap,
            "board: stray_gap must be two rising numbers from 1",
        )?;
        require(
            (0.0..=0.5).contains(&board.blocked),
            "board: blocked must be from 0 to 0.5",
        )?;
        require(
            board.hardest_at > 0 && board.rows_per_country > 0,
            "board: hardest_at and rows_per_country must be above 0",
        )
    }
}

/// Fails with `message` unless `condition` holds.
fn require(condition: bool, message: &str) -> Result<(), String> {
    if condition {
        Ok(())
    } else {
        Err(message.to_owned())
    }
}
