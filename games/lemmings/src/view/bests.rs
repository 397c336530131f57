//! The stored bests that a run is measured against.

use crate::rules::{Playing, best_name};
use jam_engine::prelude::*;

/// The bests of one song. They compare by rows, and then by points.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Bests {
    pub rows: f64,
    pub points: f64,
}

impl Bests {
    /// The bests of this run's song as they stand now, or zeros if the run can set none.
    pub fn stored(playing: &Playing, view: &View) -> Self {
        let Some(song) = &playing.song_for_bests else {
            return Self::default();
        };
        Self {
            rows: view.best(&best_name("rows", song)),
            points: view.best(&best_name("points", song)),
        }
    }
}
