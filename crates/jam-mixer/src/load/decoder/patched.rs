//! A file that reads as if some of its bytes were others. The file itself is not changed.

use std::io::{self, Read, Seek, SeekFrom};
use symphonia::core::io::MediaSource;

pub(super) struct Patched {
    file: Box<dyn MediaSource>,
    /// Each is a position, and the bytes to be read there.
    patches: Vec<(u64, [u8; 4])>,
}

impl Patched {
    pub fn new(file: Box<dyn MediaSource>, patches: Vec<(u64, [u8; 4])>) -> Self {
        Self { file, patches }
    }
}

impl Read for Patched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.file.stream_position()?;
        let length = self.file.read(buffer)?;
        for (patch_start, bytes) in &self.patches {
            for (position, &byte) in (*patch_start..).zip(bytes) {
                if (start..start + length as u64).contains(&position) {
                    buffer[(position - start) as usize] = byte;
                }
            }
        }
        Ok(length)
    }
}

impl Seek for Patched {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl MediaSource for Patched {
    fn is_seekable(&self) -> bool {
        self.file.is_seekable()
    }

    fn byte_len(&self) -> Option<u64> {
        self.file.byte_len()
    }
}
