//! `stats`, `find` and `sample` on games from rules.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::ControlFlow;

use retrotab::any::Position;
use retrotab::rules::Rules;
use retrotab::{AnyTable, Encoding, Worth};
use retrotab_build::analysis::{self, AnalysisError, Filter, Outcome, Stats, for_mover};

use crate::common::oracle::Grid;
use crate::connect_four::ConnectFour;
use crate::games::Ladder;
use crate::kalah::Kalah;
use crate::tapatan::Tapatan;
use crate::ur::Ur;
use crate::{built_in, go_on, solved};

fn value_of(table: &AnyTable<'_>, at: &Position) -> Worth {
    for_mover(table.value(at.clone()).unwrap(), at.node().mover)
}

/// The stats, each of whose examples is read back and probed.
fn stats(table: &AnyTable<'_>) -> Stats {
    let stats = analysis::stats(table, go_on).unwrap();
    for row in &stats.rows {
        let read = table.parse(&row.example.text).unwrap().position;
        assert_eq!(value_of(table, &read), row.value, "{}", row.example.text);
    }
    stats
}

fn keys_found(table: &AnyTable<'_>, filter: Filter) -> Vec<u128> {
    let found = analysis::find(table, filter).unwrap();
    let mut keys = Vec::from_iter(found.map(|it| it.unwrap().position.node().key));
    keys.sort_unstable();
    keys
}

/// What negamax knows of a key: the mover's result, the plies to it, and whether one of several
/// moves alone keeps that result.
type Known = HashMap<u64, (i64, u32, bool)>;

fn negamax(
    game: &ConnectFour,
    at: <ConnectFour as Rules>::Position,
    known: &mut Known,
) -> (i64, u32) {
    if let Some(&(result, plies, _)) = known.get(&game.key(at)) {
        return (result, plies);
    }
    let after = game.moves(at).map(|step| negamax(game, step.next, known));
    let moves = Vec::from_iter(after.map(|(result, plies)| (-result, plies + 1)));
    let best = (moves.iter()).max_by_key(|&&(result, plies)| result * (100 - i64::from(plies)));
    let (result, plies) = *best.unwrap_or(&(game.to_move(at).orient(game.result(at)), 0));
    let keeping = moves.iter().filter(|it| it.0 == result).count();
    known.insert(
        game.key(at),
        (result, plies, moves.len() > 1 && keeping == 1),
    );
    (result, plies)
}

/// The first table is walked, and the second is large enough to be read by its keys.
#[test]
fn connect_four_is_counted_and_searched_as_negamax_finds_it() {
    for (size, encoding) in [([4, 4], Encoding::Tiny), ([4, 5], Encoding::Fast)] {
        let (game, mut known) = (ConnectFour::new(size).unwrap(), Known::new());
        negamax(&game, game.start(), &mut known);
        let table = solved(game, encoding);

        let mut expected = BTreeMap::new();
        for &(result, plies, _) in known.values() {
            *expected
                .entry((-result, (result != 0).then_some(plies)))
                .or_insert(0) += 1;
        }
        let rows = stats(&table).rows.into_iter();
        let rows = rows.map(|it| ((-it.value.number(), it.value.plies()), it.positions));
        assert_eq!(Vec::from_iter(rows), Vec::from_iter(expected));

        let check = |filter, passes: &dyn Fn(i64, u32, bool) -> bool| {
            let passed = known.iter().filter(|(_, it)| passes(it.0, it.1, it.2));
            let mut keys = Vec::from_iter(passed.map(|(&key, _)| u128::from(key)));
            keys.sort_unstable();
            assert!(!keys.is_empty() && keys_found(&table, filter) == keys);
        };
        let only_wins = Filter {
            outcome: Some(Outcome::Win),
            plies: Some(3..=7),
            only_move: true,
            limit: None,
        };
        check(only_wins, &|result, plies, is_only| {
            result == 1 && (3..=7).contains(&plies) && is_only
        });
        let ended = Filter {
            plies: Some(0..=0),
            ..Filter::default()
        };
        check(ended, &|result, plies, _| result != 0 && plies == 0);
        assert_eq!(analysis::positions(&table).unwrap().count(), known.len());
    }
}

#[test]
fn the_cube_has_its_published_distances() {
    let table = solved(crate::cube::Cube, Encoding::Fast);
    let stats = analysis::stats(&table, go_on).unwrap();
    assert_eq!(
        Vec::from_iter(stats.rows.iter().map(|row| row.positions)),
        [
            1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644
        ]
    );
    assert_eq!(stats.longest_win().unwrap().value.plies(), Some(11));
    let stopped = analysis::stats(&table, |_| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(AnalysisError::Stopped)));
}

#[test]
fn a_game_for_points_has_a_row_for_each_value_that_play_reaches() {
    let game = Kalah::new([3, 2]).unwrap();
    let (mut met, mut waiting) = (HashMap::new(), vec![game.start()]);
    let table = solved(Kalah::new([3, 2]).unwrap(), Encoding::Fast);
    while let Some(at) = waiting.pop() {
        if met.insert(game.key(at), ()).is_none() {
            waiting.extend(game.moves(at).map(|step| step.next));
        }
    }
    let mut expected = BTreeMap::new();
    for &key in met.keys() {
        let at = table.find(table.rules().position(key.into()).unwrap());
        *expected
            .entry(value_of(&table, &at.unwrap()).number())
            .or_insert(0) += 1;
    }
    let rows = stats(&table).rows;
    let rows = rows.iter().map(|row| (row.value.number(), row.positions));
    assert_eq!(Vec::from_iter(rows), Vec::from_iter(expected));
}

#[test]
fn transient_positions_are_played_through_and_not_listed() {
    let table = solved(Ur::new([2]).unwrap(), Encoding::Fast);
    let positions = analysis::positions(&table).unwrap().map(Result::unwrap);
    let unfinished = positions.filter(|it| !it.node().kind.has_result());
    assert_eq!(unfinished.count(), 12_869);

    // This one is read by its keys.
    let table = solved(Ladder, Encoding::Fast);
    let all = Vec::from_iter(1..2 * u128::from(Ladder::RUNGS));
    assert!(keys_found(&table, Filter::default()) == all);
    let stats = analysis::stats(&table, go_on).unwrap();
    let fours = (Ladder::RUNGS..2 * Ladder::RUNGS).filter(|at| at % 5 == 4);
    let last = stats.rows.last().unwrap();
    assert_eq!(
        (last.value.real(), last.positions),
        (4.0, fours.count() as u64)
    );
}

#[test]
fn very_many_values_share_rows() {
    let game = Grid::random(11, 11, 0..=1_000_000_000, 1).game();
    let table = built_in(&game, Encoding::Fast);
    let positions = analysis::positions(&table).unwrap();
    let mut values = Vec::from_iter(positions.map(|at| value_of(&table, &at.unwrap()).number()));
    values.sort_unstable();
    // The ways to choose 11 of 22.
    assert_eq!(values.len(), 705_432);
    let (rows, mut rest) = (analysis::stats(&table, go_on).unwrap().rows, &values[..]);
    assert!((100_000..=262_144).contains(&rows.len()));
    for row in rows {
        let within;
        (within, rest) = rest.split_at(row.positions as usize);
        assert!(row.value == within[0] && row.up_to == within[within.len() - 1]);
        assert_eq!(value_of(&table, &row.example.position), row.value);
    }
    assert!(rest.is_empty());
}

#[test]
fn a_sample_is_uniform_and_repeats_with_its_seed() {
    let table = solved(Tapatan, Encoding::Tiny);
    let texts = |count, seed, ply| {
        let drawn = analysis::sample(&table, count, seed, ply, go_on).unwrap();
        Vec::from_iter(drawn.into_iter().map(|it| it.text))
    };
    // Two marks on a 3x3 board make 72 positions. Each count is within five standard deviations.
    let mut counts = HashMap::new();
    for text in texts(36_000, 1, Some(2)) {
        *counts.entry(text).or_insert(0) += 1;
    }
    assert!(
        counts.len() == 72 && counts.values().all(|count| (389..611).contains(count)),
        "{counts:?}"
    );

    let positions = table.file().positions() as usize;
    let all = texts(20 * positions, 2, None);
    assert_eq!(HashSet::<&String>::from_iter(&all).len(), positions);
    assert!(texts(9, 2, None) == all[..9] && texts(9, 3, None) != all[..9]);
    let late = analysis::sample(&table, 1, 0, Some(1000), go_on);
    assert!(matches!(late, Err(AnalysisError::Empty { ply: 1000 })));
}
