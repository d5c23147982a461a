//! `export --format c`, compiled and run. The compiler is `cc`, which Rust links with.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use retrotab::Encoding;
use retrotab::tictactoe::{Rule, TicTacToe};

use crate::common::oracle::{Boards, Grid};
use crate::common::{feed, run, shipped};
use crate::fixtures::{difference, table_of};

const BOARDS: &str = r#"char cells[32], side;
    while (scanf("%31s %c", cells, &side) == 2) printf("%lld\n", mine_value(cells, side));"#;
const PROFILES: &str = r#"int lengths[64], rows, row;
    while (scanf("%d", &rows) == 1) {
        for (row = 0; row < rows; row++) if (scanf("%d", &lengths[row]) != 1) return 1;
        printf("%lld\n", mine_value(lengths));
    }"#;

/// Each case is a line of input, and the value that the source must give for it, if any.
fn check(table: &Path, main: &str, cases: impl Iterator<Item = (String, Option<i64>)>) {
    let source = run(&[&"export", &table, &"--format=c", &"--name=mine"]).answers();
    let folder = tempfile::tempdir().unwrap();
    let [text, program] = ["main.c", "main"].map(|name| folder.path().join(name));
    fs::write(
        &text,
        format!("{source}#include <stdio.h>\nint main(void) {{ {main} }}\n"),
    )
    .unwrap();
    let mut compiler = Command::new("cc");
    compiler.args(["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o"]);
    assert!(compiler.args([&program, &text]).status().unwrap().success());

    let line = |(input, value): (String, Option<i64>)| {
        (input + "\n", format!("{}\n", value.unwrap_or(i64::MIN)))
    };
    let (input, expected): (String, String) = cases.map(line).unzip();
    let mut program = Command::new(program);
    program
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    assert!(feed(&mut program, input).answers() == expected);
}

#[test]
fn a_board_has_the_values_of_minimax() {
    for (rule, name) in [(Rule::Difference, "difference"), (Rule::Misere, "misere")] {
        let mut oracle = Boards::new(3, 3, 3, name);
        let cases = Boards::all(9).flat_map(|cells| [(cells.clone(), b'O'), (cells, b'X')]);
        let cases = cases.map(|(mut cells, mover)| {
            let value = oracle.minimax(&mut cells, mover).map(|verdict| verdict.0);
            (
                format!("{} {}", String::from_utf8(cells).unwrap(), mover as char),
                value,
            )
        });
        let strays = [
            "XO X",
            "XO?...... X",
            "......... ?",
            "XO.......... X",
            ".......... X",
            "\x0e........ X",
        ];
        let strays = strays.map(|text| (text.into(), None));
        let table = table_of(&TicTacToe::new(3, 3, 3, rule).unwrap(), Encoding::Small);
        check(&table, BOARDS, cases.chain(strays));
    }
    assert!(
        run(&[&"export", &difference(), &"--format=c"])
            .answers()
            .len()
            <= 32_000
    );
}

#[test]
fn a_board_that_a_tiny_table_lacks_has_no_value() {
    let table = table_of(
        &TicTacToe::new(3, 3, 3, Rule::Classic).unwrap(),
        Encoding::Tiny,
    );
    let cases = [
        ("xo....... x".into(), Some(-1)),
        ("XX....... O".into(), None),
    ];
    check(&table, BOARDS, cases.into_iter());
}

#[test]
fn a_staircase_has_the_values_of_minimax() {
    const MOST: i64 = 1_000_000_000_000;
    for grid in [
        Grid::random(5, 7, -MOST..=MOST, 1),
        Grid::random(40, 2, 0..=9, 2),
        Grid::random(1, 63, 0..=0, 3),
    ] {
        let line = |lengths: &[usize]| {
            let numbers = [lengths.len()].into_iter().chain(lengths.iter().copied());
            Vec::from_iter(numbers.map(|number| number.to_string())).join(" ")
        };
        let values = grid.values();
        let too_wide = vec![64; values.keys().next().unwrap().len()];
        let cases = values
            .iter()
            .map(|(lengths, &value)| (line(lengths), Some(value)));
        let table = table_of(&grid.game(), Encoding::Fast);
        check(&table, PROFILES, cases.chain([(line(&too_wide), None)]));
    }
}

#[test]
fn a_large_table_and_a_bad_name_are_refused() {
    let large = shipped("tictactoe-classic-4x4.rtab");
    run(&[&"export", &large, &"--format=c"]).refused(&["limit is 1", "C library"]);
    assert_eq!(
        run(&[&"export", &difference(), &"--format=c", &"--name=a;b"]).code,
        Some(2)
    );
    run(&[&"export", &difference(), &"--format=c", &"--ply=1"]).refused(&["every position"]);
}
