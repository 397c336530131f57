//! A game as a process: its flags, its folder, its log and its exit status.

use crate::log::{self, GameLog};
use crate::process::Process;
use crate::wait::{wait_for, wait_for_some};
use serde_json::Value;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use tempfile::TempDir;

/// A game that is about to be started in a temporary folder.
///
/// In that folder it writes its log to `log.jsonl`, its messages to `stderr` and its saves to
/// `data/`.
pub struct Launch {
    command: Command,
    folder: TempDir,
}

impl Launch {
    /// `flags` are split at spaces. The game sees none of the developer's screens and audio
    /// devices.
    pub fn new(program: impl AsRef<Path>, flags: &str) -> Self {
        Self::of(Command::new(std::path::absolute(program).unwrap()), flags)
    }

    /// The same for a `command` that starts the game, and passes further arguments on to it.
    pub(crate) fn of(mut command: Command, flags: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let missing_server = format!("unix:{}/none", folder.path().display());
        command
            .args(["--log", "log.jsonl", "--data-dir", "data"])
            .args(flags.split_whitespace())
            .current_dir(&folder)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_RUNTIME_DIR", folder.path())
            .env("PULSE_SERVER", missing_server)
            // An empty configuration leaves ALSA with no device.
            .env("ALSA_CONFIG_PATH", "/dev/null");
        Self { command, folder }
    }

    /// Adds a flag whose value is a path, which may contain spaces.
    pub fn path(mut self, flag: &str, path: impl AsRef<Path>) -> Self {
        let path = std::path::absolute(path).unwrap();
        self.command.arg(flag).arg(path);
        self
    }

    /// Copies `file` among the game's saves, as if an earlier run had left it there.
    pub fn saved_file(self, file: impl AsRef<Path>) -> Self {
        let file = file.as_ref();
        let saves = self.folder.path().join("data");
        fs::create_dir_all(&saves).unwrap();
        // Not `fs::copy`, which would keep a read-only file read-only.
        let content = fs::read(file).unwrap();
        fs::write(saves.join(file.file_name().unwrap()), content).unwrap();
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Starts the game.
    pub fn start(mut self) -> Running {
        let stderr = File::create(self.folder.path().join("stderr")).unwrap();
        Running {
            process: Process::start(self.command.stderr(stderr)),
            folder: self.folder,
        }
    }

    /// Runs the game to its end, which must be a success.
    #[track_caller]
    pub fn run(self) -> Running {
        let mut running = self.start();
        running.finish();
        running
    }
}

/// A game that has been started. Dropping it ends the game and removes its folder.
pub struct Running {
    process: Process,
    folder: TempDir,
}

impl Running {
    /// The process ID.
    pub fn id(&self) -> u32 {
        self.process.child.id()
    }

    /// A file in the game's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The text of a file in the game's folder. It is empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The log's events of one name so far.
    pub fn events(&self, name: &str) -> Vec<Value> {
        log::events_named(self.read_log(), name)
    }

    fn read_log(&self) -> Vec<Value> {
        log::parse(self.read("log.jsonl").lines())
    }

    /// Waits until the log has `count` events of one name, and returns the last of those.
    #[track_caller]
    pub fn wait_for(&mut self, name: &str, count: usize) -> Value {
        let what = format!("{name} number {count}");
        wait_for(&what, || self.has_ended() || self.count(name) >= count);
        match self.events(name).into_iter().nth(count - 1) {
            Some(event) => event,
            None => panic!("the game ended before {what}: {}", self.read("stderr")),
        }
    }

    /// Waits for one more event of this name than the log has now, and returns it.
    #[track_caller]
    pub fn wait_for_next(&mut self, name: &str) -> Value {
        let count = self.count(name);
        self.wait_for(name, count + 1)
    }

    /// Whether the process has ended.
    pub fn has_ended(&mut self) -> bool {
        self.process.child.try_wait().unwrap().is_some()
    }

    /// Waits for the end, which must be a success, and returns the log's `end` event.
    #[track_caller]
    pub fn finish(&mut self) -> Value {
        let status = self.wait_for_exit();
        assert!(status.success(), "the game failed: {}", self.read("stderr"));
        self.wait_for("end", 1)
    }

    /// Waits for the end, which must be a failure, and returns what the game wrote to stderr.
    #[track_caller]
    pub fn failure(&mut self) -> String {
        let status = self.wait_for_exit();
        assert!(!status.success(), "the game did not fail");
        self.read("stderr")
    }

    #[track_caller]
    fn wait_for_exit(&mut self) -> ExitStatus {
        wait_for_some("the game to end", || self.process.child.try_wait().unwrap())
    }

    /// Sends a Unix signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }
}

impl GameLog for Running {
    fn all_events(&mut self) -> Vec<Value> {
        self.read_log()
    }

    fn assert_running(&mut self) {
        assert!(!self.has_ended(), "the game ended: {}", self.read("stderr"));
    }
}

impl Drop for Running {
    /// Shows a failed test what happened, since the folder is about to be removed.
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The game's log:\n{}", self.read("log.jsonl"));
            eprintln!("The game's messages:\n{}", self.read("stderr"));
        }
    }
}
