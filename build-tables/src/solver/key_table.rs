//! A hash table of one shard's keys. It takes keys by the parcel, and asks for each one's memory
//! well before it needs it, which the standard table cannot do.

use retrotab::internal::prefetch;

use super::room::{Pile, Room};
use crate::BuildError;

/// So many waits for memory overlap.
const AHEAD: usize = 16;

/// The slots of a table for so many keys.
pub fn slots_for(capacity: usize) -> usize {
    capacity + capacity / 2 + 2
}

/// Each slot has a key of `N` words and then `EXTRA` more, or is all zeros. A key lies in the first
/// free slot from its hash on; the key 0 has the last slot to itself.
pub struct KeyTable<'r, const N: usize, const EXTRA: usize> {
    words: Pile<'r, u64>,
    has_zero: bool,
    /// The most keys that it may be given.
    pub capacity: usize,
}

impl<'r, const N: usize, const EXTRA: usize> KeyTable<'r, N, EXTRA> {
    pub fn new(room: &'r Room, capacity: usize) -> Result<Self, BuildError> {
        Ok(KeyTable {
            words: Pile::zeroed(room, slots_for(capacity) * (N + EXTRA))?,
            has_zero: false,
            capacity,
        })
    }

    /// Adds the keys in `words`, and tells `visit` each one's number, whether it is new, and its
    /// extra words.
    #[inline(always)]
    pub fn insert(&mut self, words: &[u64], mut visit: impl FnMut(usize, bool, &mut [u64])) {
        let (table, keys) = (&mut *self.words, words.as_chunks::<N>().0);
        keys.iter()
            .take(AHEAD)
            .for_each(|&key| Self::warm(table, key));
        for (nth, &key) in keys.iter().enumerate() {
            if let Some(&later) = keys.get(nth + AHEAD) {
                Self::warm(table, later);
            }
            let (at, mut is_there) = Self::seek(table, key);
            if key == [0; N] {
                is_there = std::mem::replace(&mut self.has_zero, true);
            }
            let (stored, extra) = table[at..at + N + EXTRA].split_at_mut(N);
            stored.copy_from_slice(&key);
            visit(nth, !is_there, extra);
        }
    }

    #[inline(always)]
    fn home(table: &[u64], key: [u64; N]) -> usize {
        let absorb = |hash: u64, word: u64| {
            (hash ^ word)
                .wrapping_mul(0xD134_2543_DE82_EF95)
                .rotate_left(32)
        };
        let hash = key
            .into_iter()
            .fold(0, absorb)
            .wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let slots = table.len() / (N + EXTRA) - 1;
        ((u128::from(hash) * slots as u128) >> 64) as usize * (N + EXTRA)
    }

    #[inline(always)]
    fn warm(table: &[u64], key: [u64; N]) {
        prefetch(table, 8 * Self::home(table, key) as u64);
    }

    /// The first word of a key's slot, and whether the key is in it.
    #[inline(always)]
    fn seek(table: &[u64], key: [u64; N]) -> (usize, bool) {
        let last = table.len() - (N + EXTRA);
        if key == [0; N] {
            return (last, true);
        }
        let mut at = Self::home(table, key);
        loop {
            let stored = &table[at..at + N];
            let differs = stored.iter().zip(key).fold(0, |bits, (a, b)| bits | a ^ b);
            let taken = stored.iter().fold(0, |bits, word| bits | word);
            // One branch for both ends of the search, as neither can be predicted.
            if differs.min(taken) == 0 {
                return (at, differs == 0);
            }
            at += N + EXTRA;
            if at == last {
                at = 0;
            }
        }
    }
}

/// A word for each key.
pub type Lookup<'r, const N: usize> = KeyTable<'r, N, 1>;

impl<'r, const N: usize> Lookup<'r, N> {
    pub fn of(
        room: &'r Room,
        keys: &[u64],
        word: impl Fn(usize) -> u64,
    ) -> Result<Self, BuildError> {
        let mut table = Self::new(room, keys.len() / N)?;
        table.insert(keys, |nth, _, extra| extra[0] = word(nth));
        Ok(table)
    }

    /// Cuts `words` into records that each start with a key, and puts that key's word in place of
    /// its first. The error is a key that is missing.
    pub fn translate(&self, words: &mut [u64], record_len: usize) -> Result<(), [u64; N]> {
        let table = &*self.words;
        let key_at = |words: &[u64], at: usize| words.get(at..)?.first_chunk().copied();
        let first = (0..AHEAD).map_while(|nth| key_at(words, nth * record_len));
        first.for_each(|key| Self::warm(table, key));
        let mut at = 0;
        while let Some(key) = key_at(words, at) {
            if let Some(later) = key_at(words, at + AHEAD * record_len) {
                Self::warm(table, later);
            }
            let (slot, is_there) = Self::seek(table, key);
            if !is_there || (key == [0; N] && !self.has_zero) {
                return Err(key);
            }
            words[at] = table[slot + N];
            at += record_len;
        }
        Ok(())
    }
}
