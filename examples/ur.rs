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

use std::process::ExitCode;

use retrotab::rules::{Chance, Rules, Scoring};
use retrotab::{Notation, Side, Step};
use retrotab_build::command;

/// Each side has so many pieces.
pub struct Ur {
    pieces: u32,
}

/// One side's pieces: a bit for each of the squares 1 to 14, and above them the count that is home.
/// So a piece that moves to square 15 adds one to that count.
type Pieces = u32;

const HOME: u32 = 15;
const SQUARES: Pieces = (1 << HOME) - 2;
const SHARED: Pieces = 0xFF << 5;
const ROSETTES: Pieces = 1 << 4 | 1 << 8 | 1 << 14;
const SAFE: Pieces = 1 << 8;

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
        match pieces {
            1..=7 => Ok(Ur {
                pieces: pieces as u32,
            }),
            _ => Err("expected 1 to 7 pieces".into()),
        }
    }

    fn waiting(&self, pieces: Pieces) -> u32 {
        self.pieces - (pieces >> HOME) - (pieces & SQUARES).count_ones()
    }

    /// The squares that a piece can leave with this roll.
    fn movable(&self, Board { mine, theirs, .. }: Board, roll: u32) -> Pieces {
        let free = SQUARES & !mine & !(theirs & SAFE) | 1 << HOME;
        (mine & SQUARES | u32::from(self.waiting(mine) > 0)) & free >> roll
    }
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
        if to & ROSETTES != 0 {
            moved
        } else {
            moved.passed()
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
        [self.pieces.into()].into_iter()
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
        let roll = board.roll.unwrap_or(0);
        let mut squares = if roll > 0 {
            self.movable(board, roll)
        } else {
            0
        };
        let count = squares.count_ones().max(board.roll.is_some().into());
        (0..count).map(move |_| {
            let (action, next) = match squares.trailing_zeros() {
                from @ ..HOME => (Action::From(from), board.after(from, roll)),
                _ => (Action::Pass, board.passed()),
            };
            squares &= squares.wrapping_sub(1);
            Step {
                action,
                score: 0,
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
        u64::from(roll) << 34 | u64::from(board.mine / 2) << 17 | u64::from(board.theirs / 2)
    }

    fn position(&self, key: u64) -> Board {
        let pieces = |bits: u64| 2 * (bits % (1 << 17)) as Pieces;
        Board {
            mine: pieces(key >> 17),
            theirs: pieces(key),
            mover: Side::Max,
            roll: ((key >> 34) as u32).checked_sub(1),
        }
    }

    /// No piece comes back from home.
    fn tier(&self, board: Board) -> u64 {
        let (mine, theirs) = (board.mine >> HOME, board.theirs >> HOME);
        (8 * (mine + theirs) + mine.max(theirs)).into()
    }

    /// The table holds only the positions before a roll, which are a sixth of all.
    fn is_transient(&self, board: Board) -> bool {
        board.roll.is_some()
    }
}

/// Each side is its waiting pieces, its path and its pieces at home. Then come the mover and any
/// roll: `1[...x..........]0/2[..............]0:2r3`.
impl Notation<Board, Action> for Ur {
    fn print(&self, board: Board) -> String {
        let side = |side| {
            let pieces = if side == board.mover {
                board.mine
            } else {
                board.theirs
            };
            let mark = |square: u32| if pieces >> square & 1 == 1 { 'x' } else { '.' };
            let path = String::from_iter((1..HOME).map(mark));
            format!("{}[{path}]{}", self.waiting(pieces), pieces >> HOME)
        };
        let roll = board.roll.map_or(String::new(), |roll| format!("r{roll}"));
        format!(
            "{}/{}:{}{roll}",
            side(Side::Max),
            side(Side::Min),
            board.mover as u8 + 1
        )
    }

    fn print_move(&self, action: Action) -> String {
        match action {
            Action::Roll(roll) => format!("r{roll}"),
            Action::From(square) => square.to_string(),
            Action::Pass => "pass".into(),
        }
    }
}

fn main() -> ExitCode {
    command::run_rules([("pieces", 3)], Ur::new)
}
