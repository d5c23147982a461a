//! Building to a file.

use std::path::{Path, PathBuf};

use super::{Buildable, Builder, check_memory};
use crate::BuildError;
use crate::output::{FileSink, Paths};

/// What a build to a file did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The positions that the table answers.
    pub positions: u64,
    /// The length of the file.
    pub bytes: u64,
    /// How many of those bytes an earlier, stopped build had left.
    pub resumed_bytes: u64,
}

impl Builder<'_> {
    /// Checks what [`Builder::to_file`] checks first: that `path` can be replaced, and that the
    /// memory and the disk suffice for the least that the build needs.
    ///
    /// # Errors
    ///
    /// Those of [`Builder::cost`], and [`BuildError::Io`], [`BuildError::NotEnoughMemory`] or
    /// [`BuildError::NotEnoughDisk`].
    pub fn check_room(
        &self,
        game: &impl Buildable,
        path: impl AsRef<Path>,
    ) -> Result<(), BuildError> {
        let (cost, paths) = (game.foreseen_cost(self)?, Paths::of(path.as_ref())?);
        paths.check()?;
        check_memory(cost, 0)?;
        paths.check_disk(cost.least_disk)
    }

    /// Checks the likely amounts, which are worth a warning.
    #[cfg(feature = "command")]
    pub(crate) fn check_likely_room(
        &self,
        game: &impl Buildable,
        path: &Path,
    ) -> Result<(), BuildError> {
        let cost = game.foreseen_cost(self)?;
        crate::machine::check_memory(cost.memory)?;
        Paths::of(path)?.check_disk(cost.disk)
    }

    /// The files that [`Builder::to_file`] overwrites: the table and its two working files.
    #[doc(hidden)]
    pub fn files_written(path: &Path) -> Vec<PathBuf> {
        Paths::of(path).map_or(Vec::new(), |paths| paths.all().into())
    }

    /// Writes the table of `game` to `path`, which it replaces in one step once the table is whole.
    /// A link is followed, and a file keeps its mode and, where the user may set them, its owner
    /// and group.
    ///
    /// Until then the work is in `path.partial` and `path.journal`. If the build is stopped, killed
    /// or out of disk, the same call resumes from them. A `tiny` table of a game given by its rules
    /// also has `path.partial-keys` and `path.journal-keys`.
    ///
    /// # Errors
    ///
    /// Those of [`Builder::check_room`] and [`Builder::to_vec`], [`BuildError::Io`] if a write
    /// fails, and [`BuildError::Busy`] if another build is writing `path`. After any error, what
    /// was at `path` is still there.
    pub fn to_file(
        &mut self,
        game: &impl Buildable,
        path: impl AsRef<Path>,
    ) -> Result<Report, BuildError> {
        game.foreseen_cost(self)?;
        self.unless_forced(|| self.check_room(game, &path))?;
        let mut sink = FileSink::open(Paths::of(path.as_ref())?)?;
        let journal = sink.journal()?;
        match game.write_table(self, &mut sink, Some(journal)) {
            Ok(written) => Ok(Report {
                positions: written.positions,
                bytes: sink.publish()?,
                resumed_bytes: written.resumed_bytes,
            }),
            Err(
                resumable @ (BuildError::Stopped
                | BuildError::Io { .. }
                | BuildError::AllocationFailed { .. }
                | BuildError::NotEnoughDisk { .. }
                | BuildError::Outgrown { .. }),
            ) => Err(resumable),
            Err(lasting) => {
                sink.discard();
                Err(lasting)
            }
        }
    }
}
