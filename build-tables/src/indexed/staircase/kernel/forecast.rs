//! Estimates the size of a staircase's solution from its shape and its scores.

use retrotab::internal::staircase::Split;
use retrotab::staircase::Staircase;
use retrotab::{Cell, Game, GridGame};

use super::SIDES;
use crate::cost::Forecast;

/// For each cell, the larger magnitude of its two scores.
fn stakes(game: &Staircase<'_>) -> impl Iterator<Item = u64> {
    let cells = (0..game.rows())
        .flat_map(|row| (0..game.columns()).map(move |column| Cell { row, column }));
    let stake = |cell| {
        SIDES
            .iter()
            .filter_map(|&side| game.score(side, cell))
            .map(i64::unsigned_abs)
            .max()
    };
    cells.filter_map(stake)
}

/// The bytes of the narrowest lane that is sure to hold every value, shifted up by `spare_bits`.
/// Each cell is scored at most once. Too few grids would fit in one byte to earn it a kernel.
pub fn lane_bytes(game: &Staircase<'_>, spare_bits: u32) -> u64 {
    let bound = stakes(game).sum::<u64>() << spare_bits;
    [2, 4]
        .into_iter()
        .find(|bytes| bound < 1 << (8 * bytes - 1))
        .unwrap_or(8)
}

pub fn forecast(game: &Staircase<'_>) -> Forecast {
    // On random scores, the values of a block span about eight times a cell's mean stake.
    let likely_spread = 8 * stakes(game).sum::<u64>() / (game.rows() * game.columns()) as u64;
    Forecast {
        slots: game.positions(),
        widest_level: widest_level(game),
        bytes_per_slot: 2 * lane_bytes(game, 0),
        scratch: match game.layout().split {
            Split::Bits(_) => 0,
            Split::Ones(_) => game.layout().bands().saturating_mul(8),
        },
        value_bits: u64::BITS - likely_spread.leading_zeros(),
        threads_pay_from: 1 << 21,
    }
}

/// Counts the outlines of each level bit by bit, which is quick even where listing bands is not.
fn widest_level(game: &Staircase<'_>) -> u64 {
    let layout = game.layout();
    let levels = layout.levels() as usize;
    let mut by_ones_and_level = vec![vec![0_u64; levels]; layout.ones as usize + 1];
    by_ones_and_level[0][0] = 1;
    for place in 0..layout.bits {
        for below in (0..layout.ones.min(place + 1)).rev() {
            let (fewer, more) = by_ones_and_level.split_at_mut(below as usize + 1);
            let risen = more[0].iter_mut().skip(layout.rise(place, below) as usize);
            risen
                .zip(&fewer[below as usize])
                .for_each(|(count, ways)| *count += ways);
        }
    }
    by_ones_and_level[layout.ones as usize]
        .iter()
        .copied()
        .fold(0, u64::max)
}
