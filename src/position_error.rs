//! Why a position, a move or the description of a game was refused.

use crate::staircase::{MAX_SCORE, MAX_SPAN};
use crate::tictactoe::MAX_CELLS;

/// A position or a move that breaks a rule. Messages and fields count rows from 1, as people do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum PositionError {
    #[error("the position is empty")]
    Empty,
    #[error("expected O, X or . for a cell, found {found:?}")]
    BadCell { found: char },
    #[error("expected o or x for the side to move")]
    BadSide,
    #[error("the side to move is missing: add :o or :x")]
    SideMissing,
    #[error("with {x} X and {o} O the counts cannot say who moves: add :o or :x")]
    SideUnclear { x: u32, o: u32 },
    #[error("row {row} has {found} cells, but row 1 has {expected}")]
    RaggedRow {
        row: usize,
        expected: usize,
        found: usize,
    },
    #[error("expected {expected} cells, found {found}")]
    CellCount { expected: usize, found: usize },
    #[error("a board has 1 to {MAX_CELLS} cells")]
    BoardSize,
    #[error("expected a {}x{} board, found {}x{}", expected.0, expected.1, found.0, found.1)]
    WrongShape {
        expected: (usize, usize),
        found: (usize, usize),
    },
    #[error("both sides have a line, but the first line ends the game")]
    TwoWinners,
    #[error("expected a whole number from 0 up for the length of row {row}")]
    BadLength { row: usize },
    #[error("row {row} is longer than row {}", row - 1)]
    RowLongerThanAbove { row: usize },
    #[error("row 1 is longer than the grid, which has {columns} columns")]
    TooWide { columns: usize },
    #[error("the profile has more rows than the grid, which has {rows}")]
    TooTall { rows: usize },
    #[error("the profile fits no grid: rows + columns is at most {MAX_SPAN}")]
    ProfileSize,
    #[error("that cell is outside the grid")]
    CellOutside,
    #[error("that cell is already taken")]
    CellTaken,
    #[error("the cells above and to the left of that cell must be taken first")]
    CellBlocked,
    #[error("the game is over")]
    GameOver,
    #[error("the position is not one of this game's")]
    NotInGame,
}

/// A size, a line length or a score that is past the limits. Rows and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum GameError {
    #[error("a grid needs at least one row and one column, found {rows}x{columns}")]
    NoCells { rows: usize, columns: usize },
    #[error("a {rows}x{columns} board is past the limit of {MAX_CELLS} cells")]
    BoardTooLarge { rows: usize, columns: usize },
    #[error("a line on this board is 1 to {longest} cells long, found {line}")]
    LineLength { line: usize, longest: usize },
    #[error("expected difference, classic or misere for the rule")]
    UnknownRule,
    #[error("expected fast or small for the encoding")]
    UnknownEncoding,
    #[error("a {rows}x{columns} staircase is past the limit of rows + columns <= {MAX_SPAN}")]
    GridTooLarge { rows: usize, columns: usize },
    #[error("expected {expected} scores in matrix {matrix}, found {found}")]
    ScoreCount {
        matrix: char,
        expected: usize,
        found: usize,
    },
    #[error(
        "the score {score} in row {row}, column {column} of matrix {matrix} \
         is past the limit of -{MAX_SCORE} to {MAX_SCORE}"
    )]
    ScoreTooLarge {
        matrix: char,
        row: usize,
        column: usize,
        score: i64,
    },
}
