//! The audio thread's side. Nothing in this module may allocate, free, lock or wait once it is
//! built.
//!
//! # The path of the audio
//!
//! ```text
//! game deck:    songs ─── duck ── gate ───── music volume ───┐
//!               voices ────────── gate ──┐                   ├── master volume ── limiter
//! stream deck:  voices ──────────────────┴── effects volume ─┘
//! ```
//!
//! [`Songs`] plays the score, and a [`Deck`] plays effects. The songs and the game deck stand still
//! during a pause, and the stream deck does not. The gate fades the game deck out and in around a pause or a jump.
//!
//! # Counting frames
//!
//! Times and lengths are whole frames at 48 kHz, as `i64`. There are three ways to count:
//!
//! - A *stream frame* counts all the audio that the renderer has made.
//! - A *game frame* leaves out the pauses. The [`Transport`] maps stream frames to game frames.
//! - A *song frame* is a place in a song's audio. Its tempo map maps game frames to song frames.
//!
//! Gains and positions are worked out from the number of the frame, and are never added up block
//! by block. That is why the output is the same at any block size.

mod clip;
mod deck;
mod envelope;
mod gain_curve;
mod interpolate;
mod limiter;
mod player;
mod schedule;
mod songs;
mod stretch;
mod sum;
mod tape;
mod track;
mod voice;
mod voices;

pub(crate) use gain_curve::GainCurve;

use crate::command::{Command, Feedback, MAX_SCHEDULED, MIN_RAMP, Scheduled};
use crate::sound::SILENCE;
use crate::{Frame, Volume};
use deck::Deck;
use envelope::Envelope;
use interpolate::Interpolator;
use jam_clock::{Frames, Transport};
use limiter::{LOOK_AHEAD, Limiter};
use songs::Songs;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The most frames that are mixed in one go. It sets the size of the working buffers.
const MAX_BLOCK: usize = 1024;
/// How many of the menus' sounds can be scheduled.
const MAX_SCHEDULED_ON_STREAM: usize = 2048;
/// How long a change of volume takes, in frames: 30 ms.
const VOLUME_GLIDE: i64 = 1440;

/// Turns a [`Mixer`](crate::Mixer)'s commands into audio at 48 kHz.
///
/// It never allocates, frees, locks or waits, and its output does not depend on the sizes of the
/// blocks asked for.
pub struct Renderer {
    commands: rtrb::Consumer<Command>,
    feedback: Arc<Feedback>,
    songs: Songs,
    /// The effects that play in game time. Its position is that of the songs too.
    game: Deck,
    /// What plays in stream time. Its position is the stream frame that is mixed next.
    stream: Deck,
    transport: Transport,
    /// The game deck's gain, in stream time. It closes before the deck stops or jumps, and opens
    /// after, so that neither makes a click.
    gate: Envelope,
    /// The stream frame at which the gate has closed. Until then the game deck plays on from where
    /// it was, whatever the transport says.
    gate_closed_at: i64,
    /// Whether the game deck is where the transport says, so that it can play on without a seek.
    follows_transport: bool,
    /// The three volumes, in stream time.
    master_volume: Envelope,
    music_volume: Envelope,
    effects_volume: Envelope,
    limiter: Limiter,
    /// Whether the limiter's delay has been filled. From then on the mix runs `LOOK_AHEAD` frames
    /// ahead of the output, which cancels the delay.
    is_primed: bool,
    interpolator: Interpolator,
    /// Where the effects of one block are summed.
    effects_bus: Vec<Frame>,
}

impl Renderer {
    pub(crate) fn new(commands: rtrb::Consumer<Command>, feedback: Arc<Feedback>) -> Self {
        Self {
            commands,
            feedback,
            songs: Songs::new(),
            game: Deck::new(MAX_SCHEDULED),
            stream: Deck::new(MAX_SCHEDULED_ON_STREAM),
            transport: Transport::default(),
            gate: Envelope::level(1.0),
            gate_closed_at: 0,
            follows_transport: false,
            master_volume: Envelope::level(1.0),
            music_volume: Envelope::level(1.0),
            effects_volume: Envelope::level(1.0),
            limiter: Limiter::new(),
            is_primed: false,
            interpolator: Interpolator::new(),
            effects_bus: vec![SILENCE; MAX_BLOCK],
        }
    }

    /// The stream frame that `render` gives next.
    pub fn position(&self) -> Frames {
        let in_limiter = if self.is_primed { LOOK_AHEAD } else { 0 };
        Frames(self.stream.position() - in_limiter as i64)
    }

    /// Fills `out` with the next frames.
    pub fn render(&mut self, out: &mut [Frame]) {
        self.receive_commands();
        if !self.is_primed {
            // What comes out of the limiter while it fills is only silence, and is thrown away.
            self.mix(&mut [SILENCE; LOOK_AHEAD]);
            self.is_primed = true;
        }
        for block in out.chunks_mut(MAX_BLOCK) {
            self.mix(block);
        }
        self.feedback.block_size.store(out.len() as u32, Relaxed);
        self.publish_feedback();
    }

    /// Continues from stream frame `frame`, as if everything up to it had been played. Call it now
    /// and then while there is no audio device, so that commands do not pile up.
    pub fn seek(&mut self, frame: Frames) {
        self.stream.seek(frame.0);
        self.limiter = Limiter::new();
        self.is_primed = false;
        self.follows_transport = false;
        self.gate_closed_at = 0;

        self.receive_commands();
        self.stream.run_due_commands();
        if let Some(game_frame) = self.transport.frame_at(frame) {
            self.game.seek(game_frame.0);
            self.game.run_due_commands();
        }
        self.publish_feedback();
    }

    fn publish_feedback(&mut self) {
        let next_frame = self.stream.position();
        self.feedback.next_frame.store(next_frame, Relaxed);
        let dropped = self.game.take_dropped() + self.stream.take_dropped();
        self.feedback.dropped.fetch_add(dropped, Relaxed);
    }

    fn receive_commands(&mut self) {
        let mut latest_score = None;
        // Take only what is there now: a sender that never stops must not hold up the block.
        for _ in 0..self.commands.slots() {
            let Ok(command) = self.commands.pop() else {
                break;
            };
            match command {
                Command::SetTransport(transport) => self.set_transport(transport),
                Command::SetVolume { volume, gain } => self.set_volume(volume, gain),
                Command::SetScore(score) => latest_score = Some(score),
                Command::Schedule(scheduled) => self.schedule(scheduled),
                Command::CancelScheduled => self.game.cancel_scheduled(),
                Command::SilenceStream => self.stream.silence_effects(),
            }
        }
        if let Some(score) = latest_score {
            self.game.follow(&score);
            self.songs.set_score(score, self.game.position());
        }
    }

    fn schedule(&mut self, mut scheduled: Scheduled) {
        if scheduled.on_stream {
            return self.stream.schedule(scheduled);
        }
        // Its beat may have moved while it waited in the queue.
        if let Some(score) = self.songs.score() {
            scheduled.follow(score);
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
        }
    }

    fn set_volume(&mut self, volume: Volume, gain: f32) {
        let envelope = match volume {
            Volume::Master => &mut self.master_volume,
            Volume::Music => &mut self.music_volume,
            Volume::Effects => &mut self.effects_volume,
        };
        if self.is_primed {
            let now = self.stream.position();
            envelope.ramp(now, now, VOLUME_GLIDE, gain);
        } else {
            // Nothing is being played yet, so a jump makes no click.
            *envelope = Envelope::level(gain);
        }
    }

    /// Mixes at most `MAX_BLOCK` frames. `out` is the music's bus until the effects are added.
    fn mix(&mut self, out: &mut [Frame]) {
        let start = self.stream.position();
        out.fill(SILENCE);
        self.effects_bus[..out.len()].fill(SILENCE);

        // The game deck goes first, while it is alone on the buses, because only it is gated.
        self.mix_game(out, start);
        let effects = &mut self.effects_bus[..out.len()];
        self.stream.mix(&mut [], effects, &self.interpolator);

        self.music_volume.apply(out, start);
        self.effects_volume.apply(effects, start);
        sum::add(out, effects);
        self.master_volume.apply(out, start);
        self.limiter.process(out);
    }

    /// Mixes the game deck into a block that begins at stream frame `start`.
    ///
    /// The block has three parts, and any of them may be empty: the gate closes, game time stands
    /// still, and game time runs.
    fn mix_game(&mut self, music: &mut [Frame], start: i64) {
        let end = start + music.len() as i64;
        let closed_at = self.gate_closed_at.clamp(start, end);
        let runs_from = match self.transport.runs_from() {
            Some(frame) => frame.0.clamp(closed_at, end),
            None => end,
        };

        if start < closed_at {
            self.mix_game_part(music, start, start..closed_at);
        }
        if runs_from < end {
            if !self.follows_transport {
                self.follow_transport_from(runs_from);
            }
            self.mix_game_part(music, start, runs_from..end);
        }
    }

    /// Moves the game deck to where the transport says, and opens the gate.
    fn follow_transport_from(&mut self, stream_frame: i64) {
        let game_frame = self.transport.frame_at(Frames(stream_frame));
        let game_frame = game_frame.unwrap_or_default().0;
        self.game.seek(game_frame);
        self.follows_transport = true;

        // At the very start no sound can be half played, so nothing needs to fade in.
        self.gate = Envelope::level(if game_frame == 0 { 1.0 } else { 0.0 });
        self.gate.ramp(stream_frame, stream_frame, MIN_RAMP, 1.0);
    }

    /// Mixes the game deck through the gate, for the stream frames `part` of a block that begins at
    /// `block_start`.
    fn mix_game_part(&mut self, music: &mut [Frame], block_start: i64, part: Range<i64>) {
        let indices = (part.start - block_start) as usize..(part.end - block_start) as usize;
        let music = &mut music[indices.clone()];
        let effects = &mut self.effects_bus[indices];
        self.songs
            .mix(music, self.game.position(), &self.interpolator);
        self.game.mix(music, effects, &self.interpolator);
        self.gate.apply(music, part.start);
        self.gate.apply(effects, part.start);
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Renderer")
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}
