//! Showing a game's title before its sound is there.
//!
//! In a browser the music is most of the download, and no sound is allowed before a click. So the
//! rules start without it, and what they ask of the mixer is kept. A title runs silently meanwhile,
//! and its music joins where it has got to. A run stands still, since it must not be missed.

use super::Session;
use super::skipped_audio::SkippedAudio;
use crate::Outcome;
use crate::load::{Loaded, Task};
use jam_clock::{Seconds, Transport};
use jam_mixer::AudioCue;

/// How often the kept cues are weeded, so that a page that is left open does not fill the memory.
const WEED_EVERY: Seconds = Seconds(10.0);

pub(super) struct LateAudio {
    /// Fetches and decodes it. `None` once that is done.
    task: Option<Task<Loaded>>,
    cues: SkippedAudio,
    weeded_at: Seconds,
}

impl LateAudio {
    pub fn new(task: Task<Loaded>) -> Self {
        Self {
            task: Some(task),
            cues: SkippedAudio::default(),
            weeded_at: Seconds(0.0),
        }
    }
}

impl Session {
    /// How much of the audio has loaded since the game started, or `None` once all has.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub fn audio_progress(&self) -> Option<f32> {
        let task = self.late_audio.as_ref()?.task.as_ref()?;
        Some(task.progress)
    }

    /// Gives the mixer a cue of the rules, or keeps it until the sound is there.
    pub(super) fn send_audio(&mut self, cue: AudioCue) {
        match &mut self.late_audio {
            Some(late) => late.cues.push(self.game.context().time(), cue),
            None => self.shell.audio.send(cue),
        }
    }

    /// Whether game time has to stand still until the sound is there.
    pub(super) fn waits_for_audio(&self) -> bool {
        let is_on_title = self.run_began.is_none() && self.flags.is_played();
        self.late_audio.is_some() && !is_on_title
    }

    pub(super) fn continue_late_audio(&mut self) -> Outcome {
        let Some(late) = &mut self.late_audio else {
            return Ok(());
        };
        if let Some(loaded) = late.task.as_mut().and_then(Task::poll) {
            late.task = None;
            self.shell.add_audio(loaded?);
        }
        let has_come = late.task.is_none() && self.shell.status.ready;
        let is_weeding_due = self.time > late.weeded_at + WEED_EVERY;

        // The mixer can join sounds that are under way only where time stands still.
        if has_come || self.waits_for_audio() {
            self.stand_still();
        }
        if has_come || is_weeding_due {
            self.pass_on_kept_cues(has_come);
        }
        if has_come && !self.shell.is_open() {
            let at = self.shell.audio.soonest();
            self.set_transport(self.transport.resumed(at));
        }
        Ok(())
    }

    fn stand_still(&mut self) {
        if self.transport.runs_from().is_some() {
            self.set_transport(Transport::paused(self.time));
        }
    }

    /// Drops the cues that can no longer be heard. The rest go to the mixer if the sound `has_come`.
    fn pass_on_kept_cues(&mut self, has_come: bool) {
        let Some(mut late) = self.late_audio.take() else {
            return;
        };
        let cues = std::mem::take(&mut late.cues);
        late.weeded_at = self.time;
        self.late_audio = (!has_come).then_some(late);
        for cue in cues.still_heard(self.time, |name| self.catalogue.effects.voice_limit(name)) {
            // By now it is known which effects are broken.
            if let Some(cue) = self.for_mixer(cue) {
                self.send_audio(cue);
            }
        }
    }
}
