//! Kalah, which is played for points and has moves that keep the turn.
//!
//! The last seed captures only if it lands in an empty pit of the mover's, opposite some seeds. The
//! game ends when either side's pits are empty, and each then has the seeds on their own side.
//!
//! ```sh
//! cargo run --release --example kalah -- build --pits 4 --seeds 3 -o kalah.rtab
//! cargo run --release --example kalah -- show kalah.rtab
//! ```

#![cfg_attr(target_family = "wasm", no_main)]

use retrotab::kit::Grid;
use retrotab::rules::{Rules, Scoring};
use retrotab::{Diagram, Look, Notation, Side, Step};

/// Each side has so many pits, which start with so many seeds each.
pub struct Kalah {
    pits: usize,
    seeds: u8,
}

/// The stores are no part of it: a value is what is still to be scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The mover's pits and then the other side's, in the order of sowing.
    rows: [[u8; 8]; 2],
    mover: Side,
}

impl Kalah {
    /// Refuses a board whose keys would not fit.
    pub fn new([pits, seeds]: [i64; 2]) -> Result<Self, String> {
        if !(1..=8).contains(&pits) || !(1..32).contains(&seeds) || pits * (seeds + 1) > 32 {
            return Err("expected 1 to 8 pits, and pits x (seeds + 1) of at most 32".into());
        }
        Ok(Kalah {
            pits: pits as usize,
            seeds: seeds as u8,
        })
    }

    fn sow(&self, board: Board, action: usize) -> Step<usize, Board> {
        let (
            Board {
                rows: [mut mine, mut theirs],
                mover,
            },
            pits,
        ) = (board, self.pits);
        // Going round, the mover's store comes after the mover's pits.
        let (mut at, mut stored) = (action, 0);
        for _ in 0..std::mem::take(&mut mine[action]) {
            at = if at == 2 * pits { 0 } else { at + 1 };
            match at.checked_sub(pits) {
                None => mine[at] += 1,
                Some(0) => stored += 1,
                Some(past) => theirs[past - 1] += 1,
            }
        }
        if at < pits && mine[at] == 1 && theirs[pits - 1 - at] > 0 {
            stored += std::mem::take(&mut mine[at]) + std::mem::take(&mut theirs[pits - 1 - at]);
        }
        let next = match at == pits {
            true => Board {
                rows: [mine, theirs],
                mover,
            },
            false => Board {
                rows: [theirs, mine],
                mover: !mover,
            },
        };
        Step {
            action,
            score: mover.orient(stored.into()),
            next,
        }
    }
}

fn seeds_in(row: [u8; 8]) -> u8 {
    row.iter().sum()
}

impl Rules for Kalah {
    type Position = Board;
    /// One of the mover's pits.
    type Action = usize;
    type Key = u64;

    const NAME: &'static str = "kalah";
    const SCORING: Scoring = Scoring::Sum;

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.pits as i64, self.seeds.into()].into_iter()
    }

    fn start(&self) -> Board {
        let row = std::array::from_fn(|pit| if pit < self.pits { self.seeds } else { 0 });
        Board {
            rows: [row; 2],
            mover: Side::Max,
        }
    }

    fn to_move(&self, board: Board) -> Side {
        board.mover
    }

    fn moves(&self, board: Board) -> impl Iterator<Item = Step<usize, Board>> {
        let [mine, theirs] = board.rows;
        let sown = (0..self.pits).filter(move |&pit| mine[pit] > 0 && theirs != [0; 8]);
        sown.map(move |pit| self.sow(board, pit))
    }

    fn result(&self, board: Board) -> i64 {
        let [mine, theirs] = board.rows.map(seeds_in).map(i64::from);
        board.mover.orient(mine - theirs)
    }

    /// For each pit, a one and then a zero for each seed.
    fn key(&self, board: Board) -> u64 {
        let pits = board.rows.iter().flat_map(|row| &row[..self.pits]);
        pits.fold(0, |key, &seeds| (key << 1 | 1) << seeds)
    }

    fn position(&self, mut key: u64) -> Board {
        let mut rows = [[0; 8]; 2];
        for seeds in rows.iter_mut().flat_map(|row| &mut row[..self.pits]).rev() {
            *seeds = key.trailing_zeros() as u8;
            key >>= *seeds + 1;
        }
        Board {
            rows,
            mover: Side::Max,
        }
    }

    /// Seeds never come back from a store.
    fn tier(&self, board: Board) -> u64 {
        (64 - seeds_in(board.rows[0]) - seeds_in(board.rows[1])).into()
    }
}

impl Board {
    fn row_of(self, side: Side) -> [u8; 8] {
        self.rows[usize::from(side != self.mover)]
    }
}

/// A position is the first player's pits, the second's, and who moves: `3,3,3,3/3,3,3,3:1`. In a
/// plain list of all the pits, the first player moves.
impl Notation<Board, usize> for Kalah {
    fn parse(&self, text: &str) -> Result<Board, String> {
        let expected = || format!("expected pits, as {}", self.print(self.start()));
        let (text, mover) = match text.trim().split_once(':').unwrap_or((text, "1")) {
            (text, "1") => (text, Side::Max),
            (text, "2") => (text, Side::Min),
            _ => return Err(expected()),
        };
        let numbers = |text: &str| -> Option<Vec<u8>> {
            let words = text.split([',', ' ']).filter(|word| !word.is_empty());
            words.map(|word| word.parse().ok()).collect()
        };
        let rows: Option<Vec<_>> = text.split('/').map(numbers).collect();
        let pits = match rows.as_deref() {
            Some([all]) if all.len() == 2 * self.pits => all.clone(),
            Some([first, second]) if [first.len(), second.len()] == [self.pits; 2] => {
                [&first[..], second].concat()
            }
            _ => return Err(expected()),
        };
        let most = 2 * self.pits * usize::from(self.seeds);
        if pits.iter().map(|&seeds| usize::from(seeds)).sum::<usize>() > most {
            return Err(format!("the game has only {most} seeds"));
        }
        let mut rows = [[0; 8]; 2];
        for (row, pits) in rows.iter_mut().zip(pits.chunks(self.pits)) {
            row[..self.pits].copy_from_slice(pits);
        }
        rows.rotate_left(mover as usize);
        Ok(Board { rows, mover })
    }

    fn print(&self, board: Board) -> String {
        let row = |side| board.row_of(side).map(|it| it.to_string())[..self.pits].join(",");
        let mover = board.mover as u8 + 1;
        format!("{}/{}:{mover}", row(Side::Max), row(Side::Min))
    }

    fn print_move(&self, pit: usize) -> String {
        (pit + 1).to_string()
    }

    /// Sowing goes against the clock, with the first player's pits at the bottom.
    fn diagram(&self, board: Board) -> Option<Diagram> {
        let seeds = |cell: usize| match cell.checked_sub(self.pits) {
            Some(pit) => board.row_of(Side::Max)[pit],
            None => board.row_of(Side::Min)[self.pits - 1 - cell],
        };
        let grid = Grid::new(self.pits as u32, 2);
        Some(grid.diagram(Look::Holes, |cell| (None, seeds(cell as usize).to_string())))
    }

    fn touches(&self, board: Board, pit: usize) -> Vec<usize> {
        match board.mover {
            Side::Max => vec![self.pits + pit],
            Side::Min => vec![self.pits - 1 - pit],
        }
    }
}

const PARAMETERS: [(&str, i64); 2] = [("pits", 4), ("seeds", 3)];

retrotab::export_rules!(PARAMETERS, Kalah::new);

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules(PARAMETERS, Kalah::new)
}
