//! A table on its way to disk: locked against other builds, resumable, and put in place by a rename.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread::JoinHandle;

use same_file::Handle;

use super::{Journal, Paths, Sink};
use crate::BuildError;

/// The system would hold written pages back, and leave all the waiting for the last sync.
const SYNC_EVERY: usize = 32 << 20;
/// Linux can keep a write of one whole huge page as one, which spares the table's readers most of
/// their TLB misses.
const HUGE_PAGE: u64 = 2 << 20;

pub struct FileSink {
    paths: Paths,
    partial: File,
    /// Holds the lock.
    journal: File,
    /// The length of the table so far, of which `unwritten` is the end.
    len: u64,
    unwritten: Vec<u8>,
    unsynced: usize,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl FileSink {
    pub fn open(paths: Paths) -> Result<FileSink, BuildError> {
        let journal = match lock(&paths.journal) {
            Ok(journal) => journal,
            Err(TryLockError::WouldBlock) => return Err(BuildError::Busy { path: paths.table }),
            Err(TryLockError::Error(error)) => return Err(paths.failed(error)),
        };
        Ok(FileSink {
            partial: open_or_create(&paths.partial).map_err(|error| paths.failed(error))?,
            paths,
            journal,
            len: 0,
            unwritten: Vec::new(),
            unsynced: 0,
            syncing: None,
        })
    }

    pub fn journal(&mut self) -> Result<Journal, BuildError> {
        let file = self.attempt(|sink| sink.journal.try_clone())?;
        Ok(Journal::new(file, self.paths.table.clone()))
    }

    /// Puts the finished table in place, and returns its length.
    pub fn publish(mut self) -> Result<u64, BuildError> {
        self.attempt(|sink| {
            sink.await_sync()?;
            sink.partial.sync_all()?;
            fs::rename(&sink.paths.partial, &sink.paths.table)?;
            fs::remove_file(&sink.paths.journal)?;
            #[cfg(unix)]
            File::open(sink.paths.folder())?.sync_all()?;
            Ok(sink.partial.metadata()?.len())
        })
    }

    /// Removes work that can never be resumed. The error that led here matters more than any of its own.
    pub fn discard(self) {
        let _ = fs::remove_file(&self.paths.partial);
        let _ = fs::remove_file(&self.paths.journal);
    }

    fn attempt<T>(
        &mut self,
        action: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> Result<T, BuildError> {
        action(self).map_err(|error| self.paths.failed(error))
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.unwritten.extend_from_slice(bytes);
        self.len += bytes.len() as u64;
    }

    fn write_out(&mut self) -> io::Result<()> {
        let start = self.len - self.unwritten.len() as u64;
        self.unsynced += self.unwritten.len();
        self.partial.seek(SeekFrom::Start(start))?;
        self.partial.write_all(self.unwritten.drain(..).as_slice())
    }

    fn sync_in_background(&mut self) -> io::Result<()> {
        if self.unsynced >= SYNC_EVERY && self.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            self.await_sync()?;
            let partial = self.partial.try_clone()?;
            self.syncing = Some(std::thread::Builder::new().spawn(move || partial.sync_data())?);
            self.unsynced = 0;
        }
        Ok(())
    }

    fn await_sync(&mut self) -> io::Result<()> {
        let syncing = self.syncing.take();
        syncing.map_or(Ok(()), |thread| {
            thread.join().expect("syncing does not panic")
        })
    }
}

impl Sink for FileSink {
    fn append(&mut self, mut bytes: &[u8]) -> Result<(), BuildError> {
        self.attempt(|sink| {
            while let Some(end_of_page) =
                bytes.split_off(..(HUGE_PAGE - sink.len % HUGE_PAGE) as usize)
            {
                sink.hold(end_of_page);
                sink.write_out()?;
            }
            sink.hold(bytes);
            sink.sync_in_background()
        })
    }

    fn write_front(&mut self, front: &[u8]) -> Result<(), BuildError> {
        self.attempt(|sink| {
            sink.write_out()?;
            sink.partial.rewind()?;
            sink.partial.write_all(front)
        })
    }

    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<(), BuildError> {
        self.attempt(|sink| {
            sink.write_out()?;
            sink.partial.seek(SeekFrom::Start(offset))?;
            sink.partial.read_exact(bytes)
        })
    }

    fn truncate(&mut self, len: u64) -> Result<(), BuildError> {
        self.len = len;
        self.attempt(|sink| sink.partial.set_len(len))
    }
}

impl Drop for FileSink {
    /// A stopped build keeps all it can. The journal's digests catch a write that fails here.
    fn drop(&mut self) {
        let _ = self.write_out();
        // Closing is not enough: a child that the program has forked meanwhile shares the lock.
        let _ = self.journal.unlock();
    }
}

fn open_or_create(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}

fn lock(path: &Path) -> Result<File, TryLockError> {
    let file = open_or_create(path).map_err(TryLockError::Error)?;
    file.try_lock()?;
    // A build that finished since the opening has deleted this file, so its lock guards nothing.
    let held = file
        .try_clone()
        .and_then(Handle::from_file)
        .map_err(TryLockError::Error)?;
    match Handle::from_path(path) {
        Ok(current) if current == held => Ok(file),
        _ => Err(TryLockError::WouldBlock),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_ends_with_the_build_though_a_forked_child_shares_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let open = || FileSink::open(Paths::of(&folder.path().join("t.rtab")).unwrap());
        let first = open().unwrap();
        let _inherited = first.journal.try_clone().unwrap();
        assert!(matches!(open(), Err(BuildError::Busy { .. })));
        drop(first);
        assert!(open().is_ok());
    }
}
