//! The reflections and rotations of a board.

use super::{Sides, both};
use crate::bits::low_ones;

/// The most images that a board has.
pub const MAX_IMAGES: usize = 8;

/// The symmetries of a shape: 8 of a square, and 4 of any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetries {
    rows: u32,
    columns: u32,
    left_column: u32,
    diagonal: u32,
}

impl Symmetries {
    pub(crate) fn new(rows: u32, columns: u32) -> Symmetries {
        let every =
            |step: u32| (0..rows).fold(0, |cells, row| cells | 1_u32.unbounded_shl(row * step));
        Symmetries {
            rows,
            columns,
            left_column: every(columns),
            diagonal: every(columns + 1),
        }
    }

    pub fn count(&self) -> usize {
        if self.rows == self.columns { 8 } else { 4 }
    }

    /// The images, from the board itself. If there are only four, they are given twice.
    #[inline(always)]
    pub fn images(&self, board: Sides) -> [Sides; MAX_IMAGES] {
        let [a, b, c, d] = self.upright_images(board);
        let [e, f, g, h] = match self.rows == self.columns {
            true => self.upright_images(self.transposed(board)),
            false => [a, b, c, d],
        };
        [a, b, c, d, e, f, g, h]
    }

    /// The image whose marks within `rim` are least, and of several such the least.
    #[inline(always)]
    pub fn least(&self, board: Sides, rim: u32) -> Sides {
        let order = |image: Sides| u128::from(image & both(rim)) << 64 | u128::from(image);
        self.images(board)
            .map(order)
            .into_iter()
            .fold(u128::MAX, u128::min) as u64
    }

    #[inline(always)]
    fn upright_images(&self, board: Sides) -> [Sides; 4] {
        let column = |at| (board >> at & both(self.left_column)) << (self.columns - 1 - at);
        let mirrored = (0..self.columns).fold(0, |mirrored, at| mirrored | column(at));
        let spare = u32::BITS - self.rows * self.columns;
        let turned = |board: Sides| board.reverse_bits().rotate_left(u32::BITS) >> spare;
        [board, mirrored, turned(board), turned(mirrored)]
    }

    /// Exchanges each diagonal above the main one with its like below.
    #[inline(always)]
    fn transposed(&self, board: Sides) -> Sides {
        let side = self.rows;
        (1..side).fold(board, |board, away| {
            let above = both(self.diagonal << away & low_ones((side - away) * side) as u32);
            let differing = (board ^ board >> (away * (side - 1))) & above;
            board ^ differing ^ differing << (away * (side - 1))
        })
    }
}
