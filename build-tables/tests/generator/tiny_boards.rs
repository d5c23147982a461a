//! A `tiny` board table answers the boards of real games as `fast` does, and refuses all others.

use std::ops::ControlFlow;

use retrotab::tictactoe::{Board, Mark, Rule, Table, TicTacToe};
use retrotab::{Encoding, Error, Game, GridGame, Index, PositionError};
use retrotab_build::search::{Method, Search};
use retrotab_build::{BuildError, Builder, verify_deep};

fn table(game: &TicTacToe, encoding: Encoding) -> Table<'static> {
    let bytes = Builder::new().encoding(encoding).to_vec(game).unwrap();
    Table::from_vec(bytes).unwrap().checked()
}

/// For each slot of the index, whether moves from the empty board reach it.
fn reached(game: &TicTacToe) -> Vec<Vec<bool>> {
    let block = |block| vec![false; game.block_len(block) as usize];
    let mut reached: Vec<_> = (0..game.blocks()).map(block).collect();
    let mut waiting = vec![game.start()];
    while let Some(board) = waiting.pop() {
        let Index { block, slot } = game.index(board);
        if !std::mem::replace(&mut reached[block as usize][slot as usize], true) {
            waiting.extend(game.moves(board).map(|step| step.next));
        }
    }
    reached
}

fn exchanged(board: Board) -> Board {
    let cells = board.cells().map(|cell| cell.map(|mark| !mark));
    Board::from_cells(board.rows(), board.columns(), cells, !board.to_move()).unwrap()
}

fn compare_every_board(game: TicTacToe) {
    let [fast, tiny] = [Encoding::Fast, Encoding::Tiny].map(|encoding| table(&game, encoding));
    let is_small = game.rows() * game.columns() <= 9;
    let moves = |table: &Table<'_>, board| {
        let moves = table.moves(board).unwrap();
        moves
            .map(|each| (each.action, each.value, each.best))
            .collect::<Vec<_>>()
    };
    for (slots, block) in reached(&game).into_iter().zip(0..) {
        for (is_reached, slot) in slots.into_iter().zip(0..) {
            let board = game.position(Index { block, slot });
            for board in [board]
                .into_iter()
                .chain(is_small.then(|| exchanged(board)))
            {
                assert_eq!(game.can_reach(board), is_reached, "{board} in {game:?}");
                match (tiny.value(board), is_reached) {
                    (Ok(value), true) => {
                        assert_eq!(value, fast.value(board).unwrap(), "{board} in {game:?}");
                        assert!(!is_small || moves(&tiny, board) == moves(&fast, board));
                    }
                    (
                        Err(Error::Position(
                            PositionError::Unreachable | PositionError::TwoWinners,
                        )),
                        false,
                    ) => {
                        assert!(
                            tiny.best_move(board).is_err() && tiny.moves(board).is_err(),
                            "{board}"
                        );
                    }
                    wrong => panic!("{wrong:?} at {board} in {game:?}"),
                }
            }
        }
    }
    verify_deep(&tiny, |_| ControlFlow::Continue(())).unwrap();
}

#[test]
fn every_shape_of_up_to_ten_cells() {
    for rows in 1..=10 {
        for columns in 1..=10 / rows {
            for line in 1..=rows.max(columns) {
                for &rule in Rule::ALL {
                    compare_every_board(TicTacToe::new(rows, columns, line, rule).unwrap());
                }
            }
        }
    }
}

/// From eleven cells on, a board has a rim.
#[test]
fn shapes_with_a_rim() {
    for (rows, columns, line) in [(3, 4, 3), (6, 2, 2), (1, 11, 4)] {
        for &rule in Rule::ALL {
            compare_every_board(TicTacToe::new(rows, columns, line, rule).unwrap());
        }
    }
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored"]
fn every_shape_of_up_to_sixteen_cells() {
    for (rows, columns) in [(3, 4), (2, 6), (1, 13), (7, 2), (5, 3), (4, 4)] {
        for line in 1..=rows.max(columns).min(5) {
            for &rule in Rule::ALL {
                compare_every_board(TicTacToe::new(rows, columns, line, rule).unwrap());
            }
        }
    }
}

/// The boards of some games whose moves follow no plan.
fn aimless_boards(game: &TicTacToe, games: usize) -> impl Iterator<Item = Board> {
    (0..games).flat_map(move |number| {
        let mut state = number as u64;
        let start = game.start().with_to_move([Mark::X, Mark::O][number % 2]);
        std::iter::successors(Some(start), move |&board| {
            state = state
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            let nth = ((state >> 40) as usize).checked_rem(game.moves(board).count())?;
            Some(game.moves(board).nth(nth)?.next)
        })
    })
}

#[test]
fn the_square_with_a_rim_under_every_rule() {
    for &rule in Rule::ALL {
        let game = TicTacToe::new(4, 4, 4, rule).unwrap();
        let [fast, tiny] = [Encoding::Fast, Encoding::Tiny].map(|encoding| table(&game, encoding));
        for board in aimless_boards(&game, 3000) {
            assert_eq!(
                tiny.value(board).unwrap(),
                fast.value(board).unwrap(),
                "{board} under {rule}"
            );
        }
    }
}

#[test]
fn boards_of_25_cells_are_tiny_alone_and_agree_with_a_search() {
    let game = TicTacToe::new(5, 5, 2, Rule::Misere).unwrap();
    let table = Table::from_vec(Builder::new().to_vec(&game).unwrap()).unwrap();
    assert_eq!(table.file().encoding(), Encoding::Tiny);
    // Games end far sooner than the bound on their positions assumes.
    let mut search = Search::new(&game, Method::AlphaBeta).position_limit(u64::MAX);
    for board in aimless_boards(&game, 200).filter(|board| board.cells().flatten().count() > 3) {
        assert_eq!(
            table.value(board).unwrap(),
            search.value(board).unwrap(),
            "{board}"
        );
    }
    for encoding in [Encoding::Fast, Encoding::Small] {
        let refusal = Builder::new().encoding(encoding).to_vec(&game);
        assert!(matches!(refusal, Err(BuildError::OnlyTiny)), "{refusal:?}");
    }
}

#[test]
fn the_classic_tables_are_as_small_as_promised() {
    for (side, most) in [(3, 512), (4, 8192)] {
        let game = TicTacToe::new(side, side, side, Rule::Classic).unwrap();
        assert!(table(&game, Encoding::Tiny).file().as_bytes().len() <= most);
    }
}
