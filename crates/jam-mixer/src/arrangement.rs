//! Which layers play, as a function of one number that the game supplies: its *progress*.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// A manifest's `[swaps]` table. A swap brings a random layer in, and may take another one out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Swaps {
    /// The lowest progress at which a swap can happen. At least 1.
    pub from: u32,
    /// A swap happens at each multiple of this progress. At least 1.
    pub every: u32,
    /// The indices of the layers that take part.
    pub among: Vec<usize>,
    /// A swap takes a layer out if the whole song would have more than this many playing.
    pub max_layers: usize,
}

impl Swaps {
    /// Makes one swap in `sounding`, which says for each layer whether it plays.
    fn swap(&self, sounding: &mut [bool], rng: &mut impl Rng) {
        let (playing, silent): (Vec<usize>, Vec<usize>) =
            self.among.iter().partition(|&&layer| sounding[layer]);
        if silent.is_empty() {
            return;
        }
        sounding[pick(&silent, rng)] = true;

        let count = sounding.iter().filter(|&&is_on| is_on).count();
        if count > self.max_layers && !playing.is_empty() {
            sounding[pick(&playing, rng)] = false;
        }
    }
}

/// One of `layers` at random. There must be at least one.
fn pick(layers: &[usize], rng: &mut impl Rng) -> usize {
    // Drawn as `u32`, which has the same size on every platform.
    let index = rng.random_range(0..layers.len() as u32);
    layers[index as usize]
}

/// Brings a song's layers in and out as a game's progress rises and falls, by the thresholds in its
/// manifest. Past the last threshold it can keep the mix fresh with random swaps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    try_from = "crate::stored::Arrangement",
    into = "crate::stored::Arrangement"
)]
pub struct Arrangement {
    /// The progress at which each layer enters; `None` for one that only a swap brings in.
    pub(crate) thresholds: Vec<Option<u32>>,
    pub(crate) swaps: Option<Swaps>,
    /// For each layer, whether it plays.
    pub(crate) sounding: Vec<bool>,
    /// The progress at the latest swap, or 0 if no swap is in effect.
    pub(crate) swapped_to: u32,
}

impl Arrangement {
    /// A jump in progress makes at most this many swaps. More would be no more random.
    const MAX_SWAPS: u32 = 1000;

    /// An arrangement at progress 0.
    pub(crate) fn new(thresholds: Vec<Option<u32>>, swaps: Option<Swaps>) -> Self {
        Self {
            sounding: thresholds.iter().map(|&at| at == Some(0)).collect(),
            thresholds,
            swaps,
            swapped_to: 0,
        }
    }

    /// For each of the song's layers, whether it plays.
    pub fn sounding(&self) -> &[bool] {
        &self.sounding
    }

    /// Moves to `progress`. Returns the index of each layer that changes, and whether it now plays.
    /// A jump has the effect of every step on the way.
    pub fn advance(&mut self, progress: u32, rng: &mut impl Rng) -> Vec<(usize, bool)> {
        let before = self.sounding.clone();

        let swaps_apply = matches!(&self.swaps, Some(swaps) if progress >= swaps.from);
        if swaps_apply {
            self.apply_thresholds(progress);
            self.make_due_swaps(progress, rng);
        } else {
            // Falling back to before the swaps undoes them all.
            self.swapped_to = 0;
            self.apply_thresholds(progress);
        }

        let mut changes = Vec::new();
        for (layer, &is_on) in self.sounding.iter().enumerate() {
            if is_on != before[layer] {
                changes.push((layer, is_on));
            }
        }
        changes
    }

    fn apply_thresholds(&mut self, progress: u32) {
        for (layer, threshold) in self.thresholds.iter().enumerate() {
            if !self.is_left_to_swaps(layer) {
                self.sounding[layer] = threshold.is_some_and(|at| progress >= at);
            }
        }
    }

    /// After the first swap, the layers that take part no longer follow their thresholds.
    fn is_left_to_swaps(&self, layer: usize) -> bool {
        match &self.swaps {
            Some(swaps) => self.swapped_to > 0 && swaps.among.contains(&layer),
            None => false,
        }
    }

    /// Makes one swap for each multiple of `every` that `progress` has newly reached.
    fn make_due_swaps(&mut self, progress: u32, rng: &mut impl Rng) {
        let Some(swaps) = &self.swaps else {
            return;
        };
        // The multiples below `from` count as done.
        let done = self.swapped_to.max(swaps.from - 1) / swaps.every;
        let reached = progress / swaps.every;
        let due = reached.saturating_sub(done).min(Self::MAX_SWAPS);
        for _ in 0..due {
            swaps.swap(&mut self.sounding, rng);
        }
        if due > 0 {
            self.swapped_to = progress;
        }
    }
}
