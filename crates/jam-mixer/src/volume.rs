//! The volumes that a player can set.

use serde::{Deserialize, Serialize};

/// One of the volumes that a player can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "Bus")]
pub enum Volume {
    /// Everything.
    Master,
    /// Songs.
    Music,
    /// Effects.
    Effects,
}
