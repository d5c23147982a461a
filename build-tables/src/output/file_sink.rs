//! A table on its way to disk: locked against other builds, resumable, and put in place by a rename.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::replace::rename_into_place;
use super::sync::Syncer;
use super::{Journal, Paths, Sink, Spill, work_file};
use crate::BuildError;
use crate::cost::HUGE_PAGE;

/// Syncing as the table grows spreads out the waiting, which would otherwise all come at the end.
const SYNC_EVERY: usize = 32 << 20;

pub struct FileSink {
    paths: Paths,
    partial: File,
    /// Holds the lock.
    journal: File,
    /// The length of the table so far, of which `unwritten` is the end.
    len: u64,
    unwritten: Vec<u8>,
    unsynced: usize,
    syncer: Syncer,
}

impl FileSink {
    pub fn open(paths: Paths) -> Result<FileSink, BuildError> {
        paths.check_work_files()?;
        let journal = paths.open(&paths.journal)?;
        if !lock(&journal, &paths.journal).map_err(|error| paths.failed(error))? {
            return Err(BuildError::Busy { path: paths.table });
        }
        let partial = paths.open(&paths.partial)?;
        let to_sync = partial.try_clone().map_err(|error| paths.failed(error))?;
        Ok(FileSink {
            syncer: Syncer::new(to_sync, paths.partial.clone()),
            partial,
            paths,
            journal,
            len: 0,
            unwritten: Vec::with_capacity(HUGE_PAGE as usize),
            unsynced: 0,
        })
    }

    pub fn journal(&mut self) -> Result<Journal, BuildError> {
        let file = self.attempt(|sink| sink.journal.try_clone())?;
        Ok(Journal::new(file, self.paths.table.clone()))
    }

    /// Puts the finished table in place, and returns its length. After an error the old one stands.
    pub fn publish(mut self, force: bool) -> Result<u64, BuildError> {
        self.attempt(|sink| sink.syncer.finish())?;
        if !force {
            // Another file may have been saved there during a long build.
            self.paths.check_holds_a_table()?;
        }
        self.attempt(|sink| sink.replace_table())?;
        // The table is in place, so nothing below can fail the build. Syncing a folder takes the
        // right to list it, and without that sync a power cut can only bring the old table back.
        self.paths.remove_work_files();
        #[cfg(unix)]
        let _ = File::open(self.paths.folder()).and_then(|folder| folder.sync_all());
        Ok(self.len)
    }

    fn replace_table(&self) -> io::Result<()> {
        let (paths, partial) = (&self.paths, &self.paths.partial);
        if !work_file::is_at(&self.partial, partial)? {
            let lost = format!("{} was removed or replaced", partial.display());
            return Err(io::Error::other(lost));
        }
        #[cfg(unix)]
        if let Ok(old) = paths.table.symlink_metadata()
            && old.is_file()
        {
            return super::access::inherit(&self.partial, &old, || rename_into_place(paths));
        }
        rename_into_place(paths)
    }

    /// Ends a build that failed with `error`, and removes work that can never be resumed. A failed
    /// sync is reported instead, since it may be the cause.
    pub fn abandon(mut self, error: BuildError) -> BuildError {
        let error = self
            .attempt(|sink| sink.syncer.wait())
            .err()
            .unwrap_or(error);
        if !error.is_resumable() {
            self.paths.remove_work_files();
        }
        error
    }

    fn open_scratch(&self) -> Result<FileSink, BuildError> {
        let mut scratch = FileSink::open(self.paths.scratch())?;
        scratch.syncer.report_to(&self.syncer);
        Ok(scratch)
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
        if self.unsynced >= SYNC_EVERY && self.syncer.is_idle() {
            self.unsynced = 0;
            self.syncer.start()?;
        }
        Ok(())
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
            sink.syncer.truncate(len)
        })
    }

    fn check_disk(&self, more: u64) -> Result<(), BuildError> {
        self.paths.check_disk(self.len + more)
    }

    fn spill(&self) -> Spill {
        Spill::Beside(self.paths.spill(0))
    }

    fn scratch(&mut self) -> Result<(Box<dyn Sink>, Option<Journal>), BuildError> {
        let mut sink = self.open_scratch()?;
        let journal = sink.journal()?;
        Ok((Box::new(sink), Some(journal)))
    }
}

impl Drop for FileSink {
    /// A stopped build keeps all it can. The journal's digests catch a write that fails here.
    fn drop(&mut self) {
        let _ = self.write_out();
        // A failed sync cuts the file, which must happen before the next build can take the lock.
        self.syncer.join();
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
    use retrotab::{Encoding, GameName};

    use super::*;
    use crate::output::{Code, Writer};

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

    fn sink_at(table: &Path) -> FileSink {
        FileSink::open(Paths::of(table).unwrap()).unwrap()
    }

    fn writer<'w>(sink: &'w mut FileSink, code: Code) -> Writer<'w> {
        let journal = sink.journal().unwrap().written_by(code);
        let name = GameName::new("game").unwrap();
        Writer::new(name, [].into_iter(), Encoding::Fast, sink, Some(journal))
    }

    /// Takes over what there is, adds a level for each of `notes`, and returns the notes taken over.
    fn resume(sink: &mut FileSink, code: Code, notes: &[u8]) -> Vec<u8> {
        let mut writer = writer(sink, code);
        let kept = std::iter::from_fn(|| writer.replay().unwrap())
            .flatten()
            .collect();
        for &note in notes {
            writer.append(&[note; 5000]).unwrap();
            writer.checkpoint(&[note]).unwrap();
        }
        writer.flush().unwrap();
        kept
    }

    #[test]
    fn after_a_failed_sync_only_what_was_synced_before_is_resumed() {
        for is_in_background in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let table = folder.path().join("t.rtab");
            let mut sink = sink_at(&table);
            resume(&mut sink, Code::BUILT_IN, &[1, 2]);
            sink.syncer.finish().unwrap();
            sink.journal.seek(SeekFrom::Start(8)).unwrap();
            assert_eq!(resume(&mut sink, Code::BUILT_IN, &[3, 4]), [1, 2]);
            sink.syncer.fail_from_now_on();
            let error = if is_in_background {
                sink.syncer.start().unwrap();
                sink.abandon(BuildError::Stopped)
            } else {
                sink.publish(false).unwrap_err()
            };
            assert!(error.to_string().contains("the disk failed"), "{error}");
            assert_eq!(resume(&mut sink_at(&table), Code::BUILT_IN, &[]), [1, 2]);
        }
    }

    #[test]
    fn a_failed_sync_of_a_second_table_fails_the_build() {
        let folder = tempfile::tempdir().unwrap();
        let sink = sink_at(&folder.path().join("t.rtab"));
        let mut scratch = sink.open_scratch().unwrap();
        scratch.syncer.fail_from_now_on();
        scratch.syncer.start().unwrap();
        drop(scratch);
        assert!(
            sink.publish(false)
                .unwrap_err()
                .to_string()
                .contains("the disk failed")
        );
    }

    #[test]
    fn work_is_resumed_only_by_the_code_that_did_it() {
        let folder = tempfile::tempdir().unwrap();
        let kept = |first, second| {
            let table = tempfile::tempdir_in(&folder).unwrap().keep().join("t.rtab");
            resume(&mut sink_at(&table), first, &[1]);
            resume(&mut sink_at(&table), second, &[]) == [1]
        };
        let [one, other, unknown] = [Some(1), Some(2), None].map(Code::Hashed);
        assert!(kept(one, one) && kept(Code::ThisProgram, Code::ThisProgram));
        assert!(!kept(one, other) && !kept(one, Code::ThisProgram));
        assert!(!kept(unknown, unknown) && !kept(one, unknown));
    }
}
