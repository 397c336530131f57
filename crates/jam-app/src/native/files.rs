//! Where a game's output files go, and what it says when one cannot be written.

use crate::Outcome;
use crate::flags::Flags;
use crate::setup::Info;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The error for a file or a folder that `--flag` names.
pub(super) fn cannot_write(flag: &str, path: &Path, cause: impl Display) -> String {
    format!(
        "--{flag}: {} cannot be written: {cause}. Choose another place.",
        path.display()
    )
}

/// The folder that a file is in. For a bare file name that is the current folder.
pub(super) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// The folder of the settings, bests and recordings. A headless run has one only by `--data-dir`.
pub(super) fn data_folder(flags: &Flags, info: &Info) -> Option<PathBuf> {
    if let Some(folder) = &flags.data_dir {
        return Some(folder.clone());
    }
    if flags.headless {
        return None;
    }
    usual_data_folder(info)
}

/// Whether the file at `path` is among the player's saves, where only the game puts files.
pub(super) fn is_among_saves(path: &Path, flags: &Flags, info: &Info) -> bool {
    let folder = fs::canonicalize(folder_of(path)).ok();
    let of_saves = [flags.data_dir.clone(), usual_data_folder(info)];
    let mut of_saves = of_saves.into_iter().flatten();
    folder.is_some() && of_saves.any(|saves| fs::canonicalize(saves).ok() == folder)
}

fn usual_data_folder(info: &Info) -> Option<PathBuf> {
    let name = if info.keeps_saves_from_before_id {
        info.name.clone()
    } else {
        info.storage_name()
    };
    let folders = directories::ProjectDirs::from("", "", &name)?;
    Some(folders.data_dir().to_owned())
}

/// Makes the folders for the files that flags name, and checks that the files can be written.
///
/// It is better to find that out now than at the end of a long run.
pub(super) fn prepare_outputs(flags: &Flags) -> Outcome {
    let files = [
        ("screenshot", &flags.screenshot),
        ("poster", &flags.poster),
        ("record", &flags.record),
        ("wav", &flags.wav),
        ("video", &flags.video),
        ("log", &flags.log),
    ];
    for (flag, path) in files {
        if let Some(path) = path {
            prepare_file(path).map_err(|error| cannot_write(flag, path, error))?;
        }
    }
    if let Some(folder) = &flags.frames {
        fs::create_dir_all(folder).map_err(|error| cannot_write("frames", folder, error))?;
    }
    Ok(())
}

/// Opens the file for writing, as a test. It changes no file that exists, and leaves no new one.
fn prepare_file(path: &Path) -> io::Result<()> {
    let existed = path.symlink_metadata().is_ok();
    fs::create_dir_all(folder_of(path))?;
    File::options().append(true).create(true).open(path)?;
    if !existed {
        let _ = fs::remove_file(path);
    }
    Ok(())
}

/// Saves `bytes` as `STEM-1.EXTENSION`, or under the next number that is free. Returns the path.
pub(super) fn save_numbered(
    folder: &Path,
    stem: &str,
    extension: &str,
    bytes: &[u8],
) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut number = 1;
    loop {
        let path = folder.join(format!("{stem}-{number}.{extension}"));
        match File::create_new(&path) {
            Ok(mut file) => {
                file.write_all(bytes)?;
                return Ok(path);
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error),
        }
    }
}
