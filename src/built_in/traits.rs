//! What the command and the bindings need of a built-in game beyond its rules.

use crate::tictactoe::{Board, Convention};
use crate::{Cell, GridGame, PositionError, Side, Worth};

/// A built-in game, as its hosts see it.
pub trait BuiltIn: GridGame<Value: Into<Worth>> + Clone + Send + Sync {
    /// How a position is written as numbers.
    const FORM: Form;

    /// Reads a position as people write it.
    fn read_text(&self, text: &str, _: Convention) -> Result<Self::Position, Refusal> {
        Ok(self.parse(text)?)
    }

    /// If further lines could make `text` a position, the rows that it is known to have so far.
    fn rows_begun(&self, _text: &str, _: Convention) -> Option<usize> {
        None
    }

    /// The empty grid, with the convention's starter to move if there is a choice.
    fn start_under(&self, _: Convention) -> Self::Position {
        self.start()
    }

    /// The position with these numbers, yet to be admitted. A side is the sign of the values that
    /// it wants. `to_move` is read only if the form [has one](Form::has_to_move), and with none
    /// the counts of marks decide.
    fn read<N: Copy + Into<isize>>(
        &self,
        numbers: &[N],
        to_move: Option<N>,
    ) -> Result<Self::Position, Refusal>;

    /// The numbers of a position.
    fn numbers(position: Self::Position) -> impl Iterator<Item = i8>;

    /// The cells in a line and the name of the rule, where the aim is to make lines.
    fn line_and_rule(&self) -> Option<(usize, &'static str)> {
        None
    }

    /// The lines that a side has made.
    fn lines_of(&self, _: Side, _: Self::Position) -> usize {
        0
    }

    /// Whether a cell lies in a line that either side has made.
    fn is_in_a_line(&self, _: Self::Position, _: Cell) -> bool {
        false
    }

    /// What a side scores by taking a cell, where cells have scores.
    fn points(&self, _: Side, _: Cell) -> Option<i64> {
        None
    }

    /// Those points for every cell, in reading order.
    fn matrix(&self, side: Side) -> Option<alloc::vec::Vec<i64>> {
        self.all_in_order()
            .map(|cell| self.points(side, cell))
            .collect()
    }

    /// Every cell, in reading order.
    fn all_in_order(&self) -> impl Iterator<Item = Cell> {
        let row = |row| (0..self.columns()).map(move |column| Cell { row, column });
        (0..self.rows()).flat_map(row)
    }

    /// The same cells with the other side to move, where the index lists only one of the two.
    fn twin(&self, _: Self::Position) -> Option<Self::Position> {
        None
    }

    /// Whether play from the start can lead here.
    fn arises_in_play(&self, _: Self::Position) -> bool {
        true
    }

    /// Whether a side can come to have these cells, a bit for each in reading order. If it cannot,
    /// it cannot have more either.
    fn can_be_held(&self, _cells: u64, _has_moved_last: bool) -> bool {
        true
    }

    /// On a board, the position in which the starter has the first cells and the other side the
    /// second. The counts are those of whole turns.
    fn with_marks(&self, _first: u64, _second: u64) -> Option<Self::Position> {
        None
    }

    /// One fixed image of a position under the game's symmetries.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }
}

/// A way to write a position as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The side that has each cell, or 0, in reading order.
    Cells,
    /// The taken cells of each row, from the top. Trailing zeros may be left out.
    RowLengths,
}

impl Form {
    /// Whether either side may be to move, whatever the numbers.
    pub fn has_to_move(self) -> bool {
        self == Form::Cells
    }

    /// How many numbers a position has in full.
    #[inline]
    pub fn width(self, rows: usize, columns: usize) -> usize {
        match self {
            Form::Cells => rows * columns,
            Form::RowLengths => rows,
        }
    }

    /// Which of them changes when `cell` is taken.
    #[inline]
    pub fn place(self, cell: Cell, columns: usize) -> usize {
        match self {
            Form::Cells => cell.row * columns + cell.column,
            Form::RowLengths => cell.row,
        }
    }
}

/// Why a text or some numbers are no position.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Refusal {
    #[error(transparent)]
    Illegal(#[from] PositionError),
    #[error("{cause}; a form that works is {example}")]
    Misread {
        cause: PositionError,
        example: Board,
    },
    #[error("expected 1 (O), -1 (X) or 0 for a cell, found {found}")]
    BadCell { at: usize, found: isize },
    #[error("expected 1 (O) or -1 (X) for to_move, found {found}")]
    BadSide { found: isize },
}
