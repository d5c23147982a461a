use retrotab::Encoding;
use retrotab::tictactoe::{Rule, TicTacToe};
use serde_json::{Value, json};

use crate::common::run;
use crate::fixtures::*;

fn object(table: &std::path::Path) -> Value {
    serde_json::from_str(&run(&[&"info", &table, &"--json"]).answers()).unwrap()
}

#[test]
fn json_describes_a_board_and_a_staircase() {
    let game = TicTacToe::new(2, 4, 3, Rule::Misere).unwrap();
    let table = table_of(&game, Encoding::Small);
    let expected = json!({
        "game": "tictactoe", "rows": 2, "columns": 4, "line": 3, "rule": "misere",
        "positions": 2 * 6561, "encoding": "small",
        "bytes": table.metadata().unwrap().len(), "format_version": 1,
    });
    assert_eq!(object(&table), expected);
    let expected = json!({
        "game": "staircase", "rows": 2, "columns": 3, "positions": 10, "encoding": "fast",
        "bytes": sample().metadata().unwrap().len(), "format_version": 1,
    });
    assert_eq!(object(&sample()), expected);
}

#[test]
fn a_users_own_game_gets_only_info_and_checksums() {
    let table = table_of(&Counting(6), Encoding::Fast);
    let expected = json!({
        "game": "counting", "rows": null, "columns": null, "parameters": [6], "positions": 7,
        "encoding": "fast", "bytes": table.metadata().unwrap().len(), "format_version": 1,
    });
    assert_eq!(object(&table), expected);
    assert!(run(&[&"info", &table]).answers().contains("counting"));
    assert!(run(&[&"verify", &table]).answers().contains(": ok"));

    let reason = ["rules of \"counting\"", "only `info` and plain `verify`"];
    run(&[&"verify", &table, &"--deep"]).refused(&reason);
    for subcommand in ["query", "show", "play", "export"] {
        run(&[&subcommand, &table]).refused(&reason);
    }
}
