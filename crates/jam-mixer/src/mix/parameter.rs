//! The numbers by which a game steers its sound.

use jam_clock::Seconds;
use serde::{Deserialize, Serialize};

/// A number that a game sets, and that volumes, processors and sections follow. A manifest or a
/// `mix.toml` declares it as `[parameter.NAME]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(alias = "RTPC")]
pub struct Parameter {
    pub(crate) name: String,
    pub(crate) default: f32,
    pub(crate) glide: Seconds,
    pub(crate) points: Vec<f32>,
}

impl Parameter {
    /// How long a change takes, unless the file or the game says otherwise.
    pub(crate) const DEFAULT_GLIDE: Seconds = Seconds(0.05);

    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            default: 0.0,
            glide: Self::DEFAULT_GLIDE,
            points: Vec::new(),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value until it is first set.
    pub fn default_value(&self) -> f32 {
        self.default
    }

    /// The values at which a curve has a corner or a section begins, in rising order. Below the
    /// first and above the last nothing changes. It is empty if nothing follows the parameter.
    pub fn points(&self) -> &[f32] {
        &self.points
    }

    pub(crate) fn add_points(&mut self, points: impl IntoIterator<Item = f32>) {
        self.points.extend(points);
        self.points.sort_by(f32::total_cmp);
        self.points.dedup();
    }
}

/// Which section a parameter asks for, at each of its values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SectionRule {
    pub parameter: String,
    pub default: f32,
    /// Each section with the lowest value that asks for it, in rising order. The first section also
    /// takes all lower values.
    pub steps: Vec<(f32, String)>,
}

impl SectionRule {
    pub fn section_at(&self, value: f32) -> Option<&str> {
        let reached = self.steps.partition_point(|(from, _)| *from <= value);
        let (_, section) = self.steps.get(reached.saturating_sub(1))?;
        Some(section)
    }
}
