//! The paths of data files: how they are spelt, and how they are sorted.

use std::path::Path;

/// `path` with forward slashes, and with `.` and `..` worked out. Libraries join paths as the
/// system does, as in `levels\..\art\tiles.tsx`.
pub(super) fn tidy_path(path: &Path) -> String {
    let path = path.to_string_lossy();
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            // A path that has left the assets goes on upwards.
            ".." if parts.last().is_some_and(|&last| last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The same with a slash at its end, which tells a folder from a file.
pub(super) fn tidy_folder(folder: &Path) -> String {
    tidy_path(folder) + "/"
}

/// Whether an error `message` begins by naming the file at `path`.
pub(super) fn is_named_in(message: &str, path: &str) -> bool {
    let rest = message.strip_prefix(path);
    rest.is_some_and(|rest| rest.starts_with([':', ' ']))
}

/// A key that sorts paths as people count. Case is ignored, and numbers are padded with zeros.
pub(super) fn counting_order(path: &str) -> String {
    /// More digits than a file's number has.
    const WIDTH: usize = 20;
    let characters: Vec<char> = path.to_lowercase().chars().collect();
    let is_same_kind = |one: &char, next: &char| one.is_ascii_digit() == next.is_ascii_digit();
    let mut key = String::new();
    for run in characters.chunk_by(is_same_kind) {
        if run[0].is_ascii_digit() {
            key.extend(std::iter::repeat_n('0', WIDTH.saturating_sub(run.len())));
        }
        key.extend(run);
    }
    key
}
