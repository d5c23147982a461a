use std::io::Read;

use retrotab_build::input::{InputError, boards};

use crate::{Trickle, assert_refused, saved_every_way};

fn read(text: impl Read) -> Result<Vec<String>, InputError> {
    boards(text).map(|board| Ok(board?.to_string())).collect()
}

#[test]
fn the_sample_as_people_write_it() {
    for text in [
        "2\n0\n.OO\nX.O\nOXO\n1\nXXX\nXXX\nXXX\n",
        "2\n0\n_oo\nx_o\noxo\n1\nxxx\nxxx\nxxx\n",
        "2\r\n0\n.OO\nX.O\nOXO\n\n1\r\nXXX\nXXX \nXXX\n",
        "```\n2\n0\n.OO\nX.O\nOXO\n1\nXXX\nXXX\nXXX\n```\n",
        "2 0 .OO X.O OXO 1 XXX XXX XXX\n",
        "2\n0 .OO/X.O/OXO\n1,XXXXXXXXX\n",
        "Sample input 1\n2.0\n\n0\n. O O\nX,.,O\nO\tX\tO\n\n1\nX X X X X X X X X\n\n",
        "样例\n２\n０\n。ＯＯ\nＸ．Ｏ\nＯＸＯ\u{a0}\n１\nXXX\nXXX\nXXX\n",
    ] {
        for bytes in saved_every_way(text) {
            for found in [read(bytes.as_slice()), read(Trickle(&bytes))] {
                assert_eq!(
                    found.unwrap(),
                    [".OO/X.O/OXO:x", "XXX/XXX/XXX:o"],
                    "{text:?}"
                );
            }
        }
    }
    assert_eq!(read("0\n".as_bytes()), Ok(vec![]));
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, words) in [
        ("", 1, "an empty input"),
        ("-1\n", 1, "the number of cases, found \"-1\""),
        ("2\n1\nXXX\nXXX\nXXX\n", 5, "case 2 of 2, found the end"),
        ("1000000000000000000\n", 1, "case 1 of 1000000000000000000"),
        ("1\n1\nXXX\nXXX\n", 4, "row 3 of case 1, found the end"),
        (
            "1\n1\nXXX\nXXX\nXXX\n0\n...\n...\n...\n",
            6,
            "the number of cases is 1, found \"0\"",
        ),
        ("1\n2\n...\n...\n...\n", 2, "the flag of case 1"),
        ("1\nCase 1\n1\n...\n...\n...\n", 2, "found \"Case\""),
        (
            "1\n0\n.00\n...\n...\n",
            3,
            "O, X or . in row 1 of case 1, found \".00\"",
        ),
        (
            "1\n0\n...\nX.\n....\n",
            4,
            "3 cells in row 2 of case 1, found 2",
        ),
        (
            "1\n0\n...\nX .\n. . . .\n",
            4,
            "3 cells in row 2 of case 1, found 2",
        ),
        ("1\n0\n....\n..\n...\n", 3, "found 4"),
        ("1\n0\n. . . .\n. .\n. . .\n", 3, "found 1 in \". . . .\""),
        ("1\n0\n...\n...\n......\n", 5, "found 6"),
    ] {
        assert_refused(read(text.as_bytes()), line, words);
    }
}

#[test]
fn lines_are_counted_through_a_long_batch() {
    let text = format!(
        "9001\n{}1\nXXX\nX?X\nXXX\n",
        "0\n.OO\nX.O\nOXO\n".repeat(9000)
    );
    for bytes in saved_every_way(&text) {
        let mut cases: Vec<_> = boards(bytes.as_slice()).collect();
        assert_refused(cases.pop().unwrap(), 36_004, "row 2 of case 9001");
        assert_eq!(cases, vec![Ok(".OO/X.O/OXO:x".parse().unwrap()); 9000]);
    }
}
