//! Checking the 5×5 table, which is too large for the tests, against what is known without it.

use std::collections::HashMap;

use retrotab::Worth;
use retrotab::tictactoe::{Board, Mark, Table};
use retrotab::{Cell, Game, GridGame};

const SEARCHES: usize = 300;

/// As published with brettkoonce/lean4-mlir, which counts cells from 0.
pub fn check_published_facts(table: &Table<'_>) {
    let draws = |board| {
        let moves = table.moves(board).unwrap();
        let draws = moves.filter(|each| each.value.number() == 0);
        Vec::from_iter(draws.map(|each| 5 * each.action.row + each.action.column))
    };
    let opened = |cell: usize| {
        let (row, column) = (cell / 5, cell % 5);
        table
            .game()
            .play(table.start(), Cell { row, column })
            .unwrap()
    };
    assert_eq!(draws(table.start()), Vec::from_iter(0..25));
    assert_eq!(draws(opened(12)), [6, 8, 16, 18]);
    assert_eq!(draws(opened(6)), [12]);
    println!(
        "\nEvery opening draws, and the drawing replies to cells 12 and 6 are those published."
    );
}

/// Compares values and distances with a search that shares no code with the library.
pub fn check_against_a_search(table: &Table<'_>, boards: &[Board]) {
    let lines = lines();
    let is_late = |board: &&Board| (10..14).contains(&board.cells().flatten().count());
    let goes_on = |board: &&Board| table.game().moves(**board).next().is_some();
    let mut searched = 0;
    for &board in boards.iter().filter(is_late).filter(goes_on).take(SEARCHES) {
        let mover = board.to_move();
        let [mine, theirs] = [mover, !mover].map(|mark| cells_of(board, mark));
        let empty = 25 - (mine | theirs).count_ones();
        let expected = match negamax(&lines, mine, theirs, &mut HashMap::new()) {
            0 => Worth::Draw { plies: Some(empty) },
            score => Worth::Win {
                winner: if score > 0 { mover } else { !mover }.side(),
                plies: empty + 1 - score.unsigned_abs(),
            },
        };
        assert_eq!(table.value(board).unwrap(), expected, "{board}");
        searched += 1;
    }
    assert_eq!(searched, SEARCHES);
    println!("A plain search agrees with it on {SEARCHES} boards of 10 to 13 marks.");
}

fn cells_of(board: Board, mark: Mark) -> u32 {
    let cells = board.cells().enumerate();
    cells
        .map(|(at, cell)| u32::from(cell == Some(mark)) << at)
        .sum()
}

fn lines() -> Vec<u32> {
    let line = |first: i32, (down, across): (i32, i32)| {
        let cell = |nth| {
            let (row, column) = (first / 5 + nth * down, first % 5 + nth * across);
            (row < 5 && (0..5).contains(&column)).then(|| 1_u32 << (5 * row + column))
        };
        (0..4).map(cell).sum::<Option<u32>>()
    };
    let from = |first| [(0, 1), (1, 0), (1, 1), (1, -1)].map(|way| line(first, way));
    (0..25).flat_map(from).flatten().collect()
}

/// A win scores 1 more than the cells that it leaves empty.
fn negamax(lines: &[u32], mine: u32, theirs: u32, known: &mut HashMap<(u32, u32), i32>) -> i32 {
    if let Some(&score) = known.get(&(mine, theirs)) {
        return score;
    }
    let cells = (0..25).map(|at| 1 << at);
    let empty = cells.filter(|cell| cell & (mine | theirs) == 0);
    if empty
        .clone()
        .any(|cell| lines.iter().any(|line| line & !(mine | cell) == 0))
    {
        return empty.count() as i32;
    }
    let scores = empty.map(|cell| -negamax(lines, theirs, mine | cell, known));
    let score = scores.max().unwrap_or(0);
    known.insert((mine, theirs), score);
    score
}
