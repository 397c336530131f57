//! `--verify`: running the rules twice, and finding the first tick in which they differ.
//!
//! The first launch notes a fingerprint of each tick. At its end a second process plays the
//! recording and compares. So what differs only from one process to the next shows too.

#[cfg(not(target_arch = "wasm32"))]
use super::playback::{Errand, Handover};
use super::stage::difference_at;
use super::{AnyGame, Session};
use crate::Outcome;
use jam_sim::Recording;

#[derive(Default)]
pub(super) struct Verifier {
    /// One for each tick, from the first that is recorded.
    fingerprints: Vec<u64>,
    /// Whether those are the first launch's, and this is the second.
    is_second: bool,
    /// The game again, as the recording of its latest run would begin it.
    run_twin: Option<Box<dyn AnyGame>>,
    first_tick: Option<u64>,
}

impl Verifier {
    pub fn expecting(fingerprints: Vec<u64>) -> Self {
        Self {
            fingerprints,
            is_second: true,
            ..Self::default()
        }
    }
}

impl Session {
    /// Notes or compares the tick that has just run.
    pub(super) fn verify_tick(&mut self) -> Outcome {
        let is_watching = self.is_watching();
        let Some(verifier) = self.verifier.as_mut().filter(|_| !is_watching) else {
            return Ok(());
        };
        let ticks = self.game.ticks();
        let index = ticks.saturating_sub(*verifier.first_tick.get_or_insert(ticks)) as usize;
        let fingerprint = self.game.fingerprint();
        if !verifier.is_second {
            // A rehearsal may have gone back.
            verifier.fingerprints.truncate(index);
            verifier.fingerprints.push(fingerprint);
            return Ok(());
        }
        if (verifier.fingerprints.get(index)).is_some_and(|&first| first != fingerprint) {
            return Err(difference_at(ticks, false));
        }
        match &mut verifier.run_twin {
            Some(twin) => twin.follow(&*self.game),
            None => Ok(()),
        }
    }

    /// In the second launch, also plays the run that has just begun from its own recording.
    pub(super) fn verify_run_start(&mut self) -> Outcome {
        if let Some(verifier) = self.verifier.as_mut().filter(|verifier| verifier.is_second)
            && let Some(start) = &self.run.start
        {
            let recording = self.game.recorder().lean_snapshot(Some(start));
            let recording = Recording::unpack(&recording.pack())?;
            recording.check_limits()?;
            verifier.run_twin =
                (self.game).remake(&self.shell.info, &self.catalogue, &recording)?;
        }
        Ok(())
    }

    /// What the second launch needs, if this is the first of the two.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn take_verification(&mut self) -> Option<Handover> {
        let verifier = self
            .verifier
            .take()
            .filter(|verifier| !verifier.is_second)?;
        let recording = self.live_game().recorder().snapshot();
        let errand = Errand::Verify(verifier.fingerprints);
        Some(Handover::new(&self.replay_of(recording), errand))
    }
}
