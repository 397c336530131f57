//! What a run has earned, and the score that this makes.

/// The totals of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Harvest {
    /// How many pools have been drunk.
    pub water: u32,
    /// How many of those drinks made a new tip.
    pub splits: u32,
    /// The greatest depth that any tip has reached.
    pub depth: f32,
    /// The length of all the roots together.
    pub length: f32,
    /// Whether a tip has reached the water table.
    pub has_won: bool,
}

impl Harvest {
    /// The score: the tree's height in metres, rounded to a tenth.
    ///
    /// Each further drink, and each further length of root, adds less than the one before.
    pub fn height(self) -> f64 {
        let for_water = 0.75 * jam_engine::libm::pow(self.water.into(), 0.7);
        let for_depth = 0.016 * f64::from(self.depth);
        let for_length = 0.04 * f64::from(self.length).sqrt();
        let for_winning = if self.has_won { 5.0 } else { 0.0 };
        let metres = for_water + for_depth + for_length + for_winning;
        (metres * 10.0).round() / 10.0
    }
}
