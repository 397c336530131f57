//! The effects that play in one kind of time. The renderer has one deck for game time, and two for
//! stream time: one for menus, and one for the sounds that outlast a pause.
//!
//! Here a frame is counted in the deck's own time.

use super::envelope::Envelope;
use super::interpolate::Interpolator;
use super::rack::Inputs;
use super::schedule::Schedule;
use super::voice::NEVER;
use super::voices::Voices;
use crate::command::{Scheduled, TimedCommand, VoiceStart};
use crate::score::Score;

/// How long the music takes to duck, in frames: 30 ms.
const DUCK_ATTACK: i64 = 1440;
/// How long it takes to come back: 300 ms.
const DUCK_RELEASE: i64 = 14_400;

/// Voices, and the commands that wait for a frame.
pub(super) struct Deck {
    /// The frame that is mixed next.
    position: i64,
    schedule: Schedule,
    voices: Voices,
    /// The music's gain, which effects can turn down while they play.
    duck: Envelope,
    /// The frame at which the music starts to come back.
    ducked_until: i64,
    /// How many effects were dropped since [`take_dropped`](Self::take_dropped).
    dropped: u64,
}

impl Deck {
    /// A deck on which `max_scheduled` commands can wait.
    pub fn new(max_scheduled: usize) -> Self {
        Self {
            position: 0,
            schedule: Schedule::new(max_scheduled),
            voices: Voices::new(),
            duck: Envelope::level(1.0),
            ducked_until: 0,
            dropped: 0,
        }
    }

    /// The frame that is mixed next.
    pub fn position(&self) -> i64 {
        self.position
    }

    /// Moves forwards or backwards to `frame`. The commands on the way run at their own frames, so
    /// that what sounds afterwards is what would have sounded anyway.
    pub fn seek(&mut self, frame: i64) {
        let left = self.position;
        while let Some(due) = self.schedule.pop_due(frame - 1) {
            // One that was late before the jump is to run as soon as possible, which is after it.
            self.position = if due.at > left { due.at } else { frame };
            self.run(due);
        }
        self.voices.rewind(frame);
        self.voices.retire(frame);
        self.position = frame;
    }

    /// How many effects were dropped for lack of room since the last call.
    pub fn take_dropped(&mut self) -> u64 {
        std::mem::take(&mut self.dropped)
    }

    /// Keeps a command for its frame.
    pub fn schedule(&mut self, scheduled: Scheduled) {
        if let Err(refused) = self.schedule.insert(scheduled) {
            self.refuse(refused);
        }
    }

    /// Deals with a command for which there is no room to wait.
    pub fn refuse(&mut self, scheduled: Scheduled) {
        if scheduled.command.is_stop() {
            // Too early is better than never.
            self.run(scheduled);
        } else {
            self.dropped += 1;
        }
    }

    /// Moves the commands that are tied to a beat to where `score` has that beat.
    pub fn follow(&mut self, score: &Score) {
        self.schedule.follow(score);
    }

    /// Forgets the effects that wait for an exact frame or a beat.
    pub fn cancel_scheduled(&mut self) {
        self.schedule.cancel_scheduled_voices();
    }

    /// The same, and fades out those that are playing.
    pub fn silence_effects(&mut self) {
        self.cancel_scheduled();
        self.voices.stop_all(self.position);
    }

    /// Forgets all, and goes back to frame 0.
    pub fn start_over(&mut self) {
        self.position = 0;
        self.schedule.clear();
        self.voices.clear();
        self.duck = Envelope::level(1.0);
        self.ducked_until = 0;
    }

    /// Adds the next `length` frames of each voice to its bus. It ducks what the bus `music` holds
    /// already, if that is given.
    ///
    /// The block is split wherever a command is due, so that each one runs on its exact frame.
    pub fn mix(
        &mut self,
        buses: &mut Inputs,
        length: usize,
        music: Option<usize>,
        interpolator: &Interpolator,
    ) {
        let mut done = 0;
        while done < length {
            self.run_due_commands();
            let mut left = (length - done) as i64;
            if let Some(due) = self.schedule.next_due() {
                left = left.min(due - self.position);
            }
            let piece = done..done + left as usize;
            if let Some(music) = music.and_then(|bus| buses.buffers[bus].used_mut(length)) {
                self.duck.apply(&mut music[piece.clone()], self.position);
            }
            done = piece.end;
            self.voices.mix(buses, piece, self.position, interpolator);
            self.position += left;
        }
    }

    /// Runs the commands that are due at the deck's position, or were due before it.
    pub fn run_due_commands(&mut self) {
        while let Some(due) = self.schedule.pop_due(self.position) {
            self.run(due);
        }
    }

    fn run(&mut self, scheduled: Scheduled) {
        let now = self.position;
        match scheduled.command {
            TimedCommand::StartVoice(start) => self.start_voice(scheduled.at, start),
            TimedCommand::AdjustEffect {
                effect,
                panning,
                effect_pitch,
                pitch,
            } => self
                .voices
                .adjust(now, effect, panning, effect_pitch, pitch),
            TimedCommand::AdjustVoice { voice, change } => {
                let is_playing = self.voices.adjust_one(now, voice, &change);
                if !is_playing && self.schedule.holds_voice_of(&scheduled.command) {
                    self.schedule.amend(&scheduled.command);
                }
            }
            TimedCommand::SetListener(place) => self.voices.set_listener(now, place),
            TimedCommand::StopEffect { effect } => self.voices.stop(now, effect),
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
}
