//! The subcommands of a game that has only its rules.

#[path = "../../../examples/tapatan.rs"]
#[allow(dead_code, reason = "its main")]
mod example;

use std::ffi::OsStr;

use retrotab::rules::{Played, Rules};
use retrotab::{Side, Step};
use retrotab_build::command;
use serde_json::{Value, json};
use tempfile::TempPath;

use crate::common::{Run, run};
use crate::fixtures::file_of;
use crate::program;
use example::Tapatan;

#[test]
#[ignore = "the other tests run it, as the game's program"]
fn program() {
    program::serve(|arguments| {
        command::Process::new(arguments.lines(), &retrotab_build::Alone)
            .run_rules([], |[]| Ok(Tapatan))
    });
}

pub fn tapatan(args: &[&dyn AsRef<OsStr>], input: &str) -> Run {
    program::run(
        &mut program::command("rules::program", "tapatan", args),
        input,
    )
}

fn table(encoding: &str) -> TempPath {
    let table = file_of(b"");
    tapatan(&[&"build", &"--encoding", &encoding, &"-o", &table], "").answers();
    table
}

fn object(run: Run) -> Value {
    serde_json::from_str(&run.answers()).unwrap()
}

#[test]
fn it_is_described_proved_and_exported_alike_in_both_encodings() {
    let [fast, tiny] = ["fast", "tiny"].map(|encoding| {
        let table = table(encoding);
        let proof = tapatan(&[&"verify", &table, &"--deep"], "").answers();
        assert!(proof.contains("every value follows from the rules"));
        let info = object(tapatan(&[&"info", &table, &"--json"], ""));
        assert_eq!(info, object(run(&[&"info", &table, &"--json"])));
        assert_eq!(
            (&info["scoring"], &info["encoding"]),
            (&json!("outcome"), &json!(encoding))
        );
        run(&[&"query", &table, &"start"]).refused(&["that game's own command"]);

        let rows = tapatan(&[&"export", &table], "").answers();
        assert_eq!(info["positions"], rows.lines().count() - 1);
        let drawn = rows
            .lines()
            .filter(|row| row.split(',').nth(1) == Some("0"));
        assert_eq!(info["for_mover"]["draws"], drawn.count());
        rows
    });
    assert!(fast == tiny);
    assert!(fast.starts_with("position,value,best,plies,to_move,keeps\n.../.../...:x,1,b2,"));
    let estimate = tapatan(&[&"build", &"--dry-run"], "")
        .answers()
        .replace(',', "");
    assert!(estimate.starts_with(&format!("positions  {}\n", fast.lines().count() - 1)));
}

#[test]
fn a_position_is_its_own_text_or_the_moves_from_the_start() {
    let (fast, tiny) = (table("fast"), table("tiny"));
    for table in [&fast, &tiny] {
        let answers = tapatan(
            &[&"query", table],
            "start\n.../.../...:x\nA1\nb1\nb1, a1 b2\nb1a1b2\n",
        );
        let answers = answers.answers();
        let answers = Vec::from_iter(answers.lines());
        assert!(answers[..4] == ["1", "1", "0", "-1"] && answers[4] == answers[5]);
        tapatan(&[&"query", table, &"a1 b2 a1 c3"], "")
            .refused(&["move 3 is not legal, at \"a1 c3\""]);
        tapatan(&[&"query", table, &"nonsense"], "")
            .refused(&["expected a board", "the legal moves are a1, "]);
    }
    assert_eq!(
        tapatan(&[&"query", &fast, &".X./.../...:o"], "").answers(),
        "-1\n"
    );
    tapatan(&[&"query", &fast, &"XXX/XXX/XXX:o"], "").refused(&["three pieces each"]);
    tapatan(&[&"query", &tiny, &".X./.../...:o"], "").refused(&["use `fast`", "give the moves"]);
}

#[test]
fn a_draw_is_shown_and_played() {
    let table = table("tiny");
    let answer = object(tapatan(&[&"query", &table, &"a1", &"--json"], ""));
    assert_eq!(
        (&answer["value"], &answer["plies"]),
        (&json!(0), &json!(null))
    );
    let shown = tapatan(&[&"show", &table, &"a1"], "").answers();
    assert!(
        shown.contains("it is a draw") && shown.ends_with("can go on for ever.\n"),
        "{shown}"
    );
    let played = tapatan(&[&"play", &table], "a1\nquit\n").answers();
    assert!(
        played.contains("Your move 1, a1, turned a win in"),
        "{played}"
    );
}

/// A game of 2^64 positions in one tier.
struct Endless;

impl Rules for Endless {
    type Position = u64;
    type Action = u64;
    type Key = u64;

    const NAME: &'static str = "endless";

    fn start(&self) -> u64 {
        1
    }

    fn to_move(&self, _: u64) -> Side {
        Side::Max
    }

    fn moves(&self, at: u64) -> impl Iterator<Item = Step<u64, u64>> {
        (0..16).map(move |action| Step {
            action,
            score: 0,
            next: at.wrapping_mul(16) + action,
        })
    }

    fn result(&self, _: u64) -> i64 {
        0
    }

    fn key(&self, at: u64) -> u64 {
        at
    }

    fn position(&self, key: u64) -> u64 {
        key
    }
}

#[test]
#[ignore = "the next test runs it, with little memory"]
fn outgrowing() {
    program::serve(|_| {
        let mut builder = retrotab_build::Builder::new().memory(1);
        let built = builder.to_vec(&Played::new(Endless));
        println!("{}", built.unwrap_err());
        std::process::ExitCode::SUCCESS
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_game_that_outgrows_the_memory_ends_in_an_error() {
    let direct = program::command("rules::outgrowing", "", &[]);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -d 200000 && exec \"$@\"", "sh"]);
    limited.arg(direct.get_program()).args(direct.get_args());
    limited.envs(
        direct
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    let said = program::run(&mut limited, "").answers();
    assert!(
        said.starts_with("not enough memory: the game outgrew the"),
        "{said}"
    );
}
