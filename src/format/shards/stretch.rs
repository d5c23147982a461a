//! Reading all the keys of a `fast` table, in pieces for threads.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Shard, Tiers, in_units, keys, values};
use crate::{Encoding, Error};

/// A run of one shard's keys.
#[derive(Clone, Debug)]
pub struct Stretch {
    nth: u64,
    shard: Shard,
    slots: Range<u64>,
}

impl Stretch {
    const MOST_KEYS: u64 = 128 * keys::BLOCK_KEYS;

    /// How many keys it has.
    pub fn keys(&self) -> u64 {
        self.slots.end - self.slots.start
    }
}

impl Tiers<'_> {
    /// The keys that a `fast` table holds, tier by tier.
    pub fn stretches(self) -> Result<Vec<Stretch>, Error> {
        let mut stretches = Vec::new();
        for nth in 0..self.count()? {
            let bits = self.nth(nth)?.1;
            for shard in (0..1 << bits).map(|number| Shard { number, bits }) {
                let count = self.keys(nth, shard)?.count();
                let starts = (0..count).step_by(Stretch::MOST_KEYS as usize);
                let slots = starts.map(|start| start..count.min(start + Stretch::MOST_KEYS));
                stretches.extend(slots.map(|slots| Stretch { nth, shard, slots }));
            }
        }
        Ok(stretches)
    }

    /// All the keys of a shard, if the table has such a shard and is `fast`.
    pub fn whole_shard(self, tier: u64, shard: Shard) -> Result<Option<Stretch>, Error> {
        let (nth, bits) = self.find(tier)?;
        if bits != shard.bits || self.source.encoding() != Encoding::Fast {
            return Ok(None);
        }
        let slots = 0..self.keys(nth, shard)?.count();
        Ok(Some(Stretch { nth, shard, slots }))
    }

    /// How many they are.
    pub fn stored_keys(self) -> Result<u64, Error> {
        Ok(self.stretches()?.iter().map(Stretch::keys).sum())
    }

    /// Each key of a stretch, with its score from its mover's side.
    pub fn read(self, stretch: &Stretch) -> Result<Vec<(u128, i64)>, Error> {
        let Stretch { nth, shard, slots } = stretch.clone();
        let (keys, mut read) = (self.keys(nth, shard)?, Vec::new());
        for block in slots.start / keys::BLOCK_KEYS..slots.end.div_ceil(keys::BLOCK_KEYS) {
            keys.each_in(block, |key| read.push((key, 0)))?;
        }
        let (values, step) = (
            values::Listed::open(self.blob(nth, shard, 16)?)?,
            self.unit()?,
        );
        for ((_, score), slot) in read.iter_mut().zip(slots) {
            *score = in_units(values.get(slot)?, step);
        }
        Ok(read)
    }
}
