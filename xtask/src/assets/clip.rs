//! Stereo audio in memory, and the edits that music and effects share.

use super::SAMPLE_RATE;
use super::filter::{BUTTERWORTH_Q, Filter};

pub const CHANNELS: usize = 2;

/// A left and a right sample, with full scale at 1.
pub type Frame = [f64; CHANNELS];

/// [`Clip::remove_dc`] removes what lies below this frequency.
const RUMBLE_HZ: f64 = 25.0;

/// The nearest whole number of frames to a time in seconds.
pub fn to_frames(seconds: f64) -> usize {
    (seconds * f64::from(SAMPLE_RATE)).round() as usize
}

/// A number of frames, in seconds.
pub fn to_seconds(frames: usize) -> f64 {
    frames as f64 / f64::from(SAMPLE_RATE)
}

/// The linear gain of a level in decibels.
pub fn db_to_gain(db: f64) -> f64 {
    10f64.powf(db / 20.0)
}

/// A piece of audio. Past its end it counts as silent.
#[derive(Debug, Default, PartialEq)]
pub struct Clip {
    pub frames: Vec<Frame>,
}

impl Clip {
    /// `length` frames of silence.
    pub fn silence(length: usize) -> Clip {
        Clip {
            frames: vec![[0.0; CHANNELS]; length],
        }
    }

    /// A clip that has `samples` in both channels.
    #[cfg(test)]
    pub fn mono(samples: impl IntoIterator<Item = f64>) -> Clip {
        let frames = samples.into_iter().map(|sample| [sample; CHANNELS]);
        Clip {
            frames: frames.collect(),
        }
    }

    /// The samples of both channels, interleaved.
    pub fn samples(&self) -> &[f64] {
        self.frames.as_flattened()
    }

    /// The greatest magnitude of any sample.
    pub fn peak(&self) -> f64 {
        let mut peak = 0.0;
        for sample in self.samples() {
            peak = sample.abs().max(peak);
        }
        peak
    }

    /// The index of the last frame that is louder than `floor`, or 0.
    pub fn end_of_sound(&self, floor: f64) -> usize {
        let is_heard = |frame: &Frame| frame.iter().any(|sample| sample.abs() > floor);
        self.frames.iter().rposition(is_heard).unwrap_or(0)
    }

    /// Multiplies every sample by `gain`.
    pub fn amplify(&mut self, gain: f64) {
        for sample in self.frames.as_flattened_mut() {
            *sample *= gain;
        }
    }

    /// Amplifies until the greatest magnitude is `peak`. Silence stays silent.
    pub fn normalise(&mut self, peak: f64) {
        let old_peak = self.peak();
        if old_peak > 0.0 {
            self.amplify(peak / old_peak);
        }
    }

    /// Rounds off the peaks: normalises to `drive`, and then applies `tanh`.
    pub fn soft_clip(&mut self, drive: f64) {
        self.normalise(drive);
        for sample in self.frames.as_flattened_mut() {
            *sample = sample.tanh();
        }
    }

    /// Mixes in `other` from frame `start`, as far as there is room.
    pub fn add(&mut self, other: &Clip, start: usize) {
        for (frame, added) in self.frames.iter_mut().skip(start).zip(&other.frames) {
            for channel in 0..CHANNELS {
                frame[channel] += added[channel];
            }
        }
    }

    /// Removes any DC offset and rumble, with a high-pass filter. The SoundFont's warm pad, for
    /// one, has an offset.
    pub fn remove_dc(&mut self) {
        for channel in 0..CHANNELS {
            let mut filter = Filter::default();
            for frame in &mut self.frames {
                frame[channel] = filter.step(frame[channel], RUMBLE_HZ, BUTTERWORTH_Q).high;
            }
        }
    }

    /// Exactly `length` frames, from `start` on.
    pub fn cut(&self, start: usize, length: usize) -> Clip {
        let mut cut = Clip::silence(length);
        for (frame, source) in cut.frames.iter_mut().zip(self.frames.iter().skip(start)) {
            *frame = *source;
        }
        cut
    }

    /// Like [`Clip::cut`], but the result repeats without a click.
    ///
    /// The frames just before `start` lead smoothly into the cut's first frame. So the cut's last
    /// `crossfade` frames fade over to those.
    pub fn cut_loop(&self, start: usize, length: usize, crossfade: usize) -> Clip {
        let mut cut = self.cut(start, length);
        let lead_in = self.cut(start - crossfade, crossfade);
        let ending = &mut cut.frames[length - crossfade..];
        for (index, (frame, lead)) in ending.iter_mut().zip(lead_in.frames).enumerate() {
            let share = (index + 1) as f64 / crossfade as f64;
            for channel in 0..CHANNELS {
                frame[channel] = frame[channel] * (1.0 - share) + lead[channel] * share;
            }
        }
        cut
    }

    /// Fades the first `length` frames linearly, starting from silence.
    pub fn fade_in(&mut self, length: usize) {
        ramp_up(self.frames.iter_mut(), length);
    }

    /// Fades the last `length` frames linearly, ending on silence.
    pub fn fade_out(&mut self, length: usize) {
        ramp_up(self.frames.iter_mut().rev(), length);
    }
}

/// Gives the first `length` of `frames` a gain that rises from 0 towards 1.
fn ramp_up<'a>(frames: impl Iterator<Item = &'a mut Frame>, length: usize) {
    for (index, frame) in frames.take(length).enumerate() {
        *frame = frame.map(|sample| sample * index as f64 / length as f64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_ends_on_the_frame_that_led_into_its_start() {
        let counting = Clip::mono((0..10).map(f64::from));

        let looped = counting.cut_loop(4, 4, 2);

        assert_eq!(looped, Clip::mono([4.0, 5.0, (6.0 + 2.0) / 2.0, 3.0]));
    }

    #[test]
    fn a_cut_past_the_end_is_padded_with_silence() {
        let cut = Clip::mono([1.0, 2.0]).cut(1, 3);

        assert_eq!(cut, Clip::mono([2.0, 0.0, 0.0]));
    }

    #[test]
    fn removing_dc_keeps_a_tone() {
        let tone = (0..SAMPLE_RATE).map(|index| 0.25 * (f64::from(index) * 0.1).sin());
        let mut clip = Clip::mono(tone.map(|sample| 0.5 + sample));

        clip.remove_dc();

        let second_half = clip.cut(to_frames(0.5), to_frames(0.5));
        assert!((second_half.peak() - 0.25).abs() < 1e-3);
    }
}
