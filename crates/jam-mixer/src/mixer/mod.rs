//! The game's handle on the mix.

mod music;

use crate::bounds::Bounds;
use crate::command::{
    Command, EffectId, Feedback, KeepAlive, MAX_SCHEDULED, Scheduled, TimedCommand, VoiceStart,
    to_frames,
};
use crate::effect::Start;
use crate::{Effect, Play, Renderer, Volume};
use jam_clock::{Frames, Seconds, Transport};
use jam_names::UnknownName;
use music::Music;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// How many commands fit in the queue to the renderer, which is emptied before each block.
const QUEUE_CAPACITY: usize = MAX_SCHEDULED + 1024;
/// The frames that [`Mixer::soonest`] allows for a command to reach the renderer: 20 ms.
const SEND_MARGIN: i64 = 960;
const SEMITONES_PER_OCTAVE: f32 = 12.0;

/// A name that the mixer does not know.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct MixerError(UnknownName);

impl MixerError {
    /// The error for a `kind` of thing that has no `name`. It suggests the nearest of `known`.
    pub fn unknown<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self(UnknownName::new(kind, name, known))
    }
}

/// An effect that was added, with the number by which the renderer knows it.
#[derive(Clone)]
struct EffectEntry {
    id: EffectId,
    effect: Effect,
}

/// Tells a [`Renderer`] what to play. No call waits for the audio thread.
///
/// Times are game time, which equals stream time until the first [`pause`](Self::pause).
///
/// When too much is asked for at once:
///
/// - An effect that is over its own voice limit replaces its oldest voice.
/// - Past 256 voices, or [`MAX_SCHEDULED`](Self::MAX_SCHEDULED) effects that wait for their time,
///   further effects are dropped and [counted](Self::dropped).
/// - Nothing that is asked of the music is ever dropped.
pub struct Mixer {
    /// The lock-free queue to the renderer.
    commands: rtrb::Producer<Command>,
    /// Commands that wait for room in the queue, oldest first.
    backlog: VecDeque<Command>,
    feedback: Arc<Feedback>,
    effects: BTreeMap<String, EffectEntry>,
    /// Scores and replaced sounds that the renderer may still point to.
    kept_alive: Vec<KeepAlive>,
    music: Music,
    transport: Transport,
    /// Varies the pitch of effects.
    rng: Xoshiro256PlusPlus,
}

impl Mixer {
    /// How many effects can be scheduled ahead.
    pub const MAX_SCHEDULED: usize = MAX_SCHEDULED;

    /// A silent mixer, and the renderer to move to the audio thread.
    pub fn new() -> (Self, Renderer) {
        let (sender, receiver) = rtrb::RingBuffer::new(QUEUE_CAPACITY);
        let feedback = Arc::<Feedback>::default();
        let renderer = Renderer::new(receiver, feedback.clone());
        let mixer = Self {
            commands: sender,
            backlog: VecDeque::new(),
            feedback,
            effects: BTreeMap::new(),
            kept_alive: Vec::new(),
            music: Music::default(),
            transport: Transport::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
        };
        (mixer, renderer)
    }

    /// Adds an effect, or replaces the one of that name.
    pub fn add_effect(&mut self, name: impl Into<String>, effect: Effect) {
        let name = name.into();
        let id = match self.effects.get(&name) {
            Some(old) => old.id,
            None => self.effects.len() as EffectId,
        };
        if let Some(old) = self.effects.insert(name, EffectEntry { id, effect }) {
            // A voice may still be playing the old sound.
            self.keep_alive(old.effect.sound.0);
        }
    }

    /// Plays an effect.
    pub fn play(&mut self, name: &str, play: Play) -> Result<(), MixerError> {
        let EffectEntry { id, effect } = self.effect(name)?.clone();
        let settings = effect.settings;
        let detune = self.random_detune(settings.variation);
        let start = VoiceStart {
            effect: id,
            sound: effect.sound,
            gain: play.voice_gain(settings.volume),
            pitch: play.voice_pitch(settings.pitch * detune),
            voice_limit: settings.voices,
            looping: settings.looping,
            plays_whole: !matches!(play.start, Start::Exact(_)),
            duck: play.duck,
        };
        self.schedule_or_drop(play, TimedCommand::StartVoice(start));
        Ok(())
    }

    /// Glides an effect that is playing, such as a loop, to the volume, pan and pitch of `play`.
    pub fn adjust(&mut self, name: &str, play: Play) -> Result<(), MixerError> {
        let entry = self.effect(name)?;
        let settings = entry.effect.settings;
        let command = TimedCommand::AdjustEffect {
            effect: entry.id,
            gain: play.voice_gain(settings.volume),
            pitch: play.voice_pitch(settings.pitch),
        };
        self.schedule_or_drop(play, command);
        Ok(())
    }

    /// Fades out every voice of an effect at `time`. A loop that was scheduled for later is dropped.
    pub fn stop(&mut self, name: &str, time: Seconds) -> Result<(), MixerError> {
        let effect = self.effect(name)?.id;
        self.send(Command::Schedule(timed(
            Play::at(time),
            TimedCommand::StopEffect { effect },
        )));
        Ok(())
    }

    /// Forgets the effects that are scheduled in game time and have not started.
    pub fn cancel_scheduled(&mut self) {
        self.send(Command::CancelScheduled);
    }

    /// Stops every effect that plays, or is scheduled, [in stream time](Play::on_stream).
    pub fn silence_stream(&mut self) {
        self.send(Command::SilenceStream);
    }

    /// Sets a volume, as a gain.
    pub fn set_volume(&mut self, volume: Volume, gain: f32) {
        let gain = Bounds::GAIN.clamp(gain);
        self.send(Command::SetVolume { volume, gain });
    }

    /// Freezes game time at `time`, which is usually the moment being heard.
    pub fn pause(&mut self, time: Seconds) {
        self.set_transport(Transport::paused(time));
    }

    /// Continues from the exact frame of the pause, as soon as possible.
    pub fn resume(&mut self) {
        self.set_transport(self.transport.resumed(self.soonest()));
    }

    /// The mapping from stream time to game time.
    pub fn transport(&self) -> Transport {
        self.transport
    }

    /// Pauses, resumes at a time of your choice, or seeks.
    pub fn set_transport(&mut self, transport: Transport) {
        // Each new transport fades the audio out and in, so the same one is not sent twice.
        if transport != self.transport {
            self.transport = transport;
            self.send(Command::SetTransport(transport));
        }
    }

    /// The earliest stream time for which a command that is sent now is sure not to be late.
    pub fn soonest(&self) -> Seconds {
        // One block may be being mixed now, and the next may start before the command arrives.
        let two_blocks = 2 * i64::from(self.feedback.block_size.load(Relaxed));
        let next_frame = self.feedback.next_frame.load(Relaxed);
        Frames(next_frame + two_blocks + SEND_MARGIN).to_seconds()
    }

    /// How many effects were dropped because too many came at once.
    pub fn dropped(&self) -> u64 {
        self.feedback.dropped.load(Relaxed)
    }

    /// Sends commands that had to wait, and frees audio that is no longer in use. Call it once in
    /// each frame of the game.
    pub fn maintain(&mut self) {
        self.forget_past_music();
        self.flush_backlog();
        self.free_unused();
    }

    fn free_unused(&mut self) {
        self.kept_alive.retain(|data| Arc::strong_count(data) > 1);
    }

    fn flush_backlog(&mut self) {
        while !self.commands.is_full()
            && let Some(command) = self.backlog.pop_front()
        {
            // This cannot fail: there is room, and nobody else pushes.
            let _ = self.commands.push(command);
        }
    }

    fn effect(&self, name: &str) -> Result<&EffectEntry, MixerError> {
        let known = self.effects.keys().map(String::as_str);
        self.effects
            .get(name)
            .ok_or_else(|| MixerError::unknown("sound", name, known))
    }

    /// A random ratio of frequencies, up to `variation` semitones either way.
    fn random_detune(&mut self, variation: f32) -> f32 {
        let variation = Bounds::VARIATION.clamp(variation);
        if variation == 0.0 {
            return 1.0;
        }
        let semitones = self.rng.random_range(-variation..variation);
        (semitones / SEMITONES_PER_OCTAVE).exp2()
    }

    /// Holds a reference to `data` until [`maintain`](Self::maintain) finds that it is the last.
    fn keep_alive(&mut self, data: KeepAlive) {
        // Two references in this list would keep each other alive for ever.
        if !self.kept_alive.iter().any(|kept| Arc::ptr_eq(kept, &data)) {
            self.kept_alive.push(data);
        }
    }

    /// Schedules a command for the time of `play`. If the queue is full, it is dropped and counted.
    fn schedule_or_drop(&mut self, play: Play, command: TimedCommand) {
        // The backlog goes first, so that commands stay in order.
        self.flush_backlog();
        let pushed = self.commands.push(Command::Schedule(timed(play, command)));
        if pushed.is_err() {
            self.feedback.dropped.fetch_add(1, Relaxed);
        }
    }

    /// Sends a command that must not be lost. If the queue is full, it waits in the backlog.
    fn send(&mut self, command: Command) {
        if let Command::SetScore(_) = command {
            self.backlog
                .retain(|waiting| !matches!(waiting, Command::SetScore(_)));
        }
        self.backlog.push_back(command);
        self.flush_backlog();
    }
}

/// The renderer may play on after the mixer is gone, and still must not free anything. So the
/// mixer's references are left where they last as long as the renderer does.
impl Drop for Mixer {
    fn drop(&mut self) {
        let mut references = std::mem::take(&mut self.kept_alive);
        for entry in self.effects.values() {
            references.push(entry.effect.sound.0.clone());
        }
        // This cannot fail: nothing else sets it.
        let _ = self.feedback.left_by_mixer.set(references);
    }
}

impl std::fmt::Debug for Mixer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Mixer")
            .field("transport", &self.transport)
            .finish_non_exhaustive()
    }
}

/// `command`, at the time of `play`.
fn timed(play: Play, command: TimedCommand) -> Scheduled {
    Scheduled {
        at: to_frames(play.start.time()),
        on_stream: play.on_stream,
        beat: play.start.beat(),
        command,
    }
}
