//! Which layers sound, as a function of one number that the game supplies.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Swaps {
    pub from: u32,
    pub every: u32,
    pub among: Vec<usize>,
    pub max_layers: usize,
}

/// Brings a song's layers in and out as a game's progress rises and falls, by the thresholds in its manifest. Past
/// the last threshold it can keep the mix fresh with random swaps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrangement {
    /// The progress at which each layer enters; `None` for one that only a swap brings in.
    thresholds: Vec<Option<u32>>,
    swaps: Option<Swaps>,
    sounding: Vec<bool>,
    /// The highest progress whose swap has been made.
    swapped_to: u32,
}

impl Arrangement {
    /// A jump in progress makes at most this many swaps; more could not be told apart.
    const MAX_SWAPS: u32 = 1000;

    pub(crate) fn new(thresholds: Vec<Option<u32>>, swaps: Option<Swaps>) -> Self {
        Self {
            sounding: thresholds.iter().map(|&at| at == Some(0)).collect(),
            thresholds,
            swaps,
            swapped_to: 0,
        }
    }

    /// For each of the song's layers, whether it sounds.
    pub fn sounding(&self) -> &[bool] {
        &self.sounding
    }

    /// Moves to `progress`, and returns each layer that changes and whether it now sounds. A jump has the effect of
    /// every step on the way.
    pub fn advance(&mut self, progress: u32, rng: &mut impl Rng) -> Vec<(usize, bool)> {
        let before = self.sounding.clone();
        let swaps = self.swaps.as_ref().filter(|swaps| progress >= swaps.from);
        for (layer, threshold) in self.thresholds.iter().enumerate() {
            if !(self.swapped_to > 0 && swaps.is_some_and(|swaps| swaps.among.contains(&layer))) {
                self.sounding[layer] = threshold.is_some_and(|at| progress >= at);
            }
        }
        match swaps {
            Some(swaps) => {
                let done = self.swapped_to.max(swaps.from - 1) / swaps.every;
                for _ in 0..(progress / swaps.every)
                    .saturating_sub(done)
                    .min(Self::MAX_SWAPS)
                {
                    swap(&mut self.sounding, swaps, rng);
                    self.swapped_to = progress;
                }
            }
            None => self.swapped_to = 0,
        }
        self.sounding
            .iter()
            .copied()
            .enumerate()
            .filter(|&(layer, on)| on != before[layer])
            .collect()
    }
}

fn swap(sounding: &mut [bool], swaps: &Swaps, rng: &mut impl Rng) {
    let (playing, silent): (Vec<usize>, Vec<usize>) =
        swaps.among.iter().partition(|&&layer| sounding[layer]);
    // Drawn as `u32`, which is the same on every platform.
    let mut pick = |from: &[usize]| {
        (!from.is_empty()).then(|| from[rng.random_range(0..from.len() as u32) as usize])
    };
    let Some(entering) = pick(&silent) else {
        return;
    };
    sounding[entering] = true;
    if sounding.iter().filter(|&&on| on).count() > swaps.max_layers
        && let Some(leaving) = pick(&playing)
    {
        sounding[leaving] = false;
    }
}
