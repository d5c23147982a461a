//! The proof of a `tiny` table of boards.
//!
//! The reader answers a board that is not stored from the rules alone, and gives all the images of
//! a board the same answer. So it is enough to prove one image of each stored board. The proof
//! takes the boards rim by rim, in the file's order, which keeps its probes in the cache.

use std::ops::Range;

use fearless_simd::Level;
use retrotab::internal::boards::{
    Finding, Quad, Reader, Sides, after, by_turn, examine, halves, sides,
};
use retrotab::internal::{places, subsets};
use retrotab::tictactoe::{Rule, Table, TicTacToe};
use rustc_hash::FxHashMap;

use super::{Share, VerifyError};
use crate::simd::bitboards::Vector;
use crate::simd::dispatch;

pub struct StoredBoards<'t> {
    game: &'t TicTacToe,
    reader: Reader<'t>,
    /// Every set of the cells within the rim. The bits of a set's number say which it has.
    inner_sets: Vec<u32>,
}

/// One side's marks, and the cells that the other side must have for the board to be quiet.
#[derive(Clone, Copy)]
struct Half {
    marks: u32,
    dangers: u32,
}

impl<'t> StoredBoards<'t> {
    pub fn of(table: &'t Table<'t>) -> Result<Self, VerifyError> {
        let (game, reader) = (table.game(), Reader::with_sound_rim(table)?);
        let inner_sets = subsets(game.all_cells() ^ reader.rim).collect();
        Ok(StoredBoards {
            game,
            reader,
            inner_sets,
        })
    }

    /// The number of ways to mark the rim.
    pub fn markings(&self) -> u64 {
        3_u64.pow(self.reader.rim.count_ones())
    }

    /// Proves the boards that have one of these markings, unless an image of it is less.
    pub fn prove(&self, numbers: Range<u64>) -> Share {
        let (vectors, mut proved) = (Level::new(), FxHashMap::default());
        let is_least = |&marks: &Sides| self.game.symmetries().least(marks, 0) == marks;
        let markings = numbers.clone().map(|number| self.marking(number));
        for marks in markings.filter(is_least) {
            let boards = self.calm_boards(marks);
            proved.clear();
            dispatch!(vectors, simd => self.prove_stored(Vector::new(simd), &boards, &mut proved))?;
        }
        Ok(numbers.end - numbers.start)
    }

    /// Checks that each stored board is worth the best of its moves, fullest first.
    #[inline(always)]
    fn prove_stored(
        &self,
        four: impl Quad,
        boards: &[Sides],
        proved: &mut FxHashMap<Sides, i64>,
    ) -> Result<(), VerifyError> {
        for &marks in boards.iter().rev() {
            let (board, [first, second]) = (by_turn(marks), halves(marks));
            let Finding::Stored(stored) = examine(four, self.game, board) else {
                continue;
            };
            let (found, mut expected) = (self.reader.stored_score(board, stored)?, i64::MIN);
            for cell in places((self.game.all_cells() ^ first ^ second).into()) {
                let next = after(board, 1 << cell);
                let is_inner = self.reader.rim >> cell & 1 == 0;
                let reply = match is_inner.then(|| proved.get(&next)).flatten() {
                    Some(&score) => score,
                    None => self.reader.movers_score(four, next)?,
                };
                expected = expected.max(-reply);
            }
            if found != expected {
                let board = self.game.board_of(marks);
                let mover = board.to_move().side();
                let worth = |score| retrotab::Game::value(self.game, board, mover.orient(score));
                return Err(VerifyError::WrongValue {
                    position: board.to_string(),
                    mover,
                    expected: worth(expected),
                    found: worth(found),
                });
            }
            proved.insert(board, found);
        }
        Ok(())
    }

    /// A digit in base 3 for each cell.
    fn marking(&self, mut number: u64) -> Sides {
        places(self.reader.rim.into()).fold(0, |marks, cell| {
            let digit = number % 3;
            number /= 3;
            marks | [0, sides(1, 0), sides(0, 1)][digit as usize] << cell
        })
    }

    /// The balanced boards with this rim on which no line decides the game now or in one move, each
    /// after those that lead to it. All the stored ones are among them.
    fn calm_boards(&self, rim: Sides) -> Vec<Sides> {
        let ([first, second], mut boards) = (halves(rim), Vec::new());
        // More marks cannot undo what is wrong with the rim alone.
        if self
            .half(first, second)
            .and(self.half(second, first))
            .is_none()
        {
            return boards;
        }
        let all_halves = |own: u32, other| {
            Vec::from_iter(
                self.inner_sets
                    .iter()
                    .map(|inner| self.half(own | inner, other)),
            )
        };
        let (firsts, seconds) = (all_halves(first, second), all_halves(second, first));
        let counts = Vec::from_iter(self.inner_sets.iter().map(|it| (second | it).count_ones()));
        for (number, first) in (0..).zip(firsts) {
            let Some(first) = first else { continue };
            let count = first.marks.count_ones();
            for other in subsets((seconds.len() as u32 - 1) ^ number) {
                if count.wrapping_sub(counts[other as usize]) <= 1
                    && let Some(second) = seconds[other as usize]
                    && first.dangers & !second.marks | second.dangers & !first.marks == 0
                {
                    boards.push(sides(first.marks, second.marks));
                }
            }
        }
        boards
    }

    /// `None` if the marks end the game, or threaten to on a cell of the rim that is open.
    fn half(&self, marks: u32, others_rim: u32) -> Option<Half> {
        let (game, rule) = (self.game, self.game.rule());
        if rule.ends_at_first_line() && game.counted_lines(marks) > 0 {
            return None;
        }
        let dangers = match rule {
            Rule::Classic => game.completing_cells(marks),
            _ => 0,
        };
        (dangers & self.reader.rim & !others_rim == 0).then_some(Half { marks, dangers })
    }
}
