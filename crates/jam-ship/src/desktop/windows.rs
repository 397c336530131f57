//! A Windows program that needs nothing but Windows, with an icon and no console.

use super::{cargo_release, dlltool, stage};
use crate::archive::Build;
use crate::icon::Icon;
use crate::notices;
use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, ask_rustc, is_installed, run};
use anyhow::{Result, bail};
use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use std::fs;

/// What other systems build for. MinGW links its own runtime into the program.
const CROSS_TARGET: &str = "x86_64-pc-windows-gnu";
const CROSS_LINKER: &str = "x86_64-w64-mingw32-gcc";
/// Microsoft's linker would leave its runtime in a library that a clean Windows lacks.
const STATIC_RUNTIME: &str =
    r#"--config=target.'cfg(target_env = "msvc")'.rustflags=["-Ctarget-feature=+crt-static"]"#;
/// The compilers' libraries that a program may come to need, and that are no part of Windows.
const RUNTIMES: [&str; 4] = [
    "VCRUNTIME140.dll",
    "libgcc_s_seh-1.dll",
    "libstdc++-6.dll",
    "libwinpthread-1.dll",
];

/// Why this machine cannot build for Windows, if it cannot.
pub fn find_obstacle() -> Option<&'static str> {
    let can_link = cfg!(windows) || is_installed(CROSS_LINKER);
    (!can_link).then_some(
        "a Windows zip needs MinGW-w64. Its package is gcc-mingw-w64-x86-64 on Debian and Ubuntu, \
         mingw64-gcc on Fedora, mingw-w64-gcc on Arch, and mingw-w64 in Homebrew.",
    )
}

pub fn build(project: &Project, games: &[&Package]) -> Result<Vec<Build>> {
    if let Some(obstacle) = find_obstacle() {
        bail!(obstacle);
    }
    let target = if cfg!(windows) {
        ask_rustc("host-tuple")?
    } else {
        CROSS_TARGET.to_owned()
    };
    let toolchain = Toolchain::with_targets(&[&target])?;
    let mut cargo = cargo_release(&toolchain, "build", project, games);
    if !cfg!(windows) {
        dlltool::wrap(&mut cargo, &project.target_directory)?;
    }
    run(cargo.args(["--target", &target, STATIC_RUNTIME]))?;

    let release = toolchain.target_dir(project).join(&target).join("release");
    let cpu = target.split('-').next().unwrap_or_default();
    let mut builds = Vec::new();
    for &game in games {
        let name = format!("{}.exe", game.name);
        let program = fs::read(release.join(&name))?;
        if let Some(runtime) = needed_runtime(&program) {
            eprintln!(
                "warning: {name} needs {runtime}, which a clean Windows lacks. If you set \
                 RUSTFLAGS, add `-C target-feature=+crt-static`."
            );
        }
        let (build, folder) = stage(project, game, "windows", &format!("windows-{cpu}.zip"))?;
        notices::write(game, &target, &folder)?;
        fs::write(folder.join(name), dress(&program, &Icon::of(game)?)?)?;
        builds.push(build);
    }
    Ok(builds)
}

fn needed_runtime(program: &[u8]) -> Option<&'static str> {
    let mut names = program.split(|&byte| byte == 0);
    names.find_map(|name| RUNTIMES.into_iter().find(|it| it.as_bytes() == name))
}

/// Gives a program its icon, and marks it to open no console.
fn dress(program: &[u8], icon: &Icon) -> Result<Vec<u8>> {
    let mut image = editpe::Image::parse(program)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    // editpe calls it MAINICON, which is the name that jam-app loads for the window.
    resources.set_main_icon(icon.to_ico()?)?;
    image.set_resource_directory(resources)?;
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    Ok(image.data().to_vec())
}
