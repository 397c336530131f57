//! An audio file whose beats have been found, and may still be corrected.
//!
//! A song may drift in tempo. So its beats are placed in *straight time*: time as it would run if the
//! song were played at its mean tempo throughout. There they are evenly spaced, and halving or
//! shifting them is as simple as in a steady song, whose straight time is that of its audio.

use super::own_song::{LoadSong, OwnSong};
use super::task::Job;
use crate::Outcome;
use jam_clock::{Beats, Seconds, TempoError, TempoMap};
use jam_mixer::{SongLoader, SongPlan, StreamedSound};
use jam_rhythm::TrackedBeats;
use std::sync::Arc;

/// A last bar that is short by no more than this share of a bar still counts as whole.
const BAR_TOLERANCE: f64 = 0.05;

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub title: String,
    /// Identifies the audio, whatever its file is called.
    pub fingerprint: String,
    pub sound: StreamedSound,
    /// The mean tempo.
    pub bpm: f64,
    /// The straight time of a downbeat. Any will do.
    pub offset: Seconds,
    pub beats_per_bar: u32,
    /// `None` for a steady song.
    pub drift: Option<Arc<Drift>>,
    /// Whether the detector found a clear beat.
    pub sure: bool,
}

/// How a song's tempo wanders.
#[derive(Debug)]
pub(crate) struct Drift {
    tracked: TrackedBeats,
    map: TempoMap,
    /// The mean length of a tracked beat.
    beat_length: Seconds,
}

impl Drift {
    /// The straight time of one of the tracked beats.
    fn straight_time_of(&self, beat: Beats) -> Seconds {
        self.tracked.offset + self.beat_length * beat.0
    }
}

impl Draft {
    pub(super) fn new(
        title: String,
        fingerprint: String,
        sound: StreamedSound,
        tracked: TrackedBeats,
    ) -> Result<Self, TempoError> {
        let mut draft = Self {
            title,
            fingerprint,
            sound,
            bpm: tracked.bpm,
            offset: tracked.offset,
            beats_per_bar: tracked.beats_per_bar,
            drift: None,
            sure: tracked.sure,
        };
        if !tracked.changes.is_empty() {
            let map = tracked.tempo_map()?;
            let end = draft.sound.length();
            let beat_length = (end - tracked.offset) / map.beat_at(end).0;
            draft.bpm = 60.0 / beat_length.0;
            draft.drift = Some(Arc::new(Drift {
                tracked,
                map,
                beat_length,
            }));
        }
        Ok(draft)
    }

    /// In straight time.
    pub fn beat_length(&self) -> Seconds {
        Seconds(60.0 / self.bpm)
    }

    pub fn bar_length(&self) -> Seconds {
        self.beat_length() * f64::from(self.beats_per_bar)
    }

    /// The straight time of a position in the audio.
    pub fn straighten(&self, position: Seconds) -> Seconds {
        let drift = self.drift.as_ref();
        drift.map_or(position, |drift| {
            drift.straight_time_of(drift.map.beat_at(position))
        })
    }

    /// The beat at a position in the audio.
    pub fn beat_at(&self, position: Seconds) -> Beats {
        Beats((self.straighten(position) - self.offset).0 / self.beat_length().0)
    }

    /// The position in the audio of a beat.
    pub fn position_of(&self, beat: Beats) -> Seconds {
        let straight = self.offset + self.beat_length() * beat.0;
        let Some(drift) = &self.drift else {
            return straight;
        };
        let tracked_beat = (straight - drift.tracked.offset).0 / drift.beat_length.0;
        drift.map.time_of(Beats(tracked_beat))
    }

    /// The job of making it a song with one layer.
    pub fn finish(&self) -> Outcome<Box<dyn Job<OwnSong>>> {
        let map = self.tempo_map().map_err(|error| error.to_string())?;
        let loader = SongLoader::from_streams(SongPlan::new(map, ["song"]), [self.sound.clone()]);
        Ok(Box::new(LoadSong {
            title: self.title.clone(),
            identity: Some(self.fingerprint.clone()),
            loader: loader.map_err(|error| error.to_string())?,
        }))
    }

    /// A map that starts at the audio's first downbeat, and loops after its last whole bar.
    fn tempo_map(&self) -> Result<TempoMap, TempoError> {
        let bar = f64::from(self.beats_per_bar);
        let first = Beats((self.beat_at(Seconds(0.0)).0 / bar).ceil() * bar);
        let mut opening_bpm = self.bpm;
        let mut changes = Vec::new();
        if let Some(drift) = &self.drift {
            // The player may have halved or doubled the tempo.
            let scale = drift.beat_length.0 / self.beat_length().0;
            opening_bpm = drift.tracked.bpm * scale;
            for &(tracked_beat, bpm) in &drift.tracked.changes {
                let beat = self.beat_at(drift.map.time_of(tracked_beat)) - first;
                if beat > Beats(0.0) {
                    changes.push((beat, bpm * scale));
                } else {
                    opening_bpm = bpm * scale;
                }
            }
        }

        let bars = (self.beat_at(self.sound.length()) - first).0 / bar;
        let length = Beats(bar * (bars + BAR_TOLERANCE).floor().max(1.0));
        let mut map = TempoMap::new(opening_bpm)?
            .with_offset(self.position_of(first).max(Seconds(0.0)))?
            .with_beats_per_bar(self.beats_per_bar)?;
        for (beat, bpm) in changes.into_iter().filter(|(beat, _)| *beat < length) {
            map = map.with_tempo_change(beat, bpm)?;
        }
        map.with_loop(length)
    }
}
