//! Everything that sounds on one timeline. The renderer has one deck for game time and one for stream time.

use super::envelope::Envelope;
use super::interpolate::Interpolator;
use super::player::Player;
use super::schedule::Schedule;
use super::voices::Voices;
use crate::Frame;
use crate::command::{Cue, SongStart};
use jam_clock::TempoMap;
use realfft::RealFftPlanner;
use std::sync::Arc;

/// How long the music takes to duck, and to come back, in frames.
const DUCK: [i64; 2] = [1440, 14_400];
/// How long a song that has faded out is kept, in case a pause steps back into it.
const LINGER: i64 = 4 * 48_000;

pub(super) struct Deck {
    pub schedule: Schedule,
    pub dropped: u64,
    /// The frame that is mixed next.
    position: i64,
    voices: Voices,
    players: Vec<Player>,
    duck: Envelope,
    ducked_until: i64,
}

impl Deck {
    pub fn new(songs: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        Self {
            schedule: Schedule::new(),
            dropped: 0,
            position: 0,
            voices: Voices::new(),
            players: (0..songs).map(|_| Player::new(&mut planner)).collect(),
            duck: Envelope::level(1.0),
            ducked_until: 0,
        }
    }

    pub fn position(&self) -> i64 {
        self.position
    }

    pub fn seek(&mut self, frame: i64) {
        self.voices.rewind(frame);
        self.voices.retire(frame);
        self.position = frame;
    }

    pub fn silence_effects(&mut self) {
        self.schedule.cancel_voices();
        self.voices.stop_all(self.position);
    }

    /// Gives the song to an idle player, or to the one with the oldest song.
    pub fn start_song(&mut self, start: SongStart) {
        if let Some(player) = self
            .players
            .iter_mut()
            .min_by_key(|player| player.track.as_ref().map(|track| track.serial))
        {
            player.start(self.position, start);
        }
    }

    pub fn retime(&mut self, map: Arc<TempoMap>) {
        if let Some(track) = self
            .players
            .iter_mut()
            .filter_map(|player| player.track.as_mut())
            .max_by_key(|track| track.serial)
        {
            track.map = map;
        }
    }

    /// Adds the next frames to the two buses, splitting them wherever a cue falls.
    pub fn mix(&mut self, music: &mut [Frame], effects: &mut [Frame], interpolator: &Interpolator) {
        let mut done = 0;
        while done < music.len() {
            self.run_cues();
            let left = (music.len() - done) as i64;
            let count = self
                .schedule
                .next_due()
                .map_or(left, |due| left.min(due - self.position)) as usize;
            let piece = done..done + count;
            self.voices
                .mix(&mut effects[piece.clone()], self.position, interpolator);
            if !self.players.is_empty() {
                self.players.iter_mut().for_each(|player| {
                    player.mix(&mut music[piece.clone()], self.position, interpolator)
                });
                self.duck.apply(&mut music[piece], self.position);
            }
            self.position += count as i64;
            done += count;
        }
        for player in &mut self.players {
            if player.fade.steady(self.position - LINGER, i64::MAX) == Some(0.0) {
                player.track = None;
            }
        }
    }

    /// Acts on the cues that are due.
    pub fn run_cues(&mut self) {
        let now = self.position;
        while let Some((at, cue)) = self.schedule.pop(now) {
            match cue {
                Cue::Voice(start) => {
                    let duck = start.duck;
                    match self.voices.start(now, at, start) {
                        Some(end) if duck < 1.0 && end < i64::MAX => self.duck_until(end, duck),
                        Some(_) => {}
                        None => self.dropped += 1,
                    }
                }
                Cue::Adjust {
                    effect,
                    gain,
                    pitch,
                } => self.voices.adjust(now, effect, gain, pitch),
                Cue::Stop { effect } => self.voices.stop(now, effect),
                Cue::Layer {
                    song,
                    layer,
                    gain,
                    length,
                } => {
                    if let Some(track) = self
                        .player_of(song)
                        .and_then(|player| player.track.as_mut())
                    {
                        track.gains[layer].ramp(now, at, length, gain);
                    }
                }
                Cue::FadeOut { song, length } => {
                    if let Some(player) = self.player_of(song) {
                        player.fade.ramp(now, at, length, 0.0);
                    }
                }
            }
        }
    }

    fn duck_until(&mut self, end: i64, gain: f32) {
        let now = self.position;
        let gain = if now < self.ducked_until {
            gain.min(self.duck.at(self.ducked_until))
        } else {
            gain
        };
        self.ducked_until = self.ducked_until.max(end).max(now + DUCK[0]);
        self.duck.ramp(now, now, DUCK[0], gain);
        self.duck.ramp(now, self.ducked_until, DUCK[1], 1.0);
    }

    fn player_of(&mut self, serial: u64) -> Option<&mut Player> {
        self.players.iter_mut().find(|player| {
            player
                .track
                .as_ref()
                .is_some_and(|track| track.serial == serial)
        })
    }
}
