//! Showing a game's title before its sound is there.
//!
//! In a browser the music is most of the download, and no sound is allowed before a click. So the
//! rules start without it, and what they ask of the mixer is kept. A title runs silently meanwhile,
//! and its music joins where it has got to. A run stands still, since it must not be missed.

use super::Session;
use crate::Outcome;
use crate::load::{Loaded, Task};

pub(super) struct LateAudio {
    /// Fetches and decodes it. `None` once that is done.
    pub task: Option<Task<Loaded>>,
}

impl Session {
    /// How much of the audio has loaded since the game started, or `None` once all has.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub fn audio_progress(&self) -> Option<f32> {
        let task = self.late_audio.as_ref()?.task.as_ref()?;
        Some(task.progress)
    }

    /// Whether game time has to stand still until the sound is there.
    pub(super) fn waits_for_audio(&self) -> bool {
        let is_on_title = self.run.began.is_none() && self.is_played();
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
        if has_come {
            self.late_audio = None;
            self.restart_audio();
            if !self.shell.is_open() && !self.is_playback_paused() {
                self.run_on();
            }
        } else if self.waits_for_audio() && self.transport.runs_from().is_some() {
            self.stand_still_at(self.time);
        }
        Ok(())
    }
}
