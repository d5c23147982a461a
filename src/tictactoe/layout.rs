//! The index of a board.
//!
//! A board is a number in balanced base 3: a digit for each cell, 1 for the mover's mark, -1 for
//! the other side's and 0 for none. Exchanging the players gives the same digits, so one stored
//! value answers two positions. The number is odd exactly when the count of marks is.
//!
//! The boards that share their high digits form a *band*, which is stored as two blocks: an even
//! count of marks, then an odd one. A move negates the digits, so the bands of `h` and `-h` depend
//! on each other and are numbered side by side. Band 1, which would be -0, is empty.

use super::MAX_CELLS;
use crate::Index;

/// The cells of the mover and of the other side, a bit for each.
pub type Marks = (u32, u32);

/// The most cells in the low part, whose markings a kernel numbers in 16 bits.
pub const MAX_LOW_CELLS: u32 = 10;
const TABULATED_BITS: u32 = 8;
/// The most cells that [`number`] takes.
const MAX_PART: u32 = 2 * TABULATED_BITS;
const _: () = assert!(MAX_CELLS as u32 <= MAX_LOW_CELLS + MAX_PART);

/// The base-3 number whose digits are the bits of the index.
static TERNARY: [u16; 1 << TABULATED_BITS] = {
    let mut table = [0; 1 << TABULATED_BITS];
    let mut bits = 1;
    while bits < table.len() {
        table[bits] = 3 * table[bits / 2] + bits as u16 % 2;
        bits += 1;
    }
    table
};

/// The balanced number of up to `MAX_PART` cells.
#[inline]
pub fn number((mine, theirs): Marks) -> i32 {
    let ternary = |bits: u32| {
        let part = |bits: u32| i32::from(TERNARY[bits as usize % TERNARY.len()]);
        part(bits) + 3_i32.pow(TABULATED_BITS) * part(bits >> TABULATED_BITS)
    };
    ternary(mine) - ternary(theirs)
}

/// The inverse of [`number`].
pub fn marks(mut number: i32) -> Marks {
    let (mut mine, mut theirs, mut bit) = (0, 0, 1);
    while number != 0 {
        let digit = (number + 1).rem_euclid(3) - 1;
        mine |= if digit == 1 { bit } else { 0 };
        theirs |= if digit == -1 { bit } else { 0 };
        number = (number - digit) / 3;
        bit <<= 1;
    }
    (mine, theirs)
}

/// The marks whose number is one greater.
#[inline(always)]
pub(super) fn incremented((mine, theirs): Marks) -> Marks {
    let raised = !mine & (mine + 1);
    let carried = raised - 1;
    (
        mine ^ carried | raised & !theirs,
        theirs & !raised | carried,
    )
}

/// The band of a high part.
#[inline]
pub fn band(high: i32) -> u64 {
    2 * u64::from(high.unsigned_abs()) + u64::from(high < 0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub cells: u32,
    /// The number of cells in the low part.
    pub low_cells: u32,
    /// The largest low part. The least is its negative.
    pub low_reach: i32,
}

impl Layout {
    pub fn for_board(cells: u32) -> Layout {
        // Small boards have few bands, which a shorter low part keeps worth their own bit widths.
        let low_cells = if cells < 12 { cells.min(6) } else { 7 };
        Layout::split(cells, low_cells.max(cells.saturating_sub(MAX_PART)))
    }

    /// The same board with another low part, if both parts are then within their limits.
    pub fn with_low_cells(self, low_cells: u32) -> Option<Layout> {
        let high_cells = self.cells.checked_sub(low_cells)?;
        let fits = (1..=MAX_LOW_CELLS).contains(&low_cells) && high_cells <= MAX_PART;
        fits.then(|| Layout::split(self.cells, low_cells))
    }

    fn split(cells: u32, low_cells: u32) -> Layout {
        Layout {
            cells,
            low_cells,
            low_reach: 3_i32.pow(low_cells) / 2,
        }
    }

    pub fn high_cells(&self) -> u32 {
        self.cells - self.low_cells
    }

    pub fn blocks(&self) -> u64 {
        2 * (3_u64.pow(self.high_cells()) + 1)
    }

    /// The index of the board with this high part and this low part.
    #[inline]
    pub fn index_of_parts(&self, high: i32, low: i32) -> Index {
        Index {
            block: 2 * band(high) + ((high ^ low) & 1) as u64,
            slot: (low + self.low_reach) as u64 / 2,
        }
    }

    #[inline]
    pub(super) fn index(&self, (mine, theirs): Marks) -> Index {
        let low_mask = (1 << self.low_cells) - 1;
        let high = number((mine >> self.low_cells, theirs >> self.low_cells));
        self.index_of_parts(high, number((mine & low_mask, theirs & low_mask)))
    }

    /// The high part of a block, and the low part of its first slot. Each next slot adds 2.
    #[inline]
    pub fn block(&self, block: u64) -> Option<(i32, i32)> {
        if block / 2 == 1 || block >= self.blocks() {
            return None;
        }
        let magnitude = (block / 4) as i32;
        let high = if block & 2 == 0 {
            magnitude
        } else {
            -magnitude
        };
        Some((
            high,
            ((high ^ self.low_reach ^ block as i32) & 1) - self.low_reach,
        ))
    }

    #[inline]
    pub fn block_len(&self, block: u64) -> u64 {
        self.block(block)
            .map_or(0, |(_, first)| (self.low_reach - first) as u64 / 2 + 1)
    }

    /// The inverse of [`Layout::index`].
    pub(super) fn marks(&self, index: Index) -> Option<Marks> {
        let (high, first) = self.block(index.block)?;
        let slot = Some(index.slot).filter(|&slot| slot < self.block_len(index.block))?;
        let (high, low) = (marks(high), marks(first + 2 * slot as i32));
        Some((
            high.0 << self.low_cells | low.0,
            high.1 << self.low_cells | low.1,
        ))
    }

    /// The number of marks in the high part.
    pub fn level_of(&self, block: u64) -> u64 {
        let (mine, theirs) = marks(self.block(block).map_or(0, |(high, _)| high));
        (mine | theirs).count_ones().into()
    }
}
