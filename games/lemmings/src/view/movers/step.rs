//! How far a lane's step has got at the moment shown.
//!
//! In the rules a step takes no time. On screen it starts a little early, and ends on its beat.
//! Whatever would touch the parade waits until that beat is settled, and then hurries. So the
//! screen never shows a fate that a late hit could still change.

use crate::rules::cells::{COLUMNS, Cells};
use crate::rules::parade::Parade;
use crate::rules::run::Player;
use crate::view::scene::Scene;
use jam_engine::prelude::*;

/// How long a step takes, in beats.
const STEP_BEATS: f64 = 0.34;
/// How long a step takes at the least, when it has had to wait.
const HURRIED_STEP_BEATS: f64 = 0.2;

/// What a step waits for before it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// It touches no one, and so keeps to its time.
    Nothing,
    /// The leader's move for its beat, which starts with an early press.
    Leader,
    /// The settling of its beat, which is when the tail moves.
    Settling,
}

/// The beat whose step is under way, or was the last.
pub fn current_beat(scene: &Scene) -> i64 {
    (scene.run_beat + STEP_BEATS).floor() as i64
}

/// How far the step of `beat` has got, from 0 to 1.
pub fn progress(scene: &Scene, beat: i64, wait: Wait) -> f32 {
    let usual_start = beat as f64 - STEP_BEATS;
    let player = match scene.player {
        Some(player) if wait != Wait::Nothing => player,
        _ => return ease::smooth(((scene.run_beat - usual_start) / STEP_BEATS) as f32),
    };
    let Some(wait_ended) = end_of_wait(player, beat, wait) else {
        return 0.0;
    };
    let start = scene.run_beat_at(wait_ended).max(usual_start);
    let length = (beat as f64 - start).max(HURRIED_STEP_BEATS);
    ease::smooth(((scene.run_beat - start) / length) as f32)
}

/// When the step of `beat` was free to start. `None` if it is still waiting.
fn end_of_wait(player: &Player, beat: i64, wait: Wait) -> Option<Seconds> {
    let has_leader_moved = wait == Wait::Leader && player.motion.beat == beat;
    if has_leader_moved && player.settled.beat == beat {
        // A very late press comes after its beat was settled.
        Some(player.motion.starts.min(player.settled.time))
    } else if has_leader_moved {
        Some(player.motion.starts)
    } else if player.settled.beat >= beat {
        Some(player.settled.time)
    } else {
        None
    }
}

/// The parade as it stood before `beat`. That is known only for the latest beat that has been
/// settled, and for the next.
pub fn parade_before<'a>(scene: &Scene<'a>, beat: i64) -> Option<&'a Parade> {
    let player = scene.player?;
    if beat == player.settled.beat {
        Some(&player.settled.parade_before)
    } else if beat == player.next_beat() && !player.is_over() {
        Some(&player.parade)
    } else {
        None
    }
}

/// The cells of `row` that the leader and the tail stood on before `beat`.
pub fn parade_cells(scene: &Scene, row: i32, beat: i64) -> Cells {
    let Some(parade) = parade_before(scene, beat) else {
        return 0;
    };
    let mut cells = parade.tail_cells(row);
    if parade.leader().y == row {
        // A log may have carried the leader off the board.
        cells |= 1 << parade.leader().x.clamp(0, COLUMNS);
    }
    cells
}
