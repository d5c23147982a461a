//! The command's side: `judge`, and where `build staircase` finds its scores.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

use crate::common::oracle::{Boards, Grid};
use crate::common::{Run, feed, retrotab, run, shipped};

const METHODS: [&str; 4] = ["table", "minimax", "memo", "alphabeta"];

fn judge(args: &str, input: &str) -> Run {
    feed(retrotab(&[&"judge"]).args(args.split(' ')), input)
}

#[test]
fn every_board_by_every_method() {
    let mut oracle = Boards::new(3, 3, 3, "difference");
    let (mut input, mut expected) = ("39366\n".to_owned(), String::new());
    for mut cells in Boards::all(9) {
        for (flag, mover) in [(0, b'X'), (1, b'O')] {
            let text = str::from_utf8(&cells).unwrap();
            input += &format!("{flag}\n{}\n{}\n{}\n", &text[..3], &text[3..6], &text[6..]);
            expected += &format!("{}\n", oracle.minimax(&mut cells, mover).unwrap().0);
        }
    }
    for option in METHODS
        .map(|method| format!("--method {method}"))
        .iter()
        .chain([&"--strict".into()])
    {
        assert!(
            judge(&format!("tictactoe {option}"), &input).answers() == expected,
            "{option}"
        );
    }
}

#[test]
fn a_staircase_by_every_method() {
    let grid = Grid::random(4, 4, -1_000_000_000_000..=1_000_000_000_000, 5);
    let expected = format!("{}\n", grid.values()[&vec![0; 4]]);
    for method in METHODS {
        assert_eq!(
            judge(&format!("staircase --method {method}"), &grid.text()).answers(),
            expected
        );
    }
    judge("staircase --strict", &grid.text()).refused(&["line 2", "0 to 100000"]);
}

#[test]
fn a_million_cases() {
    let input = format!(
        "1000000\n{}",
        "0\n.OO\nX.O\nOXO\n1\nXXX\nXXX\nXXX\n".repeat(500_000)
    );
    assert!(judge("tictactoe", &input).answers() == "2\n-8\n".repeat(500_000));
}

#[test]
fn earlier_answers_are_out_when_a_case_is_bad() {
    for method in METHODS {
        let judged = judge(
            &format!("tictactoe --method {method}"),
            "3\n0 .OO X.O OXO\n1 XXX XXX XXX\n1 XX\n",
        );
        judged.refused(&["standard input: line 4", "case 3"]);
        assert_eq!(judged.out, "2\n-8\n");
    }
}

#[test]
fn a_whole_case_is_answered_before_the_next_is_sent() {
    for method in METHODS {
        let mut judge = retrotab(&[&"judge", &"tictactoe", &"--method", &method]);
        let mut child = judge.spawn().unwrap();
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, answers) = mpsc::channel();
        let mut lines = BufReader::new(stdout).lines();
        std::thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
        // The first sending also holds the start of the second case.
        for (sent, expected) in [("2\n0\n.OO\nX.O\nOXO\n1\nXX", "2"), ("X\nXXX\nXXX\r", "-8")] {
            stdin.write_all(sent.as_bytes()).unwrap();
            let answer = answers.recv_timeout(Duration::from_secs(60));
            assert_eq!(answer.as_deref(), Ok(expected), "{method}");
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn stats_go_to_standard_error() {
    let quiet = judge("tictactoe --method minimax", "1 1 ... ... ...");
    let counted = judge("tictactoe --method minimax --stats", "1 1 ... ... ...");
    assert_eq!(
        (&*quiet.err, &*counted.err),
        ("", "nodes visited: 986410\n")
    );
    assert_eq!(quiet.answers(), counted.answers());
}

#[test]
fn a_hopeless_job_names_the_method_to_use() {
    let grid = Grid::random(10, 10, 0..=9, 6).text();
    judge("staircase --method minimax", &grid).refused(&["memo"]);
    let batch = format!("40000\n{}", "1 ... ... ...\n".repeat(40_000));
    judge("tictactoe --method minimax", &batch).refused(&["memo"]);
}

#[test]
fn two_matrix_files_build_the_contest_table() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, table] = ["A.csv", "B.csv", "t.rtab"].map(|name| folder.path().join(name));
    fs::write(&first, "0,1,2\n2,7,3\n9,1,2\n").unwrap();
    fs::write(&second, "0,1,2\n3,7,2\n2,3,1\n").unwrap();
    let build = |flags: &[&str]| {
        let mut command = retrotab(&[
            &"build",
            &"staircase",
            &"--first",
            &first,
            &"--second",
            &second,
        ]);
        feed(command.arg("-o").arg(&table).args(flags), "")
    };
    build(&[]).refused(&["A.csv: line 1", "--header or --no-header"]);
    assert!(build(&["--header"]).err.contains("grid: 2x3"));
    assert_eq!(
        fs::read(&table).unwrap(),
        fs::read(shipped("staircase-sample.rtab")).unwrap()
    );
    assert!(build(&["--no-header"]).err.contains("20 positions"));

    fs::write(&second, "0,3,7,2\n1,2,3,1\n").unwrap();
    build(&["--no-header"]).refused(&["B.csv: line 1", "--index or --no-index"]);

    fs::write(&second, "3,7,2\n").unwrap();
    build(&["--no-header"]).refused(&["A.csv and", "B.csv", "3x3 and 1x3"]);
    run(&[
        &"build",
        &"staircase",
        &"--first",
        &first,
        &"--second",
        &second,
        &"-o",
        &second,
    ])
    .refused(&["destroy the input"]);
}

#[test]
fn wrong_command_lines_exit_2() {
    for line in [
        "judge chess",
        "judge staircase --method guess",
        "build staircase --dry-run",
        "build staircase --dry-run --first a",
        "build staircase --dry-run in --first a --second b",
        "build staircase --dry-run in --header",
        "build staircase --dry-run --first - --second -",
        "build tictactoe --dry-run --threads 0",
        "build tictactoe --dry-run -o -",
        "build staircase --dry-run --first a --second b --header --no-header",
    ] {
        assert_eq!(
            feed(retrotab(&[]).args(line.split(' ')), "").code,
            Some(2),
            "{line}"
        );
    }
}
