//! The subcommands, in the stock command and in a game's own.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use retrotab_build::command::Process;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::common::oracle::Boards;
use crate::common::{Run, feed, retrotab, run, shipped};
use crate::program;
use crate::tapatan::Tapatan;

#[test]
#[ignore = "the other tests run it, as the game's program"]
fn program() {
    program::serve(|arguments| {
        Process::new(arguments.lines(), &retrotab_build::Alone).run_rules([], |[]| Ok(Tapatan))
    });
}

fn tapatan(args: &[&dyn AsRef<OsStr>], input: &str) -> Run {
    program::run(
        &mut program::command("command::program", "tapatan", args),
        input,
    )
}

fn objects(run: Run) -> Vec<Value> {
    (run.answers().lines())
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn classic(subcommand: &str, flags: &[&str], input: &str) -> Run {
    feed(
        retrotab(&[&subcommand, &shipped("tictactoe-classic.rtab")]).args(flags),
        input,
    )
}

fn words(text: &Value) -> usize {
    text.as_str().unwrap().split_whitespace().count()
}

#[test]
fn tic_tac_toe_has_its_published_counts() {
    let stats = &objects(classic("stats", &["--json"], ""))[0];
    let rows = stats["rows"].as_array().unwrap();
    let total: u64 = rows
        .iter()
        .map(|row| row["positions"].as_u64().unwrap())
        .sum();
    assert!(total == 5478 && stats["positions"] == 5478);
    // X ends 626 boards with a line, and O 316.
    let ended = rows.iter().find(|row| row["plies"] == 0).unwrap();
    assert!(ended["outcome"] == "loss" && ended["positions"] == 626 + 316);
    let openings = stats["openings"].as_array().unwrap();
    assert!(openings.len() == 3 && openings.iter().all(|it| it["outcome"] == "draw"));
}

#[test]
fn only_moves_are_those_of_minimax() {
    let mut oracle = Boards::new(3, 3, 3, "classic");
    let mut has_only_move = |text: &&str| {
        let mut cells = Vec::from_iter(text[..11].bytes().filter(|&it| it != b'/'));
        let (mover, other) = if text.ends_with('x') {
            (b'X', b'O')
        } else {
            (b'O', b'X')
        };
        let (value, plies) = oracle.minimax(&mut cells, mover).unwrap();
        let keeps = (0..9).filter(|&at| cells[at] == b'.').map(|at| {
            let mut next = cells.clone();
            next[at] = mover;
            plies > 0 && oracle.minimax(&mut next, other).unwrap().0 == value
        });
        let keeps = Vec::from_iter(keeps);
        keeps.len() > 1 && keeps.iter().filter(|&&it| it).count() == 1
    };
    let (all, found) = (
        classic("find", &[], "").answers(),
        classic("find", &["--only-move"], "").answers(),
    );
    assert!(
        all.lines().count() == 5478 && found.lines().eq(all.lines().filter(&mut has_only_move))
    );
    let first = classic("find", &["--only-move", "--limit=7"], "").answers();
    assert!(first.lines().eq(found.lines().take(7)));
    assert_eq!(classic("find", &["--plies=5..3"], "").code, Some(2));
    run(&[&"find", &shipped("tictactoe.rtab"), &"--plies=1"]).refused(&["no plies"]);
}

#[test]
fn a_review_tells_a_blunder_from_a_slow_win() {
    // The edge loses to the centre. Then X overlooks a line, but still has two threats.
    let game = "1. r2c2 r1c2 2. r1c1 r1c3 3. r3c1";
    let review = &objects(classic("review", &[game, "--json"], ""))[0];
    let moves = review["moves"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(moves.map(|it| json!([it["best"], it["keeps"]]))),
        json!([
            [true, true],
            [false, false],
            [true, true],
            [false, true],
            [false, true]
        ])
    );
    assert_eq!(
        review["moves"][4]["better"],
        json!({"move": "r3c3", "outcome": "win", "plies": 1})
    );
    classic("review", &["r1c1", "r1c1"], "").refused(&["move 2 is not legal", "r1c2"]);
    let late = classic("review", &["r1c3", "--from", "XX./OO./..."], "").answers();
    assert_eq!(late, "No move lost value.\nThe game is over: X wins.\n");
}

#[test]
fn a_game_of_your_own_answers_alike_in_both_encodings() {
    for encoding in ["fast", "tiny"] {
        let table = NamedTempFile::new().unwrap().into_temp_path();
        tapatan(&[&"build", &"--encoding", &encoding, &"-o", &table], "").answers();
        let rows = objects(tapatan(
            &[&"export", &table, &"--reachable", &"--format=jsonl"],
            "",
        ));
        let mut expected = BTreeMap::new();
        for row in &rows {
            let side = if row["to_move"] == "first" { 1 } else { -1 };
            let outcome =
                ["loss", "draw", "win"][(1 + side * row["value"].as_i64().unwrap()) as usize];
            *expected
                .entry(json!([outcome, row["plies"]]).to_string())
                .or_insert(0) += 1;
        }
        let stats = &objects(tapatan(&[&"stats", &table, &"--json"], ""))[0];
        let counted = stats["rows"].as_array().unwrap().iter().map(|row| {
            (
                json!([row["outcome"], row["plies"]]).to_string(),
                row["positions"].as_u64().unwrap(),
            )
        });
        assert_eq!(BTreeMap::from_iter(counted), expected);

        // What `find` prints, `query` reads.
        let all = tapatan(&[&"find", &table], "").answers();
        let answers = objects(tapatan(&[&"query", &table, &"--json"], &all));
        assert_eq!(answers.len(), rows.len());
        let mut only_moves = 0;
        for (answer, row) in answers.iter().zip(&rows) {
            let moves = answer["moves"].as_array().unwrap();
            let keeping = moves
                .iter()
                .filter(|it| it["value"] == answer["value"])
                .count();
            assert!(answer["position"] == row["position"] && keeping == words(&row["keeps"]));
            only_moves += usize::from(moves.len() > 1 && keeping == 1);
        }
        assert!(
            rows.iter()
                .any(|row| words(&row["keeps"]) > words(&row["best"]))
        );
        let found = tapatan(&[&"find", &table, &"--only-move"], "").answers();
        assert_eq!(found.lines().count(), only_moves);

        let drawn = tapatan(&[&"export", &table, &"--ply=1", &"--sample=50"], "").answers();
        assert!(
            drawn
                .lines()
                .skip(1)
                .filter(|row| row.matches('.').count() == 8)
                .count()
                == 50
        );
        let plan = &objects(tapatan(
            &[&"strategy", &table, &"--side=first", &"--json"],
            "",
        ))[0];
        assert!(plan["outcome"] == "win" && plan["moves"][0]["move"] == "b2");
        tapatan(&[&"strategy", &table], "").refused(&["--side first or --side second"]);
    }
}

#[test]
fn with_keep_going_every_line_has_an_answer() {
    let long = "X".repeat(100_000);
    let input = format!("XO.\nXX./OO./...\nnonsense\nXO.\n?\n{long}\nXXX/OOO/...:x\nstart\n");
    let plain = classic("query", &["--keep-going"], &input);
    plain.refused(&["line 1", "line 3", "line 6", "line 7", "6 of the positions"]);
    assert_eq!(plain.out, "\n-1\n\n\n\n\n\n0\n");
    let json = classic("query", &["--keep-going", "--json"], &input);
    let is_error = |line| serde_json::from_str::<Value>(line).unwrap()["error"].is_string();
    assert!(
        json.code == Some(1)
            && json
                .out
                .lines()
                .map(is_error)
                .eq(plain.out.lines().map(str::is_empty))
    );
    assert_eq!(
        classic("query", &["--keep-going", "?", "start"], "").out,
        "\n0\n"
    );
    assert_eq!(
        classic("query", &["--keep-going"], "start\n").answers(),
        "0\n"
    );

    let tiny = NamedTempFile::new().unwrap().into_temp_path();
    run(&[&"build", &"tictactoe", &"--encoding=tiny", &"-o", &tiny]).answers();
    let asked = feed(
        &mut retrotab(&[&"query", &tiny, &"--keep-going"]),
        "start\nXXX/.../...:x\nstart\n",
    );
    assert_eq!((asked.code, &*asked.out), (Some(1), "0\n\n0\n"));
}
