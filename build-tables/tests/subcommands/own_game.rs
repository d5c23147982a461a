//! The subcommands of a game that is not built in and is not played on a grid.

use std::ffi::OsStr;

use retrotab::{Game, Index, Side, Step};
use retrotab_build::Solvable;
use retrotab_build::command::{self, Notation};
use serde_json::{Value, json};
use tempfile::TempPath;

use crate::common::Run;
use crate::fixtures::{file_of, sample};
use crate::program;

/// The mover takes one stone for a point, or two stones for nothing but another turn.
struct Pile(u64);

type Position = (u64, Side);

impl Solvable for Pile {}

impl Game for Pile {
    type Position = Position;
    type Action = u64;
    type Value = i64;

    const NAME: &'static str = "pile";

    fn parameters(&self) -> impl Iterator<Item = i64> {
        [self.0 as i64].into_iter()
    }

    fn to_move(&self, (_, mover): Position) -> Side {
        mover
    }

    fn moves(&self, (left, mover): Position) -> impl Iterator<Item = Step<u64, Position>> {
        (1..=left.min(2)).map(move |action| Step {
            action,
            score: mover.orient((action == 1).into()),
            next: (left - action, if action == 1 { !mover } else { mover }),
        })
    }

    fn final_score(&self, _: Position) -> i64 {
        0
    }

    fn value(&self, _: Position, score: i64) -> i64 {
        score
    }

    fn levels(&self) -> u64 {
        1
    }

    fn block_len(&self, _: u64) -> u64 {
        self.0 + 1
    }

    fn index(&self, (slot, _): Position) -> Index {
        Index { block: 0, slot }
    }

    fn position(&self, index: Index) -> Position {
        (index.slot, Side::Max)
    }
}

/// Its texts have all that a spreadsheet or a parser could take amiss.
impl Notation<Position, u64> for Pile {
    fn parse(&self, text: &str) -> Result<Position, String> {
        match text {
            "start" => Ok((self.0, Side::Max)),
            _ => Ok((text.parse().or(Err("expected a count"))?, Side::Max)),
        }
    }

    fn print(&self, (left, mover): Position) -> String {
        format!("={left},\"{mover:?}\"")
    }

    fn print_move(&self, taken: u64) -> String {
        ["One", "Two"][taken as usize - 1].into()
    }

    fn draw(&self, (left, _): Position) -> String {
        "o".repeat(left as usize)
    }
}

#[test]
#[ignore = "the other tests run it, as the game's program"]
fn program() {
    let new = |[stones]: [i64; 1]| Ok(Pile(stones.try_into().or(Err("too few stones"))?));
    program::serve(|arguments| {
        command::Process::new(arguments.lines(), &retrotab_build::Alone).run([("stones", 9)], new)
    });
}

fn pile(args: &[&dyn AsRef<OsStr>], input: &str) -> Run {
    program::run(
        &mut program::command("own_game::program", "pile", args),
        input,
    )
}

/// By hand, for the mover: v(0) = 0, v(1) = 1, and v(n) = max(1 - v(n - 1), v(n - 2)) = n % 2.
fn three_stones() -> TempPath {
    let table = file_of(b"");
    pile(&[&"build", &"--stones", &"3", &"-o", &table], "").answers();
    table
}

#[test]
fn it_is_built_described_and_proved() {
    let table = three_stones();
    let info: Value =
        serde_json::from_str(&pile(&[&"info", &table, &"--json"], "").answers()).unwrap();
    assert_eq!(
        (&info["game"], &info["parameters"]),
        (&json!("pile"), &json!([3]))
    );
    let proof = pile(&[&"verify", &table, &"--deep"], "").answers();
    assert!(proof.contains("every value follows from the rules"));
    assert!(
        pile(&[&"build", &"--dry-run"], "")
            .answers()
            .starts_with("positions  10\n")
    );
    pile(&[&"build", &"--stones", &"-1", &"--dry-run"], "").refused(&["too few stones"]);
    pile(&[&"query", &sample(), &"0"], "").refused(&["expected a table of pile", "staircase"]);
}

#[test]
fn it_is_queried() {
    let table = three_stones();
    assert_eq!(
        pile(&[&"query", &table], "0\n1\n2\nstart\n").answers(),
        "0\n1\n0\n1\n"
    );
    pile(&[&"query", &table, &"many"], "").refused(&["pile position \"many\": expected a count"]);
    pile(&[&"query", &table, &"4"], "").refused(&["not one of this game's"]);
    let answer = pile(&[&"query", &table, &"2", &"--json"], "").answers();
    let moves = ["One", "Two"]
        .map(|name| json!({"move": name, "value": 0, "best": true, "next": format!("2; {name}")}));
    let expected = json!({
        "position": "=2,\"Max\"", "to_move": "first", "value": 0, "moves": moves, "line": ["One", "One"]
    });
    assert_eq!(serde_json::from_str::<Value>(&answer).unwrap(), expected);
}

#[test]
fn it_is_shown_and_played() {
    let table = three_stones();
    let shown = pile(&[&"show", &table], "").answers();
    for part in [
        "the first player gains 1 more",
        "\nooo\n",
        "  Two  [1]\n",
        "One 1    One 0    One 1",
    ] {
        assert!(shown.contains(part), "no {part:?} in {shown}");
    }
    let played = pile(&[&"play", &table], "three\nTwo\nundo\nOne\nOne\n").answers();
    for part in [
        "Moves: One, Two",
        "\"three\" is not a move: the legal moves are One, Two.\nType a move, or hint",
        "The table plays One.",
        "The game is over: the first player gains 1 more.",
    ] {
        assert!(played.contains(part), "no {part:?} in {played}");
    }
}

#[test]
fn its_export_has_all_that_play_reaches_and_its_text_stays_text() {
    let table = three_stones();
    let expected = r#"position,value,best,to_move,keeps
"'=3,""Max""",1,One Two,first,One Two
"'=2,""Min""",0,One Two,second,One Two
"'=1,""Max""",1,One,first,One
"'=0,""Min""",0,,second,
"#;
    assert_eq!(pile(&[&"export", &table], "").answers(), expected);
    let rows = pile(&[&"export", &table, &"--format", &"jsonl"], "").answers();
    let first: Value = serde_json::from_str(rows.lines().next().unwrap()).unwrap();
    assert_eq!(
        first,
        json!({"position": "=3,\"Max\"", "value": 1, "best": "One Two", "to_move": "first", "keeps": "One Two"})
    );
}

#[test]
fn its_help_does_not_speak_of_the_built_in_games() {
    for subcommand in [
        "build", "query", "show", "play", "info", "verify", "export", "stats", "find", "review",
        "strategy",
    ] {
        let help = pile(&[&subcommand, &"--help"], "").answers();
        assert!(
            help.contains(&format!("Usage: pile {subcommand}")),
            "{help}"
        );
        for word in ["retrotab", "board", "grid", "classic"] {
            assert!(!help.contains(word), "{word} in {help}");
        }
    }
}
