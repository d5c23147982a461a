//! A shard's scores, from the movers' sides. A column, the *palette*, lists those that occur, and
//! a position has its score's rank there.
//!
//! ```text
//! fast   palette | a column of the ranks, in the order of the keys
//! tiny   palette | zeros to a whole byte | salt: u32 | for each digit: length: u32, a structure
//! ```
//!
//! Where most scores differ, as expected values do, the palette is a *run* of all the integers
//! from the least score up: an empty column of width [`RUN_WIDTH`], the least score, and the count.
//!
//! Under `tiny` a [retrieval structure](retrieval) gives each digit of a rank, the lowest first.

use super::column::{Blob, Column};
use crate::format::retrieval::{self, Features, Key, mix};
use crate::table::source::Span;
use crate::{Error, PositionError};

/// A structure suits some hundreds of symbols, and most palettes need no more.
pub const DIGIT_BITS: u32 = 9;

/// A score as the palette lists it: 0, -1, 1, -2 and so on become 0, 1, 2, 3.
pub fn zigzag(score: i64) -> u64 {
    (score << 1 ^ score >> 63) as u64
}

/// The width of the column that marks a run, and of the two numbers that follow it.
pub const RUN_WIDTH: u32 = 64;

#[derive(Clone, Copy, Debug)]
struct Palette {
    column: Column,
    /// The least score of a run.
    least: Option<i64>,
    count: u64,
    /// The bit that follows it.
    end: u64,
}

impl Palette {
    #[inline(always)]
    fn open<B: Blob>(blob: B) -> Result<Palette, B::Error> {
        let column = Column::open(blob, 0)?;
        let (mut least, mut count, mut end) = (None, column.count, column.end());
        if count == 0 && column.width == RUN_WIDTH {
            let both = blob.number(end, 2 * RUN_WIDTH)?;
            (least, count) = (Some(both as i64), (both >> RUN_WIDTH) as u64);
            end += u64::from(2 * RUN_WIDTH);
        }
        Ok(Palette {
            column,
            least,
            count,
            end,
        })
    }

    #[inline(always)]
    fn score<B: Blob>(self, blob: B, rank: u64) -> Result<i64, B::Error> {
        if let Some(least) = self.least {
            return Ok(least.wrapping_add_unsigned(rank));
        }
        let listed = self.column.get(blob, rank)? as u64;
        Ok((listed >> 1) as i64 ^ -((listed & 1) as i64))
    }
}

/// The values of a `fast` table.
#[derive(Clone, Copy, Debug)]
pub struct Listed<B> {
    blob: B,
    palette: Palette,
    ranks: Column,
}

impl<B: Blob> Listed<B> {
    #[inline]
    pub fn open(blob: B) -> Result<Self, B::Error> {
        let palette = Palette::open(blob)?;
        let ranks = Column::open(blob, palette.end)?;
        Ok(Listed {
            blob,
            palette,
            ranks,
        })
    }

    #[inline(always)]
    pub fn get(&self, slot: u64) -> Result<i64, B::Error> {
        let rank = self.ranks.get(self.blob, slot)?;
        self.palette.score(self.blob, rank as u64)
    }
}

/// The digits of a rank in a palette of so many scores.
#[inline]
pub fn digits(scores: u64) -> u32 {
    (u64::BITS - scores.saturating_sub(1).leading_zeros()).div_ceil(DIGIT_BITS)
}

/// Wide keys can share a hash, and another salt parts them.
#[inline(always)]
pub fn hash(key: u128, salt: u32) -> u64 {
    mix(key as u64 ^ mix((key >> 64) as u64 ^ mix(u64::from(salt) + 1)))
}

/// What the structures are asked with.
#[inline(always)]
pub fn placed(hash: u64) -> Key {
    Key {
        hash,
        place: (hash >> 32) as u32,
        features: Features::default(),
    }
}

/// A key's score in a `tiny` table.
pub(super) fn retrieve(blob: Span<'_>, key: u128) -> Result<i64, Error> {
    let palette = Palette::open(blob)?;
    if palette.count == 0 {
        return Err(PositionError::NotInTable.into());
    }
    let (mut at, mut rank) = (palette.end.div_ceil(8), 0);
    let [salt] = retrieval::numbers(blob, at)?;
    at += 4;
    for digit in 0..digits(palette.count) {
        let [len] = retrieval::numbers(blob, at)?.map(u64::from);
        let structure = blob.part(at + 4..at + 4 + len)?;
        let symbol = retrieval::retrieve(structure, placed(hash(key, salt)))?;
        rank |= u64::from(symbol) << (digit * DIGIT_BITS);
        at += 4 + len;
    }
    // The digits of a stray key need not make a rank, and that is no sign of damage.
    match rank < palette.count {
        true => palette.score(blob, rank),
        false => Err(PositionError::NotInTable.into()),
    }
}
