//! What shards send each other, and how it is packed into words.
//!
//! A position is known by its key, or within its shard by its *slot*: its place among the shard's
//! sorted keys. Only under `sum` does a move's own score count, and it then takes a further word.

use retrotab::internal::low_ones;
use retrotab::internal::shards::{MOST_SHARD_BITS, Shard};
use retrotab::rules::Scoring;

/// The bits of a slot in an [`Update`], whose score takes the rest of the word.
pub const SLOT_BITS: u32 = 30;
/// The bits of each of the two slots in a [`Link`].
pub const LINKED_SLOT_BITS: u32 = 27;
const LINKED_PREDECESSOR_BITS: u32 = LINKED_SLOT_BITS + MOST_SHARD_BITS + 1;
/// No message has more words.
pub const MOST_WORDS: usize = 4;

pub trait Message: Sized {
    /// Its words under a scoring.
    fn width(scoring: Scoring) -> usize;

    /// Only the first `width` of these count.
    fn pack(self) -> [u64; MOST_WORDS];

    fn unpack(words: &[u64]) -> Self;

    /// The messages in a page.
    #[inline(always)]
    fn all_in(words: &[u64], scoring: Scoring) -> impl Iterator<Item = Self> {
        words.chunks_exact(Self::width(scoring)).map(Self::unpack)
    }
}

/// A key of `N` words, the low one first.
pub type Key<const N: usize> = [u64; N];

#[inline(always)]
pub fn wide<const N: usize>(words: Key<N>) -> u128 {
    let join = |key: u128, &word| key << 64 | u128::from(word);
    words.iter().rev().fold(0, join)
}

#[inline(always)]
pub fn narrow<const N: usize>(key: u128) -> Key<N> {
    std::array::from_fn(|nth| (key >> (64 * nth)) as u64)
}

/// A key's shard in a tier that has the most shards.
#[inline(always)]
pub fn shard_of(key: u128) -> u32 {
    Shard::of(key, MOST_SHARD_BITS).number
}

impl<const N: usize> Message for Key<N> {
    #[inline(always)]
    fn width(_: Scoring) -> usize {
        N
    }

    #[inline(always)]
    fn pack(self) -> [u64; MOST_WORDS] {
        let mut words = [0; MOST_WORDS];
        words[..N].copy_from_slice(&self);
        words
    }

    #[inline(always)]
    fn unpack(words: &[u64]) -> Self {
        std::array::from_fn(|nth| words[nth])
    }
}

/// The position that a move comes from, and what the move does for that position's mover.
#[derive(Clone, Copy)]
pub struct Predecessor {
    pub shard: u32,
    pub slot: u32,
    pub keeps_turn: bool,
    /// The move's own score.
    pub step: i64,
}

impl Predecessor {
    /// The score of playing the move, where its successor has the score `rest` for its own mover.
    #[inline(always)]
    pub fn update(self, scoring: Scoring, rest: i64) -> Update {
        let rest = match self.keeps_turn {
            true => rest,
            false => rest.wrapping_neg(),
        };
        let (slot, score) = (self.slot, scoring.through(self.step, rest));
        Update { slot, score }
    }

    #[inline(always)]
    fn pack(self) -> [u64; 2] {
        let position = u64::from(self.slot) << MOST_SHARD_BITS | u64::from(self.shard);
        [position << 1 | u64::from(self.keeps_turn), self.step as u64]
    }

    #[inline(always)]
    fn unpack(word: u64, step: Option<&u64>) -> Predecessor {
        Predecessor {
            shard: (word >> 1 & low_ones(MOST_SHARD_BITS)) as u32,
            slot: (word >> (MOST_SHARD_BITS + 1)) as u32,
            keeps_turn: word % 2 == 1,
            step: step.map_or(0, |&step| step as i64),
        }
    }
}

/// A move, on its way to the shard of its successor.
pub struct Move<const N: usize> {
    pub to: Key<N>,
    pub from: Predecessor,
}

impl<const N: usize> Message for Move<N> {
    #[inline(always)]
    fn width(scoring: Scoring) -> usize {
        N + Link::width(scoring)
    }

    #[inline(always)]
    fn pack(self) -> [u64; MOST_WORDS] {
        let mut words = self.to.pack();
        words[N..N + 2].copy_from_slice(&self.from.pack());
        words
    }

    #[inline(always)]
    fn unpack(words: &[u64]) -> Self {
        Move {
            to: Key::unpack(words),
            from: Predecessor::unpack(words[N], words.get(N + 1)),
        }
    }
}

/// A move within a tier, stored as a link from its successor's slot back to its predecessor.
pub struct Link {
    pub slot: u32,
    pub from: Predecessor,
}

impl Message for Link {
    #[inline(always)]
    fn width(scoring: Scoring) -> usize {
        1 + usize::from(scoring == Scoring::Sum)
    }

    #[inline(always)]
    fn pack(self) -> [u64; MOST_WORDS] {
        let [from, step] = self.from.pack();
        let slot = u64::from(self.slot) << LINKED_PREDECESSOR_BITS;
        [slot | from, step, 0, 0]
    }

    #[inline(always)]
    fn unpack(words: &[u64]) -> Self {
        Link {
            slot: (words[0] >> LINKED_PREDECESSOR_BITS) as u32,
            from: Predecessor::unpack(words[0] & low_ones(LINKED_PREDECESSOR_BITS), words.get(1)),
        }
    }
}

/// A score that the mover of a position can get.
#[derive(Clone, Copy)]
pub struct Update {
    pub slot: u32,
    pub score: i64,
}

impl Message for Update {
    #[inline(always)]
    fn width(scoring: Scoring) -> usize {
        Link::width(scoring)
    }

    /// A score that counts plies fits beside the slot.
    #[inline(always)]
    fn pack(self) -> [u64; MOST_WORDS] {
        let score = self.score as u64;
        [score << SLOT_BITS | u64::from(self.slot), score, 0, 0]
    }

    #[inline(always)]
    fn unpack(words: &[u64]) -> Self {
        Update {
            slot: (words[0] & low_ones(SLOT_BITS)) as u32,
            score: (words.get(1)).map_or(words[0] as i64 >> SLOT_BITS, |&score| score as i64),
        }
    }
}
