//! A game as a process: its flags, its log and what it says.

use crate::{TempDir, Value, wait_for};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

/// A child that does not outlive its test.
pub(crate) struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| {
            panic!("cannot run {command:?}: {error}. `cargo xtask test` installs it.")
        }))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A game about to be started in a temporary folder, with its log there and its saves in `data` there.
pub struct Launch {
    command: Command,
    folder: TempDir,
}

impl Launch {
    /// `flags` are split at spaces. The game sees none of the developer's screens and speakers.
    pub fn new(program: impl AsRef<Path>, flags: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = Command::new(std::path::absolute(program).unwrap());
        command
            .args(["--log", "log.jsonl", "--data-dir", "data"])
            .args(flags.split_whitespace());
        command
            .current_dir(&folder)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_RUNTIME_DIR", folder.path());
        // An empty configuration leaves ALSA with no device.
        command
            .env(
                "PULSE_SERVER",
                format!("unix:{}/none", folder.path().display()),
            )
            .env("ALSA_CONFIG_PATH", "/dev/null");
        Self { command, folder }
    }

    /// Adds a flag whose value is a path.
    pub fn path(mut self, flag: &str, path: impl AsRef<Path>) -> Self {
        self.command
            .arg(flag)
            .arg(std::path::absolute(path).unwrap());
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Starts it.
    pub fn start(mut self) -> Running {
        self.command
            .stderr(File::create(self.folder.path().join("stderr")).unwrap());
        Running {
            process: Process::start(&mut self.command),
            folder: self.folder,
        }
    }

    /// Runs it to its end, which must be a success.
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
    /// The process's number.
    pub fn id(&self) -> u32 {
        self.process.0.id()
    }

    /// A file in the game's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The text of a file in the game's folder, or nothing if there is none.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The log's events of one name so far.
    pub fn events(&self, name: &str) -> Vec<Value> {
        named(self.read("log.jsonl").lines(), name)
    }

    /// Waits until the log has `count` events of one name, and returns the last of those.
    #[track_caller]
    pub fn wait_for(&mut self, name: &str, count: usize) -> Value {
        wait_for(&format!("{name} number {count}"), || {
            self.has_ended() || self.events(name).len() >= count
        });
        let event = self.events(name).into_iter().nth(count - 1);
        event.unwrap_or_else(|| {
            panic!(
                "the game ended before {name} number {count}: {}",
                self.read("stderr")
            )
        })
    }

    /// Whether the process has ended.
    pub fn has_ended(&mut self) -> bool {
        self.process.0.try_wait().unwrap().is_some()
    }

    /// Waits for the end, which must be a success, and returns the log's last line.
    #[track_caller]
    pub fn finish(&mut self) -> Value {
        wait_for("the game to end", || self.has_ended());
        assert!(
            self.process.0.wait().unwrap().success(),
            "the game failed: {}",
            self.read("stderr")
        );
        self.wait_for("end", 1)
    }

    /// Waits for the end, which must be a failure, and returns what the game said.
    #[track_caller]
    pub fn failure(&mut self) -> String {
        wait_for("the game to end", || self.has_ended());
        assert!(
            !self.process.0.wait().unwrap().success(),
            "the game did not fail"
        );
        self.read("stderr")
    }

    /// Sends a signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        Command::new("sh")
            .args(["-c", r#"kill -s "$0" "$1""#, name, &self.id().to_string()])
            .status()
            .unwrap();
    }
}

/// The events of one name among `lines`.
pub(crate) fn named<'a>(lines: impl Iterator<Item = &'a str>, name: &str) -> Vec<Value> {
    lines
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|event| event["event"] == name)
        .collect()
}
