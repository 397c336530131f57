//! From a file to frames at 48 kHz: a decoder, and a resampler behind it if one is needed.

use super::LoadError;
use super::decoder::{Decoded, Decoder, SeekIndex};
use crate::Frame;
use crate::resample::{Resampler, Start};
use crate::sound::SILENCE;
use jam_clock::SAMPLE_RATE;

/// The length of the resampler's filter, in frames. It is long, to keep all the treble.
const FILTER_LENGTH: usize = 512;
/// Silence pushes the end of a file through the resampler, this many frames at a time.
const FLUSH_LENGTH: usize = 1024;

pub(super) struct Converter {
    pub decoder: Decoder,
    /// `None` for a file that is at 48 kHz already.
    resampler: Option<Resampler>,
    /// Decoded frames that wait until there is a whole chunk for the resampler.
    waiting: Vec<Frame>,
    /// How many of the decoder's next frames lie before the place that was sought.
    to_skip: usize,
    /// The index of the frame that comes next, at 48 kHz.
    pub position: usize,
    /// Whether the end of the file has been reached.
    pub is_done: bool,
}

impl Converter {
    pub fn new(decoder: Decoder) -> Self {
        Self {
            resampler: resampler_from(decoder.rate()),
            decoder,
            waiting: Vec::new(),
            to_skip: 0,
            position: 0,
            is_done: false,
        }
    }

    /// Decodes one packet, and appends whatever frames that completes.
    pub fn pull(&mut self, out: &mut Vec<Frame>) -> Result<(), LoadError> {
        let decoded = self.decoder.decode(&mut self.waiting)?;
        let skipped = self.to_skip.min(self.waiting.len());
        self.waiting.drain(..skipped);
        self.to_skip -= skipped;
        self.pass_on(out);
        if decoded != Decoded::More {
            self.flush(out);
            self.resampler = resampler_from(self.decoder.rate());
        }
        self.is_done = decoded == Decoded::End;
        Ok(())
    }

    /// Moves to `frame` or to some way before it. From `frame` on it then gives just what it would
    /// have given if it had been read from the start.
    pub fn seek(&mut self, frame: usize, index: &SeekIndex) -> Result<(), LoadError> {
        let rate = self.decoder.format.rate;
        if self.decoder.rate() != rate {
            self.resampler = resampler_from(rate);
        }
        // Past the last mark, the sample rate may be another.
        let last_marked = index.last_marked_frame().saturating_mul(SAMPLE_RATE.into());
        let frame = (frame as u64).min(last_marked / u64::from(rate)) as usize;
        let start = match &mut self.resampler {
            Some(resampler) => resampler.restart_before(frame),
            None => Start {
                input: frame,
                output: frame,
            },
        };
        self.decoder.seek(start.input as u64, index)?;
        self.to_skip = start.input - self.decoder.frames_given() as usize;
        self.position = start.output;
        self.waiting.clear();
        self.is_done = false;
        Ok(())
    }

    /// The end of the audio so far is still inside the resampler. Silence pushes it out.
    fn flush(&mut self, out: &mut Vec<Frame>) {
        let length = self.decoder.decoded().to_frames().0 as usize;
        while self.resampler.is_some() && self.position < length {
            self.waiting.extend([SILENCE; FLUSH_LENGTH]);
            self.pass_on(out);
        }
        self.waiting.clear();
        out.resize((out.len() + length).saturating_sub(self.position), SILENCE);
        self.position = length;
    }

    /// Moves each whole chunk from `waiting` through the resampler to `out`.
    fn pass_on(&mut self, out: &mut Vec<Frame>) {
        let length_before = out.len();
        if let Some(resampler) = &mut self.resampler {
            let mut used = 0;
            for chunk in self.waiting.chunks_exact(resampler.chunk_length()) {
                let result = resampler.convert(chunk);
                out.extend_from_slice(&resampler.output()[result]);
                used += chunk.len();
            }
            self.waiting.drain(..used);
        } else {
            out.append(&mut self.waiting);
        }
        self.position += out.len() - length_before;
    }
}

fn resampler_from(rate: u32) -> Option<Resampler> {
    (rate != SAMPLE_RATE).then(|| Resampler::new(rate, SAMPLE_RATE, FILTER_LENGTH))
}
