//! Boards as people write them, through the command. The library's tests have every form.

use std::io::{BufRead, BufReader, Write};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::common::{Run, feed, retrotab, run};
use crate::fixtures::{classic, sample};

fn query(flags: &[&str], input: &str) -> Run {
    feed(
        retrotab(&[&"query", &classic(), &"--json"]).args(flags),
        input,
    )
}

fn boards(run: Run) -> Vec<String> {
    let position = |line| {
        let answer: Value = serde_json::from_str(line).unwrap();
        answer["position"].as_str().unwrap().to_owned()
    };
    run.answers().lines().map(position).collect()
}

const FORMS: [(&str, &str); 19] = [
    ("x,x,x,x,o,o,o,b,b", "XXX/XOO/O..:o"),
    ("X O .\n. X .\n. . .", "XO./.X./...:o"),
    ("-X--O----", ".X./.O./...:x"),
    ("--x-o----", "..X/.O./...:x"),
    ("   \nXO \n   ", ".../XO./...:x"),
    (
        " X | O |   \n---+---+---\n   |   |   \n---+---+---\n   |   | X ",
        "XO./.../..X:o",
    ),
    (
        "+-+-+-+\n|O| | |\n+-+-+-+\n| |X| |\n+-+-+-+\n| | |O|\n+-+-+-+",
        "O../.X./..O:x",
    ),
    (
        "---------\n| X O . |\n| . . . |\n| . X . |\n---------",
        "XO./.../.X.:o",
    ),
    (
        "[['X', None, None],\n [None, None, 'O'],\n [None, None, None]]",
        "X../..O/...:x",
    ),
    ("```text\nX..\n...\n...\n```", "X../.../...:o"),
    ("XOXOXOO X", "XOX/OXO/O.X:x"),
    (
        "     |     |     \n  X  |  O  |     \n_____|_____|_____\n\
         \x20    |     |     \n     |  X  |     \n_____|_____|_____\n\
         \x20    |     |     \n     |     |     \n     |     |     ",
        "XO./.X./...:o",
    ),
    (
        "   |   |   \n X | O |   \n   |   |   \n-----------\n\
         \x20  |   |   \n   |   |   \n   |   |   \n-----------\n\
         \x20  |   |   \n   |   | X \n   |   |   ",
        "XO./.../..X:o",
    ),
    ("_X_|_O_|___\n___|_X_|___\n   |   |   ", "XO./.X./...:o"),
    ("XO-\n---\n-X-\n---\n--O", "XO./.X./..O:x"),
    ("    X O X\n    X O O\n    O X X", "XOX/XOO/OXX:o"),
    ("  0 1 2\n0 X O .\n1 . . .\n2 . . .", "XO./.../...:x"),
    ("3 X . .\n2 . . .\n1 . . O\n  a b c", "X../.../..O:x"),
    (
        "|   |   |   |\n|---|---|---|\n| X | O |   |\n|   |   |   |\n|   | X |   |",
        "XO./.../.X.:o",
    ),
];

#[test]
fn every_form_is_read_from_an_argument_with_flags_after_it() {
    for (text, means) in FORMS {
        let asked = run(&[&"query", &classic(), &text, &text, &"--json"]);
        assert_eq!(boards(asked), [means; 2], "{text}");
        let shown = run(&[&"show", &classic(), &text]).answers();
        assert!(shown.contains(means), "{text}");
    }
}

#[test]
fn any_two_forms_follow_each_other_on_standard_input() {
    for between in ["\n", "\r\n\r\n"] {
        let (mut input, mut expected) = (String::new(), Vec::new());
        for (text, means) in FORMS
            .iter()
            .flat_map(|a| FORMS.iter().flat_map(move |b| [a, b]))
        {
            input.extend([text, between]);
            expected.push(*means);
        }
        assert_eq!(boards(query(&[], &input)), expected);
    }
}

#[test]
fn every_form_may_arrive_a_line_at_a_time() {
    let mut child = retrotab(&[&"query", &classic(), &"--json"])
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (text, means) in FORMS {
        for line in text.lines().chain([""]) {
            stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
            sleep(Duration::from_millis(5));
        }
        let answer = answers.next().unwrap().unwrap();
        assert!(answer.contains(means), "{text}: {answer}");
    }
    drop(stdin);
    assert!(answers.next().is_none() && child.wait().unwrap().success());
}

#[test]
fn marks_and_the_starter_are_taken_from_their_flags() {
    let read = |flags: &[&str], input| boards(query(flags, input)).concat();
    assert_eq!(
        read(&["--marks", "0,1,2"], "1 2 0\n0 0 0\n0 0 0"),
        "XO./.../...:x"
    );
    assert_eq!(
        read(&["--marks", "-1,0,1", "-1,0,1,-1,-1,-1,-1,-1,0"], ""),
        ".XO/.../..X:o"
    );
    assert_eq!(read(&["--starts", "O"], "XO......."), "XO./.../...:o");
    let shown = run(&[&"show", &classic(), &"--starts", &"o"]).answers();
    assert!(shown.contains(".../.../...:o"), "{shown}");
    run(&[&"query", &sample(), &"0", &"--starts", &"o"]).refused(&["only for boards"]);
}

#[test]
fn a_refusal_names_the_first_line_and_shows_a_form_that_works() {
    for (text, cause) in [
        ("120000000", "--marks"),
        ("* O -\n- * -\n- - -", "--marks"),
        (". . .\n. B .\n. . .", "--marks"),
        ("X # .\n. . .\n. . .", "--marks"),
        ("_X_|_O_|___\n___|_X_|___", "expected 3 rows, found 2"),
        ("X O .\n. X", "row 2"),
        ("X O .\n. X .\n\n. . .", "expected 3 rows, found 2"),
        ("[[X,\nO", "bracket"),
        ("-----", "expected"),
    ] {
        let refusal = query(&[], &format!("X........\n{text}\n"));
        refusal.refused(&["line 2:", cause, "a form that works is X../.../...:o"]);
        assert_eq!(refusal.out.lines().count(), 1);
    }
    query(&[], &"[\n".repeat(5000)).refused(&["line 1 ", "limit of 4096"]);
}

#[test]
fn a_drawing_is_answered_as_soon_as_it_is_whole() {
    let mut child = retrotab(&[&"query", &classic()]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (sent, value) in [
        ("XO.\n...\n...\n", "-1"),
        ("   |   |   \n   | X |   \n   |   |   \n", "0"),
        ("[\" X \", \"   \", \"   \"]\n", "0"),
        ("XO_|___|___\n", "-1"),
        ("\n---------\n", "0"),
    ] {
        stdin.write_all(sent.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), value);
    }
    stdin.write_all(b"| X O . |\n").unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("whose top was answered"));
}
