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
    #[error("expected {expected} rows, found {found}")]
    RowCount { expected: usize, found: usize },
    #[error("expected {expected} cells in row {row}, found {found}")]
    RowLength {
        row: usize,
        expected: usize,
        found: usize,
    },
    #[error("expected one mark in cell {cell}, found a longer text")]
    LongCell { cell: usize },
    #[error("expected nothing after the board's {cells} cells, found more text")]
    TextAfterBoard { cells: usize },
    #[error("cell {cell} holds {number}, which is not its own number, counted from 0 or from 1")]
    StrayNumber { cell: usize, number: i32 },
    #[error("the board is numbers only, and could mean several: write X and O")]
    NumbersOnly,
    #[error("expected a board, found the name of a cell: this game takes no moves for a position")]
    MovesForABoard,
    #[error("{sign:?} may be a stone, since the empty cells have another sign: write X and O")]
    StoneOrEmpty { sign: char },
    #[error("cell {cell} holds none of the three marks that were given")]
    NotAMark { cell: usize },
    #[error("expected three different marks as EMPTY,X,O, such as 0,1,2 or 0,1,-1")]
    BadMarks,
    #[error("empty cells are written in two ways, so one of them may be a slip")]
    MixedEmptyCells,
    #[error("the drawing's bars or rulers differ from row to row")]
    UnevenDrawing,
    #[error("the text could be two different boards")]
    Ambiguous,
    #[error("a bracket is not closed")]
    Unclosed,
    #[error("the brackets are nested too deeply for a board")]
    TooDeep,
    #[error(
        "the position is not in the table, which holds those that play from the start can reach"
    )]
    NotInTable,
    #[error(
        "no game from the empty board reaches this one, and a `tiny` table holds only those; \
         for any board, use `fast`"
    )]
    Unreachable,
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
    #[error("expected fast, small or tiny for the encoding")]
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
    #[error("expected easy, medium, hard or perfect for the level")]
    UnknownSkill,
}
