//! The low-pass, the high-pass and the EQ: one state-variable filter of 12 dB an octave.
//!
//! The filter is two integrators in a loop, made digital by the trapezoidal rule. Its response is
//! that of the usual biquad. But its state is the integrators' charge, which stays meaningful when
//! the cut-off moves. So a fast sweep makes no click, and cannot make it unstable.
//!
//! With `g = tan(π hz / rate)` and the damping `k = 1 / q`, each frame `x` does this:
//!
//! ```text
//! a     = 2 g / (1 + g (g + k))
//! band' = band - a (g + k) band + a (x - low)
//! low'  = low + a band + a g (x - low)
//! ```
//!
//! The band-pass and low-pass outputs are the means of the old and new states. Each kind of filter
//! is a weighted sum of those two and of the input.

use super::{Block, Processor, RATE, Slope, flush, gain_of_db};
use crate::Frame;
use crate::mix::Kind;
use crate::sound::CHANNELS;
use jam_clock::Seconds;
use std::array::from_fn;

/// The numbers of a filter's table.
#[derive(Clone, Copy, Default, PartialEq)]
struct Design {
    hz: f32,
    q: f32,
    gain_db: f32,
}

/// Four numbers that are worked on as one vector: the band-pass's for each channel, and then the
/// low-pass's.
type Lanes = [f32; 4];

fn lanes(band: f32, low: f32) -> Lanes {
    [band, band, low, low]
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Coefficients {
    /// What `band` and `x - low` are multiplied by, to be added to the state.
    of_band: Lanes,
    of_difference: Lanes,
    /// The weights of the output. Those of the states include the half that makes a mean.
    state_weights: Lanes,
    input_weight: f32,
}

impl Coefficients {
    fn new(kind: Kind, design: Design) -> Self {
        let mut g = libm::tanf(std::f32::consts::PI * design.hz / RATE);
        let mut k = 1.0 / design.q;
        // An EQ's gain is split evenly between its poles and its zeros.
        let root = || gain_of_db(design.gain_db / 2.0);
        let [input, band, low] = match kind {
            Kind::HighPass => [1.0, -k, -1.0],
            Kind::Bell => {
                let root = root();
                k /= root;
                [1.0, k * (root * root - 1.0), 0.0]
            }
            Kind::LowShelf => {
                let root = root();
                g /= root.sqrt();
                [1.0, k * (root - 1.0), root * root - 1.0]
            }
            Kind::HighShelf => {
                let root = root();
                g *= root.sqrt();
                [root * root, k * (1.0 - root) * root, 1.0 - root * root]
            }
            _ => [0.0, 0.0, 1.0],
        };
        let a = 2.0 * g / (1.0 + g * (g + k));
        Self {
            of_band: lanes(-a * (g + k), a),
            of_difference: lanes(a, a * g),
            state_weights: lanes(band / 2.0, low / 2.0),
            input_weight: input,
        }
    }

    /// The coefficients `share` of the way to `other`.
    #[inline]
    fn towards(&self, other: &Self, share: f32) -> Self {
        let between = |from, to| Slope { from, to }.at(share);
        let each = |from: Lanes, to: Lanes| from_fn(|lane| between(from[lane], to[lane]));
        Self {
            of_band: each(self.of_band, other.of_band),
            of_difference: each(self.of_difference, other.of_difference),
            state_weights: each(self.state_weights, other.state_weights),
            input_weight: between(self.input_weight, other.input_weight),
        }
    }

    /// Filters one frame, and moves `state` on.
    #[inline]
    fn apply(&self, state: &mut Lanes, input: Frame) -> Frame {
        let old = *state;
        *state = from_fn(|lane| {
            let channel = lane % CHANNELS;
            let difference = input[channel] - old[CHANNELS + channel];
            (old[lane] + self.of_band[lane] * old[channel]) + self.of_difference[lane] * difference
        });
        let means: Lanes = from_fn(|lane| self.state_weights[lane] * (old[lane] + state[lane]));
        let output: Lanes = from_fn(|lane| {
            self.input_weight * input[lane % CHANNELS] + (means[lane] + means[lane ^ CHANNELS])
        });
        [output[0], output[1]]
    }
}

pub(super) struct Filter {
    kind: Kind,
    state: Lanes,
    /// At the start and at the end of the step.
    from: Coefficients,
    to: Coefficients,
    /// What `to` was worked out from.
    design: Design,
}

impl Filter {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            state: Lanes::default(),
            from: Coefficients::default(),
            to: Coefficients::default(),
            design: Design::default(),
        }
    }

    fn open_step(&mut self, block: &Block) {
        let [hz, q] = block.values();
        let gain_db = block.values.get(2).copied().unwrap_or_default();
        self.redesign(hz.from, q.from, gain_db.from);
        self.from = self.to;
        self.redesign(hz.to, q.to, gain_db.to);

        self.state = self.state.map(flush);
    }

    fn redesign(&mut self, hz: f32, q: f32, gain_db: f32) {
        let design = Design { hz, q, gain_db };
        if design != self.design {
            self.design = design;
            self.to = Coefficients::new(self.kind, design);
        }
    }
}

impl Processor for Filter {
    fn process(&mut self, audio: &mut [Frame], block: &Block) {
        if block.opens_step {
            self.open_step(block);
        }
        // Local copies stay in registers.
        let Self {
            mut state,
            from,
            to,
            ..
        } = *self;
        if from == to {
            for frame in audio {
                *frame = to.apply(&mut state, *frame);
            }
        } else {
            for (&share, frame) in block.shares(audio.len()).iter().zip(audio) {
                *frame = from.towards(&to, share).apply(&mut state, *frame);
            }
        }
        self.state = state;
    }

    fn reset(&mut self) {
        self.state = Lanes::default();
    }

    /// One cycle of the lowest cut-off.
    fn memory(&self) -> Seconds {
        Seconds(0.1)
    }
}
