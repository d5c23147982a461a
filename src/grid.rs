//! What the two built-in games share: a grid, a notation, and moves that take a cell.

use core::fmt::Display;

use crate::{Game, PositionError, Side, Worth};

/// A cell of a grid, counted from 0. Cells sort by row, then by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    /// Counted from the top.
    pub row: usize,
    /// Counted from the left.
    pub column: usize,
}

/// A built-in game. Code written over this trait serves boards and staircases alike.
pub trait GridGame:
    Game<Action = Cell, Position: Display + Send + Sync, Value: Into<Worth> + Send> + Sync + Sealed
{
    /// The height of the grid.
    fn rows(&self) -> usize;

    /// The width of the grid.
    fn columns(&self) -> usize;

    /// The empty grid, with X or the first player to move.
    fn start(&self) -> Self::Position;

    /// Reads a position in the full notation or any short form.
    ///
    /// # Errors
    ///
    /// The error says why the text is no position of this game.
    fn parse(&self, text: &str) -> Result<Self::Position, PositionError>;

    /// The position after the side to move takes `cell`.
    ///
    /// # Errors
    ///
    /// The position is not this game's, the game is over, or the cell cannot be taken.
    fn play(&self, position: Self::Position, cell: Cell) -> Result<Self::Position, PositionError>;

    /// What the notation calls a side: `O`, `X`, `first` or `second`.
    fn side_name(&self, side: Side) -> &'static str;
}

pub trait Sealed {}
