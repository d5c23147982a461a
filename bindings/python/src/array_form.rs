//! Positions as numbers: the row lengths of a staircase, or the cells of a board.

use std::fmt;

use retrotab::staircase::{Profile, Staircase};
use retrotab::tictactoe::{Board, Mark, TicTacToe};
use retrotab::{Cell, Game, GridGame, PositionError};

pub trait ArrayForm: GridGame {
    /// The legal position with these numbers. Only a board needs to be told the side to move.
    fn read(&self, numbers: &[isize], to_move: isize) -> Result<Self::Position, Refusal>;

    /// The numbers of a position.
    fn write(&self, position: Self::Position) -> Vec<i64>;

    /// How many numbers that is.
    fn width(&self) -> usize;

    /// Which of them changes when `cell` is taken.
    fn place(&self, cell: Cell) -> usize;
}

/// Why some numbers are no position.
pub enum Refusal {
    Illegal(PositionError),
    BadCell(isize),
    BadSide(isize),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Illegal(error) => error.fmt(f),
            Refusal::BadCell(found) => {
                write!(f, "expected 1 (O), -1 (X) or 0 for a cell, found {found}")
            }
            Refusal::BadSide(found) => {
                write!(f, "expected 1 (O) or -1 (X) for to_move, found {found}")
            }
        }
    }
}

impl ArrayForm for Staircase<'_> {
    #[inline]
    fn read(&self, lengths: &[isize], _: isize) -> Result<Profile, Refusal> {
        // Cast, a negative length is too long for any grid, so only a refusal need look for one.
        self.profile(bytemuck::cast_slice(lengths))
            .map_err(|error| {
                let negative = lengths.iter().position(|&length| length < 0);
                Refusal::Illegal(
                    negative.map_or(error, |at| PositionError::BadLength { row: at + 1 }),
                )
            })
    }

    fn write(&self, profile: Profile) -> Vec<i64> {
        profile.lengths().map(|length| length as i64).collect()
    }

    fn width(&self) -> usize {
        self.rows()
    }

    fn place(&self, cell: Cell) -> usize {
        cell.row
    }
}

/// A mark is written as the sign of the values that it wants.
#[inline]
fn mark(number: isize) -> Option<Mark> {
    match number {
        1 => Some(Mark::O),
        -1 => Some(Mark::X),
        _ => None,
    }
}

impl ArrayForm for TicTacToe {
    #[inline]
    fn read(&self, cells: &[isize], to_move: isize) -> Result<Board, Refusal> {
        if let Some(&found) = cells.iter().find(|cell| !(-1..=1).contains(*cell)) {
            return Err(Refusal::BadCell(found));
        }
        let to_move = mark(to_move).ok_or(Refusal::BadSide(to_move))?;
        let marks = cells.iter().copied().map(mark);
        Board::from_cells(self.rows(), self.columns(), marks, to_move)
            .and_then(|board| self.admit(board))
            .map_err(Refusal::Illegal)
    }

    fn write(&self, board: Board) -> Vec<i64> {
        let number = |cell: Option<Mark>| cell.map_or(0, |mark| mark.side().orient(1));
        board.cells().map(number).collect()
    }

    fn width(&self) -> usize {
        self.rows() * self.columns()
    }

    fn place(&self, cell: Cell) -> usize {
        cell.row * self.columns() + cell.column
    }
}
