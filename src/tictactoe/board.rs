//! A board and the side to move.

use core::hint::select_unpredictable;
use core::ops::Not;

use super::MAX_CELLS;
use crate::{Cell, PositionError, Side};

const _: () = assert!(MAX_CELLS < u32::BITS as usize, "a set of cells is a u32");

/// A player's mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// The maximiser.
    O,
    /// The minimiser, who starts.
    X,
}

impl Mark {
    /// The side that plays this mark.
    #[inline]
    pub fn side(self) -> Side {
        match self {
            Mark::O => Side::Max,
            Mark::X => Side::Min,
        }
    }
}

impl Not for Mark {
    type Output = Mark;

    #[inline]
    fn not(self) -> Mark {
        match self {
            Mark::O => Mark::X,
            Mark::X => Mark::O,
        }
    }
}

/// Any mix of marks on up to 25 cells, and the side to move. It is written `.OO/X.O/OXO:x`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    /// The mover's cells, a bit for each in reading order.
    pub(super) mine: u32,
    pub(super) theirs: u32,
    pub(super) rows: u8,
    pub(super) columns: u8,
    pub(super) to_move: Mark,
}

impl Board {
    /// The board with these cells, in reading order.
    #[inline]
    pub fn from_cells(
        rows: usize,
        columns: usize,
        cells: impl IntoIterator<Item = Option<Mark>>,
        to_move: Mark,
    ) -> Result<Board, PositionError> {
        let expected = rows.saturating_mul(columns);
        if !(1..=MAX_CELLS).contains(&expected) {
            return Err(PositionError::BoardSize);
        }
        let (mut mine, mut theirs, mut found) = (0, 0, 0);
        for cell in cells.into_iter().take(MAX_CELLS + 1) {
            mine |= u32::from(cell == Some(to_move)) << found;
            theirs |= u32::from(cell == Some(!to_move)) << found;
            found += 1;
        }
        Board::check_cell_count(expected, found)?;
        Ok(Board {
            mine,
            theirs,
            rows: rows as u8,
            columns: columns as u8,
            to_move,
        })
    }

    #[inline]
    pub(crate) fn check_cell_count(expected: usize, found: usize) -> Result<(), PositionError> {
        if found == expected {
            Ok(())
        } else if found > MAX_CELLS {
            Err(PositionError::BoardSize)
        } else {
            Err(PositionError::CellCount { expected, found })
        }
    }

    /// The height of the board.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The width of the board.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// The side to move.
    #[inline]
    pub fn to_move(self) -> Mark {
        self.to_move
    }

    /// The cells, in reading order.
    #[inline]
    pub fn cells(self) -> impl ExactSizeIterator<Item = Option<Mark>> {
        (0..self.rows() * self.columns()).map(move |bit| {
            let marks = [None, Some(self.to_move), Some(!self.to_move), None];
            marks[(self.mine >> bit & 1 | (self.theirs >> bit & 1) << 1) as usize]
        })
    }

    /// The cells of X and of O, a bit for each.
    #[doc(hidden)]
    #[inline]
    pub fn marks(self) -> [u32; 2] {
        let Board { mine, theirs, .. } = self.with_to_move(Mark::X);
        [mine, theirs]
    }

    /// The same marks with `to_move` to move.
    #[must_use]
    #[inline]
    pub fn with_to_move(self, to_move: Mark) -> Board {
        // In a batch of boards the side is a coin toss, which a branch would often get wrong.
        let stays = to_move == self.to_move;
        Board {
            mine: select_unpredictable(stays, self.mine, self.theirs),
            theirs: select_unpredictable(stays, self.theirs, self.mine),
            to_move,
            ..self
        }
    }

    /// The board after the side to move marks `cell`. A board does not know its rule;
    /// [`GridGame::play`](crate::GridGame::play) also refuses to play on after a game has ended.
    pub fn play(self, cell: Cell) -> Result<Board, PositionError> {
        if cell.row >= self.rows() || cell.column >= self.columns() {
            return Err(PositionError::CellOutside);
        }
        let bit = (cell.row * self.columns() + cell.column) as u32;
        if self.empty() >> bit & 1 == 0 {
            return Err(PositionError::CellTaken);
        }
        Ok(self.mark(bit))
    }

    #[inline]
    pub(super) fn mark(self, bit: u32) -> Board {
        let mine = self.mine | 1 << bit;
        Board { mine, ..self }.with_to_move(!self.to_move)
    }

    /// Whether the counts of marks are those of a game that either side started.
    #[inline]
    pub(super) fn is_balanced(self) -> bool {
        self.marks_behind() <= 1
    }

    /// How many fewer marks the mover has. It wraps if the mover has more.
    #[inline(always)]
    pub(crate) fn marks_behind(self) -> u32 {
        self.theirs
            .count_ones()
            .wrapping_sub(self.mine.count_ones())
    }

    /// A bit for each empty cell.
    #[inline]
    pub(super) fn empty(self) -> u32 {
        ((1 << (self.rows * self.columns)) - 1) & !(self.mine | self.theirs)
    }
}
