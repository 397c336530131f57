//! What passes from the handle to the renderer, and back.
//!
//! The handle keeps a reference to everything that a command points to until the renderer has let go of it, so
//! dropping a command on the audio thread never frees memory.

use crate::song::SongData;
use crate::{Sound, Stretch, Volume};
use jam_clock::{TempoMap, Transport};
use std::any::Any;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

/// The shortest change of gain, in frames: 5 ms.
pub(crate) const RAMP: i64 = 240;

pub(crate) enum Command {
    Transport(Transport),
    Volume(Volume, f32),
    StartSong(SongStart),
    Retime(Arc<TempoMap>),
    /// Something for game frame `at`, or for stream frame `at` if `on_stream`.
    Timed {
        at: i64,
        on_stream: bool,
        cue: Cue,
    },
    CancelScheduled,
    SilenceStream,
}

pub(crate) struct SongStart {
    pub serial: u64,
    pub song: Arc<SongData>,
    pub map: Arc<TempoMap>,
    pub stretch: Stretch,
    /// A bit for each layer that sounds.
    pub sounding: u32,
    pub fade_in: i64,
}

pub(crate) enum Cue {
    Voice(VoiceStart),
    Adjust {
        effect: u32,
        gain: [f32; 2],
        pitch: f64,
    },
    Stop {
        effect: u32,
    },
    Layer {
        song: u64,
        layer: usize,
        gain: f32,
        length: i64,
    },
    FadeOut {
        song: u64,
        length: i64,
    },
}

pub(crate) struct VoiceStart {
    pub effect: u32,
    pub sound: Sound,
    pub gain: [f32; 2],
    pub pitch: f64,
    pub limit: u32,
    pub looping: bool,
    /// If late, play it from its beginning and not in progress.
    pub whole: bool,
    pub duck: f32,
}

#[derive(Default)]
pub(crate) struct Feedback {
    /// The stream frame that is mixed next.
    pub mixed: AtomicI64,
    /// The size of the latest block.
    pub block: AtomicU32,
    pub dropped: AtomicU64,
    /// What a handle that was dropped had lent out. It is freed with the renderer.
    pub bequest: OnceLock<Vec<Arc<dyn Any + Send + Sync>>>,
}
