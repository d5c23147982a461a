//! Tables that carry their rules, which the stock command serves with nothing else.

#![cfg(feature = "modules")]

use retrotab::AnyTable;
use retrotab::any::Carried;
use serde_json::{Value, json};
use tempfile::TempPath;

use crate::common::{feed, retrotab, run, shipped};
use crate::fixtures::file_of;
use crate::rules::tapatan;

const CONNECT_FOUR: &str = "connect-four-5x4.rtab";

/// The module of a shipped table. Compiling one takes the WebAssembly target, as in `.ci/modules`.
pub fn module(table: &str) -> TempPath {
    match AnyTable::read(shipped(table)).unwrap().rules().carried() {
        Ok(Some(Carried::Module(wasm))) => file_of(&wasm),
        _ => panic!("{table} has no module"),
    }
}

#[test]
fn a_module_and_the_native_rules_write_the_shipped_bytes() {
    let (wasm, table) = (module("tapatan.rtab"), file_of(b""));
    let expected = std::fs::read(shipped("tapatan.rtab")).unwrap();
    run(&[&"build", &"rules", &wasm, &"-o", &table]).answers();
    assert!(std::fs::read(&table).unwrap() == expected);
    tapatan(&[&"build", &"--rules", &wasm, &"-o", &table], "").answers();
    assert!(std::fs::read(&table).unwrap() == expected);
}

#[test]
fn the_stock_command_says_what_the_games_own_does() {
    let table = shipped("tapatan.rtab");
    for arguments in [
        &["query", "start", "a1 b2", "X../.O./...:x", "--json"][..],
        &["show", "b2 a1"],
        &["play", "--level=medium", "--seed=3"],
        &["verify", "--deep"],
        &["export"],
    ] {
        let mut all = Vec::from_iter(arguments.iter().map(|it| it as _));
        all.insert(1, &table as _);
        let input = "b2\nhint\nundo\nquit\n";
        assert_eq!(
            feed(&mut retrotab(&all), input).answers(),
            tapatan(&all, input).answers()
        );
    }
    assert!(
        run(&[&"info", &table])
            .answers()
            .contains("carried as a module")
    );
}

#[test]
fn a_tiny_table_speaks_in_moves_and_refuses_what_it_cannot_vouch_for() {
    let (wasm, table) = (module("tapatan.rtab"), file_of(b""));
    run(&[&"build", &"rules", &wasm, &"--encoding=tiny", &"-o", &table]).answers();
    run(&[&"query", &table, &"X../.O./...:x"]).refused(&["give the moves"]);
    let answer = run(&[&"query", &table, &"a1 a2 b1 b2", &"--json"]).answers();
    let best = &serde_json::from_str::<Value>(&answer).unwrap()["moves"][0];
    assert_eq!(
        (&best["move"], &best["next"]),
        (&json!("c1"), &json!("a1 a2 b1 b2 c1"))
    );
}

/// Tromp found 5x4 to be a draw.
#[test]
fn parameters_are_set_by_name() {
    assert_eq!(
        run(&[&"query", &shipped(CONNECT_FOUR), &"start"]).answers(),
        "0\n"
    );
    let (wasm, table) = (module(CONNECT_FOUR), file_of(b""));
    let build = |setting: &str| {
        run(&[
            &"build",
            &"rules",
            &wasm,
            &"--set=rows=3",
            &"--set",
            &setting,
            &"-o",
            &table,
        ])
    };
    build("columns=4").answers();
    assert!(run(&[&"info", &table]).answers().contains("[4, 3]"));
    build("width=4").refused(&["no parameter \"width\"", "columns="]);
    build("columns=400").refused(&["refuse their parameters"]);
    assert_eq!(build("columns").code, Some(2));
}

#[test]
fn a_file_that_is_no_module_of_the_game_is_refused() {
    let (text, table) = (shipped("staircase-sample.txt"), file_of(b""));
    run(&[&"build", &"rules", &text, &"-o", &table])
        .refused(&["staircase-sample.txt", "expected a WebAssembly"]);
    tapatan(
        &[&"build", &"--rules", &module(CONNECT_FOUR), &"-o", &table],
        "",
    )
    .refused(&["parameters"]);
}
