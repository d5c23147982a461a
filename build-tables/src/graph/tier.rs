//! What discovery counts of a tier.

use retrotab::internal::shards::MOST_SHARD_BITS;

/// A tier has as many shards as leave each about this many keys at most, which repays their heads.
const SHARD_KEYS: u64 = 1 << 15;

/// The positions that their movers win, draw and lose.
pub type Tally = [u64; 3];

#[inline(always)]
pub fn count(tally: &mut Tally, score: i64) {
    tally[(1 - score.signum()) as usize] += 1;
}

#[derive(Clone, Default)]
pub struct Tier {
    pub number: u64,
    pub positions: u64,
    pub unfinished: u64,
    pub moves: u64,
    /// How its positions end: at first only the finished ones, and all once it is solved.
    pub tally: Tally,
    /// The tiers that its moves lead to, in ascending order.
    pub reach: Vec<u64>,
}

impl Tier {
    pub fn new(number: u64) -> Tier {
        Tier {
            number,
            ..Tier::default()
        }
    }

    /// Adds the counts of another part of the same tier.
    pub fn absorb(&mut self, other: &Tier) {
        self.positions += other.positions;
        self.unfinished += other.unfinished;
        self.moves += other.moves;
        self.tally = std::array::from_fn(|nth| self.tally[nth] + other.tally[nth]);
        self.reach.extend(&other.reach);
        self.reach.sort();
        self.reach.dedup();
    }

    pub fn shard_bits(&self) -> u32 {
        let shards = self.unfinished.div_ceil(SHARD_KEYS).next_power_of_two();
        shards.ilog2().min(MOST_SHARD_BITS)
    }

    pub fn shards(&self) -> u32 {
        1 << self.shard_bits()
    }

    /// The unfinished positions of an average shard.
    pub fn shard_len(&self) -> usize {
        (self.unfinished >> self.shard_bits()) as usize
    }

    pub fn has_moves_within(&self) -> bool {
        self.reach.first() == Some(&self.number)
    }

    /// The memory that it takes in a list of tiers, with the offsets of its blobs.
    pub fn bytes(&self) -> u64 {
        512 + 8 * self.reach.len() as u64 + 32 * u64::from(self.shards())
    }

    pub fn to_words(&self) -> Vec<u64> {
        let counts = [self.number, self.positions, self.unfinished, self.moves];
        [
            &counts[..],
            &self.tally,
            &[self.reach.len() as u64],
            &self.reach,
        ]
        .concat()
    }

    pub fn from_words(words: &mut impl Iterator<Item = u64>) -> Option<Tier> {
        Some(Tier {
            number: words.next()?,
            positions: words.next()?,
            unfinished: words.next()?,
            moves: words.next()?,
            tally: [words.next()?, words.next()?, words.next()?],
            reach: (words.next()).map(|len| words.take(len as usize).collect())?,
        })
    }
}
