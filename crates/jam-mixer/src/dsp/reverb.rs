//! A reverb: a feedback delay network of eight lines.
//!
//! ```text
//! input ── all-passes ──(+)── delay lines ── damping and decay ──┬── output
//!                        └──────────── Hadamard matrix ──────────┘
//! ```
//!
//! - The all-passes smear each click into a short burst, so the first reflections are dense.
//! - The matrix spreads each line into all the others, and loses no energy.
//! - So the decay comes only from each line's gain, which takes away 60 dB in the decay time.
//! - The damping is a low-pass of three taps, so high notes die sooner, as they do in a room.
//!
//! Every delay is longer than a step, and no filter is recursive. So within a step no frame depends
//! on another, and each loop is vectorised along time.

use super::delay_line::{DelayLine, HISTORY};
use super::{Block, Processor, RATE, STEP, Slope, TINY, gain_of_db};
use crate::Frame;
use crate::sound::CHANNELS;
use jam_clock::Seconds;

const LINES: usize = 8;
/// In frames: from 27 to 78 ms. They are primes, so that their resonances do not coincide.
const DELAYS: [usize; LINES] = [1297, 1543, 1801, 2099, 2447, 2833, 3259, 3739];
/// The delays of each channel's all-passes, in frames.
const ALL_PASS_DELAYS: [[usize; 3]; CHANNELS] = [[113, 293, 587], [139, 257, 631]];
const ALL_PASS_GAIN: f32 = 0.6;
/// `1 / √8`, which makes the Hadamard matrix keep the energy as it is.
const MATRIX_SCALE: f32 = 0.353_553_38;
/// The weight of the two outer taps at which the damping removes the highest frequency altogether.
const FULL_DAMPING: f32 = 0.25;

/// One step of one channel.
type Samples = [f32; STEP];

/// The gains that give a decay time.
#[derive(Clone, Copy, Default)]
struct Decay {
    seconds: f32,
    /// With the matrix's scale.
    line_gains: [f32; LINES],
    /// Makes the reverb of a steady sound about as loud as that sound, at any decay time.
    input_gain: f32,
}

impl Decay {
    fn new(seconds: f32) -> Self {
        let gains = DELAYS.map(|delay| gain_of_db(-60.0 * delay as f32 / (RATE * seconds)));
        // Each round keeps this share of the energy, so all rounds add up to `kept / (1 - kept)`.
        let kept = gains.iter().map(|gain| gain * gain).sum::<f32>() / LINES as f32;
        Self {
            seconds,
            line_gains: gains.map(|gain| gain * MATRIX_SCALE),
            input_gain: ((1.0 - kept) / kept).sqrt(),
        }
    }
}

pub(super) struct Reverb {
    all_passes: [[DelayLine; 3]; CHANNELS],
    lines: [DelayLine; LINES],
    /// At the start and at the end of the step.
    from: Decay,
    to: Decay,
    /// Working memory: what enters the network, and what has left each line.
    inputs: [Samples; CHANNELS],
    outputs: [Samples; LINES],
}

impl Reverb {
    pub fn new() -> Self {
        Self {
            all_passes: ALL_PASS_DELAYS.map(|delays| delays.map(DelayLine::new)),
            lines: DELAYS.map(DelayLine::new),
            from: Decay::default(),
            to: Decay::default(),
            inputs: [[0.0; STEP]; CHANNELS],
            outputs: [[0.0; STEP]; LINES],
        }
    }

    fn open_step(&mut self, seconds: Slope) {
        if self.to.seconds != seconds.from {
            self.to = Decay::new(seconds.from);
        }
        self.from = self.to;
        if self.to.seconds != seconds.to {
            self.to = Decay::new(seconds.to);
        }
    }

    /// Fills `self.inputs` with `audio`, smeared.
    fn diffuse(&mut self, audio: &[Frame], shares: &[f32]) {
        let gain = Slope {
            from: self.from.input_gain,
            to: self.to.input_gain,
        };
        let [left, right] = &mut self.inputs;
        let inputs = left.iter_mut().zip(right);
        for ((left, right), (frame, &share)) in inputs.zip(audio.iter().zip(shares)) {
            // The tiny offset keeps all that follows clear of denormal numbers.
            *left = frame[0] * gain.at(share) + TINY;
            *right = frame[1] * gain.at(share) + TINY;
        }
        for (samples, all_passes) in self.inputs.iter_mut().zip(&mut self.all_passes) {
            for line in all_passes {
                all_pass(line, &mut samples[..audio.len()]);
            }
        }
    }
}

impl Processor for Reverb {
    fn process(&mut self, audio: &mut [Frame], block: &Block) {
        let [seconds, damping, wet, dry] = block.values();
        if block.opens_step {
            self.open_step(seconds);
        }
        let length = audio.len().min(STEP);
        let shares = block.shares(length);
        self.diffuse(audio, shares);

        for (line, delay) in self.lines.iter().enumerate() {
            let gain = Slope {
                from: self.from.line_gains[line],
                to: self.to.line_gains[line],
            };
            // A short line is passed more often, so it damps less each time.
            let share_of_longest = DELAYS[line] as f32 / DELAYS[LINES - 1] as f32;
            let outer_weight = FULL_DAMPING * damping.to * share_of_longest;
            let out = &mut self.outputs[line][..length];
            damp(delay.leaving(length), out, outer_weight, gain, shares);
        }

        hadamard(&mut self.outputs, length);
        for (line, delay) in self.lines.iter_mut().enumerate() {
            let terms = self.outputs[line].iter().zip(&self.inputs[line % CHANNELS]);
            for (entering, (feedback, input)) in
                delay.advance(length).entering.iter_mut().zip(terms)
            {
                *entering = feedback + input;
            }
        }

        // Two rows of the matrix are two sums of all lines that have nothing in common.
        let wets = self.outputs[3].iter().zip(&self.outputs[6]);
        for ((frame, (left, right)), &share) in audio.iter_mut().zip(wets).zip(shares) {
            frame[0] = frame[0] * dry.at(share) + left * wet.at(share);
            frame[1] = frame[1] * dry.at(share) + right * wet.at(share);
        }
    }

    fn reset(&mut self) {
        let all_passes = self.all_passes.as_flattened_mut();
        for line in self.lines.iter_mut().chain(all_passes) {
            line.clear();
        }
    }

    /// More than the longest way from the input to the output.
    fn memory(&self) -> Seconds {
        Seconds(0.15)
    }
}

/// A Schroeder all-pass, which delays each frequency by another time and changes no loudness.
fn all_pass(line: &mut DelayLine, samples: &mut [f32]) {
    let ends = line.advance(samples.len());
    let delayed = &ends.leaving[HISTORY..];
    for ((sample, entering), delayed) in samples.iter_mut().zip(ends.entering).zip(delayed) {
        *entering = *sample + ALL_PASS_GAIN * delayed;
        *sample = delayed - ALL_PASS_GAIN * *entering;
    }
}

/// Filters what leaves a line with the weights `[w, 1 - 2 w, w]`, and applies its gain.
fn damp(leaving: &[f32], out: &mut [f32], outer_weight: f32, gain: Slope, shares: &[f32]) {
    let inner_weight = 1.0 - 2.0 * outer_weight;
    let taps = leaving.iter().zip(&leaving[1..]).zip(&leaving[2..]);
    if gain.from == gain.to {
        let outer = outer_weight * gain.to;
        let inner = inner_weight * gain.to;
        for (out, ((before, middle), after)) in out.iter_mut().zip(taps) {
            *out = (before + after) * outer + middle * inner;
        }
        return;
    }
    for ((out, ((before, middle), after)), &share) in out.iter_mut().zip(taps).zip(shares) {
        *out = ((before + after) * outer_weight + middle * inner_weight) * gain.at(share);
    }
}

/// The fast Walsh-Hadamard transform across the lines: three rounds of sums and differences.
fn hadamard(lines: &mut [Samples; LINES], length: usize) {
    for frame in 0..length.min(STEP) {
        let mut column: [f32; LINES] = std::array::from_fn(|line| lines[line][frame]);
        for distance in [1, 2, 4] {
            column = std::array::from_fn(|line| {
                let partner = column[line ^ distance];
                if line & distance == 0 {
                    column[line] + partner
                } else {
                    partner - column[line]
                }
            });
        }
        for (samples, value) in lines.iter_mut().zip(column) {
            samples[frame] = value;
        }
    }
}
