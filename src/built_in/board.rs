//! Tic-tac-toe, for the hosts.

use super::{BuiltIn, Form, Refusal};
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

#[inline]
fn is_stray(number: isize) -> bool {
    !(-1..=1).contains(&number)
}

impl BuiltIn for TicTacToe {
    const FORM: Form = Form::Cells;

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
        let (mut x, mut o, mut has_stray) = (0_u32, 0_u32, false);
        for cell in cells.iter().rev().map(|&cell| cell.into()) {
            (x, o) = (x << 1 | u32::from(cell < 0), o << 1 | u32::from(cell > 0));
            has_stray |= is_stray(cell);
        }
        let mut each = cells.iter().map(|&cell| cell.into()).enumerate();
        if has_stray && let Some((at, found)) = each.find(|&(_, cell)| is_stray(cell)) {
            return Err(Refusal::BadCell { at, found });
        }
        let side = |found| mark(found).ok_or(Refusal::BadSide { found });
        let to_move = to_move.map(N::into).map(side).transpose()?;
        Board::check_cell_count(self.rows() * self.columns(), cells.len())?;
        let board = self.marked([x, o]);
        Ok(match to_move {
            Some(to_move) => board.with_to_move(to_move),
            None => self.with_side_by_counts(board, Mark::X)?,
        })
    }

    #[inline]
    fn numbers(board: Board) -> impl Iterator<Item = i8> {
        let [x, o] = board.marks();
        (0..board.rows() * board.columns())
            .map(move |bit| (o >> bit & 1) as i8 - (x >> bit & 1) as i8)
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
    fn can_be_held(&self, cells: u64, has_moved_last: bool) -> bool {
        self.can_hold(cells as u32, has_moved_last)
    }

    #[inline]
    fn with_marks(&self, first: u64, second: u64) -> Option<Board> {
        Some(self.board_of(first | second << u32::BITS))
    }

    #[inline]
    fn canonical(&self, board: Board) -> Board {
        self.least_image(board)
    }
}
