//! Stereo audio in memory, and the edits that music and effects share.

use super::RATE;
use super::filter::{FLAT, Filter};

/// The nearest whole number of frames to a time in seconds.
pub fn frames(seconds: f64) -> usize {
    (seconds * f64::from(RATE)).round() as usize
}

/// The linear gain of a level in decibels.
pub fn gain(db: f64) -> f64 {
    10f64.powf(db / 20.0)
}

/// Left and right samples, with full scale at 1. Past its end a clip counts as silent.
#[derive(Debug, Default, PartialEq)]
pub struct Clip(pub Vec<[f64; 2]>);

impl Clip {
    /// `length` frames of silence.
    pub fn silence(length: usize) -> Clip {
        Clip(vec![[0.0; 2]; length])
    }

    /// The greatest magnitude of any sample.
    pub fn peak(&self) -> f64 {
        self.0
            .as_flattened()
            .iter()
            .fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    /// Multiplies every sample by `gain`.
    pub fn amplify(&mut self, gain: f64) {
        self.0
            .as_flattened_mut()
            .iter_mut()
            .for_each(|sample| *sample *= gain);
    }

    /// Amplifies until the greatest magnitude is `peak`. Silence stays silent.
    pub fn normalise(&mut self, peak: f64) {
        let now = self.peak();
        if now > 0.0 {
            self.amplify(peak / now);
        }
    }

    /// Mixes in `other` from frame `start`, as far as there is room.
    pub fn add(&mut self, other: &Clip, start: usize) {
        for (frame, added) in self.0.iter_mut().skip(start).zip(&other.0) {
            *frame = [frame[0] + added[0], frame[1] + added[1]];
        }
    }

    /// Removes DC and rumble below 25 Hz. The SoundFont's warm pad, for one, carries an offset.
    pub fn remove_dc(&mut self) {
        for ear in 0..2 {
            let mut filter = Filter::default();
            for frame in &mut self.0 {
                frame[ear] = filter.step(frame[ear], 25.0, FLAT).high;
            }
        }
    }

    /// Exactly `length` frames, from `start` on.
    pub fn cut(&self, start: usize, length: usize) -> Clip {
        Clip(
            (start..start + length)
                .map(|index| self.0.get(index).copied().unwrap_or_default())
                .collect(),
        )
    }

    /// Like [`Clip::cut`], but the last `blend` frames fade into those before `start`, which are what leads into the
    /// cut's first frame. So it repeats without a click.
    pub fn cut_loop(&self, start: usize, length: usize, blend: usize) -> Clip {
        let mut cut = self.cut(start, length);
        let lead_in = self.cut(start - blend, blend);
        for (index, (frame, lead)) in cut.0[length - blend..]
            .iter_mut()
            .zip(lead_in.0)
            .enumerate()
        {
            let share = (index + 1) as f64 / blend as f64;
            *frame = [0, 1].map(|ear| frame[ear] * (1.0 - share) + lead[ear] * share);
        }
        cut
    }

    /// Fades the first `length` frames in a straight line, starting from silence.
    pub fn fade_in(&mut self, length: usize) {
        ramp(self.0.iter_mut(), length);
    }

    /// Fades the last `length` frames in a straight line, ending on silence.
    pub fn fade_out(&mut self, length: usize) {
        ramp(self.0.iter_mut().rev(), length);
    }
}

fn ramp<'a>(frames: impl Iterator<Item = &'a mut [f64; 2]>, length: usize) {
    for (index, frame) in frames.take(length).enumerate() {
        *frame = frame.map(|sample| sample * index as f64 / length as f64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mono(samples: impl IntoIterator<Item = f64>) -> Clip {
        Clip(samples.into_iter().map(|sample| [sample; 2]).collect())
    }

    #[test]
    fn a_loop_ends_on_the_frame_that_led_into_its_start() {
        let ramp = mono((0..10).map(f64::from));
        assert_eq!(
            ramp.cut_loop(4, 4, 2),
            mono([4.0, 5.0, (6.0 + 2.0) / 2.0, 3.0])
        );
    }

    #[test]
    fn a_cut_past_the_end_is_padded_with_silence() {
        assert_eq!(mono([1.0, 2.0]).cut(1, 3), mono([2.0, 0.0, 0.0]));
    }

    #[test]
    fn removing_dc_keeps_a_tone() {
        let mut clip = mono((0..RATE).map(|index| 0.5 + 0.25 * (f64::from(index) * 0.1).sin()));
        clip.remove_dc();
        assert!((clip.cut(frames(0.5), frames(0.5)).peak() - 0.25).abs() < 1e-3);
    }
}
