//! A table on its way to disk: locked against other builds, resumable, and put in place by a rename.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::thread::JoinHandle;

use super::{Journal, Paths, Sink, open_work_file, work_file};
use crate::BuildError;
use crate::cost::HUGE_PAGE;

/// The system would hold written pages back, and leave all the waiting for the last sync.
const SYNC_EVERY: usize = 32 << 20;
/// It makes one system call.
const SYNC_STACK: usize = 64 << 10;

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
    scratch: Option<Paths>,
}

impl FileSink {
    pub fn open(paths: Paths) -> Result<FileSink, BuildError> {
        paths.check_work_files()?;
        // The old table may be private, and the new one takes its mode only at the end.
        let open = |path: &Path| {
            let opened = open_work_file(path, paths.table.exists());
            opened.map_err(|error| paths.failed_to_open(path, error))
        };
        let journal = open(&paths.journal)?;
        if !lock(&journal, &paths.journal).map_err(|error| paths.failed(error))? {
            return Err(BuildError::Busy { path: paths.table });
        }
        Ok(FileSink {
            partial: open(&paths.partial)?,
            paths,
            journal,
            len: 0,
            unwritten: Vec::with_capacity(HUGE_PAGE as usize),
            unsynced: 0,
            syncing: None,
            scratch: None,
        })
    }

    pub fn journal(&mut self) -> Result<Journal, BuildError> {
        let file = self.attempt(|sink| sink.journal.try_clone())?;
        Ok(Journal::new(file, self.paths.table.clone()))
    }

    /// Puts the finished table in place, and returns its length. After an error the old one stands.
    pub fn publish(mut self) -> Result<u64, BuildError> {
        self.attempt(|sink| {
            sink.await_sync()?;
            sink.partial.sync_all()?;
            sink.replace_table()
        })?;
        // The table is in place, so these cannot fail the build. Syncing a folder takes the right
        // to list it, and without the sync a power cut can only bring the old table back.
        self.scratch.iter().for_each(Paths::remove_work_files);
        let _ = fs::remove_file(&self.paths.journal);
        #[cfg(unix)]
        let _ = File::open(self.paths.folder()).and_then(|folder| folder.sync_all());
        Ok(self.len)
    }

    fn replace_table(&self) -> io::Result<()> {
        let Paths { table, partial, .. } = &self.paths;
        if !work_file::is_at(&self.partial, partial)? {
            let lost = format!("{} was removed or replaced", partial.display());
            return Err(io::Error::other(lost));
        }
        #[cfg(unix)]
        if let Some(old) = table.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            return super::access::inherit(&self.partial, &old, || fs::rename(partial, table));
        }
        fs::rename(partial, table)
    }

    /// Removes work that can never be resumed.
    pub fn discard(self) {
        self.scratch.iter().for_each(Paths::remove_work_files);
        self.paths.remove_work_files();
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
            // Where no thread can start, the last sync does it all.
            let thread = std::thread::Builder::new().stack_size(SYNC_STACK);
            self.syncing = thread.spawn(move || partial.sync_data()).ok();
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

    fn flush(&mut self) -> Result<(), BuildError> {
        self.attempt(FileSink::write_out)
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
        self.attempt(|sink| {
            sink.write_out()?;
            sink.len = len;
            sink.partial.set_len(len)
        })
    }

    fn check_disk(&self, more: u64) -> Result<(), BuildError> {
        self.paths.check_disk(self.len + more)
    }

    fn scratch(&mut self) -> Result<(Box<dyn Sink>, Option<Journal>), BuildError> {
        let mut sink = FileSink::open(self.paths.scratch())?;
        self.scratch = Some(self.paths.scratch());
        let journal = sink.journal()?;
        Ok((Box::new(sink), Some(journal)))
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

/// False if another build has the output.
fn lock(journal: &File, path: &Path) -> io::Result<bool> {
    match journal.try_lock() {
        // A build that finished since the opening has deleted this file, so its lock guards nothing.
        Ok(()) => work_file::is_at(journal, path),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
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
