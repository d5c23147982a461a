use retrotab::Encoding;

use crate::common::oracle::Grid;
use crate::common::{feed, retrotab, run};
use crate::fixtures::*;

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn a_profile_shows_its_moves_and_a_running_score() {
    // The line takes B's 7, A's 9, B's 2, A's 1 and B's 1.
    assert_has(
        &run(&[&"show", &sample(), &"1"]).answers(),
        &[
            "Position 1,0 with the second player to move\nWith best play neither player gains more",
            "\n    1  2  3\n 1  # [0] .\n 2  3  .  .\n",
            "\n ply  second    first     second    first\n",
            "\n   1  r1c2 -7   r2c1  2   r1c3  0   r2c2  1\n   5  r2c3  0\n",
        ],
    );
    let start = run(&[&"show", &sample()]).answers();
    assert_has(&start, &["the first player gains 2 more"]);
}

#[test]
fn a_board_shows_its_moves_for_the_mover() {
    // X wins at once at the top right, holds off O for a draw below that, or else loses.
    assert_has(
        &run(&[&"show", &classic(), &"XX./OO./..."]).answers(),
        &[
            "with X to move\nWith best play X wins in 1 ply.",
            " 1  X     X    [W1]\n 2  O     O     D\n 3  L2    L2    L2\n",
            "Best line:\n ply  X\n   1  r1c3\n",
        ],
    );
    // O has the right column, and gets a second line on whichever cell X leaves.
    assert_has(
        &run(&[&"show", &difference(), &".OO/X.O/OXO:x"]).answers(),
        &[
            "O ends 2 lines ahead",
            " 1 [2]    O     O\n 2  X    [2]    O\n",
            "r1c1 1   r2c2 2\n",
        ],
    );
}

#[test]
fn a_finished_game_has_no_line() {
    let text = run(&[&"show", &classic(), &"XXX/OO./..."]).answers();
    assert_has(&text, &["The game is over: X wins.", " 2  O     O     .\n"]);
    assert!(!text.contains("line") && !text.contains('['), "{text}");
}

#[test]
fn sixteen_columns_of_the_largest_scores_fit_a_terminal() {
    let grid = Grid::random(4, 16, 900_000_000_000..=1_000_000_000_000, 3);
    let table = table_of(&grid.game(), Encoding::Fast);
    let text = run(&[&"show", &table, &"15,14,13,1"]).answers();
    assert!(text.lines().all(|line| line.len() <= 80), "{text}");
    let value = grid.values()[&vec![15, 14, 13, 1]];
    assert_has(&text, &[&format!("[{value}]"), &format!(" {value}\n")]);
}

#[test]
fn colour_is_only_added_on_request_and_no_color_forbids_it() {
    let show = |variables: &[&str]| {
        let mut command = retrotab(&[&"show", &classic(), &"XO./.../..."]);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        feed(command.envs(variables.iter().map(|name| (name, "1"))), "").answers()
    };
    let (plain, coloured) = (show(&[]), show(&["CLICOLOR_FORCE"]));
    assert!(!plain.contains('\x1b') && coloured.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
    assert_eq!(show(&["CLICOLOR_FORCE", "NO_COLOR"]), plain);
}
