//! Sharing the work among threads and processes.
//!
//! In a *round*, some shards each have one task, which reads the shard's lists and posts messages to
//! other shards. The messages have all arrived when the round ends. Only then does the build report
//! its progress, stop, or save a checkpoint. Nothing that is written to the table depends on the
//! order in which messages arrive.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use retrotab::any::AnyGame;

use super::checkpoint::{self, Checkpoint};
use super::exchange::Exchange;
use super::mailboxes::{Address, List, Mailboxes};
use super::memory_budget::MemoryBudget;
use super::outbox::Outbox;
use super::spool::Spool;
use crate::context::BuildContext;
use crate::output::Spill;
use crate::{BuildError, Progress};

/// Enough that few threads are idle at the end of a round.
const TASKS_A_THREAD: usize = 4;
/// A round of small tasks has more of them, until each thread has about so many words to work on.
const WORDS_A_THREAD: usize = 1 << 21;
/// Fewer words than this are not worth waking a thread for.
const THREADS_PAY_FROM: usize = 1 << 11;

/// A killed build loses about so much work. Saving takes a few seconds for each gigabyte in memory.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(180);

/// Who solves a game, and where.
pub struct Site<'s> {
    pub context: BuildContext<'s>,
    pub exchange: &'s dyn Exchange,
    /// The most bytes of memory to use, if not all that the machine has free.
    pub memory: Option<u64>,
    pub spill: Spill,
    /// Whether to go on though the memory or the disk seems too small.
    pub force: bool,
    /// A hash of what is to be done with the game.
    pub job: u64,
}

impl Site<'_> {
    pub fn budget(&self) -> MemoryBudget {
        let (threads, can_spill) = (
            self.context.workers.count(),
            !matches!(self.spill, Spill::Never),
        );
        MemoryBudget::new(self.memory, threads, can_spill, self.force)
    }
}

/// The spools that some shards are to work on.
pub struct Inboxes<'p> {
    pub spools: Vec<(u32, Spool<'p>)>,
    /// About how many words of work they stand for.
    pub work: usize,
}

impl Inboxes<'_> {
    pub fn shards(&self) -> Vec<u32> {
        self.spools.iter().map(|&(shard, _)| shard).collect()
    }
}

pub struct Rounds<'r, 'p, 's> {
    pub game: &'r dyn AnyGame,
    pub site: Site<'s>,
    pub mail: &'r Mailboxes<'p>,
    pub budget: &'p MemoryBudget,
    pub progress: Progress,
    /// The parts of tiers that the archive holds, which a checkpoint records.
    pub archived_parts: u64,
    /// The threads of all processes.
    all_threads: usize,
    idle_outboxes: Mutex<Vec<Outbox<'r, 'p>>>,
    /// The shard with which the next round starts.
    cursor: u32,
    /// `None` if the work cannot be saved, as in WebAssembly, which has no clock either.
    last_checkpoint: Option<Instant>,
}

impl<'r, 'p, 's> Rounds<'r, 'p, 's> {
    pub fn new(
        game: &'r dyn AnyGame,
        site: Site<'s>,
        mail: &'r Mailboxes<'p>,
    ) -> Result<Self, BuildError> {
        let threads = site.context.workers.count() as u64;
        Ok(Rounds {
            last_checkpoint: site.spill.outlives_the_build().then(Instant::now),
            game,
            all_threads: site.exchange.share(vec![threads])?.iter().sum::<u64>() as usize,
            site,
            mail,
            budget: mail.pager.budget,
            progress: Progress::of_slots(0, 0, 0),
            archived_parts: 0,
            idle_outboxes: Mutex::default(),
            cursor: 0,
        })
    }

    pub fn threads(&self) -> usize {
        self.site.context.workers.count()
    }

    /// The lowest number at which any process has a spool of a list.
    pub fn lowest(&self, list: List) -> Result<Option<u64>, BuildError> {
        let own = Vec::from_iter(self.mail.first(list).map(|address| address.number));
        Ok(self.site.exchange.share(own)?.into_iter().min())
    }

    /// Takes the spools for one round. Each task costs so many `extra` words beside its own.
    ///
    /// The shards take turns, so that one which keeps getting messages cannot starve the others.
    pub fn take(&mut self, list: List, number: u64, extra: usize) -> Inboxes<'p> {
        let (threads, mut spools, mut work) = (self.threads(), Vec::new(), 0);
        let first_from =
            |shard| (self.mail).first_in(list.at(number, shard)..list.at(number, u32::MAX));
        while (spools.len() % (TASKS_A_THREAD * threads) > 0 || work < WORDS_A_THREAD * threads)
            && let Some(address) = first_from(self.cursor).or_else(|| first_from(0))
            && let Some(spool) = self.mail.take(address)
        {
            (self.cursor, work) = (address.shard + 1, work + spool.len() + extra);
            spools.push((address.shard, spool));
        }
        Inboxes { spools, work }
    }

    /// Goes through the shards of a tier in ascending order, and gives this process's for each round.
    pub fn batches(&self, shards: u32) -> impl Iterator<Item = Vec<u32>> + use<> {
        let (len, rank) = (TASKS_A_THREAD * self.all_threads, self.site.exchange.rank());
        (0..shards).step_by(len).map(move |first| {
            let batch = (first..shards).take(len);
            batch.filter(|&shard| rank.holds(shard)).collect()
        })
    }

    /// Does the tasks of a round, which have about so many words to work on. All processes call this.
    pub fn run<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        words: usize,
        work: impl Fn(T, &mut Outbox<'r, 'p>) -> Result<R, BuildError> + Sync,
    ) -> Result<Vec<R>, BuildError> {
        let (idle, mail, scoring) = (&self.idle_outboxes, self.mail, self.game.identity().scoring);
        let work = |task| {
            let outbox = idle.lock().unwrap().pop();
            let mut outbox = outbox.unwrap_or_else(|| Outbox::new(mail, scoring));
            let result = work(task, &mut outbox);
            idle.lock().unwrap().push(outbox);
            result
        };
        let results: Result<_, _> = match words < THREADS_PAY_FROM {
            true => tasks.into_iter().map(work).collect(),
            false => Result::from_iter(self.site.context.workers.map(tasks, work)),
        };
        let results = results?;
        idle.lock()
            .unwrap()
            .iter_mut()
            .try_for_each(Outbox::flush)?;
        mail.deliver(self.site.exchange).map(|()| results)
    }

    /// Keys are posted to the most shards that a tier can have. This moves them on to the shards of
    /// a tier that has only so many. All processes call this.
    pub fn fold(&self, list: List, tier: u64, shards: u32) -> Result<(), BuildError> {
        while let Some(address) =
            (self.mail).first_in(list.at(tier, shards)..list.at(tier, u32::MAX))
            && let Some(spool) = self.mail.take(address)
        {
            self.mail
                .merge(list.at(tier, address.shard % shards), spool)?;
        }
        self.mail.deliver(self.site.exchange)
    }

    /// Each of some counts, summed over all processes.
    pub fn sum<const K: usize>(
        &self,
        counts: impl IntoIterator<Item = [u64; K]>,
    ) -> Result<[u64; K], BuildError> {
        let add =
            |sum: [u64; K], counts: [u64; K]| std::array::from_fn(|nth| sum[nth] + counts[nth]);
        let own = counts.into_iter().fold([0; K], add);
        let all = self.site.exchange.share(own.into())?;
        Ok(all.as_chunks().0.iter().copied().fold([0; K], add))
    }

    pub fn report(&mut self) -> Result<(), BuildError> {
        self.progress.memory = Some(self.budget.in_use());
        self.site.context.report(self.progress)
    }

    /// Reports, and saves a checkpoint if one is due or the build is stopping. `stash` then hands
    /// over the state that is in no mailbox. All processes call this.
    pub fn pause(
        &mut self,
        stash: impl FnOnce(&mut Stash<'_>) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let is_due = (self.last_checkpoint).is_some_and(|it| it.elapsed() >= CHECKPOINT_EVERY);
        let cannot_save = self.last_checkpoint.is_none();
        let flags = [self.report().is_err(), is_due, cannot_save].map(u64::from);
        let [stopping, due, unable] = self.sum([flags])?;
        if stopping + due > 0 && unable == 0 {
            self.save(stash)?;
            self.last_checkpoint = Some(Instant::now());
        }
        match stopping {
            0 => Ok(()),
            _ => Err(BuildError::Stopped),
        }
    }

    fn save(
        &self,
        stash: impl FnOnce(&mut Stash<'_>) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let (mail, exchange, mut stashed) = (self.mail, self.site.exchange, Vec::new());
        let Some(tag) = checkpoint::tag(self.game, self.site.job, exchange)? else {
            return Ok(());
        };
        stash(&mut |address, words| {
            stashed.push(address);
            Spool::of(mail.pager, words).map(|spool| mail.put(address, spool))
        })?;
        Checkpoint::save(mail, self.archived_parts, tag, exchange)?;
        stashed.into_iter().for_each(|it| drop(mail.take(it)));
        Ok(())
    }

    /// Says how far the build had come, if the memory ran out.
    pub fn explain(&self, mut error: BuildError) -> BuildError {
        if let BuildError::Outgrown { found, .. } = &mut error {
            *found = self.progress.total;
        }
        error
    }
}

/// Adds words to a checkpoint. A build that resumes from it finds them at their address.
pub type Stash<'a> = dyn FnMut(Address, &[u64]) -> Result<(), BuildError> + 'a;
