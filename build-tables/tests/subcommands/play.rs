use std::ffi::OsStr;

use crate::common::{feed, retrotab, run};
use crate::fixtures::*;

/// Asserts that a game with these lines typed prints each of `parts`, in order, and ends well.
#[track_caller]
fn transcript(args: &[&dyn AsRef<OsStr>], typed: &str, parts: &[&str]) -> String {
    let text = feed(retrotab(&[&"play"]).args(args), typed).answers();
    parts.iter().fold(text.as_str(), |rest, part| {
        let split = rest.split_once(part);
        split.unwrap_or_else(|| panic!("no {part:?} in:\n{text}")).1
    });
    text
}

#[test]
fn a_blunder_is_punished_and_listed() {
    transcript(
        &[&classic(), &"XX./OO./..."],
        "3 1\n",
        &[
            "You are X.",
            "The table plays r2c3.",
            "The game is over: O wins.",
            "Your move 1, r3c1, turned a win in 1 ply into a loss in 2 plies; r1c3 was best.",
        ],
    );
}

#[test]
fn the_result_is_the_value_plus_what_was_lost() {
    // The start is worth 2. After A's 2, taking r2c1 is worth 3 where r1c2 is worth 0.
    let text = transcript(
        &[&sample(), &"--as", &"second"],
        "2 1\n2 2\n2 3\n",
        &[
            "What the second player scores:\n 3 7 2\n 2 3 1\n",
            "The table plays r1c1.",
            " 1  #  +7 .\n 2  +2 .  .\n",
            "Your score minus the table's: -2",
            "The table plays r1c2.",
            "The table plays r1c3.",
            "The game is over: the first player gains 6 more.",
            "Your move 1, r2c1, lost 3; r1c2 was best.",
            "Your move 2, r2c2, lost 1; r1c3 was best.",
        ],
    );
    assert!(!text.contains("Your move 3"), "{text}");
}

#[test]
fn a_mistyped_move_asks_again() {
    transcript(
        &[&sample()],
        "banana\n\n0 1\n1 2 3\n9 9\n2,2\n\x1b[A\nＲ１Ｃ１\n1 1\n",
        &[
            "\"banana\" is not a move",
            "\"0 1\" is not a move",
            "\"1 2 3\" is not a move",
            "Not r9c9: that cell is outside the grid.",
            "Here the only legal move is r1c1.",
            "Not r2c2: the cells above and to the left",
            "\"\\u{1b}[A\" is not a move",
            "The table plays r1c2.",
            "Not r1c1: that cell is already taken.",
            "None of your moves lost value.",
        ],
    );
}

#[test]
fn undo_takes_back_a_move_with_its_reply_and_its_blame() {
    // Against a corner opening only the centre holds the draw.
    let text = transcript(
        &[&classic(), &"--as", &"O"],
        "undo\n1 2\nundo\nhint\n2 2\nquit\n1 3\n",
        &[
            "The table plays r1c1.",
            "You have no move to take back.",
            "Your move: undo\n\n    1     2     3\n 1  X     .     .\n 2  .     .     .\n",
            " 2  L6   [D]    L6\n",
            "Try r2c2. With best play it is a draw.",
            "Your move: quit\nNone of your moves lost value.\n",
        ],
    );
    assert!(!text.contains("1 3"), "{text}");
}

#[test]
fn the_end_of_input_and_a_finished_position_end_cleanly() {
    assert!(transcript(&[&difference()], "", &[]).ends_with("Your move: \n"));
    transcript(
        &[&classic()],
        "2 2\n1 2",
        &["The table plays", "The table plays"],
    );
    let text = transcript(
        &[&difference(), &"XXX/XXX/XXX:o"],
        "",
        &["X ends 8 lines ahead"],
    );
    assert!(!text.contains("Your move"), "{text}");
}

#[test]
fn a_side_of_the_other_game_is_refused() {
    run(&[&"play", &sample(), &"--as", &"x"]).refused(&["expected first or second"]);
    run(&[&"play", &classic(), &"--as", &"first"]).refused(&["expected O or X"]);
}

#[test]
fn with_a_level_or_a_seed_the_table_varies_its_moves_and_repeats_them() {
    let game =
        |flag: String| transcript(&[&classic(), &"--as=o", &flag], "", &["The table plays r"]);
    let opening = |text: &str| text.split("plays r").nth(1).unwrap()[..3].to_owned();
    let mut openings = Vec::from_iter((0..16).map(|seed| opening(&game(format!("--seed={seed}")))));
    openings.sort();
    openings.dedup();
    assert_eq!(openings, ["1c1", "1c3", "3c1", "3c3"]);

    let first = game("--level=easy".into());
    let seed = first
        .split("--seed ")
        .nth(1)
        .unwrap()
        .split('.')
        .next()
        .unwrap();
    let again = transcript(
        &[&classic(), &"--as=o", &"--level=easy", &"--seed", &seed],
        "",
        &[],
    );
    assert_eq!(again, first);
}
