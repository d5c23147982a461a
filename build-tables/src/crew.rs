//! What does the work of a build, and who is told of it.

use fearless_simd::Level;

use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Progress};

pub struct Crew<'c> {
    pub(crate) workers: &'c Workers,
    pub(crate) vectors: Level,
    pub(crate) watcher: &'c mut Watcher<'c>,
}

impl Crew<'_> {
    /// The same crew, for a part of the work.
    pub(crate) fn lend(&mut self) -> Crew<'_> {
        Crew {
            watcher: self.watcher,
            ..*self
        }
    }

    /// Tells the watcher, who may stop the build.
    pub(crate) fn report(&mut self, progress: Progress) -> Result<(), BuildError> {
        match (self.watcher)(progress).is_break() {
            true => Err(BuildError::Stopped),
            false => Ok(()),
        }
    }
}
