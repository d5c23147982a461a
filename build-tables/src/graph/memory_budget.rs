//! Keeping a build within its memory.
//!
//! Half of the limit is for pages, which go to disk once that half is full. The other half is for
//! what cannot go there: what is *held* for as long as a tier or the build lasts, and what a task
//! *borrows* to work on one shard. A task waits until the others have returned enough.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};

use crate::{BuildError, machine};

/// What the program and the table's writer take beside all that is counted here.
const UNCOUNTED: u64 = 8 << 20;
/// What each thread takes for its outbox and its stack.
pub const MEMORY_A_THREAD: u64 = 4 << 20;
/// However low the limit is, so much may be held and borrowed.
const LEAST_FOR_WORK: u64 = 24 << 20;
/// However low the limit is, so much may wait in pages that are not yet full.
const LEAST_FOR_TAILS: u64 = 4 << 20;

pub struct MemoryBudget {
    limit: u64,
    /// Past this, a page goes to disk as soon as it is full.
    for_pages: u64,
    /// Past this, a page goes to disk even if it is not full.
    for_tails: u64,
    for_work: u64,
    force: bool,
    paged: AtomicU64,
    held: AtomicU64,
    borrowed: Mutex<u64>,
    returned: Condvar,
}

impl MemoryBudget {
    /// The limit is `cap`, or what the machine has free if that is less. With `force`, nothing is
    /// refused.
    pub fn new(cap: Option<u64>, threads: usize, can_spill: bool, force: bool) -> MemoryBudget {
        let limits = [cap, machine::available_memory()].into_iter().flatten();
        let limit = limits.min().unwrap_or(u64::MAX);
        let eighth = limit.saturating_sub(UNCOUNTED + MEMORY_A_THREAD * threads as u64) / 8;
        let (for_pages, for_work) = match (can_spill, force) {
            (true, _) => (3 * eighth, 4 * eighth),
            (false, false) => (5 * eighth, 2 * eighth),
            (false, true) => (u64::MAX, 2 * eighth),
        };
        MemoryBudget {
            limit,
            for_pages,
            for_tails: for_pages.saturating_add(eighth.max(LEAST_FOR_TAILS)),
            for_work: for_work.max(LEAST_FOR_WORK),
            force,
            paged: AtomicU64::new(0),
            held: AtomicU64::new(0),
            borrowed: Mutex::new(0),
            returned: Condvar::new(),
        }
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn for_pages(&self) -> u64 {
        self.for_pages
    }

    pub fn for_work(&self) -> u64 {
        self.for_work
    }

    /// The bytes in use between two rounds.
    pub fn in_use(&self) -> u64 {
        self.paged.load(Relaxed) + self.held.load(Relaxed)
    }

    pub fn add_paged(&self, bytes: u64) {
        self.paged.fetch_add(bytes, Relaxed);
    }

    pub fn remove_paged(&self, bytes: u64) {
        self.paged.fetch_sub(bytes, Relaxed);
    }

    /// Whether the pages in memory, and so many more bytes, are within their share.
    pub fn pages_fit(&self, more: u64) -> bool {
        self.paged.load(Relaxed) + more <= self.for_pages
    }

    pub fn tails_fit(&self) -> bool {
        self.paged.load(Relaxed) <= self.for_tails
    }

    /// Checks that so much would fit if the build had no pages. A refusal has the limit.
    pub fn admit_in_all(&self, bytes: u64) -> Result<(), u64> {
        match self.force || bytes + self.in_use() <= self.limit.max(LEAST_FOR_WORK) {
            true => Ok(()),
            false => Err(self.limit),
        }
    }

    /// Counts so many bytes until the result is dropped.
    pub fn hold(&self, bytes: u64) -> Result<Held<'_>, BuildError> {
        let mut held = Held {
            budget: self,
            bytes: 0,
        };
        held.grow(bytes).map(|()| held)
    }

    /// Waits until so many bytes are free. A task borrows only once, or two could wait for each
    /// other.
    pub fn borrow(&self, bytes: u64) -> Result<Borrowed<'_>, BuildError> {
        let is_short = |borrowed: u64| self.held.load(Relaxed) + borrowed + bytes > self.for_work;
        let must_wait = |borrowed: &mut u64| *borrowed > 0 && is_short(*borrowed);
        let waited = (self.returned).wait_while(self.borrowed.lock().unwrap(), must_wait);
        let mut borrowed = waited.unwrap();
        if *borrowed == 0 && is_short(0) && !self.force {
            return Err(self.outgrown());
        }
        *borrowed += bytes;
        Ok(Borrowed {
            budget: self,
            bytes,
        })
    }

    /// The caller that knows how many positions were found fills that in.
    #[cold]
    pub fn outgrown(&self) -> BuildError {
        BuildError::Outgrown {
            found: 0,
            available: self.limit,
        }
    }
}

pub struct Held<'b> {
    budget: &'b MemoryBudget,
    bytes: u64,
}

impl Held<'_> {
    pub fn grow(&mut self, bytes: u64) -> Result<(), BuildError> {
        let budget = self.budget;
        self.bytes += bytes;
        match budget.held.fetch_add(bytes, Relaxed) + bytes <= budget.for_work || budget.force {
            true => Ok(()),
            false => Err(budget.outgrown()),
        }
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.budget.held.fetch_sub(self.bytes, Relaxed);
    }
}

pub struct Borrowed<'b> {
    budget: &'b MemoryBudget,
    bytes: u64,
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        *self.budget.borrowed.lock().unwrap() -= self.bytes;
        self.budget.returned.notify_all();
    }
}
