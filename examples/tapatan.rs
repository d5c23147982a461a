//! Tapatan, a game with cycles. Each side places three pieces on a 3x3 board, and then slides one a
//! turn along a row, a column or a long diagonal. Three in a line win.
//!
//! ```sh
//! cargo run --release --example tapatan -- build -o tapatan.rtab
//! cargo run --release --example tapatan -- show tapatan.rtab X../.../...:o
//! ```

#![cfg_attr(target_family = "wasm", no_main)]

use retrotab::kit::{Fields, Grid, places};
use retrotab::rules::Rules;
use retrotab::{Diagram, Look, Notation, Side, Step};

const GRID: Grid = Grid::new(3, 3);
const KEY: Fields<2> = Fields::new([9, 9]);

/// A set of points has a bit for each, so an octal digit for each row.
const LINES: [u64; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
const NEIGHBOURS: [u64; 9] = [
    0o032, 0o025, 0o062, 0o121, 0o757, 0o424, 0o230, 0o520, 0o260,
];

/// The game, which has no parameters.
pub struct Tapatan;

/// The mover's pieces, and the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    mine: u64,
    theirs: u64,
    mover: Side,
}

/// The point that is left, unless the piece is new, and the point that is taken.
type Slide = (Option<u32>, u32);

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
        let (is_over, is_placing) = (LINES.contains(&theirs), mine.count_ones() < 3);
        let free = places(if is_over { 0 } else { 0o777 ^ mine ^ theirs });
        let origins = move |to: u32| {
            let slides = places(mine & NEIGHBOURS[to as usize]).filter(move |_| !is_placing);
            let origins = slides.map(Some).chain(is_placing.then_some(None));
            origins.map(move |from| (from, to))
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
        KEY.pack([board.mine, board.theirs])
    }

    fn position(&self, key: u32) -> Board {
        let ([mine, theirs], mover) = (KEY.unpack(key), Side::Max);
        Board {
            mine,
            theirs,
            mover,
        }
    }
}

impl Board {
    /// The first player's pieces, which are X, and the second's.
    fn sets(self) -> [u64; 2] {
        match self.mover {
            Side::Max => [self.mine, self.theirs],
            Side::Min => [self.theirs, self.mine],
        }
    }

    fn marks(self) -> impl Fn(u32) -> char {
        let [x, o] = self.sets();
        Grid::marks([(x, 'X'), (o, 'O')])
    }
}

/// A position is its rows and who moves: `X../.O./...:x`.
impl Notation<Board, Slide> for Tapatan {
    fn parse(&self, text: &str) -> Result<Board, String> {
        let text = text.to_ascii_uppercase();
        let ([mine, theirs], mover) = match text.trim().split_once(':') {
            Some((rows, "X")) => (GRID.parse(rows, ['X', 'O'])?, Side::Max),
            Some((rows, "O")) => (GRID.parse(rows, ['O', 'X'])?, Side::Min),
            _ => return Err("expected a board and who moves, as X../.O./...:x".into()),
        };
        let (placed, answered) = (mine.count_ones(), theirs.count_ones());
        if answered > 3 || !(placed..=placed + 1).contains(&answered) {
            return Err("the sides place three pieces each, in turn".into());
        }
        if LINES.contains(&mine) {
            return Err("the side to move has a line, which would have ended the game".into());
        }
        Ok(Board {
            mine,
            theirs,
            mover,
        })
    }

    fn print(&self, board: Board) -> String {
        GRID.print(board.marks()) + [":x", ":o"][board.mover as usize]
    }

    fn print_move(&self, (from, to): Slide) -> String {
        from.map_or(String::new(), |from| GRID.name(from) + "-") + &GRID.name(to)
    }

    fn draw(&self, board: Board) -> String {
        GRID.draw(board.marks())
    }

    fn diagram(&self, board: Board) -> Option<Diagram> {
        let joined = |from: usize| places(NEIGHBOURS[from]).map(move |to| [from, to as usize]);
        let lines = (0..9).flat_map(joined).filter(|[from, to]| from < to);
        Some(Diagram {
            lines: lines.collect(),
            ..GRID.diagram_of_sets(Look::Dots, board.sets())
        })
    }

    fn touches(&self, _: Board, (from, to): Slide) -> Vec<usize> {
        Vec::from_iter(from.into_iter().chain([to]).map(|point| point as usize))
    }
}

retrotab::export_rules!(Tapatan);

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules([], |[]| Ok(Tapatan))
}
