use retrotab_build::input::strict;

use crate::assert_refused;
use crate::common::oracle::Grid;

#[test]
fn the_largest_valid_files_pass() {
    let grid = Grid::random(10, 10, 100_000..=100_000, 0);
    assert!(strict::staircase(grid.text().as_bytes()).is_ok());
    let cases = |count| format!("{count}\n{}", "1\nXO.\n...\n...\n".repeat(count));
    assert_eq!(
        strict::boards(cases(40_000).as_bytes()).unwrap().len(),
        40_000
    );
    assert_refused(strict::boards(cases(40_001).as_bytes()), 1, "1 to 40000");
}

#[test]
fn any_other_staircase_is_refused() {
    for (text, line, words) in [
        ("\u{feff}1 2\n0 7\n3 4\n", 1, "a byte-order mark"),
        ("1 2\r\n0 7\r\n3 4\r\n", 1, "a carriage return"),
        ("1 2\n0 7 \n3 4\n", 2, "expected a line feed, found a space"),
        ("1 2\n0  7\n3 4\n", 2, "found a space"),
        ("1 2\n0\t7\n3 4\n", 2, "found a tab"),
        ("1 2\n0\n7 3 4\n", 2, "found a line feed"),
        ("1 2\n0 7\n\n3 4\n", 3, "found a line feed"),
        ("1 2\n0 7\n3 4", 3, "found the end of the input"),
        ("1 2\n0 7\n3 4\n\n", 4, "expected the end of the input"),
        ("A\n1 2\n0 7\n3 4\n", 1, "found \"A\""),
        ("11 2\n", 1, "rows from 1 to 10"),
        ("1 0\n", 1, "columns from 1 to 10"),
    ] {
        assert_refused(strict::staircase(text.as_bytes()), line, words);
    }
    for word in [
        "100001",
        "-1",
        "-0",
        "+7",
        "07",
        "00",
        "7.0",
        "7e0",
        "７",
        "7,",
        "4294967303",
    ] {
        let text = format!("1 1\n5\n{word}\n");
        assert_refused(
            strict::staircase(text.as_bytes()),
            3,
            &format!("100000 in plain digits, found {word:?}"),
        );
    }
}

#[test]
fn any_other_batch_is_refused() {
    for (text, line, words) in [
        ("0\n", 1, "1 to 40000"),
        ("1\n2\n...\n...\n...\n", 2, "a flag from 0 to 1"),
        ("1\n1 ...\n...\n...\n", 2, "found a space"),
        ("1\n1\n..x\n...\n...\n", 3, "found \"x\""),
        ("1\n1\n...\n._.\n...\n", 4, "found \"_.\""),
        ("1\n1\n...\n...\n....\n", 5, "expected a line feed"),
        ("2\n1\n...\n...\n...\n", 6, "the end of the input"),
    ] {
        assert_refused(strict::boards(text.as_bytes()), line, words);
    }
    assert_refused(strict::boards(std::io::repeat(b'1')), 1, "1 to 40000");
}
