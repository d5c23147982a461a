//! Sharing a list of tasks among threads, the caller's included.

use std::num::NonZero;
use std::sync::Mutex;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// More would only exhaust the system's threads.
const MOST_THREADS: usize = 256;

pub struct Workers {
    helpers: Option<ThreadPool>,
}

impl Workers {
    /// So many threads, or one for each core. Where threads cannot start, the caller works alone.
    pub fn new(threads: Option<NonZero<usize>>) -> Workers {
        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        let helpers = threads.map_or(0, |threads| threads.get().min(MOST_THREADS) - 1);
        let start = |count| ThreadPoolBuilder::new().num_threads(count).build().ok();
        Workers {
            helpers: Some(helpers).filter(|&count| count > 0).and_then(start),
        }
    }

    pub fn count(&self) -> usize {
        1 + self
            .helpers
            .as_ref()
            .map_or(0, ThreadPool::current_num_threads)
    }

    /// The result of each task, in order.
    pub fn map<T: Send, R: Send>(&self, tasks: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        self.map_beside(tasks, work, || ()).0
    }

    /// The same, but the calling thread does `chore` before it joins in.
    pub fn map_beside<T: Send, R: Send, C>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(T) -> R + Sync,
        chore: impl FnOnce() -> C,
    ) -> (Vec<R>, C) {
        let wanted = tasks.len().min(self.count()).saturating_sub(1);
        let mut results: Vec<Option<R>> = tasks.iter().map(|_| None).collect();
        let queue = Mutex::new(tasks.into_iter().zip(&mut results));
        let take = || queue.lock().expect("no task runs under the lock").next();
        let drain = || {
            while let Some((task, result)) = take() {
                *result = Some(work(task));
            }
        };
        let lead = || {
            let done = chore();
            drain();
            done
        };
        let done = match &self.helpers {
            Some(helpers) => helpers.in_place_scope(|scope| {
                (0..wanted).for_each(|_| scope.spawn(|_| drain()));
                lead()
            }),
            None => lead(),
        };
        drop(queue);
        (results.into_iter().flatten().collect(), done)
    }
}
