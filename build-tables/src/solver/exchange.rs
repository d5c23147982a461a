//! All that passes between shards.

use retrotab::internal::shards::{MOST_SHARD_BITS, Shard};
use rustc_hash::FxHashMap;

use super::{SHARDS, TASK_WORDS};
use crate::BuildError;

/// Words for one shard of one tier.
pub struct Parcel {
    pub tier: u64,
    pub to: u32,
    pub from: u32,
    pub words: Vec<u64>,
}

impl Parcel {
    pub(super) fn address(&self) -> (u64, u32) {
        (self.tier, self.to)
    }
}

pub(super) fn words_in(parcels: &[Parcel]) -> usize {
    parcels.iter().map(|parcel| parcel.words.len()).sum()
}

/// Joins the processes of a build. Each runs the whole solver on the shards that it holds, and all
/// make the same calls in the same order, from the thread that started the build. The one that
/// holds shard 0 writes the table.
pub trait Exchange {
    /// Whether a shard is this process's, in every tier.
    fn holds(&self, shard: u32) -> bool;

    /// Takes each parcel to the process that holds its shard, and returns those for this one.
    fn deliver(&mut self, parcels: Vec<Parcel>) -> Result<Vec<Parcel>, BuildError>;

    /// The words of all processes, one's after another's, in the same order for each.
    fn share(&mut self, words: Vec<u64>) -> Result<Vec<u64>, BuildError>;
}

/// One process that holds every shard.
pub struct Alone;

impl Exchange for Alone {
    fn holds(&self, _: u32) -> bool {
        true
    }

    fn deliver(&mut self, parcels: Vec<Parcel>) -> Result<Vec<Parcel>, BuildError> {
        Ok(parcels)
    }

    fn share(&mut self, words: Vec<u64>) -> Result<Vec<u64>, BuildError> {
        Ok(words)
    }
}

/// The parcels that one task is filling.
pub struct Outbox {
    /// A bin for each shard of each tier that has been posted to.
    bins: Vec<Vec<u64>>,
    first_bins: FxHashMap<u64, usize>,
    /// The last tier posted to, and its first bin.
    latest: Option<(u64, usize)>,
    likely_words: usize,
    words: usize,
}

impl Outbox {
    /// For a task that posts about so many words.
    pub(super) fn new(likely_words: usize) -> Outbox {
        Outbox {
            bins: Vec::new(),
            first_bins: FxHashMap::default(),
            latest: None,
            likely_words: likely_words.min(TASK_WORDS),
            words: 0,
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
        let bins = self.bins.len();
        let bin = &mut self.bins[first + shard as usize];
        if bin.capacity() == 0 {
            bin.reserve(self.likely_words / bins);
        }
        bin.extend_from_slice(words);
        self.words += words.len();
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
            parcels.extend(
                bins.filter(|(_, bin)| !bin.is_empty())
                    .map(|(to, bin)| Parcel {
                        tier,
                        to,
                        from,
                        words: std::mem::take(bin),
                    }),
            );
        }
        parcels
    }
}
