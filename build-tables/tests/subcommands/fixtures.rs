//! Tables to run the command on.

use std::path::PathBuf;

use retrotab::{Encoding, Game, Index, Side, Step};
use retrotab_build::{Builder, Solvable};
use tempfile::{NamedTempFile, TempPath};

use crate::common::oracle::Grid;
use crate::common::shipped;

pub fn difference() -> PathBuf {
    shipped("tictactoe.rtab")
}

pub fn classic() -> PathBuf {
    shipped("tictactoe-classic.rtab")
}

/// The table of [`sample_grid`].
pub fn sample() -> PathBuf {
    shipped("staircase-sample.rtab")
}

pub fn sample_grid() -> Grid {
    Grid {
        rows: 2,
        columns: 3,
        first: vec![2, 7, 3, 9, 1, 2],
        second: vec![3, 7, 2, 2, 3, 1],
    }
}

pub fn file_of(bytes: &[u8]) -> TempPath {
    let path = NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn table_of(game: &impl Solvable, encoding: Encoding) -> TempPath {
    file_of(&Builder::new().encoding(encoding).to_vec(game).unwrap())
}

pub fn profile_text(lengths: &[usize]) -> String {
    let lengths: Vec<String> = lengths.iter().map(usize::to_string).collect();
    lengths.join(",")
}

pub fn board_text(cells: &[u8], columns: usize, mover: u8) -> String {
    let rows: Vec<_> = cells.chunks(columns).map(String::from_utf8_lossy).collect();
    format!("{}:{}", rows.join("/"), mover.to_ascii_lowercase() as char)
}

/// A game that the command does not know: the players count in turn up to a number.
pub struct Counting(pub u64);

impl Solvable for Counting {}

impl Game for Counting {
    type Position = u64;
    type Action = ();
    type Value = i64;

    const NAME: &'static str = "counting";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.0 as i64].into_iter()
    }

    fn to_move(&self, count: u64) -> Side {
        [Side::Max, Side::Min][count as usize % 2]
    }

    fn moves(&self, count: u64) -> impl Iterator<Item = Step<(), u64>> {
        let step = Step {
            action: (),
            score: 1,
            next: count + 1,
        };
        (count < self.0).then_some(step).into_iter()
    }

    fn final_score(&self, _: u64) -> i64 {
        0
    }

    fn value(&self, _: u64, score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        self.0 + 1
    }

    fn block_len(&self, _: u64) -> u64 {
        1
    }

    fn index(&self, block: u64) -> Index {
        Index { block, slot: 0 }
    }

    fn position(&self, index: Index) -> u64 {
        index.block
    }
}
