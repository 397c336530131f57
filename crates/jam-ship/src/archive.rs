//! Packs folders into the archives that are uploaded to itch.io.

use crate::listing::list_files;
use crate::project::Project;
use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use zip::{ZipWriter, write::SimpleFileOptions};

/// One game, built for one system.
pub struct Build {
    /// Holds all that a player gets.
    pub folder: PathBuf,
    /// The name of its archive. The extension chooses between a zip and a gzipped tar.
    pub archive: String,
    /// Its channel on itch.io, which tells the system by the name.
    pub channel: &'static str,
}

/// Writes the archive of `build` into `target/dist`.
pub fn pack(project: &Project, build: &Build) -> Result<()> {
    let (folder, name) = (&build.folder, &build.archive);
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
        // A Mac starts only a program that is marked as one.
        #[cfg(unix)]
        let mode = std::os::unix::fs::MetadataExt::mode(&file.path.metadata()?);
        #[cfg(not(unix))]
        let mode = 0o644;
        let options = SimpleFileOptions::default().unix_permissions(mode);
        zip.start_file(file.name, options)?;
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
