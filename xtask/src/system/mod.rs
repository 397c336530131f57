//! Installs the system packages that are missing. Only Linux needs any to build, play and test.

mod packages;

pub use packages::Need;

use crate::run;
use anyhow::{Result, bail, ensure};
use packages::{PACKAGES, Package, Probe, UNKNOWN};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

/// A Linux distribution's package manager.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Manager {
    Apt,
    Dnf,
    Pacman,
}

impl Manager {
    /// In the order in which they are tried.
    const ALL: [Self; 3] = [Self::Apt, Self::Dnf, Self::Pacman];

    fn program(self) -> &'static str {
        match self {
            Self::Apt => "apt-get",
            Self::Dnf => "dnf",
            Self::Pacman => "pacman",
        }
    }

    /// What this manager calls `packages`, sorted and with no name twice.
    fn names_of(self, packages: &[&Package]) -> Vec<&'static str> {
        let mut names = BTreeSet::new();
        for package in packages {
            names.insert(match self {
                Self::Apt => package.apt,
                Self::Dnf => package.dnf,
                Self::Pacman => package.pacman,
            });
        }
        names.into_iter().collect()
    }

    /// Whether this system has the manager, and we know its name for each of `packages`.
    fn can_install(self, packages: &[&Package]) -> bool {
        has_program(self.program()) && !self.names_of(packages).contains(&UNKNOWN)
    }

    /// Installs packages by name, without asking any question.
    fn install(self, names: &[&str]) -> Result<()> {
        let arguments: &[&str] = match self {
            Self::Apt => &["install", "--yes", "--quiet", "--no-install-recommends"],
            Self::Dnf => &["install", "--assumeyes"],
            Self::Pacman => &["--sync", "--needed", "--noconfirm"],
        };
        run(as_root(self.program()).args(arguments).args(names))
    }
}

/// The names of Debian's and Ubuntu's packages for `needs`, with spaces between them.
pub fn apt_names(needs: &[Need]) -> String {
    let packages = PACKAGES
        .iter()
        .filter(|package| needs.contains(&package.need));
    Manager::Apt
        .names_of(&packages.collect::<Vec<_>>())
        .join(" ")
}

/// Installs whatever is missing for `needs`.
pub fn install(needs: &[Need]) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let missing: Vec<&Package> = PACKAGES
        .iter()
        .filter(|package| needs.contains(&package.need) && !is_installed(package))
        .collect();
    if !missing.is_empty() {
        install_packages(&missing)?;
    }
    if needs.contains(&Need::Desk) && !has_program("pulseaudio") {
        fetch_pulseaudio()?;
    }
    Ok(())
}

/// Adds rustfmt and clippy to a toolchain that lacks them.
pub fn install_linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if !succeeds(Command::new("cargo").args([subcommand, "--version"])) {
            println!("Adding {component} with rustup");
            run(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    Ok(())
}

/// Whether a program of that name is on the `PATH`.
pub fn has_program(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(name).is_file())
}

fn is_installed(package: &Package) -> bool {
    match package.probe {
        Probe::Program(name) => has_program(name),
        Probe::Headers(name) => succeeds(Command::new("pkg-config").args(["--exists", name])),
        Probe::Library(name) => output_of("/sbin/ldconfig", "-p").contains(name),
        Probe::File(path) => {
            let path = Path::new(path);
            path.is_file()
                || path
                    .read_dir()
                    .is_ok_and(|mut files| files.next().is_some())
        }
    }
}

fn install_packages(packages: &[&Package]) -> Result<()> {
    let usable = Manager::ALL
        .into_iter()
        .find(|manager| manager.can_install(packages));
    let Some(manager) = usable else {
        bail!(
            "install this system's equal of these Debian packages, and try again: {}",
            Manager::Apt.names_of(packages).join(" ")
        );
    };
    let names = manager.names_of(packages);
    println!("Installing with {}: {}", manager.program(), names.join(" "));
    if manager == Manager::Apt {
        update_apt_lists();
    }
    manager.install(&names)
}

fn update_apt_lists() {
    // One unreachable source fails the whole update, though another may still have the packages.
    let _ = run(as_root("apt-get").args(["update", "--quiet"]));
}

/// Unpacks PulseAudio into the target folder, where the tests look for it, and installs only its
/// libraries.
///
/// Installing PulseAudio itself would replace a desktop's own sound server, or start a second one
/// at the next login.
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
    update_apt_lists();
    install_libraries_of("pulseaudio")?;
    unpack("pulseaudio", &folder)
}

/// Installs the libraries that a Debian package depends on, but not the package itself.
fn install_libraries_of(package: &str) -> Result<()> {
    let output = Command::new("apt-cache")
        .args(["depends", "--important", package])
        // The output is parsed, so it must be in English.
        .env("LC_ALL", "C")
        .output()?;
    let report = String::from_utf8(output.stdout)?;
    let libraries: Vec<&str> = report
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Depends: "))
        .filter(|name| name.starts_with("lib") && !name.ends_with("-plugins"))
        .collect();
    Manager::Apt.install(&libraries)
}

/// Downloads a Debian package, and unpacks its files into `folder`.
fn unpack(package: &str, folder: &Path) -> Result<()> {
    let downloads = tempfile::tempdir()?;
    run(Command::new("apt-get")
        .args(["download", package])
        .current_dir(&downloads))?;
    for entry in downloads.path().read_dir()? {
        let deb = entry?.path();
        run(Command::new("dpkg-deb").arg("-x").arg(deb).arg(folder))?;
    }
    Ok(())
}

/// A command that runs `program` as root: through sudo, unless this user is root.
fn as_root(program: &str) -> Command {
    let is_root = output_of("id", "-u").trim() == "0";
    // sudo clears the environment, so `env` has to set the variable after it.
    let mut command = if is_root {
        Command::new("env")
    } else {
        let mut sudo = Command::new("sudo");
        sudo.arg("env");
        sudo
    };
    command.args(["DEBIAN_FRONTEND=noninteractive", program]);
    command
}

/// Runs `command` silently, and tells whether it worked.
fn succeeds(command: &mut Command) -> bool {
    command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}

/// What a program prints, or nothing if it cannot be run.
fn output_of(program: &str, argument: &str) -> String {
    match Command::new(program).arg(argument).output() {
        Ok(output) => String::from_utf8_lossy(&output.stdout).into_owned(),
        Err(_) => String::new(),
    }
}
