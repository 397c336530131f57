//! The system packages that the workspace uses: what each is for, and what it is called.

/// A job that needs system packages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Compiling the engine.
    Building,
    /// Drawing, with or without a window.
    Drawing,
    /// Opening a window.
    Windows,
    /// The private screen and audio device of the window tests.
    Desk,
    /// The browser tests.
    Browser,
    /// Linking a program for Windows.
    ForWindows,
    /// The other browsers, compositor and sound server, and Wine.
    Everywhere,
    /// Rendering music and sounds from their sources.
    Rendering,
    /// The other crates that the benchmarks measure.
    Peers,
}

/// How to tell that a package is installed.
#[derive(Clone, Copy)]
pub enum Probe {
    /// A program on the `PATH`.
    Program(&'static str),
    /// A library whose headers pkg-config knows.
    Headers(&'static str),
    /// A shared library that the dynamic linker knows.
    Library(&'static str),
    /// A file, or a folder with something in it.
    File(&'static str),
}

/// A system package, with its name for each package manager.
pub struct Package {
    pub need: Need,
    pub probe: Probe,
    pub apt: &'static str,
    pub dnf: &'static str,
    pub pacman: &'static str,
}

/// Stands for a package name that we do not know.
pub const UNKNOWN: &str = "";

/// A package for [`Need::Everywhere`], whose tests rely on Debian's paths and versions.
const fn debians(apt: &'static str, probe: Probe) -> Package {
    Package {
        need: Need::Everywhere,
        probe,
        apt,
        dnf: UNKNOWN,
        pacman: UNKNOWN,
    }
}

pub const PACKAGES: &[Package] = &[
    Package {
        need: Need::Building,
        probe: Probe::Program("pkg-config"),
        apt: "pkg-config",
        dnf: "pkgconf-pkg-config",
        pacman: "pkgconf",
    },
    Package {
        need: Need::Building,
        probe: Probe::Headers("alsa"),
        apt: "libasound2-dev",
        dnf: "alsa-lib-devel",
        pacman: "alsa-lib",
    },
    Package {
        need: Need::Building,
        probe: Probe::Headers("libudev"),
        apt: "libudev-dev",
        dnf: "systemd-devel",
        pacman: "systemd-libs",
    },
    Package {
        need: Need::Drawing,
        probe: Probe::Library("libvulkan.so.1"),
        apt: "libvulkan1",
        dnf: "vulkan-loader",
        pacman: "vulkan-icd-loader",
    },
    Package {
        need: Need::Drawing,
        probe: Probe::File("/usr/share/vulkan/icd.d"),
        apt: "mesa-vulkan-drivers",
        dnf: "mesa-vulkan-drivers",
        pacman: "vulkan-swrast",
    },
    Package {
        need: Need::Windows,
        probe: Probe::Library("libxkbcommon-x11.so.0"),
        apt: "libxkbcommon-x11-0",
        dnf: "libxkbcommon-x11",
        pacman: "libxkbcommon-x11",
    },
    Package {
        need: Need::Windows,
        probe: Probe::Library("libX11-xcb.so.1"),
        apt: "libx11-xcb1",
        dnf: "libX11-xcb",
        pacman: "libx11",
    },
    Package {
        need: Need::Windows,
        probe: Probe::Library("libXcursor.so.1"),
        apt: "libxcursor1",
        dnf: "libXcursor",
        pacman: "libxcursor",
    },
    Package {
        need: Need::Windows,
        probe: Probe::Library("libXi.so.6"),
        apt: "libxi6",
        dnf: "libXi",
        pacman: "libxi",
    },
    Package {
        need: Need::Desk,
        probe: Probe::Library("libvulkan_lvp.so"),
        apt: "mesa-vulkan-drivers",
        dnf: "mesa-vulkan-drivers",
        pacman: "vulkan-swrast",
    },
    Package {
        need: Need::Desk,
        probe: Probe::Library("libEGL.so.1"),
        apt: "libegl1",
        dnf: "libglvnd-egl",
        pacman: "libglvnd",
    },
    Package {
        need: Need::Desk,
        probe: Probe::Program("Xvfb"),
        apt: "xvfb",
        dnf: "xorg-x11-server-Xvfb",
        pacman: "xorg-server-xvfb",
    },
    Package {
        need: Need::Desk,
        probe: Probe::Program("openbox"),
        apt: "openbox",
        dnf: "openbox",
        pacman: "openbox",
    },
    Package {
        need: Need::Desk,
        probe: Probe::Program("xdotool"),
        apt: "xdotool",
        dnf: "xdotool",
        pacman: "xdotool",
    },
    Package {
        need: Need::Desk,
        probe: Probe::Program("pactl"),
        apt: "pulseaudio-utils",
        dnf: "pulseaudio-utils",
        pacman: "libpulse",
    },
    Package {
        need: Need::Browser,
        probe: Probe::Program("chromium"),
        apt: "chromium",
        dnf: "chromium",
        pacman: "chromium",
    },
    Package {
        need: Need::Browser,
        probe: Probe::Program("unzip"),
        apt: "unzip",
        dnf: "unzip",
        pacman: "unzip",
    },
    Package {
        need: Need::ForWindows,
        probe: Probe::Program("x86_64-w64-mingw32-gcc"),
        apt: "gcc-mingw-w64-x86-64-win32",
        dnf: "mingw64-gcc",
        pacman: "mingw-w64-gcc",
    },
    debians("firefox-esr", Probe::Program("firefox-esr")),
    debians("webkit2gtk-driver", Probe::Program("WebKitWebDriver")),
    // WebKit plays sound through these.
    debians(
        "gstreamer1.0-plugins-good",
        Probe::File("/usr/share/doc/gstreamer1.0-plugins-good"),
    ),
    debians("weston", Probe::Program("weston")),
    debians("pipewire-pulse", Probe::Program("pipewire-pulse")),
    debians("wireplumber", Probe::Program("wireplumber")),
    debians(
        "libasound2-plugins",
        Probe::File("/usr/share/doc/libasound2-plugins"),
    ),
    debians("wine", Probe::Program("wine")),
    debians("wine64", Probe::File("/usr/lib/wine/wine64")),
    debians("python3-pip", Probe::Program("pip3")),
    Package {
        need: Need::Peers,
        probe: Probe::Program("node"),
        apt: "nodejs",
        dnf: "nodejs",
        pacman: "nodejs",
    },
    Package {
        need: Need::Peers,
        probe: Probe::Program("oggenc"),
        apt: "vorbis-tools",
        dnf: "vorbis-tools",
        pacman: "vorbis-tools",
    },
    Package {
        need: Need::Peers,
        probe: Probe::Library("libGL.so.1"),
        apt: "libgl1",
        dnf: "libglvnd-glx",
        pacman: "libglvnd",
    },
    Package {
        need: Need::Peers,
        probe: Probe::Headers("dbus-1"),
        apt: "libdbus-1-dev",
        dnf: "dbus-devel",
        pacman: "dbus",
    },
    Package {
        need: Need::Rendering,
        probe: Probe::Program("abc2midi"),
        apt: "abcmidi",
        dnf: "abcMIDI",
        pacman: UNKNOWN,
    },
    Package {
        need: Need::Rendering,
        probe: Probe::Program("fluidsynth"),
        apt: "fluidsynth",
        dnf: "fluidsynth",
        pacman: "fluidsynth",
    },
    Package {
        need: Need::Rendering,
        probe: Probe::File("/usr/share/sounds/sf2/FluidR3_GM.sf2"),
        apt: "fluid-soundfont-gm",
        dnf: UNKNOWN,
        pacman: UNKNOWN,
    },
    Package {
        need: Need::Rendering,
        probe: Probe::Program("oggenc"),
        apt: "vorbis-tools",
        dnf: "vorbis-tools",
        pacman: "vorbis-tools",
    },
    Package {
        need: Need::Rendering,
        probe: Probe::Program("opusenc"),
        apt: "opus-tools",
        dnf: "opus-tools",
        pacman: "opus-tools",
    },
];
