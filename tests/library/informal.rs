//! Boards as people and their programs write them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use retrotab::tictactoe::{Board, Convention, MAX_CELLS, Mark, Rule, TicTacToe};

/// The 3×3 position as it prints, or the message that refuses it.
fn read(text: &str, convention: Convention) -> String {
    let game = TicTacToe::new(3, 3, 3, Rule::Classic).unwrap();
    let board = game.parse_with(text, convention);
    board.map_or_else(|error| error.to_string(), |board| board.to_string())
}

fn plain() -> Convention {
    Convention::default()
}

fn marks(marks: &str) -> Convention {
    plain().marks(marks.parse().unwrap())
}

#[test]
fn one_board_in_every_form() {
    for text in [
        "x,o,b,b,x,b,b,b,o",
        "x;o;b;b;x;b;b;b;o;",
        "x,o,,,x,,,,o",
        "X O . . X . . . O",
        "X, O, ., _, X, -, ·, None, O",
        "XO--X---O",
        "XO**X***O",
        "  0 1 2\n0 X O .\n1 . X .\n2 . . O",
        "  1 2 3\nA X O  \nB   X  \nC     O",
        "3 X O -\n2 - X -\n1 - - O\n  a b c",
        " abc\n1XO.\n2.X.\n3..O",
        "0: X O .\n1: . X .\n2: . . O",
        "a b c\nX O .\n. X .\n. . O",
        "1 2 3\nX O .\n. X .\n. . O:x",
        ",0,1,2\n0,X,O,\n1,,X,\n2,,,O",
        "   1   2   3\n1  X | O |\n  ---+---+---\n2    | X |\n  ---+---+---\n3    |   | O",
        "    a   b   c\n  +---+---+---+\n1 | X | O |   |\n  +---+---+---+\n2 |   | X |   |\n  +---+---+---+\n3 |   |   | O |\n  +---+---+---+",
        "  | 0 1 2\n--+------\n0 | X O .\n1 | . X .\n2 | . . O",
        "|   | A | B | C |\n|---|---|---|---|\n| 1 | X | O |   |\n| 2 |   | X |   |\n| 3 |   |   | O |",
        "   a     b     c\n      |     |\n1  X  |  O  |  -\n _____|_____|_____\n      |     |\n2  -  |  X  |  -\n _____|_____|_____\n      |     |\n3  -  |  -  |  O\n      |     |",
        "XO. .X. ..O",
        "XO. .X. ..O x",
        "XO.|.X.|..O",
        "XO.,.X.,..O",
        "x,o,b b,x,b b,b,o:x",
        "x,o,b,b,x,b,b,b,o x",
        "X O . / . X . / . . O",
        "X|O| | |X| | | |O",
        "XO  X   O",
        "XO  X   O\r\n",
        "XO  X   O:x",
        "\"XO  X   O\"",
        "XO / X /  O",
        "❌⭕\u{fe0f}⬜⬜❌⬜⬜⬜⭕",
        r#"[["X","O",""],["","X",""],["","","O"]]"#,
        r#"["X","O",null,null,"X",null,null,null,"O",];"#,
        r#"["XO ", " X ", "  O"]"#,
        r#"["X","O",2,3,"X",5,6,7,"O"]"#,
        "('x', 'o', '3', '4', 'x', '6', '7', '8', 'o')",
        "{{'X','O',' '},{' ','X',' '},{' ',' ','O'}}",
        "[[X, O,  ], [ , X,  ], [ ,  , O]]",
        "[[“X”,“O”,“”],[“”,“X”,“”],[“”,“”,“O”]]",
        "[X O .; . X .; . . O]",
        "[['X' 'O' ' ']\n [' ' 'X' ' ']\n [' ' ' ' 'O']]",
        "array([['X', 'O', ''],\n       ['', 'X', ''],\n       ['', '', 'O']], dtype='<U1')",
        "[\n  \"X\", \"O\", \"\",\n  \"\", \"X\", \"\",\n  \"\", \"\", \"O\"\n]\n",
        "['X', 'O', ' ']\n[' ', 'X', ' ']\n[' ', ' ', 'O']",
        "[X][O][ ]\n[ ][X][ ]\n[ ][ ][O]",
        "XO.\r\n.X.\r\n..O:x",
        "```text\nXO.\n.X.\n..O\n```\n",
        "\n    X O .\n    . X .\n    . . O\n   ",
        "XO \n X \n  O",
        "X O  \n  X  \n    O",
        "X\tO\t\n\tX\t\n\t\tO",
        " X | O |   \n---+---+---\n   | X |   \n---+---+---\n   |   | O ",
        "X | O |\n---------\n  | X |\n---------\n  |   | O\n---------",
        "X|O| \n-|-|-\n |X| \n-|-|-\n | |O",
        "XO.\n---\n.X.\n---\n..O",
        "X|O|.|\n.|X|.|\n.|.|O|",
        " X | O | 3\n===========\n 4 | X | 6\n===========\n 7 | 8 | O",
        "+---+---+---+\n| X | O |   |\n+---+---+---+\n|   | X |   |\n+---+---+---+\n|   |   | O |\n+---+---+---+",
        "┌─┬─┬─┐\n│X│O│ │\n├─┼─┼─┤\n│ │X│ │\n├─┼─┼─┤\n│ │ │O│\n└─┴─┴─┘",
        "---------\n| X O   |\n|   X   |\n|     O |\n---------",
        "| X | O |   |\n|:-:|:-:|:-:|\n|   | X |   |\n|   |   | O |",
        "|   |   |   |\n|---|---|---|\n| X | O |   |\n|   | X |   |\n|   |   | O |",
        "_X_|_O_|___\n___|_X_|___\n   |   | O ",
        " X | O |   \n___|___|___\n   | X |   \n___|___|___\n   |   | O \n   |   |   ",
        "   |   |\n X | O |\n___|___|___\n   |   |\n   | X |\n___|___|___\n   |   |\n   |   | O\n   |   |",
        "   |   |\n X | O |\n   |   |\n-----------\n   |   |\n   | X |\n   |   |\n-----------\n   |   |\n   |   | O\n   |   |",
    ] {
        assert_eq!(read(text, plain()), "XO./.X./..O:x", "{text}");
        assert_eq!(read(text, marks("0,1,2")), "XO./.X./..O:x", "{text}");
    }
}

#[test]
fn empty_cells_are_not_taken_for_decoration() {
    for (text, board) in [
        ("---------", ".../.../...:x"),
        ("         ", ".../.../...:x"),
        ("[0,1,2,3,4,5,6,7,8]", ".../.../...:x"),
        ("X--\n---\n--O", "X../.../..O:x"),
        ("-|-|-\n-----\n-|X|-\n-----\n-|-|-", ".../.X./...:o"),
        ("   \n X \n   ", ".../.X./...:o"),
        ("   |   |\n   | X |\n   |   |", ".../.X./...:o"),
        ("| |\n|X|\n| |", ".../.X./...:o"),
        ("| X     |\n|   O   |\n|       |", "X../.O./...:x"),
        ("XOXOXOO X", "XOX/OXO/O.X:x"),
        ("x,o,x,o,x,o,o,x,", "XOX/OXO/OX.:x"),
    ] {
        assert_eq!(read(text, plain()), board, "{text}");
    }
}

#[test]
fn marks_say_what_other_symbols_mean() {
    for (text, given) in [
        ("120010002", "0,1,2"),
        ("210020001", "0,2,1"),
        ("1 2 0\n0 1 0\n0 0 2", "0,1,2"),
        ("1-1001000-1", "0,1,-1"),
        ("[[ 1. -1.  0.]\n [ 0.  1.  0.]\n [ 0.  0. -1.]]", "0,1,-1"),
        ("tensor([1, 0, -1, -1, 1, -1, -1, -1, 0])", "-1,1,0"),
        ("[1,2,null,null,1,null,null,null,2]", "null,1,2"),
        ("X,O,0,0,X,0,0,0,O", "0,X,O"),
        ("  0 1 2\n0 1 2 0\n1 0 1 0\n2 0 0 2", "0,1,2"),
        ("* O -\n- * -\n- - O", "-,*,O"),
        ("B W .\n. B .\n. . W", ".,B,W"),
        ("AB#/#a#/##b", "#,a,b"),
        ("OX./.O./..X", ".,O,X"),
    ] {
        assert_eq!(read(text, marks(given)), "XO./.X./..O:x", "{text}");
    }
    let refusal = read("120010003", marks("0,1,2"));
    assert!(refusal.starts_with("cell 9 holds none"), "{refusal}");
    for wrong in [
        "", "0,1", "0,1,2,3", "0,1,1", "1,1.0,2", "0,,2", "0,|,2", "0,ab,2",
    ] {
        assert!(
            wrong.parse::<retrotab::tictactoe::Marks>().is_err(),
            "{wrong}"
        );
    }
}

#[test]
fn the_side_with_one_mark_fewer_moves() {
    for (cells, if_x_starts, if_o_starts) in [
        ("XO./.../...", 'x', 'o'),
        ("X../.../...", 'o', 'o'),
        ("O../.../...", 'x', 'x'),
    ] {
        assert_eq!(read(cells, plain()), format!("{cells}:{if_x_starts}"));
        let o_starts = plain().starts(Mark::O);
        assert_eq!(read(cells, o_starts), format!("{cells}:{if_o_starts}"));
        assert_eq!(read(&format!("{cells}:x"), o_starts), format!("{cells}:x"));
    }
}

#[test]
fn a_doubtful_text_is_refused_with_its_fault() {
    for (text, words) in [
        ("120000000", "numbers only"),
        ("1 2 0", "numbers only"),
        ("r1c1 r2c2", "name of a cell"),
        ("R1C1", "name of a cell"),
        ("b2", "name of a cell"),
        (
            "[null,1,null,null,null,null,null,null,null]",
            "numbers only",
        ),
        ("* O -\n- * -\n- - -", "'*' may be a stone"),
        (". . .\n. B .\n. . .", "'B' may be a stone"),
        ("* O -", "'*' may be a stone"),
        ("X # .", "found '#'"),
        ("....B....", "'B' may be a stone"),
        ("*O./.../...", "'*' may be a stone"),
        ("b,b,b,b,*,b,b,b,o", "may be a stone"),
        ("□ X .\n. . .\n. . .", "'□' may be a stone"),
        ("  0 1 2\n0 X O .\n1 . . .", "expected 3 rows, found 2"),
        ("  0 1 2\n0 X O .\n1 . .\n2 . . .", "3 cells in row 2"),
        ("  0 1 2\n0 X O .\n2 . . .\n1 . X .", "expected"),
        ("x,x,x,x,o,o,o,b,b,positive", "nothing after the board's 9"),
        ("x,o,b,b,x,b,b,b,o,x", "expected 9 cells, found 10"),
        ("X O . . X . . . O X", "expected 9 cells, found 10"),
        ("XO  X     O", "expected 9 cells, found 11"),
        ("x,o,b,b,x,b,b,b,", "two ways"),
        (" XO-X---O", "9 cells"),
        ("['X','O','X','O','X','O','O','X',]", "9 cells, found 8"),
        ("X O .\n. X", "3 cells in row 2, found 2"),
        ("X O\nO X X\nX O O", "two different boards"),
        ("XO\n X\n  O", "3 cells in row 1, found 2"),
        ("X O .\n. X .", "expected 3 rows, found 2"),
        ("XO.\n---\n.X.", "expected 3 rows, found 2"),
        ("XO-\n---\n-X-\n--O", "expected 3 rows, found 4"),
        ("[[X,O,.],[.,X,.]]", "expected 3 rows, found 2"),
        ("[[X,O],[.,.,X,.],[.,.,O]]", "3 cells in row 1, found 2"),
        ("|X|O| |\n|X|\n| | |O|", "differ from row to row"),
        (r#"["X","O",2,3,"X",5,7,6,8]"#, "cell 8 holds 6"),
        (r#"["X","O",2,3,"X",6,7,8,9]"#, "two ways"),
        (r#"["X","O",2,3,"X",5,9,7,8]"#, "cell 7 holds 9"),
        (r#"["X","O",0,0,"X",0,0,0,0]"#, "found '0'"),
        ("x,o,b,b,xx,b,b,b,o", "one mark in cell 5"),
        ("x,o,b,b,x,b,b,b,o:z", "o or x for the side"),
        ("[[X,O,.],[.,X,.],[.,.,O]", "not closed"),
        (&("[".repeat(50_000) + &"]".repeat(50_000)), "too deeply"),
    ] {
        let refusal = read(text, plain());
        assert!(refusal.contains(words), "{text}: {refusal}");
    }
}

/// How a program might print a board: before a row, between cells, after a row, and between rows.
const LAYOUTS: [[&str; 4]; 10] = [
    ["", "", "", ""],
    ["", "", "", "\n"],
    ["", ",", "", ","],
    ["", " ", "", "/"],
    ["", "\t", "", "\r\n"],
    ["[", ", ", "]", ",\n"],
    ["'", "','", "'", ","],
    [" ", " | ", " ", "\n===+===\n"],
    ["| ", " | ", " |", "\n"],
    ["|", "|", "|", "\n+-+\n"],
];

fn any_board() -> impl Strategy<Value = Board> {
    let shape = (1..=MAX_CELLS).prop_flat_map(|rows| (Just(rows), 1..=MAX_CELLS / rows));
    shape.prop_flat_map(|(rows, columns)| {
        let cell = prop::sample::select(&[None, Some(Mark::X), Some(Mark::O)][..]);
        let board = move |cells| Board::from_cells(rows, columns, cells, Mark::O).unwrap();
        prop::collection::vec(cell, rows * columns).prop_map(board)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_shape_reads_back_from_every_layout(board in any_board()) {
        let game = TicTacToe::new(board.rows(), board.columns(), 1, Rule::Difference).unwrap();
        for [before, between, after, rule] in LAYOUTS {
            for [empty, x, o] in [[".", "X", "O"], ["-", "x", "o"], ["_", "X", "O"], [" ", "X", "O"], ["0", "1", "-1"], ["#", "X", "O"]] {
                let is_numbered = empty == "#";
                let cells = board.cells().zip(1..).map(|(cell, number)| match cell {
                    Some(Mark::X) => x.to_owned(),
                    Some(Mark::O) => o.to_owned(),
                    None if is_numbered => format!("{number}"),
                    None => empty.to_owned(),
                });
                let cells: Vec<_> = cells.collect();
                if is_numbered && (between.is_empty() || cells.len() <= 3) {
                    continue;
                }
                let rows = cells.chunks(board.columns()).map(|row| format!("{before}{}{after}", row.join(between)));
                let text = rows.collect::<Vec<_>>().join(rule) + ":o";
                let convention = if empty == "0" { marks("0,1,-1") } else { plain() };
                prop_assert_eq!(game.parse_with(&text, convention), Ok(board), "{:?}", text);
            }
        }
    }
}
