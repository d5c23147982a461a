use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use retrotab::Encoding;
use retrotab::tictactoe::TicTacToe;
use serde_json::Value;

use crate::common::oracle::{Boards, Grid};
use crate::common::{feed, retrotab, run};
use crate::fixtures::*;

/// Asserts the header and then these rows, each once, in any order.
#[track_caller]
fn assert_rows(text: &str, header: &str, expected: &BTreeSet<String>) {
    let mut rows: Vec<&str> = text.lines().collect();
    assert_eq!(rows.remove(0), header);
    rows.sort_unstable();
    assert_eq!(rows.len(), expected.len());
    for (row, expected) in rows.into_iter().zip(expected) {
        assert_eq!(row, expected);
    }
}

type Position = (Vec<u8>, u8);

fn successors((cells, mover): &Position) -> impl Iterator<Item = (usize, Position)> {
    (0..cells.len()).filter(|&at| cells[at] == b'.').map(|at| {
        let mut next = cells.clone();
        next[at] = *mover;
        (at, (next, b'O' + b'X' - *mover))
    })
}

fn board_row(
    oracle: &mut Boards,
    position: &Position,
    columns: usize,
    rule: &str,
) -> Option<String> {
    let (value, plies) = oracle.minimax(&mut position.0.clone(), position.1)?;
    let mut best = Vec::new();
    for (at, (mut next, mover)) in successors(position).filter(|_| plies > 0) {
        if oracle.minimax(&mut next, mover) == Some((value, plies - 1)) {
            best.push(format!("r{}c{}", at / columns + 1, at % columns + 1));
        }
    }
    let text = board_text(&position.0, columns, position.1);
    let row = format!("{text},{value},{}", best.join(" "));
    Some(match rule {
        "difference" => row,
        _ => format!("{row},{plies}"),
    })
}

/// What a forward search from the empty board meets.
fn reachable(oracle: &mut Boards, cells: usize) -> HashSet<Position> {
    let (mut met, mut waiting) = (HashSet::new(), vec![(vec![b'.'; cells], b'X')]);
    while let Some(position) = waiting.pop() {
        let (_, plies) = oracle.minimax(&mut position.0.clone(), position.1).unwrap();
        if met.insert(position.clone()) && plies > 0 {
            waiting.extend(successors(&position).map(|(_, next)| next));
        }
    }
    met
}

#[test]
fn boards_export_what_minimax_and_a_forward_search_find() {
    let shapes = [(3, 3, 3), (2, 4, 2), (1, 8, 2), (2, 2, 1), (1, 1, 1)];
    for (number, (rows, columns, line)) in shapes.into_iter().enumerate() {
        for (rule, header) in [
            ("difference", "position,value,best"),
            ("classic", "position,value,best,plies"),
            ("misere", "position,value,best,plies"),
        ] {
            let game = TicTacToe::new(rows, columns, line, rule.parse().unwrap()).unwrap();
            let table = table_of(&game, [Encoding::Fast, Encoding::Small][number % 2]);
            let mut oracle = Boards::new(rows, columns, line, rule);
            let met = reachable(&mut oracle, rows * columns);
            let mut row = |position| board_row(&mut oracle, &position, columns, rule);

            let expected = met.into_iter().filter_map(&mut row).collect();
            let text = run(&[&"export", &table, &"--reachable"]).answers();
            assert_rows(&text, header, &expected);

            let all = Boards::all(rows * columns)
                .flat_map(|cells| [(cells.clone(), b'O'), (cells, b'X')]);
            let expected = all.filter_map(&mut row).collect();
            assert_rows(&run(&[&"export", &table]).answers(), header, &expected);
        }
    }
}

#[test]
fn a_tiny_staircase_prints_what_a_fast_one_does() {
    let game = crate::common::oracle::Grid::random(7, 6, 0..=100_000, 1).game();
    let [fast, tiny] = [Encoding::Fast, Encoding::Tiny].map(|encoding| {
        let table = table_of(&game, encoding);
        [
            run(&[&"export", &table]),
            run(&[&"show", &table, &"3,1"]),
            run(&[&"query", &table, &"0", &"6,2,2", &"--json"]),
        ]
        .map(|run| run.answers())
    });
    assert!(fast == tiny);
}

#[test]
fn classic_has_the_published_reachable_positions_by_ply() {
    let mut by_ply = [0; 10];
    let text = run(&[&"export", &classic(), &"--reachable"]).answers();
    for row in text.lines().skip(1) {
        by_ply[row.matches(['O', 'X']).count()] += 1;
    }
    assert_eq!(by_ply, [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]);
}

#[test]
fn staircases_export_what_minimax_finds() {
    for (rows, columns) in [(8, 9), (11, 2), (1, 12)] {
        let grid = Grid::random(rows, columns, -2..=2, 7);
        let values = grid.values();
        let row = |(lengths, value): (&Vec<usize>, &i64)| {
            let is_best = |&row: &usize| {
                let mut next = lengths.clone();
                next[row] += 1;
                values.get(&next).is_some_and(|rest| {
                    let at = row * columns + lengths[row];
                    let score =
                        [grid.first[at], -grid.second[at]][lengths.iter().sum::<usize>() % 2];
                    score + rest == *value
                })
            };
            let name = |row: usize| format!("r{}c{}", row + 1, lengths[row] + 1);
            let best: Vec<_> = (0..rows).filter(is_best).map(name).collect();
            let (text, quote) = (profile_text(lengths), if rows > 1 { "\"" } else { "" });
            format!("{quote}{text}{quote},{value},{}", best.join(" "))
        };
        let table = table_of(&grid.game(), Encoding::Fast);
        let text = run(&[&"export", &table]).answers();
        assert_rows(
            &text,
            "position,value,best",
            &values.iter().map(row).collect(),
        );
        assert!(text == run(&[&"export", &table, &"--reachable"]).answers());
    }
}

/// The CSV as a parser reads it, with the header first.
fn records(table: &Path) -> Vec<csv::StringRecord> {
    let text = run(&[&"export", &table]).answers();
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).from_reader(text.as_bytes());
    reader.into_records().map(Result::unwrap).collect()
}

#[test]
fn json_lines_hold_the_same_fields_and_none_is_a_formula() {
    for table in [sample(), difference(), classic()] {
        let records = records(&table);
        let (header, rows) = records.split_first().unwrap();
        let lines = run(&[&"export", &table, &"--format", &"jsonl"]).answers();
        assert_eq!(lines.lines().count(), rows.len());
        for (line, row) in lines.lines().zip(rows) {
            let field = |(name, text): (&str, &str)| match name {
                "value" | "plies" => (name.into(), text.parse::<i64>().unwrap().into()),
                _ => {
                    assert!(!text.starts_with(['=', '+', '-', '@']), "{text}");
                    (name.into(), text.into())
                }
            };
            let expected = Value::Object(header.iter().zip(row).map(field).collect());
            assert_eq!(serde_json::from_str::<Value>(line).unwrap(), expected);
        }
    }
}

#[test]
fn a_ply_a_class_and_a_sample_are_among_the_reachable_rows() {
    let rows = |flags: &[&str]| {
        let text = feed(retrotab(&[&"export", &classic()]).args(flags), "").answers();
        Vec::from_iter(text.lines().skip(1).map(String::from))
    };
    let all = BTreeSet::from_iter(rows(&["--reachable"]));
    let marks = |row: &str| 9 - row.matches('.').count();
    let at_four = all.iter().filter(|row| marks(row) == 4).cloned();
    assert_eq!(
        BTreeSet::from_iter(rows(&["--ply", "4"])),
        at_four.collect()
    );

    // The published count of classes.
    let classes = rows(&["--distinct"]);
    assert!(classes.len() == 765 && classes.iter().all(|row| all.contains(row)));

    let sample = rows(&["--sample", "5000", "--seed", "7"]);
    assert!(sample.len() == 5000 && sample.iter().all(|row| all.contains(row)));
    assert_eq!(rows(&["--sample", "9", "--seed", "7"]), sample[..9]);
    assert_ne!(rows(&["--sample", "9"]), sample[..9]);
    run(&[&"export", &classic(), &"--ply=10"]).refused(&["ply from 0 to 9"]);
}
