//! The solver alone, with nothing packed or written.

use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab::{Game, GridGame};
use retrotab_benches::grid;
use retrotab_build::{Builder, Solvable};

use crate::programs::{BOARD_BASELINE, Case};
use crate::report::{Time, faster, row, slower};
use crate::timing::{race, seconds};

pub const ALL_CORES: usize = 0;

/// Each oblong grid, and the side of the square grid with the nearest number of positions.
pub const OBLONGS: [(usize, usize, usize); 4] =
    [(6, 40, 13), (8, 40, 16), (40, 8, 16), (10, 30, 16)];

pub fn time(game: &(impl Solvable + GridGame), threads: usize) -> f64 {
    seconds(|| {
        Builder::new()
            .threads(threads)
            .value(game, game.start())
            .unwrap()
    })
}

pub fn time_a_position(game: &(impl Solvable + GridGame)) -> f64 {
    time(game, ALL_CORES) / Game::positions(game) as f64
}

pub fn run() {
    let (board, case) = (
        TicTacToe::new(4, 4, 4, Rule::Difference).unwrap(),
        Case::new(""),
    );
    let [ours, sweep] = race(
        11,
        [&mut || time(&board, ALL_CORES), &mut || {
            case.time(BOARD_BASELINE, &["sweep"])
        }],
    );
    faster("Solving the 4×4 board", ours, "sweep", sweep);

    for (side, rounds) in [(10, 301), (15, 7), (16, 5), (18, 1)] {
        let game = grid(side, side, 1);
        let [one] = race(rounds, [&mut || time(&game, 1)]);
        let work = format!("Solving {side}×{side} on one thread");
        let each = (1e9 * one / game.positions() as f64, " ns a position");
        row(&work, Time(one), "", each);
    }

    for (rows, columns, side) in OBLONGS {
        let (oblong, square) = (grid(rows, columns, 1), grid(side, side, 1));
        let rounds = if side < 16 { 51 } else { 7 };
        let [ours, theirs] = race(
            rounds,
            [&mut || time_a_position(&oblong), &mut || {
                time_a_position(&square)
            }],
        );
        let work = format!("Solving {rows}×{columns}, a position");
        slower(&work, ours, &format!("{side}×{side}"), theirs);
    }
}
