//! Tapatan, a game with cycles. Each side places three pieces on a 3x3 board, and then slides one a
//! turn along a row, a column or a long diagonal. Three in a line win.
//!
//! ```sh
//! cargo run --release --example tapatan -- build -o tapatan.rtab
//! cargo run --release --example tapatan -- show tapatan.rtab X../.../...:o
//! ```

use std::process::ExitCode;

use retrotab::rules::Rules;
use retrotab::{Side, Step};
use retrotab_build::command::{self, Notation};

/// A set of points has a bit for each, so an octal digit for each row.
const LINES: [u32; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const NEIGHBOURS: [u32; 9] = [
    0o032, 0o025, 0o062, 0o121, 0o757, 0o424, 0o230, 0o520, 0o260,
];

/// The game, which has no parameters.
pub struct Tapatan;

/// The mover's pieces, and the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    mine: u32,
    theirs: u32,
    mover: Side,
}

/// The point that is left, unless the piece is new, and the point that is taken.
type Slide = (Option<usize>, usize);

impl Rules for Tapatan {
    type Position = Board;
    type Action = Slide;
    type Key = u32;

    const NAME: &'static str = "tapatan";

    fn start(&self) -> Board {
        self.position(0)
    }

    fn to_move(&self, board: Board) -> Side {
        board.mover
    }

    fn moves(&self, board: Board) -> impl Iterator<Item = Step<Slide, Board>> {
        let Board {
            mine,
            theirs,
            mover,
        } = board;
        let is_over = LINES.contains(&theirs);
        let free = (0..9).filter(move |to| !is_over && (mine | theirs) >> to & 1 == 0);
        let origins = move |to: usize| {
            let slides = (0..9).filter(move |from| (mine & NEIGHBOURS[to]) >> from & 1 == 1);
            let is_placing = mine.count_ones() < 3;
            let origins = slides.map(Some).chain([None]);
            origins
                .filter(move |from| from.is_none() == is_placing)
                .map(move |from| (from, to))
        };
        free.flat_map(origins).map(move |action @ (from, to)| {
            let moved = mine ^ from.map_or(0, |from| 1 << from) ^ 1 << to;
            let next = Board {
                mine: theirs,
                theirs: moved,
                mover: !mover,
            };
            Step {
                action,
                score: 0,
                next,
            }
        })
    }

    /// The mover faces a line, or is blocked.
    fn result(&self, board: Board) -> i64 {
        board.mover.orient(-1)
    }

    fn key(&self, board: Board) -> u32 {
        board.mine << 9 | board.theirs
    }

    fn position(&self, key: u32) -> Board {
        Board {
            mine: key >> 9,
            theirs: key & 0o777,
            mover: Side::Max,
        }
    }
}

impl Notation<Board, Slide> for Tapatan {
    fn parse(&self, text: &str) -> Result<Board, String> {
        let text = text.replace('/', "").to_uppercase();
        let points = |mark| {
            (0..9)
                .map(|at| u32::from(text.as_bytes()[at] == mark) << at)
                .sum()
        };
        let (mover, marks) = match text.split_once(':') {
            Some((board, _)) if board.len() != 9 || board.contains(|it| !"XO.".contains(it)) => {
                None
            }
            Some((_, "X")) => Some((Side::Max, *b"XO")),
            Some((_, "O")) => Some((Side::Min, *b"OX")),
            _ => None,
        }
        .ok_or("expected a board, as X../.O./...:x, or the moves from the start, as a1 b2")?;
        let [mine, theirs] = marks.map(points);
        Ok(Board {
            mine,
            theirs,
            mover,
        })
    }

    fn print(&self, board: Board) -> String {
        let marks = [[".", "X", "O", ":x"], [".", "O", "X", ":o"]][board.mover as usize];
        let point =
            |at: u32| marks[((board.mine >> at & 1) + 2 * (board.theirs >> at & 1)) as usize];
        let rows = [0, 3, 6].map(|first| String::from_iter((first..first + 3).map(point)));
        rows.join("/") + marks[3]
    }

    fn print_move(&self, (from, to): Slide) -> String {
        let name = |at: usize| format!("{}{}", ["a", "b", "c"][at % 3], at / 3 + 1);
        from.map_or(String::new(), |from| name(from) + "-") + &name(to)
    }

    fn draw(&self, board: Board) -> String {
        let text = self.print(board);
        format!(
            "  abc\n1 {}\n2 {}\n3 {}",
            &text[..3],
            &text[4..7],
            &text[8..11]
        )
    }
}

fn main() -> ExitCode {
    command::run_rules([], |[]| Ok(Tapatan))
}
