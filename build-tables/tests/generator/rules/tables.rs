//! What a table refuses, and what the proof catches.

use retrotab::rules::{KeyTable, Keyed, Played, Rules};
use retrotab::tictactoe::TicTacToe;
use retrotab::{AnyTable, Encoding, Error, PositionError, Side, Table, TableFile};
use retrotab_build::{VerifyError, verify_deep};

use super::{ENCODINGS, bytes_of, go_on, solved};
use crate::common::graph::{OutcomeGraph, SumGraph, edge};
use crate::connect_four::ConnectFour;
use crate::fuzz::table::repaired;

fn file(bytes: &[u8]) -> TableFile<'_> {
    TableFile::from_bytes(bytes).unwrap()
}

#[test]
fn other_rules_are_refused() {
    let edges: &[&[usize]] = &[&[1], &[]];
    let bytes = bytes_of(&Keyed(OutcomeGraph::of_edges(edges)), Encoding::Fast);
    let other_name = Table::new(file(&bytes), Played::new(ConnectFour::new([2, 2]).unwrap()));
    assert!(matches!(
        other_name,
        Err(Error::WrongGame {
            expected: "connect_four",
            ..
        })
    ));
    let other_size = Table::new(file(&bytes), Keyed(OutcomeGraph::of_edges(&[&[]])));
    assert!(matches!(other_size, Err(Error::WrongParameters { .. })));
    let other_scoring = Table::new(file(&bytes), Keyed(SumGraph::of_edges(edges)));
    assert!(matches!(other_scoring, Err(Error::ChangedRules { .. })));
    let indexed = bytes_of(&TicTacToe::default(), Encoding::Tiny);
    assert!(matches!(
        KeyTable::new(file(&indexed)),
        Err(Error::NotByKey { .. })
    ));
}

#[test]
fn rules_may_have_the_name_of_a_built_in_game() {
    let mut bytes = bytes_of(&Keyed(OutcomeGraph::of_edges(&[&[1], &[]])), Encoding::Fast);
    bytes[16..25].copy_from_slice(b"tictactoe");
    let table = AnyTable::try_from(TableFile::from_vec(repaired(&bytes).unwrap()).unwrap());
    let table = table.unwrap();
    let table = table.by_key().expect("it is no board");
    assert_eq!(table.value(0, 0).unwrap().plies(), Some(1));
}

#[test]
fn a_tiny_table_answers_only_what_play_has_reached() {
    let graph = OutcomeGraph::of_edges(&[&[1], &[2], &[], &[2]]);
    let tiny = solved(graph.clone(), Encoding::Tiny);
    let bytes = tiny.file().as_bytes();
    assert!(matches!(
        Table::new(file(bytes), Keyed(graph.clone())),
        Err(Error::NoKeys)
    ));
    assert!(matches!(tiny.find((1, Side::Min)), Err(Error::NoKeys)));
    assert!(matches!(
        KeyTable::new(file(bytes)).unwrap().value(0, 1),
        Err(Error::NoKeys)
    ));
    assert_eq!(tiny.game().play(tiny.start(), 1), None);
    let next = tiny.game().play(tiny.start(), 0).unwrap();
    assert_eq!(tiny.value(next).unwrap().winner(), Some(Side::Min));

    let foreign = Played::new(OutcomeGraph::of_edges(&[&[]])).start();
    assert!(matches!(
        tiny.value(foreign),
        Err(Error::Position(PositionError::NotInGame))
    ));
    let fast = solved(graph, Encoding::Fast);
    assert_eq!(fast.find((1, Side::Min)).unwrap(), next);
    assert!(matches!(
        fast.find((3, Side::Max)),
        Err(Error::Position(PositionError::NotInTable))
    ));
}

#[test]
fn a_checked_probe_never_answers_from_damage() {
    let graph = OutcomeGraph::random(30_000, 3, 9).connected();
    let (values, is_reached) = (graph.values(), graph.reached());
    let stored = (0..30_000)
        .step_by(7)
        .filter(|&at| is_reached[at] && !graph.nodes[at].edges.is_empty());
    for encoding in ENCODINGS {
        let (sound, mut refusals) = (bytes_of(&Keyed(graph.clone()), encoding), 0);
        for at in (112..sound.len()).step_by(sound.len() / 23) {
            let mut bytes = sound.clone();
            bytes[at] ^= 0x10;
            let Ok(table) = TableFile::from_bytes(&bytes).and_then(KeyTable::new) else {
                continue;
            };
            assert!(table.file().verify().is_err());
            let table = table.checked();
            for at in stored.clone().step_by(20) {
                match table
                    .value_of_reached(graph.nodes[at].tier, graph.key((at, Side::Max)).into())
                {
                    Err(Error::Damaged { .. }) => refusals += 1,
                    found => assert_eq!(found.unwrap(), values[at]),
                }
            }
        }
        assert!(refusals > 0, "{encoding}");
    }
}

/// Why the table of one game fails the proof for another.
fn disproof(built: &OutcomeGraph, claimed: &OutcomeGraph, encoding: Encoding) -> VerifyError {
    // With its sample of play, the table would not even open under the other rules.
    let mut bytes = bytes_of(&Keyed(built.clone()), encoding);
    let sample = bytes.windows(8).rposition(|name| name == b"sample  ");
    bytes[sample.unwrap()] = b'_';
    let bytes = repaired(&bytes).unwrap();
    verify_deep(
        &Table::new(file(&bytes), Played::new(claimed.clone())).unwrap(),
        go_on,
    )
    .unwrap_err()
}

#[test]
fn a_loop_of_wins_that_never_ends_fails_the_proof() {
    // The first player wins by leaving the loop at node 0. Without that way out, each outcome still
    // follows from the next, and only the distances tell.
    let built = OutcomeGraph::of_edges(&[&[1, 2], &[0], &[]]);
    let claimed = OutcomeGraph::of_edges(&[&[1], &[0], &[]]);
    for encoding in ENCODINGS {
        let error = disproof(&built, &claimed, encoding);
        assert!(matches!(error, VerifyError::WrongValue { .. }), "{error}");
    }
}

#[test]
fn a_slow_win_a_missed_win_and_a_wrong_count_fail_the_proof() {
    let line = OutcomeGraph::of_edges(&[&[1], &[2], &[3], &[]]);
    let endless = OutcomeGraph::of_edges(&[&[1], &[0], &[], &[]]);
    for encoding in ENCODINGS {
        for built in [&line, &endless] {
            let mut shortcut = built.clone();
            shortcut.nodes[0].edges.push(edge(3));
            let error = disproof(built, &shortcut, encoding);
            assert!(matches!(error, VerifyError::WrongValue { .. }), "{error}");
        }
        let more = OutcomeGraph::of_edges(&[&[1, 2], &[0], &[0], &[]]);
        let expected = "the table counts 3 positions, but the rules give 2; the rules have probably changed since it was built, so build it again";
        assert_eq!(disproof(&more, &endless, encoding).to_string(), expected);
    }
}
