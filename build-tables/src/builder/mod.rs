//! The front door: options, and the three things to do with a game.

mod buildable;
#[cfg(feature = "files")]
mod file;
mod rules;
#[cfg(test)]
mod same_bytes;

use std::num::NonZero;
use std::ops::ControlFlow;

use fearless_simd::Level;
use retrotab::any::{AnyGame, Position};
use retrotab::internal::block::StoredBlocks;
use retrotab::{Encoding, GameName};

use crate::context::BuildContext;
use crate::cost::Forecast;
use crate::graph::{Alone, Exchange};
use crate::indexed::engine::{Goal, Job};
use crate::indexed::packed::PackedWriter;
use crate::indexed::{Tiny, Wording};
use crate::output::{Code, Journal, Sink, Writer};
use crate::progress::Watcher;
use crate::workers::Workers;
use crate::{BuildError, Cost, Progress, Solvable, machine};
pub use buildable::Buildable;
#[cfg(feature = "files")]
pub use file::Report;

/// Solves games. The same game and encoding give the same bytes on any machine and any number of
/// threads. Memory holds a few levels or tiers of positions, not the table.
pub struct Builder<'a> {
    encoding: Option<Encoding>,
    threads: Option<NonZero<usize>>,
    memory: Option<u64>,
    force: bool,
    watcher: Box<Watcher<'a>>,
    vectors: Level,
    exchange: &'a dyn Exchange,
    extra_starts: Vec<Position>,
    tolerance: Option<f64>,
    module: Option<&'a dyn AnyGame>,
    wording: Wording<'a>,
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
            memory: None,
            force: false,
            watcher: Box::new(|_| ControlFlow::Continue(())),
            vectors: Level::new(),
            exchange: &Alone,
            extra_starts: Vec::new(),
            tolerance: None,
            module: None,
            wording: Wording::NONE,
        }
    }

    /// Sets the encoding.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        let encoding = Some(encoding);
        Builder { encoding, ..self }
    }

    /// Sets the most threads to use; 0 means one for each core. A small job uses one, and a job
    /// that would not fit in memory on so many uses fewer.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        let threads = NonZero::new(threads);
        Builder { threads, ..self }
    }

    /// Caps the bytes of memory that a game given by its rules is solved in. The rest of the work
    /// goes to disk: beside the output, or with none, in the system's temporary folder. The default
    /// is what the machine has free.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        let memory = Some(bytes);
        Builder { memory, ..self }
    }

    /// Sets whether to start a build that would be refused for want of room, as where there is
    /// swap or the file system compresses, and whether to replace an output that is not a table.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Builder { force, ..self }
    }

    /// Calls `watcher` on the calling thread as the work goes on, every few milliseconds for the
    /// built-in games and for rules, and after each level for others. If it breaks, the build ends with
    /// [`BuildError::Stopped`].
    #[must_use]
    pub fn on_progress(self, watcher: impl FnMut(Progress) -> ControlFlow<()> + 'a) -> Self {
        let watcher = Box::new(watcher);
        Builder { watcher, ..self }
    }

    /// Adds positions that a game given by its rules is solved from, beside its own starts. The
    /// table records their keys. A game with an index has all its positions solved anyway.
    #[must_use]
    pub fn starts(mut self, starts: impl IntoIterator<Item = Position>) -> Self {
        self.extra_starts.extend(starts);
        self.extra_starts.sort_by_key(|start| start.node().key);
        self.extra_starts.dedup_by_key(|start| start.node().key);
        self
    }

    /// Sets the greatest error of a value in a game with dice. By default it is 1e-7 of the range
    /// of the values. A larger one makes a smaller table. Other rules refuse it.
    #[must_use]
    pub fn tolerance(self, tolerance: f64) -> Self {
        let tolerance = Some(tolerance);
        Builder { tolerance, ..self }
    }

    /// Stores a module in the table of a game that is solved from its rules natively. The build
    /// first checks that the two play alike.
    #[cfg(feature = "modules")]
    #[must_use]
    pub fn module(self, module: &'a retrotab::module::Module) -> Self {
        let module = Some(module as _);
        Builder { module, ..self }
    }

    /// Has errors print the positions of a game with an index in its own notation.
    #[cfg(feature = "command")]
    pub(crate) fn wording(self, wording: Wording<'a>) -> Self {
        Builder { wording, ..self }
    }

    /// Shares a game that is given by its rules with other processes.
    #[cfg(feature = "command")]
    pub(crate) fn exchange(self, exchange: &'a dyn Exchange) -> Self {
        Builder { exchange, ..self }
    }

    /// What building `game` would take. This is quick for a built-in game of any size. A game
    /// given by its rules has its positions found, which is about half of a build's work.
    ///
    /// # Errors
    ///
    /// [`BuildError::UnsuitedEncoding`] if the game lacks the encoding. For a game of your own,
    /// [`BuildError::NoPositions`], [`BuildError::LevelOutOfRange`], or
    /// [`BuildError::AllocationFailed`] if it has too many blocks to list. For rules,
    /// [`BuildError::BrokenGame`] or [`BuildError::Outgrown`].
    pub fn cost(&self, game: &(impl Buildable + ?Sized)) -> Result<Cost, BuildError> {
        game.likely_cost(self, &mut |_| ControlFlow::Continue(()))
    }

    /// The value of one position, with no table made.
    ///
    /// # Errors
    ///
    /// [`BuildError::Position`] if the position is not of this game, and otherwise as
    /// [`Builder::to_vec`].
    pub fn value<G: Solvable>(
        &mut self,
        game: &G,
        position: G::Position,
    ) -> Result<G::Value, BuildError> {
        let reindexed = game.reindexed_for_speed();
        let game = reindexed.as_ref().unwrap_or(game);
        let position = game.admit(position)?;
        let forecast = game.forecast()?;
        let cost = forecast.cost_of_solving(game);
        self.unless_forced(|| check_memory(cost, 0))?;
        let wanted = forecast.threads(Workers::wanted(self.threads));
        let workers = Workers::fitting(wanted, |threads| cost.with_overheads(threads).memory);
        let (mut score, wording) = (0, self.wording);
        game.run(Job {
            wording,
            goal: Goal::Score(game.index(position), &mut score),
            forecast,
            context: self.context(&workers),
        })?;
        Ok(game.value(position, game.to_move(position).orient(score)))
    }

    /// The bytes of the table of `game`.
    ///
    /// # Errors
    ///
    /// Those of [`Builder::cost`], and:
    ///
    /// - [`BuildError::NotEnoughMemory`] or [`BuildError::AllocationFailed`]: at once if the build
    ///   cannot fit, or else when the table outgrows the memory;
    /// - [`BuildError::Stopped`] if the watcher breaks;
    /// - [`BuildError::BadName`] or [`BuildError::BrokenGame`] if a game of your own breaks the
    ///   contract of [`Game`](retrotab::Game) or [`Rules`](retrotab::rules::Rules).
    pub fn to_vec(&mut self, game: &(impl Buildable + ?Sized)) -> Result<Vec<u8>, BuildError> {
        let cost = game.foreseen_cost(self)?;
        self.unless_forced(|| check_memory(cost, cost.least_disk))?;
        let mut bytes = Vec::new();
        // This only saves growing: the table may be far smaller.
        if machine::check_address_space(cost.memory.saturating_add(cost.disk)).is_ok() {
            let _ = bytes.try_reserve(cost.disk.try_into().unwrap_or(usize::MAX));
        }
        game.write_table(self, &mut bytes, None)?;
        Ok(bytes)
    }

    fn unless_forced(
        &self,
        check: impl FnOnce() -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        if self.force { Ok(()) } else { check() }
    }

    fn plan<'g, G: Solvable>(&self, game: &'g G) -> Result<(Encoding, Plan<'g>), BuildError> {
        let encoding = self.encoding.unwrap_or(game.usual_encoding());
        let plan = match encoding.packed_blocks() {
            Some(stored) => Plan::Packed(stored, game.forecast()?),
            None => Plan::Tiny(game.tiny().ok_or(BuildError::UnsuitedEncoding {
                game: G::NAME.into(),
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
        let journal = journal.map(|journal| match G::IS_BUILT_IN {
            true => journal.written_by(Code::BUILT_IN),
            false => journal.tied_to_type(std::any::type_name::<G>()),
        });
        let mut writer = Writer::new(name, game.parameters(), encoding, sink, journal);
        let memory = |threads| plan.cost(game, threads).memory;
        let workers = Workers::fitting(plan.threads(self.threads), memory);
        let (wording, context) = (self.wording, self.context(&workers));
        match plan {
            Plan::Packed(stored, forecast) => game.run(Job {
                wording,
                goal: Goal::Table(PackedWriter::new(&mut writer, stored, game.blocks())?),
                forecast,
                context,
            })?,
            Plan::Tiny(tiny) => tiny.write(&mut writer, context)?,
        }
        Ok(writer.resumed_bytes())
    }

    fn context<'c>(&'c mut self, workers: &'c Workers) -> BuildContext<'c> {
        BuildContext {
            workers,
            vectors: self.vectors,
            watcher: &mut self.watcher,
        }
    }
}

/// How a table will be made.
enum Plan<'g> {
    Packed(StoredBlocks, Forecast),
    Tiny(&'g dyn Tiny),
}

impl Plan<'_> {
    fn threads(&self, most: Option<NonZero<usize>>) -> usize {
        match self {
            Plan::Packed(_, forecast) => forecast.threads(Workers::wanted(most)),
            Plan::Tiny(_) => Workers::wanted(most),
        }
    }

    fn cost(&self, game: &impl Solvable, threads: usize) -> Cost {
        let cost = match self {
            Plan::Packed(stored, forecast) => forecast.cost(game, *stored, threads),
            Plan::Tiny(tiny) => tiny.cost(threads),
        };
        cost.with_overheads(threads)
    }
}

/// Refuses a build that cannot fit in memory beside so many bytes of its table.
fn check_memory(cost: Cost, table: u64) -> Result<(), BuildError> {
    machine::check_address_space(cost.memory.saturating_add(table))?;
    machine::check_memory(cost.least_memory.saturating_add(table))
}
