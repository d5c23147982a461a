//! A *blob* is a stream of bits, from the lowest bit of its first byte up, with at least eight
//! bytes of zeros at its end. A *column* in it is a count in 32 bits, a width in 8, and so many
//! numbers of that width.

use crate::bits::low_ones;
use crate::bytes::array_at;
use crate::table::source::Span;

/// The bits of a column's count and of its width.
pub const COUNT_BITS: u32 = 32;
pub const WIDTH_BITS: u32 = 8;
/// One read gives so many bits, wherever they start.
const READ_BITS: u32 = 56;

/// The bytes of a blob: a part of a table, or what the generator has read back.
pub trait Blob: Copy {
    type Error;

    /// The u64 at a byte offset.
    fn word(self, offset: u64) -> Result<u64, Self::Error>;

    /// The error for bytes that no writer gives.
    fn malformed(self) -> Self::Error;

    /// The bits from `at` on, of which the low `READ_BITS` are sure to be there.
    #[inline(always)]
    fn peek(self, at: u64) -> Result<u64, Self::Error> {
        Ok(self.word(at / 8)? >> (at % 8))
    }

    /// The number of up to 128 bits that starts at bit `at`.
    #[inline(always)]
    fn number(self, at: u64, width: u32) -> Result<u128, Self::Error> {
        let piece = |skip: u32| {
            let ones = low_ones(READ_BITS.min(width - skip));
            Ok(u128::from(self.peek(at + u64::from(skip))? & ones) << skip)
        };
        let mut number = piece(0)?;
        for skip in [READ_BITS, 2 * READ_BITS] {
            if width > skip {
                number |= piece(skip)?;
            }
        }
        Ok(number)
    }
}

impl Blob for Span<'_> {
    type Error = crate::Error;

    #[inline(always)]
    fn word(self, offset: u64) -> Result<u64, crate::Error> {
        Ok(u64::from_le_bytes(*self.array(offset)?))
    }

    fn malformed(self) -> crate::Error {
        self.damaged()
    }
}

/// Bytes that are no blob.
#[derive(Clone, Copy, Debug)]
pub struct Malformed;

impl Blob for &[u8] {
    type Error = Malformed;

    #[inline(always)]
    fn word(self, offset: u64) -> Result<u64, Malformed> {
        Ok(u64::from_le_bytes(
            *array_at(self, offset).ok_or(Malformed)?,
        ))
    }

    fn malformed(self) -> Malformed {
        Malformed
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    start: u64,
    pub count: u64,
    pub width: u32,
}

impl Column {
    /// The column that starts at bit `at`.
    #[inline(always)]
    pub fn open<B: Blob>(blob: B, at: u64) -> Result<Column, B::Error> {
        let head = blob.peek(at)?;
        Ok(Column {
            start: at + u64::from(COUNT_BITS + WIDTH_BITS),
            count: head & low_ones(COUNT_BITS),
            width: (head >> COUNT_BITS & low_ones(WIDTH_BITS)) as u32,
        })
    }

    /// The bit that follows it.
    #[inline(always)]
    pub fn end(self) -> u64 {
        self.start + self.count * u64::from(self.width)
    }

    #[inline(always)]
    pub fn get<B: Blob>(self, blob: B, nth: u64) -> Result<u128, B::Error> {
        if nth >= self.count {
            return Err(blob.malformed());
        }
        blob.number(self.start + nth * u64::from(self.width), self.width)
    }
}
