use retrotab::staircase::Staircase;
use retrotab::{Cell, Side};
use retrotab_build::input::{InputError, staircase};

use crate::{Trickle, assert_refused, numbers, saved_every_way};

#[test]
fn the_sample_as_people_write_it() {
    let sample = Staircase::new(2, 3, &[2, 7, 3, 9, 1, 2], &[3, 7, 2, 2, 3, 1]).unwrap();
    for text in [
        "2 3\n2 7 3\n9 1 2\n3 7 2\n2 3 1\n",
        "\n 2\t3\n\n2 7 3  \n9 1 2\n \n\n3 7 2\n2 3 1\n\n",
        "2, 3\n2,7,3,\n9;1;2\n,,\n3, 7, 2; 2, 3, 1\n",
        "2 3 2 7 3 9 1 2 3 7 2 2 3 1\n",
        "2\n3\n2\n7\n3\n9\n1\n2\n3\n7\n2\n2\n3\n1\n",
        "2 3\n2 7 3 9 1 2\n3 7 2 2 3 1\n",
        "```text\n2 3\n2 7 3\n9 1 2\n3 7 2\n2 3 1\n```\n",
        "Input:\n  ~~~~\n  2 3\n  2 7 3\n  9 1 2\n  3 7 2\n  2 3 1\n  ~~~~ \n",
        "Sample 1\n---\n2 3\nA:\n2 7 3\n9 1 2\n# B\n(2 rows)\n3 7 2\n2 3 1\n",
        "输入 #1 复制\n２\u{3000}３\n２，７，３\n９、１、２\n矩阵 B：\n３；７；２\n２ ３ １。\n",
        "\u{200b}2\u{a0}3\n2\u{2009}7\u{202f}3\u{2028}9 1 2\n\u{feff}3 7 2\n2 3 1\u{200e}\n",
        "2.0 3e0\n+2 7. 03\n9.000000000000000000e+00 .1e1 20E-1\n3 7 2\n2 3 1\n",
    ] {
        for bytes in saved_every_way(text) {
            for read in [staircase(bytes.as_slice()), staircase(Trickle(&bytes))] {
                assert_eq!(
                    read.map(|game| numbers(&game)),
                    Ok(numbers(&sample)),
                    "{text:?}"
                );
            }
        }
    }
    // A label in GBK is not UTF-8, but nothing is read from a label.
    assert!(staircase(&b"\xca\xe4\xc8\xeb\n1 1\n5\n6\n"[..]).is_ok());
}

fn score(word: &str) -> Result<i64, InputError> {
    let game = staircase(format!("1 1\n0 {word}\n").as_bytes())?;
    Ok(game.score(Side::Min, Cell { row: 0, column: 0 }).unwrap())
}

#[test]
fn whole_numbers_are_read_exactly() {
    for (word, value) in [
        ("−7", -7),
        ("－７", -7),
        ("–7", -7),
        ("-0.0", 0),
        ("0e99999999999999999999", 0),
        ("1e12", 1_000_000_000_000),
        ("-1.000000000000000000e+12", -1_000_000_000_000),
        ("9.99999999999E+11", 999_999_999_999),
        ("1.25e2", 125),
        ("1e5", 100_000),
        ("2.5e3", 2500),
        ("1.125e6", 1_125_000),
        ("1.25e+06", 1_250_000),
        ("2.50000E+11", 250_000_000_000),
        ("1.23457e+05", 123_457),
        ("1.234570000000000000e+11", 123_457_000_000),
        ("1200e-2", 12),
        ("0.00000000000000000000007e23", 7),
        ("000000000000000000000000007.0", 7),
    ] {
        assert_eq!(score(word), Ok(value), "{word}");
    }
    // 123456789012 or 1234567, as spreadsheets, `%g`, `%e` and `%.3e` print them.
    for word in [
        "1.23457E+11",
        "1.23E+11",
        "-1.23457e+06",
        "1.234568e+11",
        "1.235e+11",
        "1.23457e11",
    ] {
        assert_refused(score(word), 2, "looks rounded; write all its digits");
    }
    for word in [
        "9.5",
        "1e-1",
        "7.0000000000000000000001",
        "1e-99999999999999999999",
    ] {
        assert_refused(score(word), 2, "found the fraction");
    }
    for word in [
        "1000000000001",
        "-1e13",
        "-9223372036854775808",
        "1e19",
        "1e99999999999",
    ] {
        assert_refused(score(word), 2, "limit of -1000000000000 to 1000000000000");
    }
    for word in [
        "10⁵", "1½", "٣", "0x10", "1_000", "1e", "e1", "-", ".", "--1", "+-1", "3-", "1.0.0",
        "nan", "1e1.0",
    ] {
        assert_refused(
            score(word),
            2,
            &format!("in row 1, column 1 of matrix B, found {word:?}"),
        );
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, words) in [
        ("", 1, "an empty input"),
        ("2\n", 1, "expected the number of columns, found the end"),
        ("n=1 m=1\n", 1, "\"n=1 m=1\", was taken for a label"),
        ("0 3\n", 1, "at least one row"),
        ("-2 3\n", 1, "from 1 to 63, found \"-2\""),
        ("2x3\n", 1, "found \"2x3\""),
        ("1000000000 1000000000\n1 2\n", 1, "rows + columns <= 64"),
        (
            "2 3\n2 7 3\n9 l 2\n",
            3,
            "row 2, column 2 of matrix A, found \"l\"",
        ),
        (
            "2 3\n2 7 3\nnote\n9 1 2\n3 7 2\n2 3 1\n",
            3,
            "found \"note\"",
        ),
        (
            "2 3\n2 7 3\n9 1 2\n3 7 2\n2 3 1\nOutput\n",
            6,
            "\"Output\" after the last",
        ),
        (
            "2 3\n2 7 3\n9 1 2\n",
            3,
            "only 6, with nothing for row 1, column 1 of matrix B",
        ),
        (
            "2 3\n2 7 3\n9 1\n3 7 2\n2 3 1\n",
            5,
            "line 3 has 2 numbers, not 3",
        ),
        (
            "2 3\n2 7 3\n9 1,000 2\n3 7 2\n2 3 1\n",
            5,
            "line 3 has 4 numbers, not 3",
        ),
        (
            "2 3\nl 7 3\n9 1 2\n3 7 2\n2 3 1\n",
            5,
            "line 2, \"l 7 3\", was taken for a label",
        ),
        (
            "\n3 2\n2 7 3\n9 1 2\nB\n3 7 2\n2 3 1\n",
            2,
            "3 rows of 2, found 2 rows of 3",
        ),
        ("1 1\nB:\n5\nA:\n6\n", 2, "with A after it on line 4"),
        ("1 1\n矩阵b：\n5\nMatrix a\n6\n", 2, "matrix A first"),
        ("3 1\n2 7 3\n3 7 2\n", 1, "should be \"1 3\""),
        ("1 1\n5\u{1b}[2J\n", 2, "\\u{1b}"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            assert_refused(
                staircase(Trickle(text.replace('\n', end).as_bytes())),
                line,
                words,
            );
        }
    }
    assert_refused(
        staircase(&b"1\xa01\n5\n6\n"[..]),
        1,
        "save the file as UTF-8",
    );
}
