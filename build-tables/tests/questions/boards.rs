//! Boards with short lines, on which play reaches very few of the ways to mark the cells.

use std::collections::{HashMap, HashSet};

use retrotab::Game;
use retrotab::GridGame;
use retrotab::tictactoe::{Board, Rule, TicTacToe};
use retrotab_build::analysis::{AnalysisError, Dataset};

/// The boards of each ply, by playing every move.
fn by_ply(game: &TicTacToe) -> impl Iterator<Item = HashSet<Board>> {
    std::iter::successors(Some(HashSet::from([game.start()])), |boards| {
        let moves = boards.iter().flat_map(|&board| game.moves(board));
        Some(moves.map(|step| step.next).collect())
    })
}

#[test]
fn each_ply_lists_what_play_reaches() {
    for (rows, columns, line) in [(4, 4, 2), (3, 4, 3), (1, 13, 2), (5, 5, 1)] {
        let game = TicTacToe::new(rows, columns, line, Rule::Classic).unwrap();
        for (ply, expected) in (0..=rows * columns).zip(by_ply(&game)) {
            let (dataset, mut listed) =
                (Dataset::new(&game, Some(ply), false).unwrap(), Vec::new());
            let keep = |run: Vec<_>| {
                listed.extend(run);
                Ok::<_, ()>(())
            };
            dataset.list(|_, run| run, keep).unwrap();
            assert!(listed.len() == expected.len() && HashSet::from_iter(listed) == expected);
        }
    }
}

#[test]
fn rare_boards_are_drawn_uniformly_and_the_count_can_be_stopped() {
    let game = TicTacToe::new(5, 5, 1, Rule::Misere).unwrap();
    let (dataset, mut counts) = (Dataset::new(&game, None, false).unwrap(), HashMap::new());
    for board in dataset.draws(1, || Ok::<_, AnalysisError>(())).take(26_000) {
        *counts.entry(board.unwrap()).or_insert(0) += 1;
    }
    // Within five standard deviations.
    assert!(counts.len() == 26 && counts.values().all(|count| (845..1155).contains(count)));
    let stopped = dataset.draws(1, || Err(AnalysisError::Stopped)).next();
    assert!(matches!(stopped, Some(Err(AnalysisError::Stopped))));
}
