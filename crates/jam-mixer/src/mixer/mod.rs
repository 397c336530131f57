//! The game's handle on the mix.

mod automation;
mod buses;
mod effects;
mod music;
mod parameters;

use crate::bounds::Bounds;
use crate::command::{Command, Feedback, Garbage, KeepAlive, MAX_SCHEDULED};
use crate::stream::Feed;
use crate::timeline::PerformanceId;
use crate::{Page, PageKey, Renderer, Timeline, Volume};
use automation::Automation;
use buses::Buses;
use effects::EffectEntry;
use jam_clock::{Frames, Seconds, Transport};
use jam_names::UnknownName;
use music::Music;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// How many commands fit in the queue to the renderer, which is emptied before each block.
const QUEUE_CAPACITY: usize = MAX_SCHEDULED + 1024;
/// The frames that [`Mixer::soonest`] allows for a command to reach the renderer: 20 ms.
const SEND_MARGIN: i64 = 960;
/// How many replaced racks can wait to be freed. If more are sent, the renderer takes them later.
const GARBAGE_CAPACITY: usize = 64;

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
    garbage: rtrb::Consumer<Garbage>,
    effects: BTreeMap<String, EffectEntry>,
    /// How many handles [`play_voice`](Self::play_voice) has given out.
    voices_given: u64,
    buses: Buses,
    /// The parameters that have been set, by name.
    parameters: BTreeMap<String, Automation>,
    /// The same for layers' volumes, by performance and name.
    layer_volumes: BTreeMap<(PerformanceId, String), Automation>,
    /// Scores and replaced sounds that the renderer may still point to.
    kept_alive: Vec<KeepAlive>,
    music: Music,
    feed: Feed,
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
        let (bin, garbage) = rtrb::RingBuffer::new(GARBAGE_CAPACITY);
        let (feed, pages) = Feed::new(feedback.clone());
        let renderer = Renderer::new(receiver, bin, pages, feedback.clone());
        let mixer = Self {
            commands: sender,
            backlog: VecDeque::new(),
            feedback,
            garbage,
            effects: BTreeMap::new(),
            voices_given: 0,
            buses: Buses::default(),
            parameters: BTreeMap::new(),
            layer_volumes: BTreeMap::new(),
            kept_alive: Vec::new(),
            music: Music::default(),
            feed,
            transport: Transport::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
        };
        (mixer, renderer)
    }

    /// The same for rendering to a file or in a test, at any pace. This renderer decodes
    /// [streamed](crate::SongLoader::streaming) songs itself, so they never drop out. For that it
    /// allocates and reads files, so keep it off an audio thread.
    pub fn offline() -> (Self, Renderer) {
        let (mut mixer, mut renderer) = Self::new();
        mixer.feed = Feed::offline();
        renderer.decode_by_itself();
        (mixer, renderer)
    }

    /// How often a [streamed](crate::SongLoader::streaming) song was not decoded in time. It then
    /// fades out, and fades in again where it has got to by then.
    pub fn dropouts(&self) -> u64 {
        self.feedback.dropouts.load(Relaxed)
    }

    /// The pages of [remote](crate::SongLayout::remote) songs that it lacks, the most urgent first.
    /// `None` if nothing has changed since the last call.
    #[doc(hidden)]
    pub fn take_wishes(&mut self) -> Option<Vec<PageKey>> {
        self.feed.take_wishes()
    }

    #[doc(hidden)]
    pub fn add_page(&mut self, key: PageKey, page: Page) {
        self.feed.add_page(key, page);
    }

    /// Sets a volume, as a gain.
    pub fn set_volume(&mut self, volume: Volume, gain: f32) {
        let gain = Bounds::GAIN.clamp(gain);
        self.send(Command::SetVolume { volume, gain });
    }

    /// Freezes game time at `time`, which is usually the moment being heard.
    pub fn pause(&mut self, time: Seconds) {
        // A time that is not finite could never be resumed from.
        let time = if time.0.is_finite() {
            time
        } else {
            self.transport.time_at(self.soonest())
        };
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
            self.feed.follow(&self.music.score, transport);
        }
    }

    /// See [`AudioCue::StartOver`](crate::AudioCue::StartOver).
    pub(crate) fn start_over(&mut self) {
        self.send(Command::StartOver);
        self.parameters.clear();
        self.layer_volumes.clear();
        for entry in self.effects.values_mut() {
            entry.turn = 0;
        }
        self.set_timeline(Timeline::default(), &BTreeMap::new());
    }

    /// The earliest stream time for which a command that is sent now is sure not to be late.
    pub fn soonest(&self) -> Seconds {
        // One block may be being mixed now, and the next may start before the command arrives.
        let two_blocks = 2 * i64::from(self.feedback.block_size.load(Relaxed));
        let next_frame = self.feedback.next_frame.load(Relaxed);
        Frames(next_frame + two_blocks + SEND_MARGIN).to_seconds()
    }

    /// Sends commands that had to wait, and frees audio that is no longer in use. Call it once in
    /// each frame of the game. In wasm, which has no thread for that, it also decodes streamed songs.
    pub fn maintain(&mut self) {
        self.forget_past_music();
        self.flush_backlog();
        self.feed.maintain();
        self.free_unused();
    }

    fn free_unused(&mut self) {
        self.kept_alive.retain(|data| Arc::strong_count(data) > 1);
        while self.garbage.pop().is_ok() {}
    }

    fn flush_backlog(&mut self) {
        while !self.commands.is_full()
            && let Some(command) = self.backlog.pop_front()
        {
            // This cannot fail: there is room, and nobody else pushes.
            let _ = self.commands.push(command);
        }
    }

    /// Holds a reference to `data` until [`maintain`](Self::maintain) finds that it is the last.
    fn keep_alive(&mut self, data: KeepAlive) {
        // Two references in this list would keep each other alive for ever.
        if !self.kept_alive.iter().any(|kept| Arc::ptr_eq(kept, &data)) {
            self.kept_alive.push(data);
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
            for sound in entry.effect.sounds() {
                references.push(sound.frames.clone());
            }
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
