//! A quick, seeded run of the checks that `.ci/fuzz` gives to a coverage-guided fuzzer.

pub mod table;
mod text;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use retrotab::Encoding;
use retrotab::rules::Keyed;
use retrotab::tictactoe::{Rule, TicTacToe};
use retrotab_build::Builder;

use crate::common::graph::{OutcomeGraph, SumGraph};
use crate::common::oracle::Grid;

fn small_tables() -> Vec<Vec<u8>> {
    let mut tables = Vec::new();
    for encoding in [Encoding::Fast, Encoding::Small] {
        let mut builder = Builder::new().encoding(encoding);
        for (rows, columns) in [(1, 1), (2, 3), (4, 5), (1, 63)] {
            let grid = Grid::random(rows, columns, -999..=999, 1);
            tables.push(builder.to_vec(&grid.game()).unwrap());
        }
        for (&rule, columns) in Rule::ALL.iter().zip(1..) {
            tables.push(
                builder
                    .to_vec(&TicTacToe::new(2, columns, 2, rule).unwrap())
                    .unwrap(),
            );
        }
    }
    // The last two have a rim.
    for (&rule, columns) in Rule::ALL.iter().zip([3, 4, 4]) {
        let game = TicTacToe::new(3, columns, 3, rule).unwrap();
        tables.push(
            Builder::new()
                .encoding(Encoding::Tiny)
                .to_vec(&game)
                .unwrap(),
        );
    }
    // The first has the layout of `small`, and the others store moves.
    for (rows, columns) in [(2, 3), (5, 6), (26, 3)] {
        let grid = Grid::random(rows, columns, -999_999_999..=999_999_999, 1);
        let mut builder = Builder::new().encoding(Encoding::Tiny);
        tables.push(builder.to_vec(&grid.game()).unwrap());
    }
    for encoding in [Encoding::Fast, Encoding::Tiny] {
        let mut builder = Builder::new().encoding(encoding);
        tables.push(
            builder
                .to_vec(&Keyed(OutcomeGraph::random(150, 1, 1)))
                .unwrap(),
        );
        tables.push(builder.to_vec(&Keyed(SumGraph::random(40, 3, 2))).unwrap());
    }
    tables
}

#[test]
fn repair_leaves_a_sound_table_as_it_is() {
    for bytes in small_tables() {
        assert_eq!(table::repaired(&bytes), Some(bytes));
    }
}

const TEXTS: [&str; 10] = [
    "2 3\nA:\n2 7 3\n9 1 2\n3 7 2\n2 3 1\n",
    "1 2\n0 7\n3 4\n",
    "2\n0\n.OO\nX.O\nOXO\n1\nXXX\nXXX\nXXX\n",
    "Title\n,0,1\n0,2,\"7\"\n1,9,1e1\n",
    ".OO/X.O/OXO:x",
    "3,1,0",
    "[['X', 'O', ''], [None, 'X', ''], ['', '', 'O']]",
    " X | O |   \n---+---+---\n   | X |   \n---+---+---\n   |   | O ",
    "1 -1 0\n0 1 0\n0 0 -1",
    "x,o,2,3,x,5,6,7,o",
];
const PIECES: [&str; 28] = [
    "",
    "",
    " ",
    "\n",
    "\r",
    "\t",
    ",",
    ";",
    "\"",
    "/",
    ":",
    "#",
    "|",
    "[",
    "]",
    "_",
    "0",
    "1",
    "63",
    "-",
    ".",
    "e",
    "O",
    "x",
    "９",
    "⁵",
    "\u{feff}",
    "99999999999999999999",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_tables(
        mut bytes in select(small_tables()),
        edits in prop::collection::vec((any::<Index>(), select(&[152, usize::MAX][..]), prop_oneof![0..8_u8, any::<u8>()]), 1..4),
    ) {
        // Half of the edits fall on the header and the first parameters.
        for (place, front, byte) in edits {
            let at = place.index(bytes.len().min(front));
            bytes[at] = byte;
        }
        table::check(&bytes);
    }

    #[test]
    fn damaged_texts(
        text in select(&TEXTS[..]),
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, select(&PIECES[..])), 0..4),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        for (place, cut, piece) in edits {
            let at = place.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + cut), piece.bytes());
        }
        text::check(&bytes);
    }
}
