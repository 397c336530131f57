//! Keeping settings, bests and recordings in a folder.

use crate::saves::Shelf;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Another copy of the game may hold the lock. These two give it two seconds to let go.
const LOCK_ATTEMPTS: u32 = 400;
const LOCK_RETRY: Duration = Duration::from_millis(5);

/// The folder at this path. It is made when it is first locked.
pub(crate) struct Disk(pub PathBuf);

impl Disk {
    fn path_of(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

/// Writes `temporary` through to the disk, and renames it. So `path` is never half written.
fn write_and_rename(temporary: &Path, path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create(temporary)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    drop(file);
    fs::rename(temporary, path)
}

impl Shelf for Disk {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.path_of(name)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(None),
                _ => Err(error),
            },
        }
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        // Always the same name, so that the next write replaces what a killed game has left behind.
        let temporary = self.path_of(&format!(".{name}.new"));
        let result = write_and_rename(&temporary, &self.path_of(name), text);
        if result.is_err() {
            let _ = fs::remove_file(&temporary);
        }
        result
    }

    fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        fs::rename(self.path_of(name), self.path_of(to))
    }

    fn lock(&self) -> io::Result<Box<dyn std::any::Any>> {
        fs::create_dir_all(&self.0)?;
        let file = File::create(self.path_of(".lock"))?;
        for _ in 0..LOCK_ATTEMPTS {
            match file.try_lock() {
                Ok(()) => return Ok(Box::new(file)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_RETRY),
                // Where the file system has no locks, saving unlocked is better than not saving.
                Err(TryLockError::Error(_)) => return Ok(Box::new(file)),
            }
        }
        Err(io::Error::new(
            ErrorKind::ResourceBusy,
            "another copy of the game is keeping it locked",
        ))
    }

    fn locate(&self, name: &str) -> String {
        self.path_of(name).display().to_string()
    }
}
