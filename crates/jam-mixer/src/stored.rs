//! How a song's plan is stored in a recording: format 1.
//!
//! Players keep these files, so **no name or meaning here may change**. A new field needs a default
//! that makes older files play as they did.

use crate::song_chart::SongChart;
use jam_clock::{Beats, TempoMap};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct SongPlan {
    /// jam-clock has the stored form of a map.
    map: TempoMap,
    layers: Vec<String>,
    arrangement: crate::Arrangement,
    /// In beats.
    fade: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    section_rules: Vec<SectionRule>,
    #[serde(default, skip_serializing_if = "SongChart::is_empty")]
    chart: SongChart,
}

#[derive(Serialize, Deserialize)]
struct SectionRule {
    parameter: String,
    default: f32,
    /// Each is stored as `[lowest value, section]`.
    steps: Vec<(f32, String)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Arrangement {
    thresholds: Vec<Option<u32>>,
    swaps: Option<Swaps>,
    sounding: Vec<bool>,
    swapped_to: u32,
}

#[derive(Serialize, Deserialize)]
struct Swaps {
    from: u32,
    every: u32,
    among: Vec<usize>,
    max_layers: usize,
}

impl From<crate::SongPlan> for SongPlan {
    fn from(plan: crate::SongPlan) -> Self {
        let store = |rule: crate::mix::SectionRule| SectionRule {
            parameter: rule.parameter,
            default: rule.default,
            steps: rule.steps,
        };
        Self {
            map: plan.map,
            layers: plan.layers,
            arrangement: plan.arrangement,
            fade: plan.fade.0,
            section_rules: plan.section_rules.into_iter().map(store).collect(),
            chart: plan.chart,
        }
    }
}

impl TryFrom<SongPlan> for crate::SongPlan {
    type Error = &'static str;

    fn try_from(stored: SongPlan) -> Result<Self, Self::Error> {
        if stored.layers.len() != stored.arrangement.sounding().len() {
            return Err("a song's arrangement does not fit its layers");
        }
        let restore = |rule: SectionRule| crate::mix::SectionRule {
            parameter: rule.parameter,
            default: rule.default,
            steps: rule.steps,
        };
        Ok(Self {
            section_rules: stored.section_rules.into_iter().map(restore).collect(),
            map: stored.map,
            layers: stored.layers,
            arrangement: stored.arrangement,
            fade: Beats(stored.fade),
            chart: stored.chart,
        })
    }
}

impl From<crate::Arrangement> for Arrangement {
    fn from(arrangement: crate::Arrangement) -> Self {
        Self {
            thresholds: arrangement.thresholds,
            swaps: arrangement.swaps.map(|swaps| Swaps {
                from: swaps.from,
                every: swaps.every,
                among: swaps.among,
                max_layers: swaps.max_layers,
            }),
            sounding: arrangement.sounding,
            swapped_to: arrangement.swapped_to,
        }
    }
}

impl TryFrom<Arrangement> for crate::Arrangement {
    type Error = &'static str;

    fn try_from(stored: Arrangement) -> Result<Self, Self::Error> {
        let layers = stored.thresholds.len();
        let swaps_fit = stored.swaps.as_ref().is_none_or(|swaps| {
            swaps.from > 0 && swaps.every > 0 && swaps.among.iter().all(|&layer| layer < layers)
        });
        if !swaps_fit || stored.sounding.len() != layers {
            return Err("a song's arrangement makes no sense");
        }
        Ok(Self {
            thresholds: stored.thresholds,
            swaps: stored.swaps.map(|swaps| crate::arrangement::Swaps {
                from: swaps.from,
                every: swaps.every,
                among: swaps.among,
                max_layers: swaps.max_layers,
            }),
            sounding: stored.sounding,
            swapped_to: stored.swapped_to,
        })
    }
}
