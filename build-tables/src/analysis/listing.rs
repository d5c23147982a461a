//! Every position of a table once, in runs for threads. All the questions go through this list.
//!
//! A built-in game's positions are numbered. A large `fast` table from rules holds its keys. Any
//! other table is walked, which is slower, but gives the very positions that play reaches.

use std::num::NonZero;
use std::sync::Arc;

use retrotab::any::Position;
use retrotab::built_in::BuiltIn;
use retrotab::internal::shards::{Stretch, Tiers};
use retrotab::{AnyTable, Encoding, Error, Worth, with_built_in};

use super::error::{check_room, check_time};
use super::finished::Finished;
use super::trail::Reached;
use super::walk::Walk;
use super::{AnalysisError, Dataset, for_mover, ranks};
use crate::workers::Workers;

/// A walk through more positions would take long enough to notice.
const MOST_WALKED: u64 = 1 << 18;
/// The least that a walk takes for each position of a tier.
const WALK_BYTES: usize = 32;
const RUNS_A_THREAD: usize = 16;

/// Every position that play reaches, or in a game from rules one for each key that is not transient.
/// An error ends the list.
///
/// # Errors
///
/// [`AnalysisError::Table`] if the table lacks its rules.
pub fn positions<'t>(
    table: &'t AnyTable<'_>,
) -> Result<impl Iterator<Item = Result<Position, AnalysisError>> + 't, AnalysisError> {
    let mut listing = Listing::new(table, Scope::default())?;
    let batch = move || {
        let runs = listing.next_batch(table, |_, run| run.positions(table))?;
        Ok(runs.map(|runs| runs.into_iter().flatten()))
    };
    Ok(flattened(batch))
}

/// The items of one batch after another, until there are no more or one fails.
pub(super) fn flattened<B: IntoIterator>(
    mut next_batch: impl FnMut() -> Result<Option<B>, AnalysisError>,
) -> impl Iterator<Item = Result<B::Item, AnalysisError>> {
    let mut has_failed = false;
    let batches = std::iter::from_fn(move || {
        let batch = (!has_failed).then(&mut next_batch)?.transpose()?;
        has_failed = batch.is_err();
        Some(batch)
    });
    batches.flat_map(|batch| {
        let (items, error) = batch.map_or_else(|it| (None, Some(it)), |it| (Some(it), None));
        items.into_iter().flatten().map(Ok).chain(error.map(Err))
    })
}

/// What is listed.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// Only the positions whose shortest way from a start has so many moves.
    pub ply: Option<usize>,
    /// Whether a key must be shown by a position that play reaches, and not by any that has it.
    pub only_reachable: bool,
    /// Whether the positions will be written as texts that should read back.
    pub keeps_trails: bool,
    /// Whether transient positions are listed too. They always are with a `ply`.
    pub has_transients: bool,
}

impl Scope {
    /// Every position, to be written as text.
    pub const WRITTEN: Scope = Scope {
        ply: None,
        only_reachable: false,
        keeps_trails: true,
        has_transients: false,
    };
}

pub struct Listing<'a> {
    /// Each is used up before the next.
    methods: Vec<Method<'a>>,
    workers: Workers,
    runs_given: u64,
    /// About how many positions there are.
    pub likely: u64,
}

enum Method<'a> {
    Runs(Box<dyn Iterator<Item = Run<'a>> + Send + Sync + 'a>),
    Finished(Finished),
    Walk(Walk),
}

/// Some thousands of positions.
pub enum Run<'a> {
    Numbered(Arc<dyn Numbered + 'a>, ranks::Run),
    Stored(Stretch),
    Keys(Vec<u128>),
    Walked(Vec<Reached>),
}

/// Takes each value for the mover. Most positions are passed over, so it has to ask for one.
pub type Visit<'v> =
    dyn FnMut(Worth, &dyn Fn() -> Result<Reached, Error>) -> Result<(), Error> + 'v;

impl<'a> Listing<'a> {
    pub fn new(table: &AnyTable<'a>, scope: Scope) -> Result<Self, AnalysisError> {
        // This refuses a table that has no rules.
        table.start()?;
        let mut likely = table.file().positions();
        let methods = if let Ok(game) = table.built_in() {
            with_built_in!(game, game => {
                let dataset = Arc::new(Dataset::new(game, scope.ply, false)?);
                likely = dataset.likely();
                let runs = dataset.runs().map(move |run| Run::Numbered(dataset.clone(), run));
                vec![Method::Runs(Box::new(runs))]
            })
        } else if likely > MOST_WALKED
            && (scope.ply, scope.only_reachable, scope.has_transients) == (None, false, false)
            && table.file().encoding() == Encoding::Fast
            && table.index().is_none()
            && table.rules().decodes_keys()
        {
            let stretches = Tiers::of(table.source())?.stretches()?;
            let finished = Finished::new(table, stretches.clone());
            let runs = stretches.into_iter().map(Run::Stored);
            vec![Method::Runs(Box::new(runs)), Method::Finished(finished)]
        } else {
            let walk = Walk::new(table, scope.ply, scope.keeps_trails, scope.has_transients)?;
            vec![Method::Walk(walk)]
        };
        // Such rules are Python's, whose threads would only wait for each other.
        let threads = (!table.rules().decodes_keys()).then_some(NonZero::<usize>::MIN);
        Ok(Listing {
            methods,
            workers: Workers::new(threads),
            runs_given: 0,
            likely,
        })
    }

    /// Refuses at once a list that could not be gone through to its end.
    pub fn check_size(&self, table: &AnyTable<'_>) -> Result<(), AnalysisError> {
        let is_walked = matches!(self.methods[..], [Method::Walk(_)]);
        // Play may reach only a few of the positions that an index has.
        if is_walked && table.index().is_some() {
            return Ok(());
        } else if is_walked {
            let widest = self.likely / Tiers::of(table.source())?.count()?.max(1);
            if let Err(AnalysisError::TooLarge {
                needed, available, ..
            }) = check_room(widest, WALK_BYTES)
            {
                return Err(AnalysisError::TooLargeToWalk {
                    positions: self.likely,
                    needed,
                    available,
                });
            }
        }
        check_time(self.likely)
    }

    /// Where the finished positions have to be searched for, leaves them to a listing of their own.
    pub fn split_off_finished(&mut self) -> Option<Listing<'a>> {
        let finished = (self.methods).pop_if(|last| matches!(last, Method::Finished(_)))?;
        Some(Listing {
            methods: vec![finished],
            workers: Workers::new(NonZero::new(self.workers.count())),
            ..*self
        })
    }

    /// An error ends the list.
    pub fn next_run(&mut self, table: &AnyTable<'_>) -> Result<Option<Run<'a>>, AnalysisError> {
        (self.advance(table)).inspect_err(|_| self.methods.clear())
    }

    fn advance(&mut self, table: &AnyTable<'_>) -> Result<Option<Run<'a>>, AnalysisError> {
        while let Some(method) = self.methods.first_mut() {
            let run = match method {
                Method::Runs(runs) => runs.next(),
                Method::Finished(keys) => keys.next_run(table, &self.workers)?.map(Run::Keys),
                Method::Walk(walk) => walk.next_run(table, &self.workers)?.map(Run::Walked),
            };
            if run.is_some() {
                self.runs_given += 1;
                return Ok(run);
            }
            self.methods.remove(0);
        }
        Ok(None)
    }

    /// Works on some more runs on all cores, and gives the results in order. `work` is also told a
    /// run's number. The first batches are short, since a search may need no more.
    pub fn next_batch<R: Send>(
        &mut self,
        table: &AnyTable<'_>,
        work: impl Fn(u64, Run<'a>) -> Result<R, Error> + Sync,
    ) -> Result<Option<Vec<R>>, AnalysisError> {
        let most = (self.runs_given as usize).clamp(1, RUNS_A_THREAD * self.workers.count());
        let mut runs = Vec::new();
        while runs.len() < most
            && let Some(run) = self.next_run(table)?
        {
            runs.push((self.runs_given, run));
        }
        let results = self.workers.map(runs, |(number, run)| work(number, run));
        let results = Result::<Vec<R>, _>::from_iter(results)?;
        Ok(Some(results).filter(|results| !results.is_empty()))
    }
}

impl Run<'_> {
    /// Its number of positions, unless they would have to be listed.
    pub fn known_len(&self) -> Option<u64> {
        match self {
            Run::Numbered(..) => None,
            Run::Stored(stretch) => Some(stretch.keys()),
            Run::Keys(keys) => Some(keys.len() as u64),
            Run::Walked(run) => Some(run.len() as u64),
        }
    }

    pub fn visit(self, table: &AnyTable<'_>, visit: &mut Visit<'_>) -> Result<(), Error> {
        let of_key = |key| {
            let position = table.find(table.rules().position(key)?)?;
            Ok(Reached::start(position, None))
        };
        let mut probe = |at: Reached| {
            let value = table.value(at.position.clone())?;
            visit(for_mover(value, at.position.node().mover), &|| {
                Ok(at.clone())
            })
        };
        match self {
            Run::Keys(keys) => keys.into_iter().try_for_each(|key| probe(of_key(key)?)),
            Run::Walked(run) => run.into_iter().try_for_each(probe),
            Run::Numbered(dataset, run) => dataset.visit(table, run, visit),
            Run::Stored(stretch) => {
                let (scoring, stored) =
                    (table.scoring(), Tiers::of(table.source())?.read(&stretch)?);
                (stored.into_iter())
                    .try_for_each(|(key, score)| visit(scoring.worth(score), &|| of_key(key)))
            }
        }
    }

    pub fn positions(self, table: &AnyTable<'_>) -> Result<Vec<Position>, Error> {
        if let Run::Walked(run) = self {
            return Ok(run.into_iter().map(|at| at.position).collect());
        }
        let mut positions = Vec::new();
        self.visit(table, &mut |_, at| {
            at().map(|at| positions.push(at.position))
        })?;
        Ok(positions)
    }
}

/// The dataset of either built-in game.
pub trait Numbered: Send + Sync {
    fn visit(&self, _: &AnyTable<'_>, _: ranks::Run, _: &mut Visit<'_>) -> Result<(), Error>;
}

impl<G: BuiltIn> Numbered for Dataset<G> {
    fn visit(
        &self,
        table: &AnyTable<'_>,
        run: ranks::Run,
        visit: &mut Visit<'_>,
    ) -> Result<(), Error> {
        let (game, positions) = (self.game(), self.positions(&run));
        let table = table.typed(game.clone())?;
        let values = table.values(positions.iter().copied());
        positions.iter().zip(values).try_for_each(|(&at, value)| {
            let erased = || Ok(Reached::start(Position::of_indexed(game, at), None));
            visit(for_mover(value?.into(), game.to_move(at)), &erased)
        })
    }
}
