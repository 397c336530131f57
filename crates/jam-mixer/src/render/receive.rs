//! How the renderer takes the mixer's commands.

use super::envelope::Envelope;
use super::{PAUSE_GLIDE, Rack, Renderer};
use crate::Volume;
use crate::command::{Command, Garbage, MIN_RAMP, Scheduled, TimedCommand};
use crate::score::Score;
use jam_clock::Transport;
use std::sync::Arc;

/// How long a change of volume takes, in frames: 30 ms.
const VOLUME_GLIDE: i64 = 1440;

impl Renderer {
    pub(super) fn receive_commands(&mut self) {
        self.supply.receive();
        let mut latest_score = None;
        // Take only what is there now: a sender that never stops must not hold up the block.
        for _ in 0..self.commands.slots() {
            // The next command may replace a rack, which could not be freed here.
            if self.bin.is_full() {
                break;
            }
            // What is still fading out would end in a click.
            let is_fading = self.stream.position() < self.gate_closed_at;
            if is_fading && matches!(self.commands.peek(), Ok(Command::StartOver)) {
                break;
            }
            let Ok(command) = self.commands.pop() else {
                break;
            };
            match command {
                Command::SetTransport(transport) => self.set_transport(transport),
                Command::SetVolume { volume, gain } => self.set_volume(volume, gain),
                Command::SetScore(score) => latest_score = Some(score),
                Command::SetRack(rack) => self.set_rack(rack),
                Command::SetSongRack { slot, rack } => {
                    if let Some(old) = self.music.set_rack(slot, rack) {
                        self.throw_away(old);
                    }
                }
                Command::SetTap(tap) => self.tap = Some(tap),
                Command::Schedule(scheduled) => self.schedule(scheduled),
                Command::CancelScheduled => {
                    self.game.cancel_scheduled();
                    self.lasting.waiting.cancel_scheduled_voices();
                }
                Command::SilenceStream => self.stream.silence_effects(),
                Command::StartOver => {
                    self.game.start_over();
                    self.lasting.waiting.clear();
                    self.lasting.deck.silence_effects();
                    self.reset_racks();
                }
            }
        }
        if let Some(score) = latest_score {
            self.set_score(score);
        }
    }

    fn set_score(&mut self, score: Arc<Score>) {
        if score.map_edits != self.score.map_edits {
            self.game.follow(&score);
            self.lasting.waiting.follow(&score);
        }
        self.music.follow(&score, self.game.position());
        self.buses.follow(&score);
        self.score = score;
    }

    fn set_rack(&mut self, mut rack: Box<Rack>) {
        rack.take_over(&mut self.buses);
        rack.follow(&self.score);
        let old = std::mem::replace(&mut self.buses, rack);
        self.throw_away(old);
    }

    fn throw_away(&mut self, garbage: Garbage) {
        // This cannot fail: no command is taken while the bin is full.
        let _ = self.bin.push(garbage);
    }

    /// Gives a command to the decks that it concerns.
    fn schedule(&mut self, mut scheduled: Scheduled) {
        if let TimedCommand::SetListener(_) = scheduled.command {
            self.stream.schedule(Scheduled {
                at: 0,
                ..scheduled.clone()
            });
        }
        if scheduled.on_stream {
            return self.stream.schedule(scheduled);
        }
        // Its beat may have moved while it waited in the queue.
        scheduled.follow(&self.score);

        let is_for_lasting = match &scheduled.command {
            TimedCommand::StartVoice(start) => self.buses.voices_outlast_pause(start.bus),
            TimedCommand::SetListener(_) => true,
            command => command.is_stop() || self.buses.runs_in_pause(),
        };
        if is_for_lasting {
            self.lasting.schedule(scheduled.clone());
            if let TimedCommand::StartVoice(start) = &mut scheduled.command {
                if start.duck == 1.0 {
                    return;
                }
                // Only the game deck can duck the music, so it plays a silent twin.
                start.panning.effect_volume = 0.0;
                start.handle = None;
            }
        }
        self.game.schedule(scheduled);
    }

    /// Takes a new transport. If the game deck is playing, its gate starts to close.
    fn set_transport(&mut self, transport: Transport) {
        self.transport = transport;
        if self.follows_transport {
            self.follows_transport = false;
            let now = self.stream.position();
            self.gate.ramp(now, now, MIN_RAMP, 0.0);
            self.gate_closed_at = now + MIN_RAMP;
            self.paused.ramp(now, now, PAUSE_GLIDE, 1.0);
        }
    }

    fn set_volume(&mut self, volume: Volume, gain: f32) {
        let envelope = self.sliders.of_mut(volume);
        if self.is_primed {
            let now = self.stream.position();
            envelope.ramp(now, now, VOLUME_GLIDE, gain);
        } else {
            // Nothing is being played yet, so a jump makes no click.
            *envelope = Envelope::level(gain);
        }
    }
}
