//! One row of the board.
//!
//! Where everything in a lane is follows from the beat. So the rules, the proof, the bot and the
//! view can all ask about any beat, and cannot disagree.

use super::cells::{ALL_CELLS, COLUMNS, Cells};
use super::pattern::{Pattern, common_cycle, rhythm_of};
use super::stream::Stream;
use jam_engine::prelude::*;

/// The beats for which a train fills its row.
pub const TRAIN_BEATS: i64 = 2;
/// The beats for which the bell and the lamp warn of a train.
pub const TRAIN_WARNING: i64 = 8;

/// A row, with all that moves in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// Safe ground. Trees and the like stand on the `blocked` cells.
    Meadow {
        blocked: Cells,
    },
    Road {
        vehicle: Vehicle,
        stream: Stream,
    },
    /// A river with drifting logs.
    Logs(Stream),
    Railway(Railway),
    /// A river with lily pads.
    Pads(Footholds),
    /// A ravine with folding planks.
    Cliff(Footholds),
}

/// Which sort of [`Lane`] a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Meadow,
    Road,
    Logs,
    Railway,
    Pads,
    Cliff,
}

impl Kind {
    /// Every kind but the meadow.
    pub const HAZARDS: [Self; 5] = [
        Self::Road,
        Self::Logs,
        Self::Railway,
        Self::Pads,
        Self::Cliff,
    ];

    pub fn is_water(self) -> bool {
        matches!(self, Self::Logs | Self::Pads)
    }
}

/// What drives on a road. Each road has one sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vehicle {
    Car,
    Lorry,
    Scooter,
}

/// A railway's timetable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Railway {
    /// 1 to the right, -1 to the left.
    pub direction: i32,
    /// The beats from one train to the next.
    pub period: i64,
    /// A beat on which a train comes.
    pub phase: i64,
}

impl Railway {
    fn has_train(self, beat: i64) -> bool {
        (beat - self.phase).rem_euclid(self.period) < TRAIN_BEATS
    }

    /// The beats from `beat` until a train comes. It is 0 if one comes on that very beat.
    pub fn beats_to_train(self, beat: i64) -> i64 {
        (self.phase - beat).rem_euclid(self.period)
    }
}

/// For each column, the beats on which its lily pad or plank bears weight.
pub type Footholds = Box<[Pattern; COLUMNS as usize]>;

/// What a lane means for a leader on one beat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    /// The cells that cannot be entered.
    pub blocked: Cells,
    /// The cells in which it is fatal to end the beat. Vehicles kill in all that they pass over.
    pub deadly: Cells,
    /// The cells that are still deadly once the beat's movement is over.
    pub deadly_after: Cells,
    /// The direction in which traffic moves on this beat, or 0.
    pub traffic: i32,
    /// The direction in which logs move on this beat, or 0.
    pub drift: i32,
}

impl Ground {
    /// Ground on which `cells` are deadly for the whole beat.
    fn deadly_in(cells: Cells) -> Self {
        Self {
            deadly: cells,
            deadly_after: cells,
            ..Self::default()
        }
    }

    /// This ground as it stands once the beat's movement is over.
    pub fn at_rest(self) -> Self {
        Self {
            blocked: self.blocked,
            ..Self::deadly_in(self.deadly_after)
        }
    }
}

impl Lane {
    pub const OPEN_MEADOW: Self = Self::Meadow { blocked: 0 };

    pub fn kind(&self) -> Kind {
        match self {
            Self::Meadow { .. } => Kind::Meadow,
            Self::Road { .. } => Kind::Road,
            Self::Logs(_) => Kind::Logs,
            Self::Railway(_) => Kind::Railway,
            Self::Pads(_) => Kind::Pads,
            Self::Cliff(_) => Kind::Cliff,
        }
    }

    /// What this lane means for a leader on `beat`.
    pub fn ground(&self, beat: i64) -> Ground {
        match self {
            Self::Meadow { blocked } => Ground {
                blocked: *blocked,
                ..Ground::default()
            },
            Self::Road { stream, .. } => road_ground(stream, beat),
            Self::Logs(stream) => log_ground(stream, beat),
            Self::Railway(railway) if railway.has_train(beat) => Ground::deadly_in(ALL_CELLS),
            Self::Railway(_) => Ground::default(),
            Self::Pads(footholds) | Self::Cliff(footholds) => foothold_ground(footholds, beat),
        }
    }

    /// The beats on which something in it moves or sounds. A meadow has none.
    pub fn rhythm(&self) -> Option<Rhythm> {
        match self {
            Self::Meadow { .. } => None,
            Self::Road { stream, .. } | Self::Logs(stream) => Some(stream.rhythm()),
            Self::Railway(_) => Some(Rhythm::every(Beats(1.0))),
            Self::Pads(footholds) | Self::Cliff(footholds) => Some(foothold_rhythm(footholds)),
        }
    }

    /// A number of beats after which it repeats, unless its traffic has braked.
    pub fn cycle(&self) -> i64 {
        match self {
            Self::Meadow { .. } => 1,
            Self::Road { stream, .. } | Self::Logs(stream) => stream.cycle(),
            Self::Railway(railway) => railway.period,
            Self::Pads(footholds) | Self::Cliff(footholds) => foothold_cycle(footholds),
        }
    }
}

fn road_ground(traffic: &Stream, beat: i64) -> Ground {
    let mut ground = Ground {
        traffic: traffic.direction_on(beat),
        ..Ground::default()
    };
    for vehicle in traffic.items(beat, 0) {
        ground.deadly |= traffic.swept(vehicle);
        ground.deadly_after |= traffic.covered(vehicle);
    }
    ground
}

fn log_ground(logs: &Stream, beat: i64) -> Ground {
    let mut water = ALL_CELLS;
    for log in logs.items(beat, 0) {
        water &= !logs.covered(log);
    }
    Ground {
        drift: logs.direction_on(beat),
        ..Ground::deadly_in(water)
    }
}

fn foothold_ground(footholds: &Footholds, beat: i64) -> Ground {
    let mut gaps = 0;
    for (column, foothold) in footholds.iter().enumerate() {
        if !foothold.has(beat) {
            gaps |= 1 << column;
        }
    }
    Ground::deadly_in(gaps)
}

fn foothold_cycle(footholds: &Footholds) -> i64 {
    common_cycle(footholds.iter().map(|foothold| foothold.length()))
}

/// The beats on which any of `footholds` gives way.
fn foothold_rhythm(footholds: &Footholds) -> Rhythm {
    rhythm_of(foothold_cycle(footholds), |beat| {
        let gives_way = |foothold: &Pattern| foothold.has(beat - 1) && !foothold.has(beat);
        footholds.iter().any(gives_way)
    })
}
