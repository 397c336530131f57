//! Stored files in a folder.

use crate::saves::Shelf;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

pub(crate) struct Disk(pub PathBuf);

impl Shelf for Disk {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match fs::read(self.0.join(name)) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    fn write(&self, name: &str, text: &str) -> io::Result<()> {
        // One name for each file, so that what a kill leaves behind is taken up by the next write.
        let temporary = self.0.join(format!(".{name}.new"));
        let written = File::create(&temporary).and_then(|mut file| {
            file.write_all(text.as_bytes())
                .and_then(|()| file.sync_all())
        });
        written
            .and_then(|()| fs::rename(&temporary, self.0.join(name)))
            .inspect_err(|_| drop(fs::remove_file(&temporary)))
    }

    fn rename(&self, name: &str, to: &str) -> io::Result<()> {
        fs::rename(self.0.join(name), self.0.join(to))
    }

    fn lock(&self) -> io::Result<Box<dyn std::any::Any>> {
        fs::create_dir_all(&self.0)?;
        let file = File::create(self.0.join(".lock"))?;
        for _ in 0..400 {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
                // Where the file system has no locks, saving unlocked is better than not saving.
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Box::new(file)),
            }
        }
        Err(io::Error::other(
            "another copy of the game is keeping it locked",
        ))
    }

    fn locate(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }
}
