//! Handing the score's parts to a fixed number of players.

use super::interpolate::Interpolator;
use super::player::Player;
use super::rack::{Buffer, Timing};
use super::tap::Tap;
use crate::score::{Part, Score};
use realfft::RealFftPlanner;
use std::sync::Arc;

/// How many songs can sound at once: the current one, and those that are fading out. Any number
/// can be queued.
const MAX_SOUNDING: usize = 4;

/// What one [`Songs`] plays of a score.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    /// The song whose rack it feeds. `None` stands for all songs that have no rack.
    pub rack: Option<u64>,
    /// One bit for each layer.
    pub layers: u32,
}

impl Selection {
    pub const PLAIN: Self = Self {
        rack: None,
        layers: u32::MAX,
    };

    /// The parts of `score` that it takes, latest first.
    fn parts(self, score: &Score) -> impl Iterator<Item = &Arc<Part>> {
        let takes = move |part: &&Arc<Part>| self.rack == part.has_rack.then_some(part.song.id);
        score.parts.iter().rev().filter(takes)
    }
}

pub(super) struct Songs {
    selection: Selection,
    players: Vec<Player>,
    /// The game frame up to which songs have been mixed without a jump.
    mixed_to: Option<i64>,
}

impl Songs {
    pub fn new(selection: Selection) -> Self {
        let mut planner = RealFftPlanner::new();
        // One more, for a song that has left the score and takes 5 ms to fade.
        let players = (0..=MAX_SOUNDING).map(|_| Player::new(&mut planner, selection.layers));
        Self {
            selection,
            players: players.collect(),
            mixed_to: None,
        }
    }

    /// Takes it that it has mixed as far as `other` has, so that a song which joins now fades in.
    pub fn keep_up_with(&mut self, other: &Self) {
        self.mixed_to = other.mixed_to;
    }

    /// Plays `score` from game frame `now` on. Whatever sounds different at that frame is faded.
    pub fn follow(&mut self, score: &Score, now: i64) {
        let selection = self.selection;
        // After a jump there is nothing to be smooth with.
        if self.mixed_to != Some(now) {
            self.stop_players();
        } else {
            for player in &mut self.players {
                let edited = selection.parts(score).find(|part| player.plays(part));
                match edited {
                    Some(part) => player.update(part.clone(), now),
                    None => player.fade_away(now),
                }
            }
            let is_late = |part: &&Arc<Part>| part.frames.start < now && now < part.frames.end;
            for part in selection.parts(score).filter(is_late).take(MAX_SOUNDING) {
                if !self.players.iter().any(|player| player.plays(part)) {
                    idlest(&mut self.players).join(part.clone(), now);
                }
            }
        }
    }

    /// Adds the songs to `out`.
    pub fn mix(&mut self, out: &mut Buffer, timing: Timing, interpolator: &Interpolator) {
        let start = timing.game_start;
        if self.mixed_to != Some(start) {
            self.stop_players();
        }
        let end = start + timing.length as i64;
        self.mixed_to = Some(end);

        for player in &mut self.players {
            player.stop_if_over(start);
        }
        let sounds = |part: &&Arc<Part>| part.frames.start.max(start) < part.frames.end.min(end);
        let parts = self.selection.parts(timing.score);
        for part in parts.filter(sounds).take(MAX_SOUNDING) {
            if !self.players.iter().any(|player| player.plays(part)) {
                idlest(&mut self.players).start(part.clone());
            }
        }
        // Always in the same order, since that decides how the sum is rounded.
        self.players.sort_unstable_by_key(Player::performance);
        for player in &mut self.players {
            if player.performance().is_some() {
                player.mix(out.frames_mut(timing.length), timing, interpolator);
            }
        }
    }

    pub fn is_starved(&self) -> bool {
        self.players.iter().any(Player::is_starved)
    }

    pub fn measure(&mut self, timing: Timing, tap: &mut Tap) {
        for player in &mut self.players {
            player.measure(timing, tap);
        }
    }

    fn stop_players(&mut self) {
        for player in &mut self.players {
            player.stop();
        }
    }
}

/// A player that is idle, or else the one with the oldest song.
fn idlest(players: &mut [Player]) -> &mut Player {
    let oldest = players.iter_mut().min_by_key(|player| player.performance());
    oldest.expect("there are players")
}
