//! The inner loop: adding many sources to one buffer.
//!
//! Memory is the limit, so several sources are read in each pass over the output. They are still added one after
//! the other, so the result does not depend on how they were grouped.

use crate::Frame;

/// Sources read in one pass.
const GROUP: usize = 8;
/// Frames in one step of the loop, which the compiler turns into vector instructions.
const LANES: usize = 4;

type Source<'a> = (&'a [Frame], Frame);

pub(super) struct Sum<'a> {
    out: &'a mut [Frame],
    group: [Source<'a>; GROUP],
    count: usize,
}

impl<'a> Sum<'a> {
    pub fn new(out: &'a mut [Frame]) -> Self {
        Self {
            out,
            group: [(&[], [0.0; 2]); GROUP],
            count: 0,
        }
    }

    /// Adds `source` times `gain`, starting `offset` frames into the output.
    pub fn add(&mut self, offset: usize, source: &'a [Frame], gain: Frame) {
        if gain == [0.0; 2] {
            return;
        }
        if source.len() < self.out.len() {
            return add_group(
                &mut self.flush()[offset..][..source.len()],
                [(source, gain)],
            );
        }
        self.group[self.count] = (source, gain);
        self.count += 1;
        if self.count == GROUP {
            self.flush();
        }
    }

    /// The same for a source in 16 bits.
    pub fn add_packed(&mut self, offset: usize, source: &[[i16; 2]], step: f32, gain: f32) {
        if gain != 0.0 {
            let pairs = self.flush()[offset..]
                .as_flattened_mut()
                .iter_mut()
                .zip(source.as_flattened());
            pairs.for_each(|(sum, &sample)| *sum += f32::from(sample) * step * gain);
        }
    }

    /// Adds what is waiting, and returns the output.
    pub fn flush(&mut self) -> &mut [Frame] {
        let waiting = &self.group[..std::mem::take(&mut self.count)];
        let (whole, rest) = waiting.as_chunks::<GROUP>();
        let (halves, rest) = rest.as_chunks::<{ GROUP / 2 }>();
        whole.iter().for_each(|&group| add_group(self.out, group));
        halves.iter().for_each(|&group| add_group(self.out, group));
        rest.iter()
            .for_each(|&source| add_group(self.out, [source]));
        self.out
    }
}

pub(super) fn add(out: &mut [Frame], source: &[Frame]) {
    add_group(out, [(source, [1.0; 2])]);
}

fn add_group<const N: usize>(out: &mut [Frame], group: [Source; N]) {
    let (steps, rest) = out.as_chunks_mut::<LANES>();
    let sources = group.map(|(source, _)| &source.as_chunks::<LANES>().0[..steps.len()]);
    let gains = group.map(|(_, gain)| [gain; LANES]);
    for (index, step) in steps.iter_mut().enumerate() {
        let mut sum = *step;
        for (source, gain) in sources.iter().zip(&gains) {
            let terms = source[index].as_flattened().iter().zip(gain.as_flattened());
            sum.as_flattened_mut()
                .iter_mut()
                .zip(terms)
                .for_each(|(sum, (sample, gain))| *sum += sample * gain);
        }
        *step = sum;
    }
    for (index, frame) in (steps.len() * LANES..).zip(rest) {
        for (source, gain) in group {
            *frame = [0, 1].map(|ear| frame[ear] + source[index][ear] * gain[ear]);
        }
    }
}
