//! A screen, a keyboard and a speaker that belong to one test.

use crate::launch::Process;
use crate::{Ear, Launch, Running, TempDir, sleep, wait_for};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use x11rb::connection::Connection;
use x11rb::protocol::res::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, ConnectionExt as _};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// Keys, by their X11 codes.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Key {
    Escape = 9,
    P = 33,
    Enter = 36,
    Alt = 64,
    Space = 65,
    F4 = 70,
    F11 = 95,
    F12 = 96,
    Up = 111,
    Left = 113,
    Right = 114,
    Down = 116,
}

/// What a window shows.
pub struct Picture {
    /// Its width and height.
    pub size: [u16; 2],
    /// Blue, green, red and a spare byte for each pixel.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// How many colours it has, at four bits a channel. A blank or broken picture has few.
    pub fn colors(&self) -> usize {
        self.pixels
            .iter()
            .map(|&[b, g, r, _]| [r >> 4, g >> 4, b >> 4])
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    }
}

/// A desktop of its own. Only one exists at a time, since games that share two cores would stall each other.
pub struct Desk {
    screen: RustConnection,
    display: String,
    /// Ended in this order.
    _servers: [Process; 3],
    folder: TempDir,
    _turn: File,
}

fn private(program: &str, folder: &Path, display: &str) -> Command {
    let mut command = Command::new(program);
    command
        .envs(variables(folder, display))
        .env("HOME", folder)
        .env_remove("WAYLAND_DISPLAY")
        .stderr(Stdio::null());
    command
        .env_remove("XDG_CONFIG_HOME")
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    command
}

/// The system's, or else the one that `cargo xtask test` has unpacked into the target folder.
fn pulseaudio(folder: &Path, display: &str) -> Command {
    let program = std::env::current_exe().unwrap();
    let unpacked = program
        .ancestors()
        .map(|target| target.join("pulseaudio/usr"))
        .find(|usr| usr.is_dir());
    let Some(usr) = unpacked else {
        return private("pulseaudio", folder, display);
    };
    let children = |folder: &Path| {
        folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    };
    let libraries: Vec<_> = children(&usr.join("lib"))
        .flat_map(|folder| children(&folder))
        .collect();
    let modules = libraries
        .iter()
        .find(|folder| folder.ends_with("modules"))
        .unwrap();
    let mut command = private(
        usr.join("bin/pulseaudio").to_str().unwrap(),
        folder,
        display,
    );
    command
        .arg("--dl-search-path")
        .arg(modules)
        .env("LD_LIBRARY_PATH", std::env::join_paths(&libraries).unwrap());
    command
}

fn variables(folder: &Path, display: &str) -> [(&'static str, String); 4] {
    let folder = folder.display();
    [
        ("DISPLAY", display.to_owned()),
        // pactl makes it. Without one cpal is refused, even by a server that asks for none.
        ("PULSE_COOKIE", format!("{folder}/cookie")),
        ("XDG_RUNTIME_DIR", folder.to_string()),
        ("PULSE_SERVER", format!("unix:{folder}/pulse/native")),
    ]
}

impl Desk {
    /// Starts one whose speaker runs at `rate`.
    pub fn new(rate: u32) -> Self {
        let turn = File::open(std::env::temp_dir()).unwrap();
        turn.lock().unwrap();
        let folder = TempDir::new().unwrap();
        let (number, managed) = (folder.path().join("display"), folder.path().join("managed"));
        let flags = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1600x900x24",
            "-nolisten",
            "tcp",
            "-terminate",
        ];
        let xvfb = Process::start(
            private("Xvfb", folder.path(), "")
                .args(flags)
                .stdout(File::create(&number).unwrap()),
        );
        wait_for("Xvfb", || {
            fs::read_to_string(&number).unwrap().ends_with('\n')
        });
        let display = format!(":{}", fs::read_to_string(&number).unwrap().trim());
        let screen = x11rb::connect(Some(&display)).unwrap().0;

        // Without a window manager no window has the focus.
        let openbox = Process::start(
            private("openbox", folder.path(), &display)
                .current_dir(&folder)
                .stdout(Stdio::null())
                .args(["--startup", "touch managed"]),
        );
        let flags = [
            "-n",
            "--daemonize=no",
            "--exit-idle-time=-1",
            "-L",
            "module-native-protocol-unix auth-anonymous=1",
        ];
        let pulse = Process::start(pulseaudio(folder.path(), &display).args(flags));
        let desk = Self {
            screen,
            display,
            _servers: [pulse, openbox, xvfb],
            folder,
            _turn: turn,
        };
        wait_for("Openbox", || managed.exists());
        wait_for("PulseAudio", || {
            desk.command("pactl")
                .arg("info")
                .output()
                .unwrap()
                .status
                .success()
        });
        desk.plug_in(&format!("rate={rate} format=float32le"));
        desk
    }

    /// A command that runs on this desk.
    pub fn command(&self, program: &str) -> Command {
        private(program, self.folder.path(), &self.display)
    }

    /// A game to run on this desk.
    pub fn launch(&self, program: impl AsRef<Path>, flags: &str) -> Launch {
        let variables = variables(self.folder.path(), &self.display);
        variables
            .into_iter()
            .fold(Launch::new(program, flags), |launch, (name, value)| {
                launch.env(name, value)
            })
    }

    fn run(&self, program: &str, arguments: &str) -> Option<String> {
        let output = self
            .command(program)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Adds the speaker, with settings such as `rate=44100 channels=6 format=s16le`.
    pub fn plug_in(&self, settings: &str) {
        // Without norewinds an idle sink holds a new stream back for up to two seconds.
        self.run(
            "pactl",
            &format!("load-module module-null-sink sink_name=speaker norewinds=1 {settings}"),
        )
        .unwrap();
    }

    /// Removes the speaker.
    pub fn unplug(&self) {
        self.run("pactl", "unload-module module-null-sink").unwrap();
    }

    /// Starts to record the speaker.
    pub fn listen(&self) -> Ear {
        Ear::new(self.command("parec"))
    }

    /// Presses or releases a key, and returns when that was.
    pub fn set_key(&self, key: Key, is_down: bool) -> Instant {
        let kind = if is_down {
            xproto::KEY_PRESS_EVENT
        } else {
            xproto::KEY_RELEASE_EVENT
        };
        self.screen
            .xtest_fake_input(kind, key as u8, 0, x11rb::NONE, 0, 0, 0)
            .unwrap();
        let at = Instant::now();
        self.screen.sync().unwrap();
        at
    }

    /// Presses and releases a key, and returns when it went down.
    pub fn tap(&self, key: Key) -> Instant {
        let at = self.set_key(key, true);
        sleep(0.03);
        self.set_key(key, false);
        at
    }

    /// Taps a key while Alt is held. With F4 that closes the window.
    pub fn tap_with_alt(&self, key: Key) {
        self.set_key(Key::Alt, true);
        self.tap(key);
        self.set_key(Key::Alt, false);
    }

    /// Waits for a window to have the focus, and returns it.
    pub fn window(&self) -> u32 {
        let mut window = None;
        wait_for("a window", || {
            window = self
                .run("xdotool", "getactivewindow")
                .and_then(|id| id.parse().ok());
            window.is_some()
        });
        window.unwrap()
    }

    /// Resumes the game if it has paused, as it does when a busy machine stalls a frame.
    pub fn go_on(&self, game: &mut Running) {
        let pauses = game.events("pause").len();
        if pauses > game.events("resume").len() {
            self.tap(Key::Escape);
            game.wait_for("resume", pauses);
        }
    }

    /// How many connections a process has to the screen.
    pub fn connections_of(&self, process: u32) -> usize {
        let everyone = res::ClientIdSpec {
            client: 0,
            mask: res::ClientIdMask::LOCAL_CLIENT_PID,
        };
        let clients = self
            .screen
            .res_query_client_ids(&[everyone])
            .unwrap()
            .reply()
            .unwrap()
            .ids;
        clients
            .iter()
            .filter(|client| client.value == [process])
            .count()
    }

    /// Runs an xdotool command, such as `windowminimize 1234`.
    pub fn xdotool(&self, command: &str) {
        self.run("xdotool", command)
            .unwrap_or_else(|| panic!("xdotool {command} failed"));
    }

    /// Opens a small window, which takes the focus.
    pub fn steal_focus(&self) {
        let (window, root) = (
            self.screen.generate_id().unwrap(),
            self.screen.setup().roots[0].root,
        );
        let class = xproto::WindowClass::INPUT_OUTPUT;
        self.screen
            .create_window(
                0,
                window,
                root,
                0,
                0,
                40,
                40,
                0,
                class,
                0,
                &Default::default(),
            )
            .unwrap();
        self.screen.map_window(window).unwrap().check().unwrap();
        wait_for("the focus", || {
            self.run("xdotool", &format!("windowactivate {window}"))
                .is_some()
                && self.window() == window
        });
    }

    /// What the window with the focus shows. It is empty while the window is being moved or lies partly off screen.
    pub fn picture(&self) -> Picture {
        let window = self.window();
        let area = self.screen.get_geometry(window).unwrap().reply().unwrap();
        let image = self
            .screen
            .get_image(
                xproto::ImageFormat::Z_PIXMAP,
                window,
                0,
                0,
                area.width,
                area.height,
                !0,
            )
            .unwrap()
            .reply();
        Picture {
            size: [area.width, area.height],
            pixels: image
                .map(|image| image.data.as_chunks().0.to_vec())
                .unwrap_or_default(),
        }
    }

    /// Waits until the window shows a rich picture that moves.
    #[track_caller]
    pub fn wait_for_motion(&self) {
        let mut last = None;
        wait_for("a moving picture", || {
            let picture = self.picture();
            sleep(0.1);
            picture.colors() > 60
                && last
                    .replace(picture.pixels.clone())
                    .is_some_and(|last| last != picture.pixels)
        });
    }
}
