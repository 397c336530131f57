//! Choosing the moments that the stretcher must keep whole and in place: the attacks on the beats first, then the
//! other attacks by strength, then the bare beats.

use crate::Frame;
use crate::song::SongData;
use jam_clock::{Beats, Frames};
use std::collections::BTreeSet;

/// Energy is summed over cells of this many frames.
const CELL: usize = 32;
/// An attack compares this many cells after it with this many before.
const AFTER: usize = 6;
const BEFORE: usize = 48;
/// Pins lie further apart than the stretcher's window is long, so that no window holds two.
const GAP: i64 = 2200;
/// An attack this near to a beat is that beat's.
const ON_BEAT: i64 = 600;

#[derive(Clone, Copy, Debug)]
pub(super) struct Attack {
    pub frame: i64,
    pub strength: f32,
}

/// The attacks that lie in `range` of `audio`.
pub(super) fn find(audio: &[Frame], range: std::ops::Range<usize>) -> Vec<Attack> {
    // Cells before the audio are silent, so that an attack on its first frame is found.
    let first = (range.start / CELL) as i64 - 2 * BEFORE as i64;
    let cells = (first..(range.end / CELL + 2 * BEFORE) as i64).map(|cell| {
        let start =
            usize::try_from(cell).map_or(audio.len(), |cell| (cell * CELL).min(audio.len()));
        let frames = &audio[start.saturating_sub(1)..(start + CELL).min(audio.len())];
        // The difference favours the treble, where attacks are sharpest.
        let rise = |pair: &[Frame], ear: usize| (pair[1][ear] - 0.95 * pair[0][ear]).powi(2);
        frames
            .windows(2)
            .map(|pair| rise(pair, 0) + rise(pair, 1))
            .sum::<f32>()
    });
    let energy: Vec<f32> = cells.collect();
    let mean = |cells: &[f32]| cells.iter().sum::<f32>() / cells.len() as f32;
    let rises: Vec<f32> = (BEFORE..energy.len() - AFTER)
        .map(|cell| {
            let (after, before) = (
                mean(&energy[cell..cell + AFTER]),
                mean(&energy[cell - BEFORE..cell]),
            );
            if after > 2.5 * before + 1e-7 {
                after - 2.5 * before
            } else {
                0.0
            }
        })
        .collect();
    let peaks = (BEFORE..rises.len() - AFTER).filter(|&at| {
        rises[at] > 0.0
            && rises[at - AFTER..at + AFTER]
                .iter()
                .all(|&other| other <= rises[at])
    });
    let attacks = peaks.map(|at| {
        // A short click fills the window equally from several places; it starts in the first loud cell.
        let window = &energy[at + BEFORE..at + BEFORE + AFTER];
        let loud = window
            .iter()
            .position(|&cell| cell >= 0.5 * mean(window))
            .unwrap_or(0);
        Attack {
            frame: (first + (at + BEFORE + loud) as i64) * CELL as i64,
            strength: rises[at],
        }
    });
    attacks
        .filter(|attack| (range.start as i64..range.end as i64).contains(&attack.frame))
        .collect()
}

/// Chooses among `attacks`, which are in frames of the recording. The recording ends at frame `end`.
pub(super) fn pins(song: &SongData, mut attacks: Vec<Attack>, end: i64) -> Vec<i64> {
    let map = &song.plan.map;
    let frame_of = |beat: f64| map.song_time_of(Beats(beat)).to_frames().0;
    let on_beat = |frame: i64| {
        (frame_of(map.beat_at_song_time(Frames(frame).to_seconds()).0.round()) - frame).abs()
            <= ON_BEAT
    };
    attacks.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let (first, second): (Vec<i64>, Vec<i64>) = attacks
        .iter()
        .map(|attack| attack.frame)
        .partition(|&frame| on_beat(frame));

    // The loop's seam needs a pin on its far side, and none just before it.
    let last = map
        .loop_length()
        .map_or(end, |length| frame_of(length.0) - GAP);
    let seam = frame_of(0.0);
    let beats = (0..)
        .map(|beat| frame_of(beat.into()))
        .take_while(|&frame| frame <= last);
    let mut pins = BTreeSet::new();
    for frame in first.into_iter().chain([seam]).chain(second).chain(beats) {
        let frame = if (seam - ON_BEAT..seam).contains(&frame) {
            seam
        } else {
            frame
        };
        if frame <= last && pins.range(frame - GAP + 1..frame + GAP).next().is_none() {
            pins.insert(frame);
        }
    }
    pins.into_iter().collect()
}
