//! A game's parameters as flags, and its moves as typed.

use std::ffi::OsStr;

use retrotab_build::{Alone, command};

use crate::common::Run;
use crate::common::heap::{Heap, Slip};
use crate::fixtures::file_of;
use crate::program;

/// The program's name says what its parameter is called.
#[test]
#[ignore = "the other tests run it, as the game's program"]
fn program() {
    program::serve(|arguments| {
        let (parameter, slip) = match arguments.lines().next() {
            Some("threads") => ("threads", Slip::None),
            Some("force") => ("force", Slip::None),
            Some("unreported") => ("stones", Slip::NoParameters),
            _ => ("stones", Slip::None),
        };
        command::Process::new(arguments.lines(), &Alone).run_rules([(parameter, 9)], |[stones]| {
            let stones = stones as u8;
            Ok(Heap { stones, slip })
        })
    });
}

fn heap(name: &str, args: &[&dyn AsRef<OsStr>], input: &str) -> Run {
    program::run(&mut program::command("flags::program", name, args), input)
}

#[test]
fn a_flag_that_the_table_would_not_record_is_refused() {
    let table = file_of(b"");
    heap("unreported", &[&"build", &"--stones=5", &"-o", &table], "")
        .refused(&["made from [5]", "`parameters` gives []"]);
    for name in ["threads", "force"] {
        heap(name, &[&"build", &"-o", &table], "").refused(&[name, "another flag"]);
    }
}

#[test]
fn names_that_differ_only_in_case_are_different_moves() {
    let table = file_of(b"");
    heap("stones", &[&"build", &"-o", &table], "").answers();
    for (name, position) in [("bxc4", "8 pp b"), ("Bxc4", "7 pp b"), ("PASS", "9 p- b")] {
        let shown = heap("stones", &[&"show", &table, &name], "").answers();
        assert!(shown.contains(position), "{shown}");
    }
    // With one stone left only `bxc4` is legal.
    heap("stones", &[&"query", &table, &"1 -- a; Bxc4"], "").refused(&["only legal move is bxc4"]);
    let played = heap("stones", &[&"play", &table, &"1 -- a"], "Bxc4\nquit\n").answers();
    assert!(!played.contains("The game is over"), "{played}");
}

/// With no passes, the mover loses just when the stones are a multiple of three.
#[test]
fn a_build_can_add_a_start() {
    let table = file_of(b"");
    heap("stones", &[&"build", &"--stones=2", &"-o", &table], "").answers();
    heap("stones", &[&"query", &table, &"12 -- a"], "").refused(&["12 -- a"]);
    for encoding in ["--encoding=fast", "--encoding=tiny"] {
        let build: [&dyn AsRef<_>; _] = [
            &"build",
            &"--stones=2",
            &"--from=12 -- a",
            &encoding,
            &"-o",
            &table,
        ];
        heap("stones", &build, "").answers();
        let answers = heap(
            "stones",
            &[&"query", &table, &"12 -- a", &"12 -- a; bxc4"],
            "",
        );
        assert_eq!(answers.answers(), "-1\n-1\n");
        heap("stones", &[&"verify", &table, &"--deep"], "").answers();
    }
}
