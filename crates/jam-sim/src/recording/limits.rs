//! The limits on a recording, which may come from a stranger.

use super::Recording;
use crate::context::time_after;
use crate::input::{InputKind, TimedInput};
use crate::{Dice, SongInfo, TICKS_PER_SECOND};
use glam::Vec2;
use jam_clock::Seconds;
use rand::Rng;

/// A million seconds, which is the most that a game can be told to run for.
const MAX_TICKS: u64 = 1_000_000 * TICKS_PER_SECOND as u64;
/// Eleven hours of a mouse that never rests.
pub(super) const MAX_INPUTS: usize = 5_000_000;
/// How far a press may lie after its tick, or before the launch.
const SLACK: Seconds = Seconds(1.0);
const MAX_POINTER: f32 = 1e6;
const MAX_LEAD: f64 = 10.0;

impl Recording {
    /// Fails if it is beyond what a real game can have recorded. The error is a clause.
    #[doc(hidden)]
    pub fn check_limits(&self) -> Result<(), String> {
        if self.ticks > MAX_TICKS {
            return Err("it lasts over a million seconds".to_owned());
        }
        if self.inputs.len() > MAX_INPUTS {
            return Err(too_many_inputs());
        }
        self.start.songs.values().try_for_each(check_song)?;
        if let Some(origin) = &self.origin {
            let is_sound = origin.is_sound(self)
                && is_sound_pointer(origin.pointer.into())
                && (0.0..=MAX_LEAD).contains(&origin.lead.unwrap_or(0.0));
            if !is_sound {
                return Err("the start of its run makes no sense".to_owned());
            }
        }
        let ticks = self.first_tick()..self.ticks;
        for timed in &self.inputs {
            if !ticks.contains(&timed.tick) || !is_sound_input(timed) {
                return Err(format!("an input of tick {} is out of range", timed.tick));
            }
            match &timed.input.kind {
                InputKind::Song(change) => check_song(&change.song)?,
                InputKind::Arrival(arrival) => arrival.song.iter().try_for_each(check_song)?,
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn too_many_inputs() -> String {
    "it has over five million inputs".to_owned()
}

fn check_song(song: &SongInfo) -> Result<(), String> {
    let checked = song.plan.map().check_limits();
    checked.map_err(|error| error.to_string())
}

fn is_sound_input(timed: &TimedInput) -> bool {
    match timed.input.kind {
        InputKind::Press(_) | InputKind::Release(_) => {
            (-SLACK..=time_after(timed.tick) + SLACK).contains(&timed.time)
        }
        InputKind::Stick(to) => is_sound_stick(to),
        InputKind::Pointer(to) => is_sound_pointer(to),
        _ => true,
    }
}

pub(super) fn is_sound_stick(stick: Vec2) -> bool {
    // Clamping it may have left a rounding error.
    stick.length() <= 1.001
}

fn is_sound_pointer(pointer: Vec2) -> bool {
    pointer.abs().cmple(Vec2::splat(MAX_POINTER)).all()
}

/// An RNG whose state is all zeros gives only zeros, and rules that wait for another number hang.
pub(crate) fn is_sound_rng(rng: &Dice) -> bool {
    let mut rng = rng.clone();
    (0..4).any(|_| rng.next_u64() != 0)
}
