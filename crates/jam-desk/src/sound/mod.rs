//! Mono sound, from a WAV file or from the audio device, and what tests ask about it.

mod search;
#[cfg(test)]
mod tests;

use search::Search;
use std::path::Path;

/// The sample rate of every [`Sound`], in Hz. It is also the rate of the engine's mixer.
pub const SAMPLE_RATE: usize = 48_000;
/// The length of a [`Piece`] in samples.
const PIECE_LENGTH: usize = SAMPLE_RATE / 4;
/// A sample below this level (-100 dB) is silence.
const SILENCE: f32 = 1e-5;
/// Silence for this many samples (1 ms) is a gap. Music passes through zero much faster.
const GAP_LENGTH: usize = SAMPLE_RATE / 1000;
/// By how many samples (5 ms) two pieces may overlap in a reference and still be in order. The
/// search does not place a piece to the sample.
const MAX_OVERLAP: usize = SAMPLE_RATE / 200;

/// Mono sound at [`SAMPLE_RATE`].
#[derive(Clone, Default)]
pub struct Sound {
    /// Each from -1 to 1.
    pub samples: Vec<f32>,
}

/// A quarter of a second of a [`Sound`], with no gap in it.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// The index of its first sample in the sound.
    pub start: usize,
    /// Its samples.
    pub samples: &'a [f32],
}

impl Piece<'_> {
    /// The length of every piece.
    pub const SECONDS: f64 = PIECE_LENGTH as f64 / SAMPLE_RATE as f64;
}

impl Sound {
    /// Reads the stereo file that a game's `--wav` writes, and mixes it down to mono.
    #[track_caller]
    pub fn read_wav(path: impl AsRef<Path>) -> Self {
        let reader = hound::WavReader::open(path).unwrap();
        assert_eq!(reader.spec().channels, 2);
        assert_eq!(reader.spec().sample_rate as usize, SAMPLE_RATE);
        let stereo: Vec<f32> = reader.into_samples().map(Result::unwrap).collect();
        let (frames, _) = stereo.as_chunks();
        let samples = frames.iter().map(|[left, right]| (left + right) / 2.0);
        Self {
            samples: samples.collect(),
        }
    }

    /// Writes it as a mono WAV file, for a game to play.
    #[track_caller]
    pub fn write_wav(&self, path: impl AsRef<Path>) {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE as u32,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut writer = hound::WavWriter::create(path, spec).unwrap();
        for &sample in &self.samples {
            writer.write_sample(sample).unwrap();
        }
        writer.finalize().unwrap();
    }

    /// Its length.
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / SAMPLE_RATE as f64
    }

    /// The largest size of a sample within a range of seconds.
    pub fn peak(&self, seconds: std::ops::Range<f64>) -> f32 {
        let index_of = |time: f64| (time * SAMPLE_RATE as f64) as usize;
        let samples = &self.samples[index_of(seconds.start)..index_of(seconds.end)];
        samples.iter().fold(0.0, |peak, it| it.abs().max(peak))
    }

    /// The times, in seconds, at which sound begins after a gap.
    pub fn onsets(&self) -> Vec<f64> {
        let mut onsets = Vec::new();
        let mut silent_samples = GAP_LENGTH;
        for (index, sample) in self.samples.iter().enumerate() {
            if sample.abs() < SILENCE {
                silent_samples += 1;
                continue;
            }
            if silent_samples >= GAP_LENGTH {
                onsets.push(index as f64 / SAMPLE_RATE as f64);
            }
            silent_samples = 0;
        }
        onsets
    }

    /// Cuts the sound between its gaps into pieces, and leaves out what is too short for one.
    ///
    /// An underrun leaves a gap, so each piece was played without one.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        let mut start = 0;
        let mut silent_samples = 0;
        for (index, sample) in self.samples.iter().enumerate() {
            let end = index + 1;
            if sample.abs() < SILENCE {
                silent_samples += 1;
            } else {
                silent_samples = 0;
            }
            if silent_samples >= GAP_LENGTH {
                start = end;
            } else if end - start == PIECE_LENGTH {
                let samples = &self.samples[start..end];
                pieces.push(Piece { start, samples });
                start = end;
            }
        }
        pieces
    }

    /// The length of all its [pieces](Self::pieces).
    pub fn unbroken_seconds(&self) -> f64 {
        self.pieces().len() as f64 * Piece::SECONDS
    }

    /// How many seconds of this sound are also in `reference`, in the same order.
    ///
    /// Each [piece](Self::pieces) is looked for by its waveform, at any volume. So gaps and skips
    /// between the pieces do not matter, but other music, pitch or speed is not found.
    pub fn seconds_found_in(&self, reference: &Self) -> f64 {
        let search = Search::new(&reference.samples, PIECE_LENGTH);
        // Music repeats, so a piece can be in several places. This finds the longest chain of
        // pieces that follow each other, as one finds a longest increasing subsequence.
        // `chain_ends[n]` is the earliest place in the reference where a chain of n pieces ends.
        let mut chain_ends = vec![0];
        for piece in self.pieces() {
            let places = search.places_of(piece.samples);
            // From the longest chain down, so that no chain takes this piece twice.
            for length in (0..chain_ends.len()).rev() {
                let follows = |place: &&usize| **place + MAX_OVERLAP >= chain_ends[length];
                let Some(place) = places.iter().find(follows) else {
                    continue;
                };
                let end = place + PIECE_LENGTH;
                match chain_ends.get_mut(length + 1) {
                    Some(earliest) => *earliest = end.min(*earliest),
                    None => chain_ends.push(end),
                }
            }
        }
        let longest_chain = chain_ends.len() - 1;
        longest_chain as f64 * Piece::SECONDS
    }
}
