//! The slips that would give a wrong table are refused, in the game's own words.

use retrotab::any::{AnyGame, from_rules};
use retrotab::rules::{Keyed, Played};
use retrotab::{AnyTable, Encoding, Error, Table, TableFile};
use retrotab_build::{BuildError, Builder, Fault};

use super::{ENCODINGS, bytes_of};
use crate::common::heap::{Heap, Slip};

fn refusal(slip: Slip) -> (Fault, String) {
    let game: &dyn AnyGame = &from_rules(Heap::with(slip)).unwrap();
    let error = Builder::new().to_vec(game).unwrap_err();
    let message = error.to_string();
    match error {
        BuildError::BrokenGame { fault, .. } => (fault, message),
        _ => panic!("{message}"),
    }
}

#[test]
fn the_sound_game_has_the_values_of_a_plain_search() {
    fn mover_wins(left: u8, mine: bool, theirs: bool) -> bool {
        let by_taking = (1..=left.min(2)).any(|taken| !mover_wins(left - taken, theirs, mine));
        by_taking || left > 0 && mine && !mover_wins(left, theirs, false)
    }
    for stones in 1..12 {
        let game = Keyed(Heap {
            stones,
            slip: Slip::None,
        });
        let file = TableFile::from_vec(bytes_of(&game, Encoding::Fast)).unwrap();
        let table = Table::new(file, game).unwrap();
        let value = table.value(table.start()).unwrap();
        assert_eq!(
            value.number() > 0,
            mover_wins(stones, true, true),
            "{stones}"
        );
    }
}

#[test]
fn a_key_that_leaves_something_out_shows_both_positions_and_the_move() {
    for (slip, words) in [
        (
            Slip::KeyWithoutPasses,
            ["at position 9 pp a", "9 -- a", "the move pass"],
        ),
        (
            Slip::KeyWithoutMover,
            [" b: ", " a, but", "the second has the move three"],
        ),
        (
            Slip::UnorientedResult,
            ["position 1 -p b", "1 -p a, but", "score and result"],
        ),
    ] {
        let (fault, message) = refusal(slip);
        assert!(matches!(fault, Fault::SharedKey { .. }), "{message}");
        assert!(words.iter().all(|it| message.contains(it)), "{message}");
        assert!(
            Builder::new()
                .to_vec(&Played::new(Heap::with(slip)))
                .is_err()
        );
    }
}

#[test]
fn numbers_that_the_default_scoring_would_drop_are_asked_about() {
    assert_eq!(refusal(Slip::Scores).0, Fault::UnstatedScore { score: 1 });
    let (fault, message) = refusal(Slip::Margins);
    assert!(matches!(fault, Fault::UnstatedResults { .. }), "{message}");
    assert!(message.contains("`sum`") && message.contains("`outcome`"));
}

#[test]
fn two_moves_of_one_name_are_refused() {
    let name = "take".into();
    assert_eq!(refusal(Slip::SameNames).0, Fault::SameName { name });
}

#[test]
fn a_table_refuses_changed_rules_of_the_same_name() {
    for encoding in ENCODINGS {
        let bytes = bytes_of(&Played::new(Heap::with(Slip::None)), encoding);
        let file = || TableFile::from_bytes(&bytes).unwrap();
        Table::new(file(), Played::new(Heap::with(Slip::None))).unwrap();
        for changed in [Slip::Misere, Slip::KeyWithoutMover].map(Heap::with) {
            let typed = Table::new(file(), Played::new(changed)).map(drop);
            let erased = AnyTable::with_rules(file(), Box::new(from_rules(changed).unwrap()));
            for opened in [typed, erased.map(drop)] {
                assert!(
                    matches!(opened, Err(Error::ChangedRules { .. })),
                    "{opened:?}"
                );
            }
        }
    }
}
