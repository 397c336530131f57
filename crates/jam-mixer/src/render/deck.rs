//! Everything that plays on one timeline. The renderer has one deck for game time and one for
//! stream time. Here a frame is counted on the deck's own timeline.

use super::envelope::Envelope;
use super::interpolate::Interpolator;
use super::player::Player;
use super::schedule::Schedule;
use super::voice::NEVER;
use super::voices::Voices;
use crate::Frame;
use crate::command::{SongStart, TimedCommand, VoiceStart};
use jam_clock::{SAMPLE_RATE, TempoMap};
use realfft::RealFftPlanner;
use std::sync::Arc;

/// How long the music takes to duck, in frames: 30 ms.
const DUCK_ATTACK: i64 = 1440;
/// How long it takes to come back: 300 ms.
const DUCK_RELEASE: i64 = 14_400;
/// How long a song is kept after it has faded out, in frames. A pause stops at the frame being
/// heard, which is behind the one being mixed, so it can step back into the song.
const KEEP_FADED_SONG: i64 = 4 * SAMPLE_RATE as i64;

/// Songs and effects on one timeline, and the commands that wait for a frame of it.
pub(super) struct Deck {
    /// The frame that is mixed next.
    position: i64,
    schedule: Schedule,
    voices: Voices,
    /// One for each song that can play at once.
    players: Vec<Player>,
    /// The music's gain, which effects can turn down while they play.
    duck: Envelope,
    /// The frame at which the music starts to come back.
    ducked_until: i64,
    /// How many effects were dropped since [`take_dropped`](Self::take_dropped).
    dropped: u64,
}

impl Deck {
    pub fn new(max_songs: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        Self {
            position: 0,
            schedule: Schedule::new(),
            voices: Voices::new(),
            players: (0..max_songs).map(|_| Player::new(&mut planner)).collect(),
            duck: Envelope::level(1.0),
            ducked_until: 0,
            dropped: 0,
        }
    }

    /// The frame that is mixed next.
    pub fn position(&self) -> i64 {
        self.position
    }

    /// Moves forwards or backwards to `frame`.
    pub fn seek(&mut self, frame: i64) {
        self.voices.rewind(frame);
        self.voices.retire(frame);
        self.position = frame;
    }

    /// How many effects were dropped for lack of room since the last call.
    pub fn take_dropped(&mut self) -> u64 {
        std::mem::take(&mut self.dropped)
    }

    pub fn is_schedule_full(&self) -> bool {
        self.schedule.is_full()
    }

    /// Keeps `command` for frame `at`. The schedule must not be full.
    pub fn schedule(&mut self, at: i64, command: TimedCommand) {
        let was_accepted = self.schedule.insert(at, command);
        if !was_accepted {
            self.dropped += 1;
        }
    }

    /// Forgets the effects that wait for an exact frame.
    pub fn cancel_scheduled(&mut self) {
        self.schedule.cancel_exact_voices();
    }

    /// Forgets the effects that wait for an exact frame, and fades out those that are playing.
    pub fn silence_effects(&mut self) {
        self.schedule.cancel_exact_voices();
        self.voices.stop_all(self.position);
    }

    /// Gives the song to an idle player, or else to the one with the oldest song.
    pub fn start_song(&mut self, start: SongStart) {
        // The serial of an idle player is `None`, which is less than any `Some`.
        let oldest = self.players.iter_mut().min_by_key(|player| player.serial());
        if let Some(player) = oldest {
            player.start(self.position, start);
        }
    }

    /// Replaces the tempo map of the newest song.
    pub fn retime(&mut self, map: Arc<TempoMap>) {
        let newest = self.players.iter_mut().max_by_key(|player| player.serial());
        if let Some(player) = newest {
            player.retime(map);
        }
    }

    /// Adds the next frames to the two buses, which are equally long.
    ///
    /// The block is split wherever a command is due, so that each one runs on its exact frame.
    pub fn mix(&mut self, music: &mut [Frame], effects: &mut [Frame], interpolator: &Interpolator) {
        let mut done = 0;
        while done < music.len() {
            self.run_due_commands();
            let mut length = (music.len() - done) as i64;
            if let Some(due) = self.schedule.next_due() {
                length = length.min(due - self.position);
            }
            let piece = done..done + length as usize;
            self.voices
                .mix(&mut effects[piece.clone()], self.position, interpolator);
            self.mix_songs(&mut music[piece.clone()], interpolator);
            self.position += length;
            done = piece.end;
        }
        for player in &mut self.players {
            player.unload_if_silent_since(self.position - KEEP_FADED_SONG);
        }
    }

    fn mix_songs(&mut self, music: &mut [Frame], interpolator: &Interpolator) {
        // A deck with no players must not duck the other deck's music, which is on the same bus.
        if self.players.is_empty() {
            return;
        }
        for player in &mut self.players {
            player.mix(music, self.position, interpolator);
        }
        self.duck.apply(music, self.position);
    }

    /// Runs the commands that are due at the deck's position, or were due before it.
    pub fn run_due_commands(&mut self) {
        while let Some(due) = self.schedule.pop_due(self.position) {
            self.run(due.at, due.command);
        }
    }

    /// Runs a command that was meant for frame `at`.
    fn run(&mut self, at: i64, command: TimedCommand) {
        let now = self.position;
        match command {
            TimedCommand::StartVoice(start) => self.start_voice(at, start),
            TimedCommand::AdjustEffect {
                effect,
                gain,
                pitch,
            } => self.voices.adjust(now, effect, gain, pitch),
            TimedCommand::StopEffect { effect } => self.voices.stop(now, effect),
            TimedCommand::FadeLayer {
                song_serial,
                layer,
                gain,
                length,
            } => {
                if let Some(player) = self.player_of(song_serial) {
                    player.fade_layer(layer, now, at, length, gain);
                }
            }
            TimedCommand::FadeOutSong {
                song_serial,
                length,
            } => {
                if let Some(player) = self.player_of(song_serial) {
                    player.fade_out(now, at, length);
                }
            }
        }
    }

    fn start_voice(&mut self, at: i64, start: VoiceStart) {
        let duck = start.duck;
        let Some(end) = self.voices.start(self.position, at, start) else {
            self.dropped += 1;
            return;
        };
        // A looping effect has no end at which the music could come back, so it does not duck.
        if duck < 1.0 && end != NEVER {
            self.duck_until(end, duck);
        }
    }

    /// Turns the music down to `gain` now, and up again from frame `end`.
    fn duck_until(&mut self, end: i64, mut gain: f32) {
        let now = self.position;
        // Where two ducks overlap, the lower gain and the later end win.
        if now < self.ducked_until {
            gain = gain.min(self.duck.at(self.ducked_until));
        }
        self.ducked_until = self.ducked_until.max(end).max(now + DUCK_ATTACK);
        self.duck.ramp(now, now, DUCK_ATTACK, gain);
        self.duck.ramp(now, self.ducked_until, DUCK_RELEASE, 1.0);
    }

    /// The player of a song, unless that song has been unloaded or replaced.
    fn player_of(&mut self, serial: u64) -> Option<&mut Player> {
        self.players
            .iter_mut()
            .find(|player| player.serial() == Some(serial))
    }
}
