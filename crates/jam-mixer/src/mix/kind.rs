//! The kinds of processor that a file can name, and the numbers that each takes.

use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    LowPass,
    HighPass,
    Bell,
    LowShelf,
    HighShelf,
    Reverb,
    Echo,
    Compressor,
    Drive,
}

/// One number of a processor, or a volume.
pub(crate) struct Knob {
    pub key: &'static str,
    /// `None` if the key must be given.
    pub default: Option<f32>,
    pub range: RangeInclusive<f32>,
}

impl Knob {
    pub const VOLUME: Self = Self::optional("volume", 1.0, 0.0..=16.0);

    const fn optional(key: &'static str, default: f32, range: RangeInclusive<f32>) -> Self {
        Self {
            key,
            default: Some(default),
            range,
        }
    }

    const fn required(key: &'static str, range: RangeInclusive<f32>) -> Self {
        Self {
            key,
            default: None,
            range,
        }
    }

    pub fn is_frequency(&self) -> bool {
        self.key == HZ.key
    }
}

const HZ: Knob = Knob::required("hz", 10.0..=22_000.0);
const Q: Knob = Knob::optional("q", FRAC_1_SQRT_2, 0.1..=20.0);
const DRY: Knob = Knob::optional("dry", 1.0, 0.0..=4.0);

const PASS: &[Knob] = &[HZ, Q];
const EQ: &[Knob] = &[HZ, Q, Knob::required("gain_db", -36.0..=24.0)];
const REVERB: &[Knob] = &[
    Knob::optional("seconds", 1.5, 0.2..=30.0),
    Knob::optional("damping", 0.5, 0.0..=1.0),
    Knob::optional("wet", 0.3, 0.0..=4.0),
    DRY,
];
const ECHO: &[Knob] = &[
    Knob::required("beats", 0.03125..=16.0),
    Knob::optional("feedback", 0.3, 0.0..=0.98),
    Knob::optional("wet", 0.5, 0.0..=4.0),
    DRY,
];
const COMPRESSOR: &[Knob] = &[
    Knob::optional("threshold_db", -18.0, -80.0..=0.0),
    Knob::optional("ratio", 4.0, 1.0..=100.0),
    Knob::optional("knee_db", 6.0, 0.0..=24.0),
    Knob::optional("attack_ms", 10.0, 0.0..=1000.0),
    Knob::optional("release_ms", 150.0, 5.0..=5000.0),
    Knob::optional("gain_db", 0.0, -24.0..=24.0),
];
const DRIVE: &[Knob] = &[
    Knob::optional("gain_db", 18.0, 0.0..=60.0),
    Knob::optional("wet", 1.0, 0.0..=1.0),
];

impl Kind {
    /// What `kind` can be.
    pub const NAMED: [(&str, Self); 7] = [
        ("lowpass", Self::LowPass),
        ("highpass", Self::HighPass),
        ("eq", Self::Bell),
        ("reverb", Self::Reverb),
        ("echo", Self::Echo),
        ("compressor", Self::Compressor),
        ("drive", Self::Drive),
    ];
    /// What an EQ's `shape` can be.
    pub const SHAPES: [(&str, Self); 3] = [
        ("bell", Self::Bell),
        ("low_shelf", Self::LowShelf),
        ("high_shelf", Self::HighShelf),
    ];

    /// Its numbers, in the order in which the processor reads them.
    pub fn knobs(self) -> &'static [Knob] {
        match self {
            Self::LowPass | Self::HighPass => PASS,
            Self::Bell | Self::LowShelf | Self::HighShelf => EQ,
            Self::Reverb => REVERB,
            Self::Echo => ECHO,
            Self::Compressor => COMPRESSOR,
            Self::Drive => DRIVE,
        }
    }
}
