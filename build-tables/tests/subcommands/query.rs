use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

use retrotab::Encoding;
use serde_json::{Value, json};

use crate::common::oracle::{Boards, Grid};
use crate::common::{feed, retrotab, run};
use crate::fixtures::*;

fn piped(input: impl AsRef<[u8]>) -> crate::common::Run {
    feed(&mut retrotab(&[&"query", &sample()]), input)
}

#[test]
fn every_board_on_standard_input_gets_its_minimax_value() {
    let mut oracle = Boards::new(3, 3, 3, "difference");
    let (mut input, mut expected) = (String::new(), String::new());
    for mut cells in Boards::all(9) {
        for mover in *b"OX" {
            input += &(board_text(&cells, 3, mover) + "\r\n");
            expected += &format!("{}\n", oracle.minimax(&mut cells, mover).unwrap().0);
        }
    }
    let answers = feed(&mut retrotab(&[&"query", &difference()]), input).answers();
    assert!(answers == expected);
}

#[test]
fn every_profile_gets_its_minimax_value_in_every_encoding() {
    let grid = Grid::random(7, 5, -1_000_000_000_000..=1_000_000_000_000, 1);
    let (input, expected): (String, String) = (grid.values().iter())
        .map(|(lengths, value)| (profile_text(lengths) + "\n", format!("{value}\n")))
        .unzip();
    for &encoding in Encoding::ALL {
        let table = table_of(&grid.game(), encoding);
        let answers = feed(&mut retrotab(&[&"query", &table]), &input).answers();
        assert_eq!(answers, expected);
    }
}

#[test]
fn lines_as_people_save_them_read_like_clean_ones() {
    let values = sample_grid().values();
    let expected = format!("{}\n{}\n", values[&vec![0, 0]], values[&vec![3, 1]]);
    let utf16 = "\u{feff}0\r\n3,1\r\n".encode_utf16();
    assert_eq!(
        piped(utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).answers(),
        expected
    );
    for input in [
        "0\n3,1",
        "0\r3,1\r",
        "\u{feff}0\r\n3 1\r\n\r\n",
        "\n 0 \n\t\n３，１\n",
        "0\n\u{200b}\n3,\u{a0}1\n",
    ] {
        assert_eq!(piped(input).answers(), expected, "{input:?}");
    }
    let arguments = run(&[&"query", &sample(), &"0", &"３，１"]);
    assert_eq!(arguments.answers(), expected);
    assert_eq!(piped("").answers(), "");
}

#[test]
fn an_error_names_its_line_after_the_earlier_answers() {
    for end in ["\n", "\r\n", "\r"] {
        let good = format!("0{end}").repeat(20_000);
        let refusal = piped(format!("{good}{end}1,2{end}0{end}"));
        refusal.refused(&["line 20002", "\"1,2\"", "row 2 is longer than row 1"]);
        assert!(refusal.out == "2\n".repeat(20_000));
    }
    let refusal = run(&[&"query", &sample(), &"0", &"-1", &"0"]);
    refusal.refused(&["\"-1\"", "from 0 up"]);
    assert_eq!(refusal.out, "2\n");
}

#[test]
fn an_endless_line_is_refused() {
    let refusal = piped(format!("0\n{}", "0".repeat(1 << 20)));
    refusal.refused(&["line 2", "limit of 4096 bytes"]);
    assert_eq!(refusal.out, "2\n");
}

#[test]
fn a_position_of_the_other_game_names_the_tables_game() {
    run(&[&"query", &sample(), &".OO/X.O/OXO:x"]).refused(&["staircase position"]);
    run(&[&"query", &classic(), &"3,1"]).refused(&["tictactoe position"]);
}

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = retrotab(&[&"query", &sample()]).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stdout)
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    let values = sample_grid().values();
    // The second sending also holds the start of the third line.
    for (sent, lengths) in [
        ("0\n", [0, 0]),
        ("1\n3,", [1, 0]),
        ("1\r", [3, 1]),
        ("\n2,2\n", [2, 2]),
    ] {
        stdin.write_all(sent.as_bytes()).unwrap();
        let answer = answers.recv_timeout(Duration::from_secs(60));
        assert_eq!(answer, Ok(values[&lengths[..]].to_string()), "{sent:?}");
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

fn object(table: std::path::PathBuf, position: &str) -> Value {
    let text = run(&[&"query", &table, &position, &"--json"]).answers();
    assert_eq!(text.lines().count(), 1);
    serde_json::from_str(&text).unwrap()
}

#[test]
fn json_of_a_profile() {
    let expected = json!({
        "position": "1,0", "to_move": "second", "value": 0,
        "moves": [
            {"row": 1, "column": 2, "value": 0, "best": true},
            {"row": 2, "column": 1, "value": 3, "best": false},
        ],
        "line": [[1, 2], [2, 1], [1, 3], [2, 2], [2, 3]],
    });
    assert_eq!(object(sample(), "1"), expected);
}

#[test]
fn json_under_classic_has_winner_and_plies() {
    // X must take the top right corner, or O does.
    let expected = json!({
        "position": "OO./XXO/OX.:x", "to_move": "X", "value": 0, "winner": null, "plies": 2,
        "moves": [
            {"row": 1, "column": 3, "value": 0, "winner": null, "plies": 2, "best": true},
            {"row": 3, "column": 3, "value": 1, "winner": "O", "plies": 2, "best": false},
        ],
        "line": [[1, 3], [3, 3]],
    });
    assert_eq!(object(classic(), "oo_xxoox_ x"), expected);
    let finished = json!({
        "position": "XXX/OO./...:o", "to_move": "O", "value": -1, "winner": "X", "plies": 0,
        "moves": [], "line": [],
    });
    assert_eq!(object(classic(), "XXX/OO./..."), finished);
}
