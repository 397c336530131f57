//! Faults that cannot be had to order, injected for the window tests. Release builds have none.
//!
//! `JAM_FAULTS="1.5 lost-surface, 3 lost-device"` names each by the game time at which it strikes.

use jam_clock::Seconds;

pub(super) struct Faults(Vec<(f64, String)>);

impl Faults {
    pub fn from_environment() -> Self {
        let list = std::env::var("JAM_FAULTS")
            .ok()
            .filter(|_| cfg!(debug_assertions))
            .unwrap_or_default();
        let parse = |entry: &str| {
            entry
                .trim()
                .split_once(' ')
                .and_then(|(time, name)| Some((time.parse().ok()?, name.to_owned())))
        };
        Self(list.split(',').filter_map(parse).collect())
    }

    /// Whether the fault of this name strikes now. Each does so once.
    pub fn strikes(&mut self, name: &str, time: Seconds) -> bool {
        self.0
            .extract_if(.., |fault| fault.0 <= time.0 && fault.1 == name)
            .next()
            .is_some()
    }
}
