//! What a session needs of audio output, be that an audio device, a browser's worklet or a file.

use jam_clock::Seconds;
use jam_mixer::{AudioCue, Effect, Reading, Song};

/// The state of the audio output.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct AudioStatus {
    /// Whether the output has either started or failed. No run starts before that.
    pub ready: bool,
    /// The name of the audio device that is playing, if one is.
    pub device: Option<String>,
    /// Why there is no sound, in words for the player.
    pub problem: Option<String>,
    /// The time from mixing a sample to hearing it.
    pub latency: Seconds,
    /// How often the device has run out of samples.
    pub underruns: u32,
    /// How often a streamed song was not decoded in time.
    pub dropouts: u64,
}

/// A mixer and its output, as the game's thread sees them. No method waits for the audio thread.
pub(crate) trait Audio {
    /// Whether sound takes so long to come that the game's title should be shown before it.
    fn comes_late(&self) -> bool {
        false
    }

    /// Passes a cue to the mixer. The caller has checked the names in it.
    fn send(&mut self, cue: AudioCue);

    /// Adds a sound effect, or replaces the one of that name.
    fn add_effect(&mut self, name: &str, effect: Effect);

    /// Adds a song, or replaces the one of that name.
    fn add_song(&mut self, name: &str, song: Song);

    /// Forgets a song. If it is playing, it plays on.
    fn remove_song(&mut self, _name: &str) {}

    /// What the mixer has measured since the last call. It starts to once that `is_wanted`.
    fn measure(&mut self, _now: Seconds, _is_wanted: bool) -> Vec<Reading> {
        Vec::new()
    }

    /// The earliest stream time at which a cue that is sent now can still take effect.
    fn soonest(&mut self) -> Seconds;

    /// Does the output's housekeeping, and returns its state. Called once a step.
    fn poll(&mut self) -> AudioStatus;

    /// Sets how much later the player hears sound than the device reports.
    fn set_sound_offset(&mut self, offset: Seconds);
}
