//! Boards as text: rows from the top, then the side to move.

use core::fmt;
use core::str::FromStr;

use super::{Board, MAX_CELLS, Mark, TicTacToe};
use crate::{GridGame, PositionError};

/// A board as written. Where the side is left out, X stands in for it.
pub(super) struct Written {
    pub board: Board,
    pub has_side: bool,
}

impl Written {
    /// Reads a board that has the shape of the game's.
    pub fn of_game(game: &TicTacToe, text: &str) -> Result<Written, PositionError> {
        Written::parse(text)?.shaped(game.rows(), game.columns())
    }

    fn parse(text: &str) -> Result<Written, PositionError> {
        let (grid, side) = split_side(text.trim());
        if grid.is_empty() {
            return Err(PositionError::Empty);
        }
        let (mut cells, mut count) = ([None; MAX_CELLS], 0);
        let (mut rows, mut columns) = (0, 0);
        for row in grid.split('/') {
            let before = count;
            for symbol in row.trim().chars() {
                let cell = Mark::from_symbol(symbol)?;
                *cells.get_mut(count).ok_or(PositionError::BoardSize)? = cell;
                count += 1;
            }
            rows += 1;
            if rows == 1 {
                columns = count;
            } else if count - before != columns {
                return Err(PositionError::RaggedRow {
                    row: rows,
                    expected: columns,
                    found: count - before,
                });
            }
        }
        let to_move = side.map_or(Ok(Mark::X), str::parse)?;
        Ok(Written {
            board: Board::from_cells(rows, columns, cells[..count].iter().copied(), to_move)?,
            has_side: side.is_some(),
        })
    }

    /// Checks the board's shape. A board that was written without a `/` is cut into rows.
    fn shaped(mut self, rows: usize, columns: usize) -> Result<Written, PositionError> {
        let (expected, found) = ((rows, columns), (self.board.rows(), self.board.columns()));
        if found.0 == 1 {
            self.board = Board::from_cells(rows, columns, self.board.cells(), self.board.to_move)?;
        } else if found != expected {
            return Err(PositionError::WrongShape { expected, found });
        }
        Ok(self)
    }
}

/// The side follows a colon, or is one letter after white space.
fn split_side(text: &str) -> (&str, Option<&str>) {
    let after_space = || {
        let (grid, side) = text.rsplit_once(char::is_whitespace)?;
        (side.len() == 1 && !grid.trim_end().ends_with('/')).then_some((grid, side))
    };
    match text.split_once(':').or_else(after_space) {
        Some((grid, side)) => (grid.trim_end(), Some(side.trim_start())),
        None => (text, None),
    }
}

impl Mark {
    /// Reads one cell of the notation: `O`, `X`, or `.` or `_` for an empty cell, in either case.
    #[inline]
    pub fn from_symbol(symbol: char) -> Result<Option<Mark>, PositionError> {
        match symbol {
            'O' | 'o' => Ok(Some(Mark::O)),
            'X' | 'x' => Ok(Some(Mark::X)),
            '.' | '_' => Ok(None),
            found => Err(PositionError::BadCell { found }),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Mark::O => "O",
            Mark::X => "X",
        }
    }
}

impl FromStr for Mark {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Mark, PositionError> {
        match text {
            "O" | "o" => Ok(Mark::O),
            "X" | "x" => Ok(Mark::X),
            _ => Err(PositionError::BadSide),
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Board {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Board, PositionError> {
        let Written { board, has_side } = Written::parse(text)?;
        has_side.then_some(board).ok_or(PositionError::SideMissing)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The text is written in one call, because an export prints millions of boards a second.
        let (mut text, mut len) = ([b'/'; 2 * MAX_CELLS + 1], 0);
        let ([mut x, mut o], columns) = (self.marks(), self.columns());
        for _ in 0..self.rows {
            for letter in &mut text[len..len + columns] {
                *letter = b".XO."[(x & 1 | (o & 1) << 1) as usize];
                (x, o) = (x >> 1, o >> 1);
            }
            len += columns + 1;
        }
        text[len - 1] = b':';
        text[len] = self.to_move.name().as_bytes()[0].to_ascii_lowercase();
        f.pad(core::str::from_utf8(&text[..=len]).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
