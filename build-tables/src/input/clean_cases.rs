//! The fast path for tic-tac-toe cases that are laid out as the contest does it.
//!
//! Marks and flags are as good as random, so nothing here branches on one.

use retrotab::tictactoe::{Board, Mark};

/// The rows of a board, and the cells of a row.
pub(super) const SIDE: usize = 3;
pub(super) const CELLS: usize = SIDE * SIDE;

/// The side that a case's flag gives the move to.
pub(super) fn mover(flag: bool) -> Mark {
    if flag { Mark::O } else { Mark::X }
}

pub(super) struct CleanCases {
    is_cell: [bool; 256],
    mark: [Option<Mark>; 256],
    boards: Vec<Board>,
    taken: usize,
}

impl CleanCases {
    pub fn new() -> CleanCases {
        let cell = |byte| Mark::from_symbol(char::from(byte as u8));
        CleanCases {
            is_cell: std::array::from_fn(|byte| cell(byte).is_ok()),
            mark: std::array::from_fn(|byte| cell(byte).ok().flatten()),
            boards: Vec::new(),
            taken: 0,
        }
    }

    /// Reads the clean cases that `text` starts with, up to `most`. Returns their number and length.
    pub fn read(&mut self, text: &[u8], most: u64) -> (u64, usize) {
        self.boards.clear();
        self.taken = 0;
        let most = most.try_into().unwrap_or(usize::MAX);
        let len = match text {
            [_, b'\r', ..] => self.read_with_ends(*b"\r\n", text, most),
            _ => self.read_with_ends(*b"\n", text, most),
        };
        (self.boards.len() as u64, len)
    }

    fn read_with_ends<const END: usize>(
        &mut self,
        end: [u8; END],
        text: &[u8],
        most: usize,
    ) -> usize {
        let len = 1 + END + SIDE * (SIDE + END);
        for case in text.chunks_exact(len).take(most) {
            let (flag, rest) = (case[0], &case[1..]);
            let byte =
                |cell: usize| usize::from(rest[END + cell / SIDE * (SIDE + END) + cell % SIDE]);
            let is_clean = matches!(flag, b'0' | b'1')
                && (0..=SIDE).all(|line| rest[line * (SIDE + END)..][..END] == end)
                && (0..CELLS).all(|cell| self.is_cell[byte(cell)]);
            let cells = (0..CELLS).map(|cell| self.mark[byte(cell)]);
            let (true, Ok(board)) = (is_clean, Board::from_cells(SIDE, SIDE, cells, Mark::O))
            else {
                break;
            };
            let by_flag = [false, true].map(|flag| board.with_to_move(mover(flag)));
            self.boards.push(by_flag[usize::from(flag - b'0')]);
        }
        self.boards.len() * len
    }

    #[inline]
    pub fn take(&mut self) -> Option<Board> {
        let board = *self.boards.get(self.taken)?;
        self.taken += 1;
        Some(board)
    }
}
