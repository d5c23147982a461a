//! Writing the blobs of a shard, which the library's module of that name describes.

use std::cmp::Reverse;

use fearless_simd::Level;
use retrotab::internal::low_ones;
use retrotab::internal::shards::Shard;
use retrotab::internal::shards::column::{COUNT_BITS, WIDTH_BITS};
use retrotab::internal::shards::keys::{BLOCK_KEYS, EXACT, MOST_ORDER, code};
use retrotab::internal::shards::values::{DIGIT_BITS, RUN_WIDTH, digits, hash, placed, zigzag};
use rustc_hash::FxHashMap;

use crate::retrieval;

/// Only a gap below this may have its own entry in the dictionary.
const SMALL_GAPS: usize = 1 << 13;
/// A gap has one if it would otherwise take more bits than this in all.
const ENTRY_PAYS_FROM: u64 = 48;
/// So few scores are always listed.
const FEW_SCORES: usize = 64;

/// The blob of a shard's keys, which come in ascending order.
pub fn keys<'k, K: Copy>(shard: Shard, keys: &'k [K], wide: impl Fn(K) -> u128) -> Vec<u64> {
    let short = |key| shard.shorten(wide(key));
    let blocks = || keys.chunks(BLOCK_KEYS as usize);
    let gaps = |block: &'k [K]| {
        let gap =
            |before: &mut u128, &key| Some(short(key) - std::mem::replace(before, short(key)));
        block[1..].iter().scan(short(block[0]), gap)
    };
    let mut dictionary = Dictionary::new();
    blocks()
        .flat_map(gaps)
        .for_each(|gap| dictionary.count(gap));
    let (order, kinds, codes) = dictionary.fit();

    let (mut coded, mut starts) = (Bits::default(), Vec::new());
    for block in blocks() {
        starts.push(coded.len());
        for gap in gaps(block) {
            let (code, len, low_bits) = codes[Dictionary::place(gap)];
            if len + low_bits <= 64 {
                coded.push(
                    code | (gap as u64 & low_ones(low_bits)) << len,
                    len + low_bits,
                );
            } else {
                coded.push(code, len);
                coded.push_wide(gap, low_bits);
            }
        }
    }

    let mut blob = Bits::default();
    blob.push(keys.len() as u64, COUNT_BITS);
    blob.push(order.into(), WIDTH_BITS);
    blob.column(kinds.iter().map(|&kind| kind as u128));
    blob.column(blocks().map(|block| short(block[0])));
    blob.column(starts.iter().map(|&start| start.into()));
    coded.words.iter().for_each(|&word| blob.push(word, 64));
    blob.push(coded.open, coded.open_bits);
    blob.finish()
}

/// How often each kind of gap occurs: first by the top bit, and then each small gap.
struct Dictionary(Vec<u64>);

impl Dictionary {
    fn new() -> Dictionary {
        Dictionary(vec![0; EXACT as usize + SMALL_GAPS])
    }

    #[inline(always)]
    fn place(gap: u128) -> usize {
        let exact = (EXACT as usize).wrapping_add(gap as usize);
        std::hint::select_unpredictable(gap < SMALL_GAPS as u128, exact, (gap | 1).ilog2() as usize)
    }

    #[inline(always)]
    fn count(&mut self, gap: u128) {
        self.0[Dictionary::place(gap)] += 1;
    }

    /// The order of the code, the kinds by rank, and for each place its code, that code's length
    /// and the low bits of the gap that follow.
    fn fit(self) -> (u32, Vec<usize>, Vec<(u64, u32, u32)>) {
        let kind_of = |place: usize| match place.checked_sub(EXACT as usize) {
            Some(gap) if self.0[place] * u64::from(gap.ilog2() + 1) <= ENTRY_PAYS_FROM => {
                gap.ilog2() as usize
            }
            _ => place,
        };
        let used = Vec::from_iter((0..self.0.len()).filter(|&place| self.0[place] > 0));
        let mut counts = vec![0; self.0.len()];
        for &place in &used {
            counts[kind_of(place)] += self.0[place];
        }
        let mut kinds = Vec::from_iter((0..counts.len()).filter(|&kind| counts[kind] > 0));
        kinds.sort_by_key(|&kind| Reverse(counts[kind]));
        let ranked = || kinds.iter().copied().zip(0..);
        let bits = |&order: &u32| -> u64 {
            let bits = |(kind, rank): (usize, _)| counts[kind] * u64::from(code(rank, order).1);
            ranked().map(bits).sum()
        };
        let order = (0..=MOST_ORDER).min_by_key(bits).unwrap_or(0);

        let mut codes = vec![(0, 0, 0); counts.len()];
        for (kind, rank) in ranked() {
            let (code, len) = code(rank, order);
            let low_bits = if kind < EXACT as usize { kind } else { 0 };
            codes[kind] = (code, len, low_bits as u32);
        }
        for &place in &used {
            codes[place] = codes[kind_of(place)];
        }
        (order, kinds, codes)
    }
}

/// The blob of a shard's values in a `fast` table.
pub fn listed(scores: &[i64]) -> Vec<u64> {
    let (mut blob, ranks) = palette(scores);
    blob.column(ranks.iter().map(|&rank| rank.into()));
    blob.finish()
}

/// The blob of a shard's values in a `tiny` table.
pub fn keyless(
    keys: impl Iterator<Item = u128> + Clone,
    scores: &[i64],
    vectors: Level,
) -> Vec<u64> {
    let (mut blob, ranks) = palette(scores);
    let digits = digits(ranks.iter().max().map_or(0, |&most| most + 1));
    let attempt = |salt| {
        let hashes = keys.clone().map(|key| hash(key, salt));
        let mut members = Vec::from_iter(hashes.zip(ranks.iter().copied()));
        members.sort_unstable_by_key(|&(hash, _)| hash);
        if members.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return None;
        }
        let structure = |digit| {
            let mut keys = retrieval::Keys::default();
            for &(hash, rank) in &members {
                let symbol = (rank >> (digit * DIGIT_BITS)) % (1 << DIGIT_BITS);
                keys.push(placed(hash), symbol as u32);
            }
            keys.encode(vectors)
        };
        Some((
            salt,
            (0..digits).map(structure).collect::<Option<Vec<_>>>()?,
        ))
    };
    let (salt, structures) = (0..).find_map(attempt).expect("some salt parts the keys");

    blob.push(0, blob.open_bits.wrapping_neg() % 8);
    blob.push(salt.into(), 32);
    for structure in structures {
        blob.push(structure.len() as u64, 32);
        structure.iter().for_each(|&byte| blob.push(byte.into(), 8));
    }
    blob.finish()
}

/// A blob that starts with the palette, and the rank of each score. The palette lists the scores in
/// the order of their first use, unless a run is smaller.
fn palette(scores: &[i64]) -> (Bits, Vec<u64>) {
    let (mut listed, mut known) = (Vec::new(), FxHashMap::default());
    let rank = |&score: &i64| {
        *known.entry(score).or_insert_with(|| {
            listed.push(zigzag(score));
            listed.len() as u64 - 1
        })
    };
    let (mut blob, ranks) = (Bits::default(), scores.iter().map(rank).collect());
    blob.column(listed.iter().map(|&score| score.into()));
    if listed.len() <= FEW_SCORES {
        return (blob, ranks);
    }
    let least = scores.iter().copied().fold(i64::MAX, i64::min);
    let offsets = scores.iter().map(|score| score.abs_diff(least));
    let last = offsets.clone().fold(0, u64::max);
    let bits_of_ranks = |last: u64| scores.len() as u64 * u64::from(last.ilog2() + 1);
    if blob.len() + bits_of_ranks(listed.len() as u64 - 1) <= bits_of_ranks(last) {
        return (blob, ranks);
    }
    let mut run = Bits::default();
    run.push(0, COUNT_BITS);
    run.push(RUN_WIDTH.into(), WIDTH_BITS);
    run.push(least as u64, RUN_WIDTH);
    run.push(last + 1, RUN_WIDTH);
    (run, offsets.collect())
}

/// A blob being written.
#[derive(Default)]
struct Bits {
    words: Vec<u64>,
    open: u64,
    open_bits: u32,
}

impl Bits {
    fn len(&self) -> u64 {
        64 * self.words.len() as u64 + u64::from(self.open_bits)
    }

    /// The number fits its width, which is at most 64.
    #[inline(always)]
    fn push(&mut self, number: u64, width: u32) {
        self.open |= number << self.open_bits;
        self.open_bits += width;
        if self.open_bits >= 64 {
            self.words.push(self.open);
            self.open_bits -= 64;
            self.open = number.unbounded_shr(width - self.open_bits);
        }
    }

    /// The low bits of a number.
    #[inline(always)]
    fn push_wide(&mut self, number: u128, width: u32) {
        self.push(number as u64 & low_ones(width), width.min(64));
        if width > 64 {
            self.push((number >> 64) as u64 & low_ones(width - 64), width - 64);
        }
    }

    fn column(&mut self, numbers: impl ExactSizeIterator<Item = u128> + Clone) {
        let ones = numbers.clone().fold(0, |ones, number| ones | number);
        let width = u128::BITS - ones.leading_zeros();
        self.push(numbers.len() as u64, COUNT_BITS);
        self.push(width.into(), WIDTH_BITS);
        numbers.for_each(|number| self.push_wide(number, width));
    }

    /// Words whose bytes in memory are the blob's.
    fn finish(mut self) -> Vec<u64> {
        self.push(0, self.open_bits.wrapping_neg() % 64);
        self.words.push(0);
        self.words.iter().map(|word| word.to_le()).collect()
    }
}
