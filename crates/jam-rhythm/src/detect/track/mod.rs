//! Following the beats of a song whose tempo may wander.
//!
//! Most steps work on one value for each *hop* of 10 ms.
//!
//! 1. [`spectra`] measures what gets louder in each hop, and which notes sound.
//! 2. [`evidence`] turns that into curves that are high where a beat may be.
//! 3. [`period`] finds the usual length of a beat.
//! 4. [`path`] finds the best series of beats.
//! 5. [`steady`] tells whether one exact tempo is as good. If not, [`fit`] finds the changes.
//! 6. [`bars`] finds the downbeats.
//!
//! The weights in these files were fitted to one set of songs, and tested on another:
//! `docs/performance.md` has the results.

mod bars;
mod evidence;
mod fit;
mod path;
mod period;
mod spectra;
mod steady;

pub(super) use spectra::Spectra;

use super::fold::mean;
use super::tempo::bpm_of;
use evidence::{Evidence, blurred, peak_near};
use jam_clock::{Beats, Seconds, TempoMap};

const MS_PER_HOP: f64 = 10.0;
const HOPS_PER_MINUTE: f32 = 6000.0;
/// A beat is clear if the music repeats at least this much, and its beats have this much more flux
/// than the moments a quarter and three quarters of the way between.
const MIN_REGULARITY: f32 = 0.15;
const MIN_CONTRAST: f32 = 1.3;

/// The beats and bars that a [`TempoDetector`](super::TempoDetector) has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrackedBeats {
    /// The tempo at the start. The song may be felt at half or double this.
    pub bpm: f64,
    /// Each later tempo, with the beat from which it holds. A steady song has none.
    pub changes: Vec<(Beats, f64)>,
    /// Where the first downbeat lies, which is beat 0: less than a bar from the start.
    pub offset: Seconds,
    /// 3 or 4.
    pub beats_per_bar: u32,
    /// False if the beat is faint or irregular.
    pub sure: bool,
}

impl TrackedBeats {
    /// The same as a tempo map, which starts with the audio.
    pub fn tempo_map(&self) -> Result<TempoMap, jam_clock::TempoError> {
        let mut map = TempoMap::new(self.bpm)?
            .with_offset(self.offset)?
            .with_beats_per_bar(self.beats_per_bar)?;
        for &(beat, bpm) in &self.changes {
            map = map.with_tempo_change(beat, bpm)?;
        }
        Ok(map)
    }
}

/// `onsets` has a value for each ms.
pub(super) fn track(spectra: &Spectra, onsets: &[f32], hinted_bpm: Option<f64>) -> TrackedBeats {
    let evidence = Evidence::new(spectra);
    let period = period::find(&evidence, hinted_bpm);
    let curves = path::Curves {
        beatness: &evidence.beatness(period.hops),
        flux: &blurred(&evidence.flux),
    };
    let tracked = path::find(&curves, period.hops);

    let grid = steady::grid(onsets, &evidence.flux, &tracked);
    let times = grid.unwrap_or_else(|| fit::exact_times(&tracked, onsets));
    let hop_of = |time: &f64| (time / MS_PER_HOP).round() as usize;
    let beats: Vec<usize> = times.iter().map(hop_of).collect();
    let bars = bars::find(&evidence, &beats, period.hops);

    let times = &times[bars.first..];
    let bends = fit::bends(times);
    let mut tempos = bends.array_windows().map(|&[from, to]| {
        let beat_length = (times[to] - times[from]) / (to - from) as f64;
        (Beats(from as f64), bpm_of(beat_length))
    });
    TrackedBeats {
        bpm: tempos.next().map_or(120.0, |(_, bpm)| bpm),
        changes: tempos.collect(),
        offset: Seconds::from_millis(times[0]),
        beats_per_bar: bars.beats_per_bar as u32,
        sure: period.regularity > MIN_REGULARITY && contrast(&evidence.flux, &beats) > MIN_CONTRAST,
    }
}

/// The flux on the `beats`, over that at a quarter and three quarters of the way between.
fn contrast(flux: &[f32], beats: &[usize]) -> f32 {
    let mut on_beats = 0.0;
    let mut between = 1e-9;
    for &[beat, next] in beats.array_windows() {
        let quarter = (next - beat) / 4;
        on_beats += peak_near(flux, beat);
        between += (peak_near(flux, beat + quarter) + peak_near(flux, next - quarter)) / 2.0;
    }
    on_beats / between
}
