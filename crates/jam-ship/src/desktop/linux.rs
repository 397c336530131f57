//! A Linux program that runs on older systems than the one that built it.
//!
//! A linker ties each function of glibc to the latest version that it finds, and an older glibc then
//! refuses the program. Zig's linker can aim at any version, so it does the last step.

use super::{cargo_release, stage};
use crate::archive::Build;
use crate::notices;
use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, ask_rustc, cache_folder, run, succeeds, write_script};
use anyhow::Result;
use std::env::consts::ARCH;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// Ubuntu 20.04 and Debian 11 have glibc 2.31.
const OLDEST_GLIBC_MINOR: u32 = 31;
/// What is taken from PyPI, where Zig's makers publish it.
const ZIG_VERSION: &str = "0.15.2";

pub fn build(project: &Project, games: &[&Package]) -> Result<Vec<Build>> {
    let zig = find_zig()?;
    let mut builds = Vec::new();
    for &game in games {
        // Unlike `cargo build`, this gives its options only to the game, and reuses all else.
        let mut cargo = cargo_release(&Toolchain::ACTIVE, "rustc", project, &[game]);
        cargo.args(["--bin", &game.name]);
        if let Some(zig) = &zig {
            let linker = format!("linker={}", write_linker(project)?.display());
            cargo.args(["--", "-C", &linker]).env("JAM_ZIG", zig);
        }
        run(&mut cargo)?;

        let program = project.target_directory.join("release").join(&game.name);
        let minor = newest_glibc_minor(&fs::read(&program)?);
        if minor > OLDEST_GLIBC_MINOR {
            let cause = match zig {
                Some(_) => "One of its libraries asks for that.",
                None => "To reach older ones, install Zig, or Python's pip to fetch it with.",
            };
            eprintln!(
                "warning: {} runs only on a Linux with glibc 2.{minor} or later. {cause}",
                game.name
            );
        }
        let (build, folder) = stage(project, game, "linux", &format!("linux-{ARCH}.tar.gz"))?;
        notices::write(game, &ask_rustc("host-tuple")?, &folder)?;
        fs::copy(program, folder.join(&game.name))?;
        builds.push(build);
    }
    Ok(builds)
}

/// The Zig on the `PATH`, or else one that pip puts into the user's cache folder.
fn find_zig() -> Result<Option<PathBuf>> {
    if succeeds(Command::new("zig").arg("version")) {
        return Ok(Some("zig".into()));
    }
    let folder = cache_folder(&format!("zig-{ZIG_VERSION}"))?;
    let zig = folder.join("ziglang/zig");
    if !zig.exists() {
        println!("Installing Zig {ZIG_VERSION} into {}", folder.display());
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "install", "--quiet", "--target"])
            .arg(&folder)
            .arg(format!("ziglang=={ZIG_VERSION}"));
        // The warning after the build says what comes of that.
        let _ = run(&mut pip);
    }
    Ok(zig.exists().then_some(zig))
}

/// rustc takes a linker with no arguments, so this writes a script that has them.
fn write_linker(project: &Project) -> Result<PathBuf> {
    let path = project.target_directory.join("zig-cc");
    let target = format!("{ARCH}-linux-gnu.2.{OLDEST_GLIBC_MINOR}");
    // Zig looks in none of the system's folders by itself, and ALSA and udev are there.
    let folders = format!("-L/usr/lib/{ARCH}-linux-gnu -L/usr/lib64 -L/usr/lib");
    // Those two need this system's glibc, but a player has their own.
    let options = format!("-target {target} -Wl,--allow-shlib-undefined");
    let script = format!("#!/bin/sh\nexec \"$JAM_ZIG\" cc {options} \"$@\" {folders}\n");
    write_script(&path, &script)?;
    Ok(path)
}

/// The highest N of the names `GLIBC_2.N` in a program, which are the versions that it needs.
fn newest_glibc_minor(program: &[u8]) -> u32 {
    let minor_in = |name: &[u8]| {
        let version = str::from_utf8(name.strip_prefix(b"GLIBC_2.")?).ok()?;
        version.split('.').next()?.parse().ok()
    };
    let names = program.split(|&byte| byte == 0);
    names.filter_map(minor_in).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_are_compared_as_numbers() {
        let names = b"\0GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0ALSA_0.99\0GLIBC_PRIVATE\0";

        assert_eq!(super::newest_glibc_minor(names), 34);
    }
}
