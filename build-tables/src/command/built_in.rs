//! What the subcommands need of a game beyond its rules: how to list, draw and speak of it.

use std::cmp::Ordering;

use retrotab::staircase::{Profile, Staircase};
use retrotab::tictactoe::{Board, Mark, TicTacToe};
use retrotab::{Cell, GridGame, Side};

pub trait BuiltIn: GridGame {
    /// The characters that a cell takes in a picture. A longer text runs on over the cells to its
    /// right, so those must hold nothing of interest.
    const CELL_WIDTH: usize;
    /// What a value that is a difference counts.
    const VALUE: &'static str;

    /// The same cells with the other side to move, where the index lists only one of the two.
    fn twin(&self, position: Self::Position) -> Option<Self::Position>;

    /// Whether play from the start can lead here.
    fn is_reachable(&self, position: Self::Position) -> bool;

    /// What a taken cell is drawn as.
    fn mark(&self, position: Self::Position, cell: Cell) -> Option<&'static str>;

    /// What a side scores by taking a cell, where cells have scores.
    fn points(&self, side: Side, cell: Cell) -> Option<i64>;

    /// The part of the score that a position itself shows, unless the rule keeps no score.
    fn standing(&self, position: Self::Position) -> Option<i64>;

    /// A side, as the subject of a sentence.
    fn player(&self, side: Side) -> &'static str;

    /// Who comes out ahead with this difference, as a clause.
    fn lead(&self, difference: i64) -> String;
}

fn leader(difference: i64) -> Option<Side> {
    match difference.cmp(&0) {
        Ordering::Greater => Some(Side::Max),
        Ordering::Equal => None,
        Ordering::Less => Some(Side::Min),
    }
}

impl BuiltIn for TicTacToe {
    const CELL_WIDTH: usize = "[W20] ".len();
    const VALUE: &'static str = "O's lines minus X's at the end";

    fn twin(&self, board: Board) -> Option<Board> {
        Some(board.with_to_move(!board.to_move()))
    }

    /// Marks can be laid in any order until the game ends, so only the last move can be at fault.
    fn is_reachable(&self, board: Board) -> bool {
        let weight = |cell: Option<Mark>| cell.map_or(0, |mark| -mark.side().orient(1));
        let extra_x: i64 = board.cells().map(weight).sum();
        let last = !board.to_move();
        let has_line = |board| self.lines(board, Mark::O) + self.lines(board, Mark::X) > 0;
        let without = |gone| {
            let cells = board.cells().enumerate();
            let cells = cells.map(|(at, cell)| cell.filter(|_| at != gone));
            Board::from_cells(board.rows(), board.columns(), cells, last)
        };
        let could_be_last =
            |(at, cell)| cell == Some(last) && without(at).is_ok_and(|before| !has_line(before));
        extra_x == i64::from(last == Mark::X)
            && (!self.rule().ends_at_first_line()
                || !has_line(board)
                || board.cells().enumerate().any(could_be_last))
    }

    fn mark(&self, board: Board, cell: Cell) -> Option<&'static str> {
        let mark = board.cells().nth(cell.row * self.columns() + cell.column)?;
        mark.map(|mark| self.side_name(mark.side()))
    }

    fn points(&self, _: Side, _: Cell) -> Option<i64> {
        None
    }

    fn standing(&self, board: Board) -> Option<i64> {
        let lines = |mark| self.lines(board, mark) as i64;
        (!self.rule().ends_at_first_line()).then(|| lines(Mark::O) - lines(Mark::X))
    }

    fn player(&self, side: Side) -> &'static str {
        self.side_name(side)
    }

    fn lead(&self, difference: i64) -> String {
        match (leader(difference), difference.unsigned_abs()) {
            (None, _) => "O and X end with as many lines each".into(),
            (Some(side), 1) => format!("{} ends 1 line ahead", self.player(side)),
            (Some(side), lines) => format!("{} ends {lines} lines ahead", self.player(side)),
        }
    }
}

impl BuiltIn for Staircase<'_> {
    /// Nothing to the right of an open cell is open or taken, and so 16 columns fit a terminal.
    const CELL_WIDTH: usize = 3;
    const VALUE: &'static str = "the first player's gain minus the second's";

    fn twin(&self, _: Profile) -> Option<Profile> {
        None
    }

    fn is_reachable(&self, _: Profile) -> bool {
        true
    }

    fn mark(&self, profile: Profile, cell: Cell) -> Option<&'static str> {
        (cell.column < profile.lengths().nth(cell.row)?).then_some("#")
    }

    fn points(&self, side: Side, cell: Cell) -> Option<i64> {
        self.score(side, cell)
    }

    /// A profile does not say who took which cell.
    fn standing(&self, _: Profile) -> Option<i64> {
        Some(0)
    }

    fn player(&self, side: Side) -> &'static str {
        match side {
            Side::Max => "the first player",
            Side::Min => "the second player",
        }
    }

    fn lead(&self, difference: i64) -> String {
        let points = difference.unsigned_abs();
        match leader(difference) {
            None => "neither player gains more than the other".into(),
            Some(side) => format!("{} gains {points} more", self.player(side)),
        }
    }
}
