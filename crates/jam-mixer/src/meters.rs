//! Seeing the sound: levels and a spectrum, for any moment of the last few seconds.

use crate::mix::Key;
use crate::sound::CHANNELS;
use jam_clock::{SAMPLE_RATE, Seconds};
use realfft::{RealFftPlanner, RealToComplex};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::f32::consts::PI;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The frames of one reading: 11 ms. Reading `n` begins at stream frame `n` times this.
pub(crate) const READING_LENGTH: usize = 512;
/// How many readings are kept: 4 s, which is more than any device's latency.
const HISTORY: usize = 375;
/// The readings in a level: 21 ms, or one cycle of a low bass note.
const LEVEL_READINGS: usize = 2;
/// The readings in a spectrum: 43 ms, which makes a bin 23 Hz wide.
const SPECTRUM_READINGS: usize = 4;
const WINDOW: usize = SPECTRUM_READINGS * READING_LENGTH;
const HZ_PER_BIN: f32 = SAMPLE_RATE as f32 / WINDOW as f32;
/// A moment this many readings past the latest gets the latest: 0.1 s. A later one is silent.
const MAX_LATENESS: i64 = 9;
/// What [`Spectrum::bands`] covers.
const BANDS_HZ: Range<f32> = 40.0..16_000.0;

/// What the renderer has measured of some frames. It is only for moving that out of a browser's
/// audio worklet.
#[doc(hidden)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub(crate) number: i64,
    /// The buses and layers that sound, each with the sum of its squared samples.
    pub(crate) energies: Vec<(Key, f32)>,
    /// The whole mix, in mono.
    pub(crate) samples: Vec<f32>,
}

/// How loud each layer and bus has been. [`Mixer::meters`](crate::Mixer::meters) keeps one.
///
/// The mixer runs ahead of what is heard, so each question takes a stream time. Give it the one
/// that is being heard, such as `Speaker::now`.
///
/// A level is the RMS of about 20 ms. A sine wave at full scale has 0.71, and a name that is not
/// playing has 0.
#[derive(Clone, Debug, Default)]
#[doc(alias("Analyser", "VU"))]
pub struct Meters {
    /// In order.
    readings: VecDeque<Reading>,
}

impl Meters {
    /// The level of a song's layer, with its volume and fades, but before any processor.
    pub fn layer_level(&self, name: &str, time: Seconds) -> f32 {
        self.level(Key::of_layer(name), time)
    }

    /// The level of a bus, after its processors and volume. The player's slider comes after that.
    pub fn bus_level(&self, name: &str, time: Seconds) -> f32 {
        self.level(Key::of_bus(name), time)
    }

    /// The spectrum of the bus `master`.
    pub fn spectrum(&self, time: Seconds) -> Spectrum {
        let mut samples = vec![0.0; WINDOW];
        let readings = self.around(time, SPECTRUM_READINGS);
        for (part, reading) in samples.chunks_mut(READING_LENGTH).zip(readings) {
            if let Some(reading) = reading {
                part.copy_from_slice(&reading.samples);
            }
        }
        Spectrum::of(samples)
    }

    #[doc(hidden)]
    pub fn add(&mut self, reading: Reading) {
        // After a seek backwards, the later readings are of audio that will not be heard.
        let is_outdated = |last: &mut Reading| last.number >= reading.number;
        while self.readings.pop_back_if(is_outdated).is_some() {}
        if self.readings.len() == HISTORY {
            self.readings.pop_front();
        }
        self.readings.push_back(reading);
    }

    fn level(&self, key: Key, time: Seconds) -> f32 {
        let mut energy = 0.0;
        for reading in self.around(time, LEVEL_READINGS).flatten() {
            let found = reading.energies.iter().find(|(other, _)| *other == key);
            energy += found.map_or(0.0, |(_, energy)| *energy);
        }
        (energy / (LEVEL_READINGS * READING_LENGTH * CHANNELS) as f32).sqrt()
    }

    /// The `count` readings whose middle is nearest to `time`, as far as they have been made.
    fn around(&self, time: Seconds, count: usize) -> impl Iterator<Item = Option<&Reading>> {
        let count = count as i64;
        let middle = (time.0 * f64::from(SAMPLE_RATE) / READING_LENGTH as f64).round() as i32;
        let mut end = i64::from(middle) + count / 2;
        if let Some(latest) = self.readings.back()
            && end <= latest.number + MAX_LATENESS
        {
            end = end.min(latest.number + 1);
        }
        (end - count..end).map(|number| {
            let found = self.readings.binary_search_by_key(&number, |at| at.number);
            Some(&self.readings[found.ok()?])
        })
    }
}

/// How loud each frequency is at one moment.
#[derive(Clone, Debug)]
#[doc(alias = "FFT")]
pub struct Spectrum {
    /// The mean square of each bin's share of the audio.
    powers: Vec<f32>,
}

impl Spectrum {
    /// The RMS level of the frequencies in `hz`, such as `40.0..120.0` for a kick drum.
    pub fn level(&self, hz: Range<f32>) -> f32 {
        // A bin reaches half its width to each side, and counts by how much of it is in the range.
        let low = hz.start / HZ_PER_BIN + 0.5;
        let high = hz.end / HZ_PER_BIN + 0.5;
        let bins = self.powers.iter().enumerate();
        let mut power = 0.0;
        for (bin, bin_power) in bins.take(high.ceil() as usize).skip(low as usize) {
            let share = high.min(bin as f32 + 1.0) - low.max(bin as f32);
            power += bin_power * share.max(0.0);
        }
        power.sqrt()
    }

    /// The levels of `count` bands of equal width in octaves, from 40 Hz up to 16 kHz.
    pub fn bands(&self, count: usize) -> impl Iterator<Item = f32> {
        let span = BANDS_HZ.end / BANDS_HZ.start;
        let edge = move |band: usize| BANDS_HZ.start * span.powf(band as f32 / count as f32);
        (0..count).map(move |band| self.level(edge(band)..edge(band + 1)))
    }

    /// A Fourier transform of `samples`, faded in and out by the Hann function.
    fn of(mut samples: Vec<f32>) -> Self {
        /// The mean square of the Hann function.
        const HANN_POWER: f32 = 0.375;
        static FFT: OnceLock<Arc<dyn RealToComplex<f32>>> = OnceLock::new();

        for (index, sample) in samples.iter_mut().enumerate() {
            *sample *= (PI * index as f32 / WINDOW as f32).sin().powi(2);
        }
        let fft = FFT.get_or_init(|| RealFftPlanner::new().plan_fft_forward(WINDOW));
        let mut bins = fft.make_output_vec();
        // This fails only for buffers of the wrong length.
        let _ = fft.process(&mut samples, &mut bins);
        // By Parseval's theorem. The 2 stands for the negative frequencies.
        let scale = 2.0 / (HANN_POWER * (WINDOW * WINDOW) as f32);
        let powers = bins.iter().map(|bin| bin.norm_sqr() * scale).collect();
        Self { powers }
    }
}
