//! A hash table of one shard's keys. It takes keys by the page, and asks for each one's memory
//! well before it needs it, which the standard table cannot do.
//!
//! A key lies in the first *bucket* from its hash on that has room. A bucket's four slots are
//! compared at once, so that a search seldom has a branch to mispredict. It has a *row* for each
//! word of the keys and for each word that they carry. A free slot is all zeros, and so the key 0
//! has the last bucket to itself.

use fearless_simd::{Level, Simd, SimdBase, SimdMask, u64x4};
use retrotab::internal::prefetch;

use super::message::Key;
use crate::simd::dispatch;
use crate::simd::vector::CACHE_LINE;

/// So many waits for memory overlap.
const AHEAD: usize = 16;

type Row = [u64; 4];

/// For keys of `N` words, which each carry `EXTRA` more.
pub struct HashTable<const N: usize, const EXTRA: usize> {
    words: Vec<u64>,
    /// The words before the first bucket, which starts a cache line.
    skipped: usize,
    /// The number of the last bucket.
    last: usize,
    has_zero: bool,
    vectors: Level,
}

impl<const N: usize, const EXTRA: usize> HashTable<N, EXTRA> {
    const ROWS: usize = N + EXTRA;

    /// It may be given up to so many keys.
    pub fn new(vectors: Level, capacity: usize) -> Self {
        let slots = (capacity + capacity / 2).next_multiple_of(4) + 8;
        let words = vec![0_u64; slots * Self::ROWS + CACHE_LINE / 8];
        HashTable {
            skipped: words.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8,
            words,
            last: slots / 4 - 1,
            has_zero: false,
            vectors,
        }
    }

    /// Adds keys. For each, `visit` is told its number, its key and whether it is
    /// new, and gives the words that it carries.
    #[inline(always)]
    fn insert(
        &mut self,
        keys: &[Key<N>],
        mut visit: impl FnMut(usize, [u64; N], bool) -> [u64; EXTRA],
    ) {
        let rows = self.words[self.skipped..].as_chunks_mut().0;
        let (last, has_zero) = (self.last, &mut self.has_zero);
        dispatch!(self.vectors, simd => {
            let mut homes = [0; AHEAD];
            for (home, &key) in homes.iter_mut().zip(keys) {
                *home = Self::home(rows, last, key);
            }
            for (nth, &key) in keys.iter().enumerate() {
                prefetch(keys, (8 * N * (nth + 4 * AHEAD)) as u64);
                let home = homes[nth % AHEAD];
                if let Some(&later) = keys.get(nth + AHEAD) {
                    homes[nth % AHEAD] = Self::home(rows, last, later);
                }
                let (row, slot, is_there) = match key == [0; N] {
                    true => (last * Self::ROWS, 0, std::mem::replace(has_zero, true)),
                    false => Self::seek(simd, rows, last, home, key),
                };
                let (bucket, extra) = (&mut rows[row..][..Self::ROWS], visit(nth, key, !is_there));
                (0..N).for_each(|word| bucket[word][slot] = key[word]);
                (0..EXTRA).for_each(|word| bucket[N + word][slot] = extra[word]);
            }
        });
    }

    /// The first row of the bucket that a key hashes to, which it starts to fetch.
    #[inline(always)]
    fn home(rows: &[Row], last: usize, key: [u64; N]) -> usize {
        let mut hash = 0_u64;
        for word in key {
            hash = (hash ^ word)
                .wrapping_mul(0xD134_2543_DE82_EF95)
                .rotate_left(32);
        }
        let hash = hash.wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let row = ((u128::from(hash) * last as u128) >> 64) as usize * Self::ROWS;
        for line in 0..Self::ROWS.div_ceil(2) {
            prefetch(rows, ((row + 2 * line) * size_of::<Row>()) as u64);
        }
        row
    }

    /// The first row of a key's bucket, its slot there, and whether the key is in it.
    #[inline(always)]
    fn seek<S: Simd>(
        simd: S,
        rows: &[Row],
        last: usize,
        mut row: usize,
        key: [u64; N],
    ) -> (usize, usize, bool) {
        loop {
            let (bucket, mut same, mut free) = (&rows[row..][..N], !0, !0);
            for word in 0..N {
                let stored = u64x4::from_slice(simd, &bucket[word]);
                same &= stored.simd_eq(key[word]).to_bitmask();
                free &= stored.simd_eq(0).to_bitmask();
            }
            if same | free != 0 {
                return (row, (same | free).trailing_zeros() as usize % 4, same != 0);
            }
            row += Self::ROWS;
            if row == last * Self::ROWS {
                row = 0;
            }
        }
    }
}

pub type KeySet<const N: usize> = HashTable<N, 0>;

impl<const N: usize> KeySet<N> {
    /// Adds keys, and pushes those that are new onto `fresh`.
    pub fn add(&mut self, keys: &[Key<N>], fresh: &mut Vec<Key<N>>) {
        let mut count = fresh.len();
        fresh.resize(count + keys.len(), [0; N]);
        let places = &mut fresh[..];
        // Whether a key is new cannot be predicted, so each is written, and only a new one kept.
        self.insert(keys, |_, key, is_new| {
            places[count] = key;
            count += usize::from(is_new);
            []
        });
        fresh.truncate(count);
    }
}

/// A number for each key.
pub type Lookup<const N: usize> = HashTable<N, 1>;

impl<const N: usize> Lookup<N> {
    /// Each key gets its score, or with none given, its place among the keys.
    pub fn of(vectors: Level, keys: &[Key<N>], scores: Vec<i64>) -> Self {
        let mut table = Self::new(vectors, keys.len());
        table.insert(keys, |nth, _, _| {
            [scores.get(nth).map_or(nth as u64, |&score| score as u64)]
        });
        table
    }

    /// Cuts `words` into records that each start with a key, and fills `numbers` with those of the
    /// keys. The error is a key that is missing.
    pub fn find_all(
        &self,
        words: &[u64],
        record_len: usize,
        numbers: &mut Vec<u64>,
    ) -> Result<(), Key<N>> {
        numbers.resize(words.len() / record_len, 0);
        let numbers = &mut numbers[..];
        let (rows, last) = (self.words[self.skipped..].as_chunks().0, self.last);
        let key_at =
            |words: &[u64], nth: usize| words.get(nth * record_len..)?.first_chunk().copied();
        dispatch!(self.vectors, simd => {
            let mut homes = [0; AHEAD];
            for (nth, home) in homes.iter_mut().enumerate() {
                *home = key_at(words, nth).map_or(0, |key| Self::home(rows, last, key));
            }
            let mut nth = 0;
            while let Some(key) = key_at(words, nth) {
                prefetch(words, (8 * record_len * (nth + 3 * AHEAD)) as u64);
                let home = homes[nth % AHEAD];
                if let Some(later) = key_at(words, nth + AHEAD) {
                    homes[nth % AHEAD] = Self::home(rows, last, later);
                }
                let (row, slot, is_there) = match key == [0; N] {
                    true => (last * Self::ROWS, 0, self.has_zero),
                    false => Self::seek(simd, rows, last, home, key),
                };
                if !is_there {
                    return Err(key);
                }
                numbers[nth] = rows[row + N][slot];
                nth += 1;
            }
            Ok(())
        })
    }
}
