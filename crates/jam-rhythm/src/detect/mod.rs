//! Finding the beats of a song. [`track`] follows a tempo that wanders. The rest is for a steady one.
//!
//! There, everything after the first step works on one value for each millisecond, so an index is also a
//! time.
//!
//! 1. [`bands`] splits the audio into bass, middle and treble, and keeps the energy of each.
//! 2. [`onsets`] turns the energy into an *onset strength*, which is high where a note starts.
//! 3. [`tempo`] finds the tempo at which the onsets repeat.
//! 4. [`phase`] finds where in that period the beat lies, and checks that it stays there.
//!
//! The last two steps *fold* the onsets, which [`fold`] explains.

mod bands;
mod fold;
mod onsets;
mod phase;
mod tempo;
mod track;

pub use track::TrackedBeats;

use bands::BandEnergy;
use jam_clock::Seconds;

const MIN_SECONDS: usize = 4;
/// Audio whose onset strengths add up to less than this has no attack in it.
const MIN_TOTAL_ONSET_STRENGTH: f32 = 1.0;
/// A beat found this close to the end of the period is the beat at the very start of the song,
/// measured a little early.
const WRAP_AROUND_MS: f64 = 8.0;

/// Why no tempo was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DetectError {
    /// There is too little audio.
    #[error("it is too short to find a tempo in: at least {MIN_SECONDS} seconds are needed")]
    TooShort,
    /// There is no onset at all.
    #[error("it is silent, or has no attack to find a tempo in")]
    Silent,
}

/// What a [`TempoDetector`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DetectedTempo {
    /// From 90 to 200. The song may be felt at half or double this.
    pub bpm: f64,
    /// Where the first beat lies: less than a beat from the start.
    pub offset: Seconds,
    /// False if the beat is faint, or is not in the same place all through the song.
    #[doc(alias = "confident")]
    pub sure: bool,
}

/// Finds the tempo of a song. Feed it the audio in pieces, to spread the work over several frames.
#[derive(Clone, Debug, Default)]
pub struct TempoDetector {
    energy: BandEnergy,
    spectra: track::Spectra,
    hinted_bpm: Option<f64>,
}

impl TempoDetector {
    /// A detector that has had no audio yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next stereo frames, at [`SAMPLE_RATE`](jam_clock::SAMPLE_RATE).
    pub fn feed(&mut self, frames: &[[f32; 2]]) {
        self.energy.feed(frames);
        self.spectra.feed(frames);
    }

    /// Tells [`track`](Self::track) about what tempo to expect, as a file's tag may. That settles
    /// whether it is half or double. A tempo that the audio does not have is passed over.
    pub fn hint(&mut self, bpm: f64) {
        self.hinted_bpm = Some(bpm);
    }

    /// The beats and bars of all the audio so far, whether its tempo is steady or drifts.
    pub fn track(&self) -> Result<TrackedBeats, DetectError> {
        Ok(track::track(
            &self.spectra,
            &self.onsets()?,
            self.hinted_bpm,
        ))
    }

    /// The one tempo that fits all the audio so far. For whole songs, [`track`](Self::track) is
    /// right more often.
    pub fn finish(&self) -> Result<DetectedTempo, DetectError> {
        let onsets = self.onsets()?;
        let bpm = tempo::find_bpm(&onsets);
        let period = tempo::period_ms(bpm);
        let folded = fold::fold(&onsets, 0, period);
        let offset_ms = first_beat(phase::find_beat(&self.energy, &folded, period), period);
        Ok(DetectedTempo {
            bpm,
            offset: Seconds::from_millis(offset_ms),
            sure: phase::is_steady(&onsets, &folded, period),
        })
    }

    fn onsets(&self) -> Result<Vec<f32>, DetectError> {
        if self.energy.length_ms() < MIN_SECONDS * 1000 {
            return Err(DetectError::TooShort);
        }
        let onsets = onsets::strengths(&self.energy);
        if onsets.iter().sum::<f32>() < MIN_TOTAL_ONSET_STRENGTH {
            return Err(DetectError::Silent);
        }
        Ok(onsets)
    }
}

/// The time of the first beat, for beats that lie `phase` into each period. All are in ms.
fn first_beat(phase: f64, period: f64) -> f64 {
    if phase > period - WRAP_AROUND_MS {
        0.0
    } else {
        phase
    }
}
