//! The samples in `tests/frozen`, which are never rebuilt, open whole.

use retrotab::rules::{KeyTable, Played, Rules};
use retrotab::{Encoding, Side, Table, TableFile, Worth};
use retrotab_build::verify_deep;

use super::{ENCODINGS, go_on};
use crate::common::graph::SumGraph;
use crate::tapatan::Tapatan;

fn version_2(name: &str, encoding: Encoding) -> TableFile<'static> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/frozen/v2");
    let file = TableFile::read(format!("{folder}/{name}-{encoding}.rtab")).unwrap();
    assert_eq!((file.format_version(), file.encoding()), (2, encoding));
    file
}

#[test]
fn outcomes_of_version_2() {
    for encoding in ENCODINGS {
        let table = Table::new(version_2("tapatan", encoding), Played::new(Tapatan)).unwrap();
        verify_deep(&table, go_on).unwrap();
        assert_eq!(
            table.value(table.start()).unwrap().winner(),
            Some(Side::Max)
        );
    }
}

/// It has keys of 128 bits, a tier of two shards, and a tier of one.
#[test]
fn sums_of_version_2() {
    let chain = SumGraph::chain(33_100);
    for encoding in ENCODINGS {
        let table = KeyTable::new(version_2("chain", encoding)).unwrap();
        table.expect_rules("graph", &[33_100]).unwrap();
        for at in 0..33_099 {
            let position = (at, Side::Max);
            let found = table.value_of_reached(chain.tier(position), chain.key(position));
            assert_eq!(found.unwrap(), Worth::Sum(1 - at as i64 % 2));
        }
    }
}
