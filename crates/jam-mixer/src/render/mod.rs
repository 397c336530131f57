//! The audio thread's side. Nothing in this module may allocate, free, lock or wait once it is built.

mod deck;
mod envelope;
mod interpolate;
mod limiter;
mod player;
mod schedule;
mod stretch;
mod sum;
mod track;
mod voices;

use crate::command::{Command, Feedback, RAMP};
use crate::{Frame, Volume};
use deck::Deck;
use envelope::Envelope;
use interpolate::Interpolator;
use jam_clock::{Frames, Transport};
use limiter::{LOOK_AHEAD, Limiter};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The most frames that are mixed in one go.
const BLOCK: usize = 1024;
/// Songs that can sound at once: the current one, and two that are fading out.
const SONGS: usize = 3;
/// How long a volume glides, in frames.
const VOLUME_GLIDE: i64 = 1440;

/// Turns a [`Mixer`](crate::Mixer)'s commands into audio at 48 kHz.
///
/// It never allocates, frees, locks or waits, and its output does not depend on the sizes of the blocks asked for.
pub struct Renderer {
    commands: rtrb::Consumer<Command>,
    feedback: Arc<Feedback>,
    game: Deck,
    stream: Deck,
    transport: Transport,
    /// The game deck's gain, in stream time. It closes before the deck stops or jumps, and opens after.
    gate: Envelope,
    /// The stream frame until which the game deck plays on regardless of the transport, while its gate closes.
    closing_until: i64,
    /// Whether the game deck played the frame before this one, in step with the transport.
    in_step: bool,
    /// Master, music and effects.
    volumes: [Envelope; 3],
    limiter: Limiter,
    /// Whether the limiter's delay has been filled, so that output frame n is stream frame n.
    primed: bool,
    interpolator: Interpolator,
    effects: Vec<Frame>,
}

impl Renderer {
    pub(crate) fn new(commands: rtrb::Consumer<Command>, feedback: Arc<Feedback>) -> Self {
        Self {
            commands,
            feedback,
            game: Deck::new(SONGS),
            stream: Deck::new(0),
            transport: Transport::default(),
            gate: Envelope::level(1.0),
            closing_until: 0,
            in_step: false,
            volumes: [Envelope::level(1.0); 3],
            limiter: Limiter::new(),
            primed: false,
            interpolator: Interpolator::new(),
            effects: vec![[0.0; 2]; BLOCK],
        }
    }

    /// The stream frame that `render` gives next.
    pub fn position(&self) -> Frames {
        Frames(self.stream.position() - if self.primed { LOOK_AHEAD as i64 } else { 0 })
    }

    /// Fills `out` with the next frames.
    pub fn render(&mut self, out: &mut [Frame]) {
        self.receive();
        if !std::mem::replace(&mut self.primed, true) {
            self.mix(&mut [[0.0; 2]; LOOK_AHEAD]);
        }
        out.chunks_mut(BLOCK).for_each(|block| self.mix(block));
        self.feedback.block.store(out.len() as u32, Relaxed);
        self.publish();
    }

    /// Goes on from stream frame `frame`, as if everything up to it had been played. Call it now and then while
    /// there is no device, so that commands do not pile up.
    pub fn seek(&mut self, frame: Frames) {
        self.stream.seek(frame.0);
        (self.limiter, self.primed, self.in_step, self.closing_until) =
            (Limiter::new(), false, false, 0);
        self.receive();
        self.stream.run_cues();
        if let Some(frame) = self.transport.frame_at(frame) {
            self.game.seek(frame.0);
            self.game.run_cues();
        }
        self.publish();
    }

    fn publish(&mut self) {
        self.feedback.mixed.store(self.stream.position(), Relaxed);
        self.feedback.dropped.fetch_add(
            std::mem::take(&mut self.game.dropped) + std::mem::take(&mut self.stream.dropped),
            Relaxed,
        );
    }

    fn receive(&mut self) {
        let now = self.stream.position();
        // Only what is there now: a sender that never stops must not hold up the block.
        for _ in 0..self.commands.slots() {
            let has_room = !self.game.schedule.is_full() && !self.stream.schedule.is_full();
            let Some(Ok(command)) = has_room.then(|| self.commands.pop()) else {
                return;
            };
            match command {
                Command::Transport(transport) => {
                    self.transport = transport;
                    if std::mem::take(&mut self.in_step) {
                        self.gate.ramp(now, now, RAMP, 0.0);
                        self.closing_until = now + RAMP;
                    }
                }
                Command::Volume(volume, gain) if !self.primed => {
                    self.volumes[volume as usize] = Envelope::level(gain)
                }
                Command::Volume(volume, gain) => {
                    self.volumes[volume as usize].ramp(now, now, VOLUME_GLIDE, gain)
                }
                Command::StartSong(start) => self.game.start_song(start),
                Command::Retime(map) => self.game.retime(map),
                Command::Timed { at, on_stream, cue } => {
                    let deck = if on_stream {
                        &mut self.stream
                    } else {
                        &mut self.game
                    };
                    deck.dropped += u64::from(!deck.schedule.insert(at, cue));
                }
                Command::CancelScheduled => self.game.schedule.cancel_voices(),
                Command::SilenceStream => self.stream.silence_effects(),
            }
        }
    }

    /// Mixes at most `BLOCK` frames. `out` serves as the music's bus until the effects are added.
    fn mix(&mut self, out: &mut [Frame]) {
        let first = self.stream.position();
        out.fill([0.0; 2]);
        self.effects[..out.len()].fill([0.0; 2]);
        self.mix_game(out, first);
        let effects = &mut self.effects[..out.len()];
        self.stream.mix(out, effects, &self.interpolator);
        self.volumes[Volume::Music as usize].apply(out, first);
        self.volumes[Volume::Effects as usize].apply(effects, first);
        sum::add(out, effects);
        self.volumes[Volume::Master as usize].apply(out, first);
        self.limiter.process(out);
    }

    fn mix_game(&mut self, music: &mut [Frame], first: i64) {
        let last = first + music.len() as i64;
        let closed = self.closing_until.clamp(first, last);
        let opens = self
            .transport
            .runs_from()
            .map_or(last, |frame| frame.0.clamp(closed, last));
        for (from, to, follows_transport) in [(first, closed, false), (opens, last, true)] {
            if from == to {
                continue;
            }
            if follows_transport && !std::mem::replace(&mut self.in_step, true) {
                let frame = self.transport.frame_at(Frames(from)).unwrap_or_default().0;
                self.game.seek(frame);
                // At the very start nothing can be in progress, so nothing needs fading in.
                self.gate = Envelope::level(if frame == 0 { 1.0 } else { 0.0 });
                self.gate.ramp(from, from, RAMP, 1.0);
            }
            let piece = (from - first) as usize..(to - first) as usize;
            let (music, effects) = (&mut music[piece.clone()], &mut self.effects[piece]);
            self.game.mix(music, effects, &self.interpolator);
            self.gate.apply(music, from);
            self.gate.apply(effects, from);
        }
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
