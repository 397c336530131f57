//! Correcting the tempo and the beat's position that were detected in the player's own song.
//!
//! It is given positions in the song's audio. The draft's own times are straight ones, in which its
//! beats are evenly spaced: see [`Draft`].

use crate::load::Draft;
use crate::saves::BeatCorrection;
use jam_clock::Seconds;
use std::ops::{Range, RangeInclusive};

/// The tempos that the player can set, in bpm.
const TEMPOS: RangeInclusive<f64> = 40.0..=320.0;
/// A fine step of the tempo is a twentieth of a bpm.
const FINE_STEPS_PER_BPM: f64 = 20.0;
/// How far one step shifts the beat.
const SHIFT_STEP: Seconds = Seconds(0.01);

/// The gaps between two taps, in seconds, that continue a series. Any other starts a new one.
const TAP_GAPS: Range<f64> = 0.15..2.0;
/// How many taps it takes to set the tempo.
const MIN_TAPS: usize = 4;
/// The ratios by which a detected tempo is commonly wrong, after 1 for one that is right.
const TEMPO_RATIOS: [f64; 5] = [1.0, 0.5, 2.0, 1.5, 2.0 / 3.0];
/// Two tempos agree if they differ by less than this share.
const TEMPO_TOLERANCE: f64 = 0.04;

/// A draft, and the corrections that the player is making to it.
pub(super) struct BeatEditor {
    pub draft: Draft,
    /// The draft as the detector left it.
    pub detected: Draft,
    /// How far the player has shifted the beat in small steps. It is only for showing.
    pub shifted: Seconds,
    /// The latest series of taps, in seconds.
    taps: Vec<f64>,
}

impl BeatEditor {
    /// Starts from the `stored` correction, if there is one. A tempo that the player could not have
    /// set comes from editing the file, and is limited to the range.
    pub fn new(detected: Draft, stored: Option<&BeatCorrection>) -> Self {
        let mut editor = Self {
            draft: detected.clone(),
            detected,
            shifted: Seconds(0.0),
            taps: Vec::new(),
        };
        if let Some(stored) = stored {
            editor.draft.bpm = stored.bpm.clamp(*TEMPOS.start(), *TEMPOS.end());
            editor.draft.offset = Seconds(stored.offset_seconds);
            editor.shifted = Seconds::from_millis(stored.shifted_ms.into());
            editor.draft.drift.take_if(|_| stored.is_steady);
        }
        editor
    }

    /// What to store of the corrections, or `None` if there are none.
    pub fn correction(&self) -> Option<BeatCorrection> {
        let draft = &self.draft;
        let is_as_detected = draft.bpm == self.detected.bpm && draft.offset == self.detected.offset;
        let is_steady = draft.drift.is_none() && self.detected.drift.is_some();
        (!is_as_detected || is_steady).then(|| BeatCorrection {
            is_steady,
            title: draft.title.clone(),
            bpm: draft.bpm,
            offset_seconds: draft.offset.0,
            shifted_ms: self.shifted.to_millis().round() as i32,
        })
    }

    /// Undoes every correction.
    pub fn reset(&mut self) {
        *self = Self::new(self.detected.clone(), None);
    }

    /// Halves the tempo for a `step` of -1, and doubles it for 1. `playing` is the position that
    /// is being heard.
    pub fn halve_or_double(&mut self, step: i32, playing: Seconds) {
        self.set_bpm(self.draft.bpm * 2_f64.powi(step), playing);
    }

    /// Rounds the tempo to a fine step, and moves it by `step` of them.
    pub fn nudge_tempo(&mut self, step: i32, playing: Seconds) {
        let fine_steps = (self.draft.bpm * FINE_STEPS_PER_BPM).round() + f64::from(step);
        self.set_bpm(fine_steps / FINE_STEPS_PER_BPM, playing);
    }

    /// Changes the tempo, unless `bpm` is out of range. The downbeat nearest to `playing` stays
    /// where it is, so that the clicks that the player is hearing stay in step.
    fn set_bpm(&mut self, bpm: f64, playing: Seconds) {
        if !TEMPOS.contains(&bpm) {
            return;
        }
        let bars_away = self.draft.beat_at(playing).0 / f64::from(self.draft.beats_per_bar);
        self.draft.offset += self.draft.bar_length() * bars_away.round();
        self.draft.bpm = bpm;
    }

    /// Moves every beat a little earlier for a `step` of -1, and a little later for 1.
    pub fn shift(&mut self, step: i32) {
        let shift = SHIFT_STEP * f64::from(step);
        self.shifted += shift;
        self.draft.offset += shift;
    }

    pub fn shift_half_beat(&mut self) {
        self.draft.offset += self.draft.beat_length() / 2.0;
    }

    /// How many taps the latest series has.
    pub fn tap_count(&self) -> usize {
        self.taps.len()
    }

    /// Takes a tap on the beat. Once there are enough, each sets the tempo and the beat's position.
    pub fn tap(&mut self, at: Seconds) {
        if let Some(last) = self.taps.last()
            && !TAP_GAPS.contains(&(at.0 - last))
        {
            self.taps.clear();
        }
        self.taps.push(at.0);
        if self.taps.len() < MIN_TAPS {
            return;
        }
        let straighten = |&tap: &f64| self.draft.straighten(Seconds(tap)).0;
        let mut fit = TapFit::new(&self.taps.iter().map(straighten).collect::<Vec<_>>());
        if !TEMPOS.contains(&fit.bpm) {
            return;
        }
        // A detector that had the wrong tempo has followed the wrong drift too.
        if self.agreeing_bpm(&fit).is_none() && self.draft.drift.take().is_some() {
            fit = TapFit::new(&self.taps);
        }
        self.follow_taps(&fit);
    }

    /// The multiple of the draft's tempo that the taps are near, if there is one.
    fn agreeing_bpm(&self, fit: &TapFit) -> Option<f64> {
        let mut multiples = TEMPO_RATIOS.into_iter().map(|ratio| self.draft.bpm * ratio);
        multiples.find(|bpm| (bpm / fit.bpm - 1.0).abs() < TEMPO_TOLERANCE)
    }

    /// Taps are too rough to give a tempo that holds for minutes. The detector is exact, but may
    /// have locked on to the wrong multiple or the wrong part of the beat. So where the two agree
    /// in all but that, the taps only choose, and the figures come from the detector.
    fn follow_taps(&mut self, fit: &TapFit) {
        let agreeing_bpm = self.agreeing_bpm(fit);
        let bpm = agreeing_bpm.unwrap_or(fit.bpm);

        let mut beat = fit.last_beat(bpm);
        if agreeing_bpm.is_some() && self.draft.sure {
            beat = self.nearest_on_grid(beat, self.draft.beat_length() / 4.0);
        }
        // Of the tapped beats, the one nearest to a detected downbeat becomes the downbeat.
        let downbeat = self.nearest_on_grid(beat, self.draft.bar_length());
        let beat_length = 60.0 / bpm;
        beat += ((downbeat - beat) / beat_length).round() * beat_length;
        self.draft.bpm = bpm;
        self.draft.offset = Seconds(beat);
        self.shifted = Seconds(0.0);
    }

    /// The time nearest to `time`, in seconds, that is a whole number of `step`s from a downbeat.
    fn nearest_on_grid(&self, time: f64, step: Seconds) -> f64 {
        let offset = self.draft.offset.0;
        offset + ((time - offset) / step.0).round() * step.0
    }
}

/// The steady beat that fits a series of taps best: a least-squares line through each tap's index
/// `i` and time `t`. Its slope is the length of a beat. For `n` taps,
///
/// ```text
/// slope = Σ (i - mean i)(t - mean t) / Σ (i - mean i)²
/// Σ (i - mean i)² = (n³ - n) / 12
/// bpm = 60 / slope
/// ```
struct TapFit {
    bpm: f64,
    mean_index: f64,
    /// In seconds.
    mean_time: f64,
}

impl TapFit {
    fn new(taps: &[f64]) -> Self {
        let count = taps.len() as f64;
        let mean_index = (count - 1.0) / 2.0;
        let mean_time = taps.iter().sum::<f64>() / count;
        let mut sum_of_products = 0.0;
        for (index, time) in taps.iter().enumerate() {
            sum_of_products += (index as f64 - mean_index) * (time - mean_time);
        }
        Self {
            bpm: 60.0 * (count.powi(3) - count) / 12.0 / sum_of_products,
            mean_index,
            mean_time,
        }
    }

    /// Where the last tap's beat lies if the tempo is `bpm`. The line goes through the two means,
    /// and the last tap is `mean_index` beats after them.
    fn last_beat(&self, bpm: f64) -> f64 {
        self.mean_time + self.mean_index * 60.0 / bpm
    }
}
