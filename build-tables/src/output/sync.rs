//! Getting a work file's bytes onto the disk, and forgetting those that did not get there.
//!
//! After a failed sync, Linux marks the pages as written and goes on serving them from memory. They
//! would pass the journal's digests, and the next sync would succeed without writing them. So a
//! failure cuts the file back to the length that was last synced.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

/// The thread only makes a few system calls.
const STACK: usize = 64 << 10;

pub(super) struct Syncer {
    file: Arc<SyncedFile>,
    running: Option<JoinHandle<()>>,
    /// The first failure in any file of the build, until it is reported.
    failure: Arc<Mutex<Option<io::Error>>>,
}

struct SyncedFile {
    file: File,
    path: PathBuf,
    synced_len: Mutex<u64>,
    /// Tests put a sync that fails here.
    sync: fn(&File) -> io::Result<()>,
}

impl Syncer {
    pub fn new(file: File, path: PathBuf) -> Syncer {
        Syncer {
            file: Arc::new(SyncedFile {
                file,
                path,
                synced_len: Mutex::new(0),
                sync,
            }),
            running: None,
            failure: Arc::default(),
        }
    }

    /// Makes `other` report this file's failures too, even after this one is dropped.
    pub fn report_to(&mut self, other: &Syncer) {
        self.failure = other.failure.clone();
    }

    pub fn is_idle(&self) -> bool {
        self.running.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Starts to sync in the background. Where no thread can start, the last sync does it all.
    pub fn start(&mut self) -> io::Result<()> {
        self.wait()?;
        let (file, failure) = (self.file.clone(), self.failure.clone());
        let thread = std::thread::Builder::new().stack_size(STACK);
        let spawned = thread.spawn(move || {
            if let Err(error) = file.sync_or_cut() {
                failure.lock().unwrap().get_or_insert(error);
            }
        });
        self.running = spawned.ok();
        Ok(())
    }

    /// Waits for the background sync, and reports any that has failed.
    pub fn wait(&mut self) -> io::Result<()> {
        self.join();
        self.failure.lock().unwrap().take().map_or(Ok(()), Err)
    }

    /// Syncs all that has been written.
    pub fn finish(&mut self) -> io::Result<()> {
        self.wait()?;
        self.file.sync_or_cut()
    }

    /// Keeps only the first `len` bytes of the file.
    pub fn truncate(&mut self, len: u64) -> io::Result<()> {
        self.wait()?;
        let mut synced_len = self.file.synced_len.lock().unwrap();
        *synced_len = len.min(*synced_len);
        self.file.file.set_len(len)
    }

    #[cfg(test)]
    pub fn fail_from_now_on(&mut self) {
        self.join();
        Arc::get_mut(&mut self.file).unwrap().sync = |_| Err(io::Error::other("the disk failed"));
    }

    pub fn join(&mut self) {
        if let Some(thread) = self.running.take() {
            thread.join().expect("syncing does not panic");
        }
    }
}

impl SyncedFile {
    /// Cuts at once, since the build may be killed before it hears of the failure. If it writes on
    /// meanwhile, it leaves a hole, and no digest past the hole will match.
    fn sync_or_cut(&self) -> io::Result<()> {
        let mut synced_len = self.synced_len.lock().unwrap();
        let len = self.file.metadata()?.len();
        let synced = (self.sync)(&self.file);
        if synced.is_ok() {
            *synced_len = len;
        } else if self.cut(*synced_len).is_err() {
            let _ = fs::remove_file(&self.path);
        }
        synced
    }

    /// The signature stays, so that the next build still knows the file for one of ours.
    fn cut(&self, synced_len: u64) -> io::Result<()> {
        let signature_len = super::WORK_SIGNATURE.len() as u64;
        self.file.set_len(synced_len.max(signature_len))
    }
}

/// A file system that cannot sync at all does not fail the build.
pub(super) fn sync(file: &File) -> io::Result<()> {
    let synced = match file.sync_all() {
        // On macOS `sync_all` also flushes the drive's cache, which an SMB share cannot do.
        #[cfg(unix)]
        Err(error) if is_unsupported(&error) => plain_fsync(file),
        synced => synced,
    };
    match synced {
        Err(error) if is_unsupported(&error) => Ok(()),
        synced => synced,
    }
}

fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(libc::ENOTSUP | libc::ENOTTY | libc::EINVAL) = error.raw_os_error() {
        return true;
    }
    error.kind() == io::ErrorKind::Unsupported
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn plain_fsync(file: &File) -> io::Result<()> {
    // SAFETY: the descriptor is open.
    match unsafe { libc::fsync(std::os::fd::AsRawFd::as_raw_fd(file)) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn a_file_that_cannot_be_synced_is_no_failure() {
        let file = std::fs::File::open("/dev/null").unwrap();
        assert!(file.sync_all().is_err());
        super::sync(&file).unwrap();
    }
}
