//! Reading back the blobs of a shard.

use fearless_simd::Level;
use retrotab::internal::shards::Shard;
use retrotab::internal::shards::column::Malformed;
use retrotab::internal::shards::keys::Keys;
use retrotab::internal::shards::values::Listed;

use super::expand::Expander;
use super::hash_table::Lookup;
use super::message::{Key, Message, Move, Predecessor, narrow, wide};
use super::spool::Spool;
use crate::{BuildError, Fault};

/// Finding one key in the blob takes as long as putting so many into a hash table.
const KEYS_A_SEARCH: usize = 16;

pub struct StoredShard {
    pub shard: Shard,
    /// The blob of its keys, and that of its values. The second is empty if it was not read.
    pub blobs: [Vec<u64>; 2],
}

impl StoredShard {
    fn open_keys(&self) -> Result<Keys<&[u8]>, BuildError> {
        Keys::open(bytemuck::cast_slice(&self.blobs[0]), self.shard).map_err(changed)
    }

    fn open_values(&self) -> Result<Listed<&[u8]>, BuildError> {
        Listed::open(bytemuck::cast_slice(&self.blobs[1])).map_err(changed)
    }

    /// Its unfinished positions.
    pub fn count(&self) -> Result<usize, BuildError> {
        Ok(self.open_keys()?.count() as usize)
    }

    /// In ascending order.
    pub fn keys<const N: usize>(&self) -> Result<Vec<Key<N>>, BuildError> {
        let stored = self.open_keys()?;
        let mut keys = Vec::with_capacity(stored.count() as usize);
        for block in 0..stored.blocks() {
            (stored.each_in(block, |key| keys.push(narrow(key)))).map_err(changed)?;
        }
        Ok(keys)
    }

    /// In the order of the keys.
    pub fn scores(&self) -> Result<Vec<i64>, BuildError> {
        let (stored, mut scores) = (self.open_values()?, vec![0; self.count()?]);
        for (score, slot) in scores.iter_mut().zip(0..) {
            *score = stored.get(slot).map_err(changed)?;
        }
        Ok(scores)
    }

    pub fn slot_of(&self, key: u128) -> Result<Option<u64>, BuildError> {
        self.open_keys()?.slot(key).map_err(changed)
    }

    /// The memory that [`StoredShard::resolve`] takes.
    pub fn bytes_to_resolve<const N: usize>(&self) -> Result<u64, BuildError> {
        Ok((self.count()? * 20 * (N + 1)) as u64)
    }

    /// Visits each of the moves that lead to this shard, with the score of its successor. If the
    /// values were not read, it gives the successor's slot instead.
    #[inline(always)]
    pub fn resolve<const N: usize>(
        &self,
        rules: &Expander<'_, N>,
        vectors: Level,
        moves: Spool<'_>,
        mut visit: impl FnMut(Predecessor, i64) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let (scoring, has_values) = (rules.scoring(), !self.blobs[1].is_empty());
        let width = Move::<N>::width(scoring);
        let missing = |key| rules.broken(wide(key), Fault::Unsteady);
        if moves.len() / width * KEYS_A_SEARCH < self.count()? {
            return moves.drain(|words| {
                Move::<N>::all_in(words, scoring).try_for_each(|Move { to, from }| {
                    let slot = self.slot_of(wide(to))?.ok_or_else(|| missing(to))?;
                    match has_values {
                        true => visit(from, self.open_values()?.get(slot).map_err(changed)?),
                        false => visit(from, slot as i64),
                    }
                })
            });
        }
        let scores = has_values.then(|| self.scores()).transpose()?;
        let lookup = Lookup::of(vectors, &self.keys()?, scores.unwrap_or_default());
        let mut numbers = Vec::new();
        moves.drain(|words| {
            (lookup.find_all(words, width, &mut numbers)).map_err(missing)?;
            let mut moves = Move::<N>::all_in(words, scoring).zip(&numbers);
            moves.try_for_each(|(Move { from, .. }, &number)| visit(from, number as i64))
        })
    }
}

#[cold]
fn changed(_: Malformed) -> BuildError {
    BuildError::WorkChanged
}
