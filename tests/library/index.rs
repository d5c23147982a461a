//! The index is perfect: positions and indices map one to one, and moves keep to the levels.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrotab::staircase::Staircase;
use retrotab::tictactoe::{Board, Mark, Rule, TicTacToe};
use retrotab::{Game, Index};

fn staircase(rows: usize, columns: usize) -> Staircase<'static> {
    let zeros = vec![0; rows * columns];
    Staircase::new(rows, columns, &zeros, &zeros).unwrap()
}

fn check_position<G: Game>(game: &G, position: G::Position) -> G::Position {
    let index = game.index(position);
    assert!(index.block < game.blocks() && index.slot < game.block_len(index.block));
    for step in game.moves(position) {
        let next = game.index(step.next).block;
        assert!(game.level_of(next) - game.level_of(index.block) <= 1);
        assert_ne!(next % 2, index.block % 2);
    }
    game.position(index)
}

/// Returns the number of slots.
fn check_every_index(game: &impl Game) -> u64 {
    let slots = |block| (0..game.block_len(block)).map(move |slot| Index { block, slot });
    for block in 0..game.blocks() {
        let in_order = game.positions_in(block, 0..game.block_len(block));
        assert!(in_order.eq(slots(block).map(|index| game.position(index))));
    }
    let check = |&index: &Index| assert_eq!(game.index(game.position(index)), index);
    (0..game.blocks()).flat_map(slots).inspect(check).count() as u64
}

#[test]
fn every_slot_holds_one_position() {
    // The binomial coefficients (rows + columns choose rows).
    for (rows, columns, profiles) in [
        (1, 1, 2),
        (63, 1, 64),
        (9, 9, 48_620),
        (3, 50, 23_426),
        (30, 4, 46_376),
    ] {
        assert_eq!(check_every_index(&staircase(rows, columns)), profiles);
    }
    for cells in [1, 6, 7, 9, 12] {
        let game = TicTacToe::new(1, cells, 1, Rule::Difference).unwrap();
        assert_eq!(check_every_index(&game), 3_u64.pow(cells as u32));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_profile_comes_back_from_its_index(rows in 1..64_usize, width: usize, lengths: [u8; 32], more: [u8; 32]) {
        let columns = 1 + width % (64 - rows);
        let length = |&random: &u8| usize::from(random) % (columns + 1);
        let mut lengths: Vec<_> = lengths.iter().chain(&more).take(rows).map(length).collect();
        lengths.sort_by(|a, b| b.cmp(a));
        let game = staircase(rows, columns);
        let profile = game.profile(&lengths).unwrap();
        prop_assert_eq!(check_position(&game, profile), profile);
        prop_assert_eq!(profile.lengths().collect::<Vec<_>>(), lengths);
        prop_assert_eq!(profile.to_string().parse(), Ok(profile));
    }

    #[test]
    fn a_board_comes_back_from_its_index(rows in 1..=20_usize, width: usize, cells: [Option<bool>; 20]) {
        let columns = 1 + width % (20 / rows);
        let board = |mover: Mark| {
            let mark = |cell: &Option<bool>| cell.map(|mine| if mine { mover } else { !mover });
            Board::from_cells(rows, columns, cells[..rows * columns].iter().map(mark), mover).unwrap()
        };
        let game = TicTacToe::new(rows, columns, 1, Rule::Difference).unwrap();
        for mover in [Mark::O, Mark::X] {
            prop_assert_eq!(check_position(&game, board(mover)), board(Mark::O));
            prop_assert_eq!(board(mover).to_string().parse(), Ok(board(mover)));
        }
    }
}
