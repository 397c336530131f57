//! The stored bests that a run is measured against. Each song has its own, and so has each day's
//! board. Only the main game has any.

use crate::rules::{Playing, best_name};
use jam_engine::prelude::*;

/// The best row from before this run, or 0.
pub fn rows_to_beat(playing: &Playing, view: &View) -> i32 {
    match (playing.daily, &playing.song_for_bests) {
        (Some(daily), _) => daily.rows_to_beat,
        (None, Some(song)) => view.best_before_run(&best_name("rows", song)) as i32,
        (None, None) => 0,
    }
}

/// What to call the best that this run has set, if it has set one.
pub fn record(playing: &Playing, view: &View) -> Option<&'static str> {
    let song = playing.song_for_bests.as_ref()?;
    let is_best_of_day =
        playing.daily.is_some() && playing.run.rows() > rows_to_beat(playing, view);
    if view.is_new_best(&best_name("rows", song)) {
        Some("New best!")
    } else if is_best_of_day {
        Some("Today’s best!")
    } else if view.is_new_best(&best_name("points", song)) {
        Some("Best points!")
    } else {
        None
    }
}
