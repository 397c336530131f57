//! A desk's audio device: a PulseAudio null sink, which plays to nowhere but can be recorded.

use super::Desk;
use super::recorder::Recorder;

/// The name of the null sink.
const DEVICE: &str = "speaker";

impl Desk {
    /// Adds the audio device, with settings such as `rate=44100 channels=6 format=s16le`.
    pub fn plug_in(&self, settings: &str) {
        // Without `norewinds`, an idle sink holds a new stream back for up to two seconds.
        let module = format!("module-null-sink sink_name={DEVICE} norewinds=1 {settings}");
        self.run("pactl", &format!("load-module {module}"));
    }

    /// Removes the audio device.
    pub fn unplug(&self) {
        self.run("pactl", "unload-module module-null-sink");
    }

    /// Starts to record the audio device.
    pub fn listen(&self) -> Recorder {
        Recorder::start(self.command("parec"), DEVICE)
    }
}
