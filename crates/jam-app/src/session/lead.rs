//! Telling the rules how far the mixer runs ahead of them. See [`Input::lead`].

use super::Session;
use jam_clock::Seconds;
use jam_sim::Input;

/// The lead is rounded up to a multiple of this, so that jitter does not fill the recording.
const STEP: Seconds = Seconds(0.02);
/// How long the lead must have been lower before the rules are told so.
const HOLD: Seconds = Seconds(5.0);
/// The most that is allowed for the rules being behind. More than that is a stall, and no reason to
/// put off the requests that follow it.
const MAX_LAG: Seconds = Seconds(0.05);

/// Follows the peaks of a lead that jitters: it rises at once, and falls only after a while.
#[derive(Default)]
pub(super) struct LeadMeter {
    /// What the rules were told last.
    told: Seconds,
    /// The highest lead since `since`.
    peak: Seconds,
    since: Seconds,
}

impl LeadMeter {
    /// Takes the lead at stream time `now`. Returns what to tell the rules, if that has changed.
    fn measure(&mut self, now: Seconds, lead: Seconds) -> Option<Seconds> {
        let lead = STEP * (lead.0 / STEP.0).ceil();
        self.peak = self.peak.max(lead);
        if self.peak <= self.told && now < self.since + HOLD {
            return None;
        }
        let is_news = self.peak != self.told;
        *self = Self {
            told: self.peak,
            peak: lead,
            since: now,
        };
        is_news.then_some(self.told)
    }
}

impl Session {
    /// Gives the next tick the lead, if it has changed. `lag` is how far that tick is behind.
    ///
    /// Only a person's game gets it. A replay has its own, and the bot plays the same game on every
    /// machine.
    pub(super) fn tell_lead(&mut self, lag: Seconds) {
        if !self.is_played() {
            return;
        }
        let now = self.shell.now;
        let lead = (self.shell.audio.soonest() - now) * self.transport.speed + lag.min(MAX_LAG);
        if let Some(lead) = self.lead_meter.measure(now, lead) {
            let next_tick = self.game.context().time();
            self.game.send(next_tick, Input::lead(lead));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lead_rises_at_once_and_falls_when_it_has_stayed_low() {
        let mut meter = LeadMeter::default();
        let mut told = Vec::new();
        for step in 0..2000 {
            let now = Seconds(f64::from(step) / 100.0);
            let jitter = f64::from(step % 3) * 0.01;
            let device = if (500..600).contains(&step) {
                0.645
            } else {
                0.045
            };
            if let Some(lead) = meter.measure(now, Seconds(device + jitter)) {
                told.push((step, lead.to_millis().round()));
            }
        }

        assert_eq!(told, [(0, 60.0), (2, 80.0), (500, 680.0), (1500, 80.0)]);
    }
}
