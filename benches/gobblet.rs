//! Gobblet Gobblers, a benchmark with many moves in each position.
//!
//! Each side has two pieces of each of three sizes. A move puts a new piece on the 3x3 board, or
//! shifts one that is on top, onto an empty square or over a smaller piece. A line of three wins, but
//! a mover who leaves a line of the other side's loses.

use retrotab::kit::{Grid, places};
use retrotab::rules::Rules;
use retrotab::{Notation, Side, Step};

const GRID: Grid = Grid::new(3, 3);
const LINES: [u64; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
/// Repeats a set of squares for each size and side.
const EACH: u64 = 0o001_001_001_001_001_001;

struct Gobblet;

/// Nine bits for the squares of each size, the smallest first: the mover's, and then the other's.
type Board = (u64, Side);
/// The size, the square that is left unless the piece is new, and the square that is taken.
type Move = (u32, Option<u32>, u32);

/// The squares that have a piece of this size or a larger one.
fn blocked(pieces: u64, size: u32) -> u64 {
    let both = ((pieces | pieces >> 27) & 0o777_777_777) >> (9 * size);
    (both | both >> 9 | both >> 18) & 0o777
}

/// The pieces of one size that are on top. `first` is 0 for the mover's, and 27 for the other's.
fn on_top(pieces: u64, first: u32, size: u32) -> u64 {
    pieces >> (first + 9 * size) & 0o777 & !blocked(pieces, size + 1)
}

fn has_line(pieces: u64, first: u32) -> bool {
    let seen = (0..3).fold(0, |seen, size| seen | on_top(pieces, first, size));
    LINES.iter().any(|&line| line & !seen == 0)
}

/// Exchanges some squares with those so many places on, in every set at once.
fn swap(pieces: u64, squares: u64, distance: u32) -> u64 {
    let differ = (pieces ^ pieces >> distance) & (squares * EACH);
    pieces ^ differ ^ differ << distance
}

impl Rules for Gobblet {
    type Position = Board;
    type Action = Move;
    type Key = u64;

    const NAME: &'static str = "gobblet";

    fn start(&self) -> Board {
        (0, Side::Max)
    }

    fn to_move(&self, (_, mover): Board) -> Side {
        mover
    }

    fn moves(&self, (pieces, mover): Board) -> impl Iterator<Item = Step<Move, Board>> {
        let is_over = has_line(pieces, 0) || has_line(pieces, 27);
        (0..if is_over { 0 } else { 3 }).flat_map(move |size| {
            // The tenth place stands for the hand.
            let in_hand = u64::from((pieces >> (9 * size) & 0o777).count_ones() < 2);
            places(on_top(pieces, 0, size) | in_hand << 9).flat_map(move |from| {
                places(0o777 ^ blocked(pieces, size)).map(move |to| {
                    let moved = pieces ^ ((1 << from & 0o777) | 1 << to) << (9 * size);
                    Step {
                        action: (size, (from < 9).then_some(from), to),
                        score: 0,
                        next: (moved >> 27 | (moved & 0o777_777_777) << 27, !mover),
                    }
                })
            })
        })
    }

    fn result(&self, (pieces, mover): Board) -> i64 {
        mover.orient(if has_line(pieces, 0) { 1 } else { -1 })
    }

    fn key(&self, (pieces, _): Board) -> u64 {
        let least_of_four = |pieces: u64| {
            let mirrored = swap(pieces, 0o111, 2);
            let flipped = swap(pieces, 0o007, 6).min(swap(mirrored, 0o007, 6));
            pieces.min(mirrored).min(flipped)
        };
        let transposed = swap(swap(pieces, 0o042, 2), 0o004, 4);
        least_of_four(pieces).min(least_of_four(transposed))
    }

    fn position(&self, key: u64) -> Board {
        (key, Side::Max)
    }

    fn tier(&self, (pieces, _): Board) -> u64 {
        pieces.count_ones().into()
    }
}

impl Notation<Board, Move> for Gobblet {
    fn print(&self, (pieces, mover): Board) -> String {
        format!("{pieces:018o}:{}", mover as u8 + 1)
    }

    fn print_move(&self, (size, from, to): Move) -> String {
        let new = || ["s", "m", "l"][size as usize].into();
        from.map_or_else(new, |from| GRID.name(from)) + "-" + &GRID.name(to)
    }
}

fn main() -> std::process::ExitCode {
    retrotab_build::command::run_rules([], |[]| Ok(Gobblet))
}
