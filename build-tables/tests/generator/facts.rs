//! Well-known facts about tic-tac-toe, read off the tables.

use std::collections::{HashMap, HashSet};

use retrotab::tictactoe::{Board, Mark, Rule, Table, TicTacToe};
use retrotab::{Cell, Encoding};
use retrotab_build::Builder;

fn tables(rows: usize, columns: usize, rule: Rule) -> impl Iterator<Item = Table<'static>> {
    let game = TicTacToe::new(rows, columns, 3, rule).unwrap();
    let build = move |&encoding| Builder::new().encoding(encoding).to_vec(&game).unwrap();
    [Encoding::Fast, Encoding::Small]
        .iter()
        .map(build)
        .map(|bytes| Table::from_vec(bytes).unwrap())
}

/// For each ply, the boards that play reaches and the number of ways to each.
fn plies(table: &Table<'_>) -> Vec<HashMap<Board, u64>> {
    let next_ply = |ply: &HashMap<Board, u64>| {
        let mut next = HashMap::new();
        for (&board, ways) in ply {
            for each in table.moves(board).unwrap() {
                *next.entry(each.next).or_default() += ways;
            }
        }
        Some(next).filter(|next| !next.is_empty())
    };
    std::iter::successors(Some(HashMap::from([(table.start(), 1)])), next_ply).collect()
}

/// The least of a 3×3 board's eight images.
fn canonical(board: Board) -> [u8; 9] {
    let cells: Vec<_> = board
        .cells()
        .map(|cell| cell.map_or(2, |mark| mark as u8))
        .collect();
    let turn = |cells: &[u8; 9]| Some([6, 3, 0, 7, 4, 1, 8, 5, 2].map(|from| cells[from]));
    let turns = std::iter::successors(cells.try_into().ok(), turn).take(4);
    let images =
        turns.flat_map(|cells| [cells, [2, 1, 0, 5, 4, 3, 8, 7, 6].map(|from| cells[from])]);
    images.min().unwrap()
}

#[test]
fn classic_3x3_is_a_draw_with_the_known_counts() {
    for table in tables(3, 3, Rule::Classic) {
        assert_eq!(
            table.value(table.start()).unwrap(),
            retrotab::Worth::Draw { plies: Some(9) }
        );
        let plies = plies(&table);
        let counts: Vec<_> = plies.iter().map(HashMap::len).collect();
        assert_eq!(counts, [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]);
        assert_eq!(counts.iter().sum::<usize>(), 5_478);

        let reached = || plies.iter().flatten();
        let distinct: HashSet<_> = reached().map(|(&board, _)| canonical(board)).collect();
        assert_eq!(distinct.len(), 765);
        let finished = reached().filter(|&(&board, _)| table.best_move(board).unwrap().is_none());
        assert_eq!(finished.map(|(_, ways)| ways).sum::<u64>(), 255_168);
    }
}

#[test]
fn in_misere_only_the_centre_opening_does_not_lose() {
    for table in tables(3, 3, Rule::Misere) {
        let openings: Vec<_> = table.moves(table.start()).unwrap().collect();
        assert_eq!(openings.len(), 9);
        for opening in openings {
            let is_centre = opening.action == Cell { row: 1, column: 1 };
            assert_eq!(
                opening.value.winner(),
                (!is_centre).then_some(Mark::O.side())
            );
        }
    }
}

#[test]
fn three_in_a_row_on_3x4_is_a_first_player_win() {
    for table in tables(3, 4, Rule::Classic) {
        assert_eq!(
            table.value(table.start()).unwrap().winner(),
            Some(Mark::X.side())
        );
        assert_eq!(
            plies(&table).iter().map(HashMap::len).sum::<usize>(),
            111_973
        );
    }
}
