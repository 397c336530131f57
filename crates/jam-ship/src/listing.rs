//! Lists the files in a folder, to pack them or to serve them.

use anyhow::Result;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct ListedFile {
    /// The path within the folder. It has `/` between its parts on every system, as archives and
    /// URLs do.
    pub name: String,
    /// Where the file is on disk.
    pub path: PathBuf,
}

/// Every file in `folder` and its subfolders, sorted by name.
pub fn list_files(folder: &Path) -> Result<Vec<ListedFile>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            let relative = path.strip_prefix(folder)?;
            let name = relative.to_string_lossy().replace('\\', "/");
            files.push(ListedFile { name, path });
        }
    }
    Ok(files)
}
