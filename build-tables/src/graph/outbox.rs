//! Sorting what a task posts into parcels.

use std::sync::{Mutex, MutexGuard, PoisonError};

use retrotab::internal::prefetch;
use retrotab::internal::shards::{MOST_SHARD_BITS, Shard};
use rustc_hash::FxHashMap;

use super::exchange::Parcel;
use super::{SHARDS, TASK_WORDS};

/// What a parcel of a full task holds, with some to spare.
const USUAL_WORDS: usize = 3 * TASK_WORDS / SHARDS as usize / 2;

/// The memory of delivered parcels, which the next round fills again. To free it on one thread and
/// ask for it on another would cost a tenth of the build's time.
#[derive(Default)]
pub struct Spares(Mutex<Vec<Vec<u64>>>);

impl Spares {
    pub fn keep(&self, parcels: Vec<Parcel>) {
        let words = parcels.into_iter().map(|parcel| parcel.words);
        self.lock()
            .extend(words.filter(|words| words.capacity() == USUAL_WORDS));
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Vec<u64>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The parcels that one task is filling.
pub struct Outbox<'s> {
    /// A bin for each shard of each tier that has been posted to.
    bins: Vec<Vec<u64>>,
    first_bins: FxHashMap<u64, usize>,
    /// The last tier posted to, and its first bin.
    latest: Option<(u64, usize)>,
    words: usize,
    spares: &'s Spares,
}

impl<'s> Outbox<'s> {
    pub(super) fn new(spares: &'s Spares) -> Self {
        Outbox {
            bins: Vec::new(),
            first_bins: FxHashMap::default(),
            latest: None,
            words: 0,
            spares,
        }
    }

    /// Whether the task should end.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.words >= TASK_WORDS
    }

    #[inline(always)]
    pub(super) fn post_by_key(&mut self, tier: u64, key: u128, words: &[u64]) {
        self.post(tier, Shard::of(key, MOST_SHARD_BITS).number, words);
    }

    #[inline(always)]
    pub(super) fn post(&mut self, tier: u64, shard: u32, words: &[u64]) {
        let first = match self.latest {
            Some((latest, first)) if latest == tier => first,
            _ => self.turn_to(tier),
        };
        let bin = &mut self.bins[first + shard as usize];
        // There are too many bins for the processor to see that each is written in order.
        prefetch(bin, 8 * bin.len() as u64 + 64);
        if bin.capacity() - bin.len() >= words.len() {
            bin.extend_from_slice(words);
        } else {
            Self::grow(bin, first, self.spares).extend_from_slice(words);
        }
        self.words += words.len();
    }

    /// Where moves reach many tiers, the bins of all but the first two start small.
    #[cold]
    #[inline(never)]
    fn grow<'b>(bin: &'b mut Vec<u64>, first: usize, spares: &Spares) -> &'b mut Vec<u64> {
        if bin.is_empty() && first < 2 * SHARDS as usize {
            let spare = spares.lock().pop();
            *bin = spare.unwrap_or_else(|| Vec::with_capacity(USUAL_WORDS));
            bin.clear();
        }
        bin
    }

    #[inline(never)]
    fn turn_to(&mut self, tier: u64) -> usize {
        let first = *self.first_bins.entry(tier).or_insert(self.bins.len());
        if first == self.bins.len() {
            self.bins.resize_with(first + SHARDS as usize, Vec::new);
        }
        self.latest = Some((tier, first));
        first
    }

    pub(super) fn seal(mut self, from: u32) -> Vec<Parcel> {
        let mut parcels = Vec::new();
        for (tier, first) in self.first_bins {
            let bins = (0..SHARDS).zip(&mut self.bins[first..]);
            for (to, bin) in bins.filter(|(_, bin)| !bin.is_empty()) {
                let words = std::mem::take(bin);
                parcels.push(Parcel {
                    tier,
                    to,
                    from,
                    words,
                });
            }
        }
        parcels
    }
}
