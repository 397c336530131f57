//! The songs of the game deck: handing the score's parts to a fixed number of players.

use super::interpolate::Interpolator;
use super::player::Player;
use crate::Frame;
use crate::score::{Part, Score};
use realfft::RealFftPlanner;
use std::sync::Arc;

/// How many songs can sound at once: the current one, and those that are fading out. Any number
/// can be queued.
const MAX_SOUNDING: usize = 4;

pub(super) struct Songs {
    score: Option<Arc<Score>>,
    players: Vec<Player>,
    /// The game frame up to which songs have been mixed without a jump.
    mixed_to: Option<i64>,
}

impl Songs {
    pub fn new() -> Self {
        let mut planner = RealFftPlanner::new();
        // One more, for a song that has left the score and takes 5 ms to fade.
        let players = (0..=MAX_SOUNDING).map(|_| Player::new(&mut planner));
        Self {
            score: None,
            players: players.collect(),
            mixed_to: None,
        }
    }

    pub fn score(&self) -> Option<&Score> {
        self.score.as_deref()
    }

    /// Plays `score` from game frame `now` on. Whatever sounds different at that frame is faded.
    pub fn set_score(&mut self, score: Arc<Score>, now: i64) {
        // After a jump there is nothing to be smooth with.
        if self.mixed_to != Some(now) {
            self.stop_players();
        } else {
            for player in &mut self.players {
                let edited = score.parts.iter().find(|part| player.plays(part));
                match edited {
                    Some(part) => player.update(part.clone(), now),
                    None => player.fade_away(now),
                }
            }
            let is_late = |part: &&Arc<Part>| part.frames.start < now && now < part.frames.end;
            for part in score.parts.iter().rev().filter(is_late).take(MAX_SOUNDING) {
                if !self.players.iter().any(|player| player.plays(part)) {
                    idlest(&mut self.players).join(part.clone(), now);
                }
            }
        }
        self.score = Some(score);
    }

    /// Adds the songs to `out`, which begins at game frame `start`.
    pub fn mix(&mut self, out: &mut [Frame], start: i64, interpolator: &Interpolator) {
        if self.mixed_to != Some(start) {
            self.stop_players();
        }
        let end = start + out.len() as i64;
        self.mixed_to = Some(end);
        let Some(score) = &self.score else {
            return;
        };

        for player in &mut self.players {
            player.stop_if_over(start);
        }
        let sounds = |part: &&Arc<Part>| part.frames.start.max(start) < part.frames.end.min(end);
        for part in score.parts.iter().rev().filter(sounds).take(MAX_SOUNDING) {
            if !self.players.iter().any(|player| player.plays(part)) {
                idlest(&mut self.players).start(part.clone());
            }
        }
        // Always in the same order, since that decides how the sum is rounded.
        self.players.sort_unstable_by_key(Player::performance);
        for player in &mut self.players {
            player.mix(out, start, interpolator);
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
