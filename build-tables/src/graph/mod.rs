//! Solving a game from its rules alone.
//!
//! The solver sees a graph of keys. It goes up through the tiers to [discover] them, and back down to
//! [settle] their values, with [retrograde] analysis where moves stay within a tier. Each tier goes
//! to the [archive] as soon as it is done.
//!
//! Keys are dealt to 256 *shards*, whatever the threads and the processes. A thread works on one
//! shard at a time, and tells the others what it has found by [message]. All that waits for a shard
//! lies in [spools](spool), which go to disk when the [memory budget](memory_budget) is spent. So
//! memory has to hold only a shard for each thread, and a byte for each position of a tier with cycles.

pub mod archive;
mod checkpoint;
mod cycle;
pub mod discover;
pub mod encode;
mod estimate;
mod exchange;
pub mod expand;
pub mod expected;
mod hash_table;
pub mod mailboxes;
mod memory_budget;
pub mod message;
mod outbox;
mod retrograde;
pub mod rounds;
mod settle;
mod signature;
mod spill_file;
pub mod spool;
pub mod stored_shard;
pub mod tier;

use std::num::NonZero;

use retrotab::Encoding;
use retrotab::any::{AnyGame, Position};
use retrotab::rules::Scoring;

use crate::output::Writer;
use crate::workers::Workers;
use crate::{BuildError, Cost};
use archive::{Archive, BlobKind};
use checkpoint::Checkpoint;
pub use exchange::{Alone, Conclusion, Exchange, Parcel, Rank};
use expand::Expander;
use expected::{Inspector, Precision};
use mailboxes::Mailboxes;
use memory_budget::MEMORY_A_THREAD;
use message::wide;
use rounds::Rounds;
pub use rounds::Site;
use spill_file::SpillFile;
use spool::Pager;

/// What to do with a game.
pub struct Job<'j, 'w> {
    /// Positions to solve from, beside those of the game.
    pub extra_starts: &'j [Position],
    /// The greatest error of an expected value, unless it is the usual one.
    pub tolerance: Option<f64>,
    /// Takes the `fast` table, as far as the goal needs it.
    pub keyed: &'j mut Writer<'w>,
    pub goal: Goal<'j, 'w>,
}

pub enum Goal<'g, 'w> {
    /// Finish the `fast` table.
    Keyed,
    /// Write the `tiny` table, and leave the `fast` one unfinished.
    Keyless(&'g mut Writer<'w>),
    /// Only find the positions, and say what solving them would take.
    Cost(Encoding, &'g mut Cost),
    /// Find the positions of a game with dice and the bounds on their values, and write no values.
    Bounds(&'g mut Inspector<'g>),
}

/// Starts so many threads, or fewer if they would take over a quarter of the memory.
pub fn workers(threads: Option<NonZero<usize>>, memory: Option<u64>) -> Workers {
    let affordable = memory.map_or(usize::MAX, |cap| {
        (cap / MEMORY_A_THREAD / 4).max(1) as usize
    });
    let wanted = Workers::wanted(threads).min(affordable);
    Workers::fitting(wanted, |threads| 4 * MEMORY_A_THREAD * threads as u64)
}

/// Returns the positions that play reaches. The caller adds its own sections, and ends the table.
pub fn solve(game: &dyn AnyGame, job: Job<'_, '_>, site: Site<'_>) -> Result<u64, BuildError> {
    signature::check_ranks(game, site.job, site.exchange)?;
    if game.identity().scoring == Scoring::Expected && site.exchange.rank().count > 1 {
        return Err(BuildError::DiceOnSeveralMachines);
    }
    let spill = site.spill.clone();
    let solved = match game.identity().has_wide_keys {
        false => solve_with(&Expander::<1>::new(game), job, site),
        true => solve_with(&Expander::<2>::new(game), job, site),
    };
    solved.inspect_err(|error| {
        if !error.is_resumable() {
            spill.remove();
        }
    })
}

/// Runs other work than a build on the solver's shards. It cannot be resumed.
pub fn with_rounds<T>(
    game: &dyn AnyGame,
    site: Site<'_>,
    work: impl FnOnce(&mut Rounds) -> Result<T, BuildError>,
) -> Result<T, BuildError> {
    signature::check_ranks(game, site.job, site.exchange)?;
    let budget = site.budget();
    let file = SpillFile::new(site.spill.clone(), spool::page_words(&budget));
    let pager = Pager::new(&budget, file);
    let mail = Mailboxes::new(&pager, site.exchange.rank());
    let mut rounds = Rounds::new(game, site, &mail)?;
    work(&mut rounds).map_err(|error| rounds.explain(error))
}

/// Takes over what a stopped build has left, and does the rest.
fn solve_with<const N: usize>(
    rules: &Expander<'_, N>,
    job: Job<'_, '_>,
    site: Site<'_>,
) -> Result<u64, BuildError> {
    let (budget, exchange) = (site.budget(), site.exchange);
    let tag = || checkpoint::tag(rules.game, site.job, exchange);
    let saved = Checkpoint::load(&site.spill, tag, exchange)?;
    let mut archive = Archive::resume(job.keyed, &budget, exchange)?;
    // A checkpoint is stale once the archive has gone past it.
    let (checkpoint, file) = saved
        .filter(|it| it.0.archived_parts == archive.parts)
        .unzip();
    let file = file.unwrap_or_else(|| {
        site.spill.remove();
        SpillFile::new(site.spill.clone(), spool::page_words(&budget))
    });

    let pager = Pager::new(&budget, file);
    let mail = Mailboxes::new(&pager, exchange.rank());
    let mut rounds = Rounds::new(rules.game, site, &mail)?;
    rounds.archived_parts = archive.parts;
    let has_checkpoint = checkpoint
        .map(|it| it.restore(&mail))
        .transpose()?
        .is_some();
    discover::discover(
        rules,
        job.extra_starts,
        has_checkpoint,
        &mut archive,
        &mut rounds,
    )
    .and_then(|()| reach(job.goal, rules, job.tolerance, archive, &mut rounds))
    .map_err(|error| rounds.explain(error))?;
    Ok(rounds.progress.total)
}

/// Does all that follows discovery.
fn reach<const N: usize>(
    goal: Goal<'_, '_>,
    rules: &Expander<'_, N>,
    tolerance: Option<f64>,
    mut archive: Archive,
    rounds: &mut Rounds,
) -> Result<(), BuildError> {
    let (scoring, pager) = (rules.scoring(), rounds.mail.pager);
    if scoring != Scoring::Expected && matches!(goal, Goal::Keyed | Goal::Keyless(_)) {
        settle::settle(rules, &mut archive, rounds)?;
    }
    // From here on a build resumes from the archive alone.
    pager.discard();
    let keyless = match goal {
        Goal::Cost(encoding, cost) => {
            *cost = estimate::cost::<N>(&archive, encoding, tolerance, rounds);
            return Ok(());
        }
        Goal::Bounds(inspect) => {
            return expected::find_bounds::<N>(&mut archive, tolerance, rounds, inspect).map(drop);
        }
        Goal::Keyed => None,
        Goal::Keyless(table) => Some(table),
    };
    let settle = || expected::settle::<N>(&mut archive, tolerance, rounds);
    let precision = (scoring == Scoring::Expected).then(settle).transpose()?;
    match keyless {
        Some(table) => finish(drop_keys::<N>(archive, table, rounds)?, scoring, precision),
        None => finish(archive, scoring, precision),
    }
}

fn finish(
    archive: Archive,
    scoring: Scoring,
    precision: Option<Precision>,
) -> Result<(), BuildError> {
    let writer = archive.finish(scoring)?;
    precision.map_or(Ok(()), |precision| precision.write(writer))
}

/// Writes the values of a `fast` table again, in the form that needs no keys.
fn drop_keys<'a, 'r: 'a, 'w, const N: usize>(
    mut keyed: Archive,
    table: &'a mut Writer<'w>,
    rounds: &mut Rounds<'_, 'r, '_>,
) -> Result<Archive<'a, 'w>, BuildError> {
    let (budget, vectors) = (rounds.budget, rounds.site.context.vectors);
    let mut keyless = Archive::resume(table, budget, rounds.site.exchange)?;
    for place in keyless.tiers().len()..keyed.tiers().len() {
        let tier = keyed.tiers()[place].clone();
        for shards in rounds.batches(tier.shards()) {
            let stored = keyed.read(&tier, &shards, rounds)?;
            let blobs = rounds.run(stored, tier.unfinished as usize, |stored, _| {
                let _memory = budget.borrow(96 * stored.count()? as u64)?;
                let (keys, scores) = (stored.keys::<N>()?, stored.scores()?);
                let keys = keys.iter().map(|&key| wide(key));
                Ok((stored.shard.number, encode::keyless(keys, &scores, vectors)))
            })?;
            keyless.append(blobs, rounds)?;
            rounds.report()?;
        }
        keyless.commit(tier, BlobKind::Values, rounds)?;
    }
    Ok(keyless)
}
