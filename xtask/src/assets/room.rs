//! A small reverb, which puts sampled and synthesised parts in the same place.

use std::collections::VecDeque;

use super::RATE;
use super::clip::{Clip, gain};

/// The lengths of the delay lines, in frames. They are primes, so that their echoes seldom coincide.
const DELAYS: [usize; 8] = [487, 691, 887, 1153, 1399, 1657, 1949, 2311];

/// The share of each new sample in a line's low-pass. Highs die first, as they do in air.
const BRIGHTNESS: f64 = 0.55;

/// Adds echoes at the linear gain `wet`, which fall by 60 dB in `ring` seconds. The clip grows no longer.
pub fn reverberate(clip: &mut Clip, wet: f64, ring: f64) {
    let mut lines = DELAYS.map(|length| VecDeque::from(vec![0.0; length]));
    let losses = DELAYS.map(|length| gain(-60.0 * length as f64 / f64::from(RATE) / ring));
    let mut echoes = [0.0; DELAYS.len()];
    for frame in &mut clip.0 {
        for ((echo, line), loss) in echoes.iter_mut().zip(&mut lines).zip(losses) {
            *echo += BRIGHTNESS * (line.pop_front().unwrap_or_default() * loss - *echo);
        }
        // A Householder reflection spreads each line into all the others and keeps their energy.
        let spread = echoes.iter().sum::<f64>() * 2.0 / DELAYS.len() as f64;
        let input = (frame[0] + frame[1]) / 2.0;
        for (index, (echo, line)) in echoes.iter().zip(&mut lines).enumerate() {
            line.push_back(input + echo - spread);
            let sign = if index % 4 < 2 { 1.0 } else { -1.0 };
            frame[index % 2] += sign * echo * wet / 2.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::clip::frames;
    use super::*;

    #[test]
    fn a_click_keeps_its_attack_and_has_died_away_after_the_ring() {
        let mut clip = Clip::silence(frames(1.0));
        clip.0[0] = [1.0; 2];
        reverberate(&mut clip, 1.0, 0.5);
        assert_eq!(clip.0[0], [1.0; 2]);
        assert!(clip.cut(1, frames(0.1)).peak() > 0.1);
        assert!(clip.cut(frames(0.5), frames(0.5)).peak() < 1e-4);
    }
}
