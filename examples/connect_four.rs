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

/// A set of cells has a byte for each column, from the bottom up. A byte's top bit is spare.
pub struct ConnectFour {
    columns: u32,
    rows: u32,
    bottom_row: u64,
    cells: u64,
}

const BYTES: u64 = 0x0101_0101_0101_0101;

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
    /// Refuses a board that the sets, or the history, cannot hold.
    pub fn new([columns, rows]: [i64; 2]) -> Result<Self, String> {
        if !(1..=8).contains(&columns) || !(1..=7).contains(&rows) || columns * rows > 42 {
            return Err("expected 1 to 8 columns, 1 to 7 rows, and at most 42 cells".into());
        }
        let (columns, rows) = (columns as u32, rows as u32);
        let bottom_row = BYTES >> (64 - 8 * columns);
        let cells = bottom_row * ((1 << rows) - 1);
        Ok(ConnectFour {
            columns,
            rows,
            bottom_row,
            cells,
        })
    }
}

fn has_four(discs: u64) -> bool {
    let line = |step: u32| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    };
    line(1) | line(7) | line(8) | line(9) != 0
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
        let is_over = has_four(board.last);
        let mut open = if is_over {
            0
        } else {
            (board.taken + self.bottom_row) & self.cells
        };
        std::iter::from_fn(move || {
            let cell = (open != 0).then(|| open.trailing_zeros())?;
            open &= open - 1;
            let (action, taken) = (cell / 8 + 1, board.taken | 1 << cell);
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
        self.to_move(board).orient(-i64::from(has_four(board.last)))
    }

    /// In each column, one side's discs under a bit that marks the height; or the mirror image.
    fn key(&self, board: Board) -> u64 {
        let key = board.last + board.taken + self.bottom_row;
        key.min(key.swap_bytes() >> (64 - 8 * self.columns))
    }

    fn position(&self, key: u64) -> Board {
        let below = |bits: u64, by: u32| bits >> by & (BYTES * (0xFF >> by));
        let taken = [1, 2, 4]
            .into_iter()
            .fold(below(key, 1), |bits, by| bits | below(bits, by));
        Board {
            last: key & taken,
            taken,
            plies: taken.count_ones(),
            history: 0,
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
        let mark = |cell: u32| (board.taken >> cell & 1) + (first >> cell & 1);
        let row = |row| {
            let marks = (0..self.columns).map(|column| mark(8 * column + row) as usize);
            String::from_iter(marks.map(|mark| [" .", " O", " X"][mark])) + "\n"
        };
        let numbers = (1..=self.columns).map(|column| format!(" {column}"));
        (0..self.rows).rev().map(row).chain(numbers).collect()
    }
}

fn main() -> ExitCode {
    command::run_rules([("columns", 5), ("rows", 4)], ConnectFour::new)
}
