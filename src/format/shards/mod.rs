//! The table of a game given by its rules. Each tier's unfinished positions are dealt to *shards*
//! by key, and a shard has one blob of [keys] and one of [values].
//!
//! ```text
//! "shards  "  the blobs
//! "tiers   "  scoring, wins, draws, losses, tiers | a record for each tier | an entry for each shard
//! a record    the tier's number, its shard bits, and the offset of its first entry
//! an entry    the start and end of a shard's keys | the start and end of its values
//! "bound   "  under `expected` only: the step of the stored values, and the bound on their error
//! ```

pub mod column;
pub mod keys;
#[cfg(feature = "alloc")]
mod stretch;
pub mod values;

use super::section::Name;
use crate::format::{GOLDEN, MIXER};
use crate::rules::Scoring;
use crate::table::source::{Source, Span};
use crate::{Encoding, Error, PositionError};
use column::Blob;
use keys::Keys;
#[cfg(feature = "alloc")]
pub use stretch::Stretch;

pub const SHARDS: Name = *b"shards  ";
pub const TIERS: Name = *b"tiers   ";
/// Two f64: what one unit of a stored value stands for, and the bound on every value's error.
pub const BOUND: Name = *b"bound   ";
/// The fingerprint of the rules, as a u64. Older tables lack it.
pub const SAMPLE: Name = *b"sample  ";
/// The key of each start that a build added to those of the rules, as a u128.
pub const STARTS: Name = *b"starts  ";
/// The rules themselves, as a WebAssembly module or as a record of every move.
pub const MODULE: Name = *b"module  ";
pub const RECORD: Name = *b"record  ";

/// A tier has up to 2 to this power shards.
pub const MOST_SHARD_BITS: u32 = 8;
/// Keys that differ only in so many low bits share a shard, which keeps their gaps small.
const RUN_BITS: u32 = 16;
const RUN: u128 = (1 << RUN_BITS) - 1;

/// The bytes before the first tier's record, those of a record, and those of a shard's entry.
pub const HEAD_LEN: u64 = 40;
pub const TIER_LEN: u64 = 24;
pub const ENTRY_LEN: u64 = 32;

/// One of the 2^`bits` shards of a tier. With a bit fewer, two shards become one.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub number: u32,
    pub bits: u32,
}

impl Shard {
    /// The bits above a key's run, scrambled by those higher still.
    #[inline(always)]
    pub fn of(key: u128, bits: u32) -> Shard {
        let high = key >> (RUN_BITS + MOST_SHARD_BITS);
        let folded = high as u64 ^ ((high >> 64) as u64).wrapping_mul(MIXER);
        let scramble = folded.wrapping_mul(GOLDEN) >> (64 - MOST_SHARD_BITS);
        let number = ((key >> RUN_BITS) as u32 ^ scramble as u32) & ((1 << bits) - 1);
        Shard { number, bits }
    }

    /// A key without the bits that its shard implies. The order of a shard's keys stays the same.
    #[inline(always)]
    pub fn shorten(self, key: u128) -> u128 {
        (key >> self.shift()) & !RUN | key & RUN
    }

    /// Its bits, in a form that shows the compiler that a shift is by less than a word.
    #[inline(always)]
    fn shift(self) -> u32 {
        self.bits % 16
    }

    /// The inverse of [`Shard::shorten`].
    #[inline(always)]
    pub fn restore(self, short: u128) -> u128 {
        let rest = (short & !RUN) << self.shift() | short & RUN;
        rest | u128::from(Shard::of(rest, self.bits).number ^ self.number) << RUN_BITS
    }
}

/// The two sections of a table.
#[derive(Clone, Copy, Debug)]
pub struct Tiers<'t> {
    tiers: Span<'t>,
    shards: Span<'t>,
    source: Source<'t>,
}

impl<'t> Tiers<'t> {
    /// The sections of a file that has a [`Summary`](crate::rules::Summary).
    #[inline]
    pub fn of(source: Source<'t>) -> Result<Tiers<'t>, Error> {
        Ok(Tiers {
            tiers: source.section(TIERS)?,
            shards: source.section(SHARDS)?,
            source,
        })
    }

    /// The score of an unfinished position, from its mover's side. With no keys, a position that
    /// play cannot reach gets noise.
    pub fn score(self, tier: u64, key: u128) -> Result<i64, Error> {
        Ok(in_units(self.stored(tier, key)?, self.unit()?))
    }

    /// The step, if the values are expected ones.
    #[inline]
    fn unit(self) -> Result<Option<f64>, Error> {
        let is_expected = self.tiers.word(0)? == Scoring::Expected as u64;
        is_expected.then(|| self.step()).transpose()
    }

    /// The distance between the expected values that the table can hold.
    pub fn step(self) -> Result<f64, Error> {
        Ok(f64::from_bits(self.source.section(BOUND)?.word(0)?))
    }

    #[inline]
    fn stored(self, tier: u64, key: u128) -> Result<i64, Error> {
        let (nth, bits) = self.find(tier)?;
        let shard = Shard::of(key, bits);
        let values = self.blob(nth, shard, 16)?;
        if self.source.encoding() != Encoding::Fast {
            return values::retrieve(values, key);
        }
        let slot = self.keys(nth, shard)?.slot(key)?;
        values::Listed::open(values)?.get(slot.ok_or(PositionError::NotInTable)?)
    }

    /// The place of a tier in the list, and its shard bits.
    #[inline]
    fn find(self, tier: u64) -> Result<(u64, u32), Error> {
        let is_earlier = |nth| Ok::<_, Error>(self.record(nth)?.word(0)? <= tier);
        let nth = last_where(self.count()?, is_earlier)?.ok_or(PositionError::NotInTable)?;
        match self.nth(nth)? {
            (number, bits) if number == tier => Ok((nth, bits)),
            _ => Err(PositionError::NotInTable.into()),
        }
    }

    /// The number of tiers.
    #[inline]
    pub fn count(self) -> Result<u64, Error> {
        self.tiers.word(HEAD_LEN - 8)
    }

    /// The number of the `nth` tier, and its shard bits.
    #[inline]
    fn nth(self, nth: u64) -> Result<(u64, u32), Error> {
        let record = self.record(nth)?;
        match record.word(8)? {
            bits if bits <= MOST_SHARD_BITS.into() => Ok((record.word(0)?, bits as u32)),
            _ => Err(record.damaged()),
        }
    }

    #[inline]
    fn keys(self, nth: u64, shard: Shard) -> Result<Keys<Span<'t>>, Error> {
        Keys::open(self.blob(nth, shard, 0)?, shard)
    }

    #[inline]
    fn record(self, nth: u64) -> Result<Span<'t>, Error> {
        let start = nth.saturating_mul(TIER_LEN).saturating_add(HEAD_LEN);
        self.tiers.part(start..start.wrapping_add(TIER_LEN))
    }

    /// The blob whose offsets lie at `field` in a shard's entry.
    #[inline]
    fn blob(self, nth: u64, shard: Shard, field: u64) -> Result<Span<'t>, Error> {
        let entries = self.record(nth)?.word(16)?;
        let at = entries.saturating_add(u64::from(shard.number) * ENTRY_LEN + field);
        let start = self.tiers.word(at)?;
        self.shards.part(start..self.tiers.word(at + 8)?)
    }
}

/// The score that a stored number stands for.
#[inline]
fn in_units(stored: i64, step: Option<f64>) -> i64 {
    step.map_or(stored, |step| Scoring::of_mean(stored as f64 * step))
}

/// The last number below `count` that passes a test which the first ones pass and the rest fail.
#[inline(always)]
fn last_where<E>(count: u64, passes: impl Fn(u64) -> Result<bool, E>) -> Result<Option<u64>, E> {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low + (high - low) / 2;
        (low, high) =
            core::hint::select_unpredictable(passes(middle)?, (middle + 1, high), (low, middle));
    }
    Ok(low.checked_sub(1))
}
