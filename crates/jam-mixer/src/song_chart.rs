//! The notes and lyrics of a song's sections.

use jam_chart::Track;
use jam_clock::{Beats, TempoMap};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;

/// Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct SongChart {
    pub tracks: Arc<[Track]>,
    /// For each section, its syllables in order, each with its beat.
    pub lyrics: Arc<[Vec<(Beats, String)>]>,
}

impl SongChart {
    pub fn is_empty(&self) -> bool {
        self.tracks.is_empty() && self.lyrics.iter().all(Vec::is_empty)
    }

    /// The syllables that are sung within `beats` of a performance.
    pub fn lyrics_in(&self, map: &TempoMap, beats: Range<Beats>) -> Vec<(Beats, &str)> {
        let mut sung = Vec::new();
        let passes = map.passes(beats.start);
        for pass in passes.take_while(|pass| pass.beats.start < beats.end) {
            let Some(written) = self.lyrics.get(pass.section) else {
                continue;
            };
            let shift = pass.beats.start - pass.from;
            let start = beats.start.max(pass.beats.start);
            let end = beats.end.min(pass.beats.end);
            let first = written.partition_point(|(beat, _)| *beat + shift < start);
            let placed = written[first..]
                .iter()
                .map(|(beat, text)| (*beat + shift, text.as_str()));
            sung.extend(placed.take_while(|(beat, _)| *beat < end));
        }
        sung
    }
}

/// How a recording stores it. **No name or meaning here may change.**
#[derive(Serialize, Deserialize)]
struct Stored {
    /// jam-chart has the stored form of a track.
    tracks: Vec<Track>,
    lyrics: Vec<Vec<(Beats, String)>>,
}

impl From<SongChart> for Stored {
    fn from(chart: SongChart) -> Self {
        Self {
            tracks: chart.tracks.to_vec(),
            lyrics: chart.lyrics.to_vec(),
        }
    }
}

impl From<Stored> for SongChart {
    fn from(stored: Stored) -> Self {
        Self {
            tracks: stored.tracks.into(),
            lyrics: stored.lyrics.into(),
        }
    }
}
