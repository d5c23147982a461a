//! The subcommands of a puzzle that has several starts.

use std::ffi::OsStr;

use retrotab::Notation;
use retrotab::rules::Puzzle;
use retrotab_build::{Alone, command};
use serde_json::{Value, json};
use tempfile::TempPath;

use crate::common::Run;
use crate::fixtures::file_of;
use crate::program;

/// Reach 1 by halving an even number or by taking 3 away, so a multiple of 3 never does.
struct Countdown;

impl Puzzle for Countdown {
    type Position = u8;
    type Action = &'static str;
    type Key = u8;

    const NAME: &'static str = "countdown";

    fn start(&self) -> u8 {
        8
    }

    fn starts(&self) -> impl Iterator<Item = u8> {
        [9, 8, 10].into_iter()
    }

    fn moves(&self, number: u8) -> impl Iterator<Item = (&'static str, u8)> {
        let half = number.is_multiple_of(2).then_some(("halve", number / 2));
        half.into_iter()
            .chain((number > 3).then(|| ("take", number - 3)))
    }

    fn is_goal(&self, number: u8) -> bool {
        number == 1
    }

    fn key(&self, number: u8) -> u8 {
        number
    }

    fn position(&self, key: u8) -> u8 {
        key
    }
}

impl Notation<u8, &'static str> for Countdown {
    fn parse(&self, text: &str) -> Result<u8, String> {
        text.parse().or(Err("expected a number".into()))
    }

    fn print(&self, number: u8) -> String {
        number.to_string()
    }

    fn print_move(&self, name: &str) -> String {
        name.into()
    }
}

#[test]
#[ignore = "the other tests run it, as the game's program"]
fn program() {
    program::serve(|arguments| {
        command::Process::new(arguments.lines(), &Alone).run_rules([], |[]| Ok(Countdown))
    });
}

fn countdown(args: &[&dyn AsRef<OsStr>], input: &str) -> Run {
    program::run(
        &mut program::command("puzzle::program", "countdown", args),
        input,
    )
}

fn table(encoding: &str) -> TempPath {
    let table = file_of(b"");
    countdown(
        &[
            &"build",
            &"--encoding",
            &encoding,
            &"--from",
            &"16",
            &"-o",
            &table,
        ],
        "",
    )
    .answers();
    table
}

#[test]
fn every_start_is_solved_counted_and_exported() {
    // Each number that play reaches from 8, 9, 10 and 16, with its fewest moves.
    let expected = "1: 0, 2: 1, 3: , 4: 1, 5: 2, 6: , 7: 2, 8: 2, 9: , 10: 3, 13: 4, 16: 3";
    for table in ["fast", "tiny"].map(table) {
        countdown(&[&"verify", &table, &"--deep"], "").answers();
        let info = countdown(&[&"info", &table], "").answers();
        assert!(info.contains("solvable    9, and 3 are not"), "{info}");
        let rows = countdown(&[&"export", &table], "").answers();
        let rows = rows
            .lines()
            .skip(1)
            .map(|row| Vec::from_iter(row.split(',')));
        let mut rows = Vec::from_iter(rows.map(|row| (row[0].parse::<u8>().unwrap(), row[3])));
        rows.sort_unstable();
        let rows = rows
            .iter()
            .map(|(number, plies)| format!("{number}: {plies}"));
        assert_eq!(Vec::from_iter(rows).join(", "), expected);
        let values = countdown(&[&"query", &table, &"9", &"10", &"16"], "");
        assert_eq!(values.answers(), "0\n1\n1\n");
    }
    let estimate = countdown(&[&"build", &"--dry-run"], "").answers();
    assert!(estimate.starts_with("positions  10\n"), "{estimate}");
}

#[test]
fn it_speaks_of_solving_and_not_of_sides() {
    let table = table("fast");
    let answer = countdown(&[&"query", &table, &"start", &"--json"], "").answers();
    let object: Value = serde_json::from_str(&answer).unwrap();
    assert_eq!(
        (&object["plies"], &object["line"]),
        (&json!(2), &json!(["halve", "take"]))
    );
    let shown = ["start", "9", "1"].map(|at| countdown(&[&"show", &table, &at], "").answers());
    let played = countdown(&[&"play", &table], "hint\ntake\ntake\nhalve\n").answers();
    for (text, words) in [
        (&shown[0], "It can be solved in 2 moves."),
        (&shown[0], "Solution: halve take"),
        (&shown[1], "It cannot be solved."),
        (&shown[2], "It is solved."),
        (&played, "Try halve."),
        (
            &played,
            "turned a solution in 2 moves into a solution in 3 moves; halve was best",
        ),
        (&answer, "\"value\":1"),
    ] {
        assert!(text.contains(words), "no {words:?} in {text}");
        let of_sides = ["player", "first", "win", "draw", "to_move", "table"];
        assert!(!of_sides.iter().any(|word| text.contains(word)), "{text}");
    }
    countdown(&[&"play", &table, &"--level", &"easy"], "").refused(&["a puzzle has no sides"]);
}
