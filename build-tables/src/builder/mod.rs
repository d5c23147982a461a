//! The front door: options, and the three things to do with a game.

#[cfg(test)]
mod same_bytes;

use std::num::NonZero;
use std::ops::ControlFlow;

use fearless_simd::Level;
use retrotab::internal::block::Stored;
use retrotab::{Encoding, GameName};

use crate::cost::Forecast;
use crate::crew::Crew;
use crate::encoding::Tiny;
use crate::encoding::packed::PackedWriter;
use crate::engine::{Goal, Job};
use crate::output::{Journal, Sink, Writer};
use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Cost, Progress, Solvable};

/// Solves games. The same game and encoding give the same bytes on any machine and any number of
/// threads. Memory holds two levels of positions, not the table.
pub struct Builder<'a> {
    encoding: Option<Encoding>,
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
    /// All cores, and the `fast` encoding, or `tiny` for a board that has no other.
    pub fn new() -> Self {
        Builder {
            encoding: None,
            threads: None,
            watcher: Box::new(|_| ControlFlow::Continue(())),
            vectors: Level::new(),
        }
    }

    /// Sets the encoding.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        let encoding = Some(encoding);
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
        Ok(match self.plan(game)?.1 {
            Plan::Packed(stored, forecast) => forecast.cost(game, stored),
            Plan::Tiny(tiny) => tiny.cost(Workers::wanted(self.threads)),
        })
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
        let cost = self.cost(game)?;
        let needed = cost.memory.saturating_add(cost.disk);
        check_memory(needed)?;
        let mut bytes = Vec::new();
        let likely_len = usize::try_from(cost.disk).unwrap_or(usize::MAX);
        bytes
            .try_reserve(likely_len)
            .map_err(|_| BuildError::AllocationFailed { needed })?;
        self.write(game, &mut bytes, None)?;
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
        let journal = sink.journal()?;
        match self.write(game, &mut sink, Some(journal)) {
            Ok(resumed_bytes) => Ok(Report {
                positions: self.cost(game)?.positions,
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

    fn plan<'g, G: Solvable>(&self, game: &'g G) -> Result<(Encoding, Plan<'g>), BuildError> {
        let encoding = self.encoding.unwrap_or(game.usual_encoding());
        let plan = match encoding.packed_blocks() {
            Some(stored) => Plan::Packed(stored, game.forecast()?),
            None => Plan::Tiny(game.tiny().ok_or(BuildError::UnsuitedEncoding {
                game: G::NAME,
                encoding,
                instead: game.usual_encoding(),
            })?),
        };
        Ok((encoding, plan))
    }

    /// Returns the bytes taken over from an earlier build.
    fn write<G: Solvable>(
        &mut self,
        game: &G,
        sink: &mut dyn Sink,
        journal: Option<Journal>,
    ) -> Result<u64, BuildError> {
        let (encoding, plan) = self.plan(game)?;
        let name = GameName::new(G::NAME).ok_or(BuildError::BadName { name: G::NAME })?;
        let mut writer = Writer::new(name, game.parameters(), encoding, sink, journal);
        match plan {
            Plan::Packed(stored, forecast) => {
                let packed = PackedWriter::new(&mut writer, stored, game.blocks())?;
                self.run(game, forecast, Goal::Table(packed))?;
            }
            Plan::Tiny(tiny) => tiny.write(&mut writer, self.crew(&Workers::new(self.threads)))?,
        }
        Ok(writer.resumed_bytes())
    }

    fn run(
        &mut self,
        game: &impl Solvable,
        forecast: Forecast,
        goal: Goal<'_, '_>,
    ) -> Result<(), BuildError> {
        let workers = Workers::new(match forecast.slots < forecast.threads_pay_from {
            true => NonZero::new(1),
            false => self.threads,
        });
        let crew = self.crew(&workers);
        game.run(Job {
            goal,
            forecast,
            crew,
        })
    }

    fn crew<'c>(&'c mut self, workers: &'c Workers) -> Crew<'c> {
        Crew {
            workers,
            vectors: self.vectors,
            watcher: &mut self.watcher,
        }
    }
}

/// How a table will be made.
enum Plan<'g> {
    Packed(Stored, Forecast),
    Tiny(&'g dyn Tiny),
}

#[cfg(feature = "files")]
use crate::machine::check_memory;

/// With no way to ask the system, a failed allocation is the refusal.
#[cfg(not(feature = "files"))]
fn check_memory(_needed: u64) -> Result<(), BuildError> {
    Ok(())
}
