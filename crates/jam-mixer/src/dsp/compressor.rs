//! A feed-forward compressor with a soft knee. Both channels get the same gain.
//!
//! It works in *hops* of 32 frames. The peak of one hop gives the reduction that is wanted, in dB:
//!
//! ```text
//! over      = peak - threshold
//! reduction = (1 - 1 / ratio) × over      above the knee, 0 below it, and a parabola within it
//! ```
//!
//! That is held, and let go at the release time, so that it does not follow each cycle of a low
//! note. It is then smoothed at the attack time. The next hop moves to the new gain in a straight
//! line.

use super::{Block, Processor, RATE, STEP, Slope, flush, gain_of_db, sample_shares};
use crate::Frame;
use jam_clock::Seconds;

/// 0.67 ms.
const HOP: usize = STEP / 2;
/// The level of silence, which has no logarithm: -120 dB.
const FLOOR: f32 = 1e-6;

/// A time constant, and what it means for one hop.
#[derive(Default)]
struct Smoothing {
    milliseconds: f32,
    /// The share of the distance to the target that is left after a hop.
    left: f32,
}

impl Smoothing {
    fn approach(&mut self, value: f32, target: f32, milliseconds: f32) -> f32 {
        if milliseconds != self.milliseconds {
            self.milliseconds = milliseconds;
            self.left = libm::expf(-(HOP as f32) * 1000.0 / (RATE * milliseconds));
        }
        flush(target + (value - target) * self.left)
    }
}

#[derive(Default)]
pub(super) struct Compressor {
    attack: Smoothing,
    release: Smoothing,
    /// The number of the hop, if there has been one since the last reset.
    hop: Option<i64>,
    /// The largest sample of the hop so far.
    peak: f32,
    /// The reduction in dB, before and after the attack's smoothing.
    held_db: f32,
    reduction_db: f32,
    /// The gain during the hop.
    gain: Slope,
}

impl Compressor {
    /// Works out the gain of the next hop from the peak of the last. It ends `share` of the way
    /// through the step.
    fn open_hop(&mut self, block: &Block, share: f32) {
        let [threshold_db, ratio, knee_db, attack_ms, release_ms, gain_db] =
            std::array::from_fn(|index| block.values[index].at(share));
        let peak_db = 20.0 * libm::log10f(std::mem::take(&mut self.peak).max(FLOOR));
        let wanted_db = (1.0 - 1.0 / ratio) * soft_excess(peak_db - threshold_db, knee_db);

        let released_db = self.release.approach(self.held_db, wanted_db, release_ms);
        self.held_db = released_db.max(wanted_db);
        self.reduction_db = self
            .attack
            .approach(self.reduction_db, self.held_db, attack_ms);
        let to = gain_of_db(gain_db - self.reduction_db);
        let from = self.hop.map_or(to, |_| self.gain.to);
        self.gain = Slope { from, to };
    }
}

impl Processor for Compressor {
    fn process(&mut self, audio: &mut [Frame], block: &Block) {
        let mut done = 0;
        while done < audio.len() {
            let start = block.start + done as i64;
            let hop = start.div_euclid(HOP as i64);
            if self.hop != Some(hop) {
                self.open_hop(block, if hop % 2 == 0 { 0.5 } else { 1.0 });
                self.hop = Some(hop);
            }
            let offset = start.rem_euclid(HOP as i64);
            let piece = done..audio.len().min(done + HOP - offset as usize);
            done = piece.end;

            let heard = block.sidechain.unwrap_or(audio);
            self.peak = self.peak.max(crate::sound::peak(&heard[piece.clone()]));
            // A hop is half a step, so its shares are twice those of a step's first half.
            let shares = sample_shares(offset, piece.len());
            let gain = self.gain;
            for (sample, share) in audio[piece].as_flattened_mut().iter_mut().zip(shares) {
                *sample *= gain.at(2.0 * share);
            }
        }
    }

    fn reset(&mut self) {
        *self = Self::default();
    }

    /// Until the reduction has been let go.
    fn memory(&self) -> Seconds {
        const TIME_CONSTANTS: f32 = 7.0;
        let slowest_ms = self.release.milliseconds + self.attack.milliseconds;
        Seconds::from_millis(f64::from(TIME_CONSTANTS * slowest_ms))
    }
}

/// `max(over, 0)`, with its corner rounded by a parabola that is `knee` wide.
fn soft_excess(over: f32, knee: f32) -> f32 {
    if over.abs() >= knee / 2.0 {
        return over.max(0.0);
    }
    let into_knee = over + knee / 2.0;
    into_knee * into_knee / (2.0 * knee)
}
