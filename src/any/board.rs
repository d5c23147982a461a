//! Tic-tac-toe, for the hosts.

use super::{AnyPosition, BuiltIn, Form, Refusal};
use crate::tictactoe::{Board, Mark, TicTacToe};
use crate::{GridGame, Side};

#[inline]
fn mark(number: isize) -> Option<Mark> {
    match number {
        1 => Some(Mark::O),
        -1 => Some(Mark::X),
        _ => None,
    }
}

impl BuiltIn for TicTacToe {
    const FORM: Form = Form::Cells;

    #[inline]
    fn erase(board: Board) -> AnyPosition {
        AnyPosition::Board(board)
    }

    #[inline]
    fn restore(position: AnyPosition) -> Option<Board> {
        match position {
            AnyPosition::Board(board) => Some(board),
            _ => None,
        }
    }

    #[inline]
    fn read<N: Copy + Into<isize>>(&self, cells: &[N], to_move: N) -> Result<Board, Refusal> {
        let cells = || cells.iter().map(|&cell| cell.into());
        let is_stray = |(_, cell): &(usize, isize)| !(-1..=1).contains(cell);
        if let Some((at, found)) = cells().enumerate().find(is_stray) {
            return Err(Refusal::BadCell { at, found });
        }
        let found = to_move.into();
        let to_move = mark(found).ok_or(Refusal::BadSide { found })?;
        let (rows, columns) = (self.rows(), self.columns());
        Board::from_cells(rows, columns, cells().map(mark), to_move).map_err(Refusal::Illegal)
    }

    fn numbers(board: Board) -> impl Iterator<Item = i8> {
        let number = |cell: Option<Mark>| cell.map_or(0, |mark| mark.side().orient(1) as i8);
        board.cells().map(number)
    }

    fn line_and_rule(&self) -> Option<(usize, &'static str)> {
        Some((self.line(), self.rule().name()))
    }

    fn lines_of(&self, side: Side, board: Board) -> usize {
        match side {
            Side::Max => self.lines(board, Mark::O),
            Side::Min => self.lines(board, Mark::X),
        }
    }

    #[inline]
    fn twin(&self, board: Board) -> Option<Board> {
        Some(board.with_to_move(!board.to_move()))
    }

    /// Marks can be laid in any order until the game ends, so only the last move can be at fault.
    #[inline]
    fn arises_in_play(&self, board: Board) -> bool {
        let extra_x = -Self::numbers(board).sum::<i8>();
        let last = !board.to_move();
        let has_line = |board| self.lines(board, Mark::O) + self.lines(board, Mark::X) > 0;
        let without = |gone| {
            let cells = board.cells().enumerate();
            let cells = cells.map(|(at, cell)| cell.filter(|_| at != gone));
            Board::from_cells(board.rows(), board.columns(), cells, last)
        };
        let could_be_last =
            |(at, cell)| cell == Some(last) && without(at).is_ok_and(|before| !has_line(before));
        extra_x == i8::from(last == Mark::X)
            && (!self.rule().ends_at_first_line()
                || !has_line(board)
                || board.cells().enumerate().any(could_be_last))
    }
}
