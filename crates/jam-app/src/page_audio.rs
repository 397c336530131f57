//! Working out what is being heard, from what a browser says of its audio context.
//!
//! By the standard, `getOutputTimestamp()` tells just that. But only Chromium's does:
//!
//! | Browser | Its timestamp |
//! |---|---|
//! | Chromium | Is right. |
//! | Firefox | Takes the output latency from both of its times, and so tells what is being mixed. |
//! | WebKit | Tells what is being mixed. |
//! | Safari 15.1 to 17.4 | Has a context time that is too small by a large factor. |
//!
//! They are told apart by what they report, since any of them may be mended.

use jam_clock::Seconds;
use serde::Deserialize;

/// A timestamp is not believed if it is this much further from the mixing than the latencies explain.
const MAX_UNEXPLAINED: Seconds = Seconds(0.25);
/// How much of the way to a new reading the mean lead goes.
const SMOOTHING: f64 = 0.05;

/// The state of a running context. `contextState` in `audio.js` writes it as JSON.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct ContextState {
    pub timestamp: Timestamp,
    /// `currentTime`: the context time that is being mixed.
    pub mixing_time: Seconds,
    pub base_latency: Seconds,
    /// 0 in a browser that does not tell.
    pub output_latency: Seconds,
}

/// The sample at `context_time` is heard at `page_time`, which is in milliseconds.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Timestamp {
    pub page_time: f64,
    pub context_time: Seconds,
}

#[derive(Default)]
pub(crate) struct TimestampReader {
    /// How far the mixing has lately been ahead of what the timestamps say is heard.
    mean_lead: Option<Seconds>,
    latest_mixing_time: Seconds,
}

impl TimestampReader {
    /// What is heard when, by a `state` that was read at page time `now`. `None` if the audio has
    /// not moved on since the last call.
    pub fn read(&mut self, now: f64, state: ContextState) -> Option<Timestamp> {
        if state.mixing_time <= self.latest_mixing_time {
            return None;
        }
        self.latest_mixing_time = state.mixing_time;

        let latency = state.base_latency + state.output_latency;
        let age = Seconds::from_millis(now - state.timestamp.page_time);
        let lead = state.mixing_time - (state.timestamp.context_time + age);
        let is_credible = lead.abs() < latency + MAX_UNEXPLAINED;
        if !is_credible {
            return Some(Timestamp {
                page_time: now,
                context_time: state.mixing_time - latency,
            });
        }

        let mean_lead = self.mean_lead.get_or_insert(lead);
        *mean_lead += (lead - *mean_lead) * SMOOTHING;
        let mut timestamp = state.timestamp;
        let lacks_latency = *mean_lead < state.output_latency * 0.5;
        if lacks_latency {
            timestamp.context_time -= latency;
        }
        Some(timestamp)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BASE_LATENCY: f64 = 0.005;
    const OUTPUT_LATENCY: f64 = 0.08;

    /// The worst error in ms over ten seconds. The context starts at page time 0. `browser` makes a
    /// timestamp's page time and context time from the seconds that have been mixed.
    fn worst_error(browser: impl Fn(f64) -> (f64, f64)) -> f64 {
        let mut reader = TimestampReader::default();
        let mut worst: f64 = 0.0;
        for step in 40..1000 {
            let mixed = f64::from(step) * 0.01;
            let (page_seconds, context_time) = browser(mixed);
            let state = ContextState {
                timestamp: Timestamp {
                    page_time: page_seconds * 1e3,
                    context_time: Seconds(context_time),
                },
                mixing_time: Seconds(mixed),
                base_latency: Seconds(BASE_LATENCY),
                output_latency: Seconds(OUTPUT_LATENCY),
            };
            let heard = reader.read(mixed * 1e3, state).unwrap();
            assert!(reader.read(mixed * 1e3 + 4.0, state).is_none());

            let truth = heard.page_time / 1e3 - BASE_LATENCY - OUTPUT_LATENCY;
            worst = worst.max((heard.context_time.0 - truth).abs() * 1e3);
        }
        worst
    }

    #[test]
    fn every_browsers_timestamps_lead_to_what_is_heard() {
        let chromium = worst_error(|mixed| (mixed, mixed - BASE_LATENCY - OUTPUT_LATENCY));
        let firefox = worst_error(|mixed| (mixed - OUTPUT_LATENCY, mixed - OUTPUT_LATENCY));
        let webkit = worst_error(|mixed| (mixed, mixed));
        let old_safari = worst_error(|mixed| (mixed, mixed / 48_000.0));

        for error in [chromium, firefox, webkit, old_safari] {
            assert!(error < 1e-6, "{error} ms");
        }
    }
}
