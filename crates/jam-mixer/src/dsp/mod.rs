//! The processors: what one must do, and those that come with the mixer.
//!
//! They are our own and not a DSP crate's, because their output must be the same at any block size
//! and on any platform. So their maths is `libm`'s, and they use no fused multiply-add.

mod compressor;
mod delay_line;
mod drive;
mod echo;
mod filter;
mod reverb;

use crate::Frame;
use crate::mix::Kind;
use crate::render::Controls;
use crate::sound::CHANNELS;
use jam_clock::{Frames, SAMPLE_RATE, Seconds};

/// A value that follows a parameter is worked out once in this many frames, which is 1.3 ms, and
/// moves in a straight line in between. Steps lie on a fixed grid of stream frames.
pub(crate) const STEP: usize = 64;
const RATE: f32 = SAMPLE_RATE as f32;
/// Far below hearing, and far above the denormal numbers, on which a CPU is very slow.
const TINY: f32 = 1e-20;

/// For each frame of a step, how much of the step lies before it.
const SHARES: [f32; STEP] = {
    let mut shares = [0.0; STEP];
    let mut index = 0;
    while index < STEP {
        shares[index] = index as f32 / STEP as f32;
        index += 1;
    }
    shares
};

/// The same for each sample of a step. A loop over samples is vectorised better than one over frames.
const SAMPLE_SHARES: [f32; CHANNELS * STEP] = {
    let mut shares = [0.0; CHANNELS * STEP];
    let mut index = 0;
    while index < shares.len() {
        shares[index] = SHARES[index / CHANNELS];
        index += 1;
    }
    shares
};

/// Changes the audio of a bus. Give one to [`Mixer::add_processor`](crate::Mixer::add_processor).
///
/// It runs on the audio thread, so it must not allocate, lock or wait.
///
/// ```
/// use jam_mixer::{Block, Frame, Mixer, Processor};
///
/// /// Rounds each sample to a few levels, like an old console.
/// struct Crusher;
///
/// impl Processor for Crusher {
///     fn process(&mut self, audio: &mut [Frame], block: &Block) {
///         let levels = block.parameter("levels").unwrap_or(16.0);
///         for sample in audio.as_flattened_mut() {
///             *sample = (*sample * levels).round() / levels;
///         }
///     }
/// }
///
/// let (mut mixer, _renderer) = Mixer::new();
/// mixer.add_processor("music", Crusher)?;
/// # Ok::<(), jam_mixer::MixerError>(())
/// ```
#[doc(alias("Filter", "DSP", "Plugin"))]
pub trait Processor: Send + 'static {
    /// Changes the next frames in place. There are from 1 to 64, at 48 kHz.
    ///
    /// If a sample comes out as NaN or huge, it is silenced, and the bus's processors are reset.
    fn process(&mut self, audio: &mut [Frame], block: &Block);

    /// Forgets all audio so far.
    fn reset(&mut self) {}

    /// For how long it can be silent and still have something to play, as an echo has between two
    /// repeats. It is one second by default.
    ///
    /// When its input and output have been silent for longer, it is reset, and is not called until
    /// there is input again. If this is infinite, it is always called.
    fn memory(&self) -> Seconds {
        Seconds(1.0)
    }

    /// Tells it that its input steps back by so many frames. That happens after a pause, since the
    /// mixer had been ahead of what was heard.
    fn rewind(&mut self, _frames: Frames) {}
}

/// What a [`Processor`] can know about the frames that it is given.
pub struct Block<'a> {
    /// The stream frame of the first of them.
    pub(crate) start: i64,
    /// Whether they are the first of their step that the processor gets.
    pub(crate) opens_step: bool,
    /// The processor's numbers during the step.
    pub(crate) values: &'a [Slope],
    /// The same frames of the bus that a compressor listens to.
    pub(crate) sidechain: Option<&'a [Frame]>,
    pub(crate) controls: &'a Controls<'a>,
}

impl Block<'_> {
    /// The value of one of the mix's parameters. It changes every 64 frames at most.
    pub fn parameter(&self, name: &str) -> Option<f32> {
        self.controls.named(name, self.step_start() + STEP as i64)
    }

    /// How long a beat of the song lasts, at its present tempo and speed.
    pub fn beat_length(&self) -> Seconds {
        self.controls.beat_length(self.step_start())
    }

    /// How many frames of the step lie before these.
    fn offset(&self) -> usize {
        self.start.rem_euclid(STEP as i64) as usize
    }

    fn step_start(&self) -> i64 {
        self.start - self.offset() as i64
    }

    /// For each of `length` frames, how much of the step lies before it.
    #[inline]
    fn shares(&self, length: usize) -> &'static [f32] {
        &SHARES[self.offset()..][..length]
    }

    /// The processor's numbers, in the order of its kind's knobs.
    #[inline]
    fn values<const N: usize>(&self) -> [Slope; N] {
        std::array::from_fn(|index| self.values[index])
    }
}

impl std::fmt::Debug for Block<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Block").finish_non_exhaustive()
    }
}

/// For each sample of `frames` frames from stream frame `start`, how much of its step lies before it.
#[inline]
pub(crate) fn sample_shares(start: i64, frames: usize) -> &'static [f32] {
    &SAMPLE_SHARES[CHANNELS * start.rem_euclid(STEP as i64) as usize..][..CHANNELS * frames]
}

/// A value at the start and at the end of a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slope {
    pub from: f32,
    pub to: f32,
}

impl Slope {
    pub fn level(value: f32) -> Self {
        Self {
            from: value,
            to: value,
        }
    }

    #[inline]
    pub fn at(self, share: f32) -> f32 {
        self.from + (self.to - self.from) * share
    }

    fn map(self, function: impl Fn(f32) -> f32) -> Self {
        Self {
            from: function(self.from),
            to: function(self.to),
        }
    }
}

pub(crate) fn new_processor(kind: Kind) -> Box<dyn Processor> {
    match kind {
        Kind::Reverb => Box::new(reverb::Reverb::new()),
        Kind::Echo => Box::new(echo::Echo::new()),
        Kind::Compressor => Box::<compressor::Compressor>::default(),
        Kind::Drive => Box::<drive::Drive>::default(),
        Kind::LowPass | Kind::HighPass | Kind::Bell | Kind::LowShelf | Kind::HighShelf => {
            Box::new(filter::Filter::new(kind))
        }
    }
}

fn gain_of_db(decibels: f32) -> f32 {
    libm::expf(decibels * (std::f32::consts::LN_10 / 20.0))
}

/// Turns a value that is about to become denormal into zero.
#[inline]
fn flush(value: f32) -> f32 {
    if value.abs() > TINY { value } else { 0.0 }
}
