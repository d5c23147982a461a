//! The reflections and rotations of a board.

use core::hint::select_unpredictable;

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
    pub(crate) const fn new(rows: u32, columns: u32) -> Symmetries {
        let (mut left_column, mut diagonal, mut row) = (0, 0, 0);
        while row < rows {
            left_column |= 1 << (row * columns);
            diagonal |= 1_u32.unbounded_shl(row * (columns + 1));
            row += 1;
        }
        Symmetries {
            rows,
            columns,
            left_column,
            diagonal,
        }
    }

    pub fn count(&self) -> usize {
        if self.rows == self.columns { 8 } else { 4 }
    }

    /// Lists the images, starting with the board itself. If there are only four, they are listed
    /// twice.
    #[inline(always)]
    pub fn images(&self, board: Sides) -> [Sides; MAX_IMAGES] {
        // With the usual sizes known, the loops unroll and the masks are constants.
        match (self.rows, self.columns) {
            _ if cfg!(target_os = "none") => self.images_of_any(board),
            (4, 4) => const { Symmetries::new(4, 4) }.images_of_any(board),
            (5, 5) => const { Symmetries::new(5, 5) }.images_of_any(board),
            _ => self.images_of_any(board),
        }
    }

    #[inline(always)]
    fn images_of_any(&self, board: Sides) -> [Sides; MAX_IMAGES] {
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
        let (mut least, mut least_rim) = (u64::MAX, u64::MAX);
        for image in self.images(board) {
            let on_rim = image & both(rim);
            let order = |on_rim: Sides, image: Sides| u128::from(on_rim) << 64 | u128::from(image);
            let is_less = order(on_rim, image) < order(least_rim, least);
            least = select_unpredictable(is_less, image, least);
            least_rim = select_unpredictable(is_less, on_rim, least_rim);
        }
        least
    }

    #[inline(always)]
    fn upright_images(&self, board: Sides) -> [Sides; 4] {
        let mut mirrored = 0;
        for at in 0..self.columns {
            mirrored |= (board >> at & both(self.left_column)) << (self.columns - 1 - at);
        }
        let spare = u32::BITS - self.rows * self.columns;
        let turned = |board: Sides| board.reverse_bits().rotate_left(u32::BITS) >> spare;
        [board, mirrored, turned(board), turned(mirrored)]
    }

    /// Exchanges each diagonal above the main one with its mirror image below.
    #[inline(always)]
    fn transposed(&self, mut board: Sides) -> Sides {
        let side = self.rows;
        for away in 1..side {
            let above = both(self.diagonal << away & low_ones((side - away) * side) as u32);
            let differing = (board ^ board >> (away * (side - 1))) & above;
            board ^= differing ^ differing << (away * (side - 1));
        }
        board
    }
}
