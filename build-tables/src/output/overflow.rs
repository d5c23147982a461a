//! A place for a table that is only worked from, and may be larger than memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::{Sink, Spill};
use crate::BuildError;

/// So many bytes gather in memory before they go to disk.
const HELD_BYTES: usize = 4 << 20;

/// A small table stays in memory, and a larger one overflows into a temporary file.
#[derive(Default)]
pub struct Overflow {
    file: Option<File>,
    /// The bytes in the file. Those that are `held` follow them.
    written: u64,
    held: Vec<u8>,
}

impl Overflow {
    fn with_file(
        &mut self,
        offset: u64,
        action: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> Result<(), BuildError> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(Spill::Temporary.open_pages()?),
        };
        let done = (file.seek(SeekFrom::Start(offset))).and_then(|_| action(file));
        done.map_err(|error| Spill::Temporary.failed(error))
    }
}

impl Sink for Overflow {
    fn append(&mut self, bytes: &[u8]) -> Result<(), BuildError> {
        Sink::append(&mut self.held, bytes)?;
        if self.held.len() >= HELD_BYTES && !matches!(self.spill(), Spill::Never) {
            let held = std::mem::take(&mut self.held);
            self.with_file(self.written, |file| file.write_all(&held))?;
            self.written += held.len() as u64;
        }
        Ok(())
    }

    /// Nothing reads the front of such a table.
    fn write_front(&mut self, _: &[u8]) -> Result<(), BuildError> {
        Ok(())
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), BuildError> {
        let on_disk = self.written.saturating_sub(offset).min(bytes.len() as u64);
        let (on_disk, held) = bytes.split_at_mut(on_disk as usize);
        if !on_disk.is_empty() {
            self.with_file(offset, |file| file.read_exact(on_disk))?;
        }
        self.held.read_at(offset.saturating_sub(self.written), held)
    }

    fn truncate(&mut self, len: u64) -> Result<(), BuildError> {
        self.written = self.written.min(len);
        Sink::truncate(&mut self.held, len - self.written)
    }
}
