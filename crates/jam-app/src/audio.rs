//! What a session needs of sound, whether that is a device, a browser's worklet or a file.

use jam_clock::Seconds;
use jam_mixer::{Effect, Song};
use jam_sim::AudioCue;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct AudioStatus {
    /// Game time is held until this is true.
    pub ready: bool,
    pub device: Option<String>,
    pub problem: Option<String>,
    pub latency: Seconds,
    pub underruns: u32,
}

pub(crate) trait Audio {
    /// Names in cues have been checked already.
    fn send(&mut self, cue: AudioCue);
    fn add_effect(&mut self, name: &str, effect: Effect);
    fn add_song(&mut self, name: &str, song: Song);
    /// The earliest stream time that a cue sent now is in time for.
    fn soonest(&mut self) -> Seconds;
    /// Called once a step.
    fn poll(&mut self) -> AudioStatus;
    fn set_sound_offset(&mut self, offset: Seconds);
}
