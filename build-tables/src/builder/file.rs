//! Building to a file.

use std::path::Path;

use super::{Buildable, Builder, check_memory};
use crate::output::{FileSink, Paths};
use crate::{BuildError, Cost};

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
    /// Checks that a table can be written to `path`, whatever its game. That lets a program fail
    /// before it does slow work of its own.
    ///
    /// # Errors
    ///
    /// [`BuildError::Io`] if `path` cannot be replaced, or someone else's file has the name of a
    /// work file. [`BuildError::NotATable`] if `path` holds anything but a table, unless the build
    /// is [forced](Builder::force).
    pub fn check_output(&self, path: impl AsRef<Path>) -> Result<(), BuildError> {
        let paths = Paths::of(path.as_ref())?;
        paths.check()?;
        self.unless_forced(|| paths.check_holds_a_table())
    }

    /// Checks what [`Builder::to_file`] checks first: that `path` can be replaced, and that the
    /// memory and the disk suffice for the least that the build needs.
    ///
    /// # Errors
    ///
    /// Those of [`Builder::cost`] and [`Builder::check_output`], and
    /// [`BuildError::NotEnoughMemory`] or [`BuildError::NotEnoughDisk`].
    pub fn check_room(
        &self,
        game: &(impl Buildable + ?Sized),
        path: impl AsRef<Path>,
    ) -> Result<(), BuildError> {
        let cost = game.foreseen_cost(self)?;
        self.check_output(&path)?;
        check_least_room(cost, path.as_ref())
    }

    /// Checks the likely amounts, which are worth a warning.
    #[cfg(feature = "command")]
    pub(crate) fn check_likely_room(
        &self,
        game: &(impl Buildable + ?Sized),
        path: &Path,
    ) -> Result<(), BuildError> {
        let cost = game.foreseen_cost(self)?;
        crate::machine::check_memory(cost.memory)?;
        Paths::of(path)?.check_disk(cost.disk)
    }

    /// Does the share of a process that does not write the table. If its machine has the output's
    /// folder, it spills there.
    #[cfg(feature = "command")]
    pub(crate) fn assist(
        &mut self,
        game: &(impl Buildable + ?Sized),
        path: &Path,
    ) -> Result<(), BuildError> {
        use crate::output::{Nowhere, Spill};
        let spill = match Paths::of(path) {
            Ok(paths) if paths.folder().is_dir() => {
                Spill::Beside(paths.spill(self.exchange.rank().number))
            }
            _ => Spill::usual(),
        };
        game.write_table(self, &mut Nowhere(spill), None).map(drop)
    }

    /// Writes the table of `game` to `path`, which it replaces in one step once the table is whole.
    /// A link is followed. On Unix a file keeps its mode and, where the user may set them, its owner
    /// and group.
    ///
    /// Until then the work is in `path.partial`, `path.journal` and files named like them. If the
    /// build is stopped, killed or out of disk, the same call resumes from them. A game of your own
    /// resumes only in the very same program, since its rules may have changed in any other.
    ///
    /// # Errors
    ///
    /// Those of [`Builder::check_room`] and [`Builder::to_vec`], [`BuildError::Io`] if a write
    /// fails, and [`BuildError::Busy`] if another build is writing `path`. After any error, what
    /// was at `path` is still there.
    pub fn to_file(
        &mut self,
        game: &(impl Buildable + ?Sized),
        path: impl AsRef<Path>,
    ) -> Result<Report, BuildError> {
        let cost = game.foreseen_cost(self)?;
        self.check_output(&path)?;
        self.unless_forced(|| check_least_room(cost, path.as_ref()))?;
        let mut sink = FileSink::open(Paths::of(path.as_ref())?)?;
        let journal = sink.journal()?;
        match game.write_table(self, &mut sink, Some(journal)) {
            Ok(written) => Ok(Report {
                positions: written.positions,
                bytes: sink.publish(self.force)?,
                resumed_bytes: written.resumed_bytes,
            }),
            Err(error) => Err(sink.abandon(error)),
        }
    }
}

fn check_least_room(cost: Cost, path: &Path) -> Result<(), BuildError> {
    check_memory(cost, 0)?;
    Paths::of(path)?.check_disk(cost.least_disk)
}
