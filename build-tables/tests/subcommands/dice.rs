//! The subcommands of games with dice.

#[path = "../../../examples/ur.rs"]
#[allow(dead_code, reason = "its main")]
mod ur;
#[path = "../../../examples/yahtzee.rs"]
#[allow(dead_code, reason = "its main")]
mod yahtzee;

use retrotab_build::{Alone, command};
use serde_json::Value;
use tempfile::TempPath;

use crate::common::Run;
use crate::fixtures::file_of;
use crate::program;

#[test]
#[ignore = "the other tests run it, as the games' program"]
fn program() {
    program::serve(|arguments| {
        let process = command::Process::new(arguments.lines(), &Alone);
        match arguments.starts_with("ur") {
            true => process.run_rules([("pieces", 2)], ur::Ur::new),
            // Only the box `chance` is open.
            false => process.run_rules([("joker", 0), ("open", 1 << 12)], yahtzee::Yahtzee::new),
        }
    });
}

/// A game's program, and a table for it.
struct Game(&'static str, TempPath);

impl Game {
    fn built(name: &'static str, flags: &[&str]) -> Game {
        let game = Game(name, file_of(b""));
        game.build(flags).answers();
        game
    }

    fn build(&self, flags: &[&str]) -> Run {
        self.run(&["build", "-o"], flags, "")
    }

    /// The table goes between the two lists of arguments.
    fn run(&self, before: &[&str], after: &[&str], input: &str) -> Run {
        let args = [before, &[self.1.to_str().unwrap()], after].concat();
        let args = Vec::from_iter(args.iter().map(|arg| arg as _));
        program::run(&mut program::command("dice::program", self.0, &args), input)
    }

    fn says(&self, subcommand: &str, args: &[&str]) -> String {
        self.run(&[subcommand], args, "").answers()
    }

    fn value(&self, position: &str) -> f64 {
        self.says("query", &[position]).trim().parse().unwrap()
    }

    fn object(&self, subcommand: &str, args: &[&str]) -> Value {
        serde_json::from_str(&self.says(subcommand, &[args, &["--json"]].concat())).unwrap()
    }

    fn error(&self) -> f64 {
        self.object("info", &[])["error"].as_f64().unwrap()
    }
}

/// Jeroen Olieslagers gives 0.51857291 for the starter's chance to win with two pieces.
#[test]
fn each_encoding_keeps_its_tolerance_and_is_proved() {
    for (encoding, tolerance) in [("fast", "2e-7"), ("tiny", "1e-3")] {
        let ur = Game::built("ur", &["--encoding", encoding, "--tolerance", tolerance]);
        let (error, tolerance) = (ur.error(), tolerance.parse::<f64>().unwrap());
        assert!(tolerance / 4.0 < error && error <= tolerance, "{error}");
        assert!((ur.value("start") - 0.03714582).abs() <= error + 1e-8);
        assert!(ur.says("verify", &["--deep"]).contains("every value"));
        assert!(
            ur.says("verify", &["--sample", "100"])
                .contains("100 values")
        );
        let rows = ur.says("export", &[]).lines().count() - 1;
        assert_eq!(ur.object("info", &[])["positions"], rows);
        ur.build(&["--tolerance", "-1"])
            .refused(&["a finite tolerance above 0"]);
    }
}

/// A die is kept if it shows more than a fresh one can expect: 3.5 with one throw, and 4.25 with two.
#[test]
fn a_value_is_printed_as_finely_as_it_is_proved() {
    let yahtzee = Game::built("yahtzee", &["--tolerance", "1e-11"]);
    assert!((yahtzee.value("start") - 70.0 / 3.0).abs() <= yahtzee.error());
    assert_eq!(yahtzee.value("12456"), 11.0 + 3.0 * 4.25);
}

#[test]
fn a_throw_has_probabilities_and_no_best_move() {
    let ur = Game::built("ur", &[]);
    let answer = ur.object("query", &["start"]);
    let (outcomes, mut mean) = (answer["moves"].as_array().unwrap(), 0.0);
    for (outcome, ways) in outcomes.iter().zip([1.0, 4.0, 6.0, 4.0, 1.0]) {
        assert!(outcome["probability"] == ways / 16.0 && outcome["best"] == false);
        assert_eq!(
            outcome["value"],
            ur.value(outcome["next"].as_str().unwrap())
        );
        mean += ways / 16.0 * outcome["value"].as_f64().unwrap();
    }
    assert!((mean - ur.value("start")).abs() <= 2.0 * ur.error());
    assert!(ur.says("show", &[]).contains("with probability 0.3750"));
}

/// Each side's last piece needs a 1, so the mover wins 4 times in 7.
#[test]
fn a_position_is_read_from_its_board() {
    let ur = Game::built("ur", &[]);
    assert!((ur.value("....01X./......../....01O.:O") + 1.0 / 7.0).abs() <= ur.error());
    assert_eq!(ur.value("....01X./......../....01O.:O1"), -1.0);
    assert!(
        ur.says("show", &["....01X./......../....02..:X"])
            .contains("scores -1")
    );
    for wrong in [
        "XXX.00../......../....20..:X",
        "....20../......../....20..:X5",
        "X",
    ] {
        ur.run(&["query"], &[wrong], "")
            .refused(&["expected a board"]);
    }
}

#[test]
fn play_throws_from_its_seed_and_says_what_a_mistake_cost() {
    let yahtzee = Game::built("yahtzee", &[]);
    let play = |args: &[&str], input| yahtzee.run(&["play"], args, input).answers();
    let games = ["1", "1", "2"].map(|seed| play(&["--seed", seed], "keep\nkeep\nchance\n"));
    assert!(games[0] == games[1] && games[0].lines().skip(1).ne(games[2].lines().skip(1)));
    assert_eq!(games[0].matches("The dice give").count(), 3);

    let played = play(&["12456"], "hint\nchance\n");
    for words in [
        "Try keep56.",
        "scores 18.",
        "chance, lost 5.75 on average; keep56 was best",
    ] {
        assert!(played.contains(words), "no {words:?} in {played}");
    }
}
