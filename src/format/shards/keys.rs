//! A shard's keys, [shortened](Shard::shorten), in ascending order and in blocks of 32. A block's
//! first key is stored whole, and each other as its *gap* from the one before.
//!
//! The keys of a real game have a few very common gaps. So a *dictionary* lists kinds of gap,
//! commonest first, and a gap is coded as its kind's rank there.
//!
//! ```text
//! count: 32 | order: 8 | the columns: dictionary, first keys, where blocks start | the gaps
//! ```

use core::hint::select_unpredictable;

use super::column::{Blob, COUNT_BITS, Column, WIDTH_BITS};
use super::{Shard, last_where};
use crate::bits::low_ones;

pub const BLOCK_KEYS: u64 = 32;
/// A kind below this is the place of a gap's top bit, and the lower bits follow its rank. Any
/// other kind is this much more than the gap itself.
pub const EXACT: u128 = 128;
/// The greatest order of a code for ranks.
pub const MOST_ORDER: u32 = 7;
/// No rank starts with more zeros.
const MOST_ZEROS: u32 = 16;

/// A rank's Exp-Golomb code and its length: *z* zeros, a one, and *z* + `order` bits.
pub fn code(rank: u32, order: u32) -> (u64, u32) {
    let number = u64::from(rank) + (1 << order);
    let (width, zeros) = (number.ilog2(), number.ilog2() - order);
    let code = (number & low_ones(width)) << 1 | 1;
    (code << zeros, zeros + 1 + width)
}

#[derive(Clone, Copy, Debug)]
pub struct Keys<B> {
    blob: B,
    shard: Shard,
    count: u64,
    order: u32,
    dictionary: Column,
    firsts: Column,
    starts: Column,
}

impl<B: Blob> Keys<B> {
    #[inline]
    pub fn open(blob: B, shard: Shard) -> Result<Self, B::Error> {
        let head = blob.peek(0)?;
        let dictionary = Column::open(blob, (COUNT_BITS + WIDTH_BITS).into())?;
        let firsts = Column::open(blob, dictionary.end())?;
        let keys = Keys {
            blob,
            shard,
            count: head & low_ones(COUNT_BITS),
            order: (head >> COUNT_BITS) as u32 & MOST_ORDER,
            dictionary,
            firsts,
            starts: Column::open(blob, firsts.end())?,
        };
        // Every gap takes a bit, so a short blob cannot claim many keys.
        blob.peek(keys.count)?;
        Ok(keys)
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn blocks(&self) -> u64 {
        self.count.div_ceil(BLOCK_KEYS)
    }

    /// A key's place among the shard's.
    #[inline]
    pub fn slot(&self, key: u128) -> Result<Option<u64>, B::Error> {
        let wanted = self.shard.shorten(key);
        let is_earlier = |block| Ok(self.firsts.get(self.blob, block)? <= wanted);
        let Some(block) = last_where(self.blocks(), is_earlier)? else {
            return Ok(None);
        };
        let mut found = None;
        self.scan(block, |slot, short| {
            found = (short == wanted).then_some(slot);
            short < wanted
        })?;
        Ok(found)
    }

    /// Visits the keys of a block, in order.
    #[inline]
    pub fn each_in(&self, block: u64, mut visit: impl FnMut(u128)) -> Result<(), B::Error> {
        self.scan(block, |_, short| {
            visit(self.shard.restore(short));
            true
        })
    }

    /// Visits the slots and the shortened keys of a block, for as long as `goes_on`.
    #[inline(always)]
    fn scan(&self, block: u64, mut goes_on: impl FnMut(u64, u128) -> bool) -> Result<(), B::Error> {
        let (blob, order) = (self.blob, self.order);
        let mut short = self.firsts.get(blob, block)?;
        let mut at = self.starts.end() + (self.starts.get(blob, block)? as u64 & low_ones(48));
        let mut slot = block * BLOCK_KEYS;
        let end = self.count.min(slot + BLOCK_KEYS);
        while goes_on(slot, short) && slot + 1 < end {
            let bits = blob.peek(at)?;
            let zeros = (bits | 1 << MOST_ZEROS).trailing_zeros();
            let top = 1 << (zeros + order);
            let rank = (bits >> (zeros + 1) & (top - 1)) + top - (1 << order);
            at += u64::from(2 * zeros + order + 1);
            let kind = self.dictionary.get(blob, rank)?;
            // Which of the two forms comes next cannot be predicted.
            let is_exact = kind >= EXACT;
            let width = select_unpredictable(is_exact, 0, kind as u32);
            let high = select_unpredictable(is_exact, kind.wrapping_sub(EXACT), 1 << width);
            let gap = high | blob.number(at, width)?;
            at += u64::from(width);
            (short, slot) = (short.wrapping_add(gap), slot + 1);
        }
        Ok(())
    }
}
