//! An audio file that can be read in several places at once.

use super::LoadError;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use symphonia::core::io::MediaSource;

/// An audio file as it is stored, for a song to be [streamed](crate::SongLoader::streaming) from.
/// Clones share it.
#[derive(Clone)]
pub struct AudioFile {
    name: String,
    bytes: Arc<dyn FileBytes>,
}

/// The content of a file, wherever it is kept.
#[doc(hidden)]
pub trait FileBytes: Send + Sync {
    /// In bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` from byte `start` on. It never reaches past the end.
    fn read_at(&self, start: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl AudioFile {
    /// A file on disk. It is read as it plays, and falls silent if it is changed or removed.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        if path.is_dir() {
            let message = format!("{name} is a folder. Name an audio file.");
            return Err(LoadError::new(message));
        }
        let opened = OnDisk::open(path);
        let (on_disk, _) = opened.map_err(|error| LoadError::unreadable(path, &error))?;
        Ok(Self::new(&name, Arc::new(on_disk)))
    }

    /// A file in memory. `name` stands for it in errors.
    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self::new(name, Arc::new(InMemory(bytes)))
    }

    #[doc(hidden)]
    pub fn new(name: &str, bytes: Arc<dyn FileBytes>) -> Self {
        let name = name.to_owned();
        Self { name, bytes }
    }

    /// The same file, with another name for errors.
    #[doc(hidden)]
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self::new(name, self.bytes)
    }

    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// All its bytes.
    #[doc(hidden)]
    pub fn content(&self) -> Result<Vec<u8>, LoadError> {
        let mut bytes = vec![0; self.bytes.size() as usize];
        let read = self.bytes.read_at(0, &mut bytes);
        read.map_err(|error| LoadError::unreadable(Path::new(&self.name), &error))?;
        Ok(bytes)
    }

    /// A reader at its first byte.
    pub(super) fn source(&self) -> Box<dyn MediaSource> {
        Box::new(Source {
            bytes: self.bytes.clone(),
            position: 0,
        })
    }
}

impl std::fmt::Debug for AudioFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "AudioFile({:?})", self.name)
    }
}

struct InMemory<B>(B);

impl<B: AsRef<[u8]> + Send + Sync> FileBytes for InMemory<B> {
    fn size(&self) -> u64 {
        self.0.as_ref().len() as u64
    }

    fn read_at(&self, start: u64, buffer: &mut [u8]) -> io::Result<()> {
        (&self.0.as_ref()[start as usize..]).read_exact(buffer)
    }
}

/// It is opened anew for each read. On Windows, an open file would keep a DAW from exporting over it.
#[derive(PartialEq)]
struct OnDisk {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

impl OnDisk {
    /// The file as it is now, and a handle on it.
    fn open(path: &Path) -> io::Result<(Self, File)> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        let on_disk = Self {
            path: std::path::absolute(path)?,
            size: metadata.len(),
            modified: metadata.modified().ok(),
        };
        Ok((on_disk, file))
    }
}

impl FileBytes for OnDisk {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, start: u64, buffer: &mut [u8]) -> io::Result<()> {
        let (now, mut file) = Self::open(&self.path)?;
        if now != *self {
            return Err(io::Error::other("it has been changed"));
        }
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(buffer)
    }
}

/// One reader's place in a file.
struct Source {
    bytes: Arc<dyn FileBytes>,
    position: u64,
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.bytes.size().saturating_sub(self.position);
        let length = left.min(buffer.len() as u64);
        if length > 0 {
            self.bytes
                .read_at(self.position, &mut buffer[..length as usize])?;
        }
        self.position += length;
        Ok(length as usize)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.bytes.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.bytes.size())
    }
}
