//! Installing the system packages that are missing. Only Linux needs any to build, play and test.

use crate::run;
use anyhow::{Result, bail, ensure};
use std::path::Path;
use std::process::{Command, Stdio};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Building,
    Drawing,
    Windows,
    /// The screen and the speaker of the window tests.
    Desk,
    Browser,
    /// Music and sounds, from their sources.
    Rendering,
    /// What the benchmarks' peers need.
    Peers,
}

enum Sign {
    Program(&'static str),
    /// A package that pkg-config knows.
    Headers(&'static str),
    Library(&'static str),
    /// A file, or a folder with something in it.
    File(&'static str),
}

/// Each package manager, and how it is told to install.
const MANAGERS: [(&str, &str); 3] = [
    ("apt-get", "install --yes --quiet --no-install-recommends"),
    ("dnf", "install --assumeyes"),
    ("pacman", "--sync --needed --noconfirm"),
];

/// How to tell that a thing is there, and its package for each of `MANAGERS`. An empty name is one that we do not know.
const PACKAGES: &[(Need, Sign, [&str; 3])] = {
    use {Need::*, Sign::*};
    &[
        (
            Building,
            Program("pkg-config"),
            ["pkg-config", "pkgconf-pkg-config", "pkgconf"],
        ),
        (
            Building,
            Headers("alsa"),
            ["libasound2-dev", "alsa-lib-devel", "alsa-lib"],
        ),
        (
            Building,
            Headers("libudev"),
            ["libudev-dev", "systemd-devel", "systemd-libs"],
        ),
        (
            Drawing,
            Library("libvulkan.so.1"),
            ["libvulkan1", "vulkan-loader", "vulkan-icd-loader"],
        ),
        (
            Drawing,
            File("/usr/share/vulkan/icd.d"),
            [
                "mesa-vulkan-drivers",
                "mesa-vulkan-drivers",
                "vulkan-swrast",
            ],
        ),
        (
            Windows,
            Library("libxkbcommon-x11.so.0"),
            ["libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"],
        ),
        (
            Windows,
            Library("libX11-xcb.so.1"),
            ["libx11-xcb1", "libX11-xcb", "libx11"],
        ),
        (
            Windows,
            Library("libXcursor.so.1"),
            ["libxcursor1", "libXcursor", "libxcursor"],
        ),
        (Windows, Library("libXi.so.6"), ["libxi6", "libXi", "libxi"]),
        (
            Desk,
            Library("libvulkan_lvp.so"),
            [
                "mesa-vulkan-drivers",
                "mesa-vulkan-drivers",
                "vulkan-swrast",
            ],
        ),
        (
            Desk,
            Program("Xvfb"),
            ["xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"],
        ),
        (Desk, Program("openbox"), ["openbox"; 3]),
        (Desk, Program("xdotool"), ["xdotool"; 3]),
        (
            Desk,
            Program("pactl"),
            ["pulseaudio-utils", "pulseaudio-utils", "libpulse"],
        ),
        (Browser, Program("chromium"), ["chromium"; 3]),
        (Browser, Program("unzip"), ["unzip"; 3]),
        (
            Peers,
            Library("libGL.so.1"),
            ["libgl1", "libglvnd-glx", "libglvnd"],
        ),
        (
            Peers,
            Headers("dbus-1"),
            ["libdbus-1-dev", "dbus-devel", "dbus"],
        ),
        (Rendering, Program("abc2midi"), ["abcmidi", "abcMIDI", ""]),
        (Rendering, Program("fluidsynth"), ["fluidsynth"; 3]),
        (
            Rendering,
            File("/usr/share/sounds/sf2/FluidR3_GM.sf2"),
            ["fluid-soundfont-gm", "", ""],
        ),
        (Rendering, Program("oggenc"), ["vorbis-tools"; 3]),
    ]
};

fn succeeds(command: &mut Command) -> bool {
    command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}

pub fn has_program(name: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(name).is_file())
}

fn output_of(program: &str, argument: &str) -> String {
    Command::new(program)
        .arg(argument)
        .output()
        .map_or(String::new(), |output| {
            String::from_utf8_lossy(&output.stdout).into_owned()
        })
}

impl Sign {
    fn is_there(&self) -> bool {
        match *self {
            Self::Program(name) => has_program(name),
            Self::Headers(name) => succeeds(Command::new("pkg-config").args(["--exists", name])),
            Self::Library(name) => output_of("/sbin/ldconfig", "-p").contains(name),
            Self::File(path) => {
                Path::new(path).is_file()
                    || Path::new(path)
                        .read_dir()
                        .is_ok_and(|mut files| files.next().is_some())
            }
        }
    }
}

fn as_root(program: &str) -> Command {
    let is_root = output_of("id", "-u").trim() == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command
        .args((!is_root).then_some("env"))
        .args(["DEBIAN_FRONTEND=noninteractive", program]);
    command
}

pub fn install(needs: &[Need]) -> Result<()> {
    let is_missing = |(need, sign, _): &&(Need, Sign, _)| needs.contains(need) && !sign.is_there();
    let missing: Vec<_> = PACKAGES
        .iter()
        .filter(|_| cfg!(target_os = "linux"))
        .filter(is_missing)
        .collect();
    let names = |manager: usize| {
        missing
            .iter()
            .map(|(.., names)| names[manager])
            .collect::<std::collections::BTreeSet<_>>()
    };
    if !missing.is_empty() {
        let known = (0..MANAGERS.len())
            .find(|&index| has_program(MANAGERS[index].0) && !names(index).contains(""));
        let Some(index) = known else {
            bail!(
                "install this system's equal of these Debian packages, and try again: {}",
                Vec::from_iter(names(0)).join(" ")
            );
        };
        let (manager, arguments) = MANAGERS[index];
        println!(
            "Installing with {manager}: {}",
            Vec::from_iter(names(index)).join(" ")
        );
        if manager == "apt-get" {
            // One source that is out of reach fails the update, though the packages may still be had.
            let _ = run(as_root(manager).args(["update", "--quiet"]));
        }
        run(as_root(manager)
            .args(arguments.split(' '))
            .args(names(index)))?;
    }
    let lacks_server =
        cfg!(target_os = "linux") && needs.contains(&Need::Desk) && !has_program("pulseaudio");
    if lacks_server {
        fetch_pulseaudio()
    } else {
        Ok(())
    }
}

/// Installing PulseAudio would displace a desktop's own sound server, or start a second one at the next login. So
/// its package is only unpacked into the target folder, where the tests look for it, and just its libraries are
/// installed.
fn fetch_pulseaudio() -> Result<()> {
    let folder = crate::target()?.join("pulseaudio");
    if folder.join("usr/bin/pulseaudio").exists() {
        return Ok(());
    }
    ensure!(
        has_program("apt-get"),
        "the window tests need the program pulseaudio. Install it, and try again."
    );
    println!(
        "Unpacking PulseAudio into {}, and installing its libraries with apt-get",
        folder.display()
    );
    let _ = run(as_root("apt-get").args(["update", "--quiet"]));
    let depends = Command::new("apt-cache")
        .args(["depends", "--important", "pulseaudio"])
        .env("LC_ALL", "C")
        .output()?;
    let depends = String::from_utf8(depends.stdout)?;
    let libraries = depends
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Depends: "));
    let libraries = libraries.filter(|name| name.starts_with("lib") && !name.ends_with("-plugins"));
    run(as_root("apt-get")
        .args(MANAGERS[0].1.split(' '))
        .args(libraries))?;
    let download = tempfile::tempdir()?;
    run(Command::new("apt-get")
        .args(["download", "pulseaudio"])
        .current_dir(&download))?;
    download.path().read_dir()?.try_for_each(|package| {
        run(Command::new("dpkg-deb")
            .arg("-x")
            .arg(package?.path())
            .arg(&folder))
    })
}

/// Adds rustfmt and clippy to a toolchain that lacks them.
pub fn install_linters() -> Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !succeeds(Command::new("cargo").args([command, "--version"])) {
            println!("Adding {component} with rustup");
            run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    Ok(())
}
