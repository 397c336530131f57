//! One row of the board. Where everything in it is follows from the beat, so the rules, the proof, the bot and the
//! picture can all ask about any beat, and cannot disagree.

use jam_engine::prelude::*;

pub const COLUMNS: i32 = 11;
/// A bit for each column.
pub type Cells = u16;
pub const ALL: Cells = (1 << COLUMNS) - 1;
/// Every lane repeats after this many beats, unless its traffic has braked.
pub const CYCLE: i64 = 48;
/// A train holds its row for this many beats, after this many of warning.
pub const TRAIN_BEATS: i64 = 2;
pub const TRAIN_WARNING: i64 = 8;

pub fn has(cells: Cells, column: i32) -> bool {
    (0..COLUMNS).contains(&column) && cells >> column & 1 == 1
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vehicle {
    Car,
    Lorry,
    Scooter,
}

/// An endless file of vehicles or logs. Places are counted along its direction, from the board's upstream edge.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stream {
    /// 1 to the right, -1 to the left.
    pub direction: i32,
    /// It steps `stride` cells on each beat that is `phase` past a multiple of `period`.
    pub stride: i32,
    pub period: i64,
    pub phase: i64,
    /// Each item's distance behind the first, and its length. They repeat after `ring` cells.
    pub items: Vec<(i32, i32)>,
    pub ring: i32,
    /// Each is an item that skipped its step, with all behind it, and the beat on which it did.
    pub brakes: Vec<(i64, i64)>,
}

/// One vehicle or log on one beat.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Its number in the file; those behind have higher ones.
    pub number: i64,
    pub length: i32,
    /// The place of its front before the beat, and after.
    pub from: i32,
    pub to: i32,
}

impl Stream {
    pub fn steps_on(&self, beat: i64) -> bool {
        (beat - self.phase).rem_euclid(self.period) == 0
    }

    /// Turns a column into a place, or a place into a column.
    pub fn mirror(&self, column: i32) -> i32 {
        if self.direction > 0 {
            column
        } else {
            COLUMNS - 1 - column
        }
    }

    fn front(&self, number: i64, beat: i64) -> i32 {
        let count = self.items.len() as i64;
        let skipped = self
            .brakes
            .iter()
            .filter(|&&(first, on)| first <= number && on <= beat)
            .count() as i64;
        let travelled =
            i64::from(self.stride) * ((beat - self.phase).div_euclid(self.period) - skipped);
        (travelled - number.div_euclid(count) * i64::from(self.ring)) as i32
            - self.items[number.rem_euclid(count) as usize].0
    }

    /// The items within `margin` cells of the board, frontmost first.
    pub fn items(&self, beat: i64, margin: i32) -> impl Iterator<Item = Item> {
        let count = self.items.len() as i64;
        let travelled = i64::from(self.stride)
            * ((beat - self.phase).div_euclid(self.period) - self.brakes.len() as i64);
        let first =
            (travelled - i64::from(COLUMNS + margin + 4)).div_euclid(self.ring.into()) * count;
        let items = (first..).map(move |number| {
            let length = self.items[number.rem_euclid(count) as usize].1;
            Item {
                number,
                length,
                from: self.front(number, beat - 1),
                to: self.front(number, beat),
            }
        });
        items
            .take_while(move |item| item.to >= -margin)
            .filter(move |item| item.from - item.length < COLUMNS + margin)
    }

    /// The cells that an item stands on after the beat.
    pub fn covered(&self, item: Item) -> Cells {
        self.cells(item.to - item.length + 1, item.to)
    }

    /// Those, and the ones that it passed over on the way.
    pub fn swept(&self, item: Item) -> Cells {
        self.cells((item.from + 1).min(item.to - item.length + 1), item.to)
    }

    /// The frontmost item that drives into any of `cells` on `beat`.
    pub fn first_to_reach(&self, beat: i64, cells: Cells) -> Option<Item> {
        self.items(beat, 0)
            .find(|&item| self.cells(item.from + 1, item.to) & cells != 0)
    }

    fn cells(&self, first: i32, last: i32) -> Cells {
        (first.max(0)..=last.min(COLUMNS - 1))
            .fold(0, |cells, place| cells | 1 << self.mirror(place))
    }
}

/// For each column, a bit for each beat of four on which it bears weight; 0 where there is nothing.
pub type Footholds = [u8; COLUMNS as usize];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Meadow {
        blocked: Cells,
    },
    Road(Vehicle, Stream),
    Logs(Stream),
    /// A train comes on each beat that is `phase` past a multiple of `period`.
    Railway {
        direction: i32,
        period: i64,
        phase: i64,
    },
    Pads(Footholds),
    Cliff(Footholds),
}

/// What a lane means for a leader on one beat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    pub blocked: Cells,
    /// To end the beat here is fatal.
    pub deadly: Cells,
    /// The same, once the beat's movement is over.
    pub deadly_after: Cells,
    /// The way that traffic moves on this beat, and the way that logs do.
    pub traffic: i32,
    pub drift: i32,
}

impl Lane {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Meadow { .. } => Kind::Meadow,
            Self::Road(..) => Kind::Road,
            Self::Logs(_) => Kind::Logs,
            Self::Railway { .. } => Kind::Railway,
            Self::Pads(_) => Kind::Pads,
            Self::Cliff(_) => Kind::Cliff,
        }
    }

    pub fn ground(&self, beat: i64) -> Ground {
        let deadly = |cells: Cells| Ground {
            deadly: cells & ALL,
            deadly_after: cells & ALL,
            ..Ground::default()
        };
        let moving = |stream: &Stream| {
            if stream.steps_on(beat) {
                stream.direction
            } else {
                0
            }
        };
        match self {
            &Self::Meadow { blocked } => Ground {
                blocked,
                ..Ground::default()
            },
            Self::Road(_, stream) => stream.items(beat, 0).fold(
                Ground {
                    traffic: moving(stream),
                    ..Ground::default()
                },
                |ground, item| Ground {
                    deadly: ground.deadly | stream.swept(item),
                    deadly_after: ground.deadly_after | stream.covered(item),
                    ..ground
                },
            ),
            Self::Logs(stream) => Ground {
                drift: moving(stream),
                ..deadly(
                    !stream
                        .items(beat, 0)
                        .fold(0, |cells, item| cells | stream.covered(item)),
                )
            },
            Self::Railway { period, phase, .. } => {
                deadly(if (beat - phase).rem_euclid(*period) < TRAIN_BEATS {
                    ALL
                } else {
                    0
                })
            }
            Self::Pads(holds) | Self::Cliff(holds) => {
                deadly(holds.iter().rev().fold(0, |cells, &hold| {
                    cells << 1 | Cells::from(!bears(hold, beat))
                }))
            }
        }
    }

    /// The beats on which something in it moves, if anything does.
    pub fn rhythm(&self) -> Option<Rhythm> {
        let every = |period: i64, phase: i64| {
            Rhythm::every(Beats(period as f64)).shifted(Beats(phase as f64))
        };
        match self {
            Self::Meadow { .. } => None,
            Self::Road(_, stream) | Self::Logs(stream) => Some(every(stream.period, stream.phase)),
            Self::Railway { .. } => Some(every(1, 0)),
            Self::Pads(holds) | Self::Cliff(holds) => {
                let gives_way = |beat| {
                    holds
                        .iter()
                        .any(|&hold| bears(hold, beat - 1) && !bears(hold, beat))
                };
                Some(Rhythm::pattern(
                    &(0..4)
                        .map(|beat| if gives_way(beat) { 'x' } else { '.' })
                        .collect::<String>(),
                    Beats(1.0),
                ))
            }
        }
    }
}

pub fn bears(hold: u8, beat: i64) -> bool {
    hold >> beat.rem_euclid(4) & 1 == 1
}

/// Where a move ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    pub cell: IVec2,
    pub is_blocked: bool,
    pub is_fatal: bool,
}

/// The one rule of movement. `ground` gives each row on the beat of the move.
///
/// A hop ahead or back goes straight, from where the leader stood before the beat. Anything else on a log is
/// carried along with it.
pub fn land(from: IVec2, step: IVec2, ground: impl Fn(i32) -> Ground) -> Landing {
    let here = ground(from.y);
    let carried = from + ivec2(here.drift, 0);
    let aim = if step.y == 0 {
        carried + step
    } else {
        from + step
    };
    let is_blocked = step != IVec2::ZERO && !has(ALL & !ground(aim.y).blocked, aim.x);
    let cell = if is_blocked { carried } else { aim };
    let swaps = !is_blocked && step.x != 0 && step.x == -here.traffic && has(here.deadly, from.x);
    Landing {
        cell,
        is_blocked,
        is_fatal: swaps || !has(ALL & !ground(cell.y).deadly, cell.x),
    }
}
