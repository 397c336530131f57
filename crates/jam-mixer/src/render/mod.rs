//! The audio thread's side. Nothing in this module may allocate, free, lock or wait once it is
//! built. The exception is an offline renderer's [`Supply`].
//!
//! # The path of the audio
//!
//! ```text
//! songs ── their racks ── duck ── bus "music" ─── slider ──┐
//! voices ── the game's buses ──── bus "sounds" ── slider ──┴── bus "master" ── gate ──┐
//! menus' voices ───────────────────────────────── slider ─────────────────────────────┴── limiter
//! ```
//!
//! [`Music`] plays the score, a [`Deck`] plays voices, and a [`Rack`] holds buses. During a pause
//! all of that stands still, but for the menus' deck and [`Lasting`] with the buses that it feeds.
//! The gate fades out and in whatever stands still, around a pause or a jump.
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
mod lasting;
mod layer_gain;
mod limiter;
mod music;
mod pins;
mod player;
mod rack;
mod receive;
mod schedule;
mod sliders;
mod songs;
mod stretch;
mod sum;
mod supply;
mod tap;
mod tape;
mod track;
mod voice;
mod voices;

pub(crate) use clip::{ROUNDING_SLACK, for_each_clip};
pub(crate) use gain_curve::GainCurve;
pub(crate) use layer_gain::{Following, LayerGain};
pub(crate) use music::SongRack;
pub(crate) use pins::PIN_DISTANCE;
pub(crate) use rack::{Controls, Rack};
pub(crate) use tap::{Measured, Tap};

use crate::command::{Command, Feedback, Garbage, MAX_SCHEDULED, MIN_RAMP};
use crate::mix::{Key, MUSIC};
use crate::score::Score;
use crate::sound::SILENCE;
use crate::stream::Pages;
use crate::{Frame, Mix, Volume};
use deck::Deck;
use envelope::Envelope;
use interpolate::Interpolator;
use jam_clock::{Frames, Transport};
use lasting::Lasting;
use limiter::{LOOK_AHEAD, Limiter};
use music::Music;
use rack::{Inputs, Timing};
use sliders::Sliders;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use supply::Supply;

/// The most frames that are mixed in one go. It sets the size of the working buffers.
const MAX_BLOCK: usize = 1024;
/// How many of the menus' sounds can be scheduled.
const MAX_SCHEDULED_ON_STREAM: usize = 2048;
/// A step back of up to this many frames is that of a pause: 2 s. Any other jump cuts all tails.
const MAX_STEP_BACK: i64 = 96_000;
/// How long the parameter `paused` takes to change, in frames: 150 ms.
const PAUSE_GLIDE: i64 = 7200;

/// Turns a [`Mixer`](crate::Mixer)'s commands into audio at 48 kHz.
///
/// It never allocates, frees, locks or waits, and its output does not depend on the sizes of the
/// blocks asked for.
pub struct Renderer {
    commands: rtrb::Consumer<Command>,
    /// Takes replaced racks back to the mixer.
    bin: rtrb::Producer<Garbage>,
    feedback: Arc<Feedback>,
    score: Arc<Score>,
    /// The score until the mixer sends one. It is kept here, so that it is never freed.
    _first_score: Arc<Score>,
    music: Music,
    supply: Supply,
    /// Whether a streamed song lacked its audio in the latest block.
    is_starved: bool,
    /// The effects that play in game time. Its position is that of the songs too.
    game: Deck,
    lasting: Lasting,
    /// The menus' sounds. Its position is the stream frame that is mixed next.
    stream: Deck,
    buses: Box<Rack>,
    /// Where the menus' sounds are summed.
    menus: Inputs,
    /// `None` until the meters are switched on.
    tap: Option<Box<Tap>>,
    transport: Transport,
    /// The gain of all that holds during a pause, in stream time. It closes before the deck stops or jumps, and opens
    /// after, so that neither makes a click.
    gate: Envelope,
    /// The stream frame at which the gate has closed. Until then the game deck plays on from where
    /// it was, whatever the transport says.
    gate_closed_at: i64,
    /// Whether the game deck is where the transport says, so that it can play on without a seek.
    follows_transport: bool,
    /// The parameter `paused`, in stream time.
    paused: Envelope,
    sliders: Sliders,
    limiter: Limiter,
    /// Whether the limiter's delay has been filled. From then on the mix runs `LOOK_AHEAD` frames
    /// ahead of the output, which cancels the delay.
    is_primed: bool,
    interpolator: Interpolator,
}

impl Renderer {
    pub(crate) fn new(
        commands: rtrb::Consumer<Command>,
        bin: rtrb::Producer<Garbage>,
        pages: rtrb::Consumer<Arc<Pages>>,
        feedback: Arc<Feedback>,
    ) -> Self {
        let score = Arc::<Score>::default();
        Self {
            commands,
            bin,
            feedback,
            _first_score: score.clone(),
            score,
            music: Music::new(),
            supply: Supply::new(pages),
            is_starved: false,
            game: Deck::new(MAX_SCHEDULED),
            lasting: Lasting::new(),
            stream: Deck::new(MAX_SCHEDULED_ON_STREAM),
            buses: Box::new(Rack::new(&Mix::default().buses, &[], None)),
            menus: Inputs::single(),
            tap: None,
            transport: Transport::default(),
            gate: Envelope::level(1.0),
            gate_closed_at: 0,
            follows_transport: false,
            paused: Envelope::level(0.0),
            sliders: Sliders::new(),
            limiter: Limiter::new(),
            is_primed: false,
            interpolator: Interpolator::new(),
        }
    }

    pub(crate) fn decode_by_itself(&mut self) {
        self.supply.decode_by_itself();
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
        self.mix(out);
        self.feedback.block_size.store(out.len() as u32, Relaxed);
        self.publish_feedback();
    }

    /// Continues from stream frame `frame`, as if everything up to it had been played. Call it now
    /// and then while there is no audio device, so that commands do not pile up.
    pub fn seek(&mut self, frame: Frames) {
        self.stream.seek(frame.0);
        self.reset_racks();
        self.limiter = Limiter::new();
        self.is_primed = false;
        self.follows_transport = false;
        self.gate_closed_at = 0;

        self.receive_commands();
        self.stream.run_due_commands();
        if let Some(game_frame) = self.transport.frame_at(frame) {
            self.seek_game(game_frame.0, frame.0);
            self.game.run_due_commands();
        }
        self.lasting.deck.seek(frame.0);
        self.publish_feedback();
    }

    fn publish_feedback(&mut self) {
        let next_frame = self.stream.position();
        self.feedback.next_frame.store(next_frame, Relaxed);
        let dropped = self.game.take_dropped()
            + self.lasting.deck.take_dropped()
            + self.stream.take_dropped();
        self.feedback.dropped.fetch_add(dropped, Relaxed);
    }

    /// Fills `out`, in runs of frames through each of which game time either runs or stands still.
    fn mix(&mut self, mut out: &mut [Frame]) {
        while !out.is_empty() {
            let start = self.stream.position();
            let mut length = out.len().min(MAX_BLOCK);
            if self.tap.is_some() {
                length = length.min(Tap::room_at(start));
            }
            let (is_running, changes_at) = self.game_time_from(start);
            length = (length as i64).min(changes_at.saturating_sub(start)) as usize;

            let (run, rest) = out.split_at_mut(length);
            self.mix_game(run, is_running);
            self.mix_menus(run);
            self.sliders.of(Volume::Master).apply(run, start);
            self.limiter.process(run);
            out = rest;
        }
    }

    /// Whether game time runs at stream frame `now`, and the frame at which that may change.
    ///
    /// A new transport has three phases: the gate closes, game time stands still, and it runs.
    fn game_time_from(&mut self, now: i64) -> (bool, i64) {
        if now < self.gate_closed_at {
            return (true, self.gate_closed_at);
        }
        let runs_from = self.transport.runs_from().map_or(i64::MAX, |at| at.0);
        if now < runs_from {
            return (false, runs_from);
        }
        if !self.follows_transport {
            self.follow_transport_from(now);
        }
        (true, i64::MAX)
    }

    /// Moves the game deck to where the transport says, and opens the gate.
    fn follow_transport_from(&mut self, stream_frame: i64) {
        let game_frame = self.transport.frame_at(Frames(stream_frame));
        let game_frame = game_frame.unwrap_or_default().0;
        let step_back = self.game.position() - game_frame;
        if step_back.abs() > MAX_STEP_BACK {
            self.reset_racks();
        } else if step_back > 0 {
            for rack in self.music.racks().chain([&mut *self.buses]) {
                rack.rewind(step_back);
            }
        }
        self.seek_game(game_frame, stream_frame);
        self.follows_transport = true;

        // At the very start no sound can be half played, so nothing needs to fade in.
        self.gate = Envelope::level(if game_frame == 0 { 1.0 } else { 0.0 });
        self.gate.ramp(stream_frame, stream_frame, MIN_RAMP, 1.0);
        if game_frame == 0 {
            self.paused = Envelope::level(0.0);
        }
        self.paused
            .ramp(stream_frame, stream_frame, PAUSE_GLIDE, 0.0);
    }

    /// Moves game time to `game_frame`, which falls on `stream_frame`.
    fn seek_game(&mut self, game_frame: i64, stream_frame: i64) {
        let left = self.game.position();
        self.lasting
            .skip(left, game_frame, stream_frame - game_frame);
        self.game.seek(game_frame);
    }

    fn reset_racks(&mut self) {
        for rack in self.music.racks().chain([&mut *self.buses]) {
            rack.reset();
        }
    }

    /// Fills `out` with all that goes through the buses.
    fn mix_game(&mut self, out: &mut [Frame], is_running: bool) {
        let length = out.len();
        if is_running {
            self.supply
                .prepare(&self.score, self.game.position(), self.stream.position());
        }
        let timing = Timing {
            stream_start: self.stream.position(),
            game_start: self.game.position(),
            length,
            is_running,
            score: &self.score,
            pages: &self.supply.pages,
            paused: &self.paused,
        };
        let buses = &mut self.buses;
        let interpolator = &self.interpolator;
        if is_running {
            let music = buses.inputs.index_of(Key::of_bus(MUSIC));
            self.music
                .mix(&mut buses.inputs.buffers[music], timing, interpolator);
            let was_starved = std::mem::replace(&mut self.is_starved, self.music.is_starved());
            if self.is_starved && !was_starved {
                self.feedback.dropouts.fetch_add(1, Relaxed);
            }
            self.game
                .mix(&mut buses.inputs, length, Some(music), interpolator);
            buses.run_held(timing, &self.sliders, &self.gate);
            let shift = timing.stream_start - timing.game_start;
            self.lasting.hand_over(self.game.position(), shift);
        }
        let lasting = &mut self.lasting.deck;
        lasting.mix(&mut buses.inputs, length, None, interpolator);
        buses.run_rest(timing, &self.sliders);
        out.copy_from_slice(buses.output().frames(length));

        if let Some(tap) = &mut self.tap {
            if is_running {
                self.music.measure(timing, tap);
            }
            buses.measure(length, tap);
            tap.add_output(out, timing.stream_start);
        }
        buses.clear();
    }

    /// Adds the menus' sounds to `out`.
    fn mix_menus(&mut self, out: &mut [Frame]) {
        let start = self.stream.position();
        self.stream
            .mix(&mut self.menus, out.len(), None, &self.interpolator);
        let buffer = &mut self.menus.buffers[0];
        if let Some(audio) = buffer.used_mut(out.len()) {
            self.sliders.of(Volume::Effects).apply(audio, start);
            sum::add(out, audio);
        }
        buffer.clear();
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
