//! Running a game as it is shipped, wherever a Linux machine can.

mod wine;

use crate::browser::{PlainBrowser, Site};
use crate::desk::Desk;
use crate::launch::{Launch, Running};
use crate::log::GameLog;
use crate::process::Process;
use crate::wait::wait_for;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use wine::Wine;

/// Where a game can run. What a name does not mention is X11, Vulkan and PulseAudio.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Platform {
    X11,
    /// Weston, in a window of the desk.
    Wayland,
    /// With no Vulkan driver.
    OpenGl,
    PipeWire,
    /// With no sound server in the game's reach. ALSA's device is a plug-in that leads to the desk's.
    Alsa,
    /// The Windows zip.
    Wine,
    Chromium,
    Firefox,
    WebKit,
}

impl Platform {
    /// Each of them.
    pub const ALL: [Self; 9] = [
        Self::X11,
        Self::Wayland,
        Self::OpenGl,
        Self::PipeWire,
        Self::Alsa,
        Self::Wine,
        Self::Chromium,
        Self::Firefox,
        Self::WebKit,
    ];
}

/// A desk on which one game from `target/dist` runs on one platform.
pub struct Venue {
    // Fields are dropped in this order, so the desk goes last.
    host: Host,
    platform: Platform,
    /// For the keys, the picture and the sound.
    pub desk: Desk,
}

enum Host {
    Linux {
        program: PathBuf,
        _unpacked: TempDir,
        _weston: Option<Process>,
    },
    Wine(Wine),
    Browser(PlainBrowser),
}

impl Venue {
    /// For the program `target/debug/GAME`, the game's archives are `target/dist/GAME-*`.
    pub fn new(platform: Platform, program: impl AsRef<Path>) -> Self {
        let program = program.as_ref();
        let target = program.ancestors().nth(2).unwrap();
        let game = program.file_name().unwrap().to_str().unwrap();
        let desk = match platform {
            Platform::PipeWire => Desk::with_pipewire(),
            _ => Desk::new(48_000),
        };
        let host = match platform {
            Platform::Chromium | Platform::Firefox | Platform::WebKit => {
                Host::Browser(PlainBrowser::start(&desk, platform, Site::of(program)))
            }
            Platform::Wine => Host::Wine(Wine::install(&desk, target, game)),
            _ => {
                let unpacked = unpack_linux_archive(target, game);
                Host::Linux {
                    program: unpacked.path().join(game).join(game),
                    _unpacked: unpacked,
                    _weston: (platform == Platform::Wayland).then(|| start_weston(&desk)),
                }
            }
        };
        Self {
            host,
            platform,
            desk,
        }
    }

    /// See [`Desk::uncapped`].
    pub fn uncapped(mut self) -> Self {
        self.desk.fps_cap = None;
        self
    }

    /// Starts the game at 640×360. `flags` are split at spaces, and `files` are flags that name one.
    pub fn start(&mut self, flags: &str, files: &[(&str, &Path)]) -> (&Desk, Visit<'_>) {
        let mut flags = self.desk.with_fps_cap(flags);
        let command = match &mut self.host {
            Host::Linux { program, .. } => Command::new(program),
            Host::Wine(wine) => wine.command(),
            Host::Browser(browser) => {
                for (flag, path) in files {
                    let name = path.file_name().unwrap().to_str().unwrap();
                    fs::copy(path, browser.site.path(name)).unwrap();
                    flags += &format!(" {flag} {name}");
                }
                browser.play(&self.desk, &query_of(&flags));
                return (&self.desk, Visit(Guest::Page(browser)));
            }
        };
        let launch = Launch::of(command, &format!("--size 640x360 {flags}"));
        let mut launch = confine(self.desk.admit(launch), self.platform, &self.desk);
        for (flag, path) in files {
            launch = launch.path(flag, path);
        }
        (&self.desk, Visit(Guest::Program(launch.start())))
    }
}

/// One launch of a game in a [`Venue`].
pub struct Visit<'a>(Guest<'a>);

enum Guest<'a> {
    Program(Running),
    Page(&'a mut PlainBrowser),
}

impl Visit<'_> {
    /// The text of a file among the game's saves. It is empty if there is none.
    pub fn stored(&self, name: &str) -> String {
        match &self.0 {
            Guest::Program(game) => game.read(&format!("data/{name}")),
            Guest::Page(browser) => browser.stored(name),
        }
    }

    /// The log's events of one name so far.
    pub fn events(&mut self, name: &str) -> Vec<Value> {
        crate::log::events_named(self.all_events(), name)
    }

    /// Waits for the game to end by itself, and returns the log's `end` event.
    #[track_caller]
    pub fn finish(&mut self) -> Value {
        if let Guest::Program(game) = &mut self.0 {
            return game.finish();
        }
        wait_for("the end", || {
            self.assert_running();
            self.count("end") > 0
        });
        self.events("end").remove(0)
    }

    /// The value of a script in the page around the game, which is `frames[0]`.
    pub fn evaluate(&self, script: &str) -> Value {
        match &self.0 {
            Guest::Program(_) => panic!("only a browser runs scripts"),
            Guest::Page(browser) => browser.evaluate(script),
        }
    }

    fn log(&mut self) -> &mut dyn GameLog {
        match &mut self.0 {
            Guest::Program(game) => game,
            Guest::Page(browser) => *browser,
        }
    }
}

impl GameLog for Visit<'_> {
    fn all_events(&mut self) -> Vec<Value> {
        self.log().all_events()
    }

    fn assert_running(&mut self) {
        self.log().assert_running();
    }
}

/// Takes from a game's reach whatever it would prefer to `platform`.
fn confine(launch: Launch, platform: Platform, desk: &Desk) -> Launch {
    let nothing = desk.path("nothing");
    match platform {
        Platform::Wayland => launch.env("WAYLAND_DISPLAY", WESTON).env("DISPLAY", ""),
        Platform::OpenGl => launch
            .env("VK_ICD_FILENAMES", &nothing)
            .env("VK_DRIVER_FILES", nothing),
        Platform::Alsa => {
            let server = desk.path("pulse/native");
            let config = format!(
                "pcm.default {{ type pulse server \"unix:{}\" }}",
                server.display()
            );
            fs::write(desk.path("alsa.conf"), config).unwrap();
            launch
                .env("ALSA_CONFIG_PATH", desk.path("alsa.conf"))
                .env("PULSE_SERVER", format!("unix:{}", nothing.display()))
                .env("XDG_RUNTIME_DIR", nothing)
        }
        _ => launch,
    }
}

/// The address's form of `flags`: `--seed 1 --play` is `log&seed=1&play`.
fn query_of(flags: &str) -> String {
    let mut query = "log".to_owned();
    for word in flags.split_whitespace() {
        query += &match word.strip_prefix("--") {
            Some(name) => format!("&{name}"),
            None => format!("={word}"),
        };
    }
    query
}

fn unpack_linux_archive(target: &Path, game: &str) -> TempDir {
    let cpu = std::env::consts::ARCH;
    let archive = target.join(format!("dist/{game}-linux-{cpu}.tar.gz"));
    let folder = TempDir::new().unwrap();
    let mut tar = Command::new("tar");
    let status = tar.arg("-xzf").arg(&archive).current_dir(&folder).status();
    assert!(status.unwrap().success(), "run `cargo xtask dist` first");
    folder
}

/// The name of Weston's socket.
const WESTON: &str = "weston";

/// Its kiosk shell shows only the newest window.
fn start_weston(desk: &Desk) -> Process {
    let weston = Process::start(desk.command("weston").args([
        "--backend=x11-backend.so",
        "--shell=kiosk-shell.so",
        "--use-pixman",
        "--no-config",
        "--width=640",
        "--height=360",
        &format!("--socket={WESTON}"),
    ]));
    wait_for("Weston", || desk.path(WESTON).exists());
    desk.window();
    weston
}

impl Desk {
    /// On [`Platform::Wayland`], hides the game behind another window, until the result is dropped.
    pub fn cover(&self) -> Process {
        let mut program = self.command("weston-simple-shm");
        Process::start(program.env("WAYLAND_DISPLAY", WESTON))
    }
}
