//! The Royal Game of Ur under Finkel's rules: a race for two players, with dice and with cycles.
//!
//! A side's path has 14 squares. Squares 5 to 12 are shared, and landing on the other side there
//! sends its piece back. Squares 4, 8 and 14 give another roll, and 8 is safe. A roll is the heads
//! of four coins. A piece leaves by an exact roll, and a side that cannot move passes.
//!
//! The winner gets 1, so the first player's chance to win is (value + 1) / 2.
//!
//! ```sh
//! cargo run --release --example ur -- build --pieces 3 -o ur.rtab
//! cargo run --release --example ur -- query ur.rtab start
//! ```

#![cfg_attr(target_family = "wasm", no_main)]

use retrotab::kit::{Fields, Grid, places};
use retrotab::rules::{Chance, Rules, Scoring};
use retrotab::{Diagram, Look, Notation, Side, Step};

/// Each side has so many pieces.
pub struct Ur {
    pieces: u64,
}

/// One side's pieces: a bit for each of the squares 1 to 14, and above them the count that is home.
/// So a piece that moves to square 15 adds one to that count.
type Pieces = u64;

const HOME: u32 = 15;
const SQUARES: Pieces = (1 << HOME) - 2;
const SHARED: Pieces = 0xFF << 5;
const ROSETTES: Pieces = 1 << 4 | 1 << 8 | 1 << 14;
const SAFE: Pieces = 1 << 8;
/// The roll, the mover's pieces and the other side's.
const KEY: Fields<3> = Fields::new([3, 17, 17]);

/// The cell of each of the first player's squares. The second player's are their mirror image. The
/// gaps in the board show the pieces that wait, as square 0, and those at home.
const PATH: [usize; 16] = [4, 3, 2, 1, 0, 8, 9, 10, 11, 12, 13, 14, 15, 7, 6, 5];
const ROSETTE_CELLS: [u32; 5] = [0, 6, 11, 16, 22];
const GRID: Grid = Grid::new(8, 3);
const MARKS: [char; 2] = ['X', 'O'];

/// A position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    mine: Pieces,
    theirs: Pieces,
    mover: Side,
    /// The roll, once the mover has made it.
    roll: Option<u32>,
}

/// What happens in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// So many coins show heads.
    Roll(u32),
    /// A piece leaves this square. One that enters the board leaves square 0.
    From(u32),
    /// No piece can move.
    Pass,
}

impl Ur {
    /// Refuses more pieces than a key has room for.
    pub fn new([pieces]: [i64; 1]) -> Result<Self, String> {
        match u64::try_from(pieces) {
            Ok(pieces @ 1..=7) => Ok(Ur { pieces }),
            _ => Err("expected 1 to 7 pieces".into()),
        }
    }

    /// The squares that a piece can leave with this roll.
    fn movable(&self, Board { mine, theirs, .. }: Board, roll: u32) -> Pieces {
        let free = SQUARES & !mine & !(theirs & SAFE) | 1 << HOME;
        (mine & SQUARES | u64::from(entered(mine) < self.pieces)) & free >> roll
    }

    /// The owner and the mark of each cell.
    fn cells(&self, board: Board) -> [(Option<Side>, char); 24] {
        let mut cells = [(None, '.'); 24];
        for (side, pieces) in [(board.mover, board.mine), (!board.mover, board.theirs)] {
            let count = |count: u64| (None, char::from(b'0' + count as u8));
            cells[cell(side, 0)] = count(self.pieces.saturating_sub(entered(pieces)));
            cells[cell(side, HOME)] = count(pieces >> HOME);
            for square in places(pieces & SQUARES) {
                cells[cell(side, square)] = (Some(side), MARKS[side as usize]);
            }
        }
        cells
    }
}

/// The pieces that are on the board or at home.
fn entered(pieces: Pieces) -> u64 {
    (pieces >> HOME) + u64::from((pieces & SQUARES).count_ones())
}

fn cell(side: Side, square: u32) -> usize {
    let is_mirrored = side == Side::Min && SHARED >> square & 1 == 0;
    PATH[square as usize] + 16 * usize::from(is_mirrored)
}

impl Board {
    fn after(self, from: u32, roll: u32) -> Board {
        let to = 1 << (from + roll);
        let moved = Board {
            mine: (self.mine & !(1 << from)) + to,
            theirs: self.theirs & !(to & SHARED),
            roll: None,
            ..self
        };
        match to & ROSETTES {
            0 => moved.passed(),
            _ => moved,
        }
    }

    fn passed(self) -> Board {
        Board {
            mine: self.theirs,
            theirs: self.mine,
            mover: !self.mover,
            roll: None,
        }
    }
}

impl Rules for Ur {
    type Position = Board;
    type Action = Action;
    type Key = u64;

    const NAME: &'static str = "ur";
    const SCORING: Scoring = Scoring::Expected;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.pieces as i64].into_iter()
    }

    fn start(&self) -> Board {
        self.position(0)
    }

    fn to_move(&self, board: Board) -> Side {
        board.mover
    }

    fn chances(&self, board: Board) -> impl Iterator<Item = Chance<Action, Board>> {
        let is_due = board.roll.is_none() && board.theirs >> HOME < self.pieces;
        (0..if is_due { 5 } else { 0 }).map(move |roll| Chance {
            action: Action::Roll(roll),
            weight: [1, 4, 6, 4, 1][roll as usize],
            next: Board {
                roll: Some(roll),
                ..board
            },
        })
    }

    fn moves(&self, board: Board) -> impl Iterator<Item = Step<Action, Board>> {
        // No piece leaves home, so that square stands for a pass.
        let squares = match board.roll.map(|roll| self.movable(board, roll)) {
            Some(0) => 1 << HOME,
            squares => squares.unwrap_or(0),
        };
        places(squares).map(move |from| {
            let (action, next) = match (from, board.roll) {
                (..HOME, Some(roll)) => (Action::From(from), board.after(from, roll)),
                _ => (Action::Pass, board.passed()),
            };
            let score = 0;
            Step {
                action,
                score,
                next,
            }
        })
    }

    /// The side that has just moved has won.
    fn result(&self, board: Board) -> i64 {
        board.mover.orient(-1)
    }

    fn key(&self, board: Board) -> u64 {
        let roll = board.roll.map_or(0, |roll| roll + 1);
        KEY.pack([roll.into(), board.mine / 2, board.theirs / 2])
    }

    fn position(&self, key: u64) -> Board {
        let [roll, mine, theirs] = KEY.unpack(key);
        Board {
            mine: 2 * mine,
            theirs: 2 * theirs,
            mover: Side::Max,
            roll: (roll as u32).checked_sub(1),
        }
    }

    /// No piece comes back from home.
    fn tier(&self, board: Board) -> u64 {
        let (mine, theirs) = (board.mine >> HOME, board.theirs >> HOME);
        8 * (mine + theirs) + mine.max(theirs)
    }

    /// The table holds only the positions before a roll, which are a sixth of all.
    fn is_transient(&self, board: Board) -> bool {
        board.roll.is_some()
    }
}

/// The board, the mover and any roll: `X...20../......../....30..:O3`.
impl Notation<Board, Action> for Ur {
    fn parse(&self, text: &str) -> Result<Board, String> {
        let refusal = || format!("expected a board, as {}", self.print(self.start()));
        let marks = Vec::from_iter(text.replace(['/', ':'], "").chars());
        let mark = |cell: usize| marks.get(cell).copied().unwrap_or('.');
        let pieces = |side: Side| {
            let is_taken = |&square: &u32| mark(cell(side, square)) == MARKS[side as usize];
            let squares: Pieces = places(SQUARES).filter(is_taken).map(|it| 1 << it).sum();
            squares | u64::from(mark(cell(side, HOME)).to_digit(8).unwrap_or(0)) << HOME
        };
        let mover = [Side::Max, Side::Min][usize::from(mark(24) == 'O')];
        let (mine, theirs, roll) = (pieces(mover), pieces(!mover), mark(25).to_digit(5));
        let board = Board {
            mine,
            theirs,
            mover,
            roll,
        };
        let fits = entered(mine).max(entered(theirs)) <= self.pieces && mine >> HOME < self.pieces;
        let is_played_on = roll.is_some() && theirs >> HOME == self.pieces;
        let is_right = fits && !is_played_on && self.print(board) == text;
        is_right.then_some(board).ok_or_else(refusal)
    }

    fn print(&self, board: Board) -> String {
        let (cells, mover) = (self.cells(board), MARKS[board.mover as usize]);
        let roll = board.roll.map_or(String::new(), |roll| roll.to_string());
        format!("{}:{mover}{roll}", GRID.print(|at| cells[at as usize].1))
    }

    fn print_move(&self, action: Action) -> String {
        match action {
            Action::Roll(roll) => format!("r{roll}"),
            Action::From(square) => square.to_string(),
            Action::Pass => "pass".into(),
        }
    }

    fn diagram(&self, board: Board) -> Option<Diagram> {
        let cells = self.cells(board);
        Some(GRID.diagram(Look::Squares, |at| match cells[at as usize] {
            (None, '.') if ROSETTE_CELLS.contains(&at) => (None, "*".into()),
            (None, count @ '0'..='7') => (None, count.into()),
            (owner, _) => (owner, String::new()),
        }))
    }

    fn touches(&self, board: Board, action: Action) -> Vec<usize> {
        match action {
            Action::From(square) => vec![cell(board.mover, square)],
            _ => Vec::new(),
        }
    }
}

const PARAMETERS: [(&str, i64); 1] = [("pieces", 3)];

retrotab::export_rules!(PARAMETERS, Ur::new);

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules(PARAMETERS, Ur::new)
}
