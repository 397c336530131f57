//! The game's handle on the mix.

use crate::bounds::Bounds;
use crate::command::{
    Command, EffectId, Feedback, KeepAlive, MIN_RAMP, SongStart, TimedCommand, VoiceStart,
};
use crate::effect::Start;
use crate::{Effect, Play, Playback, Renderer, Song, Volume};
use jam_clock::{Frames, Seconds, TempoMap, Transport};
use jam_names::UnknownName;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// How many commands fit in the queue to the renderer, which is emptied before each block.
const QUEUE_CAPACITY: usize = 4096;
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
/// - Past 256 voices, 2,048 effects scheduled ahead or 4,096 commands between two blocks, further
///   effects are dropped and [counted](Self::dropped).
/// - Commands for the music are never dropped. They wait their turn.
pub struct Mixer {
    /// The lock-free queue to the renderer.
    commands: rtrb::Producer<Command>,
    /// Commands that wait for room in the queue, oldest first.
    backlog: VecDeque<Command>,
    feedback: Arc<Feedback>,
    effects: BTreeMap<String, EffectEntry>,
    /// Songs, tempo maps and replaced sounds that the renderer may still point to.
    kept_alive: Vec<KeepAlive>,
    /// The song that was started last, unless it has been stopped.
    song: Option<Song>,
    /// The serial number of that song.
    song_serial: u64,
    transport: Transport,
    /// Varies the pitch of effects.
    rng: Xoshiro256PlusPlus,
}

impl Mixer {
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
            song: None,
            song_serial: 0,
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
            plays_whole: matches!(play.start, Start::Whole(_)),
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

    /// Fades out every voice of an effect at `time`.
    pub fn stop(&mut self, name: &str, time: Seconds) -> Result<(), MixerError> {
        let effect = self.effect(name)?.id;
        self.schedule(time, TimedCommand::StopEffect { effect });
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

    /// Plays a song in place of the current one. If its start has passed, the part that was missed
    /// is skipped.
    pub fn play_song(&mut self, song: &Song, playback: Playback) {
        self.stop_song(playback.map.start(), playback.cross_fade);
        self.song_serial += 1;
        self.song = Some(song.clone());

        let sounding = match &playback.sounding {
            Some(sounding) => sounding,
            None => song.plan().arrangement().sounding(),
        };
        let start = SongStart {
            serial: self.song_serial,
            song: song.0.clone(),
            map: Arc::new(playback.map),
            stretch: playback.stretch,
            sounding: layer_bits(sounding),
            fade_in: to_frames(playback.cross_fade),
        };
        self.keep_alive(start.song.clone());
        self.keep_alive(start.map.clone());
        self.send(Command::StartSong(start));
    }

    /// Fades the current song out from `time`.
    pub fn stop_song(&mut self, time: Seconds, fade: Seconds) {
        if self.song.is_none() {
            return;
        }
        self.song = None;
        let command = TimedCommand::FadeOutSong {
            song_serial: self.song_serial,
            length: to_frames(fade).max(MIN_RAMP),
        };
        self.schedule(time, command);
    }

    /// Gives the current song its tempo map again, after [`TempoMap::set_speed`]. Audio is mixed
    /// before it is heard, so plan a change about two seconds before it is due.
    pub fn retime(&mut self, map: TempoMap) {
        let map = Arc::new(map);
        self.keep_alive(map.clone());
        self.send(Command::Retime(map));
    }

    /// Fades one of the current song's layers to `gain`, from `time`. A gain of 1 is its volume in
    /// the manifest.
    pub fn fade_layer(
        &mut self,
        name: &str,
        gain: f32,
        time: Seconds,
        fade: Seconds,
    ) -> Result<(), MixerError> {
        let command = TimedCommand::FadeLayer {
            song_serial: self.song_serial,
            layer: self.layer_index(name)?,
            gain: Bounds::GAIN.clamp(gain),
            length: to_frames(fade).max(MIN_RAMP),
        };
        self.schedule(time, command);
        Ok(())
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
        while !self.commands.is_full()
            && let Some(command) = self.backlog.pop_front()
        {
            // This cannot fail: there is room, and nobody else pushes.
            let _ = self.commands.push(command);
        }
        self.kept_alive.retain(|data| Arc::strong_count(data) > 1);
    }

    fn effect(&self, name: &str) -> Result<&EffectEntry, MixerError> {
        let known = self.effects.keys().map(String::as_str);
        self.effects
            .get(name)
            .ok_or_else(|| MixerError::unknown("sound", name, known))
    }

    /// Finds a layer of the current song.
    fn layer_index(&self, name: &str) -> Result<usize, MixerError> {
        let layers = match &self.song {
            Some(song) => song.plan().layers(),
            None => &[],
        };
        let index = layers.iter().position(|layer| layer == name);
        index.ok_or_else(|| MixerError::unknown("layer", name, layers.iter().map(String::as_str)))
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
        self.maintain();
        let pushed = self.commands.push(Command::Schedule {
            at: to_frames(play.start.time()),
            on_stream: play.on_stream,
            command,
        });
        if pushed.is_err() {
            self.feedback.dropped.fetch_add(1, Relaxed);
        }
    }

    /// Schedules a command that must not be lost, in game time.
    fn schedule(&mut self, time: Seconds, command: TimedCommand) {
        self.send(Command::Schedule {
            at: to_frames(time),
            on_stream: false,
            command,
        });
    }

    /// Sends a command that must not be lost. If the queue is full, it waits in the backlog.
    fn send(&mut self, command: Command) {
        self.backlog.push_back(command);
        self.maintain();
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

/// The nearest whole number of frames, clamped so that the renderer's sums cannot overflow.
fn to_frames(time: Seconds) -> i64 {
    /// More than 700 years.
    const LIMIT: i64 = 1 << 50;
    time.to_frames().0.clamp(-LIMIT, LIMIT)
}

/// Sets bit `n` if layer `n` plays. Unlike a `Vec`, a number can be dropped on the audio thread.
fn layer_bits(sounding: &[bool]) -> u32 {
    let mut bits = 0;
    for (layer, &is_on) in sounding.iter().take(Song::MAX_LAYERS).enumerate() {
        bits |= u32::from(is_on) << layer;
    }
    bits
}
