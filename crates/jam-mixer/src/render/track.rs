//! A song as it is being played: its audio, its place on the timeline and its layers' gains.

use super::envelope::Envelope;
use super::sum::Sum;
use crate::command::SongStart;
use crate::layer::Audio;
use crate::song::SongData;
use crate::{Frame, Song};
use jam_clock::TempoMap;
use std::sync::Arc;

/// A loop is rarely a whole number of frames, so a pass can be a frame or two longer than a file that fits it. The
/// file's last frame is held for that long.
const SEAM: i64 = 2;

pub(super) struct Track {
    pub serial: u64,
    pub song: Arc<SongData>,
    pub map: Arc<TempoMap>,
    pub gains: [Envelope; Song::MAX_LAYERS],
}

impl Track {
    pub fn new(start: SongStart) -> Self {
        let gains =
            std::array::from_fn(|layer| Envelope::level((start.sounding >> layer & 1) as f32));
        Self {
            serial: start.serial,
            song: start.song,
            map: start.map,
            gains,
        }
    }

    /// Fills `out` with the layers' sum from song frame `first` on. `when` gives the game frame whose gains apply to
    /// a song frame.
    pub fn read(&self, mut out: &mut [Frame], mut first: i64, when: impl Fn(i64) -> i64) {
        out.fill([0.0; 2]);
        while !out.is_empty() {
            let pass = self.song.pass_at(first);
            let last = pass.end.min(first + out.len() as i64);
            let (piece, rest) = out.split_at_mut((last - first) as usize);
            let mut sum = Sum::new(piece);
            for (layer, envelope) in self.song.layers.iter().zip(&self.gains) {
                let audio = &layer.audio;
                // The song frames on which the file starts and ends.
                let start = pass.shift - layer.shift;
                let end = start + audio.len() as i64;
                let (from, to) = (first.max(start), last.min(end));
                let steady = envelope.steady(when(first), when(last));
                let mut unread = from..if (end..=end + SEAM).contains(&pass.end) {
                    last
                } else {
                    to
                };
                if let Some(gain) = steady.filter(|_| from < to) {
                    let (offset, range) = (
                        (from - first) as usize,
                        (from - start) as usize..(to - start) as usize,
                    );
                    match audio {
                        Audio::Whole(sound) => {
                            sum.add(offset, &sound.0[range], [gain * layer.volume; 2])
                        }
                        Audio::Packed(frames, step) => {
                            sum.add_packed(offset, &frames[range], *step, gain * layer.volume)
                        }
                    }
                    unread.start = to;
                }
                if !unread.is_empty() && start < end {
                    let out = sum.flush();
                    for at in unread {
                        let sample = audio.frame((at.min(end - 1) - start) as usize);
                        let (gain, frame) = (
                            envelope.at(when(at)) * layer.volume,
                            &mut out[(at - first) as usize],
                        );
                        *frame = [0, 1].map(|ear| frame[ear] + sample[ear] * gain);
                    }
                }
            }
            sum.flush();
            (out, first) = (rest, last);
        }
    }
}
