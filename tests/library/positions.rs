//! Reading, writing and playing positions, and the rule that an illegal one breaks.

use retrotab::{Cell, GridGame, PositionError, staircase, tictactoe};

fn difference() -> tictactoe::Table<'static> {
    tictactoe::Table::from_bytes(include_bytes!("../../tables/tictactoe.rtab")).unwrap()
}

fn classic() -> tictactoe::Table<'static> {
    tictactoe::Table::from_bytes(include_bytes!("../../tables/tictactoe-classic.rtab")).unwrap()
}

/// Two rows and three columns.
fn sample() -> staircase::Table<'static> {
    staircase::Table::from_bytes(include_bytes!("../../tables/staircase-sample.rtab")).unwrap()
}

/// The position as it prints, or the message that refuses it.
fn shown(position: Result<impl ToString, PositionError>) -> String {
    position.map_or_else(|error| error.to_string(), |position| position.to_string())
}

#[test]
fn every_spelling_of_a_board() {
    for text in [
        ".OO/X.O/OXO:x",
        ".oo/x.o/oxo:X",
        "_OO/X_O/OXO x",
        ".OOX.OOXO:x",
        " .OO / X.O / OXO : x\r\n",
    ] {
        assert_eq!(shown(difference().parse(text)), ".OO/X.O/OXO:x", "{text:?}");
    }
    assert_eq!(shown(classic().parse("X../.O./...")), "X../.O./...:x");
    assert_eq!(shown(classic().parse("X........")), "X../.../...:o");
}

#[test]
fn every_spelling_of_a_profile() {
    for text in ["3,1", "3 1", "3, 1", "3,1,0,0", " 3\t1\n"] {
        assert_eq!(shown(sample().parse(text)), "3,1", "{text:?}");
    }
    assert_eq!(shown(sample().parse("0")), "0,0");
    let table = sample();
    let value = |text: &str| table.value(text.parse().unwrap()).unwrap();
    // The second player takes 1 from the last cell.
    assert_eq!([value("3,2"), value("3,2,0")], [-1, -1]);
    assert_eq!(value("0"), 2);
}

#[test]
fn an_illegal_board_names_its_fault() {
    let faults = [
        ("", "the position is empty"),
        ("X../.0./...", "expected O, X or . for a cell, found '0'"),
        ("X../../...", "row 2 has 2 cells, but row 1 has 3"),
        ("X.......", "expected 9 cells, found 8"),
        ("X./../..", "expected a 3x3 board, found 3x2"),
        ("X../.../...:first", "expected o or x for the side to move"),
        (
            "XX./.../...",
            "with 2 X and 0 O the counts cannot say who moves: add :o or :x",
        ),
        (
            "XXX/OOO/...:x",
            "both sides have a line, but the first line ends the game",
        ),
        (&".".repeat(1000), "a board has 1 to 25 cells"),
    ];
    for (text, message) in faults {
        assert_eq!(shown(classic().parse(text)), message);
    }
    assert_eq!(
        difference().parse("X../.O./..."),
        Err(PositionError::SideMissing)
    );
}

#[test]
fn an_illegal_profile_names_its_fault() {
    let faults = [
        ("1,2", "row 2 is longer than row 1"),
        ("4", "row 1 is longer than the grid, which has 3 columns"),
        (
            "1,1,1",
            "the profile has more rows than the grid, which has 2",
        ),
        (
            "3,,1",
            "expected a whole number from 0 up for the length of row 2",
        ),
        (
            "-1",
            "expected a whole number from 0 up for the length of row 1",
        ),
        (
            "2.5",
            "expected a whole number from 0 up for the length of row 1",
        ),
    ];
    for (text, message) in faults {
        assert_eq!(shown(sample().parse(text)), message);
    }
    for foreign in ["4,0", "1,1,1", "62,0"] {
        assert!(
            sample().value(foreign.parse().unwrap()).is_err(),
            "{foreign}"
        );
    }
}

#[test]
fn moves_are_played_or_refused() {
    fn play(
        game: &impl GridGame,
        text: &str,
        row: usize,
        column: usize,
    ) -> Result<String, PositionError> {
        let next = game.play(game.parse(text).unwrap(), Cell { row, column })?;
        Ok(next.to_string())
    }
    let (grid, board) = (sample(), classic());
    let (grid, board) = (grid.game(), board.game());
    assert_eq!(play(grid, "2,0", 1, 0).unwrap(), "2,1");
    assert_eq!(play(grid, "2,0", 0, 1), Err(PositionError::CellTaken));
    assert_eq!(play(grid, "2,0", 1, 1), Err(PositionError::CellBlocked));
    assert_eq!(play(grid, "1,1", 1, 1), Err(PositionError::CellBlocked));
    assert_eq!(play(grid, "3,0", 0, 3), Err(PositionError::CellOutside));
    assert_eq!(play(board, "X../.../...", 1, 2).unwrap(), "X../..O/...:x");
    assert_eq!(
        play(board, "X../.../...", 0, 0),
        Err(PositionError::CellTaken)
    );
    assert_eq!(
        play(board, "X../.../...", 0, 3),
        Err(PositionError::CellOutside)
    );
    assert_eq!(
        play(board, "XXX/OO./...", 1, 2),
        Err(PositionError::GameOver)
    );
}
