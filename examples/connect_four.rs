//! Connect Four, with the whole command:
//!
//! ```sh
//! cargo run --release --example connect_four -- build --columns 5 --rows 4 -o four.rtab
//! cargo run --release --example connect_four -- show four.rtab 3344
//! ```

#![cfg_attr(target_family = "wasm", no_main)]

use std::collections::HashSet;

use retrotab::kit::{Grid, places};
use retrotab::rules::Rules;
use retrotab::{Diagram, Look, Notation, Side, Step};

/// A set of cells has a byte for each column, from the bottom up. A byte's top bit is spare.
pub struct ConnectFour {
    columns: u32,
    rows: u32,
    bottom_row: u64,
    cells: u64,
}

const BYTES: u64 = 0x0101_0101_0101_0101;

/// The discs on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// The discs of the side that has just moved.
    last: u64,
    taken: u64,
    plies: u32,
}

impl ConnectFour {
    /// Refuses a board that the sets cannot hold.
    pub fn new([columns, rows]: [i64; 2]) -> Result<Self, String> {
        if !(1..=8).contains(&columns) || !(1..=7).contains(&rows) {
            return Err("expected 1 to 8 columns and 1 to 7 rows".into());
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
        let open = (board.taken + self.bottom_row) & self.cells;
        places(if is_over { 0 } else { open }).map(move |cell| {
            let taken = board.taken | 1 << cell;
            let next = Board {
                last: taken ^ board.last,
                taken,
                plies: board.plies + 1,
            };
            Step {
                action: cell / 8 + 1,
                score: 0,
                next,
            }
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
        }
    }

    fn tier(&self, board: Board) -> u64 {
        board.plies.into()
    }
}

impl ConnectFour {
    fn grid(&self) -> Grid {
        Grid::new(self.columns, self.rows)
    }

    /// The first player's discs and the second's, as sets of the grid, which is in reading order.
    fn discs(&self, board: Board) -> [u64; 2] {
        let cell = |bit: u32| (self.rows - 1 - bit % 8) * self.columns + bit / 8;
        let mut discs = [board.taken ^ board.last, board.last];
        discs.rotate_left(board.plies as usize % 2);
        discs.map(|discs| places(discs).map(|bit| 1 << cell(bit)).sum())
    }

    /// The board that has these discs, if some order of moves leads there from `board`.
    fn play_to(&self, goal: [u64; 2], board: Board, seen: &mut HashSet<Board>) -> Option<Board> {
        match self.discs(board) {
            discs if discs == goal => Some(board),
            [x, o] if x & !goal[0] != 0 || o & !goal[1] != 0 || !seen.insert(board) => None,
            _ => (self.moves(board)).find_map(|step| self.play_to(goal, step.next, seen)),
        }
    }
}

/// A position is its rows from the top, with X for the first player: `...../...../..O../..X..`.
impl Notation<Board, u32> for ConnectFour {
    fn parse(&self, text: &str) -> Result<Board, String> {
        let discs = self.grid().parse(&text.to_ascii_uppercase(), ['X', 'O'])?;
        let board = self.play_to(discs, self.start(), &mut HashSet::new());
        board.ok_or("no game that X starts leads to this board".into())
    }

    fn print(&self, board: Board) -> String {
        let [x, o] = self.discs(board);
        self.grid().print(Grid::marks([(x, 'X'), (o, 'O')]))
    }

    fn print_move(&self, column: u32) -> String {
        column.to_string()
    }

    fn draw(&self, board: Board) -> String {
        let diagram = self.diagram(board).unwrap_or_default();
        let numbers = (1..=self.columns).map(|column| format!(" {column}"));
        diagram.to_string() + &String::from_iter(numbers)
    }

    fn diagram(&self, board: Board) -> Option<Diagram> {
        Some(self.grid().diagram_of_sets(Look::Holes, self.discs(board)))
    }

    /// The cell where the disc comes to rest.
    fn touches(&self, board: Board, column: u32) -> Vec<usize> {
        let height = (board.taken >> (8 * (column - 1)) & 0xFF).count_ones();
        vec![((self.rows - 1 - height) * self.columns + column - 1) as usize]
    }
}

const PARAMETERS: [(&str, i64); 2] = [("columns", 5), ("rows", 4)];

retrotab::export_rules!(PARAMETERS, ConnectFour::new);

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules(PARAMETERS, ConnectFour::new)
}
