//! Whatever the text is, no parser panics or hangs, and what is accepted reads back the same.

#[path = "board.rs"]
mod board;
#[path = "../../common/trickle.rs"]
mod trickle;

use std::io;

use retrotab::staircase::{Profile, Staircase};
use retrotab::tictactoe::{Board, Rule, TicTacToe};
use retrotab::{Game, GridGame};
use retrotab_build::input::{self, Header, InputError, strict};
use trickle::Trickle;

pub fn check(bytes: &[u8]) {
    let numbers = |game: Staircase<'_>| game.parameters().collect::<Vec<_>>();
    let staircase = input::staircase(bytes).map(numbers);
    assert_eq!(input::staircase(Trickle(bytes)).map(numbers), staircase);
    check_message(&staircase);
    check_strict(strict::staircase(bytes).map(numbers), staircase);

    // The cases must not depend on how the bytes arrive.
    let boards: Vec<_> = input::boards(bytes).collect();
    assert_eq!(input::boards(Trickle(bytes)).collect::<Vec<_>>(), boards);
    boards.iter().for_each(check_message);
    check_strict(strict::boards(bytes), boards.into_iter().collect());

    for header in [Header::Detect, Header::Present, Header::Absent] {
        let matrix = input::matrix(bytes, header);
        check_message(&matrix);
        if let Ok(matrix) = matrix {
            input::staircase_of(&matrix, &matrix).unwrap();
        }
    }

    let text = io::read_to_string(input::decoded(bytes)).unwrap();
    check_position(&text);
    check_position(&input::normalized(&text));
}

/// A message is one line, and cannot drive the terminal.
fn check_message<T>(result: &Result<T, InputError>) {
    if let Err(error) = result {
        assert!(!error.to_string().contains(char::is_control), "{error:?}");
    }
}

fn check_strict<T: PartialEq>(strict: Result<T, InputError>, lenient: Result<T, InputError>) {
    check_message(&strict);
    assert!(strict.is_err() || strict == lenient);
}

fn check_position(text: &str) {
    board::check(text);
    if let Ok(board) = text.parse::<Board>() {
        assert_eq!(board.to_string().parse(), Ok(board));
    }
    if let Ok(profile) = text.parse::<Profile>() {
        assert_eq!(profile.to_string().parse(), Ok(profile));
        check_in(&Staircase::new(1, 63, &[0; 63], &[0; 63]).unwrap(), text);
        check_in(&Staircase::new(63, 1, &[0; 63], &[0; 63]).unwrap(), text);
    }
    check_in(&Staircase::new(3, 4, &[0; 12], &[0; 12]).unwrap(), text);
    check_in(&TicTacToe::default(), text);
    check_in(&TicTacToe::new(4, 5, 4, Rule::Classic).unwrap(), text);
}

fn check_in(game: &impl GridGame, text: &str) {
    if let Ok(position) = game.parse(text) {
        assert_eq!(game.parse(&position.to_string()), Ok(position));
        assert_eq!(game.admit(position), Ok(position));
    }
}
