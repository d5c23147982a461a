use retrotab::{Cell, GridGame, Side};
use retrotab_build::input::Header::{Absent, Detect, Present};
use retrotab_build::input::{Doubt, InputError, Labels, matrix, staircase_of};

use crate::{assert_refused, saved_every_way};

fn rows(text: impl AsRef<[u8]>, labels: impl Into<Labels>) -> Result<Vec<Vec<i64>>, InputError> {
    let matrix = matrix(text.as_ref(), labels)?;
    let game = staircase_of(&matrix, &matrix)?;
    let score = |row, column| game.score(Side::Max, Cell { row, column }).unwrap();
    let row = |row| {
        (0..game.columns())
            .map(|column| score(row, column))
            .collect()
    };
    Ok((0..game.rows()).map(row).collect())
}

#[test]
fn one_matrix_as_programs_save_it() {
    for text in [
        // Spreadsheets.
        "2,7000,-3\n9,1,2\n",
        "2;7000;-3\n\n9;1;2\n;;\n",
        "2\t7000\t-3\t\n9\t1\t2\t\n",
        "2\t7000\t-3\n\t\n \n9\t1\t2\n",
        "Title,,\n,,\n2,7000,-3\n9,1,2\n",
        ",,,\n,2,7000,-3\n,9,1,2\n",
        "sep=;\n\"a\";\"b\";\"c\"\n\"2\";\"7000\";\"-3\"\n\"9\";\"1\";\"2\"\n",
        "Scores 2024,,\n,,\n\"left, far\",\"two\nlines\",c3\n2,7E+03,−3\n9,1,2\n",
        ",甲,乙,丙\n一,2,7000,-3\n二,9,1,2\n",
        ",1,2,3\n1,2,7000,-3\n2,9,1,2\n",
        // NumPy.
        "2.000000000000000000e+00 7.000000000000000000e+03 -3.000000000000000000e+00\n9.0e+00 1.0e+00 2.0e+00\n",
        "# 0,1,2\n2.000\t7000.000\t-3.000\n9.000\t1.000\t2.000\n",
        // pandas and R.
        ",0,1,2\n0,2,7000,-3\n1,9,1,2\n",
        "\ta\tb\tc\n10\t2.0\t7000.0\t-3.0\n20\t9.0\t1.0\t2.0\n",
        "Unnamed: 0,0,1,2\n0,2,7000,-3\n1,9,1,2\n",
        "   0     1  2\n0  2  7000 -3\n1  9     1  2\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",2,7000,-3\n\"2\",9,1,2\n",
        "row,a,b,c\n0,2,7000,-3\n1,9,1,2\n",
        "index,0,1,2\n0,2,7000,-3\n1,9,1,2\n",
        ",index,0,1,2\n0,0,2,7000,-3\n1,1,9,1,2\n",
        ",Unnamed: 0,a,b,c\n0,0,2,7000,-3\n1,1,9,1,2\n",
        "No.;a;b;c\n1;2;7000;-3\n2;9;1;2\n",
        "name,a,b,c\ntop,2,7000,-3\nbottom,9,1,2\n",
        "top,2,7000,-3\nbottom,9,1,2\n",
        // Typed.
        "```csv\n2,7000,-3\n9,1,2\n```\n",
        "```\na b c\n2 7000 -3\n9 1 2\n```\n",
        "Matrix A, round 1\n  2  7000 -3\n  9     1  2\n",
        "A:\n2, 7000, -3;\n9, 1, 2;\n",
        "２，７０００，－３\n９，１，２\n",
    ] {
        for bytes in saved_every_way(text) {
            assert_eq!(
                rows(bytes, Detect),
                Ok(vec![vec![2, 7000, -3], vec![9, 1, 2]]),
                "{text:?}"
            );
        }
    }
}

#[test]
fn one_row_or_one_column() {
    for text in [
        "5\n6\n",
        "score\n5\n6\n",
        ",0\n0,5\n1,6\n",
        "5,\n6,\n",
        ",5\n,6\n",
    ] {
        assert_eq!(rows(text, Detect), Ok(vec![vec![5], vec![6]]), "{text:?}");
    }
    for text in ["5 6", "a,b\n5,6\n", ",0,1\n0,5,6\n"] {
        assert_eq!(rows(text, Detect), Ok(vec![vec![5, 6]]), "{text:?}");
    }
}

#[test]
fn a_doubtful_first_row_is_asked_about() {
    for (text, with, without) in [
        ("0,1\n5,6\n", vec![vec![5, 6]], vec![vec![0, 1], vec![5, 6]]),
        ("0\n5\n", vec![vec![5]], vec![vec![0], vec![5]]),
        (
            "V1 V2\n1 5 6\n2 7 8\n",
            vec![vec![5, 6], vec![7, 8]],
            vec![vec![1, 5, 6], vec![2, 7, 8]],
        ),
    ] {
        assert_eq!(rows(text, Detect).unwrap_err().doubt(), Some(Doubt::Header));
        assert_eq!(
            (rows(text, Present), rows(text, Absent)),
            (Ok(with), Ok(without))
        );
    }
}

#[test]
fn a_first_column_that_may_number_the_rows_is_asked_about() {
    for (text, with, without) in [
        ("0,5\n1,6\n", "[[5], [6]]", "[[0, 5], [1, 6]]"),
        ("1 5\n2 6\n", "[[5], [6]]", "[[1, 5], [2, 6]]"),
        ("0.0,5\n1.0,6\n", "[[5], [6]]", "[[0, 5], [1, 6]]"),
        ("0,5,6\n", "[[5, 6]]", "[[0, 5, 6]]"),
        ("y,a\n0,5\n1,6\n", "[[5], [6]]", "[[0, 5], [1, 6]]"),
        ("id,a\n17,5\n40,6\n", "[[5], [6]]", "[[17, 5], [40, 6]]"),
    ] {
        assert_eq!(rows(text, Detect).unwrap_err().doubt(), Some(Doubt::Index));
        for (index, expected) in [(Some(true), with), (Some(false), without)] {
            let header = Detect;
            let read = rows(text, Labels { header, index }).unwrap();
            assert_eq!(format!("{read:?}"), expected, "{text:?}");
        }
    }
}

#[test]
fn saying_there_is_a_header_drops_no_scores() {
    for text in [
        "2023,2024\n5,6\n",
        "a,b\n5,6\n",
        "# a b\n5 6\n",
        "Title\n5,6\n",
        "Title\n0,1\n5,6\n",
        ",7,8\n3,5,6\n",
    ] {
        assert_eq!(rows(text, Present), Ok(vec![vec![5, 6]]), "{text:?}");
    }
    assert_eq!(
        rows("a,b\n0,1\n5,6\n", Detect),
        Ok(vec![vec![0, 1], vec![5, 6]])
    );
    assert_refused(rows("a,b\n5,6\n", Absent), 1, "found \"a,b\"");
}

#[test]
fn a_faulty_first_row_is_not_taken_for_a_header() {
    for first in [
        "l,7,3",
        "NaN,7,3",
        "nan,nan,nan",
        "#N/A,#N/A,#N/A",
        ",7,3",
        ",1,2",
        "-,-,-",
        "(2),(7),(3)",
        "$2,$7,$3",
        "x,y,3",
    ] {
        for separator in [",", ";", "\t"] {
            let text = format!("{first}\n9,1,2\n").replace(',', separator);
            assert_refused(rows(text, Detect), 1, "expected a whole number in column 1");
        }
    }
    assert_refused(rows("A: 2 7 3\n9 1 2\n", Detect), 1, "found \"A:\"");
}

#[test]
fn grouped_digits_are_never_split_or_shrunk() {
    for text in [
        "2;7,000\n9;1,500\n",
        "2,0;7,0\n9,0;1,0\n",
        "2,\"7,000\"\n9,1\n",
        "2;7.000\n9;1\n",
        "2\t7.000\n9\t1\n",
        "2;7\u{a0}000\n9;1\n",
        "1,000 2,000\n3,000 4,000\n",
        "\"7,000\"\n\"8,000\"\n",
        "1,000\n2,500\n",
        "112,050,3,200\n",
    ] {
        assert_refused(rows(text, Detect), 1, "without thousands separators");
    }
    assert_eq!(rows("100,050\n", Detect), Ok(vec![vec![100, 50]]));
}

#[test]
fn a_row_of_empty_cells_is_not_dropped() {
    for (text, line) in [
        ("a,b,c\n1,2,3\n,,\n7,8,9\n", 3),
        ("a,b,c\n,,\n1,2,3\n", 2),
        ("1;2\n\n;\n;\n7;8\n", 3),
        ("1\t2\n\t\n7\t8\n", 2),
        ("score\n5\n\"\"\n7\n", 3),
    ] {
        assert_refused(rows(text, Detect), line, "found empty cells");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, line, words) in [
        ("\n", 1, "an empty input"),
        ("a,b\n", 1, "taken for a label or a header"),
        (
            "1,2,3\n\n\n4,5\n",
            4,
            "expected 3 cells as on line 1, found 2",
        ),
        ("1,2\n4,5,6\n", 2, "expected 2 cells as on line 1, found 3"),
        (
            "a,b,c\n1,2,\n4,5,\n",
            2,
            "expected 3 cells as on line 1, found 2",
        ),
        ("1,2,3\n4,,6\n", 2, "column 2, found an empty cell"),
        (
            "\"a\nb\",c\n1,2\n4,5.5\n",
            4,
            "column 2, found the fraction \"5.5\"",
        ),
        ("1.23457E+11,7\n9,1\n", 1, "in column 1 looks rounded"),
        ("a,row\n5,0\n6,1\n", 2, "column 2 numbers the rows"),
        ("1,2\n4,1e13\n", 2, "within the limit"),
        ("1,2\n4,5\nTotal,7\n", 3, "found \"Total\""),
        (&"1,2\n".repeat(63), 0, "a 63x2 staircase is past the limit"),
        (&"1,2\n".repeat(300_000), 0, "rows + columns <= 64"),
        (&"050,050\n".repeat(80_000), 0, "a 80000x2 staircase"),
        (&"7.000\t7.000\n".repeat(80_000), 0, "a 80000x2 staircase"),
    ] {
        assert_refused(rows(text, Detect), line, words);
    }
}

#[test]
fn two_matrices_need_one_shape() {
    let [wide, tall] = ["1,2\n", "1\n2\n"].map(|text| matrix(text.as_bytes(), Detect).unwrap());
    assert_refused(
        staircase_of(&wide, &tall),
        0,
        "1x2 and 2x1; one of them is transposed",
    );
}
