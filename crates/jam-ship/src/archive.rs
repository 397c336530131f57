//! Packs games into the archives that are uploaded to itch.io.

use crate::listing::list_files;
use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, ask_rustc, run};
use crate::{notices, web};
use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;
use zip::{ZipWriter, write::SimpleFileOptions};

/// The kind of archive that this system's users expect.
const NATIVE_EXTENSION: &str = if cfg!(windows) { "zip" } else { "tar.gz" };

/// Builds each game for the browser, and zips it with `index.html` at the root, where itch.io looks
/// for it.
pub fn pack_web(project: &Project, games: &[&Package]) -> Result<()> {
    web::build(project, games)?;
    for game in games {
        let name = format!("{}-web.zip", game.name);
        pack(project, &web::folder(project, game), &name)?;
    }
    Ok(())
}

/// Builds each game for this system, and packs one folder with the program and its licences. A
/// release build has its assets inside the program.
pub fn pack_native(project: &Project, games: &[&Package]) -> Result<()> {
    let mut build = Toolchain::ACTIVE.cargo("build", project, games);
    // A new value makes cargo embed the assets again, with any that have been added.
    build.env("JAM_EMBEDDED_AT", format!("{:?}", SystemTime::now()));
    run(build.arg("--release"))?;

    let release = project.target_directory.join("release");
    let staging = project.target_directory.join("dist-staging");
    for game in games {
        // All of the staging folder is packed, so it must hold only this game.
        if staging.exists() {
            fs::remove_dir_all(&staging)?;
        }
        let folder = staging.join(&game.name);
        notices::write(game, &ask_rustc("host-tuple")?, &folder)?;
        let program = format!("{}{EXE_SUFFIX}", game.name);
        fs::copy(release.join(&program), folder.join(&program))?;

        let name = format!("{}-{OS}-{ARCH}.{NATIVE_EXTENSION}", game.name);
        pack(project, &staging, &name)?;
    }
    fs::remove_dir_all(&staging)?;
    Ok(())
}

/// Packs the contents of `folder` as `target/dist/name`. The name's extension chooses between a zip
/// and a gzipped tar.
fn pack(project: &Project, folder: &Path, name: &str) -> Result<()> {
    let dist = project.target_directory.join("dist");
    fs::create_dir_all(&dist)?;
    let path = dist.join(name);
    let output = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    if name.ends_with(".zip") {
        write_zip(folder, output)?;
    } else {
        write_tar_gz(folder, output)?;
    }
    let megabytes = fs::metadata(&path)?.len() as f64 / 1e6;
    println!("Wrote {} ({megabytes:.1} MB)", path.display());
    Ok(())
}

fn write_zip(folder: &Path, output: File) -> Result<()> {
    let mut zip = ZipWriter::new(output);
    for file in list_files(folder)? {
        zip.start_file(file.name, SimpleFileOptions::default())?;
        std::io::copy(&mut File::open(file.path)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(())
}

fn write_tar_gz(folder: &Path, output: File) -> Result<()> {
    let mut tar = tar::Builder::new(GzEncoder::new(output, Compression::default()));
    for file in list_files(folder)? {
        tar.append_path_with_name(file.path, file.name)?;
    }
    let gzip = tar.into_inner()?;
    gzip.finish()?;
    Ok(())
}
