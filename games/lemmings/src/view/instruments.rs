//! The band's instruments: who plays which, and how loud each is just now.

use crate::rules::soundtrack::SongChoice;
use jam_engine::prelude::*;

/// The followers of a full band.
pub const FULL_BAND: usize = 12;
/// The index of each follower's instrument, in the order of joining. The 2nd, 4th, 7th and 11th
/// carry those whose layers enter with them.
const OF_FOLLOWERS: [usize; FULL_BAND] = [0, 2, 1, 3, 0, 2, 4, 3, 1, 4, 5, 6];
/// The seconds in which a level falls by half, and in which the memory of a loud note does.
const FALL_HALF_LIFE: f32 = 0.07;
const PEAK_HALF_LIFE: f32 = 3.0;
/// A layer that is quieter than this is as good as silent.
const FAINTEST_PEAK: f32 = 0.012;

/// Something that a follower plays.
pub struct Instrument {
    pub sprite: &'static str,
    /// The sprite of a follower who holds it.
    pub player_sprite: &'static str,
    /// The layer of the game's song that it plays in, and that of a stage's song.
    pub layer: &'static str,
    stage_layer: &'static str,
}

#[rustfmt::skip]
pub const INSTRUMENTS: [Instrument; 7] = [
    Instrument { sprite: "drum", player_sprite: "band-drum", layer: "drums", stage_layer: "rhythm" },
    Instrument { sprite: "tuba", player_sprite: "band-tuba", layer: "tuba", stage_layer: "rhythm" },
    Instrument { sprite: "banjo", player_sprite: "band-banjo", layer: "banjo", stage_layer: "rhythm" },
    Instrument { sprite: "trumpet", player_sprite: "band-trumpet", layer: "trumpet", stage_layer: "tune" },
    Instrument { sprite: "fiddle", player_sprite: "band-fiddle", layer: "fiddle", stage_layer: "tune" },
    Instrument { sprite: "piccolo", player_sprite: "band-piccolo", layer: "piccolo", stage_layer: "tune" },
    Instrument { sprite: "glockenspiel", player_sprite: "band-glockenspiel", layer: "piccolo", stage_layer: "tune" },
];

impl Instrument {
    /// That of the follower who joined as number `index`, counted from 0.
    pub fn of_follower(index: usize) -> &'static Self {
        &INSTRUMENTS[OF_FOLLOWERS[index % FULL_BAND]]
    }
}

/// How hard each instrument is being played, from 0 to 1. That is its layer's level, as a share of
/// the loudest that it has lately been.
#[derive(Clone, Default)]
pub struct Levels {
    efforts: [f32; INSTRUMENTS.len()],
    peaks: [f32; INSTRUMENTS.len()],
}

impl Levels {
    /// Listens to one frame of `song`.
    pub fn update(&mut self, song: SongChoice, view: &View) {
        if view.reduced_motion() {
            *self = Self::default();
            return;
        }
        let fall = 1.0 - ease::approach(FALL_HALF_LIFE, view.dt());
        let forgetting = 1.0 - ease::approach(PEAK_HALF_LIFE, view.dt());
        for (index, instrument) in INSTRUMENTS.iter().enumerate() {
            let level = match song {
                SongChoice::Parade => view.layer_level(instrument.layer),
                SongChoice::Stage(_) => view.layer_level(instrument.stage_layer),
                SongChoice::Own => view.bus_level("music"),
            };
            let peak = &mut self.peaks[index];
            *peak = (*peak * forgetting).max(level).max(FAINTEST_PEAK);
            self.efforts[index] = (self.efforts[index] * fall).max(level / *peak);
        }
    }

    /// That of one of [`INSTRUMENTS`].
    pub fn of_instrument(&self, index: usize) -> f32 {
        self.efforts[index]
    }

    pub fn of_follower(&self, index: usize) -> f32 {
        self.efforts[OF_FOLLOWERS[index % FULL_BAND]]
    }
}
