//! A table that is replaced while a subcommand has it open.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use retrotab::Encoding;
use retrotab::tictactoe::{Rule, TicTacToe};

use crate::common::{Run, retrotab};
use crate::fixtures::*;

/// X completes the top row, which wins under `classic`.
const BOARD: &str = "XX./OO./...\n";

/// Runs a subcommand on the `classic` table up to its first line of output, makes `change`, and
/// gives it `rest` as input. The output is what follows that line.
fn across(change: &dyn Fn(&Path), subcommand: &str, first: &str, rest: &str) -> Run {
    let table = file_of(&fs::read(classic()).unwrap());
    let mut child = retrotab(&[&subcommand, &table]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let (mut stdout, mut out) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    stdin.write_all(first.as_bytes()).unwrap();
    stdout.read_line(&mut String::new()).unwrap();
    change(&table);
    // It may have stopped already.
    let _ = stdin.write_all(rest.as_bytes());
    drop(stdin);
    stdout.read_to_string(&mut out).unwrap();
    let output = child.wait_with_output().unwrap();
    let err = String::from_utf8(output.stderr).unwrap();
    let code = output.status.code();
    Run { code, out, err }
}

fn misere() -> tempfile::TempPath {
    table_of(
        &TicTacToe::new(3, 3, 3, Rule::Misere).unwrap(),
        Encoding::Fast,
    )
}

#[test]
fn a_change_in_place_stops_a_subcommand_before_it_gives_another_answer() {
    let copy = |path: &Path| fs::write(path, fs::read(misere()).unwrap()).unwrap();
    let copy_keeping_the_time = |path: &Path| {
        let time = fs::metadata(path).unwrap().modified().unwrap();
        copy(path);
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(time).unwrap();
    };
    let cut = |path: &Path| fs::write(path, "").unwrap();
    for change in [&copy as &dyn Fn(&Path), &copy_keeping_the_time, &cut] {
        let query = across(change, "query", BOARD, BOARD);
        query.refused(&["the file changed"]);
        assert_eq!(query.out, "");
        across(change, "play", "", "2 2\n").refused(&["the file changed"]);
        across(change, "export", "", "").refused(&["the file changed"]);
    }
}

#[test]
fn renaming_another_over_it_or_deleting_it_leaves_the_old_table_in_use() {
    let rename = |path: &Path| fs::rename(misere(), path).unwrap();
    let delete = |path: &Path| fs::remove_file(path).unwrap();
    for change in [&rename as &dyn Fn(&Path), &delete] {
        assert_eq!(across(change, "query", BOARD, BOARD).answers(), "-1\n");
    }
}
