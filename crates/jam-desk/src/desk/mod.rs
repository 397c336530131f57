//! A screen, a keyboard and an audio device that belong to one test.

mod audio;
mod keyboard;
mod playing;
mod recorder;
mod screen;
mod servers;

pub use keyboard::Key;
pub use recorder::{Heard, Recorder};

use crate::launch::Launch;
use crate::process::Process;
use servers::Environment;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use x11rb::rust_connection::RustConnection;

/// The frame rate of a game on a desk. With no GPU, a faster game would keep every core busy.
const DEFAULT_FPS: u32 = 15;

/// A private desktop: an X server, a window manager and a sound server.
///
/// Only one exists on the machine at a time, since games that share two cores would stall each
/// other.
pub struct Desk {
    x11: RustConnection,
    environment: Environment,
    /// The `--fps` of a game whose own flags give none.
    pub(crate) fps_cap: Option<u32>,
    // Fields are dropped in this order: the clients of the X server go before it, and the folder
    // and the lock go last.
    _sound_server: Vec<Process>,
    _openbox: Process,
    xvfb: Process,
    folder: TempDir,
    _lock: File,
}

impl Desk {
    /// Waits for any other desk to end, and starts one whose audio device runs at `sample_rate`.
    pub fn new(sample_rate: u32) -> Self {
        let desk = Self::start(|environment| vec![environment.start_pulseaudio()]);
        desk.plug_in(&format!("rate={sample_rate} format=float32le"));
        desk
    }

    /// The same with PipeWire as its sound server, at 48 kHz.
    pub(crate) fn with_pipewire() -> Self {
        let desk = Self::start(Environment::start_pipewire);
        desk.plug_in("rate=48000");
        desk
    }

    fn start(start_sound_server: impl FnOnce(&Environment) -> Vec<Process>) -> Self {
        // A lock on the system's temporary folder holds across processes, and leaves no file.
        let lock = File::open(std::env::temp_dir()).unwrap();
        lock.lock().unwrap();

        let folder = TempDir::new().unwrap();
        let mut environment = Environment::new(folder.path());
        let xvfb = environment.start_xvfb();
        // Xvfb ends when its last client leaves, so this connection comes first and stays.
        let (x11, _) = x11rb::connect(Some(environment.display())).unwrap();
        Self {
            x11,
            _sound_server: start_sound_server(&environment),
            _openbox: environment.start_openbox(),
            xvfb,
            environment,
            fps_cap: Some(DEFAULT_FPS),
            folder,
            _lock: lock,
        }
    }

    /// Ends the X server, as a crash of the desktop does.
    pub fn lose_display(&self) {
        self.xvfb.signal("TERM");
    }

    /// A file in the desk's own folder, which has its servers' sockets.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Lets games draw at their own frame rate, and not at a desk's usual 15 frames a second.
    pub fn uncapped(mut self) -> Self {
        self.fps_cap = None;
        self
    }

    /// A command that runs on this desk.
    pub fn command(&self, program: &str) -> Command {
        self.environment.command(program)
    }

    /// A game to run on this desk. `flags` are split at spaces.
    pub fn launch(&self, program: impl AsRef<Path>, flags: &str) -> Launch {
        let launch = Launch::new(program, &self.with_fps_cap(flags));
        self.admit(launch)
    }

    pub(crate) fn with_fps_cap(&self, flags: &str) -> String {
        // If a flag is given twice, the last counts.
        match self.fps_cap {
            Some(fps) => format!("--fps {fps} {flags}"),
            None => flags.to_owned(),
        }
    }

    /// Leads a game to this desk's servers.
    pub(crate) fn admit(&self, mut launch: Launch) -> Launch {
        for (name, value) in self.environment.variables() {
            launch = launch.env(name, value);
        }
        launch
    }

    /// Runs a tool to its end, which must be a success. `arguments` are split at spaces.
    #[track_caller]
    fn run(&self, program: &str, arguments: &str) {
        let has_succeeded = self.environment.succeeds(program, arguments);
        assert!(has_succeeded, "{program} {arguments} failed");
    }
}
