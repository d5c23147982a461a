//! Shares tasks among threads.
//!
//! The generic methods only put tasks into numbered slots. The scheduling sees just the numbers, so
//! it is compiled once and not for every kind of task.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// More threads than this would only exhaust the system's supply.
const MOST_THREADS: usize = 256;

pub struct Workers {
    /// Without a pool, the calling thread does all the work.
    pool: Option<ThreadPool>,
}

impl Workers {
    /// Starts `threads` threads, or one for each core. If they cannot start, the caller works alone.
    pub fn new(threads: Option<NonZero<usize>>) -> Workers {
        Self::fitting(Self::wanted(threads), |_| 0)
    }

    /// Starts `wanted` threads, or fewer if the job would not fit in memory. `memory` gives the
    /// bytes that the job takes on a number of threads.
    pub fn fitting(wanted: usize, memory: impl Fn(usize) -> u64) -> Workers {
        let start = |count| ThreadPoolBuilder::new().num_threads(count).build().ok();
        Workers {
            pool: Some(crate::machine::threads_that_fit(wanted, memory))
                .filter(|&count| count > 1)
                .and_then(start),
        }
    }

    /// The threads that [`Workers::new`] tries to start.
    pub fn wanted(threads: Option<NonZero<usize>>) -> usize {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        threads.map_or(1, |threads| threads.get().min(MOST_THREADS))
    }

    pub fn count(&self) -> usize {
        self.pool
            .as_ref()
            .map_or(1, ThreadPool::current_num_threads)
    }

    /// Returns the result of each task, in order. The calling thread takes tasks too, because
    /// waking it again can take as long as a task does.
    pub fn map<T: Send, R: Send>(&self, tasks: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let slots = Slots::holding(tasks);
        self.run_all(slots.0.len(), &|slot| slots.run(slot, &work), None);
        slots.into_results()
    }

    /// Like [`Workers::map`], but the calling thread does `chore` in the meantime.
    pub fn map_beside<T: Send, R: Send, C>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(T) -> R + Sync,
        chore: impl FnOnce() -> C,
    ) -> (Vec<R>, C) {
        let (slots, mut chore, mut done) = (Slots::holding(tasks), Some(chore), None);
        let chore = &mut || done = chore.take().map(|chore| chore());
        self.run_all(slots.0.len(), &|slot| slots.run(slot, &work), Some(chore));
        (slots.into_results(), done.expect("the chore runs once"))
    }

    /// Works through any number of tasks, with at most `tasks_a_thread` in hand for each thread.
    /// The calling thread passes each result to `take`, in order. The first error ends the work.
    pub fn stream<T: Send, R: Send, E>(
        &self,
        mut tasks: impl Iterator<Item = T>,
        tasks_a_thread: usize,
        work: impl Fn(T) -> R + Sync,
        mut take: impl FnMut(R) -> Result<(), E>,
    ) -> Result<(), E> {
        let (slots, mut outcome) = (Slots::empty(tasks_a_thread * self.count()), Ok(()));
        self.run_in_order(
            slots.0.len(),
            &mut |slot| tasks.next().map(|task| slots.fill(slot, task)).is_some(),
            &|slot| slots.run(slot, &work),
            &mut |slot| {
                outcome = take(slots.take_result(slot));
                outcome.is_ok()
            },
        );
        outcome
    }

    /// Calls `run` on each slot. The calling thread does `chore` if there is one, and else helps.
    fn run_all(&self, slots: usize, run: &RunSlot<'_>, chore: Option<&mut dyn FnMut()>) {
        let next = AtomicUsize::new(0);
        let drain = || {
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            claimed.take_while(|&slot| slot < slots).for_each(run);
        };
        let Some(pool) = self.pool.as_ref().filter(|_| slots > 1) else {
            if let Some(chore) = chore {
                chore();
            }
            return drain();
        };
        pool.in_place_scope_fifo(|scope| {
            for _ in usize::from(chore.is_none())..self.count().min(slots) {
                scope.spawn_fifo(|_| drain());
            }
            chore.map_or_else(drain, |chore| chore());
        });
    }

    /// Goes round the slots, calling `fill`, `run` and `take` on each. It fills no more once `fill`
    /// returns false, and stops once `take` does.
    fn run_in_order(
        &self,
        slots: usize,
        fill: &mut dyn FnMut(usize) -> bool,
        run: &RunSlot<'_>,
        take: &mut dyn FnMut(usize) -> bool,
    ) {
        let Some(pool) = &self.pool else {
            while fill(0) {
                run(0);
                if !take(0) {
                    break;
                }
            }
            return;
        };
        let mut filled = (0..slots).cycle().take_while(|&slot| fill(slot)).fuse();
        let mut pending = VecDeque::new();
        pool.in_place_scope_fifo(|scope| {
            loop {
                for slot in filled.by_ref().take(slots - pending.len()) {
                    let (sender, finished) = mpsc::sync_channel(1);
                    scope.spawn_fifo(move |_| {
                        run(slot);
                        // Nobody listens after an error.
                        let _ = sender.send(slot);
                    });
                    pending.push_back(finished);
                }
                // A task that sends nothing has panicked, and the scope passes that on.
                let oldest = pending.pop_front().and_then(|it| it.recv().ok());
                if !oldest.is_some_and(&mut *take) {
                    break;
                }
            }
        });
    }
}

type RunSlot<'r> = dyn Fn(usize) + Sync + 'r;

enum Slot<T, R> {
    Empty,
    Task(T),
    Result(R),
}

/// Tasks and their results. Only one thread at a time has a slot's number, so no lock is contended.
struct Slots<T, R>(Vec<Mutex<Slot<T, R>>>);

impl<T, R> Slots<T, R> {
    fn empty(len: usize) -> Self {
        let mut slots = Vec::new();
        slots.resize_with(len, || Mutex::new(Slot::Empty));
        Slots(slots)
    }

    fn holding(tasks: Vec<T>) -> Self {
        let slots = Self::empty(tasks.len());
        for (slot, task) in tasks.into_iter().enumerate() {
            slots.fill(slot, task);
        }
        slots
    }

    fn replace(&self, slot: usize, new: Slot<T, R>) -> Slot<T, R> {
        let held = self.0[slot].lock();
        std::mem::replace(&mut *held.unwrap_or_else(PoisonError::into_inner), new)
    }

    fn fill(&self, slot: usize, task: T) {
        self.replace(slot, Slot::Task(task));
    }

    fn run(&self, slot: usize, work: &impl Fn(T) -> R) {
        if let Slot::Task(task) = self.replace(slot, Slot::Empty) {
            self.replace(slot, Slot::Result(work(task)));
        }
    }

    fn take_result(&self, slot: usize) -> R {
        match self.replace(slot, Slot::Empty) {
            Slot::Result(result) => result,
            _ => unreachable!("a result is taken only after its task has run"),
        }
    }

    fn into_results(self) -> Vec<R> {
        Vec::from_iter((0..self.0.len()).map(|slot| self.take_result(slot)))
    }
}
