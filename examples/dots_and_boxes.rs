//! Tabulates a game of one's own: dots and boxes. docs/own-game.md walks through it.
//!
//! Players take turns to draw an edge between two dots. Whoever closes a box scores it and moves
//! again. The result is the first player's boxes minus the second's.
//!
//! ```text
//! cargo run --release --example dots_and_boxes
//! ```

use std::ops::ControlFlow;

use retrotab::{Game, Index, Side, Step, Table, TableFile};
use retrotab_build::search::{Method, Search, Searchable};
use retrotab_build::{Builder, Solvable, verify_deep};

/// Who owns a closed box makes no difference to the rest of the game, so a position leaves it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// A bit for each edge.
    pub drawn: u32,
    pub to_move: Side,
}

pub(crate) const START: Position = Position {
    drawn: 0,
    to_move: Side::Max,
};

pub(crate) struct DotsAndBoxes {
    rows: u32,
    columns: u32,
    edges: u32,
    /// The four edges of each box.
    boxes: Vec<u32>,
    /// Pascal's triangle: `choose[n][k]` sets of `k` edges lie among the first `n`.
    choose: [[u64; 33]; 33],
}

impl DotsAndBoxes {
    /// A grid of so many boxes. Horizontal edges are numbered first, row by row, then vertical ones.
    pub fn new(rows: u32, columns: u32) -> Self {
        let horizontal = (rows + 1) * columns;
        let edges = horizontal + rows * (columns + 1);
        assert!(edges <= u32::BITS, "a position holds 32 edges");
        let sides = |top: u32| {
            let left = horizontal + top + top / columns;
            1 << top | 1 << (top + columns) | 1 << left | 1 << (left + 1)
        };
        let mut choose = [[0; 33]; 33];
        for n in 0..=32 {
            choose[n][0] = 1;
            for k in 1..=n {
                choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
            }
        }
        DotsAndBoxes {
            rows,
            columns,
            edges,
            boxes: (0..rows * columns).map(sides).collect(),
            choose,
        }
    }

    fn closed(&self, drawn: u32) -> i64 {
        let is_closed = |&&sides: &&u32| drawn & sides == sides;
        self.boxes.iter().filter(is_closed).count() as i64
    }
}

impl Game for DotsAndBoxes {
    type Position = Position;
    type Action = u32;
    type Value = i64;

    const NAME: &'static str = "dots-and-boxes";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.rows.into(), self.columns.into()].into_iter()
    }

    fn to_move(&self, position: Position) -> Side {
        position.to_move
    }

    fn moves(&self, position: Position) -> impl Iterator<Item = Step<u32, Position>> {
        let (mover, closed) = (position.to_move, self.closed(position.drawn));
        let open = (0..self.edges).filter(move |edge| position.drawn >> edge & 1 == 0);
        open.map(move |edge| {
            let drawn = position.drawn | 1 << edge;
            let won = self.closed(drawn) - closed;
            let to_move = if won > 0 { mover } else { !mover };
            Step {
                action: edge,
                score: mover.orient(won),
                next: Position { drawn, to_move },
            }
        })
    }

    fn final_score(&self, _: Position) -> i64 {
        0
    }

    fn value(&self, _: Position, score: i64) -> i64 {
        score
    }

    /// The level is the number of edges drawn.
    fn levels(&self) -> u64 {
        u64::from(self.edges) + 1
    }

    fn block_len(&self, level: u64) -> u64 {
        self.choose[self.edges as usize][level as usize]
    }

    /// The rank of the edges among sets as large. The game is the same for both players, so the
    /// side to move needs no place in the index.
    fn index(&self, position: Position) -> Index {
        let drawn = (0..32).filter(|edge| position.drawn >> edge & 1 == 1);
        let smaller_sets = drawn.zip(1..).map(|(edge, nth)| self.choose[edge][nth]);
        Index {
            block: position.drawn.count_ones().into(),
            slot: smaller_sets.sum(),
        }
    }

    fn position(&self, index: Index) -> Position {
        let (mut drawn, mut left, mut rank) = (0, index.block as usize, index.slot);
        for edge in (0..self.edges as usize).rev() {
            if left > 0 && self.choose[edge][left] <= rank {
                rank -= self.choose[edge][left];
                drawn |= 1 << edge;
                left -= 1;
            }
        }
        Position { drawn, ..START }
    }
}

impl Solvable for DotsAndBoxes {}
impl Searchable for DotsAndBoxes {}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (game, path) = (DotsAndBoxes::new(2, 3), "dots-and-boxes.rtab");
    let report = Builder::new().to_file(&game, path)?;
    println!(
        "{path}: {} positions, {} bytes",
        report.positions, report.bytes
    );

    let table = Table::new(TableFile::read(path)?, game)?;
    verify_deep(&table, |_| ControlFlow::Continue(()))?;
    println!("proved: the result is {:+}", table.value(START)?);
    let searched = Search::new(table.game(), Method::AlphaBeta).value(START)?;
    println!("searched: the result is {searched:+}");

    let mut mover = START.to_move;
    for step in table.best_line(START) {
        let step = step?;
        println!("{mover:?} draws edge {}: {:+}", step.action, step.score);
        mover = step.next.to_move;
    }
    Ok(())
}
