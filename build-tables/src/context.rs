//! What every step of a build needs: the threads, the instruction set and the progress callback.

use fearless_simd::Level;

use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Progress};

pub struct BuildContext<'c> {
    pub(crate) workers: &'c Workers,
    pub(crate) vectors: Level,
    pub(crate) watcher: &'c mut Watcher<'c>,
}

impl BuildContext<'_> {
    /// Borrows the context for a part of the work.
    pub(crate) fn lend(&mut self) -> BuildContext<'_> {
        BuildContext {
            watcher: self.watcher,
            ..*self
        }
    }

    /// Reports progress to the callback, which may stop the build.
    pub(crate) fn report(&mut self, progress: Progress) -> Result<(), BuildError> {
        match (self.watcher)(progress).is_break() {
            true => Err(BuildError::Stopped),
            false => Ok(()),
        }
    }
}
