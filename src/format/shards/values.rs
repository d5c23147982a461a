//! A shard's scores, from the movers' sides. A column, the *palette*, lists those that occur, and
//! a position has its score's rank there.
//!
//! ```text
//! fast   palette | a column of the ranks, in the order of the keys
//! tiny   palette | zeros to a whole byte | salt: u32 | for each digit: length: u32, a structure
//! ```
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

#[inline(always)]
fn score_of<B: Blob>(blob: B, palette: Column, rank: u64) -> Result<i64, B::Error> {
    let listed = palette.get(blob, rank)? as u64;
    Ok((listed >> 1) as i64 ^ -((listed & 1) as i64))
}

/// The values of a `fast` table.
#[derive(Clone, Copy, Debug)]
pub struct Listed<B> {
    blob: B,
    palette: Column,
    ranks: Column,
}

impl<B: Blob> Listed<B> {
    #[inline]
    pub fn open(blob: B) -> Result<Self, B::Error> {
        let palette = Column::open(blob, 0)?;
        let ranks = Column::open(blob, palette.end())?;
        Ok(Listed {
            blob,
            palette,
            ranks,
        })
    }

    #[inline(always)]
    pub fn get(&self, slot: u64) -> Result<i64, B::Error> {
        let rank = self.ranks.get(self.blob, slot)?;
        score_of(self.blob, self.palette, rank as u64)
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
    let palette = Column::open(blob, 0)?;
    if palette.count == 0 {
        return Err(PositionError::NotInTable.into());
    }
    let (mut at, mut rank) = (palette.end().div_ceil(8), 0);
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
        true => score_of(blob, palette, rank),
        false => Err(PositionError::NotInTable.into()),
    }
}
