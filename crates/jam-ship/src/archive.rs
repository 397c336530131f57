//! The files to upload.

use crate::project::{Package, Project};
use crate::toolchain::{Toolchain, ask_rustc, run};
use anyhow::{Context, Result};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Every file under `folder`, with its name there.
pub fn files(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((
                path.strip_prefix(folder)?
                    .to_string_lossy()
                    .replace('\\', "/"),
                path,
            ));
        }
    }
    Ok(files)
}

/// Packs what is in `folder` as `target/dist/name`, a zip or a gzipped tar by its ending.
fn pack(project: &Project, folder: &Path, name: &str) -> Result<()> {
    let path = project.target_directory.join("dist").join(name);
    fs::create_dir_all(project.target_directory.join("dist"))?;
    let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    if name.ends_with(".zip") {
        let mut zip = zip::ZipWriter::new(file);
        for (name, path) in files(folder)? {
            zip.start_file(name, zip::write::SimpleFileOptions::default())?;
            std::io::copy(&mut File::open(path)?, &mut zip)?;
        }
        zip.finish()?;
    } else {
        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(
            file,
            flate2::Compression::default(),
        ));
        files(folder)?
            .into_iter()
            .try_for_each(|(name, path)| tar.append_path_with_name(path, name))?;
        tar.into_inner()?.finish()?;
    }
    println!(
        "Wrote {} ({:.1} MB)",
        path.display(),
        fs::metadata(&path)?.len() as f64 / 1e6
    );
    Ok(())
}

/// itch.io wants `index.html` at the root.
pub fn pack_web(project: &Project, games: &[&Package]) -> Result<()> {
    let folders = crate::web::build(project, games)?;
    games
        .iter()
        .zip(folders)
        .try_for_each(|(game, folder)| pack(project, &folder, &format!("{}-web.zip", game.name)))
}

/// A release build has its assets inside, so the program is all that it takes.
pub fn pack_native(project: &Project, games: &[&Package]) -> Result<()> {
    run(Toolchain::ACTIVE
        .cargo("build", project, games)
        .arg("--release"))?;
    let staging = project.target_directory.join("dist-staging");
    for game in games {
        let (folder, program) = (
            staging.join(&game.name),
            format!("{}{EXE_SUFFIX}", game.name),
        );
        if staging.exists() {
            fs::remove_dir_all(&staging)?;
        }
        crate::notices::write(game, &ask_rustc("host-tuple")?, &folder)?;
        fs::copy(
            project.target_directory.join("release").join(&program),
            folder.join(&program),
        )?;
        pack(
            project,
            &staging,
            &format!(
                "{}-{OS}-{ARCH}.{}",
                game.name,
                if cfg!(windows) { "zip" } else { "tar.gz" }
            ),
        )?;
    }
    Ok(fs::remove_dir_all(&staging)?)
}
