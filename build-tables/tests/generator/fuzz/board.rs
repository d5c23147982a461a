//! Whatever the text is, the board reader neither loses, invents nor reorders a mark.

use retrotab::tictactoe::{Board, Convention, Mark, Rule, TicTacToe};

const SHAPES: [(usize, usize); 7] = [(1, 1), (1, 3), (3, 1), (2, 2), (2, 3), (3, 3), (4, 5)];

pub fn check(text: &str) {
    let numbers = Convention::default().marks("0,1,-1".parse().unwrap());
    for (rows, columns) in SHAPES {
        // With lines so long, few boards have two winners.
        let game = TicTacToe::new(rows, columns, rows.max(columns), Rule::Classic).unwrap();
        let read = game.parse_with(text, Convention::default());
        match read {
            Ok(board) => check_marks(text, board),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
        if let (Ok(noted), Ok(board)) = (text.parse::<Board>(), read) {
            assert!(noted.cells().eq(board.cells()) && noted.to_move() == board.to_move());
        }
        let with_marks = game.parse_with(text, numbers);
        if !text.contains(['0', '1']) {
            assert_eq!(with_marks.ok(), read.ok());
        }
        let begun = game.rows_begun(text, numbers);
        assert!(begun.is_none_or(|begun| begun < rows));
    }
}

/// The text's X and O are the board's, in order, and then perhaps the side to move.
fn check_marks(text: &str, board: Board) {
    let is_foreign = |it: char| !it.is_ascii() || it.is_alphabetic() && !"xobXOB".contains(it);
    if text.contains(is_foreign) || text.contains(['`', '~']) {
        return;
    }
    let mark = |symbol| Mark::from_symbol(symbol).ok().flatten();
    let written = Vec::from_iter(text.chars().filter_map(mark));
    let placed = Vec::from_iter(board.cells().flatten());
    let rest = written.strip_prefix(&placed[..]);
    assert!(
        rest.is_some_and(|rest| rest.is_empty() || rest == [board.to_move()]),
        "{board}"
    );
}
