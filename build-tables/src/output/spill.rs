//! Where a build from rules puts what does not fit in memory.

use std::fs::{self, File};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::UNIX_EPOCH;

#[cfg(feature = "files")]
use super::Paths;
use crate::BuildError;

#[derive(Clone)]
pub enum Spill {
    /// The build fails when its memory is full.
    Never,
    /// A nameless file in the system's temporary folder.
    Temporary,
    /// A pair of work files, from which a stopped build resumes: the pages, and their checkpoint.
    #[cfg(feature = "files")]
    Beside(Paths),
}

impl Spill {
    /// That of work which has no output file.
    pub fn usual() -> Spill {
        match cfg!(target_family = "wasm") {
            true => Spill::Never,
            false => Spill::Temporary,
        }
    }

    pub fn outlives_the_build(&self) -> bool {
        !matches!(self, Spill::Never | Spill::Temporary)
    }

    /// Opens the file of pages. It may start with a signature.
    pub fn open_pages(&self) -> Result<File, BuildError> {
        #[cfg(feature = "files")]
        if let Spill::Beside(paths) = self {
            paths.check_work_files()?;
            return paths.open(&paths.partial);
        }
        nameless_file().map_err(|error| self.failed(error))
    }

    /// What [`Spill::write_checkpoint`] last wrote, if anything can be read.
    pub fn read_checkpoint(&self) -> Option<Vec<u8>> {
        #[cfg(feature = "files")]
        if let Spill::Beside(paths) = self
            && paths.journal.is_file()
        {
            paths.check_work_files().ok()?;
            let (mut file, mut bytes) = (paths.open(&paths.journal).ok()?, Vec::new());
            return io::Read::read_to_end(&mut file, &mut bytes)
                .ok()
                .map(|_| bytes);
        }
        None
    }

    #[cfg_attr(not(feature = "files"), allow(unused_variables))]
    pub fn write_checkpoint(&self, bytes: &[u8]) -> Result<(), BuildError> {
        #[cfg(feature = "files")]
        if let Spill::Beside(paths) = self {
            let mut file = paths.open(&paths.journal)?;
            return io::Write::write_all(&mut file, bytes)
                .and_then(|()| file.set_len((super::WORK_SIGNATURE.len() + bytes.len()) as u64))
                .and_then(|()| super::sync::sync(&file))
                .map_err(|error| self.failed(error));
        }
        Ok(())
    }

    /// Waits until the file of pages is on the disk.
    #[cfg_attr(not(feature = "files"), allow(unused_variables))]
    pub fn sync(&self, pages: &File) -> Result<(), BuildError> {
        #[cfg(feature = "files")]
        super::sync::sync(pages).map_err(|error| self.failed(error))?;
        Ok(())
    }

    /// Removes both files.
    pub fn remove(&self) {
        #[cfg(feature = "files")]
        if let Spill::Beside(paths) = self {
            paths.remove_pair();
        }
    }

    pub fn failed(&self, error: io::Error) -> BuildError {
        let path = match self {
            #[cfg(feature = "files")]
            Spill::Beside(paths) => paths.partial.clone(),
            _ => std::env::temp_dir(),
        };
        BuildError::Io { path, error }
    }
}

/// The name is removed at once, so not even a kill leaves the file behind.
fn nameless_file() -> io::Result<File> {
    static MADE: AtomicU64 = AtomicU64::new(0);
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let (process, nth) = (std::process::id(), MADE.fetch_add(1, Relaxed));
    let path = std::env::temp_dir().join(format!("retrotab-{process}-{nth}-{now}"));
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = (options.read(true).write(true).create_new(true)).open(&path)?;
    fs::remove_file(path).map(|()| file)
}
