//! Listing the boards that a `tiny` table stores, for its proof.
//!
//! The reader answers every other board from the rules, with no byte of the file, and gives all
//! the images of a board the same answer. So one image of each stored board is proof enough. They
//! go rim by rim, as the file has them, which keeps the probes in the cache.

use std::ops::Range;

use fearless_simd::Level;
use retrotab::internal::boards::{self, Finding, Sides, by_turn, examine, halves, sides};
use retrotab::internal::{places, subsets};
use retrotab::tictactoe::{Rule, Table, TicTacToe};

use super::{Share, VerifyError, prove};
use crate::kernel::dispatch;

pub struct StoredBoards<'t> {
    table: &'t Table<'t>,
    rim: u32,
    /// Every set of the other cells.
    inner_sets: Vec<u32>,
}

impl<'t> StoredBoards<'t> {
    pub fn of(table: &'t Table<'t>) -> Result<Self, VerifyError> {
        let rim = boards::checked_rim(table)?;
        let inner_sets = subsets(table.game().all_cells() ^ rim).collect();
        Ok(StoredBoards {
            table,
            rim,
            inner_sets,
        })
    }

    /// The number of ways to mark the rim.
    pub fn markings(&self) -> u64 {
        3_u64.pow(self.rim.count_ones())
    }

    /// Proves the boards that have one of these markings, unless an image of it is less.
    pub fn prove(&self, markings: Range<u64>) -> Share {
        let (game, vectors, mut stored) = (self.table.game(), Level::new(), Vec::new());
        let is_least = |&marks: &Sides| game.symmetries().least(marks, 0) == marks;
        for marks in markings
            .clone()
            .map(|number| self.marking(number))
            .filter(is_least)
        {
            stored.clear();
            let [firsts, seconds] = halves(marks).map(|on_rim| self.dangers(on_rim));
            dispatch!(vectors, _ => {
                list(game, &firsts, &seconds, &mut stored);
                for &board in &stored {
                    prove(self.table, game.board_of(board))?;
                }
                Ok::<_, VerifyError>(())
            })?;
        }
        Ok(markings.end - markings.start)
    }

    /// A digit in base 3 for each cell.
    fn marking(&self, mut number: u64) -> Sides {
        places(self.rim.into()).fold(0, |marks, cell| {
            let digit = number % 3;
            number /= 3;
            marks | [0, sides(1, 0), sides(0, 1)][digit as usize] << cell
        })
    }

    /// Each way to add inner marks to a side's without ending the game, fewest marks first, with
    /// the cells that must then be taken if the board is to be quiet.
    fn dangers(&self, on_rim: u32) -> Vec<(u32, u32)> {
        let game = self.table.game();
        let goes_on =
            |&marks: &u32| !game.rule().ends_at_first_line() || game.counted_lines(marks) == 0;
        let danger = |marks| match game.rule() {
            Rule::Classic => (marks, game.completing_cells(marks)),
            _ => (marks, 0),
        };
        let sets = self.inner_sets.iter().map(|inner| on_rim | inner);
        let mut sets: Vec<_> = sets
            .take_while(|_| goes_on(&on_rim))
            .filter(goes_on)
            .map(danger)
            .collect();
        sets.sort_by_key(|(marks, _)| marks.count_ones());
        sets
    }
}

#[inline(always)]
fn list(game: &TicTacToe, firsts: &[(u32, u32)], seconds: &[(u32, u32)], stored: &mut Vec<Sides>) {
    for &(first, must_be_second) in firsts {
        let with_fewer =
            |than: u32| seconds.partition_point(|(marks, _)| marks.count_ones() + 1 < than);
        let balanced = with_fewer(first.count_ones())..with_fewer(first.count_ones() + 2);
        for &(second, must_be_first) in &seconds[balanced] {
            if first & second | must_be_second & !second | must_be_first & !first == 0 {
                let board = sides(first, second);
                if let Finding::Stored(_) = examine(game, by_turn(board)) {
                    stored.push(board);
                }
            }
        }
    }
}
