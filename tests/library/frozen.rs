//! A table of every released format opens whole. The files in `tests/frozen` are never rebuilt.

use retrotab::{Encoding, GridGame, Table, TableFile, staircase, tictactoe};

use crate::oracle::{Boards, Grid};

fn version_1(name: &str, encoding: Encoding) -> TableFile<'static> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/v1");
    let file = TableFile::read(format!("{folder}/{name}-{encoding}.rtab")).unwrap();
    assert_eq!((file.format_version(), file.encoding()), (1, encoding));
    file
}

#[test]
fn staircases_of_version_1() {
    // Both splits, each wide and tall, and values from 2 to 44 bits wide.
    let samples = [
        (7, 8, 100_000, Encoding::Fast),
        (9, 6, 1, Encoding::Small),
        (3, 30, 9, Encoding::Fast),
        (40, 2, staircase::MAX_SCORE, Encoding::Small),
    ];
    for (rows, columns, magnitude, encoding) in samples {
        let file = || version_1(&format!("staircase-{rows}x{columns}"), encoding);
        let grid = Grid::random(rows, columns, -magnitude..=magnitude, 1);
        Table::new(file(), grid.game()).expect("a table joins the game that made it");
        let table = staircase::Table::try_from(file()).unwrap().checked();
        for (lengths, value) in grid.values() {
            assert_eq!(
                table.value(table.profile(&lengths).unwrap()).unwrap(),
                value
            );
        }
    }
}

#[test]
fn tiny_staircases() {
    // Both splits, wide and tall, and the layout of `small`.
    let samples = [(2, 7, 9, 100_000), (2, 30, 3, 1 << 39), (1, 5, 4, 1)];
    for (version, rows, columns, magnitude) in samples {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen");
        let path = format!("{folder}/v{version}/staircase-{rows}x{columns}-tiny.rtab");
        let (file, grid) = (
            TableFile::read(path).unwrap(),
            Grid::random(rows, columns, -magnitude..=magnitude, 1),
        );
        assert_eq!(
            (file.format_version(), file.encoding()),
            (version, Encoding::Tiny)
        );
        let table = Table::new(file, grid.game()).unwrap().checked();
        for (lengths, value) in grid.values() {
            let profile = table.profile(&lengths).unwrap();
            assert_eq!(table.value(profile).unwrap(), value);
            let first = table.moves(profile).unwrap().next();
            let best = table.best_move(profile).unwrap();
            assert_eq!(
                best.map(|best| best.action),
                first.map(|first| first.action)
            );
        }
    }
}

#[test]
fn boards_of_version_1() {
    let samples = [
        (3, 3, 3, "difference", Encoding::Small),
        (2, 4, 3, "classic", Encoding::Fast),
        (7, 1, 2, "misere", Encoding::Small),
    ];
    for (rows, columns, line, rule, encoding) in samples {
        let file = || version_1(&format!("{rule}-{rows}x{columns}"), encoding);
        let game = tictactoe::TicTacToe::new(rows, columns, line, rule.parse().unwrap());
        Table::new(file(), game.unwrap()).expect("a table joins the game that made it");
        let table = tictactoe::Table::try_from(file()).unwrap().checked();
        assert_eq!((table.game().rows(), table.game().line()), (rows, line));
        let mut oracle = Boards::new(rows, columns, line, rule);
        for mut cells in Boards::all(rows * columns) {
            for mover in ['O', 'X'] {
                let board = table.parse(&format!("{}:{mover}", cells.escape_ascii()));
                let found = board.ok().map(|board| table.value(board).unwrap());
                let expected = oracle.minimax(&mut cells, mover as u8);
                assert_eq!(
                    found.map(|outcome| (outcome.number(), outcome.plies())),
                    expected.map(|(value, plies)| (value, (rule != "difference").then_some(plies)))
                );
            }
        }
    }
}

#[test]
fn tiny_boards() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen/v2");
    for (rows, columns, line, rule) in [
        (3, 4, 3, "classic"),
        (3, 3, 3, "misere"),
        (1, 11, 3, "difference"),
    ] {
        let path = format!("{folder}/{rule}-{rows}x{columns}-tiny.rtab");
        let table = tictactoe::Table::read(path).unwrap();
        assert_eq!(table.file().encoding(), Encoding::Tiny);
        retrotab_build::verify_deep(&table, |_| std::ops::ControlFlow::Continue(())).unwrap();
        let (mut oracle, mut compared) = (Boards::new(rows, columns, line, rule), 0);
        for mut cells in Boards::all(rows * columns).step_by(41) {
            let board = table.parse(&format!("{}:x", cells.escape_ascii())).ok();
            if let Some(board) = board.filter(|&board| table.game().can_reach(board)) {
                let (value, plies) = oracle.minimax(&mut cells, b'X').unwrap();
                let found = table.value(board).unwrap();
                assert_eq!(
                    (found.number(), found.plies().unwrap_or(plies)),
                    (value, plies)
                );
                compared += 1;
            }
        }
        assert!(compared > 50);
    }
}

#[test]
fn a_game_that_is_not_built_in_of_version_1() {
    let file = version_1("dots-and-boxes-2x2", Encoding::Fast);
    let table = Table::new(file, crate::example::DotsAndBoxes::new(2, 2)).unwrap();
    retrotab_build::verify_deep(&table, |_| std::ops::ControlFlow::Continue(())).unwrap();
    // The first player is known to win four boxes 3 to 1.
    assert_eq!(table.value(crate::example::START).unwrap(), 2);
}
