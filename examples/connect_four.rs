//! Connect Four, with the whole command:
//!
//! ```sh
//! cargo run --release --example connect_four -- build --columns 5 --rows 4 -o four.rtab
//! cargo run --release --example connect_four -- show four.rtab 3344
//! ```

use std::process::ExitCode;

use retrotab::rules::Rules;
use retrotab::{Side, Step};
use retrotab_build::command::{self, Notation};

/// A set of cells has a bit for each, column by column from the bottom up, and a spare bit on top
/// of each column.
pub struct ConnectFour {
    columns: u32,
    rows: u32,
    bottom_row: u64,
    cells: u64,
}

/// The discs, and how they came there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// The discs of the side that has just moved.
    last: u64,
    taken: u64,
    plies: u32,
    /// The columns played, as digits. They are only for printing, and no part of the key.
    history: u128,
}

impl ConnectFour {
    /// Refuses a board past the usual size.
    pub fn new([columns, rows]: [i64; 2]) -> Result<Self, String> {
        if !(1..=9).contains(&columns) || !(1..=40).contains(&rows) || columns * (rows + 1) > 49 {
            return Err("expected 1 to 9 columns, and columns x (rows + 1) of at most 49".into());
        }
        let (columns, rows) = (columns as u32, rows as u32);
        let bottom_row = (0..columns).map(|column| 1 << (column * (rows + 1))).sum();
        let cells = bottom_row * ((1 << rows) - 1);
        Ok(ConnectFour {
            columns,
            rows,
            bottom_row,
            cells,
        })
    }

    fn has_four(&self, discs: u64) -> bool {
        let line = |step: u32| {
            let pairs = discs & discs >> step;
            pairs & pairs.unbounded_shr(2 * step)
        };
        line(1) | line(self.rows) | line(self.rows + 1) | line(self.rows + 2) != 0
    }

    /// The bits of each column, from the left.
    fn split(&self, mut bits: u64) -> impl Iterator<Item = u64> {
        (0..self.columns).map(move |_| {
            let column = bits & ((2 << self.rows) - 1);
            bits >>= self.rows + 1;
            column
        })
    }
}

impl Rules for ConnectFour {
    type Position = Board;
    /// A column, from 1.
    type Action = u32;
    type Key = u64;

    const NAME: &'static str = "connect_four";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.columns.into(), self.rows.into()].into_iter()
    }

    fn start(&self) -> Board {
        Board::default()
    }

    fn to_move(&self, board: Board) -> Side {
        [Side::Max, Side::Min][board.plies as usize % 2]
    }

    fn moves(&self, board: Board) -> impl Iterator<Item = Step<u32, Board>> {
        let is_over = self.has_four(board.last);
        let mut open = if is_over {
            0
        } else {
            (board.taken + self.bottom_row) & self.cells
        };
        std::iter::from_fn(move || {
            let cell = (open != 0).then(|| open.trailing_zeros())?;
            open &= open - 1;
            let (action, taken) = (cell / (self.rows + 1) + 1, board.taken | 1 << cell);
            let next = Board {
                last: taken ^ board.last,
                taken,
                plies: board.plies + 1,
                history: board.history * u128::from(self.columns + 1) + u128::from(action),
            };
            Some(Step {
                action,
                score: 0,
                next,
            })
        })
    }

    fn result(&self, board: Board) -> i64 {
        self.to_move(board)
            .orient(-i64::from(self.has_four(board.last)))
    }

    /// In each column, one side's discs under a bit that marks the height; or the mirror image.
    fn key(&self, board: Board) -> u64 {
        let key = board.last + board.taken + self.bottom_row;
        let append = |mirrored, column| mirrored << (self.rows + 1) | column;
        key.min(self.split(key).fold(0, append))
    }

    fn position(&self, key: u64) -> Board {
        let mut board = Board::default();
        for (column, bits) in (0..).zip(self.split(key)) {
            board.taken |= ((1 << bits.ilog2()) - 1) << (column * (self.rows + 1));
            board.plies += bits.ilog2();
        }
        Board {
            last: key & board.taken,
            ..board
        }
    }

    fn tier(&self, board: Board) -> u64 {
        board.plies.into()
    }
}

/// With no `parse`, the command reads a position as the moves from the start.
impl Notation<Board, u32> for ConnectFour {
    fn print(&self, board: Board) -> String {
        let base = u128::from(self.columns + 1);
        let played = |ply| (board.history / base.pow(ply) % base).to_string();
        match board.plies {
            0 => "start".into(),
            plies => (0..plies).rev().map(played).collect(),
        }
    }

    fn print_move(&self, column: u32) -> String {
        column.to_string()
    }

    fn draw(&self, board: Board) -> String {
        let first = if board.plies % 2 == 1 {
            board.last
        } else {
            board.taken ^ board.last
        };
        let row = |row| {
            let columns = self.split(board.taken).zip(self.split(first));
            let cell = |(taken, first): (u64, u64)| (taken >> row & 1) + (first >> row & 1);
            String::from_iter(columns.map(|it| [" .", " O", " X"][cell(it) as usize])) + "\n"
        };
        let numbers = (1..=self.columns).map(|column| format!(" {column}"));
        (0..self.rows).rev().map(row).chain(numbers).collect()
    }
}

fn main() -> ExitCode {
    command::run_rules([("columns", 5), ("rows", 4)], ConnectFour::new)
}
