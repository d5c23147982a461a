//! Very long, very wide and very sparse games under caps on memory and time, and names that a
//! terminal would obey.

#![cfg(target_os = "linux")]

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use retrotab::Encoding;
use retrotab_build::command::Process;
use serde_json::Value;
use tempfile::{NamedTempFile, TempPath};

use crate::common::{Run, feed, retrotab, shipped};
use crate::games::Heap;
use crate::{program, solved};

#[test]
#[ignore = "the other tests run it, as the game's program"]
fn program() {
    program::serve(|arguments| {
        let new = |[stones, most]: [i64; 2]| Ok(Heap { stones, most });
        Process::new(arguments.lines(), &retrotab_build::Alone)
            .run_rules([("stones", 5), ("most", 3)], new)
    });
}

/// The same command with 400 MB of memory and a minute of processor time.
fn capped(direct: &Command) -> Command {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -d 400000 && ulimit -t 60 && exec \"$@\"",
        "sh",
    ]);
    command.arg(direct.get_program()).args(direct.get_args());
    command.envs((direct.get_envs()).filter_map(|(name, value)| Some((name, value?))));
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn stock(args: &[&dyn AsRef<OsStr>]) -> Run {
    feed(&mut capped(&retrotab(args)), "")
}

fn heap(args: &[&dyn AsRef<OsStr>], input: &str) -> Run {
    program::run(
        &mut capped(&program::command("limits::program", "heap", args)),
        input,
    )
}

fn heap_table(stones: i64, most: i64) -> TempPath {
    let path = NamedTempFile::new().unwrap().into_temp_path();
    let table = solved(Heap { stones, most }, Encoding::Tiny);
    std::fs::write(&path, table.file().as_bytes()).unwrap();
    path
}

fn object(run: Run) -> Value {
    serde_json::from_str(&run.answers()).unwrap()
}

#[test]
fn boards_with_short_lines_are_listed_and_drawn() {
    let table = |size: &str, line: &str| {
        let path = NamedTempFile::new().unwrap().into_temp_path();
        let mut build = retrotab(&[
            &"build",
            &"tictactoe",
            &"--rule=classic",
            &"--encoding=tiny",
        ]);
        feed(
            build
                .args(["--size", size, "--line", line, "-o"])
                .arg(&path),
            "",
        )
        .answers();
        path
    };
    let one = table("5x5", "1");
    for flags in [&[][..], &["--reachable"], &["--sample=26"]] {
        let rows = feed(&mut capped(retrotab(&[&"export", &one]).args(flags)), "").answers();
        assert_eq!(rows.lines().count(), 1 + 26);
    }
    assert_eq!(object(stock(&[&"stats", &one, &"--json"]))["positions"], 26);
    stock(&[&"export", &one, &"--ply=13", &"--sample=1"]).refused(&["nothing to draw"]);

    let two = table("5x5", "2");
    let rows = stock(&[&"export", &two, &"--sample=1000"]).answers();
    assert_eq!(rows.lines().count(), 1 + 1000);
}

#[test]
fn a_position_may_have_a_hundred_thousand_moves() {
    let table = heap_table(100_000, 100_000);
    let answer = object(heap(&[&"query", &table, &"start", &"--json"], ""));
    let moves = answer["moves"].as_array().unwrap();
    assert!(moves.len() == 100_000 && moves[0]["move"] == "100000");
    assert!(heap(&[&"show", &table], "").answers().lines().count() > 100_000);
    let stats = object(heap(&[&"stats", &table, &"--json"], ""));
    assert_eq!(stats["openings"].as_array().unwrap().len(), 100_000);
    assert!(
        heap(&[&"play", &table], "hint\n100000\n")
            .answers()
            .contains("None of your moves")
    );
}

#[test]
fn a_line_may_have_a_million_plies() {
    let table = heap_table(1_000_000, 1);
    let answer = object(heap(&[&"query", &table, &"start", &"--json"], ""));
    assert_eq!(answer["line"].as_array().unwrap().len(), 1_000_000);
    let shown = heap(&[&"show", &table], "").answers();
    assert!(shown.contains("wins in 1000000 plies") && shown.len() < 20_000_000);
    let found = heap(&[&"find", &table], "").answers();
    assert!(found.lines().count() == 1_000_001 && found.len() < 40_000_000);
}

#[test]
fn the_texts_of_a_long_line_do_not_grow_with_its_square() {
    let table = solved(
        Heap {
            stones: 50_000,
            most: 1,
        },
        Encoding::Tiny,
    );
    let start = table.parse("start").unwrap();
    let line = table.named_line(&start);
    let texts = Vec::from_iter(line.map(|each| each.unwrap().next.text));
    assert!(texts.len() == 50_000 && texts.iter().all(|text| text.len() < 4200));
    assert_eq!(
        table.parse(&texts[999]).unwrap().position.node().key,
        49_000
    );
}

#[track_caller]
fn assert_harmless(run: &Run) {
    let is_obeyed = |symbol: char| symbol.is_control() && symbol != '\n';
    assert!(
        !run.out.contains(is_obeyed) && !run.err.contains(is_obeyed),
        "{run:?}"
    );
    assert!(!run.out.is_empty() || !run.err.is_empty());
}

#[test]
fn a_games_own_words_stay_text() {
    let table = heap_table(6, 3);
    for words in [
        "query start --json",
        "query ?",
        "query ? --keep-going --json",
        "show",
        "play",
        "stats",
        "stats --json",
        "find",
        "find --json",
        "review 3",
        "review 1 --json",
        "review ?",
        "strategy --side=first",
        "strategy --side=first --json",
        "export",
        "export --format=jsonl",
    ] {
        let mut args = Vec::from_iter(words.split(' '));
        args.insert(1, table.to_str().unwrap());
        let args = Vec::from_iter(args.iter().map(|it| it as &dyn AsRef<OsStr>));
        assert_harmless(&heap(&args, "hint\n\x1b[2J\n1\n"));
    }
}

#[test]
fn the_name_of_a_file_or_a_flag_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let (table, text) = (shipped("tictactoe.rtab"), shipped("staircase-sample.txt"));
    std::fs::copy(&table, folder.path().join("\x1b[31m.rtab")).unwrap();
    std::fs::copy(&text, folder.path().join("\x1b[31m.txt")).unwrap();
    for words in [
        "build tictactoe -o @new",
        "build tictactoe -o @/none/t",
        "build tictactoe -o @.txt",
        "build tictactoe --dry-run -o @.txt",
        "build tictactoe --size @ -o t",
        "build tictactoe --rule @",
        "build staircase @ -o t",
        "build staircase @.rtab -o t",
        "build staircase @.txt -o @.txt",
        "build staircase --first @.txt --second @ -o t",
        "build rules @.txt -o t",
        "verify @.rtab",
        "verify @.txt",
        "info @",
        "query @ start",
        "query @.rtab @",
        "query @.rtab --marks @",
        "show @",
        "play @",
        "stats @",
        "stats @.rtab @",
        "find @",
        "find @.rtab --plies @",
        "review @.rtab @",
        "strategy @.rtab --side @",
        "export @",
        "export @.rtab --name @",
        "judge staircase @",
        "man @.txt",
        "completions @",
        "@",
        "info --@",
    ] {
        let mut command = retrotab(&[]);
        command.args(words.replace('@', "\x1b[31m").split(' '));
        assert_harmless(&feed(
            command.current_dir(&folder).env("CLICOLOR_FORCE", "1"),
            "",
        ));
    }
}
