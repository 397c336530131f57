//! Starting a desk's servers, and the environment in which programs find them.

use crate::process::Process;
use crate::wait::{wait_for, wait_for_some};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Where a desk's servers are.
pub(super) struct Environment {
    /// Holds their sockets, and serves as the home folder.
    folder: PathBuf,
    /// The X display, such as `:3`. It is empty until Xvfb has started.
    display: String,
}

impl Environment {
    pub fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            display: String::new(),
        }
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    /// The environment variables that lead a program to the servers.
    pub fn variables(&self) -> [(&'static str, String); 4] {
        let folder = self.folder.display();
        [
            ("DISPLAY", self.display.clone()),
            // pactl makes the cookie. Without one cpal is refused, even by a server that asks for
            // none.
            ("PULSE_COOKIE", format!("{folder}/cookie")),
            ("XDG_RUNTIME_DIR", folder.to_string()),
            ("PULSE_SERVER", format!("unix:{folder}/pulse/native")),
        ]
    }

    /// A command that reaches these servers, and nothing of the developer's desktop.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .envs(self.variables())
            .env("HOME", &self.folder)
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("XDG_CONFIG_HOME")
            .stderr(Stdio::null());
        command
    }

    /// Runs a tool, and returns whether it succeeded. `arguments` are split at spaces.
    pub fn succeeds(&self, program: &str, arguments: &str) -> bool {
        let output = self.command(program).args(arguments.split(' ')).output();
        output.unwrap().status.success()
    }

    /// Starts an X server with no monitor, and notes which display it has taken.
    pub fn start_xvfb(&mut self) -> Process {
        // With `-displayfd 1` Xvfb takes a free display, and prints its number when it is ready.
        let number_file = self.folder.join("display");
        let xvfb = Process::start(
            self.command("Xvfb")
                .args(["-displayfd", "1"])
                .args(["-screen", "0", "1600x900x24"])
                .args(["-nolisten", "tcp"])
                .arg("-terminate")
                .stdout(File::create(&number_file).unwrap()),
        );
        self.display = wait_for_some("Xvfb", || {
            let printed = fs::read_to_string(&number_file).unwrap();
            let number = printed.strip_suffix('\n')?;
            Some(format!(":{number}"))
        });
        xvfb
    }

    /// Starts a window manager. Without one, no window would have the focus.
    pub fn start_openbox(&self) -> Process {
        let openbox = Process::start(
            self.command("openbox")
                .args(["--startup", "touch openbox-is-ready"])
                .current_dir(&self.folder)
                .stdout(Stdio::null()),
        );
        wait_for("Openbox", || self.folder.join("openbox-is-ready").exists());
        openbox
    }

    /// Starts a sound server that has no audio device yet.
    pub fn start_pulseaudio(&self) -> Process {
        let mut command = match unpacked_pulseaudio() {
            Some(usr) => self.unpacked_pulseaudio_command(&usr),
            None => self.command("pulseaudio"),
        };
        // `-n` skips the default configuration, which would open the real devices.
        command
            .args(["-n", "--daemonize=no", "--exit-idle-time=-1"])
            .args(["-L", "module-native-protocol-unix auth-anonymous=1"]);
        let pulseaudio = Process::start(&mut command);
        wait_for("PulseAudio", || self.succeeds("pactl", "info"));
        pulseaudio
    }

    /// Starts PipeWire, its session manager and its PulseAudio service, as a desktop has them.
    pub fn start_pipewire(&self) -> Vec<Process> {
        // These take the place of the scripts that would open the real devices, and D-Bus.
        let main = "load_module('metadata') device_defaults.enable()";
        for (part, script) in [("main", main), ("bluetooth", "")] {
            let folder = self
                .folder
                .join(format!(".config/wireplumber/{part}.lua.d"));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("90-enable-all.lua"), script).unwrap();
        }
        // PipeWire asks for no cookie, and so makes none.
        fs::write(self.folder.join("cookie"), [0; 256]).unwrap();

        let mut servers = vec![Process::start(&mut self.command("pipewire"))];
        wait_for("PipeWire", || self.folder.join("pipewire-0").exists());
        servers.push(Process::start(&mut self.command("wireplumber")));
        servers.push(Process::start(&mut self.command("pipewire-pulse")));
        wait_for("PipeWire's service", || self.succeeds("pactl", "info"));
        servers
    }

    /// A PulseAudio that is not installed must be told where its libraries and modules are.
    fn unpacked_pulseaudio_command(&self, usr: &Path) -> Command {
        let mut library_folders = Vec::new();
        for folder in entries_of(&usr.join("lib")) {
            library_folders.extend(entries_of(&folder));
        }
        let modules = library_folders
            .iter()
            .find(|folder| folder.ends_with("modules"))
            .unwrap();
        let library_path = std::env::join_paths(&library_folders).unwrap();

        let mut command = self.command(usr.join("bin/pulseaudio"));
        command
            .arg("--dl-search-path")
            .arg(modules)
            .env("LD_LIBRARY_PATH", library_path);
        command
    }
}

/// The `usr` folder of the PulseAudio that `cargo xtask test` unpacks into the target folder, if
/// it has done so.
fn unpacked_pulseaudio() -> Option<PathBuf> {
    let test_program = std::env::current_exe().unwrap();
    test_program
        .ancestors()
        .map(|folder| folder.join("pulseaudio/usr"))
        .find(|usr| usr.is_dir())
}

/// The paths in a folder. There are none if `folder` is a file.
fn entries_of(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    entries.flatten().map(|entry| entry.path()).collect()
}
