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

/// Where a case's summary keeps its bit for each cell that is an O, an X or no cell at all.
const O_BITS: usize = 0;
const X_BITS: usize = CELLS;
const STRAY_BITS: usize = 2 * CELLS;

pub(super) struct CleanCases {
    /// What each byte adds to the summary, as the first cell.
    summary_of: [u32; 256],
    boards: Vec<Board>,
    taken: usize,
}

impl CleanCases {
    pub fn new() -> CleanCases {
        let summary = |byte| match Mark::from_symbol(char::from(byte as u8)) {
            Ok(None) => 0,
            Ok(Some(Mark::O)) => 1 << O_BITS,
            Ok(Some(Mark::X)) => 1 << X_BITS,
            Err(_) => 1 << STRAY_BITS,
        };
        CleanCases {
            summary_of: std::array::from_fn(summary),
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
            let summary: u32 = (0..CELLS)
                .map(|cell| self.summary_of[byte(cell)] << cell)
                .sum();
            let is_clean = matches!(flag, b'0' | b'1')
                && (0..=SIDE).all(|line| rest[line * (SIDE + END)..][..END] == end)
                && summary >> STRAY_BITS == 0;
            if !is_clean {
                break;
            }
            let board = Board::from_bits_3x3(summary >> O_BITS, summary >> X_BITS);
            self.boards.push(board.with_to_move(mover(flag == b'1')));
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
