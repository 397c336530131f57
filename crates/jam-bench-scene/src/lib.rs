//! One scene in three mixers: 64 looping stereo voices, 16 on each of four buses. The buses have a
//! swept low-pass, a reverb, an echo and a compressor.
//!
//! It is a crate of its own so that it builds as plain wasm too, with no window and no device.

mod in_firewheel;
mod in_kira;
mod ours;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use in_kira::NoDevice;

use jam_mixer::Frame;

const RATE: u32 = 48_000;
const VOICES: usize = 64;
const BUSES: usize = 4;
/// The gain of each voice.
const VOLUME: f32 = 0.05;
/// The low-pass sweeps from one of these to the other, and back.
const SWEEP_HZ: [f32; 2] = [8000.0, 400.0];
/// How long one sweep takes: about a quarter of a second, and a whole number of blocks.
const SWEEP_FRAMES: usize = 12_288;
const SWEEP_SECONDS: f64 = SWEEP_FRAMES as f64 / RATE as f64;

/// The mixers, in the order of their numbers.
pub const MIXERS: [&str; 3] = ["jam-engine", "kira", "Firewheel"];

/// What the scene needs of a mixer.
trait Desk {
    /// Starts the low-pass's sweep to one end, by its index in [`SWEEP_HZ`].
    fn sweep_to(&mut self, end: usize);

    fn fill(&mut self, block: &mut [Frame]);
}

/// The scene, playing in one mixer.
pub struct Scene {
    desk: Box<dyn Desk>,
    block: Vec<Frame>,
    position: usize,
}

impl Scene {
    /// Sets the scene up in one of [`MIXERS`], by its index.
    pub fn new(mixer: usize, block_length: usize) -> Self {
        let sounds = (0..VOICES).map(sound);
        Self {
            desk: match mixer {
                0 => Box::new(ours::Ours::new(sounds)),
                1 => Box::new(in_kira::Kira::new(sounds)),
                _ => Box::new(in_firewheel::Firewheel::new(sounds, block_length)),
            },
            block: vec![[0.0; 2]; block_length],
            position: 0,
        }
    }

    /// Does what the game's thread has to before the next block.
    pub fn steer(&mut self) {
        if self.position.is_multiple_of(SWEEP_FRAMES) {
            self.desk.sweep_to((self.position / SWEEP_FRAMES + 1) % 2);
        }
    }

    /// Does the audio thread's work for the next block.
    pub fn render(&mut self) {
        self.desk.fill(&mut self.block);
        self.position += self.block.len();
    }

    /// The sum of the last block's samples as bits, which differs if any sample does.
    pub fn checksum(&self) -> u32 {
        let bits = self
            .block
            .as_flattened()
            .iter()
            .map(|sample| sample.to_bits());
        bits.fold(0, u32::wrapping_add)
    }

    /// The RMS level of the last block. If that is 0, mixing it was too cheap.
    pub fn level(&self) -> f32 {
        let samples = self.block.as_flattened();
        let energy: f32 = samples.iter().map(|sample| sample * sample).sum();
        (energy / samples.len() as f32).sqrt()
    }
}

/// Half a second of a sawtooth wave, or a little more. Each voice has its own, 13 MB in all.
fn sound(voice: usize) -> Vec<Frame> {
    let period = 100 + 7 * voice;
    let length = (RATE as usize / 2).next_multiple_of(period);
    let sample = |index: usize| (index % period) as f32 / period as f32 - 0.5;
    (0..length)
        .map(|at| [sample(at), sample(at + 31)])
        .collect()
}
