//! The front door: options, and the three things to do with a game.

#[cfg(test)]
mod same_bytes;

use std::num::NonZero;
use std::ops::ControlFlow;

use fearless_simd::Level;
use retrotab::Encoding;

use crate::cost::Forecast;
use crate::engine::{Goal, Job};
use crate::output::{Sink, Writer};
use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Cost, Progress, Solvable};

/// Solves games. The same game and encoding give the same bytes on any machine and any number of
/// threads. Memory holds two levels of positions, not the table.
pub struct Builder<'a> {
    encoding: Encoding,
    threads: Option<NonZero<usize>>,
    watcher: Box<Watcher<'a>>,
    vectors: Level,
}

/// What a build to a file did.
#[cfg(feature = "files")]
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

impl Default for Builder<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Builder<'a> {
    /// The `fast` encoding, on all cores.
    pub fn new() -> Self {
        Builder {
            encoding: Encoding::Fast,
            threads: None,
            watcher: Box::new(|_| ControlFlow::Continue(())),
            vectors: Level::new(),
        }
    }

    /// Sets the encoding.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Builder { encoding, ..self }
    }

    /// Sets the most threads to use; 0 means one for each core. A small job uses one.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        let threads = NonZero::new(threads);
        Builder { threads, ..self }
    }

    /// Calls `watcher` on the calling thread as the work goes on, every few milliseconds for the
    /// built-in games and after each level for others. If it breaks, the build ends with
    /// [`BuildError::Stopped`].
    #[must_use]
    pub fn on_progress(self, watcher: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        let watcher = Box::new(watcher);
        Builder { watcher, ..self }
    }

    /// What building `game` would take. This is quick for a built-in game of any size.
    pub fn cost(&self, game: &impl Solvable) -> Result<Cost, BuildError> {
        Ok(game.forecast()?.cost(game, self.encoding))
    }

    /// The value of one position, with no table made.
    pub fn value<G: Solvable>(
        &mut self,
        game: &G,
        position: G::Position,
    ) -> Result<G::Value, BuildError> {
        let reindexed = game.reindexed_for_speed();
        let game = reindexed.as_ref().unwrap_or(game);
        let position = game.admit(position)?;
        let forecast = game.forecast()?;
        check_memory(forecast.solving_memory(game))?;
        let mut score = 0;
        self.run(
            game,
            forecast,
            Goal::Score(game.index(position), &mut score),
        )?;
        Ok(game.value(position, game.to_move(position).orient(score)))
    }

    /// The bytes of the table of `game`.
    pub fn to_vec(&mut self, game: &impl Solvable) -> Result<Vec<u8>, BuildError> {
        let forecast = game.forecast()?;
        let cost = forecast.cost(game, self.encoding);
        let needed = cost.memory.saturating_add(cost.disk);
        check_memory(needed)?;
        let mut bytes = Vec::new();
        let likely_len = usize::try_from(cost.disk).unwrap_or(usize::MAX);
        bytes
            .try_reserve(likely_len)
            .map_err(|_| BuildError::AllocationFailed { needed })?;
        self.write(game, forecast, &mut bytes)?;
        Ok(bytes)
    }

    /// Checks, as [`Builder::to_file`] does first, that the memory and the disk suffice.
    #[cfg(feature = "files")]
    pub fn check_room(
        &self,
        game: &impl Solvable,
        path: impl AsRef<std::path::Path>,
    ) -> Result<(), BuildError> {
        let cost = self.cost(game)?;
        let paths = crate::output::Paths::of(path.as_ref())?;
        check_memory(cost.memory)?;
        crate::machine::check_disk(paths.folder(), cost.disk, paths.partial_len())
    }

    /// The files that [`Builder::to_file`] overwrites: the table and its two working files.
    #[doc(hidden)]
    #[cfg(feature = "files")]
    pub fn files_written(path: &std::path::Path) -> Vec<std::path::PathBuf> {
        crate::output::Paths::of(path).map_or(Vec::new(), |paths| paths.all().into())
    }

    /// Writes the table of `game` to `path`, which it replaces in one step once the table is whole.
    ///
    /// Until then the work is in `path.partial` and `path.journal`. If the build is stopped, killed
    /// or out of disk, the same call resumes from them.
    #[cfg(feature = "files")]
    pub fn to_file(
        &mut self,
        game: &impl Solvable,
        path: impl AsRef<std::path::Path>,
    ) -> Result<Report, BuildError> {
        self.check_room(game, &path)?;
        let mut sink = crate::output::FileSink::open(crate::output::Paths::of(path.as_ref())?)?;
        match self.write(game, game.forecast()?, &mut sink) {
            Ok(resumed_bytes) => Ok(Report {
                positions: game.positions(),
                bytes: sink.publish()?,
                resumed_bytes,
            }),
            Err(
                resumable @ (BuildError::Stopped
                | BuildError::Io { .. }
                | BuildError::AllocationFailed { .. }),
            ) => Err(resumable),
            Err(lasting) => {
                sink.discard();
                Err(lasting)
            }
        }
    }

    /// Returns the bytes taken over from an earlier build.
    fn write(
        &mut self,
        game: &impl Solvable,
        forecast: Forecast,
        sink: &mut dyn Sink,
    ) -> Result<u64, BuildError> {
        let mut writer = Writer::new(game, self.encoding, sink)?;
        self.run(game, forecast, Goal::Table(&mut writer))?;
        let resumed_bytes = writer.resumed_bytes();
        writer.finish()?;
        Ok(resumed_bytes)
    }

    fn run(
        &mut self,
        game: &impl Solvable,
        forecast: Forecast,
        goal: Goal<'_, '_>,
    ) -> Result<(), BuildError> {
        let is_small = forecast.slots < forecast.threads_pay_from;
        game.run(Job {
            goal,
            forecast,
            workers: &Workers::new(if is_small {
                NonZero::new(1)
            } else {
                self.threads
            }),
            vectors: self.vectors,
            watcher: &mut self.watcher,
        })
    }
}

#[cfg(feature = "files")]
use crate::machine::check_memory;

/// With no way to ask the system, a failed allocation is the refusal.
#[cfg(not(feature = "files"))]
fn check_memory(_needed: u64) -> Result<(), BuildError> {
    Ok(())
}
