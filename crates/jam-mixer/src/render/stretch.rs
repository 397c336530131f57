//! Changing speed with the pitch held: a phase vocoder whose attacks are pinned.
//!
//! Output is overlap-added from windows on a fixed grid of game frames. Each window is cut from the song wherever
//! the tempo map says, so there is no stream to prime, to drift or to seek.
//!
//! - **Attacks.** Every window that holds a pin is cut as if the speed were 1 and the pin exactly on time. The
//!   stretching is left to the gaps, so an attack is neither smeared, doubled nor dropped.
//! - **Pitch.** Each spectral peak is turned so that it carries on from the window before, and the bins around it
//!   turn with it. Both ears turn alike, which keeps the stereo image.
//! - At a pin, the bins that the attack makes louder get their own phases back. Held notes ring on through it.

use super::track::Track;
use crate::Frame;
use jam_clock::Frames;
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use std::sync::Arc;

pub(super) const WINDOW: usize = 2048;
const HALF: i64 = WINDOW as i64 / 2;
const HOP: usize = WINDOW / 4;
const BINS: usize = WINDOW / 2 + 1;
const ONE: Complex32 = Complex32::new(1.0, 0.0);
/// A bin belongs to an attack if its power rises by this factor.
const RISE: f32 = 2.0;

type Spectrum = [Vec<Complex32>; 2];

/// Cuts windows from a track and transforms them.
struct Analyser {
    forward: Arc<dyn RealToComplex<f32>>,
    hann: Vec<f32>,
    frames: Vec<Frame>,
    samples: Vec<f32>,
    scratch: Vec<Complex32>,
}

impl Analyser {
    /// The window centred on song frame `centre`, with the layers' gains of game frame `now`.
    fn analyse(&mut self, track: &Track, centre: i64, now: i64, spectrum: &mut Spectrum) {
        track.read(&mut self.frames, centre - HALF, |_| now);
        for (ear, bins) in spectrum.iter_mut().enumerate() {
            let windowed = self
                .frames
                .iter()
                .zip(&self.hann)
                .map(|(frame, weight)| frame[ear] * weight);
            self.samples
                .iter_mut()
                .zip(windowed)
                .for_each(|(sample, value)| *sample = value);
            let _ = self
                .forward
                .process_with_scratch(&mut self.samples, bins, &mut self.scratch);
        }
    }
}

pub(super) struct Stretcher {
    analyser: Analyser,
    inverse: Arc<dyn ComplexToReal<f32>>,
    current: Spectrum,
    other: Spectrum,
    power: Vec<f32>,
    /// How far each bin is turned from its phase in the song.
    turn: Vec<Complex32>,
    /// The output from the start of hop `ready` on. That hop is complete.
    overlap: Vec<Frame>,
    ready: Option<i64>,
    /// The centre of the window before, and the pin that it held.
    previous: Option<(i64, Option<i64>)>,
}

fn power(spectrum: &Spectrum, bin: usize) -> f32 {
    spectrum[0][bin].norm_sqr() + spectrum[1][bin].norm_sqr()
}

impl Stretcher {
    pub fn new(planner: &mut RealFftPlanner<f32>) -> Self {
        let (forward, inverse) = (
            planner.plan_fft_forward(WINDOW),
            planner.plan_fft_inverse(WINDOW),
        );
        let spectrum = || [forward.make_output_vec(), forward.make_output_vec()];
        Self {
            current: spectrum(),
            other: spectrum(),
            analyser: Analyser {
                hann: (0..WINDOW)
                    .map(|n| {
                        (std::f32::consts::PI * n as f32 / WINDOW as f32)
                            .sin()
                            .powi(2)
                    })
                    .collect(),
                frames: vec![[0.0; 2]; WINDOW],
                samples: vec![0.0; WINDOW],
                scratch: vec![ONE; forward.get_scratch_len().max(inverse.get_scratch_len())],
                forward,
            },
            inverse,
            power: vec![0.0; BINS],
            turn: vec![ONE; BINS],
            overlap: vec![[0.0; 2]; WINDOW],
            ready: None,
            previous: None,
        }
    }

    /// Forgets the output so far, as a new song must.
    pub fn reset(&mut self) {
        self.ready = None;
    }

    /// Fills `out` with the track from game frame `first` on.
    pub fn render(&mut self, track: &Track, mut out: &mut [Frame], mut first: i64) {
        while !out.is_empty() {
            let (hop, offset) = (
                first.div_euclid(HOP as i64),
                first.rem_euclid(HOP as i64) as usize,
            );
            if self.ready != Some(hop) {
                if self.ready != Some(hop - 1) {
                    self.previous = None;
                    self.turn.fill(ONE);
                    (hop - 1..hop + 2)
                        .for_each(|window| self.add_window(track, window * HOP as i64));
                }
                self.add_window(track, (hop + 2) * HOP as i64);
                self.ready = Some(hop);
            }
            let (piece, rest) = out.split_at_mut(out.len().min(HOP - offset));
            piece.copy_from_slice(&self.overlap[offset..][..piece.len()]);
            first += piece.len() as i64;
            out = rest;
        }
    }

    /// Moves the output on by a hop, and adds the window centred on game frame `now`.
    fn add_window(&mut self, track: &Track, now: i64) {
        let (centre, pin) = source_of(track, now);
        self.analyser.analyse(track, centre, now, &mut self.current);
        if let Some((last_centre, last_pin)) = self.previous.replace((centre, pin)) {
            if centre != last_centre + HOP as i64 {
                self.analyser
                    .analyse(track, last_centre + HOP as i64, now, &mut self.other);
                self.carry_peaks_on();
            }
            if let Some(pin) = pin.filter(|_| pin != last_pin) {
                self.restore_attack(track, pin, now + pin - centre);
            }
        }

        self.overlap.copy_within(HOP.., 0);
        self.overlap[WINDOW - HOP..].fill([0.0; 2]);
        (self.turn[0], self.turn[BINS - 1]) = (ONE, ONE);
        let Analyser {
            hann,
            samples,
            scratch,
            ..
        } = &mut self.analyser;
        for (ear, bins) in self.current.iter_mut().enumerate() {
            bins.iter_mut()
                .zip(&self.turn)
                .for_each(|(bin, turn)| *bin *= turn);
            let _ = self.inverse.process_with_scratch(bins, samples, scratch);
            // Four overlapping squared Hann windows add up to 1.5.
            let scaled = samples
                .iter()
                .zip(&*hann)
                .map(|(sample, weight)| sample * weight / (1.5 * WINDOW as f32));
            self.overlap
                .iter_mut()
                .zip(scaled)
                .for_each(|(frame, sample)| frame[ear] += sample);
        }
    }

    /// Turns each peak of `current` to the phase that it has in `other`, the natural sequel of the window before.
    fn carry_peaks_on(&mut self) {
        self.power
            .iter_mut()
            .enumerate()
            .for_each(|(bin, level)| *level = power(&self.current, bin));
        let mut start = 0;
        while start < BINS {
            let climb = |from: usize, rising: bool| {
                (from..BINS - 1)
                    .find(|&bin| (self.power[bin + 1] > self.power[bin]) != rising)
                    .unwrap_or(BINS - 1)
            };
            let peak = climb(start, true);
            let end = climb(peak, false) + 1;
            let step: Complex32 = (0..2)
                .map(|ear| self.other[ear][peak] * self.current[ear][peak].conj())
                .sum();
            let turn = self.turn[peak] * step;
            let size = turn.norm_sqr();
            self.turn[start..end].fill(if size.is_normal() {
                turn / size.sqrt()
            } else {
                ONE
            });
            start = end;
        }
    }

    fn restore_attack(&mut self, track: &Track, pin: i64, due: i64) {
        let around = |spectrum: &Spectrum, bin: usize| {
            (bin - 1..=bin + 1)
                .map(|bin| power(spectrum, bin))
                .sum::<f32>()
        };
        self.analyser
            .analyse(track, pin - HALF, due, &mut self.other);
        (1..BINS - 1).for_each(|bin| self.power[bin] = around(&self.other, bin));
        self.analyser
            .analyse(track, pin + HALF / 4, due, &mut self.other);
        for bin in (1..BINS - 1).filter(|&bin| around(&self.other, bin) >= RISE * self.power[bin]) {
            self.turn[bin] = ONE;
        }
    }
}

/// The song frame to centre on game frame `now`, and the pin that decided it.
fn source_of(track: &Track, now: i64) -> (i64, Option<i64>) {
    let nominal = track
        .map
        .song_time_at(Frames(now).to_seconds())
        .to_frames()
        .0;
    let timed = |pin: i64| {
        (
            pin,
            track
                .map
                .time_of_song_time(Frames(pin).to_seconds())
                .to_frames()
                .0,
        )
    };
    let pins = track.song.pins_around(nominal).map(|pin| pin.map(timed));
    let Some((pin, due)) = pins
        .into_iter()
        .flatten()
        .min_by_key(|(_, due)| (now - due).abs())
    else {
        return (nominal, None);
    };
    if (now - due).abs() <= HALF {
        return (pin + now - due, Some(pin));
    }
    let centre = match pins {
        [Some((before, from)), Some((after, to))] => {
            before
                + HALF
                + (now - from - HALF) * (after - before - 2 * HALF) / (to - from - 2 * HALF)
        }
        _ if now < due => nominal.min(pin - HALF),
        _ => nominal.max(pin + HALF),
    };
    (centre, None)
}
