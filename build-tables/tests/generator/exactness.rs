//! Every entry of a table equals a plain recursive minimax.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrotab::internal::staircase::Split;
use retrotab::staircase::{self, Staircase};
use retrotab::tictactoe::{self, Rule, TicTacToe};
use retrotab::{Encoding, Error, Game, GridGame, PositionError};
use retrotab_build::Builder;

use crate::common::oracle::{Boards, Grid};

fn check_staircase(grid: &Grid, game: &Staircase<'_>) {
    let expected = grid.values();
    assert_eq!(game.positions(), expected.len() as u64);
    for &encoding in Encoding::ALL {
        let bytes = Builder::new().encoding(encoding).to_vec(game).unwrap();
        let table = staircase::Table::from_bytes(&bytes).unwrap().checked();
        for (lengths, &value) in &expected {
            let profile = table.profile(lengths).unwrap();
            assert_eq!(
                table.value(profile).unwrap(),
                value,
                "{encoding} at {profile}"
            );
        }
    }
    let alone = Builder::new().value(game, game.start()).unwrap();
    assert_eq!(alone, expected[&vec![0; grid.rows]]);
}

/// Score magnitudes that take 8, 16, 32 and 64-bit lanes on small grids.
const MAGNITUDES: [i64; 4] = [1, 300, 100_000, staircase::MAX_SCORE];

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// A narrow split gives a small grid the many bands and levels of a large one.
    #[test]
    fn any_grid_under_any_split(rows in 1..=8_usize, columns in 1..=8_usize, lane in 0..4_usize, split in 1..=14_u32, seed: u64) {
        let grid = Grid::random(rows, columns, -MAGNITUDES[lane]..=MAGNITUDES[lane], seed);
        let splits = [Split::Bits(split), Split::Ones(split.div_ceil(3))];
        let others = splits.into_iter().filter_map(|split| grid.game().with_split(split));
        for game in others.chain([grid.game()]) {
            check_staircase(&grid, &game);
        }
    }
}

#[test]
fn skinny_and_oblong_grids() {
    let shapes = [(1, 1), (1, 63), (2, 62), (3, 30), (4, 18), (6, 11)];
    for (short, long) in shapes {
        for (magnitude, seed) in MAGNITUDES.into_iter().zip(0..) {
            let (rows, columns) = if seed % 2 == 0 {
                (short, long)
            } else {
                (long, short)
            };
            let grid = Grid::random(rows, columns, -magnitude..=magnitude, seed);
            check_staircase(&grid, &grid.game());
        }
    }
}

/// Every cell favours one side, so the value is the sum of all magnitudes: the lane's own bound.
#[test]
fn values_at_the_edge_of_each_lane() {
    let edges = [
        i8::MAX.into(),
        i16::MAX.into(),
        i32::MAX.into(),
        20 * staircase::MAX_SCORE - 1,
    ];
    for total in edges.into_iter().flat_map(|edge: i64| [edge, edge + 1]) {
        for sign in [1, -1] {
            let stakes = || (0..20).map(|cell| (total + cell) / 20);
            let grid = Grid {
                rows: 4,
                columns: 5,
                first: stakes().map(|stake| sign * stake).collect(),
                second: stakes().map(|stake| -sign * stake).collect(),
            };
            assert_eq!(grid.values()[&vec![0; 4]], sign * total);
            check_staircase(&grid, &grid.game());
            check_staircase(&grid, &grid.game().with_split(Split::Bits(4)).unwrap());
        }
    }
}

#[test]
fn a_grid_of_zeros() {
    let grid = Grid::random(7, 8, 0..=0, 0);
    check_staircase(&grid, &grid.game());
}

fn check_board(game: TicTacToe) {
    let mut oracle = Boards::new(game.rows(), game.columns(), game.line(), game.rule().name());
    let build = |&encoding| Builder::new().encoding(encoding).to_vec(&game).unwrap();
    let open = |bytes| tictactoe::Table::from_vec(bytes).unwrap().checked();
    let tables: Vec<_> = [Encoding::Fast, Encoding::Small]
        .iter()
        .map(build)
        .map(open)
        .collect();
    for mut cells in Boards::all(game.rows() * game.columns()) {
        let rows: Vec<_> = cells
            .chunks(game.columns())
            .map(String::from_utf8_lossy)
            .collect();
        let written = rows.join("/");
        for mover in ['O', 'X'] {
            let board = format!("{written}:{mover}").parse().unwrap();
            let expected = oracle.minimax(&mut cells, mover as u8);
            for table in &tables {
                match (table.value(board), expected) {
                    (Ok(outcome), Some((value, plies))) => {
                        let plies = game.rule().ends_at_first_line().then_some(plies);
                        assert_eq!(
                            (outcome.number(), outcome.plies()),
                            (value, plies),
                            "{board} in {game:?}"
                        );
                    }
                    (Err(Error::Position(PositionError::TwoWinners)), None) => {}
                    disagreement => panic!("{disagreement:?} at {board} in {game:?}"),
                }
            }
        }
    }
}

#[test]
fn small_boards_with_every_line_length_and_rule() {
    for (rows, columns) in [
        (1, 1),
        (1, 2),
        (2, 2),
        (1, 7),
        (5, 1),
        (2, 3),
        (4, 2),
        (3, 3),
    ] {
        for line in 1..=rows.max(columns) {
            for &rule in Rule::ALL {
                check_board(TicTacToe::new(rows, columns, line, rule).unwrap());
            }
        }
    }
}

/// A short low part gives a small board the many bands and levels of a large one.
#[test]
fn boards_under_other_splits() {
    for (low_cells, &rule) in (1..=6).zip(Rule::ALL.iter().cycle()) {
        let game = TicTacToe::new(3, 3, 2 + low_cells as usize % 2, rule).unwrap();
        check_board(game.with_low_cells(low_cells).unwrap());
    }
    check_board(TicTacToe::new(2, 5, 3, Rule::Misere).unwrap());
}
