//! Every subcommand says of a `tiny` board what it says of a `fast` one, for the boards of real games.

use std::path::Path;

use retrotab::Encoding;
use retrotab::tictactoe::{Rule, TicTacToe};

use crate::common::{feed, retrotab, run, shipped};
use crate::fixtures::table_of;

#[test]
fn the_answers_are_those_of_fast() {
    for &rule in Rule::ALL {
        let game = TicTacToe::new(3, 3, 3, rule).unwrap();
        let [fast, tiny] = [Encoding::Fast, Encoding::Tiny].map(|it| table_of(&game, it));
        let said = |table: &Path, subcommand: &str, rest: &[&str]| {
            let mut command = retrotab(&[&subcommand, &table]);
            feed(command.args(rest), "1 2\nhint\n3 3\n").answers()
        };
        for (subcommand, rest) in [
            ("query", &["O../.X./...:o", "--json"][..]),
            ("show", &["O../.../...:x"]),
            ("play", &[]),
        ] {
            assert_eq!(said(&tiny, subcommand, rest), said(&fast, subcommand, rest));
        }
        assert!(said(&tiny, "export", &[]) == said(&fast, "export", &["--reachable"]));
    }
}

#[test]
fn a_board_of_no_game_is_refused_with_the_way_round() {
    let table = shipped("tictactoe-classic-4x4.rtab");
    for board in ["XX../..../..../....:o", "XXXX/OO.O/O.../....:x"] {
        for subcommand in ["query", "show", "play"] {
            run(&[&subcommand, &table, &board]).refused(&["no game", "use `fast`"]);
        }
    }
}

#[test]
fn past_twenty_cells_tiny_is_the_default_and_the_only_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("t.rtab");
    let build = |flags: &[&str]| {
        let mut command = retrotab(&[&"build", &"tictactoe", &"-o", &output]);
        let game = ["--size", "3x7", "--line", "2", "--rule", "classic"];
        feed(command.args(game).args(flags), "")
    };
    build(&["--encoding", "small"]).refused(&["20 cells", "`tiny`"]);
    build(&[]).answers();
    assert!(run(&[&"info", &output]).answers().contains("tiny"));
    // The first mark has more neighbours than one reply can take.
    assert_eq!(run(&[&"query", &output, &".".repeat(21)]).answers(), "-1\n");
}
