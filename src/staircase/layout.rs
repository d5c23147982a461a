//! The index of a staircase.
//!
//! A profile's *outline* has a one for each grid row and a zero for each column, and a move shifts
//! a one up into a free bit. A tall grid is transposed first, so ones are never the majority.
//!
//! The outline is split into a low and a high part. The outlines that share a high part form a
//! *band*, which is stored as two blocks: the first player's turns, then the second's. A slot is
//! the rank of the low part among those of its parity.

use super::subsets::{self, TABULATED_BITS};
pub use super::subsets::{choose, choose_in_parity, parity, patterns, unrank};
use crate::bits::{low_ones, places};
use crate::{Cell, Index, Side};

/// Where the low part ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// After so many bits. The high bits number the band, which is the quickest to probe.
    Bits(u32),
    /// Just below the first one after so many. On an oblong grid most patterns of high bits cannot
    /// occur and the rest make very short bands; this split has neither fault.
    Ones(u32),
}

/// The outlines that share a high part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Band {
    /// The high part, in place.
    pub high: u64,
    /// The number of bits in the low part.
    pub width: u32,
    /// The number of ones among them.
    pub ones: u32,
}

/// The block of a band's outlines in which `mover` is to move.
#[inline]
pub fn block(band_number: u64, mover: Side) -> u64 {
    2 * band_number + mover as u64
}

/// The places of the ones that can move in a pattern of so many bits.
#[inline]
pub fn movable(pattern: u64, bits: u32) -> u64 {
    pattern & !(pattern >> 1) & low_ones(bits) >> 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The length of an outline: rows + columns.
    pub bits: u32,
    /// Its ones: the shorter side of the grid.
    pub ones: u32,
    pub split: Split,
    transposed: bool,
}

impl Layout {
    /// The layout of a grid within the limits. Bands are kept short enough to solve in cache, and
    /// long enough that the directory costs well under a bit a position.
    pub fn for_grid(rows: u32, columns: u32) -> Layout {
        let with = |split| Layout {
            bits: rows + columns,
            ones: rows.min(columns),
            split,
            transposed: rows > columns,
        };
        let by_bits = |width: u32| with(Split::Bits(width.min(rows + columns)));
        let by_ones = |ones| with(Split::Ones(ones));
        let averages = |least| move |layout: &Layout| layout.positions() / layout.bands() >= least;
        let narrowest = ((rows + columns) / 2).clamp(12, TABULATED_BITS);
        (narrowest..=TABULATED_BITS)
            .map(by_bits)
            .find(averages(700))
            .or(Some(by_bits(TABULATED_BITS)).filter(averages(256)))
            .or_else(|| (1..rows.min(columns)).map(by_ones).find(averages(256)))
            .unwrap_or(by_ones(rows.min(columns)))
    }

    /// The same grid under another split, if the split fits it.
    pub fn with_split(self, split: Split) -> Option<Layout> {
        let fits = match split {
            Split::Bits(width) => (2..=TABULATED_BITS.min(self.bits)).contains(&width),
            Split::Ones(ones) => (1..=self.ones).contains(&ones),
        };
        fits.then_some(Layout { split, ..self })
    }

    #[inline]
    pub fn cells(&self) -> u32 {
        self.ones * (self.bits - self.ones)
    }

    pub fn positions(&self) -> u64 {
        choose(self.bits, self.ones)
    }

    pub fn bands(&self) -> u64 {
        match self.split {
            Split::Bits(width) => 1 << (self.bits - width),
            Split::Ones(ones) => choose(self.bits - ones, self.ones - ones),
        }
    }

    /// The band with this number, unless no outline has that high part.
    #[inline]
    pub fn band(&self, number: u64) -> Option<Band> {
        self.band_of(match self.split {
            Split::Bits(width) => number << width,
            Split::Ones(ones) => unrank(number, self.bits - ones, self.ones - ones) << ones,
        })
    }

    /// The band with this high part, unless no outline has it.
    #[inline]
    pub fn band_of(&self, high: u64) -> Option<Band> {
        let ones = self.ones.checked_sub(high.count_ones())?;
        let width = match self.split {
            Split::Bits(width) => width,
            Split::Ones(_) => high.trailing_zeros().min(self.bits),
        };
        (ones <= width).then_some(Band { high, width, ones })
    }

    /// The high part of every band in order, if [`Layout::band`] has to search for one, and else none.
    pub fn searched_highs(&self) -> impl Iterator<Item = u64> {
        let ones = match self.split {
            Split::Bits(_) => None,
            Split::Ones(ones) => Some(ones),
        };
        let highs = |ones| patterns(self.bits - ones, self.ones - ones).map(move |it| it << ones);
        ones.map(highs).into_iter().flatten()
    }

    /// The number of the band with this high part.
    #[inline]
    pub fn band_number(&self, high: u64) -> u64 {
        match self.split {
            Split::Bits(width) => high >> width,
            Split::Ones(ones) => subsets::rank(high >> ones),
        }
    }

    /// The slot of a low part.
    #[inline]
    pub fn slot(&self, low: u64) -> u64 {
        match self.split {
            Split::Bits(_) => subsets::tabulated_rank_in_parity(low),
            Split::Ones(_) => subsets::rank_in_parity(low),
        }
    }

    /// The parity of the low parts in which `mover` is to move.
    #[inline]
    pub fn low_parity(&self, band: Band, mover: Side) -> u32 {
        parity(low_ones(self.ones)) ^ parity(band.high) ^ mover as u32
    }

    /// The number of outlines in a band in which `mover` is to move.
    #[inline]
    pub fn block_len(&self, band: Band, mover: Side) -> u64 {
        choose_in_parity(band.width, band.ones, self.low_parity(band, mover))
    }

    /// A move within the high part, or into it, raises the level by one. No other move changes it.
    pub fn level(&self, high: u64) -> u64 {
        let ones = places(high).zip(self.ones - high.count_ones()..);
        ones.map(|(place, below)| u64::from(self.rise(place, below)))
            .sum()
    }

    /// The levels climbed by the one at `place`, which has `below` ones under it and began at bit `below`.
    #[inline]
    pub fn rise(&self, place: u32, below: u32) -> u32 {
        match self.split {
            Split::Bits(width) => place.saturating_sub(below.max(width - 1)),
            Split::Ones(ones) if below >= ones => place - below,
            Split::Ones(_) => 0,
        }
    }

    pub fn levels(&self) -> u64 {
        self.level(self.high_part(self.full())) + 1
    }

    /// The outline of the full grid.
    pub fn full(&self) -> u64 {
        low_ones(self.ones) << (self.bits - self.ones)
    }

    /// The cell taken by moving the one at `place`, which has `below` ones under it.
    #[inline]
    pub fn cell(&self, place: u32, below: u32) -> Cell {
        let (row, column) = ((self.ones - 1 - below) as usize, (place - below) as usize);
        match self.transposed {
            false => Cell { row, column },
            true => Cell {
                row: column,
                column: row,
            },
        }
    }

    /// Orders moves that tie: the game lists the one with the greatest precedence first. The result
    /// is below 32, and the function is its own inverse.
    #[inline]
    pub fn precedence(&self, below: u32) -> u32 {
        below ^ if self.transposed { 31 } else { 0 }
    }

    /// The index of a profile's outline.
    #[inline(always)]
    pub(super) fn index(&self, outline: u64, mover: Side) -> Index {
        self.quick_index(outline, mover)
            .unwrap_or_else(|| self.any_index(outline, mover))
    }

    /// The same index, but only for the layouts in which it takes one shift and one table lookup.
    #[inline(always)]
    pub(super) fn quick_index(&self, outline: u64, mover: Side) -> Option<Index> {
        match self.split {
            Split::Bits(width) if !self.transposed => Some(Index {
                block: block(outline >> width, mover),
                slot: self.slot(outline & ((1 << width) - 1)),
            }),
            _ => None,
        }
    }

    /// The index under any layout. It is marked cold so that a loop of quick probes keeps its
    /// registers.
    #[cold]
    fn any_index(&self, outline: u64, mover: Side) -> Index {
        let outline = self.orient(outline);
        let high = self.high_part(outline);
        Index {
            block: block(self.band_number(high), mover),
            slot: self.slot(outline ^ high),
        }
    }

    /// The inverse of [`Layout::index`].
    pub(super) fn outline(&self, index: Index) -> Option<u64> {
        let (band, mover) = self.block(index.block)?;
        let parity = self.low_parity(band, mover);
        let low = subsets::unrank_in_parity(index.slot, band.width, band.ones, parity);
        Some(self.orient(band.high | low))
    }

    /// The outline in the next slot of the same block, which has one.
    #[inline(always)]
    pub(super) fn following(&self, outline: u64) -> u64 {
        self.orient(subsets::next_in_parity(self.orient(outline)))
    }

    /// The band and the mover of a block.
    pub fn block(&self, block: u64) -> Option<(Band, Side)> {
        let mover = [Side::Max, Side::Min][block as usize % 2];
        let number = Some(block / 2).filter(|&number| number < self.bands())?;
        Some((self.band(number)?, mover))
    }

    #[inline]
    pub(super) fn high_part(&self, outline: u64) -> u64 {
        match self.split {
            Split::Bits(width) => outline & !low_ones(width),
            Split::Ones(ones) => (0..ones).fold(outline, |rest, _| rest & (rest - 1)),
        }
    }

    /// Turns a profile's outline into the index's, or back.
    #[inline]
    pub(super) fn orient(&self, outline: u64) -> u64 {
        match self.transposed {
            false => outline,
            true => (!outline).reverse_bits() >> (64 - self.bits),
        }
    }
}
