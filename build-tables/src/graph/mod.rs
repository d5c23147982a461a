//! Solving a game from its rules alone.
//!
//! The solver sees a [graph] of keys. It goes up through the tiers to [find] them, and back down to
//! [settle] their values. Each tier goes to the [archive] as soon as it is done, and is read back
//! only while a lower tier has moves into it.
//!
//! Keys are dealt to 256 *shards*, whatever the threads, and only a shard's own task touches it.
//! Work goes in *rounds*: some shards each follow the moves of a few thousand positions and post
//! them to the shards of their successors, the [exchange] delivers the parcels, and each shard then
//! takes all its post at once. So memory is probed one shard at a time, and ahead of need. Nothing
//! that is written depends on the order of the post.

mod archive;
mod exchange;
pub mod expected;
mod find;
mod graph;
mod key_table;
mod outbox;
mod room;
mod settle;
mod shards;
mod within;

use retrotab::Encoding;
use retrotab::any::{AnyGame, Position};
use retrotab::internal::shards::MOST_SHARD_BITS;
use retrotab::rules::Scoring;

use crate::context::BuildContext;
use crate::output::Writer;
use crate::{BuildError, Cost, Progress};
use archive::{Archive, Part};
pub use exchange::{Alone, Conclusion, Exchange, Parcel};
use expected::{Inspector, Precision};
use graph::{Graph, wide};
use outbox::Spares;
use room::Room;

const SHARDS: u32 = 1 << MOST_SHARD_BITS;
/// The positions whose moves a task follows: enough that a parcel holds some hundreds of them.
const TASK_POSITIONS: usize = 1 << 14;
/// A task also ends once it has posted so many words, however many moves a position has.
const TASK_WORDS: usize = 1 << 17;
/// Enough that few threads are idle at the end of a round.
const TASKS_A_THREAD: usize = 16;
/// Fewer words than this are not worth waking a thread for.
const THREADS_PAY_FROM: usize = 1 << 12;

/// Who solves a game, and where.
pub struct Site<'s> {
    pub context: BuildContext<'s>,
    pub exchange: &'s dyn Exchange,
    /// Positions to solve from, beside those of the game.
    pub extra_starts: &'s [Position],
    /// The greatest error of an expected value, unless it is the usual one.
    pub tolerance: Option<f64>,
    /// Whether to go on though the memory or the disk seems too small.
    pub force: bool,
}

/// What to do with a game.
pub enum Goal<'g, 'w> {
    /// Write the `fast` table.
    Keyed(&'g mut Writer<'w>),
    /// Write the `tiny` table, from a `fast` one that is left unfinished in `scratch`.
    Keyless {
        table: &'g mut Writer<'w>,
        scratch: &'g mut Writer<'w>,
    },
    /// Only find the positions, and say what solving them would take.
    Cost(&'g mut Writer<'w>, Encoding, &'g mut Cost),
    /// Find the positions of a game with dice and the bounds on their values, and write no values.
    Bounds(&'g mut Writer<'w>, &'g mut Inspector<'g>),
}

/// What so many threads hold beside the positions, mostly as the parcels of a round.
pub fn memory_of_threads(threads: usize) -> u64 {
    (threads * TASKS_A_THREAD * TASK_WORDS * 2 * size_of::<u64>()) as u64
}

/// Returns the positions that play reaches. The caller adds its own sections, and ends the table.
pub fn solve(game: &dyn AnyGame, goal: Goal<'_, '_>, site: Site<'_>) -> Result<u64, BuildError> {
    let is_alone = (0..SHARDS).all(|shard| site.exchange.holds(shard));
    if game.identity().scoring == Scoring::Expected && !is_alone {
        return Err(BuildError::DiceOnSeveralMachines);
    }
    let room = Room::new(memory_of_threads(site.context.workers.count()), site.force);
    match game.identity().has_wide_keys {
        false => Solver::new(&Graph::<1>::new(game), &room, site).run(goal),
        true => Solver::new(&Graph::<2>::new(game), &room, site).run(goal),
    }
}

/// For keys of `N` words.
struct Solver<'r, 's, const N: usize> {
    graph: &'r Graph<'r, N>,
    room: &'r Room,
    spares: Spares,
    site: Site<'s>,
    progress: Progress,
    /// That of the expected values, once they are known.
    precision: Option<Precision>,
}

impl<'r, 's, const N: usize> Solver<'r, 's, N> {
    fn new(graph: &'r Graph<'r, N>, room: &'r Room, site: Site<'s>) -> Self {
        Solver {
            graph,
            room,
            spares: Spares::default(),
            site,
            progress: Progress::of_slots(0, 0, 0),
            precision: None,
        }
    }

    fn run(mut self, goal: Goal<'_, '_>) -> Result<u64, BuildError> {
        match self.reach(goal) {
            Err(BuildError::NotEnoughMemory { available, .. }) => Err(BuildError::Outgrown {
                found: self.progress.total,
                available,
            }),
            reached => reached.map(|()| self.progress.total),
        }
    }

    fn reach(&mut self, goal: Goal<'_, '_>) -> Result<(), BuildError> {
        let scoring = self.graph.scoring();
        match goal {
            Goal::Keyed(writer) => {
                self.solved(writer)?.finish(scoring)?;
                self.precision.map_or(Ok(()), |it| it.write(writer))
            }
            Goal::Keyless { table, scratch } => {
                let mut keyed = self.solved(scratch)?;
                let mut keyless = Archive::resume(table, &mut self.site)?;
                self.drop_keys(&mut keyed, &mut keyless)?;
                keyless.finish(scoring)?;
                self.precision.map_or(Ok(()), |it| it.write(table))
            }
            Goal::Bounds(writer, inspect) => {
                let mut archive = Archive::resume(writer, &mut self.site)?;
                self.find(&mut archive)?;
                self.find_bounds(&mut archive, inspect).map(drop)
            }
            Goal::Cost(writer, encoding, cost) => {
                let mut archive = Archive::resume(writer, &mut self.site)?;
                self.find(&mut archive)?;
                *cost = self.cost(&archive, encoding);
                Ok(())
            }
        }
    }

    fn solved<'a, 'w>(
        &mut self,
        writer: &'a mut Writer<'w>,
    ) -> Result<Archive<'a, 'w>, BuildError> {
        let mut archive = Archive::resume(writer, &mut self.site)?;
        self.find(&mut archive)?;
        match self.graph.scoring() {
            Scoring::Expected => self.precision = Some(self.settle_expected(&mut archive)?),
            _ => self.settle(&mut archive)?,
        }
        Ok(archive)
    }

    fn drop_keys(&mut self, keyed: &mut Archive, keyless: &mut Archive) -> Result<(), BuildError> {
        let (room, vectors) = (self.room, self.site.context.vectors);
        for mut tier in keyed.tiers().skip(keyless.tiers().len()) {
            let stored = keyed.read(&tier, &[Part::Keys, Part::Values], &mut self.site)?;
            let blobs = self.each_shard(stored, |stored| {
                let (keys, scores) = (stored.keys::<N>(room)?, stored.scores(room)?);
                let keys = keys.as_chunks::<N>().0.iter().map(|&key| wide(key));
                Ok(stored.with(shards::keyless(keys, &scores, vectors)))
            })?;
            tier.forget_blobs();
            keyless.write(tier, Part::Values, blobs, &mut self.site)?;
            self.report()?;
        }
        Ok(())
    }

    /// From the sizes of the tiers, once they are found.
    fn cost(&self, archive: &Archive, encoding: Encoding) -> Cost {
        /// The likely bits of a value, and moves of a position within its tier.
        const GUESS: u64 = 5;
        let key = 8 * N as u64;
        let unfinished_in = |tier| archive.tier(tier).map_or(0, |tier| tier.unfinished);
        let looked_up =
            |tier| key_table::slots_for(unfinished_in(tier) as usize) as u64 * (key + 8);
        let settling = archive.tiers().map(|tier| {
            let edges = u64::from(tier.has_moves_within()) * GUESS * 8;
            let reached: u64 = tier.reach.iter().copied().map(looked_up).sum();
            tier.unfinished * (key + 8 + edges) + reached
        });
        let unfinished: u64 = archive.tiers().map(|tier| tier.unfinished).sum();
        let keys = if encoding == Encoding::Tiny {
            0
        } else {
            archive.len()
        };
        Cost {
            positions: self.progress.total,
            memory: settling.fold(self.room.most_held(), u64::max),
            least_memory: 0,
            disk: keys + unfinished * GUESS / 8,
            least_disk: keys,
        }
    }

    fn report(&mut self) -> Result<(), BuildError> {
        self.progress.memory = Some(self.room.held());
        self.site.context.report(self.progress)
    }

    /// The tasks of one round.
    fn round_len(&self) -> usize {
        TASKS_A_THREAD * self.site.context.workers.count()
    }

    /// Does the tasks of one step of a round, which have about so many words to work on.
    fn each<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        words: usize,
        work: impl Fn(T) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        match words < THREADS_PAY_FROM {
            true => tasks.into_iter().map(work).collect(),
            false => self
                .site
                .context
                .workers
                .map(tasks, work)
                .into_iter()
                .collect(),
        }
    }

    /// Does a long task for each shard of a tier, and reports between them.
    fn each_shard<T: Send, R: Send>(
        &mut self,
        tasks: Vec<T>,
        work: impl Fn(T) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        if tasks.len() < 2 {
            return tasks.into_iter().map(work).collect();
        }
        let (workers, mut results) = (self.site.context.workers, Vec::new());
        workers.stream(tasks.into_iter(), 4, work, |result| {
            results.push(result?);
            self.report()
        })?;
        Ok(results)
    }

    /// Each of some counts, summed over all processes.
    fn sum<const K: usize>(
        &mut self,
        counts: impl Iterator<Item = [u64; K]>,
    ) -> Result<[u64; K], BuildError> {
        let add =
            |sum: [u64; K], counts: [u64; K]| std::array::from_fn(|nth| sum[nth] + counts[nth]);
        let all = self.site.exchange.share(counts.fold([0; K], add).into())?;
        Ok(all.as_chunks().0.iter().copied().fold([0; K], add))
    }

    /// Ends the first half of a round: the parcels for this process, by tier and shard.
    fn deliver(&mut self, posted: Vec<Vec<Parcel>>) -> Result<Vec<Parcel>, BuildError> {
        let posted = posted.into_iter().flatten().collect();
        let mut arrived = self.site.exchange.deliver(posted)?;
        arrived.sort_by_key(Parcel::address);
        Ok(arrived)
    }
}
