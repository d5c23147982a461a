//! Tic-tac-toe, for the hosts.

use super::{AnyPosition, BuiltIn, Form, Refusal};
use crate::tictactoe::{Board, Convention, Mark, TicTacToe};
use crate::{Cell, GridGame, Side};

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

    fn read_text(&self, text: &str, convention: Convention) -> Result<Board, Refusal> {
        self.parse_with(text, convention).map_err(|cause| {
            let example = self.board_of(1);
            Refusal::Misread { cause, example }
        })
    }

    fn rows_begun(&self, text: &str, convention: Convention) -> Option<usize> {
        TicTacToe::rows_begun(self, text, convention)
    }

    fn start_under(&self, convention: Convention) -> Board {
        self.start().with_to_move(convention.starts)
    }

    #[inline]
    fn read<N: Copy + Into<isize>>(
        &self,
        cells: &[N],
        to_move: Option<N>,
    ) -> Result<Board, Refusal> {
        let cells = || cells.iter().map(|&cell| cell.into());
        let is_stray = |(_, cell): &(usize, isize)| !(-1..=1).contains(cell);
        if let Some((at, found)) = cells().enumerate().find(is_stray) {
            return Err(Refusal::BadCell { at, found });
        }
        let (rows, columns) = (self.rows(), self.columns());
        let board = |to_move| Board::from_cells(rows, columns, cells().map(mark), to_move);
        Ok(match to_move.map(N::into) {
            Some(found) => board(mark(found).ok_or(Refusal::BadSide { found })?)?,
            None => self.with_side_by_counts(board(Mark::X)?, Mark::X)?,
        })
    }

    #[inline]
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

    fn is_in_a_line(&self, board: Board, cell: Cell) -> bool {
        self.cells_in_lines(board) >> (cell.row * self.columns() + cell.column) & 1 == 1
    }

    #[inline]
    fn twin(&self, board: Board) -> Option<Board> {
        Some(board.with_to_move(!board.to_move()))
    }

    #[inline(always)]
    fn arises_in_play(&self, board: Board) -> bool {
        board.marks_behind() == u32::from(board.to_move() == Mark::O) && self.can_reach(board)
    }

    #[inline]
    fn can_be_held(&self, cells: u64) -> bool {
        self.ends_in_time(cells as u32)
    }

    #[inline]
    fn canonical(&self, board: Board) -> Board {
        self.least_image(board)
    }
}
