//! What the mixer sends to the renderer, and what the renderer reports back.
//!
//! The mixer keeps a reference to everything that a command points to until the renderer has let
//! go of it. So dropping a command on the audio thread never frees memory. A rack is the
//! exception, since the renderer must own it. That is sent back when it is replaced.
//!
//! Times and lengths are in frames.

use crate::mix::Key;
use crate::panning::Panning;
use crate::render::{Rack, SongRack, Tap};
use crate::score::Score;
use crate::timeline::SongBeat;
use crate::voice::{Change, Place};
use crate::{Sound, Voice, Volume};
use jam_clock::{Seconds, Transport};
use std::any::Any;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

/// The shortest change of gain, in frames: 5 ms. A faster one would be heard as a click.
pub(crate) const MIN_RAMP: i64 = 240;

/// How many effects can be scheduled ahead in game time.
pub(crate) const MAX_SCHEDULED: usize = 16_384;

/// How many songs with processors can be on the timeline at once.
pub(crate) const MAX_SONG_RACKS: usize = 8;

/// The nearest whole number of frames, clamped so that the renderer's sums cannot overflow.
pub(crate) fn to_frames(time: Seconds) -> i64 {
    /// More than 700 years.
    const LIMIT: i64 = 1 << 50;
    time.to_frames().0.clamp(-LIMIT, LIMIT)
}

/// Names an effect on the audio thread, where a `String` could not be dropped.
pub(crate) type EffectId = u32;

/// A reference whose only job is to stop the audio thread from being the one that frees the data.
pub(crate) type KeepAlive = Arc<dyn Any + Send + Sync>;

/// What the renderer has let go of, on its way back to be freed.
pub(crate) type Garbage = Box<dyn Send>;

/// A message to the renderer, which reads it at the start of its next block.
pub(crate) enum Command {
    /// Pauses, resumes or seeks game time.
    SetTransport(Transport),
    SetVolume {
        volume: Volume,
        gain: f32,
    },
    /// Replaces all the music.
    SetScore(Arc<Score>),
    /// Replaces the buses.
    SetRack(Box<Rack>),
    SetSongRack {
        slot: usize,
        rack: Box<SongRack>,
    },
    /// Switches the meters on. It is sent only once.
    SetTap(Box<Tap>),
    Schedule(Scheduled),
    /// Forgets the effects that wait for an exact frame of game time.
    CancelScheduled,
    /// Stops the effects in stream time.
    SilenceStream,
    /// Forgets every effect and tail of game time, and takes that back to frame 0.
    StartOver,
}

/// A command that waits in a schedule until its frame is mixed.
#[derive(Clone)]
pub(crate) struct Scheduled {
    pub at: i64,
    /// Whether `at` is in stream time. Otherwise it is in game time.
    pub on_stream: bool,
    /// The beat that `at` follows.
    pub beat: Option<SongBeat>,
    pub command: TimedCommand,
}

impl Scheduled {
    /// Moves to where `score` has its beat. If that song is gone, it stays where it was.
    pub fn follow(&mut self, score: &Score) {
        if let Some(frame) = self.beat.and_then(|beat| score.frame_of(beat)) {
            self.at = frame;
        }
    }
}

/// Something to do with an effect.
#[derive(Clone)]
pub(crate) enum TimedCommand {
    StartVoice(VoiceStart),
    /// Gives the playing voices of an effect a new gain and pitch.
    AdjustEffect {
        effect: EffectId,
        panning: Panning,
        effect_pitch: f32,
        pitch: f32,
    },
    /// Fades out the playing voices of an effect.
    StopEffect {
        effect: EffectId,
    },
    AdjustVoice {
        voice: Voice,
        change: Change,
    },
    SetListener(Place),
}

impl TimedCommand {
    /// Whether it ends something, and so must never be dropped.
    pub fn is_stop(&self) -> bool {
        match self {
            Self::StopEffect { .. } => true,
            Self::AdjustVoice { change, .. } => change.stops,
            _ => false,
        }
    }
}

/// All that the renderer needs to play an effect once.
#[derive(Clone)]
pub(crate) struct VoiceStart {
    pub effect: EffectId,
    pub handle: Option<Voice>,
    pub bus: Key,
    pub sound: Sound,
    pub panning: Panning,
    /// The effect's own pitch with its random variation, and the one that it is played with.
    pub effect_pitch: f32,
    pub pitch: f32,
    /// How many voices of this effect may play at once.
    pub voice_limit: u32,
    pub looping: bool,
    /// If the command comes late, whether to play the whole sound or skip the part that was missed.
    pub plays_whole: bool,
    /// The music's gain while the voice plays. 1 leaves the music alone.
    pub duck: f32,
}

/// State that the mixer and the renderer share. Neither has to wait to use it.
#[derive(Default)]
pub(crate) struct Feedback {
    /// The stream frame that is mixed next.
    pub next_frame: AtomicI64,
    /// How many frames the renderer was last asked for.
    pub block_size: AtomicU32,
    /// How many effects were dropped for lack of room.
    pub dropped: AtomicU64,
    /// How often a streamed song was not decoded in time.
    pub dropouts: AtomicU64,
    /// Where a mixer that is dropped leaves its references. They are freed with the renderer.
    pub left_by_mixer: OnceLock<Vec<KeepAlive>>,
}
